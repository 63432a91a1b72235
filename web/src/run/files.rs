//! The files that the program can open, those that it or a pass wrote, and the profiles that are loaded.

use passwalk_core::playground::{Bytes, Plan};
use wasm_bindgen_futures::JsFuture;
use web_sys::{File, FileList, HtmlInputElement};
use yew::prelude::*;

use super::edit_plan;
use super::monitor::use_monitor;
use super::queries::{Fetch, PassFiles};
use super::reader::{Excerpt, Reader};
use crate::browser;
use crate::session::{Notice, Session, use_session, use_snapshot};
use crate::widgets::words;
use crate::widgets::{Icon, IconButton};
use crate::worker::use_query;

/// The files are stored with the draft, and sent to the worker with each change of the pipeline.
const LARGEST_FILE_MEGABYTES: f64 = 8.0;

/// The two lists of files that a plan holds.
#[derive(Clone, Copy)]
enum Shelf {
    ProgramFiles,
    Profiles,
}

impl Shelf {
    fn of(self, plan: &mut Plan) -> &mut std::collections::BTreeMap<String, Bytes> {
        match self {
            Self::ProgramFiles => &mut plan.input.files,
            Self::Profiles => &mut plan.data_files,
        }
    }
}

pub fn is_profile(name: &str) -> bool {
    name.to_ascii_lowercase().ends_with(".prof")
}

/// Loads a `.prof` file for the document that is open.
pub fn open_profile(session: &Session, file: File) {
    upload(session, file, Shelf::Profiles);
}

/// Gives the program files to read. A `.prof` file is loaded as a profile instead.
pub fn add_files(session: &Session, files: Option<FileList>) {
    for file in browser::files_of(files) {
        match is_profile(&file.name()) {
            true => open_profile(session, file),
            false => upload(session, file, Shelf::ProgramFiles),
        }
    }
}

fn upload(session: &Session, file: File, shelf: Shelf) {
    session.spawn(async move |session| match read(&file).await {
        Ok(content) => store(&session, shelf, file.name(), content),
        Err(cause) => session.notify(Notice::error(format!("{}: {cause}", file.name()))),
    });
}

async fn read(file: &File) -> Result<Bytes, String> {
    if file.size() > LARGEST_FILE_MEGABYTES * 1e6 {
        return Err(format!(
            "the page takes data files up to {LARGEST_FILE_MEGABYTES} MB"
        ));
    }
    let buffer = JsFuture::from(file.array_buffer()).await;
    let buffer = buffer.map_err(|_| "the browser could not read it")?;
    Ok(Bytes(js_sys::Uint8Array::new(&buffer).to_vec()))
}

fn store(session: &Session, shelf: Shelf, name: String, content: Bytes) {
    match shelf {
        Shelf::ProgramFiles => {
            edit_plan(session, |plan| drop(shelf.of(plan).insert(name, content)))
        }
        Shelf::Profiles => session.spawn(move |it| super::profiles::load(it, name, content)),
    }
}

/// A callback that fetches something from the worker, and then uses it.
fn fetching(
    session: &Session,
    what: Fetch,
    then: impl Fn(&Session, Bytes) + Clone + 'static,
) -> Callback<MouseEvent> {
    session.on(move |session| {
        let (what, then) = (what.clone(), then.clone());
        session.spawn(async move |session| match session.ask(&what).await {
            Ok(Some(content)) => then(&session, content),
            _ => session.notify(Notice::error(
                "That is no longer there. Run the program again.",
            )),
        });
    })
}

pub fn download(session: &Session, name: &str, what: Fetch) -> Callback<MouseEvent> {
    let name = name.to_owned();
    fetching(session, what, move |_, content| {
        browser::save_bytes(&name, &content.0)
    })
}

/// One row of the list.
struct Entry<'a> {
    name: &'a str,
    role: &'static str,
    size: usize,
    whereabouts: Whereabouts,
    /// A button of its own, if it has one.
    action: Html,
}

#[derive(Clone)]
enum Whereabouts {
    Plan(Shelf),
    Worker(Fetch),
}

impl Entry<'_> {
    /// A callback that gets the file, and then uses its name and content.
    fn using(
        &self,
        session: &Session,
        then: impl Fn(&str, &Bytes) + Clone + 'static,
    ) -> Callback<MouseEvent> {
        let name = self.name.to_owned();
        match self.whereabouts.clone() {
            Whereabouts::Worker(what) => {
                fetching(session, what, move |_, content| then(&name, &content))
            }
            Whereabouts::Plan(shelf) => session.on(move |session| {
                let mut plan = Plan::clone(&session.snapshot().document.plan);
                then(
                    &name,
                    &shelf.of(&mut plan).remove(&name).unwrap_or_default(),
                );
            }),
        }
    }
}

#[component]
pub fn Files() -> Html {
    let (session, snapshot, results) = (use_session(), use_snapshot(), use_monitor().results);
    let opened = use_state(|| None);
    let open = use_callback(opened.setter(), |excerpt, setter| setter.set(excerpt));
    let from_passes = use_query(Some(PassFiles)).unwrap_or_default();
    let plan = &snapshot.document.plan;
    let run = results
        .run
        .as_ref()
        .filter(|run| run.edition == snapshot.edition);

    let given = plan.input.files.iter();
    let given =
        given.map(|(name, content)| stored_entry(&session, Shelf::ProgramFiles, name, content));
    let loaded = plan.data_files.iter();
    let loaded =
        loaded.map(|(name, content)| stored_entry(&session, Shelf::Profiles, name, content));
    let written = run.into_iter().flat_map(|run| &run.answer.written);
    let written = written.map(|(name, size)| written_entry(&session, name, *size));
    let printed = from_passes.iter().map(|(name, size)| Entry {
        name,
        role: "written by a pass",
        size: *size,
        whereabouts: Whereabouts::Worker(Fetch::PassFile(name.clone())),
        action: Html::default(),
    });
    let entries = given.chain(written).chain(loaded).chain(printed);
    let rows = Vec::from_iter(entries.map(|entry| row(&session, entry, open.clone())));
    html! {
        <section class="run-files" aria-label="Files">
            <div class="run-files-head">
                <h3 class="run-heading">{ "Files" }</h3>
                <UploadButton />
            </div>
            if rows.is_empty() {
                <p class="run-note">{ "The program can open the files that you add or drop here. Those that it writes appear here too." }</p>
            }
            <ul>{ for rows }</ul>
            if let Some(excerpt) = (*opened).clone() {
                <Reader {excerpt} on_close={open.reform(|()| None)} />
            }
        </section>
    }
}

fn stored_entry<'a>(session: &Session, shelf: Shelf, name: &'a str, content: &Bytes) -> Entry<'a> {
    let role = match shelf {
        Shelf::ProgramFiles => "given to the program",
        Shelf::Profiles => "loaded profile",
    };
    let key = name.to_owned();
    let onclick =
        session.on(move |session| edit_plan(session, |plan| drop(shelf.of(plan).remove(&key))));
    let remove =
        html! { <IconButton icon={Icon::TRASH} label={format!("Remove {name}")} {onclick} /> };
    Entry {
        name,
        role,
        size: content.0.len(),
        whereabouts: Whereabouts::Plan(shelf),
        action: remove,
    }
}

fn written_entry<'a>(session: &Session, name: &'a str, size: usize) -> Entry<'a> {
    let (key, what) = (name.to_owned(), Fetch::RunFile(name.to_owned()));
    let onclick = fetching(session, what.clone(), move |session, content| {
        store(session, Shelf::Profiles, key.clone(), content);
    });
    let load = html! {
        if is_profile(name) {
            <IconButton icon={Icon::PLUS} label={format!("Load {name} as a profile")} {onclick} />
        }
    };
    Entry {
        name,
        role: "written by the run",
        size,
        whereabouts: Whereabouts::Worker(what),
        action: load,
    }
}

fn row(session: &Session, entry: Entry, open: Callback<Option<Excerpt>>) -> Html {
    let save = entry.using(session, |name, content| {
        browser::save_bytes(name, &content.0)
    });
    let read = entry.using(session, move |name, content| {
        open.emit(Some(Excerpt::of(name, content)))
    });
    let Entry {
        name,
        role,
        size,
        action,
        ..
    } = entry;
    html! {
        <li>
            <button type="button" class="link clipped" title={format!("Read {name}")} onclick={read}>
                <code>{ name }</code>
            </button>
            <span class="run-note clipped">{ format!("{}, {role}", words::counted(size as u64, "byte")) }</span>
            { action }
            <IconButton icon={Icon::DOWNLOAD} label={format!("Download {name}")} onclick={save} />
        </li>
    }
}

#[component]
fn UploadButton() -> Html {
    let input = use_node_ref();
    let onchange = use_session().callback(|session, event: Event| {
        let input: HtmlInputElement = event.target_unchecked_into();
        add_files(session, input.files());
        // Otherwise the same file could not be chosen twice.
        input.set_value("");
    });
    let chooser = input.clone();
    let onclick = move |_| {
        if let Some(chooser) = chooser.cast::<HtmlInputElement>() {
            chooser.click();
        }
    };
    html! {
        <>
            <button type="button" class="button" {onclick}>{ Icon::PLUS.draw() }{ "Add a file" }</button>
            <input type="file" multiple=true hidden=true ref={input} {onchange} />
        </>
    }
}
