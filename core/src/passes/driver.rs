//! Runs one pass, a function at a time, so that the caller can show progress and cancel.

use std::rc::Rc;

use super::{Pass, Scope};
use crate::ir::{Complaint, Global, Module};
use crate::trace::{RunLog, Workbench};

pub struct Driver {
    pass: Rc<dyn Pass>,
    /// What is in focus each time that the pass is run.
    turns: Vec<Option<Global>>,
    done: usize,
}

pub enum Status {
    Unfinished,
    /// With the reason, if it stopped short. The steps up to there are in the log all the same.
    Ended(Box<RunLog>, Option<Complaint>),
}

impl Driver {
    pub fn new(module: &Module, pass: Rc<dyn Pass>) -> Self {
        let turns = match pass.about().scope {
            Scope::EachFunction => module.functions().map(|(global, _)| Some(global)).collect(),
            Scope::Module => vec![None],
            Scope::Pipeline(_) => Vec::new(),
        };
        Self {
            pass,
            turns,
            done: 0,
        }
    }

    /// How much of the run is done, from 0 to 1.
    pub fn fraction(&self) -> f32 {
        self.done as f32 / self.turns.len().max(1) as f32
    }

    /// Runs the pass on the next function, or on the whole module.
    pub fn advance(&mut self, workbench: &mut Workbench) -> Status {
        let mut refusal = None;
        if let Some(&focus) = self.turns.get(self.done) {
            refusal = self.pass.run(&mut workbench.context(focus)).err();
            self.done += 1;
        }
        let is_stopped =
            refusal.is_some() || workbench.recorder().recording.permissions.is_stopped();
        if self.done < self.turns.len() && !is_stopped {
            return Status::Unfinished;
        }
        let (log, failure) = workbench.recorder_mut().end_run();
        Status::Ended(Box::new(log), failure.or(refusal))
    }
}
