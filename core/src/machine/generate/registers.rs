//! The registers that values may be kept in.

use iced_x86::Register::{self, *};

use super::virtual_code::Selected;

/// A limit takes the first so many. Even the first three have one that survives a call, and two
/// that no instruction or argument claims for itself.
const GENERAL: [Register; 15] = [
    RDI, RBX, R12, RSI, RAX, R13, RDX, RCX, R14, R8, R15, R9, RBP, R10, R11,
];

/// How many general registers values may be kept in. An operand that must be in one particular
/// register may still use that.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct RegisterLimit(usize);

impl RegisterLimit {
    /// A store to `[base + index]` reads three.
    pub const FEWEST: usize = 3;
    pub const MOST: usize = GENERAL.len();

    pub fn new(count: usize) -> Option<Self> {
        ((Self::FEWEST..=Self::MOST).contains(&count)).then_some(Self(count))
    }

    pub fn count(self) -> usize {
        self.0
    }

    pub(super) fn registers(self, function: &Selected) -> Vec<Register> {
        let has_frame_pointer = function.needs_frame_pointer();
        let free = GENERAL.into_iter();
        let free = free.filter(|&it| it != RBP || !has_frame_pointer);
        free.take(self.0).collect()
    }
}

impl Default for RegisterLimit {
    fn default() -> Self {
        Self(Self::MOST)
    }
}
