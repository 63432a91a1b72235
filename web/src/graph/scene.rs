//! A drawing, prepared once so that panning and hovering redraw little.

use std::cell::OnceCell;
use std::fmt::Write;
use std::rc::Rc;

use passwalk_core::playground::graphs::{Drawing, DrawnEdge, DrawnNode, GraphLine, Mark, Rect};
use yew::AttrValue;

/// Each part is behind its own `Rc`, so that Yew can tell at once that it is unchanged.
pub struct Scene {
    pub bounds: Rect,
    pub nodes: Vec<Rc<DrawnNode>>,
    pub edges: Vec<SceneEdge>,
    sketch: OnceCell<Sketch>,
}

pub struct SceneEdge {
    /// Its source and its place among that node's edges, so that one that is redirected swings over.
    pub key: Rc<str>,
    pub bounds: Rect,
    pub drawn: Rc<DrawnEdge>,
}

/// The whole graph as SVG path data, for when it is too far away to tell its parts apart.
pub struct Sketch {
    pub boxes: AttrValue,
    pub marked_boxes: AttrValue,
    pub lines: AttrValue,
}

impl Scene {
    pub fn new(drawing: &Drawing) -> Self {
        let mut departures = vec![0; drawing.nodes.len()];
        let edge = |edge: &DrawnEdge| {
            departures[edge.source] += 1;
            let source = &drawing.nodes[edge.source].content.key;
            SceneEdge {
                key: format!("{source} {}", departures[edge.source]).into(),
                bounds: edge.bounds(),
                drawn: Rc::new(edge.clone()),
            }
        };
        Scene {
            bounds: drawing.bounds,
            nodes: drawing.nodes.iter().cloned().map(Rc::new).collect(),
            edges: drawing.edges.iter().map(edge).collect(),
            sketch: OnceCell::new(),
        }
    }

    /// Of the node with this key, or of the one that it is folded into.
    pub fn index_of(&self, key: &str) -> Option<usize> {
        let mut contents = self.nodes.iter().map(|node| &node.content);
        contents.position(|it| it.key == key || it.holds.iter().any(|held| held == key))
    }

    /// The node with this key if it heads a fold, or else the head of the fold around it.
    pub fn fold_at(&self, key: &str) -> Option<&DrawnNode> {
        let node = &self.nodes[self.index_of(key)?];
        match node.fold {
            Some(_) => Some(node),
            None => Some(&self.nodes[node.within?]),
        }
    }

    /// The key of the node that is nearest to a point.
    pub fn nearest(&self, [x, y]: [f64; 2]) -> Option<String> {
        let gap =
            |at: f64, start: i32, end: i32| (at as i32).abs_diff((at as i32).clamp(start, end));
        let distance =
            |frame: Rect| gap(x, frame.x, frame.right()) + gap(y, frame.y, frame.bottom());
        let nearest = self.nodes.iter().min_by_key(|node| distance(node.frame));
        nearest.map(|node| node.content.key.clone())
    }

    /// Where the step did something, from all of it to the least that must be seen: the marked nodes,
    /// the marked lines of the first node, and the first of those lines.
    pub fn changes(&self) -> Option<[Rect; 3]> {
        let marked = self.nodes.iter().filter(|it| it.content.mark != Mark::Same);
        let all = marked.clone().map(|node| node.frame).reduce(Rect::union)?;
        let node = marked.min_by_key(|node| node.frame.y)?;
        let mut lines = find_lines(node, |line| line.mark != Mark::Same);
        let first = lines.next().unwrap_or(node.frame);
        Some([all, lines.fold(first, Rect::union), first])
    }

    /// Where the node with this key is, or the line that defines the value with this name.
    pub fn place_of(&self, name: &str) -> Option<Rect> {
        let defines = |line: &GraphLine| line.tokens.first().is_some_and(|it| it.text == name);
        match self.index_of(name) {
            Some(index) => Some(self.nodes[index].frame),
            None => self
                .nodes
                .iter()
                .find_map(|node| find_lines(node, defines).next()),
        }
    }

    pub fn sketch(&self) -> &Sketch {
        self.sketch.get_or_init(|| {
            let marked = self.nodes.iter().filter(|it| it.content.mark != Mark::Same);
            let mut lines = String::new();
            for edge in &self.edges {
                for (index, point) in edge.drawn.points.iter().enumerate() {
                    let command = if index == 0 { 'M' } else { 'L' };
                    let _ = write!(lines, "{command}{} {}", point.x, point.y);
                }
            }
            Sketch {
                boxes: outlines(self.nodes.iter()),
                marked_boxes: outlines(marked),
                lines: lines.into(),
            }
        })
    }
}

fn find_lines(node: &DrawnNode, wanted: impl Fn(&GraphLine) -> bool) -> impl Iterator<Item = Rect> {
    let lines = node.content.lines.iter().enumerate();
    let found = lines.filter(move |(_, line)| wanted(line));
    found.map(|(index, _)| node.line_row(index).moved(node.frame.corner()))
}

fn outlines<'a>(nodes: impl Iterator<Item = &'a Rc<DrawnNode>>) -> AttrValue {
    let mut path = String::new();
    for frame in nodes.map(|node| node.frame) {
        let (right, bottom) = (frame.right(), frame.bottom());
        let _ = write!(path, "M{} {}H{right}V{bottom}H{0}Z", frame.x, frame.y);
    }
    path.into()
}
