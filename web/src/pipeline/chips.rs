//! A chip for each pass, which can be dragged, moved with Ctrl and the arrows, and removed.

use std::ops::Range;

use gloo_timers::callback::Timeout;
use passwalk_core::playground::{Action, Move, PassRun, Point};
use wasm_bindgen::JsCast;
use web_sys::HtmlElement;
use yew::prelude::*;

use crate::browser;
use crate::session::{Session, Snapshot, plans, use_session, use_snapshot};
use crate::widgets::{Icon, IconButton, words};
use crate::worker::queries::ActionEnds;
use crate::worker::use_query;

/// A chip being dragged, and the one that it is over, by their places in the pipeline.
#[derive(Clone, Copy, PartialEq)]
struct Drag {
    from: usize,
    to: usize,
}

#[component]
pub fn Chips() -> Html {
    let (session, snapshot) = (use_session(), use_snapshot());
    let drag = use_state_eq(|| None);
    let ends = use_query(Some(ActionEnds)).unwrap_or_default();
    let actions = plans::actions(&snapshot.document.plan).iter().enumerate();
    let chips = actions.map(|(index, action)| {
        let start = index.checked_sub(1).and_then(|it| ends.get(it).copied());
        let passes = start.unwrap_or(0)..ends.get(index).copied().unwrap_or(0);
        chip(&session, &snapshot, &drag, Slot { index, passes }, action)
    });
    html! { <ol class="chips">{ for chips }</ol> }
}

/// Where a chip stands in the pipeline, and which passes of the history it spells out to.
struct Slot {
    index: usize,
    passes: Range<u32>,
}

fn chip(
    session: &Session,
    snapshot: &Snapshot,
    drag: &UseStateHandle<Option<Drag>>,
    Slot { index, passes }: Slot,
    action: &Action,
) -> Html {
    let mut point = Point::default();
    point.pass = passes.end.checked_sub(1);
    let is_current = snapshot
        .moment
        .point
        .pass
        .is_some_and(|it| passes.contains(&it));
    let class = classes!(
        "chip",
        is_current.then_some("current"),
        action.as_pass().is_none().then_some("by-hand"),
        drag_class(**drag, index)
    );
    let name = match action {
        Action::Edit(edit) => crate::ir::verb_of(edit).to_owned(),
        _ => action.title(),
    };
    let pass = snapshot.passes.iter().find(|pass| pass.name == name);
    let summary = pass.map(|pass| pass.summary.clone());

    let setter = drag.setter();
    let ondragstart = move |event: DragEvent| {
        if let Some(transfer) = event.data_transfer() {
            transfer.set_effect_allowed("move");
            // Some browsers start no drag without data.
            let _ = transfer.set_data("application/x-passwalk-chip", "chip");
        }
        setter.set(Some(Drag {
            from: index,
            to: index,
        }));
    };
    let state = drag.clone();
    let ondragover = move |event: DragEvent| {
        if let Some(drag) = *state {
            event.prevent_default();
            state.set(Some(Drag { to: index, ..drag }));
        }
    };
    let dragged = drag.map(|drag| drag.from);
    let ondrop = session.on(move |session| reorder(session, dragged.unwrap_or(index), index));
    let setter = drag.setter();
    let ondragend = move |_| setter.set(None);

    html! {
        <li {class} draggable="true" {ondragstart} {ondragover} {ondrop} {ondragend}>
            <button type="button" class="chip-name" id={format!("chip-{index}")} title={summary}
                onclick={session.on(move |session| session.go(Move::To(point)))}
                onkeydown={session.callback(move |session, event| press(session, index, &event))}>
                if action.as_pass().is_none() { { Icon::PENCIL.draw() } }
                { &name }
                { action.as_pass().and_then(remark).map(|text| html! { <small>{ text }</small> }) }
            </button>
            <IconButton icon={Icon::CLOSE} label={format!("Remove {name}")}
                onclick={session.on(move |session| remove(session, index))} />
        </li>
    }
}

fn drag_class(drag: Option<Drag>, index: usize) -> Option<&'static str> {
    match drag? {
        Drag { from, .. } if from == index => Some("dragged"),
        Drag { from, to } if to == index && from < to => Some("drop-after"),
        Drag { to, .. } if to == index => Some("drop-before"),
        _ => None,
    }
}

/// How this run differs from a plain one.
fn remark(run: &PassRun) -> Option<String> {
    let count = |keys: &[_], word| {
        let count = u32::try_from(keys.len()).ok().filter(|&count| count > 0)?;
        Some(format!("{} {word}", words::number(count)))
    };
    let remarks = [
        count(&run.vetoes, "vetoed"),
        count(&run.forces, "forced"),
        run.stop_after.as_ref().map(|_| "cut short".to_owned()),
    ];
    let remarks = Vec::from_iter(remarks.into_iter().flatten());
    (!remarks.is_empty()).then(|| remarks.join(", "))
}

fn press(session: &Session, index: usize, event: &KeyboardEvent) {
    let is_held = event.ctrl_key() || event.meta_key();
    let target = match event.key().as_str() {
        "ArrowLeft" if is_held => index.saturating_sub(1),
        "ArrowRight" if is_held => index + 1,
        "Delete" | "Backspace" => return remove(session, index),
        _ => return,
    };
    event.prevent_default();
    reorder(session, index, target);
    let follow = move || {
        if let Some(chip) = browser::document().get_element_by_id(&format!("chip-{target}")) {
            let _ = chip.unchecked_into::<HtmlElement>().focus();
        }
    };
    Timeout::new(0, follow).forget();
}

fn reorder(session: &Session, from: usize, to: usize) {
    edit(session, |actions| {
        if from.max(to) < actions.len() {
            let action = actions.remove(from);
            actions.insert(to, action);
        }
    });
}

fn remove(session: &Session, index: usize) {
    edit(session, |actions| {
        if index < actions.len() {
            actions.remove(index);
        }
    });
}

fn edit(session: &Session, change: impl FnOnce(&mut Vec<Action>)) {
    let plan = plans::edited(&session.snapshot().document.plan, change);
    session.set_plan(plan, None);
}
