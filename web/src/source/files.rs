//! The bar above the editor: the document's files, and the language that this one is read as.

use passwalk_core::playground::{Language, SourceFile};
use web_sys::{HtmlInputElement, HtmlSelectElement};
use yew::prelude::*;

use crate::session::{Session, use_session, use_snapshot};
use crate::widgets::{Icon, IconButton, Select};

/// The first leaves the choice to the compiler.
const CHOICES: [Option<Language>; 6] = [
    None,
    Some(Language::C),
    Some(Language::CHeader),
    Some(Language::Ir),
    Some(Language::Rules),
    Some(Language::Python),
];

fn title(language: Language) -> &'static str {
    match language {
        Language::C => "C",
        Language::CHeader => "C header",
        Language::Cpp => "C++",
        Language::Rules => "Rules",
        Language::Python => "Python",
        _ => "LLVM IR",
    }
}

#[component]
pub fn FileBar() -> Html {
    let (session, snapshot) = (use_session(), use_snapshot());
    let files = &snapshot.document.files;
    let Some(shown) = files.get(snapshot.file) else {
        return Html::default();
    };
    let tabs = files.iter().enumerate().map(|(index, file)| {
        html! {
            <button type="button" class="tab" role="tab" aria-selected={(index == snapshot.file).to_string()}
                onclick={session.on(move |session| session.show_file(index))}>{ &file.name }</button>
        }
    });
    let options = CHOICES.map(|choice| {
        let text = match (choice, shown.language) {
            (Some(language), _) => title(language).to_owned(),
            (None, None) => format!("{} (detected)", title(shown.read_as())),
            (None, Some(_)) => "Detect".to_owned(),
        };
        html! { <option>{ text }</option> }
    });
    let chosen = CHOICES.iter().position(|&choice| choice == shown.language);
    let is_plain_ir =
        |file: &SourceFile| file.read_as() == Language::Ir && !file.has_recorded_passes();
    html! {
        <div class={classes!("file-bar", (files.len() < 2).then_some("single"))}>
            <div class="tabs files" role="tablist" aria-label="Files">{ for tabs }</div>
            if files.len() > 1 {
                <IconButton icon={Icon::CLOSE} label="Remove this file" onclick={session.on(Session::remove_file)} />
            }
            if files.len() == 2 && files.iter().all(is_plain_ir) {
                <button type="button" class="button" onclick={session.on(Session::open_as_before_and_after)}
                    title="Opens the second file as what a pass made of the first, and does not link them">
                    { "Before and after" }
                </button>
            }
            <input class="field" aria-label="Name of a new file" placeholder="+ new file" spellcheck="false"
                onchange={session.callback(add)} />
            <Select label="Language" chosen={chosen.unwrap_or(0)} onchange={session.callback(set_language)}>
                { for options }
            </Select>
        </div>
    }
}

fn set_language(session: &Session, event: Event) {
    let chosen = event
        .target_unchecked_into::<HtmlSelectElement>()
        .selected_index();
    let (file, language) = (session.snapshot().file, CHOICES.get(chosen as usize));
    session.edit_files(|files| files[file].language = language.copied().flatten());
}

fn add(session: &Session, event: Event) {
    let input: HtmlInputElement = event.target_unchecked_into();
    let name = input.value().trim().to_owned();
    input.set_value("");
    let files = session.snapshot().document.files.clone();
    let index = files
        .iter()
        .position(|file| file.name == name)
        .unwrap_or(files.len());
    if index == files.len() && !name.is_empty() {
        session.edit_files(|files| files.push(SourceFile::new(name, "")));
    }
    if index < session.snapshot().document.files.len() {
        session.show_file(index);
        super::edit(session);
    }
}
