//! Branch weights: `!prof !{!"branch_weights", i32 90, i32 10}` says how often each edge is taken.

use crate::ir::*;

pub const PROFILE: &str = "prof";
pub const BRANCH_WEIGHTS: &str = "branch_weights";

/// The numbers in a `!prof` node, if its first word is `label`.
fn numbers(pool: &Pool, node: MetaNode, label: &str) -> Option<Vec<u64>> {
    let (first, rest) = pool.node_data(node).fields.split_first()?;
    let number = |&(_, field): &(Symbol, Meta)| match field {
        Meta::Const(constant) => u64::try_from(pool.as_int(constant)?).ok(),
        _ => None,
    };
    matches!(first.1, Meta::String(word) if pool.text(word) == label)
        .then(|| rest.iter().filter_map(number).collect())
}

/// A weight for each edge that leaves the block, in the order of its successors.
pub fn of(function: &Function, block: Block) -> Option<Vec<u64>> {
    let node = function.attachment(function.terminator(block)?, PROFILE)?;
    let weights = numbers(function.pool(), node, BRANCH_WEIGHTS)?;
    let fits = |&weight: &u64| weight <= u32::MAX.into();
    (weights.len() == function.successors(block).count() && weights.iter().all(fits))
        .then_some(weights)
}

/// The chance of each edge that leaves the block, if it has weights.
pub fn chances(function: &Function, block: Block) -> Option<Vec<f64>> {
    let weights = of(function, block)?;
    let total: u64 = weights.iter().sum();
    let chance = |&weight: &u64| weight as f64 / total as f64;
    (total > 0).then(|| weights.iter().map(chance).collect())
}

/// How often a profile saw the function called.
pub fn entry_count(module: &Module, function: Global) -> Option<u64> {
    let pool = module.pool();
    let node = pool.attachment(module.header(function).attachments, PROFILE)?;
    numbers(pool, node, "function_entry_count")?
        .first()
        .copied()
}

/// Shares out the weight of an edge among the edges that follow it, in their proportions.
pub fn share_out(weight: u64, following: &[u64]) -> Vec<u64> {
    let total = u128::from(following.iter().sum::<u64>()).max(1);
    let share = |&part: &u64| (u128::from(weight) * u128::from(part) + total / 2) / total;
    following.iter().map(|part| share(part) as u64).collect()
}
