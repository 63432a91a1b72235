//! A function as the interpreter runs it: a flat list of small instructions on registers.
//!
//! A register holds one [`Word`]. A vector, an aggregate or a wide integer takes several, and an
//! operation on it becomes one instruction for each lane. Constants are registers too.

use std::cell::{Cell, RefCell};
use std::rc::Rc;

use super::choices::Choices;
use super::problem::{Place, Problem};
use super::promise::{Promise, Strictness};
use super::word::Word;
use crate::ir::semantics::{Computation, Format};
use crate::ir::{Block, Flags, FloatPredicate, Global, Inst, IntPredicate};

pub type Register = u32;

/// A number of bits, from 1 to 64.
pub type Width = u8;

#[derive(Clone, Copy, Debug)]
pub struct Three {
    pub to: Register,
    pub left: Register,
    pub right: Register,
}

#[derive(Clone, Copy, Debug)]
pub struct Two {
    pub to: Register,
    pub from: Register,
}

/// The flags of an integer operation, which all fit in a byte.
#[derive(Clone, Copy, Debug)]
pub struct Promises(u8);

impl Promises {
    pub fn of(flags: Flags) -> Self {
        Self(flags.bits() as u8)
    }

    #[inline(always)]
    pub fn flags(self) -> Flags {
        Flags::from_bits_retain(self.0.into())
    }
}

/// A load into `value`, or a store from it, at `address + offset`.
#[derive(Clone, Copy, Debug)]
pub struct Transfer {
    pub value: Register,
    pub address: Register,
    pub offset: i32,
}

/// A comparison that takes edge `edges` if it holds, and the one beside it, `edges ^ 1`, if not.
#[derive(Clone, Copy, Debug)]
pub struct Test {
    pub left: Register,
    pub right: Register,
    pub edges: u32,
}

#[derive(Clone, Copy, Debug)]
pub enum Instruction {
    Move(Two),

    // Each of these is a short cut for a `Lane`. It gives up, and has the lane computed in full,
    // when an operand is not defined or the result is not an ordinary number.
    Add32(Three, Promises),
    Add64(Three, Promises),
    Sub32(Three, Promises),
    Sub64(Three, Promises),
    Mul32(Three, Promises),
    Mul64(Three, Promises),
    Add(Three, Promises, Width),
    Sub(Three, Promises, Width),
    Mul(Three, Promises, Width),
    UDiv(Three, Promises, Width),
    SDiv(Three, Promises, Width),
    URem(Three, Promises, Width),
    SRem(Three, Promises, Width),
    Shl(Three, Promises, Width),
    LShr(Three, Promises, Width),
    AShr(Three, Promises, Width),
    And(Three),
    Or(Three, Promises),
    Xor(Three),
    Compare(Three, Promises, Width, IntPredicate),
    /// The `left` operand if the predicate holds, or else the `right`: a minimum or a maximum.
    Extreme(Three, Width, IntPredicate),
    /// From the first width to the second.
    Trunc(Two, Promises, Width, Width),
    SExt(Two, Width, Width),
    FAdd64(Three),
    FSub64(Three),
    FMul64(Three),
    FDiv64(Three),
    FAdd32(Three),
    FSub32(Three),
    FMul32(Three),
    FDiv32(Three),
    FCompare64(Three, FloatPredicate),
    FCompare32(Three, FloatPredicate),
    SignedToDouble(Two, Width),
    SquareRoot64(Two),
    /// With the index of its lane, which has the four registers.
    Select(u32),
    /// A lane that has no short cut.
    Compute,

    /// `left + right * scale`, with `right` signed and of this width.
    Index(Three, Width, u16),
    Load8(Transfer),
    Load16(Transfer),
    Load32(Transfer),
    Load64(Transfer),
    /// Any other width.
    Load(Transfer, Width),
    Store8(Transfer),
    Store16(Transfer),
    Store32(Transfer),
    Store64(Transfer),
    Store(Transfer, Width),
    /// An object on the stack. The alignment is a logarithm.
    Alloca {
        to: Register,
        count: Register,
        size: u32,
        align: u8,
    },

    /// Checks one of [`Code::promises`].
    Promise {
        index: u32,
    },

    Jump {
        edge: u32,
    },
    Branch {
        condition: Register,
        edges: u32,
    },
    // A comparison and a branch in one. The two follow separately, for when it gives up.
    BranchIfEqual(Test),
    BranchIfBelow(Test),
    BranchIfLess(Test, Width),
    Switch {
        value: Register,
        table: u32,
    },
    /// Goes on to a block after the moves for its phis, whose edge is already counted.
    Goto {
        target: u32,
    },
    /// Skips `count` instructions, for a lane that a mask leaves out.
    SkipUnless {
        condition: Register,
        count: u32,
    },
    Call {
        site: u32,
    },
    /// With the stretch of [`Code::returned`] that holds the value.
    Return {
        start: u32,
        end: u32,
    },
    Special {
        index: u32,
    },
}

/// Something too rare or too slow to be worth a place in the main loop.
#[derive(Clone, Debug)]
pub enum Special {
    /// This and the next two are only in a run whose heap is watched.
    Touch {
        address: Register,
        offset: i32,
        size: Register,
    },
    EnterPool {
        call: super::watch::PoolCall,
        arguments: [Register; 3],
    },
    LeavePool {
        result: Register,
    },
    Copy {
        to: Register,
        from: Register,
        size: Register,
    },
    Fill {
        to: Register,
        byte: Register,
        size: Register,
    },
    /// Stores a value `count` times over.
    Repeat {
        to: Register,
        pattern: Vec<(Piece, Register)>,
        stride: u64,
        count: Register,
    },
    Lifetime {
        address: Register,
        is_starting: bool,
    },
    StackSave {
        to: Register,
    },
    StackRestore {
        mark: Register,
    },
    VaStart {
        list: Register,
    },
    VaCopy {
        to: Register,
        from: Register,
    },
    /// Finds the address of the next variadic argument.
    VaArg {
        to: Register,
        list: Register,
        passing: Passing,
    },
    LoadRelative {
        to: Register,
        table: Register,
        offset: Register,
    },
    /// How many bytes of its object lie at and after an address.
    ObjectSize {
        to: Register,
        address: Register,
        width: Width,
    },
    Assume {
        condition: Register,
    },
    Fail(Box<Problem>),
}

/// One lane of a computation in full. A scalar is a pair of registers, the second for bits past 64.
#[derive(Clone, Copy, Debug)]
pub struct Lane {
    pub computation: Computation,
    pub operands: [[Register; 2]; 3],
    pub to: [Register; 2],
}

#[derive(Debug, Default)]
pub struct Edge {
    /// Where to go on: the block, or the moves for its phis.
    pub target: u32,
    /// How many IR instructions the block has. They are all paid for on the way in.
    pub cost: u32,
    pub count: Cell<u64>,
}

#[derive(Debug)]
pub struct SwitchTable {
    /// The edge for each value from `lowest` up.
    pub lowest: u64,
    pub dense: Vec<u32>,
    /// If that would be mostly gaps: values in order, each with its edge.
    pub sparse: Vec<(u64, u32)>,
    pub default: u32,
}

impl SwitchTable {
    #[inline]
    pub fn edge(&self, value: u64) -> u32 {
        let index = value.wrapping_sub(self.lowest);
        if index < self.dense.len() as u64 {
            return self.dense[index as usize];
        }
        let found = self.sparse.binary_search_by_key(&value, |&(case, _)| case);
        found.map_or(self.default, |index| self.sparse[index].1)
    }
}

/// One word of a value, and where it lies when the value is in memory.
#[derive(Clone, Copy, Debug)]
pub struct Piece {
    pub offset: u32,
    pub width: Width,
}

/// How a value travels as a variadic argument.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Passing {
    pub class: Class,
    pub size: u64,
    pub align: u64,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Class {
    Integer,
    Float,
    Memory,
}

#[derive(Debug)]
pub struct Argument {
    /// Where its words begin among those of the call.
    pub start: usize,
    pub pieces: Rc<[Piece]>,
    /// `None` for a vector or an aggregate.
    pub format: Option<Format>,
    pub passing: Passing,
    /// The argument is the address of what is really passed.
    pub is_byval: bool,
}

#[derive(Clone, Copy, Debug)]
pub enum Target {
    Direct(Global),
    Indirect(Register),
}

#[derive(Debug)]
pub struct CallSite {
    pub target: Target,
    pub words: Vec<Register>,
    pub arguments: Vec<Argument>,
    pub results: Vec<(Register, Width)>,
}

/// Where an instruction comes from.
#[derive(Clone, Copy, Debug)]
pub struct IrPosition {
    pub inst: Inst,
    /// How many IR instructions of the block come after it.
    pub remaining: u32,
    /// For a computation, the index of its lane.
    pub lane: u32,
}

#[derive(Debug)]
pub struct Code {
    pub function: Global,
    pub instructions: Vec<Instruction>,
    /// One for each instruction.
    pub sources: Vec<IrPosition>,
    pub lanes: Vec<Lane>,
    pub edges: Vec<Edge>,
    pub switches: Vec<SwitchTable>,
    pub sites: Vec<CallSite>,
    pub specials: Vec<Special>,
    pub promises: Vec<Promise>,
    pub returned: Vec<Register>,
    /// The index of the first edge of each block that can be reached. The others follow it.
    pub first_edges: Vec<(Block, u32)>,

    /// The registers as a call finds them: the parameters, then the variables, then the rest.
    pub template: Vec<Word>,
    pub parameter_widths: Vec<Width>,
    pub variable_count: usize,
    /// For a variadic function, how many arguments it names.
    pub named_arguments: Option<usize>,
    pub entry_cost: u32,

    pub choices: Rc<Choices>,
    pub calls: Cell<u64>,
    /// Which of the promises that are checked only on request it has broken.
    pub broken: Cell<Strictness>,
    /// The registers of calls that have returned. The constants in them are still good.
    pub spare_registers: RefCell<Vec<Box<[Word]>>>,
}

impl Code {
    pub fn place(&self, index: usize) -> Place {
        Place {
            function: self.function,
            inst: self.sources[index].inst,
        }
    }
}
