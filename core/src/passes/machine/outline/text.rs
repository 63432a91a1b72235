//! The whole module's machine code as one string of integers.
//!
//! ```text
//! mov edi, 1    call f    jne .L2    (end of block)    mov edi, 2    call f
//!     0           1         -1            -2               2           1        exact
//!     0           1         -1            -2               0           1        by shape
//! ```
//!
//! Equal instructions get the same integer. The end of a block, and an instruction that cannot
//! move, each get one that occurs nowhere else, so no repeat runs across them.

use std::collections::BTreeMap;
use std::ops::Range;

use iced_x86::{Instruction, InstructionInfoFactory, Register};
use rustc_hash::{FxHashMap, FxHashSet};

use super::body::is_self_contained;
use super::legality::{Barrier, Mobility};
use super::parameter::Split;
use crate::ir::Module;
use crate::machine::*;

/// Each list has an entry for each symbol.
#[derive(Default)]
pub struct Text<'a> {
    pub exact: Vec<u32>,
    /// Instructions that differ only in a constant or an address are the same here.
    pub shapes: Vec<u32>,
    pub mobility: Vec<Mobility>,
    pub slots: Vec<Slot<'a>>,
    /// How many instructions each kind of barrier holds in place.
    pub barriers: BTreeMap<Barrier, u32>,
    /// The integer of each kind of instruction, and of each shape.
    alphabet: FxHashMap<Key, (u32, u32)>,
    shape_alphabet: FxHashMap<Key, u32>,
    bytes_so_far: u32,
}

/// An instruction, or for the end of a block the last one in it.
pub struct Slot<'a> {
    pub inst: &'a MachineInst,
    pub at: Location,
    pub live_before: RegisterSet,
    pub writes: RegisterSet,
    /// The bytes of all movable instructions before it.
    offset: u32,
}

/// All that makes two instructions interchangeable.
#[derive(PartialEq, Eq, Hash)]
struct Key(Instruction, Option<Reference>, Role);

impl Key {
    fn of(inst: &MachineInst) -> Self {
        let none = RegisterSet::default();
        let role = match inst.role {
            Role::Call(call) => Role::Call(Call {
                reads: none,
                ..call
            }),
            Role::TailCall(_) => Role::TailCall(none),
            _ => Role::Plain,
        };
        Self(inst.code, inst.reference.clone(), role)
    }
}

pub fn forbids_outlining(module: &Module, owner: Owner) -> bool {
    let attributes = owner.global().map(|it| module.function_attrs(it));
    attributes.is_some_and(|it| module.pool().has_attr(it, "nooutline"))
}

impl<'a> Text<'a> {
    pub fn new(module: &'a Module, program: &'a Program, vetoed: &FxHashSet<Location>) -> Self {
        let mut text = Self::default();
        let mut factory = InstructionInfoFactory::new();
        let is_free =
            |number| (program.code(Owner::Outlined(number))).is_some_and(is_self_contained);
        for (owner, function) in program.functions(module) {
            let effects: Vec<_> =
                (function.insts().map(|it| Effects::of(it, &mut factory))).collect();
            let live = live_registers(function, &effects);
            let mut facts = effects.into_iter().zip(live);
            let is_forbidden = forbids_outlining(module, owner);
            for (code, block) in function.blocks.iter().zip(0..) {
                for ((inst, index), (effects, live_before)) in
                    code.insts.iter().zip(0..).zip(&mut facts)
                {
                    let at = Location {
                        owner,
                        block,
                        index,
                    };
                    let mobility = match Mobility::of(inst, effects, is_free) {
                        _ if is_forbidden => Mobility::Fixed(Barrier::Attribute),
                        _ if vetoed.contains(&at) => Mobility::Fixed(Barrier::Vetoed),
                        mobility => mobility,
                    };
                    let slot = || Slot {
                        inst,
                        at,
                        live_before,
                        writes: effects.writes,
                        offset: 0,
                    };
                    if let Mobility::Fixed(barrier) = mobility {
                        *text.barriers.entry(barrier).or_default() += 1;
                        text.push_unique(slot());
                        continue;
                    }
                    text.push(slot(), mobility);
                    if mobility == Mobility::Exit || index as usize + 1 == code.insts.len() {
                        text.push_unique(slot());
                    }
                }
            }
        }
        text
    }

    fn push(&mut self, slot: Slot<'a>, mobility: Mobility) {
        let (inst, next) = (slot.inst, self.alphabet.len() as u32);
        let &mut (exact, shape) = self.alphabet.entry(Key::of(inst)).or_insert_with(|| {
            let can_split = mobility != Mobility::OnlyBeforeExit;
            // No instruction takes a parameter from RSP, so this shape is no real instruction's.
            let split = Split::new(inst, Register::RSP).filter(|_| can_split);
            let shape = split.map(|it| {
                *self
                    .shape_alphabet
                    .entry(Key::of(&it.taker))
                    .or_insert(next)
            });
            (next, shape.unwrap_or(next))
        });
        self.push_symbols(slot, mobility, exact, shape);
        self.bytes_so_far += inst.size();
    }

    fn push_unique(&mut self, slot: Slot<'a>) {
        let unique = u32::MAX - self.slots.len() as u32;
        self.push_symbols(slot, Mobility::Fixed(Barrier::Branch), unique, unique);
    }

    fn push_symbols(&mut self, slot: Slot<'a>, mobility: Mobility, exact: u32, shape: u32) {
        self.exact.push(exact);
        self.shapes.push(shape);
        self.mobility.push(mobility);
        self.slots.push(Slot {
            offset: self.bytes_so_far,
            ..slot
        });
    }

    /// How many different instructions can move.
    pub fn kinds(&self) -> usize {
        self.alphabet.len()
    }

    pub fn bytes(&self, stretch: Range<usize>) -> u32 {
        self.slots[stretch.end].offset - self.slots[stretch.start].offset
    }
}
