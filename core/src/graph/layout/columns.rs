//! Gives each box and lane its x.
//!
//! From the bottom up, each node's subtree becomes one rigid shape. Its *parts* are the children's
//! shapes and the lanes that lead to them. Parts that share rows form a *band*: they are packed side
//! by side, in the order of the node's edges, and each band is centred under the node.
//!
//! ```text
//!             [ if ]
//!     [ then ]    [ else ]     one band: two subtrees, and the lane from `else` to `join`
//!     [ more ]        |
//!            [ join ]          another band
//! ```
//!
//! Since shapes are rigid, a change inside one arm never rearranges the other.

use std::mem::take;

use super::lanes::{Course, LaneId};
use super::outline::Outline;
use super::{Edge, Node, Skeleton};

/// The x of the middle of each box and lane.
pub struct Columns {
    pub of_node: Vec<i32>,
    pub of_lane: Vec<i32>,
}

pub fn assign(skeleton: &Skeleton) -> Columns {
    let Skeleton { layers, lanes, .. } = skeleton;
    let mut packer = Packer::new(skeleton);
    for &node in layers.top_down.iter().rev() {
        packer.pack_subtree(node);
    }
    packer.pack_roots();

    let mut columns = packer.offsets;
    for &node in &layers.top_down {
        let parent = skeleton.nesting.parent[node];
        if parent != node {
            columns.of_node[node] += columns.of_node[parent];
        }
    }
    for (x, lane) in columns.of_lane.iter_mut().zip(&lanes.all) {
        *x += columns.of_node[lane.owner];
    }
    columns
}

/// A child's subtree, a lane, or a subtree with its lane straight above it.
struct Part {
    child: Option<Node>,
    lane: Option<LaneId>,
    outline: Outline,
    rank: Rank,
}

/// Orders the parts of a band from left to right.
#[derive(Clone, Copy, Default, PartialEq, Eq, PartialOrd, Ord)]
struct Rank {
    /// Which of the parent's edges leads here, directly or through siblings.
    slot: usize,
    /// False for a part that hangs off the left arm of a branch inside a sibling.
    follows_sibling: bool,
    /// The layer that the edge to this part comes from.
    layer: usize,
}

struct Packer<'a> {
    skeleton: &'a Skeleton,
    /// Of a node from its parent, and of a lane from its owner.
    offsets: Columns,
    /// By node: the outline of its subtree, until its parent takes it.
    outlines: Vec<Outline>,
    ranks: Vec<Rank>,
    /// By node: the lanes that it owns and that lead down.
    lanes_below: Vec<Vec<LaneId>>,
    /// By node: an ancestor in the same finished shape, and the offset from it.
    anchors: Vec<(Node, i32)>,
    /// By node: it has an offset within the band that is being packed.
    in_band: Vec<bool>,
}

impl<'a> Packer<'a> {
    fn new(skeleton: &'a Skeleton) -> Self {
        let nodes = 0..skeleton.graph.node_count();
        let mut lanes_below = vec![Vec::new(); nodes.len()];
        for (id, lane) in skeleton.lanes.all.iter().enumerate() {
            if lane.course == Course::Down {
                lanes_below[lane.owner].push(id);
            }
        }
        Packer {
            skeleton,
            offsets: Columns {
                of_node: vec![0; nodes.len()],
                of_lane: vec![0; skeleton.lanes.all.len()],
            },
            outlines: nodes.clone().map(|_| Outline::default()).collect(),
            ranks: vec![Rank::default(); nodes.len()],
            lanes_below,
            in_band: vec![false; nodes.len()],
            anchors: nodes.map(|node| (node, 0)).collect(),
        }
    }

    fn pack_subtree(&mut self, node: Node) {
        let row = 2 * self.skeleton.layers.of[node];
        let reach = self.skeleton.widths[node] / 2 + self.skeleton.spacing.box_margin;
        let mut outline = Outline::rectangle(row..row + 1, reach);
        for band in into_bands(self.parts(node)) {
            let band = self.join_lanes_to_targets(band);
            outline.absorb(self.pack_band(band), 0);
        }
        if let Some(lane) = self.skeleton.lanes.up_to[node] {
            self.add_back_lane(lane, &mut outline);
        }
        for &child in &self.skeleton.nesting.children[node] {
            self.anchors[child] = (node, self.offsets.of_node[child]);
        }
        self.outlines[node] = outline;
    }

    /// Puts whatever the entry cannot reach to the right of it.
    fn pack_roots(&mut self) {
        let mut packed = Outline::default();
        for (node, &parent) in self.skeleton.nesting.parent.iter().enumerate() {
            if parent == node {
                let outline = take(&mut self.outlines[node]);
                self.offsets.of_node[node] = packed.clearance(&outline).unwrap_or(0);
                packed.absorb(outline, self.offsets.of_node[node]);
            }
        }
    }

    fn parts(&mut self, node: Node) -> Vec<Part> {
        let Skeleton { lanes, layers, .. } = self.skeleton;
        let mut parts = Vec::new();
        for &child in &self.skeleton.nesting.children[node] {
            // A part comes after all the siblings that lead to it, so that it can go between them.
            let edges = self.leading_edges(Some(child), lanes.down_to[child]);
            let ranks = edges.into_iter().map(|edge| self.rank(node, edge));
            let is_direct = layers.of[child] == layers.of[node] + 1;
            let rank = if is_direct { ranks.min() } else { ranks.max() };
            self.ranks[child] = rank.unwrap_or_default();
            parts.push(Part {
                child: Some(child),
                lane: None,
                outline: take(&mut self.outlines[child]),
                rank: self.ranks[child],
            });
        }
        for id in take(&mut self.lanes_below[node]) {
            let lane = &lanes.all[id];
            let first_layer = layers.of[self.skeleton.graph.source[lane.first_edge]];
            let rows = 2 * first_layer + 1..2 * lane.last_layer + 2;
            parts.push(Part {
                child: None,
                lane: Some(id),
                outline: Outline::rectangle(rows, self.skeleton.spacing.lane_margin),
                rank: self.rank(node, lane.first_edge),
            });
        }
        parts
    }

    /// The edges whose sources decide where a part goes.
    fn leading_edges(&self, child: Option<Node>, lane: Option<LaneId>) -> Vec<Edge> {
        let Skeleton { graph, loops, .. } = self.skeleton;
        if let Some(lane) = lane {
            return vec![self.skeleton.lanes.all[lane].first_edge];
        }
        let edges = child.iter().flat_map(|&child| &graph.incoming[child]);
        let local_edges = edges.filter(|&&edge| loops.is_local(graph, edge));
        local_edges.copied().collect()
    }

    fn rank(&mut self, parent: Node, edge: Edge) -> Rank {
        let graph = &self.skeleton.graph;
        let source = graph.source[edge];
        let layer = self.skeleton.layers.of[source];
        let (slot, follows_sibling) = if source == parent {
            (graph.slot(edge), true)
        } else {
            let (sibling, _) = self.locate(source);
            let has_lane = self.skeleton.lanes.of_edge[edge].is_some();
            let goes_left = has_lane && graph.is_left_arm(edge);
            (self.ranks[sibling].slot, !goes_left)
        };
        Rank {
            slot,
            follows_sibling,
            layer,
        }
    }

    /// Makes one part of a lane and its target where both are in the band, which saves two corners.
    fn join_lanes_to_targets(&self, band: Vec<Part>) -> Vec<Part> {
        let (mut lanes, mut parts): (Vec<_>, Vec<_>) =
            band.into_iter().partition(|part| part.child.is_none());
        lanes.sort_by_key(|part| part.lane);
        for part in &mut parts {
            let lane = part.child.and_then(|to| self.skeleton.lanes.down_to[to]);
            if let Ok(index) = lanes.binary_search_by_key(&lane, |part| part.lane) {
                part.lane = lane;
                part.outline.absorb(take(&mut lanes[index].outline), 0);
            }
        }
        lanes.retain(|lane| !lane.outline.rows().is_empty());
        parts.append(&mut lanes);
        parts
    }

    fn pack_band(&mut self, mut band: Vec<Part>) -> Outline {
        band.sort_by_key(|part| part.rank);
        let mut packed = Outline::default();
        let mut xs = Vec::new();
        for part in &mut band {
            let least = packed.clearance(&part.outline);
            let x = least.max(self.below_sources(part));
            let x = x.or(xs.last().copied()).unwrap_or(0);
            packed.absorb(take(&mut part.outline), x);
            self.place(part, x, true);
            xs.push(x);
        }
        let shift = self.centring_shift(&band, &xs);
        for (part, x) in band.iter().zip(xs) {
            self.place(part, x + shift, false);
        }
        packed.shift(shift);
        packed
    }

    fn place(&mut self, part: &Part, x: i32, in_band: bool) {
        if let Some(child) = part.child {
            self.offsets.of_node[child] = x;
            self.in_band[child] = in_band;
        }
        if let Some(lane) = part.lane {
            self.offsets.of_lane[lane] = x;
        }
    }

    /// The x midway between those of the part's sources that the band already holds.
    fn below_sources(&mut self, part: &Part) -> Option<i32> {
        let mut xs = Vec::new();
        for edge in self.leading_edges(part.child, part.lane) {
            let (sibling, offset) = self.locate(self.skeleton.graph.source[edge]);
            if self.in_band[sibling] {
                xs.push(self.offsets.of_node[sibling] + offset);
            }
        }
        midway(&xs)
    }

    /// The shift that centres the band's highest boxes, or if it has none its lanes, on x = 0.
    fn centring_shift(&self, band: &[Part], xs: &[i32]) -> i32 {
        let layer = |part: &Part| part.child.map(|child| self.skeleton.layers.of[child]);
        let top = band.iter().filter_map(layer).min();
        let heads = band.iter().zip(xs).filter(|(part, _)| layer(part) == top);
        let heads: Vec<i32> = heads.map(|(_, &x)| x).collect();
        -midway(&heads).unwrap_or(0)
    }

    /// Runs a loop's back lane along the outside of its header's shape.
    fn add_back_lane(&mut self, id: LaneId, outline: &mut Outline) {
        let lane = &self.skeleton.lanes.all[id];
        let rows = 2 * self.skeleton.layers.of[lane.target]..2 * lane.last_layer + 2;
        let strip = Outline::rectangle(rows, self.skeleton.spacing.back_lane_margin);
        let x = match lane.course {
            Course::UpTheRight => outline.clearance(&strip),
            _ => strip.clearance(outline).map(|distance| -distance),
        };
        self.offsets.of_lane[id] = x.unwrap_or(0);
        outline.absorb(strip, self.offsets.of_lane[id]);
    }

    /// The top node of the largest finished shape that holds `node`, and the offset from it.
    fn locate(&mut self, mut node: Node) -> (Node, i32) {
        let mut total = 0;
        while self.anchors[node].0 != node {
            // Skipping every other link on the way keeps later searches short.
            let (near, near_offset) = self.anchors[node];
            let (far, far_offset) = self.anchors[near];
            self.anchors[node] = (far, near_offset + far_offset);
            total += near_offset + far_offset;
            node = far;
        }
        (node, total)
    }
}

/// Splits parts into groups that share no row, from the top down.
fn into_bands(mut parts: Vec<Part>) -> Vec<Vec<Part>> {
    parts.sort_by_key(|part| part.outline.rows().start);
    let mut bands: Vec<Vec<Part>> = Vec::new();
    let mut end = 0;
    for part in parts {
        let rows = part.outline.rows();
        match bands.last_mut() {
            Some(band) if rows.start < end => band.push(part),
            _ => bands.push(vec![part]),
        }
        end = end.max(rows.end);
    }
    bands
}

fn midway(xs: &[i32]) -> Option<i32> {
    Some((xs.iter().min()? + xs.iter().max()?).div_euclid(2))
}
