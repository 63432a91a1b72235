//! Builds the loop that stands in for a function's tail calls of itself.

use super::find::{Accumulation, TailCall, identity};
use crate::ir::*;
use crate::trace::{Rule, Step, facts};
use crate::transform::edges;

static HEADER: Rule = Rule {
    name: "header",
    facts: "block",
    title: "make {block} a loop header",
    why: "Each parameter becomes a phi, which will take its next value from the arguments of a call.",
};

static JUMP: Rule = Rule {
    name: "jump",
    facts: "call",
    title: "replace {call} by a jump",
    why: "Its arguments become the next values of the parameters.",
};

static ACCUMULATE: Rule = Rule {
    name: "accumulate",
    facts: "inst operation operand",
    title: "do {inst} before the call",
    why: "The order of {operation} operations does not matter, so an accumulator can collect {operand} on the way down.",
};

/// The loop's header, with a phi for each parameter and perhaps one for the accumulator.
struct Restart {
    header: Block,
    parameters: Vec<Inst>,
    accumulator: Option<Inst>,
}

pub fn make_loop(step: &mut Step, calls: &[TailCall], op: Option<BinaryOp>) {
    let header = step.entry().expect("a function has an entry");
    let ty = step.type_of(calls[0].call);
    let initial = op
        .and_then(identity)
        .map(|number| step.pool().int(ty, number));
    let restart = step.sub_step(&HEADER, facts![header], |step| {
        Restart::new(step, header, initial)
    });
    for tail in calls {
        restart.jump_back(step, tail);
    }
    if let Some((op, accumulator)) = op.zip(restart.accumulator) {
        let returns = step.blocks().map(|block| edges::terminator(step, block));
        for last in returns
            .filter(|&last| step.op(last) == Op::Ret)
            .collect::<Vec<_>>()
        {
            let value = step.operand(last, 0);
            let total = step
                .build(At::Before(last))
                .named("total")
                .binary(op, accumulator, value);
            step.set_operand(last, 0, total);
        }
    }
}

impl Restart {
    /// The old entry becomes the header. The new one gets its stack slots, so that they are made once.
    fn new(step: &mut Step, header: Block, initial: Option<Const>) -> Self {
        let name = step.name(header);
        step.rename(header, step.pool().derived_name(name, ".again"));
        let entry = step.add_block(name, Some(header));
        for slot in step
            .insts(header)
            .filter(|&inst| matches!(step.op(inst), Op::Alloca(..)))
            .collect::<Vec<_>>()
        {
            step.move_inst(slot, At::End(entry));
        }
        step.build(At::End(entry)).jump(header);
        let accumulator = initial.map(|initial| {
            let ty = step.type_of(initial);
            step.build(At::Start(header))
                .named("accumulator")
                .phi(ty, [(initial.into(), entry)])
        });
        let mut parameters = Vec::new();
        for arg in step.args().rev() {
            let (ty, name) = (
                step.type_of(arg),
                step.pool().derived_name(step.name(arg), ".now"),
            );
            let phi = step.build(At::Start(header)).name(name).phi(ty, []);
            step.replace_all_uses(arg, phi);
            step.push_pair(phi, arg, entry);
            parameters.insert(0, phi);
        }
        Self {
            header,
            parameters,
            accumulator,
        }
    }

    fn jump_back(&self, step: &mut Step, tail: &TailCall) {
        let (call, block) = (tail.call, step.block_of(tail.call));
        for &inst in &tail.independent {
            step.move_inst(inst, At::Before(call));
        }
        if let Some(accumulator) = self.accumulator {
            let next = tail
                .accumulation
                .map_or(accumulator, |own| accumulate(step, own, call, accumulator));
            step.push_pair(accumulator, next, block);
        }
        step.sub_step(&JUMP, facts![call], |step| {
            for (&phi, argument) in self.parameters.iter().zip(step.arguments(call).to_vec()) {
                step.push_pair(phi, argument, block);
            }
            if let Some(onward) = step.jump_target(block) {
                step.remove_phi_inputs(onward, block);
            }
            step.build(At::Before(call)).jump(self.header);
            while let Some(next) = step.next_inst_or_record(call) {
                step.replace(next, next);
            }
            step.replace(call, call);
        });
    }
}

/// The new operation has no `nsw` or `nuw`: in another order, the steps may overflow.
fn accumulate(step: &mut Step, own: Accumulation, call: Inst, accumulator: Inst) -> Inst {
    let other_side = usize::from(step.operand(own.inst, 0) == call.into());
    let operand = step.operand(own.inst, other_side);
    let facts = facts![own.inst, Op::Binary(own.op).mnemonic(), operand];
    step.sub_step(&ACCUMULATE, facts, |step| {
        let builder = step
            .build(At::Before(call))
            .like(own.inst)
            .named("accumulated");
        builder.binary(own.op, accumulator, operand)
    })
}
