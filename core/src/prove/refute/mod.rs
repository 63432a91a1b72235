//! Looks for an input to the whole function on which the versions differ.
//!
//! A failed proof is only a suspicion, since its unknowns may have values that no run gives them.
//! So inputs are found afresh: some plain ones are just tried, and then the solver searches both
//! versions with their loops unrolled. The interpreter has the last word wherever it can run the input.

mod arguments;
mod course;
mod search;
mod trail;
mod trial;

use passwalk_logic::Budget;

use self::trial::Trial;
use super::walk::Aim;
use super::{Counterexample, Prover};

pub fn counterexample(prover: Prover, budget: &mut Budget) -> Option<Counterexample> {
    let (question, old) = (prover.question, prover.question.old);
    if question.knows_callers && old.module.header(old.global()).linkage.is_local() {
        return None;
    }
    for arguments in arguments::plain(old) {
        match trial::run(question, &arguments, budget) {
            Trial::Differs(difference) if difference.is_plain => {
                return Some(course::confirmed(prover, &arguments, difference));
            }
            Trial::CannotRun => break,
            _ => {}
        }
    }
    let aims = [Aim::RunnableInput, Aim::AnyInput];
    let aims = aims
        .into_iter()
        .take(if question.knows_callers { 1 } else { 2 });
    let mut searches = prover
        .bounds()
        .flat_map(|bound| aims.clone().map(move |aim| (aim, bound)));
    searches.find_map(|(aim, bound)| {
        budget.lend(budget.0 - budget.0 / 3, |part| {
            search::run(prover, aim, bound, part)
        })
    })
}
