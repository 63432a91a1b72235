//! Points on the current branch, and the moves between them.

use serde::{Deserialize, Serialize};

use super::{History, Run};
use crate::journal::Position;
use crate::trace::StepRecord;

/// A point on the current branch: the state just after a pass, a step or a change.
///
/// The default is the input, before any pass.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash, Serialize, Deserialize)]
#[non_exhaustive]
pub struct Point {
    /// The pass's place on the branch, with named pipelines spelled out.
    pub pass: Option<u32>,
    /// A step or sub-step of that pass, in the order in which they began. `None` is the whole pass.
    pub step: Option<u32>,
    /// One change of that step. `None` is the whole step.
    pub change: Option<u32>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[non_exhaustive]
pub enum Stride {
    Pass,
    /// A top-level step.
    Step,
    /// A step or a sub-step.
    SubStep,
    Change,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[non_exhaustive]
pub enum Move {
    Start,
    End,
    Forward(Stride),
    Back(Stride),
    /// To a point, or to the nearest one that exists.
    To(Point),
    /// To the top-level step with this number on the branch; 0 is the start.
    ToStep(u32),
}

impl Point {
    pub(crate) fn at_pass(pass: u32) -> Self {
        Self {
            pass: Some(pass),
            ..Self::default()
        }
    }

    pub(crate) fn at_step(pass: u32, step: u32) -> Self {
        Self {
            step: Some(step),
            ..Self::at_pass(pass)
        }
    }
}

impl Run {
    pub fn step(&self, index: u32) -> &StepRecord {
        &self.log.steps[index as usize]
    }

    /// How many top-level steps begin at or before this step.
    fn top_level_count(&self, step: u32) -> usize {
        self.log.top_level.partition_point(|&top| top <= step)
    }

    /// The top-level step that is, or holds, this one.
    pub fn top_level_of(&self, step: u32) -> u32 {
        self.log.top_level[self.top_level_count(step) - 1]
    }

    /// The innermost step that recorded the entry that leads to `position`.
    pub fn step_at(&self, position: Position) -> Option<u32> {
        let earlier = self
            .log
            .top_level
            .partition_point(|&top| self.step(top).end < position);
        let top = *self.log.top_level.get(earlier)?;
        let holds =
            |&index: &u32| self.step(index).start < position && position <= self.step(index).end;
        (top..=top + self.step(top).descendants).rfind(holds)
    }
}

impl History {
    fn pass_count(&self) -> u32 {
        self.path.len() as u32
    }

    pub fn step_count(&self) -> u32 {
        self.steps_before(self.pass_count())
    }

    fn steps_before(&self, pass: u32) -> u32 {
        self.runs()
            .take(pass as usize)
            .map(|run| run.log.top_level.len() as u32)
            .sum()
    }

    /// The step at a point, if it is at one.
    pub fn step(&self, point: Point) -> Option<&StepRecord> {
        Some(self.run(point.pass?).step(point.step?))
    }

    /// The number of the top-level step at or before the point. The first is 1.
    pub fn step_number(&self, point: Point) -> u32 {
        match (point.pass, point.step) {
            (None, _) => 0,
            (Some(pass), None) => self.steps_before(pass + 1),
            (Some(pass), Some(step)) => {
                self.steps_before(pass) + self.run(pass).top_level_count(step) as u32
            }
        }
    }

    /// The stretch of the journal that a point stands for: the state before it, and at it.
    pub fn stretch(&self, point: Point) -> (Position, Position) {
        match (point.pass, self.step(point), point.change) {
            (None, ..) => Default::default(),
            (Some(pass), None, _) => (self.run(pass).start, self.run(pass).end),
            (_, Some(step), None) => (step.start, step.end),
            (_, Some(step), Some(change)) => (step.start.plus(change), step.start.plus(change + 1)),
        }
    }

    /// The point itself, or the nearest one that exists.
    pub fn nearest(&self, point: Point) -> Point {
        let Some(pass) = point.pass else {
            return Point::default();
        };
        if pass >= self.pass_count() {
            return self.last_point();
        }
        let step = point
            .step
            .filter(|&step| (step as usize) < self.run(pass).log.steps.len());
        let length = step.map_or(0, |step| self.run(pass).step(step).length());
        Point {
            pass: Some(pass),
            step,
            change: point.change.filter(|&change| change < length),
        }
    }

    pub(super) fn last_point(&self) -> Point {
        self.pass_count()
            .checked_sub(1)
            .map(Point::at_pass)
            .unwrap_or_default()
    }

    /// Where a move from `point` leads. At either end of the branch it stays.
    pub fn after_move(&self, point: Point, movement: Move) -> Point {
        match movement {
            Move::Start => Point::default(),
            Move::End => self.last_point(),
            Move::To(point) => self.nearest(point),
            Move::ToStep(number) => self
                .numbered_step(number.min(self.step_count()))
                .unwrap_or_default(),
            Move::Forward(stride) => self.next(point, stride).unwrap_or(point),
            Move::Back(stride) => self.previous(point, stride).unwrap_or_default(),
        }
    }

    fn numbered_step(&self, number: u32) -> Option<Point> {
        let mut remaining = number.checked_sub(1)? as usize;
        for (run, pass) in self.runs().zip(0..) {
            match run.log.top_level.get(remaining) {
                Some(&step) => return Some(Point::at_step(pass, step)),
                None => remaining -= run.log.top_level.len(),
            }
        }
        None
    }

    fn next(&self, point: Point, stride: Stride) -> Option<Point> {
        let pass = point.pass.unwrap_or(0);
        let is_inside_step =
            point.change.is_some() || self.step(point).is_some_and(|step| step.depth > 0);
        match stride {
            Stride::Pass => {
                let next = pass + u32::from(point.pass.is_some() && point.step.is_none());
                (next < self.pass_count()).then(|| Point::at_pass(next))
            }
            Stride::Step => {
                self.numbered_step(self.step_number(point) + u32::from(!is_inside_step))
            }
            Stride::SubStep => (pass..self.pass_count()).find_map(|later| {
                let step = point
                    .step
                    .filter(|_| later == pass)
                    .map_or(0, |step| step + 1);
                ((step as usize) < self.run(later).log.steps.len())
                    .then(|| Point::at_step(later, step))
            }),
            Stride::Change => (pass..self.pass_count()).find_map(|later| {
                let reached = if point.pass == Some(later) {
                    self.stretch(point).1
                } else {
                    self.run(later).start
                };
                self.change_leading_to(later, reached.plus(1))
            }),
        }
    }

    fn previous(&self, point: Point, stride: Stride) -> Option<Point> {
        let pass = point.pass?;
        match stride {
            Stride::Pass => Some(Point::at_pass(pass.checked_sub(1)?)),
            Stride::Step => {
                self.numbered_step(self.step_number(point) - u32::from(point.step.is_some()))
            }
            Stride::SubStep => (0..=pass).rev().find_map(|earlier| {
                let count = if earlier == pass {
                    point.step?
                } else {
                    self.run(earlier).log.steps.len() as u32
                };
                Some(Point::at_step(earlier, count.checked_sub(1)?))
            }),
            Stride::Change => {
                // The newest change in effect is undone, and the one before it is shown.
                let in_effect = (0..=pass).rev().flat_map(|earlier| {
                    let start = self.run(earlier).start;
                    let end = if earlier == pass {
                        self.stretch(point).1
                    } else {
                        self.run(earlier).end
                    };
                    (1..=end.since(start))
                        .rev()
                        .map(move |count| (earlier, start.plus(count)))
                });
                let (earlier, position) = in_effect.into_iter().nth(1)?;
                self.change_leading_to(earlier, position)
            }
        }
    }

    /// The point on the current branch whose state is at `position`.
    pub fn point_of(&self, position: Position) -> Point {
        let Some(pass) = self.runs().rposition(|run| run.start < position) else {
            return Point::default();
        };
        self.change_leading_to(pass as u32, position)
            .unwrap_or(Point::at_pass(pass as u32))
    }

    /// How many of the current branch's journal entries are in effect at `position`.
    pub fn entries_up_to(&self, position: Position) -> u32 {
        self.runs()
            .map(|run| position.clamp(run.start, run.end).since(run.start))
            .sum()
    }

    /// The position that the branch's journal entry with this index leads to.
    pub fn position_of_entry(&self, mut index: u32) -> Option<Position> {
        for run in self.runs() {
            match index.checked_sub(run.length()) {
                Some(rest) => index = rest,
                None => return Some(run.start.plus(index + 1)),
            }
        }
        None
    }

    /// The point of the change in this pass that leads to `position`.
    fn change_leading_to(&self, pass: u32, position: Position) -> Option<Point> {
        let step = self.run(pass).step_at(position)?;
        let change = position.since(self.run(pass).step(step).start) - 1;
        Some(Point {
            change: Some(change),
            ..Point::at_step(pass, step)
        })
    }
}
