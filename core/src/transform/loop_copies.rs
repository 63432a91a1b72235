//! What the passes that copy loops share: after part of a loop has been copied, the blocks that it
//! leads to have new edges, and its values have several definitions.

use crate::analysis::loops::{BlockSet, Loop};
use crate::ir::*;
use crate::trace::Step;
use crate::transform::cloning::{self, Template, ValueMap};
use crate::transform::edges;
use crate::transform::ssa_repair::{self, LastPhis, StrayUse, Variable};

/// Tells the phis of `target` of a new edge from the copy of `source`.
pub fn add_copied_edge(step: &mut Step, source: Block, target: Block, copy: &ValueMap) {
    for phi in step.phis(target).collect::<Vec<_>>() {
        let value = copy.get(edges::input(step, phi, source));
        step.push_pair(phi, value, copy.block(source));
    }
}

/// The source and the target of each edge that leaves the loop.
pub fn exit_edges(function: &Function, current: &Loop) -> Vec<(Block, Block)> {
    let ends = |edge: Use| {
        Some((
            function.block_of(function.user(edge)),
            function.used_value(edge).as_block()?,
        ))
    };
    current.exit_edges(function).filter_map(ends).collect()
}

/// Copies a loop whose values leave only through phis. The copy has the same exits, and no way in.
pub fn duplicate(step: &mut Step, current: &Loop, suffix: &str) -> ValueMap {
    let blocks: Vec<Block> = current.blocks.iter().copied().collect();
    cloning::forget_scopes(step, &blocks, &current.blocks);
    let after_last = blocks.last().and_then(|&last| step.next_block(last));
    let mut copy = ValueMap::default();
    Template::new(step.body(), blocks).copy(step, &mut copy, suffix, after_last, |_| true);
    for (source, target) in exit_edges(step, current) {
        add_copied_edge(step, source, target, &copy);
    }
    copy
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

    /// Whether more than a debugger wants it.
    pub fn is_really_used(&self) -> bool {
        !self.uses.is_empty()
    }

    /// Leads its uses through a phi in each of the loop's own exits that it reaches.
    pub fn close(
        &self,
        step: &mut Step,
        last_phis: &mut LastPhis,
        exits: &BlockSet,
        dominators: &Dominators,
    ) {
        let name = step.pool().derived_name(step.name(self.value), ".lcssa");
        let (ty, home) = (step.type_of(self.value), step.block_of(self.value));
        let mut variable = Variable::new(ty, name);
        let mut phis = Vec::new();
        for &exit in exits {
            let sources: Vec<Block> = step.predecessors(exit).collect();
            let is_ready = |&from: &Block| {
                dominators.dominates(home, from)
                    && (step.terminator(from) != Some(self.value) || !step.is_pad(exit))
            };
            if sources.iter().all(is_ready) {
                let phi = last_phis.append(step, exit, name, ty);
                sources
                    .into_iter()
                    .for_each(|from| step.push_pair(phi, self.value, from));
                variable.define(exit, phi.into());
                phis.push(phi);
            }
        }
        ssa_repair::repair(step, last_phis, &mut variable, &self.uses);
        ssa_repair::repair_records(step, &mut variable, &self.records);
        phis.retain(|&phi| step.is_unused(phi));
        phis.into_iter().for_each(|phi| last_phis.erase(step, phi));
    }

    pub fn repair_records_alone(&self, step: &mut Step) {
        let mut nowhere = Variable::new(step.type_of(self.value), Name::NONE);
        ssa_repair::repair_records(step, &mut nowhere, &self.records);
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
