//! Where one variable needs phis, and which definition reaches each place that reads it.
//!
//! Two definitions can first meet only in the iterated dominance frontier of the defining blocks.
//! Those are the candidates. Counting them as definitions, the value anywhere comes from the
//! nearest definition up the dominator tree. A candidate gets its phi only if a read asks for it,
//! directly or through other phis, which gives pruned SSA without computing liveness.
//!
//! The work depends on the definitions, the candidates and the reads, and not on the blocks between.

use crate::analysis::frontier::Frontiers;
use crate::ir::{Block, Dominators, Function};
use crate::sorting::OrderByKey;

/// Where a value of the variable comes from.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Source {
    /// No definition comes before.
    Undefined,
    /// The last definition in this block.
    EndOf(Block),
    /// The phi at the start of this block.
    PhiIn(Block),
}

pub struct PlannedPhi {
    pub block: Block,
    /// One for each incoming edge.
    pub inputs: Vec<(Source, Block)>,
}

pub struct Placement<'a> {
    dominators: &'a Dominators,
    /// In the dominator tree's preorder, each with whether its phi is needed.
    candidates: Vec<(Block, bool)>,
    /// The blocks that one definition reaches form stretches of the preorder. Each entry has the
    /// start of a stretch, and what leaves its blocks.
    stretches: Vec<(u32, Source)>,
}

impl<'a> Placement<'a> {
    /// The defining blocks must be reachable.
    pub fn new(dominators: &'a Dominators, frontiers: &Frontiers, defining: &[Block]) -> Self {
        let mut candidates = frontiers.iterated(defining);
        candidates.order_by_key(|&block| dominators.preorder_index(block));
        // In a block that has both, the definition comes after the phi, and so is what leaves.
        let phis = candidates
            .iter()
            .map(|&block| (block, Source::PhiIn(block)));
        let definitions = defining.iter().map(|&block| (block, Source::EndOf(block)));
        let mut sources: Vec<(Block, Source)> = phis.chain(definitions).collect();
        sources.order_by_key(|&(block, _)| dominators.preorder_index(block));
        Self {
            dominators,
            candidates: candidates.into_iter().map(|block| (block, false)).collect(),
            stretches: stretches(dominators, &sources),
        }
    }

    /// What the variable holds on entry to a reachable block.
    pub fn entering(&self, block: Block) -> Source {
        match (self.candidate(block), self.dominators.parent(block)) {
            (Some(_), _) => Source::PhiIn(block),
            (None, Some(parent)) => self.leaving(parent),
            (None, None) => Source::Undefined,
        }
    }

    fn leaving(&self, block: Block) -> Source {
        let index = self.dominators.preorder_index(block);
        let begun = self.stretches.partition_point(|&(start, _)| start <= index);
        match self.stretches[..begun].last() {
            Some(&(_, source)) if self.dominators.is_reachable(block) => source,
            _ => Source::Undefined,
        }
    }

    fn candidate(&self, block: Block) -> Option<usize> {
        let index = |block: Block| self.dominators.preorder_index(block);
        self.candidates
            .binary_search_by_key(&index(block), |&(candidate, _)| index(candidate))
            .ok()
    }

    /// The phis that these reads need, in the dominator tree's preorder.
    pub fn phis_for(&mut self, function: &Function, mut reads: Vec<Source>) -> Vec<PlannedPhi> {
        let mut phis = Vec::new();
        while let Some(source) = reads.pop() {
            if let Source::PhiIn(block) = source
                && let Some(candidate) = self.candidate(block)
                && !std::mem::replace(&mut self.candidates[candidate].1, true)
            {
                let inputs: Vec<(Source, Block)> = function
                    .predecessors(block)
                    .map(|predecessor| (self.leaving(predecessor), predecessor))
                    .collect();
                reads.extend(inputs.iter().map(|&(source, _)| source));
                phis.push(PlannedPhi { block, inputs });
            }
        }
        phis.order_by_key(|phi| self.dominators.preorder_index(phi.block));
        phis
    }

    /// The candidates that [`Self::phis_for`] found no use for.
    pub fn pruned(&self) -> Vec<Block> {
        let unneeded = self.candidates.iter().filter(|&&(_, is_needed)| !is_needed);
        unneeded.map(|&(block, _)| block).collect()
    }
}

/// A source holds for the blocks that its own dominates, except where a deeper one takes over.
fn stretches(dominators: &Dominators, sources: &[(Block, Source)]) -> Vec<(u32, Source)> {
    let mut stretches = Vec::new();
    // The sources whose subtrees have begun and not ended, each with where it ends.
    let mut open: Vec<(u32, Source)> = Vec::new();
    let mut close_before = |open: &mut Vec<(u32, Source)>, next: Option<(u32, Source)>| {
        let limit = next.map_or(u32::MAX, |(start, _)| start);
        while let Some((end, _)) = open.pop_if(|&mut (end, _)| end <= limit) {
            stretches.push((end, open.last().map_or(Source::Undefined, |outer| outer.1)));
        }
        stretches.extend(next);
    };
    for &(block, source) in sources {
        let start = dominators.preorder_index(block);
        close_before(&mut open, Some((start, source)));
        let later = &dominators.preorder()[start as usize..];
        let subtree = later.partition_point(|&other| dominators.dominates(block, other));
        open.push((start + subtree as u32, source));
    }
    close_before(&mut open, None);
    stretches
}
