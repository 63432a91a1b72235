//! What an assignment adds to a lesson: each page has a program of its own, and some have a branch
//! that is handed in. The passes that the student writes stay open on every page.

use std::rc::Rc;

use passwalk_core::playground::lesson::{Lesson, Page, SavedPlans, TaskKind};
use passwalk_core::playground::{Link, Move, Plan, SourceFile};

use super::engine::Landing;
use super::{Notice, Session, Snapshot, losses};

impl Snapshot {
    /// What the student has built on each page whose branch is handed in, with the page on show.
    pub fn lesson_plans(&self) -> SavedPlans {
        let mut saved = SavedPlans::stored_in(&self.document.view).unwrap_or_default();
        let (index, plan) = (self.lesson_progress().page, &self.document.plan);
        let page = self.lesson.as_ref().map(|lesson| &lesson.pages[index]);
        // A lesson that is being opened has no plan yet.
        let is_built = |page: &&Page| {
            page.grades_branch()
                && !plan.branches.is_empty()
                && plan.branches != page.scene.plan().branches
        };
        match page.filter(is_built) {
            Some(_) => saved.pages.insert(index, Plan::clone(plan)),
            None => saved.pages.remove(&index),
        };
        saved
    }

    /// Puts the student's file in the editor, or offers the tools for editing by hand.
    pub(super) fn take_up_task(&mut self, lesson: &Lesson, page: usize) {
        let kind = lesson.pages[page].task.as_ref().map(|task| &task.kind);
        self.edits_by_hand = kind == Some(&TaskKind::Edit);
        if let Some(TaskKind::Write(names)) = kind {
            let mut files = self.document.files.iter();
            self.file = files
                .position(|it| it.name == names[0])
                .unwrap_or(self.file);
        }
    }
}

fn is_program(file: &&SourceFile) -> bool {
    file.pass_name().is_none()
}

impl Session {
    /// Puts a test's program beside the student's passes, at the step where it fails.
    pub fn show_test(&self, link: Link) {
        self.finish_typing();
        let snapshot = self.snapshot();
        let Some(lesson) = &snapshot.lesson else {
            return;
        };
        let mut plan = link.recipe.plan;
        plan.change_limit = None;
        if lesson.pages[snapshot.lesson_progress().page].grades_branch() {
            let own = &snapshot.document.plan;
            (plan.branches, plan.current) = (own.branches.clone(), own.current);
        }
        self.set_stage(lesson, &link.recipe.files, plan, false);
        self.keep();
        self.forget_moves();
        self.run_and_land(Some(match link.bookmark.digest.is_empty() {
            true => Landing::Move(Move::End),
            false => Landing::Bookmark(link.bookmark),
        }));
    }

    /// Takes the program from `files`, and any pass that the document lacks. If that or the plan
    /// takes something of the student's away, the version before goes to the bin.
    pub(super) fn set_stage(
        &self,
        lesson: &Lesson,
        files: &[SourceFile],
        plan: Plan,
        is_plan_saved: bool,
    ) {
        let before = self.snapshot();
        let open = &before.document.files;
        let passes = open.iter().filter(|it| !is_program(it));
        let lacking = files
            .iter()
            .filter(|it| !is_program(it) && open.iter().all(|own| own.name != it.name));
        let next = Vec::from_iter(
            files
                .iter()
                .filter(is_program)
                .chain(passes)
                .chain(lacking)
                .cloned(),
        );
        let changed = open
            .iter()
            .filter(is_program)
            .find(|it| !lesson.files.contains(it));
        let lost = changed.map(|it| format!("your version of {}", it.name));
        let lost =
            lost.or_else(|| losses::lost(&before.document.plan, &plan).filter(|_| !is_plan_saved));
        if let Some(lost) = lost {
            self.keep_copy_in_bin(&lost);
            self.notify(Notice::plain(format!(
                "The assignment has removed {lost}. The version before is in the bin."
            )));
        }
        self.update(|now| {
            if *now.document.files != *next {
                let shown = open.get(now.file).map(|it| &it.name);
                now.file = next
                    .iter()
                    .position(|it| Some(&it.name) == shown)
                    .unwrap_or(0);
                now.document.files = next.into();
            }
            if *now.document.plan != plan {
                now.document.plan = Rc::new(plan);
            }
        });
    }
}
