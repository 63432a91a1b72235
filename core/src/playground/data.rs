//! The plain data that the facade takes and gives.
//!
//! No handle appears here. A value, block or global is named as the IR view spells it: `%i`,
//! `%7`, `@main`.

use serde::{Deserialize, Serialize};

use crate::history::recipe::Bytes;
pub use crate::history::{Fork, Move, Point, Stride};
pub use crate::passes::PassLevel;
pub use crate::text::Class as TokenClass;
pub use crate::trace::{Outcome, Token};

/// A complaint or a remark, with its place in the input when it has one.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct Diagnostic {
    pub severity: Severity,
    pub message: String,
    pub place: Option<Place>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[non_exhaustive]
pub enum Severity {
    Error,
    Warning,
    Note,
}

/// A stretch of an input file.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct Place {
    /// The index among the recipe's files.
    pub file: usize,
    /// Counted from 1.
    pub line: u32,
    /// Counted from 1, in characters.
    pub column: u32,
    /// Offsets into the file's text, in UTF-8 bytes.
    pub start: u32,
    pub end: u32,
}

/// A pass or a named pipeline.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct PassInfo {
    pub name: String,
    pub family: String,
    pub summary: String,
    #[serde(default)]
    pub level: PassLevel,
    /// The names that it looks for among a plan's options.
    pub options: Vec<String>,
}

/// How far the current branch has run.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[non_exhaustive]
pub enum Progress {
    /// Some work was done in this pass, and there may be more to do.
    Running {
        pass: String,
        percent: u8,
    },
    Finished,
    /// A pass could not run. The history up to it can still be walked.
    Failed(Diagnostic),
}

/// Where the cursor is, and what happened there.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct Moment {
    pub point: Point,
    /// The top-level step that the point is in, or else the point itself.
    pub whole_step: Point,
    /// The number of the top-level step at or before this point, and how many the branch has.
    pub step_number: u32,
    pub step_count: u32,
    pub pass: String,
    pub rule: String,
    pub title: Vec<Token>,
    /// The reason, as one sentence.
    pub why: Vec<Token>,
    pub outcome: Outcome,
    /// The function that was changed, or `None` for the start and for module-level changes.
    pub function: Option<String>,
    /// The module's size in instructions: in the input, just before this point, and at it.
    pub size_at_start: u32,
    pub size_before: u32,
    pub size: u32,
    /// What it did to the sum of all instructions' costs on the target.
    pub cost_growth: i32,
    /// How many changes the pass or step holds.
    pub changes: u32,
    /// How many checkpoints are open.
    pub checkpoints: u32,
    /// What the verifier says against the IR after a hand edit.
    pub complaints: Vec<Diagnostic>,
    /// The line of a user's own pass that took the step.
    pub site: Option<Place>,
    /// A script of the branch has shown an analysis of its own.
    pub shows_own_analysis: bool,
    /// The forks that can be made here.
    pub forks: Vec<Fork>,
}

/// Which rows of the history list to give.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct RowQuery {
    pub first: u32,
    pub count: u32,
    /// A pass with no step that gets through is left out. The cursor's row never is.
    pub filter: super::filter::StepFilter,
    /// The passes whose steps are hidden.
    pub collapsed: Vec<u32>,
}

#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct Rows {
    pub total: u32,
    pub first: u32,
    pub rows: Vec<Row>,
    /// The row that holds the cursor, whether or not it is among `rows`.
    pub current: Option<u32>,
}

/// The input, a pass, a step, or a sub-step of the step that holds the cursor.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct Row {
    pub point: Point,
    /// 0 for the input and for passes, 1 for steps, more for sub-steps.
    pub depth: u32,
    pub pass: String,
    pub title: Vec<Token>,
    pub function: Option<String>,
    pub outcome: Outcome,
    /// Instructions gained, or lost if negative.
    pub growth: i32,
    /// A pass's top-level steps, or a step's sub-steps.
    pub children: u32,
    /// The cursor has not yet reached this row.
    pub ahead: bool,
    /// Other branches, by their index in the plan, that part from this one at this pass.
    pub forks: Vec<usize>,
}

/// What the IR view shows.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[non_exhaustive]
pub enum Scope {
    /// Types, globals, and the first line of each function.
    #[default]
    Module,
    /// One function, by its name with the `@`.
    Function(String),
}

#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct LineQuery {
    pub scope: Scope,
    /// `None` chooses the window so that the first changed line is a third of the way down it.
    pub first: Option<u32>,
    pub count: u32,
}

#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct Lines {
    pub total: u32,
    pub first: u32,
    pub lines: Vec<Line>,
    /// The indices of the changed lines in the whole scope, in order, thinned to a few hundred.
    pub changed: Vec<u32>,
}

/// A line of IR, against the state before the cursor's pass, step or change.
///
/// An altered line comes as two: its `Old` version, and directly after it the `New` one.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct Line {
    pub change: LineChange,
    pub tokens: Vec<Token>,
    /// The value, block or global that the line defines.
    pub defines: Option<String>,
    /// The block that the line is in.
    pub block: Option<String>,
    /// The instruction's place in that block, not counting debug records.
    pub index: Option<u32>,
    /// What the instruction costs on the target.
    pub cost: Option<u32>,
    /// Its lane, if it is one of the scalars of the vectorizer's region at the cursor.
    pub lane: Option<u32>,
    /// The step's reason is about this line.
    pub subject: bool,
    /// Where in the input it comes from.
    pub source: Option<Place>,
    /// What its `!dbg` says, as `sum.c:12`.
    pub debug_line: Option<String>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[non_exhaustive]
pub enum LineChange {
    Same,
    Added,
    Removed,
    Old,
    New,
}

/// A function that has a body at the cursor.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct FunctionInfo {
    /// With the `@`.
    pub name: String,
    pub instructions: u32,
    /// It is part of the allocator that `poolalloc` adds.
    #[serde(default)]
    pub is_runtime: bool,
}

/// What one pass of the current branch did.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct PassReport {
    pub pass: String,
    /// The module's size in instructions.
    pub size_before: u32,
    pub size_after: u32,
    pub changes: u32,
    /// The pass's own counters, and then how often each rule was kept, reverted or missed.
    pub counters: Vec<(String, u64)>,
    /// What it printed.
    pub output: String,
    /// The files that it wrote, each with its name.
    pub files: Vec<(String, Bytes)>,
}

/// One step or sub-step, in plain text.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct StepReport {
    pub pass: String,
    /// The number of the top-level step that this is, or is in.
    pub number: u32,
    /// 0 for a top-level step.
    pub depth: u32,
    pub function: Option<String>,
    pub rule: String,
    pub outcome: Outcome,
    pub title: String,
    pub why: String,
    pub changes: u32,
    /// Instructions gained, or lost if negative.
    pub growth: i32,
    #[serde(skip)]
    pub point: Point,
    /// Only if it has been asked for.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub proof: Option<super::proofs::Verdict>,
}
