//! Edits to the edges between blocks. Each keeps the phis at the far end in step.

use smallvec::SmallVec;

use crate::analysis::loops::BlockSet;
use crate::ir::*;
use crate::trace::Step;
use crate::transform::branch_metadata;
use crate::transform::sweep;

/// The terminator of a block in verified IR.
pub fn terminator(function: &Function, block: Block) -> Inst {
    function
        .terminator(block)
        .expect("a block ends in a terminator")
}

/// What a phi in verified IR takes from one of its block's predecessors.
pub fn input(function: &Function, phi: Inst, predecessor: Block) -> Value {
    function
        .incoming_from(phi, predecessor)
        .expect("a phi has an input for each predecessor")
}

/// Whether control can arrive other than along an edge, so that the block must stay.
pub fn is_pinned(function: &Function, block: Block) -> bool {
    function.entry() == Some(block) || function.address_taken().contains(&block)
}

/// Whether the edge may be led to another block.
pub fn can_redirect(function: &Function, edge: Use) -> bool {
    let by_address = matches!(
        function.op(function.user(edge)),
        Op::IndirectBr | Op::CallBr(_)
    );
    let target = function.used_value(edge).as_block();
    !by_address && target.is_some_and(|target| !function.is_pad(target))
}

/// Whether each phi of `block` takes the same value from both predecessors.
pub fn phis_agree(function: &Function, block: Block, first: Block, second: Block) -> bool {
    function
        .phis(block)
        .all(|phi| function.incoming_from(phi, first) == function.incoming_from(phi, second))
}

/// What `value`, as seen inside `block`, is when control comes from `predecessor`.
pub fn through_phis(function: &Function, value: Value, block: Block, predecessor: Block) -> Value {
    match value {
        Value::Inst(phi) if function.op(phi) == Op::Phi && function.block_of(phi) == block => {
            input(function, phi, predecessor)
        }
        _ => value,
    }
}

/// Tells the phis of `block` of a new edge from `new`, which brings what the one from `model` does.
pub fn copy_phi_inputs(step: &mut Step, block: Block, model: Block, new: Block) {
    for phi in step.phis(block).collect::<SmallVec<[Inst; 8]>>() {
        let value = input(step, phi, model);
        step.push_pair(phi, value, new);
    }
}

/// Replaces a block's branch or switch by a jump to one of its targets, and erases the condition
/// if nothing else needs it.
pub fn jump_instead(step: &mut Step, block: Block, target: Block) {
    let old = terminator(step, block);
    let mut dropped: SmallVec<[Block; 4]> = step.successors(block).collect();
    if let Some(kept) = dropped.iter().position(|&successor| successor == target) {
        dropped.remove(kept);
    }
    for successor in dropped {
        step.remove_phi_inputs(successor, block);
    }
    let jump = step.build(At::Before(old)).jump(target);
    branch_metadata::hand_on_loop(step, old, jump);
    sweep::erase(step, old);
}

/// Whether [`funnel`] can lead those edges elsewhere.
pub fn can_funnel(function: &Function, sources: &BlockSet, target: Block) -> bool {
    let is_from_sources = |&edge: &Use| sources.contains(&function.block_of(function.user(edge)));
    let mut moved = function.incoming_edges(target).filter(is_from_sources);
    !sources.is_empty() && moved.all(|edge| can_redirect(function, edge))
}

/// Leads all edges from `sources` to `target` through one new block, and gives that. Where a phi
/// of `target` took different values from them, the new block gets a phi to choose.
pub fn funnel(
    step: &mut Step,
    sources: &BlockSet,
    target: Block,
    name: Name,
    before: Option<Block>,
) -> Block {
    let middle = step.add_block(name, before);
    let model = terminator(step, sources[0]);
    step.build(At::End(middle)).like(model).jump(target);
    for phi in step.phis(target).collect::<Vec<_>>() {
        let inputs = take_inputs(step, phi, sources);
        let value = match inputs[0] {
            (first, _) if inputs.iter().all(|&(value, _)| value == first) => first,
            _ => {
                let name = step.pool().derived_name(step.name(phi), ".in");
                let ty = step.type_of(phi);
                let builder = step.build(At::BeforeTerminator(middle));
                builder.name(name).like(phi).phi(ty, inputs).into()
            }
        };
        step.push_pair(phi, value, middle);
    }
    for &source in sources {
        for edge in step.outgoing_edges(source).collect::<Vec<_>>() {
            if step.used_value(edge) == target.into() {
                step.set_use(edge, middle);
            }
        }
    }
    middle
}

/// Removes a phi's inputs from these blocks, and gives them.
fn take_inputs(step: &mut Step, phi: Inst, sources: &BlockSet) -> Vec<(Value, Block)> {
    let taken: Vec<(usize, (Value, Block))> = step
        .incoming(phi)
        .enumerate()
        .filter(|(_, (_, from))| sources.contains(from))
        .collect();
    for &(position, _) in taken.iter().rev() {
        step.remove_phi_input(phi, 2 * position);
    }
    taken.into_iter().map(|(_, input)| input).collect()
}

/// Moves the code of `successor`, which only `block` jumps to, to the end of `block`.
pub fn merge(step: &mut Step, block: Block, successor: Block) {
    for phi in step.phis(successor).collect::<SmallVec<[Inst; 8]>>() {
        let value = input(step, phi, block);
        step.replace(phi, value);
    }
    let jump = terminator(step, block);
    step.erase(jump);
    for inst in step.insts_and_records(successor).collect::<Vec<_>>() {
        step.move_inst(inst, At::End(block));
    }
    // All that still names it is the phis beyond it.
    step.replace_all_uses(successor, block);
    step.erase_block(successor);
}

/// Changes what a phi takes from `predecessor`.
pub fn set_input(step: &mut Step, phi: Inst, predecessor: Block, value: Value) {
    for (input, (_, from)) in step
        .incoming(phi)
        .collect::<Vec<_>>()
        .into_iter()
        .enumerate()
    {
        if from == predecessor {
            step.set_phi_value(phi, input, value);
        }
    }
}

/// Erases blocks that nothing but each other leads to.
pub fn erase_blocks(step: &mut Step, blocks: &BlockSet) {
    for &block in blocks {
        for successor in step.successors(block).collect::<Vec<_>>() {
            step.remove_phi_inputs(successor, block);
        }
        let branch = terminator(step, block);
        step.replace(branch, branch);
    }
    for &block in blocks.iter().rev() {
        step.erase_block(block);
    }
}
