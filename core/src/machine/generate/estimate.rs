//! How often each block runs: from branch weights where there are some, and otherwise a guess.
//!
//! The guess is that loops go round eight times, that two values are seldom equal, and that a
//! path which ends in `unreachable` reports an error.

use cranelift_entity::SecondaryMap;
use rustc_hash::FxHashMap;

use super::virtual_code::Heat;
use crate::analysis::loops::Loops;
use crate::ir::*;
use crate::sorting::OrderByKey;

const TRIPS: f32 = 8.0;
const COLD_CHANCE: f32 = 0.001;

pub struct Estimate {
    /// The reachable blocks, each after its dominators, and those of a loop together.
    pub order: Vec<Block>,
    pub position: SecondaryMap<Block, usize>,
    pub blocks: SecondaryMap<Block, Heat>,
    pub edges: FxHashMap<(Block, Block), Heat>,
    pub loops: Loops,
}

impl Estimate {
    pub fn new(function: &Function) -> Self {
        let dominators = Dominators::new(function);
        let loops = Loops::new(function, &dominators);
        let mut estimate = Self {
            order: with_loops_together(dominators.reverse_postorder(), &loops),
            position: SecondaryMap::new(),
            blocks: SecondaryMap::with_default(NEVER),
            edges: FxHashMap::default(),
            loops,
        };
        for (position, &block) in estimate.order.iter().enumerate() {
            estimate.position[block] = position;
        }
        if let Some(entry) = function.entry() {
            estimate.blocks[entry] = Heat {
                frequency: 1.0,
                is_cold: false,
            };
        }
        for block in estimate.order.clone() {
            estimate.share_out(function, block);
        }
        estimate
    }

    pub fn leaves_loop(&self, from: Block, to: Block) -> bool {
        (self.loops.around(from)).is_some_and(|around| !around.contains(to))
    }

    fn share_out(&mut self, function: &Function, block: Block) {
        if self.loops.is_header(block) {
            let frequency = &mut self.blocks[block].frequency;
            *frequency = (*frequency * TRIPS).min(1e30);
        }
        let heat = self.blocks[block];
        let weights = measured(function, block).unwrap_or_else(|| self.guessed(function, block));
        let total: f32 = weights.iter().sum();
        for (successor, weight) in function.successors(block).zip(weights) {
            let mut chance = weight / total;
            // However long a loop runs, what follows it runs as often as what precedes it.
            if weight > 0.0
                && self.leaves_loop(block, successor)
                && !is_dead_end(function, successor)
            {
                chance = chance.max(0.5 / TRIPS);
            }
            let share = Heat {
                frequency: heat.frequency * chance,
                is_cold: heat.is_cold || chance < COLD_CHANCE,
            };
            add(self.edges.entry((block, successor)).or_insert(NEVER), share);
            if self.position[successor] > self.position[block] {
                add(&mut self.blocks[successor], share);
            }
        }
    }

    fn guessed(&self, function: &Function, block: Block) -> Vec<f32> {
        let condition = (function.terminator(block))
            .filter(|&branch| function.op(branch) == Op::Br)
            .and_then(|branch| function.operand(branch, 0).as_inst());
        let if_equal = match condition.map(|inst| function.op(inst)) {
            Some(Op::ICmp(IntPredicate::Eq)) => Some(0),
            Some(Op::ICmp(IntPredicate::Ne)) => Some(1),
            _ => None,
        };
        let weight = |(index, successor)| match () {
            _ if is_dead_end(function, successor) => 1e-6,
            _ if self.leaves_loop(block, successor) => 1.0 / TRIPS,
            _ if if_equal == Some(index) => 0.6,
            _ => 1.0,
        };
        function.successors(block).enumerate().map(weight).collect()
    }
}

const NEVER: Heat = Heat {
    frequency: 0.0,
    is_cold: true,
};

fn add(sum: &mut Heat, share: Heat) {
    sum.frequency += share.frequency;
    sum.is_cold &= share.is_cold;
}

pub fn is_dead_end(function: &Function, block: Block) -> bool {
    (function.terminator(block)).is_some_and(|last| function.op(last) == Op::Unreachable)
}

fn measured(function: &Function, block: Block) -> Option<Vec<f32>> {
    let pool = function.pool();
    let node = function.attachment(function.terminator(block)?, "prof")?;
    let number = |&(_, field): &(Symbol, Meta)| match field {
        Meta::Const(constant) => Some(pool.as_int(constant)? as u32 as f32),
        _ => None,
    };
    let fields = pool.node_data(node).fields.iter();
    let weights: Vec<f32> = fields.filter_map(number).collect();
    let is_usable = weights.len() == function.successors(block).count();
    (is_usable && weights.iter().any(|&weight| weight > 0.0)).then_some(weights)
}

/// The allocator tells how deep in loops a block is from the backward jumps that pass over it.
fn with_loops_together(reverse_postorder: &[Block], loops: &Loops) -> Vec<Block> {
    let mut rank = SecondaryMap::<Block, usize>::new();
    for (index, &block) in reverse_postorder.iter().enumerate() {
        rank[block] = index;
    }
    let mut order = reverse_postorder.to_vec();
    order.order_by_key(|&block| {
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
