//! A diagram with coordinates.

use petgraph::graph::DiGraph;
use serde::{Deserialize, Serialize};

use super::boxes::{self, text_width};
use super::layout::{Layout, Size, Spacing, lay_out_with_ports};
use super::{
    Diagram, Equation, Fold, Form, GraphEdge, GraphNode, LegendEntry, Position, Rect, Stage,
    packing,
};
use crate::trace::Token;

pub(super) type Graph = DiGraph<GraphNode, GraphEdge>;

pub(super) const PAGE_MARGIN: i32 = 10;

/// A graph that is laid out. The middle of the first node's top side is at the origin.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct Drawing {
    pub title: String,
    /// The function that its local names belong to, with the `@`.
    pub function: Option<String>,
    pub form: Form,
    /// Encloses everything, with a margin.
    pub bounds: Rect,
    pub nodes: Vec<DrawnNode>,
    pub edges: Vec<DrawnEdge>,
    /// What the picture shows, in a sentence or two. It may be empty.
    pub caption: Vec<Token>,
    pub legend: Vec<LegendEntry>,
    /// For an analysis that can be stepped through.
    pub stage: Option<Stage>,
    /// What the analysis computed last.
    pub equations: Vec<Equation>,
}

#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct DrawnNode {
    pub content: GraphNode,
    pub frame: Rect,
    /// The index of the node that it can be folded into: the header of its loop, or its parent in a tree.
    pub within: Option<usize>,
    /// For a node that others can be folded into.
    pub fold: Option<Fold>,
}

#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct DrawnEdge {
    pub content: GraphEdge,
    /// Indices among the drawing's nodes.
    pub source: usize,
    pub target: usize,
    /// It closes a loop.
    pub leads_back: bool,
    /// The start, each corner, and the end. A dependence is a curve, and its corner the control point.
    pub points: Vec<Position>,
    pub label_frame: Rect,
}

/// How to lay a diagram out.
#[derive(Clone, Copy)]
pub(super) struct Arrangement {
    pub is_tight: bool,
    /// Edges run from left to right. Records cannot be turned.
    pub is_turned: bool,
    /// The width and height that separate parts are packed to fill.
    pub pane: [i32; 2],
}

impl Diagram {
    pub fn draw(self) -> Drawing {
        self.arrange(Arrangement {
            is_tight: false,
            is_turned: false,
            pane: [1024, 768],
        })
    }

    pub(super) fn arrange(mut self, arrangement: Arrangement) -> Drawing {
        connect_fields(&mut self.graph);
        let layout = match self.form {
            Form::Memory => packing::lay_out_parts(&self.graph, arrangement),
            _ => lay_out(&self.graph, arrangement),
        };
        let within = match self.form {
            Form::Flow => layout.enclosing_loops,
            Form::Tree => parents(&self.graph),
            Form::Network | Form::Memory => vec![None; layout.boxes.len()],
        };
        let (nodes, edges) = self.graph.into_nodes_edges();
        let nodes = nodes.into_iter().zip(layout.boxes).zip(&within);
        let nodes = nodes.map(|((node, frame), &within)| DrawnNode {
            content: node.weight,
            frame,
            within,
            fold: None,
        });
        let edges = edges.into_iter().zip(layout.routes);
        let edges = edges.map(|(edge, route)| DrawnEdge {
            source: edge.source().index(),
            target: edge.target().index(),
            content: edge.weight,
            leads_back: route.leads_back,
            points: route.points,
            label_frame: route.label,
        });
        let (mut nodes, edges): (Vec<_>, Vec<_>) = (nodes.collect(), edges.collect());
        for head in within.into_iter().flatten() {
            nodes[head].fold = Some(Fold::Open);
        }
        let frames = nodes.iter().map(|node| node.frame);
        let bounds = frames.chain(edges.iter().map(DrawnEdge::bounds));
        Drawing {
            title: self.title,
            function: self.function,
            form: self.form,
            bounds: bounds.fold(Rect::default(), Rect::union).grown(PAGE_MARGIN),
            nodes,
            edges,
            caption: self.caption,
            legend: self.legend,
            stage: self.stage,
            equations: self.equations,
        }
    }
}

fn connect_fields(graph: &mut Graph) {
    for edge in graph.edge_indices() {
        let source = graph.raw_edges()[edge.index()].source();
        if let Some(port) = graph[edge].port {
            graph[source].fields[port].has_edge = true;
        }
    }
}

fn parents(tree: &Graph) -> Vec<Option<usize>> {
    let mut parents = vec![None; tree.node_count()];
    for edge in tree.raw_edges() {
        parents[edge.target().index()] = Some(edge.source().index());
    }
    parents
}

pub(super) fn lay_out(graph: &Graph, arrangement: Arrangement) -> Layout {
    let measure = |_, node: &GraphNode| boxes::measure(node, arrangement.is_tight);
    let sizes = graph.map(measure, |_, edge| text_width(&edge.label));
    let has_records = graph.node_weights().any(|node| !node.fields.is_empty());
    let spacing = match arrangement.is_tight {
        // A wire from a field must be seen to leave its record before it turns.
        true if has_records => Spacing {
            above_tracks: 8,
            ..Spacing::TIGHT
        },
        true => Spacing::TIGHT,
        false => Spacing::ROOMY,
    };
    if arrangement.is_turned {
        return lay_out_turned(&sizes, spacing);
    }
    let port = |edge: &petgraph::graph::Edge<GraphEdge>| {
        let width = sizes[edge.source()].width;
        let places = boxes::field_places(&graph[edge.source()].fields, width, 0);
        Some(places[edge.weight.port?].port.x - width / 2)
    };
    lay_out_with_ports(
        &sizes,
        graph.raw_edges().iter().map(port).collect(),
        spacing,
    )
}

/// The layout only runs downwards. So it is given every box turned, and its result is turned back.
fn lay_out_turned(sizes: &DiGraph<Size, i32>, spacing: Spacing) -> Layout {
    let turned = sizes.map(
        |_, size| Size {
            width: size.height,
            height: size.width,
        },
        |_, &label| label.min(spacing.label_height),
    );
    let spacing = Spacing {
        label_height: sizes.edge_weights().copied().max().unwrap_or(0),
        above_tracks: 2 * spacing.above_tracks,
        ..spacing
    };
    let mut layout = lay_out_with_ports(&turned, vec![None; sizes.edge_count()], spacing);
    layout.transform(Position::turned, Rect::turned);
    layout
}

impl Layout {
    pub(super) fn transform(
        &mut self,
        point: impl Fn(Position) -> Position,
        rect: impl Fn(Rect) -> Rect,
    ) {
        self.boxes.iter_mut().for_each(|it| *it = rect(*it));
        for route in &mut self.routes {
            route.points.iter_mut().for_each(|it| *it = point(*it));
            route.label = rect(route.label);
        }
    }
}

impl DrawnEdge {
    /// Encloses the line and the label.
    pub fn bounds(&self) -> Rect {
        let points = self.points.iter().copied().map(Rect::at);
        points.fold(self.label_frame, Rect::union)
    }
}
