//! One graph of the state at the cursor, with its tools above it and its legend below.

use passwalk_core::playground::graphs::{
    Detail, Drawing, GraphFormat, GraphKind, GraphQuery, Overlays,
};
use serde::{Deserialize, Serialize};
use yew::prelude::*;

use super::canvas::Canvas;
use super::footer::Footer;
use super::queries::{use_about, use_drawing};
use super::save::SaveButtons;
use super::stepper::Stop;
use super::table::Table;
use crate::run::sentence;
use crate::session::{use_snapshot, use_view_state};
use crate::view::StateFormat;
use crate::widgets::{Empty, plain_text};

/// A kind of graph, and the words for it.
#[derive(PartialEq)]
pub struct Topic {
    pub kind: GraphKind,
    pub name: &'static str,
    /// The command's name for it, which goes into the names of saved files.
    pub short_name: &'static str,
    /// What its nodes can show besides their names.
    pub detail: Option<&'static str>,
    /// Its nodes always hold sets, which can be shown as a table and saved as JSON.
    pub has_sets: bool,
}

impl Topic {
    pub const CFG: Topic = Topic {
        kind: GraphKind::Cfg,
        name: "Control flow",
        short_name: "cfg",
        detail: Some("Instructions"),
        has_sets: false,
    };
}

#[derive(PartialEq, Properties)]
pub struct PanelProps {
    pub topic: &'static Topic,
    #[prop_or_default]
    pub overlays: Overlays,
    /// The view's own tools.
    pub children: Html,
}

/// What the user has chosen for one topic.
#[derive(Clone, Copy, Default, Serialize, Deserialize)]
#[serde(default)]
struct Choices {
    kind: GraphKind,
    detail: Detail,
    stage: Option<u32>,
    visited: Option<u32>,
    shows_table: bool,
}

pub const STATE: StateFormat = StateFormat::of::<Choices>("graph");

#[component]
pub fn Panel(
    PanelProps {
        topic,
        overlays,
        children,
    }: &PanelProps,
) -> Html {
    let function = use_snapshot().function.clone();
    let (stored, store) = use_view_state::<Choices>(STATE.key);
    let fresh = Choices {
        kind: topic.kind,
        ..Choices::default()
    };
    let choices = stored.filter(|it| it.kind == topic.kind).unwrap_or(fresh);

    let mut query = GraphQuery::default();
    (query.kind, query.detail, query.stage) = (choices.kind, choices.detail, choices.stage);
    (query.function, query.overlays, query.marks_changes) = (function, *overlays, true);
    query.visited = choices.visited;
    let (drawn, is_stale) = use_drawing(&query);
    let drawing = drawn.as_ref().and_then(|drawn| drawn.as_ref().ok());
    let about = use_about(topic.kind, drawing.and_then(|it| it.function.as_deref()));
    if query.function.is_none() {
        let hint =
            "Graphs are drawn of functions that have a body. Define one, or pick an example.";
        return html! { <Empty title="No function to draw" {hint} /> };
    }

    let is_detailed = match topic.has_sets {
        true => choices.detail == Detail::Abridged,
        false => drawing.is_some_and(|drawing| has_lines(drawing)),
    };
    let (other_detail, saved_detail) = match is_detailed {
        true => (Detail::Names, Detail::Full),
        false => (Detail::Abridged, Detail::Names),
    };
    let onclick = store.reform(move |_| {
        Some(Choices {
            detail: other_detail,
            ..choices
        })
    });
    let on_stop = store.reform(move |Stop { stage, visited }| {
        Some(Choices {
            stage,
            visited,
            ..choices
        })
    });
    let shows_table = topic.has_sets && choices.shows_table;
    let on_table = store.reform(move |_| {
        Some(Choices {
            shows_table: !shows_table,
            ..choices
        })
    });
    let stem = file_stem(topic.short_name, drawing.map(|it| &**it));
    let formats = formats(topic);
    let mut saved = query.clone();
    saved.detail = saved_detail;

    let body = match &drawn {
        None => Html::default(),
        Some(Err(cause)) => {
            html! { <Empty title="This cannot be drawn here" hint={sentence(cause)} /> }
        }
        Some(Ok(drawing)) => {
            let key = format!("{} {:?}", topic.short_name, choices.detail);
            let remark = about.as_ref().map(|about| plain_text(&about.sentence));
            let related = about.map(|about| about.related).unwrap_or_default();
            html! {
                <>
                    <div class="graph-holder" aria-busy={is_stale.to_string()}>
                        if let Some(stage) = drawing.stage.filter(|_| shows_table) {
                            <Table {query} {stage} on_stop={&on_stop} />
                        } else {
                            <Canvas {key} drawing={drawing.clone()} {related} />
                        }
                    </div>
                    <Footer drawing={drawing.clone()} {remark} {on_stop} />
                </>
            }
        }
    };
    html! {
        <>
            <div class="graph-tools">
                { children.clone() }
                if topic.has_sets {
                    <Toggle label="Table" hint="Show the sets as a table of rounds" is_on={shows_table} onclick={on_table} />
                }
                if let Some(label) = topic.detail.filter(|_| !shows_table) {
                    <Toggle {label} hint="Show these inside each block" is_on={is_detailed} {onclick} />
                }
                <SaveButtons query={saved} {stem} {formats} />
            </div>
            { body }
        </>
    }
}

/// Essential lines are there at every level of detail.
fn has_lines(drawing: &Drawing) -> bool {
    let mut lines = drawing.nodes.iter().flat_map(|it| &it.content.lines);
    lines.any(|line| !line.is_essential)
}

fn formats(topic: &Topic) -> &'static [GraphFormat] {
    match topic.has_sets {
        true => &[GraphFormat::Svg, GraphFormat::Dot, GraphFormat::Json],
        false => &[GraphFormat::Svg, GraphFormat::Dot],
    }
}

/// `sum.cfg`. An analysis that is stopped early says where: `sum.liveness.round-2.block-4`.
pub fn file_stem(short_name: &str, drawing: Option<&Drawing>) -> String {
    let function = drawing.and_then(|it| it.function.as_deref());
    let stage = drawing
        .and_then(|it| it.stage)
        .filter(|it| it.at < it.count || it.visited.is_some());
    let parts = [
        function.map(|name| name.trim_matches(['@', '"']).to_owned()),
        Some(short_name.to_owned()),
        stage.map(|stage| format!("{}-{}", stage.unit, stage.at)),
        stage.and_then(|stage| Some(format!("block-{}", stage.visited?))),
    ];
    Vec::from_iter(parts.into_iter().flatten()).join(".")
}

#[derive(PartialEq, Properties)]
pub struct ToggleProps {
    pub label: &'static str,
    pub hint: &'static str,
    pub is_on: bool,
    pub onclick: Callback<MouseEvent>,
}

#[component]
pub fn Toggle(props: &ToggleProps) -> Html {
    html! {
        <button type="button" class="graph-tool" aria-pressed={props.is_on.to_string()}
            title={props.hint} onclick={&props.onclick}>
            { props.label }
        </button>
    }
}
