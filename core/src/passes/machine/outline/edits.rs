//! Turns a chosen candidate into changes to the machine code.
//!
//! A candidate names its places as they were when the round began, and each one that is replaced
//! moves the rest of its block up. This keeps track of how far.

use std::rc::Rc;

use rustc_hash::{FxHashMap, FxHashSet};

use super::candidate::{Candidate, Site};
use crate::machine::{Location, MachineChange, MachineInst, Owner, Program};

#[derive(Default)]
pub struct Edits {
    /// For each block, where it has been edited in this round, and how many instructions it lost there.
    losses: FxHashMap<(Owner, u32), Vec<(u32, u32)>>,
    /// The instructions of vetoed steps, which later rounds leave alone too.
    pub vetoed: FxHashSet<Location>,
}

impl Edits {
    pub fn add_function(candidate: &Candidate, number: u32) -> MachineChange {
        MachineChange::SetOutlined(number, Some(Rc::new(candidate.body.function())))
    }

    pub fn replace(
        &mut self,
        program: &Program,
        candidate: &Candidate,
        site: &Site,
        number: u32,
    ) -> MachineChange {
        let at = self.now(site.at);
        let first = program
            .code(at.owner)
            .map(|it| &it.blocks[at.block as usize].insts[at.index as usize]);
        let call = MachineInst {
            origin: first.and_then(|inst| inst.origin),
            ..candidate.body.call(number)
        };
        let insts: Vec<MachineInst> = site.load.iter().cloned().chain([call]).collect();
        let losses = self.losses.entry((at.owner, at.block)).or_default();
        losses.push((site.at.index, candidate.length - insts.len() as u32));
        MachineChange::Splice {
            at,
            length: candidate.length,
            insts,
        }
    }

    pub fn veto(&mut self, candidate: &Candidate) {
        for &Site { at, .. } in &candidate.sites {
            let indices = at.index..at.index + candidate.length;
            self.vetoed
                .extend(indices.map(|index| Location { index, ..at }));
        }
    }

    pub fn end_round(&mut self) {
        self.vetoed = self.vetoed.iter().map(|&at| self.now(at)).collect();
        self.losses.clear();
    }

    fn now(&self, at: Location) -> Location {
        let losses = self.losses.get(&(at.owner, at.block)).into_iter().flatten();
        let lost: u32 = losses
            .filter(|loss| loss.0 < at.index)
            .map(|loss| loss.1)
            .sum();
        Location {
            index: at.index - lost,
            ..at
        }
    }
}
