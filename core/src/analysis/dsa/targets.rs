//! Who calls whom. The targets of a call through a pointer are the functions in the node that the
//! pointer points to, and that node depends on the calls. So the targets start empty and grow: the
//! phases run again for as long as their graphs show a new one.

use std::hash::Hash;
use std::rc::Rc;

use petgraph::algo::kosaraju_scc;
use petgraph::graph::{DiGraph, NodeIndex};
use petgraph::unionfind::UnionFind;
use rustc_hash::{FxHashMap, FxHashSet};

use super::budget::MOST_TARGETS;
use super::graph::Call;
use super::heap::Heap;
use super::node::{NodeFlags, NodeId};
use super::program::Program;
use super::surroundings::Surroundings;
use crate::analysis::library;
use crate::ir::{Global, Inst, Module};

/// What one call may reach.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Callees {
    /// In the module's order. Some may have no body. The calls through pointers that have one
    /// target in common have all in common.
    pub functions: Rc<[Global]>,
    pub may_be_unknown: bool,
}

impl Callees {
    /// Whether there are too many to clone. The call then meets them in the globals graph.
    pub fn is_wide(&self) -> bool {
        self.functions.len() > MOST_TARGETS
    }

    /// Those that the call has an edge to in the call graph.
    pub fn inlined(&self) -> &[Global] {
        if self.is_wide() { &[] } else { &self.functions }
    }
}

/// One side of a call through a pointer.
#[derive(Clone, Copy)]
enum Party<'a> {
    Call(&'a Call),
    Callee(Global),
}

pub(super) struct Targets {
    callees: FxHashMap<(Global, Inst), Callees>,
    /// The functions that one pointer may hold, as positions in [`Program::address_taken`].
    classes: UnionFind<usize>,
    /// For each call through a pointer that has any target, one of them.
    samples: FxHashMap<(Global, Inst), usize>,
    /// The functions that unseen code may call, with what that makes of their parameters.
    pub outside: FxHashMap<Global, NodeFlags>,
    /// Those of them that it knows by name.
    pub entries: Vec<Global>,
    /// The functions that the library calls back.
    pub callbacks: FxHashSet<Global>,
    /// The targets of wide calls.
    pub widely_called: FxHashSet<Global>,
    /// The strongly connected components of the call graph, callees first.
    pub groups: Vec<Vec<Global>>,
    pub group_of: FxHashMap<Global, usize>,
    /// How often each function's graph is cloned, if at all.
    pub calls_from_other_groups: FxHashMap<Global, usize>,
}

impl Targets {
    /// Knows the direct calls, and the ways into the module.
    pub fn new(module: &Module, program: &Program) -> Self {
        let (mut callees, mut outside) = (FxHashMap::default(), FxHashMap::default());
        for (&function, graph) in &program.graphs {
            let is_exported = !module.header(function).linkage.is_local();
            let replaces_library = library::named(module.name_text(function))
                .is_some_and(|it| it.is_called_by_system());
            if program.main == Some(function) || is_exported && replaces_library {
                outside.insert(function, NodeFlags::EXTERNAL);
            } else if is_exported && program.surroundings == Surroundings::Unknown {
                outside.insert(function, NodeFlags::INCOMPLETE);
            }
            for call in &graph.calls {
                let callee = module
                    .function(function)
                    .callee(call.inst)
                    .filter(|_| !call.is_indirect);
                let known = Callees {
                    functions: callee.into_iter().collect(),
                    may_be_unknown: callee.is_some_and(|it| module.is_replaceable(it)),
                };
                callees.insert((function, call.inst), known);
            }
        }
        Self {
            callees,
            classes: UnionFind::new(program.address_taken.len()),
            samples: FxHashMap::default(),
            entries: program
                .graphs
                .keys()
                .copied()
                .filter(|it| outside.contains_key(it))
                .collect(),
            outside,
            callbacks: FxHashSet::default(),
            widely_called: FxHashSet::default(),
            groups: Vec::new(),
            group_of: FxHashMap::default(),
            calls_from_other_groups: FxHashMap::default(),
        }
    }

    pub fn callees(&self, caller: Global, call: &Call) -> &Callees {
        &self.callees[&(caller, call.inst)]
    }

    pub fn has_unknown_callee(&self) -> bool {
        self.callees.values().any(|callees| callees.may_be_unknown)
    }

    /// Takes in what the graphs show, and says whether any of it is new. If it must `assume_worst`,
    /// every pointer reaches every function whose address is taken, and nothing can be new after that.
    pub fn learn(
        &mut self,
        module: &Module,
        program: &Program,
        heap: &Heap,
        assume_worst: bool,
    ) -> bool {
        let has = |node, flags| heap.node(node).flags.intersects(flags);
        let is_blurred = |node| has(node, NodeFlags::BLURRED);
        // A blurred pointer may then store a function where unseen code finds it.
        let blur_escapes = heap
            .ids()
            .any(|it| is_blurred(it) && has(it, NodeFlags::ESCAPED));
        let has_escaped = |node| {
            assume_worst || has(node, NodeFlags::ESCAPED) || blur_escapes && is_blurred(node)
        };
        let mut has_grown = false;
        for &(function, cell) in &program.address_taken {
            if has_escaped(cell.node)
                && !self.outside.contains_key(&function)
                && program.graphs.contains_key(&function)
            {
                self.outside.insert(function, NodeFlags::EXTERNAL);
                has_grown = true;
            }
        }
        self.join_classes(program, |node, _| {
            Some((!assume_worst).then(|| heap.representative(node)))
        });
        // A blurred pointer may be any blurred function that takes as many arguments as it is called with.
        let arity = |party: Party| match party {
            Party::Call(call) => Some(call.arguments.len()),
            Party::Callee(function) => {
                let ty = module
                    .pool()
                    .signature_type(module.header(function).signature()?);
                (!ty.variadic).then_some(ty.params.len())
            }
        };
        let mut blurred = program
            .address_taken
            .iter()
            .filter(|it| is_blurred(it.1.node));
        let has_variadic = blurred.any(|it| arity(Party::Callee(it.0)).is_none());
        self.join_classes(program, |node, party| {
            is_blurred(node).then(|| arity(party).filter(|_| !has_variadic))
        });

        let mut members = vec![Vec::new(); program.address_taken.len()];
        for (position, &(function, _)) in program.address_taken.iter().enumerate() {
            members[self.classes.find_mut(position)].push(function);
        }
        let members: Vec<Rc<[Global]>> = members.into_iter().map(Rc::from).collect();
        let mut wide_classes = FxHashSet::default();
        for (key, call, pointer) in program.calls_through_pointers() {
            let known = self.callees.entry(key).or_default();
            let before = (known.functions.len(), known.may_be_unknown);
            known.may_be_unknown |= has_escaped(pointer.node);
            if let Some(&sample) = self.samples.get(&key) {
                let class = self.classes.find_mut(sample);
                known.functions = members[class].clone();
                if known.is_wide() && wide_classes.insert(class) {
                    self.widely_called.extend(known.functions.iter());
                }
            }
            if call.is_callback {
                self.callbacks.extend(known.inlined());
            }
            has_grown |= before != (known.functions.len(), known.may_be_unknown);
        }
        has_grown
    }

    /// Joins the functions that have the same `identity`, and gives them to the calls whose pointers
    /// have it too.
    fn join_classes<Id: Eq + Hash>(
        &mut self,
        program: &Program,
        identity: impl Fn(NodeId, Party) -> Option<Id>,
    ) {
        let mut firsts = FxHashMap::default();
        for (position, &(function, cell)) in program.address_taken.iter().enumerate() {
            if let Some(identity) = identity(cell.node, Party::Callee(function)) {
                self.classes
                    .union(*firsts.entry(identity).or_insert(position), position);
            }
        }
        for (key, call, pointer) in program.calls_through_pointers() {
            if let Some(&found) =
                identity(pointer.node, Party::Call(call)).and_then(|it| firsts.get(&it))
            {
                let sample = *self.samples.entry(key).or_insert(found);
                self.classes.union(sample, found);
            }
        }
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
                .flat_map(|call| self.callees(caller, call).inlined());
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
        self.calls_from_other_groups.clear();
        for edge in calls.raw_edges() {
            let (caller, callee) = (calls[edge.source()], calls[edge.target()]);
            if self.group_of[&caller] != self.group_of[&callee] {
                *self.calls_from_other_groups.entry(callee).or_default() += 1;
            }
        }
    }
}
