//! A union's tag, and sets of its values.

use std::fmt;

/// The bytes of the integer that says which member of a union is in use.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Tag {
    pub offset: i64,
    pub size: i64,
}

impl Tag {
    pub fn plus(self, bytes: i64) -> Self {
        let offset = self.offset + bytes;
        Self { offset, ..self }
    }
}

/// A bit for each small value. The last bit stands for all the others.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub struct TagValues(u128);

impl TagValues {
    pub const MOST_TOLD_APART: u128 = 127;
    pub const NONE: Self = Self(0);
    pub const ANY: Self = Self(u128::MAX);

    pub fn just(value: u128) -> Self {
        Self(1 << value.min(Self::MOST_TOLD_APART))
    }

    /// A large value stays in, since it shares its bit.
    pub fn without(self, value: u128) -> Self {
        match value < Self::MOST_TOLD_APART {
            true => Self(self.0 & !Self::just(value).0),
            false => self,
        }
    }

    pub fn or(self, other: Self) -> Self {
        Self(self.0 | other.0)
    }

    pub fn and(self, other: Self) -> Self {
        Self(self.0 & other.0)
    }

    pub fn meets(self, other: Self) -> bool {
        self.and(other) != Self::NONE
    }

    /// Whether it has some values but not all.
    pub fn is_choice(self) -> bool {
        self != Self::NONE && self != Self::ANY
    }
}

/// As in `= 1, 2`, `≠ 0` or `> 126`.
impl fmt::Display for TagValues {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        let large = Self::just(Self::MOST_TOLD_APART);
        if *self == large {
            return write!(out, "> {}", Self::MOST_TOLD_APART - 1);
        }
        let is_open = self.meets(large);
        let listed = (0..Self::MOST_TOLD_APART).filter(|&it| self.meets(Self::just(it)) != is_open);
        let listed = Vec::from_iter(listed.map(|it| it.to_string())).join(", ");
        write!(out, "{} {listed}", if is_open { '≠' } else { '=' })
    }
}
