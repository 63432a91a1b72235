//! What a run comes to.

use serde::{Deserialize, Serialize};

use crate::ir::{Block, Global, Inst, Span};

#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Ending {
    /// `main` returned or `exit` was called. The status is the low byte, as a shell sees it.
    Exited(u8),
    /// A function that was run alone returned.
    Returned(Returned),
    /// The program did something that has no meaning, or overran a limit.
    Fault(Fault),
    FuelSpent,
    /// There is nothing to run, or the program reached something that the interpreter lacks.
    /// The kind is always [`FaultKind::Unsupported`].
    CannotRun(Fault),
}

/// Values are spelled as the user types them, with `undef` and `poison` where they are so. A
/// pointer is spelled by what it points at, and never by its address.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct Returned {
    /// Empty for `void`.
    pub value: String,
    /// Each parameter that was given a string or an array, with what that holds now.
    pub arrays: Vec<(String, String)>,
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Fault {
    pub kind: FaultKind,
    /// One sentence that names the cause, with no address in it.
    pub message: String,
    /// The instruction at fault, and then the calls that led to it. A long stack is cut short.
    pub stack: Vec<Site>,
    /// How many calls were left off the end of `stack`.
    pub calls_left_off: usize,
    /// Other instructions that played a part: "it was freed here".
    pub notes: Vec<(String, Site)>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[non_exhaustive]
pub enum FaultKind {
    OutOfBounds,
    /// Of the heap after `free`, or of a local variable after its lifetime.
    UseAfterFree,
    DoubleFree,
    InvalidFree,
    NullPointer,
    WriteToConstant,
    DivisionByZero,
    DivisionOverflow,
    Unreachable,
    Uninitialized,
    Poison,
    /// A call of something that is not a function, or that breaks the callee's rules.
    BadCall,
    /// An attribute, metadata or an alignment says something of a value that is not so.
    BrokenPromise,
    /// `abort`, a failed `assert`, or `llvm.trap`.
    Aborted,
    StackOverflow,
    OutOfMemory,
    Unsupported,
}

impl FaultKind {
    /// Whether the interpreter's own limits are to blame, so that the program may well be right.
    pub fn is_limit(self) -> bool {
        matches!(
            self,
            Self::StackOverflow | Self::OutOfMemory | Self::Unsupported
        )
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Site {
    pub function: Global,
    pub inst: Inst,
    pub span: Span,
}

/// How often each part of one function ran.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct FunctionCounts {
    pub calls: u64,
    /// Every block, in the function's order.
    pub blocks: Vec<BlockCounts>,
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct BlockCounts {
    pub block: Block,
    /// How often it was entered at its top.
    pub count: u64,
    /// How often each edge was taken, in the order of the block's successors. They need not add
    /// up to `count`: a callee may exit, and `setjmp` may return twice.
    pub edges: Vec<u64>,
}
