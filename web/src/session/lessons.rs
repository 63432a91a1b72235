//! Opening a lesson, and turning its pages.
//!
//! A lesson's text and the student's progress are among the document's view states. So a draft
//! remembers them, and a link carries them.

use std::rc::Rc;

use passwalk_core::playground::lesson::{Reply, keys};

use super::engine::Landing;
use super::{Document, Notice, Origin, Session, Snapshot, ViewState};
use crate::browser;
use crate::lesson::catalog::{self, BuiltIn};
use crate::lesson::{self, Lesson, Progress, views};
use crate::view::{Arrangement, Pane};

/// The lesson that a document has, if any can be read.
pub(super) fn lesson_of(document: &Document) -> Option<Rc<Lesson>> {
    lesson::parse(&fullest_text(document)?).ok().map(Rc::new)
}

fn text_at(document: &Document, key: &str) -> Option<String> {
    browser::from_json(document.view.get(key)?)
}

fn fullest_text(document: &Document) -> Option<String> {
    text_at(document, keys::TEACHERS_TEXT).or_else(|| text_at(document, keys::TEXT))
}

/// The view states of a lesson that has just been opened.
fn states_of(lesson: &Lesson, text: &str) -> Rc<ViewState> {
    let texts = match lesson
        .assignment
        .as_ref()
        .and_then(|it| it.handout.as_deref())
    {
        Some(handout) => vec![(keys::TEXT, handout), (keys::TEACHERS_TEXT, text)],
        None => vec![(keys::TEXT, text)],
    };
    let state = |(key, text): (&str, &str)| (key.to_owned(), browser::to_json(&text));
    Rc::new(texts.into_iter().map(state).collect())
}

impl Snapshot {
    /// Of an assignment, the students' copy.
    pub fn lesson_text(&self) -> Option<String> {
        text_at(&self.document, keys::TEXT)
    }

    pub fn teachers_text(&self) -> Option<String> {
        text_at(&self.document, keys::TEACHERS_TEXT)
    }

    pub fn lesson_progress(&self) -> Progress {
        let stored = self.document.view.get(keys::PROGRESS);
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
        match begun.filter(|draft| draft.view.contains_key(keys::TEXT)) {
            Some(_) => self.open_draft(&id),
            None => self.open_lesson(lesson.file, lesson.text, id),
        }
    }

    pub(super) fn open_lesson(&self, name: &str, text: &str, draft_id: String) {
        let lesson = match lesson::parse(text) {
            Ok(lesson) => lesson,
            Err(cause) => return self.notify(Notice::error(format!("{name}: {cause}."))),
        };
        let document = Document {
            origin: Origin::Draft(draft_id),
            files: lesson.files_for(0).into(),
            view: states_of(&lesson, text),
            title: if lesson.title.is_empty() {
                name.to_owned()
            } else {
                lesson.title
            },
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
        let mut view: ViewState = scene.states.clone();
        view.remove(Arrangement::STATE.key);
        let kept = snapshot.document.view.iter();
        let kept = kept.filter(|(key, _)| keys::ALL.contains(&key.as_str()));
        view.extend(kept.map(|(key, state)| (key.clone(), state.clone())));
        if lesson.assignment.is_some() {
            let mut saved = snapshot.lesson_plans();
            let is_saved = saved.pages.contains_key(&snapshot.lesson_progress().page);
            let plan = saved.pages.remove(&page).unwrap_or_else(|| scene.plan());
            saved.store_in(&mut view);
            self.set_stage(lesson, &lesson.files_for(page), plan, is_saved);
            self.update(|now| now.take_up_task(lesson, page));
        } else {
            self.carry_plan_to(lesson, page);
        }
        let mut progress = snapshot.lesson_progress();
        progress.page = page;
        view.insert(keys::PROGRESS.into(), browser::to_json(&progress));
        self.forget_moves();
        self.update(|now| {
            now.notice.take_if(|notice| notice.is_about_plan);
            now.document.view = Rc::new(view);
            views::arrange(&mut now.layout, scene, left);
            if let Some(function) = &scene.function {
                (now.function, now.shows_module) = (Some(function.clone()), false);
            }
        });
        if scene.function.is_some() {
            self.engine().keep_scope_on_landing();
        }
        self.run_and_land(Some(Landing::Place(lesson.pages[page].place().into())));
        self.keep();
    }

    /// Gives the document a page's plan, with what the student has built as other branches.
    fn carry_plan_to(&self, lesson: &Lesson, page: usize) {
        let snapshot = self.snapshot();
        let earlier = &snapshot.document.plan;
        let left = snapshot.lesson_progress().page;
        let plan = lesson.plan_for(page, earlier, left);
        let has_own_options = !earlier.options.is_empty()
            && earlier.options != lesson.pages[left].scene.plan().options;
        if has_own_options && plan.options != earlier.options {
            self.keep_copy_in_bin("the passes' options");
            self.notify(Notice::plain(
                "The lesson has reset the passes' options. The version before is in the bin.",
            ));
        } else if !lesson.has_set_branch_of(earlier) {
            self.notify(Notice::plain("Your changes are kept, as a branch."));
        }
        if **earlier != plan {
            self.update(|now| now.document.plan = Rc::new(plan));
        }
    }

    pub fn answer_question(&self, reply: Reply) {
        let mut progress = self.snapshot().lesson_progress();
        progress.set_reply(progress.page, reply);
        let progress = browser::to_json(&progress);
        self.edit_views(|view| drop(view.insert(keys::PROGRESS.into(), progress)));
    }

    /// Makes the lesson what it was at first. What the student has changed stays behind as a draft
    /// of its own.
    pub fn restart_lesson(&self) {
        self.finish_typing();
        let snapshot = self.snapshot();
        let document = &snapshot.document;
        let is_open = |it: &&BuiltIn| document.origin == Origin::Draft(it.draft_id());
        let shipped = catalog::all().find(is_open).map(|it| it.text.to_owned());
        let Some(text) = shipped.or_else(|| fullest_text(document)) else {
            return;
        };
        let (Some(begun), Ok(fresh)) = (&snapshot.lesson, lesson::parse(&text)) else {
            return;
        };
        let left = &begun.pages[snapshot.lesson_progress().page].scene;
        let as_it_was_set = left.plan();
        let has_graded_work = begun.assignment.is_some()
            && (snapshot.lesson_progress().has_replies()
                || document.view.contains_key(keys::PLANS));
        let is_changed = *begun.files_for(snapshot.lesson_progress().page) != *document.files
            || has_graded_work
            || *document.plan != as_it_was_set
            || document.scratch != Rc::default();
        let copy = is_changed.then(|| self.keep_copy("edited"));
        self.update(|now| {
            if *fresh.files_for(0) != *now.document.files {
                (now.document.files, now.file) = (fresh.files_for(0).into(), 0);
            }
            (now.document.plan, now.document.scratch) = (Rc::default(), Rc::default());
            now.document.view = states_of(&fresh, &text);
            now.lesson_starts += 1;
            now.lesson = Some(Rc::new(fresh));
            views::arrangement(left).withdraw_from(&mut now.layout);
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
                .retain(|key, _| !keys::ALL.contains(&key.as_str()));
            snapshot.lesson = None;
        });
        self.keep();
    }
}
