//! The files that the program can open, those that it or a pass wrote, and the profiles that are loaded.

use passwalk_core::playground::{Bytes, Plan};
use wasm_bindgen_futures::JsFuture;
use web_sys::{File, HtmlInputElement};
use yew::prelude::*;

use super::monitor::use_monitor;
use super::queries::{Fetch, PassFiles};
use super::{edit_plan, numbers};
use crate::browser;
use crate::session::{Notice, Session, use_session, use_snapshot};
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
        session.spawn(
            async move |session| match session.client().ask(&what).await {
                Ok(Some(content)) => then(&session, content),
                _ => session.notify(Notice::error(
                    "That is no longer there. Run the program again.",
                )),
            },
        );
    })
}

pub fn download(session: &Session, name: &str, what: Fetch) -> Callback<MouseEvent> {
    let name = name.to_owned();
    fetching(session, what, move |_, content| {
        browser::save_bytes(&name, &content.0)
    })
}

#[component]
pub fn Files() -> Html {
    let (session, snapshot, results) = (use_session(), use_snapshot(), use_monitor().results);
    let from_passes = use_query(Some(PassFiles)).unwrap_or_default();
    let plan = &snapshot.document.plan;
    let run = results
        .run
        .as_ref()
        .filter(|run| run.edition == snapshot.edition);

    let given = plan.input.files.iter();
    let given =
        given.map(|(name, content)| stored_row(&session, Shelf::ProgramFiles, name, content));
    let loaded = plan.data_files.iter();
    let loaded = loaded.map(|(name, content)| stored_row(&session, Shelf::Profiles, name, content));
    let written = run.into_iter().flat_map(|run| &run.answer.written);
    let written = written.map(|(name, size)| written_row(&session, name, *size));
    let printed = from_passes.iter().map(|(name, size)| {
        let save = download(&session, name, Fetch::PassFile(name.clone()));
        row(name, "written by a pass", *size, save, Html::default())
    });
    let rows: Vec<Html> = given.chain(written).chain(loaded).chain(printed).collect();
    html! {
        <section class="run-files" aria-label="Files">
            <div class="run-files-head">
                <h3 class="run-heading">{ "Files" }</h3>
                <UploadButton />
            </div>
            if rows.is_empty() {
                <p class="run-note">{ "The program can open the files that you add here. Those that it writes appear here too." }</p>
            }
            <ul>{ for rows }</ul>
        </section>
    }
}

fn stored_row(session: &Session, shelf: Shelf, name: &str, content: &Bytes) -> Html {
    let role = match shelf {
        Shelf::ProgramFiles => "given to the program",
        Shelf::Profiles => "loaded profile",
    };
    let key = name.to_owned();
    let save = session.on(move |session| {
        let mut plan = Plan::clone(&session.snapshot().document.plan);
        let content = shelf.of(&mut plan).remove(&key).unwrap_or_default();
        browser::save_bytes(&key, &content.0);
    });
    let key = name.to_owned();
    let onclick =
        session.on(move |session| edit_plan(session, |plan| drop(shelf.of(plan).remove(&key))));
    let remove =
        html! { <IconButton icon={Icon::TRASH} label={format!("Remove {name}")} {onclick} /> };
    row(name, role, content.0.len(), save, remove)
}

fn written_row(session: &Session, name: &str, size: usize) -> Html {
    let (key, what) = (name.to_owned(), Fetch::RunFile(name.to_owned()));
    let onclick = fetching(session, what.clone(), move |session, content| {
        store(session, Shelf::Profiles, key.clone(), content);
    });
    let load = html! {
        if is_profile(name) {
            <IconButton icon={Icon::PLUS} label={format!("Load {name} as a profile")} {onclick} />
        }
    };
    row(
        name,
        "written by the run",
        size,
        download(session, name, what),
        load,
    )
}

fn row(name: &str, role: &str, size: usize, save: Callback<MouseEvent>, action: Html) -> Html {
    html! {
        <li>
            <code class="clipped">{ name }</code>
            <span class="run-note clipped">{ format!("{}, {role}", numbers::counted(size as u64, "byte")) }</span>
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
        for file in (0..).map_while(|index| input.files()?.get(index)) {
            let shelf = if is_profile(&file.name()) {
                Shelf::Profiles
            } else {
                Shelf::ProgramFiles
            };
            upload(session, file, shelf);
        }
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
