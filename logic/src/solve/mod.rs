//! Looks for a model of some conditions. The cheapest way comes first:
//!
//! 1. Try boundary and random values.
//! 2. Turn the terms into a circuit for the SAT solver, with each product and quotient as an
//!    unknown function. That is enough wherever both sides of a proof multiply equal numbers.
//! 3. The same with real multipliers and dividers.
//!
//! Nothing depends on time, so a question has the same answer on every machine.

mod blast;
mod cases;
mod circuit;
mod sample;
mod sat;
mod words;

pub use self::cases::solve_by_cases;

use self::blast::{Blaster, Detail};
use self::circuit::Wire;
use self::sat::{Sat, Verdict};
use crate::{Model, Term, Terms};

/// A function on floats is learnt one point at a time, which would never end.
const MOST_ROUNDS: usize = 48;

/// The work that may still be done. A gate of a circuit costs 1, and a conflict of the SAT solver
/// costs more the larger its circuit is.
#[derive(Clone, Copy, Debug)]
pub struct Budget(pub u64);

impl Budget {
    /// Whether there was enough.
    pub fn spend(&mut self, work: u64) -> bool {
        self.0 = self.0.saturating_sub(work);
        self.0 > 0
    }

    /// Lets `work` spend at most so much of it.
    pub fn lend<T>(&mut self, most: u64, work: impl FnOnce(&mut Self) -> T) -> T {
        let lent = most.min(self.0);
        let mut part = Self(lent);
        let result = work(&mut part);
        self.0 -= lent - part.0;
        result
    }
}

pub enum Answer {
    /// The conditions never hold together.
    Impossible,
    Found(Model),
    GaveUp,
}

pub fn solve(terms: &Terms, conditions: &[Term], budget: &mut Budget) -> Answer {
    if conditions.contains(&Term::FALSE) {
        return Answer::Impossible;
    }
    let sampling = |part: &mut Budget| sample::search(terms, conditions, part);
    if let Some(model) = budget.lend(budget.0 / 4, sampling) {
        return Answer::Found(model);
    }
    let mut outline = Blaster::new(terms, Detail::WithoutProducts);
    let Some(roots) = outline.blast(conditions, budget) else {
        return Answer::GaveUp;
    };
    if !outline.has_left_out_products() {
        return search(outline, roots, budget);
    }
    match budget.lend(budget.0 / 3, |part| search(outline, roots, part)) {
        Answer::Impossible => return Answer::Impossible,
        Answer::Found(model) if conditions.iter().all(|&it| model.holds(terms, it)) => {
            return Answer::Found(model);
        }
        _ => {}
    }
    solve_in(terms, Detail::Whole, conditions, budget)
}

/// Whether logic alone rules the conditions out, whatever each comparison in them may give.
pub fn is_contradiction(terms: &Terms, conditions: &[Term], budget: &mut Budget) -> bool {
    let answer = solve_in(terms, Detail::LogicOnly, conditions, budget);
    matches!(answer, Answer::Impossible)
}

fn solve_in(terms: &Terms, detail: Detail, conditions: &[Term], budget: &mut Budget) -> Answer {
    let mut blaster = Blaster::new(terms, detail);
    match blaster.blast(conditions, budget) {
        Some(roots) => search(blaster, roots, budget),
        None => Answer::GaveUp,
    }
}

/// The circuit says nothing of functions at first. Whenever a solution treats one as no function
/// can behave, a lemma forbids that, and the search goes on.
fn search(mut blaster: Blaster, mut required: Vec<Wire>, budget: &mut Budget) -> Answer {
    let mut sat = Sat::default();
    for _ in 0..MOST_ROUNDS {
        let values = match sat.solve(&blaster.circuit, &required, budget) {
            Verdict::Impossible => return Answer::Impossible,
            Verdict::GaveUp => return Answer::GaveUp,
            Verdict::Found(values) => values,
        };
        let lemmas = blaster.lemmas_against(&values);
        if lemmas.is_empty() {
            return Answer::Found(blaster.model(&values));
        }
        required.extend(lemmas);
    }
    Answer::GaveUp
}
