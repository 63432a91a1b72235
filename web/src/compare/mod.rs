//! The Compare view: a pinned point beside the cursor, on any two branches.

mod queries;
mod summary;

use passwalk_core::playground::{Pin, PinMark, Scope};
use serde::{Deserialize, Serialize};
use yew::prelude::*;

pub use queries::QUERIES;
use queries::{ComparedGraphs, ComparedLines, FindPin, MarkPin};

use crate::browser;
use crate::graph::Canvas;
use crate::ir::{Listing, Shared};
use crate::session::{Snapshot, ViewState, use_session, use_snapshot, use_view_state};
use crate::view::{StateFormat, View, ViewId};
use crate::widgets::{Empty, use_list, use_scroll};
use crate::worker::{use_following_query, use_history_query, use_query};

pub const VIEW: View = View {
    id: ViewId::Compare,
    title: "Compare",
    states: &[STATE],
    render: || html! { <CompareView /> },
};

const STATE: StateFormat = StateFormat::of::<Settings>("compare");

/// How the view is set. Links and drafts store this.
#[derive(Clone, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
struct Settings {
    /// As it was set. Its point means that step only until the history changes.
    pin: Option<Pin>,
    /// What the pin was set on, by which its step is found from then on.
    mark: Option<PinMark>,
    shows_graphs: bool,
}

/// Keeps the pin on its branch when that gets another number, or lets go if it has none.
pub fn move_pin(states: &mut ViewState, renumber: &dyn Fn(usize) -> Option<usize>) {
    if let Some(stored) = states.get_mut(STATE.key)
        && let Some(mut settings) = browser::from_json::<Settings>(stored)
    {
        settings.pin = settings
            .pin
            .and_then(|pin| Some(Pin::new(renumber(pin.branch)?, pin.point)));
        *stored = browser::to_json(&settings);
    }
}

fn cursor(snapshot: &Snapshot) -> Pin {
    Pin::new(snapshot.document.plan.current, snapshot.moment.point)
}

#[component]
fn CompareView() -> Html {
    let snapshot = use_snapshot();
    let (settings, store) = use_view_state::<Settings>(STATE.key);
    let settings = settings.unwrap_or_default();
    let change = |settings: Settings| store.reform(move |_: MouseEvent| Some(settings.clone()));
    let pin_at = |pin| {
        change(Settings {
            pin: Some(pin),
            mark: None,
            shows_graphs: settings.shows_graphs,
        })
    };
    let pin_here = pin_at(cursor(&snapshot));
    let branches = snapshot.document.plan.branches.len().max(1);
    let branch = settings
        .pin
        .map(|pin| pin.branch)
        .filter(|&it| it < branches);
    use_marking(settings.clone(), store.clone());
    let sought = branch.zip(settings.mark.clone());
    let found = use_history_query(sought.map(|(branch, mark)| FindPin(branch, mark)));
    let pin = found.latest.filter(|_| found.is_current).map(|it| *it);
    let unpinned = match (branch, pin) {
        (None, _) => Some((
            "Pin a point to compare with",
            "Then go anywhere, on any branch, to see the two side by side.",
        )),
        (_, Some(None)) => Some((
            "The pinned point is not in this history",
            "The source or the pipeline has changed since. Change it back, or pin another point.",
        )),
        _ => None,
    };
    if let Some((title, hint)) = unpinned {
        return html! {
            <Empty {title} {hint}>
                <button type="button" class="button" onclick={pin_here}>{ "Pin this point" }</button>
                <button type="button" class="button" onclick={pin_at(Pin::default())}>{ "Pin the input" }</button>
            </Empty>
        };
    }
    // Nothing is asked during a run: looking at another branch would make its pass start again.
    let asked = pin.flatten();
    let part = |label: &'static str, shows_graphs: bool| {
        let pressed = (settings.shows_graphs == shows_graphs).to_string();
        html! { <button type="button" aria-pressed={pressed} onclick={change(Settings { shows_graphs, ..settings.clone() })}>{ label }</button> }
    };
    html! {
        <>
            <div class="view-tools">
                <div class="segments" role="group" aria-label="What to compare">{ part("IR", false) }{ part("CFG", true) }</div>
            </div>
            <summary::Summary pin={asked} {pin_here} />
            if let Some(pin) = asked { <crate::proof::Between {pin} here={cursor(&snapshot)} /> }
            if settings.shows_graphs { <Graphs pin={asked} /> } else { <Lines pin={asked} /> }
        </>
    }
}

/// Gives the pin its mark, if it has none yet.
#[hook]
fn use_marking(settings: Settings, store: Callback<Option<Settings>>) {
    let (session, snapshot) = (use_session(), use_snapshot());
    let is_due = settings.mark.is_none() && !snapshot.is_busy();
    use_effect_with((is_due, settings), move |(is_due, settings)| {
        let (Some(pin), true) = (settings.pin, *is_due) else {
            return;
        };
        let settings = settings.clone();
        session.spawn(async move |session| {
            let stored = || session.snapshot().document.view.get(STATE.key).cloned();
            let before = stored();
            if let Ok(mark) = session.ask(&MarkPin(pin)).await
                && stored() == before
            {
                store.emit(Some(Settings { mark, ..settings }));
            }
        });
    });
}

#[derive(PartialEq, Properties)]
struct SideProps {
    /// `None` keeps what is shown.
    pin: Option<Pin>,
}

#[component]
fn Lines(props: &SideProps) -> Html {
    let scope = use_snapshot().scope();
    let list = use_list(crate::ir::LINE_HEIGHT);
    let query = props
        .pin
        .zip(list.window())
        .map(|(pin, window)| ComparedLines {
            pin,
            scope,
            window,
            follow: false,
        });
    let answer = use_following_query(query, |query| query.follow = true);
    use_scroll(&list, answer.as_ref().map(|answer| &answer.scroll_to));
    let listing = answer.map(|answer| html! { <Listing answer={Shared(answer)} list={list.clone()} side_by_side={Some(true)} /> });
    html! { <div class="list ir-list" ref={&list.node} tabindex="0" role="group" aria-label="Compared lines">{ listing }</div> }
}

#[component]
fn Graphs(props: &SideProps) -> Html {
    let function = match use_snapshot().scope() {
        Scope::Function(name) => Some(name),
        _ => None,
    };
    let answer = use_query(
        props
            .pin
            .zip(function.clone())
            .map(|(pin, function)| ComparedGraphs { pin, function }),
    );
    let Some(function) = function else {
        return html! { <Empty title="No function is chosen" hint="Choose one above to see its two graphs." /> };
    };
    let side = |drawing: &Option<_>| match drawing {
        Some(drawing) => {
            html! { <div class="graph-holder"><Canvas key={function.clone()} drawing={std::rc::Rc::clone(drawing)} /></div> }
        }
        None => {
            html! { <Empty title={format!("{function} has no body here")} hint="It is made later, or was removed earlier." /> }
        }
    };
    html! { <div class="compared-graphs">{ for answer.iter().flat_map(|sides| sides.iter()).map(side) }</div> }
}
