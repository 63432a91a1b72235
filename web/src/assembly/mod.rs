//! The Assembly view: a function's machine code at the cursor, at one of its three stages.

mod lines;
mod ranges;
mod tools;

use passwalk_core::playground::machine::{
    self, Assembly, AssemblyLine, AssemblyQuery, Stage, Syntax,
};
use passwalk_core::playground::{Diagnostic, Scope, Snapshot};
use serde::{Deserialize, Serialize};
use yew::prelude::*;

pub use lines::line;
pub use tools::use_syntax;

use crate::ir::LINE_HEIGHT;
use crate::selection::use_selection;
use crate::session::{use_snapshot, use_view_state};
use crate::view::{StateFormat, View, ViewId};
use crate::widgets::{Empty, List, ScrollTo, Window, use_list, use_scroll};
use crate::worker::use_following_query;

pub const VIEW: View = View {
    id: ViewId::Assembly,
    title: "Assembly",
    states: &[STAGE, tools::SYNTAX],
    render: || html! { <AssemblyView /> },
};

const STAGE: StateFormat = StateFormat::of::<(Option<u32>, Stage)>("assembly-stage");

/// How much of the code of a line of C must be in sight.
const LINES_OF_A_PICK: u32 = 4;

/// All that it asks needs the back end.
pub const QUERIES: &[crate::worker::Route] = &[];

crate::queries! {
    RARE_QUERIES through with_snapshot:
    VisibleAssembly => Result<(Assembly, ScrollTo), Diagnostic>, visible_assembly;
    AssemblyFile => Result<String, Diagnostic>, |snapshot, query| machine::assembly(snapshot, query.0);
}

#[derive(Clone, PartialEq, Serialize, Deserialize)]
pub struct VisibleAssembly {
    query: AssemblyQuery,
    window: Window,
    /// Moves the window to the lines that the step has changed.
    follow: bool,
    /// Moves it to the code of this line of C instead.
    line: Option<(usize, u32)>,
}

#[derive(Serialize, Deserialize)]
pub struct AssemblyFile(Syntax);

fn visible_assembly(
    snapshot: Snapshot,
    asked: VisibleAssembly,
) -> Result<(Assembly, ScrollTo), Diagnostic> {
    let mut query = asked.query;
    let picked = asked
        .line
        .and_then(|line| machine::first_of_line(snapshot, &query, line));
    let mut lines_in = |window: Window| {
        (query.first, query.count) = (window.first(), window.count());
        machine::assembly_lines(snapshot, &query)
    };
    let mut found = lines_in(asked.window)?;
    let mut window = asked.window;
    if let Some(changed) = found.changed.clone().filter(|_| asked.follow) {
        window = window.revealing(changed);
    }
    if let Some(first) = picked {
        window = window.revealing(first..first + LINES_OF_A_PICK);
    }
    window = window.within(found.total);
    if window != asked.window {
        found = lines_in(window)?;
    }
    Ok((
        found,
        ScrollTo::new((asked.follow || picked.is_some()).then_some(window.top)),
    ))
}

#[component]
fn AssemblyView() -> Html {
    let snapshot = use_snapshot();
    let list = use_list(LINE_HEIGHT);
    // A stage that the user picks holds until the cursor enters another pass.
    let (picked, store) = use_view_state::<(Option<u32>, Stage)>(STAGE.key);
    let pass = snapshot.moment.point.pass;
    let mut query = AssemblyQuery::default();
    query.syntax = use_syntax().0;
    query.stage = picked.filter(|it| it.0 == pass).map(|it| it.1);
    if let Scope::Function(name) = snapshot.scope() {
        query.function = Some(name);
    }
    let function = query.function.clone();
    let selection = use_selection();
    // Once the line has been shown, the user may scroll away from it.
    let revealed = use_mut_ref(|| None);
    let wanted = selection.picked_line.map(|line| (line, query.clone()));
    let to_reveal = selection
        .picked_line
        .filter(|_| *revealed.borrow() != wanted);
    let visible = list.window().map(|window| VisibleAssembly {
        query,
        window,
        follow: false,
        line: to_reveal,
    });
    let answer = use_following_query(visible, |query| query.follow = true);
    let answer = answer.as_deref().filter(|_| snapshot.has_result);
    let found = answer.and_then(|answer| answer.as_ref().ok());
    use_scroll(&list, found.map(|it| &it.1));
    let assembly = found.map(|it| &it.0);
    let is_lit = |line: &AssemblyLine| {
        line.source
            .is_some_and(|it| Some((it.file, it.line)) == selection.picked_line)
    };
    if wanted.is_none() || assembly.is_some_and(|it| it.lines.iter().any(is_lit)) {
        revealed.replace(wanted);
    }

    let content = match answer {
        Some(Ok((assembly, _))) if assembly.total > 0 => {
            let rows = assembly.lines.iter().map(|it| line(it, &selection));
            let bars = ranges::bars(assembly, function.as_deref(), &selection);
            list.rows(
                assembly.total,
                assembly.first,
                html! { <>{ for rows }{ bars }</> },
            )
        }
        Some(Err(error)) => {
            html! { <Empty title="There is no machine code here" hint={error.message.clone()} /> }
        }
        _ if snapshot.is_busy() || answer.is_none() && snapshot.has_result => Html::default(),
        _ => {
            html! { <Empty title="There is no machine code here" hint="Choose a function that has a body at this step." /> }
        }
    };
    let pick = store.reform(move |stage| Some((pass, stage)));
    let is_final = assembly.is_some_and(|it| it.stage == Stage::Final);
    let style = format!("--places: {}", assembly.map_or(0, |it| it.places.len()));
    html! {
        <>
            <tools::Tools stage={assembly.map(|it| it.stage)} {pick} remark={assembly.map(remark).unwrap_or_default()} />
            <div class={classes!("assembly", is_final.then_some("final"))} {style}>
                { assembly.and_then(|it| ranges::heading(it, &list)) }
                { frame(&list, content) }
            </div>
        </>
    }
}

fn frame(list: &List, content: Html) -> Html {
    html! {
        <div key="lines" class="list ir-list" ref={&list.node} tabindex="0" aria-label="Machine code" role="group">
            { content }
        </div>
    }
}

fn remark(assembly: &Assembly) -> (&'static str, &'static str) {
    match (assembly.is_cut_short, assembly.is_preview) {
        (true, _) => (
            "First functions",
            "The module goes on. Choose a function to see it.",
        ),
        (_, true) => (
            "Preview",
            "No pass has made this code. It is what the IR at this step compiles to.",
        ),
        _ => ("Not checked", "The page cannot run machine code."),
    }
}
