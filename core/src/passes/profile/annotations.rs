//! Counts from the `!prof` metadata that `profile-annotate` and clang write.

use cranelift_entity::SecondaryMap;

use crate::analysis::weights;
use crate::ir::*;
use crate::trace::profiles::FunctionProfile;

pub(super) const PROF: &str = "prof";

/// Marks weights that come from `__builtin_expect`, and so are odds and not counts.
const EXPECTED: &str = "expected";

/// The weight of each edge that leaves the block, if those are counts.
fn measured_weights(function: &Function, block: Block) -> Option<Vec<u64>> {
    let pool = function.pool();
    let node = function.attachment(function.terminator(block)?, PROF)?;
    let is_mark = |&(_, field): &(Symbol, Meta)| matches!(field, Meta::String(text) if pool.text(text) == EXPECTED);
    weights::of(function, block).filter(|_| !pool.node_data(node).fields.iter().any(is_mark))
}

/// The counts that follow from the annotations of a function that has an entry count. Only
/// branches carry weights, so the counts of other blocks are passed along from those.
pub fn counts(module: &Module, global: Global) -> Option<FunctionProfile> {
    let function = module.function(global);
    let mut profile = FunctionProfile::new(function, weights::entry_count(module, global)?);
    let entry = function.entry()?;
    let may_have_run = blocks_that_may_have_run(function, entry, profile.calls);

    // For each block, the sum of the edges into it that are known, and how many are not.
    let mut arriving = SecondaryMap::<Block, (u64, usize)>::new();
    let mut known = Vec::new();
    for block in function.blocks() {
        arriving[block] = (0, function.predecessors(block).count());
        match measured_weights(function, block) {
            _ if block == entry => known.push((block, profile.calls)),
            Some(weights) => known.push((block, weights.into_iter().fold(0, u64::saturating_add))),
            None if !may_have_run[block] => known.push((block, 0)),
            None => {}
        }
    }
    for &(block, count) in &known {
        profile.set_block_count(block, count);
    }
    while let Some((block, count)) = known.pop() {
        let ways_out = function.successors(block).count();
        let follows = (ways_out <= 1 || count == 0).then(|| vec![count; ways_out]);
        let Some(edges) = measured_weights(function, block).or(follows) else {
            continue;
        };
        profile.set_edge_counts(block, &edges);
        for (target, count) in function.successors(block).zip(edges) {
            let (sum, unknown) = arriving[target];
            arriving[target] = (sum.saturating_add(count), unknown.saturating_sub(1));
            if unknown == 1 && profile.block_count(target).is_none() {
                profile.set_block_count(target, arriving[target].0);
                known.push((target, arriving[target].0));
            }
        }
    }
    Some(profile)
}

/// Those that the entry reaches by edges whose weight is not zero.
fn blocks_that_may_have_run(
    function: &Function,
    entry: Block,
    calls: u64,
) -> SecondaryMap<Block, bool> {
    let mut reached = SecondaryMap::new();
    let mut pending = Vec::from_iter((calls > 0).then_some(entry));
    while let Some(block) = pending.pop() {
        if std::mem::replace(&mut reached[block], true) {
            continue;
        }
        let weights = measured_weights(function, block);
        let is_taken = |slot: usize| weights.as_ref().is_none_or(|weights| weights[slot] > 0);
        let targets = function.successors(block).enumerate();
        pending.extend(targets.filter_map(|(slot, target)| is_taken(slot).then_some(target)));
    }
    reached
}
