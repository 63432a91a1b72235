//! Puts blocks in an order in which the likely path runs straight on, and writes the jumps.
//!
//! This is Pettis and Hansen's method. Each block starts as a chain of its own. The edges are
//! taken from the busiest down, and one that leads from the end of a chain to the start of another
//! joins the two. Cold chains go last.

use iced_x86::Mnemonic;
use petgraph::unionfind::UnionFind;

use super::render::jump;
use super::virtual_code::{Condition, Heat};
use crate::ir::{Block, Inst};
use crate::machine::{Label, MachineBlock, MachineFunction, MachineInst};

/// A block that has no place yet. A [`Label`] is an index into the list of them.
#[derive(Default)]
pub struct LooseBlock {
    pub insts: Vec<MachineInst>,
    pub exit: Exit,
    pub exit_origin: Option<Inst>,
    pub origin: Option<Block>,
    pub heat: Heat,
}

#[derive(Clone, Copy, Default, PartialEq, Eq, Hash)]
pub enum Exit {
    /// The last instruction leaves the block.
    #[default]
    Written,
    Jump(Label),
    Branch(Condition, Label, Label),
}

impl Exit {
    fn targets(self) -> Vec<usize> {
        match self {
            Self::Written => Vec::new(),
            Self::Jump(target) => vec![target.0 as usize],
            Self::Branch(_, yes, no) => vec![yes.0 as usize, no.0 as usize],
        }
    }

    fn redirected(self, to: &[Label]) -> Self {
        let new = |label: Label| to[label.0 as usize];
        match self {
            Self::Written => self,
            Self::Jump(target) => Self::Jump(new(target)),
            Self::Branch(_, yes, no) if new(yes) == new(no) => Self::Jump(new(yes)),
            Self::Branch(condition, yes, no) => Self::Branch(condition, new(yes), new(no)),
        }
    }
}

/// Fills in the function's blocks.
pub fn arrange(mut blocks: Vec<LooseBlock>, function: &mut MachineFunction) {
    let destinations = past_empty_blocks(&blocks, &function.address_taken);
    let edges = edges(&blocks, &destinations);
    for block in &mut blocks {
        block.exit = block.exit.redirected(&destinations);
    }
    for entry in function.jump_tables.iter_mut().flatten() {
        *entry = destinations[entry.0 as usize];
    }
    let mut order = chained(&blocks, edges);
    order.retain(|&block| destinations[block].0 as usize == block);
    for (position, &number) in order.iter().enumerate() {
        let next = order.get(position + 1).map(|&next| Label(next as u32));
        let block = std::mem::take(&mut blocks[number]);
        let mut insts = block.insts;
        for mut inst in jumps(block.exit, next) {
            inst.origin = block.exit_origin;
            insts.push(inst);
        }
        function.blocks.push(MachineBlock {
            label: Label(number as u32),
            origin: block.origin,
            insts,
        });
    }
}

/// For each block, where a jump to it may as well go. Most edges needed no moves after all.
fn past_empty_blocks(blocks: &[LooseBlock], address_taken: &[Label]) -> Vec<Label> {
    let mut is_pinned = vec![false; blocks.len()];
    for label in address_taken.iter().chain([&Label(0)]) {
        is_pinned[label.0 as usize] = true;
    }
    let mut destinations: Vec<Label> = (0..blocks.len() as u32).map(Label).collect();
    let mut is_seen = vec![false; blocks.len()];
    for start in 0..blocks.len() {
        let (mut path, mut at) = (Vec::new(), start);
        while !std::mem::replace(&mut is_seen[at], true)
            && let Exit::Jump(next) = blocks[at].exit
            && blocks[at].insts.is_empty()
            && !is_pinned[at]
        {
            path.push(at);
            at = next.0 as usize;
        }
        let destination = destinations[at];
        for skipped in path {
            destinations[skipped] = destination;
        }
    }
    destinations
}

/// Each with what it is worth to run straight on along it. Every branch leads to blocks that
/// nothing else leads to, so those tell how often it is taken.
fn edges(blocks: &[LooseBlock], destinations: &[Label]) -> Vec<(f32, usize, usize)> {
    /// A jump that is not needed vanishes, while a branch stays whichever way it goes.
    const JUMP_BONUS: f32 = 1.25;
    let mut edges = Vec::new();
    for (from, block) in blocks.iter().enumerate() {
        if destinations[from].0 as usize != from {
            continue;
        }
        for target in block.exit.targets() {
            let worth = match block.exit {
                Exit::Jump(_) => block.heat.frequency * JUMP_BONUS,
                _ => blocks[target].heat.frequency,
            };
            edges.push((worth, from, destinations[target].0 as usize));
        }
    }
    edges.sort_by(|first, second| second.0.total_cmp(&first.0));
    edges
}

fn chained(blocks: &[LooseBlock], edges: Vec<(f32, usize, usize)>) -> Vec<usize> {
    let mut next = vec![None; blocks.len()];
    let mut is_first = vec![true; blocks.len()];
    let mut chains = UnionFind::<usize>::new(blocks.len());
    for (_, from, to) in edges {
        let is_alike = blocks[from].heat.is_cold == blocks[to].heat.is_cold;
        if is_alike && next[from].is_none() && is_first[to] && chains.union(from, to) {
            next[from] = Some(to);
            is_first[to] = false;
        }
    }
    let chain = |first| std::iter::successors(Some(first), |&block: &usize| next[block]);
    let mut firsts: Vec<usize> = (0..blocks.len()).filter(|&it| is_first[it]).collect();
    firsts.sort_by_cached_key(|&first| (blocks[first].heat.is_cold, chain(first).min()));
    firsts.into_iter().flat_map(chain).collect()
}

fn jumps(exit: Exit, next: Option<Label>) -> Vec<MachineInst> {
    match exit {
        Exit::Written => Vec::new(),
        Exit::Jump(target) if Some(target) == next => Vec::new(),
        Exit::Jump(target) => vec![jump(Mnemonic::Jmp, target)],
        Exit::Branch(condition, yes, no) if Some(yes) == next => {
            vec![jump(condition.inverse().jump(), no)]
        }
        Exit::Branch(condition, yes, no) => {
            let mut both = vec![jump(condition.jump(), yes)];
            both.extend(jumps(Exit::Jump(no), next));
            both
        }
    }
}
