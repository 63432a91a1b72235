//! Removes the moves to a place that has the value already, and reads a register in place of a
//! spill slot that holds the same.
//!
//! ```text
//! mov rax, [rsp+8]              mov rax, [rsp+8]
//! mov rcx, [rsp+8]      =>      mov rcx, rax
//! mov [rsp+8], rcx
//! ```
//!
//! It is a forward dataflow problem, like available expressions: two places are equal at the start
//! of a block if they are at the end of each predecessor.

use std::collections::BTreeSet;

use super::Code;
use super::line::{DESTROYED_BY_CALLS, Line, Place, REGISTERS, Registers, members};
use crate::machine::generate::virtual_code::{Selected, Size};

/// What is known to be equal.
#[derive(Clone, PartialEq)]
struct Equalities {
    /// For each register, those that hold the same, itself among them.
    registers: [Registers; REGISTERS],
    /// For each register, a spill slot that holds the same, and its size.
    slots: [Option<(u32, Size)>; REGISTERS],
}

pub fn remove(function: &Selected, code: &mut Code) {
    let at_starts = solve(function, code);
    for (lines, known) in code.iter_mut().zip(at_starts) {
        let mut known = known.unwrap_or_else(Equalities::none);
        lines.retain_mut(|line| {
            if known.is_redundant(line) {
                return false;
            }
            let before = known.clone();
            known.step(line);
            prefer_registers(line, &before, function.uses_vex);
            true
        });
    }
}

/// What is known at the start of each block that can be reached.
fn solve(function: &Selected, code: &Code) -> Vec<Option<Equalities>> {
    let mut at_starts = vec![None; code.len()];
    at_starts[0] = Some(Equalities::none());
    let (mut work, mut position) = (BTreeSet::from([0]), 0);
    while let Some(&block) = work.range(position..).next().or(work.first()) {
        work.remove(&block);
        position = block;
        let mut known = at_starts[block].clone().expect("it has been reached");
        code[block].iter().for_each(|line| known.step(line));
        for successor in &function.blocks[block].successors {
            let at_start = &mut at_starts[successor.0 as usize];
            let met = (at_start.as_ref()).map_or_else(|| known.clone(), |it| known.meet(it));
            if at_start.as_ref() != Some(&met) {
                *at_start = Some(met);
                work.insert(successor.0 as usize);
            }
        }
    }
    at_starts
}

fn prefer_registers(line: &mut Line, known: &Equalities, uses_vex: bool) {
    for index in 0..line.mentions.len() {
        let mention = line.mentions[index];
        if let (Place::Slot(word), false) = (mention.place, mention.is_written)
            && let Some(register) = known.holder_of(word, mention.size)
        {
            line.read_from_register(index, register, uses_vex);
        }
    }
}

impl Equalities {
    fn none() -> Self {
        Self {
            registers: std::array::from_fn(|number| 1 << number),
            slots: [None; REGISTERS],
        }
    }

    fn meet(&self, other: &Self) -> Self {
        let slot = |number: usize| self.slots[number].filter(|&it| Some(it) == other.slots[number]);
        Self {
            registers: std::array::from_fn(|it| self.registers[it] & other.registers[it]),
            slots: std::array::from_fn(slot),
        }
    }

    /// A register of the kind that an operand of this size needs.
    fn holder_of(&self, word: usize, size: Size) -> Option<usize> {
        let holds =
            |(own, own_size): (u32, Size)| own as usize == word && (own_size > 8) == (size > 8);
        self.slots.iter().position(|slot| slot.is_some_and(holds))
    }

    fn is_redundant(&self, line: &Line) -> bool {
        use Place::*;
        match line.as_move() {
            Some((Register(to), Register(from))) => self.registers[to] & 1 << from != 0,
            Some((Register(register), Slot(word)) | (Slot(word), Register(register))) => {
                self.slots[register] == Some((word as u32, line.mentions[0].size))
            }
            _ => false,
        }
    }

    fn step(&mut self, line: &Line) {
        use Place::*;
        if self.is_redundant(line) {
            return;
        }
        if line.is_call() {
            members(DESTROYED_BY_CALLS).for_each(|it| self.forget_register(it));
        }
        for written in line.writes() {
            match written.place {
                Register(number) => self.forget_register(number),
                Slot(word) => self.forget_slot(word as u32, written.size),
            }
        }
        let size = line.mentions.first().map_or(0, |it| it.size);
        match line.as_move() {
            Some((Register(to), Register(from))) => self.join(to, from),
            Some((Register(to), Slot(word))) => match self.holder_of(word, size) {
                Some(holder) => self.join(to, holder),
                None => self.slots[to] = Some((word as u32, size)),
            },
            Some((Slot(word), Register(from))) => {
                for equal in members(self.registers[from]) {
                    self.slots[equal] = Some((word as u32, size));
                }
            }
            _ => {}
        }
    }

    /// The first, which was equal to nothing, now holds what the second does.
    fn join(&mut self, new: usize, old: usize) {
        let all = self.registers[old] | 1 << new;
        members(all).for_each(|it| self.registers[it] = all);
        self.slots[new] = self.slots[old];
    }

    fn forget_register(&mut self, number: usize) {
        members(self.registers[number]).for_each(|it| self.registers[it] &= !(1 << number));
        self.registers[number] = 1 << number;
        self.slots[number] = None;
    }

    /// And each that overlaps it.
    fn forget_slot(&mut self, word: u32, size: Size) {
        let end = |word: u32, size: Size| word + u32::from(size / 8);
        for slot in &mut self.slots {
            slot.take_if(|&mut (own, own_size)| own < end(word, size) && word < end(own, own_size));
        }
    }
}
