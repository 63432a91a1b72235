//! Why a structure stays on `malloc`, and where.

use super::rules;
use crate::ir::{Global, Inst};
use crate::trace::Rule;

/// A global, or an instruction of a function.
pub type Place = (Global, Option<Inst>);

#[derive(Clone, Copy)]
pub struct Obstacle {
    pub rule: &'static Rule,
    /// The function that the reason is about.
    pub culprit: Global,
    pub place: Place,
}

impl Obstacle {
    pub fn new(rule: &'static Rule, culprit: Global) -> Self {
        Self {
            rule,
            culprit,
            place: (culprit, None),
        }
    }

    /// For one target of a call that has this obstacle. What is wrong with another target is no fault of its own.
    pub fn as_seen_by(self, target: Global) -> Self {
        match self.culprit != target && self.rule.name == rules::MISMATCH.name {
            true => Self {
                place: (self.culprit, None),
                ..Self::new(&rules::FIXED_TARGET, target)
            },
            false => Self {
                culprit: target,
                ..self
            },
        }
    }

    pub fn at(self, function: Global, inst: Inst) -> Self {
        Self {
            place: (function, Some(inst)),
            ..self
        }
    }
}
