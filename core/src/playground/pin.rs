//! Keeps a pin on its step while the pipeline or the source changes.
//!
//! A [`Pin`] is made of indices, which mean another step as soon as a pass is put before it.

use serde::{Deserialize, Serialize};

use super::diff::differences;
use super::*;
use crate::trace::StepRecord;
use crate::trace::anchor::Digest;

/// What a pin is on.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(default)]
pub struct PinMark {
    /// A digest for each action that the branch had.
    actions: Vec<u32>,
    /// The pin's place among those. `None` is the input.
    pass: Option<u32>,
    step: Option<StepMark>,
}

#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(default)]
struct StepMark {
    /// Of the top-level step.
    key: StepKey,
    asked: bool,
    /// Where in that step the pin is. This holds only while the step has the same `size`.
    steps_on: u32,
    change: Option<u32>,
    size: (u32, u32),
}

fn size(step: &StepRecord) -> (u32, u32) {
    (step.descendants, step.length())
}

pub fn mark(playground: &mut Playground, pin: Pin) -> Result<PinMark, Diagnostic> {
    playground.visit(pin, |snapshot| {
        let Point { pass, step, change } = snapshot.point;
        let mark_step = |(pass, step): (u32, u32)| {
            let run = snapshot.history.run(pass);
            let whole = run.top_level_of(step);
            StepMark {
                key: snapshot.history.anchored_key(run, whole),
                asked: run.step(whole).asked,
                steps_on: step - whole,
                change,
                size: size(run.step(whole)),
            }
        };
        PinMark {
            actions: digests(snapshot.history.actions()),
            pass,
            step: pass.zip(step).map(mark_step),
        }
    })
}

/// Where the mark is on a branch now. `None` if its pass or its step is gone.
pub fn find(playground: &mut Playground, branch: usize, mark: &PinMark) -> Option<Pin> {
    let Some(pass) = mark.pass else {
        return Some(Pin::new(branch, Point::default()));
    };
    let actions = digests(playground.history.actions_of(branch));
    let pass = new_place(&mark.actions, &actions, pass as usize)? as u32;
    let whole_pass = Point::at_pass(pass);
    let found = playground.visit(Pin::new(branch, whole_pass), |snapshot| {
        let run = (snapshot.point == whole_pass).then(|| snapshot.history.run(pass))?;
        let Some(mark) = &mark.step else {
            return Some(whole_pass);
        };
        let step = snapshot.history.find_step(run, &mark.key, mark.asked)?;
        if size(run.step(step)) != mark.size {
            return Some(Point::at_step(pass, step));
        }
        let inner = Point::at_step(pass, step.saturating_add(mark.steps_on));
        Some(snapshot.history.nearest(Point {
            change: mark.change,
            ..inner
        }))
    });
    Some(Pin::new(branch, found.ok()??))
}

/// A pass stays the same pass whatever is vetoed in it.
fn digests(actions: &[Action]) -> Vec<u32> {
    let text = |action: &Action| match action {
        Action::Pass(run) => run.name.clone(),
        Action::Edit(edit) => serde_json::to_string(edit).expect("an edit is plain data"),
    };
    actions
        .iter()
        .map(|it| Digest::of(&text(it)).finish())
        .collect()
}

/// Where an item of the old list is in the new one.
fn new_place(old: &[u32], new: &[u32], place: usize) -> Option<usize> {
    let item = old.get(place)?;
    let hunks = differences(old, new);
    if hunks.iter().any(|(removed, _)| removed.contains(&place)) {
        // It has been moved, if just one like it has been added.
        let added = hunks.into_iter().flat_map(|(_, added)| added);
        let mut alike = added.filter(|&index| new[index] == *item);
        return alike.next().filter(|_| alike.next().is_none());
    }
    let last_before = hunks.iter().rfind(|(removed, _)| removed.end <= place);
    Some(last_before.map_or(place, |(removed, added)| added.end + place - removed.end))
}
