//! How large a formula can be, and proofs that one is not negative.
//!
//! Ranges alone cannot show that `%n - 1 - k` is not negative. A proof can: it replaces one variable
//! after another by its worst case, and uses the branches that were taken on the way to a block.

use super::{Atom, Evolution, Expr, Reading, Term};
use crate::analysis::known_bits::KnownBits;
use crate::ir::*;

/// How many blocks back the branches are looked for.
const FARTHEST_BRANCH: usize = 12;
/// How many parts of a condition such as `a && b && c` are used.
const MOST_CONJUNCTS: usize = 6;
/// How many formulas one proof may look at, and how many steps it may have.
const MOST_GOALS: u32 = 80;
const LONGEST_PROOF: u32 = 6;

/// Both ends are included. The ends of `i128` stand for no limit.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Range {
    pub low: i128,
    pub high: i128,
}

impl Range {
    const ANY: Self = Self::new(i128::MIN, i128::MAX);

    const fn new(low: i128, high: i128) -> Self {
        Self { low, high }
    }

    fn of(reading: Reading) -> Self {
        Self::new(reading.least(), reading.greatest())
    }

    fn plus(self, other: Self) -> Self {
        let sum = |a: i128, b: i128, limit: i128| match a == limit || b == limit {
            true => limit,
            false => a.checked_add(b).unwrap_or(limit),
        };
        Self::new(
            sum(self.low, other.low, i128::MIN),
            sum(self.high, other.high, i128::MAX),
        )
    }

    fn times(self, other: Self) -> Self {
        let product = |a: i128, b: i128| match a.checked_mul(b) {
            Some(exact) if exact.unsigned_abs() < 1 << 126 => exact,
            _ if (a < 0) == (b < 0) => i128::MAX,
            _ => i128::MIN,
        };
        let [a, b] = [self.low, self.high].map(|end| product(end, other.low));
        let [c, d] = [self.low, self.high].map(|end| product(end, other.high));
        Self::new(a.min(b).min(c).min(d), a.max(b).max(c).max(d))
    }

    pub fn fits(self, reading: Reading) -> bool {
        reading.least() <= self.low && self.high <= reading.greatest()
    }
}

impl Evolution<'_> {
    /// What the formula can come to anywhere.
    pub fn range(&self, expr: &Expr) -> Range {
        let point = |number| Range::new(number, number);
        let term = |term: &Term| {
            let factors = term.factors.iter().map(|atom| self.range_of_atom(atom));
            factors.fold(point(term.coefficient), Range::times)
        };
        let terms = expr.terms().iter().map(term);
        terms.fold(point(expr.constant_part()), Range::plus)
    }

    fn range_of_atom(&self, atom: &Atom) -> Range {
        match *atom {
            Atom::Value(value, reading) => match self.range_of_value(value) {
                signed if reading.is_signed || signed.low >= 0 => signed,
                _ => Range::of(reading),
            },
            Atom::Iteration(header, order) => {
                let counts = self.most_repeats(header).into_iter();
                let least = counts.map(|count| self.range(&count).high.max(0)).min();
                Range::new(0, least.unwrap_or(i128::MAX).saturating_pow(order))
            }
            Atom::Wrapped(_, reading) => Range::of(reading),
            Atom::Max(ref both, reading) => {
                let (a, b) = (self.range(&both[0]), self.range(&both[1]));
                Range::new(
                    a.low.max(b.low).max(reading.least()),
                    a.high.max(b.high).min(reading.greatest()),
                )
            }
            Atom::Quotient(ref inner, divisor, reading) => {
                let Range { low, high } = self.range(inner);
                Range::new(low.max(0) / divisor, high.min(reading.greatest()) / divisor)
            }
            Atom::Unknown => Range::ANY,
        }
    }

    /// Read as signed.
    pub(super) fn range_of_value(&self, value: Value) -> Range {
        let find = || {
            KnownBits::of(&self.body, value).map_or(Range::ANY, |known| {
                Range::new(known.signed_min(), known.signed_max())
            })
        };
        *self.ranges.borrow_mut().entry(value).or_insert_with(find)
    }

    /// Whether a formula surely fits a reading whenever the block runs.
    pub fn fits(&self, expr: &Expr, reading: Reading, at: Block) -> bool {
        self.range(expr).fits(reading)
            || self.is_at_most(&reading.least().into(), expr, at)
                && self.is_at_most(expr, &reading.greatest().into(), at)
    }

    /// Whether `low <= high` is sure whenever the block runs.
    pub fn is_at_most(&self, low: &Expr, high: &Expr, at: Block) -> bool {
        let goal = high.minus(low);
        match self.range(&goal) {
            Range { low: 0.., .. } => true,
            Range { high: ..0, .. } => false,
            _ => Proof {
                evolution: self,
                facts: self.facts_at(at),
                goals_left: MOST_GOALS,
            }
            .is_non_negative(&goal, LONGEST_PROOF),
        }
    }

    /// Formulas that are not negative, because of the branches that lead to the block.
    fn facts_at(&self, at: Block) -> Vec<Expr> {
        let (mut facts, mut block) = (self.assumptions.clone(), at);
        for _ in 0..FARTHEST_BRANCH {
            let around = self.loops_around(block).next();
            let entry = match around {
                Some(current) if current.header == block => {
                    let entries = current.entries(&self.body);
                    (entries.len() == 1).then(|| entries[0])
                }
                _ => self.body.single_predecessor(block),
            };
            if let Some(branch) = entry.and_then(|from| Branch::ending(&self.body, from))
                && branch.if_true != branch.if_false
            {
                self.learn(branch.condition, branch.if_true == block, at, &mut facts);
            }
            let is_current = self
                .root
                .is_none_or(|root| root.contains(block) && root.header != block);
            match entry.or_else(|| self.dominators.parent(block).filter(|_| is_current)) {
                Some(earlier) => block = earlier,
                None => break,
            }
        }
        facts
    }

    fn learn(&self, condition: Value, holds: bool, at: Block, facts: &mut Vec<Expr>) {
        let mut pending = vec![condition];
        for _ in 0..MOST_CONJUNCTS {
            let Some(inst) = pending.pop().and_then(Value::as_inst) else {
                continue;
            };
            let otherwise = Value::Const(self.body.pool().bool(!holds));
            match (self.body.op(inst), self.body.operands(inst), holds) {
                (Op::Binary(BinaryOp::And), both, true)
                | (Op::Binary(BinaryOp::Or), both, false) => {
                    pending.extend(both);
                }
                (Op::Select, &[first, second, other], true)
                | (Op::Select, &[first, other, second], false)
                    if other == otherwise =>
                {
                    pending.extend([first, second]);
                }
                (Op::ICmp(predicate), &[left, right], _) => {
                    let predicate = if holds {
                        predicate
                    } else {
                        predicate.inverse()
                    };
                    facts.extend(self.fact(predicate, left, right, at));
                }
                _ => {}
            }
        }
    }

    fn fact(&self, predicate: IntPredicate, left: Value, right: Value, at: Block) -> Option<Expr> {
        use IntPredicate::*;
        let read = |value| self.exact(value, predicate.is_signed(), at);
        let excess = read(left).minus(&read(right));
        let fact = match predicate {
            Ugt | Sgt => excess.offset(-1),
            Uge | Sge => excess,
            Ult | Slt => excess.scaled(-1).offset(-1),
            Ule | Sle => excess.scaled(-1),
            Ne if self.range(&excess).low >= 0 => excess.offset(-1),
            Ne | Eq => return None,
        };
        (!fact.is_unknown()).then_some(fact)
    }
}

struct Proof<'a, 'b> {
    evolution: &'a Evolution<'b>,
    facts: Vec<Expr>,
    goals_left: u32,
}

impl Proof<'_, '_> {
    fn is_non_negative(&mut self, goal: &Expr, steps: u32) -> bool {
        let range = self.evolution.range(goal);
        if range.low >= 0 || range.high < 0 || steps == 0 || self.goals_left == 0 {
            return range.low >= 0;
        }
        self.goals_left -= 1;
        let steps = steps - 1;
        let mut atoms = goal.terms().iter().flat_map(|term| &term.factors);
        atoms.any(|atom| self.by_worst_case(goal, atom, steps))
            || (0..self.facts.len()).any(|fact| self.by_fact(goal, fact, steps))
    }

    /// The goal is `rest + factor * atom`, so the sign of `factor` says which end of the atom is worst.
    fn by_worst_case(&mut self, goal: &Expr, atom: &Atom, steps: u32) -> bool {
        let (rest, factor) = goal.split(atom);
        let with = |value: &Expr| rest.plus(&factor.times(value));
        let mut holds = |goal: &Expr| self.is_non_negative(goal, steps);
        match *atom {
            Atom::Iteration(_, 1) if holds(&factor) => holds(&rest),
            Atom::Iteration(header, 1) => {
                let counts = self.evolution.most_repeats(header);
                (counts.iter()).any(|count| self.is_non_negative(&with(count), steps))
                    && (factor.as_constant().is_some() || self.is_non_negative(&rest, steps))
            }
            Atom::Max(ref both, _) if holds(&factor) => both.iter().any(|it| holds(&with(it))),
            Atom::Max(ref both, _) => both.iter().all(|it| holds(&with(it))),
            Atom::Quotient(ref inner, divisor, _) => factor.as_constant().is_some_and(|factor| {
                let worst = inner.offset(if factor < 0 { 0 } else { 1 - divisor });
                holds(&rest.scaled(divisor).plus(&worst.scaled(factor)))
            }),
            _ => false,
        }
    }

    /// Takes away as much of a fact as cancels a term of the goal.
    fn by_fact(&mut self, goal: &Expr, fact: usize, steps: u32) -> bool {
        let fact = &self.facts[fact];
        let cancels = |term: &Term| {
            let like = goal.terms().iter().find(|it| it.is_like(term))?;
            let [own, other] = [like, term].map(|it| it.coefficient.saturating_abs());
            ((like.coefficient < 0) == (term.coefficient < 0))
                .then(|| goal.scaled(other).minus(&fact.scaled(own)))
        };
        let left = fact.terms().iter().find_map(cancels);
        left.is_some_and(|left| self.is_non_negative(&left, steps))
    }
}
