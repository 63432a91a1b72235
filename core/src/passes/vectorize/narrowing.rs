//! `narrow-lanes`: compute in lanes that are only as wide as the result needs.
//!
//! ```text
//! trunc ((zext %a + zext %b) >> 1)      in lanes of 32 bits     =>     the same in lanes of 16 bits
//! ```
//!
//! C computes on bytes in `int`, and a register holds twice as many lanes of half the width. The low
//! bits of a sum or a product depend only on low bits. A right shift, a minimum or a quotient looks
//! at high bits too, so it can be narrowed only if the range of its operand is known to fit.

use super::lanes::Emitter;
use super::ranges::{self, Range};
use super::region::Region;
use super::sandbox::Sandbox;
use crate::ir::semantics::Intrinsic;
use crate::ir::*;
use crate::trace::{Rule, Step, facts};
use crate::transform::sweep;

/// How deep an expression is followed.
const DEPTH: u32 = 12;

static NARROW: Rule = Rule {
    name: "narrow-lanes",
    facts: "result bits",
    title: "compute {result} in lanes of {bits} bits",
    why: "All that {result} keeps of its operand can be computed in {bits} bits, and a register holds more of such lanes.",
};

static COUNT: Rule = Rule {
    name: "count-lanes",
    facts: "sum mask",
    title: "count the true lanes of {mask}",
    why: "{sum} adds 1 for each lane of {mask} that is true, so it is enough to count bits.",
};

pub fn run(step: &mut Step, _: &mut Sandbox, region: &mut Region) {
    narrow_all(step, &region.members());
}

/// Narrows each expression that ends in one of these.
pub fn narrow_all(step: &mut Step, insts: &[Inst]) {
    for &inst in insts {
        if !step.contains(inst) {
            continue;
        }
        if let Some((bits, plan)) = narrowest_plan(step.body(), inst) {
            step.sub_step(&NARROW, facts![inst, bits], |step| {
                replace(step, inst, bits, plan)
            });
        } else if let Some(mask) = counted_mask(step.body(), inst) {
            step.sub_step(&COUNT, facts![inst, mask], |step| {
                count_bits(step, inst, mask)
            });
        }
    }
}

/// An expression as it will be in the narrow lanes.
enum Narrow {
    /// An operand that has no lanes to narrow, such as a condition.
    Kept(Value),
    /// A value of any width, with the way to extend it if it is narrower still.
    Resized(CastOp, Value),
    /// The shuffle that makes a splat, and its scalar.
    Splat(Inst, Value),
    Op(Op, Vec<Narrow>),
    Call(&'static str, Vec<Narrow>),
}

fn narrowest_plan(body: Body, trunc: Inst) -> Option<(u32, Narrow)> {
    let ty = body.type_of(trunc);
    if body.op(trunc) != Op::Cast(CastOp::Trunc) || !body.pool().is_vector(ty) {
        return None;
    }
    let wide = body.operand(trunc, 0);
    let needed = ranges::lane_bits(&body, trunc.into())?;
    let widths = needed..ranges::lane_bits(&body, wide)?;
    let plan_in = |bits| Some((bits, Planner { body, bits }.plan(wide, needed, DEPTH)?));
    let (bits, plan) = [8, 16, 32]
        .into_iter()
        .filter(|it| widths.contains(it))
        .find_map(plan_in)?;
    matches!(plan, Narrow::Op(..) | Narrow::Call(..)).then_some((bits, plan))
}

struct Planner<'a> {
    body: Body<'a>,
    bits: u32,
}

impl Planner<'_> {
    /// Gets the lowest `needed` bits of the value right. Nothing wide may be left to compute.
    fn plan(&self, value: Value, needed: u32, depth: u32) -> Option<Narrow> {
        let body = self.body;
        let Value::Inst(inst) = value else {
            return value
                .as_const()
                .map(|_| Narrow::Resized(CastOp::Trunc, value));
        };
        if let Some(scalar) = ranges::splatted(&body, value) {
            return Some(Narrow::Splat(inst, scalar));
        }
        match (body.op(inst), body.operands(inst)) {
            (Op::Cast(op @ (CastOp::ZExt | CastOp::SExt)), &[source]) => {
                (ranges::lane_bits(&body, source)? <= self.bits)
                    .then_some(Narrow::Resized(op, source))
            }
            _ if depth == 0 || !body.has_one_use(inst) => None,
            (Op::Binary(op), &[left, right]) => self.binary(op, [left, right], needed, depth - 1),
            (Op::Select, &[condition, yes, no]) => {
                let mut operands = self.each(&[yes, no], needed, depth - 1)?;
                operands.insert(0, Narrow::Kept(condition));
                Some(Narrow::Op(Op::Select, operands))
            }
            _ => self.intrinsic(inst, depth - 1),
        }
    }

    fn each(&self, values: &[Value], needed: u32, depth: u32) -> Option<Vec<Narrow>> {
        values
            .iter()
            .map(|&it| self.plan(it, needed, depth))
            .collect()
    }

    fn range(&self, value: Value) -> Range {
        ranges::of(self.body, value)
    }

    fn binary(
        &self,
        op: BinaryOp,
        [left, right]: [Value; 2],
        needed: u32,
        depth: u32,
    ) -> Option<Narrow> {
        use BinaryOp::*;
        if matches!(op, Add | Sub | Mul | And | Or | Xor) {
            return Some(Narrow::Op(
                Op::Binary(op),
                self.each(&[left, right], needed, depth)?,
            ));
        }
        let (value, other) = (self.range(left), self.range(right));
        let (is_unsigned, is_signed) = (value.fits(self.bits, false), value.fits(self.bits, true));
        // Narrow lanes cannot be shifted by a count for each.
        let is_count = other.least >= 0
            && other.most < self.bits.into()
            && (other.least == other.most || ranges::splatted(&self.body, right).is_some());
        let is_divisor =
            right.as_const().is_some() && other.least > 0 && other.fits(self.bits, true);
        let (op, needed) = match op {
            Shl if is_count => (Shl, needed),
            LShr | AShr if is_count && needed + other.most as u32 <= self.bits => {
                (LShr, needed + other.most as u32)
            }
            LShr | AShr if is_count && is_unsigned => (LShr, self.bits),
            AShr if is_count && is_signed => (AShr, self.bits),
            UDiv | SDiv if is_divisor && is_unsigned => (UDiv, self.bits),
            URem | SRem if is_divisor && is_unsigned => (URem, self.bits),
            SDiv | SRem if is_divisor && is_signed => (op, self.bits),
            _ => return None,
        };
        let operands = vec![
            self.plan(left, needed, depth)?,
            self.plan(right, self.bits, depth)?,
        ];
        Some(Narrow::Op(Op::Binary(op), operands))
    }

    fn intrinsic(&self, call: Inst, depth: u32) -> Option<Narrow> {
        use Intrinsic::*;
        let intrinsic = Intrinsic::of(self.body.module, self.body.callee(call)?)?;
        let arguments = self.body.arguments(call);
        let numbers = if intrinsic == Abs {
            &arguments[..1]
        } else {
            arguments
        };
        let all_fit = |is_signed| {
            numbers
                .iter()
                .all(|&it| self.range(it).fits(self.bits, is_signed))
        };
        let stem = match intrinsic {
            SMin if all_fit(true) => "smin",
            SMax if all_fit(true) => "smax",
            SMin | UMin if all_fit(false) => "umin",
            SMax | UMax if all_fit(false) => "umax",
            Abs if all_fit(true) => "abs",
            _ => return None,
        };
        let mut operands = self.each(numbers, self.bits, depth)?;
        // The least narrow number was no poison while it was wide.
        operands
            .extend((intrinsic == Abs).then(|| Narrow::Kept(self.body.pool().bool(false).into())));
        Some(Narrow::Call(stem, operands))
    }
}

fn replace(step: &mut Step, trunc: Inst, bits: u32, plan: Narrow) {
    let (pool, result) = (step.pool(), step.type_of(trunc));
    let ty = pool.with_scalar_type(result, pool.int_type(bits));
    let narrow = build(step, trunc, ty, plan);
    let narrow = resized(
        &mut Emitter::before(step, trunc, trunc),
        CastOp::Trunc,
        narrow,
        result,
    );
    sweep::replace(step, trunc, narrow);
}

/// The narrow operations may overflow where the wide ones did not, so they get no flags.
fn build(step: &mut Step, trunc: Inst, ty: Type, plan: Narrow) -> Value {
    let mut all = |plans: Vec<Narrow>| -> Vec<Value> {
        plans
            .into_iter()
            .map(|it| build(step, trunc, ty, it))
            .collect()
    };
    match plan {
        Narrow::Kept(value) => value,
        Narrow::Resized(op, value) => {
            resized(&mut Emitter::before(step, trunc, trunc), op, value, ty)
        }
        // It stays where it was, which may be before a loop.
        Narrow::Splat(shuffle, scalar) => {
            let (lane, count) = (
                step.pool().scalar_type(ty),
                step.pool().lanes(ty).unwrap_or(1),
            );
            let mut emitter = Emitter::before(step, shuffle, shuffle);
            let scalar = resized(&mut emitter, CastOp::Trunc, scalar, lane);
            emitter.splat(scalar, count as usize)
        }
        Narrow::Op(op, plans) => {
            let operands = all(plans);
            Emitter::before(step, trunc, trunc)
                .emit("narrow", op, Flags::empty(), ty, &operands)
                .into()
        }
        Narrow::Call(stem, plans) => {
            let arguments = all(plans);
            Emitter::before(step, trunc, trunc)
                .intrinsic(stem, ty, Flags::empty(), ty, &arguments)
                .into()
        }
    }
}

fn resized(emitter: &mut Emitter, op: CastOp, value: Value, ty: Type) -> Value {
    let (step, op) = (&emitter.step, Op::Cast(op));
    let folded = |constant| {
        semantics::fold_in(
            step.module(),
            step.global(),
            op,
            Flags::empty(),
            ty,
            &[constant],
        )
    };
    match value.as_const() {
        _ if step.type_of(value) == ty => value,
        Some(constant) if let Some(folded) = folded(constant) => folded.into(),
        _ => emitter
            .emit("narrow", op, Flags::empty(), ty, &[value])
            .into(),
    }
}

/// The `%mask` of `reduce.add (zext %mask)`.
fn counted_mask(body: Body, sum: Inst) -> Option<Value> {
    Intrinsic::of(body.module, body.callee(sum)?).filter(|&it| it == Intrinsic::ReduceAdd)?;
    let ones = body.arguments(sum).first()?.as_inst()?;
    let mask = (body.op(ones) == Op::Cast(CastOp::ZExt)).then(|| body.operand(ones, 0))?;
    let lanes = body.pool().lanes(body.type_of(mask))?;
    (ranges::lane_bits(&body, mask) == Some(1) && lanes <= 64).then_some(mask)
}

fn count_bits(step: &mut Step, sum: Inst, mask: Value) {
    let (pool, result) = (step.pool(), step.type_of(sum));
    let lanes = pool.lanes(step.type_of(mask)).unwrap_or(1);
    let (ty, is_wider) = (pool.int_type(lanes), pool.bit_size(result) > lanes.into());
    let mut emitter = Emitter::before(step, sum, sum);
    let bits = emitter.emit(
        "bits",
        Op::Cast(CastOp::BitCast),
        Flags::empty(),
        ty,
        &[mask],
    );
    let count = emitter.intrinsic("ctpop", ty, Flags::empty(), ty, &[bits.into()]);
    let op = if is_wider {
        CastOp::ZExt
    } else {
        CastOp::Trunc
    };
    let count = resized(&mut emitter, op, count.into(), result);
    sweep::replace(step, sum, count);
}
