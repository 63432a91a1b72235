//! The little language in which most rules are written.
//!
//! ```text
//! (mul x C) if (pow2 C) => (shl.nuw? x (log2 C))
//! ```
//!
//! | Spelling | Meaning |
//! | --- | --- |
//! | `x y z c` | Any value. A name that comes twice means the same value. |
//! | `C D E` | Any integer or float constant |
//! | `r` | The instruction that is being rewritten |
//! | `0 -1 2.0 true MIN MAX` | That constant. `MIN` and `MAX` are signed; `0` is also `null`. |
//! | `(add x y)`, `(ult x y)` | An instruction. A comparison goes by its predicate. |
//! | `a@(add x y)` | The same, under the name `a` or `b` |
//! | `add.nsw` | On the left it needs the flag, and on the right it gets it. |
//! | `add.nsw?` | It gets the flag if all matched instructions that can have it do. |
//! | `trunc:x` | A cast to the type of `x`, where the context does not say. |
//! | `add\|sub` | One rule for each. All such lists in a rule advance together. |
//! | `(pow2 C)` | A question: see [`questions`]. Conditions are joined by `&&`. |
//! | `=> missed` | Nothing is done, and the reason says why not. |
//!
//! Four things go without saying, which keeps the rules short. A commutative operation matches
//! either way round. An operation on constants is folded, and the rule does not apply if that
//! gives poison. It does not apply if the types on its right side do not fit. And it does not
//! apply if it would make more instructions than it leaves unused.

mod draft;
mod matching;
mod parse;
pub mod questions;

use crate::ir::semantics::float;
use crate::ir::{Flags, Op, Pool, Type, TypeKind, low_mask};

pub use matching::Bindings;
pub use parse::parse;
use questions::Question;

/// One rule with no alternatives left in it.
#[derive(Clone, Debug)]
pub struct Pattern {
    pub left: Term,
    pub conditions: Vec<Term>,
    /// `None` for a rule that only explains why nothing is done.
    pub right: Option<Term>,
}

#[derive(Clone, Debug, PartialEq)]
pub enum Term {
    Variable(Variable),
    Literal(Literal),
    Inst(Box<InstTerm>),
    Question(Question, Vec<Term>),
}

#[derive(Clone, Debug, PartialEq)]
pub struct InstTerm {
    pub op: Op,
    pub flags: Flags,
    /// Those marked with `?`.
    pub inherited_flags: Flags,
    pub name: Option<Variable>,
    pub type_of: Option<Variable>,
    pub operands: Vec<Term>,
}

/// A place in [`Variable::NAMES`].
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Variable(pub usize);

impl Variable {
    pub const NAMES: [&str; 10] = ["r", "a", "b", "c", "x", "y", "z", "C", "D", "E"];
    pub const ROOT: Self = Self(0);
    const FIRST_CONSTANT: usize = 7;

    pub fn named(name: &str) -> Option<Self> {
        Self::NAMES
            .iter()
            .position(|&known| known == name)
            .map(Self)
    }

    pub fn is_constant(self) -> bool {
        self.0 >= Self::FIRST_CONSTANT
    }
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Literal {
    Int(i128),
    Bool(bool),
    SignedMin,
    SignedMax,
    Float(f64),
}

impl Literal {
    /// Its bits as a value of this type, if it can be one.
    pub fn bits(self, pool: &Pool, ty: Type) -> Option<u128> {
        Some(match (self, pool.kind(ty)) {
            (Self::Int(value), &TypeKind::Int(width @ ..=128)) => value as u128 & low_mask(width),
            (Self::Int(0), TypeKind::Pointer(_)) => 0,
            (Self::Bool(value), TypeKind::Int(1)) => value.into(),
            (Self::SignedMin, &TypeKind::Int(width @ ..=128)) => 1 << (width - 1),
            (Self::SignedMax, &TypeKind::Int(width @ ..=128)) => low_mask(width - 1),
            (Self::Float(value), _) => float::from_f64(questions::ieee_kind(pool, ty)?, value),
            _ => return None,
        })
    }
}

impl Term {
    pub fn operands(&self) -> &[Term] {
        match self {
            Self::Inst(inst) => &inst.operands,
            Self::Question(_, operands) => operands,
            Self::Variable(_) | Self::Literal(_) => &[],
        }
    }

    /// Whether it always stands for a constant.
    pub fn is_constant(&self) -> bool {
        match self {
            Self::Variable(variable) => variable.is_constant(),
            Self::Literal(_) | Self::Question(..) => true,
            Self::Inst(inst) => inst.operands.iter().all(Self::is_constant),
        }
    }

    /// How often the instructions in it use a variable.
    pub fn uses_of(&self, wanted: Variable) -> usize {
        match self {
            Self::Variable(variable) => usize::from(*variable == wanted),
            Self::Inst(inst) => inst
                .operands
                .iter()
                .map(|operand| operand.uses_of(wanted))
                .sum(),
            Self::Literal(_) | Self::Question(..) => 0,
        }
    }
}

impl Pattern {
    /// Whether its result is always a constant or a value that already exists.
    pub fn makes_no_instruction(&self) -> bool {
        let is_ready = |right: &Term| matches!(right, Term::Variable(_)) || right.is_constant();
        self.right.as_ref().is_some_and(is_ready)
    }
}
