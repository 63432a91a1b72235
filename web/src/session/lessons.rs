//! Opening a lesson, and turning its pages.
//!
//! A lesson's text and the student's progress are two of the document's view states. So a draft
//! remembers them, and a link carries them.

use std::rc::Rc;

use super::documents::Keep;
use super::engine::Landing;
use super::{Document, Notice, Origin, Session, Snapshot, ViewState, drafts};
use crate::lesson::catalog::BuiltIn;
use crate::lesson::{Lesson, Progress, format};
use crate::{VIEWS, browser};

const TEXT_KEY: &str = "lesson";
const PROGRESS_KEY: &str = "lesson-progress";

/// The lesson that a document has, if any can be read.
pub(super) fn lesson_of(document: &Document) -> Option<Rc<Lesson>> {
    let text: String = browser::from_json(document.view.get(TEXT_KEY)?)?;
    format::parse(&text).ok().map(Rc::new)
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
        let lesson = self.lesson.as_ref().filter(|_| self.has_pane(None))?;
        lesson.horizon(&self.lesson_progress())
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
        let begun = snapshot.drafts.iter().find(|draft| draft.id == id);
        match begun.filter(|draft| draft.view.contains_key(TEXT_KEY)) {
            Some(draft) => self.open_draft(draft.clone()),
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
            plan: Rc::default(),
            view: Rc::new([(TEXT_KEY.to_owned(), browser::to_json(&text))].into()),
        };
        self.open(document, Landing::Place(String::new()));
        self.turn_lesson_to(0);
        self.show_history();
        self.keep(Keep::Everything);
    }

    /// Sets the scene of a page. What the student did to the plan meanwhile can be had back.
    pub fn turn_lesson_to(&self, page: usize) {
        let snapshot = self.snapshot();
        let Some(lesson) = snapshot
            .lesson
            .as_ref()
            .filter(|lesson| page < lesson.pages.len())
        else {
            return;
        };
        let scene = &lesson.pages[page].scene;
        let plan = scene.plan();
        let earlier = snapshot.document.plan.clone();
        let as_it_was_set = lesson.pages[snapshot.lesson_progress().page].scene.plan();
        if !earlier.branches.is_empty() && *earlier != as_it_was_set {
            let undo = self.on(move |session| session.set_plan((*earlier).clone(), None));
            self.notify(Notice::undoable(
                "The lesson has put your changes aside.",
                undo,
            ));
        }
        let mut view: ViewState = scene.states.clone();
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
        for view in VIEWS
            .iter()
            .filter(|view| scene.views.contains(&view.title))
        {
            self.show(view);
        }
        self.update(|now| {
            (now.document.view, now.tabs.front) = (Rc::new(view), snapshot.tabs.front);
            if *now.document.plan != plan {
                now.document.plan = Rc::new(plan);
            }
            if let Some(function) = &scene.function {
                (now.function, now.shows_module) = (Some(function.clone()), false);
            }
        });
        if scene.function.is_some() {
            self.keep_scope_on_landing();
        }
        self.run_and_land(Some(Landing::Place(scene.at.clone())));
    }

    pub fn answer_question(&self, choice: usize) {
        let mut progress = self.snapshot().lesson_progress();
        progress.answers.push((progress.page, choice));
        self.change_views(|view| view.insert(PROGRESS_KEY.into(), browser::to_json(&progress)));
    }

    pub fn restart_lesson(&self) {
        let snapshot = self.snapshot();
        let is_edited = snapshot
            .lesson
            .as_ref()
            .is_some_and(|lesson| *lesson.files != *snapshot.document.files);
        let text = snapshot
            .document
            .view
            .get(TEXT_KEY)
            .and_then(|text| browser::from_json::<String>(text));
        match text.filter(|_| is_edited) {
            // The edited program stays behind as a draft of its own.
            Some(text) => self.open_lesson(&snapshot.document.title, &text, drafts::new_id()),
            None => {
                self.turn_lesson_to(0);
                self.change_views(|view| view.remove(PROGRESS_KEY));
            }
        }
    }

    /// The program becomes a draft of its own, and the lesson stays as it is.
    pub fn leave_lesson(&self) {
        let title = self.unused_title(&format!("{} (program)", self.snapshot().document.title));
        self.update(|snapshot| {
            Rc::make_mut(&mut snapshot.document.view)
                .retain(|key, _| key != TEXT_KEY && key != PROGRESS_KEY);
            (snapshot.document.origin, snapshot.document.title) =
                (Origin::Draft(drafts::new_id()), title);
            snapshot.lesson = None;
        });
        self.record_origin();
        self.keep(Keep::Everything);
    }

    fn change_views<T>(&self, change: impl FnOnce(&mut ViewState) -> T) {
        self.update(|snapshot| drop(change(Rc::make_mut(&mut snapshot.document.view))));
        self.keep(Keep::PlanAndCursor);
    }
}
