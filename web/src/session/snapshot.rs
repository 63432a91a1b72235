//! The state of the page, as plain data.

use std::rc::Rc;

use passwalk_core::playground::filter::Count;
use passwalk_core::playground::{
    Diagnostic, Language, Moment, PassInfo, Place, Plan, Scope, SourceFile,
};
use serde::{Deserialize, Serialize};
use yew::Callback;

use super::layout::WindowShape;
use super::{Embed, Preferences, ViewState};
use crate::drafts::{Scratch, Shelf, Trouble};
use crate::view::Layout;
use crate::worker::queries::Reached;

#[derive(Clone, Default)]
pub struct Snapshot {
    /// Grows whenever the worker's answers may have changed.
    pub revision: u64,
    /// Grows whenever the history itself may have changed, and not just the cursor in it.
    pub history_revision: u64,
    pub moment: Moment,
    /// Where the cursor is among the steps that the filter shows.
    pub shown_steps: Count,
    /// The function being looked at, with its `@`.
    pub function: Option<String>,
    /// The text views show the module's outline, and not the function.
    pub shows_module: bool,
    pub playing: bool,
    /// The IR view offers its tools for editing by hand.
    pub edits_by_hand: bool,

    pub document: Document,
    /// The lesson among the document's view states.
    pub lesson: Option<Rc<crate::lesson::Lesson>>,
    /// Grows whenever that is started over.
    pub lesson_starts: u64,
    /// Grows whenever another document is opened.
    pub edition: u64,
    /// Grows whenever the reading of a dump begins, which ends that of any other.
    pub dumps_begun: u64,
    /// The index of the file that is in the editor.
    pub file: usize,
    /// A place that the editor is to go to, as soon as it is in view.
    pub wanted_place: Option<Place>,
    /// What the reader said about the document: its errors, or else its warnings and notes.
    pub diagnostics: Rc<[Diagnostic]>,
    /// The pipeline of the document's `RUN:` line, until it is taken or declined.
    pub offered_pipeline: Option<Vec<String>>,

    pub run: Run,
    /// The worker holds a program, though perhaps not the latest: see [`Run::Unreadable`].
    pub has_result: bool,
    /// The branch's last action took a step, whatever may be wrong with the result.
    pub has_run_to_end: bool,
    /// One request has been keeping the worker busy for a long time.
    pub stalled: bool,

    pub passes: Rc<[PassInfo]>,
    pub drafts: Rc<Shelf>,
    /// Why drafts are not being stored.
    pub storage: Option<Trouble>,
    pub notice: Option<Rc<Notice>>,
    pub layout: Layout,
    pub window: WindowShape,
    pub preferences: Preferences,
    /// Set when the page is framed in another, where it is compact and stores nothing.
    pub embed: Option<Embed>,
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

    pub(super) fn turn_to(&mut self, scope: Scope) {
        self.shows_module = scope == Scope::Module;
        if let Scope::Function(function) = scope {
            self.function = Some(function);
        }
    }

    /// Takes note of where the cursor now is. The views follow it to its function and its pass.
    pub(super) fn arrive(&mut self, reached: Reached) {
        if let Some(scope) = reached.scope {
            self.turn_to(scope);
        }
        self.layout.follow(&reached.moment.pass);
        (self.moment, self.shown_steps) = (reached.moment, reached.shown_steps);
        self.revision += 1;
    }

    pub fn edits_ir(&self) -> bool {
        let file = self.document.files.get(self.file);
        file.is_none_or(|file| file.read_as() == Language::Ir)
    }

    /// Whether the file in the editor goes to the C front end.
    pub fn edits_c(&self) -> bool {
        let file = self.document.files.get(self.file);
        file.is_some_and(|file| file.read_as().is_like_c())
    }

    pub fn is_busy(&self) -> bool {
        matches!(self.run, Run::Reading | Run::Starting | Run::Running { .. })
    }

    /// Whether a branch can be started or edited: the worker's history is that of the document.
    pub fn can_branch(&self) -> bool {
        self.has_result && !matches!(self.run, Run::Reading | Run::Unreadable | Run::Starting)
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
    pub scratch: Rc<Scratch>,
    pub view: Rc<ViewState>,
}

#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Origin {
    /// An example as it is shipped, by its file's name. The first change makes it a draft.
    Example(String),
    /// A stored draft, by its id.
    Draft(String),
    /// A link as it was sent. The first change makes it a draft.
    Link,
}

impl Origin {
    pub fn draft_id(&self) -> Option<&str> {
        match self {
            Self::Draft(id) => Some(id),
            Self::Example(_) | Self::Link => None,
        }
    }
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
    /// A run has begun, and may well end before there is any progress to show.
    Starting,
    Running {
        pass: String,
        percent: u8,
    },
    Finished,
    /// The user stopped it, or it killed the worker.
    Stopped,
    /// The pipeline cannot go on, for this reason.
    Failed(Diagnostic),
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
    /// It goes when another document is opened. Only news of the drafts as a whole stays.
    pub is_about_document: bool,
    /// It goes even when the plan changes.
    pub is_about_plan: bool,
}

impl Notice {
    pub fn plain(text: impl Into<String>) -> Self {
        Self {
            text: text.into(),
            is_error: false,
            undo: None,
            is_about_document: true,
            is_about_plan: false,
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
