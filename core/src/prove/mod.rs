//! The prover: does one version of a function *refine* another? It does if, on every input on which
//! the old code has no undefined behaviour, the new code has none and does the same. It may only be
//! more defined, as by giving a number where the old code gave poison.
//!
//! | Part | Job |
//! | --- | --- |
//! | [`values`] | Numbers, pointers and memory as terms |
//! | [`pairing`] | Guesses which parts of the two versions belong together. No proof rests on that |
//! | [`contract`] | The promises that terms do not express, and which the new code may not add to |
//! | [`walk`] | Goes through the old version, and then through the new one beside it |
//! | [`oracle`] | Holds what is known, and puts questions to the solver |
//! | [`refute`] | Looks for an input on which the versions differ |
//! | [`modules`] | Finds the functions that differ, and judges all else that does |
//!
//! `docs/proofs.md` says what a proof takes for granted.

mod contract;
pub mod modules;
mod oracle;
mod pairing;
mod refute;
pub mod values;
mod verdict;
mod walk;

pub use passwalk_logic::Budget;
use passwalk_logic::Terms;
use rustc_hash::FxHashSet;

use self::pairing::Pairing;
pub use self::verdict::*;
use self::walk::{Aim, Detail, Guess, Repetition, Strategy, Version, World};
use crate::ir::Body;

/// A proof by induction starts again each time that one of its guesses turns out wrong.
const MOST_RESTARTS: usize = 8;

/// Whether `new` refines `old`. The two modules must share their handles.
#[derive(Clone, Copy)]
pub struct Question<'a> {
    pub old: Body<'a>,
    pub new: Body<'a>,
    /// Whoever made the change could see all the callers. An input may then be one that never comes.
    pub knows_callers: bool,
    /// They could see the whole module, and so that nothing reads one of its variables.
    pub knows_module: bool,
}

/// Why a proof did not get through.
pub enum Obstacle {
    /// With a noun for the sentence "the prover cannot reason about ...".
    Unsupported(String),
    /// With what could not be shown.
    Unproved(String),
    WrongGuess,
    OutOfBudget,
}

pub type Attempt<T> = Result<T, Obstacle>;

pub fn unsupported<T>(what: impl Into<String>) -> Attempt<T> {
    Err(Obstacle::Unsupported(what.into()))
}

impl Obstacle {
    pub fn reason(&self) -> String {
        match self {
            Self::Unsupported(what) => format!("the prover cannot reason about {what}"),
            Self::Unproved(what) => format!("the prover could not show that {what}"),
            Self::WrongGuess => "the prover found no invariant for a loop".to_owned(),
            Self::OutOfBudget => "the solver used up its budget".to_owned(),
        }
    }
}

fn decide(question: Question, budget: &mut Budget) -> Proof {
    if let Err(obstacle) = contract::require_same_type(question) {
        return Proof::unknown(obstacle.reason());
    }
    let pairing = Pairing::new(question);
    let versions = [question.old, question.new].map(Version::new);
    let prover = Prover {
        question,
        pairing: &pairing,
        versions: &versions,
    };
    let promises = contract::require_no_new_promise(question);
    let keeps_promises = promises.is_ok();
    let proof = promises.and_then(|()| budget.lend(budget.0 / 2, |part| prover.by_induction(part)));
    let Err(obstacle) = proof else {
        return Proof::proved();
    };
    if let Some(example) = budget.lend(budget.0 / 2, |part| refute::counterexample(prover, part)) {
        return Proof::wrong(example);
    }
    let has_loops = versions.iter().any(Version::has_loops);
    let bounded = (keeps_promises && has_loops).then(|| prover.by_unrolling(budget, &obstacle));
    bounded
        .flatten()
        .unwrap_or_else(|| Proof::unknown(obstacle.reason()))
}

/// A question, with what every attempt at it needs.
#[derive(Clone, Copy)]
struct Prover<'a> {
    question: Question<'a>,
    pairing: &'a Pairing,
    versions: &'a [Version<'a>; 2],
}

impl Prover<'_> {
    /// Looks only near the change at first, and takes more in each time that is not enough.
    fn by_induction(self, budget: &mut Budget) -> Attempt<()> {
        let mut attempt = |detail| {
            budget.lend(budget.0 - budget.0 / 4, |part| {
                self.with_guesses(detail, part)
            })
        };
        let mut outcome = attempt(Detail::NearChanges);
        for detail in [Detail::Everywhere, Detail::Unshared] {
            if matches!(outcome, Ok(()) | Err(Obstacle::Unsupported(_))) {
                break;
            }
            // The first obstacle is the nearest to the change, so it explains most.
            outcome = attempt(detail).or(outcome);
        }
        outcome
    }

    fn with_guesses(self, detail: Detail, budget: &mut Budget) -> Attempt<()> {
        let mut refuted = FxHashSet::<Guess>::default();
        for _ in 0..=MOST_RESTARTS {
            let strategy = Strategy {
                aim: Aim::Proof,
                detail,
                repetition: Repetition::Induction,
            };
            let terms = Terms::default();
            let mut world = World::new(&terms, self, strategy, budget);
            world.refuted = refuted;
            match world.walk_both() {
                Err(Obstacle::WrongGuess) => refuted = world.refuted,
                outcome => return outcome.map(|_| ()),
            }
        }
        Err(Obstacle::WrongGuess)
    }

    /// Follows each loop for as many iterations as the budget allows. If no run can take more,
    /// that is a proof.
    fn by_unrolling(self, budget: &mut Budget, obstacle: &Obstacle) -> Option<Proof> {
        let mut best = None;
        for iterations in self.bounds() {
            let strategy = Strategy {
                aim: Aim::Proof,
                detail: Detail::Everywhere,
                repetition: Repetition::Unrolled(iterations),
            };
            let terms = Terms::default();
            let mut world = World::new(&terms, self, strategy, budget);
            let Ok([old, _]) = world.walk_both() else {
                break;
            };
            if !world.has_cut_a_loop_short {
                return Some(Proof::proved());
            } else if old.has_returned {
                best = Some(Proof::bounded(iterations, &obstacle.reason()));
            }
        }
        best
    }

    /// The numbers of iterations that are worth trying, in order.
    fn bounds(self) -> impl Iterator<Item = u32> {
        const MOST_INSTRUCTIONS: u64 = 2000;
        let is_affordable = move |&iterations: &u32| {
            (self.versions.iter()).all(|it| it.size_unrolled(iterations) <= MOST_INSTRUCTIONS)
        };
        let count = if self.versions.iter().any(Version::has_loops) {
            3
        } else {
            1
        };
        [2, 5, 17].into_iter().take(count).filter(is_affordable)
    }
}
