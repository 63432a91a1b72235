//! The call graph: which function calls which, and which call each other in a circle.

use indexmap::{IndexMap, IndexSet};
use petgraph::algo::kosaraju_scc;
use petgraph::graph::{DiGraph, NodeIndex};
use petgraph::visit::{DfsPostOrder, VisitMap};
use rustc_hash::{FxBuildHasher, FxHashMap, FxHashSet};

use super::{Analyses, ModuleAnalysis};
use crate::ir::{Const, ConstKind, Function, Global, Module, Pool};

/// Globals without repeats, in the order in which they were found.
pub type GlobalSet = IndexSet<Global, FxBuildHasher>;

pub struct CallGraph {
    /// A node for each function, declared or defined, in the module's order. An edge holds how
    /// many direct calls it stands for.
    pub graph: DiGraph<Global, u32>,
    nodes: FxHashMap<Global, NodeIndex>,
    indirect_calls: FxHashMap<Global, u32>,
    address_taken: GlobalSet,
    components: Vec<Vec<Global>>,
    recursive: FxHashSet<Global>,
}

impl ModuleAnalysis for CallGraph {
    fn compute(module: &Module, _: &Analyses) -> Self {
        Self::new(module)
    }
}

impl CallGraph {
    pub fn new(module: &Module) -> Self {
        let mut graph = DiGraph::new();
        let functions = module
            .globals()
            .filter(|&global| module.header(global).signature().is_some());
        let mut calls = Self {
            nodes: functions
                .map(|function| (function, graph.add_node(function)))
                .collect(),
            graph,
            indirect_calls: FxHashMap::default(),
            address_taken: GlobalSet::default(),
            components: Vec::new(),
            recursive: FxHashSet::default(),
        };
        let mut mentions = Mentions::default();
        for global in module.globals() {
            for constant in module.header(global).constants() {
                mentions.add(module.pool(), constant);
            }
            if let Some(body) = module.body(global) {
                calls.add_calls(global, body, &mut mentions);
            }
        }
        calls.address_taken = mentions.globals;
        calls.find_components();
        calls
    }

    /// Whatever the body names other than as a callee goes into `mentions`.
    fn add_calls(&mut self, caller: Global, body: &Function, mentions: &mut Mentions) {
        let mut counts = IndexMap::<NodeIndex, u32, FxBuildHasher>::default();
        for inst in body.all_insts() {
            let callee = body.callee(inst).and_then(|callee| self.node(callee));
            if let Some(callee) = callee {
                *counts.entry(callee).or_default() += 1;
            } else if body.op(inst).signature().is_some() {
                *self.indirect_calls.entry(caller).or_default() += 1;
            }
            let others = &body.operands(inst)[usize::from(callee.is_some())..];
            for constant in others.iter().filter_map(|operand| operand.as_const()) {
                mentions.add(body.pool(), constant);
            }
        }
        for (callee, count) in counts {
            self.graph.add_edge(self.nodes[&caller], callee, count);
        }
    }

    fn find_components(&mut self) {
        for mut nodes in kosaraju_scc(&self.graph) {
            nodes.sort();
            let members: Vec<Global> = nodes.iter().map(|&node| self.graph[node]).collect();
            if nodes.len() > 1 || self.graph.contains_edge(nodes[0], nodes[0]) {
                self.recursive.extend(&members);
            }
            self.components.push(members);
        }
    }

    pub fn node(&self, function: Global) -> Option<NodeIndex> {
        self.nodes.get(&function).copied()
    }

    /// The strongly connected components, each after all those that it calls.
    pub fn components(&self) -> &[Vec<Global>] {
        &self.components
    }

    /// Every function, after those that it calls as far as recursion allows.
    pub fn bottom_up(&self) -> Vec<Global> {
        let mut order = Vec::new();
        let mut search = DfsPostOrder::empty(&self.graph);
        for start in self.graph.node_indices() {
            if !search.discovered.is_visited(&start) {
                search.move_to(start);
                while let Some(node) = search.next(&self.graph) {
                    order.push(self.graph[node]);
                }
            }
        }
        order
    }

    /// Whether direct calls lead from the function back to itself.
    pub fn is_recursive(&self, function: Global) -> bool {
        self.recursive.contains(&function)
    }

    /// Whether anything but a direct call names the function.
    pub fn is_address_taken(&self, function: Global) -> bool {
        self.address_taken.contains(&function)
    }

    /// How many of the function's calls name no function.
    pub fn indirect_calls(&self, function: Global) -> u32 {
        self.indirect_calls.get(&function).copied().unwrap_or(0)
    }
}

/// The globals that a global's header and body name, in calls or otherwise. Metadata does not count.
pub fn references(module: &Module, global: Global) -> GlobalSet {
    let mut mentions = Mentions::default();
    for constant in module.header(global).constants() {
        mentions.add(module.pool(), constant);
    }
    if let Some(body) = module.body(global) {
        let operands = body.all_insts().flat_map(|inst| body.operands(inst));
        for constant in operands.filter_map(|operand| operand.as_const()) {
            mentions.add(module.pool(), constant);
        }
    }
    mentions.globals
}

/// Collects the globals inside constants.
#[derive(Default)]
struct Mentions {
    globals: GlobalSet,
    /// Constants share their parts, so each is opened only once.
    opened: FxHashSet<Const>,
    pending: Vec<Const>,
}

impl Mentions {
    fn add(&mut self, pool: &Pool, constant: Const) {
        self.pending.push(constant);
        while let Some(constant) = self.pending.pop() {
            let parts = pool.const_operands(constant);
            if let ConstKind::Global(global) | ConstKind::BlockAddress(global, _) =
                *pool.const_kind(constant)
            {
                self.globals.insert(global);
            } else if !parts.is_empty() && self.opened.insert(constant) {
                self.pending.extend(parts);
            }
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    const PROGRAM: &str = "
        @table = global [1 x ptr] [ptr @leaf]
        define void @main(ptr %f) { call void @even()  call void %f()  ret void }
        define void @even() { call void @odd()  ret void }
        define void @odd() { call void @even()  call void @leaf()  call void @leaf()  ret void }
        declare void @leaf()";

    #[test]
    fn callees_come_first_and_mutual_recursion_is_one_component() {
        let (module, _) = crate::text::read(PROGRAM).unwrap();
        let [main, even, odd, leaf] =
            ["main", "even", "odd", "leaf"].map(|name| module.find(name).unwrap());
        let calls = CallGraph::new(&module);
        assert_eq!(
            calls.components(),
            [vec![leaf], vec![even, odd], vec![main]]
        );
        assert_eq!(calls.bottom_up(), [leaf, odd, even, main]);
        assert!(calls.is_recursive(odd) && !calls.is_recursive(main));
        assert!(calls.is_address_taken(leaf) && !calls.is_address_taken(even));
        assert_eq!(
            (calls.indirect_calls(main), calls.indirect_calls(odd)),
            (1, 0)
        );
        let [odd, leaf] = [odd, leaf].map(|function| calls.node(function).unwrap());
        assert_eq!(calls.graph[calls.graph.find_edge(odd, leaf).unwrap()], 2);
    }
}
