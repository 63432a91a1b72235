//! Which general-purpose registers an instruction reads and writes, and which are live where.

use iced_x86::{FlowControl, InstructionInfoFactory, OpAccess};
use rustc_hash::FxHashMap;

use super::{Label, MachineFunction, MachineInst, Reference, RegisterSet, Role};

#[derive(Clone, Copy, Default)]
pub struct Effects {
    pub reads: RegisterSet,
    /// Wholly or in part, always or perhaps.
    pub writes: RegisterSet,
    /// Nothing is left of what these held.
    kills: RegisterSet,
}

impl Effects {
    pub fn of(inst: &MachineInst, factory: &mut InstructionInfoFactory) -> Self {
        let mut effects = Self::default();
        for used in factory.info(&inst.code).used_registers() {
            let register = RegisterSet::of(used.register());
            let (reads, writes, kills) = match used.access() {
                OpAccess::Read | OpAccess::CondRead => (true, false, false),
                // Writing 32 bits clears the other 32. Writing fewer leaves the rest.
                OpAccess::Write => (false, true, used.register().size() >= 4),
                _ => (true, true, false),
            };
            let only_if = |holds| if holds { register } else { Default::default() };
            effects.reads = effects.reads.union(only_if(reads));
            effects.writes = effects.writes.union(only_if(writes));
            effects.kills = effects.kills.union(only_if(kills));
        }
        let callee_saved = RegisterSet::ALL.without(RegisterSet::CALLER_SAVED);
        match inst.role {
            Role::Call(call) => {
                effects.reads = effects.reads.union(call.reads);
                effects.writes = effects.writes.union(RegisterSet::CALLER_SAVED);
                effects.kills = RegisterSet::CALLER_SAVED;
            }
            Role::TailCall(reads) | Role::Return(reads) => {
                effects.reads = effects.reads.union(reads).union(callee_saved);
            }
            // An outlined function follows no convention.
            _ if matches!(inst.reference, Some(Reference::Outlined(_))) => {
                (effects.reads, effects.writes) = (RegisterSet::ALL, RegisterSet::ALL);
            }
            _ => {}
        }
        effects
    }
}

/// For each instruction, counted through all blocks, the registers whose values may still be
/// needed just before it. `effects` is in the same order.
pub fn live_registers(function: &MachineFunction, effects: &[Effects]) -> Vec<RegisterSet> {
    /// Each sweep carries liveness round one more back edge. Real code needs a handful.
    const MOST_SWEEPS: usize = 32;
    let mut live_before = vec![RegisterSet::default(); effects.len()];
    let mut live_into = FxHashMap::<Label, RegisterSet>::default();
    for _ in 0..MOST_SWEEPS {
        let at =
            |live_into: &FxHashMap<_, _>, label| live_into.get(&label).copied().unwrap_or_default();
        let tabled = function.jump_tables.iter().flatten();
        let after_indirect_jump = (tabled.chain(&function.address_taken))
            .map(|&label| at(&live_into, label))
            .fold(RegisterSet::default(), RegisterSet::union);
        let (mut live, mut index, mut has_changed) = (RegisterSet::default(), effects.len(), false);
        for block in function.blocks.iter().rev() {
            for inst in block.insts.iter().rev() {
                index -= 1;
                let at_target = inst.target().map(|label| at(&live_into, label));
                live = match inst.code.flow_control() {
                    FlowControl::ConditionalBranch => live.union(at_target.unwrap_or_default()),
                    FlowControl::UnconditionalBranch => at_target.unwrap_or_default(),
                    FlowControl::IndirectBranch => after_indirect_jump,
                    FlowControl::Return | FlowControl::Exception => RegisterSet::default(),
                    _ => live,
                };
                live = live
                    .without(effects[index].kills)
                    .union(effects[index].reads);
                live_before[index] = live;
            }
            has_changed |= live_into.insert(block.label, live) != Some(live);
        }
        if !has_changed {
            return live_before;
        }
    }
    vec![RegisterSet::ALL; effects.len()]
}
