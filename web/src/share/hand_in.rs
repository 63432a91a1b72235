//! Handing an assignment in: a file or a link with the work on all of its pages.

use yew::prelude::*;

use super::{LONGEST_ADDRESS, base, link_section, save, warning};
use crate::session::{Snapshot, use_session, use_snapshot};
use crate::widgets::{Dialog, Icon};
use crate::worker::queries::LinkForm;

/// A button, and the dialog that it opens.
#[component]
pub fn HandIn() -> Html {
    let is_open = use_state_eq(|| false);
    let set_open = use_callback(is_open.setter(), |is_open, setter| setter.set(is_open));
    let onclick = set_open.reform(|_| true);
    html! {
        <>
            <button type="button" class="button" {onclick}>{ "Hand in" }</button>
            if *is_open {
                <Dialog title="Hand in" class="share" on_close={set_open.reform(|()| false)}><Ways /></Dialog>
            }
        </>
    }
}

#[component]
fn Ways() -> Html {
    let (session, snapshot) = (use_session(), use_snapshot());
    let written = use_state(|| None);
    let (writer, setter) = (session.clone(), written.setter());
    use_effect_with(snapshot.revision, move |_| {
        writer.spawn(async move |session| {
            setter.set(Some(session.write_link(LinkForm::Fragment, &[]).await))
        });
    });
    let link = match &*written {
        None => html! { <p class="hint">{ "Making the link…" }</p> },
        Some(Ok(fragment)) if fragment.len() <= LONGEST_ADDRESS => {
            link_section(&base(&snapshot.preferences.public_base), fragment)
        }
        Some(_) => warning("No link could be made. Save it as a file."),
    };
    let left = untouched(&snapshot);
    html! {
        <>
            <p>{ "Give your teacher the file or the link. Each holds your work on every page. This page sends nothing anywhere." }</p>
            if !left.is_empty() { { warning(&format!("You have not done “{}”.", left.join("”, “"))) } }
            <div class="share-row">
                <button type="button" class="button primary" onclick={session.on(|session| session.spawn(|it| save(it, Vec::new())))}>
                    { Icon::DOWNLOAD.draw() }{ "Save as a file" }
                </button>
            </div>
            <div class="share-link">{ link }</div>
        </>
    }
}

/// The titles of the pages whose task or graded question is as it was at first.
fn untouched(snapshot: &Snapshot) -> Vec<&str> {
    let Some(lesson) = &snapshot.lesson else {
        return Vec::new();
    };
    let (progress, plans) = (snapshot.lesson_progress(), snapshot.lesson_plans());
    let is_starter = |name: &String| {
        lesson
            .file(name)
            .is_some_and(|it| snapshot.document.files.contains(it))
    };
    let mut titles = Vec::new();
    for (index, page) in lesson.pages.iter().enumerate() {
        let is_unanswered =
            page.question.is_some() && !page.is_gated() && progress.reply(index).is_none();
        let is_undone = match &page.task {
            Some(_) if page.grades_branch() => !plans.pages.contains_key(&index),
            Some(task) => task.files().iter().all(is_starter),
            None => false,
        };
        titles.extend((is_unanswered || is_undone).then_some(page.title.as_str()));
    }
    titles
}
