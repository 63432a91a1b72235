//! The page of the lesson that is being read, above the history.

use passwalk_core::playground::lesson::Assignment;
use yew::prelude::*;

use super::markdown;
use super::question::Asked;
use super::task::Tests;
use crate::browser;
use crate::grading::use_grading;
use crate::session::{Session, use_session, use_snapshot};
use crate::share::HandIn;
use crate::widgets::{Icon, IconButton};

#[component]
pub fn LessonPanel() -> Html {
    let (session, snapshot) = (use_session(), use_snapshot());
    let Some(lesson) = &snapshot.lesson else {
        return Html::default();
    };
    let progress = snapshot.lesson_progress();
    let (index, last) = (progress.page, lesson.pages.len() - 1);
    let (page, function) = (&lesson.pages[index], snapshot.function.as_deref());
    let is_open = page.is_gated() && progress.reply(index).is_none();
    let turn_to = |page: usize| session.on(move |session| session.turn_lesson_to(page));
    let key = format!("{}.{index}.{}", snapshot.edition, snapshot.lesson_starts);
    html! {
        <section class={classes!("lesson", page.task.is_some().then_some("with-task"))} aria-label="Lesson">
            <div class="pane-head">
                <h2 class="clipped">{ &lesson.title }</h2>
                if lesson.assignment.is_some() { <HandIn /> }
                <IconButton icon={Icon::UNDO} label="Start the lesson over" onclick={session.on(Session::restart_lesson)} />
                <IconButton icon={Icon::CLOSE} label="Leave the lesson, and keep its program" onclick={session.on(Session::leave_lesson)} />
            </div>
            <ForTeacher />
            <super::faults::Faults />
            <div class="lesson-body" {key}>
                <div class="lesson-page" tabindex="0" role="group" aria-label={page.title.clone()}>
                    <h3>{ &page.title }</h3>
                    { markdown::draw(&page.text, function) }
                    if page.question.is_some() { <Asked page={index} /> }
                </div>
                if page.task.is_some() { <Tests page={index} /> }
            </div>
            <div class="lesson-turns repeats">
                <button type="button" class="button" disabled={index == 0} onclick={turn_to(index.saturating_sub(1))}>{ "Back" }</button>
                <button type="button" class="link" title="Show this page's step again" onclick={turn_to(index)}>
                    { format!("page {} of {}", index + 1, last + 1) }
                </button>
                <button type="button" class={classes!("button", (!is_open && index < last).then_some("primary"))}
                    disabled={is_open || index == last} title={is_open.then_some("Answer the question first")}
                    onclick={turn_to(index + 1)}>{ "Next" }</button>
            </div>
        </section>
    }
}

/// What the teacher's copy of an assignment adds.
#[component]
fn ForTeacher() -> Html {
    let (snapshot, grading) = (use_snapshot(), use_grading());
    let assignment = snapshot
        .lesson
        .as_ref()
        .and_then(|it| it.assignment.as_ref());
    let Some(Assignment {
        name,
        handout: Some(text),
        ..
    }) = assignment
    else {
        return Html::default();
    };
    let (name, text) = (format!("{name}-students.md"), text.clone());
    let save = move |_| browser::save_file(&name, "text/markdown", &text);
    html! {
        <div class="lesson-teacher">
            <p>{ "This is the teacher's copy. Links hold only the students'." }</p>
            <button type="button" class="link" onclick={save}>{ "Save the students' copy" }</button>
            <button type="button" class="link" onclick={move |_| grading.open()}>{ "Grade hand-ins" }</button>
        </div>
    }
}
