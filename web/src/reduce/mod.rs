//! The Reduce button, which stands beside a failure, and the dialog in which the program shrinks.

mod queries;

use std::rc::Rc;

pub use passwalk_core::playground::reduce::Failure;
use passwalk_core::playground::reduce::{Reduced, Tally};
use passwalk_core::playground::{Language, Recipe};
use yew::prelude::*;

pub use self::queries::RARE_QUERIES;
use self::queries::{Begin, Best, Continue};
use crate::session::{Session, screen_showing, use_session, use_snapshot};
use crate::view::ViewId;
use crate::widgets::{Dialog, words};
use crate::worker::{Aside, use_aside};
use crate::{browser, run, share};

#[derive(Clone, PartialEq, Properties)]
pub struct ReduceProps {
    /// What must stay.
    pub failure: Failure,
    /// The view that shows this failure. The result opens with it.
    pub view: ViewId,
}

#[component]
pub fn ReduceButton(props: &ReduceProps) -> Html {
    let opened = use_state(|| None);
    let (opener, closer, chosen) = (opened.setter(), opened.setter(), props.clone());
    let onclick = move |_| opener.set(Some(chosen.clone()));
    let on_close = Callback::from(move |()| closer.set(None));
    // The dialog must take no styles from wherever the button stands.
    let dialog = (*opened).clone().zip(browser::document().body());
    let dialog = dialog.map(|(subject, body)| {
        let dialog = html! {
            <Dialog title="Reduce" class="reduce share" on_close={&on_close}>
                <Reducing {subject} on_close={&on_close} />
            </Dialog>
        };
        create_portal(dialog, body.into())
    });
    html! {
        <>
            <button type="button" class="button reduce-button" {onclick}
                title="Shrink the program and the pipeline, for as long as this failure stays">
                { "Reduce" }
            </button>
            { dialog }
        </>
    }
}

#[derive(Clone, Default)]
struct Standing {
    tally: Tally,
    best: Option<Rc<Best>>,
    ending: Option<Ending>,
}

#[derive(Clone)]
enum Ending {
    Finished,
    Stopped,
    Failed(String),
}

enum News {
    Progress(Box<queries::Progress>),
    Ended(Ending),
}

impl Reducible for Standing {
    type Action = News;

    fn reduce(self: Rc<Self>, news: News) -> Rc<Self> {
        if self.ending.is_some() {
            return self;
        }
        let mut next = Rc::unwrap_or_clone(self);
        match news {
            News::Progress(progress) => {
                next.tally = progress.tally;
                next.best = progress.new_best.map(Rc::new).or(next.best);
            }
            News::Ended(ending) => next.ending = Some(ending),
        }
        next.into()
    }
}

#[derive(PartialEq, Properties)]
struct ReducingProps {
    subject: ReduceProps,
    on_close: Callback<()>,
}

#[component]
fn Reducing(props: &ReducingProps) -> Html {
    let (session, snapshot, aside) = (use_session(), use_snapshot(), use_aside());
    let standing = use_reducer(Standing::default);
    let title = format!("{}, reduced", snapshot.document.title);

    let (worker, news, subject) = (aside.clone(), standing.dispatcher(), props.subject.clone());
    let (document, view) = (
        snapshot.document.clone(),
        screen_showing(&title, subject.view),
    );
    use_effect_with((), move |()| {
        let mut recipe = Recipe::default();
        (recipe.files, recipe.plan) = (document.files.to_vec(), (*document.plan).clone());
        let begin = Begin {
            recipe,
            failure: subject.failure,
            view,
        };
        yew::platform::spawn_local(async move {
            let ending = work(&worker, &begin, &news).await;
            news.dispatch(News::Ended(
                ending.map_or_else(Ending::Failed, |()| Ending::Finished),
            ));
            worker.end();
        });
    });

    let news = standing.dispatcher();
    let stop = move |_| {
        news.dispatch(News::Ended(Ending::Stopped));
        aside.end();
    };
    let Standing {
        tally,
        best,
        ending,
    } = &*standing;
    // After a failure, the program as it was is no result.
    let is_result = |_: &&Rc<Best>| match ending {
        Some(Ending::Failed(_)) => tally.gains > 1,
        other => other.is_some(),
    };
    let base = share::base(&snapshot.preferences.public_base);
    html! {
        <>
            <div class="share-row">
                <p class="reduce-status" role="status">{ status(ending.as_ref()) }</p>
                if ending.is_none() {
                    <progress aria-label="Reducing" />
                    <button type="button" class="button" onclick={stop}>{ "Stop" }</button>
                }
            </div>
            if best.is_some() { { figures(tally, ending.is_none()) } }
            if let Some(best) = best.as_ref().filter(is_result) {
                { program(&best.reduced) }
                { share::link_to(&base, &best.fragment) }
                <div class="share-row">{ open_button(&session, title, best, &props.on_close) }</div>
            }
        </>
    }
}

async fn work(
    worker: &Aside,
    begin: &Begin,
    news: &UseReducerDispatcher<Standing>,
) -> Result<(), String> {
    worker.ask(begin).await??;
    loop {
        let progress = worker.ask(&Continue).await??;
        let is_finished = progress.is_finished;
        news.dispatch(News::Progress(progress.into()));
        if is_finished {
            return Ok(());
        }
    }
}

fn status(ending: Option<&Ending>) -> Html {
    match ending {
        None => html! { "Each cut is tried, and is kept if the failure stays." },
        Some(Ending::Finished) => html! { "Nothing more can be cut." },
        Some(Ending::Stopped) => html! { "Stopped, with the smallest so far." },
        Some(Ending::Failed(cause)) => words::message(&run::sentence(cause)),
    }
}

fn figures(tally: &Tally, is_under_way: bool) -> Html {
    let shrinking =
        |[before, now]: [u32; 2]| format!("{} → {}", words::number(before), words::number(now));
    let figure =
        |name: &str, value: String| html! { <div><dt>{ name }</dt><dd>{ value }</dd></div> };
    html! {
        <dl class="reduce-figures">
            { figure("instructions", shrinking(tally.instructions)) }
            { figure("passes", shrinking(tally.passes)) }
            { figure("trials", words::number(tally.trials)) }
            if is_under_way { { figure("cutting", tally.stage.clone()) } }
        </dl>
    }
}

fn program(reduced: &Reduced) -> Html {
    /// The rest is seen once the result is opened.
    const MOST_LINES: usize = 200;
    let mut lines = Vec::from_iter(reduced.program.lines().take(MOST_LINES + 1));
    if let Some(last) = lines.get_mut(MOST_LINES) {
        *last = "…";
    }
    let files = &reduced.link.recipe.files;
    let has_command = files
        .iter()
        .any(|it| it.language == Some(Language::External));
    html! {
        <>
            <p>{ "With " }<code>{ reduced.passes.join(",") }</code>{ ": " }{ words::message(&reduced.summary) }</p>
            <pre class="reduce-program" tabindex="0" role="group" aria-label="The reduced program">{ lines.join("\n") }</pre>
            if has_command {
                <p class="hint">{ words::message("The page cannot run an external pass on a smaller program. `passwalk reduce --external` can.") }</p>
            }
        </>
    }
}

fn open_button(session: &Session, title: String, best: &Rc<Best>, on_close: &Callback<()>) -> Html {
    let (best, on_close) = (best.clone(), on_close.clone());
    let onclick = session.on(move |session| {
        on_close.emit(());
        session.open_as_draft(&title, best.reduced.link.clone());
    });
    html! {
        <>
            <button type="button" class="button" {onclick}>{ "Open it" }</button>
            <p class="hint">{ "It becomes a new draft. Your program stays as it is." }</p>
        </>
    }
}
