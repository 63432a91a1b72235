//! The blocks that are being simplified, and the order in which they are looked at.

use rustc_hash::FxHashMap;

use crate::ir::*;
use crate::journal::Position;
use crate::trace::Context;
use crate::transform::edges::is_pinned;

#[derive(Clone, Copy, Default)]
struct Standing {
    is_seen: bool,
    is_on_path: bool,
    is_loop_header: bool,
    /// Its place in `Region::order`.
    rank: usize,
}

pub struct Region {
    standings: FxHashMap<Block, Standing>,
    /// The blocks that can be reached, in reverse postorder.
    order: Vec<Block>,
    pub unreachable: Vec<Block>,
}

impl Region {
    /// Searches from each block that can be entered from outside the region.
    pub fn survey(function: &Function, blocks: &[Block]) -> Self {
        let present = || {
            blocks
                .iter()
                .copied()
                .filter(|&block| function.contains(block))
        };
        let mut region = Self {
            standings: present()
                .map(|block| (block, Standing::default()))
                .collect(),
            order: Vec::with_capacity(blocks.len()),
            unreachable: Vec::new(),
        };
        for block in present() {
            let is_outside = |from: Block| !region.standings.contains_key(&from);
            let is_entered = function.predecessors(block).any(is_outside);
            if !region.contains(block) && (is_entered || is_pinned(function, block)) {
                region.search_from(function, block);
            }
            // It may head a loop that closes outside the region.
            region.standings.entry(block).or_default().is_loop_header |= is_entered;
        }
        region.order.reverse();
        for (rank, block) in region.order.iter().enumerate() {
            region.standings.entry(*block).or_default().rank = rank;
        }
        region.unreachable = present().filter(|&block| !region.contains(block)).collect();
        region
    }

    fn search_from(&mut self, function: &Function, start: Block) {
        self.enter(start);
        let mut path = vec![(start, function.successors(start))];
        while let Some((block, successors)) = path.last_mut() {
            let Some(successor) = successors.next_back() else {
                self.standings.entry(*block).or_default().is_on_path = false;
                self.order.push(*block);
                path.pop();
                continue;
            };
            if self.enter(successor) {
                path.push((successor, function.successors(successor)));
            }
        }
    }

    /// Gives whether the search has yet to go on from this block.
    fn enter(&mut self, block: Block) -> bool {
        let Some(standing) = self.standings.get_mut(&block) else {
            return false;
        };
        standing.is_loop_header |= standing.is_on_path;
        standing.is_on_path |= !standing.is_seen;
        !std::mem::replace(&mut standing.is_seen, true)
    }

    /// The block's place in reverse postorder, if it is in the region and could be reached.
    pub fn rank(&self, block: Block) -> Option<usize> {
        let standing = self.standings.get(&block)?;
        standing.is_seen.then_some(standing.rank)
    }

    pub fn contains(&self, block: Block) -> bool {
        self.rank(block).is_some()
    }

    pub fn is_loop_header(&self, block: Block) -> bool {
        self.standings
            .get(&block)
            .is_some_and(|standing| standing.is_loop_header)
    }

    /// Whether only its own back edges still lead to the block. The next survey will erase it.
    pub fn is_cut_off_loop(&self, function: &Function, block: Block) -> bool {
        let is_back_edge = |from: Block| self.rank(from) >= self.rank(block);
        self.is_loop_header(block)
            && function.predecessors(block).all(is_back_edge)
            && !is_pinned(function, block)
    }

    /// Whether `block` may be dissolved into `predecessor`: nothing else leads to it.
    pub fn is_private_to(&self, function: &Function, block: Block, predecessor: Block) -> bool {
        block != predecessor
            && function.single_predecessor(block) == Some(predecessor)
            && self.contains(block)
            && !is_pinned(function, block)
    }
}

/// The blocks still to be looked at: all of them from the top down, and at once any that was
/// passed and has changed since.
pub struct Worklist<'a> {
    region: &'a Region,
    stack: Vec<Block>,
    is_waiting: Vec<bool>,
}

impl<'a> Worklist<'a> {
    pub fn new(region: &'a Region) -> Self {
        Self {
            region,
            stack: region.order.iter().rev().copied().collect(),
            is_waiting: vec![true; region.order.len()],
        }
    }

    pub fn pop(&mut self) -> Option<Block> {
        let block = self.stack.pop()?;
        self.is_waiting[self.region.rank(block)?] = false;
        Some(block)
    }

    pub fn push_first(&mut self, function: &Function, block: Block) {
        if let Some(rank) = self.region.rank(block)
            && !is_wide(function, block)
            && !std::mem::replace(&mut self.is_waiting[rank], true)
        {
            self.stack.push(block);
        }
    }

    /// Adds the blocks at either end of each edge that has changed.
    pub fn push_touched(&mut self, cx: &Context, since: Position) {
        for (change, inverse) in cx.changes_since(since) {
            for half in [change, inverse] {
                match *half {
                    Change::Body(_, BodyChange::Attach { inst, block, .. })
                    | Change::Body(_, BodyChange::Move { inst, block, .. })
                        if cx.op(inst).is_terminator() =>
                    {
                        self.push_with_predecessor(cx, block);
                        let targets = cx.operands(inst).iter().filter_map(|to| to.as_block());
                        targets.for_each(|target| self.push_with_predecessor(cx, target));
                    }
                    Change::Body(_, BodyChange::SetOperand { operand, value, .. })
                    | Change::Body(_, BodyChange::InsertOperand { operand, value, .. }) => {
                        let user = cx.user(operand);
                        if cx.op(user).is_terminator() && cx.contains(user) {
                            self.push_with_predecessor(cx, cx.block_of(user));
                        }
                        if let Value::Block(block) = value {
                            self.push_first(cx, block);
                        }
                    }
                    _ => {}
                }
            }
        }
    }

    /// Several rewrites start from a branch and look down into its targets.
    fn push_with_predecessor(&mut self, function: &Function, block: Block) {
        if function.contains(block) {
            if let Some(predecessor) = function.single_predecessor(block) {
                self.push_first(function, predecessor);
            }
            self.push_first(function, block);
        }
    }
}

/// Whether the block has a long switch or a long phi. Looking at it again whenever one of its many
/// neighbours changes would take quadratic time, so it waits for the next round.
fn is_wide(function: &Function, block: Block) -> bool {
    const MOST_OPERANDS: usize = 64;
    let mut insts = function.insts(block);
    let ends = [insts.next(), insts.next_back()];
    let is_long = |inst: Inst| function.operands(inst).len() > MOST_OPERANDS;
    ends.into_iter().flatten().any(is_long)
}
