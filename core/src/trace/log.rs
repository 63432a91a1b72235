//! What one run of a pass did: its steps, each with its reason and its stretch of the journal.

use std::any::Any;
use std::collections::BTreeMap;
use std::ops::Range;
use std::rc::Rc;

use serde::{Deserialize, Serialize};

use super::{Captured, Choice, Console, Piece, Question, SharedRule, StepKey};
use crate::ir::{Global, Module, Name, Pool, Span};
use crate::journal::Position;

/// How a step ended.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize, strum::Display)]
#[serde(rename_all = "snake_case")]
#[strum(serialize_all = "snake_case")]
#[non_exhaustive]
pub enum Outcome {
    #[default]
    Kept,
    /// Tried on the real IR, costed, and rolled back.
    Reverted,
    /// Not legal here.
    Missed,
    /// Refused by the user.
    Vetoed,
}

#[derive(Clone)]
pub struct StepRecord {
    pub rule: SharedRule,
    /// The function in focus, with the name that it had.
    pub function: Option<(Global, Name)>,
    pub outcome: Outcome,
    /// The pass asked before taking it, so it has a key and can be vetoed.
    pub asked: bool,
    /// It was kept against its cost.
    pub forced: bool,
    /// 0 for a top-level step.
    pub depth: u8,
    /// How many of the records that follow are its sub-steps, at any depth.
    pub descendants: u32,
    pub start: Position,
    pub end: Position,
    /// The module's size in instructions.
    pub size_before: u32,
    pub size_after: u32,
    pub(super) facts: Range<u32>,
}

impl StepRecord {
    /// How many entries of the journal it holds.
    pub fn length(&self) -> u32 {
        self.end.since(self.start)
    }

    /// Instructions gained, or lost if negative.
    pub fn growth(&self) -> i32 {
        self.size_after as i32 - self.size_before as i32
    }
}

#[derive(Default)]
pub struct RunLog {
    /// Steps and sub-steps, in the order in which they began.
    pub steps: Vec<StepRecord>,
    /// The index of each top-level step.
    pub top_level: Vec<u32>,
    pub(super) facts: Vec<Captured>,
    /// What the pass has attached to some of its top-level steps, in their order.
    pub(super) details: Vec<(u32, Rc<dyn Any>)>,
    /// For a user's own pass: where in its file each step was taken.
    pub(super) sites: Vec<(u32, Span)>,
    pub console: Console,
    /// Each of the user's choices that has met its step, after the index of that step.
    pub choices: Vec<(u32, Choice, StepKey)>,
    /// What the pass counted, besides its steps.
    pub counters: BTreeMap<&'static str, u64>,
    /// What the pass printed.
    pub output: String,
    /// The files that the pass wrote, by name.
    pub files: BTreeMap<String, Vec<u8>>,
}

impl RunLog {
    pub fn facts(&self, step: &StepRecord) -> &[Captured] {
        &self.facts[step.facts.start as usize..step.facts.end as usize]
    }

    pub fn question(&self, step: u32) -> Question<'_> {
        let step = &self.steps[step as usize];
        Question {
            function: step.function,
            rule: &step.rule,
            facts: self.facts(step),
        }
    }

    /// What the pass has attached to a top-level step, if it is of this type.
    pub fn details<T: Any>(&self, step: u32) -> Option<&T> {
        let found = self
            .details
            .binary_search_by_key(&step, |&(step, _)| step)
            .ok()?;
        self.details[found].1.downcast_ref()
    }

    /// Everything of this type that the pass has attached, each with its top-level step.
    pub fn all_details<T: Any>(&self) -> impl Iterator<Item = (u32, &T)> {
        let details = self.details.iter();
        details.filter_map(|(step, details)| Some((*step, details.downcast_ref()?)))
    }

    pub fn site(&self, step: u32) -> Option<Span> {
        let found = self.sites.binary_search_by_key(&step, |&(step, _)| step);
        Some(self.sites[found.ok()?].1)
    }

    /// The step's title as plain text.
    pub fn title(&self, module: &Module, step: &StepRecord) -> String {
        step.rule
            .title(module, self.facts(step))
            .iter()
            .map(Piece::text)
            .collect()
    }

    /// Each step that the pass asked about: its index, and its key.
    pub fn keys(&self, pool: &Pool) -> impl Iterator<Item = (u32, StepKey)> {
        self.keys_of(pool, true)
    }

    /// The same for the top-level steps that it asked about, or for the others.
    pub fn keys_of(&self, pool: &Pool, asked: bool) -> impl Iterator<Item = (u32, StepKey)> {
        let mut occurrences = rustc_hash::FxHashMap::<StepKey, u32>::default();
        let steps = self.top_level.iter().copied();
        let steps = steps.filter(move |&index| self.steps[index as usize].asked == asked);
        steps.map(move |index| {
            let step = &self.steps[index as usize];
            let mut key = first_key(pool, step.function, &step.rule, self.facts(step).first());
            let seen = occurrences.entry(key.clone()).or_default();
            key.occurrence = *seen;
            *seen += 1;
            (index, key)
        })
    }
}

/// The key of the first step with this function, rule and subject.
pub(super) fn first_key(
    pool: &Pool,
    function: Option<(Global, Name)>,
    rule: &SharedRule,
    subject: Option<&Captured>,
) -> StepKey {
    StepKey {
        function: function
            .map(|(_, name)| pool.spell('@', name))
            .unwrap_or_default(),
        rule: rule.name().to_owned(),
        subject: subject
            .and_then(|subject| subject.spelled_name(pool))
            .unwrap_or_default(),
        ..StepKey::default()
    }
}
