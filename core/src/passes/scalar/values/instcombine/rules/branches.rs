//! The conditions of branches and switches. Removing edges is `simplifycfg`'s work.

use super::{Rewrite, Site};
use crate::analysis::weights;
use crate::ir::{semantics, *};
use crate::trace::facts;
use crate::transform::branch_metadata;

super::define_rules! {
    "negated-branch": "exchange the targets of {r}", "Exchanging the targets saves negating {condition}.",
    Rewrite Branch => negated_branch(condition) {
        "%not = xor i1 %c, true   br i1 %not, label %a, label %b   a: ret i8 %x   b: ret i8 1"
    }
    "switch-directly": "switch on {value} directly", "Each case can be adjusted now, so {value} need not be widened or offset first.",
    Rewrite Switch => switch_directly(value) {
        "%w = sext i8 %x to i32   switch i32 %w, label %a [i32 -3, label %b]   a: ret i8 0   b: ret i8 1"
        "%w = add i8 %x, 100   switch i8 %w, label %a [i8 7, label %b]   a: ret i8 0   b: ret i8 1"
    }
}

fn negated_branch(site: &Site) -> Option<Rewrite> {
    let old = Branch::of(site, site.inst)?;
    let negation = old.condition.as_inst()?;
    let (Op::Binary(BinaryOp::Xor), &[condition, mask]) =
        (site.op(negation), site.operands(negation))
    else {
        return None;
    };
    if site.pool().as_int(mask) != Some(1) {
        return None;
    }
    site.edit(facts![condition], move |step, branch| {
        step.set_branch(Branch {
            condition,
            if_true: old.if_false,
            if_false: old.if_true,
            ..old
        });
        let old = weights::of(step, step.block_of(branch));
        let exchanged = old.map(|old| [old[1], old[0]]);
        branch_metadata::set_weights(step, branch, exchanged.as_ref().map(|both| &both[..]));
    })
}

fn switch_directly(site: &Site) -> Option<Rewrite> {
    let inner = site.inst(site.tested_value(site.inst)?.as_inst()?);
    let value = *inner.operands.first()?;
    let undo = match inner.op {
        Op::Cast(CastOp::ZExt | CastOp::SExt) => Op::Cast(CastOp::Trunc),
        Op::Binary(BinaryOp::Add) => Op::Binary(BinaryOp::Sub),
        _ => return None,
    };
    let offset = match inner.operands.get(1) {
        Some(&offset) => Some(
            offset
                .as_const()
                .filter(|&offset| site.pool().as_int(offset).is_some())?,
        ),
        None => None,
    };
    let apply = |op, ty, constant| {
        let operands: Vec<Const> = std::iter::once(constant).chain(offset).collect();
        semantics::fold(site.module, op, Flags::empty(), ty, &operands)
    };
    let adjust = |(case, _): (Value, Block)| {
        let adjusted = apply(undo, site.type_of(value), case.as_const()?)?;
        (case == apply(inner.op, inner.ty, adjusted)?.into()).then_some(adjusted)
    };
    let cases: Vec<Const> = site.cases(site.inst).map(adjust).collect::<Option<_>>()?;
    site.edit(facts![value], move |step, switch| {
        step.set_operand(switch, 0, value);
        for (index, case) in cases.into_iter().enumerate() {
            step.set_operand(switch, 2 + 2 * index, case);
        }
    })
}
