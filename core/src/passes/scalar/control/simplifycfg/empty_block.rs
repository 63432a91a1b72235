//! Bypasses a block that does nothing but jump.
//!
//! ```text
//! a -> empty -> b    =>    a -> b
//! ```

use smallvec::SmallVec;

use super::Region;
use crate::analysis::loop_hints;
use crate::ir::*;
use crate::trace::{Context, Rule, Step, facts};
use crate::transform::branch_metadata;
use crate::transform::edges::{self, through_phis};

static BYPASS: Rule = Rule {
    name: "empty-block",
    facts: "block target",
    title: "bypass empty {block}",
    why: "{block} only jumps on to {target}, so what branches to it can go there directly.",
};

type Edges = SmallVec<[Use; 4]>;

pub fn bypass(cx: &mut Context, region: &Region, block: Block) -> bool {
    let Some(target) = cx.jump_target(block) else {
        return false;
    };
    let is_empty = cx.first_non_phi(block) == cx.terminator(block);
    if !is_empty || target == block || edges::is_pinned(cx, block) {
        return false;
    }
    let incoming: Edges = cx.incoming_edges(block).collect();
    // Such a block is what gives a loop a single way in, or a single way round.
    let shapes_loop =
        incoming.len() > 1 && (region.is_loop_header(block) || region.is_loop_header(target));
    if shapes_loop
        || !phis_only_feed_successors(cx, block)
        || !incoming
            .iter()
            .all(|&edge| can_skip(cx, edge, block, target))
        || !can_hand_on_loop_metadata(cx, block)
    {
        return false;
    }
    cx.step(&BYPASS, facts![block, target], |step| {
        let jump = edges::terminator(step, block);
        for edge in incoming {
            add_shortcut(step, edge, block, target);
            let branch = step.user(edge);
            branch_metadata::hand_on_loop(step, jump, branch);
        }
        step.erase_block(block);
    })
    .is_some()
}

/// Whether no code beyond the block needs its phis, other than phis that can take over their inputs.
fn phis_only_feed_successors(function: &Function, block: Block) -> bool {
    function.phis(block).all(|phi| {
        function.uses(phi).all(|operand| {
            let user = function.user(operand);
            function.block_of_use(operand) == block && function.block_of(user) != block
        })
    })
}

/// Whether an edge into `block` can go to `target` instead. If its source has an edge there
/// already, a phi could not tell the two apart, so they must bring the same values.
pub fn can_skip(function: &Function, edge: Use, block: Block, target: Block) -> bool {
    let source = function.block_of(function.user(edge));
    let agrees = |phi: Inst| {
        function.incoming_from(phi, source).is_none_or(|direct| {
            direct == through_phis(function, edges::input(function, phi, block), block, source)
        })
    };
    edges::can_redirect(function, edge) && function.phis(target).all(agrees)
}

/// Leads an edge past `block` to `target`. The phis of `block` are not told.
pub fn add_shortcut(step: &mut Step, edge: Use, block: Block, target: Block) {
    let source = step.block_of(step.user(edge));
    for phi in step.phis(target).collect::<SmallVec<[Inst; 8]>>() {
        let value = through_phis(step, edges::input(step, phi, block), block, source);
        step.push_pair(phi, value, source);
    }
    step.set_use(edge, target);
}

/// A branch that closes one loop cannot carry the metadata of another as well.
fn can_hand_on_loop_metadata(function: &Function, block: Block) -> bool {
    let has_hints = |block| loop_hints::has_hints(function, edges::terminator(function, block));
    !has_hints(block) || !function.predecessors(block).any(has_hints)
}
