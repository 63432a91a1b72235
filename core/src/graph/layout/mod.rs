//! A stable layered layout: boxes in rows, joined by right-angled edges.
//!
//! ```text
//!         [ entry ]          layer 0
//!             |              channel 0
//!     +-->[ loop  ]          layer 1
//!     |     |   +----+       channel 1, with one track
//!     |   [ body  ]  |       layer 2, between two lanes
//!     +-------+ +----+
//!         [ exit  ]
//! ```
//!
//! Boxes sit in *layers*. An edge that passes a layer does so in a vertical *lane*, and edges run
//! sideways only on *tracks*, in the *channel* below each layer. So no edge can cross a box.
//!
//! Nothing here searches for fewer crossings. Every choice follows from the graph's structure and
//! from the order of each node's edges, which is why a small change to the graph is a small change
//! to the picture. The phases, each close to linear:
//!
//! 1. [`loops`] finds the edges that lead back, and the loops that they close.
//! 2. [`layers`] puts each node below its predecessors, and a loop's exits below the whole loop.
//! 3. [`nesting`] makes a tree of the nodes, and [`lanes`] gives long edges their lanes.
//! 4. [`columns`] packs each subtree as one rigid shape, which gives every x.
//! 5. [`ports`] chooses where edges meet boxes, and [`routes`] stacks the tracks, which gives every y.

mod columns;
mod lanes;
mod layers;
mod loops;
mod nesting;
mod outline;
mod ports;
mod routes;
mod spacing;
#[cfg(test)]
mod tests;

use petgraph::graph::DiGraph;

pub use self::spacing::Spacing;
use super::geometry::{Position, Rect};

/// The least room that a node needs.
#[derive(Clone, Copy, Debug)]
pub struct Size {
    pub width: i32,
    pub height: i32,
}

/// What to lay out: node sizes, and the width of each edge's label. Node 0 is the entry, and a
/// node's edges were added in the order in which they should leave it, from left to right.
pub type Sizes = DiGraph<Size, i32>;

/// Where everything goes, by node and edge index. The middle of the entry's top side is the
/// origin, so that growth on the left does not move the rest.
#[derive(Debug, PartialEq, Eq)]
pub struct Layout {
    pub boxes: Vec<Rect>,
    pub routes: Vec<Route>,
    /// By node: the header of the innermost loop around it, its own loop aside.
    pub enclosing_loops: Vec<Option<usize>>,
}

#[derive(Debug, PartialEq, Eq)]
pub struct Route {
    /// The start, each corner, and the end.
    pub points: Vec<Position>,
    pub label: Rect,
    pub leads_back: bool,
}

#[cfg(test)]
fn lay_out(sizes: &Sizes) -> Layout {
    lay_out_with_ports(sizes, vec![None; sizes.edge_count()], Spacing::ROOMY)
}

/// `fixed_ports` says for each edge where it must leave its source, if anywhere, as an x from the
/// middle of that box.
pub fn lay_out_with_ports(
    sizes: &Sizes,
    fixed_ports: Vec<Option<i32>>,
    spacing: Spacing,
) -> Layout {
    let graph = Adjacency::of(sizes);
    let loops = loops::find(&graph);
    let layers = layers::assign(&graph, &loops);
    let nesting = nesting::find(&graph, &loops, &layers);
    let lanes = lanes::assign(&graph, &loops, &layers, &nesting);
    let skeleton = Skeleton {
        widths: ports::box_widths(sizes, &graph, &fixed_ports, spacing),
        spacing,
        fixed_ports,
        heights: sizes.node_weights().map(|size| size.height).collect(),
        label_widths: sizes.edge_weights().copied().collect(),
        graph,
        loops,
        layers,
        nesting,
        lanes,
    };
    let columns = columns::assign(&skeleton);
    let nets = ports::connect(&skeleton, &columns);
    routes::finish(&skeleton, &columns, &nets)
}

type Node = usize;
type Edge = usize;

/// The graph with each node's edges in the order in which they were added; petgraph's own lists
/// run backwards.
struct Adjacency {
    source: Vec<Node>,
    target: Vec<Node>,
    outgoing: Vec<Vec<Edge>>,
    incoming: Vec<Vec<Edge>>,
}

impl Adjacency {
    fn of(sizes: &Sizes) -> Self {
        let mut graph = Adjacency {
            source: Vec::new(),
            target: Vec::new(),
            outgoing: vec![Vec::new(); sizes.node_count()],
            incoming: vec![Vec::new(); sizes.node_count()],
        };
        for (edge, ends) in sizes.raw_edges().iter().enumerate() {
            graph.source.push(ends.source().index());
            graph.target.push(ends.target().index());
            graph.outgoing[ends.source().index()].push(edge);
            graph.incoming[ends.target().index()].push(edge);
        }
        graph
    }

    fn node_count(&self) -> usize {
        self.outgoing.len()
    }

    fn edge_count(&self) -> usize {
        self.source.len()
    }

    /// The edge's place among those that leave its source.
    fn slot(&self, edge: Edge) -> usize {
        self.outgoing[self.source[edge]].partition_point(|&earlier| earlier < edge)
    }

    /// Whether the edge is the first of several that leave its source.
    fn is_left_arm(&self, edge: Edge) -> bool {
        matches!(self.outgoing[self.source[edge]][..], [first, _, ..] if first == edge)
    }
}

/// All that is settled before anything has coordinates.
struct Skeleton {
    spacing: Spacing,
    graph: Adjacency,
    widths: Vec<i32>,
    heights: Vec<i32>,
    label_widths: Vec<i32>,
    fixed_ports: Vec<Option<i32>>,
    loops: loops::Loops,
    layers: layers::Layers,
    nesting: nesting::Nesting,
    lanes: lanes::Lanes,
}
