//! The little language in which most rules are written.
//!
//! ```text
//! (mul x C) if (pow2 C) => (shl.nuw? x (log2 C))
//! ```
//!
//! `docs/own-passes.md` describes it, since users write their own rules in it too.

mod choices;
mod draft;
mod matching;
mod parse;
pub mod proof;
pub mod questions;
pub mod trial;
mod typing;

use crate::ir::semantics::float;
use crate::ir::{Flags, Op, Pool, Type, TypeKind, low_mask, sign_extend};

pub use matching::Bindings;
pub use parse::{Author, Mistake, parse};
use questions::Question;

/// One rule with no alternatives left in it.
#[derive(Clone, Debug)]
pub struct Pattern {
    pub left: Term,
    pub conditions: Vec<Term>,
    /// `None` for a rule that only explains why nothing is done.
    pub right: Option<Term>,
    /// The name of each variable.
    pub names: Vec<String>,
    pub author: Author,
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

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Variable {
    /// A place in [`Pattern::names`].
    pub index: usize,
    /// It matches only constants.
    pub is_constant: bool,
}

impl Variable {
    /// In one rule, counting the root.
    pub const MOST: usize = 12;
    /// The instruction that is being rewritten.
    pub const ROOT: Self = Self {
        index: 0,
        is_constant: false,
    };

    fn new(index: usize, name: &str) -> Self {
        let rest = name.strip_prefix(['C', 'D', 'E']);
        Self {
            index,
            is_constant: rest.is_some_and(|it| it.bytes().all(|byte| byte.is_ascii_digit())),
        }
    }
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Literal {
    Int(i128),
    /// It must fit its type as a signed number.
    Signed(i128),
    Bool(bool),
    SignedMin,
    SignedMax,
    Float(f64),
}

impl Literal {
    /// Its bits as a value of this type, if it can be one.
    pub fn bits(self, pool: &Pool, ty: Type) -> Option<u128> {
        Some(match (self, pool.kind(ty)) {
            (Self::Int(value), &TypeKind::Int(width @ ..=128)) => {
                let bits = value as u128 & low_mask(width);
                let fits = bits == value as u128 || sign_extend(bits, width) == value;
                fits.then_some(bits)?
            }
            (Self::Signed(value), &TypeKind::Int(width @ ..=128)) => {
                let bits = value as u128 & low_mask(width);
                (sign_extend(bits, width) == value).then_some(bits)?
            }
            (Self::Int(0) | Self::Signed(0), TypeKind::Pointer(_)) => 0,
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
            Self::Variable(variable) => variable.is_constant,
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
    pub fn variables(&self) -> impl Iterator<Item = (Variable, &str)> {
        let names = self.names.iter().enumerate();
        names.map(|(index, name)| (Variable::new(index, name), name.as_str()))
    }

    pub fn variable(&self, name: &str) -> Option<Variable> {
        self.variables().find(|it| it.1 == name).map(|it| it.0)
    }

    /// Whether its result is always a constant or a value that already exists.
    pub fn makes_no_instruction(&self) -> bool {
        let is_ready = |right: &Term| matches!(right, Term::Variable(_)) || right.is_constant();
        self.right.as_ref().is_some_and(is_ready)
    }
}
