//! The Bottom-up and Top-down phases, which carry graphs across calls.
//!
//! **Bottom-up** visits callees first. At each call it *clones* the callee's graph and merges the
//! clone's parameters with the arguments. Each call gets a clone of its own, which is why two lists
//! that one function builds stay two nodes. Functions that call each other in a cycle share one
//! graph and are merged without cloning, so recursion ends.
//!
//! **Top-down** visits callers first, and merges a clone of what each call passes into the callee.
//! After it a function's graph holds for all its calls, and can answer alias queries.
//!
//! Neither clones what a global can reach. Those nodes are the *globals graph*, which all functions
//! share. Without it each function would hold a copy of every global that its callees use.

use rustc_hash::{FxHashMap, FxHashSet};

use super::binding::Binding;
use super::budget::Budget;
use super::contexts::{Contexts, OpenCall, OpenCalls};
use super::events::{Action, Phase};
use super::graph::{Call, FunctionGraph};
use super::heap::{Clones, Heap};
use super::helpers::{has_unrelated_results, parameters_for_anything};
use super::hubs::Hubs;
use super::library::{apply_unknown, call_library};
use super::listener::Listener;
use super::node::{Cell, NodeFlags};
use super::program::Program;
use super::targets::Targets;
use super::wrappers::has_fresh_result;
use crate::ir::{Global, Inst, Module};

pub(super) struct Inliner<'a, 'sink> {
    pub module: &'a Module,
    pub program: &'a Program,
    pub targets: &'a Targets,
    pub contexts: &'a Contexts,
    pub listener: &'a mut Listener<'sink>,
    pub done: Inlined,
}

/// What Bottom-up has done, for Top-down and for queries.
#[derive(Default)]
pub(super) struct Inlined {
    pub open: OpenCalls,
    /// The functions with a fresh result. See `wrappers`.
    pub fresh: FxHashSet<Global>,
    /// For a caller, its call and a callee: the copy of the callee's graph.
    pub clones: FxHashMap<(Global, Inst, Global), Clones>,
}

impl<'a> Inliner<'a, '_> {
    pub fn bottom_up(&mut self, heap: &mut Heap) {
        let (program, targets) = (self.program, self.targets);
        let hubs = self.make_hubs(heap);
        let mut budget = Budget::new(program.size);
        for (number, group) in targets.groups.iter().enumerate() {
            let graphs = Vec::from_iter(group.iter().map(|it| &program.graphs[it]));
            let mut open = Vec::new();
            for graph in &graphs {
                self.inline_callees(heap, graph, &hubs, &mut open);
            }
            while self.clone_fresh_results(heap, &graphs, &open) {}
            for graph in &graphs {
                self.merge_recursive_calls(heap, graph);
            }
            for call in self
                .done
                .open
                .sort_out(program, targets, heap, number, open)
            {
                for callee in self.contexts.callees(targets, &call) {
                    self.inline_callee(heap, &call, callee);
                }
            }
            // This is settled before the first clone, so that all callers agree on what is shared.
            for function in group {
                let clones = targets.calls_from_other_groups.get(function).copied();
                if clones.is_some() || group.len() > 1 {
                    let mut roots = self.roots_of(*function);
                    roots.retain(|&it| {
                        !self.done.fresh.contains(function) || it != program.graphs[function].result
                    });
                    budget.pay_or_share(heap, &roots, clones.unwrap_or(0));
                }
            }
        }
    }

    /// What callers get a copy of: the function's own roots, and the cells of the calls that it leaves open.
    fn roots_of(&self, function: Global) -> Vec<Option<Cell>> {
        let mut roots = self.program.graphs[&function].roots();
        roots.extend(
            self.done
                .open
                .cells_left_by(self.targets.group_of[&function]),
        );
        roots
    }

    /// The callees of a call that are in its function's cycle, and then the others.
    fn split_callees(&self, caller: Global, call: &Call) -> (Vec<Global>, Vec<Global>) {
        let group_of = &self.targets.group_of;
        let callees = self.targets.callees(caller, call).inlined().iter();
        callees.partition(|callee| group_of.get(callee) == group_of.get(&caller))
    }

    /// Inlines the callees that are finished. The calls that must wait go to `open`.
    fn inline_callees(
        &mut self,
        heap: &mut Heap,
        caller: &FunctionGraph,
        hubs: &Hubs,
        open: &mut Vec<OpenCall>,
    ) {
        self.perform(Phase::BottomUp, heap, caller, Action::Start, |_| {});
        for call in &caller.calls {
            let own = OpenCall::new(caller.function, call);
            if self.contexts.opens(self.targets, caller.function, call) {
                open.push(own);
                continue;
            }
            self.meet_at_hub(heap, caller, call, hubs);
            for callee in self.split_callees(caller.function, call).1 {
                open.extend(self.inline_callee(heap, &own, callee));
            }
            if self.targets.callees(caller.function, call).may_be_unknown {
                let action = Action::CallUnknown(call.inst);
                self.perform(Phase::BottomUp, heap, caller, action, |heap| {
                    apply_unknown(heap, call)
                });
            }
        }
    }

    /// Gives the calls that the callee has left open, as they are in the caller.
    fn inline_callee(&mut self, heap: &mut Heap, site: &OpenCall, callee: Global) -> Vec<OpenCall> {
        let (module, phase, caller) = (
            self.module,
            Phase::BottomUp,
            &self.program.graphs[&site.holder],
        );
        let Some(graph) = self.program.graphs.get(&callee) else {
            self.perform(
                phase,
                heap,
                caller,
                Action::CallLibrary(site.via, callee),
                |heap| {
                    call_library(module, heap, site.origin, &site.call, callee);
                },
            );
            return Vec::new();
        };
        let (action, count) = (Action::CloneCallee(site.via, callee), graph.roots().len());
        let clones = self.clone_into(phase, heap, caller, action, &self.roots_of(callee));
        let binding = Binding::new(module, site.origin, &site.call);
        self.perform(
            phase,
            heap,
            caller,
            Action::MergeCallee(site.via, callee),
            |heap| binding.merge(heap, &clones.roots[..count], &site.call.roots()),
        );
        let mut copies = clones.roots[count..].iter().copied();
        let left = self
            .done
            .open
            .left_by(self.targets.group_of[&callee])
            .iter();
        let carried = left
            .map(|it| it.carried_to(site.holder, site.via, &mut copies))
            .collect();
        if site.holder == site.origin {
            self.done
                .clones
                .insert((site.holder, site.via, callee), clones);
        }
        carried
    }

    /// The calls of a function that stay in its cycle, each with a callee.
    fn recursive_calls(&self, caller: &'a FunctionGraph) -> Vec<(&'a Call, Global)> {
        let callees = |call| self.split_callees(caller.function, call).0;
        let pairs = |call| callees(call).into_iter().map(move |callee| (call, callee));
        caller.calls.iter().flat_map(pairs).collect()
    }

    /// Says whether it has found any, since that may show another.
    fn clone_fresh_results(
        &mut self,
        heap: &mut Heap,
        group: &[&'a FunctionGraph],
        open: &[OpenCall],
    ) -> bool {
        let is_fresh = |graph: &&&FunctionGraph| {
            let waits_for = |call: &Call| self.split_callees(graph.function, call).0;
            !self.done.fresh.contains(&graph.function)
                && open.iter().all(|it| it.holder != graph.function)
                && has_fresh_result(heap, graph, &self.done.fresh, waits_for)
        };
        let found: FxHashSet<Global> = group
            .iter()
            .filter(is_fresh)
            .map(|it| it.function)
            .collect();
        let mut has_cloned = false;
        for &caller in group.iter().filter(|_| !found.is_empty()) {
            for (call, callee) in self
                .recursive_calls(caller)
                .into_iter()
                .filter(|it| found.contains(&it.1))
            {
                let (phase, result) = (Phase::BottomUp, [self.program.graphs[&callee].result]);
                let clones = self.clone_into(
                    phase,
                    heap,
                    caller,
                    Action::CloneResult(call.inst, callee),
                    &result,
                );
                if let (Some(own), Some(copy)) = (call.result, clones.roots[0]) {
                    heap.merge(own, copy);
                }
                self.done
                    .clones
                    .insert((caller.function, call.inst, callee), clones);
                self.done.fresh.insert(callee);
                has_cloned = true;
            }
        }
        has_cloned
    }

    fn merge_recursive_calls(&mut self, heap: &mut Heap, caller: &'a FunctionGraph) {
        for (call, callee) in self.recursive_calls(caller) {
            let mut formals = self.program.graphs[&callee].roots();
            if let Some(result) = formals
                .last_mut()
                .filter(|_| self.done.fresh.contains(&callee))
            {
                *result = None;
            }
            let (binding, action) = (
                Binding::new(self.module, caller.function, call),
                Action::MergeRecursive(call.inst, callee),
            );
            self.perform(Phase::BottomUp, heap, caller, action, |heap| {
                binding.merge(heap, &formals, &call.roots())
            });
        }
    }

    pub fn top_down(&mut self, heap: &mut Heap) {
        let (program, targets, phase) = (self.program, self.targets, Phase::TopDown);
        let (module, mut budget) = (self.module, Budget::new(program.size));
        for graph in program.graphs.values() {
            self.perform(phase, heap, graph, Action::Start, |_| {});
            if let Some(&flags) = targets.outside.get(&graph.function) {
                self.perform(phase, heap, graph, Action::CalledFromOutside, |heap| {
                    for root in program
                        .roots_for_outside(module, graph)
                        .into_iter()
                        .flatten()
                    {
                        heap.mark(root, flags);
                    }
                });
            }
        }
        let mut calls_to = FxHashMap::<Global, Vec<OpenCall>>::default();
        for (number, group) in targets.groups.iter().enumerate().rev() {
            for function in group {
                let calls = calls_to.remove(function).unwrap_or_default();
                self.inline_callers(heap, &program.graphs[function], calls, &mut budget);
            }
            for &caller in group {
                let calls = program.graphs[&caller].calls.iter();
                for call in calls.filter(|it| !self.contexts.opens(targets, caller, it)) {
                    for callee in self.split_callees(caller, call).1 {
                        calls_to
                            .entry(callee)
                            .or_default()
                            .push(OpenCall::new(caller, call));
                    }
                }
            }
            for call in &self.done.open.resolved[&number] {
                for callee in self.contexts.callees(targets, call) {
                    calls_to.entry(callee).or_default().push(call.clone());
                }
            }
        }
    }

    fn inline_callers(
        &mut self,
        heap: &mut Heap,
        callee: &FunctionGraph,
        mut calls: Vec<OpenCall>,
        budget: &mut Budget,
    ) {
        for position in parameters_for_anything(heap, callee, &calls) {
            for argument in calls
                .iter_mut()
                .filter_map(|it| it.call.arguments.get_mut(position))
            {
                *argument = None;
            }
            self.perform(Phase::TopDown, heap, callee, Action::TakeAnything, |heap| {
                heap.mark(
                    callee.parameters[position].expect("it has a node"),
                    NodeFlags::ANYTHING,
                );
            });
        }
        if has_unrelated_results(heap, callee, &calls) {
            for site in &mut calls {
                site.call.result = None;
            }
            self.perform(Phase::TopDown, heap, callee, Action::KeepResult, |_| {});
        }
        for call in &calls {
            self.inline_caller(heap, call, callee, budget);
        }
    }

    fn inline_caller(
        &mut self,
        heap: &mut Heap,
        site: &OpenCall,
        graph: &FunctionGraph,
        budget: &mut Budget,
    ) {
        let callee = graph.function;
        let left = Vec::from_iter(self.done.open.cells_left_by(self.targets.group_of[&callee]));
        let mut roots = site.call.roots();
        let count = roots.len();
        if !left.is_empty() {
            let copies = &self.done.clones[&(site.holder, site.via, callee)].roots;
            roots.extend(&copies[graph.roots().len()..]);
        }
        budget.pay_or_share(heap, &roots, 1);
        let action = Action::CloneCaller(site.holder, site.via);
        let actuals = self
            .clone_into(Phase::TopDown, heap, graph, action, &roots)
            .roots;
        let binding = Binding::new(self.module, site.origin, &site.call);
        self.perform(
            Phase::TopDown,
            heap,
            graph,
            Action::MergeCaller(site.holder, site.via),
            |heap| {
                binding.merge(heap, &graph.roots(), &actuals[..count]);
                for (own, copy) in left
                    .iter()
                    .zip(&actuals[count..])
                    .filter_map(|(own, &copy)| own.zip(copy))
                {
                    heap.merge(own, copy);
                }
            },
        );
    }

    fn clone_into(
        &mut self,
        phase: Phase,
        heap: &mut Heap,
        graph: &FunctionGraph,
        action: Action,
        roots: &[Option<Cell>],
    ) -> Clones {
        self.listener.begin(heap, graph.function, action);
        let clones = heap.clone_from_roots(roots);
        self.listener.end(phase, heap, graph, &clones.roots);
        clones
    }

    pub fn perform(
        &mut self,
        phase: Phase,
        heap: &mut Heap,
        graph: &FunctionGraph,
        action: Action,
        work: impl FnOnce(&mut Heap),
    ) {
        self.listener.begin(heap, graph.function, action);
        work(heap);
        self.listener.end(phase, heap, graph, &[]);
    }
}
