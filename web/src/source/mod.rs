//! The Source view: the editor, and under it what the reader has to say.

mod editor;
mod files;
mod mapping;
mod queries;

use std::cell::OnceCell;
use std::rc::Rc;

use passwalk_core::playground::trails::Topic;
use passwalk_core::playground::{Diagnostic, Language, Place, Severity, SourceFile};
use yew::prelude::*;

use crate::browser;
use crate::selection::{Pointing, use_selection};
use crate::session::{Session, Snapshot, use_session, use_snapshot};
use crate::view::{View, ViewId};
use crate::widgets::{Icon, words};
use crate::worker::queries::ScriptApi;
use crate::worker::use_query;
use editor::Editor;
use files::FileBar;
pub use queries::QUERIES;

pub const VIEW: View = View {
    id: ViewId::Source,
    title: "Source",
    states: &[],
    render: || html! { <SourceView /> },
};

/// Shows the editor, and gives it the keyboard.
pub fn edit(session: &Session) {
    session.show(&VIEW);
    browser::focus_once_drawn(".cm-content".into());
}

/// Brings the editor into sight, with its cursor at the place.
pub fn go_to(session: &Session, place: Place) {
    session.show_file(place.file);
    if !session.snapshot().shows_source() {
        session.show(&VIEW);
    }
    session.want_place(Some(place));
}

/// A button that goes to a place.
pub fn link_to(session: &Session, snapshot: &Snapshot, place: Place) -> Html {
    html! {
        <button type="button" class="link" onclick={session.on(move |session| go_to(session, place))}>
            { line_of(snapshot, place) }
        </button>
    }
}

/// A place's line, with its file if the document has several.
pub fn line_of(snapshot: &Snapshot, place: Place) -> String {
    let files = &snapshot.document.files;
    match files.get(place.file).filter(|_| files.len() > 1) {
        Some(file) => format!("{}, line {}", file.name, place.line),
        None => format!("line {}", place.line),
    }
}

#[component]
fn SourceView() -> Html {
    let (session, snapshot) = (use_session(), use_snapshot());
    let parent = use_node_ref();
    let editor = use_editor(&parent);
    let go_to = session.callback(go_to);
    use_effect_with(snapshot.wanted_place, move |&place| {
        if let Some(place) = place {
            browser::once_drawn(move || editor.get().is_some_and(|it| it.go_to(place)));
            session.want_place(None);
        }
    });
    let problems = (snapshot.failure_in_own_pass().into_iter())
        .chain(snapshot.diagnostics.iter())
        .map(|it| problem(it, &snapshot, &go_to));
    html! {
        <>
            <FileBar />
            <div class="editor" ref={parent} />
            <ul class="problems" aria-label="Problems" aria-live="polite">{ for problems }</ul>
        </>
    }
}

/// Puts an editor in the element, and keeps it up with the document and the selection.
#[hook]
fn use_editor(parent: &NodeRef) -> Rc<OnceCell<Rc<Editor>>> {
    let (session, snapshot, selection) = (use_session(), use_snapshot(), use_selection());
    let editor = use_memo((), |()| OnceCell::<Rc<Editor>>::new());

    let pointer = selection.dispatcher();
    let on_point = session.callback(move |session, pointing| {
        if let Pointing::Select(Some(entity)) = &pointing
            && entity.function.is_some()
            && entity.function != session.snapshot().function
        {
            session.look_at(entity.function.clone());
        }
        pointer.dispatch(pointing);
    });
    let pointer = selection.dispatcher();
    let on_pick_line = session.callback(move |session, line| {
        let file = session.snapshot().file;
        pointer.dispatch(Pointing::Ask(Topic::Line(file, line)));
        session.spawn(move |session| mapping::turn_to_line(session, file, line));
    });
    let pointer = selection.dispatcher();
    let on_edit = session.callback(move |session, (edition, file, text)| {
        // Lines and names mean something else now.
        pointer.dispatch(Pointing::Select(None));
        session.edit_source(edition, file, text);
    });
    let (cell, parent, files) = (editor.clone(), parent.clone(), &snapshot.document.files);
    let shown = (snapshot.edition, snapshot.file, files.len());
    use_effect_with((shown, Identity(files.clone())), move |_| {
        let Some(parent) = parent.cast() else {
            return;
        };
        let editor = cell.get_or_init(|| {
            let editor = Rc::new(Editor::new(&parent, on_edit, on_point, on_pick_line));
            session.add_typist(Rc::<Editor>::downgrade(&editor));
            editor
        });
        // The snapshot that was drawn may be some keys behind by now.
        let now = session.snapshot();
        if let Some(file) = now.document.files.get(now.file) {
            editor.load(now.edition, now.file, file);
        }
    });

    let cell = editor.clone();
    let language = files.get(snapshot.file).map(SourceFile::read_as);
    use_effect_with((language, shown), move |&(language, _)| {
        if let Some((editor, language)) = cell.get().zip(language) {
            editor.set_language(language);
        }
    });

    let api = use_query((language == Some(Language::Python)).then_some(ScriptApi));
    use_effect_with(api.is_some(), move |_| {
        if let Some(api) = api {
            editor::set_script_api(&api);
        }
    });

    mapping::use_blocks_of_hovered_line();
    let marks = mapping::use_marks();
    let cell = editor.clone();
    use_effect_with((marks, shown), move |(marks, _)| {
        if let Some(editor) = cell.get() {
            editor.show_marks(marks);
        }
    });

    // Each reading places its diagnostics afresh, even ones that equal the last.
    let (cell, diagnostics) = (editor.clone(), snapshot.diagnostics.clone());
    let failure = snapshot.failure_in_own_pass().cloned();
    use_effect_with(
        (Rc::as_ptr(&diagnostics), snapshot.file, failure),
        move |(_, _, failure)| {
            if let Some(editor) = cell.get() {
                editor.show_diagnostics(&[&diagnostics, failure.as_slice()].concat());
            }
        },
    );

    let cell = editor.clone();
    use_effect_with((*selection).clone(), move |selection| {
        if let Some(editor) = cell.get() {
            editor.show_selection(selection);
        }
    });
    editor
}

/// Files that are equal only to themselves, since their text may be megabytes.
struct Identity(Rc<[SourceFile]>);

impl PartialEq for Identity {
    fn eq(&self, other: &Self) -> bool {
        Rc::ptr_eq(&self.0, &other.0)
    }
}

fn problem(diagnostic: &Diagnostic, snapshot: &Snapshot, go_to: &Callback<Place>) -> Html {
    let (class, icon) = match diagnostic.severity {
        Severity::Error => ("error", Icon::ALERT),
        Severity::Warning => ("warning", Icon::ALERT),
        _ => ("note", Icon::INFO),
    };
    let place = diagnostic.place.map(|place| {
        html! {
            <button type="button" class="link" onclick={go_to.reform(move |_| place)}>
                { format!("{}:{}", line_of(snapshot, place), place.column) }
            </button>
        }
    });
    html! {
        <li {class}>{ icon.draw() }<p><b>{ class }{ ": " }</b>{ words::message(&diagnostic.message) }</p>{ place }</li>
    }
}
