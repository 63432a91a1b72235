//! Runs one pass, a function at a time, so that the caller can show progress and cancel.

use super::{Invocation, Work};
use crate::ir::{Complaint, Global};
use crate::trace::{Permissions, Recording, RunLog, Step};

pub struct Driver {
    work: Work,
    functions: Vec<Global>,
    done: usize,
}

pub enum Status {
    Unfinished,
    Finished(RunLog),
    /// The steps up to the failure are still there.
    Failed(RunLog, Complaint),
}

impl Driver {
    /// Begins a run at the editor's position in the journal.
    pub fn begin(editor: &mut Step, invocation: &Invocation, permissions: Permissions) -> Self {
        let recorder = editor.door_mut();
        recorder.cursor.mark(&mut recorder.journal);
        recorder.recording = Recording::new(&invocation.parameter, permissions);
        let functions = editor
            .module()
            .functions()
            .map(|(global, _)| global)
            .collect();
        Self {
            work: invocation.pass.work,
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
        let mut failure = None;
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
                failure = run(&mut editor.context()).err();
            }
            (Work::EachFunction(_), None) | (Work::Pipeline(_), _) => {}
        }
        let recording = std::mem::take(&mut editor.door_mut().recording);
        match recording.failure.or(failure) {
            Some(complaint) => Status::Failed(recording.log, complaint),
            None => Status::Finished(recording.log),
        }
    }
}
