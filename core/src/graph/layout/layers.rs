//! Gives each node a layer: the highest one that is below all of its forward predecessors.
//!
//! A loop's exit must also be below the whole loop, so that what runs later is drawn lower. For
//! that each loop gets an extra vertex, its *floor*, which is no higher than any node in the loop;
//! an edge that leaves the loop then counts as starting from the floor.

use petgraph::algo::toposort;
use petgraph::graph::{DiGraph, NodeIndex};
use petgraph::visit::EdgeRef;

use super::loops::Loops;
use super::{Adjacency, Node};

pub struct Layers {
    /// By node.
    pub of: Vec<usize>,
    pub count: usize,
    /// All nodes, layer by layer.
    pub top_down: Vec<Node>,
}

/// An edge of weight `n` says that its target is at least `n` layers below its source.
type Constraints = DiGraph<(), usize>;

pub fn assign(graph: &Adjacency, loops: &Loops) -> Layers {
    let node_count = graph.node_count();
    let constraints = constraints(graph, loops);
    let order = toposort(&constraints, None).expect("only back edges close a cycle");

    let mut layer = vec![0; constraints.node_count()];
    for &vertex in &order {
        for edge in constraints.edges(vertex) {
            let below = edge.target().index();
            layer[below] = layer[below].max(layer[vertex.index()] + edge.weight());
        }
    }
    // What the entry cannot reach sinks to just above its successors, which is about where it was
    // before it was cut off.
    for &vertex in order.iter().rev() {
        if loops.root[vertex.index() % node_count] != 0 {
            let limits = constraints.edges(vertex);
            let lowest = limits.map(|edge| layer[edge.target().index()] - edge.weight());
            layer[vertex.index()] = lowest.min().unwrap_or(layer[vertex.index()]);
        }
    }

    layer.truncate(node_count);
    let mut top_down: Vec<Node> = (0..node_count).collect();
    top_down.sort_by_key(|&node| layer[node]);
    Layers {
        count: top_down.last().map_or(0, |&node| layer[node] + 1),
        of: layer,
        top_down,
    }
}

fn constraints(graph: &Adjacency, loops: &Loops) -> Constraints {
    let floor = |header: Node| graph.node_count() + header;
    let mut constraints = Constraints::new();
    for _ in 0..2 * graph.node_count() {
        constraints.add_node(());
    }
    let mut require = |above: usize, below: usize, distance: usize| {
        constraints.add_edge(NodeIndex::new(above), NodeIndex::new(below), distance);
    };
    for edge in (0..graph.edge_count()).filter(|&edge| !loops.leads_back[edge]) {
        let start = loops.leaves[edge].map_or(graph.source[edge], floor);
        require(start, graph.target[edge], 1);
    }
    for node in 0..graph.node_count() {
        let mut bottom = node;
        if loops.is_header[node] {
            bottom = floor(node);
            require(node, bottom, 0);
        }
        if let Some(header) = loops.enclosing[node] {
            require(bottom, floor(header), 0);
        }
    }
    constraints
}
