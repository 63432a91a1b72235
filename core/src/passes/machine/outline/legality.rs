//! Which instructions may move into another function, and on what terms.
//!
//! A call pushes a return address, so inside the new function the stack pointer is 8 lower. Slots
//! can be corrected for that; an instruction that moves the stack pointer cannot. But a sequence
//! that ends in a return is reached by a jump, which pushes nothing, so it may hold anything.
//!
//! Flags need no rule. All that the outliner adds is `call`, `jmp`, `ret`, `push`, `pop`, `mov` and
//! `lea`, and none of those touches them: a compare may be outlined away from its branch.

use iced_x86::{Code, FlowControl, Instruction, OpKind, Register};

use crate::machine::{Effects, MachineInst, Reference, Role, has_memory_operand};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Mobility {
    Free,
    /// A call. The stack must be aligned again for it, unless it comes last.
    Call,
    /// A call that must find the stack just as it was. It does if it comes last, as a jump.
    OnlyLast(Obstacle),
    /// Only in a sequence that ends in an exit.
    OnlyBeforeExit,
    /// A return, a tail call or a trap.
    Exit,
    Fixed(Barrier),
}

/// Why an instruction stays where it is, whatever is around it.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Barrier {
    Branch,
    Label,
    Attribute,
    Vetoed,
}

impl Barrier {
    pub fn description(self) -> &'static str {
        match self {
            Self::Branch => "branches",
            Self::Label => "uses of a label or a jump table",
            Self::Attribute => "instructions of nooutline functions",
            Self::Vetoed => "instructions of vetoed steps",
        }
    }
}

/// Why a repeat is not outlined.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Obstacle {
    StackPointer,
    StackArguments,
    ReturnsTwice,
    CallsOutlined,
    NoFreeRegister,
    Hot,
    Overlaps,
    DoesNotPay,
}

impl Obstacle {
    /// A clause that follows "because".
    pub fn reason(self) -> &'static str {
        match self {
            Self::StackPointer => {
                "it moves or stores the stack pointer, and the return address would be in the way"
            }
            Self::StackArguments => {
                "a call within it has arguments on the stack, which the return address and the padding for alignment would displace"
            }
            Self::ReturnsTwice => {
                "a call within it may return twice, the second time into a function that has ended"
            }
            Self::CallsOutlined => {
                "it calls an outlined function that counts on the depth of the stack"
            }
            Self::NoFreeRegister => {
                "its copies differ in a constant, and no register is free to pass it"
            }
            Self::Hot => {
                "it is hot, by the profile or, without one, as part of an innermost loop; a higher -outliner-hot-count allows it"
            }
            Self::Overlaps => "better candidates have taken some of its instructions",
            Self::DoesNotPay => "the calls and the body would take as many bytes as the copies do",
        }
    }
}

impl Mobility {
    /// `is_self_contained` tells whether an outlined function works at any depth of the stack.
    pub fn of(
        inst: &MachineInst,
        effects: Effects,
        is_self_contained: impl Fn(u32) -> bool,
    ) -> Self {
        use FlowControl as Flow;
        match (inst.code.flow_control(), inst.role, &inst.reference) {
            (Flow::UnconditionalBranch | Flow::IndirectBranch, Role::TailCall(_), _) => Self::Exit,
            (Flow::Return | Flow::Exception, ..) => Self::Exit,
            (Flow::Call, _, &Some(Reference::Outlined(number))) => {
                match is_self_contained(number) {
                    true => Self::Free,
                    false => Self::OnlyLast(Obstacle::CallsOutlined),
                }
            }
            (Flow::Call | Flow::IndirectCall, Role::Call(call), _) => match call {
                _ if call.returns_twice => Self::OnlyLast(Obstacle::ReturnsTwice),
                _ if call.has_stack_arguments => Self::OnlyLast(Obstacle::StackArguments),
                _ => Self::Call,
            },
            (Flow::Next, _, Some(Reference::Block(_) | Reference::JumpTable(_))) => {
                Self::Fixed(Barrier::Label)
            }
            (Flow::Next, ..) if effects.writes.contains(Register::RSP) => Self::OnlyBeforeExit,
            (Flow::Next, ..) if !can_go_deeper(&inst.code) => Self::OnlyBeforeExit,
            (Flow::Next, ..) => Self::Free,
            _ => Self::Fixed(Barrier::Branch),
        }
    }
}

/// How many of the instructions, from the first on, can be outlined together, and why not more.
pub fn legal_prefix(sequence: &[Mobility]) -> (usize, Option<Obstacle>) {
    if sequence.last() != Some(&Mobility::Exit) {
        for (index, &mobility) in sequence.iter().enumerate() {
            match mobility {
                Mobility::OnlyBeforeExit => return (index, Some(Obstacle::StackPointer)),
                Mobility::OnlyLast(why) if index + 1 < sequence.len() => {
                    return (index + 1, Some(why));
                }
                _ => {}
            }
        }
    }
    (sequence.len(), None)
}

pub fn uses_stack_slot(code: &Instruction) -> bool {
    has_memory_operand(code) && code.memory_base() == Register::RSP
}

/// `mov rdi, rsp`, which is the address of the first slot.
pub fn copies_stack_pointer(code: &Instruction) -> bool {
    code.code() == Code::Mov_rm64_r64
        && code.op0_kind() == OpKind::Register
        && code.op1_register() == Register::RSP
}

/// Whether it can be corrected for a lower stack pointer.
fn can_go_deeper(code: &Instruction) -> bool {
    /// With room for several corrections below the largest displacement.
    const FARTHEST_SLOT: u64 = i32::MAX as u64 - 256;
    let is_stack_pointer = |operand| code.op_register(operand).full_register() == Register::RSP;
    copies_stack_pointer(code)
        || !((0..code.op_count()).any(is_stack_pointer)
            || uses_stack_slot(code) && code.memory_displacement64() > FARTHEST_SLOT)
}
