//! The audit of somebody else's rollback, from two files of IR.

use std::rc::Rc;

use passwalk_core::playground::file_audit::FileAudit;
use passwalk_core::playground::{Diagnostic, SourceFile};
use web_sys::{HtmlInputElement, HtmlTextAreaElement};
use yew::prelude::*;

use super::audit::{facets, findings};
use super::queries::AuditFiles;
use crate::session::{Notice, use_session};
use crate::widgets::words;
use crate::worker::use_aside;
use crate::{browser, run};

const SIDES: [&str; 2] = ["At the save", "After the revert"];

/// Both texts, and whether each came from a file. Such a one may be too long for a field.
#[derive(Clone, Default, PartialEq)]
struct Sides([(Rc<SourceFile>, bool); 2]);

impl Reducible for Sides {
    type Action = (usize, SourceFile, bool);

    fn reduce(self: Rc<Self>, (side, file, is_opened): Self::Action) -> Rc<Self> {
        let mut sides = Rc::unwrap_or_clone(self);
        sides.0[side] = (file.into(), is_opened);
        sides.into()
    }
}

#[derive(PartialEq, Properties)]
pub struct FilesProps {
    /// The switch between the view's parts.
    pub parts: Html,
}

#[component]
pub fn FilesPanel(props: &FilesProps) -> Html {
    let sides = use_reducer(Sides::default);
    let files = sides.0.clone().map(|(file, _)| file);
    let has_both = files.iter().all(|file| !file.text.trim().is_empty());
    html! {
        <>
            <div class="rollback-bar">{ props.parts.clone() }</div>
            <div class="audit" tabindex="0" role="group" aria-label="Audit of two files">
                <div class="audit-files">
                    for side in 0..2 { <Side {side} sides={sides.clone()} /> }
                </div>
                if has_both {
                    <Outcome {files} />
                } else {
                    <p class="hint audit-note">{ words::message(
                        "To audit another compiler's rollback, give its IR from both moments. \
                         Have LLVM print with `-preserve-ll-uselistorder`, so that the files hold the order of the use lists."
                    ) }</p>
                }
            </div>
        </>
    }
}

#[derive(PartialEq, Properties)]
struct SideProps {
    side: usize,
    sides: UseReducerHandle<Sides>,
}

#[component]
fn Side(props: &SideProps) -> Html {
    let (session, chooser, side) = (use_session(), use_node_ref(), props.side);
    let (label, (file, is_opened)) = (SIDES[side], &props.sides.0[side]);
    let sides = props.sides.dispatcher();
    let oninput = move |event: InputEvent| {
        let text = event.target_unchecked_into::<HtmlTextAreaElement>().value();
        sides.dispatch((side, SourceFile::new(label.to_lowercase(), text), false));
    };
    let sides = props.sides.dispatcher();
    let onchange = session.callback(move |session, event: Event| {
        let input: HtmlInputElement = event.target_unchecked_into();
        for file in browser::files_of(input.files()) {
            let sides = sides.clone();
            session.spawn(async move |session| match session.read(&file).await {
                Ok(text) => sides.dispatch((side, SourceFile::new(file.name(), text), true)),
                Err(cause) => session.notify(Notice::error(format!("{}: {cause}", file.name()))),
            });
        }
        // Otherwise the same file could not be chosen twice.
        input.set_value("");
    });
    let input = chooser.clone();
    let onclick = move |_| {
        if let Some(input) = input.cast::<HtmlInputElement>() {
            input.click();
        }
    };
    let (value, placeholder) = match is_opened {
        true => (String::new(), file.name.clone()),
        false => (file.text.clone(), "Paste IR here".to_owned()),
    };
    html! {
        <div role="group" aria-label={label}>
            <b>{ label }</b>
            <button type="button" class="link" {onclick}>{ "Open a file" }</button>
            <input type="file" hidden=true ref={chooser} {onchange} />
            <textarea class="field code" rows="2" wrap="off" spellcheck="false"
                aria-label={format!("IR {}", label.to_lowercase())} {value} {placeholder} {oninput} />
        </div>
    }
}

#[derive(PartialEq, Properties)]
struct OutcomeProps {
    files: [Rc<SourceFile>; 2],
}

#[component]
fn Outcome(props: &OutcomeProps) -> Html {
    let (session, aside) = (use_session(), use_aside());
    let answered = use_state(|| None);
    let deliver = answered.setter();
    use_effect_with(props.files.clone(), move |files| {
        let files = files.clone();
        yew::platform::spawn_local(async move {
            let query = AuditFiles(files.clone().map(Rc::unwrap_or_clone));
            deliver.set(Some((files, aside.ask(&query).await)));
        });
    });
    let answer = answered.as_ref().filter(|(files, _)| *files == props.files);
    let remark = |class: &'static str, it: &Diagnostic| {
        let place = it
            .place
            .map(|at| format!("{}, line {}: ", props.files[at.file].name, at.line));
        let text = run::sentence(&(place.unwrap_or_default() + &it.message));
        html! { <p class={classes!("audit-note", class)}>{ words::message(&text) }</p> }
    };
    match answer.map(|(_, answer)| answer) {
        None => html! { <p class="hint audit-note" role="status">{ "Comparing…" }</p> },
        Some(Err(cause)) => {
            html! { <p class="audit-note inexact" role="alert">{ run::sentence(cause) }</p> }
        }
        Some(Ok(Err(errors))) => {
            html! { <div role="alert">{ for errors.iter().map(|it| remark("inexact", it)) }</div> }
        }
        Some(Ok(Ok(audit))) => html! {
            <>
                { verdict(audit) }
                { for audit.notes.iter().map(|it| remark("hint", it)) }
                { findings(&session, &audit.findings, &audit.verdicts) }
            </>
        },
    }
}

fn verdict(audit: &FileAudit) -> Html {
    let (class, headline) = match audit.is_exact() {
        true => ("exact", "The rollback is exact."),
        false => ("inexact", "The rollback is not exact."),
    };
    html! {
        <section class="verdict">
            <p role="status"><b {class}>{ headline }</b></p>
            { facets(&audit.verdicts) }
        </section>
    }
}
