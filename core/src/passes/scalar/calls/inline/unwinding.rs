//! Inlining at an `invoke`: an exception that would have left the callee must still reach the
//! caller's handler.
//!
//! A call in the copy that may throw becomes an invoke of that handler. A handler in the copy takes
//! on the clauses of the caller's, so that the unwinder stops for both, and its `resume` becomes a
//! jump to the code after the caller's `landingpad`.

use super::splice::split_before;
use crate::analysis::effects;
use crate::ir::*;
use crate::trace::Step;
use crate::transform::branch_metadata;
use crate::transform::edges;

/// The invoke's own edge to the handler is taken out of the phis. New blocks are added to `copies`.
pub fn lead_to_handler(step: &mut Step, invoke: Inst, copies: &mut Vec<Block>) {
    let source = step.block_of(invoke);
    let handler = step
        .successors(source)
        .last()
        .expect("an invoke has a handler");
    let pad = step
        .first_non_phi(handler)
        .expect("a handler has a landingpad");
    let insts: Vec<Inst> = copies.iter().flat_map(|&block| step.insts(block)).collect();
    let mut resumes = Vec::new();
    // From the end, so that splitting a block never moves the same instruction twice.
    for inst in insts.into_iter().rev() {
        match step.op(inst) {
            Op::Call(signature) if may_throw(step, inst) => {
                let block = step.block_of(inst);
                copies.push(invoke_instead(step, inst, signature, handler));
                edges::copy_phi_inputs(step, handler, source, block);
            }
            Op::LandingPad => take_on_clauses(step, inst, pad),
            Op::Resume => resumes.push(inst),
            _ => {}
        }
    }
    if !resumes.is_empty() {
        forward_resumes(step, &resumes, pad, source);
    }
    step.remove_phi_inputs(handler, source);
}

fn may_throw(step: &Step, call: Inst) -> bool {
    // Assembly throws only if it says `unwind`, before its text.
    let is_quiet_assembly = matches!(step.pool().as_const_kind(step.called_value(call)),
        Some(&ConstKind::InlineAsm(text)) if !step.pool().text(text).split('"').next().is_some_and(|words| words.contains("unwind")));
    let is_intrinsic = step
        .callee(call)
        .is_some_and(|callee| step.module().is_intrinsic(callee));
    !is_quiet_assembly && !is_intrinsic && effects::of(step.body(), call).may_unwind
}

/// Gives the new block that holds what followed the call.
fn invoke_instead(step: &mut Step, call: Inst, signature: Signature, handler: Block) -> Block {
    let block = step.block_of(call);
    let next = step.next_inst_or_record(call).expect("a call is not last");
    let normal = split_before(
        step,
        next,
        step.pool().derived_name(step.name(block), ".cont"),
    );
    let jump = edges::terminator(step, block);
    step.erase(jump);
    let mut data = step.inst(call).clone();
    data.op = Op::Invoke(signature);
    data.flags = Flags::empty();
    data.operands.extend([normal.into(), handler.into()]);
    let invoke = step.insert(At::End(block), data);
    branch_metadata::set_weights(step, invoke, None);
    step.supersede(call, invoke);
    normal
}

fn take_on_clauses(step: &mut Step, inner: Inst, outer: Inst) {
    for clause in step.operands(outer).to_vec() {
        step.push_operand(inner, clause);
    }
    step.set_flags(inner, step.flags(inner) | step.flags(outer));
}

/// No jump may lead to a `landingpad`, so the handler is split after it, and phis join the two ways in.
fn forward_resumes(step: &mut Step, resumes: &[Inst], pad: Inst, source: Block) {
    let handler = step.block_of(pad);
    let next = step
        .next_inst_or_record(pad)
        .expect("a landingpad is not last");
    let body = split_before(
        step,
        next,
        step.pool().derived_name(step.name(handler), ".body"),
    );
    let arrivals: Vec<Inst> = step.phis(handler).chain([pad]).collect();
    let joins: Vec<Inst> = arrivals
        .iter()
        .map(|&arrival| {
            let (ty, name) = (
                step.type_of(arrival),
                step.pool().derived_name(step.name(arrival), ".joined"),
            );
            let join = step.build(At::Start(body)).name(name).phi(ty, []);
            step.replace_all_uses(arrival, join);
            step.push_pair(join, arrival, handler);
            join
        })
        .collect();
    for &resume in resumes {
        for (&arrival, &join) in arrivals.iter().zip(&joins) {
            let value = match arrival == pad {
                true => step.operand(resume, 0),
                false => edges::input(step, arrival, source),
            };
            step.push_pair(join, value, step.block_of(resume));
        }
        step.build(At::Before(resume)).jump(body);
        step.erase(resume);
    }
}
