//! The Back end view: selection, scheduling and register allocation at work. The core says what to
//! show, as a drawing and some tables.

mod tools;

use std::rc::Rc;

use passwalk_core::playground::machine::{self, Syntax, Table, TableRow, Workings};
use passwalk_core::playground::{Diagnostic, Snapshot};
use serde::{Deserialize, Serialize};
use yew::prelude::*;

use crate::assembly::use_syntax;
use crate::graph::{Canvas, figure};
use crate::outliner::add_profile;
use crate::session::{use_session, use_snapshot, use_view_state};
use crate::view::{StateFormat, View, ViewId};
use crate::widgets::Empty;
use crate::worker::use_query;

pub const VIEW: View = View {
    id: ViewId::BackEnd,
    title: "Back end",
    states: &[COMPARES],
    render: || html! { <BackEndView /> },
};

const COMPARES: StateFormat = StateFormat::of::<bool>("compare-allocators");

/// All that it asks needs the back end.
pub const QUERIES: &[crate::worker::Route] = &[];

crate::queries! {
    RARE_QUERIES through with_snapshot:
    WorkingsOf => Result<Option<Workings>, Diagnostic>, workings;
}

#[derive(Clone, PartialEq, Serialize, Deserialize)]
pub struct WorkingsOf {
    function: Option<String>,
    syntax: Syntax,
    compares: bool,
}

fn workings(snapshot: Snapshot, query: WorkingsOf) -> Result<Option<Workings>, Diagnostic> {
    let function = query.function.as_deref();
    match query.compares {
        true => machine::compare_allocators(snapshot, function).map(Some),
        false => machine::workings(snapshot, function, query.syntax),
    }
}

#[component]
fn BackEndView() -> Html {
    let (session, snapshot) = (use_session(), use_snapshot());
    let (compares, choose) = use_view_state::<bool>(COMPARES.key);
    let compares = compares.unwrap_or_default();
    let (syntax, _) = use_syntax();
    let answer = use_query(Some(WorkingsOf {
        function: snapshot.function.clone(),
        syntax,
        compares,
    }));
    let content = match answer.as_deref() {
        None => Html::default(),
        Some(Ok(Some(workings))) => html! {
            <>
                <h3>{ &workings.title }</h3>
                <p>{ &workings.note }</p>
                { drawing(workings) }
                { workings.tables.iter().map(table).collect::<Html>() }
                if workings.lacks_profile {
                    <button type="button" class="button" onclick={session.on(add_profile)}>{ "Add profile-run" }</button>
                }
            </>
        },
        Some(Ok(None)) => html! {
            <Empty title="The back end has not reached this function" hint="Choose an allocator above, and step through its passes." />
        },
        Some(Err(error)) => {
            html! { <Empty title="There is no machine code here" hint={error.message.clone()} /> }
        }
    };
    let compare = choose.reform(move |_| Some(!compares));
    html! {
        <>
            { tools::bar(&session, &snapshot.document.plan, compares, compare) }
            <div class="workings" key="workings" tabindex="0" role="group" aria-label="Back end">{ content }</div>
        </>
    }
}

fn drawing(workings: &Workings) -> Html {
    match &workings.drawing {
        Some(drawing) if workings.is_fixed => figure::picture(drawing),
        Some(drawing) => {
            html! { <div class="graph-holder"><Canvas drawing={Rc::new(drawing.clone())} /></div> }
        }
        None => Html::default(),
    }
}

fn table(table: &Table) -> Html {
    let columns = table.columns.iter().map(|it| html! { <td>{ it }</td> });
    html! {
        <table>
            <caption>{ &table.title }</caption>
            <thead><tr>{ columns.collect::<Html>() }</tr></thead>
            <tbody>{ table.rows.iter().map(row).collect::<Html>() }</tbody>
        </table>
    }
}

fn row(row: &TableRow) -> Html {
    let cells = row.cells.iter().map(|it| html! { <td>{ it }</td> });
    let bar = row.bar.map(|[start, length]| {
        html! { <td class="span"><i style={format!("margin-left: {start}%; width: {length}%")} /></td> }
    });
    html! { <tr class={classes!(row.is_current.then_some("current"))}>{ cells.chain(bar).collect::<Html>() }</tr> }
}
