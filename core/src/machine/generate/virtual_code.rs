//! Machine code on virtual registers, each of which is written once.
//!
//! There is one kind of instruction: a mnemonic, and operands that say what happens to them. The
//! allocator's constraints, the removal of dead code and the choice of an encoding all follow from
//! those roles, so none of them needs a table of opcodes.

use iced_x86::{Mnemonic, Register};
use regalloc2::VReg;
use smallvec::SmallVec;

use crate::ir::{Block, Inst, Span, Value};
use crate::machine::{Call, Label, Reference};

/// A width in bytes. Up to 8 it means a general-purpose register, and above that a vector register.
pub type Size = u8;
pub const XMM: Size = 16;
pub const YMM: Size = 32;

/// A function after instruction selection.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Selected {
    /// A [`Label`] is a place in this list. No edge is critical.
    pub(super) blocks: Vec<VirtualBlock>,
    /// For each virtual register, the IR value that it holds all or part of.
    pub(super) values: Vec<Option<Value>>,
    pub(super) jump_tables: Vec<Vec<Label>>,
    /// Where each `blockaddress` leads. `None` if its address is only compared.
    pub(super) address_taken: Vec<Option<Label>>,
    pub(super) stack: StackNeeds,
    pub(super) uses_vex: bool,
    /// How much of a vector register a copy or a spill must keep.
    pub(super) vector_size: Size,
    pub(super) span: Span,
}

#[derive(Clone, Debug, Default, PartialEq)]
pub struct StackNeeds {
    pub slots: Vec<Slot>,
    /// Room for the arguments of the call that passes most on the stack.
    pub outgoing: Slot,
    /// Whether the stack pointer moves after the prologue.
    pub is_dynamic: bool,
}

#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Slot {
    pub size: u32,
    pub align: u32,
}

#[derive(Clone, Debug, Default, PartialEq)]
pub struct VirtualBlock {
    /// What phis become: each jump to the block gives an argument for each parameter.
    pub parameters: Vec<VReg>,
    /// The last one, and no other, leaves the block.
    pub insts: Vec<VirtualInst>,
    pub successors: Vec<Label>,
    pub arguments: Vec<VReg>,
    pub origin: Option<Block>,
    pub heat: Heat,
}

/// How often a block runs, or an edge is taken.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Heat {
    /// Roughly, for each call of the function.
    pub frequency: f32,
    /// Hardly ever, so it is kept out of the way.
    pub is_cold: bool,
}

#[derive(Clone, Debug, PartialEq)]
pub struct VirtualInst {
    pub action: Action,
    /// In Intel's order: the destination first.
    pub operands: SmallVec<[Operand; 3]>,
    /// Whether it must run even if nothing reads its results.
    pub has_effect: bool,
    pub origin: Option<Inst>,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Action {
    /// Under its SSE name, if it has both that and a VEX form.
    Plain(Mnemonic),
    /// With the `lock` prefix.
    Locked(Mnemonic),
    /// No code: its results are in their registers already.
    Parameters,
    /// No code: any bits will do.
    Undefined,
    Call(Call),
    TailCall,
    Return,
    Trap,
    Jump,
    /// To the first successor if the condition holds, and otherwise to the second.
    Branch(Condition),
    IndirectJump,
}

#[derive(Clone, Debug, PartialEq)]
pub enum Operand {
    Read(VReg, Size),
    /// From a register or, if the value is spilled, straight from the stack.
    ReadAnywhere(VReg, Size),
    Write(VReg, Size),
    /// Reads the first, and writes the second into the same register.
    Update(VReg, VReg, Size),
    /// The first operand again, as in `xorps xmm0, xmm0`.
    Same,
    Memory(Address, Size),
    Immediate(i64),
    /// A register that is not the allocator's to choose.
    Physical(Register),
    /// What a direct call goes to.
    Callee(Reference),
    /// Not written in assembly: a value that must be in this register before.
    Takes(VReg, Register),
    /// Not written in assembly: a value that is in this register afterwards.
    Gives(VReg, Register),
}

/// `base + index * scale + displacement`
#[derive(Clone, Debug, PartialEq)]
pub struct Address {
    pub base: Base,
    pub index: Option<(VReg, u8)>,
    pub displacement: i32,
}

#[derive(Clone, Debug, PartialEq)]
pub enum Base {
    Register(VReg),
    /// One of [`StackNeeds::slots`].
    Slot(u32),
    /// The arguments that the caller put on the stack.
    Incoming,
    /// The arguments that this function puts on the stack.
    Outgoing,
    /// Just above those: what a dynamic `alloca` has just made room for.
    AboveOutgoing,
    /// Reached from the instruction pointer, which allows no index.
    Symbol(Reference),
    /// The thread's own storage.
    Thread,
}

impl Address {
    pub fn at(base: Base) -> Self {
        Self {
            base,
            index: None,
            displacement: 0,
        }
    }

    pub fn in_register(register: VReg) -> Self {
        Self::at(Base::Register(register))
    }

    /// For the small steps between the parts of one value.
    pub fn plus(&self, offset: u64) -> Self {
        Self {
            displacement: self.displacement + offset as i32,
            ..self.clone()
        }
    }

    pub fn registers(&self) -> impl Iterator<Item = VReg> + use<> {
        let base = match self.base {
            Base::Register(base) => Some(base),
            _ => None,
        };
        base.into_iter().chain(self.index.map(|(index, _)| index))
    }
}

impl Operand {
    pub fn reads(&self) -> SmallVec<[VReg; 2]> {
        use Operand::*;
        match *self {
            Read(read, _) | ReadAnywhere(read, _) | Update(read, ..) | Takes(read, _) => {
                smallvec::smallvec![read]
            }
            Memory(ref address, _) => address.registers().collect(),
            _ => SmallVec::new(),
        }
    }

    pub fn writes(&self) -> Option<VReg> {
        use Operand::*;
        match *self {
            Write(written, _) | Update(_, written, _) | Gives(written, _) => Some(written),
            _ => None,
        }
    }

    pub fn is_256_bits_wide(&self) -> bool {
        use Operand::*;
        match *self {
            Read(_, size) | Write(_, size) | Update(.., size) => size == YMM,
            Takes(_, register) | Gives(_, register) => register.is_ymm(),
            _ => false,
        }
    }
}

impl VirtualInst {
    pub fn reads_mut(&mut self) -> impl Iterator<Item = &mut VReg> {
        use Operand::*;
        let reads = self.operands.iter_mut().flat_map(|operand| match operand {
            Read(read, _) | ReadAnywhere(read, _) | Update(read, ..) | Takes(read, _) => {
                [Some(read), None]
            }
            Memory(Address { base, index, .. }, _) => {
                match (base, index.as_mut().map(|it| &mut it.0)) {
                    (Base::Register(base), index) => [Some(base), index],
                    (_, index) => [None, index],
                }
            }
            _ => [None, None],
        });
        reads.flatten()
    }

    pub fn reads_flags(&self) -> bool {
        match self.action {
            Action::Plain(Mnemonic::Adc | Mnemonic::Sbb) | Action::Branch(_) => true,
            Action::Plain(mnemonic) => (CONDITIONS.iter()).any(|row| row.1.contains(&mnemonic)),
            _ => false,
        }
    }

    /// Whether it is one of those whose flags selection ever asks about.
    pub fn sets_flags(&self) -> bool {
        use Mnemonic::*;
        const SETTERS: &[Mnemonic] = &[
            Adc, Add, And, Bsf, Bsr, Bt, Cmp, Cmpxchg, Fucomip, Imul, Mul, Neg, Or, Sbb, Sub, Test,
            Ucomisd, Ucomiss, Xor,
        ];
        matches!(self.action, Action::Plain(it) | Action::Locked(it) if SETTERS.contains(&it))
    }
}

/// Defines the conditions from a table, in which each is followed or preceded by its opposite.
macro_rules! conditions {
    ($($name:ident $jump:ident $set:ident $cmov:ident,)*) => {
        /// A question about the flags.
        #[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
        pub enum Condition {
            $($name),*
        }

        const CONDITIONS: &[(Condition, [Mnemonic; 3])] =
            &[$((Condition::$name, [Mnemonic::$jump, Mnemonic::$set, Mnemonic::$cmov])),*];
    };
}

conditions! {
    Overflow Jo Seto Cmovo,            NoOverflow Jno Setno Cmovno,
    Below Jb Setb Cmovb,               AboveOrEqual Jae Setae Cmovae,
    Equal Je Sete Cmove,               NotEqual Jne Setne Cmovne,
    BelowOrEqual Jbe Setbe Cmovbe,     Above Ja Seta Cmova,
    Sign Js Sets Cmovs,                NoSign Jns Setns Cmovns,
    Parity Jp Setp Cmovp,              NoParity Jnp Setnp Cmovnp,
    Less Jl Setl Cmovl,                GreaterOrEqual Jge Setge Cmovge,
    LessOrEqual Jle Setle Cmovle,      Greater Jg Setg Cmovg,
}

impl Condition {
    pub fn inverse(self) -> Self {
        CONDITIONS[self as usize ^ 1].0
    }

    pub fn jump(self) -> Mnemonic {
        CONDITIONS[self as usize].1[0]
    }

    pub fn set(self) -> Mnemonic {
        CONDITIONS[self as usize].1[1]
    }

    pub fn conditional_move(self) -> Mnemonic {
        CONDITIONS[self as usize].1[2]
    }
}

impl Selected {
    /// How many instructions it has.
    pub fn size(&self) -> usize {
        let is_code =
            |inst: &&VirtualInst| !matches!(inst.action, Action::Parameters | Action::Undefined);
        self.insts().filter(is_code).count()
    }

    /// For each block, the numbers of those that lead to it.
    pub(super) fn predecessors(&self) -> Vec<Vec<usize>> {
        let mut predecessors = vec![Vec::new(); self.blocks.len()];
        for (number, block) in self.blocks.iter().enumerate() {
            for successor in &block.successors {
                predecessors[successor.0 as usize].push(number);
            }
        }
        predecessors
    }

    pub(super) fn insts(&self) -> impl Iterator<Item = &VirtualInst> {
        self.blocks.iter().flat_map(|block| &block.insts)
    }
}
