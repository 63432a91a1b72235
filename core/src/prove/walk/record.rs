//! What a walk leaves behind.

use passwalk_logic::Term;
use rustc_hash::FxHashMap;

use super::events::Event;
use super::induction::Induction;
use crate::ir::{Block, Inst};
use crate::prove::values::memory::{Memory, Place};
use crate::prove::values::{Lane, Lanes};

/// All that there is at a point, besides the values.
#[derive(Clone, Copy)]
pub struct State {
    /// When the point is reached.
    pub reach: Term,
    /// Which event or loop header of the old version came last.
    pub clock: Term,
    pub memory: Memory,
}

/// One execution of an instruction. Unrolling makes several.
pub struct Visit {
    pub inst: Inst,
    pub before: State,
    pub after: Memory,
    pub operands: Vec<Lanes>,
    pub value: Lanes,
}

pub struct Touch {
    pub inst: Inst,
    pub reach: Term,
    pub place: Place,
    pub is_write: bool,
}

#[derive(Default)]
pub struct Record {
    pub parameters: Vec<Lanes>,
    /// In an order in which they could run.
    pub visits: Vec<Visit>,
    by_inst: FxHashMap<Inst, Vec<usize>>,
    /// The state each time that a block is entered.
    pub entered: FxHashMap<Block, Vec<State>>,
    pub entry: Option<State>,
    pub touches: Vec<Touch>,
    /// When each vague lane has to be defined.
    pub(super) demanded: FxHashMap<Lane, Term>,
    pub(super) events: Vec<Event>,
    pub(super) loops: FxHashMap<Block, Induction>,
    /// Whether any way through it gets as far as a `ret`.
    pub has_returned: bool,
}

impl Record {
    pub fn entry(&self) -> State {
        self.entry.expect("the walk has begun")
    }

    pub fn add_visit(&mut self, visit: Visit) {
        self.by_inst
            .entry(visit.inst)
            .or_default()
            .push(self.visits.len());
        self.visits.push(visit);
    }

    pub fn count(&self, inst: Inst) -> usize {
        self.by_inst.get(&inst).map_or(0, Vec::len)
    }

    /// They are counted from 0.
    pub fn visit(&self, inst: Inst, number: usize) -> Option<&Visit> {
        Some(&self.visits[*self.by_inst.get(&inst)?.get(number)?])
    }
}
