//! The Analyses view: one analysis of the state at the cursor, chosen from a list.

use passwalk_core::playground::graphs::GraphKind;
use web_sys::HtmlSelectElement;
use yew::prelude::*;

use super::panel::{Panel, Topic};
use crate::session::{use_snapshot, use_view_state};
use crate::view::{StateFormat, View, ViewId, read_strictly, require_among};
use crate::worker::Route;

pub const VIEW: View = View {
    id: ViewId::Analyses,
    title: "Analyses",
    states: &[STATE],
    render: || html! { <AnalysesView /> },
};

/// It asks only what the CFG view does.
pub const QUERIES: &[Route] = &[];

const fn topic(kind: GraphKind, name: &'static str, short_name: &'static str) -> Topic {
    Topic {
        kind,
        name,
        short_name,
        ..Topic::CFG
    }
}

const fn tree(kind: GraphKind, name: &'static str, short_name: &'static str) -> Topic {
    Topic {
        detail: Some("Frontiers"),
        ..topic(kind, name, short_name)
    }
}

const fn dataflow(kind: GraphKind, name: &'static str, short_name: &'static str) -> Topic {
    Topic {
        has_sets: true,
        ..topic(kind, name, short_name)
    }
}

static TOPICS: &[Topic] = &[
    tree(GraphKind::Dominators, "Dominators", "dom"),
    tree(GraphKind::PostDominators, "Post-dominators", "postdom"),
    topic(GraphKind::Loops, "Loops", "loops"),
    Topic {
        detail: None,
        ..topic(GraphKind::Calls, "Call graph", "calls")
    },
    dataflow(GraphKind::Liveness, "Liveness", "liveness"),
    dataflow(
        GraphKind::ReachingDefinitions,
        "Reaching definitions",
        "reaching",
    ),
    dataflow(
        GraphKind::AvailableExpressions,
        "Available expressions",
        "available",
    ),
    dataflow(
        GraphKind::AnticipatedExpressions,
        "Anticipated expressions",
        "anticipated",
    ),
    dataflow(
        GraphKind::WillBeAvailable,
        "Will-be-available expressions",
        "will-be-available",
    ),
    dataflow(
        GraphKind::PostponableExpressions,
        "Postponable and earliest",
        "postponable",
    ),
    dataflow(GraphKind::UsedExpressions, "Used and latest", "used"),
    topic(GraphKind::ValueNumbers, "Local value numbering", "lvn"),
    topic(GraphKind::Constants, "Constants (sccp)", "sccp"),
    dataflow(GraphKind::Own, "Your own", "own"),
];

const STATE: StateFormat = StateFormat {
    key: "analysis",
    check: |json| {
        let name: String = read_strictly(json)?;
        require_among(&name, TOPICS.iter().map(|topic| topic.short_name))
    },
};

#[component]
fn AnalysesView() -> Html {
    let (name, store) = use_view_state::<String>(STATE.key);
    let onchange = move |event: Event| {
        let index = event
            .target_unchecked_into::<HtmlSelectElement>()
            .selected_index();
        store.emit(
            TOPICS
                .get(index as usize)
                .map(|topic| topic.short_name.to_owned()),
        );
    };
    let usual = if use_snapshot().moment.shows_own_analysis {
        "own"
    } else {
        "dom"
    };
    let chosen = TOPICS
        .iter()
        .find(|topic| topic.short_name == name.as_deref().unwrap_or(usual))
        .unwrap_or(&TOPICS[0]);
    let option =
        |topic: &Topic| html! { <option selected={topic == chosen}>{ topic.name }</option> };
    html! {
        <Panel topic={chosen}>
            <select class="graph-topic" aria-label="Analysis" {onchange}>
                { for TOPICS.iter().map(option) }
            </select>
        </Panel>
    }
}
