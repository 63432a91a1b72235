//! A point in a form that outlives the release that made it.
//!
//! A [`Point`] is a pair of indices, which mean something else as soon as a pass learns a new
//! rewrite. A bookmark names the pass and the step's key instead, and has a digest of the IR there.

use serde::{Deserialize, Serialize};

use super::{History, Point};
use crate::passes::machine::PATTERN;
use crate::text;
use crate::trace::StepKey;

#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(default)]
#[non_exhaustive]
pub struct Bookmark {
    /// The pass's name, and how many passes of that name come before it. `None` is the input.
    pub pass: Option<(String, u32)>,
    /// The last step, at or before the point, that has a key.
    pub key: Option<StepKey>,
    /// How many steps and sub-steps the point is past that one, or past the pass's first.
    /// `None` is the whole pass.
    pub steps_on: Option<u32>,
    /// Which of that step's selection patterns it is at, from 1. `steps_on` does not count them.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub pattern: Option<u32>,
    pub change: Option<u32>,
    /// Of the IR at the point.
    pub digest: String,
    /// The link leaves out some of the input or the profiles that its sender had.
    #[serde(skip_serializing_if = "std::ops::Not::not")]
    pub lacks_input: bool,
}

/// How well a bookmark fits the history that this release makes.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize, strum::Display)]
#[serde(rename_all = "snake_case")]
#[non_exhaustive]
pub enum Arrival {
    #[strum(serialize = "This is the very moment that was shared.")]
    Exact,
    #[strum(
        serialize = "This release optimizes differently from the one that made the link. This is the same step, but the IR here is not what was shared."
    )]
    SameStep,
    #[strum(
        serialize = "This release optimizes differently from the one that made the link, and does not take the step that was shared. This is the start of its pass."
    )]
    StartOfPass,
    #[strum(
        serialize = "This release optimizes differently from the one that made the link, and does not reach the pass that was shared. This is the end of the pipeline."
    )]
    End,
    #[strum(
        serialize = "The sender left the program's input or a profile out of this link, and the passes depend on it. This is as near to the shared step as they get."
    )]
    WithoutInput,
}

impl History {
    pub fn bookmark(&mut self, point: Point) -> Bookmark {
        let keyed = self.key_at_or_before(point);
        let first = keyed.as_ref().map_or(0, |&(index, _)| index);
        let named = |pass: u32| {
            let title = self.run(pass).action.title();
            let earlier = self
                .runs()
                .take(pass as usize)
                .filter(|run| run.action.title() == title)
                .count();
            (title, earlier as u32)
        };
        let counted = point.pass.zip(point.step).map(|(pass, step)| {
            let passed = self.counted_steps(pass, first).take_while(|&it| it <= step);
            let (steps_on, last) = (0..).zip(passed).last().unwrap_or((0, step));
            (steps_on, step - last)
        });
        Bookmark {
            pass: point.pass.map(named),
            key: keyed.map(|(_, key)| key),
            steps_on: counted.map(|it| it.0),
            pattern: counted.map(|it| it.1).filter(|&it| it > 0),
            change: point.change,
            digest: self.digest_at(point),
            lacks_input: false,
        }
    }

    /// The steps and sub-steps of a run from `first` on, but for selection's patterns.
    fn counted_steps(&self, pass: u32, first: u32) -> impl Iterator<Item = u32> {
        let steps = (0..).zip(&self.run(pass).log.steps).skip(first as usize);
        let counted = steps.filter(|(_, step)| step.depth == 0 || step.rule.name() != PATTERN);
        counted.map(|(index, _)| index)
    }

    pub fn find_bookmark(&mut self, bookmark: &Bookmark) -> (Point, Arrival) {
        match self.approach(bookmark) {
            (point, arrival) if arrival != Arrival::Exact && bookmark.lacks_input => {
                (point, Arrival::WithoutInput)
            }
            found => found,
        }
    }

    fn approach(&mut self, bookmark: &Bookmark) -> (Point, Arrival) {
        match self.locate(bookmark) {
            Ok(point) if self.digest_at(point) == bookmark.digest => (point, Arrival::Exact),
            // What came after the keyed step is not to be trusted any more.
            Ok(point) => {
                let keyed = Bookmark {
                    steps_on: bookmark.steps_on.map(|_| 0),
                    pattern: None,
                    change: None,
                    ..bookmark.clone()
                };
                (self.locate(&keyed).unwrap_or(point), Arrival::SameStep)
            }
            Err(fallback) => fallback,
        }
    }

    fn locate(&self, bookmark: &Bookmark) -> Result<Point, (Point, Arrival)> {
        let Some((title, earlier)) = &bookmark.pass else {
            return Ok(Point::default());
        };
        let mut namesakes = self
            .runs()
            .zip(0..)
            .filter(|(run, _)| run.action.title() == *title);
        let (run, pass) = namesakes
            .nth(*earlier as usize)
            .ok_or((self.last_point(), Arrival::End))?;
        let Some(steps_on) = bookmark.steps_on else {
            return Ok(Point::at_pass(pass));
        };
        let first = match &bookmark.key {
            Some(wanted) => run
                .log
                .keys(self.module().pool())
                .find(|(_, key)| key == wanted)
                .map(|(index, _)| index),
            None => (!run.log.steps.is_empty()).then_some(0),
        };
        let start_of_pass = pass.checked_sub(1).map(Point::at_pass).unwrap_or_default();
        let first = first.ok_or((start_of_pass, Arrival::StartOfPass))?;
        let step = self.counted_steps(pass, first).nth(steps_on as usize);
        let step = step
            .unwrap_or(u32::MAX)
            .saturating_add(bookmark.pattern.unwrap_or(0));
        Ok(self.nearest(Point {
            change: bookmark.change,
            ..Point::at_step(pass, step)
        }))
    }

    /// 64-bit FNV-1a of the printed module, in hexadecimal.
    fn digest_at(&mut self, point: Point) -> String {
        self.seek(self.stretch(point).1);
        let mut hasher = fnv::FnvHasher::default();
        std::hash::Hasher::write(&mut hasher, text::print(self.module()).as_bytes());
        format!("{:016x}", std::hash::Hasher::finish(&hasher))
    }
}
