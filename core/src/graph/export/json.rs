//! The JSON format. It has types of its own, so that the page's data can change without it.

use serde::Serialize;

use crate::graph::{Drawing, DrawnEdge, DrawnNode, GraphLine, Rect, Tag};

const VERSION: u32 = 1;

#[derive(Serialize)]
struct File<'a> {
    version: u32,
    title: &'a str,
    #[serde(skip_serializing_if = "Option::is_none")]
    stage: Option<String>,
    bounds: Rect,
    nodes: Vec<Node<'a>>,
    edges: Vec<Edge<'a>>,
}

#[derive(Serialize)]
struct Node<'a> {
    key: &'a str,
    title: &'a str,
    lines: Vec<String>,
    #[serde(skip_serializing_if = "Vec::is_empty")]
    fields: Vec<[&'a str; 2]>,
    badge: &'a str,
    tags: Vec<String>,
    count: Option<u64>,
    frame: Rect,
}

#[derive(Serialize)]
struct Edge<'a> {
    source: &'a str,
    target: &'a str,
    #[serde(skip_serializing_if = "Option::is_none")]
    field: Option<usize>,
    label: &'a str,
    tags: Vec<String>,
    count: Option<u64>,
    upward: bool,
    points: Vec<[i32; 2]>,
}

pub fn write(drawing: &Drawing) -> String {
    let file = File {
        version: VERSION,
        title: &drawing.title,
        stage: drawing.stage.map(|stage| stage.to_string()),
        bounds: drawing.bounds,
        nodes: drawing.nodes.iter().map(node).collect(),
        edges: drawing.edges.iter().map(|it| edge(drawing, it)).collect(),
    };
    serde_json::to_string(&file).expect("strings and numbers always serialize") + "\n"
}

fn words(tags: &[Tag]) -> Vec<String> {
    tags.iter().copied().map(Tag::word).collect()
}

fn node(node: &DrawnNode) -> Node<'_> {
    Node {
        key: &node.content.key,
        lines: node.content.lines.iter().map(GraphLine::text).collect(),
        title: &node.content.title,
        fields: node
            .content
            .fields
            .iter()
            .map(|it| [&*it.name, &it.detail])
            .collect(),
        badge: &node.content.badge,
        tags: words(&node.content.tags),
        count: node.content.count,
        frame: node.frame,
    }
}

fn edge<'a>(drawing: &'a Drawing, edge: &'a DrawnEdge) -> Edge<'a> {
    let key = |index: usize| drawing.nodes.get(index).map_or("", |it| &it.content.key);
    Edge {
        source: key(edge.source),
        target: key(edge.target),
        field: edge.content.port,
        label: &edge.content.label,
        tags: words(&edge.content.tags),
        count: edge.content.count,
        upward: edge.leads_back,
        points: edge.points.iter().map(|at| [at.x, at.y]).collect(),
    }
}
