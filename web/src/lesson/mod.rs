//! Lessons: pages of text, each tied to a step and to views, with questions that hide what comes next.

pub mod catalog;
mod faults;
pub mod format;
mod markdown;
mod panel;
pub mod places;
mod settings;

use passwalk_core::playground::{Action, Branch, Plan};
use serde::{Deserialize, Serialize};

pub use self::format::Lesson;
use self::format::{Page, Scene};
pub use self::panel::LessonPanel;
use crate::view::{Arrangement, Layout};

/// How far a student has come. Drafts and links store this.
#[derive(Clone, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub struct Progress {
    pub page: usize,
    /// Each page whose question has been answered, with the choice that was made.
    pub answers: Vec<(usize, usize)>,
}

impl Progress {
    pub fn answer(&self, page: usize) -> Option<usize> {
        self.answers
            .iter()
            .find(|answer| answer.0 == page)
            .map(|answer| answer.1)
    }
}

impl Scene {
    /// The worker checks the names. To look one up here would link every pass into the page.
    pub fn plan(&self) -> Plan {
        let mut depth = 0;
        let names = self.passes.split(|character| {
            depth += i32::from(character == '<') - i32::from(character == '>');
            character == ',' && depth == 0
        });
        let mut plan = Plan::of_passes(names.map(str::trim).filter(|name| !name.is_empty()));
        plan.target = self.target;
        plan
    }

    /// Puts this page's views and layout in place of those of the page that is left.
    pub fn arrange(&self, layout: &mut Layout, left: &Scene) {
        left.arrangement().withdraw_from(layout);
        for &view in &self.views {
            layout.put(view.home(), view);
        }
        self.arrangement().apply_to(layout);
    }

    /// What its `set layout` says. A faulty one says nothing.
    pub fn arrangement(&self) -> Arrangement {
        let state = self.states.get(Arrangement::STATE.key);
        let read = state.and_then(|text| serde_json::from_str(text).ok());
        read.unwrap_or_default()
    }
}

impl Lesson {
    /// The plan for a page, made from the one that the student leaves on another. The lesson's
    /// branch comes first, and is the only one with no label. All that the student built follows.
    pub fn plan_for(&self, page: usize, earlier: &Plan, left_page: usize) -> Plan {
        let mut plan = self.pages[page].scene.plan();
        (plan.input, plan.data_files) = (earlier.input.clone(), earlier.data_files.clone());
        for branch in earlier.branches.iter().filter(|it| !self.has_set(it)) {
            let mut branch = branch.clone();
            if branch.label.is_empty() {
                branch.label = format!("changed on page {}", left_page + 1);
            }
            plan.branches.push(branch);
        }
        plan
    }

    /// Whether the branch being walked, if there is one, is as some page set it.
    pub fn has_set_branch_of(&self, plan: &Plan) -> bool {
        let branch = plan.branches.get(plan.current);
        branch.is_none_or(|branch| self.has_set(branch))
    }

    fn has_set(&self, branch: &Branch) -> bool {
        let mut pages = self.pages.iter();
        pages.any(|page| page.scene.plan().branches.contains(branch))
    }

    /// The places of the pages from this one to the first open question. All that lies past every
    /// one of them is hidden. `None` if no question about the pipeline on show is open.
    ///
    /// After a hand edit or a rollback the future is the student's own, and so is not hidden.
    pub fn horizon(&self, progress: &Progress, plan: &Plan) -> Option<Vec<String>> {
        let leaves_lesson = |it: &Action| it.as_pass().is_none_or(|run| run.stop_after.is_some());
        let branch = plan.branches.get(plan.current);
        if branch.is_some_and(|branch| branch.actions.iter().any(leaves_lesson)) {
            return None;
        }
        let shown = &self.pages.get(progress.page)?.scene;
        let mut places = Vec::new();
        for (
            index,
            Page {
                scene, question, ..
            },
        ) in self.pages.iter().enumerate().skip(progress.page)
        {
            if (&scene.passes, scene.target) != (&shown.passes, shown.target) {
                break;
            }
            places.push(scene.at.clone());
            if question.is_some() && progress.answer(index).is_none() {
                return Some(places);
            }
        }
        None
    }
}

#[cfg(test)]
mod tests {
    use passwalk_core::playground::HandEdit;

    use super::*;

    const TWO_PIPELINES: &str = "---\nlesson: 1\npasses: mem2reg\n---\n```c\nint x;\n```\n\
        ## One\n## Two\n```show\npasses: dce\n```\n### Why?\n- [x] Because\n";

    fn edited(mut plan: Plan) -> Plan {
        plan.branches[0].actions.push(Action::Edit(HandEdit::Save));
        plan
    }

    #[test]
    fn turning_pages_keeps_what_the_student_built_and_adds_nothing_else() {
        let lesson = format::parse(TWO_PIPELINES).unwrap();
        let [one, two] = [0, 1].map(|page| lesson.pages[page].scene.plan());
        assert_eq!(lesson.plan_for(1, &one, 0), two);

        let mut own = edited(one.clone());
        own.input.arguments.push("-v".into());
        let there = lesson.plan_for(1, &own, 0);
        let back = lesson.plan_for(0, &there, 1);
        for (plan, set) in [(there, two), (back, one)] {
            let [lessons, students] = &plan.branches[..] else {
                panic!("{plan:?}");
            };
            assert_eq!((lessons, plan.current), (&set.branches[0], 0));
            assert_eq!(students.actions, own.branches[0].actions);
            assert_eq!(students.label, "changed on page 1");
            assert_eq!(plan.input, own.input);
        }
    }

    #[test]
    fn a_question_hides_nothing_on_a_branch_with_a_hand_edit() {
        let lesson = format::parse(TWO_PIPELINES).unwrap();
        let (page, answers) = (1, Vec::new());
        let (progress, plan) = (Progress { page, answers }, lesson.pages[page].scene.plan());
        assert!(lesson.horizon(&progress, &plan).is_some());
        assert!(lesson.horizon(&progress, &edited(plan)).is_none());
    }
}
