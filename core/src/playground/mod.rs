//! The one facade: plain data in and out. The worker, the command and most tests use only this.
//!
//! ```
//! use passwalk_core::playground::{Move, Plan, Playground, SourceFile, Stride};
//!
//! let source = "define i32 @f(i32) {\n  ret i32 %0\n}\n";
//! let mut playground = Playground::open(&[SourceFile::new("f.ll", source)]).unwrap();
//! playground.set_plan(Plan::of_passes(["instnamer"])).unwrap();
//! playground.finish().unwrap();
//!
//! playground.go(Move::Forward(Stride::Step));
//! assert!(playground.text().contains("ret i32 %arg"));
//! playground.go(Move::Back(Stride::Step));
//! assert!(playground.text().contains("ret i32 %0"));
//! ```

pub mod analyses;
mod catalog;
pub mod check;
mod compare;
mod data;
mod diff;
pub mod dumps;
pub mod graphs;
mod lines;
mod link;
pub mod machine;
mod moment;
mod origins;
mod pin;
pub mod pools;
mod profile_file;
mod reports;
pub mod rollback;
mod rows;
pub mod run;
mod sources;
mod tokens;
pub mod vector;
mod warnings;
pub mod weights;

use std::rc::Rc;

pub use catalog::*;
pub use compare::*;
pub use data::*;
pub use link::Link;
pub use origins::BlockOfLine;
pub use pin::PinMark;
pub use profile_file::ProfileFit;
use sources::Sources;
pub use sources::included_files;

use crate::history::check::Observer;
pub use crate::history::recipe::{
    Action, Branch, Bytes, Language, PassRun, Plan, ProgramInput, Recipe, SourceFile, StepKey,
    Target,
};
use crate::history::{Advance, History};
pub use crate::history::{Arrival, Bookmark, HandEdit, Spot};
use crate::ir::{Complaint, Global, Module};
use crate::passes::utility::strip_o0;
use crate::text;
use crate::trace::State;

/// An input, the history that a plan gives it, and a cursor in that history.
pub struct Playground {
    sources: Rc<Sources>,
    notes: Vec<Diagnostic>,
    is_stamped_o0: bool,
    history: History,
    point: Point,
    observer: Observer,
    last_diff: Option<lines::CachedDiff>,
    last_filter: rows::CachedFilter,
    previews: machine::Previews,
}

pub use crate::text::{ABOUT_BAD_BYTES, BAD_BYTES};

/// The text of a file in UTF-8, or in UTF-16 with a byte order mark. Bytes that are neither become
/// [`BAD_BYTES`], which [`Playground::open`] accepts only in comments.
pub fn decode(bytes: &[u8]) -> Result<String, Diagnostic> {
    text::decode(bytes).map_err(|complaint| Diagnostic::error(complaint.message))
}

impl Playground {
    /// Reads and verifies the input. The cursor is at the start, and the plan is empty.
    pub fn open(files: &[SourceFile]) -> Result<Self, Vec<Diagnostic>> {
        let sources = Sources::new(files).map_err(|error| vec![error])?;
        let errors = |complaints: &[Complaint]| sources.diagnostics(Severity::Error, complaints);
        let (module, warnings) = sources.read().map_err(|complaints| errors(&complaints))?;
        let mut notes = sources.diagnostics(Severity::Warning, &warnings);
        if module.preamble().data_layout.is_none() {
            let message = "There is no target datalayout, so LLVM's defaults apply: little-endian, 64-bit pointers, and i64 aligned to 4 bytes.";
            notes.push(Diagnostic {
                severity: Severity::Note,
                ..Diagnostic::error(message)
            });
        }
        let is_stamped_o0 = strip_o0::is_stamped(&module);
        let history = History::new(State::new(module));
        if let complaints @ [_, ..] = history.validity().0.as_slice() {
            return Err(errors(complaints));
        }
        Ok(Self {
            notes,
            is_stamped_o0,
            ..Self::over(Rc::new(sources), history)
        })
    }

    fn over(sources: Rc<Sources>, history: History) -> Self {
        Self {
            sources,
            notes: Vec::new(),
            is_stamped_o0: false,
            history,
            point: Point::default(),
            observer: Default::default(),
            last_diff: None,
            last_filter: Default::default(),
            previews: Default::default(),
        }
    }

    /// Warnings and notes about the input.
    pub fn notes(&self) -> Vec<Diagnostic> {
        self.notes.clone()
    }

    /// Whether the input has the `optnone noinline` of plain `clang -O0`, which `strip-o0` removes.
    pub fn is_stamped_o0(&self) -> bool {
        self.is_stamped_o0
    }

    pub fn plan(&self) -> &Plan {
        self.history.plan()
    }

    /// Turns to another plan, without running it. What has already run is reused.
    pub fn set_plan(&mut self, plan: Plan) -> Result<(), Diagnostic> {
        self.history
            .set_plan(plan)
            .map_err(|complaint| self.error(&complaint))?;
        if self.history.is_mostly_garbage()
            && let Ok((module, _)) = self.sources.read()
        {
            // The journal only grows, so the way to free it is to start again from the recipe.
            let plan = self.history.plan().clone();
            self.history = History::new(State::new(module));
            self.history
                .set_plan(plan)
                .map_err(|complaint| self.error(&complaint))?;
        }
        self.point = self.history.nearest(self.point);
        self.last_diff = None;
        self.last_filter = Default::default();
        self.previews = Default::default();
        Ok(())
    }

    /// For each action of the current branch, how many passes there are up to its end. A named
    /// pipeline counts as the passes that it stands for, as it does in a [`Point`].
    pub fn action_ends(&self) -> Vec<u32> {
        let lengths = self
            .history
            .written_actions()
            .map(|(_, passes)| passes.len() as u32);
        let end = |sum: &mut u32, length| {
            *sum += length;
            Some(*sum)
        };
        lengths.scan(0, end).collect()
    }

    /// Runs one pass of the current branch on one function.
    pub fn advance(&mut self) -> Progress {
        match self.history.advance() {
            Advance::Worked(action, done) => Progress::Running {
                pass: action.title(),
                percent: (done * 100.0) as u8,
            },
            Advance::Finished => Progress::Finished,
            Advance::Failed(complaint) => Progress::Failed(self.error(&complaint)),
        }
    }

    /// Runs the rest of the current branch. The cursor stays where it is.
    pub fn finish(&mut self) -> Result<(), Diagnostic> {
        loop {
            match self.advance() {
                Progress::Running { .. } => {}
                Progress::Finished => return Ok(()),
                Progress::Failed(error) => return Err(error),
            }
        }
    }

    /// Moves the cursor, by undoing and redoing changes.
    pub fn go(&mut self, movement: Move) -> Moment {
        self.set_cursor(movement);
        if self.point.step.is_some() {
            self.history.jump(self.history.stretch(self.point).0);
        }
        self.moment()
    }

    /// Moves the cursor, and works out nothing about the new point until it is asked for.
    pub fn set_cursor(&mut self, movement: Move) {
        self.point = self.history.after_move(self.point, movement);
    }

    /// The module at the cursor, as LLVM reads it.
    pub fn text(&mut self) -> String {
        text::print(self.module_at_cursor())
    }

    pub fn functions(&mut self) -> Vec<FunctionInfo> {
        let module = self.module_at_cursor();
        let info = |(global, function): (Global, &crate::ir::Function)| FunctionInfo {
            name: module.spell(global),
            instructions: function.size(),
            is_runtime: crate::passes::poolalloc::runtime_name(module, global).is_some(),
        };
        module.functions().map(info).collect()
    }

    /// The plan with a new current branch that starts at the cursor, and the point on that branch
    /// to go to once it has run. The old branch stays in the plan.
    pub fn fork(&self, fork: Fork) -> Result<(Plan, Point), Diagnostic> {
        self.history
            .fork(self.point, fork)
            .map_err(Diagnostic::error)
    }

    /// The plan with an edit made at the cursor, and the point just after it. An edit that cannot be
    /// read is refused; one that leaves invalid IR is not, and [`Moment::complaints`] then says why.
    pub fn edit(&mut self, edit: HandEdit) -> Result<(Plan, Point), Diagnostic> {
        self.history
            .edit(self.point, edit)
            .map_err(Diagnostic::error)
    }

    /// Running passes moves the state away from the cursor. This brings it back.
    fn module_at_cursor(&mut self) -> &Module {
        self.history.seek(self.history.stretch(self.point).1);
        self.history.module()
    }

    fn error(&self, complaint: &Complaint) -> Diagnostic {
        self.sources.diagnostic(Severity::Error, complaint)
    }
}

impl Diagnostic {
    fn error(message: impl Into<String>) -> Self {
        Self {
            severity: Severity::Error,
            message: message.into(),
            place: None,
        }
    }
}
