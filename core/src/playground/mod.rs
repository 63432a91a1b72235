//! The one facade: plain data in and out. The worker, the command and most tests use only this.
//!
//! A [`Playground`] runs a plan and moves a cursor. All else is a report on a read-only [`Snapshot`],
//! in the module of its feature: `lines::of(playground.snapshot(), &query)`.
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
pub mod catalog;
pub mod check;
pub mod compare;
pub mod console;
mod data;
mod diff;
pub mod dumps;
pub mod file_audit;
pub mod filter;
mod glosses;
pub mod grading;
pub mod graphs;
pub mod lesson;
pub mod lines;
mod link;
pub mod machine;
pub mod moment;
pub mod origins;
pub mod overview;
pub mod own_passes;
pub mod pin;
pub mod pools;
pub mod profile_file;
pub mod proofs;
pub mod recordings;
pub mod reduce;
pub mod reports;
pub mod rollback;
pub mod rows;
pub mod run;
mod snapshot;
mod sources;
mod tokens;
pub mod trails;
pub mod vector;
pub mod warnings;
pub mod weights;

use std::rc::Rc;

pub use catalog::*;
pub use compare::{Comparison, Pin, Side};
pub use data::*;
pub use link::Link;
pub use origins::BlockOfLine;
pub use pin::PinMark;
pub use profile_file::ProfileFit;
use snapshot::Memo;
pub use snapshot::Snapshot;
use sources::Sources;
pub use sources::included_files;

pub use crate::history::recipe::{
    Action, Branch, Bytes, Language, PassRun, Plan, ProgramInput, Recipe, SourceFile, StepKey,
    Target,
};
use crate::history::{Advance, History};
pub use crate::history::{Arrival, Bookmark, HandEdit, Spot};
use crate::ir::Complaint;
use crate::passes::utility::strip_o0;
use crate::rare;
pub use crate::rare::{link as link_rare_code, was_missed as missed_rare_code};
use crate::text;
use crate::trace::State;

/// An input, the history that a plan gives it, and a cursor in that history.
pub struct Playground {
    sources: Rc<Sources>,
    notes: Vec<Diagnostic>,
    is_stamped_o0: bool,
    history: History,
    point: Point,
    memo: Memo,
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
        Self::open_shared(files.into())
    }

    /// The same, with no copy of the files.
    pub fn open_shared(files: Rc<[SourceFile]>) -> Result<Self, Vec<Diagnostic>> {
        let sources = Sources::new(files).map_err(|error| vec![error])?;
        let errors = |complaints: &[Complaint]| sources.diagnostics(Severity::Error, complaints);
        let (module, warnings) = sources.read().map_err(|complaints| errors(&complaints))?;
        let (registry, doubts) = sources
            .registry()
            .map_err(|complaints| errors(&complaints))?;
        let mut notes = sources.diagnostics(Severity::Warning, &[warnings, doubts].concat());
        if module.preamble().data_layout.is_none() {
            let message = "There is no target datalayout, so LLVM's defaults apply: little-endian, 64-bit pointers, and i64 aligned to 4 bytes.";
            notes.push(Diagnostic {
                severity: Severity::Note,
                ..Diagnostic::error(message)
            });
        }
        // Recorded passes need the IR as it is.
        let is_stamped_o0 =
            strip_o0::is_stamped(&module) && !sources.files().any(SourceFile::has_recorded_passes);
        let history = History::new(State::new(module), Rc::new(registry));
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
            memo: Memo::default(),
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
        if catalog::has_rare_pass(&plan, &self.history.registry()) {
            rare::require()?;
        }
        self.history
            .set_plan(plan)
            .map_err(|complaint| self.error(&complaint))?;
        if self.history.is_mostly_garbage()
            && let Ok((module, _)) = self.sources.read()
        {
            // The journal only grows, so the way to free it is to start again from the recipe.
            let plan = self.history.plan().clone();
            self.history = History::new(State::new(module), self.history.registry());
            self.history
                .set_plan(plan)
                .map_err(|complaint| self.error(&complaint))?;
        }
        self.point = self.history.nearest(self.point);
        self.memo.reset();
        Ok(())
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
        moment::of(self.snapshot())
    }

    /// Moves the cursor, and works out nothing about the new point until it is asked for.
    pub fn set_cursor(&mut self, movement: Move) {
        self.point = self.history.after_move(self.point, movement);
    }

    /// Moves the cursor to a bookmark, or as near as this release gets. The branch should have run.
    pub fn go_to_bookmark(&mut self, bookmark: &Bookmark) -> Arrival {
        let (point, arrival) = self.history.find_bookmark(bookmark);
        self.point = point;
        arrival
    }

    /// The cursor's point, for a link.
    pub fn bookmark(&mut self) -> Bookmark {
        self.history.bookmark(self.point)
    }

    /// What there is to see at the cursor.
    pub fn snapshot(&mut self) -> Snapshot<'_> {
        Snapshot::take(&self.sources, &mut self.history, self.point, &mut self.memo)
    }

    /// Looks at a point of any branch, which is run that far first. The cursor stays where it is.
    pub fn visit<T>(
        &mut self,
        pin: Pin,
        look: impl FnOnce(Snapshot) -> T,
    ) -> Result<T, Diagnostic> {
        let home = self.plan().current;
        (self.history.turn_to(pin.branch)).map_err(|complaint| self.error(&complaint))?;
        // A pass that fails leaves the points before it, and the pin is then the nearest of those.
        while (pin.point.pass).is_some_and(|pass| self.history.runs().len() <= pass as usize)
            && matches!(self.history.advance(), Advance::Worked(..))
        {}
        let point = self.history.nearest(pin.point);
        let seen = look(Snapshot::take(
            &self.sources,
            &mut self.history,
            point,
            &mut self.memo,
        ));
        (self.history.turn_to(home)).map_err(|complaint| self.error(&complaint))?;
        Ok(seen)
    }

    /// The module at the cursor, as LLVM reads it.
    pub fn text(&mut self) -> String {
        self.snapshot().text()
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

impl From<rare::Absent> for Diagnostic {
    fn from(absent: rare::Absent) -> Self {
        Self::error(Complaint::from(absent).message)
    }
}
