//! The machine code of a whole module, and the changes to it that the journal records.
//!
//! Each stage of code generation installs a whole function as one change, and each decision on the
//! way there is a small one. The scheduler and the outliner edit within a function. Machine code is made from one version of the IR, so a change to the IR drops it all.

use std::collections::BTreeMap;
use std::mem::replace;
use std::rc::Rc;

use rustc_hash::FxHashMap;

use super::{
    Allocated, Decision, MachineFunction, MachineInst, Placement, RegisterLimit, Selected,
    allocate, finish, select,
};
use crate::ir::{Complaint, Global, Linkage, Module};
use crate::rare;
use crate::target::Target;

/// Whose code it is.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Owner {
    Ir(Global),
    /// The outliner made it, and gave it this number.
    Outlined(u32),
}

impl Owner {
    pub fn global(self) -> Option<Global> {
        match self {
            Self::Ir(global) => Some(global),
            Self::Outlined(_) => None,
        }
    }
}

/// How far one function has come. Earlier stages are kept, for the Assembly view.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Stages {
    pub selected: Option<Rc<Selected>>,
    pub allocated: Option<Rc<Allocated>>,
    pub finished: Option<Rc<MachineFunction>>,
}

impl Stages {
    /// Adds the first stage that is missing.
    pub fn advance(
        &mut self,
        module: &Module,
        function: Global,
        target: Target,
        limit: RegisterLimit,
    ) -> Result<(), Complaint> {
        match (&self.selected, &self.allocated) {
            (None, _) => self.selected = Some(Rc::new(select(module, function, target)?)),
            (Some(selected), None) => {
                let allocated = allocate(selected.clone(), limit)?;
                self.allocated = Some(Rc::new(allocated.checked(module, function)?));
            }
            (_, Some(allocated)) => {
                let mut finished = finish(allocated);
                let insts = finished.blocks.iter_mut().flat_map(|it| &mut it.insts);
                insts.for_each(MachineInst::shorten);
                self.finished = Some(Rc::new(finished));
            }
        }
        Ok(())
    }
}

#[derive(Clone, Debug, Default, PartialEq)]
pub struct Program {
    generated: FxHashMap<Global, Stages>,
    outlined: BTreeMap<u32, Rc<MachineFunction>>,
    decisions: FxHashMap<Global, Rc<Vec<Decision>>>,
}

#[derive(Clone, Debug)]
pub enum MachineChange {
    SetStages(Global, Stages),
    /// Adds an outlined function, or takes it away.
    SetOutlined(u32, Option<Rc<MachineFunction>>),
    /// Replaces `length` instructions of a finished function.
    Splice {
        at: Location,
        length: u32,
        insts: Vec<MachineInst>,
    },
    SetProgram(Program),
    /// Adds to a function's decisions, or takes the last one away.
    Decide(Global, Option<Decision>),
    /// Puts selected instructions from this one on in a new order.
    Reorder(Global, super::Site, Vec<usize>),
}

/// An instruction of a finished function, by counting.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Location {
    pub owner: Owner,
    pub block: u32,
    pub index: u32,
}

/// A body that is `available_externally` is there only to be inlined.
pub fn needs_code(module: &Module, global: Global) -> bool {
    module.body(global).is_some() && module.header(global).linkage != Linkage::AvailableExternally
}

impl Program {
    pub fn is_empty(&self) -> bool {
        self.generated.is_empty() && self.outlined.is_empty()
    }

    pub fn stages(&self, function: Global) -> Stages {
        self.generated.get(&function).cloned().unwrap_or_default()
    }

    /// Those that have been made for a function so far.
    pub fn decisions(&self, function: Global) -> &[Decision] {
        self.decisions.get(&function).map_or(&[], |made| made)
    }

    /// The finished code.
    pub fn code(&self, owner: Owner) -> Option<&MachineFunction> {
        match owner {
            Owner::Ir(global) => self.generated.get(&global)?.finished.as_deref(),
            Owner::Outlined(number) => self.outlined.get(&number).map(Rc::as_ref),
        }
    }

    /// The finished functions, in the order of the file.
    pub fn functions<'a>(
        &'a self,
        module: &'a Module,
    ) -> impl Iterator<Item = (Owner, &'a MachineFunction)> {
        let outlined = self.outlined.keys().copied().map(Owner::Outlined);
        let owners = module.globals().map(Owner::Ir).chain(outlined);
        owners.filter_map(|owner| Some((owner, self.code(owner)?)))
    }

    /// The bytes of all finished code.
    pub fn size(&self, module: &Module) -> u64 {
        let sizes = self
            .functions(module)
            .map(|(_, it)| Placement::of(it).size());
        sizes.map(u64::from).sum()
    }

    /// A number above that of every outlined function.
    pub fn next_outlined_number(&self) -> u32 {
        self.outlined.keys().next_back().map_or(0, |last| last + 1)
    }

    /// Generates whatever code is missing, outside any history.
    pub fn complete(
        &mut self,
        module: &Module,
        target: Target,
        limit: RegisterLimit,
    ) -> Result<(), Complaint> {
        for global in module.globals().filter(|&it| needs_code(module, it)) {
            let stages = self.generated.entry(global).or_default();
            while stages.finished.is_none() {
                stages.advance(module, global, target, limit)?;
            }
        }
        Ok(())
    }

    /// Makes the change, and gives the one that undoes it.
    pub fn apply(&mut self, change: &MachineChange) -> MachineChange {
        match *change {
            MachineChange::SetStages(global, ref stages) => {
                let old = match stages.selected.is_some() || stages.finished.is_some() {
                    true => self.generated.insert(global, stages.clone()),
                    false => self.generated.remove(&global),
                };
                MachineChange::SetStages(global, old.unwrap_or_default())
            }
            MachineChange::SetOutlined(number, ref function) => {
                let old = match function {
                    Some(function) => self.outlined.insert(number, function.clone()),
                    None => self.outlined.remove(&number),
                };
                MachineChange::SetOutlined(number, old)
            }
            MachineChange::Splice {
                at,
                length,
                ref insts,
            } => {
                let block = &mut self.code_mut(at.owner).blocks[at.block as usize];
                let range = at.index as usize..(at.index + length) as usize;
                MachineChange::Splice {
                    at,
                    length: insts.len() as u32,
                    insts: block.insts.splice(range, insts.iter().cloned()).collect(),
                }
            }
            MachineChange::SetProgram(ref program) => {
                MachineChange::SetProgram(replace(self, program.clone()))
            }
            // Only rare passes make the other kinds.
            _ if rare::require().is_err() => change.clone(),
            MachineChange::Decide(global, ref decision) => {
                let made = Rc::make_mut(self.decisions.entry(global).or_default());
                let taken = decision.is_none().then(|| made.pop()).flatten();
                made.extend(decision.clone());
                if made.is_empty() {
                    self.decisions.remove(&global);
                }
                MachineChange::Decide(global, taken)
            }
            MachineChange::Reorder(global, (block, start), ref order) => {
                let selected = self
                    .generated
                    .get_mut(&global)
                    .and_then(|it| it.selected.as_mut());
                let selected = Rc::make_mut(selected.expect("only selected code is reordered"));
                let inverse = selected.reorder(block, start, order);
                MachineChange::Reorder(global, (block, start), inverse)
            }
        }
    }

    /// Why the change cannot be made, if it cannot. Only a rollback that is broken on purpose asks.
    pub fn obstacle(&self, change: &MachineChange) -> Option<&'static str> {
        if let &MachineChange::Reorder(global, ..) = change {
            let is_gone = self.stages(global).selected.is_none();
            return is_gone.then_some("the instructions that it moves are gone");
        }
        let &MachineChange::Splice { at, length, .. } = change else {
            return None;
        };
        let block = (self.code(at.owner)).and_then(|code| code.blocks.get(at.block as usize));
        let is_there = block.is_some_and(|it| (at.index + length) as usize <= it.insts.len());
        (!is_there).then_some("the instructions that it replaces are gone")
    }

    fn code_mut(&mut self, owner: Owner) -> &mut MachineFunction {
        let code = match owner {
            Owner::Ir(global) => {
                (self.generated.get_mut(&global)).and_then(|it| it.finished.as_mut())
            }
            Owner::Outlined(number) => self.outlined.get_mut(&number),
        };
        Rc::make_mut(code.expect("only finished code is edited"))
    }
}

impl MachineChange {
    /// The function that it changes, if it is only one.
    pub fn owner(&self) -> Option<Owner> {
        match *self {
            Self::SetStages(global, _) | Self::Decide(global, _) | Self::Reorder(global, ..) => {
                Some(Owner::Ir(global))
            }
            Self::SetOutlined(number, _) => Some(Owner::Outlined(number)),
            Self::Splice { at, .. } => Some(at.owner),
            Self::SetProgram(_) => None,
        }
    }
}

impl MachineFunction {
    /// All instructions, in the order of memory.
    pub fn insts(&self) -> impl Iterator<Item = &MachineInst> {
        self.blocks.iter().flat_map(|block| &block.insts)
    }
}
