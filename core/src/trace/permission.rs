//! The question that a pass asks before each top-level step. That one question gives veto,
//! force, "roll back to here" and bisection.

use rustc_hash::{FxHashMap, FxHashSet};
use serde::{Deserialize, Serialize};

use super::anchor::{Anchor, Digest};
use super::log::first_key;
use super::{Captured, Identity, SharedRule, sentence};
use crate::ir::{Global, Module, Name, Value};
use crate::text::view;

/// Names a top-level step within one run of a pass, in terms that survive a re-run.
#[derive(Clone, Debug, Default, PartialEq, Eq, Hash, Serialize, Deserialize)]
#[serde(default)]
#[non_exhaustive]
pub struct StepKey {
    pub function: String,
    pub rule: String,
    pub subject: String,
    /// How many earlier steps of the run have the same function, rule and subject.
    pub occurrence: u32,
    /// Keeps a veto or a force from landing on another step that has come to have these names.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub(crate) anchor: Option<Box<StepAnchor>>,
}

impl StepKey {
    fn has_names_of(&self, other: &Self) -> bool {
        (&self.subject, self.occurrence) == (&other.subject, other.occurrence)
    }
}

#[derive(Clone, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub struct StepAnchor {
    /// For telling the user that the step is gone.
    pub title: String,
    /// From [`Question::wording`].
    pub wording: u32,
    pub ground: Ground,
}

/// What singles out a step.
#[derive(Clone, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Ground {
    /// Its subject, as it is when the pass begins.
    Subject(Anchor),
    /// Only the key's names do. They hold while the pass begins on code with this digest.
    Code(u32),
}

/// A step, as its pass describes it when it asks.
pub struct Question<'a> {
    pub function: Option<(Global, Name)>,
    pub rule: &'a SharedRule,
    pub facts: &'a [Captured],
}

impl Question<'_> {
    /// The key that the step would have if it were the first of its kind.
    pub fn first_key(&self, module: &Module) -> StepKey {
        first_key(module.pool(), self.function, self.rule, self.facts.first())
    }

    pub fn subject(&self, module: &Module) -> Option<Value> {
        match self.facts.first()? {
            &Captured::Global(global, _) => Some(module.address(global).into()),
            other => other.local(),
        }
    }

    /// A digest of the numbers and words in its title: four stores are another step than two.
    pub fn wording(&self, module: &Module) -> u32 {
        let facts = self.facts.chunks(1).enumerate();
        let words = facts.filter(|&(index, fact)| {
            matches!(fact, [Captured::Other(_)]) && self.rule.has_in_title(index)
        });
        let pieces = words.flat_map(|(_, fact)| sentence(module, "{0}", fact));
        pieces
            .fold(Digest::of(""), |digest, piece| digest.text(piece.text()))
            .finish()
    }

    /// The wording, and the subject's text in `module`, which must be the state at the question.
    pub fn wording_and_text(&self, module: &Module) -> u32 {
        let function = self.function.and_then(|(global, _)| module.body(global));
        let text = match (function, self.subject(module)) {
            (Some(function), Some(Value::Inst(inst))) => view::inst(module, function, inst),
            _ => String::new(),
        };
        Digest::of(&text).number(self.wording(module)).finish()
    }
}

/// A key whose anchor has been followed at the start of a run.
pub struct Sought {
    pub key: StepKey,
    /// What the anchor has led to, if it is to a subject.
    pub subject: Option<Value>,
}

impl Sought {
    /// Whether the step with this key can be the one, for all that its names say.
    pub fn may_be(&self, key: &StepKey) -> bool {
        (&self.key.function, &self.key.rule) == (&key.function, &key.rule)
            && (self.subject.is_some() || self.key.has_names_of(key))
    }

    /// Whether a step that [may be](Self::may_be) the one is. `module` is the state at the question.
    pub fn is(&self, question: &Question, module: &Module) -> bool {
        self.key
            .anchor
            .as_ref()
            .is_none_or(|anchor| match anchor.ground {
                Ground::Subject(_) => {
                    question.subject(module) == self.subject
                        && question.wording(module) == anchor.wording
                }
                Ground::Code(_) => question.wording_and_text(module) == anchor.wording,
            })
    }
}

/// What the user can ask of a step.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Choice {
    Veto,
    Force,
    StopAfter,
}

/// The answer to a pass that asks for a step.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Permit {
    Yes,
    /// Yes, and keep it whatever it costs.
    Forced,
    /// No, and the history says so.
    Vetoed,
    /// No, silently.
    No,
}

/// Which steps one run of a pass may take.
#[derive(Default)]
pub struct Permissions {
    /// The choices that have not met their steps yet.
    waiting: Vec<(Choice, Sought)>,
    /// How many more steps may be taken, if that is limited.
    budget: Option<u32>,
    occurrences: FxHashMap<StepKey, u32>,
    /// A pass may come back to a step that it was refused. The veto holds then too.
    refused: FxHashSet<Identity>,
}

impl Permissions {
    pub fn new(waiting: Vec<(Choice, Sought)>, budget: Option<u32>) -> Self {
        Self {
            waiting,
            budget,
            ..Self::default()
        }
    }

    /// Refuses every step from now on.
    pub(super) fn stop(&mut self) {
        self.budget = Some(0);
    }

    pub fn is_stopped(&self) -> bool {
        self.budget == Some(0)
    }

    /// `meets` says which choices are about this step. It is called only while some are waiting, so
    /// a plain run spells out no names.
    pub(super) fn ask(
        &mut self,
        identity: Identity,
        meets: impl FnOnce(&mut Self) -> Vec<Choice>,
    ) -> Permit {
        if self.is_stopped() || self.refused.contains(&identity) {
            return Permit::No;
        }
        self.budget = self.budget.map(|left| left - 1);
        if self.waiting.is_empty() {
            return Permit::Yes;
        }
        let choices = meets(self);
        if choices.contains(&Choice::StopAfter) {
            self.stop();
        }
        if choices.contains(&Choice::Veto) {
            self.refused.insert(identity);
            Permit::Vetoed
        } else if choices.contains(&Choice::Force) {
            Permit::Forced
        } else {
            Permit::Yes
        }
    }

    /// Takes out the choices that are about this step.
    pub(super) fn take_choices(
        &mut self,
        question: &Question,
        module: &Module,
    ) -> Vec<(Choice, StepKey)> {
        let mut key = question.first_key(module);
        let seen = self.occurrences.entry(key.clone()).or_default();
        key.occurrence = *seen;
        *seen += 1;
        let is_met =
            |(_, sought): &mut (Choice, Sought)| sought.may_be(&key) && sought.is(question, module);
        let met = self.waiting.extract_if(.., is_met);
        met.map(|(choice, sought)| (choice, sought.key)).collect()
    }
}
