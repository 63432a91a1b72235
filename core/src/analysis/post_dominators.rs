//! The post-dominator tree. A block post-dominates another if every path from that one to the
//! function's end goes through it.
//!
//! It is the dominator tree of the reversed graph. A function may have several ends, so they all
//! lead to one virtual exit. An endless loop has no end, so its last block is given an edge there too.

use cranelift_entity::SecondaryMap;
use petgraph::graph::{DiGraph, NodeIndex};
use petgraph::visit::{Dfs, VisitMap};

use super::{Analyses, FunctionAnalysis};
use crate::ir::{Block, Function, Global, Module, immediate_dominators};
use crate::journal::Stamp;

#[derive(Clone, Default)]
struct Node {
    parent: Option<Block>,
    children: Vec<Block>,
    controllers: Vec<Block>,
}

/// Only blocks that the entry reaches are in the tree.
#[derive(Default)]
pub struct PostDominators {
    nodes: SecondaryMap<Block, Node>,
    roots: Vec<Block>,
    top: Vec<Block>,
}

impl FunctionAnalysis for PostDominators {
    fn stamp(module: &Module, function: Global) -> Stamp {
        module.function(function).cfg_stamp()
    }

    fn compute(module: &Module, function: Global, _: &Analyses) -> Self {
        Self::new(module.function(function))
    }
}

impl PostDominators {
    pub fn new(function: &Function) -> Self {
        let blocks = function.reverse_postorder();
        let mut tree = Self::default();
        let reversed = tree.reversed_graph(function, &blocks);
        let found = immediate_dominators(&reversed, NodeIndex::new(blocks.len()));
        for (index, &block) in blocks.iter().enumerate() {
            let parent = found[index];
            let parent = parent.and_then(|parent| blocks.get(parent.index()).copied());
            tree.nodes[block].parent = parent;
            match parent {
                Some(parent) => tree.nodes[parent].children.push(block),
                None => tree.top.push(block),
            }
        }
        for &block in &blocks {
            tree.note_what_it_controls(function, block);
        }
        tree
    }

    /// Has a node for each of `blocks`, in order, and then the virtual exit. Chooses the roots.
    fn reversed_graph(&mut self, function: &Function, blocks: &[Block]) -> DiGraph<(), ()> {
        let mut graph = DiGraph::new();
        let mut nodes = SecondaryMap::<Block, NodeIndex>::new();
        for &block in blocks {
            nodes[block] = graph.add_node(());
        }
        let exit = graph.add_node(());
        for &block in blocks {
            for successor in function.successors(block) {
                if function.contains(successor) {
                    graph.add_edge(nodes[successor], nodes[block], ());
                }
            }
        }
        let is_end = |block: &&Block| function.successors(**block).next().is_none();
        let mut search = Dfs::empty(&graph);
        for &block in blocks.iter().filter(is_end).chain(blocks.iter().rev()) {
            if !search.discovered.is_visited(&nodes[block]) {
                self.roots.push(block);
                graph.add_edge(exit, nodes[block], ());
                search.move_to(nodes[block]);
                while search.next(&graph).is_some() {}
            }
        }
        graph
    }

    /// A branch controls the blocks from each of its successors up to, but not including, the
    /// block where its paths meet again.
    fn note_what_it_controls(&mut self, function: &Function, branch: Block) {
        let meeting = self.parent(branch);
        for successor in function.successors(branch) {
            let mut next = Some(successor);
            while let Some(block) = next.filter(|_| next != meeting)
                && self.nodes[block].controllers.last() != Some(&branch)
            {
                self.nodes[block].controllers.push(branch);
                next = self.parent(block);
            }
        }
    }

    /// The immediate post-dominator, unless that is the virtual exit.
    pub fn parent(&self, block: Block) -> Option<Block> {
        self.nodes[block].parent
    }

    /// In the function's reverse postorder.
    pub fn children(&self, block: Block) -> &[Block] {
        &self.nodes[block].children
    }

    /// The children of the virtual exit.
    pub fn top(&self) -> &[Block] {
        &self.top
    }

    /// The blocks with an edge to the virtual exit: each end, and a block of each endless loop.
    pub fn roots(&self) -> &[Block] {
        &self.roots
    }

    /// The blocks whose branch decides whether this one runs: its post-dominance frontier.
    pub fn controllers(&self, block: Block) -> &[Block] {
        &self.nodes[block].controllers
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    const THREE_ENDS: &str = "
        define void @f(i1 %c) {
        entry:  br i1 %c, label %then, label %join
        then:   br label %join
        join:   br i1 %c, label %spin, label %choose
        spin:   br label %again
        again:  br label %spin
        choose: br i1 %c, label %done, label %fail
        done:   ret void
        fail:   unreachable
        }";

    #[test]
    fn every_end_and_every_endless_loop_leads_to_the_virtual_exit() {
        let (module, _) = crate::text::read(THREE_ENDS).unwrap();
        let function = module.function(module.find("f").unwrap());
        let blocks: Vec<Block> = function.blocks().collect();
        let [entry, then, join, spin, again, choose, done, fail] = blocks[..] else {
            panic!("the function has eight blocks");
        };
        let tree = PostDominators::new(function);
        assert_eq!(tree.roots(), [done, fail, again]);
        assert_eq!(tree.children(join), [entry, then]);
        assert_eq!(tree.parent(spin), Some(again));
        assert_eq!((tree.parent(join), tree.parent(choose)), (None, None));
        assert_eq!(tree.parent(entry), Some(join));
        assert_eq!(tree.controllers(then), [entry]);
        assert_eq!(tree.controllers(fail), [choose]);
        assert_eq!(tree.controllers(join), []);
    }
}
