//! The CFG view: the control-flow graph of the function that is being looked at.

use std::rc::Rc;

use gloo_timers::callback::Timeout;
use passwalk_core::playground::graphs::{Detail, Drawing, GraphQuery};
use yew::prelude::*;

use super::canvas::Canvas;
use super::save::SaveButtons;
use crate::session::{Snapshot, use_snapshot};
use crate::widgets::Empty;
use crate::worker::use_query;

/// A graph with more blocks than this takes long enough to make that a step could queue behind it.
const SLOW_BLOCKS: usize = 150;
/// A module with fewer instructions than this has no slow graph.
const SLOW_INSTRUCTIONS: u32 = 1000;
/// How long the cursor must rest before a slow graph is asked for.
const REST_MILLISECONDS: u32 = 200;

#[component]
pub fn CfgView() -> Html {
    let snapshot = use_snapshot();
    let detail = use_state(|| Detail::Auto);
    let (drawing, is_stale) = use_drawing(&snapshot, *detail);
    if snapshot.function.is_none() {
        let hint =
            "A function with a body has a control-flow graph. Define one, or pick an example.";
        return html! { <Empty title="No function to draw" {hint} /> };
    }
    let Some(drawing) = drawing else {
        return Html::default();
    };

    let has_code = drawing.nodes.iter().any(|it| !it.content.lines.is_empty());
    let (other_detail, saved_detail) = match has_code {
        true => (Detail::Names, Detail::Full),
        false => (Detail::Abridged, Detail::Names),
    };
    let onclick = move |_| detail.set(other_detail);
    let function = drawing.function.clone().unwrap_or_default();
    let query = cfg_query(&function, saved_detail);
    let stem = format!("{}.cfg", function.trim_matches(['@', '"']));
    let key = format!("{function} {has_code}");
    html! {
        <>
            <div class="view-tools">
                <button type="button" class="graph-tool" aria-pressed={has_code.to_string()}
                    title="Show the instructions in each block" {onclick}>
                    { "Instructions" }
                </button>
                <SaveButtons {query} {stem} />
            </div>
            <div class="graph-holder" aria-busy={is_stale.to_string()}>
                <Canvas {key} {drawing} />
            </div>
        </>
    }
}

fn cfg_query(function: &str, detail: Detail) -> GraphQuery {
    let mut query = GraphQuery::default();
    query.function = Some(function.to_owned());
    query.detail = detail;
    query.marks_changes = true;
    query
}

/// The latest drawing, and whether a newer one is being put off until the cursor rests.
#[hook]
fn use_drawing(snapshot: &Snapshot, detail: Detail) -> (Option<Rc<Drawing>>, bool) {
    let last = use_mut_ref(|| None::<Rc<Drawing>>);
    let may_be_slow = match &*last.borrow() {
        Some(last) if last.function == snapshot.function => last.nodes.len() > SLOW_BLOCKS,
        _ => snapshot.moment.size > SLOW_INSTRUCTIONS,
    };
    let has_rested = use_rest(snapshot.revision);
    let waits = may_be_slow && !has_rested;
    let function = snapshot.function.as_deref().filter(|_| !waits);
    let query = function.map(|function| cfg_query(function, detail));
    let drawing = use_query(query).and_then(|answer| (*answer).clone());
    last.borrow_mut().clone_from(&drawing);
    (drawing, waits)
}

/// Whether the revision has been the same for a while.
#[hook]
fn use_rest(revision: u64) -> bool {
    let rested = use_state_eq(|| None);
    let setter = rested.setter();
    use_effect_with(revision, move |&revision| {
        let timer = Timeout::new(REST_MILLISECONDS, move || setter.set(Some(revision)));
        move || drop(timer)
    });
    *rested == Some(revision)
}
