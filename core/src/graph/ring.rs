//! Diagrams whose edges have no direction. The nodes stand around an ellipse, and each edge is a
//! straight line across it, so none passes behind a node.

use super::boxes;
use super::drawing::PAGE_MARGIN;
use super::{Diagram, Drawing, DrawnEdge, DrawnNode, Position, Rect};

const ROW_GAP: i32 = 10;
/// From the middle to the nearest nodes, and to the farthest.
const NEAREST: f64 = 10.0;
const FARTHEST: f64 = 80.0;

impl Diagram {
    /// The nodes go down the right side, and then up the left.
    pub fn draw_on_ring(self) -> Drawing {
        let rows = self.graph.node_count().div_ceil(2);
        let (nodes, edges) = self.graph.into_nodes_edges();
        let (mut drawn, mut ports) = (Vec::new(), Vec::new());
        for (index, node) in nodes.into_iter().enumerate() {
            let size = boxes::measure(&node.weight, true);
            let is_right = index < rows;
            let row = if is_right {
                index
            } else {
                2 * rows - 1 - index
            };
            let from_middle = (2 * row + 1) as f64 / rows as f64 - 1.0;
            let x = (NEAREST + (FARTHEST - NEAREST) * (1.0 - from_middle * from_middle)) as i32;
            let y = row as i32 * (size.height + ROW_GAP);
            let (left, port) = if is_right {
                (x, x)
            } else {
                (-x - size.width, -x)
            };
            ports.push(Position::new(port, y + size.height / 2));
            drawn.push(DrawnNode {
                content: node.weight,
                frame: Rect::new(Position::new(left, y), size.width, size.height),
                within: None,
                fold: None,
            });
        }
        let edges = edges.into_iter().map(|edge| {
            let (source, target) = (edge.source().index(), edge.target().index());
            DrawnEdge {
                content: edge.weight,
                source,
                target,
                leads_back: false,
                points: vec![ports[source], ports[target]],
                label_frame: Rect::at(ports[source]),
            }
        });
        let frames = drawn.iter().map(|node| node.frame);
        Drawing {
            title: self.title,
            function: self.function,
            form: self.form,
            bounds: frames.fold(Rect::default(), Rect::union).grown(PAGE_MARGIN),
            nodes: drawn,
            edges: edges.collect(),
            caption: self.caption,
            legend: self.legend,
            stage: self.stage,
            equations: self.equations,
        }
    }
}
