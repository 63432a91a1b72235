//! The menu that chooses which function the views show.

use passwalk_core::playground::{FunctionInfo, Scope};
use yew::prelude::*;

use super::queries::Functions;
use crate::session::{use_session, use_snapshot};
use crate::widgets::{Choice, Icon, Menu, Picker, words};
use crate::worker::use_query;

const MODULE: &str = "Module";

#[component]
pub fn FunctionMenu() -> Html {
    let snapshot = use_snapshot();
    let name = match snapshot.scope() {
        Scope::Function(name) => name,
        _ => MODULE.to_owned(),
    };
    let face = html! { <><span class="clipped">{ name }</span>{ Icon::DOWN.draw() }</> };
    html! {
        if snapshot.has_result {
            <Menu {face} label="Choose a function" class="function-menu"><FunctionList /></Menu>
        }
    }
}

#[component]
fn FunctionList() -> Html {
    let session = use_session();
    let scope = use_snapshot().scope();
    let functions = use_query(Some(Functions)).unwrap_or_default();
    let module = Choice {
        title: MODULE.into(),
        detail: "types, globals and declarations".into(),
        is_current: scope == Scope::Module,
        pick: session.on(|session| session.look_at(None)),
        ..Choice::default()
    };
    let choice = |function: &FunctionInfo| {
        let name = function.name.clone();
        Choice {
            title: name.clone(),
            group: if function.is_runtime {
                "Pool allocator"
            } else {
                ""
            }
            .into(),
            detail: words::counted(function.instructions, "instruction"),
            is_current: matches!(&scope, Scope::Function(shown) if *shown == name),
            pick: session.on(move |session| session.look_at(Some(name.clone()))),
            ..Choice::default()
        }
    };
    let choices: Vec<_> = [module]
        .into_iter()
        .chain(functions.iter().map(choice))
        .collect();
    html! { <Picker placeholder="Find a function" {choices} /> }
}
