//! The order in which blocks are selected, and how often each block and edge runs.

use std::rc::Rc;

use cranelift_entity::SecondaryMap;
use rustc_hash::FxHashMap;

use super::virtual_code::Heat;
use crate::analysis::Analyses;
use crate::analysis::frequency::{Frequencies, Frequency};
use crate::analysis::loops::Loops;
use crate::ir::*;

pub struct Estimate {
    /// The reachable blocks, each after its dominators, and those of a loop together.
    pub order: Vec<Block>,
    pub position: SecondaryMap<Block, usize>,
    pub blocks: SecondaryMap<Block, Heat>,
    pub edges: FxHashMap<(Block, Block), Heat>,
    pub loops: Rc<Loops>,
}

impl Estimate {
    pub fn new(module: &Module, global: Global) -> Self {
        let (function, analyses) = (module.function(global), Analyses::default());
        let dominators = analyses.of_function::<Dominators>(module, global);
        let frequencies = analyses.of_function::<Frequencies>(module, global);
        let loops = analyses.of_function::<Loops>(module, global);
        let order = with_loops_together(dominators.reverse_postorder(), &loops);
        // A block that ends in `unreachable` reports an error, unless it is all that there is.
        let heat = |frequency: Frequency, block: Block| Heat {
            frequency: frequency.per_call as f32,
            is_cold: frequency.is_rare
                || function.ends_in_unreachable(block) && frequency.per_call < 0.5,
        };
        let (mut position, mut blocks) = (SecondaryMap::new(), SecondaryMap::new());
        let mut edges = FxHashMap::<(Block, Block), Frequency>::default();
        for (place, &block) in order.iter().enumerate() {
            (position[block], blocks[block]) = (place, heat(frequencies.of(block), block));
            for (slot, target) in function.successors(block).enumerate() {
                let sum = edges.entry((block, target)).or_insert(Frequency::NEVER);
                sum.add(frequencies.of_edge(block, slot));
            }
        }
        let edges = edges
            .into_iter()
            .map(|(ends, frequency)| (ends, heat(frequency, ends.1)));
        Self {
            edges: edges.collect(),
            order,
            position,
            blocks,
            loops,
        }
    }
}

/// The allocator tells how deep in loops a block is from the backward jumps that pass over it.
fn with_loops_together(reverse_postorder: &[Block], loops: &Loops) -> Vec<Block> {
    let mut rank = SecondaryMap::<Block, usize>::new();
    for (index, &block) in reverse_postorder.iter().enumerate() {
        rank[block] = index;
    }
    let mut order = reverse_postorder.to_vec();
    order.sort_by_cached_key(|&block| {
        let nest = std::iter::successors(loops.around(block), |inner| {
            Some(&loops.all()[inner.parent?])
        });
        let mut path: Vec<usize> = nest.map(|around| rank[around.header]).collect();
        path.reverse();
        path.push(rank[block]);
        path
    });
    order
}
