//! Gives a lane to each edge that does not simply lead to the next layer.
//!
//! Edges to one target share a lane: one for all that come from above, and one for all that lead
//! back. A hundred `goto fail`s are then one line that each of them joins.

use super::layers::Layers;
use super::loops::Loops;
use super::nesting::Nesting;
use super::{Adjacency, Edge, Node};

/// An index into [`Lanes::all`].
pub type LaneId = usize;

pub struct Lanes {
    pub all: Vec<Lane>,
    pub of_edge: Vec<Option<LaneId>>,
    /// By node: the lane that comes down to it from within its own tree.
    pub down_to: Vec<Option<LaneId>>,
    /// By node: the lane that leads back up to it.
    pub up_to: Vec<Option<LaneId>>,
}

pub struct Lane {
    pub course: Course,
    /// The node with whose subtree the lane is packed.
    pub owner: Node,
    pub target: Node,
    /// The highest edge that joins it.
    pub first_edge: Edge,
    /// The channel below this layer is the lowest that the lane reaches.
    pub last_layer: usize,
}

#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub enum Course {
    UpTheLeft,
    Down,
    UpTheRight,
}

pub fn assign(graph: &Adjacency, loops: &Loops, layers: &Layers, nesting: &Nesting) -> Lanes {
    let ways_back = ways_back(graph, loops);
    let mut lanes = Lanes {
        all: Vec::new(),
        of_edge: vec![None; graph.edge_count()],
        down_to: vec![None; graph.node_count()],
        up_to: vec![None; graph.node_count()],
    };
    let edges = layers
        .top_down
        .iter()
        .flat_map(|&node| &graph.outgoing[node]);
    for &edge in edges {
        let (source, target) = (graph.source[edge], graph.target[edge]);
        if layers.of[target] == layers.of[source] + 1 {
            continue;
        }
        let last_layer = layers.of[source].max(layers.of[target].saturating_sub(1));
        let (shared, course, owner) = if loops.leads_back[edge] {
            (&mut lanes.up_to[target], ways_back[target], target)
        } else if loops.is_local(graph, edge) {
            let owner = nesting.parent[target];
            (&mut lanes.down_to[target], Course::Down, owner)
        } else {
            (&mut None, Course::Down, source)
        };
        let lane = *shared.get_or_insert(lanes.all.len());
        if lane == lanes.all.len() {
            lanes.all.push(Lane {
                course,
                owner,
                target,
                first_edge: edge,
                last_layer,
            });
        }
        lanes.all[lane].last_layer = last_layer;
        lanes.of_edge[edge] = Some(lane);
    }
    lanes
}

/// For each loop header, the side on which fewer exits are in the way of its back edges.
fn ways_back(graph: &Adjacency, loops: &Loops) -> Vec<Course> {
    let mut surplus_on_left = vec![0; graph.node_count()];
    for (edge, header) in loops.leaves.iter().enumerate() {
        if let Some(header) = *header {
            surplus_on_left[header] += if graph.is_left_arm(edge) { 1 } else { -1 };
        }
    }
    let course = |surplus: i32| match surplus {
        1.. => Course::UpTheRight,
        _ => Course::UpTheLeft,
    };
    surplus_on_left.into_iter().map(course).collect()
}
