//! Branches and phis.
//!
//! Each edge out of a branch gets a block of its own, which jumps on with the phis' values. So the
//! allocator always has a place for its moves. Those that stay empty are dropped afterwards.

use super::*;

/// How many `and`s and `or`s deep a condition is taken apart into branches.
const DEEPEST_CONDITION: u32 = 4;

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub enum Destination {
    Ir(Block),
    /// A further part of the present IR block's code.
    Local(Label),
}

pub fn label_of(cx: &mut Selector, block: Block) -> Label {
    if let Some(label) = cx.labels[block] {
        return label;
    }
    let label = cx.emit.new_block(cx.ir.estimate.blocks[block]);
    let (user, mut parameters) = (cx.emit.inst, Vec::new());
    for phi in cx.ir.function.phis(block) {
        cx.emit.inst = Some(phi);
        let incoming = cx.ir.function.incoming(phi);
        (cx.incoming).extend(incoming.map(|(value, from)| ((phi, from), value)));
        let own = cx.ir.term(phi);
        let is_mask = masks::is_mask_type(cx.ir, own.ty);
        let ty = if is_mask {
            masks::likely_type(cx.ir, own)
        } else {
            own.ty
        };
        let parts = cx.fresh_parts(ty);
        parameters.extend(&parts);
        let term = cx.places.made(ty, parts);
        match is_mask {
            true => cx.define_mask(phi.into(), Mask::plain(term)),
            false => cx.define(phi.into(), term),
        }
    }
    cx.emit.inst = user;
    let made = &mut cx.emit.out.blocks[label.0 as usize];
    (made.origin, made.parameters) = (Some(block), parameters);
    cx.labels[block] = Some(label);
    label
}

pub fn go_to(cx: &mut Selector, destination: Destination) {
    let block = match destination {
        Destination::Local(label) => return cx.emit.jump(label, Vec::new()),
        Destination::Ir(block) => block,
    };
    let (function, label, mut arguments) = (cx.ir.function, label_of(cx, block), Vec::new());
    if cx.complaint.is_none() {
        for phi in function.phis(block) {
            let mut input = cx.ir.term(cx.incoming[&(phi, cx.emit.block)]);
            if let Some(mask) = masks::recorded(cx, cx.ir.term(phi)) {
                input = masks::like(cx, input, mask.lanes.ty).upright(cx);
            }
            arguments.extend(cx.parts(input));
        }
    }
    cx.emit.jump(label, arguments);
}

/// Ends the block with an edge to each destination, and gives the edges' blocks.
pub fn fork<const N: usize>(
    cx: &mut Selector,
    action: Action,
    operands: [Operand; N],
    destinations: &[Destination],
) -> Vec<Label> {
    let most = cx.emit.here().heat.frequency;
    let mut edges = Vec::new();
    for &destination in destinations {
        let heat = match destination {
            Destination::Ir(block) => cx.ir.estimate.edges[&(cx.emit.block, block)],
            Destination::Local(label) => cx.emit.out.blocks[label.0 as usize].heat,
        };
        edges.push(cx.emit.new_block(Heat {
            frequency: heat.frequency.min(most),
            ..heat
        }));
    }
    cx.emit.end_with(action, operands, &edges);
    for (&edge, &destination) in edges.iter().zip(destinations) {
        cx.emit.start(edge);
        // A loop's exit lies outside it, where the allocator counts a move as cheap.
        if let Destination::Ir(block) = destination
            && cx.ir.estimate.loops.is_exit_edge(cx.emit.block, block)
            && let Some((place, _)) = cx.emit.started.last_mut()
        {
            *place = (2 * cx.ir.estimate.position[block]).max(*place);
        }
        go_to(cx, destination);
    }
    edges
}

pub fn branch_on(cx: &mut Selector, condition: Condition, yes: Destination, no: Destination) {
    fork(cx, Action::Branch(condition), [], &[yes, no]);
}

/// Leaves if the condition holds, and otherwise goes on in a new block.
pub fn leave_if(cx: &mut Selector, condition: Condition, destination: Destination) {
    let rest = cx.emit.continuation();
    branch_on(cx, condition, destination, Destination::Local(rest));
    cx.emit.start(rest);
}

pub fn branch_inst(cx: &mut Selector, inst: Inst) {
    match Branch::of(cx.ir.function, inst) {
        Some(fork) => {
            let [yes, no] = [fork.if_true, fork.if_false].map(Destination::Ir);
            branch(cx, cx.ir.term(fork.condition), yes, no, DEEPEST_CONDITION);
        }
        None => {
            let target = cx.ir.function.jump_target(cx.emit.block);
            go_to(cx, Destination::Ir(target.expect("it has no condition")));
        }
    }
}

fn branch(cx: &mut Selector, bit: Term, yes: Destination, no: Destination, depth: u32) {
    if depth > 0 {
        if let Some((inner, mask)) = cx.sole_use_of(BinaryOp::Xor, bit)
            && cx.ir.as_number(mask) == Some(-1)
        {
            return branch(cx, inner, no, yes, depth - 1);
        }
        if let Some((op, first, second)) = as_logic(cx, bit) {
            let rest = cx.emit.continuation();
            match op {
                BinaryOp::And => branch(cx, first, Destination::Local(rest), no, depth - 1),
                _ => branch(cx, first, yes, Destination::Local(rest), depth - 1),
            }
            cx.emit.start(rest);
            return branch(cx, second, yes, no, depth - 1);
        }
    }
    let condition = compare::set_flags_for(cx, compare::question_of(cx.ir, bit));
    branch_on(cx, condition, yes, no);
}

/// An `and` or an `or` of conditions, in either of its spellings.
fn as_logic(cx: &Selector, bit: Term) -> Option<(BinaryOp, Term, Term)> {
    let inst = bit.inst().filter(|&inst| cx.is_for_one_user_here(inst))?;
    let operand = |index| cx.ir.operand(inst, index);
    match cx.ir.function.op(inst) {
        Op::Binary(op @ (BinaryOp::And | BinaryOp::Or)) => Some((op, operand(0), operand(1))),
        Op::Select if cx.ir.as_number(operand(2)) == Some(0) => {
            Some((BinaryOp::And, operand(0), operand(1)))
        }
        Op::Select if cx.ir.as_number(operand(1)) == Some(-1) => {
            Some((BinaryOp::Or, operand(0), operand(2)))
        }
        _ => None,
    }
}

/// A `blockaddress` is that of the edge's block, so that the edge's moves are made. A second
/// `indirectbr` to the same block has other moves, and so compares addresses instead.
pub fn indirect_branch(cx: &mut Selector, address: Term) {
    let mut is_target = SecondaryMap::<Block, bool>::new();
    for block in cx.ir.function.successors(cx.emit.block) {
        is_target[block] = true;
    }
    let taken = cx.ir.function.address_taken().iter().copied().enumerate();
    let (numbers, destinations): (Vec<usize>, Vec<Destination>) = taken
        .filter(|&(_, block)| is_target[block])
        .map(|(number, block)| (number, Destination::Ir(block)))
        .unzip();
    let is_first = numbers
        .iter()
        .all(|&it| cx.emit.out.address_taken[it].is_none());
    if is_first && !numbers.is_empty() {
        let address = integer::register_or_memory(cx, address, 8);
        let edges = fork(cx, Action::IndirectJump, [address], &destinations);
        for (number, edge) in numbers.into_iter().zip(edges) {
            cx.emit.out.address_taken[number] = Some(edge);
        }
        return;
    }
    for (number, destination) in numbers.into_iter().zip(destinations) {
        let candidate = address::pointer_to(
            cx,
            Address::at(Base::Symbol(Reference::Block(Label(number as u32)))),
        );
        let condition =
            compare::set_flags_for(cx, Question::Integers(IntPredicate::Eq, address, candidate));
        leave_if(cx, condition, destination);
    }
    cx.emit.push_effect(Action::Trap, []);
}
