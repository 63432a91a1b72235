//! How often each block runs, as far as a profile's `!prof` metadata says.
//!
//! Frequency flows down from the entry, and each branch shares it out by its weights. A loop
//! multiplies what enters it: if a fraction p comes back to the header, by 1 / (1 - p).

use cranelift_entity::SecondaryMap;

use super::weights;
use crate::analysis::loops::Loops;
use crate::ir::*;
use crate::trace::Context;

/// A block that ran this often is worth more code.
const HOT_COUNT: f64 = 1000.0;
/// Without counts, a block is cold if the weights give it no more of the function's runs than this.
const COLD_SHARE: f64 = 0.001;
const MOST_ITERATIONS: f64 = 1e9;

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Heat {
    Cold,
    Ordinary,
    Hot,
}

pub struct HeatMap {
    /// How often each block runs for each call. Empty if the function has no weights or count.
    frequencies: SecondaryMap<Block, Option<f64>>,
    calls: Option<u64>,
}

impl HeatMap {
    pub fn new(cx: &Context) -> Self {
        let mut map = Self {
            frequencies: SecondaryMap::new(),
            calls: weights::entry_count(cx.module(), cx.global()),
        };
        if map.calls.is_none() && cx.blocks().all(|block| weights::of(cx, block).is_none()) {
            return map;
        }
        let mut flow = Flow {
            function: cx,
            is_counted: map.calls.is_some(),
            iterations: SecondaryMap::with_default(1.0),
            arriving: SecondaryMap::new(),
        };
        if flow.is_counted {
            for inner_first in cx.analysis::<Loops>().all().iter().rev() {
                flow.spread(inner_first.blocks.iter().copied());
                let comes_back = flow.arriving[inner_first.header];
                let leaves = (1.0 - comes_back).max(1.0 / MOST_ITERATIONS);
                flow.iterations[inner_first.header] = 1.0 / leaves;
            }
        }
        let dominators = cx.analysis::<Dominators>();
        for (block, frequency) in flow.spread(dominators.reverse_postorder().iter().copied()) {
            map.frequencies[block] = Some(frequency);
        }
        map
    }

    /// How often the block ran, if the weights come from a run.
    pub fn count(&self, block: Block) -> Option<u64> {
        Some((self.frequencies[block]? * self.calls? as f64).round() as u64)
    }

    pub fn of(&self, block: Block) -> Heat {
        match (self.frequencies[block], self.calls) {
            (Some(frequency), Some(calls)) => match frequency * calls as f64 {
                ..0.5 => Heat::Cold,
                HOT_COUNT.. => Heat::Hot,
                _ => Heat::Ordinary,
            },
            (Some(..=COLD_SHARE), None) => Heat::Cold,
            _ => Heat::Ordinary,
        }
    }
}

struct Flow<'a> {
    function: &'a Function,
    /// Whether the weights come from a run, and not from a few `__builtin_expect`s.
    is_counted: bool,
    /// For a loop's header: how often it runs each time that the loop is entered.
    iterations: SecondaryMap<Block, f64>,
    arriving: SecondaryMap<Block, f64>,
}

impl Flow<'_> {
    /// Sends one run through blocks in reverse postorder, and gives how often each is passed.
    /// What comes back to the first is left in `arriving`.
    fn spread(&mut self, blocks: impl Iterator<Item = Block> + Clone) -> Vec<(Block, f64)> {
        for (position, block) in blocks.clone().enumerate() {
            self.arriving[block] = if position == 0 { 1.0 } else { 0.0 };
        }
        blocks.map(|block| (block, self.pass_on(block))).collect()
    }

    fn pass_on(&mut self, block: Block) -> f64 {
        let mut frequency = std::mem::take(&mut self.arriving[block]) * self.iterations[block];
        // A branch without weights says nothing, so hints alone must not thin out what passes it.
        let even_share = match self.is_counted {
            true => 1.0 / self.function.successors(block).count() as f64,
            false => 1.0,
        };
        if !self.is_counted {
            frequency = frequency.min(1.0);
        }
        let chances = weights::chances(self.function, block).unwrap_or_default();
        for (position, successor) in self.function.successors(block).enumerate() {
            self.arriving[successor] += frequency * chances.get(position).unwrap_or(&even_share);
        }
        frequency
    }
}
