//! Finished machine code: real registers, real stack offsets, blocks in their final order.
//!
//! An instruction is iced's [`Instruction`], which knows its own bytes and which registers it
//! touches. All that iced cannot know stands beside it: the address that only the assembler or
//! the linker can fill in, what a call reads, and the IR that it came from.

use std::rc::Rc;

use iced_x86::{Instruction, Register};

use crate::ir::{Block, Global, Inst};

#[derive(Clone, Debug, Default, PartialEq)]
pub struct MachineFunction {
    /// In the order in which they lie in memory. One that does not end in a jump, a return or a
    /// trap runs on into the next, unless it ends in a call that never returns.
    pub blocks: Vec<MachineBlock>,
    /// Each entry takes four bytes, and holds the distance from the table's start to its block.
    pub jump_tables: Vec<Vec<Label>>,
    /// The block that each `blockaddress` means, in the order of `Function::address_taken`.
    pub address_taken: Vec<Label>,
    /// Whether RBP points at the frame, and so is not free for anything else.
    pub uses_frame_pointer: bool,
}

/// Names a block within its function. The number is printed, so it must not come from a handle.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Label(pub u32);

/// Control enters only at the top. Branches may leave it anywhere.
#[derive(Clone, Debug, PartialEq)]
pub struct MachineBlock {
    pub label: Label,
    /// The IR block that runs as often as this one. For a split edge, the block that it leaves.
    pub origin: Option<Block>,
    pub insts: Vec<MachineInst>,
}

#[derive(Clone, Debug, PartialEq)]
pub struct MachineInst {
    pub code: Instruction,
    /// Stands for the target of a direct branch or call, and otherwise for the displacement of
    /// the memory operand. In `code` that target or displacement is 0.
    pub reference: Option<Reference>,
    pub role: Role,
    pub origin: Option<Inst>,
}

/// An address that the assembler or the linker fills in.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub enum Reference {
    /// A block of the same function.
    Block(Label),
    /// An index into the same function's jump tables.
    JumpTable(u32),
    Global {
        global: Global,
        offset: i32,
        access: Access,
    },
    /// A function of the C library or of the compiler's run-time, which the module need not
    /// declare: `memcpy`, `__divti3`. It is called through the PLT.
    Library(&'static str),
    /// Read-only bytes, aligned to their length rounded up to a power of two. Equal bytes are
    /// one entry of the module's constant pool.
    Constant(Rc<[u8]>),
    /// The outlined function with this number.
    Outlined(u32),
}

/// How an instruction reaches a global.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Access {
    /// `call f`, or `[rip + x]`: it is in this executable.
    Direct,
    /// `call f@PLT`: it may be in a shared library.
    Plt,
    /// `[rip + x@GOTPCREL]` holds its address.
    Got,
    /// `[rip + x@gottpoff]` holds its distance from the thread pointer.
    ThreadGot,
}

/// What an instruction is for, where its operands do not say.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub enum Role {
    /// Anything else. An indirect jump with this role goes to a block of a jump table, or to one
    /// whose address is taken.
    #[default]
    Plain,
    /// Part of the prologue or of an epilogue.
    Frame,
    /// A copy that the register allocator put in.
    Copy,
    Spill,
    Reload,
    /// It destroys every register that the convention lets a callee destroy.
    Call(Call),
    /// A jump to another function, which then returns in this one's place. It reads these arguments.
    TailCall(RegisterSet),
    /// It reads the registers that hold the result.
    Return(RegisterSet),
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub struct Call {
    /// The registers that hold arguments, with RAX if the callee is variadic.
    pub reads: RegisterSet,
    pub has_stack_arguments: bool,
    /// Like `setjmp`.
    pub returns_twice: bool,
}

/// A set of general-purpose registers. A part of a register stands for the whole, and vector
/// registers are left out.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub struct RegisterSet(u16);

impl RegisterSet {
    /// RAX, RCX, RDX, RSI, RDI and R8 to R11.
    pub const CALLER_SAVED: Self = Self(0b0000_1111_1100_0111);
    pub const ALL: Self = Self(u16::MAX);

    pub fn of(register: Register) -> Self {
        if register.is_gpr() {
            Self(1 << register.full_register().number())
        } else {
            Self::default()
        }
    }

    pub fn union(self, other: Self) -> Self {
        Self(self.0 | other.0)
    }

    pub fn without(self, other: Self) -> Self {
        Self(self.0 & !other.0)
    }

    pub fn contains(self, register: Register) -> bool {
        self.0 & Self::of(register).0 != 0
    }
}

impl FromIterator<Register> for RegisterSet {
    fn from_iter<I: IntoIterator<Item = Register>>(registers: I) -> Self {
        let sets = registers.into_iter().map(Self::of);
        sets.fold(Self::default(), Self::union)
    }
}

impl MachineInst {
    pub fn new(code: Instruction) -> Self {
        Self {
            code,
            reference: None,
            role: Role::Plain,
            origin: None,
        }
    }

    pub fn referring_to(self, reference: Reference) -> Self {
        Self {
            reference: Some(reference),
            ..self
        }
    }

    pub fn with_role(self, role: Role) -> Self {
        Self { role, ..self }
    }
}
