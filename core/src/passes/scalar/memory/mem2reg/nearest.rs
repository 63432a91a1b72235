//! The nearest definition of a variable up the dominator tree.
//!
//! The book finds it with a stack, on one walk down the whole tree. With a walk for each variable
//! that would take quadratic time. But in the tree's preorder, the blocks that one definition reaches
//! form a few stretches. So this lists the stretches, and finds a block's by binary search.

use smallvec::SmallVec;

use super::variable::Variable;
use crate::ir::{Block, Dominators, Function, Inst};

/// Where a value of the variable comes from.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Definition {
    Store(Inst),
    /// The phi at the start of this block.
    Phi(Block),
    /// The variable has not been set.
    Unset,
}

impl Definition {
    pub fn block(self, function: &Function) -> Option<Block> {
        match self {
            Self::Store(store) => Some(function.block_of(store)),
            Self::Phi(block) => Some(block),
            Self::Unset => None,
        }
    }
}

/// Places in the preorder, each with a definition.
type Marks = SmallVec<[(u32, Definition); 8]>;

pub struct NearestDefinition<'a> {
    dominators: &'a Dominators,
    joins: &'a [Block],
    /// Where each stretch starts, and the definition that leaves its blocks.
    stretches: Marks,
}

impl<'a> NearestDefinition<'a> {
    /// `joins` are the blocks that may have a phi, in preorder.
    pub fn new(
        function: &Function,
        dominators: &'a Dominators,
        variable: &Variable,
        joins: &'a [Block],
    ) -> Self {
        // The sort keeps a block's phi before its stores, and so its last store last.
        let phis = joins.iter().map(|&block| (block, Definition::Phi(block)));
        let stores = variable
            .stores
            .iter()
            .map(|&store| (function.block_of(store), Definition::Store(store)));
        let mut definitions: SmallVec<[(Block, Definition); 8]> = phis.chain(stores).collect();
        definitions.sort_by_key(|&(block, _)| dominators.preorder_index(block));
        Self {
            dominators,
            joins,
            stretches: stretches(dominators, &definitions),
        }
    }

    pub fn at_start(&self, block: Block) -> Definition {
        let place = |&block: &Block| self.dominators.preorder_index(block);
        match self.dominators.parent(block) {
            _ if self
                .joins
                .binary_search_by_key(&place(&block), place)
                .is_ok() =>
            {
                Definition::Phi(block)
            }
            Some(parent) => self.at_end(parent),
            None => Definition::Unset,
        }
    }

    pub fn at_end(&self, block: Block) -> Definition {
        let place = self.dominators.preorder_index(block);
        let begun = self.stretches.partition_point(|&(start, _)| start <= place);
        match self.stretches[..begun].last() {
            Some(&(_, definition)) if self.dominators.is_reachable(block) => definition,
            _ => Definition::Unset,
        }
    }
}

/// A definition holds for the blocks that its own dominates, except where a deeper one takes over.
fn stretches(dominators: &Dominators, definitions: &[(Block, Definition)]) -> Marks {
    let mut stretches = Marks::new();
    // The book's stack: the definitions whose subtrees have begun and not ended, with their ends.
    let mut stack = Marks::new();
    let pop_until = |stack: &mut Marks, stretches: &mut Marks, place: u32| {
        while let Some(&(end, _)) = stack.last().filter(|&&(end, _)| end <= place) {
            stack.pop();
            stretches.push((
                end,
                stack.last().map_or(Definition::Unset, |&(_, outer)| outer),
            ));
        }
    };
    for &(block, definition) in definitions {
        let subtree = dominators.subtree(block);
        pop_until(&mut stack, &mut stretches, subtree.start);
        stretches.push((subtree.start, definition));
        stack.push((subtree.end, definition));
    }
    pop_until(&mut stack, &mut stretches, u32::MAX);
    stretches
}
