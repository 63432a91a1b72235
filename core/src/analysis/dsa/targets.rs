//! Who calls whom. The targets of a call through a pointer are the functions in the node that the
//! pointer points to, and that node depends on the calls. So the targets start empty and grow: the
//! phases run again for as long as their graphs show a new one.

use petgraph::algo::kosaraju_scc;
use petgraph::graph::{DiGraph, NodeIndex};
use rustc_hash::{FxHashMap, FxHashSet};

use super::local::Call;
use super::{Heap, NodeFlags, NodeId, Program};
use crate::ir::{Global, Inst, Module};

/// What one call may reach.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Callees {
    /// In the module's order. Some may have no body.
    pub functions: Vec<Global>,
    pub may_be_unknown: bool,
}

#[derive(Default)]
pub(super) struct Targets {
    callees: FxHashMap<(Global, Inst), Callees>,
    /// The functions that unseen code may call, with what that makes of their parameters.
    pub outside: FxHashMap<Global, NodeFlags>,
    /// The functions that the library calls back.
    pub callbacks: FxHashSet<Global>,
    /// The strongly connected components of the call graph, callees first.
    pub groups: Vec<Vec<Global>>,
    pub group_of: FxHashMap<Global, usize>,
}

impl Targets {
    /// Knows the direct calls, and the ways into the module.
    pub fn new(module: &Module, program: &Program) -> Self {
        let mut targets = Self::default();
        for (&function, graph) in &program.graphs {
            if program.main == Some(function) {
                targets.outside.insert(function, NodeFlags::EXTERNAL);
            } else if program.main.is_none() && !module.header(function).linkage.is_local() {
                targets.outside.insert(function, NodeFlags::INCOMPLETE);
            }
            for call in &graph.calls {
                let callee = module
                    .function(function)
                    .callee(call.inst)
                    .filter(|_| !call.is_indirect);
                let may_be_replaced =
                    |callee| program.main.is_none() && module.is_replaceable(callee);
                let callees = Callees {
                    functions: callee.into_iter().collect(),
                    may_be_unknown: callee.is_some_and(may_be_replaced),
                };
                targets.callees.insert((function, call.inst), callees);
            }
        }
        targets
    }

    pub fn callees(&self, caller: Global, call: &Call) -> &Callees {
        &self.callees[&(caller, call.inst)]
    }

    /// Takes in what the graphs show, and says whether any of it is new. If it must `assume_worst`,
    /// every pointer reaches every function whose address is taken, and nothing can be new after that.
    pub fn learn(&mut self, program: &Program, heap: &Heap, assume_worst: bool) -> bool {
        let mut has_grown = false;
        let mut in_node: FxHashMap<NodeId, Vec<usize>> = FxHashMap::default();
        for (position, &(function, cell)) in program.address_taken.iter().enumerate() {
            in_node
                .entry(heap.representative(cell.node))
                .or_default()
                .push(position);
            let is_exposed =
                assume_worst || heap.node(cell.node).flags.intersects(NodeFlags::ESCAPED);
            if is_exposed
                && !self.outside.contains_key(&function)
                && program.graphs.contains_key(&function)
            {
                self.outside.insert(function, NodeFlags::EXTERNAL);
                has_grown = true;
            }
        }
        for (&caller, graph) in &program.graphs {
            for call in &graph.calls {
                let Some(pointer) = call.pointer else {
                    continue;
                };
                let known = self.callees.entry((caller, call.inst)).or_default();
                let mut functions: FxHashSet<Global> = known.functions.iter().copied().collect();
                let found = in_node
                    .get(&heap.representative(pointer.node))
                    .into_iter()
                    .flatten();
                functions.extend(found.map(|&position| program.address_taken[position].0));
                if assume_worst || functions.len() > known.functions.len() {
                    let all = program.address_taken.iter().map(|&(function, _)| function);
                    known.functions = all
                        .filter(|function| assume_worst || functions.contains(function))
                        .collect();
                    has_grown = true;
                }
                if !known.may_be_unknown
                    && (assume_worst
                        || heap.node(pointer.node).flags.intersects(NodeFlags::ESCAPED))
                {
                    known.may_be_unknown = true;
                    has_grown = true;
                }
                if call.is_callback {
                    self.callbacks.extend(&known.functions);
                }
            }
        }
        has_grown
    }

    pub fn find_groups(&mut self, program: &Program) {
        let mut calls = DiGraph::<Global, ()>::new();
        for &function in program.graphs.keys() {
            calls.add_node(function);
        }
        for (from, (&caller, graph)) in program.graphs.iter().enumerate() {
            let callees = graph
                .calls
                .iter()
                .flat_map(|call| &self.callees(caller, call).functions);
            for to in callees.filter_map(|callee| program.graphs.get_index_of(callee)) {
                calls.add_edge(NodeIndex::new(from), NodeIndex::new(to), ());
            }
        }
        self.groups.clear();
        for mut group in kosaraju_scc(&calls) {
            group.sort();
            let functions: Vec<Global> = group.into_iter().map(|index| calls[index]).collect();
            self.group_of.extend(
                functions
                    .iter()
                    .map(|&function| (function, self.groups.len())),
            );
            self.groups.push(functions);
        }
    }
}
