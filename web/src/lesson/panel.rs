//! The page of the lesson that is being read, above the history.

use yew::prelude::*;

use super::format::Question;
use super::markdown;
use crate::session::{Session, use_session, use_snapshot};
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
    let answer = progress.answer(index);
    let is_open = page.question.is_some() && answer.is_none();
    let turn_to = |page: usize| session.on(move |session| session.turn_lesson_to(page));
    html! {
        <section class="lesson" aria-label="Lesson">
            <div class="pane-head">
                <h2 class="clipped">{ &lesson.title }</h2>
                <IconButton icon={Icon::UNDO} label="Start the lesson over" onclick={session.on(Session::restart_lesson)} />
                <IconButton icon={Icon::CLOSE} label="Leave the lesson, and keep its program" onclick={session.on(Session::leave_lesson)} />
            </div>
            <super::faults::Faults />
            <div class="lesson-page" key={index} tabindex="0" role="group" aria-label={page.title.clone()}>
                <h3>{ &page.title }</h3>
                { markdown::draw(&page.text, function) }
                if let Some(question) = &page.question { { draw_question(&session, question, answer, function) } }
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

fn draw_question(
    session: &Session,
    question: &Question,
    answer: Option<usize>,
    function: Option<&str>,
) -> Html {
    let choice = |(index, (text, is_right)): (usize, &(String, bool))| {
        let (class, icon) = match answer {
            Some(_) if *is_right => (Some("right"), Some(Icon::CHECK)),
            Some(chosen) if chosen == index => (Some("wrong"), Some(Icon::CLOSE)),
            _ => (None, None),
        };
        html! {
            <button type="button" class={classes!("answer", class)} disabled={answer.is_some()}
                onclick={session.on(move |session| session.answer_question(index))}>
                <span class="answer-mark">{ icon.map(Icon::draw) }</span>{ markdown::draw(text, function) }
            </button>
        }
    };
    let verdict = answer.map(|chosen| match question.choices.get(chosen) {
        Some((_, true)) => "Right.",
        _ => "Not quite.",
    });
    html! {
        <div class="question">
            <div class="question-text">{ markdown::draw(&question.text, function) }</div>
            { for question.choices.iter().enumerate().map(choice) }
            <div aria-live="polite">
                if let Some(verdict) = verdict {
                    <Revealed><b>{ verdict }</b>{ markdown::draw(&question.explanation, function) }</Revealed>
                }
            </div>
        </div>
    }
}

#[derive(PartialEq, Properties)]
struct RevealedProps {
    children: Html,
}

/// Scrolls itself into view, since it appears at the foot of a page that may be full.
#[component]
fn Revealed(props: &RevealedProps) -> Html {
    let node = use_node_ref();
    use_effect_with(node.clone(), |node| {
        if let Some(element) = node.cast::<web_sys::Element>() {
            element.scroll_into_view_with_bool(false);
        }
    });
    html! { <div class="explanation" ref={node}>{ props.children.clone() }</div> }
}
