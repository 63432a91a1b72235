//! Speculation: running an instruction on paths where the program did not.

use crate::analysis::effects;
use crate::ir::*;
use crate::trace::Step;

/// Metadata that stays true, or at worst makes the result poison, wherever the instruction runs.
const HARMLESS_METADATA: &[&str] = &["range", "nonnull", "align", "fpmath", "prof", "annotation"];

/// Moves an instruction to where it runs more often. It loses the promises that held only on its
/// old paths.
pub fn hoist(step: &mut Step, inst: Inst, to: At) {
    step.move_inst(inst, to);
    keep_metadata(step, inst, HARMLESS_METADATA);
}

/// Drops the instruction's metadata, but for these kinds.
pub fn keep_metadata(step: &mut Step, inst: Inst, kinds: &[&str]) {
    let pool = step.pool();
    let mut kept = pool.attachment_list(step.inst(inst).attachments).to_vec();
    kept.retain(|&(kind, _)| kinds.contains(&pool.text(kind)));
    let kept = pool.attachments(&kept);
    step.set_attachments(inst, kept);
}

/// What stands in the way of running a block's code unconditionally.
pub enum Obstacle {
    /// It has an effect, or may fault.
    Unsafe(Inst),
    TooCostly,
}

/// The instructions of a block but for its terminator, if they are safe to speculate. Their cost,
/// in simple operations, comes out of `budget`.
pub fn cheap_body(function: Body, block: Block, budget: &mut u32) -> Result<Vec<Inst>, Obstacle> {
    /// Even instructions that cost nothing are looked at only this far.
    const LONGEST: usize = 8;
    let mut body = Vec::new();
    for inst in function.insts(block) {
        if function.op(inst).is_terminator() {
            break;
        }
        if body.len() == LONGEST || function.op(inst) == Op::Phi {
            return Err(Obstacle::TooCostly);
        }
        if !effects::can_speculate(function, inst) {
            return Err(Obstacle::Unsafe(inst));
        }
        *budget = budget
            .checked_sub(cost(&function, inst))
            .ok_or(Obstacle::TooCostly)?;
        body.push(inst);
    }
    Ok(body)
}

fn cost(function: &Function, inst: Inst) -> u32 {
    let is_constant = |operand: &Value| operand.as_const().is_some();
    match function.op(inst) {
        Op::Cast(CastOp::Trunc | CastOp::BitCast | CastOp::PtrToInt | CastOp::IntToPtr) => 0,
        Op::Gep(_) if function.operands(inst)[1..].iter().all(is_constant) => 0,
        Op::Binary(BinaryOp::FRem) => 20,
        Op::Binary(op) if op.is_division() || op == BinaryOp::FDiv => 4,
        Op::Call(_) if !function.pool().is_vector(function.type_of(inst)) => {
            // An intrinsic on floats may well be a call into the maths library.
            match function.pool().int_bits(function.type_of(inst)) {
                Some(_) => 1,
                None => 4,
            }
        }
        _ => 1,
    }
}
