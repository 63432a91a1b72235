//! Narrows the history to some of its steps: for the list, and for moving through them.

use std::collections::BTreeSet;

use serde::{Deserialize, Serialize};

use super::moment::{function_of, reason};
use super::{Move, Point, Snapshot, Stride, tokens, trails};
use crate::history::{History, Run};
use crate::ir::{BodyChange, Change, Op};
use crate::trace::StepRecord;

/// The default lets every step through.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(default)]
#[non_exhaustive]
pub struct StepFilter {
    /// Each must stand in the step's title, reason, rule, pass, function or outcome, or be the
    /// opcode of an instruction that it touches. Case does not count.
    pub words: String,
    /// Only the steps that are about this function, named with its `@`.
    pub function: Option<String>,
}

impl StepFilter {
    pub fn is_on(&self) -> bool {
        self.function.is_some() || !self.words.trim().is_empty()
    }
}

/// Where the cursor is among the top-level steps that a filter lets through.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct Count {
    /// How many of them the cursor has reached.
    pub reached: u32,
    pub total: u32,
}

/// The top-level steps that the latest filter lets through, for each pass so far.
#[derive(Default)]
pub(super) struct Matches {
    filter: StepFilter,
    pub by_pass: Vec<Vec<u32>>,
    /// What words are looked for in. It outlives the filter, which changes with each key.
    texts: Vec<Vec<String>>,
}

impl Matches {
    pub fn update(&mut self, snapshot: Snapshot, filter: &StepFilter) {
        if self.filter != *filter {
            (self.filter, self.by_pass) = (filter.clone(), Vec::new());
        }
        let lowercase = filter.words.to_lowercase();
        let words: Vec<&str> = lowercase.split_whitespace().collect();
        let runs = snapshot.history.runs();
        if !words.is_empty() {
            for run in runs.clone().skip(self.texts.len()) {
                let text = |&step: &u32| searched_text(snapshot, run, run.step(step));
                self.texts
                    .push(run.log.top_level.iter().map(text).collect());
            }
        }
        for (pass, run) in runs.enumerate().skip(self.by_pass.len()) {
            let matches = |&(place, &step): &(usize, &u32)| {
                let is_about = |function: &String| is_about(snapshot, run.step(step), function);
                filter.function.iter().all(is_about)
                    && words
                        .iter()
                        .all(|word| self.texts[pass][place].contains(word))
            };
            let steps = run.log.top_level.iter().enumerate().filter(matches);
            self.by_pass.push(steps.map(|(_, &step)| step).collect());
        }
    }

    fn points(&self) -> Vec<Point> {
        let of_pass = |(steps, pass): (&Vec<u32>, u32)| {
            Vec::from_iter(steps.iter().map(|&step| Point::at_step(pass, step)))
        };
        self.by_pass.iter().zip(0..).flat_map(of_pass).collect()
    }
}

fn searched_text(snapshot: Snapshot, run: &Run, step: &StepRecord) -> String {
    let module = snapshot.module();
    let touched = trails::touched(snapshot, run, step);
    let present = touched.filter_map(|(function, value)| Some(function.op(value.as_inst()?)));
    // An instruction may have had another opcode then.
    let changes = snapshot.history.journal().changes(step.start, step.end);
    let swapped = changes
        .flat_map(<[_; 2]>::from)
        .filter_map(|change| match change.as_ir()? {
            Change::Body(_, BodyChange::SetOp { op, .. }) => Some(*op),
            _ => None,
        });
    let opcodes: BTreeSet<&str> = present.chain(swapped).map(Op::mnemonic).collect();
    let parts = [
        run.log.title(module, step),
        tokens::joined(&reason(snapshot, run, step)),
        step.rule.name().to_owned(),
        run.action.title(),
        function_of(step, module).unwrap_or_default(),
        step.outcome.to_string(),
        Vec::from_iter(opcodes).join(" "),
    ];
    parts.join(" ").to_lowercase()
}

/// A step is also about each other function that it changes.
pub(super) fn is_about(snapshot: Snapshot, step: &StepRecord, function: &str) -> bool {
    let module = snapshot.module();
    if function_of(step, module).is_some_and(|own| own == function) {
        return true;
    }
    let changes = snapshot.history.journal().changes(step.start, step.end);
    let mut changed: Vec<_> = changes.filter_map(|(it, _)| it.as_ir()?.global()).collect();
    changed.dedup();
    changed.iter().any(|&it| module.spell(it) == function)
}

fn shown_steps(snapshot: Snapshot, filter: &StepFilter) -> Vec<Point> {
    let mut matches = snapshot.memo.matches.borrow_mut();
    matches.update(snapshot, filter);
    matches.points()
}

/// A point's place in the order of the history. A whole pass comes after its steps.
fn rank(point: Point) -> (Option<u32>, u32) {
    (point.pass, point.step.unwrap_or(u32::MAX))
}

pub fn count(snapshot: Snapshot, filter: &StepFilter) -> Count {
    if !filter.is_on() {
        return Count {
            reached: snapshot.history.step_number(snapshot.point),
            total: snapshot.history.step_count(),
        };
    }
    let shown = shown_steps(snapshot, filter);
    Count {
        reached: shown.partition_point(|&it| rank(it) <= rank(snapshot.point)) as u32,
        total: shown.len() as u32,
    }
}

/// Whether the filter lets the cursor's step through.
pub fn shows(snapshot: Snapshot, filter: &StepFilter) -> bool {
    shown_steps(snapshot, filter).contains(&snapshot.history.whole_step(snapshot.point))
}

/// The move, made to pass over the steps that the filter hides. The number in [`Move::ToStep`]
/// then counts only those that it shows.
pub fn narrow(snapshot: Snapshot, filter: &StepFilter, movement: Move) -> Move {
    if !filter.is_on() {
        return movement;
    }
    let (history, here) = (snapshot.history, snapshot.point);
    let shown = shown_steps(snapshot, filter);
    let plain = history.after_move(here, movement);
    let whole = history.whole_step(plain);
    Move::To(match movement {
        Move::ToStep(number) => {
            let reached = shown.iter().take(number as usize).next_back();
            reached.copied().unwrap_or_default()
        }
        _ if plain == here => here,
        Move::Forward(stride) | Move::Back(stride) if is_shown(&shown, whole, stride) => plain,
        Move::Forward(stride) => {
            let mut later = shown.iter().filter(|&&it| rank(it) > rank(whole));
            let found = later.find_map(|&step| ends_of(history, step, stride));
            found.map_or(here, |[first, _]| first)
        }
        Move::Back(stride) => {
            let mut earlier = shown.iter().rev().filter(|&&it| rank(it) < rank(whole));
            let found = earlier.find_map(|&step| ends_of(history, step, stride));
            found.map_or(Point::default(), |[_, last]| last)
        }
        _ => plain,
    })
}

fn is_shown(shown: &[Point], whole: Point, stride: Stride) -> bool {
    match stride {
        Stride::Pass => shown.iter().any(|it| it.pass == whole.pass),
        _ => shown.contains(&whole),
    }
}

/// The first and the last point at which a stride stops in a top-level step, or in its pass.
fn ends_of(history: &History, whole: Point, stride: Stride) -> Option<[Point; 2]> {
    let (pass, index, step) = (whole.pass?, whole.step?, history.step(whole)?);
    Some(match stride {
        Stride::Pass => [Point::at_pass(pass); 2],
        Stride::Step => [whole; 2],
        Stride::SubStep => [whole, Point::at_step(pass, index + step.descendants)],
        Stride::Change if step.length() == 0 => return None,
        Stride::Change => [step.start.plus(1), step.end].map(|it| history.point_of(it)),
    })
}
