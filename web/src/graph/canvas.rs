//! Shows any drawing: it pans and zooms, follows what each step changes, and shares the page's
//! selection.

use std::rc::Rc;

use passwalk_core::playground::graphs::Drawing;
use web_sys::Element;
use yew::prelude::*;

use super::camera::{Camera, Stage};
use super::gestures::use_gestures;
use super::operator::{Operator, Shot, use_operator};
use super::scene::Scene;
use super::shapes::{self, Lit, SELECTED_ID};
use crate::selection::{Entity, Pointing, Selection, use_selection};
use crate::widgets::{Icon, IconButton, use_viewport};

/// Below this zoom, text is a smudge that takes long to draw.
const LEGIBLE: f64 = 0.3;
/// A graph with more nodes than this is drawn only where it is on screen.
const SMALL_GRAPH: usize = 80;

#[derive(PartialEq, Properties)]
pub struct CanvasProps {
    pub drawing: Rc<Drawing>,
    /// The keys of nodes to point out, for their bearing on what is hovered or selected.
    #[prop_or_default]
    pub related: Vec<String>,
}

/// Give it a `key` that changes with the subject: blocks glide only within one graph.
#[component]
pub fn Canvas(CanvasProps { drawing, related }: &CanvasProps) -> Html {
    let function = &drawing.function;
    let surface = use_node_ref();
    let viewport = use_viewport(&surface);
    let scene = use_memo(drawing.clone(), |drawing| Scene::new(drawing));
    let selection = use_selection();
    let lit = lit_names(&selection, function.as_deref(), related);
    let stage = Stage {
        bounds: scene.bounds,
        screen: [viewport.width, viewport.height].map(f64::from),
    };
    let operator = use_operator(&scene, stage, lit.selected.as_ref());
    let shot = operator.shot();

    let on_gesture = use_callback(stage, {
        let operator = operator.clone();
        move |gesture, _| operator.follow(gesture)
    });
    use_gestures(&surface, on_gesture);

    let pointer = Pointer {
        selection: selection.dispatcher(),
        function: function.clone(),
    };
    let onmouseover = pointer.on(|entity| Some(Pointing::Hover(entity)));
    let onmouseleave = pointer.on(|_| Some(Pointing::Hover(None)));
    let onclick = pointer.on(|entity| entity.map(Pointing::Toggle));
    let current = lit.selected.as_ref().and_then(|name| scene.index_of(name));
    let onkeydown = {
        let (operator, scene) = (operator.clone(), scene.clone());
        move |event| on_key(&event, &operator, &pointer, &scene, current)
    };
    html! {
        <div class="graph">
            <div class="graph-surface" ref={surface} tabindex="0" role="listbox"
                aria-label={&scene.title} aria-activedescendant={current.map(|_| SELECTED_ID)}
                {onmouseover} {onmouseleave} {onclick} {onkeydown}>
                <svg role="presentation">{ shot.map(|shot| world(&scene, stage, shot, &lit)) }</svg>
            </div>
            { zoom_buttons(&operator) }
        </div>
    }
}

fn world(scene: &Scene, stage: Stage, shot: Shot, lit: &Lit) -> Html {
    let Camera { shift, zoom } = shot.camera;
    let [x, y] = shift.map(f64::round);
    let style = format!("transform: translate({x}px, {y}px) scale({zoom})");
    let area = if scene.nodes.len() <= SMALL_GRAPH {
        scene.bounds
    } else {
        let visible = shot.camera.visible(stage);
        visible.grown(visible.height / 4)
    };
    html! {
        <g class={classes!("graph-world", shot.glides.then_some("gliding"))} {style}>
            { shapes::draw(scene, area, lit, zoom >= LEGIBLE) }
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
fn on_key(
    event: &KeyboardEvent,
    operator: &Operator,
    pointer: &Pointer,
    scene: &Scene,
    current: Option<usize>,
) {
    if event.ctrl_key() || event.meta_key() || event.alt_key() {
        return;
    }
    let select = |index: usize| {
        if let Some(node) = scene.nodes.get(index) {
            pointer.select(&node.content.key);
        }
    };
    match event.key().as_str() {
        "+" | "=" => operator.zoom_in(),
        "-" => operator.zoom_out(),
        "0" => operator.fit(),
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
            let entity = name_under(&event).map(|name| pointer.entity(&name));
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

fn name_under(event: &MouseEvent) -> Option<String> {
    let target: Element = event.target_dyn_into()?;
    target
        .closest("[data-name]")
        .ok()??
        .get_attribute("data-name")
}
