//! One number or pointer, and what it means for one to refine another.

use passwalk_logic::{Term, Terms};
use smallvec::SmallVec;

use super::floats;
use super::objects::Object;
use crate::ir::FloatKind;
use crate::ir::semantics::Format;

/// A vector or an aggregate is the list of its scalars.
pub type Lanes = SmallVec<[Lane; 1]>;

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Sort {
    Integer,
    Float(FloatKind),
    /// The lane's bits are an offset into this object.
    Pointer(Object),
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Lane {
    pub bits: Term,
    pub poison: Term,
    /// When it is `undef`. Then `bits` and `poison` are unknowns that nothing else mentions. So what
    /// is computed from it may be any value, and no proof can lean on it any more than on poison.
    pub undef: Term,
    /// When it is `undef`, or is computed from one. Two uses of it may then see different values.
    pub vague: Term,
    pub sort: Sort,
}

impl Sort {
    pub fn of(format: Format) -> Self {
        match format {
            Format::Int(_) => Self::Integer,
            Format::Float(kind) => Self::Float(kind),
        }
    }
}

impl Lane {
    pub fn new(bits: Term, sort: Sort) -> Self {
        Self {
            bits,
            poison: Term::FALSE,
            undef: Term::FALSE,
            vague: Term::FALSE,
            sort,
        }
    }

    pub fn integer(bits: Term) -> Self {
        Self::new(bits, Sort::Integer)
    }

    /// Any number, or poison.
    pub fn unknown(t: &Terms, format: Format) -> Self {
        let bits = match format {
            Format::Int(width) => t.unknown(width),
            Format::Float(kind) => floats::unknown(t, kind),
        };
        Self::new(bits, Sort::of(format)).spoilt_if(t, t.unknown(1))
    }

    /// For a lane whose terms are new unknowns.
    pub fn as_undef(self) -> Self {
        Self {
            undef: Term::TRUE,
            vague: Term::TRUE,
            ..self
        }
    }

    /// The same, but poison where the condition holds.
    pub fn spoilt_if(self, t: &Terms, condition: Term) -> Self {
        Self {
            poison: t.or(self.poison, condition),
            undef: t.and(self.undef, t.not(condition)),
            ..self
        }
    }

    /// When it is poison or `undef`.
    pub fn is_ill(self, t: &Terms) -> Term {
        t.or(self.poison, self.undef)
    }

    pub fn object(self) -> Option<Object> {
        match self.sort {
            Sort::Pointer(object) => Some(object),
            _ => None,
        }
    }

    pub fn choose(t: &Terms, condition: Term, if_true: Self, if_false: Self) -> Self {
        let sort = match if_true.object().zip(if_false.object()) {
            Some((one, other)) => Sort::Pointer(Object {
                region: t.choose(condition, one.region, other.region),
                id: t.choose(condition, one.id, other.id),
            }),
            None => if_true.sort,
        };
        Self {
            bits: t.choose(condition, if_true.bits, if_false.bits),
            poison: t.choose(condition, if_true.poison, if_false.poison),
            undef: t.choose(condition, if_true.undef, if_false.undef),
            vague: t.choose(condition, if_true.vague, if_false.vague),
            sort,
        }
    }

    /// When `new` may stand in for it. Poison may become anything, `undef` anything but poison, and
    /// any other value must stay as it is.
    pub fn is_refined_by(self, t: &Terms, new: Self) -> Term {
        let same_object = match (self.sort, new.sort) {
            _ if self == new => return Term::TRUE,
            _ if t.width(self.bits) != t.width(new.bits) => return Term::FALSE,
            (Sort::Pointer(old), Sort::Pointer(new)) => {
                t.and(t.equal(old.region, new.region), t.equal(old.id, new.id))
            }
            (old, new) if old == new => Term::TRUE,
            _ => return Term::FALSE,
        };
        // If the new one is `undef`, this holds only of a value that is made from that very `undef`.
        let same = t.all([
            t.not(new.poison),
            t.equal(self.bits, new.bits),
            same_object,
            t.implies(new.vague, self.vague),
        ]);
        let is_not_poison = t.implies(new.poison, new.undef);
        t.choose(self.undef, is_not_poison, t.or(self.poison, same))
    }

    /// The same as a run would judge it. That sees `undef` as such, and takes any NaN for any other.
    pub fn looks_refined_by(self, t: &Terms, new: Self) -> Term {
        let refines = t.or(self.is_refined_by(t, new), self.is_nan_like(t, new));
        t.and(refines, t.implies(new.undef, self.is_ill(t)))
    }

    fn is_nan_like(self, t: &Terms, new: Self) -> Term {
        let is_nan = |lane: Self| match lane.sort {
            Sort::Float(kind) => floats::is_nan(t, kind, lane.bits),
            _ => None,
        };
        match is_nan(self).zip(is_nan(new)) {
            Some((old_is, new_is)) => t.all([old_is, new_is, t.not(new.is_ill(t))]),
            None => Term::FALSE,
        }
    }
}

pub fn refines(t: &Terms, old: &[Lane], new: &[Lane]) -> Term {
    let each = (old.iter().zip(new)).map(|(old, new)| old.is_refined_by(t, *new));
    t.and(t.truth(old.len() == new.len()), t.all(each))
}
