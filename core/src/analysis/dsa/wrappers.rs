//! Allocation wrappers in a cycle of calls.
//!
//! ```text
//! void *xmalloc(size_t size) { void *p = malloc(size); if (!p) collect(); return p; }
//! ```
//!
//! If `collect` leads back to `xmalloc`, the two share one graph with all their callers in the cycle,
//! and every object would be in one node. But the result has nothing to do with the cycle. Such a
//! *fresh* result is cloned for each call, as if the cycle were not there.

use rustc_hash::FxHashSet;

use super::graph::{Call, FunctionGraph};
use super::heap::Heap;
use super::node::NodeFlags;
use crate::ir::Global;

/// The most nodes in a fresh result, and the most that are searched for a way to one of them.
const MOST_NODES: usize = 8;
const MOST_SEARCHED: usize = 400;

/// Whether no call that is still to be inlined, and no caller, can change what the result leads to.
/// `waits_for` gives the callees of a call that are not inlined yet.
pub fn has_fresh_result(
    heap: &Heap,
    graph: &FunctionGraph,
    fresh: &FxHashSet<Global>,
    waits_for: impl Fn(&Call) -> Vec<Global>,
) -> bool {
    let returned = heap.private_nodes(&[graph.result], MOST_NODES);
    let is_on_heap = returned
        .first()
        .is_some_and(|&it| heap.node(it).flags.contains(NodeFlags::HEAP));
    if !is_on_heap || returned.len() > MOST_NODES {
        return false;
    }
    let mut others = graph.roots();
    others.pop();
    for call in &graph.calls {
        let callees = waits_for(call);
        if !callees.is_empty() {
            others.extend(call.arguments.iter().chain([&call.pointer]));
        }
        if !callees.iter().all(|it| fresh.contains(it)) {
            others.push(call.result);
        }
    }
    let entangled = heap.private_nodes(&others, MOST_SEARCHED);
    entangled.len() <= MOST_SEARCHED && entangled.is_disjoint(&returned)
}
