//! A real instruction, with the places that it reads and writes and where it names each.

use iced_x86::{Mnemonic, OpKind, Register};
use regalloc2::{Allocation, RegClass};
use smallvec::{SmallVec, smallvec};

use super::Code;
use crate::machine::generate::allocate::Move;
use crate::machine::generate::forms::{RealOperand, instruction, sized_register};
use crate::machine::generate::virtual_code::*;
use crate::machine::{MachineInst, RegisterSet, Role};

/// The general-purpose registers are numbered from 0, and the vector registers from here.
pub const FIRST_VECTOR: usize = 16;
pub const REGISTERS: usize = 32;

/// A bit for each register.
pub type Registers = u32;

/// What a call destroys: all but RBX, RSP, RBP and R12 to R15.
pub const DESTROYED_BY_CALLS: Registers = 0xffff_0fc7;

pub fn members(mut set: Registers) -> impl Iterator<Item = usize> {
    std::iter::from_fn(move || {
        let lowest = (set != 0).then_some(set.trailing_zeros() as usize);
        set &= set.wrapping_sub(1);
        lowest
    })
}

#[derive(Clone, Copy, PartialEq)]
pub enum Place {
    Register(usize),
    /// A spill slot, by its first word.
    Slot(usize),
}

impl Place {
    fn of(place: Allocation) -> Self {
        match place.as_reg() {
            Some(it) if it.class() == RegClass::Int => Self::Register(it.hw_enc()),
            Some(it) => Self::Register(FIRST_VECTOR + it.hw_enc()),
            None => Self::Slot(place.index()),
        }
    }

    pub fn register(self) -> Option<usize> {
        match self {
            Self::Register(number) => Some(number),
            Self::Slot(_) => None,
        }
    }
}

/// Where an instruction names a place.
#[derive(Clone, Copy, PartialEq)]
pub enum Field {
    Operand(u32),
    Base,
    Index,
    /// Nowhere: the instruction or the calling convention demands this register.
    Fixed,
}

/// An operand that is updated in place has two of these, with the same field.
#[derive(Clone, Copy)]
pub struct Mention {
    pub place: Place,
    pub field: Field,
    pub size: Size,
    pub is_written: bool,
}

#[derive(Default)]
pub struct Line {
    /// `None` for what has no code, like the arrival of the parameters.
    pub inst: Option<MachineInst>,
    pub mentions: SmallVec<[Mention; 3]>,
    /// Whether it only moves a whole value, from its second mention to its first.
    is_move: bool,
}

impl Line {
    /// For an instruction that touches no value's place.
    pub fn aside(inst: MachineInst) -> Self {
        Self {
            inst: Some(inst),
            ..Self::default()
        }
    }

    pub fn of_move(rendered: MachineInst, copy: Move) -> Self {
        let code = &rendered.code;
        let size = code.op0_register().size().max(code.op1_register().size());
        let mention = |place, operand| Mention {
            place: Place::of(place),
            field: Field::Operand(operand),
            size: size as Size,
            is_written: operand == 0,
        };
        Self {
            mentions: smallvec![mention(copy.to, 0), mention(copy.from, 1)],
            inst: Some(rendered),
            is_move: true,
        }
    }

    pub fn of_inst(
        rendered: Option<MachineInst>,
        inst: &VirtualInst,
        places: &[Allocation],
    ) -> Self {
        use Operand::*;
        let mut mentions = SmallVec::<[Mention; 3]>::new();
        let mut places = places.iter().map(|&it| Place::of(it));
        let mut next = |field, size, is_written| Mention {
            place: places.next().expect("each register has a place"),
            field,
            size,
            is_written,
        };
        let mut position = 0;
        for operand in &inst.operands {
            let field = Field::Operand(position);
            match *operand {
                Read(_, size) | ReadAnywhere(_, size) => mentions.push(next(field, size, false)),
                Write(_, size) => mentions.push(next(field, size, true)),
                Update(.., size) => {
                    mentions.extend([next(field, size, false), next(field, size, true)]);
                }
                Same => mentions.push(Mention {
                    field,
                    ..mentions[0]
                }),
                Memory(ref address, size) => {
                    let is_sum = inst.action == Action::Plain(Mnemonic::Lea);
                    let size = if is_sum { size } else { 8 };
                    if let Base::Register(_) = address.base {
                        mentions.push(next(Field::Base, size, false));
                    }
                    mentions.extend(address.index.map(|_| next(Field::Index, size, false)));
                }
                Takes(_, at) => mentions.push(next(Field::Fixed, at.size() as Size, false)),
                Gives(_, at) => mentions.push(next(Field::Fixed, at.size() as Size, true)),
                Immediate(_) | Physical(_) | Callee(_) => {}
            }
            position += u32::from(!matches!(operand, Takes(..) | Gives(..)));
        }
        let is_whole = matches!(
            inst.operands[..],
            [Write(_, 8), Read(_, 8) | ReadAnywhere(_, 8)]
        );
        Self {
            inst: rendered,
            mentions,
            is_move: is_whole && inst.action == Action::Plain(Mnemonic::Mov),
        }
    }

    /// Where to, and where from.
    pub fn as_move(&self) -> Option<(Place, Place)> {
        (self.is_move).then(|| (self.mentions[0].place, self.mentions[1].place))
    }

    pub fn reads(&self) -> impl Iterator<Item = &Mention> {
        self.mentions.iter().filter(|it| !it.is_written)
    }

    pub fn writes(&self) -> impl Iterator<Item = &Mention> {
        self.mentions.iter().filter(|it| it.is_written)
    }

    pub fn is_call(&self) -> bool {
        (self.inst.as_ref()).is_some_and(|it| matches!(it.role, Role::Call(_)))
    }

    /// Makes a mention name another register.
    pub fn set_register(&mut self, mention: usize, number: usize) {
        let mention = &mut self.mentions[mention];
        mention.place = Place::Register(number);
        let Some(MachineInst { code, .. }) = &mut self.inst else {
            return;
        };
        let sized = |size| sized_register(number % FIRST_VECTOR, size);
        match mention.field {
            Field::Operand(position) => code.set_op_register(position, sized(mention.size)),
            Field::Base => code.set_memory_base(sized(8)),
            Field::Index => code.set_memory_index(sized(8)),
            Field::Fixed => {}
        }
    }

    /// Makes a mention that reads a spill slot read a register instead.
    pub fn read_from_register(&mut self, mention: usize, number: usize, uses_vex: bool) {
        let Some(inst) = &mut self.inst else {
            return;
        };
        let (code, size) = (inst.code, self.mentions[mention].size);
        let operand = |position| match code.op_kind(position) {
            OpKind::Memory => RealOperand::Register(sized_register(number % FIRST_VECTOR, size)),
            OpKind::Register => RealOperand::Register(code.op_register(position)),
            _ => RealOperand::Immediate(code.immediate(position) as i64),
        };
        let operands: SmallVec<[RealOperand; 4]> = (0..code.op_count()).map(operand).collect();
        inst.code = instruction(code.mnemonic(), uses_vex, &operands);
        if inst.role == Role::Reload {
            inst.role = Role::Copy;
        }
        self.mentions[mention].place = Place::Register(number);
    }
}

pub fn general_register(number: usize) -> Register {
    sized_register(number, 8)
}

pub fn used_registers(code: &Code) -> RegisterSet {
    let mentions = code.iter().flatten().flat_map(|line| &line.mentions);
    let numbers = mentions.filter_map(|it| it.place.register());
    let general = numbers.filter(|&number| number < FIRST_VECTOR);
    general.map(general_register).collect()
}
