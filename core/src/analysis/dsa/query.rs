//! Questions about the finished graphs: for transformations, and for alias analysis.

use std::ops::Range;

use indexmap::IndexMap;
use rustc_hash::FxBuildHasher;

use super::inlining::{Binding, Meeting};
use super::*;
use crate::analysis::alias::Location;
use crate::ir::semantics::base_and_offset;
use crate::ir::{Inst, Type, Value};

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
        self.program.main.is_some()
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
        self.targets.outside.contains_key(&function) || self.targets.callbacks.contains(&function)
    }

    /// For the nodes of the callee's Bottom-up interface, what each is in the caller at this call.
    pub fn map_call(&self, caller: Global, call: &Call, callee: Global) -> Vec<(NodeId, NodeId)> {
        let (heap, Some(graph)) = (&self.bottom_up, self.program.graphs.get(&callee)) else {
            return Vec::new();
        };
        let meetings =
            Binding::new(&self.module, caller, call).meetings(&graph.roots(), &call.roots());
        let as_pair = |meeting| match meeting {
            Meeting::Directly { formal, actual } => Some((formal, actual)),
            Meeting::InVarargs { area, actual } => {
                Some((heap.node(area.node).links().next()?, actual))
            }
        };
        let mut pending: Vec<(Cell, Cell)> = meetings.into_iter().filter_map(as_pair).collect();
        let mut map: IndexMap<NodeId, NodeId, FxBuildHasher> = IndexMap::default();
        while let Some((inner, outer)) = pending.pop() {
            let (inner, outer) = (heap.resolve(inner), heap.resolve(outer));
            let (original, image) = (heap.node(inner.node), heap.node(outer.node));
            if original.flags.contains(NodeFlags::SHARED)
                || map.insert(inner.node, outer.node).is_some()
            {
                continue;
            }
            for field in &original.fields {
                let offset = image.fold(field.offset - inner.offset + outer.offset);
                let counterpart = image.fields[image.overlapping(offset, offset + 1)].first();
                pending.extend(field.link.zip(counterpart.and_then(|field| field.link)));
            }
        }
        map.into_iter().collect()
    }

    /// Whether two accesses during one call of the function may touch the same byte.
    pub fn may_overlap(&self, function: Global, first: &Location, second: &Location) -> bool {
        let graphs = self.top_down();
        let cell = |location: &Location| graphs.cell_of(function, location.address.base);
        let (Some(one), Some(other)) = (cell(first), cell(second)) else {
            return true;
        };
        let (node, other_node) = (graphs.heap.node(one.node), graphs.heap.node(other.node));
        if is_mystery(node.flags) || is_mystery(other_node.flags) {
            return true;
        }
        if one.node != other.node || node.flags.is_open() {
            return node.flags.is_open() && other_node.flags.is_open();
        }
        match (
            self.bytes_of(node, one, first),
            self.bytes_of(node, other, second),
        ) {
            (Some(one), Some(other)) => one.start < other.end && other.start < one.end,
            _ => true,
        }
    }

    /// The bytes of a node that an access may touch: its own, and all of each field that it meets.
    fn bytes_of(&self, node: &Node, base: Cell, location: &Location) -> Option<Range<i64>> {
        if location.address.terms().next().is_some() {
            return None;
        }
        let (offset, size) = (
            i32::try_from(location.address.offset).ok()?,
            i32::try_from(location.size?).ok()?,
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

    /// Whether a call may touch what the pointer points to. It can reach only what it is passed,
    /// what it returns, what globals reach, and what has escaped.
    pub fn call_may_reach(&self, function: Global, call: Inst, pointer: Value) -> bool {
        let graphs = self.top_down();
        let Some(node) = graphs.node_of(function, pointer) else {
            return true;
        };
        let flags = graphs.flags(node);
        if flags.is_open() || flags.contains(NodeFlags::SHARED) || is_mystery(flags) {
            return true;
        }
        let Some(passed) = self.graph(function).passed.get(&call) else {
            return true;
        };
        let roots = passed.iter().flatten().copied();
        let is_private = |node: &Node| !node.flags.contains(NodeFlags::SHARED);
        let reached = graphs.heap.reachable(roots, MOST_SEARCHED, is_private);
        reached.len() > MOST_SEARCHED || reached.contains(&node)
    }
}

/// Whether nothing is known of where a node's objects come from.
fn is_mystery(flags: NodeFlags) -> bool {
    flags.contains(NodeFlags::UNKNOWN) || !flags.intersects(NodeFlags::STORAGE | NodeFlags::ESCAPED)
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
        let roots = self.dsa.graph(function).roots().into_iter().flatten();
        let is_private = |node: &Node| !node.flags.contains(NodeFlags::SHARED);
        self.heap
            .reachable(roots, usize::MAX, is_private)
            .into_iter()
            .collect()
    }

    pub fn sites(self, node: NodeId) -> Vec<Site> {
        self.heap.sites(node)
    }

    pub fn struct_type(self, node: NodeId) -> Option<Type> {
        self.heap.node(node).layout.map(|layout| layout.ty)
    }
}
