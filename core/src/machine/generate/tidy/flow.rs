//! Sets of places, and how what is needed of them flows backward through the function.

use std::collections::BTreeSet;

use super::Code;
use super::line::{Line, Place, REGISTERS, Registers};
use crate::machine::generate::virtual_code::Selected;

/// The registers, and the first 96 spill slots. Any other slot counts as a member of every set.
#[derive(Clone, Copy, Default, PartialEq)]
pub struct Places(u128);

impl Places {
    fn bit(place: Place) -> Option<u128> {
        match place {
            Place::Register(number) => Some(1 << number),
            Place::Slot(word) => 1u128.checked_shl((REGISTERS + word) as u32),
        }
    }

    pub fn contains(self, place: Place) -> bool {
        Self::bit(place).is_none_or(|bit| self.0 & bit != 0)
    }

    pub fn insert(&mut self, place: Place) {
        self.0 |= Self::bit(place).unwrap_or(0);
    }

    pub fn remove(&mut self, place: Place) {
        self.0 &= !Self::bit(place).unwrap_or(0);
    }

    pub fn registers(self) -> Registers {
        self.0 as Registers
    }
}

/// The places that are needed at each end of a block.
#[derive(Clone, Copy, Default)]
pub struct Needed {
    pub at_start: Places,
    pub at_end: Places,
}

/// `step_back` turns what is needed after a line into what is needed before it.
pub fn backward(
    function: &Selected,
    code: &Code,
    step_back: impl Fn(&mut Places, &Line),
) -> Vec<Needed> {
    let predecessors = function.predecessors();
    let mut needed = vec![Needed::default(); code.len()];
    let mut work: BTreeSet<usize> = (0..code.len()).collect();
    // A sweep goes on to the first block before it turns back to the last.
    let mut position = code.len();
    while let Some(&block) = work.range(..position).next_back().or(work.last()) {
        work.remove(&block);
        position = block;
        let mut places = needed[block].at_end;
        for line in code[block].iter().rev() {
            step_back(&mut places, line);
        }
        needed[block].at_start = places;
        for &earlier in &predecessors[block] {
            if places.0 & !needed[earlier].at_end.0 != 0 {
                needed[earlier].at_end.0 |= places.0;
                work.insert(earlier);
            }
        }
    }
    needed
}

/// A place is live if its value may still be read.
pub fn step_liveness(live: &mut Places, line: &Line) {
    line.writes().for_each(|it| live.remove(it.place));
    line.reads().for_each(|it| live.insert(it.place));
}
