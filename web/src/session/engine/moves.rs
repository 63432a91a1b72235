//! The user's moves of the cursor. They go to the worker beside a run, and not as part of it.

use std::mem;

use passwalk_core::playground::Move;

use super::{Engine, Landing};
use crate::session::{Run, Snapshot};

#[derive(Default)]
pub struct Queue {
    /// Moves that wait for the worker to finish the ones before.
    waiting: Vec<Move>,
    is_being_sent: bool,
}

impl Engine {
    pub fn wish_move(&mut self, motion: Move) {
        // Only the last of a slider's many positions matters.
        if !matches!(motion, Move::Forward(_) | Move::Back(_)) {
            self.forget_moves();
        }
        self.moves.waiting.push(motion);
    }

    pub fn forget_moves(&mut self) {
        self.moves.waiting.clear();
    }

    /// Whether the driver must start to send moves. It goes on until [`Self::take_moves`] has none.
    pub fn wake_moves(&mut self) -> bool {
        !self.moves.waiting.is_empty() && !mem::replace(&mut self.moves.is_being_sent, true)
    }

    /// The moves to send together. They wait while the history is about to change under them.
    pub fn take_moves(&mut self, snapshot: &Snapshot) -> Option<Vec<Move>> {
        let may_move = !matches!(snapshot.run, Run::Reading | Run::Starting);
        let last = self.moves.waiting.last().copied().filter(|_| may_move);
        self.moves.is_being_sent = last.is_some();
        // A run that ends must not move the cursor elsewhere now. But a move to a place that has
        // not run yet is made again then.
        let has_goal = matches!(last?, Move::To(_) | Move::End);
        let is_running = matches!(snapshot.run, Run::Running { .. });
        self.landing = last.filter(|_| has_goal && is_running).map(Landing::Move);
        Some(mem::take(&mut self.moves.waiting))
    }
}
