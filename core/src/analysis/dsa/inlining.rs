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

use super::events::{Action, Listener, Phase};
use super::library::{self, Effect, LibraryCall};
use super::local::{Call, FunctionGraph};
use super::targets::Targets;
use super::{Cell, Heap, Program};
use crate::ir::{Global, Module};

pub(super) struct Inliner<'a, 'sink> {
    pub module: &'a Module,
    pub program: &'a Program,
    pub targets: &'a Targets,
    pub listener: &'a mut Listener<'sink>,
}

impl Inliner<'_, '_> {
    pub fn bottom_up(&mut self, heap: &mut Heap) {
        let (program, targets) = (self.program, self.targets);
        for &function in targets.groups.iter().flatten() {
            let caller = &program.graphs[&function];
            self.perform(Phase::BottomUp, heap, caller, Action::Start, |_| {});
            for call in &caller.calls {
                let callees = targets.callees(function, call);
                for &callee in &callees.functions {
                    self.inline_callee(heap, caller, call, callee);
                }
                if callees.may_be_unknown {
                    let action = Action::CallUnknown(call.inst);
                    self.perform(Phase::BottomUp, heap, caller, action, |heap| {
                        library::apply_unknown(heap, call)
                    });
                }
            }
        }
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
        for graph in program.graphs.values() {
            self.perform(phase, heap, graph, Action::Start, |_| {});
            if let Some(&flags) = targets.outside.get(&graph.function) {
                self.perform(phase, heap, graph, Action::CalledFromOutside, |heap| {
                    for root in graph.roots().into_iter().flatten() {
                        heap.mark(root, flags);
                    }
                });
            }
        }
        for &caller in targets.groups.iter().rev().flatten() {
            for call in &program.graphs[&caller].calls {
                for callee in &targets.callees(caller, call).functions {
                    if let Some(graph) = program.graphs.get(callee)
                        && targets.group_of[callee] != targets.group_of[&caller]
                    {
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
    let calls_back = |effect: &Effect| matches!(effect, Effect::CallsBack(..));
    match library::effects(module, callee) {
        Some(effects) if !effects.iter().any(calls_back) => {
            LibraryCall {
                module,
                caller,
                call,
            }
            .apply(heap, effects);
        }
        _ => library::apply_unknown(heap, call),
    }
}

/// Matches the two sides of a call.
pub(super) struct Binding {
    /// The positions of the arguments that are structs. Under `...` they lie among the arguments
    /// themselves, and not behind a pointer.
    structs: Vec<usize>,
}

/// One side of a call meets the other.
pub(super) enum Meeting {
    Directly {
        formal: Cell,
        actual: Cell,
    },
    /// The argument is a pointer that is stored in the memory for `...`.
    InVarargs {
        area: Cell,
        actual: Cell,
    },
}

impl Binding {
    pub fn new(module: &Module, caller: Global, call: &Call) -> Self {
        let (function, pool) = (module.function(caller), module.pool());
        let signature = function
            .op(call.inst)
            .signature()
            .filter(|_| !call.is_callback);
        let is_struct = |&position: &usize| {
            signature.is_some_and(|signature| {
                pool.has_attr(pool.signature_data(signature).param(position), "byval")
                    || pool.is_aggregate(function.type_of(function.arguments(call.inst)[position]))
            })
        };
        Self {
            structs: (0..call.arguments.len()).filter(is_struct).collect(),
        }
    }

    /// `formals` are as [`FunctionGraph::roots`] gives them, and `actuals` as [`Call::roots`] does.
    pub fn meetings(&self, formals: &[Option<Cell>], actuals: &[Option<Cell>]) -> Vec<Meeting> {
        let ([parameters @ .., varargs, returned], [arguments @ .., result]) = (formals, actuals)
        else {
            return Vec::new();
        };
        let directly = |formal: Option<Cell>, actual: Option<Cell>| {
            Some(Meeting::Directly {
                formal: formal?,
                actual: actual?,
            })
        };
        let meet = |(position, &actual): (usize, &Option<Cell>)| match parameters.get(position) {
            Some(&formal) => directly(formal, actual),
            None if self.structs.contains(&position) => directly(*varargs, actual),
            None => Some(Meeting::InVarargs {
                area: (*varargs)?,
                actual: actual?,
            }),
        };
        let of_arguments = arguments.iter().enumerate().filter_map(meet);
        of_arguments.chain(directly(*returned, *result)).collect()
    }

    fn merge(&self, heap: &mut Heap, formals: &[Option<Cell>], actuals: &[Option<Cell>]) {
        for meeting in self.meetings(formals, actuals) {
            match meeting {
                Meeting::Directly { formal, actual } => heap.merge(actual, formal),
                Meeting::InVarargs { area, actual } => {
                    let held = heap.link(area, 1, None);
                    heap.merge(actual, held);
                }
            }
        }
    }
}
