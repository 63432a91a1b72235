//! A graph from too far away for its text: as a map with the most telling names on it, and as the
//! overview in the canvas's corner.

use std::cmp::Reverse;
use std::rc::Rc;

use passwalk_core::playground::graphs::{DrawnNode, Mark, Rect, Tag};
use web_sys::Element;
use yew::prelude::*;

use super::operator::{Operator, Shot};
use super::scene::Scene;
use super::shapes::{self, Lit};

/// The overview's longer side, and its least shorter one.
const OVERVIEW_LENGTH: f64 = 96.0;
const OVERVIEW_BREADTH: f64 = 28.0;

pub fn sketch(scene: &Scene) -> Html {
    let sketch = scene.sketch();
    html! {
        <g class="graph-sketch">
            <path class="graph-sketch-lines" d={&sketch.lines} />
            <path class="graph-sketch-boxes" d={&sketch.boxes} />
            <path class="graph-sketch-marked" d={&sketch.marked_boxes} />
        </g>
    }
}

/// Nodes at their full size, each over its place on the sketch, as far as there is room. They are in
/// the screen's coordinates.
pub fn signposts(shot: &Shot, lit: &Lit) -> Html {
    let visible = shot.camera.visible(shot.stage);
    let mut nodes: Vec<_> = shot
        .scene
        .nodes
        .iter()
        .filter(|it| it.frame.overlaps(visible))
        .collect();
    nodes.sort_by_cached_key(|node| {
        let content = &node.content;
        let is_structure = content
            .tags
            .iter()
            .any(|tag| matches!(tag, Tag::Structure(_)));
        let is_selected = lit.selected.as_deref() == Some(&content.key);
        Reverse((
            is_selected,
            content.mark != Mark::Same,
            content.count,
            is_structure,
            node.fold.is_some(),
        ))
    });
    let mut shown: Vec<DrawnNode> = Vec::new();
    for node in nodes {
        let post = signpost(node, shot);
        if !shown
            .iter()
            .any(|other| other.frame.grown(2).overlaps(post.frame))
        {
            shown.push(post);
        }
    }
    html! { <g class="graph-signposts">{ for shown.into_iter().map(|it| shapes::node(Rc::new(it), lit)) }</g> }
}

fn signpost(node: &DrawnNode, shot: &Shot) -> DrawnNode {
    let Rect {
        x,
        y,
        width,
        height,
    } = node.frame;
    let middle = shot
        .camera
        .on_screen([x + width / 2, y + height / 2].map(f64::from));
    let mut post = node.shrunk();
    let size = [post.frame.width, post.frame.height];
    [post.frame.x, post.frame.y] = [0, 1].map(|axis| {
        let start = middle[axis] as i32 - size[axis] / 2;
        start
            .min(shot.stage.screen[axis] as i32 - size[axis])
            .max(0)
    });
    post.fold = None;
    post
}

/// The whole graph with a frame around the part that is on screen, unless that is all of it.
/// Pressing or dragging in it moves the camera.
pub fn overview(shot: &Shot, scale: f64, operator: &Operator) -> Option<Html> {
    let bounds = shot.scene.bounds;
    let [screen_width, screen_height] = shot.stage.screen;
    let longest = OVERVIEW_LENGTH.min(screen_width.min(screen_height) / 3.0);
    if shot.camera.shows(shot.stage, bounds.grown(-8)) || longest < OVERVIEW_BREADTH {
        return None;
    }
    let extent = [bounds.width, bounds.height].map(f64::from);
    let [width, height] =
        extent.map(|it| (it * longest / extent[0].max(extent[1])).max(OVERVIEW_BREADTH) * scale);
    let operator = operator.clone();
    let onpointerdown = Callback::from(move |event: PointerEvent| {
        let map = crate::browser::closest(&event, ".graph-overview");
        if let Some(map) = map.filter(|_| event.buttons() != 0) {
            let _ = event
                .target_unchecked_into::<Element>()
                .set_pointer_capture(event.pointer_id());
            // Shares of the map hold however much a presentation enlarges it.
            let frame = map.get_bounding_client_rect();
            let across = (f64::from(event.client_x()) - frame.left()) / frame.width();
            let down = (f64::from(event.client_y()) - frame.top()) / frame.height();
            let x = f64::from(bounds.x) + across * extent[0];
            let y = f64::from(bounds.y) + down * extent[1];
            operator.steer(|framing| framing.look_at([x, y]));
        }
    });
    let seen = shot.camera.visible(shot.stage).within(bounds);
    Some(html! {
        <div class="graph-overview" aria-hidden="true" title="Overview: press or drag to move"
            style={format!("width: {width:.0}px; height: {height:.0}px")}
            onpointermove={&onpointerdown} {onpointerdown}>
            <svg viewBox={view_box(bounds)} preserveAspectRatio="none">
                { sketch(&shot.scene) }
                <rect class="graph-seen" x={seen.x.to_string()} y={seen.y.to_string()}
                    width={seen.width.to_string()} height={seen.height.to_string()} />
            </svg>
        </div>
    })
}

pub fn view_box(
    Rect {
        x,
        y,
        width,
        height,
    }: Rect,
) -> String {
    format!("{x} {y} {width} {height}")
}
