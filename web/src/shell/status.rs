//! What the page has to say about the run and the draft: banners for states that last, a toast for events.

use gloo_timers::callback::Timeout;
use passwalk_core::playground::Severity;
use yew::prelude::*;

use crate::drafts::Trouble;
use crate::reduce::{Failure, ReduceButton};
use crate::session::{Run, Session, Snapshot, plans, use_session, use_snapshot};
use crate::source;
use crate::view::ViewId;
use crate::widgets::{Icon, IconButton, words};

const TOAST_MS: u32 = 8000;

#[component]
pub fn Banners() -> Html {
    let (session, snapshot) = (use_session(), use_snapshot());
    html! {
        <div class="banners" role="status">
            { storage(&session, &snapshot) }
            { deleted(&session, &snapshot) }
            { trouble(&session, &snapshot) }
            <crate::pipeline::Warnings />
            { offer(&session, &snapshot) }
        </div>
    }
}

fn storage(session: &Session, snapshot: &Snapshot) -> Option<Html> {
    const MEANWHILE: &str =
        "Your changes are kept only in this tab. Share can save them as a file.";
    Some(match snapshot.storage.as_ref()? {
        Trouble::Stalled => {
            let text = format!("The browser's storage for drafts is not answering. {MEANWHILE}");
            banner("warning", &text, Html::default())
        }
        Trouble::Refused(cause) => {
            let text = format!("The browser would not store your drafts. {MEANWHILE} ({cause})");
            let retry = button("Try again", session.on(Session::retry_storing));
            banner("error", &text, retry)
        }
    })
}

fn deleted(session: &Session, snapshot: &Snapshot) -> Option<Html> {
    let draft = snapshot.draft().filter(|it| it.deleted_at.is_some())?;
    let id = draft.id.clone();
    let restore = session.on(move |session| session.restore_draft(&id));
    let text = "This draft was deleted, and is in the bin. Any change to it restores it.";
    Some(banner("warning", text, button("Restore", restore)))
}

fn trouble(session: &Session, snapshot: &Snapshot) -> Option<Html> {
    let carry_on = |label| button(label, session.on(Session::rerun));
    Some(match &snapshot.run {
        Run::Stopped => banner(
            "warning",
            "The pipeline was stopped before its end. The passes that had ended can be walked.",
            carry_on("Continue"),
        ),
        // Between hand edits the IR may be invalid and a checkpoint open. The IR view says both.
        Run::Failed(_) if is_between_edits(snapshot) => return None,
        // A banner would move the editor under the hands of someone who is typing.
        Run::Failed(_) if snapshot.failure_in_own_pass().is_some() && snapshot.shows_source() => {
            return None;
        }
        Run::Failed(cause) => {
            let text = format!("The pipeline could not finish: {}", cause.message);
            let link = cause.place.map(|it| source::link_to(session, snapshot, it));
            let reduce = html! { <ReduceButton failure={Failure::Error} view={ViewId::Cfg} /> };
            banner("error", &text, html! { <>{ link }{ reduce }</> })
        }
        Run::Unavailable => banner(
            "error",
            "The compiler could not be loaded. Check the connection, and reload the page.",
            Html::default(),
        ),
        _ => return None,
    })
}

fn is_between_edits(snapshot: &Snapshot) -> bool {
    plans::ends_by_hand(&snapshot.document.plan) && snapshot.has_run_to_end
}

fn offer(session: &Session, snapshot: &Snapshot) -> Option<Html> {
    let offered = snapshot.offered_pipeline.clone()?;
    if offered == plans::pipeline(&snapshot.document.plan) {
        return None;
    }
    let text = format!("This file's RUN line asks for {}.", offered.join(", "));
    let accept = session.on(move |session| {
        session.decline_offered_pipeline();
        let plan = &session.snapshot().document.plan;
        session.set_pipeline(plans::actions(plan), &offered);
    });
    let actions = html! {
        <>
            { button("Use that pipeline", accept) }
            <IconButton icon={Icon::CLOSE} label="Keep my pipeline"
                onclick={session.on(Session::decline_offered_pipeline)} />
        </>
    };
    Some(banner("note", &text, actions))
}

fn banner(kind: &'static str, text: &str, actions: Html) -> Html {
    let icon = if kind == "note" {
        Icon::INFO
    } else {
        Icon::ALERT
    };
    html! {
        <div class={classes!("banner", kind)}>{ icon.draw() }<p>{ words::message(text) }</p>{ actions }</div>
    }
}

fn button(label: &'static str, onclick: Callback<MouseEvent>) -> Html {
    html! { <button type="button" class="button" {onclick}>{ label }</button> }
}

/// Shows that the worker is busy, or that the result is out of date. It sits among the step
/// controls, so that nothing moves under the hands of someone who is typing.
#[component]
pub fn Activity() -> Html {
    let (session, snapshot) = (use_session(), use_snapshot());
    let (text, percent) = match &snapshot.run {
        Run::Running { pass, percent } => (format!("Running {pass}"), Some(percent.to_string())),
        Run::Reading => ("Reading".to_owned(), None),
        _ if snapshot.stalled => ("Still working".to_owned(), None),
        _ if snapshot.is_out_of_date() => return out_of_date(&session, &snapshot),
        _ => return Html::default(),
    };
    let can_stop = percent.is_some() || snapshot.stalled;
    html! {
        <div class={classes!("activity", snapshot.stalled.then_some("stalled"))}>
            <span class="clipped">{ &text }</span>
            <progress max="100" value={percent} aria-label={text.clone()} />
            if can_stop { { button("Stop", session.on(Session::stop)) } }
        </div>
    }
}

fn out_of_date(session: &Session, snapshot: &Snapshot) -> Html {
    let mut diagnostics = snapshot.diagnostics.iter();
    let error = diagnostics.find(|it| it.severity == Severity::Error);
    let text = match error.and_then(|error| error.place) {
        Some(place) => format!("Out of date: error in {}", source::line_of(snapshot, place)),
        None => "Out of date".to_owned(),
    };
    html! {
        <button type="button" class="button stale" onclick={session.on(source::edit)}
            title="The views show the last source that could be read">
            { Icon::ALERT.draw() }{ text }
        </button>
    }
}

#[component]
pub fn Toast() -> Html {
    let session = use_session();
    let notice = use_snapshot().notice.clone();
    let dismisser = session.clone();
    use_effect_with(notice.clone(), move |notice| {
        let passes = notice.as_ref().is_some_and(|notice| !notice.is_error);
        let timer = passes.then(|| Timeout::new(TOAST_MS, move || dismisser.dismiss_notice()));
        move || drop(timer)
    });
    let toast = notice.map(|notice| {
        let undo = notice.undo.clone().map(|undo| {
            let onclick = session.on(move |session| {
                session.dismiss_notice();
                undo.emit(());
            });
            button("Undo", onclick)
        });
        html! {
            <div class={classes!("toast", notice.is_error.then_some("error"))}>
                if notice.is_error { { Icon::ALERT.draw() } }
                <p>{ words::message(&notice.text) }</p>
                { undo }
                <IconButton icon={Icon::CLOSE} label="Dismiss"
                    onclick={session.on(Session::dismiss_notice)} />
            </div>
        }
    });
    html! { <div class="toasts" role="status">{ toast }</div> }
}
