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
    /// What it calls one stage of its analysis.
    pub stage: &'static str,
    /// Its nodes always hold sets, which can be saved as JSON.
    pub has_sets: bool,
}

impl Topic {
    pub const CFG: Topic = Topic {
        kind: GraphKind::Cfg,
        name: "Control flow",
        short_name: "cfg",
        detail: Some("Instructions"),
        stage: "",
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
    let on_stage = store.reform(move |stage| Some(Choices { stage, ..choices }));
    let stem = file_stem(
        topic.short_name,
        drawing.and_then(|it| it.function.as_deref()),
    );
    let formats = formats(topic);
    query.detail = saved_detail;

    let body = match &drawn {
        None => Html::default(),
        Some(Err(cause)) => {
            html! { <Empty title="This cannot be drawn here" hint={sentence(cause)} /> }
        }
        Some(Ok(drawing)) => {
            let key = format!("{} {}", drawing.title, has_lines(drawing));
            let remark = about.as_ref().map(|about| plain_text(&about.sentence));
            let related = about.map(|about| about.related).unwrap_or_default();
            html! {
                <>
                    <div class="graph-holder" aria-busy={is_stale.to_string()}>
                        <Canvas {key} drawing={drawing.clone()} {related} />
                    </div>
                    <Footer drawing={drawing.clone()} unit={topic.stage} {remark} {on_stage} />
                </>
            }
        }
    };
    html! {
        <>
            <div class="graph-tools">
                { children.clone() }
                if let Some(label) = topic.detail {
                    <Toggle {label} hint="Show these inside each block" is_on={is_detailed} {onclick} />
                }
                <SaveButtons {query} {stem} {formats} />
            </div>
            { body }
        </>
    }
}

fn has_lines(drawing: &Drawing) -> bool {
    drawing.nodes.iter().any(|it| !it.content.lines.is_empty())
}

fn formats(topic: &Topic) -> &'static [GraphFormat] {
    match topic.has_sets {
        true => &[GraphFormat::Svg, GraphFormat::Dot, GraphFormat::Json],
        false => &[GraphFormat::Svg, GraphFormat::Dot],
    }
}

pub fn file_stem(short_name: &str, function: Option<&str>) -> String {
    match function {
        Some(function) => format!("{}.{short_name}", function.trim_matches(['@', '"'])),
        None => short_name.to_owned(),
    }
}

/// The core's complaints are written to follow "error:".
pub fn sentence(complaint: &str) -> String {
    let mut sentence = format!("{}.", complaint.trim_end_matches('.'));
    if let Some(first) = sentence.get_mut(..1) {
        first.make_ascii_uppercase();
    }
    sentence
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
