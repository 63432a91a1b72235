//! All that a pass can change, and so all that a rollback restores.

use std::mem::replace;
use std::rc::Rc;

use super::profiles::Profiles;
use crate::ir::{Arenas, Change, Module};
use crate::journal::{Allocates, Reversible, Ticket};
use crate::machine::{MachineChange, Program};

#[derive(Clone)]
pub struct State {
    pub module: Module,
    pub profiles: Rc<Profiles>,
    pub machine: Program,
}

#[derive(Clone, Debug)]
pub enum StateChange {
    Ir(Change),
    SetProfiles(Rc<Profiles>),
    Machine(Rc<MachineChange>),
}

const _: () = assert!(size_of::<StateChange>() <= 24);

impl State {
    pub fn new(module: Module) -> Self {
        Self {
            module,
            profiles: Rc::default(),
            machine: Program::default(),
        }
    }
}

impl StateChange {
    pub fn as_ir(&self) -> Option<&Change> {
        match self {
            Self::Ir(change) => Some(change),
            _ => None,
        }
    }

    pub fn as_machine(&self) -> Option<&MachineChange> {
        match self {
            Self::Machine(change) => Some(change),
            _ => None,
        }
    }
}

impl Allocates for State {
    type Arenas<'a> = Arenas<'a>;

    fn arenas(&mut self) -> Arenas<'_> {
        self.module.arenas()
    }
}

impl Reversible for State {
    type Change = StateChange;

    fn apply(&mut self, change: &StateChange, ticket: Ticket) -> StateChange {
        match change {
            StateChange::Ir(change) => StateChange::Ir(self.module.apply(change, ticket)),
            StateChange::SetProfiles(new) => {
                StateChange::SetProfiles(replace(&mut self.profiles, new.clone()))
            }
            StateChange::Machine(change) => {
                StateChange::Machine(Rc::new(self.machine.apply(change)))
            }
        }
    }
}
