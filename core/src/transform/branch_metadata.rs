//! Keeps a branch's metadata true as its edges change: its weights, and the hints of the loop that
//! it closes.

use super::edges;
use crate::analysis::loop_hints::{KIND, as_hint, contents, has_hints};
use crate::analysis::weights::{BRANCH_WEIGHTS, PROFILE};
use crate::ir::*;
use crate::trace::Step;

/// Sets the weights of a branch, switch or select, scaled down to fit 32 bits, or removes them.
pub fn set_weights(step: &mut Step, inst: Inst, weights: Option<&[u64]>) {
    let pool = step.pool();
    let node = weights.map(|weights| {
        let largest = weights.iter().copied().max().unwrap_or(0);
        let divisor = largest.div_ceil(u32::MAX.into()).max(1);
        let field = |&weight: &u64| Meta::Const(pool.int(Type::I32, (weight / divisor).into()));
        let label = Meta::String(pool.symbol(BRANCH_WEIGHTS));
        pool.tuple(std::iter::once(label).chain(weights.iter().map(field)))
    });
    step.set_attachment(inst, PROFILE, node);
}

/// Gives the loop node of one branch to another that takes over its edges.
pub fn hand_on_loop(step: &mut Step, old: Inst, new: Inst) {
    let node = step.attachment(old, KIND);
    if node.is_some() && (has_hints(step, old) || !has_hints(step, new)) {
        step.set_attachment(new, KIND, node);
    }
}

/// For a block that no longer branches back. Left there, the node might pass to another loop.
pub fn remove_loop(step: &mut Step, former_latch: Block) {
    let branch = edges::terminator(step, former_latch);
    step.set_attachment(branch, KIND, None);
}

/// Replaces all hints whose names begin with `family` by one that has no number.
pub fn replace_hints(step: &mut Step, latch: Block, family: &str, name: &str) {
    let (pool, branch) = (step.pool(), edges::terminator(step, latch));
    let is_other =
        |&field: &Meta| as_hint(pool, field).is_none_or(|(name, _)| !name.starts_with(family));
    let added = Meta::Node(pool.tuple([Meta::String(pool.symbol(name))]));
    let node = pool.loop_node(contents(step, branch).filter(is_other).chain([added]));
    step.set_attachment(branch, KIND, Some(node));
}

/// Adds a hint that has a number.
pub fn add_hint(step: &mut Step, latch: Block, name: &str, number: i128) {
    let (pool, branch) = (step.pool(), edges::terminator(step, latch));
    let added = pool.tuple([
        Meta::String(pool.symbol(name)),
        Meta::Const(pool.int(Type::I32, number)),
    ]);
    let node = pool.loop_node(contents(step, branch).chain([Meta::Node(added)]));
    step.set_attachment(branch, KIND, Some(node));
}
