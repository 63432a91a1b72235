//! Nodes and edges as SVG.
//!
//! They have no handlers of their own. Whatever can be selected carries its name in `data-name`,
//! and the canvas looks for that.

use std::rc::Rc;

use passwalk_core::playground::graphs::{DrawnEdge, DrawnNode, GraphLine, Mark, Rect, Tag};
use passwalk_core::playground::{Token, TokenClass};
use yew::prelude::*;

use super::scene::{Scene, outlines};
use crate::widgets::css_class;

/// The names that are under the pointer and selected, as far as they mean something in this graph.
#[derive(Clone, Default, PartialEq)]
pub struct Lit {
    pub hovered: Option<AttrValue>,
    pub selected: Option<AttrValue>,
    /// The keys of the nodes that bear on those.
    pub related: Vec<String>,
}

impl Lit {
    fn classes(&self, name: &str) -> Classes {
        classes!(
            (self.hovered.as_deref() == Some(name)).then_some("hovered"),
            (self.selected.as_deref() == Some(name)).then_some("selected"),
        )
    }

    fn includes(&self, name: &str) -> bool {
        [&self.hovered, &self.selected]
            .iter()
            .any(|it| it.as_deref() == Some(name))
    }

    /// Only the names that the node shows, so that no other name makes it redraw.
    fn within(&self, node: &DrawnNode) -> Lit {
        let shown = |name: &AttrValue| {
            let mut tokens = node.content.lines.iter().flat_map(|line| &line.tokens);
            *name == node.content.key || tokens.any(|token| *name == token.text)
        };
        Lit {
            hovered: self.hovered.clone().filter(shown),
            selected: self.selected.clone().filter(shown),
            related: Vec::from_iter(
                self.related
                    .iter()
                    .find(|it| **it == node.content.key)
                    .cloned(),
            ),
        }
    }
}

/// With more nodes or edges than this in view, the graph is only sketched.
const MOST_NODES: usize = 400;
const MOST_EDGES: usize = 1200;

/// Draws the parts of the scene that reach into `area`.
pub fn draw(scene: &Scene, area: Rect, lit: &Lit, legible: bool) -> Html {
    let nodes = scene.nodes.iter().filter(|node| node.frame.overlaps(area));
    let edges = scene.edges.iter().filter(|edge| edge.bounds.overlaps(area));
    if nodes.clone().count() > MOST_NODES || (!legible && edges.clone().count() > MOST_EDGES) {
        return sketch(scene, lit);
    }
    let nodes = nodes.map(|node| {
        let key = node.content.key.as_str();
        html! { <Node {key} node={node.clone()} lit={lit.within(node)} {legible} /> }
    });
    let is_lit = |index: usize| lit.includes(&scene.nodes[index].content.key);
    let edges = edges.map(|edge| {
        let lit = is_lit(edge.drawn.source) || is_lit(edge.drawn.target);
        html! { <Edge key={edge.key.clone()} edge={edge.drawn.clone()} {lit} {legible} /> }
    });
    html! {
        <>
            <g aria-hidden="true">{ for edges }</g>
            <g>{ for nodes }</g>
        </>
    }
}

fn sketch(scene: &Scene, lit: &Lit) -> Html {
    let sketch = scene.sketch();
    let lit_boxes = outlines(
        scene
            .nodes
            .iter()
            .filter(|it| lit.includes(&it.content.key)),
    );
    html! {
        <g class="graph-sketch">
            <path class="graph-sketch-lines" d={&sketch.lines} />
            <path class="graph-sketch-boxes" d={&sketch.boxes} />
            <path class="graph-sketch-marked" d={&sketch.marked_boxes} />
            <path class="graph-sketch-marked" d={lit_boxes} />
        </g>
    }
}

/// The `id` of the selected node's element.
pub const SELECTED_ID: &str = "graph-selected-node";

#[derive(PartialEq, Properties)]
struct NodeProps {
    node: Rc<DrawnNode>,
    lit: Lit,
    /// Text would be large enough to make out.
    legible: bool,
}

#[component]
fn Node(NodeProps { node, lit, legible }: &NodeProps) -> Html {
    let content = &node.content;
    let states = [content.mark.word().unwrap_or_default(), &content.badge];
    let states = states.into_iter().filter(|it| !it.is_empty());
    let label = states.fold(content.title.clone(), |label, it| format!("{label}, {it}"));
    let class = classes!(
        mark_class(content.mark),
        tag_classes(&content.tags),
        lit.classes(&content.key),
        lit.related.contains(&content.key).then_some("related"),
    );
    let [title_x, badge_x] = node.title_and_badge_x();
    let selected = lit.selected.as_deref() == Some(&content.key);
    let whole = Rect {
        x: 0,
        y: 0,
        ..node.frame
    };
    let lines = content.lines.iter().enumerate();
    let lines = lines.map(|(index, it)| line(it, node.line_row(index), lit, *legible));
    html! {
        <g class={classes!("graph-node", class)} style={translation(node.frame)}
            data-name={content.key.clone()} role="option" aria-label={label}
            aria-selected={selected.to_string()} id={selected.then_some(SELECTED_ID)}>
            { rectangle("graph-halo", whole.grown(3)) }
            { rectangle("graph-body", whole) }
            { rectangle("graph-bar", node.title_row()) }
            if *legible {
                { sign(content.mark, node.title_row()) }
                { text("graph-title", title_x, node.title_row(), &content.title) }
                { text("graph-badge", badge_x, node.title_row(), &content.badge) }
            }
            <g>{ for lines }</g>
            <g>{ for (0..content.fields.len()).map(|index| field(node, index, *legible)) }</g>
            { rectangle("graph-frame", whole) }
        </g>
    }
}

fn field(node: &DrawnNode, index: usize, legible: bool) -> Html {
    let ([cell, name, detail], field) = (node.field_boxes(index), &node.content.fields[index]);
    let middle = cell.x + cell.width / 2;
    html! {
        <g class="graph-field">
            { rectangle("graph-field-cell", cell) }
            if legible {
                { text("graph-field-name", middle, name, &field.name) }
                { text("graph-field-detail", middle, detail, &field.detail) }
            }
        </g>
    }
}

fn text(class: &'static str, x: i32, row: Rect, text: &str) -> Html {
    html! {
        if !text.is_empty() {
            <text {class} x={x.to_string()} y={row.baseline().to_string()}>{ text }</text>
        }
    }
}

fn line(line: &GraphLine, row: Rect, lit: &Lit, legible: bool) -> Html {
    let tokens = line.tokens.iter().map(|it| token(it, lit));
    html! {
        <g class={classes!("graph-line", mark_class(line.mark), line.is_note.then_some("graph-note"))}>
            if line.mark != Mark::Same || line.is_note {
                { rectangle("graph-tint", row) }
            }
            if legible {
                if let Some(whole) = &line.unabridged {
                    <title>{ whole }</title>
                }
                { sign(line.mark, row) }
                <text x={DrawnNode::INDENT.to_string()} y={row.baseline().to_string()}>
                    { for tokens }
                </text>
            }
        </g>
    }
}

fn token(token: &Token, lit: &Lit) -> Html {
    let is_name = matches!(token.class, TokenClass::Local | TokenClass::Global);
    let name = is_name.then(|| token.text.clone());
    let class = classes!(
        css_class(token.class),
        token.marked.then_some("graph-altered"),
        name.as_deref().map(|name| lit.classes(name)),
    );
    if class.is_empty() {
        return Html::from(&token.text);
    }
    html! { <tspan {class} data-name={name}>{ &token.text }</tspan> }
}

fn sign(mark: Mark, row: Rect) -> Html {
    text("graph-sign", DrawnNode::INDENT / 2, row, mark.sign())
}

#[derive(PartialEq, Properties)]
struct EdgeProps {
    edge: Rc<DrawnEdge>,
    /// One of its ends is hovered or selected.
    lit: bool,
    legible: bool,
}

#[component]
fn Edge(EdgeProps { edge, lit, legible }: &EdgeProps) -> Html {
    let class = classes!(
        "graph-edge",
        tag_classes(&edge.content.tags),
        mark_class(edge.content.mark),
        lit.then_some("lit")
    );
    let baseline = edge.label_frame.baseline() - edge.label_frame.y;
    html! {
        <g {class}>
            <path class="graph-wire" d={edge.line_path()} />
            <path class="graph-arrow" d={edge.arrow_path()} />
            if let Some(port) = edge.port() {
                <circle class="graph-arrow" cx={port.x.to_string()} cy={port.y.to_string()} r="4" />
            }
            if *legible && !edge.content.label.is_empty() {
                <text class="graph-label" y={baseline.to_string()}
                    style={translation(edge.label_frame)}>
                    { &edge.content.label }
                </text>
            }
        </g>
    }
}

fn rectangle(class: &'static str, rect: Rect) -> Html {
    html! {
        <rect {class} x={rect.x.to_string()} y={rect.y.to_string()}
            width={rect.width.to_string()} height={rect.height.to_string()} />
    }
}

/// A style, and not the attribute, so that every browser lets it glide.
fn translation(to: Rect) -> String {
    format!("transform: translate({}px, {}px)", to.x, to.y)
}

pub fn tag_classes(tags: &[Tag]) -> Classes {
    tags.iter()
        .map(|tag| format!("graph-{}", tag.word()))
        .collect()
}

fn mark_class(mark: Mark) -> Option<String> {
    mark.word().map(|word| format!("graph-{word}"))
}
