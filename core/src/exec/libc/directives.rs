//! What `printf` and `scanf` share: reading a format, and the arguments that follow it.

use super::*;
use crate::exec::code::{Class, Passing};
use crate::exec::varargs::VaList;
use crate::ir::semantics::float;

/// No width or precision is larger.
pub const WIDEST_FIELD: usize = 1 << 26;

/// `NL_ARGMAX`.
const MOST_NUMBERED: usize = 4096;

/// How a `va_list` holds an integer or a pointer.
const INTEGER: Passing = Passing {
    class: Class::Integer,
    size: 8,
    align: 8,
};

fn passing_of(kind: FloatKind) -> Passing {
    let size = if kind.bits() > 64 { 16 } else { 8 };
    let class = match kind {
        FloatKind::X86Fp80 => Class::Memory,
        _ => Class::Float,
    };
    Passing {
        class,
        size,
        align: size,
    }
}

/// The arguments after a format: the call's own, or those of a `va_list`.
pub enum Rest {
    Own {
        first: usize,
        next: usize,
    },
    List {
        first: VaList,
        next: VaList,
        /// The numbered arguments that are floats. The way to a later one depends on them.
        floats: FxHashMap<usize, FloatKind>,
    },
}

impl Rest {
    pub fn after(call: &Call, format_position: usize, has_list: bool) -> Attempt<Self> {
        let first = format_position + 1;
        if !has_list {
            return Ok(Self::Own { first, next: first });
        }
        let style = call.library.platform.va_list;
        let list = VaList::from_argument(style, call.memory, call.unsigned(first)?)?;
        Ok(Self::List {
            first: list,
            next: list,
            floats: FxHashMap::default(),
        })
    }

    /// Turns to the argument that `%3$d` numbers.
    pub fn turn_to(&mut self, number: usize) {
        match self {
            Self::Own { first, next } => *next = *first + number - 1,
            Self::List {
                first,
                next,
                floats,
            } => {
                *next = *first;
                for earlier in 1..number.min(MOST_NUMBERED) {
                    next.advance(
                        floats
                            .get(&earlier)
                            .map_or(INTEGER, |&kind| passing_of(kind)),
                    );
                }
            }
        }
    }

    /// An integer or a pointer, of which only the low `bits` matter.
    pub fn integer(&mut self, call: &Call, bits: u32) -> Attempt<u64> {
        let word = match self {
            Self::Own { next, .. } => {
                *next += 1;
                match call.passed.get(*next - 1) {
                    Some(Passed {
                        words,
                        format: Some(Format::Int(_)),
                        ..
                    }) => words[0],
                    _ => Word::known(call.unsigned(*next - 1)?),
                }
            }
            Self::List { next, .. } => call.memory.load(next.advance(INTEGER), 8)?,
        };
        word.cut_to(bits as u8).require("an argument is")
    }

    pub fn float(&mut self, call: &Call, kind: FloatKind) -> Attempt<u128> {
        match self {
            Self::Own { next, .. } => {
                *next += 1;
                call.float(*next - 1)
                    .map(|(passed, bits)| float::convert(passed, kind, bits))
            }
            Self::List { next, .. } => {
                let address = next.advance(passing_of(kind));
                let high = match kind.bits() as usize / 8 {
                    ..=8 => 0,
                    stored => call
                        .memory
                        .read_number(address.wrapping_add(8), stored - 8)?,
                };
                Ok(u128::from(high) << 64 | u128::from(call.memory.read_number(address, 8)?))
            }
        }
    }
}

/// A format, as it is read from left to right.
pub struct Directives<'a>(pub &'a [u8]);

/// What a length modifier such as `ll` asks for.
#[derive(Clone, Copy)]
pub struct Length {
    pub bits: u32,
    /// `l`, which also means `double` to `scanf` and wide characters to both.
    pub is_long: bool,
    pub is_long_double: bool,
}

impl<'a> Directives<'a> {
    pub fn next(&mut self) -> Option<u8> {
        self.0.split_off_first().copied()
    }

    pub fn eat(&mut self, text: &str) -> bool {
        self.0
            .strip_prefix(text.as_bytes())
            .map(|rest| self.0 = rest)
            .is_some()
    }

    /// As many of these characters as come next.
    pub fn flags(&mut self, known: &[u8]) -> &'a [u8] {
        let count = self.0.iter().take_while(|it| known.contains(it)).count();
        self.0.split_off(..count).unwrap_or_default()
    }

    pub fn number(&mut self) -> Option<usize> {
        self.flags(b"0123456789")
            .iter()
            .map(|digit| usize::from(digit - b'0'))
            .reduce(|number, digit| (10 * number + digit).min(WIDEST_FIELD))
    }

    /// The `3$` of `%3$d`.
    pub fn argument_number(&mut self) -> Option<usize> {
        let mut ahead = Directives(self.0);
        let number = ahead
            .number()
            .filter(|&number| number > 0 && ahead.eat("$"))?;
        self.0 = ahead.0;
        Some(number)
    }

    pub fn length(&mut self, platform: Platform) -> Length {
        let modifiers = [
            ("hh", 8),
            ("h", 16),
            ("ll", 64),
            ("l", platform.long_bits),
            ("L", 64),
            ("q", 64),
            ("j", 64),
            ("z", 64),
            ("Z", 64),
            ("t", 64),
            ("I64", 64),
        ];
        let (modifier, bits) = modifiers
            .into_iter()
            .find(|(modifier, _)| self.eat(modifier))
            .unwrap_or(("", 32));
        Length {
            bits,
            is_long: modifier == "l",
            is_long_double: matches!(modifier, "L" | "ll"),
        }
    }
}
