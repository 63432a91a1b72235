//! What every report reads: one point of a history, which it cannot change or move.

use std::cell::{OnceCell, RefCell};

use super::analyses::nests::Tested;
use super::sources::Sources;
use super::{Diagnostic, Plan, Point, Severity, filter, lines, machine, proofs};
use crate::history::History;
use crate::history::check::Observer;
use crate::ir::{Complaint, Module};
use crate::journal::Position;
use crate::trace::State;

/// A read-only view of a [`Playground`](super::Playground) at one point. Each feature's module has
/// the functions that make its reports from one.
#[derive(Clone, Copy)]
pub struct Snapshot<'a> {
    pub(super) sources: &'a Sources,
    /// Its state is that of `point`.
    pub(super) history: &'a History,
    pub(super) point: Point,
    pub(super) memo: &'a Memo,
}

/// Work that one report leaves for the next. Dropping any of it only costs time.
#[derive(Default)]
pub(super) struct Memo {
    /// The point's stretch of the journal, and the state at its start.
    stretch: (Position, Position),
    before: OnceCell<State>,
    pub diff: RefCell<Option<lines::CachedDiff>>,
    pub matches: RefCell<filter::Matches>,
    pub previews: RefCell<machine::Previews>,
    pub observer: RefCell<Observer>,
    pub proofs: RefCell<proofs::Known>,
    pub tested: RefCell<Option<Tested>>,
}

impl Memo {
    /// Forgets all but the program's runs and the proofs, which take longest and do not depend on the plan.
    pub fn reset(&mut self) {
        *self = Self {
            observer: std::mem::take(&mut self.observer),
            proofs: std::mem::take(&mut self.proofs),
            ..Self::default()
        };
    }
}

impl<'a> Snapshot<'a> {
    /// Brings the history's state to the point. Running passes moves it away.
    pub(super) fn take(
        sources: &'a Sources,
        history: &'a mut History,
        point: Point,
        memo: &'a mut Memo,
    ) -> Self {
        let stretch = history.stretch(point);
        if memo.stretch != stretch {
            (memo.stretch, memo.before) = (stretch, OnceCell::new());
        }
        history.jump(stretch.1);
        Self {
            sources,
            history,
            point,
            memo,
        }
    }

    pub fn point(self) -> Point {
        self.point
    }

    pub fn plan(self) -> &'a Plan {
        self.history.plan()
    }

    /// The module, as LLVM reads it.
    pub fn text(self) -> String {
        crate::text::print(self.module())
    }

    /// The part of the journal that the point's pass, step or change wrote.
    pub(super) fn stretch(self) -> (Position, Position) {
        self.memo.stretch
    }

    pub(super) fn state(self) -> &'a State {
        self.history.recorder().cursor.state()
    }

    pub(super) fn module(self) -> &'a Module {
        &self.state().module
    }

    /// The state before the point's pass, step or change. It shares what those left alone.
    pub(super) fn before(self) -> &'a State {
        (self.memo.before).get_or_init(|| self.state_at(self.stretch().0))
    }

    /// The module before the point's pass, step or change, and after it.
    pub(super) fn both_modules(self) -> [&'a Module; 2] {
        [&self.before().module, self.module()]
    }

    pub(super) fn state_at(self, position: Position) -> State {
        self.history.recorder().copy_at(position).state().clone()
    }

    pub(super) fn error(self, complaint: &Complaint) -> Diagnostic {
        self.sources.diagnostic(Severity::Error, complaint)
    }
}
