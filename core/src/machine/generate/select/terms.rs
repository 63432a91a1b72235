//! How a value of each type is held in registers.
//!
//! ```text
//! i24             one register, whose upper bits hold anything
//! i128            two, the low word first
//! x86_fp80        two, like an i80
//! <8 x float>     one YMM register, or two XMM registers under SSE2
//! <4 x i1>        a mask in a vector register, or else a register for each lane
//! {i64, double}   those of each field in turn
//! ```

use super::*;

pub type Parts = SmallVec<[VReg; 2]>;

/// A value of the IR, or one that selection has made on the way.
#[derive(Clone, Copy, PartialEq)]
pub struct Term {
    pub ty: Type,
    pub kind: TermKind,
}

#[derive(Clone, Copy, PartialEq)]
pub enum TermKind {
    Ir(Value),
    /// By its place in [`Places::made`].
    Made(usize),
}

#[derive(Clone, Copy, PartialEq)]
pub enum Shape {
    /// Of up to 64 bits, or a pointer.
    Integer(u32),
    /// An integer of more, or a `long double`.
    Wide(u32),
    Float(Size),
    /// A vector of lanes that a vector register can hold.
    Packed(Lanes),
    /// Any other vector.
    Loose,
    Aggregate,
}

#[derive(Clone, Copy, PartialEq)]
pub struct Lanes {
    pub size: Size,
    pub count: usize,
    pub is_float: bool,
}

impl Lanes {
    pub fn bytes(self) -> usize {
        self.count * usize::from(self.size)
    }
}

impl Term {
    pub fn value(self) -> Option<Value> {
        match self.kind {
            TermKind::Ir(value) => Some(value),
            TermKind::Made(_) => None,
        }
    }

    pub fn inst(self) -> Option<Inst> {
        self.value()?.as_inst()
    }

    pub fn constant(self) -> Option<Const> {
        self.value()?.as_const()
    }
}
