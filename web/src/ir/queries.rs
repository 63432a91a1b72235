//! What the IR view asks the worker.

use std::ops::Range;

use passwalk_core::playground::{
    FunctionInfo, LineQuery, Lines, Scope, Snapshot, Token, lines, reports,
};
use serde::{Deserialize, Serialize};

use super::recurrence::{self, RecurrenceOf};
use crate::widgets::{ScrollTo, Window};

crate::queries! {
    VisibleLines => LinesInView, visible_lines;
    FindDefinition => Option<u32>, find_definition;
    Functions => Vec<FunctionInfo>, |snapshot, _| reports::functions(snapshot);
    RecurrenceOf => Option<(RecurrenceOf, Vec<Token>)>, recurrence::answer;
    ModuleText => String, |snapshot, _| snapshot.text();
}

#[derive(Clone, PartialEq, Serialize, Deserialize)]
pub struct VisibleLines {
    pub scope: Scope,
    pub window: Window,
    /// Moves the window to the lines that the step is about.
    pub follow: bool,
    /// The name of the selected value. Of all that a step changes, its line matters most.
    pub selected: Option<String>,
    /// The window is where it was in another scope, so it starts again from the top.
    pub is_new_scope: bool,
    /// Comes back with the answer. The benchmark sees by it when a step has been drawn.
    pub revision: u64,
}

#[derive(Serialize, Deserialize)]
pub struct LinesInView {
    pub scope: Scope,
    pub revision: u64,
    pub lines: Lines,
    pub scroll_to: ScrollTo,
}

fn lines(snapshot: Snapshot, scope: &Scope, first: Option<u32>, count: u32) -> Lines {
    let mut query = LineQuery::default();
    (query.scope, query.first, query.count) = (scope.clone(), first, count);
    lines::of(snapshot, &query)
}

fn visible_lines(snapshot: Snapshot, query: VisibleLines) -> LinesInView {
    let (scope, mut asked) = (query.scope, query.window);
    if query.follow && query.is_new_scope {
        asked.top = 0;
    }
    let mut found = lines(snapshot, &scope, Some(asked.first()), asked.count());
    let mut window = asked.within(found.total);
    if query.follow
        && let Some(focus) = focus(snapshot, &scope, &found)
    {
        window = window.revealing(focus.clone()).within(found.total);
        let own = query
            .selected
            .and_then(|name| definition_among(snapshot, &scope, focus, &name));
        if let Some(line) = own.filter(|line| found.changed.contains(line)) {
            window = window.revealing(line..line + 1).within(found.total);
        }
    }
    if window != asked {
        found = lines(snapshot, &scope, Some(window.first()), window.count());
    }
    LinesInView {
        scope,
        revision: query.revision,
        lines: found,
        scroll_to: ScrollTo::new(query.follow.then_some(window.top)),
    }
}

/// The changed lines, or for a step that changed nothing the line that its reason is about.
fn focus(snapshot: Snapshot, scope: &Scope, found: &Lines) -> Option<Range<u32>> {
    if let (Some(&first), Some(&last)) = (found.changed.first(), found.changed.last()) {
        return Some(first..last + 1);
    }
    let chosen = lines(snapshot, scope, None, 3);
    let mut numbered = (chosen.first..).zip(&chosen.lines);
    let (index, _) = numbered.find(|(_, line)| line.subject)?;
    Some(index..index + 1)
}

/// The line that defines a name.
#[derive(Serialize, Deserialize)]
pub struct FindDefinition {
    pub scope: Scope,
    pub name: String,
}

fn find_definition(snapshot: Snapshot, query: FindDefinition) -> Option<u32> {
    let total = lines(snapshot, &query.scope, Some(0), 0).total;
    definition_among(snapshot, &query.scope, 0..total, &query.name)
}

fn definition_among(
    snapshot: Snapshot,
    scope: &Scope,
    range: Range<u32>,
    name: &str,
) -> Option<u32> {
    let all = lines(snapshot, scope, Some(range.start), range.end - range.start).lines;
    let found = range
        .zip(&all)
        .find(|(_, line)| line.defines.as_deref() == Some(name));
    found.map(|(index, _)| index)
}

#[derive(Clone, PartialEq, Serialize, Deserialize)]
pub struct Functions;

#[derive(Serialize, Deserialize)]
pub struct ModuleText;
