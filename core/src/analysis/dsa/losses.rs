//! What a node has lost, and the places to blame, in words.

use super::causes::Cause;
use super::events::{Action, Event};
use super::heap::Heap;
use super::node::{NodeFlags, NodeId};

/// Some words, which the place of the event follows.
pub type Blame = (&'static str, Event);

impl Heap {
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

    pub fn losses(&self, node: NodeId) -> Vec<Blame> {
        let others = [self.why_blurred(node), self.why_escaped(node)];
        let all = self.why_collapsed(node).into_iter();
        all.chain(others.into_iter().flatten()).collect()
    }
}
