//! The workings of the analysis, for a view that steps through them.

use super::local::FunctionGraph;
use super::{Cell, Heap};
use crate::ir::{Global, Inst};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Phase {
    Local,
    BottomUp,
    TopDown,
}

/// One thing that is done to the graph of `function`.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Event {
    pub function: Global,
    pub action: Action,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Action {
    /// Nothing yet: the graph as this phase finds it.
    Start,
    /// Local: an instruction is taken in.
    Instruction(Inst),
    /// Local: the initializer of `function`, which here is a variable, is taken in.
    Initializer,
    /// Bottom-up: the callee's graph is copied beside this one.
    CloneCallee(Inst, Global),
    /// Bottom-up: the copy's parameters and result are merged with the call's.
    MergeCallee(Inst, Global),
    /// Bottom-up: the callee is in the same cycle of calls, so its own graph is merged.
    MergeRecursive(Inst, Global),
    /// Bottom-up: a call through a pointer reaches this library function.
    CallLibrary(Inst, Global),
    /// Bottom-up: a call through a pointer may reach unknown code.
    CallUnknown(Inst),
    /// Top-down: what a caller passes at its call is copied beside this graph.
    CloneCaller(Global, Inst),
    /// Top-down: the copy is merged with the parameters and the result.
    MergeCaller(Global, Inst),
    /// Top-down: code outside the module may call the function.
    CalledFromOutside,
}

/// The state just after an event.
pub struct Scene<'a> {
    pub heap: &'a Heap,
    pub graph: &'a FunctionGraph,
    /// After a clone: the copies of the parameters or arguments, and last that of the result.
    pub copies: &'a [Option<Cell>],
}

pub trait Sink {
    fn hear(&mut self, phase: Phase, event: Event, scene: Scene);
}

/// The sink, if there is one.
pub(super) struct Listener<'a>(pub Option<&'a mut dyn Sink>);

impl Listener<'_> {
    /// Makes the event the reason for what happens to the nodes from now on.
    pub fn begin(&self, heap: &mut Heap, function: Global, action: Action) {
        if self.0.is_some() {
            heap.reason = Some(Event { function, action });
        }
    }

    /// Reports the event that was begun last.
    pub fn end(
        &mut self,
        phase: Phase,
        heap: &Heap,
        graph: &FunctionGraph,
        copies: &[Option<Cell>],
    ) {
        if let (Some(sink), Some(event)) = (&mut self.0, heap.reason) {
            let scene = Scene {
                heap,
                graph,
                copies,
            };
            sink.hear(phase, event, scene);
        }
    }
}
