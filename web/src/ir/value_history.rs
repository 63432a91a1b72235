//! The panel under the IR that lists the steps that made, changed and erased the selected value.

use passwalk_core::playground::{Move, Point, Row};
use yew::prelude::*;

use super::queries::ValueHistory;
use crate::selection::{Entity, Pointing, use_selection};
use crate::session::{Session, Snapshot, use_session, use_snapshot};
use crate::widgets::{Icon, IconButton, hoverable_tokens, words};
use crate::worker::use_query;

#[component]
pub fn ValueHistoryPanel() -> Html {
    let selected = use_selection().selected.clone();
    let selected =
        selected.filter(|entity| entity.name.starts_with('%') && entity.function.is_some());
    let steps = use_snapshot().history_revision;
    let panel = selected.map(|entity| {
        let key = format!("{steps} {:?} {}", entity.function, entity.name);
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
    // The list is the same at every step, so it is asked for only until it has been found.
    let is_found = use_mut_ref(|| false);
    let query = entity.function.clone().map(|function| ValueHistory {
        function,
        name: entity.name.clone(),
    });
    let rows = use_query(query.filter(|_| !*is_found.borrow()));
    is_found.replace(rows.as_ref().is_some_and(|rows| !rows.is_empty()));
    html! {
        <aside class="value-history" aria-label={format!("History of {}", entity.name)}>
            <div class="value-history-head">
                <h3 class="clipped">{ "History of " }<code>{ &entity.name }</code></h3>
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
                <button type="button" class={classes!("row", "step", is_ahead(point, snapshot.moment.point).then_some("ahead"))}
                    aria-current={(point == snapshot.moment.point).then_some("step")}
                    onclick={session.on(move |session| session.go(Move::To(point)))}>
                    <span class="row-mark" />
                    <span class="row-title">{ hoverable_tokens(&row.title, row.function.as_deref()) }</span>
                    { words::outcome(row.outcome) }
                </button>
            </li>
        }
    };
    html! { <ol>{ for rows.iter().map(step) }</ol> }
}

fn is_ahead(point: Point, cursor: Point) -> bool {
    (point.pass, point.step) > (cursor.pass, cursor.step.or(Some(u32::MAX)))
}
