//! The question that a pass asks before each top-level step. That one question gives veto,
//! force, "roll back to here" and bisection.

use rustc_hash::{FxHashMap, FxHashSet};
use serde::{Deserialize, Serialize};

use super::Identity;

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
}

pub(super) enum Answer {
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
    vetoes: Vec<StepKey>,
    forces: Vec<StepKey>,
    stop_after: Option<StepKey>,
    /// How many more steps may be taken, if that is limited.
    budget: Option<u32>,
    occurrences: FxHashMap<StepKey, u32>,
    /// A pass may come back to a step that it was refused. The veto holds then too.
    refused: FxHashSet<Identity>,
}

impl Permissions {
    pub fn new(
        vetoes: &[StepKey],
        forces: &[StepKey],
        stop_after: Option<&StepKey>,
        budget: Option<u32>,
    ) -> Self {
        Self {
            vetoes: vetoes.to_vec(),
            forces: forces.to_vec(),
            stop_after: stop_after.cloned(),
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

    /// `first_key` gives the key that the step would have if it were the first of its kind. It is
    /// called only if some key is being looked for, so a plain run spells out no names.
    pub(super) fn ask(
        &mut self,
        identity: Identity,
        first_key: impl FnOnce() -> StepKey,
    ) -> Answer {
        if self.is_stopped() || self.refused.contains(&identity) {
            return Answer::No;
        }
        self.budget = self.budget.map(|left| left - 1);
        if self.vetoes.is_empty() && self.forces.is_empty() && self.stop_after.is_none() {
            return Answer::Yes;
        }
        let mut key = first_key();
        let seen = self.occurrences.entry(key.clone()).or_default();
        key.occurrence = *seen;
        *seen += 1;
        if self.stop_after.as_ref() == Some(&key) {
            self.stop();
        }
        if self.vetoes.contains(&key) {
            self.refused.insert(identity);
            Answer::Vetoed
        } else if self.forces.contains(&key) {
            Answer::Forced
        } else {
            Answer::Yes
        }
    }
}
