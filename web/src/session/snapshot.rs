//! The state of the page, as plain data.

use std::rc::Rc;

use passwalk_core::playground::{Diagnostic, Moment, PassInfo, Plan, Scope, SourceFile};
use serde::{Deserialize, Serialize};
use yew::Callback;

use super::{Draft, Preferences};
use crate::view::{Pane, View};

#[derive(Clone, Default)]
pub struct Snapshot {
    /// Grows whenever the worker's answers may have changed.
    pub revision: u64,
    pub moment: Moment,
    /// The function being looked at, with its `@`.
    pub function: Option<String>,
    /// The text views show the module's outline, and not the function.
    pub shows_module: bool,
    pub playing: bool,

    pub document: Document,
    /// Grows whenever another document is opened.
    pub edition: u64,
    /// What the reader said about the document: its errors, or else its warnings and notes.
    pub diagnostics: Rc<[Diagnostic]>,
    /// The pipeline of the document's `RUN:` line, until it is taken or declined.
    pub offered_pipeline: Option<Vec<String>>,

    pub run: Run,
    /// The worker holds a program, though perhaps not the latest: see [`Run::Unreadable`].
    pub has_result: bool,
    /// One request has been keeping the worker busy for a long time.
    pub stalled: bool,

    pub passes: Rc<[PassInfo]>,
    /// Newest first.
    pub drafts: Vec<Draft>,
    pub notice: Option<Rc<Notice>>,
    pub tabs: Tabs,
    pub preferences: Preferences,
}

/// By identity: a snapshot never changes once it is shared, and its text may be megabytes.
impl PartialEq for Snapshot {
    fn eq(&self, other: &Self) -> bool {
        std::ptr::eq(self, other)
    }
}

impl Snapshot {
    pub fn scope(&self) -> Scope {
        match &self.function {
            Some(function) if !self.shows_module => Scope::Function(function.clone()),
            _ => Scope::Module,
        }
    }

    /// Whether the views show an earlier input than the one in the editor.
    pub fn is_out_of_date(&self) -> bool {
        self.has_result && matches!(self.run, Run::Reading | Run::Unreadable)
    }
}

/// The recipe being worked on.
#[derive(Clone, Default)]
pub struct Document {
    pub origin: Origin,
    pub title: String,
    pub files: Rc<[SourceFile]>,
    pub plan: Rc<Plan>,
}

#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Origin {
    /// An example as it is shipped, by its file's name. The first change makes it a draft.
    Example(String),
    /// A stored draft, by its id.
    Draft(String),
}

impl Default for Origin {
    fn default() -> Self {
        Self::Example(String::new())
    }
}

/// How far the worker has got with the document.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub enum Run {
    #[default]
    Reading,
    /// The input has errors.
    Unreadable,
    Running {
        pass: String,
        percent: u8,
    },
    Finished,
    /// The user stopped it, or it killed the worker.
    Stopped,
    /// The pipeline cannot go on, for this reason.
    Failed(String),
    /// No worker could be started.
    Unavailable,
}

/// A passing message.
#[derive(Clone, PartialEq)]
pub struct Notice {
    pub text: String,
    /// An error stays until it is dismissed.
    pub is_error: bool,
    pub undo: Option<Callback<()>>,
}

impl Notice {
    pub fn plain(text: impl Into<String>) -> Self {
        Self {
            text: text.into(),
            is_error: false,
            undo: None,
        }
    }

    pub fn error(text: impl Into<String>) -> Self {
        Self {
            is_error: true,
            ..Self::plain(text)
        }
    }

    pub fn undoable(text: impl Into<String>, undo: Callback<()>) -> Self {
        Self {
            undo: Some(undo),
            ..Self::plain(text)
        }
    }
}

/// Which view each pane shows, by title.
#[derive(Clone, Copy, PartialEq, Eq)]
pub struct Tabs {
    pub middle: &'static str,
    pub right: &'static str,
    /// The pane that a narrow screen shows. `None` is the history.
    pub front: Option<Pane>,
}

impl Default for Tabs {
    fn default() -> Self {
        let first_right = Pane::Right.views().next();
        Self {
            middle: crate::ir::VIEW.title,
            right: first_right.map_or("", |view| view.title),
            front: Some(Pane::Middle),
        }
    }
}

impl Tabs {
    pub fn shows(&self, view: &View) -> bool {
        match view.pane {
            Pane::Middle => self.middle == view.title,
            Pane::Right => self.right == view.title,
        }
    }
}
