//! All that goes into a link, a saved file or a frame, and which of it the sender can leave out.

use passwalk_core::playground::{Action, Plan};
use yew::prelude::*;

use crate::session::{Extra, Snapshot, use_snapshot};
use crate::widgets::words::counted;

const EXCERPT: &str = "The link, the file and the frame hold the title, this function with all that it calls or refers to, this branch with your own passes on it, the target and the passes' options, this step, and the open views. No server is involved.";

#[derive(PartialEq, Properties)]
pub struct ContentsProps {
    pub left_out: Vec<Extra>,
    /// Only one function is shared.
    pub is_excerpt: bool,
    pub on_change: Callback<Vec<Extra>>,
}

#[component]
pub fn Contents(props: &ContentsProps) -> Html {
    let snapshot = use_snapshot();
    let checkbox = |(extra, label): (Extra, String)| {
        let checked = !props.left_out.contains(&extra);
        let mut toggled = props.left_out.clone();
        toggled.retain(|it| *it != extra);
        toggled.extend(checked.then_some(extra));
        let onchange = props.on_change.reform(move |_| toggled.clone());
        html! { <label><input type="checkbox" {checked} {onchange} /><span class="clipped" title={label.clone()}>{ label }</span></label> }
    };
    let extras = extras(&snapshot);
    html! {
        <div class="share-contents">
            <p class="hint">{ if props.is_excerpt { EXCERPT.to_owned() } else { essentials(&snapshot) } }</p>
            if !extras.is_empty() {
                <fieldset>
                    <legend>{ "They also hold these, unless you leave them out" }</legend>
                    { for extras.into_iter().map(checkbox) }
                </fieldset>
            }
        </div>
    }
}

fn essentials(snapshot: &Snapshot) -> String {
    let document = &snapshot.document;
    let names = Vec::from_iter(document.files.iter().map(|file| file.name.as_str()));
    let lesson = snapshot
        .lesson
        .as_ref()
        .map(|lesson| match lesson.assignment {
            Some(_) => "the students' copy of the assignment, the work on each of its pages, ",
            None => "the whole lesson, ",
        });
    format!(
        "The link, the file and the frame hold the title, the source ({}), {}{}, the target and the passes' options, this step, and the open views. No server is involved.",
        names.join(", "),
        lesson.unwrap_or_default(),
        branches(&document.plan),
    )
}

fn branches(plan: &Plan) -> String {
    let actions = plan.branches.iter().flat_map(|branch| &branch.actions);
    let has_edits = actions.into_iter().any(|it| matches!(it, Action::Edit(_)));
    match (plan.branches.len(), has_edits) {
        (0 | 1, false) => "the pipeline".to_owned(),
        (0 | 1, true) => "the pipeline with your hand edits".to_owned(),
        (count, _) => format!("all {count} branches with their vetoes and hand edits"),
    }
}

/// Those that the document has, each with its label.
fn extras(snapshot: &Snapshot) -> Vec<(Extra, String)> {
    let plan = &snapshot.document.plan;
    let input = &plan.input;
    let size = |bytes: &[u8]| counted(bytes.len() as u64, "byte");
    let mut extras = Vec::new();
    if input.function.is_some() || !input.arguments.is_empty() {
        let label = match &input.function {
            Some(function) => format!(
                "The call to run: {function}({})",
                input.arguments.join(", ")
            ),
            None => format!("The program's arguments: {}", input.arguments.join(" ")),
        };
        extras.push((Extra::Arguments, label));
    }
    if !input.stdin.0.is_empty() {
        let label = format!("The program's standard input, {}", size(&input.stdin.0));
        extras.push((Extra::StandardInput, label));
    }
    for (name, content) in &input.files {
        let label = format!("The program's file {name}, {}", size(&content.0));
        extras.push((Extra::ProgramFile(name.clone()), label));
    }
    for (name, content) in &plan.data_files {
        let label = format!("The profile {name}, {}", size(&content.0));
        extras.push((Extra::Profile(name.clone()), label));
    }
    if snapshot.lesson_progress().has_replies() {
        extras.push((
            Extra::Answers,
            "Your answers to the lesson's questions".to_owned(),
        ));
    }
    extras
}
