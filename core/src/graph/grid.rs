//! Diagrams whose nodes have fixed places in rows and columns, such as the iterations of a loop nest.
//!
//! An edge is straight, unless it must bend around a node or away from another edge.

use rustc_hash::FxHashMap;

use super::boxes;
use super::drawing::PAGE_MARGIN;
use super::{Diagram, Drawing, DrawnEdge, DrawnNode, Position, Rect};

const COLUMN_GAP: i32 = 24;
const ROW_GAP: i32 = 26;
/// How far a curve stays from the nodes that it passes, and from the next curve.
const CLEARANCE: i32 = 7;

impl Diagram {
    /// `cells` has each node's row and column.
    pub fn draw_on_grid(self, cells: &[(i32, i32)]) -> Drawing {
        let sizes = || self.graph.node_weights().map(|it| boxes::measure(it, true));
        let width = sizes().map(|size| size.width).max().unwrap_or(0);
        let height = sizes().map(|size| size.height).max().unwrap_or(0);
        let frame = |&(row, column): &(i32, i32)| {
            let corner = Position::new(column * (width + COLUMN_GAP), row * (height + ROW_GAP));
            Rect::new(corner, width, height)
        };
        let frames: Vec<Rect> = cells.iter().map(frame).collect();
        let mut bounds = frames.iter().copied().fold(Rect::default(), Rect::union);

        let (nodes, edges) = self.graph.into_nodes_edges();
        let mut twins = FxHashMap::<[usize; 2], i32>::default();
        let mut drawn_edges = Vec::new();
        for edge in edges {
            let (source, target) = (edge.source().index(), edge.target().index());
            let earlier = twins.entry([source, target]).or_default();
            let points = route(&frames, frames[source], frames[target], *earlier);
            *earlier += 1;
            let apex = halfway(halfway(points[0], points[2]), points[1]);
            bounds = bounds.union(Rect::at(apex));
            drawn_edges.push(DrawnEdge {
                content: edge.weight,
                source,
                target,
                leads_back: false,
                points: points.to_vec(),
                label_frame: Rect::at(apex),
            });
        }
        let nodes = nodes.into_iter().zip(frames);
        let nodes = nodes.map(|(node, frame)| DrawnNode {
            content: node.weight,
            frame,
            within: None,
            fold: None,
        });
        Drawing {
            title: self.title,
            function: self.function,
            form: self.form,
            bounds: bounds.grown(PAGE_MARGIN),
            nodes: nodes.collect(),
            edges: drawn_edges,
            caption: self.caption,
            legend: self.legend,
            stage: self.stage,
            equations: self.equations,
        }
    }
}

/// The start, the control point and the end of a curve. `twins` others join the same two nodes.
fn route(frames: &[Rect], source: Rect, target: Rect, twins: i32) -> [Position; 3] {
    let (from, to) = (centre(source), centre(target));
    let (across, down, length) = (to.x - from.x, to.y - from.y, from.distance(to).max(1));
    // A flat line to the next row stays in the gap between the rows.
    if twins == 0 && down.abs() == source.height + ROW_GAP && across.abs() > 2 * down.abs() {
        let start = border(source, Position::new(from.x, to.y));
        let end = border(target, Position::new(to.x, from.y));
        return [start, halfway(start, end), end];
    }
    let is_in_the_way = |frame: &Rect| {
        let at = centre(*frame);
        let is_on_line = (at.x - from.x) * down == (at.y - from.y) * across;
        is_on_line && (1..length).contains(&from.distance(at).max(to.distance(at)))
    };
    let obstacles = frames.iter().filter(|it| is_in_the_way(it)).count() as i32;
    let half_of_node = (source.width * down.abs() + source.height * across.abs()) / (2 * length);
    let bulge = half_of_node * obstacles.min(1) + CLEARANCE * (obstacles + twins);
    // A curve goes only half of the way to its control point.
    let aside = Position::new(2 * bulge * down / length, -2 * bulge * across / length);
    let control = halfway(from, to).moved(aside);
    [border(source, control), control, border(target, control)]
}

/// Where the line from a frame's centre to a point leaves the frame.
fn border(frame: Rect, towards: Position) -> Position {
    let from = centre(frame);
    let (across, down) = (towards.x - from.x, towards.y - from.y);
    let (part, whole) = match across.abs() * frame.height > down.abs() * frame.width {
        true => (frame.width / 2, across.abs()),
        false => (frame.height / 2 + 1, down.abs().max(1)),
    };
    from.moved(Position::new(across * part / whole, down * part / whole))
}

fn centre(frame: Rect) -> Position {
    halfway(frame.corner(), Position::new(frame.right(), frame.bottom()))
}

fn halfway(one: Position, other: Position) -> Position {
    Position::new((one.x + other.x) / 2, (one.y + other.y) / 2)
}
