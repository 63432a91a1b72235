//! Leaving SSA form: the phis of a block become a parallel copy on each edge into it, and that
//! becomes moves.
//!
//! ```text
//! a = phi [.., b]                                     t = a
//! b = phi [.., a]     =>     (a, b) = (b, a)    =>    a = b
//!                                                     b = t
//! ```
//!
//! Two things go wrong if each phi simply becomes a move at the end of its predecessor. Phis that
//! read each other overwrite what is still needed: the *swap problem*. And a move before a branch
//! also runs when the branch goes the other way, where the old value may be live: the *lost-copy
//! problem*. Selection has given each edge out of a branch a block of its own, for these moves.

use rustc_hash::FxHashMap;

use super::problem::{Op, Problem, Temp};
use crate::ir::Block;

/// The copies are pairs of a target and a source.
pub struct ParallelCopy {
    /// The machine block that ends with it.
    pub(super) block: usize,
    /// The edge of the IR.
    pub ends: [Option<Block>; 2],
    pub copies: Vec<(Temp, Temp)>,
    pub moves: Vec<(Temp, Temp)>,
    /// A value on a cycle, and the temporary that breaks that cycle.
    pub swap: Option<(Temp, Temp)>,
    /// A target whose old value would be lost if the moves came before the branch.
    pub lost: Option<Temp>,
}

impl Problem {
    /// Adds the moves for the jump at the end of a block.
    pub(super) fn copy_arguments(&mut self, block: usize) {
        let source = &self.selected.blocks[block];
        let target = &self.selected.blocks[source.successors[0].0 as usize];
        let pairs = target.parameters.iter().zip(&source.arguments);
        let pairs = pairs.map(|(&to, &from)| (Temp::of(to), Temp::of(from)));
        let mut copy = ParallelCopy {
            block,
            ends: [source.origin, target.origin],
            copies: pairs.filter(|(to, from)| to != from).collect(),
            moves: Vec::new(),
            swap: None,
            lost: None,
        };
        if !copy.copies.is_empty() {
            self.sequence(&mut copy);
            (self.ops).extend(copy.moves.iter().map(|&(to, from)| Op::Copy { to, from }));
            self.parallel_copies.push(copy);
        }
    }

    /// A target may be written once no other copy has to read it. What is left then is cycles.
    fn sequence(&mut self, copy: &mut ParallelCopy) {
        let mut sources: FxHashMap<Temp, Temp> = copy.copies.iter().copied().collect();
        let mut readers = FxHashMap::<Temp, usize>::default();
        for &(_, from) in &copy.copies {
            *readers.entry(from).or_default() += 1;
        }
        for &(first, _) in &copy.copies {
            let mut to = first;
            while readers.get(&to).is_none_or(|&count| count == 0)
                && let Some(from) = sources.remove(&to)
            {
                copy.moves.push((to, from));
                readers.entry(from).and_modify(|count| *count -= 1);
                to = from;
            }
        }
        for &(first, _) in &copy.copies {
            if !sources.contains_key(&first) {
                continue;
            }
            let saved = self.fresh(first);
            copy.swap.get_or_insert((first, saved));
            copy.moves.push((saved, first));
            let mut to = first;
            while let Some(from) = sources.remove(&to) {
                copy.moves
                    .push((to, if from == first { saved } else { from }));
                to = from;
            }
        }
    }

    /// `live_in` says what is live at the start of each block, in order.
    pub(super) fn find_lost_copies(&mut self, live_in: &[Vec<Temp>]) {
        // For each edge out of a branch, how many of that branch's edges need each value.
        let blocks = &self.selected.blocks;
        let mut branch_before = FxHashMap::default();
        let mut needed = FxHashMap::<(usize, Temp), usize>::default();
        let mut is_phi = vec![false; self.temps().count()];
        for &parameter in blocks.iter().flat_map(|it| &it.parameters) {
            is_phi[Temp::of(parameter).as_u32() as usize] = true;
        }
        for (number, block) in blocks.iter().enumerate() {
            for edge in block
                .successors
                .iter()
                .filter(|_| block.successors.len() > 1)
            {
                branch_before.insert(edge.0 as usize, number);
                let live = live_in[edge.0 as usize].iter();
                for &phi in live.filter(|it| is_phi[it.as_u32() as usize]) {
                    *needed.entry((number, phi)).or_default() += 1;
                }
            }
        }
        for copy in &mut self.parallel_copies {
            let Some(&branch) = branch_before.get(&copy.block) else {
                continue;
            };
            let is_needed_elsewhere = |&to: &Temp| {
                let here = usize::from(live_in[copy.block].binary_search(&to).is_ok());
                needed.get(&(branch, to)).is_some_and(|&count| count > here)
            };
            copy.lost = copy.copies.iter().map(|it| it.0).find(is_needed_elsewhere);
        }
    }
}
