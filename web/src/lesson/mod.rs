//! Lessons: pages of text, each tied to a step and to views, with questions that hide what comes next.

pub mod catalog;
pub mod format;
mod markdown;
mod panel;
pub mod places;

use passwalk_core::playground::{self, Plan};
use serde::{Deserialize, Serialize};

pub use self::format::Lesson;
use self::format::Scene;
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
    pub fn plan(&self) -> Result<Plan, String> {
        let mut plan = Plan::of_passes(
            playground::parse_pipeline(&self.passes).map_err(|error| error.message)?,
        );
        plan.target = self.target;
        Ok(plan)
    }
}

impl Lesson {
    /// The step past which all is hidden: that of the first open question, if it is about the
    /// pipeline on show.
    pub fn horizon(&self, progress: &Progress) -> Option<&str> {
        let mut pages = self.pages.iter().enumerate().skip(progress.page);
        let (_, open) = pages
            .find(|(index, page)| page.question.is_some() && progress.answer(*index).is_none())?;
        let shown = &self.pages.get(progress.page)?.scene;
        ((&shown.passes, shown.target) == (&open.scene.passes, open.scene.target))
            .then_some(&open.scene.at)
    }
}
