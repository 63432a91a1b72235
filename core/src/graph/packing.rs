//! Lays out each connected part of a graph alone, and packs the parts to the shape of a pane.

use std::cmp::Reverse;

use indexmap::IndexMap;
use petgraph::graph::NodeIndex;
use petgraph::unionfind::UnionFind;

use super::drawing::{Arrangement, Graph, lay_out};
use super::layout::Layout;
use super::{Position, Rect, Tag};

/// The room around each part.
const MARGIN: i32 = 8;
/// The widths that are tried, in percent of what parts that left no gaps would need.
const WIDTHS: [i64; 6] = [85, 100, 115, 135, 160, 200];

/// The indices of its nodes and edges in the whole graph, in order.
#[derive(Default)]
struct Part {
    nodes: Vec<usize>,
    edges: Vec<usize>,
}

pub fn lay_out_parts(graph: &Graph, arrangement: Arrangement) -> Layout {
    let parts = parts(graph);
    let layouts: Vec<Layout> = parts
        .iter()
        .map(|part| lay_out(&part.graph(graph), arrangement))
        .collect();
    let sizes: Vec<Rect> = layouts.iter().map(bounds).collect();
    let places = best_packing(&sizes, arrangement.pane);

    let (mut boxes, mut routes) = (Vec::new(), Vec::new());
    for (((part, mut layout), size), place) in parts.into_iter().zip(layouts).zip(sizes).zip(places)
    {
        shift(
            &mut layout,
            Position::new(place.x - size.x, place.y - size.y),
        );
        boxes.extend(part.nodes.into_iter().zip(layout.boxes));
        routes.extend(part.edges.into_iter().zip(layout.routes));
    }
    let mut whole = Layout {
        boxes: in_order(boxes),
        routes: in_order(routes),
        enclosing_loops: Vec::new(),
    };
    if let Some(&first) = whole.boxes.first() {
        shift(
            &mut whole,
            Position::new(-first.x - first.width / 2, -first.y),
        );
    }
    whole
}

fn in_order<T>(mut numbered: Vec<(usize, T)>) -> Vec<T> {
    numbered.sort_by_key(|&(index, _)| index);
    numbered.into_iter().map(|(_, item)| item).collect()
}

fn shift(layout: &mut Layout, by: Position) {
    layout.transform(|point| point.moved(by), |rect| rect.moved(by));
}

fn bounds(layout: &Layout) -> Rect {
    let points = layout.routes.iter().flat_map(|route| &route.points);
    let labels = layout.routes.iter().map(|route| route.label);
    let all = points
        .map(|&point| Rect::at(point))
        .chain(labels)
        .chain(layout.boxes.iter().copied());
    all.fold(Rect::default(), Rect::union).grown(MARGIN)
}

/// Those with the most heap nodes come first.
fn parts(graph: &Graph) -> Vec<Part> {
    let mut sets = UnionFind::new(graph.node_count());
    for edge in graph.raw_edges() {
        sets.union(edge.source().index(), edge.target().index());
    }
    let mut parts = IndexMap::<usize, Part>::new();
    for node in 0..graph.node_count() {
        parts.entry(sets.find(node)).or_default().nodes.push(node);
    }
    for (index, edge) in graph.raw_edges().iter().enumerate() {
        parts[&sets.find(edge.source().index())].edges.push(index);
    }
    let mut parts: Vec<Part> = parts.into_values().collect();
    parts.sort_by_cached_key(|part| {
        let tags = part
            .nodes
            .iter()
            .flat_map(|&node| &graph[NodeIndex::new(node)].tags);
        Reverse(tags.filter(|tag| matches!(tag, Tag::Structure(_))).count())
    });
    parts
}

impl Part {
    fn graph(&self, whole: &Graph) -> Graph {
        let mut graph = Graph::new();
        for &node in &self.nodes {
            graph.add_node(whole[NodeIndex::new(node)].clone());
        }
        let here =
            |node: NodeIndex| NodeIndex::new(self.nodes.partition_point(|&it| it < node.index()));
        for edge in self.edges.iter().map(|&index| &whole.raw_edges()[index]) {
            graph.add_edge(
                here(edge.source()),
                here(edge.target()),
                edge.weight.clone(),
            );
        }
        graph
    }
}

/// The packing that can be shown largest in the pane.
fn best_packing(sizes: &[Rect], pane: [i32; 2]) -> Vec<Rect> {
    let [pane_width, pane_height] = pane.map(|length| i64::from(length.max(1)));
    let area: i64 = sizes
        .iter()
        .map(|it| i64::from(it.width) * i64::from(it.height))
        .sum();
    let ideal = (area * pane_width / pane_height).isqrt();
    let widths = WIDTHS
        .map(|percent| ideal * percent / 100)
        .into_iter()
        .chain([pane_width]);
    let overflow = |places: &Vec<Rect>| {
        let all = places.iter().copied().fold(Rect::default(), Rect::union);
        (i64::from(all.width) * pane_height).max(i64::from(all.height) * pane_width)
    };
    let packings = widths.map(|width| pack(sizes, width as i32));
    packings.min_by_key(overflow).unwrap_or_default()
}

/// Puts each part in turn as high as it can go, and then as far left.
fn pack(sizes: &[Rect], width: i32) -> Vec<Rect> {
    let width = sizes.iter().map(|size| size.width).fold(width, i32::max);
    let mut placed: Vec<Rect> = Vec::new();
    for &size in sizes {
        let at = |x: i32| {
            let above = placed
                .iter()
                .filter(|it| it.x < x + size.width && x < it.right());
            let y = above.map(|it| it.bottom()).max().unwrap_or(0);
            Rect { x, y, ..size }
        };
        let lefts = placed
            .iter()
            .map(|it| it.right())
            .filter(|x| x + size.width <= width);
        let best = lefts.chain([0]).map(at).min_by_key(|it| (it.y, it.x));
        placed.extend(best);
    }
    placed
}
