//! What keeps time and memory in proportion to the program.
//!
//! A graph can double with each level of calls. So one that would cost too much to clone moves to
//! the globals graph, where its callers share it. That loses precision, and never soundness.

use super::heap::Heap;
use super::node::{Cell, NodeFlags};

/// The most targets that are cloned for one call through a pointer.
pub const MOST_TARGETS: usize = 32;

/// The most nodes that are cloned for one call.
const MOST_CLONED: usize = 400;

/// The most heap nodes among them. Each may cost the function a parameter for its pool.
const MOST_ON_HEAP: usize = 48;

/// The nodes and fields that one phase may clone, for any program and for each instruction.
const BASE_ALLOWANCE: usize = 100_000;
const ALLOWANCE_PER_INSTRUCTION: usize = 20;

/// A graph with no more nodes and fields than this is cloned even when the allowance is spent.
const ALWAYS_CLONED: usize = 24;

pub struct Budget {
    left: usize,
}

impl Budget {
    pub fn new(instructions: usize) -> Self {
        Self {
            left: BASE_ALLOWANCE + ALLOWANCE_PER_INSTRUCTION * instructions,
        }
    }

    /// Pays for some clones of what the roots reach, or else sees that there is nothing to clone.
    pub fn pay_or_share(&mut self, heap: &mut Heap, roots: &[Option<Cell>], clones: usize) {
        let nodes = heap.private_nodes(roots, MOST_CLONED);
        let size: usize = nodes.iter().map(|&it| 1 + heap.node(it).fields.len()).sum();
        if size <= ALWAYS_CLONED {
            return;
        }
        let on_heap = (nodes.iter()).filter(|&&it| heap.node(it).flags.contains(NodeFlags::HEAP));
        let is_small = nodes.len() <= MOST_CLONED && on_heap.count() <= MOST_ON_HEAP;
        match self.left.checked_sub(size.saturating_mul(clones)) {
            Some(left) if is_small => self.left = left,
            _ => share(heap, roots),
        }
    }
}

/// Moves what the roots reach to the globals graph.
pub fn share(heap: &mut Heap, roots: &[Option<Cell>]) {
    for &root in roots.iter().flatten() {
        if !heap.node(root.node).flags.contains(NodeFlags::SHARED) {
            heap.mark(root, NodeFlags::SHARED | NodeFlags::UNCLONED);
        }
    }
}
