//! Scalar evolution: each loop's recurrences and its trip count, filled in as far as it is stepped.

use passwalk_core::playground::analyses::nests::{EvolutionTable, LoopRows, RecurrenceRow};
use passwalk_core::playground::graphs::GraphQuery;
use serde::{Deserialize, Serialize};
use yew::prelude::*;

use super::{EvolutionOf, SheetProps, footer, no_function, no_table};
use crate::graph::queries::use_waiting;
use crate::graph::show_current;
use crate::selection::Entity;
use crate::session::{use_session, use_snapshot, use_view_state};
use crate::view::StateFormat;
use crate::widgets::{Name, hoverable_tokens, words};
use crate::worker::use_query;

#[derive(Default, Serialize, Deserialize)]
#[serde(default)]
struct Choices {
    stage: Option<u32>,
}

pub const STATE: StateFormat = StateFormat::of::<Choices>("scev");

#[component]
pub fn Evolution(SheetProps { menu }: &SheetProps) -> Html {
    let (session, function) = (use_session(), use_snapshot().function.clone());
    let (choices, store) = use_view_state::<Choices>(STATE.key);
    let mut query = GraphQuery::default();
    (query.function, query.stage) = (function.clone(), choices.and_then(|it| it.stage));
    let waits = use_waiting();
    let answer = use_query((function.is_some() && !waits).then_some(EvolutionOf(query)));
    let holder = use_node_ref();
    let stage = answer
        .as_deref()
        .and_then(|it| Some(it.as_ref().ok()?.stage));
    use_effect_with((holder.clone(), stage), |(holder, _)| show_current(holder));

    let (function, on_stage) = (
        function.as_deref(),
        store.reform(|stage| Some(Choices { stage })),
    );
    let body = match answer.as_deref() {
        _ if function.is_none() => no_function(),
        None => Html::default(),
        Some(Err(cause)) => no_table(&session, cause),
        Some(Ok(table)) => html! {
            <>
                <div class="nest-list" ref={holder} tabindex="0" role="group" aria-label="Recurrences">
                    { for table.loops.iter().map(|rows| section(table, rows, function, &on_stage)) }
                    if table.rows_left_out > 0 {
                        <p class="hint">{ format!("The slider leads to {}.", words::counted(table.rows_left_out, "other row")) }</p>
                    }
                </div>
                { footer(table.stage, &table.caption, function, &on_stage) }
            </>
        },
    };
    html! { <><div class="graph-tools">{ menu.clone() }</div>{ body }</> }
}

fn section(
    table: &EvolutionTable,
    rows: &LoopRows,
    function: Option<&str>,
    on_stage: &Callback<Option<u32>>,
) -> Html {
    let row = |row: &RecurrenceRow| {
        let stage = row.stage;
        let class = classes!("recurrence", (stage == table.stage.at).then_some("current"));
        html! {
            <button type="button" {class} onclick={on_stage.reform(move |_| Some(stage))}>
                <code>{ hoverable_tokens(&row.subject, function) }</code>
                <code>{ hoverable_tokens(&row.formula, function) }</code>
            </button>
        }
    };
    let entity = Entity::new(function, &rows.header);
    html! {
        <section>
            <h3>
                { "The loop at " }<code><Name {entity} text={rows.header.clone()} /></code>
                <span class="hint">{ format!("depth {}", rows.depth) }</span>
            </h3>
            { for rows.rows.iter().map(row) }
        </section>
    }
}
