//! How often each block runs, for each call of its function (Wu and Larus).
//!
//! Frequency flows down from the entry, and each branch shares it out: by its `!prof` weights, or
//! else by a guess. A loop multiplies what enters it: if a fraction p comes back to the header, by
//! 1 / (1 - p).
//!
//! The guess is that a loop goes round about ten times, that two values are seldom equal, and that a
//! path which ends in `unreachable` reports an error.

use cranelift_entity::SecondaryMap;
use smallvec::SmallVec;

use super::loops::Loops;
use super::{Analyses, FunctionAnalysis, weights};
use crate::ir::*;
use crate::journal::Stamp;

/// The odds of an edge, against 1 for a plain one.
const ODDS_OF_LEAVING_LOOP: f64 = 1.0 / 9.0;
const ODDS_OF_EQUALITY: f64 = 0.6;
const ODDS_OF_DEAD_END: f64 = 1e-6;

/// An edge whose weights give it no more than this chance is hardly ever taken.
const RARE: f64 = 0.001;
const MOST_ITERATIONS: f64 = 1e9;
const MOST_RUNS: f64 = 1e30;

/// A block that ran this often is worth more code.
const HOT_COUNT: u64 = 1000;

/// How often a block runs, or an edge is taken.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Frequency {
    pub per_call: f64,
    /// Every way to it passes an edge that is hardly ever taken. Only weights say so, and no guess.
    pub is_rare: bool,
}

/// What a profile says of a block.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Heat {
    Cold,
    Ordinary,
    Hot,
}

pub struct Frequencies {
    blocks: SecondaryMap<Block, Frequency>,
    /// The share of a block's runs that each of its edges gets.
    shares: SecondaryMap<Block, SmallVec<[Frequency; 2]>>,
    /// How often the function was called, if the weights come from a run.
    calls: Option<u64>,
}

impl Frequency {
    pub const NEVER: Self = Self {
        per_call: 0.0,
        is_rare: true,
    };
    const ONCE: Self = Self {
        per_call: 1.0,
        is_rare: false,
    };

    pub fn add(&mut self, other: Self) {
        self.per_call += other.per_call;
        self.is_rare &= other.is_rare;
    }
}

impl FunctionAnalysis for Frequencies {
    /// The count of calls is in the function's header, which only the module's stamp covers.
    fn stamp(module: &Module, _: Global) -> Stamp {
        module.stamp()
    }

    fn compute(module: &Module, global: Global, analyses: &Analyses) -> Self {
        let function = module.function(global);
        let dominators = analyses.of_function::<Dominators>(module, global);
        let loops = analyses.of_function::<Loops>(module, global);
        let mut frequencies = Self {
            blocks: SecondaryMap::with_default(Frequency::NEVER),
            shares: SecondaryMap::new(),
            calls: weights::entry_count(module, function.global()),
        };
        for &block in dominators.reverse_postorder() {
            frequencies.shares[block] = shares(function, &loops, block);
        }
        let mut iterations = SecondaryMap::with_default(1.0);
        for inner_first in loops.all().iter().rev() {
            let comes_back =
                frequencies.spread(function, inner_first.blocks.iter().copied(), &iterations);
            iterations[inner_first.header] = 1.0 / (1.0 - comes_back).max(1.0 / MOST_ITERATIONS);
        }
        frequencies.spread(
            function,
            dominators.reverse_postorder().iter().copied(),
            &iterations,
        );
        frequencies
    }
}

impl Frequencies {
    /// Sends one run through blocks in reverse postorder, and gives how much comes back to the first.
    fn spread(
        &mut self,
        function: &Function,
        blocks: impl Iterator<Item = Block> + Clone,
        iterations: &SecondaryMap<Block, f64>,
    ) -> f64 {
        let first = blocks.clone().next();
        for block in blocks.clone() {
            self.blocks[block] = if Some(block) == first {
                Frequency::ONCE
            } else {
                Frequency::NEVER
            };
        }
        let mut passed = rustc_hash::FxHashSet::default();
        let mut comes_back = 0.0;
        for block in blocks {
            passed.insert(block);
            let runs = &mut self.blocks[block].per_call;
            *runs = (*runs * iterations[block]).min(MOST_RUNS);
            for (slot, target) in function.successors(block).enumerate() {
                let edge = self.of_edge(block, slot);
                if Some(target) == first {
                    comes_back += edge.per_call;
                } else if !passed.contains(&target) {
                    self.blocks[target].add(edge);
                }
            }
        }
        comes_back
    }

    pub fn of(&self, block: Block) -> Frequency {
        self.blocks[block]
    }

    /// Of the edge to the block's successor at this place.
    pub fn of_edge(&self, block: Block, slot: usize) -> Frequency {
        let share = self.shares[block].get(slot).unwrap_or(&Frequency::NEVER);
        Frequency {
            per_call: self.blocks[block].per_call * share.per_call,
            is_rare: self.blocks[block].is_rare || share.is_rare,
        }
    }

    /// How often the block ran, if the weights come from a run.
    pub fn count(&self, block: Block) -> Option<u64> {
        Some((self.blocks[block].per_call * self.calls? as f64).round() as u64)
    }

    pub fn heat(&self, block: Block) -> Heat {
        match self.count(block) {
            Some(0) => Heat::Cold,
            Some(HOT_COUNT..) => Heat::Hot,
            None if self.blocks[block].is_rare => Heat::Cold,
            _ => Heat::Ordinary,
        }
    }
}

fn shares(function: &Function, loops: &Loops, block: Block) -> SmallVec<[Frequency; 2]> {
    if let Some(chances) = weights::chances(function, block) {
        let share = |per_call| Frequency {
            per_call,
            is_rare: per_call <= RARE,
        };
        return chances.into_iter().map(share).collect();
    }
    let comparison = Branch::ending(function, block).and_then(|branch| branch.condition.as_inst());
    let if_equal = match comparison.map(|inst| function.op(inst)) {
        Some(Op::ICmp(IntPredicate::Eq)) => Some(0),
        Some(Op::ICmp(IntPredicate::Ne)) => Some(1),
        _ => None,
    };
    let odds = |(slot, target)| match () {
        _ if function.ends_in_unreachable(target) => ODDS_OF_DEAD_END,
        _ if loops.is_exit_edge(block, target) => ODDS_OF_LEAVING_LOOP,
        _ if if_equal == Some(slot) => ODDS_OF_EQUALITY,
        _ => 1.0,
    };
    let all_odds = || function.successors(block).enumerate().map(odds);
    let total: f64 = all_odds().sum();
    all_odds()
        .map(|odds| Frequency {
            per_call: odds / total,
            is_rare: false,
        })
        .collect()
}
