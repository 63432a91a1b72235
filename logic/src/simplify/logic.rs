//! Operations bit by bit, which on single bits are those of logic. `or` is made of `and` and `not`.

use std::rc::Rc;

use crate::Number;
use crate::term::{Op, Term, Terms};

/// The normal form of a longer conjunction is just its two halves.
const MOST_CONJUNCTS: usize = 32;

impl Terms {
    pub fn not(&self, x: Term) -> Term {
        let made = || self.make(Op::Not, &[x], self.width(x));
        self.as_not(x).unwrap_or_else(made)
    }

    fn as_not(&self, x: Term) -> Option<Term> {
        (self.node(x).op == Op::Not).then(|| self.node(x).operands[0])
    }

    fn conjuncts(&self, x: Term) -> Rc<Vec<Term>> {
        let alone = || Rc::new(vec![x]);
        self.forms.conjunctions.form_of(x).unwrap_or_else(alone)
    }

    pub fn and(&self, x: Term, y: Term) -> Term {
        let width = self.common_width(x, y);
        for (constant, other) in [(x, y), (y, x)] {
            match self.as_constant(constant) {
                Some(value) if *value == Number::ZERO => return constant,
                Some(value) if value.count_ones() == u64::from(width) => return other,
                _ => {}
            }
        }
        if x == y {
            return x;
        } else if let Some(common) = self.join_of_branches(x, y) {
            return self.not(common);
        }
        let mut all = [&self.conjuncts(x)[..], &self.conjuncts(y)[..]].concat();
        all.sort_unstable();
        all.dedup();
        let is_among_all = |term: &Term| all.binary_search(term).is_ok();
        let mut denied = all.iter().filter_map(|&it| self.as_not(it));
        if denied.any(|it| is_among_all(&it) || self.conjuncts(it).iter().all(is_among_all)) {
            return self.number(width, 0);
        }
        let pair = [x.min(y), x.max(y)];
        if pair.iter().all(|&it| self.as_constant(it).is_some()) {
            return self.make(Op::And, &pair, width);
        } else if all.len() > MOST_CONJUNCTS {
            all = pair.to_vec();
        }
        (self.forms.conjunctions).share(all, |_| self.make(Op::And, &pair, width))
    }

    /// For `not (r and c)` and `not (r and not c)`, this is `r`. So the condition under which two
    /// branches meet again is the one under which they parted.
    fn join_of_branches(&self, x: Term, y: Term) -> Option<Term> {
        let first = self.conjuncts(self.as_not(x)?);
        let second = self.conjuncts(self.as_not(y)?);
        let only_in = |one: &[Term], other: &[Term]| {
            let mut own = one.iter().filter(|it| other.binary_search(it).is_err());
            own.next().copied().filter(|_| own.next().is_none())
        };
        let (one, other) = (only_in(&first, &second)?, only_in(&second, &first)?);
        if self.as_not(one) != Some(other) && self.as_not(other) != Some(one) {
            return None;
        }
        let common = first.iter().copied().filter(|&it| it != one);
        common.reduce(|x, y| self.and(x, y))
    }

    pub fn or(&self, x: Term, y: Term) -> Term {
        self.not(self.and(self.not(x), self.not(y)))
    }

    pub fn implies(&self, premise: Term, conclusion: Term) -> Term {
        self.not(self.and(premise, self.not(conclusion)))
    }

    pub fn all(&self, conditions: impl IntoIterator<Item = Term>) -> Term {
        (conditions.into_iter()).fold(Term::TRUE, |x, y| self.and(x, y))
    }

    pub fn any(&self, conditions: impl IntoIterator<Item = Term>) -> Term {
        (conditions.into_iter()).fold(Term::FALSE, |x, y| self.or(x, y))
    }

    pub fn xor(&self, x: Term, y: Term) -> Term {
        let width = self.common_width(x, y);
        if x == y {
            return self.number(width, 0);
        }
        for (one, other) in [(x, y), (y, x)] {
            match (self.as_constant(one), self.as_not(one)) {
                (Some(value), _) if *value == Number::ZERO => return other,
                (Some(value), _) if value.count_ones() == u64::from(width) => {
                    return self.not(other);
                }
                (_, Some(inner)) => return self.not(self.xor(inner, other)),
                _ => {}
            }
        }
        self.make(Op::Xor, &[x.min(y), x.max(y)], width)
    }

    pub fn choose(&self, condition: Term, if_true: Term, if_false: Term) -> Term {
        let width = self.common_width(if_true, if_false);
        if let Some(opposite) = self.as_not(condition) {
            return self.choose(opposite, if_false, if_true);
        }
        let arm = |arm: Term, index: usize| match self.node(arm) {
            node if node.op == Op::Choose && node.operands[0] == condition => node.operands[index],
            _ => arm,
        };
        match (condition, arm(if_true, 1), arm(if_false, 2)) {
            (Term::TRUE, chosen, _) | (Term::FALSE, _, chosen) => chosen,
            (_, x, y) if x == y => x,
            (_, Term::TRUE, other) => self.or(condition, other),
            (_, other, Term::TRUE) => self.implies(condition, other),
            (_, x, y) if width == 1 => {
                self.or(self.and(condition, x), self.and(self.not(condition), y))
            }
            (_, x, y) => self.make(Op::Choose, &[condition, x, y], width),
        }
    }
}
