//! Stacks the sideways stretches of edges on tracks, which fixes the height of each channel and so
//! every y, and then traces each edge.

use std::collections::BTreeMap;

use super::columns::Columns;
use super::ports::{Feed, Net};
use super::{Edge, Layout, Route, Skeleton, Spacing};
use crate::graph::geometry::{Position, Rect};

/// The least distance between two nets on one track.
const TRACK_GAP: i32 = 8;
/// How far below its top a back edge enters the side of a box.
const SIDE_ENTRY: i32 = 11;

/// A passage through a channel: down at `from`, along the track at `y`, and on at `to`.
#[derive(Clone, Copy, Default)]
struct Jog {
    from: i32,
    y: i32,
    to: i32,
}

pub fn finish(skeleton: &Skeleton, columns: &Columns, nets: &[Net]) -> Layout {
    let (layers, spacing) = (&skeleton.layers, skeleton.spacing);
    let mut layer_heights = vec![0; layers.count];
    for (&layer, &height) in layers.of.iter().zip(&skeleton.heights) {
        layer_heights[layer] = height.max(layer_heights[layer]);
    }

    let mut edge_jogs = vec![Jog::default(); skeleton.graph.edge_count()];
    let mut lane_jogs = vec![Jog::default(); skeleton.lanes.all.len()];
    let mut tops = vec![0];
    let mut remaining = nets;
    for (layer, height) in layer_heights.into_iter().enumerate() {
        let channel;
        (channel, remaining) =
            remaining.split_at(remaining.partition_point(|net| net.channel == layer));
        let first_track = tops[layer] + height + room_above_tracks(skeleton, channel);
        let mut last_track = first_track;
        for (net, track) in assign_tracks(channel) {
            let y = first_track + track * spacing.track_pitch;
            last_track = last_track.max(y);
            for (feed, port) in &net.feeds {
                let (from, to) = (port.x, net.drain_port.x);
                match *feed {
                    Feed::Edge(edge) => edge_jogs[edge] = Jog { from, y, to },
                    Feed::Lane(lane) => lane_jogs[lane] = Jog { from, y, to },
                }
            }
        }
        tops.push(last_track + spacing.below_tracks);
    }

    let frame = |node: usize| Rect {
        x: columns.of_node[node] - skeleton.widths[node] / 2,
        y: tops[layers.of[node]],
        width: skeleton.widths[node],
        height: skeleton.heights[node],
    };
    let boxes: Vec<Rect> = (0..skeleton.graph.node_count()).map(frame).collect();
    let route = |(edge, &jog)| trace(skeleton, &boxes, edge, jog, &lane_jogs);
    let routes = edge_jogs.iter().enumerate().map(route).collect();
    Layout {
        boxes,
        routes,
        enclosing_loops: skeleton.loops.enclosing.clone(),
    }
}

/// Labels go between the boxes and the first track.
fn room_above_tracks(skeleton: &Skeleton, channel: &[Net]) -> i32 {
    let Spacing {
        above_tracks,
        label_height,
        ..
    } = skeleton.spacing;
    let mut feeds = channel.iter().flat_map(|net| &net.feeds);
    match feeds
        .any(|(feed, _)| matches!(*feed, Feed::Edge(edge) if skeleton.label_widths[edge] > 0))
    {
        true => above_tracks.max(label_height + 2),
        false => above_tracks,
    }
}

/// Gives each net the highest track that is below those of all earlier nets in its way.
fn assign_tracks(channel: &[Net]) -> Vec<(&Net, i32)> {
    let mut nets: Vec<&Net> = channel.iter().collect();
    nets.sort_by_cached_key(|net| stacking_order(net));
    // From each x up to the next one in the map, the first track that is still free.
    let mut free = BTreeMap::from([(i32::MIN, 0)]);
    let mut tracks = Vec::new();
    for net in nets {
        let (left, right) = span(net);
        if left == right {
            tracks.push((net, 0));
            continue;
        }
        let end = right + TRACK_GAP;
        let free_at = |x: i32| free.range(..=x).next_back().map_or(0, |(_, &track)| track);
        let (mut track, free_at_end) = (free_at(left), free_at(end));
        while let Some((&x, &first_free)) = free.range(left..end).next() {
            track = track.max(first_free);
            free.remove(&x);
        }
        free.insert(left, track + 1);
        free.insert(end, free_at_end);
        tracks.push((net, track));
    }
    tracks
}

/// Orders nets from the top track down, such that those that run the same way do not cross: the
/// one that starts furthest ahead turns first.
fn stacking_order(net: &Net) -> (u8, i32) {
    let (left, right) = span(net);
    match net.drain_port.x {
        _ if net.turns_back() => (0, right - left),
        x if x == left => (1, right),
        x if x == right => (2, -left),
        _ => (3, right - left),
    }
}

fn span(net: &Net) -> (i32, i32) {
    let xs = net.feeds.iter().map(|(_, port)| port.x);
    let drain = net.drain_port.x;
    (xs.clone().fold(drain, i32::min), xs.fold(drain, i32::max))
}

fn trace(skeleton: &Skeleton, boxes: &[Rect], edge: Edge, jog: Jog, lane_jogs: &[Jog]) -> Route {
    let source = boxes[skeleton.graph.source[edge]];
    let target = boxes[skeleton.graph.target[edge]];
    let leads_back = skeleton.loops.leads_back[edge];
    let mut points = vec![Position::new(jog.from, source.bottom())];
    points.extend(jog.corners());
    match skeleton.lanes.of_edge[edge] {
        None => points.push(Position::new(jog.to, target.y)),
        Some(_) if leads_back => {
            let y = target.y + SIDE_ENTRY.min(target.height / 2);
            let side = jog.to.clamp(target.x, target.right());
            points.extend([Position::new(jog.to, y), Position::new(side, y)]);
        }
        Some(lane) => {
            points.extend(lane_jogs[lane].corners());
            points.push(Position::new(lane_jogs[lane].to, target.y));
        }
    }
    let label = Rect {
        x: jog.from + skeleton.spacing.label_indent,
        y: source.bottom() + 1,
        width: skeleton.label_widths[edge],
        height: skeleton.spacing.label_height,
    };
    Route {
        points,
        label,
        leads_back,
    }
}

impl Jog {
    fn corners(self) -> impl Iterator<Item = Position> {
        let corners = [self.from, self.to].map(|x| Position::new(x, self.y));
        corners.into_iter().filter(move |_| self.from != self.to)
    }
}
