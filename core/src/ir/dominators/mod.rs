//! The dominator tree. A block dominates another if every path from the entry to that one goes
//! through it.

mod semi_nca;

use cranelift_entity::SecondaryMap;
use cranelift_entity::packed_option::PackedOption;
use smallvec::SmallVec;

pub use semi_nca::immediate_dominators;

use super::{Block, Cfg, Function};

#[derive(Clone, Default, PartialEq)]
struct Node {
    parent: PackedOption<Block>,
    children: SmallVec<[Block; 4]>,
    /// Its place in the tree's preorder. Those that it dominates follow it directly.
    first: u32,
    /// How many blocks it dominates, itself included. 0 if it cannot be reached.
    size: u32,
}

#[derive(Default, PartialEq)]
pub struct Dominators {
    nodes: SecondaryMap<Block, Node>,
    reverse_postorder: Vec<Block>,
    preorder: Vec<Block>,
}

impl Dominators {
    pub fn new(function: &Function) -> Self {
        let mut tree = Self {
            reverse_postorder: function.reverse_postorder(),
            ..Self::default()
        };
        let Some(entry) = function.entry() else {
            return tree;
        };
        if tree.reverse_postorder.len() > 1 {
            tree.link_parents(function);
        }
        tree.number_from(entry);
        tree
    }

    fn link_parents(&mut self, function: &Function) {
        let cfg = Cfg::new(function);
        let found = immediate_dominators(&cfg.graph, 0.into());
        for &block in &self.reverse_postorder {
            if let Some(parent) = cfg.node(block).and_then(|node| found[node.index()]) {
                let parent = cfg.graph[parent];
                self.nodes[block].parent = parent.into();
                self.nodes[parent].children.push(block);
            }
        }
    }

    fn number_from(&mut self, entry: Block) {
        let mut pending = vec![entry];
        while let Some(block) = pending.pop() {
            self.nodes[block].first = self.preorder.len() as u32;
            self.preorder.push(block);
            pending.extend(self.nodes[block].children.iter().rev());
        }
        for &block in self.preorder.iter().rev() {
            self.nodes[block].size += 1;
            if let Some(parent) = self.nodes[block].parent.expand() {
                self.nodes[parent].size += self.nodes[block].size;
            }
        }
    }

    pub fn is_reachable(&self, block: Block) -> bool {
        self.nodes[block].size > 0
    }

    /// In constant time. Every block dominates itself, and every block that cannot be reached.
    pub fn dominates(&self, upper: Block, lower: Block) -> bool {
        let (upper, lower) = (&self.nodes[upper], &self.nodes[lower]);
        lower.size == 0 || (upper.first..upper.first + upper.size).contains(&lower.first)
    }

    /// The immediate dominator.
    pub fn parent(&self, block: Block) -> Option<Block> {
        self.nodes[block].parent.expand()
    }

    /// In reverse postorder.
    pub fn children(&self, block: Block) -> &[Block] {
        &self.nodes[block].children
    }

    /// The reachable blocks, each followed by those that it dominates.
    pub fn preorder(&self) -> &[Block] {
        &self.preorder
    }

    /// A reachable block's place in [`Self::preorder`].
    pub fn preorder_index(&self, block: Block) -> u32 {
        self.nodes[block].first
    }

    /// The places in [`Self::preorder`] of the blocks that a reachable block dominates.
    pub fn subtree(&self, block: Block) -> std::ops::Range<u32> {
        let Node { first, size, .. } = self.nodes[block];
        first..first + size
    }

    pub fn reverse_postorder(&self) -> &[Block] {
        &self.reverse_postorder
    }
}
