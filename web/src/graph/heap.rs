//! The Heap view: the function's memory objects as Data Structure Analysis sees them, phase by
//! phase and merge by merge, with all that is known of the node that is selected.

use std::rc::Rc;

use passwalk_core::playground::analyses::{self, HeapFact, HeapFacts, HeapNode, HeapNodeQuery};
use passwalk_core::playground::graphs::{Detail, Drawing, GraphFormat, GraphKind, GraphQuery};
use serde::{Deserialize, Serialize};
use yew::prelude::*;

use super::canvas::Canvas;
use super::footer::Footer;
use super::panel::{Toggle, file_stem};
use super::queries::use_drawing;
use super::save::SaveButtons;
use super::stepper::Stop;
use crate::ir::FunctionMenu;
use crate::run::sentence;
use crate::selection::{Entity, Pointing, use_selection};
use crate::session::{use_session, use_snapshot, use_view_state};
use crate::view::{StateFormat, View, ViewId, read_strictly, require_among};
use crate::widgets::{Empty, tokens};
use crate::worker::use_query;

pub const VIEW: View = View {
    id: ViewId::Heap,
    title: "Heap",
    states: &[STATE],
    render: || html! { <HeapView /> },
};

/// Only the whole worker answers what it asks.
pub const QUERIES: &[crate::worker::Route] = &[];

crate::queries! {
    RARE_QUERIES through with_snapshot:
    HeapNodeQuery => Option<HeapNode>, |snapshot, query| analyses::heap_node(snapshot, &query);
}

struct Phase {
    kind: GraphKind,
    name: &'static str,
    /// The command's name for it.
    short_name: &'static str,
    hint: &'static str,
}

static PHASES: [Phase; 3] = [
    Phase {
        kind: GraphKind::DsaLocal,
        name: "Local",
        short_name: "dsa-local",
        hint: "What the function's own instructions say",
    },
    Phase {
        kind: GraphKind::DsaBottomUp,
        name: "Bottom-up",
        short_name: "dsa-bu",
        hint: "With a clone of each callee's graph merged in",
    },
    Phase {
        kind: GraphKind::DsaTopDown,
        name: "Top-down",
        short_name: "dsa-td",
        hint: "With what the callers pass merged in",
    },
];

/// What goes into drafts and links.
#[derive(Clone, Default, Serialize, Deserialize)]
#[serde(default)]
struct Choices {
    /// A short name. Anything else is Bottom-up.
    phase: String,
    shows_plain_variables: bool,
    /// The function that is being stepped through, and how far.
    stage: Option<(String, u32)>,
}

const STATE: StateFormat = StateFormat {
    key: "heap",
    check: |json| match read_strictly::<Choices>(json)?.phase.as_str() {
        "" => Ok(()),
        phase => require_among(phase, PHASES.iter().map(|phase| phase.short_name)),
    },
};

#[component]
fn HeapView() -> Html {
    let function = use_snapshot().function.clone();
    let (choices, choose) = use_view_state::<Choices>(STATE.key);
    let choices = choices.unwrap_or_default();
    let phase = PHASES
        .iter()
        .find(|it| it.short_name == choices.phase)
        .unwrap_or(&PHASES[1]);

    let mut query = GraphQuery::default();
    let stage = choices
        .stage
        .as_ref()
        .filter(|(of, _)| Some(of) == function.as_ref());
    (query.kind, query.stage) = (phase.kind, stage.map(|&(_, stage)| stage));
    query.function.clone_from(&function);
    if choices.shows_plain_variables {
        query.detail = Detail::Full;
    }
    let (drawn, is_stale) = use_drawing(&query);
    let node = use_selected_node(&query);
    let Some(function) = function else {
        let hint =
            "Memory is drawn for functions that have a body. Define one, or pick an example.";
        return html! { <Empty title="No function to draw" {hint} /> };
    };

    let with = |change: &dyn Fn(&mut Choices)| {
        let mut changed = choices.clone();
        change(&mut changed);
        choose.reform(move |_: MouseEvent| Some(changed.clone()))
    };
    let phase_button = |other: &Phase| {
        let onclick = with(&|it| (it.phase, it.stage) = (other.short_name.to_owned(), None));
        html! { <Toggle label={other.name} hint={other.hint} is_on={other.kind == phase.kind} {onclick} /> }
    };
    let on_variables =
        with(&|it| (it.shows_plain_variables, it.stage) = (!it.shows_plain_variables, None));
    let stem = file_stem(
        phase.short_name,
        drawn.as_ref().and_then(|it| it.as_deref().ok()),
    );
    let kept = choices.clone();
    let on_stop = choose.reform(move |stop: Stop| {
        let stage = stop.stage.map(|stage| (function.clone(), stage));
        Some(Choices {
            stage,
            ..kept.clone()
        })
    });
    let body = match drawn {
        None => Html::default(),
        Some(Err(cause)) => {
            html! { <Empty title="This cannot be drawn here" hint={sentence(&cause)} /> }
        }
        Some(Ok(drawing)) => picture(drawing, is_stale, node, on_stop),
    };
    html! {
        <>
            <div class="graph-tools">
                <FunctionMenu />
                <div class="heap-phases" role="group" aria-label="Phase">{ for PHASES.iter().map(phase_button) }</div>
                <Toggle label="All" hint="Also draw the memory that leads to no heap"
                    is_on={choices.shows_plain_variables} onclick={on_variables} />
                <SaveButtons {query} {stem} formats={&[GraphFormat::Svg, GraphFormat::Dot] as &[_]} />
            </div>
            { body }
        </>
    }
}

/// The node that is selected, or that the selected value points to.
#[hook]
fn use_selected_node(graph: &GraphQuery) -> Option<HeapNode> {
    let selected = use_selection().selected.clone();
    let selected = selected.filter(|it| it.function.is_none() || it.function == graph.function);
    let query = selected.map(|entity| {
        let mut query = HeapNodeQuery::default();
        (query.graph, query.name) = (graph.clone(), entity.name);
        query
    });
    let answer = use_query(query.clone());
    query.and(answer.as_deref().cloned().flatten())
}

fn picture(
    drawing: Rc<Drawing>,
    is_stale: bool,
    node: Option<HeapNode>,
    on_stop: Callback<Stop>,
) -> Html {
    let anchor = node.as_ref().map(|node| node.key.clone());
    let related = Vec::from_iter(anchor.clone());
    let hint = "The function has no pointers to follow here. Choose another, or open the example “Two lists”.";
    html! {
        <>
            <div class="heap-room">
                <div class="heap-picture">
                    <div class="graph-holder" aria-busy={is_stale.to_string()}>
                        if drawing.nodes.is_empty() && drawing.stage.is_none_or(|it| it.at == it.count) {
                            <Empty title="No memory to draw" {hint} />
                        } else {
                            <Canvas drawing={drawing.clone()} {related} {anchor} />
                        }
                    </div>
                    if let Some(node) = node {
                        <NodeFacts {node} />
                    }
                </div>
            </div>
            <Footer {drawing} remark={None::<String>} {on_stop} />
        </>
    }
}

#[derive(PartialEq, Properties)]
struct NodeFactsProps {
    node: HeapNode,
}

#[component]
fn NodeFacts(NodeFactsProps { node }: &NodeFactsProps) -> Html {
    let section = |title: &str, facts: &HeapFacts, if_none: &str| {
        let rows = facts
            .listed
            .iter()
            .map(|fact| html! { <FactRow fact={fact.clone()} /> });
        let more = facts.count - facts.listed.len();
        html! {
            <>
                <h4>{ title }</h4>
                <ul aria-label={title.to_owned()}>
                    { for rows }
                    if facts.count == 0 { <li>{ if_none }</li> }
                    if more > 0 { <li>{ format!("and {more} more") }</li> }
                </ul>
            </>
        }
    };
    html! {
        <section class="heap-node" aria-label="The selected node">
            <h3>{ &node.title }{ " " }<span>{ &node.flags }</span></h3>
            if node.losses.count > 0 { { section("What it has lost", &node.losses, "") } }
            { section("Allocation sites", &node.sites, "None that this phase has seen.") }
            { section("Why it is one node", &node.merges, "Nothing was merged into it.") }
            { section("Accesses", &node.accesses, "None.") }
        </section>
    }
}

#[derive(PartialEq, Properties)]
struct FactRowProps {
    fact: HeapFact,
}

/// Pointing at it lights up its source line, and a click turns to its function.
#[component]
fn FactRow(FactRowProps { fact }: &FactRowProps) -> Html {
    let (session, selection) = (use_session(), use_selection());
    let point_at = |place| {
        let selection = selection.dispatcher();
        move |_: MouseEvent| selection.dispatch(Pointing::HoverLine(place))
    };
    let function = fact.function.clone();
    let onclick = session.on(move |session| session.look_at(function.clone()));
    let line = fact.place.map(|place| format!("line {}", place.line));
    let place: Vec<String> = fact.function.iter().cloned().chain(line).collect();
    html! {
        <li>
            <button type="button" {onclick} onmouseenter={point_at(fact.place)} onmouseleave={point_at(None)}>
                { tokens(&fact.text, |name| Entity::new(fact.function.as_deref(), name)) }
                <span class="heap-where">{ format!(" ({})", place.join(", ")) }</span>
            </button>
        </li>
    }
}
