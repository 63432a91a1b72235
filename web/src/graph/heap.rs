//! The Heap view: the function's memory objects as Data Structure Analysis sees them, phase by
//! phase and merge by merge, with all that is known of the node that is selected. It also has
//! Andersen's and Steensgaard's graphs, and a table that compares the analyses.

use std::rc::Rc;

use passwalk_core::playground::analyses::{
    self, AliasTable, AliasTableQuery, HeapFact, HeapFacts, HeapNode, HeapNodeQuery,
};
use passwalk_core::playground::graphs::{Detail, Drawing, GraphFormat, GraphKind, GraphQuery};
use serde::{Deserialize, Serialize};
use web_sys::HtmlSelectElement;
use yew::prelude::*;

use super::aliases::Aliases;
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
use crate::widgets::{Empty, Select, tokens};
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
    AliasTableQuery => Result<AliasTable, String>, |snapshot, query| analyses::alias_table(snapshot, &query);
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

/// The menu, each row with its short name. DSA's stands for all its phases.
const ANALYSES: [(&str, &str); 4] = [
    ("dsa-bu", "DSA"),
    ("andersen", "Andersen"),
    ("steensgaard", "Steensgaard"),
    (ALIASES, "Aliases"),
];
const ALIASES: &str = "aliases";

/// What goes into drafts and links.
#[derive(Clone, Default, Serialize, Deserialize)]
#[serde(default)]
struct Choices {
    /// The short name of a phase or an analysis. Anything else is Bottom-up.
    phase: String,
    shows_plain_variables: bool,
    /// The function that is being stepped through, and how far.
    stage: Option<(String, u32)>,
}

const STATE: StateFormat = StateFormat {
    key: "heap",
    check: |json| match read_strictly::<Choices>(json)?.phase.as_str() {
        "" => Ok(()),
        phase => require_among(
            phase,
            PHASES
                .iter()
                .map(|phase| phase.short_name)
                .chain(ANALYSES[1..].iter().map(|it| it.0)),
        ),
    },
};

#[component]
fn HeapView() -> Html {
    let (choices, choose) = use_view_state::<Choices>(STATE.key);
    let choices = choices.unwrap_or_default();
    let chosen = ANALYSES
        .iter()
        .position(|it| it.0 == choices.phase)
        .unwrap_or(0);
    let is_table = choices.phase == ALIASES;
    let onchange = choose.reform(move |event: Event| {
        let index = event
            .target_unchecked_into::<HtmlSelectElement>()
            .selected_index();
        Some(Choices {
            phase: ANALYSES[index as usize].0.to_owned(),
            stage: None,
            ..choices.clone()
        })
    });
    let menu = html! {
        <>
            <FunctionMenu />
            <Select label="Pointer analysis" {chosen} {onchange}>
                { for ANALYSES.iter().map(|it| html! { <option>{ it.1 }</option> }) }
            </Select>
        </>
    };
    match is_table {
        true => html! { <><div class="graph-tools heap-tools">{ menu }</div><Aliases /></> },
        false => html! { <Graph {menu} /> },
    }
}

#[derive(PartialEq, Properties)]
struct GraphProps {
    menu: Html,
}

#[component]
fn Graph(GraphProps { menu }: &GraphProps) -> Html {
    let function = use_snapshot().function.clone();
    let (choices, choose) = use_view_state::<Choices>(STATE.key);
    let choices = choices.unwrap_or_default();
    let phase = PHASES
        .iter()
        .find(|it| it.short_name == choices.phase)
        .unwrap_or(&PHASES[1]);
    let (kind, short_name) = match choices.phase.as_str() {
        name @ "andersen" => (GraphKind::Andersen, name),
        name @ "steensgaard" => (GraphKind::Steensgaard, name),
        _ => (phase.kind, phase.short_name),
    };
    let is_dsa = kind == phase.kind;

    let mut query = GraphQuery::default();
    let stage = choices
        .stage
        .as_ref()
        .filter(|(of, _)| Some(of) == function.as_ref());
    (query.kind, query.stage) = (kind, stage.map(|&(_, stage)| stage));
    query.function.clone_from(&function);
    if choices.shows_plain_variables {
        query.detail = Detail::Full;
    }
    let (drawn, is_stale) = use_drawing(&query);
    let node = use_selected_node(is_dsa.then_some(&query));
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
    let stem = file_stem(short_name, drawn.as_ref().and_then(|it| it.as_deref().ok()));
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
            <div class="graph-tools heap-tools">
                { menu.clone() }
                if is_dsa {
                    <div class="heap-phases" role="group" aria-label="Phase">{ for PHASES.iter().map(phase_button) }</div>
                }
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
fn use_selected_node(graph: Option<&GraphQuery>) -> Option<HeapNode> {
    let selected = use_selection().selected.clone().zip(graph);
    let selected =
        selected.filter(|(it, graph)| it.function.is_none() || it.function == graph.function);
    let query = selected.map(|(entity, graph)| {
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
