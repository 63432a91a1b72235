//! Dominance frontiers. The frontier of a block is where its dominance ends: the blocks that it
//! does not strictly dominate, although it dominates one of their predecessors. There a path
//! through the block meets a path around it.

use cranelift_entity::SecondaryMap;
use rustc_hash::FxHashSet;
use smallvec::SmallVec;

use super::{Analyses, FunctionAnalysis};
use crate::ir::{Block, Dominators, Function, Global, Module};
use crate::journal::Stamp;

#[derive(Default)]
pub struct Frontiers(SecondaryMap<Block, SmallVec<[Block; 4]>>);

impl Frontiers {
    /// Cooper, Harvey and Kennedy's method: a join is in the frontier of each block on the way up
    /// the dominator tree from one of its predecessors, short of its own immediate dominator.
    pub fn new(function: &Function, dominators: &Dominators) -> Self {
        let mut frontiers = Self::default();
        for &join in dominators.reverse_postorder() {
            for predecessor in function.predecessors(join) {
                let mut runner = Some(predecessor).filter(|&block| dominators.is_reachable(block));
                while let Some(block) = runner
                    && runner != dominators.parent(join)
                    && frontiers.of(block).last() != Some(&join)
                {
                    frontiers.0[block].push(join);
                    runner = dominators.parent(block);
                }
            }
        }
        frontiers
    }

    /// In reverse postorder.
    pub fn of(&self, block: Block) -> &[Block] {
        &self.0[block]
    }

    /// The frontier of these blocks, the frontier of that, and so on.
    pub fn iterated(&self, blocks: &[Block]) -> Vec<Block> {
        let mut found = Vec::new();
        let mut seen = FxHashSet::default();
        let mut pending = blocks.to_vec();
        while let Some(block) = pending.pop() {
            for &join in self.of(block) {
                if seen.insert(join) {
                    found.push(join);
                    pending.push(join);
                }
            }
        }
        found
    }
}

impl FunctionAnalysis for Frontiers {
    fn stamp(module: &Module, function: Global) -> Stamp {
        module.function(function).cfg_stamp()
    }

    fn compute(module: &Module, function: Global, analyses: &Analyses) -> Self {
        let dominators = analyses.of_function::<Dominators>(module, function);
        Self::new(module.function(function), &dominators)
    }
}
