//! Turns a sequence into a function. How it ends decides the form.
//!
//! ```text
//!             each place          the function
//! Exit        jmp OUT             pop rbx; ret
//! LastCall    call OUT            mov rdi, [rsp+16]; jmp puts          was [rsp+8], and a call
//! Returning   call OUT            push rax; call f; pop rsi; add eax, ebx; ret
//! ```
//!
//! The `push` aligns the stack to 16 bytes again for the calls within. The `pop` comes directly
//! after the last of them, which has just destroyed RSI anyway.

use iced_x86::{Code, Instruction, MemoryOperand, Register};

use super::legality::{Mobility, copies_stack_pointer, uses_stack_slot};
use crate::machine::{
    Call, Label, MachineBlock, MachineFunction, MachineInst, Reference, RegisterSet, Role,
};

/// A call and a jump are equally long.
pub const CALL_BYTES: u32 = 5;

const WORD: u64 = 8;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Form {
    /// It ends its function, so each place jumps to it.
    Exit,
    /// It ends in a call, which becomes a jump: the callee returns straight to each place.
    LastCall,
    Returning,
}

#[derive(Clone, Debug)]
pub struct Body {
    pub form: Form,
    pub insts: Vec<MachineInst>,
    pub realigns: bool,
    pub corrected_slots: u32,
}

impl Body {
    /// The sequence must be legal.
    pub fn new(sequence: Vec<(MachineInst, Mobility)>) -> Self {
        let last = sequence
            .last()
            .map(|(inst, mobility)| (inst.code, *mobility));
        let form = match last {
            Some((_, Mobility::Exit)) => Form::Exit,
            Some((code, _)) if code.is_call_near() || code.is_call_near_indirect() => {
                Form::LastCall
            }
            _ => Form::Returning,
        };
        let within = match form {
            Form::Exit => &[],
            Form::LastCall => &sequence[..sequence.len() - 1],
            Form::Returning => &sequence[..],
        };
        let is_call = |(_, mobility): &(_, Mobility)| *mobility == Mobility::Call;
        let (first_call, last_call) = (
            within.iter().position(is_call),
            within.iter().rposition(is_call),
        );
        let mut body = Self {
            form,
            insts: Vec::with_capacity(sequence.len() + 3),
            realigns: first_call.is_some(),
            corrected_slots: 0,
        };
        let mut depth = if form == Form::Exit { 0 } else { WORD };
        for (index, (inst, _)) in sequence.into_iter().enumerate() {
            if Some(index) == first_call {
                body.add_padding(Code::Push_r64, Register::RAX);
                depth += WORD;
            }
            body.add(inst, depth);
            if Some(index) == last_call {
                body.add_padding(Code::Pop_r64, Register::RSI);
                depth -= WORD;
            }
        }
        body.end();
        body
    }

    /// Adds an instruction that now runs with the stack pointer `depth` bytes lower.
    fn add(&mut self, mut inst: MachineInst, depth: u64) {
        if depth > 0 && copies_stack_pointer(&inst.code) {
            let slot = MemoryOperand::with_base(Register::RSP);
            inst.code = Instruction::with2(Code::Lea_r64_m, inst.code.op0_register(), slot)
                .expect("lea takes a register and an address");
        }
        if depth > 0 && uses_stack_slot(&inst.code) {
            let offset = inst.code.memory_displacement64().wrapping_add(depth);
            inst.code.set_memory_displacement64(offset);
            inst.shorten();
            self.corrected_slots += 1;
        }
        // It now stands for all the copies, which may differ in what is live.
        inst.origin = None;
        inst.role = match inst.role {
            Role::Call(call) => Role::Call(Call {
                reads: RegisterSet::CALLER_SAVED,
                ..call
            }),
            Role::TailCall(_) => Role::TailCall(RegisterSet::ALL),
            Role::Return(_) => Role::Return(RegisterSet::ALL),
            _ => Role::Plain,
        };
        self.insts.push(inst);
    }

    fn add_padding(&mut self, code: Code, register: Register) {
        let code = Instruction::with1(code, register).expect("it takes one register");
        self.insts
            .push(MachineInst::new(code).with_role(Role::Frame));
    }

    fn end(&mut self) {
        match (self.form, self.insts.last_mut()) {
            (Form::Exit, _) => {}
            (Form::LastCall, Some(call)) => {
                let is_direct = call.is_direct_branch();
                (call.code).set_code(if is_direct {
                    Code::Jmp_rel32_64
                } else {
                    Code::Jmp_rm64
                });
                call.role = Role::TailCall(RegisterSet::ALL);
            }
            _ => {
                let ret = MachineInst::new(Instruction::with(Code::Retnq));
                self.insts
                    .push(ret.with_role(Role::Return(RegisterSet::ALL)));
            }
        }
    }

    pub fn bytes(&self) -> u32 {
        self.insts.iter().map(MachineInst::size).sum()
    }

    pub fn function(&self) -> MachineFunction {
        MachineFunction {
            blocks: vec![MachineBlock {
                label: Label(0),
                origin: None,
                insts: self.insts.clone(),
            }],
            ..MachineFunction::default()
        }
    }

    /// What takes the sequence's place, once it is the outlined function with this number.
    pub fn call(&self, number: u32) -> MachineInst {
        let (code, role) = match self.form {
            Form::Exit => (Code::Jmp_rel32_64, Role::TailCall(RegisterSet::ALL)),
            Form::LastCall | Form::Returning => (Code::Call_rel32_64, Role::Plain),
        };
        let code = Instruction::with_branch(code, 0).expect("it is a branch");
        (MachineInst::new(code).with_role(role)).referring_to(Reference::Outlined(number))
    }
}

/// Whether an outlined function neither looks at the stack nor calls anything.
pub fn is_self_contained(function: &MachineFunction) -> bool {
    function.insts().all(|inst| {
        let is_plain = inst.code.flow_control() == iced_x86::FlowControl::Next
            && !inst.code.is_stack_instruction()
            && !uses_stack_slot(&inst.code);
        is_plain || inst.code.code() == Code::Retnq
    })
}
