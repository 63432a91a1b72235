//! Runs one pass, a function at a time, so that the caller can show progress and cancel.

use super::{Pass, Work};
use crate::ir::{Complaint, Global, Module};
use crate::trace::{RunLog, Step};

pub struct Driver {
    work: Work,
    functions: Vec<Global>,
    done: usize,
}

pub enum Status {
    Unfinished,
    /// With the reason, if it stopped short. The steps up to there are in the log all the same.
    Ended(Box<RunLog>, Option<Complaint>),
}

impl Driver {
    pub fn new(module: &Module, pass: &Pass) -> Self {
        let functions = match pass.work {
            Work::EachFunction(_) => module.functions().map(|(global, _)| global).collect(),
            Work::Module(_) | Work::Pipeline(_) => Vec::new(),
        };
        Self {
            work: pass.work,
            functions,
            done: 0,
        }
    }

    /// How much of the run is done, from 0 to 1.
    pub fn fraction(&self) -> f32 {
        self.done as f32 / self.functions.len().max(1) as f32
    }

    /// Runs the pass on the next function, or on the whole module.
    pub fn advance(&mut self, editor: &mut Step) -> Status {
        let mut refusal = None;
        match (self.work, self.functions.get(self.done)) {
            (Work::EachFunction(run), Some(&function)) => {
                editor.set_focus(Some(function));
                run(&mut editor.context());
                self.done += 1;
                if self.done < self.functions.len()
                    && !editor.door().recording.permissions.is_stopped()
                {
                    return Status::Unfinished;
                }
            }
            (Work::Module(run), _) => {
                editor.set_focus(None);
                refusal = run(&mut editor.context()).err();
            }
            (Work::EachFunction(_), None) | (Work::Pipeline(_), _) => {}
        }
        let (log, failure) = editor.door_mut().end_run();
        Status::Ended(Box::new(log), failure.or(refusal))
    }
}
