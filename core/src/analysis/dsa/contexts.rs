//! The targets of a call through a pointer, for each calling context.
//!
//! ```text
//! void each(struct list *l, void (*visit)(struct list *)) { ... visit(l) ... }
//! each(a, remember);
//! each(b, print);
//! ```
//!
//! `visit` may be `remember` or `print`, but `remember` never gets `b`. So Bottom-up leaves such a
//! call *open* in `each`. It is cloned into the callers with the rest of the graph, and is resolved in
//! the first that knows the pointer. As with `targets`, what it finds there grows from round to round.

use rustc_hash::{FxHashMap, FxHashSet};

use super::graph::Call;
use super::heap::{Heap, NodeSet};
use super::node::{Cell, NodeFlags, NodeId};
use super::program::Program;
use super::targets::Targets;
use crate::ir::{Global, Inst};

/// The most calls that one function leaves to its callers.
const MOST_LEFT_OPEN: usize = 8;

/// A call through a pointer, in the function that has it or in a caller of that.
#[derive(Clone)]
pub(super) struct OpenCall {
    /// The function whose instruction it is.
    pub origin: Global,
    /// With the cells of `holder`.
    pub call: Call,
    /// The function whose graph it is in, and the call in that function which leads to it.
    pub holder: Global,
    pub via: Inst,
}

type Context = [(Global, Inst); 2];

impl OpenCall {
    /// A call as it is in its own function.
    pub fn new(function: Global, call: &Call) -> Self {
        Self {
            origin: function,
            call: call.clone(),
            holder: function,
            via: call.inst,
        }
    }

    fn context(&self) -> Context {
        [(self.holder, self.via), (self.origin, self.call.inst)]
    }

    pub fn cells(&self) -> impl Iterator<Item = Option<Cell>> + use<> {
        self.call.roots().into_iter().chain([self.call.pointer])
    }

    /// The same call in a caller, with cells from `copies` in the order of [`Self::cells`].
    pub fn carried_to(
        &self,
        holder: Global,
        via: Inst,
        copies: &mut impl Iterator<Item = Option<Cell>>,
    ) -> Self {
        let mut call = self.call.clone();
        for cell in call
            .arguments
            .iter_mut()
            .chain([&mut call.result, &mut call.pointer])
        {
            *cell = copies.next().flatten();
        }
        Self {
            call,
            holder,
            via,
            ..*self
        }
    }
}

/// What has become of the open calls in one round, for each cycle of the call graph.
#[derive(Default)]
pub(super) struct OpenCalls {
    pub left: FxHashMap<usize, Vec<OpenCall>>,
    pub resolved: FxHashMap<usize, Vec<OpenCall>>,
}

impl OpenCalls {
    pub fn left_by(&self, group: usize) -> &[OpenCall] {
        self.left.get(&group).map_or(&[], Vec::as_slice)
    }

    pub fn cells_left_by(&self, group: usize) -> impl Iterator<Item = Option<Cell>> {
        self.left_by(group).iter().flat_map(OpenCall::cells)
    }

    /// The private nodes that the callers of a group may still merge with others.
    fn interface(
        &self,
        program: &Program,
        targets: &Targets,
        heap: &Heap,
        group: usize,
    ) -> NodeSet {
        let roots = targets.groups[group]
            .iter()
            .flat_map(|it| program.graphs[it].roots());
        heap.private_nodes(
            &Vec::from_iter(roots.chain(self.cells_left_by(group))),
            usize::MAX,
        )
    }

    /// Leaves to a group's callers the calls whose pointers come from them, and gives the others.
    pub fn sort_out(
        &mut self,
        program: &Program,
        targets: &Targets,
        heap: &Heap,
        group: usize,
        calls: Vec<OpenCall>,
    ) -> Vec<OpenCall> {
        let functions = &targets.groups[group];
        // The targets leave no calls open, or else those would multiply.
        let is_only_called_by_name =
            |it: &Global| !targets.outside.contains_key(it) && !program.globals.contains_key(it);
        let may_leave = functions.iter().all(is_only_called_by_name)
            && functions
                .iter()
                .any(|it| targets.calls_from_other_groups.contains_key(it));
        let mut now = calls;
        if may_leave && !now.is_empty() {
            let interface = self.interface(program, targets, heap, group);
            let is_given = |it: &mut OpenCall| {
                it.call
                    .pointer
                    .is_some_and(|it| interface.contains(&heap.representative(it.node)))
            };
            self.left.insert(
                group,
                now.extract_if(.., is_given).take(MOST_LEFT_OPEN).collect(),
            );
        }
        self.resolved.insert(group, now.clone());
        now
    }
}

/// The functions that each call has been found to reach in each context.
#[derive(Default)]
pub(super) struct Contexts {
    pub is_enabled: bool,
    found: FxHashMap<Context, FxHashSet<Global>>,
}

impl Contexts {
    /// Whether the call has a choice of targets, whose graphs are all finished before its function's.
    pub fn opens(&self, targets: &Targets, caller: Global, call: &Call) -> bool {
        let callees = targets.callees(caller, call);
        let is_earlier = |callee| targets.group_of.get(callee) != Some(&targets.group_of[&caller]);
        self.is_enabled
            && callees.inlined().len() > 1
            && !callees.may_be_unknown
            && callees.inlined().iter().all(is_earlier)
    }

    pub fn callees(&self, targets: &Targets, open: &OpenCall) -> Vec<Global> {
        let mut all = targets.callees(open.origin, &open.call).inlined().to_vec();
        all.retain(|callee| {
            self.found
                .get(&open.context())
                .is_some_and(|it| it.contains(callee))
        });
        all
    }

    /// Takes in what the Bottom-up graphs show, and says whether any of it is new.
    pub fn learn(
        &mut self,
        program: &Program,
        targets: &Targets,
        calls: &OpenCalls,
        heap: &Heap,
    ) -> bool {
        let node_of = |function: &Global| -> Option<NodeId> {
            Some(heap.representative(program.globals.get(function)?.node))
        };
        let mut has_grown = false;
        for (&group, resolved) in calls.resolved.iter().filter(|it| !it.1.is_empty()) {
            let interface = calls.interface(program, targets, heap, group);
            for open in resolved {
                let pointer = open.call.pointer.map(|it| heap.representative(it.node));
                let is_incomplete = |node| {
                    interface.contains(&node)
                        || heap
                            .node(node)
                            .flags
                            .intersects(NodeFlags::ESCAPED | NodeFlags::BLURRED)
                };
                let found = self.found.entry(open.context()).or_default();
                for callee in targets.callees(open.origin, &open.call).inlined() {
                    if pointer.is_none_or(is_incomplete) || pointer == node_of(callee) {
                        has_grown |= found.insert(*callee);
                    }
                }
            }
        }
        has_grown
    }
}
