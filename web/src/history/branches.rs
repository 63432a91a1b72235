//! The tree of branches, shown once there is more than one.

use yew::prelude::*;

use crate::compare;
use crate::session::{plans, use_session, use_snapshot};
use crate::widgets::{Icon, IconButton};

#[component]
pub fn Branches() -> Html {
    let (session, snapshot) = (use_session(), use_snapshot());
    let plan = &snapshot.document.plan;
    let tree = use_memo(plan.clone(), |plan| plans::tree(plan));
    if tree.len() < 2 {
        return Html::default();
    }
    let draw = |&(branch, depth): &(usize, usize)| {
        let label = plans::label(plan, branch).to_owned();
        let switch = session.on(move |session| session.switch_branch(branch));
        let delete = session.on(move |session| session.delete_branch(branch, compare::move_pin));
        html! {
            <li class={classes!("branch", (depth > 0).then_some("child"))}
                style={format!("--depth: {depth}")}>
                <button type="button" class="branch-name" title={label.clone()} onclick={switch}
                    aria-current={(branch == plan.current).then_some("true")}>
                    <span class="clipped">{ &label }</span>
                </button>
                <IconButton icon={Icon::TRASH} label={format!("Delete the branch {label}")}
                    onclick={delete} />
            </li>
        }
    };
    html! { <ul class="branches" aria-label="Branches">{ for tree.iter().map(draw) }</ul> }
}
