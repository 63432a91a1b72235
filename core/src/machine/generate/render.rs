//! Turns a virtual instruction into a real one, once its operands have their places.

use iced_x86::{MemoryOperand, Mnemonic, Register};
use regalloc2::{Allocation, RegClass};
use smallvec::SmallVec;

use super::allocate::{Allocated, Move};
use super::forms::{RealOperand, instruction, memory_at, sized_register};
use super::frame::Frame;
use super::virtual_code::*;
use crate::machine::{Call, Label, MachineInst, Reference, RegisterSet, Role};

pub struct Renderer<'a> {
    pub function: &'a Selected,
    pub frame: Frame,
}

/// One line of an allocated block.
pub enum Step<'a> {
    Move(Move),
    /// With its operands' places.
    Inst(&'a VirtualInst, &'a [Allocation]),
}

impl Allocated {
    /// Each block's instructions, with the allocator's moves among them.
    pub(super) fn steps(&self) -> impl Iterator<Item = (&VirtualBlock, Vec<Step<'_>>)> {
        let (mut moves, mut number) = (self.moves.iter().copied().peekable(), 0);
        self.selected.blocks.iter().map(move |block| {
            let mut steps = Vec::new();
            for inst in &block.insts {
                let before = regalloc2::ProgPoint::before(regalloc2::Inst::new(number));
                while let Some(earlier) = moves.next_if(|it| it.at <= before) {
                    steps.push(Step::Move(earlier));
                }
                steps.push(Step::Inst(inst, &self.places[number]));
                number += 1;
            }
            (block, steps)
        })
    }

    pub(super) fn renderer(&self) -> Renderer<'_> {
        let moved = self.moves.iter().map(|it| &it.to);
        let places = self.places.iter().flatten().chain(moved);
        let used = places.filter_map(|&place| whole_register(place)).collect();
        Renderer {
            function: &self.selected,
            frame: Frame::new(&self.selected, self.spill_bytes, used),
        }
    }
}

pub fn whole_register(place: Allocation) -> Option<Register> {
    let register = place.as_reg()?;
    let size = if register.class() == RegClass::Int {
        8
    } else {
        XMM
    };
    Some(sized_register(register.hw_enc(), size))
}

pub fn jump(mnemonic: Mnemonic, target: Label) -> MachineInst {
    let code = instruction(mnemonic, false, &[RealOperand::Target]);
    MachineInst::new(code).referring_to(Reference::Block(target))
}

impl Renderer<'_> {
    pub fn make(&self, mnemonic: Mnemonic, operands: &[RealOperand]) -> MachineInst {
        MachineInst::new(instruction(mnemonic, self.function.uses_vex, operands))
    }

    fn place(&self, place: Allocation, size: Size) -> RealOperand {
        match place.as_reg() {
            Some(register) => RealOperand::Register(sized_register(register.hw_enc(), size)),
            None => RealOperand::Memory(self.frame.spill(place.index() as u32 * 8), size),
        }
    }

    pub fn copy(&self, copy: Move) -> MachineInst {
        let register = copy.from.as_reg().or(copy.to.as_reg());
        let (mnemonic, size) = match (register.map(|it| it.class()), copy.role()) {
            (Some(RegClass::Int), _) => (Mnemonic::Mov, 8),
            (_, Role::Copy) => (Mnemonic::Movaps, self.function.vector_size),
            _ => (Mnemonic::Movups, self.function.vector_size),
        };
        let operands = [self.place(copy.to, size), self.place(copy.from, size)];
        self.make(mnemonic, &operands).with_role(copy.role())
    }

    /// Gives nothing for what has no code, and for the jumps that depend on the order of blocks.
    pub fn inst(&self, inst: &VirtualInst, places: &[Allocation]) -> Option<MachineInst> {
        let taken = inst.operands.iter().filter_map(|operand| match *operand {
            Operand::Takes(_, register) => Some(register),
            _ => None,
        });
        let reads: RegisterSet = taken.collect();
        let (mnemonic, role) = match inst.action {
            Action::Plain(mnemonic) | Action::Locked(mnemonic) => (mnemonic, Role::Plain),
            Action::Call(call) => (Mnemonic::Call, Role::Call(Call { reads, ..call })),
            Action::TailCall => (Mnemonic::Jmp, Role::TailCall(reads)),
            Action::Return => (Mnemonic::Ret, Role::Return(reads)),
            Action::Trap => (Mnemonic::Ud2, Role::Plain),
            Action::IndirectJump => (Mnemonic::Jmp, Role::Plain),
            Action::Parameters | Action::Undefined | Action::Jump | Action::Branch(_) => {
                return None;
            }
        };
        let (operands, reference) = self.operands(inst, places);
        let mut made = self.make(mnemonic, &operands).with_role(role);
        let is_locked = matches!(inst.action, Action::Locked(_));
        made.code.set_has_lock_prefix(is_locked);
        made.reference = reference;
        made.origin = inst.origin;
        Some(made)
    }

    fn operands(
        &self,
        inst: &VirtualInst,
        places: &[Allocation],
    ) -> (SmallVec<[RealOperand; 4]>, Option<Reference>) {
        let (mut real, mut reference) = (SmallVec::new(), None);
        let mut rest = places;
        for operand in &inst.operands {
            let count = operand.reads().len() + usize::from(operand.writes().is_some());
            let own;
            (own, rest) = rest.split_at(count);
            real.push(match *operand {
                Operand::Read(_, size)
                | Operand::ReadAnywhere(_, size)
                | Operand::Write(_, size)
                | Operand::Update(.., size) => self.place(own[0], size),
                Operand::Same => real[0],
                Operand::Immediate(value) => RealOperand::Immediate(value),
                Operand::Physical(register) => RealOperand::Register(register),
                Operand::Callee(ref callee) => {
                    reference = Some(callee.clone());
                    RealOperand::Target
                }
                Operand::Memory(ref address, size) => {
                    reference = symbol(address);
                    RealOperand::Memory(self.memory(address, own), size)
                }
                Operand::Takes(..) | Operand::Gives(..) => continue,
            });
        }
        (real, reference)
    }

    fn memory(&self, address: &Address, places: &[Allocation]) -> MemoryOperand {
        let mut registers = places.iter().filter_map(|&place| whole_register(place));
        let mut memory = match address.base {
            Base::Symbol(_) => return MemoryOperand::with_base_displ_size(Register::RIP, 0, 8),
            Base::Thread => MemoryOperand {
                segment_prefix: Register::FS,
                ..MemoryOperand::with_base_displ_size(Register::None, 0, 8)
            },
            ref base => {
                let in_register = || (registers.next().unwrap_or_default(), 0);
                let (base, offset) = self.frame.locate(base).unwrap_or_else(in_register);
                memory_at(base, offset + address.displacement)
            }
        };
        if let Some((_, scale)) = address.index {
            memory.index = registers.next().unwrap_or_default();
            memory.scale = scale.into();
        }
        memory
    }
}

fn symbol(address: &Address) -> Option<Reference> {
    let Base::Symbol(reference) = &address.base else {
        return None;
    };
    let mut reference = reference.clone();
    if let Reference::Global { offset, .. } = &mut reference {
        *offset += address.displacement;
    }
    Some(reference)
}
