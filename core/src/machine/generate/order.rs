//! Puts blocks in an order in which the likely path runs straight on, and writes the jumps.
//!
//! This is Pettis and Hansen's method. Each block starts as a chain of its own. The edges are
//! taken from the busiest down, and one that leads from the end of a chain to the start of another
//! joins the two. Cold chains go last.
//!
//! That alone would leave one arm of each `if` far from its branch, with two long jumps. So a chain
//! that ends in a jump into another is put just before that point, unless that costs time.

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
    let is_kept = reachable(&blocks, &destinations, function);
    let edges = edges(&blocks, &destinations, &is_kept);
    for number in 0..blocks.len() {
        blocks[number].exit =
            likelier_first(blocks[number].exit, &blocks).redirected(&destinations);
    }
    for entry in function.jump_tables.iter_mut().flatten() {
        *entry = destinations[entry.0 as usize];
    }
    let mut order = chained(&blocks, &edges);
    order.retain(|&block| is_kept[block]);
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

/// If neither side of a branch comes next, its first side takes one jump, and its second two.
fn likelier_first(exit: Exit, blocks: &[LooseBlock]) -> Exit {
    let frequency = |label: Label| blocks[label.0 as usize].heat.frequency;
    match exit {
        Exit::Branch(condition, yes, no) if frequency(no) > frequency(yes) => {
            Exit::Branch(condition.inverse(), no, yes)
        }
        _ => exit,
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

/// Whether anything leads to each block, once jumps go straight to their destinations.
fn reachable(
    blocks: &[LooseBlock],
    destinations: &[Label],
    function: &MachineFunction,
) -> Vec<bool> {
    let tabled = function.jump_tables.iter().flatten();
    let roots = tabled.chain(&function.address_taken).chain([&Label(0)]);
    let mut work: Vec<usize> = roots.map(|it| it.0 as usize).collect();
    let mut is_reached = vec![false; blocks.len()];
    while let Some(target) = work.pop() {
        let block = destinations[target].0 as usize;
        if !std::mem::replace(&mut is_reached[block], true) {
            work.extend(blocks[block].exit.targets());
        }
    }
    is_reached
}

#[derive(Clone, Copy)]
struct Edge {
    from: usize,
    to: usize,
    /// What it is worth to run straight on along it.
    worth: f32,
}

/// The best first. Every branch leads to blocks that nothing else leads to, so those tell how often
/// it is taken.
fn edges(blocks: &[LooseBlock], destinations: &[Label], is_kept: &[bool]) -> Vec<Edge> {
    /// A jump that is not needed vanishes, while a branch stays whichever way it goes.
    const JUMP_BONUS: f32 = 1.25;
    let mut edges = Vec::new();
    for (from, block) in blocks.iter().enumerate().filter(|it| is_kept[it.0]) {
        for target in block.exit.targets() {
            let worth = match block.exit {
                Exit::Jump(_) => block.heat.frequency * JUMP_BONUS,
                _ => blocks[target].heat.frequency,
            };
            let to = destinations[target].0 as usize;
            edges.push(Edge { from, to, worth });
        }
    }
    edges.sort_by(|first, second| second.worth.total_cmp(&first.worth));
    edges
}

/// Lists of blocks, linked both ways.
struct Chains {
    next: Vec<Option<usize>>,
    previous: Vec<Option<usize>>,
    sets: UnionFind<usize>,
    /// The first block of each chain, by the block that stands for its set.
    firsts: Vec<usize>,
}

impl Chains {
    fn new(count: usize) -> Self {
        Self {
            next: vec![None; count],
            previous: vec![None; count],
            sets: UnionFind::new(count),
            firsts: (0..count).collect(),
        }
    }

    fn first_of(&mut self, block: usize) -> usize {
        self.firsts[self.sets.find_mut(block)]
    }

    /// Puts the chain that ends in `last` just before a block of another. Gives whether it could.
    fn insert(&mut self, last: usize, before: usize) -> bool {
        let (inserted, host) = (self.first_of(last), self.first_of(before));
        let displaces_entry = inserted == 0 && host != before;
        if self.next[last].is_some() || inserted == host || displaces_entry {
            return false;
        }
        if let Some(earlier) = self.previous[before] {
            (self.next[earlier], self.previous[inserted]) = (Some(inserted), Some(earlier));
        }
        (self.next[last], self.previous[before]) = (Some(before), Some(last));
        self.sets.union(last, before);
        self.firsts[self.sets.find_mut(last)] = if host == before { inserted } else { host };
        true
    }
}

/// An arm that is moved in saves bytes and its own jump, but the path that ran straight on must
/// now jump over it.
fn is_worth_moving_in(arm: f32, straight: f32) -> bool {
    const LEAST_SHARE: f32 = 0.4;
    /// For each call of the function.
    const MOST_ADDED_JUMPS: f32 = 1.0;
    arm >= LEAST_SHARE * straight && straight - arm <= MOST_ADDED_JUMPS
}

fn chained(blocks: &[LooseBlock], edges: &[Edge]) -> Vec<usize> {
    let is_alike = |it: &&Edge| blocks[it.from].heat.is_cold == blocks[it.to].heat.is_cold;
    let mut chains = Chains::new(blocks.len());
    // The worth of the edge that first ran straight into each block.
    let mut entered_by = vec![0.0; blocks.len()];
    for edge in edges.iter().filter(is_alike) {
        if chains.previous[edge.to].is_none() && chains.insert(edge.from, edge.to) {
            entered_by[edge.to] = edge.worth;
        }
    }
    for edge in edges.iter().filter(is_alike) {
        if is_worth_moving_in(edge.worth, entered_by[edge.to]) {
            chains.insert(edge.from, edge.to);
        }
    }
    let chain = |first| std::iter::successors(Some(first), |&block: &usize| chains.next[block]);
    let is_first = |&block: &usize| chains.previous[block].is_none();
    let mut firsts: Vec<usize> = (0..blocks.len()).filter(is_first).collect();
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
