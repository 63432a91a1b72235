//! An analysis as a table of rounds, filled in as far as it has been stepped.

use passwalk_core::playground::Token;
use passwalk_core::playground::analyses::{RoundRow, RoundTable, SetCell};
use passwalk_core::playground::graphs::{GraphQuery, Stage};
use web_sys::{Element, ScrollIntoViewOptions, ScrollLogicalPosition};
use yew::prelude::*;

use super::queries::Rounds;
use super::stepper::Stop;
use crate::run::sentence;
use crate::selection::Entity;
use crate::widgets::{Empty, Name};
use crate::worker::use_query;

#[derive(PartialEq, Properties)]
pub struct TableProps {
    pub query: GraphQuery,
    pub stage: Stage,
    pub on_stop: Callback<Stop>,
}

#[component]
pub fn Table(props: &TableProps) -> Html {
    let mut query = props.query.clone();
    (query.stage, query.visited) = (None, None);
    let answer = use_query(Some(Rounds(query)));
    let holder = use_node_ref();
    use_effect_with((holder.clone(), props.stage), |(holder, _)| {
        show_current(holder)
    });
    let body = match answer.as_deref() {
        None => Html::default(),
        Some(Err(cause)) => {
            html! { <Empty title="There is no table here" hint={sentence(cause)} /> }
        }
        Some(Ok(table)) => html! {
            <table>
                { head(table) }
                <tbody>{ for table.rows.iter().zip(1..).map(|(it, place)| row(it, place, props)) }</tbody>
            </table>
        },
    };
    html! { <div class="graph-rounds" ref={holder} tabindex="0" role="group" aria-label="Table of rounds">{ body }</div> }
}

pub fn show_current(holder: &NodeRef) {
    let current = holder
        .cast::<Element>()
        .and_then(|it| it.query_selector(".current:not(:has(+ .current))").ok()?);
    if let Some(current) = current {
        let options = ScrollIntoViewOptions::new();
        options.set_block(ScrollLogicalPosition::Nearest);
        current.scroll_into_view_with_scroll_into_view_options(&options);
    }
}

fn head(table: &RoundTable) -> Html {
    let rounds = table.rows.first().map_or(0, |row| row.rounds.len());
    let round = |round: usize| {
        let title = if round == 0 {
            "Start".to_owned()
        } else {
            format!("Round {round}")
        };
        html! { <th scope="colgroup" class="first" colspan={table.computed.len().to_string()}>{ title }</th> }
    };
    let names = |names: &[String]| -> Html {
        let name = |(name, index): (&String, u32)| html! { <th scope="col" class={classes!((index == 0).then_some("first"))}>{ name }</th> };
        names.iter().zip(0..).map(name).collect()
    };
    html! {
        <thead>
            <tr><td colspan={(1 + table.given.len()).to_string()} />{ for (0..rounds).map(round) }</tr>
            <tr><th scope="col">{ "Block" }</th>{ names(&table.given) }{ for (0..rounds).map(|_| names(&table.computed)) }</tr>
        </thead>
    }
}

/// `place` counts from 1, in the order of a round's visits.
fn row(row: &RoundRow, place: u32, props: &TableProps) -> Html {
    let Stage { at, visited, .. } = props.stage;
    let round = |(cells, round): (&Vec<SetCell>, u32)| {
        let is_reached = (round, place) <= (at, visited.unwrap_or(u32::MAX));
        let is_current = (round, Some(place)) == (at, visited);
        let onclick = props.on_stop.reform(move |_| Stop::at_visit(round, place));
        let draw = |(cell, index): (&SetCell, u32)| {
            let class = classes!(
                (index == 0).then_some("first"),
                is_current.then_some("current"),
                (is_reached && cell.has_changed).then_some("changed"),
            );
            html! { <td {class} onclick={&onclick}>{ is_reached.then(|| set(cell)) }</td> }
        };
        cells.iter().zip(0..).map(draw).collect::<Html>()
    };
    let entity = Entity::new(props.query.function.as_deref(), &row.block);
    html! {
        <tr>
            <th scope="row"><Name {entity} text={row.block.clone()} /></th>
            { for row.given.iter().map(|cell| html! { <td>{ set(cell) }</td> }) }
            { for row.rounds.iter().zip(0..).map(round) }
        </tr>
    }
}

fn set(cell: &SetCell) -> Html {
    let piece = |token: &Token| match token.marked {
        true => html! { <b>{ &token.text }</b> },
        false => Html::from(&token.text),
    };
    html! { <span>{ for cell.set.iter().map(piece) }</span> }
}
