//! Ties the C in the editor to the IR at the cursor: what is pointed at, the step, and counts.

use passwalk_core::playground::{BlockOfLine, Place};
use serde::Serialize;
use yew::prelude::*;

use super::queries::{BlocksOfLine, CountsOfLines, SourceOf, StepPlaces};
use crate::run::{short_count, use_counting};
use crate::selection::{Entity, Pointing, use_selection};
use crate::session::{Session, use_session, use_snapshot};
use crate::worker::use_query;

/// What the editor marks. `web/glue/marks.ts` mirrors it.
#[derive(Clone, Default, PartialEq, Serialize)]
pub struct Marks {
    pub hovered: Option<Place>,
    pub selected: Option<Place>,
    /// The function that the other views show.
    pub function: Option<Place>,
    /// The line of this file that was clicked.
    pub line: Option<u32>,
    pub step: Vec<Place>,
    pub counts: Vec<LineCount>,
}

#[derive(Clone, PartialEq, Serialize)]
pub struct LineCount {
    line: u32,
    text: String,
    /// In percent of the file's hottest line.
    heat: u32,
}

/// In a pass, the line that took the step. In C, nothing unless that is what the worker has compiled.
#[hook]
pub fn use_marks() -> Marks {
    let (snapshot, selection) = (use_snapshot(), use_selection());
    let is_on = snapshot.edits_c() && snapshot.shows_source() && !snapshot.is_out_of_date();
    let hovered = use_source_of(selection.hovered.as_ref().filter(|_| is_on));
    let selected = use_source_of(selection.selected.as_ref().filter(|_| is_on));

    let shown = snapshot.function.as_ref().filter(|_| is_on);
    let shown = shown.map(|name| Entity::new(None, name));
    let function = use_source_of(shown.as_ref());
    use_file_of(function);

    let has_step = is_on && snapshot.moment.point.step.is_some();
    let step = use_query(has_step.then(|| StepPlaces(snapshot.scope()))).filter(|_| has_step);

    let site = snapshot.moment.site.filter(|_| !snapshot.is_out_of_date());

    let counting = use_counting();
    let has_profile = !snapshot.document.plan.data_files.is_empty();
    let has_counts = is_on && (counting.is_some() || has_profile);
    let file = snapshot.file;
    let counts = use_query(has_counts.then_some(CountsOfLines { file, counting }));
    let counts = counts.filter(|_| has_counts).unwrap_or_default();
    let hottest = counts.iter().map(|&(_, count)| count).max().unwrap_or(0);
    let line_count = |&(line, count): &(u32, u64)| LineCount {
        line,
        text: short_count(count),
        heat: (100 * count / hottest.max(1)) as u32,
    };
    Marks {
        hovered: hovered.or(selection.hovered_line).filter(|_| is_on),
        selected,
        function,
        line: selection
            .picked_line
            .filter(|it| is_on && it.0 == file)
            .map(|it| it.1),
        step: (step.iter().flat_map(|it| it.iter().copied()))
            .chain(site)
            .collect(),
        counts: counts.iter().map(line_count).collect(),
    }
}

/// Turns the editor to the file of the function that the other views show, when that changes.
#[hook]
fn use_file_of(function: Option<Place>) {
    let (session, snapshot) = (use_session(), use_snapshot());
    let (name, revision) = (snapshot.function.clone(), snapshot.history_revision);
    let followed = use_mut_ref(|| None);
    use_effect_with((function, revision), move |(function, _)| {
        // An edit may move or change the function too, and a link says for itself which file it shows.
        if let Some(place) = function
            && (followed.replace(Some((name.clone(), revision))))
                .is_some_and(|(earlier, then)| earlier != name && then == revision)
        {
            session.show_file(place.file);
        }
    });
}

/// A view that has only a name, as a graph does, leaves it to the worker to find the place.
#[hook]
fn use_source_of(entity: Option<&Entity>) -> Option<Place> {
    let query = entity.filter(|it| it.source.is_none()).map(|it| SourceOf {
        function: it.function.clone(),
        name: it.name.clone(),
    });
    let found = use_query(query).and_then(|place| *place);
    entity.and_then(|entity| entity.source.or(found))
}

/// Keeps the selection up with the blocks of the C line that is under the pointer.
#[hook]
pub fn use_blocks_of_hovered_line() {
    let selection = use_selection();
    let line = selection.hovered_source;
    let found = use_query(line.map(|(file, line)| BlocksOfLine { file, line }));
    let blocks: Vec<Entity> = match (line, found) {
        (Some(_), Some(found)) => found.iter().map(entity).collect(),
        _ => Vec::new(),
    };
    let pointer = selection.dispatcher();
    use_effect_with(blocks, move |blocks| {
        pointer.dispatch(Pointing::LightBlocks(blocks.clone()));
    });
}

fn entity(found: &BlockOfLine) -> Entity {
    Entity::new(Some(&found.function), &found.block)
}

/// Turns the other views to a function that has code of this line, unless they show one.
pub async fn turn_to_line(session: Session, file: usize, line: u32) {
    let Ok(blocks) = session.ask(&BlocksOfLine { file, line }).await else {
        return;
    };
    let snapshot = session.snapshot();
    let is_shown = |it: &BlockOfLine| Some(&it.function) == snapshot.function.as_ref();
    if let Some(first) = blocks.first()
        && (snapshot.shows_module || !blocks.iter().any(is_shown))
    {
        session.look_at(Some(first.function.clone()));
    }
}
