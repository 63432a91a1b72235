//! What the Compare view asks the worker. Each answer comes from copies of the two states.

use std::rc::Rc;

use passwalk_core::playground::graphs::{self, Drawing, GraphQuery};
use passwalk_core::playground::{
    Comparison, LineQuery, Lines, Pin, PinMark, Playground, Scope, compare, pin,
};
use serde::{Deserialize, Serialize};

use crate::ir::LinesInView;
use crate::widgets::{ScrollTo, Window};

crate::queries! {
    QUERIES through with_playground:
    Compared => Option<Comparison>, |playground, query| compare::with_pin(playground, query.0).ok();
    MarkPin => Option<PinMark>, |playground, query| pin::mark(playground, query.0).ok();
    FindPin => Option<Pin>, |playground, query| pin::find(playground, query.0, &query.1);
    Executed => Option<[Option<u64>; 2]>, |playground, query| compare::executed(playground, query.pin, SLICE);
    ComparedLines => LinesInView, compared_lines;
    ComparedGraphs => [Option<Rc<Drawing>>; 2], compared_graphs;
}

#[derive(Clone, PartialEq, Serialize, Deserialize)]
pub struct Compared(pub Pin);

#[derive(Serialize, Deserialize)]
pub struct MarkPin(pub Pin);

/// On the branch with this number.
#[derive(Clone, PartialEq, Serialize, Deserialize)]
pub struct FindPin(pub usize, pub PinMark);

/// How many instructions the worker runs before it lets other requests in.
const SLICE: u64 = 500_000;

#[derive(Clone, PartialEq, Serialize, Deserialize)]
pub struct Executed {
    pub pin: Pin,
    /// Makes the query a new one, for as long as the program is still running.
    pub round: u32,
}

#[derive(Clone, PartialEq, Serialize, Deserialize)]
pub struct ComparedLines {
    pub pin: Pin,
    pub scope: Scope,
    pub window: Window,
    /// Moves the window to the first difference.
    pub follow: bool,
}

fn compared_lines(playground: &mut Playground, query: ComparedLines) -> LinesInView {
    let mut pinned = compare::copy_at(playground, query.pin).ok();
    let mut lines = |window: Window| {
        let mut asked = LineQuery::default();
        (asked.scope, asked.first, asked.count) =
            (query.scope.clone(), Some(window.first()), window.count());
        pinned.as_mut().map_or_else(Lines::default, |pinned| {
            compare::lines(playground.snapshot(), pinned.snapshot(), &asked)
        })
    };
    let found = lines(query.window);
    let first_difference = found.changed.first().filter(|_| query.follow);
    let window = first_difference
        .map_or(query.window, |&line| query.window.revealing(line..line + 2))
        .within(found.total);
    LinesInView {
        lines: if window == query.window {
            found
        } else {
            lines(window)
        },
        scope: query.scope,
        revision: 0,
        scroll_to: ScrollTo::new(query.follow.then_some(window.top)),
    }
}

#[derive(Clone, PartialEq, Serialize, Deserialize)]
pub struct ComparedGraphs {
    pub pin: Pin,
    pub function: String,
}

fn compared_graphs(playground: &mut Playground, query: ComparedGraphs) -> [Option<Rc<Drawing>>; 2] {
    let mut asked = GraphQuery::default();
    asked.function = Some(query.function);
    let pinned = compare::copy_at(playground, query.pin)
        .and_then(|mut pinned| graphs::draw(pinned.snapshot(), &asked));
    [pinned, graphs::draw(playground.snapshot(), &asked)].map(|drawing| drawing.ok().map(Rc::new))
}
