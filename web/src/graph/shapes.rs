//! Makes the core's shapes into elements of the page, and lights up those that are selected.
//!
//! They have no handlers of their own. Whatever can be selected carries its name in `data-name`, the
//! handle of a fold carries its key in `data-fold`, and the canvas looks for those.

use std::rc::Rc;

use passwalk_core::playground::graphs::{
    Content, DrawnEdge, DrawnNode, Fold, Position, Rect, Shape,
};
use yew::prelude::*;
use yew::virtual_dom::VTag;

use super::scene::Scene;

/// The `id` of the selected node's element.
pub const SELECTED_ID: &str = "graph-selected-node";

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
            self.related
                .iter()
                .any(|it| it == name)
                .then_some("related"),
        )
    }

    pub fn includes(&self, name: &str) -> bool {
        [&self.hovered, &self.selected]
            .iter()
            .any(|it| it.as_deref() == Some(name))
    }

    /// Only the names that the node shows, so that no other name makes it redraw. A node stands in
    /// for those that are folded into it.
    fn within(&self, node: &DrawnNode) -> Lit {
        let content = &node.content;
        let is_held = |name: &str| content.key == name || content.holds.iter().any(|it| it == name);
        let shown = |name: &Option<AttrValue>| {
            let name = name.clone()?;
            let mut tokens = content.lines.iter().flat_map(|line| &line.tokens);
            if tokens.any(|token| name == token.text) {
                return Some(name);
            }
            is_held(&name).then(|| content.key.clone().into())
        };
        let is_related = self.related.iter().any(|it| is_held(it));
        Lit {
            hovered: shown(&self.hovered),
            selected: shown(&self.selected),
            related: Vec::from_iter(is_related.then(|| content.key.clone())),
        }
    }
}

/// `extra` are classes for the outermost element.
pub fn element(shape: Shape, extra: Classes, lit: &Lit) -> VTag {
    let mut tag = VTag::new(shape.tag);
    let classes = classes!(
        shape.classes,
        extra,
        shape.name.as_deref().map(|name| lit.classes(name))
    );
    if !classes.is_empty() {
        tag.add_attribute("class", classes.to_string());
    }
    if let Some(name) = shape.name {
        tag.add_attribute("data-name", name);
    }
    // A style, and not the attribute, so that every browser lets it glide.
    if let Some(Position { x, y }) = shape.offset {
        tag.add_attribute("style", format!("transform: translate({x}px, {y}px)"));
    }
    for (attribute, value) in shape.attributes {
        tag.add_attribute(attribute, value);
    }
    tag.add_children(shape.children.into_iter().map(|child| match child {
        Content::Shape(shape) => element(shape, Classes::new(), lit).into(),
        Content::Text(text) => Html::from(text),
    }));
    tag
}

/// Draws the parts of the scene that reach into `area`.
pub fn draw(scene: &Scene, area: Rect, lit: &Lit) -> Html {
    let nodes = scene.nodes.iter().filter(|node| node.frame.overlaps(area));
    let edges = scene.edges.iter().filter(|edge| edge.bounds.overlaps(area));
    let is_lit = |index: usize| lit.includes(&scene.nodes[index].content.key);
    let edges = edges.map(|edge| {
        let lit = is_lit(edge.drawn.source) || is_lit(edge.drawn.target);
        html! { <Edge key={edge.key.clone()} edge={edge.drawn.clone()} {lit} /> }
    });
    html! {
        <>
            <g aria-hidden="true">{ for edges }</g>
            <g>{ for nodes.map(|it| node(it.clone(), lit)) }</g>
        </>
    }
}

pub fn node(node: Rc<DrawnNode>, lit: &Lit) -> Html {
    let (key, lit) = (node.content.key.clone(), lit.within(&node));
    html! { <Node {key} {node} {lit} /> }
}

#[derive(PartialEq, Properties)]
struct NodeProps {
    node: Rc<DrawnNode>,
    lit: Lit,
}

#[component]
fn Node(NodeProps { node, lit }: &NodeProps) -> Html {
    let content = &node.content;
    let states = [content.mark.word().unwrap_or_default(), &content.badge];
    let states = states.into_iter().filter(|it| !it.is_empty());
    let label = states.fold(content.title.clone(), |label, it| format!("{label}, {it}"));
    let is_selected = lit.selected.as_deref() == Some(&content.key);
    let mut tag = element(node.shape(), Classes::new(), lit);
    tag.add_attribute("role", "option");
    tag.add_attribute("aria-label", label);
    tag.add_attribute("aria-selected", is_selected.to_string());
    if is_selected {
        tag.add_attribute("id", SELECTED_ID);
    }
    tag.add_child(html! { <g>{ node.fold.map(|fold| handle(node, fold)) }</g> });
    tag.into()
}

/// A minus or a plus, on the node's top right corner.
fn handle(node: &DrawnNode, fold: Fold) -> Html {
    let (sign, hint) = match fold {
        Fold::Open => ("M-3 0h6", "Fold (Enter)"),
        Fold::Closed => ("M-3 0h6M0-3v6", "Unfold (Enter)"),
    };
    let transform = format!("translate({} 2)", node.frame.width);
    html! {
        <g class="graph-handle" data-fold={node.content.key.clone()} {transform}>
            <title>{ hint }</title>
            <circle class="graph-reach" r="10" />
            <circle r="5.5" />
            <path d={sign} />
        </g>
    }
}

#[derive(PartialEq, Properties)]
struct EdgeProps {
    edge: Rc<DrawnEdge>,
    /// One of its ends is hovered or selected.
    lit: bool,
}

#[component]
fn Edge(EdgeProps { edge, lit }: &EdgeProps) -> Html {
    element(
        edge.shape(),
        classes!(lit.then_some("lit")),
        &Lit::default(),
    )
    .into()
}
