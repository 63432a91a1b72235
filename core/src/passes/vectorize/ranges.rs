//! The least and the greatest value that any lane of an integer vector can have, as signed numbers.
//!
//! ```text
//! %a = zext <8 x i8> %x to <8 x i32>       0 to 255
//! %b = sub <8 x i32> %a, splat (i32 5)    -5 to 250
//! ```

use super::lanes::{Pack, Shuffle};
use crate::ir::semantics::Intrinsic;
use crate::ir::*;

/// How many instructions back a question looks.
const DEPTH: u32 = 8;

#[derive(Clone, Copy)]
pub struct Range {
    pub least: i128,
    pub most: i128,
}

impl Range {
    /// All numbers of this many bits, which are at most 64.
    fn whole(bits: u32, is_signed: bool) -> Self {
        let least = if is_signed { -(1 << (bits - 1)) } else { 0 };
        let most = least + (1 << bits) - 1;
        Self { least, most }
    }

    fn around(numbers: impl IntoIterator<Item = i128> + Clone) -> Option<Self> {
        Some(Self {
            least: numbers.clone().into_iter().min()?,
            most: numbers.into_iter().max()?,
        })
    }

    pub fn fits(self, bits: u32, is_signed: bool) -> bool {
        let room = Self::whole(bits, is_signed);
        room.least <= self.least && self.most <= room.most
    }

    /// For a function that has its extremes at the ends of both ranges.
    fn corners(self, other: Self, function: impl Fn(i128, i128) -> i128) -> Option<Self> {
        let row = |left| [other.least, other.most].map(|right| function(left, right));
        Self::around([row(self.least), row(self.most)].concat())
    }
}

/// Of an integer, or of a vector's lanes, if they are no wider than a register's.
pub fn lane_bits(function: &Function, value: Value) -> Option<u32> {
    let pool = function.pool();
    let bits = pool.int_bits(pool.scalar_type(function.type_of(value)))?;
    (bits <= 64).then_some(bits)
}

/// The scalar that a shuffle puts in every lane.
pub fn splatted(function: &Function, value: Value) -> Option<Value> {
    let origins = Shuffle::origins(function, value)?;
    let first = origins.first()?.as_ref()?;
    let is_first = |lane: &Option<_>| matches!(lane, Some(other) if first == other);
    let pack = first
        .vector
        .as_inst()
        .filter(|_| origins.iter().all(is_first))?;
    Some(Pack::ending_in(function, pack)?.lanes[first.lane as usize])
}

/// The value must have [`lane_bits`].
pub fn of(body: Body, value: Value) -> Range {
    range(body, value, DEPTH).unwrap_or(Range::whole(64, true))
}

fn range(body: Body, value: Value, depth: u32) -> Option<Range> {
    let bits = lane_bits(&body, value)?;
    let found = match value {
        Value::Const(constant) => of_constant(body.pool(), constant),
        Value::Inst(inst) if depth > 0 => of_result(body, inst, bits, depth - 1),
        _ => None,
    };
    // What may wrap round may be anything.
    Some((found.filter(|it| it.fits(bits, true))).unwrap_or(Range::whole(bits, true)))
}

fn of_constant(pool: &Pool, constant: Const) -> Option<Range> {
    let lane = |index: u32| pool.as_signed(pool.element(constant, index.into())?);
    let numbers: Vec<i128> = match pool.lanes(pool.const_type(constant)) {
        Some(count) => (0..count).map(lane).collect::<Option<_>>()?,
        None => vec![pool.as_signed(constant)?],
    };
    Range::around(numbers)
}

fn of_result(body: Body, inst: Inst, bits: u32, depth: u32) -> Option<Range> {
    let of = |value| range(body, value, depth);
    match (body.op(inst), body.operands(inst)) {
        (Op::Cast(CastOp::SExt | CastOp::Trunc), &[source]) => of(source),
        (Op::Cast(CastOp::ZExt), &[source]) => {
            let whole = Range::whole(lane_bits(&body, source)?, false);
            of(source).filter(|it| it.least >= 0).or(Some(whole))
        }
        (Op::Binary(op), &[left, right]) => of_binary(op, of(left)?, of(right)?, bits),
        (Op::Select, &[_, yes, no]) => {
            let (yes, no) = (of(yes)?, of(no)?);
            Range::around([yes.least, yes.most, no.least, no.most])
        }
        (Op::ShuffleVector, _) => of(splatted(&body, inst.into())?),
        _ => match (
            Intrinsic::of(body.module, body.callee(inst)?)?,
            body.arguments(inst),
        ) {
            (Intrinsic::SMin, &[left, right]) => of(left)?.corners(of(right)?, i128::min),
            (Intrinsic::SMax, &[left, right]) => of(left)?.corners(of(right)?, i128::max),
            (Intrinsic::UMin, &[_, right]) => {
                let limit = of(right).filter(|it| it.least >= 0)?;
                Range::around([0, limit.most])
            }
            (Intrinsic::Abs, &[value, _]) => {
                let Range { least, most } = of(value)?;
                Range::around([0, least.abs(), most.abs()])
            }
            _ => None,
        },
    }
}

fn of_binary(op: BinaryOp, left: Range, right: Range, bits: u32) -> Option<Range> {
    use BinaryOp::*;
    let is_count = right.least >= 0 && right.most < bits.into();
    match op {
        Add => left.corners(right, |x, y| x + y),
        Sub => left.corners(right, |x, y| x - y),
        Mul => left.corners(right, |x, y| x * y),
        Shl if is_count => left.corners(right, |x, count| x << count),
        AShr if is_count => left.corners(right, |x, count| x >> count),
        LShr if is_count && left.least >= 0 => left.corners(right, |x, count| x >> count),
        SDiv if right.least > 0 => left.corners(right, |x, y| x / y),
        UDiv if right.least > 0 && left.least >= 0 => left.corners(right, |x, y| x / y),
        And if right.least >= 0 => Range::around([0, right.most]),
        Or | Xor if left.least >= 0 && right.least >= 0 => {
            Range::around([0, left.most + right.most])
        }
        _ => None,
    }
}
