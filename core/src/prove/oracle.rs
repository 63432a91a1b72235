//! What is known of the old version, and what follows from that.

use passwalk_logic::{Answer, Budget, Term, Terms, is_contradiction, solve};
use rustc_hash::FxHashSet;

pub struct Oracle<'a> {
    t: &'a Terms,
    pub budget: &'a mut Budget,
    /// Mostly that some instruction of the old version has no undefined behaviour.
    pub facts: Vec<Term>,
    /// The facts, and all that has been shown from them.
    known: FxHashSet<Term>,
    /// Whether the solver gave up on the latest question.
    pub has_given_up: bool,
}

impl<'a> Oracle<'a> {
    pub fn new(t: &'a Terms, budget: &'a mut Budget) -> Self {
        Self {
            t,
            budget,
            facts: Vec::new(),
            known: FxHashSet::from_iter([Term::TRUE]),
            has_given_up: false,
        }
    }

    pub fn assume(&mut self, fact: Term) {
        if self.known.insert(fact) {
            self.facts.push(fact);
        }
    }

    /// Whether the claim is known to hold wherever the guard does, without asking the solver.
    pub fn knows(&self, guard: Term, claim: Term) -> bool {
        self.known.contains(&claim) || self.known.contains(&self.t.implies(guard, claim))
    }

    /// Whether the claim holds wherever the guard does. It spends at most `most` on finding out.
    ///
    /// To leave a fact out can only lose a proof, so the small questions come first.
    pub fn shows(&mut self, guard: Term, claim: Term, most: u64) -> bool {
        if self.knows(guard, claim) {
            return true;
        }
        let (t, facts) = (self.t, &self.facts);
        let (denial, goal) = (t.not(claim), t.implies(guard, claim));
        let mut has_given_up = false;
        let holds = self.budget.lend(most, |budget| {
            if is_contradiction(t, &[&facts[..], &[t.not(goal)]].concat(), budget) {
                return true;
            }
            let alone = budget.lend(budget.0 - budget.0 / 4, |part| solve(t, &[denial], part));
            if matches!(alone, Answer::Impossible) {
                return true;
            }
            let subject = if claim == Term::FALSE { guard } else { claim };
            let related = facts.iter().zip(t.are_related(subject, facts));
            let related = related.filter_map(|(&fact, is_related)| is_related.then_some(fact));
            let answer = solve(
                t,
                &Vec::from_iter([guard, denial].into_iter().chain(related)),
                budget,
            );
            has_given_up = matches!(answer, Answer::GaveUp);
            matches!(answer, Answer::Impossible)
        });
        self.has_given_up = has_given_up;
        if holds {
            self.known.insert(goal);
        }
        holds
    }
}
