//! Who may do what to the recorder. Whoever runs passes holds a [`Workbench`], and may move the
//! cursor. A pass only ever gets at a [`Pen`], which can do nothing but record changes.

use super::{Context, Recorder, State};
use crate::ir::{Arenas, Change, Door, Editor, Global, Module};

/// An editor whose changes are recorded.
pub type Step = Editor<Pen>;

pub struct Pen(Recorder);

impl Door for Pen {
    #[inline]
    fn module(&self) -> &Module {
        self.0.module()
    }

    fn commit(&mut self, change: Change) {
        self.0.commit(change);
    }

    fn arenas(&mut self) -> Arenas<'_> {
        self.0.cursor.arenas()
    }
}

impl Step {
    #[inline]
    pub(super) fn recorder(&self) -> &Recorder {
        &self.door().0
    }

    #[inline]
    pub(super) fn recorder_mut(&mut self) -> &mut Recorder {
        &mut self.door_mut().0
    }
}

pub struct Workbench(Step);

impl Workbench {
    pub fn new(state: State) -> Self {
        Self(Step::new(Pen(Recorder::new(state)), None))
    }

    pub fn recorder(&self) -> &Recorder {
        self.0.recorder()
    }

    pub fn recorder_mut(&mut self) -> &mut Recorder {
        self.0.recorder_mut()
    }

    /// For running a pass on one function, or with `None` on the whole module.
    pub fn context(&mut self, focus: Option<Global>) -> Context<'_> {
        self.0.set_focus(focus);
        self.0.context()
    }
}
