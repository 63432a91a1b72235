//! The Analyses view: one analysis of the state at the cursor, chosen from a list.

use passwalk_core::playground::graphs::GraphKind;
use web_sys::HtmlSelectElement;
use yew::prelude::*;

use super::nests::{self, SHEETS};
pub use super::nests::{QUERIES, RARE_QUERIES};
use super::panel::{Panel, Topic};
use crate::session::{use_snapshot, use_view_state};
use crate::view::{StateFormat, View, ViewId, read_strictly, require_among};

pub const VIEW: View = View {
    id: ViewId::Analyses,
    title: "Analyses",
    states: &[STATE, nests::EVOLUTION_STATE, nests::DEPENDENCES_STATE],
    render: || html! { <AnalysesView /> },
};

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
        require_among(&name, names().map(|(short_name, _)| short_name))
    },
};

/// The short and the full name of each analysis, in the order of the menu.
fn names() -> impl Iterator<Item = (&'static str, &'static str)> {
    let (own, built_in) = TOPICS.split_last().expect("there are topics");
    let of_topic = |topic: &Topic| (topic.short_name, topic.name);
    let sheets = SHEETS.iter().map(|sheet| (sheet.short_name, sheet.name));
    built_in
        .iter()
        .map(of_topic)
        .chain(sheets)
        .chain([of_topic(own)])
}

#[component]
fn AnalysesView() -> Html {
    let (name, store) = use_view_state::<String>(STATE.key);
    let onchange = move |event: Event| {
        let index = event
            .target_unchecked_into::<HtmlSelectElement>()
            .selected_index();
        store.emit(names().nth(index as usize).map(|it| it.0.to_owned()));
    };
    let usual = if use_snapshot().moment.shows_own_analysis {
        "own"
    } else {
        "dom"
    };
    let chosen = name.as_deref().unwrap_or(usual);
    let option =
        |(short_name, name)| html! { <option selected={short_name == chosen}>{ name }</option> };
    let menu = html! {
        <select class="graph-topic" aria-label="Analysis" {onchange}>{ for names().map(option) }</select>
    };
    if let Some(sheet) = SHEETS.iter().find(|sheet| sheet.short_name == chosen) {
        return (sheet.render)(menu);
    }
    let topic = TOPICS.iter().find(|topic| topic.short_name == chosen);
    html! { <Panel topic={topic.unwrap_or(&TOPICS[0])}>{ menu }</Panel> }
}
