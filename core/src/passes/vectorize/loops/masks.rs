//! If-conversion: the vector loop has no branches. It runs every block, and a *mask* says which
//! lanes would have got there. No mask at all stands for all lanes.

use rustc_hash::FxHashMap;

use super::round::Round;
use crate::ir::*;
use crate::trace::Step;
use crate::transform::edges;

/// Those that one copy of the vector code has made.
#[derive(Default)]
pub struct Masks {
    blocks: FxHashMap<Block, Option<Value>>,
    edges: FxHashMap<(Block, Block), Option<Value>>,
    opposites: FxHashMap<Value, Value>,
}

impl Masks {
    /// The mask that this one is the negation of.
    pub fn opposite(&self, mask: Value) -> Option<Value> {
        self.opposites.get(&mask).copied()
    }
}

impl Round<'_> {
    pub fn mask(&mut self, step: &mut Step, block: Block) -> Option<Value> {
        self.plan.conditional.get(&block)?;
        if let Some(&known) = self.masks.blocks.get(&block) {
            return known;
        }
        let mut sources: Vec<Block> = step
            .predecessors(block)
            .filter(|&it| self.current.contains(it))
            .collect();
        sources.dedup();
        let edges: Option<Vec<Value>> = sources
            .into_iter()
            .map(|from| self.edge_mask(step, from, block))
            .collect();
        let mask = edges.and_then(|edges| self.any(step, edges::terminator(step, block), edges));
        self.masks.blocks.insert(block, mask);
        mask
    }

    pub fn edge_mask(&mut self, step: &mut Step, from: Block, to: Block) -> Option<Value> {
        if let Some(&known) = self.masks.edges.get(&(from, to)) {
            return known;
        }
        let branch = edges::terminator(step, from);
        let mask = match (self.mask(step, from), self.condition(step, branch, to)) {
            // In a lane that has not got here the condition may be poison, and `and` would pass that on.
            (Some(arrived), Some(taken)) => {
                let none = step.pool().zero(step.type_of(taken));
                Some(self.select(step, branch, [arrived, taken, none.into()]))
            }
            (arrived, taken) => arrived.or(taken),
        };
        self.masks.edges.insert((from, to), mask);
        mask
    }

    /// The lanes for which a branch or a switch goes to this block.
    fn condition(&mut self, step: &mut Step, branch: Inst, to: Block) -> Option<Value> {
        let tested = step.tested_value(branch)?;
        step.successors(step.block_of(branch))
            .find(|&it| it != to)?;
        let lanes = self.vector(step, tested, branch);
        let (matched, is_default) = match Branch::of(step, branch) {
            Some(Branch { if_false, .. }) => (lanes, if_false == to),
            None => {
                let is_default = step.operand(branch, 1) == to.into();
                let cases = step
                    .cases(branch)
                    .filter(|&(_, target)| (target == to) != is_default);
                let mut matches = Vec::new();
                for (case, _) in cases.collect::<Vec<_>>() {
                    let case = self.vector(step, case, branch);
                    let builder = step
                        .build(At::End(self.rounds.body))
                        .like(branch)
                        .named("case");
                    matches.push(builder.icmp(IntPredicate::Eq, lanes, case).into());
                }
                (self.any(step, branch, matches)?, is_default)
            }
        };
        if !is_default {
            return Some(matched);
        }
        let all = self.vector(step, step.pool().bool(true).into(), branch);
        let negated = self.logic(step, branch, BinaryOp::Xor, [matched, all]);
        self.masks.opposites.insert(negated, matched);
        Some(negated)
    }

    pub fn any(&self, step: &mut Step, like: Inst, masks: Vec<Value>) -> Option<Value> {
        masks
            .into_iter()
            .reduce(|any, next| self.logic(step, like, BinaryOp::Or, [any, next]))
    }

    fn logic(&self, step: &mut Step, like: Inst, op: BinaryOp, [left, right]: [Value; 2]) -> Value {
        step.build(At::End(self.rounds.body))
            .like(like)
            .named("mask")
            .binary(op, left, right)
            .into()
    }
}
