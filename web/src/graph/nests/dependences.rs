//! Dependences: the iteration space of one nest, and below it each pair of accesses with its tests.

use passwalk_core::playground::Token;
use passwalk_core::playground::analyses::nests::{DependenceTable, PairRow};
use passwalk_core::playground::graphs::{GraphFormat, GraphKind, GraphQuery};
use serde::{Deserialize, Serialize};
use web_sys::HtmlSelectElement;
use yew::prelude::*;

use super::{DependencesOf, SheetProps, footer, no_function, no_table};
use crate::graph::panel::file_stem;
use crate::graph::queries::use_waiting;
use crate::graph::save::SaveButtons;
use crate::graph::{figure, show_current};
use crate::session::{use_session, use_snapshot, use_view_state};
use crate::view::StateFormat;
use crate::widgets::{Select, hoverable_tokens};
use crate::worker::use_query;

const FORMATS: &[GraphFormat] = &[GraphFormat::Svg, GraphFormat::Dot];

#[derive(Clone, Default, Serialize, Deserialize)]
#[serde(default)]
struct Choices {
    #[serde(rename = "loop")]
    nest: Option<String>,
    axes: Vec<String>,
    stage: Option<u32>,
}

pub const STATE: StateFormat = StateFormat::of::<Choices>("dependences");

#[component]
pub fn Dependences(SheetProps { menu }: &SheetProps) -> Html {
    let (session, function) = (use_session(), use_snapshot().function.clone());
    let (choices, store) = use_view_state::<Choices>(STATE.key);
    let choices = choices.unwrap_or_default();
    let mut query = GraphQuery::default();
    (query.kind, query.function, query.marks_changes) =
        (GraphKind::Dependences, function.clone(), true);
    (query.nest, query.axes, query.stage) =
        (choices.nest.clone(), choices.axes.clone(), choices.stage);
    let waits = use_waiting();
    let answer = use_query((function.is_some() && !waits).then(|| DependencesOf(query.clone())));
    let holder = use_node_ref();
    let stage = answer
        .as_deref()
        .and_then(|it| it.as_ref().ok()?.picture.stage);
    use_effect_with((holder.clone(), stage), |(holder, _)| show_current(holder));

    let frame = |tools: Html, body: Html| html! { <><div class="graph-tools">{ menu.clone() }{ tools }</div>{ body }</> };
    let table = match answer.as_deref() {
        _ if function.is_none() => return frame(Html::default(), no_function()),
        None => return frame(Html::default(), Html::default()),
        Some(Err(cause)) => return frame(Html::default(), no_table(&session, cause)),
        Some(Ok(table)) => table,
    };
    let on_nest = store.reform(|nest| {
        Some(Choices {
            nest,
            ..Choices::default()
        })
    });
    let kept = choices.clone();
    let on_axes = store.reform(move |axes| {
        Some(Choices {
            axes,
            ..kept.clone()
        })
    });
    let on_stage = store.reform(move |stage| {
        Some(Choices {
            stage,
            ..choices.clone()
        })
    });
    (query.nest, query.axes) = (Some(table.nest.clone()), table.axes.clone());
    let (picture, function) = (&table.picture, function.as_deref());
    let tools = html! {
        <>
            { nest_menu(table, &on_nest) }
            <SaveButtons {query} stem={file_stem("dependences", Some(picture))} formats={FORMATS} />
        </>
    };
    let body = html! {
        <>
            <div class="nest">
                <div class="nest-space">
                    { figure::picture(picture) }
                    { figure::legend(picture) }
                    if table.possible_axes.len() > 2 { { axis_buttons(table, &on_axes) } }
                </div>
                <div class="nest-list" ref={holder} tabindex="0" role="group" aria-label="Pairs of accesses">
                    { for table.pairs.iter().map(|row| pair(row, function, &on_stage)) }
                    { for table.notes.iter().map(|note| html! { <p class="hint">{ note }</p> }) }
                </div>
            </div>
            { stage.map(|stage| footer(stage, &picture.caption, function, &on_stage)) }
        </>
    };
    frame(tools, body)
}

fn nest_menu(table: &DependenceTable, on_nest: &Callback<Option<String>>) -> Html {
    let loops = table.loops.clone();
    let chosen = loops.iter().position(|it| it.0 == table.nest).unwrap_or(0);
    let onchange = on_nest.reform(move |event: Event| {
        let index = event
            .target_unchecked_into::<HtmlSelectElement>()
            .selected_index();
        loops.get(index as usize).map(|it| it.0.clone())
    });
    let option = |(header, depth): &(String, u32)| {
        let indent = "· ".repeat(*depth as usize - 1);
        html! { <option>{ indent }{ header }</option> }
    };
    html! { <Select label="Loop" {chosen} {onchange}>{ for table.loops.iter().map(option) }</Select> }
}

/// A click on an axis drops it. A click on another loop adds that, in place of the outer one of two.
fn axis_buttons(table: &DependenceTable, on_axes: &Callback<Vec<String>>) -> Html {
    let button = |header: &String| {
        let is_axis = table.axes.contains(header);
        let mut axes = Vec::from_iter(table.axes.iter().rfind(|it| *it != header).cloned());
        axes.extend((!is_axis).then(|| header.clone()));
        html! {
            <button type="button" class="graph-tool" aria-pressed={is_axis.to_string()} onclick={on_axes.reform(move |_| axes.clone())}>
                { header }
            </button>
        }
    };
    html! { <div class="nest-axes" role="group" aria-label="Axes">{ "Axes" }{ for table.possible_axes.iter().map(button) }</div> }
}

fn pair(row: &PairRow, function: Option<&str>, on_stage: &Callback<Option<u32>>) -> Html {
    let code = |tokens: &Vec<Token>| html! { <code>{ hoverable_tokens(tokens, function) }</code> };
    let is_current = !row.working.is_empty();
    let class = classes!(
        "access-pair",
        is_current.then_some("current"),
        row.is_independent.then_some("independent")
    );
    // A second click goes back to the whole nest.
    let stage = (!is_current || row.verdict.is_empty()).then_some(row.stage);
    html! {
        <button type="button" {class} onclick={on_stage.reform(move |_| stage)}>
            <span class="accesses">{ code(&row.accesses[0]) }{ " and " }{ code(&row.accesses[1]) }</span>
            if is_current { <span class="working">{ for row.working.iter().map(code) }</span> }
            <span class="pair-verdict">{ for row.verdict.iter().map(|line| html! { <span>{ line }</span> }) }</span>
        </button>
    }
}
