//! Arranges the nodes in a forest that mirrors the nesting of the source program.
//!
//! A node's parent is its immediate dominator along forward edges. So both arms of an `if` and
//! the block where they join are children of the block that branches. Edges out of unreachable
//! code do not count, or cutting a block off would rearrange the blocks that it led to.
//!
//! With no cycles left, the parent is simply the nearest common ancestor of the predecessors.
//! petgraph's general algorithm would take quadratic time on a long run of early exits.

use super::layers::Layers;
use super::loops::Loops;
use super::{Adjacency, Node};

pub struct Nesting {
    /// By node. A root is its own parent.
    pub parent: Vec<Node>,
    /// By node, from the top layer down.
    pub children: Vec<Vec<Node>>,
    depth: Vec<usize>,
    /// By node: an ancestor, at distances chosen so that any other is a few leaps and steps away.
    leap: Vec<Node>,
}

pub fn find(graph: &Adjacency, loops: &Loops, layers: &Layers) -> Nesting {
    let mut nesting = Nesting {
        parent: (0..graph.node_count()).collect(),
        children: vec![Vec::new(); graph.node_count()],
        depth: vec![0; graph.node_count()],
        leap: (0..graph.node_count()).collect(),
    };
    for &node in &layers.top_down {
        let parent = graph.incoming[node]
            .iter()
            .filter(|&&edge| loops.is_local(graph, edge))
            .map(|&edge| graph.source[edge])
            .reduce(|one, other| nesting.common_ancestor(one, other));
        if let Some(parent) = parent {
            nesting.attach(node, parent);
        }
    }
    nesting
}

impl Nesting {
    fn attach(&mut self, node: Node, parent: Node) {
        self.parent[node] = parent;
        self.children[parent].push(node);
        self.depth[node] = self.depth[parent] + 1;
        // Two leaps of equal length and one step make a longer leap, as in skew binary counting.
        let near = self.leap[parent];
        let far = self.leap[near];
        let equal = self.depth[parent] - self.depth[near] == self.depth[near] - self.depth[far];
        self.leap[node] = if equal { far } else { parent };
    }

    fn common_ancestor(&self, one: Node, other: Node) -> Node {
        let depth = self.depth[one].min(self.depth[other]);
        let mut one = self.ancestor_at(one, depth);
        let mut other = self.ancestor_at(other, depth);
        while one != other {
            let overshoots = self.leap[one] == self.leap[other];
            let up = if overshoots { &self.parent } else { &self.leap };
            (one, other) = (up[one], up[other]);
        }
        one
    }

    fn ancestor_at(&self, mut node: Node, depth: usize) -> Node {
        while self.depth[node] > depth {
            let overshoots = self.depth[self.leap[node]] < depth;
            let up = if overshoots { &self.parent } else { &self.leap };
            node = up[node];
        }
        node
    }
}
