//! The Assembly view's buttons.

use passwalk_core::playground::machine::{Stage, Syntax};
use yew::prelude::*;

use super::AssemblyFile;
use crate::browser;
use crate::session::{Notice, Session, use_session, use_snapshot, use_view_state};
use crate::view::StateFormat;
use crate::widgets::{Icon, IconButton};

const STAGES: [(Stage, &str, &str); 3] = [
    (
        Stage::Selected,
        "Selected",
        "After instruction selection, on virtual registers",
    ),
    (
        Stage::Allocated,
        "Allocated",
        "After register allocation, with live ranges and spills",
    ),
    (Stage::Final, "Final", "With its frame and its bytes"),
];

pub const SYNTAX: StateFormat = StateFormat::of::<Syntax>("assembly-syntax");

/// The syntax of all machine code on the page, and the way to change it.
#[hook]
pub fn use_syntax() -> (Syntax, Callback<Option<Syntax>>) {
    let (syntax, set) = use_view_state(SYNTAX.key);
    (syntax.unwrap_or(Syntax::Intel), set)
}

#[derive(PartialEq, Properties)]
pub struct ToolsProps {
    pub stage: Option<Stage>,
    pub pick: Callback<Stage>,
    /// A word or two, and the sentence that explains it.
    pub remark: (&'static str, &'static str),
}

#[component]
pub fn Tools(props: &ToolsProps) -> Html {
    let (session, snapshot) = (use_session(), use_snapshot());
    let (syntax, set_syntax) = use_syntax();
    let stages = STAGES.map(|(stage, name, title)| {
        html! {
            <button type="button" {title} aria-pressed={(props.stage == Some(stage)).to_string()}
                onclick={props.pick.reform(move |_| stage)}>{ name }</button>
        }
    });
    let syntaxes = [(Syntax::Intel, "Intel"), (Syntax::Att, "AT&T")].map(|(choice, name)| {
        html! {
            <button type="button" aria-pressed={(syntax == choice).to_string()}
                onclick={set_syntax.reform(move |_| Some(choice))}>{ name }</button>
        }
    });
    let (remark, explanation) = props.remark;
    html! {
        <div class="assembly-tools">
            <div class="choices" role="group" aria-label="Stage">{ for stages }</div>
            <div class="choices" role="group" aria-label="Syntax">{ for syntaxes }</div>
            <span class="clipped" title={explanation}>{ remark }</span>
            <crate::ir::PinButton />
            <IconButton icon={Icon::DOWNLOAD} label="Save the assembly at this step"
                disabled={!snapshot.has_result}
                onclick={session.on(move |session| session.spawn(move |it| save(it, syntax)))} />
        </div>
    }
}

async fn save(session: Session, syntax: Syntax) {
    let snapshot = session.snapshot();
    let input = snapshot.document.files.first();
    let input = input.map_or("module", |file| &file.name);
    let stem = input.rsplit_once('.').map_or(input, |(stem, _)| stem);
    match session.ask(&AssemblyFile(syntax)).await {
        Ok(Ok(text)) => browser::save_file(&format!("{stem}.s"), "application/octet-stream", &text),
        Ok(Err(error)) => session.notify(Notice::error(format!(
            "Nothing was saved: {}",
            error.message
        ))),
        Err(_) => {}
    }
}
