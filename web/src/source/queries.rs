//! What the Source view asks the worker.

use passwalk_core::playground::{
    BlockOfLine, LineChange, LineQuery, Place, Scope, Snapshot, lines, origins,
};
use serde::{Deserialize, Serialize};

use crate::run::count_for_a_slice;

/// A step that changes more lines than this is not about any place in particular.
const MOST_STEP_PLACES: usize = 40;

crate::queries! {
    SourceOf => Option<Place>, |snapshot, query| origins::source_of(snapshot, query.function.as_deref(), &query.name);
    BlocksOfLine => Vec<BlockOfLine>, |snapshot, query| origins::blocks_of_line(snapshot, query.file, query.line);
    StepPlaces => Vec<Place>, step_places;
    CountsOfLines => Vec<(u32, u64)>, counts_of_lines;
}

#[derive(Clone, PartialEq, Serialize, Deserialize)]
pub struct SourceOf {
    pub function: Option<String>,
    pub name: String,
}

#[derive(Clone, PartialEq, Serialize, Deserialize)]
pub struct BlocksOfLine {
    pub file: usize,
    pub line: u32,
}

/// Where the lines that the cursor's step is about come from.
#[derive(Clone, PartialEq, Serialize, Deserialize)]
pub struct StepPlaces(pub Scope);

fn step_places(snapshot: Snapshot, StepPlaces(scope): StepPlaces) -> Vec<Place> {
    let mut query = LineQuery::default();
    (query.scope, query.count) = (scope, 3);
    let around = lines::of(snapshot, &query);
    let mut lines = around.lines;
    if around.changed.len() <= MOST_STEP_PLACES {
        for index in around.changed {
            (query.first, query.count) = (Some(index), 1);
            lines.extend(lines::of(snapshot, &query).lines);
        }
    }
    // A line that only got a new operand is a bystander, unless the step has no other.
    let places = |wanted: fn(LineChange, bool) -> bool| -> Vec<Place> {
        let lines = lines.iter().filter(|it| wanted(it.change, it.subject));
        lines.filter_map(|line| line.source).collect()
    };
    let main = places(|change, is_subject| {
        is_subject || matches!(change, LineChange::Added | LineChange::Removed)
    });
    match main.is_empty() {
        true => places(|change, _| change == LineChange::New),
        false => main,
    }
}

#[derive(Clone, PartialEq, Serialize, Deserialize)]
pub struct CountsOfLines {
    pub file: usize,
    pub counting: Option<u32>,
}

fn counts_of_lines(snapshot: Snapshot, query: CountsOfLines) -> Vec<(u32, u64)> {
    if query.counting.is_some() {
        count_for_a_slice(snapshot);
    }
    origins::line_counts(snapshot, query.file, query.counting.is_some())
}
