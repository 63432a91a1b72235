//! Lessons and assignments in the page. The core reads them; this shows them, and knows the views
//! that they name.

pub mod catalog;
mod faults;
mod markdown;
mod panel;
mod question;
mod task;
pub mod views;

use passwalk_core::playground::Point;
use passwalk_core::playground::lesson::{self, Fault, places};
pub use passwalk_core::playground::lesson::{Lesson, Progress};
use serde::{Deserialize, Serialize};

use self::faults::CheckLesson;
pub use self::panel::LessonPanel;

crate::queries! {
    QUERIES through with_playground:
    FindPlace => Option<Point>, |playground, query| places::find(playground, &query.0);
    CheckLesson => Vec<Fault>, |playground, query| query.run(playground);
}

#[derive(Serialize, Deserialize)]
pub struct FindPlace(pub String);

/// The error begins with its line.
pub fn parse(text: &str) -> Result<Lesson, String> {
    lesson::parse_for(&views::PageViews, text)
}
