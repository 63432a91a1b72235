//! Works out how to promote one variable, without changing anything.

use rustc_hash::FxHashMap;

use crate::analysis::frontier::Frontiers;
use crate::ir::*;
use crate::passes::scalar::memory::placement::{Placement, Source};
use crate::sorting::OrderByKey;
use crate::trace::Context;

/// What a load, or one input of a phi, will see.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Definition {
    Store(Inst),
    /// The phi with this index in [`Plan::phis`].
    Phi(usize),
    /// The variable has not been set.
    Unset,
}

pub struct Phi {
    pub block: Block,
    pub inputs: Vec<(Definition, Block)>,
}

pub struct Plan {
    pub slot: Inst,
    /// This and the next two are in the order of a walk down the dominator tree.
    pub loads: Vec<(Inst, Definition)>,
    pub stores: Vec<Inst>,
    pub phis: Vec<Phi>,
    /// Each phi's index, with a definition that has the phi's block in its dominance frontier.
    /// A phi comes after the one that causes it.
    pub causes: Vec<(usize, Definition)>,
    /// The blocks of the iterated frontier where the variable is dead, and so gets no phi.
    pub pruned: Vec<Block>,
    /// Lifetime markers, casts for those, and accesses in blocks that cannot be reached.
    pub others: Vec<Inst>,
}

impl Plan {
    pub fn new(cx: &Context, slot: Inst, positions: &mut Positions) -> Self {
        let function: &Function = cx;
        let dominators = cx.analysis::<Dominators>();
        let (mut accesses, others): (Vec<Inst>, Vec<Inst>) =
            function.users(slot).partition(|&user| {
                is_access(function, user) && dominators.is_reachable(function.block_of(user))
            });
        positions.sort(function, &dominators, &mut accesses);
        let mut plan = Self {
            slot,
            loads: Vec::with_capacity(accesses.len()),
            stores: Vec::new(),
            phis: Vec::new(),
            causes: Vec::new(),
            pruned: Vec::new(),
            others,
        };
        plan.look_within_blocks(function, &accesses);
        if !plan.use_only_store(function, &dominators, &accesses) && plan.has_open_loads() {
            plan.look_across_blocks(function, &dominators, &cx.analysis::<Frontiers>());
        }
        plan
    }

    /// A load that follows a store in its own block sees that store. The others stay open.
    fn look_within_blocks(&mut self, function: &Function, accesses: &[Inst]) {
        for &access in accesses {
            if matches!(function.op(access), Op::Store(_)) {
                self.stores.push(access);
                continue;
            }
            let definition = match self.stores.last() {
                Some(&store) if function.block_of(store) == function.block_of(access) => {
                    Definition::Store(store)
                }
                _ => Definition::Unset,
            };
            self.loads.push((access, definition));
        }
    }

    fn has_open_loads(&self) -> bool {
        self.loads
            .iter()
            .any(|&(_, seen)| seen == Definition::Unset)
    }

    /// The commonest case, as with a parameter: one store, which dominates every load.
    fn use_only_store(
        &mut self,
        function: &Function,
        dominators: &Dominators,
        accesses: &[Inst],
    ) -> bool {
        let [store] = self.stores[..] else {
            return false;
        };
        let home = function.block_of(store);
        let is_dominated = |&access: &Inst| dominators.dominates(home, function.block_of(access));
        let applies = accesses[0] == store && accesses.iter().all(is_dominated);
        if applies {
            for (_, definition) in &mut self.loads {
                *definition = Definition::Store(store);
            }
        }
        applies
    }

    fn look_across_blocks(
        &mut self,
        function: &Function,
        dominators: &Dominators,
        frontiers: &Frontiers,
    ) {
        let mut defining: Vec<Block> = self.stores.iter().map(|&s| function.block_of(s)).collect();
        defining.dedup();
        let mut placement = Placement::new(dominators, frontiers, &defining);
        let open_loads = self
            .loads
            .iter_mut()
            .filter(|(_, seen)| *seen == Definition::Unset);
        let reads: Vec<(&mut Definition, Source)> = open_loads
            .map(|(load, seen)| (seen, placement.entering(function.block_of(*load))))
            .collect();
        let phis = placement.phis_for(function, reads.iter().map(|&(_, source)| source).collect());

        let order = |block: Block| dominators.preorder_index(block);
        let stores = &self.stores;
        let definition = |source: Source| match source {
            Source::Undefined => Definition::Unset,
            Source::EndOf(block) => {
                let so_far =
                    stores.partition_point(|&s| order(function.block_of(s)) <= order(block));
                Definition::Store(stores[so_far - 1])
            }
            Source::PhiIn(block) => {
                Definition::Phi(phis.partition_point(|phi| order(phi.block) < order(block)))
            }
        };
        for (seen, source) in reads {
            *seen = definition(source);
        }
        self.phis.extend(phis.iter().map(|phi| {
            Phi {
                block: phi.block,
                inputs: phi
                    .inputs
                    .iter()
                    .map(|&(s, from)| (definition(s), from))
                    .collect(),
            }
        }));
        self.pruned = placement.pruned();
        self.find_causes(function, dominators);
    }

    /// An input's definition dominates the edge that it comes by. If it does not strictly dominate
    /// the phi's block too, that block is in its frontier.
    fn find_causes(&mut self, function: &Function, dominators: &Dominators) {
        let mut caused_by_phi = vec![Vec::new(); self.phis.len()];
        let mut has_cause = vec![false; self.phis.len()];
        for (index, phi) in self.phis.iter().enumerate() {
            let ends_here = |block| block == phi.block || !dominators.dominates(block, phi.block);
            for &(input, _) in &phi.inputs {
                match input {
                    Definition::Store(store)
                        if !has_cause[index] && ends_here(function.block_of(store)) =>
                    {
                        has_cause[index] = true;
                        self.causes.push((index, input));
                    }
                    Definition::Phi(other) if ends_here(self.phis[other].block) => {
                        caused_by_phi[other].push(index);
                    }
                    _ => {}
                }
            }
        }
        let mut done = 0;
        while let Some(&(cause, _)) = self.causes.get(done) {
            done += 1;
            for &index in &caused_by_phi[cause] {
                if !std::mem::replace(&mut has_cause[index], true) {
                    self.causes.push((index, Definition::Phi(cause)));
                }
            }
        }
    }
}

fn is_access(function: &Function, inst: Inst) -> bool {
    matches!(function.op(inst), Op::Load(_) | Op::Store(_))
}

/// The place of each load and store in its block. A block is numbered when it first matters, and
/// not again for each variable.
#[derive(Default)]
pub struct Positions(FxHashMap<Inst, u32>);

impl Positions {
    fn sort(&mut self, function: &Function, dominators: &Dominators, accesses: &mut [Inst]) {
        accesses.order_by_key(|&access| dominators.preorder_index(function.block_of(access)));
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
            group.order_by_key(|access| self.0[access]);
        }
    }
}
