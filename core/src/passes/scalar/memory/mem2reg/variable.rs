//! One variable: its loads and stores, in the order of a walk down the dominator tree.

use rustc_hash::FxHashMap;

use crate::ir::*;
use crate::passes::scalar::memory::debug::Declarations;
use crate::trace::Step;

pub struct Variable {
    pub slot: Inst,
    /// Each with the last store before it in its own block, if there is one.
    pub loads: Vec<(Inst, Option<Inst>)>,
    pub stores: Vec<Inst>,
    /// Lifetime markers, casts for those, and accesses in blocks that cannot be reached.
    others: Vec<Inst>,
}

impl Variable {
    pub fn of(
        function: &Function,
        dominators: &Dominators,
        slot: Inst,
        order: &mut AccessOrder,
    ) -> Self {
        let (mut accesses, others): (Vec<Inst>, Vec<Inst>) =
            function.users(slot).partition(|&user| {
                is_access(function, user) && dominators.is_reachable(function.block_of(user))
            });
        order.sort(function, dominators, &mut accesses);
        let (mut loads, mut stores) = (Vec::with_capacity(accesses.len()), Vec::new());
        for access in accesses {
            let is_in_same_block =
                |&store: &Inst| function.block_of(store) == function.block_of(access);
            match function.op(access) {
                Op::Store(_) => stores.push(access),
                _ => loads.push((access, stores.last().copied().filter(is_in_same_block))),
            }
        }
        Self {
            slot,
            loads,
            stores,
            others,
        }
    }

    pub fn storing_blocks(&self, function: &Function) -> Vec<Block> {
        let mut blocks: Vec<Block> = self
            .stores
            .iter()
            .map(|&store| function.block_of(store))
            .collect();
        blocks.dedup();
        blocks
    }

    /// A short cut for most variables: each load follows a store in its own block, or else the only
    /// store dominates it, as with a parameter.
    pub fn needs_no_phis(&self, function: &Function, dominators: &Dominators) -> bool {
        let follows_only_store = |load: Inst| {
            let &[only] = &self.stores[..] else {
                return false;
            };
            let (upper, lower) = (function.block_of(only), function.block_of(load));
            upper != lower && dominators.dominates(upper, lower)
        };
        self.loads
            .iter()
            .all(|&(load, store_before)| store_before.is_some() || follows_only_store(load))
    }

    /// Erases the slot and all that is left of its uses, once it has no loads.
    pub fn erase(&self, step: &mut Step, declarations: &Declarations) {
        for &store in &self.stores {
            declarations.record_value(step, step.stored_value(store), At::Before(store));
            step.erase(store);
        }
        for &other in &self.others {
            if !matches!(step.op(other), Op::Load(_)) {
                for marker in step.users(other).collect::<Vec<_>>() {
                    step.erase(marker);
                }
            }
            // What an unreachable load gives can never matter.
            step.replace(other, other);
        }
        declarations.erase(step);
        step.erase(self.slot);
    }
}

fn is_access(function: &Function, inst: Inst) -> bool {
    LoadOrStore::of(function, inst).is_some()
}

/// The place of each load and store in its block. A block is numbered when it first matters, and
/// not again for each variable.
#[derive(Default)]
pub struct AccessOrder(FxHashMap<Inst, u32>);

impl AccessOrder {
    fn sort(&mut self, function: &Function, dominators: &Dominators, accesses: &mut [Inst]) {
        accesses.sort_by_key(|&access| dominators.preorder_index(function.block_of(access)));
        let same_block = |&a: &Inst, &b: &Inst| function.block_of(a) == function.block_of(b);
        for group in accesses
            .chunk_by_mut(same_block)
            .filter(|group| group.len() > 1)
        {
            if !group.iter().all(|access| self.0.contains_key(access)) {
                let in_block = function.insts(function.block_of(group[0]));
                self.0
                    .extend(in_block.filter(|&inst| is_access(function, inst)).zip(0..));
            }
            group.sort_by_key(|access| self.0[access]);
        }
    }
}
