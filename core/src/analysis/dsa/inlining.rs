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

use rustc_hash::FxHashMap;

use super::binding::Binding;
use super::budget::{Budget, share};
use super::events::{Action, Phase};
use super::graph::{Call, FunctionGraph};
use super::heap::Heap;
use super::library::{LibraryCall, apply_unknown};
use super::listener::Listener;
use super::node::{Cell, NodeFlags};
use super::program::Program;
use super::targets::Targets;
use crate::analysis::library;
use crate::ir::{Global, Module};

pub(super) struct Inliner<'a, 'sink> {
    pub module: &'a Module,
    pub program: &'a Program,
    pub targets: &'a Targets,
    pub listener: &'a mut Listener<'sink>,
}

/// Where the calls that have the same many targets meet those, in the globals graph. With it,
/// `m` calls of `n` targets take `m + n` merges, and not `m * n` clones.
struct Hub {
    /// As [`Call::roots`] has them.
    roots: Vec<Option<Cell>>,
    /// The targets that the library's table describes.
    described: Vec<Global>,
}

/// The first of the targets, and how the arguments are passed.
type HubKey = (Global, Binding, usize);

impl Inliner<'_, '_> {
    pub fn bottom_up(&mut self, heap: &mut Heap) {
        let (program, targets) = (self.program, self.targets);
        let hubs = self.make_hubs(heap);
        let mut budget = Budget::new(program.size);
        for group in &targets.groups {
            for function in group {
                self.inline_callees(heap, &program.graphs[function], &hubs);
            }
            // This is settled before the first clone, so that all callers agree on what is shared.
            for function in group {
                let clones = targets.calls_from_other_groups.get(function).copied();
                if clones.is_some() || group.len() > 1 {
                    let roots = program.graphs[function].roots();
                    budget.pay_or_share(heap, &roots, clones.unwrap_or(0));
                }
            }
        }
    }

    fn inline_callees(
        &mut self,
        heap: &mut Heap,
        caller: &FunctionGraph,
        hubs: &FxHashMap<HubKey, Hub>,
    ) {
        let (module, phase) = (self.module, Phase::BottomUp);
        self.perform(phase, heap, caller, Action::Start, |_| {});
        for call in &caller.calls {
            let callees = self.targets.callees(caller.function, call);
            if let Some(key) = self.hub_key(caller.function, call) {
                let hub = &hubs[&key];
                self.perform(
                    phase,
                    heap,
                    caller,
                    Action::ShareCallees(call.inst),
                    |heap| {
                        for pair in call.roots().into_iter().zip(&hub.roots) {
                            if let (Some(own), &Some(shared)) = pair {
                                heap.merge(own, shared);
                            }
                        }
                        for &callee in &hub.described {
                            call_library(module, heap, caller.function, call, callee);
                        }
                    },
                );
            }
            for &callee in callees.inlined() {
                self.inline_callee(heap, caller, call, callee);
            }
            if callees.may_be_unknown {
                self.perform(
                    phase,
                    heap,
                    caller,
                    Action::CallUnknown(call.inst),
                    |heap| apply_unknown(heap, call),
                );
            }
        }
    }

    fn hub_key(&self, caller: Global, call: &Call) -> Option<HubKey> {
        let callees = self.targets.callees(caller, call);
        callees.is_wide().then(|| {
            let binding = Binding::new(self.module, caller, call);
            (callees.functions[0], binding, call.arguments.len())
        })
    }

    fn make_hubs(&self, heap: &mut Heap) -> FxHashMap<HubKey, Hub> {
        let mut hubs = FxHashMap::default();
        for (&caller, graph) in &self.program.graphs {
            for call in &graph.calls {
                if let Some(key) = self.hub_key(caller, call) {
                    (hubs.entry(key))
                        .or_insert_with_key(|key| self.make_hub(heap, caller, call, &key.1));
                }
            }
        }
        hubs
    }

    fn make_hub(&self, heap: &mut Heap, caller: Global, call: &Call, binding: &Binding) -> Hub {
        (self.listener).begin(heap, caller, Action::ShareCallees(call.inst));
        let roots = (0..=call.arguments.len()).map(|_| Some(heap.add(NodeFlags::empty())));
        let (roots, mut described) = (Vec::from_iter(roots), Vec::new());
        share(heap, &roots);
        for &callee in self.targets.callees(caller, call).functions.iter() {
            if let Some(graph) = self.program.graphs.get(&callee) {
                binding.merge(heap, &graph.roots(), &roots);
            } else if library::describe(self.module, callee).is_some_and(|it| !it.is_opaque()) {
                described.push(callee);
            } else {
                for &root in roots.iter().flatten() {
                    heap.mark(root, NodeFlags::EXTERNAL);
                }
            }
        }
        Hub { roots, described }
    }

    fn inline_callee(
        &mut self,
        heap: &mut Heap,
        caller: &FunctionGraph,
        call: &Call,
        callee: Global,
    ) {
        let (module, phase) = (self.module, Phase::BottomUp);
        let Some(graph) = self.program.graphs.get(&callee) else {
            let action = Action::CallLibrary(call.inst, callee);
            return self.perform(phase, heap, caller, action, |heap| {
                call_library(module, heap, caller.function, call, callee);
            });
        };
        let (action, formals) =
            if self.targets.group_of[&callee] == self.targets.group_of[&caller.function] {
                (Action::MergeRecursive(call.inst, callee), graph.roots())
            } else {
                let action = Action::CloneCallee(call.inst, callee);
                let copies = self.clone_into(phase, heap, caller, action, &graph.roots());
                (Action::MergeCallee(call.inst, callee), copies)
            };
        let binding = Binding::new(module, caller.function, call);
        self.perform(phase, heap, caller, action, |heap| {
            binding.merge(heap, &formals, &call.roots())
        });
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
        for &caller in targets.groups.iter().rev().flatten() {
            for call in &program.graphs[&caller].calls {
                for callee in targets.callees(caller, call).inlined() {
                    if let Some(graph) = program.graphs.get(callee)
                        && targets.group_of[callee] != targets.group_of[&caller]
                    {
                        budget.pay_or_share(heap, &call.roots(), 1);
                        self.inline_caller(heap, caller, call, graph);
                    }
                }
            }
        }
    }

    fn inline_caller(
        &mut self,
        heap: &mut Heap,
        caller: Global,
        call: &Call,
        callee: &FunctionGraph,
    ) {
        let action = Action::CloneCaller(caller, call.inst);
        let actuals = self.clone_into(Phase::TopDown, heap, callee, action, &call.roots());
        let binding = Binding::new(self.module, caller, call);
        let action = Action::MergeCaller(caller, call.inst);
        self.perform(Phase::TopDown, heap, callee, action, |heap| {
            binding.merge(heap, &callee.roots(), &actuals)
        });
    }

    fn clone_into(
        &mut self,
        phase: Phase,
        heap: &mut Heap,
        graph: &FunctionGraph,
        action: Action,
        roots: &[Option<Cell>],
    ) -> Vec<Option<Cell>> {
        self.listener.begin(heap, graph.function, action);
        let copies = heap.clone_from_roots(roots);
        self.listener.end(phase, heap, graph, &copies);
        copies
    }

    fn perform(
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

/// A function without a body that is called through a pointer.
fn call_library(module: &Module, heap: &mut Heap, caller: Global, call: &Call, callee: Global) {
    // The calls that it would make in turn are not in the call graph.
    match library::describe(module, callee).filter(|known| !known.calls_back()) {
        Some(description) => LibraryCall::new(module, caller, call, heap).apply(description),
        None => apply_unknown(heap, call),
    }
}
