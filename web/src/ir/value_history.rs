//! The panel under the IR that lists the steps that made, changed and erased the selected value.

use passwalk_core::playground::{Move, Row};
use yew::prelude::*;

use super::queries::{Functions, ValueHistory};
use crate::selection::{Entity, Pointing, use_selection};
use crate::session::{Session, Snapshot, use_session, use_snapshot};
use crate::widgets::{Icon, IconButton, hoverable_tokens, words};
use crate::worker::use_query;

/// A value with a longer history than this shows only its beginning.
const MOST_SHOWN: usize = 100;

#[component]
pub fn ValueHistoryPanel() -> Html {
    let selected = use_selection().selected.clone();
    let panel = selected.map(|entity| {
        let key = format!("{:?} {}", entity.function, entity.name);
        html! { <Panel {key} {entity} /> }
    });
    panel.into_iter().collect()
}

#[derive(PartialEq, Properties)]
struct PanelProps {
    entity: Entity,
}

#[component]
fn Panel(PanelProps { entity }: &PanelProps) -> Html {
    let (session, snapshot) = (use_session(), use_snapshot());
    let selection = use_selection().dispatcher();
    let function = entity.function.clone().or(snapshot.function.clone());
    let rows = use_query(Some(ValueHistory {
        function: function.unwrap_or_default(),
        name: entity.name.clone(),
    }));
    let functions = use_query(entity.function.is_none().then_some(Functions)).unwrap_or_default();
    let has_body = functions.iter().any(|it| it.name == entity.name);
    let name = entity.name.clone();
    let visit = session.on(move |session| session.look_at(Some(name.clone())));
    html! {
        <aside class="value-history" aria-label={format!("History of {}", entity.name)}>
            <div class="value-history-head">
                <h3 class="clipped">{ "History of " }<code>{ &entity.name }</code></h3>
                if has_body {
                    <button type="button" class="button" onclick={visit}>{ "Show its body" }</button>
                }
                <IconButton icon={Icon::CLOSE} label="Let go of the selection" shortcut="Esc"
                    onclick={move |_| selection.dispatch(Pointing::Select(None))} />
            </div>
            { rows.map(|rows| steps(&session, &snapshot, &rows)) }
        </aside>
    }
}

fn steps(session: &Session, snapshot: &Snapshot, rows: &[Row]) -> Html {
    if rows.is_empty() {
        return html! { <p>{ "No step of this pipeline makes, changes or erases it." }</p> };
    }
    let step = |row: &Row| {
        let point = row.point;
        html! {
            <li>
                <button type="button" class={classes!("row", "step", row.ahead.then_some("ahead"))}
                    aria-current={(point == snapshot.moment.point).then_some("step")}
                    onclick={session.on(move |session| session.go(Move::To(point)))}>
                    <span class="row-mark" />
                    <span class="row-title">{ hoverable_tokens(&row.title, row.function.as_deref()) }</span>
                    { words::outcome(row.outcome) }
                </button>
            </li>
        }
    };
    let hidden = rows.len().saturating_sub(MOST_SHOWN);
    html! {
        <ol>
            { for rows.iter().take(MOST_SHOWN).map(step) }
            if hidden > 0 { <li><p>{ format!("And {hidden} more.") }</p></li> }
        </ol>
    }
}
