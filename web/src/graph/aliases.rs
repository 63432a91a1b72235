//! The same alias queries, put to five analyses.

use passwalk_core::playground::Token;
use passwalk_core::playground::analyses::{AliasRow, AliasTableQuery};
use yew::prelude::*;

use crate::run::sentence;
use crate::selection::Entity;
use crate::session::use_snapshot;
use crate::widgets::{Empty, tokens};
use crate::worker::use_query;

#[component]
pub fn Aliases() -> Html {
    let mut query = AliasTableQuery::default();
    query.function = use_snapshot().function.clone();
    let answer = use_query(Some(query.clone()));
    let table = match answer.as_deref() {
        None => return Html::default(),
        Some(Err(cause)) => {
            return html! { <Empty title="No queries here" hint={sentence(cause)} /> };
        }
        Some(Ok(table)) if table.rows.is_empty() => {
            return html! { <Empty title="No queries here" hint="The function needs a store, and another load or store." /> };
        }
        Some(Ok(table)) => table,
    };
    let access = |code: &Vec<Token>| html! { <div>{ tokens(code, |name| Entity::new(query.function.as_deref(), name)) }</div> };
    let answer = |&may: &bool| html! { <td class={(!may).then_some("changed")}>{ if may { "may" } else { "no" } }</td> };
    let row = |row: &AliasRow| {
        html! {
            <tr><th scope="row">{ for row.accesses.iter().map(access) }</th>{ for row.may_alias.iter().map(answer) }</tr>
        }
    };
    html! {
        <>
            <div class="graph-rounds alias-table" tabindex="0" role="region" aria-label="Alias queries">
                <table>
                    <thead>
                        <tr><td />{ for table.analyses.iter().map(|it| html! { <th scope="col">{ it }</th> }) }</tr>
                        <tr><th scope="row">{ "Says no" }</th>{ for table.totals.iter().map(|it| html! { <td>{ it }</td> }) }</tr>
                    </thead>
                    <tbody>{ for table.rows.iter().map(row) }</tbody>
                </table>
            </div>
            <div class="graph-footer"><p class="graph-caption">{ &table.note }</p></div>
        </>
    }
}
