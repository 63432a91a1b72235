//! The recurrence of the value under the pointer, or the trip count of the loop under it.

use passwalk_core::playground::analyses::nests;
use passwalk_core::playground::{Snapshot, Token};
use serde::{Deserialize, Serialize};
use yew::prelude::*;

use crate::selection::use_selection;
use crate::widgets::plain_text;
use crate::worker::use_query;

#[derive(Clone, PartialEq, Serialize, Deserialize)]
pub struct RecurrenceOf {
    function: String,
    name: String,
}

/// The query comes back too, since the pointer may have moved on.
pub fn answer(snapshot: Snapshot, query: RecurrenceOf) -> Option<(RecurrenceOf, Vec<Token>)> {
    let found = nests::recurrence_of(snapshot, &query.function, &query.name)?;
    Some((query, found))
}

#[component]
pub fn Recurrence() -> Html {
    let hovered = use_selection().hovered.clone();
    let query = hovered.and_then(|it| {
        Some(RecurrenceOf {
            function: it.function?,
            name: it.name,
        })
    });
    let answer = use_query(query.clone());
    let found = answer.as_deref().and_then(Option::as_ref);
    let text = found
        .filter(|it| Some(&it.0) == query.as_ref())
        .map(|it| plain_text(&it.1));
    html! { <p class="ir-remark" role="status">{ text }</p> }
}
