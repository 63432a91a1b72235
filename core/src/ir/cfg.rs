//! The control-flow graph, as petgraph sees it.

use cranelift_entity::{EntitySet, SecondaryMap};
use petgraph::graph::{DiGraph, NodeIndex};

use super::{Block, Function};

/// A snapshot of a function's blocks and edges. Nodes are in the order of the blocks, so the
/// entry is the first. Each edge holds its place among its source's successors.
pub struct Cfg {
    pub graph: DiGraph<Block, u32>,
    nodes: SecondaryMap<Block, Option<NodeIndex>>,
}

impl Cfg {
    /// An edge to an erased block, which only invalid IR has, is left out.
    pub fn new(function: &Function) -> Self {
        let mut graph = DiGraph::new();
        let mut nodes = SecondaryMap::new();
        for block in function.blocks() {
            nodes[block] = Some(graph.add_node(block));
        }
        for source in graph.node_indices() {
            for (successor, slot) in function.successors(graph[source]).zip(0..) {
                if let Some(target) = nodes[successor] {
                    graph.add_edge(source, target, slot);
                }
            }
        }
        Self { graph, nodes }
    }

    pub fn node(&self, block: Block) -> Option<NodeIndex> {
        self.nodes[block]
    }
}

impl Function {
    /// The blocks that can be reached, each before its successors except along back edges.
    pub fn reverse_postorder(&self) -> Vec<Block> {
        let Some(entry) = self.entry() else {
            return Vec::new();
        };
        let (mut order, mut seen) = (Vec::new(), EntitySet::new());
        seen.insert(entry);
        let mut path = vec![(entry, self.successors(entry))];
        while let Some((block, successors)) = path.last_mut() {
            // The successor that is visited last comes first in the result.
            match successors
                .rfind(|&successor| !seen.contains(successor) && self.contains(successor))
            {
                Some(successor) => {
                    seen.insert(successor);
                    path.push((successor, self.successors(successor)));
                }
                None => {
                    order.push(*block);
                    path.pop();
                }
            }
        }
        order.reverse();
        order
    }
}
