//! The part of its function in which a pool lives.
//!
//! ```text
//! if (n < 2) return slow(n);     no pool on this path
//! poolinit(&pool);
//! ... build and use a list ...
//! pooldestroy(&pool);
//! ```
//!
//! That part is a block and all that it dominates. The block is in no loop, so the part is entered once.

use std::iter::successors;

use indexmap::IndexSet;
use rustc_hash::{FxBuildHasher, FxHashSet};

use super::order::Regions;
use crate::analysis::dsa::{Dsa, Node, NodeFlags, NodeId};
use crate::analysis::effects::{is_lifetime_marker, is_removable, returns_twice};
use crate::ir::*;
use crate::trace::Step;
use crate::transform::edges::can_redirect;

/// How many nodes are searched for what a call can reach.
const MOST_SEARCHED: usize = 200;

/// Where a function uses the objects of a node.
pub struct Uses<'a> {
    function: Body<'a>,
    dominators: Dominators,
    regions: Regions,
    blocks: IndexSet<Block, FxBuildHasher>,
}

impl<'a> Uses<'a> {
    pub fn new(function: Body<'a>, dsa: &Dsa, node: NodeId) -> Self {
        let dominators = Dominators::new(&function);
        let has_use = |&block: &Block| {
            dominators.is_reachable(block)
                && (function.insts(block)).any(|it| may_use(function, dsa, it, node))
        };
        Self {
            blocks: function.blocks().filter(has_use).collect(),
            regions: Regions::new(&function),
            function,
            dominators,
        }
    }

    /// The last block that dominates every use. `None` if that is the entry.
    pub fn start(&self) -> Option<Block> {
        let (function, dominators) = (self.function, &self.dominators);
        if function.all_insts().any(|it| returns_twice(function, it)) {
            return None;
        }
        let is_enough = |&start: &Block| {
            !self.regions.is_in_cycle(start)
                && self
                    .blocks
                    .iter()
                    .all(|&it| dominators.dominates(start, it))
        };
        let mut above = successors(self.blocks.first().copied(), |&it| dominators.parent(it));
        let start = above.find(is_enough)?;
        let can_leave =
            ways_out(&function, dominators, start).all(|edge| can_redirect(&function, edge));
        (can_leave && Some(start) != function.entry() && !function.is_pad(start)).then_some(start)
    }

    /// Whether some way from the entry to a return meets no use, no loop and no call.
    pub fn can_be_hurried_past(&self) -> bool {
        let function = self.function;
        let is_quick = |&block: &Block| {
            !self.blocks.contains(&block)
                && !self.regions.is_in_cycle(block)
                && (function.insts(block)).all(|it| {
                    Call::of(&function, it).is_none()
                        || is_removable(function, it)
                        || is_lifetime_marker(function, it)
                })
        };
        let mut pending = Vec::from_iter(function.entry().filter(is_quick));
        let mut seen = FxHashSet::default();
        while let Some(block) = pending.pop() {
            if function.terminator(block).map(|it| function.op(it)) == Some(Op::Ret) {
                return true;
            }
            let next = function.successors(block);
            pending.extend(next.filter(|&it| seen.insert(it)).filter(is_quick));
        }
        false
    }
}

fn may_use(function: Body, dsa: &Dsa, inst: Inst, node: NodeId) -> bool {
    let graphs = dsa.bottom_up();
    if let Some(passed) = dsa.graph(function.global()).passed.get(&inst) {
        let is_private = |it: &Node| !it.flags.contains(NodeFlags::SHARED);
        let reached =
            graphs
                .heap
                .reachable(passed.iter().flatten().copied(), MOST_SEARCHED, is_private);
        return reached.len() > MOST_SEARCHED || reached.contains(&node);
    }
    let only_passes_on = matches!(function.op(inst), Op::Phi | Op::Select | Op::ICmp(_));
    !only_passes_on
        && (function.operands(inst).iter())
            .any(|&it| graphs.node_of(function.global(), it) == Some(node))
}

fn ways_out(
    function: &Function,
    dominators: &Dominators,
    start: Block,
) -> impl Iterator<Item = Use> {
    let is_inside =
        move |&block: &Block| dominators.is_reachable(block) && dominators.dominates(start, block);
    let edges = function
        .blocks()
        .filter(is_inside)
        .flat_map(|it| function.outgoing_edges(it));
    edges.filter(move |&edge| {
        function
            .used_value(edge)
            .as_block()
            .is_some_and(|it| !is_inside(&it))
    })
}

/// Where a pool begins and ends. Each is an instruction to go before.
pub struct Ends {
    pub first: Inst,
    pub exits: Vec<Inst>,
}

impl Ends {
    /// For the whole function.
    pub fn of(body: &Function) -> Self {
        let is_slot = |inst: Inst| matches!(body.op(inst), Op::Alloca(..));
        let first = body.all_insts().find(|&inst| !is_slot(inst));
        let terminators = body.blocks().filter_map(|block| body.terminator(block));
        Self {
            first: first.expect("the entry block has a terminator"),
            exits: terminators
                .filter(|&last| matches!(body.op(last), Op::Ret | Op::Resume))
                .collect(),
        }
    }

    /// For the part from `start` on. It splits the edges that leave that part from a branch.
    pub fn from(step: &mut Step, start: Block) -> Self {
        let (dominators, mut exits) = (Dominators::new(step), Self::of(step).exits);
        exits.retain(|&it| {
            dominators.is_reachable(step.block_of(it))
                && dominators.dominates(start, step.block_of(it))
        });
        for edge in Vec::from_iter(ways_out(step, &dominators, start)) {
            let mut block = step.block_of(step.user(edge));
            if step.successors(block).count() > 1 {
                let name = step.pool().name("pool.end");
                block = step.split_edge(edge, name);
            }
            exits.extend(step.terminator(block));
        }
        let first = step.insts(start).find(|&it| step.op(it) != Op::Phi);
        Self {
            first: first.expect("a block has a terminator"),
            exits,
        }
    }
}
