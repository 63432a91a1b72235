//! The workings of the analysis, for a view that steps through them.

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
    /// Bottom-up: the callee is in the same cycle of calls, but its result is copied all the same.
    CloneResult(Inst, Global),
    /// Bottom-up: the callee is in the same cycle of calls, so its own graph is merged.
    MergeRecursive(Inst, Global),
    /// Bottom-up: a call through a pointer reaches this library function.
    CallLibrary(Inst, Global),
    /// Bottom-up: a call through a pointer may reach unknown code.
    CallUnknown(Inst),
    /// Bottom-up: a call through a pointer has too many targets to clone, and shares their nodes.
    ShareCallees(Inst),
    /// Before Bottom-up: pointers that are made from numbers meet the objects that they may reach.
    Unmask,
    /// Top-down: what a caller passes at its call is copied beside this graph.
    CloneCaller(Global, Inst),
    /// Top-down: the copy is merged with the parameters and the result.
    MergeCaller(Global, Inst),
    /// Top-down: code outside the module may call the function.
    CalledFromOutside,
    /// Top-down: a parameter is given objects of such different shapes that they are not merged.
    TakeAnything,
    /// Top-down: the result is not merged with what the callers make of it.
    KeepResult,
}

impl Event {
    /// The instruction that it is about, and its function.
    pub fn subject(self) -> (Global, Option<Inst>) {
        let Self { function, action } = self;
        match action {
            Action::Start
            | Action::Initializer
            | Action::Unmask
            | Action::CalledFromOutside
            | Action::TakeAnything
            | Action::KeepResult => (function, None),
            Action::CloneCaller(caller, call) | Action::MergeCaller(caller, call) => {
                (caller, Some(call))
            }
            Action::Instruction(inst)
            | Action::CloneCallee(inst, _)
            | Action::MergeCallee(inst, _)
            | Action::CloneResult(inst, _)
            | Action::MergeRecursive(inst, _)
            | Action::CallLibrary(inst, _)
            | Action::ShareCallees(inst)
            | Action::CallUnknown(inst) => (function, Some(inst)),
        }
    }
}
