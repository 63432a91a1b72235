//! Lessons: pages of text, each tied to a step and to views, with questions that hide what comes next.

pub mod catalog;
pub mod format;
mod markdown;
mod panel;
pub mod places;

use passwalk_core::playground::Plan;
use serde::{Deserialize, Serialize};

pub use self::format::Lesson;
use self::format::{Page, Scene};
pub use self::panel::LessonPanel;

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
}

impl Lesson {
    /// The places of the pages from this one to the first open question. All that lies past every
    /// one of them is hidden. `None` if no question about the pipeline on show is open.
    pub fn horizon(&self, progress: &Progress) -> Option<Vec<String>> {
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
