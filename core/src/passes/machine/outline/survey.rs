//! What a round leaves behind for the Outliner view. It is attached to the round's first step.

use std::cell::RefCell;
use std::collections::BTreeMap;

use super::MOST_ROUNDS;
use super::candidate::Site;
use super::edits::Edits;
use super::heat::Heat;
use super::round::Round;
use super::text::Text;
use crate::ir::Module;
use crate::machine::{MachineInst, Program};

pub struct Survey {
    pub round: Round,
    /// The number that the first chosen candidate's function gets. The others' follow.
    pub first_number: u32,
    /// These three are as they were when the round began.
    pub module: Module,
    pub program: Program,
    pub heat: Heat,
    pub(super) rehearsals: RefCell<BTreeMap<u64, (u64, u64)>>,
}

impl Survey {
    /// The block that holds the site.
    pub fn block_of(&self, site: &Site) -> &[MachineInst] {
        let code = self.program.code(site.at.owner);
        code.map_or(&[], |it| &it.blocks[site.at.block as usize].insts)
    }

    /// Outlines a copy with another threshold. Gives the bytes saved, and the instructions executed.
    pub fn rehearse(&self, threshold: u64) -> (u64, u64) {
        let mut known = self.rehearsals.borrow_mut();
        *known.entry(threshold).or_insert_with(|| {
            let (mut program, mut heat) = (self.program.clone(), self.heat.clone());
            heat.threshold = threshold;
            outline_unrecorded(&self.module, &mut program, &mut heat);
            let saved = self.program.size(&self.module) - program.size(&self.module);
            (saved, heat.executed)
        })
    }
}

/// The pass, with no history and so no vetoes.
pub(super) fn outline_unrecorded(module: &Module, program: &mut Program, heat: &mut Heat) {
    let mut edits = Edits::default();
    for _ in 0..MOST_ROUNDS {
        let round = Round::plan(&Text::new(module, program, &edits.vetoed), heat);
        if round.chosen.is_empty() {
            break;
        }
        for (candidate, number) in round.chosen.iter().zip(program.next_outlined_number()..) {
            program.apply(&Edits::add_function(candidate, number));
            for site in &candidate.sites {
                program.apply(&edits.replace(program, candidate, site, number));
            }
            heat.add_outlined(number, candidate);
        }
        edits.end_round();
    }
}
