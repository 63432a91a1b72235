//! The stack frame: where everything lies, and the code that makes and removes it.
//!
//! ```text
//! arguments from the caller
//! return address
//! saved registers              RBP first, and pointing at its own copy, if it is needed
//! slots for allocas
//! copies of the spills         one for each call of setjmp
//! spills
//! arguments for callees        <- RSP
//! ```
//!
//! What is used most lies nearest to RSP, since an offset below 128 takes one byte and not four.

use iced_x86::{MemoryOperand, Mnemonic, Register};

use super::forms::{RealOperand, instruction, memory_at};
use super::virtual_code::{Action, Base, Operand, Selected};
use crate::machine::{MachineInst, RegisterSet, Role};

/// What the convention promises of RSP at each call.
pub const STACK_ALIGN: u32 = 16;

impl Selected {
    /// RSP is no fixed distance from the caller's frame if it moves, or is rounded down.
    pub(super) fn needs_frame_pointer(&self) -> bool {
        self.stack.is_dynamic || self.stack_align() > STACK_ALIGN
    }

    fn stack_align(&self) -> u32 {
        let slots = self.stack.slots.iter().chain([&self.stack.outgoing]);
        slots.map(|slot| slot.align).fold(8, u32::max)
    }
}

/// The registers that the function may use if it saves them. Those with the shortest encodings come
/// first: an address needs an extra byte if its base is RBP, R12 or R13.
pub fn saved_registers(function: &Selected) -> impl Iterator<Item = Register> + use<> {
    use Register::*;
    let has_pointer = function.needs_frame_pointer();
    let all = [RBX, RBP, R14, R15, R12, R13].into_iter();
    all.filter(move |&it| it != RBP || !has_pointer)
}

/// Offsets are from RSP as the prologue leaves it.
pub struct Frame {
    pub has_pointer: bool,
    is_dynamic: bool,
    /// But for RBP as the frame pointer.
    saved: Vec<Register>,
    /// Whether an instruction's offset depends on how many those are.
    reaches_over_saved: bool,
    /// What the slots and the callees' arguments need.
    least_size: u32,
    /// RSP is left at a multiple of this.
    step: u32,
    align: u32,
    spills: u32,
    /// A multiple of 16.
    pub spill_bytes: u32,
    slots: Vec<u32>,
}

impl Frame {
    pub fn new(function: &Selected, spill_bytes: u32, used: RegisterSet) -> Self {
        let stack = &function.stack;
        let (mut calls, mut setjmps) = (false, 0);
        let mut reaches_over_saved = stack.is_dynamic;
        let mut uses = vec![0u32; stack.slots.len()];
        for inst in function.insts() {
            if let Action::Call(call) = inst.action {
                calls = true;
                setjmps += u32::from(call.returns_twice);
            }
            for operand in &inst.operands {
                if let Operand::Memory(address, _) = operand {
                    match address.base {
                        Base::Slot(slot) => uses[slot as usize] += 1,
                        Base::Incoming => reaches_over_saved = true,
                        _ => {}
                    }
                }
            }
        }
        let spills = stack.outgoing.size.next_multiple_of(STACK_ALIGN);
        let rounded_spill_bytes = spill_bytes.next_multiple_of(16);
        let mut size = spills + spill_bytes + setjmps * rounded_spill_bytes;
        if setjmps > 0 {
            size = size.next_multiple_of(16);
        }
        let mut order: Vec<usize> = (0..uses.len()).filter(|&slot| uses[slot] > 0).collect();
        order.sort_by_key(|&slot| u64::from(stack.slots[slot].size) * 64 / u64::from(uses[slot]));
        let mut slots = vec![0; uses.len()];
        for slot in order {
            slots[slot] = size.next_multiple_of(stack.slots[slot].align);
            size = slots[slot] + stack.slots[slot].size;
        }
        let has_pointer = function.needs_frame_pointer();
        let saved: Vec<Register> = saved_registers(function)
            .filter(|&register| used.contains(register))
            .collect();
        let align = function.stack_align();
        let step = match calls || stack.is_dynamic || (size > 0 && align > 8) {
            true => STACK_ALIGN,
            false => 8,
        };
        Self {
            has_pointer,
            is_dynamic: stack.is_dynamic,
            saved,
            reaches_over_saved,
            least_size: size,
            step,
            align,
            spills,
            spill_bytes: rounded_spill_bytes,
            slots,
        }
    }

    /// The code now uses these registers, and of those that must be saved no more than before.
    /// No offset in it changes.
    pub fn save_instead(&mut self, function: &Selected, used: RegisterSet) {
        let (mut saved, unused): (Vec<Register>, Vec<Register>) =
            saved_registers(function).partition(|&it| used.contains(it));
        if self.reaches_over_saved {
            saved.extend(&unused[..self.saved.len() - saved.len()]);
        }
        self.saved = saved;
    }

    /// Below the saved registers.
    fn size(&self) -> u32 {
        let pushed = 8 * (1 + u32::from(self.has_pointer) + self.saved.len() as u32);
        (pushed + self.least_size).next_multiple_of(self.step) - pushed
    }

    fn saved_bytes(&self) -> i32 {
        8 * self.saved.len() as i32
    }

    fn local(&self, offset: u32) -> (Register, i32) {
        match self.is_dynamic {
            true => (
                Register::RBP,
                offset as i32 - self.size() as i32 - self.saved_bytes(),
            ),
            false => (Register::RSP, offset as i32),
        }
    }

    /// A register and an offset, for a base that lies on the stack.
    pub fn locate(&self, base: &Base) -> Option<(Register, i32)> {
        Some(match *base {
            Base::Slot(slot) => self.local(self.slots[slot as usize]),
            Base::Incoming if self.has_pointer => (Register::RBP, 16),
            Base::Incoming => (Register::RSP, self.size() as i32 + self.saved_bytes() + 8),
            Base::Outgoing => (Register::RSP, 0),
            Base::AboveOutgoing => (Register::RSP, self.spills as i32),
            Base::Register(_) | Base::Symbol(_) | Base::Thread => return None,
        })
    }

    pub fn spill_offset(&self, offset: u32) -> u32 {
        self.spills + offset
    }

    pub fn spill(&self, offset: u32) -> MemoryOperand {
        let (base, offset) = self.local(self.spill_offset(offset));
        memory_at(base, offset)
    }

    pub fn prologue(&self) -> Vec<MachineInst> {
        let mut code = Vec::new();
        if self.has_pointer {
            code.push(frame_inst(Mnemonic::Push, &[RBP]));
            code.push(frame_inst(Mnemonic::Mov, &[RBP, RSP]));
        }
        let push = |&saved| frame_inst(Mnemonic::Push, &[RealOperand::Register(saved)]);
        code.extend(self.saved.iter().map(push));
        if self.size() == 8 {
            code.push(push(&Register::RAX));
        } else if self.size() > 0 {
            let size = RealOperand::Immediate(self.size().into());
            code.push(frame_inst(Mnemonic::Sub, &[RSP, size]));
        }
        if self.align > STACK_ALIGN {
            let mask = RealOperand::Immediate(-i64::from(self.align));
            code.push(frame_inst(Mnemonic::And, &[RSP, mask]));
        }
        code
    }

    /// All but the return or the tail call, which reads these registers.
    pub fn epilogue(&self, reads: RegisterSet) -> Vec<MachineInst> {
        let mut code = Vec::new();
        let pop = |&saved| frame_inst(Mnemonic::Pop, &[RealOperand::Register(saved)]);
        if self.has_pointer {
            let last_saved = RealOperand::Memory(memory_at(Register::RBP, -self.saved_bytes()), 8);
            code.push(frame_inst(Mnemonic::Lea, &[RSP, last_saved]));
        } else if self.size() == 8 && !reads.contains(Register::RCX) {
            code.push(pop(&Register::RCX));
        } else if self.size() > 0 {
            let size = RealOperand::Immediate(self.size().into());
            code.push(frame_inst(Mnemonic::Add, &[RSP, size]));
        }
        code.extend(self.saved.iter().rev().map(pop));
        if self.has_pointer {
            code.push(frame_inst(Mnemonic::Pop, &[RBP]));
        }
        code
    }
}

const RSP: RealOperand = RealOperand::Register(Register::RSP);
const RBP: RealOperand = RealOperand::Register(Register::RBP);

fn frame_inst(mnemonic: Mnemonic, operands: &[RealOperand]) -> MachineInst {
    MachineInst::new(instruction(mnemonic, false, operands)).with_role(Role::Frame)
}
