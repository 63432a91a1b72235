//! The tree of branches, shown once there is more than one.

use yew::prelude::*;

use crate::compare;
use crate::session::{plans, use_session, use_snapshot};
use crate::widgets::{Icon, IconButton, Rename};

#[component]
pub fn Branches() -> Html {
    let (session, snapshot) = (use_session(), use_snapshot());
    let plan = &snapshot.document.plan;
    let tree = use_memo(plan.clone(), |plan| plans::tree(plan));
    let renamed = use_state_eq(|| None);
    let set_renamed = use_callback(renamed.setter(), |branch, setter| setter.set(branch));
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
                <IconButton icon={Icon::PENCIL} label={format!("Rename the branch {label}")}
                    onclick={set_renamed.reform(move |_| Some(branch))} />
                <IconButton icon={Icon::TRASH} label={format!("Delete the branch {label}")}
                    onclick={delete} />
            </li>
        }
    };
    let rename = renamed.map(|branch| {
        let name = plans::label(plan, branch).to_owned();
        let on_rename = session.callback(move |session, label| {
            let plan = plans::with_label(&session.snapshot().document.plan, branch, label);
            session.set_plan(plan, None);
        });
        html! { <Rename noun="branch" {name} {on_rename} on_close={set_renamed.reform(|()| None)} /> }
    });
    html! {
        <>
            <ul class="branches" aria-label="Branches">{ for tree.iter().map(draw) }</ul>
            { rename }
        </>
    }
}
