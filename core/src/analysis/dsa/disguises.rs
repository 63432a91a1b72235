//! Pointers that are taken apart and put together again.
//!
//! A program can turn a pointer into sums of its bytes, hexadecimal text or a series of branches,
//! and later build it again. No analysis can follow all such ways, so this one watches both ends:
//!
//! - An object is *exposed* if the program looks at the bits of a pointer to it.
//! - A pointer is *computed* if it is read from where a computed number was put.
//!
//! A computed pointer may point to any exposed object, and to no other. So if a program has both,
//! all those nodes are *blurred*: any may stand for the objects of another. For pools they become one node. Most programs have no computed pointer, and for them an address that
//! is hashed or printed costs nothing. Code that the analysis cannot see may be either end, so
//! where there is some, both kinds of node are external.

use indexmap::IndexSet;
use rustc_hash::FxBuildHasher;

use super::events::Action;
use super::heap::{Heap, Suspects};
use super::listener::Listener;
use super::node::{Cell, NodeFlags};
use super::program::{Program, Purpose};
use super::surroundings::Surroundings;
use super::targets::Targets;
use crate::ir::{Global, Inst};

/// What earlier rounds have found. It only grows.
#[derive(Default)]
pub(super) struct Disguises {
    has_both_ends: bool,
    /// A call through a pointer may reach code that the analysis cannot see.
    calls_unknown: bool,
    /// The results of `base + n` where `n` is an address, so that `base` must be null.
    sums: IndexSet<(Global, Inst, Cell), FxBuildHasher>,
}

impl Disguises {
    /// Prepares the Local graphs for Bottom-up.
    pub fn unmask(
        &self,
        program: &Program,
        purpose: Purpose,
        heap: &mut Heap,
        listener: &Listener,
    ) {
        for &(function, inst, sum) in &self.sums {
            listener.begin(heap, function, Action::Instruction(inst));
            heap.mark(sum, NodeFlags::COMPUTED | NodeFlags::UNKNOWN);
        }
        if let Some(&function) = program.graphs.keys().next() {
            listener.begin(heap, program.main.unwrap_or(function), Action::Unmask);
        }
        if program.surroundings != Surroundings::Described || self.calls_unknown {
            heap.treat_suspects(Suspects::Escape);
        } else if self.has_both_ends && purpose == Purpose::Pools {
            let place = heap.add(NodeFlags::SHARED);
            heap.treat_suspects(Suspects::Meet(place));
        } else if self.has_both_ends {
            heap.treat_suspects(Suspects::Blur);
        }
    }

    /// Takes in what a round's graphs show, and says whether any of it is new.
    pub fn learn(
        &mut self,
        program: &Program,
        targets: &Targets,
        [bottom_up, top_down]: [&Heap; 2],
        assume_worst: bool,
    ) -> bool {
        let before = (self.has_both_ends, self.calls_unknown, self.sums.len());
        for (&function, graph) in &program.graphs {
            for &(inst, sum, number) in &graph.offsets {
                if assume_worst
                    || (top_down.node(number.node).flags).contains(NodeFlags::AS_INTEGER)
                {
                    self.sums.insert((function, inst, sum));
                }
            }
        }
        // Top-down would mix the numbers of one caller with the pointers of another.
        let has = |end| bottom_up.has_any(end | NodeFlags::POINTED_TO);
        if program.surroundings == Surroundings::Described {
            self.has_both_ends |= has(NodeFlags::COMPUTED) && has(NodeFlags::EXPOSED);
            self.calls_unknown |= assume_worst || targets.has_unknown_callee();
        }
        before != (self.has_both_ends, self.calls_unknown, self.sums.len())
    }
}
