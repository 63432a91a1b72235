//! Chooses where each edge leaves and enters its boxes.
//!
//! The bottom side of a box is shared out among the edges that leave it, in order, and the top
//! side among those that arrive. An edge may use any x in its share, so wherever the shares at its
//! two ends overlap, it is one straight line.

use std::ops::Range;

use super::columns::Columns;
use super::lanes::{Course, LaneId};
use super::{Adjacency, Edge, Node, Sizes, Skeleton, Spacing};

/// The part at each end of a share that stays free.
const SHARE_MARGIN: i32 = 4;
/// More arrivals than this at one box merge into a single arrow.
const MOST_ARROWS: usize = 4;
/// Upright stretches of different edges keep this far apart, if they can.
const ELBOW_ROOM: i32 = 6;

/// The lines in one channel that flow together into one lane or one arrow.
pub struct Net {
    /// The channel, by the layer above it.
    pub channel: usize,
    pub feeds: Vec<(Feed, Port)>,
    pub drain: Drain,
    pub drain_port: Port,
}

#[derive(Clone, Copy)]
pub enum Feed {
    /// An edge, where it leaves its source.
    Edge(Edge),
    /// A lane, where it ends.
    Lane(LaneId),
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Drain {
    Box,
    Lane(Course),
}

/// Where a line meets a channel, and how far that place may slide.
#[derive(Clone, Copy)]
pub struct Port {
    pub x: i32,
    least: i32,
    most: i32,
}

/// Widens boxes to fit the edges that leave them, with their labels. Widths come out even.
pub fn box_widths(
    sizes: &Sizes,
    graph: &Adjacency,
    fixed_ports: &[Option<i32>],
    spacing: Spacing,
) -> Vec<i32> {
    let width = |(node, edges): (Node, &Vec<Edge>)| {
        let share = |&edge: &Edge| spacing.share + sizes.raw_edges()[edge].weight;
        let sliding = edges.iter().filter(|&&edge| fixed_ports[edge].is_none());
        let needed = sliding.map(share).sum::<i32>().max(spacing.share) + 2 * spacing.corner;
        let width = sizes.raw_nodes()[node].weight.width.max(needed);
        width + width % 2
    };
    graph.outgoing.iter().enumerate().map(width).collect()
}

/// All nets, channel by channel, with their ports settled.
pub fn connect(skeleton: &Skeleton, columns: &Columns) -> Vec<Net> {
    let Skeleton { graph, layers, .. } = skeleton;
    let mut arrivals = vec![Vec::new(); graph.node_count()];
    let mut nets = Vec::new();
    for node in 0..graph.node_count() {
        for (edge, port) in departures(skeleton, columns, node) {
            let feed = (Feed::Edge(edge), port);
            match skeleton.lanes.of_edge[edge] {
                None => arrivals[graph.target[edge]].push(feed),
                Some(lane) => nets.push(Net {
                    channel: layers.of[node],
                    feeds: vec![feed],
                    drain: Drain::Lane(skeleton.lanes.all[lane].course),
                    drain_port: Port::fixed(columns.of_lane[lane]),
                }),
            }
        }
    }
    merge_nets_of_one_lane(&mut nets);
    for (id, lane) in skeleton.lanes.all.iter().enumerate() {
        if lane.course == Course::Down {
            arrivals[lane.target].push((Feed::Lane(id), Port::fixed(columns.of_lane[id])));
        }
    }
    for (node, feeds) in arrivals.into_iter().enumerate() {
        nets.extend(nets_into_box(skeleton, columns, node, feeds));
    }
    nets.sort_by_key(|net| net.channel);
    for channel in nets.chunk_by_mut(|one, other| one.channel == other.channel) {
        settle_drains(channel);
        settle_feeds(channel);
    }
    nets
}

/// The edges that leave a node. Those that lead back go on the outside, next to their lanes.
fn departures(skeleton: &Skeleton, columns: &Columns, node: Node) -> Vec<(Edge, Port)> {
    let lanes = &skeleton.lanes;
    let mut edges = skeleton.graph.outgoing[node].clone();
    edges.sort_by_key(|&edge| lanes.of_edge[edge].map_or(Course::Down, |id| lanes.all[id].course));
    let labels = edges.iter().map(|&edge| skeleton.label_widths[edge]);
    let labels: Vec<i32> = labels.collect();
    let ports = share_out(
        side(skeleton, columns, node),
        &labels,
        skeleton.spacing.share,
    );
    let settle = |(edge, port): (Edge, Port)| match skeleton.fixed_ports[edge] {
        Some(x) => (edge, Port::fixed(columns.of_node[node] + x)),
        None => (edge, port),
    };
    edges.into_iter().zip(ports).map(settle).collect()
}

fn merge_nets_of_one_lane(nets: &mut Vec<Net>) {
    let place = |net: &Net| (net.channel, net.drain_port.x);
    nets.sort_by_cached_key(place);
    nets.dedup_by(|later, earlier| {
        let same_lane = place(later) == place(earlier);
        if same_lane {
            earlier.feeds.append(&mut later.feeds);
        }
        same_lane
    });
}

fn nets_into_box(
    skeleton: &Skeleton,
    columns: &Columns,
    node: Node,
    mut feeds: Vec<(Feed, Port)>,
) -> Vec<Net> {
    if feeds.is_empty() {
        return Vec::new();
    }
    feeds.sort_by_key(|(_, port)| port.x);
    let side = side(skeleton, columns, node);
    let share = skeleton.spacing.share;
    let fits = feeds.len() <= MOST_ARROWS.min(side.len() / share as usize);
    let (arrows, ports) = match fits {
        true => (feeds.chunks(1), share_among_arrivals(side, &feeds, share)),
        false => (feeds.chunks(feeds.len()), share_out(side, &[0], share)),
    };
    let net = |(feeds, drain_port): (&[(Feed, Port)], Port)| Net {
        channel: skeleton.layers.of[node] - 1,
        feeds: feeds.to_vec(),
        drain: Drain::Box,
        drain_port,
    };
    arrows.zip(ports).map(net).collect()
}

/// The xs of a box's top and bottom side that ports may use.
fn side(skeleton: &Skeleton, columns: &Columns, node: Node) -> Range<i32> {
    let reach = skeleton.widths[node] / 2 - skeleton.spacing.corner;
    columns.of_node[node] - reach..columns.of_node[node] + reach
}

/// A lane that ends above the box gets the port straight below it, if the other feeds fit around.
fn share_among_arrivals(mut side: Range<i32>, feeds: &[(Feed, Port)], share: i32) -> Vec<Port> {
    let mut ports = Vec::new();
    for (index, (feed, port)) in feeds.iter().enumerate() {
        let (before, after) = (index - ports.len(), feeds.len() - index - 1);
        let (left, right) = (port.x - share / 2, port.x + share / 2);
        let has_room =
            left - side.start >= before as i32 * share && side.end - right >= after as i32 * share;
        if matches!(feed, Feed::Lane(_)) && has_room {
            ports.extend(share_out(side.start..left, &vec![0; before], share));
            ports.push(*port);
            side.start = right;
        }
    }
    ports.extend(share_out(side, &vec![0; feeds.len() - ports.len()], share));
    ports
}

/// Shares out a side among ports, each of which has a label of the given width to its right.
fn share_out(side: Range<i32>, labels: &[i32], share: i32) -> Vec<Port> {
    let needed: i32 = labels.iter().map(|label| share + label).sum();
    let (surplus, count) = (side.end - side.start - needed, labels.len().max(1) as i32);
    let spare = surplus / count;
    let mut left = side.start + surplus % count / 2;
    let mut ports = Vec::new();
    for label in labels {
        let right = left + share + label + spare;
        let (least, most) = (left + SHARE_MARGIN, right - SHARE_MARGIN - label);
        let x = (left + right).div_euclid(2).clamp(least, most.max(least));
        ports.push(Port { x, least, most });
        left = right;
    }
    ports
}

/// Slides each arrow under its feed, or else out from under the lanes that end in the channel.
fn settle_drains(channel: &mut [Net]) {
    let mut lanes_from_above = Vec::new();
    for net in channel.iter() {
        let lanes = net
            .feeds
            .iter()
            .filter(|(feed, _)| matches!(feed, Feed::Lane(_)));
        lanes_from_above.extend(lanes.map(|(_, port)| port.x));
        if net.turns_back() {
            lanes_from_above.push(net.drain_port.x);
        }
    }
    lanes_from_above.sort_unstable();
    for net in channel.iter_mut().filter(|net| net.drain == Drain::Box) {
        let drain = net.drain_port;
        let straight = match net.feeds[..] {
            [(_, only)] => drain.meet(only),
            _ => Some(drain.x).filter(|&x| net.feeds.iter().any(|(_, port)| port.allows(x))),
        };
        net.drain_port.x = straight.unwrap_or_else(|| drain.dodge(&lanes_from_above));
    }
}

/// Slides each feed over its drain, or else away from the drains of other nets.
fn settle_feeds(channel: &mut [Net]) {
    let mut drains: Vec<i32> = channel.iter().map(|net| net.drain_port.x).collect();
    drains.sort_unstable();
    for net in channel {
        let drain = net.drain_port.x;
        for (_, port) in &mut net.feeds {
            port.x = if port.allows(drain) {
                drain
            } else {
                port.dodge(&drains)
            };
        }
    }
}

impl Net {
    pub fn turns_back(&self) -> bool {
        !matches!(self.drain, Drain::Box | Drain::Lane(Course::Down))
    }
}

impl Port {
    fn fixed(x: i32) -> Port {
        Port {
            x,
            least: x,
            most: x,
        }
    }

    fn allows(self, x: i32) -> bool {
        (self.least..=self.most).contains(&x)
    }

    /// An x that both ports allow, if possible the one that either prefers.
    fn meet(self, other: Port) -> Option<i32> {
        let middle = (self.least.max(other.least) + self.most.min(other.most)).div_euclid(2);
        let candidates = [self.x, other.x, middle];
        candidates
            .into_iter()
            .find(|&x| self.allows(x) && other.allows(x))
    }

    /// An x near the preferred one that keeps clear of the sorted `obstacles`.
    fn dodge(self, obstacles: &[i32]) -> i32 {
        let crowding = |&x: &i32| {
            let next = obstacles.partition_point(|&obstacle| obstacle < x);
            let neighbours = obstacles[next.saturating_sub(1)..].iter().take(2);
            let closeness = neighbours.map(|obstacle| ELBOW_ROOM - (obstacle - x).abs());
            closeness.fold(0, i32::max)
        };
        let nudges = [0, 1, -1, 2, -2, 4, -4].map(|steps| steps * ELBOW_ROOM / 2);
        let candidates = nudges.map(|nudge| (self.x + nudge).clamp(self.least, self.most));
        candidates
            .into_iter()
            .min_by_key(crowding)
            .unwrap_or(self.x)
    }
}
