//! Shows any drawing: it pans and zooms, follows what each step changes, and shares the page's
//! selection.

use std::rc::Rc;

use passwalk_core::playground::graphs::{Drawing, FONT_SIZE};
use web_sys::Element;
use yew::prelude::*;

use super::camera::Camera;
use super::distant;
use super::gestures::use_gestures;
use super::operator::{Operator, Shot, use_operator};
use super::shapes::{self, Lit, SELECTED_ID};
use crate::selection::{Entity, Pointing, Selection, use_selection};
use crate::widgets::{Icon, IconButton, use_text_size, use_viewport};

/// A graph with more nodes than this is drawn only where it is on screen.
const SMALL_GRAPH: usize = 80;

#[derive(PartialEq, Properties)]
pub struct CanvasProps {
    pub drawing: Rc<Drawing>,
    /// The keys of nodes to point out, for their bearing on what is hovered or selected.
    #[prop_or_default]
    pub related: Vec<String>,
    /// The key of a node to keep in sight, if that is not the selected one.
    #[prop_or_default]
    pub anchor: Option<String>,
}

/// It fills its container, and its text is as large as the stylesheet's for `.graph`.
#[component]
pub fn Canvas(
    CanvasProps {
        drawing,
        related,
        anchor,
    }: &CanvasProps,
) -> Html {
    let function = &drawing.function;
    let surface = use_node_ref();
    let viewport = use_viewport(&surface);
    let (text_size, ruler) = use_text_size();
    let scale = text_size / f64::from(FONT_SIZE);
    let is_measured = viewport.width > 0 && viewport.height > 0 && scale > 0.0;
    let screen =
        is_measured.then(|| [viewport.width, viewport.height].map(|it| f64::from(it) / scale));
    let selection = use_selection();
    let lit = lit_names(&selection, function.as_deref(), related);
    let operator = use_operator(
        drawing,
        screen,
        anchor.as_deref().or(lit.selected.as_deref()),
    );
    let shot = operator.shot();

    let on_gesture = use_callback(scale, {
        let operator = operator.clone();
        move |gesture, &scale| operator.follow(gesture, scale)
    });
    use_gestures(&surface, on_gesture);

    let pointer = Pointer {
        selection: selection.dispatcher(),
        function: function.clone(),
    };
    let onmouseover = pointer.on(|entity| Some(Pointing::Hover(entity)));
    let onmouseleave = pointer.on(|_| Some(Pointing::Hover(None)));
    let onclick = {
        let (operator, select) = (
            operator.clone(),
            pointer.on(|entity| entity.map(Pointing::Toggle)),
        );
        move |event: MouseEvent| match attribute_under(&event, "data-fold") {
            Some(key) => operator.steer(|framing| framing.toggle_fold(&key)),
            None => select.emit(event),
        }
    };
    let current = shot
        .as_ref()
        .and_then(|shot| shot.scene.index_of(lit.selected.as_ref()?));
    let onkeydown = {
        let operator = operator.clone();
        move |event| on_key(&event, &operator, &pointer, current)
    };
    html! {
        <div class="graph">
            <div class="graph-surface" ref={surface} tabindex="0" role="listbox"
                aria-label={drawing.title.clone()} aria-activedescendant={current.map(|_| SELECTED_ID)}
                {onmouseover} {onmouseleave} {onclick} {onkeydown}>
                <svg class="graph-picture" role="presentation">
                    <g transform={format!("scale({scale})")}>{ for shot.iter().map(|shot| world(shot, &lit)) }</g>
                </svg>
            </div>
            { shot.and_then(|shot| distant::overview(&shot, scale, &operator)).unwrap_or_default() }
            { zoom_buttons(&operator) }
            { ruler }
        </div>
    }
}

fn world(shot: &Shot, lit: &Lit) -> Html {
    let Camera { shift, zoom } = shot.camera;
    let [x, y] = shift.map(f64::round);
    let style = format!("transform: translate({x}px, {y}px) scale({zoom})");
    if !shot.camera.is_legible() {
        return html! {
            <g key="distant">
                <g class="graph-world" {style}>{ distant::sketch(&shot.scene) }</g>
                { distant::signposts(shot, lit) }
            </g>
        };
    }
    let area = if shot.scene.nodes.len() <= SMALL_GRAPH {
        shot.scene.bounds
    } else {
        let visible = shot.camera.visible(shot.stage);
        visible.grown(visible.height / 4)
    };
    html! {
        <g key={shot.take} class={classes!("graph-world", shot.glides.then_some("gliding"))} {style}>
            { shapes::draw(&shot.scene, area, lit) }
        </g>
    }
}

fn zoom_buttons(operator: &Operator) -> Html {
    let on = |act: fn(&Operator)| {
        let operator = operator.clone();
        move |_| act(&operator)
    };
    html! {
        <div class="graph-zoom">
            <IconButton class="repeats" icon={Icon::PLUS} label="Zoom in" shortcut="+" onclick={on(Operator::zoom_in)} />
            <IconButton class="repeats" icon={Icon::MINUS} label="Zoom out" shortcut="-" onclick={on(Operator::zoom_out)} />
            <IconButton icon={Icon::FIT} label="Fit the graph" shortcut="0" onclick={on(Operator::fit)} />
        </div>
    }
}

/// Left and right are left alone, so that stepping works while the graph has the focus.
fn on_key(event: &KeyboardEvent, operator: &Operator, pointer: &Pointer, current: Option<usize>) {
    if event.ctrl_key() || event.meta_key() || event.alt_key() {
        return;
    }
    let Some(Shot { scene, .. }) = operator.shot() else {
        return;
    };
    let select = |index: usize| {
        if let Some(node) = scene.nodes.get(index) {
            pointer.select(&node.content.key);
        }
    };
    match event.key().as_str() {
        "+" | "=" => operator.zoom_in(),
        "-" => operator.zoom_out(),
        "0" => operator.fit(),
        "Enter" => {
            let Some(index) = current else { return };
            operator.steer(|framing| framing.toggle_fold(&scene.nodes[index].content.key));
        }
        "ArrowDown" => select(current.map_or(0, |index| index + 1)),
        "ArrowUp" => select(current.map_or(0, |index| index.saturating_sub(1))),
        _ => return,
    }
    event.prevent_default();
}

fn lit_names(selection: &Selection, function: Option<&str>, related: &[String]) -> Lit {
    let name_here = |entity: &Option<Entity>| {
        let entity = entity.as_ref()?;
        let is_here = entity.is(&Entity::new(function, &entity.name));
        is_here.then(|| entity.name.clone().into())
    };
    let of_source = selection
        .blocks_of_source
        .iter()
        .filter(|it| it.function.as_deref() == function);
    Lit {
        hovered: name_here(&selection.hovered),
        selected: name_here(&selection.selected),
        related: related
            .iter()
            .chain(of_source.map(|it| &it.name))
            .cloned()
            .collect(),
    }
}

/// Tells the page's selection what is pointed at.
#[derive(Clone)]
struct Pointer {
    selection: UseReducerDispatcher<Selection>,
    function: Option<String>,
}

impl Pointer {
    fn on(&self, pointing: fn(Option<Entity>) -> Option<Pointing>) -> Callback<MouseEvent> {
        let pointer = self.clone();
        Callback::from(move |event: MouseEvent| {
            let entity = attribute_under(&event, "data-name").map(|name| pointer.entity(&name));
            if let Some(pointing) = pointing(entity) {
                pointer.selection.dispatch(pointing);
            }
        })
    }

    fn select(&self, name: &str) {
        self.selection
            .dispatch(Pointing::Select(Some(self.entity(name))));
    }

    fn entity(&self, name: &str) -> Entity {
        Entity::new(self.function.as_deref(), name)
    }
}

fn attribute_under(event: &MouseEvent, attribute: &str) -> Option<String> {
    let target: Element = event.target_dyn_into()?;
    target
        .closest(&format!("[{attribute}]"))
        .ok()??
        .get_attribute(attribute)
}
