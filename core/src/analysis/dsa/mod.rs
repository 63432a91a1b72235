//! Data Structure Analysis (Lattner, Lenharth and Adve, PLDI 2007): which memory objects may each
//! pointer reach, and how do those point to each other?
//!
//! The answer is a graph for each function. A node stands for a set of objects, and has an edge for
//! each field that holds a pointer. Three choices make it both fast and sharp:
//!
//! - **Unification.** A field has one edge. Two things that it may point to become one node (`heap`).
//! - **Field sensitivity.** Fields are told apart by byte offset and stride (`memory`).
//! - **Heap cloning.** Each call gets its own copy of the callee's graph (`inlining`).
//!
//! The phases are Local (`local`), Bottom-up and Top-down (`inlining`). `query` reads the result.

mod carriers;
mod events;
mod heap;
mod inlining;
mod library;
mod local;
mod memory;
mod node;
mod notes;
mod query;
mod targets;
#[cfg(test)]
mod tests;

use indexmap::IndexMap;
use rustc_hash::FxBuildHasher;

pub use events::{Action, Event, Phase, Scene, Sink};
pub use heap::{Heap, NodeSet};
pub use library::{Effect, effects as library_effects};
pub use local::{Call, FunctionGraph};
pub use node::{Cell, ENDLESS, Field, Node, NodeFlags, NodeId};
pub use notes::{Note, Site};
pub use targets::Callees;

use super::{Analyses, ModuleAnalysis};
use crate::ir::{Global, GlobalKind, Linkage, Module};
use events::Listener;
use inlining::Inliner;
use memory::{Constants, GlobalCells};
use targets::Targets;

/// How often the phases are repeated for new targets of calls, before the worst is assumed.
const MOST_ROUNDS: usize = 12;

pub struct Dsa {
    /// The module as it was analysed. A clone shares all that nobody changes.
    module: Module,
    program: Program,
    targets: Targets,
    bottom_up: Heap,
    top_down: Heap,
}

impl ModuleAnalysis for Dsa {
    fn compute(module: &Module, _: &Analyses) -> Self {
        Self::new(module)
    }
}

impl Dsa {
    pub fn new(module: &Module) -> Self {
        let listener = &mut Listener(None);
        let (program, local) = Program::new(module, listener);
        let mut targets = Targets::new(module, &program);
        targets.learn(&program, &local, false);
        let mut rounds = 0;
        let (mut bottom_up, mut top_down) = loop {
            rounds += 1;
            targets.find_groups(&program);
            let mut inliner = Inliner {
                module,
                program: &program,
                targets: &targets,
                listener,
            };
            let mut bottom_up = local.clone();
            inliner.bottom_up(&mut bottom_up);
            let mut top_down = bottom_up.clone();
            inliner.top_down(&mut top_down);
            if rounds > MOST_ROUNDS || !targets.learn(&program, &top_down, rounds == MOST_ROUNDS) {
                break (bottom_up, top_down);
            }
        };
        top_down.flatten();
        bottom_up.flatten();
        // Only Top-down knows what callers from outside store in the globals.
        for node in bottom_up.ids() {
            if bottom_up.node(node).flags.contains(NodeFlags::SHARED) {
                bottom_up.mark(
                    Cell { node, offset: 0 },
                    top_down.node(node).flags & NodeFlags::ESCAPED,
                );
            }
        }
        Self {
            module: module.clone(),
            program,
            targets,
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
        let mut inliner = Inliner {
            module,
            program: &program,
            targets,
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

/// What the Local phase finds in a whole module, apart from the nodes.
struct Program {
    /// In the module's order.
    graphs: IndexMap<Global, FunctionGraph, FxBuildHasher>,
    globals: GlobalCells,
    /// The functions that something points to, in the module's order.
    address_taken: Vec<(Global, Cell)>,
    /// With this, the module is the whole program.
    main: Option<Global>,
}

impl Program {
    fn new(module: &Module, listener: &mut Listener) -> (Self, Heap) {
        let (mut heap, mut globals) = (Heap::default(), GlobalCells::default());
        let main = module
            .find("main")
            .filter(|&main| module.body(main).is_some());
        for global in module.globals() {
            listener.begin(&mut heap, global, Action::Initializer);
            let constants = Constants {
                module,
                heap: &mut heap,
                globals: &mut globals,
            };
            initialize(constants, global, main.is_some());
        }
        let build = |(function, _)| {
            (
                function,
                local::build(module, function, &mut heap, &mut globals, listener),
            )
        };
        let graphs = module.functions().map(build).collect();
        let functions = module
            .globals()
            .filter(|&global| module.header(global).signature().is_some());
        let address_taken = functions
            .filter_map(|function| Some((function, *globals.get(&function)?)))
            .collect();
        (
            Self {
                graphs,
                globals,
                address_taken,
                main,
            },
            heap,
        )
    }
}

/// Puts a global into the globals graph, with what it holds when the program starts.
fn initialize(mut constants: Constants, global: Global, is_whole_program: bool) {
    let header = constants.module.header(global);
    if let GlobalKind::Function { extras, .. } = &header.kind {
        for &(_, personality) in extras {
            if let Some(cell) = constants.cell(personality) {
                constants.heap.mark(cell, NodeFlags::EXTERNAL);
            }
        }
        return;
    }
    let cell = constants.global(global);
    let is_defined_here = match header.kind {
        GlobalKind::Variable {
            initializer: Some(initializer),
            ..
        } => {
            constants.store(cell, initializer);
            // The loader reads lists such as `llvm.global_ctors`, and sections such as `.init_array`.
            !matches!(
                header.linkage,
                Linkage::Appending | Linkage::AvailableExternally
            ) && header.clauses.is_empty()
        }
        GlobalKind::Alias { target: other, .. }
        | GlobalKind::IFunc {
            resolver: other, ..
        } => {
            if let Some(other) = constants.cell(other) {
                constants.heap.merge(cell, other);
            }
            matches!(header.kind, GlobalKind::Alias { .. })
        }
        _ => false,
    };
    if !is_defined_here {
        constants.heap.mark(cell, NodeFlags::EXTERNAL);
    } else if !is_whole_program && !header.linkage.is_local() {
        constants.heap.mark(cell, NodeFlags::INCOMPLETE);
    }
}
