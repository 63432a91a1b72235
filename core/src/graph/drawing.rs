//! A diagram with coordinates, and the measurements that the page and the SVG writer share.
//!
//! The core cannot measure text, so all of it is set in a monospace font of a known size.

use std::fmt::Write;

use serde::{Deserialize, Serialize};

use super::layout::{Size, lay_out_with_ports};
use super::{
    Diagram, GraphEdge, GraphField, GraphLine, GraphNode, LegendEntry, Position, Rect, Stage,
};
use crate::trace::Token;

/// The advance of common monospace fonts at 12 and at 11 pixels, in tenths of a pixel.
const TEXT_ADVANCE: usize = 73;
const LABEL_ADVANCE: usize = 67;
const TITLE_HEIGHT: i32 = 22;
const LINE_HEIGHT: i32 = 16;
/// A field has its name, its detail, and room for its port.
const FIELD_HEIGHT: i32 = 2 * LINE_HEIGHT + 2 * PADDING;
const LEAST_FIELD_WIDTH: i32 = 40;
/// Above the first line and below the last; twice that follows the longest.
const PADDING: i32 = 4;
/// Between a title and its badge.
const BADGE_GAP: i32 = 12;
const LEAST_WIDTH: i32 = 64;
/// Widths are multiples of this, so that most edits to a line leave its box as it was.
const WIDTH_STEP: u32 = 16;
const PAGE_MARGIN: i32 = 12;
const CORNER_RADIUS: i32 = 7;
const MOST_CORNERS: usize = 4;
const ARROW_LENGTH: i32 = 9;
const ARROW_HALF_WIDTH: i32 = 5;

/// A graph that is laid out. The middle of the first node's top side is at the origin.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct Drawing {
    pub title: String,
    /// The function that its local names belong to, with the `@`.
    pub function: Option<String>,
    /// Encloses everything, with a margin.
    pub bounds: Rect,
    pub nodes: Vec<DrawnNode>,
    pub edges: Vec<DrawnEdge>,
    /// What the picture shows, in a sentence or two. It may be empty.
    pub caption: Vec<Token>,
    pub legend: Vec<LegendEntry>,
    /// For an analysis that can be stepped through.
    pub stage: Option<Stage>,
}

#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct DrawnNode {
    pub content: GraphNode,
    pub frame: Rect,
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
    /// The start, each corner, and the end.
    pub points: Vec<Position>,
    pub label_frame: Rect,
}

impl Diagram {
    pub fn draw(self) -> Drawing {
        let sizes = self
            .graph
            .map(|_, node| measure(node), |_, edge| label_width(&edge.label));
        let port = |edge: &petgraph::graph::Edge<GraphEdge>| {
            let width = sizes[edge.source()].width;
            let (x, field_width) =
                field_span(&self.graph[edge.source()].fields, width, edge.weight.port?)?;
            Some(x + field_width / 2 - width / 2)
        };
        let layout = lay_out_with_ports(&sizes, self.graph.raw_edges().iter().map(port).collect());
        let (nodes, edges) = self.graph.into_nodes_edges();
        let nodes = nodes.into_iter().zip(layout.boxes);
        let nodes = nodes.map(|(node, frame)| DrawnNode {
            content: node.weight,
            frame,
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
        let (nodes, edges): (Vec<_>, Vec<_>) = (nodes.collect(), edges.collect());
        let frames = nodes.iter().map(|node| node.frame);
        let bounds = frames.chain(edges.iter().map(DrawnEdge::bounds));
        Drawing {
            title: self.title,
            function: self.function,
            bounds: bounds.fold(Rect::default(), Rect::union).grown(PAGE_MARGIN),
            nodes,
            edges,
            caption: self.caption,
            legend: self.legend,
            stage: self.stage,
        }
    }
}

fn measure(node: &GraphNode) -> Size {
    let line_width =
        |line: &GraphLine| text_width(line.text().trim_end(), TEXT_ADVANCE) + 2 * PADDING;
    let badge_width = match label_width(&node.badge) {
        0 => DrawnNode::INDENT,
        width => BADGE_GAP + width + 2 * PADDING,
    };
    let title_width = text_width(&node.title, TEXT_ADVANCE) + badge_width;
    let widest = node
        .lines
        .iter()
        .map(line_width)
        .fold(title_width, i32::max);
    let least_width = node
        .fields
        .iter()
        .map(field_width)
        .sum::<i32>()
        .max(LEAST_WIDTH);
    let width = (DrawnNode::INDENT + widest).max(least_width).unsigned_abs();
    let lines_height = match node.lines.len() {
        0 => 0,
        count => count as i32 * LINE_HEIGHT + 2 * PADDING,
    };
    let fields_height = if node.fields.is_empty() {
        0
    } else {
        FIELD_HEIGHT
    };
    let body_height = (lines_height + fields_height).max(PADDING);
    Size {
        width: width.next_multiple_of(WIDTH_STEP) as i32,
        height: TITLE_HEIGHT + body_height,
    }
}

fn field_width(field: &GraphField) -> i32 {
    let text = text_width(&field.name, TEXT_ADVANCE).max(label_width(&field.detail));
    (text + 3 * PADDING).max(LEAST_FIELD_WIDTH)
}

/// Where a field begins and how wide it is, when the fields are stretched to fill `width`.
fn field_span(fields: &[GraphField], width: i32, index: usize) -> Option<(i32, i32)> {
    let needed = |fields: &[GraphField]| fields.iter().map(field_width).map(i64::from).sum::<i64>();
    let border = |index| {
        Some((needed(fields.get(..index)?) * i64::from(width)).checked_div(needed(fields))? as i32)
    };
    Some((border(index)?, border(index + 1)? - border(index)?))
}

/// Of the small text on edges, in badges and in legends.
pub(super) fn label_width(text: &str) -> i32 {
    text_width(text, LABEL_ADVANCE)
}

fn text_width(text: &str, advance: usize) -> i32 {
    (text.chars().count() * advance).div_ceil(10) as i32
}

impl DrawnNode {
    /// From the frame's left side to the text. A mark's sign goes in the middle of that margin.
    pub const INDENT: i32 = 14;

    /// Where the title goes, from the frame's top left corner. Alone, it has the whole frame.
    pub fn title_row(&self) -> Rect {
        let alone = self.content.lines.is_empty() && self.content.fields.is_empty();
        self.row(
            0,
            if alone {
                self.frame.height
            } else {
                TITLE_HEIGHT
            },
        )
    }

    /// Where the title and the badge begin, from the frame's left side. A title alone is centred.
    pub fn title_and_badge_x(&self) -> [i32; 2] {
        let GraphNode {
            title,
            badge,
            lines,
            ..
        } = &self.content;
        let title_x = match lines.is_empty() && badge.is_empty() {
            true => (self.frame.width - text_width(title, TEXT_ADVANCE)) / 2,
            false => Self::INDENT,
        };
        [title_x, self.frame.width - 2 * PADDING - label_width(badge)]
    }

    /// Where a line goes, from the frame's top left corner.
    pub fn line_row(&self, index: usize) -> Rect {
        self.row(
            TITLE_HEIGHT + PADDING + index as i32 * LINE_HEIGHT,
            LINE_HEIGHT,
        )
    }

    /// Where a field goes, from the frame's top left corner: its box, its name and its detail.
    pub fn field_boxes(&self, index: usize) -> [Rect; 3] {
        let (x, width) =
            field_span(&self.content.fields, self.frame.width, index).unwrap_or_default();
        let top = self.frame.height - FIELD_HEIGHT;
        let part = |y, height| Rect {
            x,
            y,
            width,
            height,
        };
        [
            part(top, FIELD_HEIGHT),
            part(top + PADDING / 2, LINE_HEIGHT),
            part(top + PADDING / 2 + LINE_HEIGHT, LINE_HEIGHT),
        ]
    }

    fn row(&self, y: i32, height: i32) -> Rect {
        Rect {
            x: 0,
            y,
            width: self.frame.width,
            height,
        }
    }
}

impl DrawnEdge {
    /// Encloses the line and the label.
    pub fn bounds(&self) -> Rect {
        let points = self.points.iter().copied().map(Rect::at);
        points.fold(self.label_frame, Rect::union)
    }

    /// SVG path data for the line, up to its arrowhead, with rounded corners.
    ///
    /// Every path has the same commands, since only then can a browser animate one into another.
    pub fn line_path(&self) -> String {
        let [start, before_tip, tip] = self.ends();
        let end = towards(tip, before_tip, ARROW_LENGTH - 1);
        let mut path = format!("M{} {}", start.x, start.y);
        let mut corners = self.points.windows(3).map(rounded_corner);
        for _ in 0..MOST_CORNERS {
            let [enter, corner, leave] = corners.next().unwrap_or([end; 3]);
            let _ = write!(path, "L{} {}", enter.x, enter.y);
            let _ = write!(path, "Q{} {} {} {}", corner.x, corner.y, leave.x, leave.y);
        }
        path + &format!("L{} {}", end.x, end.y)
    }

    /// Where it leaves a field, if it does.
    pub fn port(&self) -> Option<Position> {
        self.content.port.and(self.points.first().copied())
    }

    /// SVG path data for the arrowhead.
    pub fn arrow_path(&self) -> String {
        let [_, before_tip, tip] = self.ends();
        let base = towards(tip, before_tip, ARROW_LENGTH);
        let across = ARROW_HALF_WIDTH * (tip.y - base.y).signum();
        let down = ARROW_HALF_WIDTH * (tip.x - base.x).signum();
        let one = format!("{} {}", base.x - across, base.y - down);
        let other = format!("{} {}", base.x + across, base.y + down);
        format!("M{} {}L{one}L{other}Z", tip.x, tip.y)
    }

    /// The first point and the last two.
    fn ends(&self) -> [Position; 3] {
        match self.points[..] {
            [start, tip] => [start, start, tip],
            [start, .., before_tip, tip] => [start, before_tip, tip],
            _ => [Position::default(); 3],
        }
    }
}

/// Where the curve around the middle one of three points begins, that point, and where it ends.
fn rounded_corner(points: &[Position]) -> [Position; 3] {
    let corner = points[1];
    let length = |to: Position| (to.x - corner.x).abs() + (to.y - corner.y).abs();
    let radius = CORNER_RADIUS.min(length(points[0]).min(length(points[2])) / 2);
    [points[0], corner, points[2]].map(|point| towards(corner, point, radius))
}

fn towards(from: Position, to: Position, distance: i32) -> Position {
    Position::new(
        from.x + (to.x - from.x).signum() * distance,
        from.y + (to.y - from.y).signum() * distance,
    )
}
