//! What a draft or a link holds of a lesson, among its view states.

use std::collections::BTreeMap;

use serde::{Deserialize, Serialize};

use super::Reply;
use crate::playground::Plan;

/// The view states. Each is JSON.
pub mod keys {
    /// The lesson's text, as a string. Of an assignment this is always the students' copy.
    pub const TEXT: &str = "lesson";
    pub const PROGRESS: &str = "lesson-progress";
    pub const PLANS: &str = "lesson-plans";
    /// The teacher's copy of an assignment. A draft keeps it, and no link does.
    pub const TEACHERS_TEXT: &str = "lesson-for-teacher";

    pub const ALL: [&str; 4] = [TEXT, PROGRESS, PLANS, TEACHERS_TEXT];
}

/// How far a student has come.
#[derive(Clone, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub struct Progress {
    pub page: usize,
    /// Each page whose question has been answered by one choice, with that.
    answers: Vec<(usize, usize)>,
    /// Those that have been answered in another way.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    replies: Vec<(usize, Reply)>,
}

impl Progress {
    pub fn reply(&self, page: usize) -> Option<Reply> {
        let choice = self.answers.iter().find(|it| it.0 == page);
        let other = || Some(self.replies.iter().find(|it| it.0 == page)?.1.clone());
        choice.map(|it| Reply::Choices(vec![it.1])).or_else(other)
    }

    /// An empty reply takes the answer back.
    pub fn set_reply(&mut self, page: usize, reply: Reply) {
        self.answers.retain(|it| it.0 != page);
        self.replies.retain(|it| it.0 != page);
        match reply {
            Reply::Choices(choices) if choices.len() == 1 => self.answers.push((page, choices[0])),
            _ if reply.is_empty() => {}
            _ => self.replies.push((page, reply)),
        }
    }

    pub fn has_replies(&self) -> bool {
        !self.answers.is_empty() || !self.replies.is_empty()
    }

    pub fn without_replies(&self) -> Self {
        Self {
            page: self.page,
            ..Self::default()
        }
    }
}

/// The plan that a student left on each page whose branch is handed in. That of the page on show is
/// the document's own.
#[derive(Clone, PartialEq, Serialize, Deserialize)]
pub struct SavedPlans {
    version: u32,
    pub pages: BTreeMap<usize, Plan>,
}

impl Default for SavedPlans {
    fn default() -> Self {
        Self {
            version: Self::VERSION,
            pages: BTreeMap::new(),
        }
    }
}

impl SavedPlans {
    const VERSION: u32 = 1;

    /// The error says why they cannot be read.
    pub fn stored_in(view: &BTreeMap<String, String>) -> Result<Self, String> {
        let Some(json) = view.get(keys::PLANS) else {
            return Ok(Self::default());
        };
        match serde_json::from_str::<Self>(json) {
            Ok(plans) if plans.version <= Self::VERSION => Ok(plans),
            _ => Err("its work on other pages is damaged, or from a newer release".into()),
        }
    }

    pub fn store_in(&self, view: &mut BTreeMap<String, String>) {
        view.remove(keys::PLANS);
        if !self.pages.is_empty() {
            let json = serde_json::to_string(self).expect("a plan is plain data");
            view.insert(keys::PLANS.into(), json);
        }
    }
}
