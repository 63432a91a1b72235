//! What the graph views ask the worker, and when.

use std::rc::Rc;

use gloo_timers::callback::Timeout;
use passwalk_core::playground::Snapshot;
use passwalk_core::playground::analyses::{self, About, AboutQuery, RoundTable};
use passwalk_core::playground::graphs::{self, Drawing, GraphFormat, GraphKind, GraphQuery};
use serde::{Deserialize, Serialize};
use yew::prelude::*;

use crate::run::{count_for_a_slice, use_counting};
use crate::selection::use_selection;
use crate::session::use_snapshot;
use crate::worker::use_query;

/// A CFG with more blocks than this takes long enough to make that a step could queue behind it.
const SLOW_BLOCKS: usize = 150;
/// A module with fewer instructions than this has no slow graph.
const SLOW_INSTRUCTIONS: u32 = 1000;
/// How long the cursor must rest before a slow graph is asked for.
const REST_MILLISECONDS: u32 = 200;

/// A drawing, or why there is none.
pub type Drawn = Result<Rc<Drawing>, String>;

crate::queries! {
    Draw => Drawn, draw;
    Export => Result<String, String>, export;
    Rounds => Result<Rc<RoundTable>, String>, rounds;
    AboutQuery => Option<About>, |snapshot, query| analyses::about(snapshot, &query);
}

#[derive(Clone, PartialEq, Serialize, Deserialize)]
pub struct Draw {
    query: GraphQuery,
    /// It changes when a run ends in the background, so that the graph is asked for again.
    counting: Option<u32>,
}

fn draw(snapshot: Snapshot, Draw { query, .. }: Draw) -> Drawn {
    if query.overlays.counts_from_run {
        count_for_a_slice(snapshot);
    }
    let drawing = graphs::draw(snapshot, &query);
    drawing.map(Rc::new).map_err(|error| error.message)
}

#[derive(Serialize, Deserialize)]
pub struct Export {
    pub query: GraphQuery,
    pub format: GraphFormat,
}

fn export(snapshot: Snapshot, Export { query, format }: Export) -> Result<String, String> {
    let text = graphs::export(snapshot, &query, format);
    text.map_err(|error| error.message)
}

#[derive(Clone, PartialEq, Serialize, Deserialize)]
pub struct Rounds(pub GraphQuery);

fn rounds(snapshot: Snapshot, Rounds(query): Rounds) -> Result<Rc<RoundTable>, String> {
    let table = analyses::rounds(snapshot, &query);
    table.map(Rc::new).map_err(|error| error.message)
}

/// The latest answer, and whether a newer one is being put off until the cursor rests.
#[hook]
pub fn use_drawing(query: &GraphQuery) -> (Option<Drawn>, bool) {
    let snapshot = use_snapshot();
    let last = use_mut_ref(|| None::<Drawn>);
    let may_be_slow = match &*last.borrow() {
        Some(Ok(last)) if query.kind == GraphKind::Cfg && last.function == query.function => {
            last.nodes.len() > SLOW_BLOCKS
        }
        _ => snapshot.moment.size > SLOW_INSTRUCTIONS,
    };
    let has_rested = use_rest(snapshot.revision);
    let waits = may_be_slow && !has_rested;
    let draw = Draw {
        query: query.clone(),
        counting: use_counting().filter(|_| query.overlays.counts_from_run),
    };
    let drawn = use_query((!waits).then_some(draw)).as_deref().cloned();
    last.borrow_mut().clone_from(&drawn);
    (drawn, waits)
}

/// Whether an analysis is to be put off, since the module is large and the cursor is still moving.
#[hook]
pub fn use_waiting() -> bool {
    let snapshot = use_snapshot();
    let has_rested = use_rest(snapshot.revision);
    snapshot.moment.size > SLOW_INSTRUCTIONS && !has_rested
}

/// Whether the revision has been the same for a while.
#[hook]
fn use_rest(revision: u64) -> bool {
    let rested = use_state_eq(|| None);
    let setter = rested.setter();
    use_effect_with(revision, move |&revision| {
        let timer = Timeout::new(REST_MILLISECONDS, move || setter.set(Some(revision)));
        move || drop(timer)
    });
    *rested == Some(revision)
}

/// What there is to say of the block or value of `function` that is hovered, or else selected.
#[hook]
pub fn use_about(kind: GraphKind, function: Option<&str>) -> Option<About> {
    let selection = use_selection();
    let pointed_at = [&selection.hovered, &selection.selected]
        .into_iter()
        .flatten();
    let mut local = pointed_at.filter(|it| it.function.as_deref() == function);
    let query = function.zip(local.next()).map(|(function, entity)| {
        let mut query = AboutQuery::default();
        (query.kind, query.function) = (kind, function.to_owned());
        query.name.clone_from(&entity.name);
        query
    });
    let answer = use_query(query.clone());
    let about = answer.as_deref().cloned().flatten();
    about.filter(|about| query.is_some_and(|query| query.name == about.name))
}
