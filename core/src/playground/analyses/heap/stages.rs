//! Runs a phase again, and keeps the state at the stage that was asked for.

use rustc_hash::FxHashSet;

use super::Study;
use crate::analysis::dsa::{
    Action, Cell, Dsa, Event, FunctionGraph, Heap, NodeFlags, Phase, Scene, Sink,
};
use crate::ir::{Inst, Op, Value};

/// The state at one stage.
pub struct State {
    pub heap: Heap,
    pub graph: FunctionGraph,
    /// The roots of a clone that is yet to be merged.
    pub copies: Vec<Option<Cell>>,
    /// What was just done. `None` once the phase is over.
    pub event: Option<Event>,
    /// The calls that Bottom-up has begun to inline.
    pub inlined: FxHashSet<Inst>,
}

pub struct Walk {
    pub now: State,
    pub before: Option<State>,
    pub at: u32,
    pub count: u32,
}

impl Walk {
    /// `None`, or a stage past the last, is the end of the phase.
    pub fn new(study: &Study, stage: Option<u32>) -> Self {
        let mut recorder = Recorder {
            study,
            wanted: stage,
            count: 0,
            merges: 0,
            inlined: FxHashSet::default(),
            now: None,
            before: None,
        };
        let (heap, graph) = match study.phase {
            Phase::Local => Dsa::replay_local(study.module, study.function, &mut recorder),
            phase => (
                study.dsa.replay(phase, &mut recorder),
                study.dsa.graph(study.function).clone(),
            ),
        };
        let Recorder {
            count,
            inlined,
            now,
            before,
            ..
        } = recorder;
        match now.zip(stage) {
            Some((now, at)) => Self {
                now,
                before,
                at,
                count,
            },
            None => Self {
                now: State {
                    heap,
                    graph,
                    copies: Vec::new(),
                    event: None,
                    inlined,
                },
                before: None,
                at: count,
                count,
            },
        }
    }

    /// How many pairs of nodes this stage merged.
    pub fn merges(&self) -> usize {
        self.before
            .as_ref()
            .map_or(0, |before| self.now.heap.merges - before.heap.merges)
    }
}

struct Recorder<'a> {
    study: &'a Study<'a>,
    wanted: Option<u32>,
    /// The stages so far, and the heap's count of merges at the last.
    count: u32,
    merges: usize,
    inlined: FxHashSet<Inst>,
    now: Option<State>,
    before: Option<State>,
}

impl Sink for Recorder<'_> {
    fn hear(&mut self, phase: Phase, event: Event, scene: Scene) {
        if (phase, event.function) != (self.study.phase, self.study.function)
            || !self.shows(event.action, &scene)
        {
            return;
        }
        if let Action::MergeCallee(call, _)
        | Action::MergeRecursive(call, _)
        | Action::CallLibrary(call, _)
        | Action::ShareCallees(call)
        | Action::CallUnknown(call) = event.action
        {
            self.inlined.insert(call);
        }
        let state = || State {
            heap: scene.heap.clone(),
            graph: scene.graph.clone(),
            copies: scene.copies.to_vec(),
            event: Some(event),
            inlined: self.inlined.clone(),
        };
        if self.wanted == Some(self.count) {
            self.now = Some(state());
        } else if self.wanted == Some(self.count + 1) {
            self.before = Some(state());
        }
        self.count += 1;
        self.merges = scene.heap.merges;
    }
}

impl Recorder<'_> {
    /// Whether the event may change the picture. Those that only move numbers are no stage.
    fn shows(&self, action: Action, scene: &Scene) -> bool {
        let module = self.study.module;
        let pool = module.pool();
        let may_point = |function, value: Value| {
            let ty = module.function(function).type_of(value);
            pool.is_pointer(pool.scalar_type(ty)) || pool.is_aggregate(ty)
        };
        let passes_pointers = |function, call: Inst| {
            let body = module.function(function);
            let values = body.arguments(call).iter().copied().chain([call.into()]);
            body.callee(call).is_none() || { values }.any(|value| may_point(function, value))
        };
        let (function, body) = (self.study.function, module.function(self.study.function));
        let has_merged = scene.heap.merges != self.merges;
        match action {
            Action::CloneCallee(call, _) | Action::MergeCallee(call, _) => {
                passes_pointers(function, call)
            }
            Action::CloneCaller(caller, call) | Action::MergeCaller(caller, call) => {
                passes_pointers(caller, call)
            }
            Action::Instruction(_) if has_merged => true,
            Action::Instruction(inst) => match (body.op(inst), body.operands(inst)) {
                (Op::Alloca(ty, _), _) => {
                    self.study.shows_plain_variables || pool.is_pointer(ty) || pool.is_aggregate(ty)
                }
                (Op::Load(_), &[pointer]) => {
                    may_point(function, inst.into()) || self.is_drawn(pointer, scene)
                }
                (Op::Store(_), &[value, pointer]) => {
                    may_point(function, value) || self.is_drawn(pointer, scene)
                }
                (Op::Ret, &[value]) => may_point(function, value),
                (op, _) if op.signature().is_some() => passes_pointers(function, inst),
                _ => may_point(function, inst.into()),
            },
            _ => true,
        }
    }

    /// Whether the pointer is more than the name of a variable.
    fn is_drawn(&self, pointer: Value, scene: &Scene) -> bool {
        let body = self.study.module.function(self.study.function);
        let is_variable = match pointer {
            Value::Inst(inst) => matches!(body.op(inst), Op::Alloca(..)),
            _ => body.pool().as_global(pointer).is_some(),
        };
        let is_heap = |cell: &Cell| scene.heap.node(cell.node).flags.contains(NodeFlags::HEAP);
        self.study.shows_plain_variables
            || !is_variable
            || scene.graph.values.get(&pointer).is_some_and(is_heap)
    }
}
