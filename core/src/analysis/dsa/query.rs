//! Questions about the finished graphs: for transformations, and for alias analysis.

use std::ops::Range;

use super::graph::{Call, FunctionGraph};
use super::heap::Heap;
use super::node::{Cell, ENDLESS, Field, FieldFlags, Node, NodeFlags, NodeId};
use super::program::exposure;
use super::solver::Dsa;
use super::surroundings::Surroundings;
use super::targets::Callees;
use crate::analysis::oracle::{Bytes, Oracle};
use crate::ir::semantics::base_and_offset;
use crate::ir::{Global, Inst, Type, Value};

/// How many nodes are searched for what a call can reach.
const MOST_SEARCHED: usize = 200;

/// The graphs of all functions after one phase.
#[derive(Clone, Copy)]
pub struct Graphs<'a> {
    dsa: &'a Dsa,
    pub heap: &'a Heap,
}

impl Dsa {
    pub fn is_whole_program(&self) -> bool {
        self.program.surroundings != Surroundings::Unknown
    }

    /// The functions and variables that code outside the module knows by name.
    pub fn named_outside(&self) -> impl Iterator<Item = Global> {
        let is_exposed = |&global: &Global| {
            self.module.header(global).signature().is_none()
                && !exposure(&self.module, global, self.program.surroundings).is_empty()
        };
        self.module
            .globals()
            .filter(is_exposed)
            .chain(self.targets.entries.iter().copied())
    }

    pub fn has_main(&self) -> bool {
        self.program.main.is_some()
    }

    /// Whether code that the analysis cannot see may call the function from another thread.
    pub fn may_start_thread(&self, function: Global) -> bool {
        self.program.surroundings != Surroundings::Described
            && self.targets.outside.contains_key(&function)
            && Some(function) != self.program.main
    }

    /// Each graph holds what its function and that one's callees do, whoever calls it.
    pub fn bottom_up(&self) -> Graphs<'_> {
        Graphs {
            dsa: self,
            heap: &self.bottom_up,
        }
    }

    /// Each graph also holds what all callers pass.
    pub fn top_down(&self) -> Graphs<'_> {
        Graphs {
            dsa: self,
            heap: &self.top_down,
        }
    }

    /// The cycles of the call graph, callees first. The functions of one share their graph.
    pub fn groups(&self) -> &[Vec<Global>] {
        &self.targets.groups
    }

    pub fn group_of(&self, function: Global) -> usize {
        self.targets.group_of[&function]
    }

    pub fn graph(&self, function: Global) -> &FunctionGraph {
        &self.program.graphs[&function]
    }

    pub fn calls(&self, function: Global) -> &[Call] {
        &self.graph(function).calls
    }

    pub fn callees(&self, caller: Global, call: &Call) -> &Callees {
        self.targets.callees(caller, call)
    }

    /// Whether the function has callers that cannot be changed.
    pub fn is_called_from_outside(&self, function: Global) -> bool {
        let targets = &self.targets;
        targets.outside.contains_key(&function)
            || targets.callbacks.contains(&function)
            || targets.widely_called.contains(&function)
    }

    /// Whether it is one of the many targets of some call. See [`Callees::is_wide`].
    pub fn is_widely_called(&self, function: Global) -> bool {
        self.targets.widely_called.contains(&function)
    }

    /// What a node of the callee's Bottom-up interface is in the caller, at this call.
    pub fn map_node(
        &self,
        (caller, call): (Global, Inst),
        callee: Global,
        node: NodeId,
    ) -> Option<NodeId> {
        let clones = self.inlined.clones.get(&(caller, call, callee));
        let is_recursive = self.group_of(caller) == self.group_of(callee);
        let copy = clones.and_then(|it| it.copy_of(node));
        Some(
            self.bottom_up
                .representative(copy.or(is_recursive.then_some(node))?),
        )
    }

    /// Whether Bottom-up leaves the call for the function's callers to resolve.
    pub fn leaves_open(&self, function: Global, call: Inst) -> bool {
        let left = self.inlined.open.left_by(self.group_of(function));
        left.iter()
            .any(|it| (it.origin, it.call.inst) == (function, call))
    }

    /// What the callers of a function get a copy of.
    pub fn roots(&self, function: Global) -> Vec<Option<Cell>> {
        let open = self.inlined.open.cells_left_by(self.group_of(function));
        self.graph(function)
            .roots()
            .into_iter()
            .chain(open)
            .collect()
    }

    /// The bytes of a node that an access may touch: its own, and all of each field that it meets.
    fn bytes_of(&self, node: &Node, base: Cell, (address, size): Bytes) -> Option<Range<i64>> {
        let end_of = |field: &Field| match field.flags.contains(FieldFlags::RUNS_ON) {
            true => ENDLESS,
            false => field.end(),
        };
        if base.is_in_array {
            let array = node.field_at(base.offset)?;
            let wraps = node.stride != 0 && end_of(array) > node.stride;
            return (!wraps).then(|| array.offset..end_of(array));
        } else if address.terms().next().is_some() {
            return None;
        }
        let (offset, size) = (
            i32::try_from(address.offset).ok()?,
            i32::try_from(size?).ok()?,
        );
        let start = node.fold(base.offset + i64::from(offset));
        let end = start + i64::from(size);
        if node.stride != 0 && end > node.stride {
            return None;
        }
        let fields = node.fields[node.overlapping(start, end)].iter();
        Some(fields.fold(start..end, |bytes, field| {
            bytes.start.min(field.offset)..bytes.end.max(field.end())
        }))
    }
}

impl Oracle for Dsa {
    fn may_overlap(&self, function: Global, first: Bytes, second: Bytes) -> bool {
        let graphs = self.top_down();
        let cell = |(address, _): Bytes| graphs.cell_of(function, address.base);
        let (Some(one), Some(other)) = (cell(first), cell(second)) else {
            return true;
        };
        let (node, other_node) = (graphs.heap.node(one.node), graphs.heap.node(other.node));
        if is_mystery(node.flags) || is_mystery(other_node.flags) {
            return true;
        }
        if one.node != other.node || node.flags.is_vague() {
            return node.flags.is_vague() && other_node.flags.is_vague();
        }
        match (
            self.bytes_of(node, one, first),
            self.bytes_of(node, other, second),
        ) {
            (Some(one), Some(other)) => one.start < other.end && other.start < one.end,
            _ => true,
        }
    }

    /// A call can reach only what it is passed,
    /// what it returns, what globals reach, and what has escaped.
    fn call_may_reach(&self, function: Global, call: Inst, pointer: Value) -> bool {
        let graphs = self.top_down();
        let Some(node) = graphs.node_of(function, pointer) else {
            return true;
        };
        let flags = graphs.flags(node);
        if flags.is_vague() || flags.contains(NodeFlags::SHARED) || is_mystery(flags) {
            return true;
        }
        let Some(passed) = self.graph(function).passed.get(&call) else {
            return true;
        };
        let reached = graphs.heap.private_nodes(passed, MOST_SEARCHED);
        reached.len() > MOST_SEARCHED || reached.contains(&node)
    }
}

/// Whether nothing is known of where a node's objects come from.
fn is_mystery(flags: NodeFlags) -> bool {
    flags.intersects(NodeFlags::UNKNOWN | NodeFlags::ANYTHING)
        || !flags.intersects(NodeFlags::STORAGE | NodeFlags::ESCAPED)
}

impl Graphs<'_> {
    pub fn cell_of(self, function: Global, value: Value) -> Option<Cell> {
        let program = &self.dsa.program;
        let of_global = || {
            let (global, offset) = base_and_offset(self.dsa.module.pool(), value.as_const()?)?;
            Some(
                program
                    .globals
                    .get(&global)?
                    .plus(i32::try_from(offset).ok()?.into()),
            )
        };
        let cell = program
            .graphs
            .get(&function)?
            .values
            .get(&value)
            .copied()
            .or_else(of_global)?;
        Some(self.heap.resolve(cell))
    }

    pub fn node_of(self, function: Global, value: impl Into<Value>) -> Option<NodeId> {
        Some(self.cell_of(function, value.into())?.node)
    }

    pub fn flags(self, node: NodeId) -> NodeFlags {
        self.heap.node(node).flags
    }

    /// The nodes outside the globals graph that the function's callers can reach.
    pub fn interface(self, function: Global) -> Vec<NodeId> {
        let roots = self.dsa.roots(function);
        Vec::from_iter(self.heap.private_nodes(&roots, usize::MAX))
    }

    pub fn struct_type(self, node: NodeId) -> Option<Type> {
        self.heap.node(node).layout.map(|layout| layout.ty)
    }
}
