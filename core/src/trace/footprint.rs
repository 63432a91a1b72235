//! How much memory a history takes, so that a run can be stopped before there is none left.
//!
//! The sizes are those of a 64-bit build, with room for the side tables. They are fixed numbers, so
//! that a run stops at the same step in the browser and in the command.

use super::StateChange;
use crate::ir::{BodyChange, Change, Module};
use crate::machine::MachineChange;

/// A vector that doubles holds its old and its new contents for a moment, and wasm has 4 GiB in all.
pub const LIMIT: u64 = 1 << 30;

pub const JOURNAL_ENTRY: u64 = 56;
pub const STEP: u64 = 64;
pub const FACT: u64 = 24;

const INSTRUCTION: u64 = 144;
const OPERAND: u64 = 32;
const BLOCK: u64 = 64;
const HEADER: u64 = 256;
const DECISION: u64 = 256;
const MACHINE_INSTRUCTION: u64 = 128;

/// What a change keeps alive besides its entry. Nothing that it brings in is ever freed, since a
/// seek may need it again.
pub fn of_change(module: &Module, change: &StateChange) -> u64 {
    match change {
        StateChange::Ir(Change::Body(global, change)) => match *change {
            BodyChange::Attach { inst, .. } => {
                INSTRUCTION + OPERAND * module.function(*global).operands(inst).len() as u64
            }
            BodyChange::InsertOperand { .. } => OPERAND,
            BodyChange::AttachBlock { .. } => BLOCK,
            _ => 0,
        },
        StateChange::Ir(Change::AttachGlobal { global, .. }) => {
            let size = module.body(*global).map_or(0, |body| body.size());
            HEADER + u64::from(size) * (INSTRUCTION + 2 * OPERAND)
        }
        StateChange::Ir(_) | StateChange::SetProfiles(_) => HEADER,
        StateChange::Machine(change) => {
            let instructions = match &**change {
                MachineChange::SetStages(_, stages) => {
                    stages.selected.as_ref().map_or(0, |code| code.size())
                }
                MachineChange::Splice { length, insts, .. } => *length as usize + insts.len(),
                MachineChange::Reorder(.., order) => order.len(),
                MachineChange::Decide(..) => return DECISION,
                MachineChange::SetOutlined(..) | MachineChange::SetProgram(_) => 0,
            };
            HEADER + instructions as u64 * MACHINE_INSTRUCTION
        }
    }
}
