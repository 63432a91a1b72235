//! What an allocation costs: how often its spills, reloads and copies run.

use iced_x86::Mnemonic;

use super::allocate::Allocated;
use super::render::Step;
use super::virtual_code::{Action, Heat, Operand, VirtualInst};
use crate::machine::Role;

/// Each is counted as often as its block runs.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Traffic {
    pub spills: f64,
    /// With the operands that are read straight from a spill slot.
    pub reloads: f64,
    pub copies: f64,
}

impl Heat {
    /// The frequency, which is finite however deep the loops are.
    pub(super) fn weight(self) -> f32 {
        self.frequency.min(1e15)
    }
}

impl Traffic {
    pub fn to_memory(self) -> f64 {
        self.spills + self.reloads
    }

    /// Adds so many calls of a function.
    pub fn add(&mut self, allocated: &Allocated, calls: f64) {
        for (block, steps) in allocated.steps() {
            let runs = calls * f64::from(block.heat.weight());
            for step in steps {
                match step {
                    Step::Move(copy) if copy.role() == Role::Spill => self.spills += runs,
                    Step::Move(copy) if copy.role() == Role::Reload => self.reloads += runs,
                    Step::Move(_) => self.copies += runs,
                    Step::Inst(inst, _) if inst.action == Action::Undefined => {}
                    Step::Inst(_, places) if places.iter().any(|it| it.is_stack()) => {
                        self.reloads += runs;
                    }
                    Step::Inst(inst, [to, from]) if is_copy(inst) && to != from => {
                        self.copies += runs
                    }
                    Step::Inst(..) => {}
                }
            }
        }
    }
}

/// Such as those that are put in for regalloc2 before it begins.
fn is_copy(inst: &VirtualInst) -> bool {
    inst.action == Action::Plain(Mnemonic::Mov)
        && matches!(
            inst.operands[..],
            [
                Operand::Write(_, 8),
                Operand::Read(..) | Operand::ReadAnywhere(..)
            ]
        )
}
