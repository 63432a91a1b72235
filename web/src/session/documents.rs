//! Opening examples, files and text as the document.

use std::rc::Rc;

use passwalk_core::playground::{Link, Move, Plan, SourceFile, lesson, proofs, recordings};
use wasm_bindgen_futures::JsFuture;
use web_sys::File;

use super::engine::{Landing, Provenance};
use super::{Document, Notice, Origin, Run, Session};
use crate::drafts;
use crate::examples::Example;
use crate::view::ViewId;
use crate::worker::queries::Decode;

/// What a file is given to begin with.
const USUAL_PIPELINE: [&str; 4] = ["mem2reg", "instcombine", "simplifycfg", "dce"];

/// A file above this size is refused unread, since reading it would freeze the page.
const LARGEST_FILE_MEGABYTES: f64 = 128.0;

impl Document {
    pub(super) fn of_example(example: &Example) -> Self {
        Self {
            origin: Origin::Example(example.file.to_owned()),
            title: example.title.to_owned(),
            files: Rc::new([SourceFile::new(example.file, example.text)]),
            plan: Rc::new(Plan::of_passes(example.pipeline.split(','))),
            ..Self::default()
        }
    }
}

impl Session {
    pub fn open_example(&self, example: &Example) {
        self.open(Document::of_example(example), Landing::Move(Move::Start));
    }

    /// Opens C, IR, a dump, a lesson, or a link or a file that holds one, as a new draft. A pass joins
    /// the program that is open.
    pub fn open_text(&self, name: &str, text: String) {
        if Link::is_meant_by(&text) {
            self.spawn(move |session| session.open_brought_link(text));
        } else if lesson::is_meant_by(&text) {
            self.open_lesson(name, &text, drafts::new_id());
        } else if recordings::is_dump(&text) {
            self.open_pasted_dump(name, &text);
        } else {
            let file = SourceFile::new(name, text);
            match file.pass_name() {
                Some(_) => self.add_pass_file(file),
                None => self.open_sources(vec![file]),
            }
        }
    }

    pub(super) fn open_sources(&self, files: Vec<SourceFile>) {
        let names: Vec<_> = files.iter().map(|file| file.name.as_str()).collect();
        let own = files.iter().filter_map(SourceFile::pass_name);
        let is_comparison = files.iter().any(proofs::is_comparison);
        let first: &[&str] = match files.iter().any(SourceFile::has_recorded_passes) {
            true => &[recordings::PIPELINE],
            false if is_comparison => &[],
            false => &USUAL_PIPELINE,
        };
        let document = Document {
            origin: Origin::Draft(drafts::new_id()),
            title: self.unused_title(&names.join(", ")),
            plan: Rc::new(Plan::of_passes(first.iter().copied().chain(own))),
            files: files.into(),
            ..Document::default()
        };
        self.open(document, Landing::Move(Move::Start));
        if is_comparison {
            self.show(ViewId::Proof);
        }
        let edition = self.snapshot().edition;
        self.engine().expect(Provenance::Brought(edition));
        self.keep();
    }

    /// Opens several files as one draft, in which they are linked.
    pub fn open_files(&self, files: Vec<File>) {
        self.spawn(async move |session| {
            let (mut sources, mut dump) = (Vec::new(), None);
            for file in files {
                if dump.is_none() && session.holds_dump(&file).await {
                    dump = Some(file);
                    continue;
                }
                match session.read(&file).await {
                    Ok(text) => sources.push(SourceFile::new(file.name(), text)),
                    Err(cause) => {
                        return session.notify(Notice::error(format!("{}: {cause}", file.name())));
                    }
                }
            }
            match dump {
                Some(dump) => session.open_dump(dump, sources).await,
                None => session.open_sources(sources),
            }
        });
    }

    pub fn open_file(&self, file: File) {
        self.spawn(async move |session| {
            if session.holds_dump(&file).await {
                return session.open_dump(file, Vec::new()).await;
            }
            match session.read(&file).await {
                Ok(text) => session.open_text(&file.name(), text),
                Err(cause) => session.notify(Notice::error(format!("{}: {cause}", file.name()))),
            }
        });
    }

    pub async fn read(&self, file: &File) -> Result<String, String> {
        if file.size() > LARGEST_FILE_MEGABYTES * 1e6 {
            return Err(format!(
                "the page opens files up to {LARGEST_FILE_MEGABYTES} MB"
            ));
        }
        let bytes = JsFuture::from(file.array_buffer()).await;
        let bytes = bytes.map_err(|_| "the browser could not read it")?;
        let decoded = self.ask(&Decode { bytes }).await;
        let decoded = decoded.map_err(|_| "the compiler stopped before it was read")?;
        decoded.map_err(|diagnostic| diagnostic.message)
    }

    /// Opens a document as the user's choice, which Back and a reload return to.
    pub(super) fn open(&self, document: Document, landing: Landing) {
        self.finish_typing();
        self.await_no_draft();
        self.present(document, landing);
        self.record_origin();
    }

    pub(super) fn present(&self, document: Document, landing: Landing) {
        self.check_out(None);
        self.forget_moves();
        self.update(|snapshot| {
            snapshot.lesson = super::lessons::lesson_of(&document);
            snapshot.document = document;
            // What is said before the first document explains why that is the one to open.
            let had_document = snapshot.edition > 0;
            snapshot
                .notice
                .take_if(|notice| had_document && notice.is_about_document);
            snapshot.edition += 1;
            snapshot.preferences.borrowed_looks = None;
            snapshot.layout.forget_choices();
            snapshot.file = 0;
            (snapshot.function, snapshot.shows_module) = (None, false);
            snapshot.diagnostics = Rc::default();
            snapshot.offered_pipeline = None;
            if snapshot.run != Run::Unavailable {
                snapshot.run = Run::Reading;
            }
        });
        self.leave_source();
        self.run_and_land(Some(landing));
    }

    /// A document opens on its result, and not in the editor.
    pub(super) fn leave_source(&self) {
        self.update(|snapshot| snapshot.layout.leave_source());
    }
}
