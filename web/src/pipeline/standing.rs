//! For the views that are about one pass: whether it has run, and what to show if not.

use passwalk_core::playground::Standing;
use serde::{Deserialize, Serialize};
use yew::prelude::*;

use crate::session::use_snapshot;
use crate::widgets::Empty;
use crate::worker::use_query;

#[derive(Clone, PartialEq, Serialize, Deserialize)]
pub struct StandingOf(pub String);

/// What the view shows in place of the pass's work, or `None` once the pass has run. `absent` is
/// for a pipeline that does not have it.
#[hook]
pub fn use_stand_in(pass: &'static str, absent: Html) -> Option<Html> {
    let snapshot = use_snapshot();
    let standing = use_query(Some(StandingOf(pass.to_owned())));
    Some(match standing.as_deref() {
        Some(Standing::Ran) => return None,
        Some(Standing::Absent) => absent,
        _ if snapshot.is_busy() => Html::default(),
        Some(Standing::Failed(cause)) => html! {
            <Empty title={format!("{pass} could not run")} hint={format!("The cause: {cause}.")} />
        },
        Some(_) => html! {
            <Empty title={format!("The pipeline stops before {pass}")} hint="This view fills once that pass has run." />
        },
        None if snapshot.has_result => Html::default(),
        None => {
            html! { <Empty title="There is no program yet" hint="This view fills once the source can be read." /> }
        }
    })
}
