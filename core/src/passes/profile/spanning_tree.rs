//! Counting few edges, and working out the rest (Knuth and Stevenson; Ball and Larus).
//!
//! Add a node for the world outside the function, with an arc to the entry and one from each return.
//! Now as much flows out of every node as flows in. So if all arcs off a spanning tree are counted,
//! a leaf of the tree has just one unknown arc, which its other arcs give; and so on to the root.
//! The busiest arcs go on the tree, where they cost nothing.
//!
//! A block whose callee may exit or longjmp gets an arc to the outside too, which carries what went
//! in and never came out; it is negative where `setjmp` returns twice. No counter can go on such an
//! arc, so they all go on the tree. They always fit, since arcs that share one end form no cycle.

use cranelift_entity::SecondaryMap;
use petgraph::unionfind::UnionFind;

use super::annotations;
use super::places::{Place, ways_in};
use super::returning::Returning;
use crate::analysis::Analyses;
use crate::analysis::frequency::{Frequencies, Frequency};
use crate::ir::Body;
use crate::ir::{Block, Function, Global, Module};
use crate::trace::profiles::FunctionProfile;

/// The node for the world outside. Blocks are numbered from 1.
const OUTSIDE: usize = 0;

/// An arc of the flow graph, and whether it is on the tree and so needs no counter.
#[derive(Clone, Copy)]
pub struct Arc {
    pub place: Place,
    pub on_tree: bool,
}

/// Every arc, with a maximum spanning tree chosen by Kruskal's algorithm.
pub fn choose(module: &Module, global: Global, analyses: &Analyses) -> Vec<Arc> {
    let function = Body::of(module, global);
    let returning = analyses.of_module::<Returning>(module);
    let known = annotations::counts(module, global).filter(|known| known.calls > 0);
    let expected = known.unwrap_or_else(|| estimate(module, global, analyses));
    let busyness = |place: Place| place.count_in(&expected).unwrap_or(0).min(u64::MAX - 1);

    let mut weighted: Vec<(Place, u64)> = ways_in(&function)
        .map(|(place, _)| (place, busyness(place)))
        .collect();
    for block in function.blocks() {
        let place = Place::Leave(block);
        if returning.may_leak(function, block) {
            weighted.push((place, u64::MAX));
        } else if function.successors(block).next().is_none() {
            weighted.push((place, busyness(place)));
        }
    }

    let graph = FlowGraph::new(&function);
    let mut heaviest_first: Vec<usize> = (0..weighted.len()).collect();
    heaviest_first.sort_by_key(|&index| std::cmp::Reverse(weighted[index].1));
    let mut joined = UnionFind::new(graph.node_count);
    let mut on_tree = vec![false; weighted.len()];
    for index in heaviest_first {
        let [from, to] = graph.ends(weighted[index].0);
        on_tree[index] = joined.union(from, to);
    }
    let arcs = weighted.into_iter().zip(on_tree);
    arcs.map(|((place, _), on_tree)| Arc { place, on_tree })
        .collect()
}

/// The counts that a run of many calls would have, by the branches' weights or by guessing.
fn estimate(module: &Module, global: Global, analyses: &Analyses) -> FunctionProfile {
    /// Large, so that halving it many times still leaves something.
    const CALLS: u64 = 1 << 24;
    let function = Body::of(module, global);
    let frequencies = analyses.of_function::<Frequencies>(module, global);
    let count = |frequency: Frequency| (frequency.per_call * CALLS as f64).round() as u64;
    let mut guess = FunctionProfile::new(&function, CALLS);
    for block in function.blocks() {
        let slots = 0..function.successors(block).count();
        let edges: Vec<u64> = slots
            .map(|slot| count(frequencies.of_edge(block, slot)))
            .collect();
        guess.set_block_count(block, count(frequencies.of(block)));
        guess.set_edge_counts(block, &edges);
    }
    guess
}

/// The count of each arc, given those off a tree. `None` if the unknown arcs form a cycle.
pub(super) fn solve(function: &Function, arcs: &[(Place, Option<u64>)]) -> Option<Vec<i128>> {
    let graph = FlowGraph::new(function);
    let mut counts: Vec<Option<i128>> = arcs.iter().map(|arc| arc.1.map(i128::from)).collect();
    let mut nodes = vec![Balance::default(); graph.node_count];
    for (index, &(place, _)) in arcs.iter().enumerate() {
        let [from, to] = graph.ends(place);
        let count = counts[index].unwrap_or(0);
        nodes[from].surplus -= count;
        nodes[to].surplus += count;
        if counts[index].is_none() {
            nodes[from].add_unknown(index);
            nodes[to].add_unknown(index);
        }
    }

    let mut candidates: Vec<usize> = (0..graph.node_count).collect();
    while let Some(leaf) = candidates.pop() {
        let Some(index) = nodes[leaf].only_unknown(&counts) else {
            continue;
        };
        let [from, to] = graph.ends(arcs[index].0);
        let surplus = nodes[leaf].surplus;
        let count = if leaf == from { surplus } else { -surplus };
        counts[index] = Some(count);
        for (end, gain) in [(from, -count), (to, count)] {
            nodes[end].surplus += gain;
            nodes[end].unsolved -= 1;
            candidates.push(end);
        }
    }
    counts.into_iter().collect()
}

/// What is known so far of the flow through one node.
#[derive(Clone, Default)]
struct Balance {
    /// What flows in less what flows out, on the arcs that are known.
    surplus: i128,
    /// The arcs that had no count at first, and how many of them still have none.
    unknown: Vec<usize>,
    unsolved: usize,
}

impl Balance {
    fn add_unknown(&mut self, arc: usize) {
        self.unknown.push(arc);
        self.unsolved += 1;
    }

    fn only_unknown(&self, counts: &[Option<i128>]) -> Option<usize> {
        if self.unsolved != 1 {
            return None;
        }
        let mut arcs = self.unknown.iter().copied();
        arcs.find(|&arc| counts[arc].is_none())
    }
}

/// Numbers the nodes, and finds the two ends of an arc.
struct FlowGraph {
    node_count: usize,
    nodes: SecondaryMap<Block, usize>,
    successors: SecondaryMap<Block, Vec<Block>>,
}

impl FlowGraph {
    fn new(function: &Function) -> Self {
        let mut graph = Self {
            node_count: OUTSIDE + 1,
            nodes: SecondaryMap::new(),
            successors: SecondaryMap::new(),
        };
        for block in function.blocks() {
            graph.nodes[block] = graph.node_count;
            graph.node_count += 1;
            graph.successors[block] = function.successors(block).collect();
        }
        graph
    }

    fn ends(&self, place: Place) -> [usize; 2] {
        match place {
            Place::Entry => [OUTSIDE, OUTSIDE + 1],
            Place::Edge(source, slot) => {
                [source, self.successors[source][slot]].map(|end| self.nodes[end])
            }
            Place::Leave(block) => [self.nodes[block], OUTSIDE],
            Place::Block(block) => [self.nodes[block]; 2],
        }
    }
}
