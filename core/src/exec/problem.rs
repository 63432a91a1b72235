//! A fault on its way up, before the machine has added the call stack.

use super::word::Word;
use super::{FaultKind, Site};
use crate::ir::{Global, Inst, Module};

pub type Attempt<T> = Result<T, Box<Problem>>;

#[derive(Clone, Debug)]
pub struct Problem {
    pub kind: FaultKind,
    pub message: String,
    pub notes: Vec<(String, Place)>,
}

/// An instruction of the module.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Place {
    pub function: Global,
    pub inst: Inst,
}

impl Place {
    pub fn site(self, module: &Module) -> Site {
        let span = module.function(self.function).inst(self.inst).origin.span;
        Site {
            function: self.function,
            inst: self.inst,
            span,
        }
    }
}

impl FaultKind {
    #[cold]
    pub(super) fn because(self, message: impl Into<String>) -> Box<Problem> {
        Box::new(Problem {
            kind: self,
            message: message.into(),
            notes: Vec::new(),
        })
    }
}

impl Problem {
    pub fn noting(mut self: Box<Self>, note: &str, place: Option<Place>) -> Box<Self> {
        self.notes
            .extend(place.map(|place| (note.to_owned(), place)));
        self
    }

    pub fn unsupported(what: impl std::fmt::Display) -> Box<Self> {
        FaultKind::Unsupported.because(format!("the interpreter does not support {what}"))
    }

    /// For a word with undefined bits that has come to matter. `role` says how: "a branch depends on".
    #[cold]
    pub fn undefined(word: Word, role: &str) -> Box<Self> {
        match word.has_poison() {
            true => FaultKind::Poison.because(format!("{role} a poison value")),
            false => FaultKind::Uninitialized.because(format!("{role} an uninitialized value")),
        }
    }
}

impl Word {
    /// The bits, which must all be defined.
    #[inline(always)]
    pub fn require(self, role: &str) -> Attempt<u64> {
        if self.shadow == 0 {
            Ok(self.bits)
        } else {
            Err(Problem::undefined(self, role))
        }
    }

    #[inline(always)]
    pub fn address(self) -> Attempt<u64> {
        self.require("an address depends on")
    }
}
