//! What rotating and unrolling share: after part of a loop has been copied, the blocks that it
//! leads to have new edges, and its values have several definitions.

use crate::analysis::loops::{BlockSet, Loop};
use crate::ir::*;
use crate::trace::Step;
use crate::transform::cloning::ValueMap;
use crate::transform::edges;
use crate::transform::ssa_repair::{self, LastPhis, StrayUse, Variable};

/// Tells the phis of `target` of a new edge from the copy of `source`.
pub fn add_copied_edge(step: &mut Step, source: Block, target: Block, copy: &ValueMap) {
    for phi in step.phis(target).collect::<Vec<_>>() {
        let value = copy.get(edges::input(step, phi, source));
        step.push_pair(phi, value, copy.block(source));
    }
}

/// The block that every way out of the loop leads to, if nothing else does. It dominates all that
/// follows, so one phi there serves every later use, however far away.
pub fn gateway(function: &Function, current: &Loop) -> Option<Block> {
    let exits = current.exits(function);
    let exit = *exits.first().filter(|_| exits.len() == 1)?;
    let is_own = function
        .predecessors(exit)
        .all(|from| current.contains(from));
    is_own.then_some(exit)
}

/// A value that is used beyond the blocks that are being copied.
pub struct Escape {
    pub value: Inst,
    uses: Vec<StrayUse>,
    records: Vec<StrayUse>,
}

impl Escape {
    /// All of them. `look_at` gives, for the block of a use, where to look for its definition.
    pub fn find(
        function: &Function,
        copied: &BlockSet,
        look_at: impl Fn(Block) -> Block,
    ) -> Vec<Self> {
        let stray = |operand: Use| {
            let block = function.block_of_use(operand);
            (!copied.contains(&block)).then(|| StrayUse {
                operand,
                look_at: look_at(block),
            })
        };
        let escape = |value: Inst| Self {
            value,
            uses: function.uses(value).filter_map(stray).collect(),
            records: function.weak_uses(value).filter_map(stray).collect(),
        };
        let values = copied.iter().flat_map(|&block| function.insts(block));
        values
            .map(escape)
            .filter(|escape| !escape.uses.is_empty() || !escape.records.is_empty())
            .collect()
    }

    /// Leads its uses to the original or to a copy, and gives the phis that this took.
    pub fn repair(
        &self,
        step: &mut Step,
        last_phis: &mut LastPhis,
        copies: &[ValueMap],
        suffix: &str,
    ) -> Vec<Inst> {
        let name = step.pool().derived_name(step.name(self.value), suffix);
        let mut variable = Variable::new(step.type_of(self.value), name);
        let home = step.block_of(self.value);
        variable.define(home, self.value.into());
        for copy in copies {
            variable.define(copy.block(home), copy.get(self.value));
        }
        let phis = ssa_repair::repair(step, last_phis, &mut variable, &self.uses);
        ssa_repair::repair_records(step, &mut variable, &self.records);
        phis
    }
}
