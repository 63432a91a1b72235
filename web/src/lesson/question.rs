//! A page's question. One for practice is answered once, and then shows its answer. A graded one
//! shows nothing, and its answer can be changed.

use passwalk_core::playground::grading::{Done, Order};
use passwalk_core::playground::lesson::{Form, Key, Question, Reply};
use web_sys::HtmlInputElement;
use yew::prelude::*;

use super::markdown;
use crate::grading::{points, use_jobs};
use crate::session::{Session, use_session, use_snapshot};
use crate::widgets::{Icon, words};

#[derive(PartialEq, Properties)]
pub struct AskedProps {
    pub page: usize,
}

#[component]
pub fn Asked(&AskedProps { page }: &AskedProps) -> Html {
    let (session, snapshot) = (use_session(), use_snapshot());
    let question = snapshot
        .lesson
        .as_ref()
        .and_then(|it| it.pages.get(page)?.question.as_ref());
    let given = snapshot.lesson_progress().reply(page);
    let is_closed = question.is_some_and(|it| it.points.is_none()) && given.is_some();
    let needs_analysis =
        is_closed && question.is_some_and(|it| matches!(it.key, Key::Analysis(..)));
    let looked_up = use_jobs(Vec::from_iter(
        needs_analysis.then_some(Order::LookUp(page)),
    ));
    let pending = use_state(|| None);
    let Some(question) = question else {
        return Html::default();
    };
    let key = match looked_up.done.first().filter(|_| needs_analysis) {
        Some(Ok(Done::Members(members))) => Ok(Key::Members(members.clone())),
        Some(Err(cause)) => Err(format!("This cannot be checked: {cause}.")),
        _ if needs_analysis => Err("Checking…".into()),
        _ => Ok(question.key.clone()),
    };
    let is_direct = question.points.is_some() || question.form == Form::One;
    let sheet = Sheet {
        question,
        function: snapshot.function.as_deref(),
        reply: pending.as_ref().filter(|_| !is_closed).or(given.as_ref()),
        is_closed,
        on_change: {
            let pending = pending.setter();
            session.callback(move |session, reply: Reply| {
                pending.set(Some(reply.clone()));
                if is_direct {
                    session.answer_question(reply);
                }
            })
        },
    };
    let verdict = given
        .as_ref()
        .filter(|_| is_closed)
        .map(|reply| sheet.verdict(&key, reply));
    html! {
        <form class="question" onsubmit={sheet.submit(&session)}>
            <div class="question-text">{ markdown::draw(&question.text, sheet.function) }</div>
            if question.form == Form::Several { <p class="hint">{ "Choose all that are right." }</p> }
            { sheet.fields() }
            { sheet.footer() }
            <div aria-live="polite">{ verdict }</div>
        </form>
    }
}

struct Sheet<'a> {
    question: &'a Question,
    function: Option<&'a str>,
    /// As it stands, even if it has not been submitted.
    reply: Option<&'a Reply>,
    is_closed: bool,
    on_change: Callback<Reply>,
}

impl Sheet<'_> {
    fn text(&self) -> &str {
        match self.reply {
            Some(Reply::Text(text)) => text,
            _ => "",
        }
    }

    fn objection(&self) -> Option<&'static str> {
        let text = Some(self.text()).filter(|text| !text.trim().is_empty())?;
        self.question.form.objection(text)
    }

    /// The reply, if it can be submitted.
    fn whole_reply(&self) -> Option<&Reply> {
        self.reply
            .filter(|it| !it.is_empty() && self.objection().is_none())
    }

    fn submit(&self, session: &Session) -> Callback<SubmitEvent> {
        let reply = self.whole_reply().filter(|_| !self.is_closed).cloned();
        session.callback(move |session, event: SubmitEvent| {
            event.prevent_default();
            reply
                .iter()
                .for_each(|it| session.answer_question(it.clone()));
        })
    }

    fn fields(&self) -> Html {
        let placeholder = match self.question.form {
            Form::One | Form::Several => {
                return (0..self.question.choices.len())
                    .map(|it| self.choice(it))
                    .collect();
            }
            Form::Number => "A number",
            Form::Text => "A word or a few",
            Form::Set => "%a, %b, or {} for none",
        };
        let typed = |event: InputEvent| {
            Reply::Text(event.target_unchecked_into::<HtmlInputElement>().value())
        };
        html! {
            <input class="field code" aria-label="Your answer" {placeholder} spellcheck="false" maxlength="1000"
                value={self.text().to_owned()} readonly={self.is_closed} oninput={self.on_change.reform(typed)} />
        }
    }

    fn choice(&self, index: usize) -> Html {
        let mut chosen = match self.reply {
            Some(Reply::Choices(chosen)) => chosen.clone(),
            _ => Vec::new(),
        };
        let is_chosen = chosen.contains(&index);
        let is_right = matches!(&self.question.key, Key::Choices(right) if right.contains(&index));
        let (class, icon) = match (self.is_closed, is_right, is_chosen) {
            (true, true, _) => (Some("right"), Some(Icon::CHECK)),
            (true, false, true) => (Some("wrong"), Some(Icon::CLOSE)),
            (false, _, true) => (Some("chosen"), Some(Icon::CHECK)),
            _ => (None, None),
        };
        let is_several = self.question.form == Form::Several;
        chosen.retain(|&it| is_several && it != index);
        chosen.extend((!is_chosen).then_some(index));
        html! {
            <button type="button" class={classes!("answer", class, is_several.then_some("several"))}
                disabled={self.is_closed} aria-pressed={is_chosen.to_string()}
                onclick={self.on_change.reform(move |_| Reply::Choices(chosen.clone()))}>
                <span class="answer-mark">{ icon.map(Icon::draw) }</span>
                { markdown::draw(&self.question.choices[index], self.function) }
            </button>
        }
    }

    fn footer(&self) -> Html {
        let objection = self
            .objection()
            .map(|it| html! { <p class="hint">{ it }</p> });
        match self.question.points {
            Some(worth) => html! {
                <>{ objection }<p class="hint">{ format!("{}. It is graded when you hand in.", points(worth)) }</p></>
            },
            None if self.is_closed || self.question.form == Form::One => Html::default(),
            None => html! {
                <>{ objection }<button type="submit" class="button" disabled={self.whole_reply().is_none()}>{ "Check" }</button></>
            },
        }
    }

    /// The error stands in for a key that is not known.
    fn verdict(&self, key: &Result<Key, String>, reply: &Reply) -> Html {
        let (key, form) = match key {
            Ok(key) => (key, self.question.form),
            Err(text) => return html! { <p class="hint">{ words::message(text) }</p> },
        };
        let verdict = match key.reply(form) {
            _ if key.accepts(form, reply) => "Right.".to_owned(),
            Some(Reply::Text(right)) => format!("Not quite: it is {right}."),
            _ => "Not quite.".to_owned(),
        };
        html! { <Revealed><b>{ verdict }</b>{ markdown::draw(&self.question.explanation, self.function) }</Revealed> }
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
