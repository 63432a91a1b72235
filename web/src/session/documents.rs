//! Opening, editing and keeping documents.

use std::rc::Rc;

use passwalk_core::playground::{Action, Link, Move, Plan, SourceFile};
use wasm_bindgen_futures::JsFuture;
use web_sys::File;

use super::engine::Landing;
use super::screen::Screen;
use super::{Document, Draft, Notice, Origin, Run, Session, ViewState, drafts, plans};
use crate::examples::{self, Example};
use crate::worker::queries::Decode;
use crate::{ir, source};

/// What a file is given to begin with.
const USUAL_PIPELINE: [&str; 4] = ["mem2reg", "instcombine", "simplifycfg", "dce"];

/// A file above this size is refused unread, since reading it would freeze the page.
const LARGEST_FILE_MEGABYTES: f64 = 128.0;

/// Which of a draft's records to write.
#[derive(Clone, Copy, PartialEq)]
pub(super) enum Keep {
    Everything,
    PlanAndCursor,
}

impl Session {
    pub fn open_example(&self, example: &Example) {
        let document = Document {
            origin: Origin::Example(example.file.to_owned()),
            title: example.title.to_owned(),
            files: Rc::new([SourceFile::new(example.file, example.text)]),
            plan: Rc::new(Plan::of_passes(example.pipeline.split(','))),
            view: Rc::default(),
        };
        self.open(document, Landing::Move(Move::Start));
    }

    /// Opens C, IR, a lesson, or a link or a file that holds one, as a new draft.
    pub fn open_text(&self, name: &str, text: String) {
        if Link::is_meant_by(&text) {
            self.spawn(move |session| session.open_brought_link(text));
        } else if crate::lesson::format::is_meant_by(&text) {
            self.open_lesson(name, &text, drafts::new_id());
        } else {
            self.open_sources(vec![SourceFile::new(name, text)]);
        }
    }

    fn open_sources(&self, files: Vec<SourceFile>) {
        let names: Vec<_> = files.iter().map(|file| file.name.as_str()).collect();
        let document = Document {
            origin: Origin::Draft(drafts::new_id()),
            title: self.unused_title(&names.join(", ")),
            files: files.into(),
            plan: Rc::new(Plan::of_passes(USUAL_PIPELINE)),
            view: Rc::default(),
        };
        self.open(document, Landing::Move(Move::Start));
        self.expect_new_input();
        self.keep(Keep::Everything);
    }

    /// Opens several files as one draft, in which they are linked.
    pub fn open_files(&self, files: Vec<File>) {
        if files
            .iter()
            .all(|file| crate::run::is_profile(&file.name()))
        {
            return files.into_iter().for_each(|file| self.open_file(file));
        }
        self.spawn(async move |session| {
            let mut sources = Vec::new();
            for file in files {
                match session.read(&file).await {
                    Ok(text) => sources.push(SourceFile::new(file.name(), text)),
                    Err(cause) => {
                        return session.notify(Notice::error(format!("{}: {cause}", file.name())));
                    }
                }
            }
            session.open_sources(sources);
        });
    }

    pub fn open_file(&self, file: File) {
        if crate::run::is_profile(&file.name()) {
            return crate::run::open_profile(self, file);
        }
        self.spawn(async move |session| match session.read(&file).await {
            Ok(text) => session.open_text(&file.name(), text),
            Err(cause) => session.notify(Notice::error(format!("{}: {cause}", file.name()))),
        });
    }

    pub fn open_draft(&self, draft: Draft) {
        self.spawn(async move |session| {
            if !session.try_open_draft(&draft).await {
                session.notify(Notice::error("That draft is no longer in this browser."));
            }
        });
    }

    pub fn delete_draft(&self, draft: Draft) {
        self.update(|snapshot| snapshot.drafts.retain(|it| it.id != draft.id));
        if self.snapshot().document.origin == Origin::Draft(draft.id.clone()) {
            self.open_example(examples::FIRST);
        }
        self.spawn(async move |session| {
            let files = drafts::load_files(&draft.id).await;
            if drafts::delete(&draft.id).await.is_err() {
                return session.notify(Notice::error("The browser would not delete that draft."));
            }
            let text = format!("Deleted “{}”.", draft.title);
            let undo = session.on(move |session| session.store(draft.clone(), files.as_deref()));
            session.notify(Notice {
                is_about_document: false,
                ..Notice::undoable(text, undo)
            });
        });
    }

    /// Takes the editor's text.
    pub fn edit_source(&self, text: String) {
        let mut files = self.snapshot().document.files.to_vec();
        match files.get_mut(self.snapshot().file) {
            Some(file) if file.text != text => file.text = text,
            _ => return,
        }
        self.set_files(files);
    }

    /// Runs the same plan on other files.
    pub fn set_files(&self, files: Vec<SourceFile>) {
        self.update(|snapshot| {
            snapshot.file = snapshot.file.min(files.len().saturating_sub(1));
            snapshot.document.files = files.into();
        });
        self.keep(Keep::Everything);
        self.rerun();
    }

    /// Runs another plan on the same input, and then makes the move, if one is given.
    pub fn set_plan(&self, plan: Plan, landing: Option<Move>) {
        if *self.snapshot().document.plan != plan {
            self.update(|snapshot| snapshot.document.plan = Rc::new(plan));
            self.keep(Keep::PlanAndCursor);
            self.run_and_land(landing.map(Landing::Move));
        }
    }

    /// Gives the current branch these passes, with the vetoes and hand edits of `old`.
    pub fn set_pipeline(&self, old: &[Action], names: &[String]) {
        let replace = |actions: &mut Vec<Action>| *actions = plans::with_pipeline(old, names);
        let plan = plans::edited(&self.snapshot().document.plan, replace);
        self.set_plan(plan, None);
    }

    pub fn decline_offered_pipeline(&self) {
        self.update(|snapshot| snapshot.offered_pipeline = None);
    }

    /// Opens an example or a draft again, or else the first example.
    pub(super) async fn reopen(&self, origin: &Origin) {
        let mut example = examples::FIRST;
        match origin {
            Origin::Example(file) => example = examples::find(file).unwrap_or(example),
            Origin::Draft(id) => {
                let snapshot = self.snapshot();
                let draft = snapshot.drafts.iter().find(|draft| &draft.id == id);
                if let Some(draft) = draft
                    && self.try_open_draft(draft).await
                {
                    return;
                }
            }
            Origin::Link => {}
        }
        self.open_example(example);
    }

    /// Stores the document, which becomes a draft if it was an example or a link.
    pub(super) fn keep(&self, mut keep: Keep) {
        if self.snapshot().embed.is_some() {
            return;
        }
        let id = match &self.snapshot().document.origin {
            Origin::Draft(id) => id.clone(),
            Origin::Example(_) | Origin::Link => {
                keep = Keep::Everything;
                self.become_draft()
            }
        };
        let snapshot = self.snapshot();
        let draft = Draft::new(&id, &snapshot);
        let files = (keep == Keep::Everything).then_some(&*snapshot.document.files);
        self.store(draft, files);
    }

    fn become_draft(&self) -> String {
        let id = drafts::new_id();
        let title = self.unused_title(&format!("{} (edited)", self.snapshot().document.title));
        self.update(|snapshot| {
            snapshot.document.origin = Origin::Draft(id.clone());
            snapshot.document.title = title;
        });
        self.record_origin();
        id
    }

    fn store(&self, draft: Draft, files: Option<&[SourceFile]>) {
        let written = drafts::store(&draft, files);
        let has_files = files.is_some();
        self.update(|snapshot| {
            snapshot.drafts.retain(|it| it.id != draft.id);
            snapshot.drafts.insert(0, draft);
        });
        self.spawn(async move |session| {
            if written.await.is_err() && has_files {
                let text = "The browser would not store this draft, so a reload will lose it.";
                session.notify(Notice::error(text));
            }
        });
    }

    pub(super) fn unused_title(&self, wanted: &str) -> String {
        let drafts = &self.snapshot().drafts;
        let mut title = wanted.to_owned();
        for number in 2.. {
            if drafts.iter().all(|draft| draft.title != title) {
                break;
            }
            title = format!("{wanted} {number}");
        }
        title
    }

    async fn read(&self, file: &File) -> Result<String, String> {
        if file.size() > LARGEST_FILE_MEGABYTES * 1e6 {
            return Err(format!(
                "the page opens files up to {LARGEST_FILE_MEGABYTES} MB"
            ));
        }
        let bytes = JsFuture::from(file.array_buffer()).await;
        let bytes = bytes.map_err(|_| "the browser could not read it")?;
        let decoded = self.client().ask(&Decode { bytes }).await;
        let decoded = decoded.map_err(|_| "the compiler stopped before it was read")?;
        decoded.map_err(|diagnostic| diagnostic.message)
    }

    async fn try_open_draft(&self, draft: &Draft) -> bool {
        let Some(files) = drafts::load_files(&draft.id).await else {
            return false;
        };
        let mut view = ViewState::clone(&draft.view);
        let screen = Screen::take_from(&mut view);
        let document = Document {
            origin: Origin::Draft(draft.id.clone()),
            title: draft.title.clone(),
            files,
            plan: draft.plan.clone(),
            view: Rc::new(view),
        };
        self.open(document, Landing::Move(Move::To(draft.point)));
        if let Some(screen) = screen {
            self.update(|snapshot| screen.restore_views(snapshot));
            self.keep_scope_on_landing();
            self.leave_source();
        }
        true
    }

    pub(super) fn open(&self, document: Document, landing: Landing) {
        self.forget_moves();
        self.update(|snapshot| {
            snapshot.lesson = super::lessons::lesson_of(&document);
            snapshot.document = document;
            snapshot.edition += 1;
            snapshot.notice.take_if(|notice| notice.is_about_document);
            snapshot.file = 0;
            (snapshot.function, snapshot.shows_module) = (None, false);
            snapshot.diagnostics = Rc::default();
            snapshot.offered_pipeline = None;
            if snapshot.run != Run::Unavailable {
                snapshot.run = Run::Reading;
            }
        });
        self.leave_source();
        self.record_origin();
        self.run_and_land(Some(landing));
    }

    /// A document opens on its result, and not in the editor.
    fn leave_source(&self) {
        if self.snapshot().tabs.shows(&source::VIEW) {
            self.show(&ir::VIEW);
        }
    }
}
