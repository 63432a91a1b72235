//! What each operation computes on numbers.

use num_bigint::BigInt;

use crate::Number;
use crate::term::{Node, Op, Sign, Terms};

pub fn all_ones(width: u32) -> Number {
    (Number::from(1_u8) << width) - 1_u8
}

pub(crate) fn cut(value: Number, width: u32) -> Number {
    match value.bits() <= width.into() {
        true => value,
        false => value & all_ones(width),
    }
}

pub(crate) fn negated(value: &Number, width: u32) -> Number {
    cut((Number::from(1_u8) << width) - value, width)
}

/// The bits, read in two's complement.
pub fn signed(value: &Number, width: u32) -> BigInt {
    match value.bit(u64::from(width) - 1) {
        true => -BigInt::from(negated(value, width)),
        false => value.clone().into(),
    }
}

fn wrapped(value: BigInt, width: u32) -> Number {
    let (sign, magnitude) = value.into_parts();
    match sign {
        num_bigint::Sign::Minus => negated(&cut(magnitude, width), width),
        _ => cut(magnitude, width),
    }
}

/// The node's value, from those of its operands. `None` for a constant, an unknown, and a function
/// that has no meaning there.
pub(crate) fn compute(terms: &Terms, node: &Node, values: &[&Number]) -> Option<Number> {
    let width = node.width;
    let width_of = |index: usize| terms.width(node.operands[index]);
    let read = |sign, index: usize| match sign {
        Sign::Signed => signed(values[index], width_of(index)),
        Sign::Unsigned => values[index].clone().into(),
    };
    let amount = || u32::try_from(values[1]).map_or(width, |amount| amount.min(width));
    let value = match (&node.op, values) {
        (Op::Constant(_) | Op::Unknown(_), _) => return None,
        (&Op::Apply(function), _) => terms.meaning(function, values)?,
        (Op::Not, &[x]) => x ^ all_ones(width),
        (Op::And, &[x, y]) => x & y,
        (Op::Xor, &[x, y]) => x ^ y,
        (Op::Choose, &[condition, x, y]) => if condition.bit(0) { x } else { y }.clone(),
        (Op::Add, &[x, y]) => x + y,
        (Op::Sub, &[x, y]) => x + negated(y, width),
        (Op::Mul, &[x, y]) => x * y,
        (Op::Div(_), &[_, y]) if *y == Number::ZERO => Number::ZERO,
        (Op::Rem(_), &[x, y]) if *y == Number::ZERO => x.clone(),
        (&Op::Div(sign), _) => wrapped(read(sign, 0) / read(sign, 1), width),
        (&Op::Rem(sign), _) => wrapped(read(sign, 0) % read(sign, 1), width),
        (Op::ShiftLeft, &[x, _]) => x << amount(),
        (&Op::ShiftRight(sign), _) => wrapped(read(sign, 0) >> amount(), width),
        (&Op::Extract(low), &[x]) => x >> low,
        (Op::Concat, &[high, low]) => high << width_of(1) | low,
        (Op::SignExtend, _) => wrapped(read(Sign::Signed, 0), width),
        (Op::Equal, &[x, y]) => (x == y).into(),
        (&Op::Less(sign), _) => (read(sign, 0) < read(sign, 1)).into(),
        _ => unreachable!("each operation is made with its own number of operands"),
    };
    Some(cut(value, width))
}
