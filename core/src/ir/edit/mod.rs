//! The one door for change. An [`Editor`] turns each edit into primitive [`Change`]s, and sends
//! them through a [`Door`], which may record them. No pass knows whether it will be rolled back.

mod blocks;
mod build;
mod globals;
mod import;
mod insts;
mod substitute;

use std::ops::Deref;

pub use build::Builder;
pub use import::Donor;
pub use substitute::Substitution;

use super::*;
use crate::journal::{Reversible, Ticket};

/// Where an editor's changes go.
pub trait Door {
    fn module(&self) -> &Module;

    fn commit(&mut self, change: Change);

    fn arenas(&mut self) -> Arenas<'_>;
}

/// Leave to allocate in a module. Only an editor can use it, so holding one changes nothing.
pub struct Arenas<'a>(&'a mut Module);

impl Module {
    pub fn arenas(&mut self) -> Arenas<'_> {
        Arenas(self)
    }
}

/// A module that is still being read has no history, so its changes are simply made.
impl Door for &mut Module {
    fn module(&self) -> &Module {
        self
    }

    fn commit(&mut self, change: Change) {
        self.apply(&change, Ticket::NONE);
    }

    fn arenas(&mut self) -> Arenas<'_> {
        Arenas(self)
    }
}

/// Edits a module. Edits to instructions and blocks go to the function in focus, which the editor
/// also dereferences to.
pub struct Editor<D> {
    door: D,
    focus: Option<Global>,
}

/// A place for an instruction.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum At {
    Before(Inst),
    After(Inst),
    /// Before everything else: where a phi can go.
    Start(Block),
    /// After the phis and any exception pad: the first place where anything else can go.
    AfterPhis(Block),
    /// Before the terminator, or at the end if there is none yet.
    BeforeTerminator(Block),
    End(Block),
}

impl<D: Door> Editor<D> {
    pub fn new(door: D, focus: Option<Global>) -> Self {
        Self { door, focus }
    }

    pub fn door(&self) -> &D {
        &self.door
    }

    pub fn door_mut(&mut self) -> &mut D {
        &mut self.door
    }

    pub fn module(&self) -> &Module {
        self.door.module()
    }

    pub fn pool(&self) -> &std::rc::Rc<Pool> {
        self.module().pool()
    }

    /// Turns to another function.
    pub fn focus_on(&mut self, function: Global) {
        self.focus = Some(function);
    }

    pub fn set_focus(&mut self, focus: Option<Global>) {
        self.focus = focus;
    }

    pub fn focus(&self) -> Option<Global> {
        self.focus
    }

    /// The function in focus.
    #[inline]
    pub fn global(&self) -> Global {
        self.focus.expect("a function is in focus")
    }

    /// The function in focus, with its module.
    #[inline]
    pub fn body(&self) -> Body<'_> {
        Body::of(self.module(), self.global())
    }

    fn commit(&mut self, change: BodyChange) {
        self.door.commit(Change::Body(self.global(), change));
    }

    fn function_arenas(&mut self) -> &mut Function {
        let global = self.global();
        self.door.arenas().0.function_mut(global)
    }
}

impl<D: Door> Deref for Editor<D> {
    type Target = Function;

    #[inline]
    fn deref(&self) -> &Function {
        self.module().function(self.global())
    }
}
