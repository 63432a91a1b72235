//! Demotion of registers to memory, the opposite of `mem2reg`: afterwards there are no phis, and no
//! value crosses from one block to another except through a stack slot.
//!
//! ```text
//! then:                                     then:
//!   br label %end                             store i32 1, ptr %x.slot
//! end:                               =>       br label %end
//!   %x = phi i32 [ 1, %then ], ...          end:
//!                                             %x = load i32, ptr %x.slot
//! ```
//!
//! Splits the normal edge of an `invoke` whose result it stores. Leaves tokens alone, and whatever
//! would need code in a block that can hold none.

use rustc_hash::FxHashMap;

use crate::ir::*;
use crate::trace::{Context, Rule, Step, facts};

static DEMOTE_VALUE: Rule = Rule {
    name: "demote-value",
    facts: "value slot",
    title: "put {value} in a slot",
    why: "{value} is used beyond its own block, so it is stored to {slot} and loaded again at each such use.",
};

static DEMOTE_PHI: Rule = Rule {
    name: "demote-phi",
    facts: "phi slot",
    title: "turn the phi {phi} into a slot",
    why: "Each predecessor can store its input of {phi} to {slot}, and a load then does the phi's choosing.",
};

pub fn run(cx: &mut Context) {
    let insts: Vec<Inst> = cx.all_insts().collect();
    for &inst in &insts {
        if should_demote_value(cx, inst) {
            cx.step(&DEMOTE_VALUE, facts![inst], |step| demote_value(step, inst));
        }
    }
    for &inst in &insts {
        if cx.op(inst) == Op::Phi && can_demote_phi(cx, inst) {
            cx.step(&DEMOTE_PHI, facts![inst], |step| demote_phi(step, inst));
        }
    }
}

/// A block whose terminator is also its pad has no room for other instructions.
fn has_room(function: &Function, block: Block) -> bool {
    function
        .terminator(block)
        .is_some_and(|last| !function.op(last).is_pad())
}

fn distant_uses(function: &Function, inst: Inst) -> impl Iterator<Item = Use> {
    function
        .uses(inst)
        .filter(move |&operand| function.block_of_use(operand) != function.block_of(inst))
}

fn should_demote_value(function: &Function, inst: Inst) -> bool {
    let block = function.block_of(inst);
    let can_store = match function.op(inst) {
        Op::Alloca(..) => Some(block) != function.entry() && function.flags(inst).is_empty(),
        Op::CallBr(_) => false,
        _ => has_room(function, block) && function.pool().is_sized(function.type_of(inst)),
    };
    let can_load = |operand: Use| {
        let user = function.user(operand);
        // A lifetime marker must name the alloca itself.
        let needs_alloca =
            matches!(function.op(inst), Op::Alloca(..)) && function.op(user).signature().is_some();
        !function.op(user).is_pad()
            && !needs_alloca
            && has_room(function, function.block_of_use(operand))
    };
    can_store
        && distant_uses(function, inst).next().is_some()
        && distant_uses(function, inst).all(can_load)
}

fn can_demote_phi(function: &Function, phi: Inst) -> bool {
    let can_store = |(value, from): (Value, Block)| {
        let is_callbr_result = |inst| matches!(function.op(inst), Op::CallBr(_));
        has_room(function, from) && !value.as_inst().is_some_and(is_callbr_result)
    };
    function.pool().is_sized(function.type_of(phi))
        && has_room(function, function.block_of(phi))
        && function.incoming(phi).all(can_store)
}

fn make_slot(step: &mut Step, value: Inst) -> (Inst, Align) {
    let ty = step.type_of(value);
    let align = step.pool().preferred_align(ty);
    let name = step.pool().derived_name(step.name(value), ".slot");
    let entry = step.entry().expect("a function has an entry");
    let slot = step.build(At::Start(entry)).name(name).alloca(ty, align);
    step.note(slot);
    (slot, align)
}

/// An `invoke` has its result only on the edge to its normal target, so that edge gets a block.
fn block_after_invoke(step: &mut Step, invoke: Inst) -> Block {
    let slots = step.operand_slots(invoke);
    let normal_edge = slots[slots.len() - 2];
    let name = step.pool().derived_name(step.name(invoke), ".result");
    step.split_edge(normal_edge, name)
}

fn demote_value(step: &mut Step, inst: Inst) {
    let (slot, align) = make_slot(step, inst);
    let after = match step.op(inst) {
        Op::Invoke(_) => At::Start(block_after_invoke(step, inst)),
        op if op == Op::Phi || op.is_pad() => At::AfterPhis(step.block_of(inst)),
        _ => At::After(inst),
    };
    let uses: Vec<Use> = distant_uses(step, inst).collect();
    step.build(after).like(inst).store(inst, slot, align);
    let (ty, name) = (
        step.type_of(inst),
        step.pool().derived_name(step.name(inst), ".reload"),
    );
    // A phi must have the same value on each of its edges from one block.
    let mut reloads = FxHashMap::<Inst, Inst>::default();
    for operand in uses {
        let reader = match step.user(operand) {
            phi if step.op(phi) == Op::Phi => {
                step.terminator(step.block_of_use(operand)).unwrap_or(phi)
            }
            user => user,
        };
        let reload = || {
            step.build(At::Before(reader))
                .name(name)
                .load(ty, slot, align)
        };
        let reload = *reloads.entry(reader).or_insert_with(reload);
        step.set_use(operand, reload);
    }
}

fn demote_phi(step: &mut Step, phi: Inst) {
    let (slot, align) = make_slot(step, phi);
    for (value, mut from) in step.incoming(phi).collect::<Vec<_>>() {
        if let Some(invoke) = step.terminator(from).filter(|&last| value == last.into()) {
            from = block_after_invoke(step, invoke);
        }
        step.build(At::BeforeTerminator(from))
            .like(phi)
            .store(value, slot, align);
    }
    let (block, ty) = (step.block_of(phi), step.type_of(phi));
    let load = step
        .build(At::AfterPhis(block))
        .like(phi)
        .load(ty, slot, align);
    step.supersede(phi, load);
}
