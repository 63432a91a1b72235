//! Computing a whole expression in the narrow type that its result is cut to.
//!
//! ```text
//! (char)((int)a * 3 + (int)b)    =>    a * 3 + b
//! ```

use super::{Rewrite, Site};
use crate::ir::*;
use crate::trace::{Step, facts};

/// How deep an expression is followed.
const DEPTH: u32 = 6;

super::define_rules! {
    "narrow-expression": "compute {r} in {narrow} throughout", "Only the low bits of {wide} are kept, and all the way back those depend only on low bits, so nothing need be widened.",
    Rewrite Cast(CastOp::Trunc) => narrow_expression(narrow, wide) {
        "%a = zext i8 %x to i32   %b = sext i1 %c to i32   %p = mul nsw i32 %a, 300   %q = shl i32 %p, 2
         %s = sub i32 %q, %b   %r = trunc i32 %s to i8   ret i8 %r"
        "%a = sext i8 %x to i32   %p = add i32 %a, 1000   %s = select i1 %c, i32 %p, i32 -1
         %r = trunc i32 %s to i8   ret i8 %r"
    }
}

/// An expression as it will be in the narrow type.
enum Narrow {
    /// It has that type already.
    Ready(Value),
    Cast(CastOp, Value),
    Op(Op, Vec<Narrow>),
}

struct Planner<'a> {
    function: &'a Function,
    ty: Type,
    width: u32,
    /// How many more casts go than are made.
    casts_saved: i32,
}

fn narrow_expression(site: &Site) -> Option<Rewrite> {
    let (ty, wide) = (site.data().ty, site.data().operands[0]);
    let width = site.pool().int_bits(ty)?;
    // The `trunc` itself goes.
    let mut planner = Planner {
        function: site,
        ty,
        width,
        casts_saved: 1,
    };
    let plan = planner.plan(wide, DEPTH);
    if planner.casts_saved <= 0 || !matches!(plan, Narrow::Op(..)) {
        return None;
    }
    site.edit(facts![ty, wide], move |step, trunc| {
        if let Value::Inst(result) = build(step, trunc, plan) {
            step.supersede(trunc, result);
        }
    })
}

impl Planner<'_> {
    fn plan(&mut self, value: Value, depth: u32) -> Narrow {
        let (function, pool) = (self.function, self.function.pool());
        if let Some(number) = pool.as_signed(value) {
            return Narrow::Ready(pool.int(self.ty, number).into());
        }
        let planned = value.as_inst().and_then(|inst| match function.op(inst) {
            Op::Cast(cast @ (CastOp::ZExt | CastOp::SExt)) => self.plan_widening(inst, cast),
            _ if depth > 0 && function.has_one_use(inst) => self.plan_operation(inst, depth - 1),
            _ => None,
        });
        planned.unwrap_or_else(|| {
            self.casts_saved -= 1;
            Narrow::Cast(CastOp::Trunc, value)
        })
    }

    fn plan_widening(&mut self, inst: Inst, cast: CastOp) -> Option<Narrow> {
        let source = self.function.operand(inst, 0);
        let width = self
            .function
            .pool()
            .int_bits(self.function.type_of(source))?;
        self.casts_saved +=
            i32::from(self.function.has_one_use(inst)) - i32::from(width != self.width);
        Some(match width.cmp(&self.width) {
            std::cmp::Ordering::Less => Narrow::Cast(cast, source),
            std::cmp::Ordering::Equal => Narrow::Ready(source),
            std::cmp::Ordering::Greater => Narrow::Cast(CastOp::Trunc, source),
        })
    }

    fn plan_operation(&mut self, inst: Inst, depth: u32) -> Option<Narrow> {
        use BinaryOp::*;
        let (op, operands) = (self.function.op(inst), self.function.operands(inst));
        let first_narrowed = match op {
            Op::Binary(Add | Sub | Mul | And | Or | Xor) => 0,
            Op::Binary(Shl) if self.function.pool().as_int(operands[1])? < self.width.into() => 0,
            Op::Select => 1,
            _ => return None,
        };
        let (kept, narrowed) = operands.split_at(first_narrowed);
        let kept = kept.iter().copied().map(Narrow::Ready);
        let narrowed = narrowed.iter().map(|&operand| self.plan(operand, depth));
        Some(Narrow::Op(op, kept.chain(narrowed).collect()))
    }
}

/// The narrow operations may overflow where the wide ones did not, so they get no flags.
fn build(step: &mut Step, trunc: Inst, plan: Narrow) -> Value {
    let ty = step.type_of(trunc);
    match plan {
        Narrow::Ready(value) => value,
        Narrow::Cast(cast, value) => step.build(At::Before(trunc)).cast(cast, value, ty).into(),
        Narrow::Op(op, plans) => {
            let operands: Operands = plans
                .into_iter()
                .map(|plan| build(step, trunc, plan))
                .collect();
            step.build(At::Before(trunc)).op(op, ty, &operands).into()
        }
    }
}
