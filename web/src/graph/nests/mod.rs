//! The analyses of loop nests, which the Analyses view shows as tables.

mod dependences;
mod evolution;

use std::rc::Rc;

use passwalk_core::playground::analyses::nests::{self, DependenceTable, EvolutionTable, NoTable};
use passwalk_core::playground::graphs::{GraphQuery, Stage};
use passwalk_core::playground::{Move, Token};
use serde::{Deserialize, Serialize};
use yew::prelude::*;

pub use dependences::STATE as DEPENDENCES_STATE;
pub use evolution::STATE as EVOLUTION_STATE;

use super::stepper::{Stop, stepper};
use crate::pipeline::add_pass;
use crate::run::sentence;
use crate::selection::Entity;
use crate::session::Session;
use crate::widgets::{Empty, tokens};

/// An analysis that is no graph of blocks.
pub struct Sheet {
    pub name: &'static str,
    pub short_name: &'static str,
    /// It is given the menu of analyses, to put among its tools.
    pub render: fn(Html) -> Html,
}

pub const SHEETS: [Sheet; 2] = [
    Sheet {
        name: "Scalar evolution",
        short_name: "scev",
        render: |menu| html! { <evolution::Evolution {menu} /> },
    },
    Sheet {
        name: "Dependences",
        short_name: "dependences",
        render: |menu| html! { <dependences::Dependences {menu} /> },
    },
];

/// Only the whole worker answers what it asks.
pub const QUERIES: &[crate::worker::Route] = &[];

crate::queries! {
    RARE_QUERIES through with_snapshot:
    EvolutionOf => Result<EvolutionTable, NoTable>, |snapshot, query| nests::evolution(snapshot, &query.0);
    DependencesOf => Result<Rc<DependenceTable>, NoTable>, |snapshot, query| nests::dependences(snapshot, &query.0).map(Rc::new);
}

#[derive(Clone, PartialEq, Serialize, Deserialize)]
pub struct EvolutionOf(GraphQuery);

#[derive(Clone, PartialEq, Serialize, Deserialize)]
pub struct DependencesOf(GraphQuery);

#[derive(PartialEq, Properties)]
pub struct SheetProps {
    menu: Html,
}

fn no_function() -> Html {
    let hint = "Loops are found in functions that have a body. Define one, or pick an example.";
    html! { <Empty title="No function to analyse" {hint} /> }
}

fn no_table(session: &Session, cause: &NoTable) -> Html {
    let (label, onclick) = match *cause {
        NoTable::NoLoop => {
            return html! { <Empty title="This function has no loop" hint="Choose another function above the IR, or go back to a step at which it had one." /> };
        }
        NoTable::Failed(ref cause) => {
            return html! { <Empty title="This cannot be analysed here" hint={sentence(cause)} /> };
        }
        NoTable::InSlots(Some(point)) => (
            "Go to where they are values",
            session.on(move |session| session.go(Move::To(point))),
        ),
        NoTable::InSlots(None) => (
            "Add mem2reg",
            session.on(|session| add_pass(session, "mem2reg", Some(Move::End))),
        ),
    };
    html! {
        <Empty title="The variables are still in stack slots" hint="A counter that is loaded and stored has no formula. mem2reg or sroa makes it a phi, which has one.">
            <button type="button" class="button" {onclick}>{ label }</button>
        </Empty>
    }
}

fn footer(
    stage: Stage,
    caption: &[Token],
    function: Option<&str>,
    on_stage: &Callback<Option<u32>>,
) -> Html {
    html! {
        <div class="graph-footer">
            { stepper(stage, &on_stage.reform(|stop: Stop| stop.stage)) }
            <div class="graph-caption staged worked nest-caption" aria-live="polite" tabindex="0">
                <p>{ tokens(caption, |name| Entity::new(function, name)) }</p>
            </div>
        </div>
    }
}
