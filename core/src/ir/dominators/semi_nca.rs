//! Immediate dominators by Georgiadis's semi-NCA method.
//!
//! Nodes are numbered by a depth-first search. The semidominator of a node is the lowest-numbered
//! one with a path to it whose inner nodes are all numbered higher than it. The immediate dominator
//! is then the nearest common ancestor, in the dominator tree, of that and the search's parent.
//!
//! petgraph's `simple_fast` climbs the tree once for each edge into a join, which is quadratic for
//! a long run of `if (...) goto fail;`. With 10,000 of those it took over half of the time to read
//! the function and run `mem2reg`.

use petgraph::Direction;
use petgraph::graph::{DiGraph, NodeIndex};

/// For each node by its index. The root has none, and nor has a node that cannot be reached.
pub fn immediate_dominators<N, E>(
    graph: &DiGraph<N, E>,
    root: NodeIndex,
) -> Vec<Option<NodeIndex>> {
    let search = Search::new(graph, root);
    let count = search.nodes.len();
    let mut forest = Forest {
        ancestors: search.parents.clone(),
        lowest: (0..count).collect(),
        path: Vec::new(),
    };
    let mut semidominators = vec![0; count];
    for number in (1..count).rev() {
        let predecessors = graph.neighbors_directed(search.nodes[number], Direction::Incoming);
        semidominators[number] = predecessors
            .filter_map(|predecessor| search.numbers[predecessor.index()])
            .map(|predecessor| forest.lowest_above(predecessor, number))
            .fold(number, usize::min);
        forest.lowest[number] = semidominators[number];
    }

    let mut dominators = search.parents;
    let mut result = vec![None; graph.node_count()];
    for number in 1..count {
        while dominators[number] > semidominators[number] {
            dominators[number] = dominators[dominators[number]];
        }
        result[search.nodes[number].index()] = Some(search.nodes[dominators[number]]);
    }
    result
}

/// A depth-first search, which numbers the nodes as it first meets them.
struct Search {
    /// By node index.
    numbers: Vec<Option<usize>>,
    /// This and the next are by number.
    nodes: Vec<NodeIndex>,
    parents: Vec<usize>,
}

impl Search {
    fn new<N, E>(graph: &DiGraph<N, E>, root: NodeIndex) -> Self {
        let mut search = Self {
            numbers: vec![None; graph.node_count()],
            nodes: Vec::with_capacity(graph.node_count()),
            parents: Vec::with_capacity(graph.node_count()),
        };
        let mut pending = vec![(root, 0)];
        while let Some((node, parent)) = pending.pop() {
            if search.numbers[node.index()].is_none() {
                let number = search.nodes.len();
                search.numbers[node.index()] = Some(number);
                search.nodes.push(node);
                search.parents.push(parent);
                pending.extend(graph.neighbors(node).map(|successor| (successor, number)));
            }
        }
        search
    }
}

/// The search's tree, with shortcuts through the nodes whose semidominators are known.
struct Forest {
    ancestors: Vec<usize>,
    /// The lowest semidominator from a node up to, but without, its ancestor. For a node that is
    /// not done yet, its own number.
    lowest: Vec<usize>,
    path: Vec<usize>,
}

impl Forest {
    /// The lowest semidominator on the way up from `node`, among the nodes numbered above `current`.
    /// Each node on the way gets a shortcut to the top, so that no stretch is climbed twice.
    fn lowest_above(&mut self, node: usize, current: usize) -> usize {
        let mut top = node;
        while self.ancestors[top] > current {
            self.path.push(top);
            top = self.ancestors[top];
        }
        while let Some(below) = self.path.pop() {
            self.lowest[below] = self.lowest[below].min(self.lowest[top]);
            self.ancestors[below] = self.ancestors[top];
            top = below;
        }
        self.lowest[node]
    }
}

#[cfg(test)]
mod tests {
    use petgraph::algo::dominators::simple_fast;
    use proptest::prelude::*;
    use proptest::test_runner::RngSeed;

    use super::*;

    proptest! {
        #![proptest_config(ProptestConfig {
            cases: 2000,
            rng_seed: RngSeed::Fixed(1),
            ..ProptestConfig::default()
        })]

        /// The graphs have loops with several entries, repeated edges and unreachable nodes.
        #[test]
        fn agrees_with_petgraph(
            size in 1..24_u32,
            edges in prop::collection::vec((0..24_u32, 0..24_u32), 0..60),
        ) {
            let mut graph = DiGraph::<(), ()>::new();
            let root = graph.add_node(());
            graph.extend_with_edges(edges.iter().map(|&(from, to)| (from % size, to % size)));
            let theirs = simple_fast(&graph, root);
            let expected: Vec<_> =
                graph.node_indices().map(|node| theirs.immediate_dominator(node)).collect();
            prop_assert_eq!(immediate_dominators(&graph, root), expected);
        }
    }
}
