//! What a node has lost, and the places to blame, in words.

use super::causes::Cause;
use super::events::{Action, Event};
use super::heap::Heap;
use super::node::{Cell, FieldFlags, NodeFlags, NodeId};
use crate::ir::{Global, Module};

/// Some words, which the place of the event follows.
pub type Blame = (&'static str, Event);

impl Heap {
    /// Whether the cell's node is collapsed, or the array that it is in has swallowed such a node.
    pub fn is_collapsed(&self, cell: Cell) -> bool {
        let (cell, node) = (self.resolve(cell), self.node(cell.node));
        let has_swallowed = node
            .field_at(cell.offset)
            .is_some_and(|it| it.flags.contains(FieldFlags::COLLAPSED));
        node.flags.contains(NodeFlags::COLLAPSED) || has_swallowed
    }

    /// Nothing if it is not collapsed.
    pub fn why_collapsed(&self, node: NodeId) -> Vec<Blame> {
        match [Cause::Collapse, Cause::Stride].map(|cause| self.cause(node, cause)) {
            [Some(access), Some(stride)] => vec![
                ("Collapsed, since its elements are too short for", access),
                ("Their length comes from the steps of", stride),
            ],
            [Some(event), None] => vec![("Collapsed, since any offset is possible after", event)],
            [None, _] => Vec::new(),
        }
    }

    pub fn why_blurred(&self, node: NodeId) -> Option<Blame> {
        let event = self.cause(node, Cause::Blur)?;
        let words = if self.cause(node, Cause::Computation) == Some(event) {
            "Blurred, since a pointer to it may be read from a number of"
        } else if self.cause(node, Cause::Exposure) == Some(event) {
            "Blurred, since a pointer to it may be used as a number by"
        } else {
            "Blurred, since a pointer that leads to it may be a number for"
        };
        Some((words, event))
    }

    pub fn why_escaped(&self, node: NodeId) -> Option<Blame> {
        let event = self.cause(node, Cause::Escape)?;
        let words = match event.action {
            _ if self.cause(node, Cause::Blur) == Some(event) => {
                "External, since unseen code may get or make its address as a number, as for"
            }
            _ if !self.node(node).flags.contains(NodeFlags::EXTERNAL) => {
                "Incomplete, since other files can reach it through"
            }
            Action::CalledFromOutside => "External, since unseen code may call",
            _ => "External, since unseen code can reach it through",
        };
        Some((words, event))
    }

    /// The program's own allocator that cuts the node into smaller objects.
    pub fn carver(&self, module: &Module, node: NodeId) -> Option<Global> {
        let (function, call) = self.cause(node, Cause::Carving)?.subject();
        module.function(function).callee(call?)
    }

    pub fn losses(&self, node: NodeId) -> Vec<Blame> {
        let carving = self.cause(node, Cause::Carving);
        let why_carved = carving.map(|it| {
            (
                "One node for all objects of the program's own bump allocator, such as that of",
                it,
            )
        });
        // Where a blur is the cause of the escape, it is said once.
        let why_blurred = self
            .why_blurred(node)
            .filter(|it| self.cause(node, Cause::Escape) != Some(it.1));
        let others = [why_carved, why_blurred, self.why_escaped(node)];
        let all = self.why_collapsed(node).into_iter();
        all.chain(others.into_iter().flatten()).collect()
    }
}
