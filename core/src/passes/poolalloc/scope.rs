//! The part of its function in which a pool lives.
//!
//! ```text
//! if (n < 2) return n;           no pool on this path
//! poolinit(&pool);
//! ... build and use a list ...
//! pooldestroy(&pool);
//! ```
//!
//! That part is a block and all that it dominates. The block is in no loop, so the part is entered once.

use std::iter::successors;

use super::order::Regions;
use crate::analysis::dsa::{Dsa, Node, NodeFlags, NodeId};
use crate::analysis::effects::returns_twice;
use crate::ir::*;
use crate::trace::Step;
use crate::transform::edges::can_redirect;

/// How many nodes are searched for what a call can reach.
const MOST_SEARCHED: usize = 200;

/// The last block that dominates every use of the node's objects. `None` if that is the entry.
pub fn start(function: Body, dsa: &Dsa, node: NodeId) -> Option<Block> {
    if function
        .all_insts()
        .any(|inst| returns_twice(function, inst))
    {
        return None;
    }
    let (dominators, regions) = (Dominators::new(&function), Regions::new(&function));
    let uses = function
        .all_insts()
        .filter(|&it| may_use(function, dsa, it, node));
    let blocks = Vec::from_iter(
        uses.map(|it| function.block_of(it))
            .filter(|&it| dominators.is_reachable(it)),
    );
    let is_enough = |&start: &Block| {
        !regions.is_in_cycle(start) && blocks.iter().all(|&it| dominators.dominates(start, it))
    };
    let start = successors(blocks.first().copied(), |&it| dominators.parent(it)).find(is_enough)?;
    let can_leave =
        ways_out(&function, &dominators, start).all(|edge| can_redirect(&function, edge));
    (can_leave && Some(start) != function.entry() && !function.is_pad(start)).then_some(start)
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
