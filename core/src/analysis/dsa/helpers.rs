//! Helpers that take or give any memory, such as the wrappers around `malloc` and `free`.
//!
//! ```text
//! state = allocate(sizeof *state); state->buffer = allocate(100);
//! release(state->buffer); release(state);
//! ```
//!
//! Top-down merges all that a parameter is given, and all that the callers make of the result. That is harmless for
//! clones. But a node of the globals graph is never cloned. If `state` is one or leads to one, that would be merged with
//! the buffer for every function, and collapse. So such a parameter or result is left out of Top-down.

use super::contexts::OpenCall;
use super::graph::FunctionGraph;
use super::heap::Heap;
use super::node::{Cell, NodeFlags};

const MOST_SEARCHED: usize = 16;

/// The positions of the parameters to leave out, given all calls of the function. Their nodes then may be anything,
/// which costs only the helper.
pub fn parameters_for_anything(
    heap: &Heap,
    callee: &FunctionGraph,
    calls: &[OpenCall],
) -> Vec<usize> {
    let would_harm = |position: usize| {
        let given = Vec::from_iter(
            calls
                .iter()
                .filter_map(|it| *it.call.arguments.get(position)?),
        );
        let is_anything = |it: &Cell| heap.node(it.node).flags.contains(NodeFlags::ANYTHING);
        given.iter().any(is_anything)
            || differ_in_shape(heap, &given) && may_lead_to_global(heap, &given)
    };
    let is_wanted = |&position: &usize| {
        callee.parameters[position].is_some_and(|it| holds_no_pointer(heap, it))
            && would_harm(position)
    };
    (0..callee.parameters.len()).filter(is_wanted).collect()
}

/// Whether to leave the result out. That costs nothing: the function has returned before a caller can touch it.
pub fn has_unrelated_results(heap: &Heap, callee: &FunctionGraph, calls: &[OpenCall]) -> bool {
    let results = Vec::from_iter(calls.iter().filter_map(|it| it.call.result));
    let is_on_heap = |it: Cell| heap.node(it.node).flags.contains(NodeFlags::HEAP);
    callee.result.is_some_and(is_on_heap)
        && results.len() > 1
        && (differ_in_shape(heap, &results) || may_lead_to_global(heap, &results))
}

fn differ_in_shape(heap: &Heap, cells: &[Cell]) -> bool {
    let shape = |&cell: &Cell| {
        let layout = heap.node(cell.node).layout;
        layout.map(|it| (it.ty, heap.resolve(cell).offset - it.offset))
    };
    cells.iter().any(|it| shape(it) != shape(&cells[0]))
}

fn may_lead_to_global(heap: &Heap, cells: &[Cell]) -> bool {
    cells.iter().any(|&cell| {
        let nodes = heap.reachable([cell], MOST_SEARCHED, |_| true);
        nodes.len() > MOST_SEARCHED
            || (nodes.iter()).any(|&it| heap.node(it).flags.contains(NodeFlags::SHARED))
    })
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
