//! Finds the places after which a function may still allocate from a pool.
//!
//! A free with no allocation after it gives nothing back that could be used, and a pool whose
//! frees are all like that needs no free list. This only decides how much memory is held: the
//! program is right either way.

use petgraph::algo::kosaraju_scc;
use petgraph::graph::DiGraph;
use rustc_hash::{FxHashMap, FxHashSet};

use super::calls::Calls;
use super::flow::Flow;
use crate::analysis::dsa::Dsa;
use crate::analysis::effects::returns_twice;
use crate::ir::*;

/// Fills in each need's `before_allocation`, `creates_again` and `creates_many`.
pub fn find_later_allocations(module: &Module, dsa: &Dsa, calls: &Calls, flow: &mut Flow) {
    let mut orders = FxHashMap::default();
    for index in 0..flow.needs.len() {
        let need = &flow.needs[index];
        if !need.allocates {
            continue;
        }
        let body = Body::of(module, need.function);
        let order = (orders.entry(need.function)).or_insert_with(|| Order::new(body));
        let mut events: Vec<(Inst, bool)> = (need.sites.iter())
            .map(|&(inst, routine)| (inst, routine.allocates()))
            .collect();
        let mut creations: Vec<(Inst, bool)> = (need.sites.iter())
            .filter(|(_, routine)| routine.creates())
            .map(|&(inst, _)| (inst, true))
            .collect();
        let mut found = FxHashSet::default();
        let (mut called, mut repeats) = (FxHashSet::default(), false);
        for link in flow.outgoing(index) {
            let (call, callee) = (&calls.all[link.call], &flow.needs[link.callee]);
            events.push((call.inst, callee.allocates));
            creations.extend(callee.creates.then_some((call.inst, true)));
            repeats |= callee.creates
                && (call.is_callback
                    || dsa.group_of(callee.function) == dsa.group_of(need.function));
            // A callback runs many times, and a callee that gets one pool twice cannot tell.
            if !called.insert((call.inst, callee.function)) || call.is_callback {
                found.insert(call.inst);
            }
        }
        flow.needs[index].creates_many =
            repeats || creations.iter().any(|it| order.is_repeated(&body, it.0));
        flow.needs[index].creates_again = repeats
            || creations.iter().any(|(inst, _)| found.contains(inst))
            || !order.followed_by_allocation(&body, &creations).is_empty();
        found.extend(order.followed_by_allocation(&body, &events));
        flow.needs[index].before_allocation = found;
    }
}

/// The functions that may be called many times: in a loop, by recursion, or by unseen code.
pub fn often_run(module: &Module, dsa: &Dsa, calls: &Calls) -> FxHashSet<Global> {
    let (mut found, mut regions) = (FxHashSet::default(), FxHashMap::default());
    for &function in dsa.groups().iter().rev().flatten() {
        let mut callers = calls.to(function).iter().map(|&it| &calls.all[it]);
        let is_often = callers.any(|call| {
            let body = module.function(call.caller);
            found.contains(&call.caller)
                || dsa.group_of(call.caller) == dsa.group_of(function)
                || (regions
                    .entry(call.caller)
                    .or_insert_with(|| Regions::new(body)))
                .is_in_cycle(body.block_of(call.inst))
        });
        if is_often || dsa.is_called_from_outside(function) && module.name_text(function) != "main"
        {
            found.insert(function);
        }
    }
    found
}

struct Order {
    places: FxHashMap<Inst, usize>,
    regions: Regions,
    /// A `longjmp` may go back to an earlier place, which the CFG does not show.
    may_jump_back: bool,
}

impl Order {
    fn new(body: Body) -> Self {
        Self {
            places: body.all_insts().zip(0..).collect(),
            regions: Regions::new(&body),
            may_jump_back: body.all_insts().any(|inst| returns_twice(body, inst)),
        }
    }

    fn is_repeated(&self, body: &Function, inst: Inst) -> bool {
        self.may_jump_back || self.regions.is_in_cycle(body.block_of(inst))
    }

    /// Each event comes with whether it allocates.
    fn followed_by_allocation(&self, body: &Function, events: &[(Inst, bool)]) -> Vec<Inst> {
        let region = |inst| self.regions.of_block[&body.block_of(inst)];
        let mut last_in_region = FxHashMap::<usize, usize>::default();
        for &(inst, _) in events.iter().filter(|(_, allocates)| *allocates) {
            let last = last_in_region.entry(region(inst)).or_default();
            *last = self.places[&inst].max(*last);
        }
        let mut pending: Vec<usize> = last_in_region.keys().copied().collect();
        let mut leads_to_one = FxHashSet::default();
        // What comes before the first event does not matter, which keeps the search short.
        let first = events.iter().map(|&(inst, _)| region(inst)).min();
        while let Some(later) = pending.pop() {
            let earlier = self.regions.predecessors[later].iter().copied();
            pending.extend(earlier.filter(|&it| Some(it) >= first && leads_to_one.insert(it)));
        }
        let is_followed = |&inst: &Inst| {
            let is_later = |&last: &usize| last > self.places[&inst];
            self.may_jump_back
                || leads_to_one.contains(&region(inst))
                || last_in_region.get(&region(inst)).is_some_and(is_later)
        };
        let insts = events.iter().map(|&(inst, _)| inst);
        insts.filter(is_followed).collect()
    }
}

/// The CFG's strongly connected components, numbered in topological order. Each is one block, or
/// a loop, which is its own predecessor.
pub struct Regions {
    of_block: FxHashMap<Block, usize>,
    predecessors: Vec<FxHashSet<usize>>,
}

impl Regions {
    pub fn is_in_cycle(&self, block: Block) -> bool {
        let region = self.of_block[&block];
        self.predecessors[region].contains(&region)
    }

    pub fn new(body: &Function) -> Self {
        let mut graph = DiGraph::<Block, ()>::new();
        let nodes: FxHashMap<_, _> = body.blocks().map(|it| (it, graph.add_node(it))).collect();
        for block in body.blocks() {
            for successor in body.successors(block) {
                graph.add_edge(nodes[&block], nodes[&successor], ());
            }
        }
        let components = kosaraju_scc(&graph);
        let mut of_block = FxHashMap::default();
        for (region, component) in components.iter().rev().enumerate() {
            of_block.extend(component.iter().map(|&node| (graph[node], region)));
        }
        let mut predecessors = vec![FxHashSet::default(); components.len()];
        for block in body.blocks() {
            predecessors[of_block[&block]].extend(body.predecessors(block).map(|it| of_block[&it]));
        }
        Self {
            of_block,
            predecessors,
        }
    }
}
