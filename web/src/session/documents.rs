//! Opening, editing and keeping documents.

use std::rc::Rc;

use passwalk_core::playground::{Move, Plan, Point, SourceFile};
use wasm_bindgen_futures::JsFuture;
use web_sys::File;

use super::{Document, Draft, Notice, Origin, Session, drafts, plans};
use crate::examples::{self, Example};
use crate::worker::queries::Decode;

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
        };
        self.open(document, Point::default());
    }

    /// Opens the text as a new draft.
    pub fn open_text(&self, name: &str, text: String) {
        let document = Document {
            origin: Origin::Draft(drafts::new_id()),
            title: self.unused_title(name),
            files: Rc::new([SourceFile::new(name, text)]),
            plan: Rc::new(Plan::of_passes(USUAL_PIPELINE)),
        };
        self.open(document, Point::default());
        self.expect_new_input();
        self.keep(Keep::Everything);
    }

    pub fn open_file(&self, file: File) {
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
            session.notify(Notice::undoable(text, undo));
        });
    }

    /// Takes the editor's text.
    pub fn edit_source(&self, text: String) {
        let mut files = self.snapshot().document.files.to_vec();
        match files.first_mut() {
            Some(file) if file.text != text => file.text = text,
            _ => return,
        }
        self.update(|snapshot| snapshot.document.files = files.into());
        self.keep(Keep::Everything);
        self.rerun(None);
    }

    /// Runs another plan on the same input, and then makes the move, if one is given.
    pub fn set_plan(&self, plan: Plan, landing: Option<Move>) {
        if *self.snapshot().document.plan != plan {
            self.update(|snapshot| snapshot.document.plan = Rc::new(plan));
            self.keep(Keep::PlanAndCursor);
            self.rerun(landing);
        }
    }

    /// Gives the current branch these passes.
    pub fn set_pipeline(&self, names: &[String]) {
        let plan = plans::with_pipeline(&self.snapshot().document.plan, names);
        self.set_plan(plan, None);
    }

    pub fn decline_offered_pipeline(&self) {
        self.update(|snapshot| snapshot.offered_pipeline = None);
    }

    pub(super) async fn reopen_last(self) {
        let stored = drafts::list().await;
        self.update(|snapshot| snapshot.drafts = stored.clone());
        let mut example = examples::FIRST;
        match &self.snapshot().preferences.last_opened {
            Origin::Example(file) => example = examples::find(file).unwrap_or(example),
            Origin::Draft(id) => {
                let draft = stored.iter().find(|draft| &draft.id == id);
                if let Some(draft) = draft
                    && self.try_open_draft(draft).await
                {
                    return;
                }
            }
        }
        self.open_example(example);
    }

    /// Stores the document, which becomes a draft if it was an example.
    pub(super) fn keep(&self, mut keep: Keep) {
        let id = match &self.snapshot().document.origin {
            Origin::Draft(id) => id.clone(),
            Origin::Example(_) => {
                keep = Keep::Everything;
                self.become_draft()
            }
        };
        let snapshot = self.snapshot();
        let draft = Draft::new(&id, &snapshot.document, snapshot.moment.point);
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
        self.prefer(|preferences| preferences.last_opened = Origin::Draft(id.clone()));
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

    fn unused_title(&self, wanted: &str) -> String {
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
        let document = Document {
            origin: Origin::Draft(draft.id.clone()),
            title: draft.title.clone(),
            files,
            plan: draft.plan.clone(),
        };
        self.open(document, draft.point);
        true
    }

    fn open(&self, document: Document, point: Point) {
        self.pause();
        self.prefer(|preferences| preferences.last_opened = document.origin.clone());
        self.update(|snapshot| {
            snapshot.document = document;
            snapshot.edition += 1;
            snapshot.diagnostics = Rc::default();
            snapshot.offered_pipeline = None;
        });
        self.rerun(Some(Move::To(point)));
    }
}
