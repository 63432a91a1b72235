//! Helpers that take any memory, such as a wrapper around `free`.
//!
//! ```text
//! void release(void *p) { free(p); }
//! release(state); release(state->buffer);
//! ```
//!
//! Top-down merges all that a parameter is given. That is harmless for clones. But a node of the globals
//! graph is never cloned, so `state` would be merged with the buffer for every function, and collapse.
//! Such a parameter is left out of Top-down. Its node then may be anything, which costs only the helper.

use super::contexts::OpenCall;
use super::graph::FunctionGraph;
use super::heap::Heap;
use super::node::{Cell, NodeFlags};

const MOST_SEARCHED: usize = 16;

/// The positions of the parameters to leave out, given all calls of the function.
pub fn parameters_for_anything(
    heap: &Heap,
    callee: &FunctionGraph,
    calls: &[OpenCall],
) -> Vec<usize> {
    let has = |cell: Cell, flags| heap.node(cell.node).flags.intersects(flags);
    let would_harm = |position: usize| {
        let given = Vec::from_iter(
            calls
                .iter()
                .filter_map(|it| *it.call.arguments.get(position)?),
        );
        let shape = |&cell: &Cell| {
            let layout = heap.node(cell.node).layout;
            layout.map(|it| (it.ty, heap.resolve(cell).offset - it.offset))
        };
        given.iter().any(|&it| has(it, NodeFlags::ANYTHING))
            || given.iter().any(|&it| has(it, NodeFlags::SHARED))
                && given.iter().any(|it| shape(it) != shape(&given[0]))
    };
    let is_wanted = |&position: &usize| {
        callee.parameters[position].is_some_and(|it| holds_no_pointer(heap, it))
            && would_harm(position)
    };
    (0..callee.parameters.len()).filter(is_wanted).collect()
}

fn holds_no_pointer(heap: &Heap, parameter: Cell) -> bool {
    let nodes = heap.reachable([parameter], MOST_SEARCHED, |_| true);
    let flags = Vec::from_iter(nodes.iter().map(|&it| heap.node(it).flags));
    nodes.len() <= MOST_SEARCHED
        && flags
            .iter()
            .all(|it| !it.intersects(NodeFlags::SHARED | NodeFlags::WATCHED))
        && flags[1..]
            .iter()
            .all(|it| !it.contains(NodeFlags::POINTED_TO))
        && heap
            .node(parameter.node)
            .links()
            .all(|it| heap.representative(it.node) != nodes[0])
}
