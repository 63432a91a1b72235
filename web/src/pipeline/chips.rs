//! A chip for each pass, which can be dragged, moved with Ctrl and the arrows, and removed.

use std::ops::Range;

use passwalk_core::playground::{Action, Move, PassRun, Point};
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
    let is_edit = |action: &Action| action.as_pass().is_none();
    let groups = plans::actions(&snapshot.document.plan).chunk_by(|a, b| is_edit(a) && is_edit(b));
    let mut next = 0;
    let chips = groups.map(|group| {
        let actions = next..next + group.len();
        next = actions.end;
        let passes_before = |action: usize| ends.iter().take(action).next_back().copied();
        let [start, end] = [actions.start, actions.end].map(|it| passes_before(it).unwrap_or(0));
        let passes = start..end;
        chip(
            &session,
            &snapshot,
            &drag,
            Slot { actions, passes },
            group[0].as_pass(),
        )
    });
    html! { <ol class="chips">{ for chips }</ol> }
}

/// What a chip stands for: one pass or named pipeline, or a run of hand edits.
struct Slot {
    actions: Range<usize>,
    /// The passes of the history that those spell out to.
    passes: Range<u32>,
}

fn chip(
    session: &Session,
    snapshot: &Snapshot,
    drag: &UseStateHandle<Option<Drag>>,
    Slot { actions, passes }: Slot,
    run: Option<&PassRun>,
) -> Html {
    let index = actions.start;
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
        run.is_none().then_some("by-hand"),
        drag_class(**drag, index)
    );
    let edits = || words::counted(actions.len() as u32, "edit");
    let name = run.map_or_else(edits, |run| run.name.clone());
    let pass = run.and_then(|run| plans::pass_info(&snapshot.passes, run));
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
    let onkeydown = session.callback(move |session, event| press(session, index, &event));
    let onkeydown = run.is_some().then_some(onkeydown);

    html! {
        <li {class} draggable={run.is_some().to_string()} {ondragstart} {ondragover} {ondrop} {ondragend}>
            <button type="button" class="chip-name" id={format!("chip-{index}")} title={summary}
                onclick={session.on(move |session| session.go(Move::To(point)))}
                {onkeydown}>
                if run.is_none() { { Icon::PENCIL.draw() } }
                { &name }
                { run.and_then(remark).map(|text| html! { <small>{ text }</small> }) }
            </button>
            <IconButton icon={Icon::CLOSE} label={format!("Remove {name}")}
                onclick={session.on(move |session| remove(session, actions.clone()))} />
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
        "Delete" | "Backspace" => return remove(session, index..index + 1),
        _ => return,
    };
    event.prevent_default();
    reorder(session, index, target);
    browser::focus_once_drawn(format!("#chip-{target}"));
}

fn reorder(session: &Session, from: usize, to: usize) {
    edit(session, |actions| {
        if from.max(to) < actions.len() {
            let action = actions.remove(from);
            actions.insert(to, action);
        }
    });
}

fn remove(session: &Session, range: Range<usize>) {
    edit(session, |actions| {
        if range.end <= actions.len() {
            actions.drain(range);
        }
    });
}

fn edit(session: &Session, change: impl FnOnce(&mut Vec<Action>)) {
    let plan = plans::edited(&session.snapshot().document.plan, change);
    session.set_plan(plan, None);
}
