//! The ways in: examples, drafts, and a file that is opened, dropped or pasted.

use passwalk_core::playground::{Link, recordings};
use web_sys::{ClipboardEvent, DragEvent, FileList, HtmlInputElement};
use yew::prelude::*;

use super::bin::Bin;
use super::keys::TYPING;
use crate::drafts::Draft;
use crate::examples::{EXAMPLES, Example};
use crate::grading::{Dropped, use_grading};
use crate::lesson::catalog::{self, ASSIGNMENTS, BuiltIn, LESSONS};
use crate::session::{Origin, Session, use_session, use_snapshot};
use crate::widgets::{Choice, Icon, IconButton, Menu, Picker, Rename, words};
use crate::{browser, run, source};

const DRAFTS: &str = "Your drafts";

#[component]
pub fn DocumentMenu() -> Html {
    let title = use_snapshot().document.title.clone();
    use_effect_with(title.clone(), |title| {
        if !title.is_empty() {
            browser::document().set_title(&format!("{title} · Passwalk"));
        }
    });
    let face = html! { <><span class="clipped">{ title }</span>{ Icon::DOWN.draw() }</> };
    let shows_bin = use_state_eq(|| false);
    let show_bin = use_callback(shows_bin.setter(), |shows, setter| setter.set(shows));
    let (session, renamed) = (use_session(), use_state(|| None::<Draft>));
    let set_renamed = use_callback(renamed.setter(), |draft, setter| setter.set(draft));
    let rename = renamed.as_ref().map(|draft| {
        let id = draft.id.clone();
        let on_rename = session.callback(move |session, title| session.rename_draft(&id, title));
        let on_close = set_renamed.reform(|()| None);
        html! { <Rename noun="draft" name={draft.title.clone()} {on_rename} {on_close} /> }
    });
    html! {
        <>
            <Menu {face} label="Lessons, examples and drafts" class="document-menu">
                <Documents on_bin={show_bin.reform(|()| true)} on_rename={set_renamed.reform(Some)} />
            </Menu>
            { rename }
            if *shows_bin { <Bin on_close={show_bin.reform(|()| false)} /> }
        </>
    }
}

#[derive(PartialEq, Properties)]
struct DocumentsProps {
    on_bin: Callback<()>,
    on_rename: Callback<Draft>,
}

#[component]
fn Documents(props: &DocumentsProps) -> Html {
    let (session, snapshot) = (use_session(), use_snapshot());
    let open = &snapshot.document.origin;
    let blank = Choice {
        title: "New draft".into(),
        detail: "An empty editor, for your own C or LLVM IR.".into(),
        pick: session.on(|session| {
            session.open_text("untitled", String::new());
            source::edit(session);
        }),
        ..Choice::default()
    };
    let is_own = |draft: &&Draft| catalog::all().all(|lesson| lesson.draft_id() != draft.id);
    let drafts = snapshot.drafts.kept().into_iter().filter(is_own);
    let deleted = snapshot.drafts.deleted().len() as u32;
    let bin = (deleted > 0).then(|| Choice {
        group: DRAFTS.into(),
        title: "Bin".into(),
        detail: format!("{} to restore.", words::counted(deleted, "deleted draft")),
        pick: props.on_bin.clone(),
        ..Choice::default()
    });
    let choice = |group| {
        let session = &session;
        move |it| lesson_choice(session, group, it, open)
    };
    let lessons = LESSONS.iter().map(choice("Lessons"));
    let lessons = lessons.chain(ASSIGNMENTS.iter().map(choice("Assignments")));
    let drafts = drafts.map(|draft| draft_choice(&session, draft, open, &props.on_rename));
    let examples = EXAMPLES.iter().map(|it| example_choice(&session, it, open));
    let choices: Vec<_> = [blank]
        .into_iter()
        .chain(drafts)
        .chain(bin)
        .chain(lessons)
        .chain(examples)
        .collect();
    html! { <Picker placeholder="Find a lesson, an example or a draft" {choices} /> }
}

fn lesson_choice(
    session: &Session,
    group: &str,
    lesson: &'static BuiltIn,
    open: &Origin,
) -> Choice {
    let (title, summary) = lesson.title_and_summary();
    Choice {
        group: group.to_owned(),
        title: title.into(),
        detail: summary.into(),
        is_current: *open == Origin::Draft(lesson.draft_id()),
        pick: session.on(move |session| session.open_built_in_lesson(lesson)),
        ..Choice::default()
    }
}

fn example_choice(session: &Session, example: &'static Example, open: &Origin) -> Choice {
    Choice {
        group: "Examples".into(),
        title: example.title.into(),
        detail: example.summary.into(),
        is_current: *open == Origin::Example(example.file.into()),
        pick: session.on(move |session| {
            session.open_example(example);
            example.views.iter().for_each(|&view| session.show(view));
        }),
        ..Choice::default()
    }
}

fn draft_choice(
    session: &Session,
    draft: &Draft,
    open: &Origin,
    on_rename: &Callback<Draft>,
) -> Choice {
    let to_rename = draft.clone();
    let (to_open, to_delete) = (draft.id.clone(), draft.id.clone());
    Choice {
        group: DRAFTS.into(),
        title: draft.title.clone(),
        detail: format!("Used {}.", words::ago(browser::now() - draft.used_at)),
        is_current: *open == Origin::Draft(draft.id.clone()),
        pick: session.on(move |session| session.open_draft(&to_open)),
        rename: Some(on_rename.reform(move |()| to_rename.clone())),
        delete: Some(session.on(move |session| session.delete_draft(&to_delete))),
    }
}

#[component]
pub fn OpenButton() -> Html {
    let session = use_session();
    let input = use_node_ref();
    let onchange = session.callback(|session, event: Event| {
        let input: HtmlInputElement = event.target_unchecked_into();
        open_files(session, input.files());
        // Otherwise the same file could not be chosen twice.
        input.set_value("");
    });
    let onclick = {
        let input = input.clone();
        move |_| {
            if let Some(input) = input.cast::<HtmlInputElement>() {
                input.click();
            }
        }
    };
    html! {
        <>
            <IconButton icon={Icon::FOLDER} label="Open a file" {onclick} />
            <input type="file" multiple=true hidden=true ref={input} {onchange} />
        </>
    }
}

fn open_files(session: &Session, files: Option<FileList>) {
    match browser::files_of(files).as_slice() {
        // A profile is for the document that is open.
        files if files.iter().all(|file| run::is_profile(&file.name())) => {
            for file in files {
                run::open_profile(session, file.clone());
            }
        }
        [file] => session.open_file(file.clone()),
        files => session.open_files(files.to_vec()),
    }
}

/// Takes a file dropped anywhere, and text pasted anywhere but into a field.
#[component]
pub fn DropZone() -> Html {
    let session = use_session();
    let grading = use_grading();
    let aim = use_state_eq(|| None);
    let dragging = aim.setter();
    use_effect_with(session, move |session| {
        let (over, left, dropped) = (dragging.clone(), dragging.clone(), dragging);
        let (opener, paster) = (session.clone(), session.clone());
        let listeners = [
            browser::listen("dragover", move |event| over.set(claim_files(event))),
            browser::listen("dragleave", move |event: &DragEvent| {
                if event.related_target().is_none() {
                    left.set(None);
                }
            }),
            browser::listen("drop", move |event: &DragEvent| {
                dropped.set(None);
                let files = event.data_transfer().and_then(|it| it.files());
                let hand_ins = event.data_transfer().map(|it| Dropped::of(&it));
                let hand_ins = hand_ins.filter(|it| it.has_folder() || grading.is_open());
                match claim_files(event) {
                    Some(Aim::Page) if let Some(hand_ins) = hand_ins => grading.add(hand_ins),
                    Some(Aim::Page) => open_files(&opener, files),
                    Some(Aim::RunFiles) => run::add_files(&opener, files),
                    None => {}
                }
            }),
            browser::intercept("paste", move |event| paste(&paster, event)),
        ];
        move || drop(listeners)
    });
    let text = aim.map(|aim| match aim {
        Aim::Page => "Drop C, LLVM IR, a dump or a lesson to open it as a new draft",
        Aim::RunFiles => "Drop files here for the program to read",
    });
    html! {
        if let Some(text) = text {
            <div class="drop-zone">
                <p>{ Icon::FILE.draw() }{ text }</p>
            </div>
        }
    }
}

/// Where files would land.
#[derive(Clone, Copy, PartialEq)]
enum Aim {
    Page,
    RunFiles,
}

/// If files are being dragged, keeps the browser from opening them itself.
fn claim_files(event: &DragEvent) -> Option<Aim> {
    let kinds = event.data_transfer().map(|transfer| transfer.types());
    let has_files = kinds.is_some_and(|kinds| kinds.includes(&"Files".into(), 0));
    if has_files {
        event.prevent_default();
    }
    has_files.then(|| match browser::happened_in(event, ".run-files") {
        true => Aim::RunFiles,
        false => Aim::Page,
    })
}

fn paste(session: &Session, event: &ClipboardEvent) {
    let Some(Ok(text)) = event.clipboard_data().map(|it| it.get_data("text/plain")) else {
        return;
    };
    // A link or a dump is never meant as IR, so it opens even from the editor.
    let is_ours = match Link::is_meant_by(&text) || recordings::is_dump(&text) {
        true => !browser::happened_in(event, "dialog"),
        false => !browser::happened_in(event, TYPING) && !text.trim().is_empty(),
    };
    if is_ours {
        event.prevent_default();
        event.stop_propagation();
        session.open_text("pasted", text);
    }
}
