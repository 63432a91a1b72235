//! What one comparison says of another: where `x < 3` holds, `x < 10` is true and `x == 5` is false.

use std::cmp::Ordering::{self, Equal, Greater, Less};

use crate::ir::{Function, IntPredicate, Op, Value, low_mask};

/// It need not be an instruction of the function.
#[derive(Clone, Copy)]
pub struct Comparison {
    pub predicate: IntPredicate,
    pub operands: [Value; 2],
}

/// What `asked` must be, given that `known` is `held`.
pub fn implication(function: &Function, known: Value, held: bool, asked: Value) -> Option<bool> {
    if known == asked {
        return Some(held);
    }
    let fact = Comparison::of(function, known)?.being(held);
    fact.decides(function, Comparison::of(function, asked)?)
}

impl Comparison {
    pub fn of(function: &Function, value: Value) -> Option<Self> {
        let inst = value.as_inst()?;
        match (function.op(inst), function.operands(inst)) {
            (Op::ICmp(predicate), &[left, right]) => Some(Self {
                predicate,
                operands: [left, right],
            }),
            _ => None,
        }
    }

    /// Itself, or with `false` its opposite.
    pub fn being(self, held: bool) -> Self {
        let predicate = match held {
            true => self.predicate,
            false => self.predicate.inverse(),
        };
        Self { predicate, ..self }
    }

    /// What `asked` must be where this holds.
    pub fn decides(self, function: &Function, asked: Self) -> Option<bool> {
        let mut outcomes = [true, false].into_iter();
        outcomes.find(|&outcome| self.forces(function, asked.being(outcome)))
    }

    fn forces(self, function: &Function, conclusion: Self) -> bool {
        let ([value, bound], [left, right]) = (self.operands, conclusion.operands);
        if [left, right] == [value, bound] {
            return includes_orders(conclusion.predicate, self.predicate);
        }
        if [right, left] == [value, bound] {
            return includes_orders(conclusion.predicate.swapped(), self.predicate);
        }
        let includes = || {
            let narrow = Interval::satisfying(function, self.predicate, bound)?;
            Some(Interval::satisfying(function, conclusion.predicate, right)?.includes(narrow))
        };
        value == left && includes() == Some(true)
    }
}

/// For the same two operands: whether `wide` holds whenever `narrow` does.
fn includes_orders(wide: IntPredicate, narrow: IntPredicate) -> bool {
    let is_equality = |predicate| matches!(predicate, IntPredicate::Eq | IntPredicate::Ne);
    let is_comparable =
        is_equality(wide) || is_equality(narrow) || wide.is_signed() == narrow.is_signed();
    is_comparable
        && orders(narrow)
            .iter()
            .all(|order| orders(wide).contains(order))
}

fn orders(predicate: IntPredicate) -> &'static [Ordering] {
    use IntPredicate::*;
    match predicate {
        Eq => &[Equal],
        Ne => &[Less, Greater],
        Ult | Slt => &[Less],
        Ule | Sle => &[Less, Equal],
        Ugt | Sgt => &[Greater],
        Uge | Sge => &[Greater, Equal],
    }
}

/// `count` numbers from `first` upward, wrapping around at `modulus`.
#[derive(Clone, Copy)]
struct Interval {
    first: u128,
    count: u128,
    modulus: u128,
}

impl Interval {
    /// The numbers that stand in this relation to a constant of at most 64 bits.
    fn satisfying(function: &Function, predicate: IntPredicate, bound: Value) -> Option<Self> {
        use IntPredicate::*;
        let pool = function.pool();
        let bits = pool
            .int_bits(function.type_of(bound))
            .filter(|&bits| bits <= 64)?;
        let (bound, modulus) = (pool.as_int(bound)?, low_mask(bits) + 1);
        let least = if predicate.is_signed() {
            modulus / 2
        } else {
            0
        };
        let below = (bound + modulus - least) % modulus;
        let (first, count) = match predicate {
            Eq => (bound, 1),
            Ne => (bound + 1, modulus - 1),
            Ult | Slt => (least, below),
            Ule | Sle => (least, below + 1),
            Ugt | Sgt => (bound + 1, modulus - below - 1),
            Uge | Sge => (bound, modulus - below),
        };
        Some(Self {
            first: first % modulus,
            count,
            modulus,
        })
    }

    fn includes(self, inner: Self) -> bool {
        let distance = (inner.first + self.modulus - self.first) % self.modulus;
        distance + inner.count <= self.count
    }
}
