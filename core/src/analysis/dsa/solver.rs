//! Runs the phases, again and again until their graphs show nothing that they did not assume.

use super::causes::Cause;
use super::constants::GlobalCells;
use super::contexts::Contexts;
use super::disguises::Disguises;
use super::events::Phase;
use super::graph::FunctionGraph;
use super::heap::Heap;
use super::inlining::{Inlined, Inliner};
use super::listener::{Listener, Sink};
use super::local;
use super::node::{Cell, NodeFlags};
use super::program::{Program, Purpose};
use super::tags::Tags;
use super::targets::Targets;
use crate::analysis::cache::{Analyses, ModuleAnalysis};
use crate::ir::{Global, Module};

/// How often the phases are repeated, before the worst is assumed.
pub(super) const MOST_ROUNDS: usize = 16;

pub struct Dsa {
    /// The module as it was analysed. A clone shares all that nobody changes.
    pub(super) module: Module,
    pub(super) program: Program,
    pub(super) targets: Targets,
    pub(super) inlined: Inlined,
    purpose: Purpose,
    contexts: Contexts,
    disguises: Disguises,
    pub(super) bottom_up: Heap,
    pub(super) top_down: Heap,
}

impl ModuleAnalysis for Dsa {
    fn compute(module: &Module, _: &Analyses) -> Self {
        Self::new(module)
    }
}

impl Dsa {
    pub fn new(module: &Module) -> Self {
        Self::solve(module, Purpose::Queries)
    }

    /// Coarser, in the ways that [`Purpose::Pools`] names.
    pub fn for_pools(module: &Module) -> Self {
        Self::solve(module, Purpose::Pools)
    }

    fn solve(module: &Module, purpose: Purpose) -> Self {
        let listener = &mut Listener(None);
        let (program, local) = Program::new(module, listener);
        let mut targets = Targets::new(module, &program);
        targets.learn(module, &program, &local, false);
        let mut disguises = Disguises::default();
        let (mut contexts, mut rounds) = (Contexts::default(), 0);
        let (mut bottom_up, mut top_down, inlined) = loop {
            rounds += 1;
            contexts.is_enabled = purpose == Purpose::Queries && rounds <= MOST_ROUNDS;
            targets.find_groups(&program);
            let mut bottom_up = local.clone();
            disguises.unmask(&program, purpose, &mut bottom_up, listener);
            let mut inliner = Inliner {
                module,
                program: &program,
                targets: &targets,
                contexts: &contexts,
                done: Inlined::default(),
                listener,
            };
            inliner.bottom_up(&mut bottom_up);
            let mut top_down = bottom_up.clone();
            inliner.top_down(&mut top_down);
            let (inlined, assume_worst) = (inliner.done, rounds == MOST_ROUNDS);
            let must_repeat = rounds <= MOST_ROUNDS
                && (contexts.learn(&program, &targets, &inlined.open, &bottom_up)
                    | targets.learn(module, &program, &top_down, assume_worst)
                    | disguises.learn(&program, &targets, [&bottom_up, &top_down], assume_worst));
            if !must_repeat {
                break (bottom_up, top_down, inlined);
            }
        };
        top_down.flatten();
        bottom_up.flatten();
        // Only Top-down knows what callers from outside store in the globals.
        for node in bottom_up.ids() {
            if bottom_up.node(node).flags.contains(NodeFlags::SHARED) {
                let flags =
                    (top_down.node(node).flags & NodeFlags::ESCAPED) - bottom_up.node(node).flags;
                if let Some(cause) = top_down
                    .cause(node, Cause::Escape)
                    .filter(|_| !flags.is_empty())
                {
                    bottom_up.begin(cause);
                    bottom_up.mark(Cell::at(node, 0), flags);
                }
            }
        }
        Self {
            module: module.clone(),
            program,
            targets,
            inlined,
            purpose,
            contexts,
            disguises,
            bottom_up,
            top_down,
        }
    }

    /// Builds one function's Local graph, with no other function's and no initializer in it.
    pub fn replay_local(
        module: &Module,
        function: Global,
        sink: &mut dyn Sink,
    ) -> (Heap, FunctionGraph) {
        let (mut heap, mut globals) = (Heap::default(), GlobalCells::default());
        let graph = local::build(
            module,
            function,
            &Tags::new(module),
            &mut heap,
            &mut globals,
            &mut Listener(Some(sink)),
        );
        (heap, graph)
    }

    /// Does the last round again up to the end of a phase, telling the sink and noting reasons.
    pub fn replay(&self, last: Phase, sink: &mut dyn Sink) -> Heap {
        let (module, targets, listener) = (&self.module, &self.targets, &mut Listener(Some(sink)));
        let (program, mut heap) = Program::new(module, listener);
        if last != Phase::Local {
            self.disguises
                .unmask(&program, self.purpose, &mut heap, listener);
        }
        let mut inliner = Inliner {
            module,
            program: &program,
            targets,
            contexts: &self.contexts,
            done: Inlined::default(),
            listener,
        };
        if last != Phase::Local {
            inliner.bottom_up(&mut heap);
        }
        if last == Phase::TopDown {
            inliner.top_down(&mut heap);
        }
        heap
    }
}
