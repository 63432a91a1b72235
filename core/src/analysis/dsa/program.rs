//! The Local phase for a whole module: the globals' initializers, and then each function.

use indexmap::IndexMap;
use rustc_hash::FxBuildHasher;

use super::constants::{Constants, GlobalCells};
use super::events::Action;
use super::graph::{Call, FunctionGraph};
use super::heap::Heap;
use super::listener::Listener;
use super::local;
use super::node::{Cell, NodeFlags};
use super::surroundings::Surroundings;
use super::tags::Tags;
use crate::analysis::library;
use crate::ir::{Global, GlobalKind, Inst, Linkage, Module};

#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Purpose {
    /// To look at, and to answer alias queries.
    Queries,
    /// An object must be in one node, and a function's graph must have all that its calls do. So
    /// blurred nodes are merged, and no call is left to the callers.
    Pools,
}

/// What the Local phase finds, apart from the nodes.
pub(super) struct Program {
    /// In the module's order.
    pub graphs: IndexMap<Global, FunctionGraph, FxBuildHasher>,
    pub globals: GlobalCells,
    /// The functions that something points to, in the module's order.
    pub address_taken: Vec<(Global, Cell)>,
    pub main: Option<Global>,
    pub surroundings: Surroundings,
    /// In instructions.
    pub size: usize,
}

impl Program {
    pub fn new(module: &Module, listener: &mut Listener) -> (Self, Heap) {
        let (mut heap, mut globals) = (Heap::default(), GlobalCells::default());
        for global in module.globals() {
            listener.begin(&mut heap, global, Action::Initializer);
            let constants = Constants {
                module,
                heap: &mut heap,
                globals: &mut globals,
            };
            initialize(constants, global);
        }
        let (mut graphs, tags) = (IndexMap::default(), Tags::new(module));
        for (function, _) in module.functions() {
            let graph = local::build(module, function, &tags, &mut heap, &mut globals, listener);
            let called = graph.calls.iter().filter_map(|call| call.pointer);
            for cell in called.chain(graph.offsets.iter().map(|&(.., number)| number)) {
                heap.mark(cell, NodeFlags::WATCHED);
            }
            graphs.insert(function, graph);
        }

        let surroundings = Surroundings::of(module, globals.keys().copied());
        let mut address_taken = Vec::new();
        for global in module.globals() {
            listener.begin(&mut heap, global, Action::Initializer);
            match (globals.get(&global), module.header(global).signature()) {
                (Some(&cell), Some(_)) => address_taken.push((global, cell)),
                (Some(&cell), None) => heap.mark(cell, exposure(module, global, surroundings)),
                (None, _) => {}
            }
        }
        let bodies = module.functions().map(|(_, body)| body);
        let program = Self {
            main: module.find("main").filter(|main| graphs.contains_key(main)),
            size: bodies.map(|body| body.all_insts().count()).sum(),
            graphs,
            globals,
            address_taken,
            surroundings,
        };
        (program, heap)
    }

    /// Each with its function and instruction, and where its pointer points.
    pub fn calls_through_pointers(&self) -> impl Iterator<Item = ((Global, Inst), &Call, Cell)> {
        self.graphs.iter().flat_map(|(&caller, graph)| {
            let calls = graph.calls.iter();
            calls.filter_map(move |call| Some(((caller, call.inst), call, call.pointer?)))
        })
    }

    /// What a caller outside the module shares with a function. The numbers that `main` gets and
    /// gives are no addresses.
    pub fn roots_for_outside(&self, module: &Module, graph: &FunctionGraph) -> Vec<Option<Cell>> {
        if Some(graph.function) != self.main {
            return graph.roots();
        }
        let body = module.function(graph.function);
        let pointers = (body.args()).filter(|&arg| module.pool().is_pointer(body.type_of(arg)));
        pointers
            .map(|arg| graph.parameters[arg.position()])
            .collect()
    }
}

/// Puts a global into the globals graph, with what it holds when the program starts.
fn initialize(mut constants: Constants, global: Global) {
    match constants.module.header(global).kind {
        GlobalKind::Function { ref extras, .. } => {
            for &(_, personality) in extras {
                if let Some(cell) = constants.cell(personality) {
                    constants.heap.mark(cell, NodeFlags::EXTERNAL);
                }
            }
        }
        GlobalKind::Variable {
            initializer: Some(initializer),
            ..
        } => {
            let cell = constants.global(global);
            constants.initialize(cell, initializer);
        }
        GlobalKind::Alias { target: other, .. }
        | GlobalKind::IFunc {
            resolver: other, ..
        } => {
            let cell = constants.global(global);
            if let Some(other) = constants.cell(other) {
                constants.heap.merge(cell, other);
            }
        }
        _ => {}
    }
}

/// How code outside the module can get at a global that is no function.
pub(super) fn exposure(module: &Module, global: Global, surroundings: Surroundings) -> NodeFlags {
    let header = module.header(global);
    let is_exported = !header.linkage.is_local();
    let is_own = match header.kind {
        // The loader reads lists such as `llvm.global_ctors`, and sections such as `.init_array`.
        GlobalKind::Variable { initializer, .. } => {
            initializer.is_some()
                && header.clauses.is_empty()
                && !matches!(
                    header.linkage,
                    Linkage::Appending | Linkage::AvailableExternally
                )
                && !(is_exported && library::uses_variable(module.name_text(global)))
        }
        GlobalKind::Alias { .. } => true,
        _ => false,
    };
    if !is_own {
        NodeFlags::EXTERNAL
    } else if is_exported && surroundings == Surroundings::Unknown {
        NodeFlags::INCOMPLETE
    } else {
        NodeFlags::empty()
    }
}
