//! Opening a lesson, and turning its pages.
//!
//! A lesson's text and the student's progress are two of the document's view states. So a draft
//! remembers them, and a link carries them.

use std::rc::Rc;

use super::engine::Landing;
use super::{Document, Notice, Origin, Session, Snapshot, ViewState};
use crate::browser;
use crate::lesson::catalog::{BuiltIn, LESSONS};
use crate::lesson::{Lesson, Progress, format};
use crate::view::{Arrangement, Pane};

const TEXT_KEY: &str = "lesson";
pub(super) const PROGRESS_KEY: &str = "lesson-progress";

/// The lesson that a document has, if any can be read.
pub(super) fn lesson_of(document: &Document) -> Option<Rc<Lesson>> {
    format::parse(&text_of(document)?).ok().map(Rc::new)
}

fn text_of(document: &Document) -> Option<String> {
    browser::from_json(document.view.get(TEXT_KEY)?)
}

impl Snapshot {
    pub fn lesson_progress(&self) -> Progress {
        let stored = self.document.view.get(PROGRESS_KEY);
        let progress: Option<Progress> = stored.and_then(|text| browser::from_json(text));
        let pages = self.lesson.as_ref().map_or(0, |lesson| lesson.pages.len());
        progress.filter(|it| it.page < pages).unwrap_or_default()
    }

    /// The places past which an open question hides the history. A frame that does not show the
    /// question hides nothing.
    pub fn horizon(&self) -> Option<Vec<String>> {
        let lesson = self.lesson.as_ref();
        let lesson = lesson.filter(|_| self.all_panes().contains(&Pane::History))?;
        lesson.horizon(&self.lesson_progress(), &self.document.plan)
    }
}

impl BuiltIn {
    /// Each has one draft, so a student comes back to the page that they left.
    pub fn draft_id(&self) -> String {
        format!("lesson-{}", self.file)
    }
}

impl Session {
    pub fn open_built_in_lesson(&self, lesson: &BuiltIn) {
        let (snapshot, id) = (self.snapshot(), lesson.draft_id());
        let begun = snapshot.drafts.get(&id);
        match begun.filter(|draft| draft.view.contains_key(TEXT_KEY)) {
            Some(_) => self.open_draft(&id),
            None => self.open_lesson(lesson.file, lesson.text, id),
        }
    }

    pub(super) fn open_lesson(&self, name: &str, text: &str, draft_id: String) {
        let lesson = match format::parse(text) {
            Ok(lesson) => lesson,
            Err(cause) => return self.notify(Notice::error(format!("{name}: {cause}."))),
        };
        let document = Document {
            origin: Origin::Draft(draft_id),
            title: if lesson.title.is_empty() {
                name.to_owned()
            } else {
                lesson.title
            },
            files: lesson.files.into(),
            view: Rc::new([(TEXT_KEY.to_owned(), browser::to_json(&text))].into()),
            ..Document::default()
        };
        self.open(document, Landing::Place(String::new()));
        self.update(|snapshot| snapshot.layout.show_history());
        self.turn_lesson_to(0);
    }

    /// Sets the scene of a page. What the student has built stays, as other branches.
    pub fn turn_lesson_to(&self, page: usize) {
        self.finish_typing();
        let snapshot = self.snapshot();
        let Some(lesson) = snapshot
            .lesson
            .as_ref()
            .filter(|lesson| page < lesson.pages.len())
        else {
            return;
        };
        let scene = &lesson.pages[page].scene;
        let left = &lesson.pages[snapshot.lesson_progress().page].scene;
        let earlier = &snapshot.document.plan;
        let plan = lesson.plan_for(page, earlier, snapshot.lesson_progress().page);
        if plan.options != earlier.options {
            self.keep_copy_in_bin("the passes' options");
            self.notify(Notice::plain(
                "The lesson has reset the passes' options. The version before is in the bin.",
            ));
        } else if !lesson.has_set_branch_of(earlier) {
            self.notify(Notice::plain("Your changes are kept, as a branch."));
        }
        let mut view: ViewState = scene.states.clone();
        view.remove(Arrangement::STATE.key);
        view.extend(
            snapshot
                .document
                .view
                .get_key_value(TEXT_KEY)
                .map(|(key, text)| (key.clone(), text.clone())),
        );
        view.insert(
            PROGRESS_KEY.into(),
            browser::to_json(&Progress {
                page,
                ..snapshot.lesson_progress()
            }),
        );
        self.forget_moves();
        self.update(|now| {
            now.notice.take_if(|notice| notice.is_about_plan);
            now.document.view = Rc::new(view);
            scene.arrange(&mut now.layout, left);
            if *now.document.plan != plan {
                now.document.plan = Rc::new(plan);
            }
            if let Some(function) = &scene.function {
                (now.function, now.shows_module) = (Some(function.clone()), false);
            }
        });
        if scene.function.is_some() {
            self.engine().keep_scope_on_landing();
        }
        self.run_and_land(Some(Landing::Place(scene.at.clone())));
        self.keep();
    }

    pub fn answer_question(&self, choice: usize) {
        let mut progress = self.snapshot().lesson_progress();
        progress.answers.push((progress.page, choice));
        self.edit_views(|view| drop(view.insert(PROGRESS_KEY.into(), browser::to_json(&progress))));
    }

    /// Makes the lesson what it was at first. What the student has changed stays behind as a draft
    /// of its own.
    pub fn restart_lesson(&self) {
        self.finish_typing();
        let snapshot = self.snapshot();
        let document = &snapshot.document;
        let is_open = |it: &&BuiltIn| document.origin == Origin::Draft(it.draft_id());
        let shipped = LESSONS.iter().find(is_open).map(|it| it.text.to_owned());
        let Some(text) = shipped.or_else(|| text_of(document)) else {
            return;
        };
        let (Some(begun), Ok(fresh)) = (&snapshot.lesson, format::parse(&text)) else {
            return;
        };
        let left = &begun.pages[snapshot.lesson_progress().page].scene;
        let as_it_was_set = left.plan();
        let is_changed = *begun.files != *document.files
            || *document.plan != as_it_was_set
            || document.scratch != Rc::default();
        let copy = is_changed.then(|| self.keep_copy("edited"));
        self.update(|now| {
            if *fresh.files != *now.document.files {
                (now.document.files, now.file) = (fresh.files.clone().into(), 0);
            }
            (now.document.plan, now.document.scratch) = (Rc::default(), Rc::default());
            now.document.view = Rc::new([(TEXT_KEY.to_owned(), browser::to_json(&text))].into());
            now.lesson = Some(Rc::new(fresh));
            left.arrangement().withdraw_from(&mut now.layout);
            now.notice.take_if(|notice| notice.is_about_document);
        });
        self.leave_source();
        self.turn_lesson_to(0);
        if let Some(title) = copy {
            self.notify(Notice::plain(format!(
                "Your changes are kept, as the draft “{title}”."
            )));
        }
    }

    /// The program becomes a draft of its own, and the lesson stays as it is.
    pub fn leave_lesson(&self) {
        self.finish_typing();
        self.become_draft("program");
        self.update(|snapshot| {
            Rc::make_mut(&mut snapshot.document.view)
                .retain(|key, _| key != TEXT_KEY && key != PROGRESS_KEY);
            snapshot.lesson = None;
        });
        self.keep();
    }
}
