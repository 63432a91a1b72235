//! The names of values, blocks, globals and struct types.

use super::{Pool, Symbol};

/// A name, packed into four bytes so that a change stays small. [`Name::kind`] unpacks it.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Name(u32);

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum NameKind {
    /// An instruction with no result.
    None,
    /// An unnamed value. It keeps this number for life; only text that is written out is renumbered.
    Number(u32),
    Text(Symbol),
}

const TEXT_BIT: u32 = 1 << 31;

impl Name {
    pub const NONE: Self = Self(u32::MAX);

    /// The largest number that the input may use. It leaves room for those that passes give out.
    pub const LARGEST_NUMBER: u32 = 1 << 30;

    pub fn number(number: u32) -> Self {
        debug_assert!(number < TEXT_BIT);
        Self(number)
    }

    pub fn text(symbol: Symbol) -> Self {
        Self(symbol.0 | TEXT_BIT)
    }

    pub fn kind(self) -> NameKind {
        match self {
            Self::NONE => NameKind::None,
            Self(bits) if bits & TEXT_BIT == 0 => NameKind::Number(bits),
            Self(bits) => NameKind::Text(Symbol(bits & !TEXT_BIT)),
        }
    }

    pub fn as_number(self) -> Option<u32> {
        match self.kind() {
            NameKind::Number(number) => Some(number),
            _ => None,
        }
    }

    pub fn symbol(self) -> Option<Symbol> {
        match self.kind() {
            NameKind::Text(symbol) => Some(symbol),
            _ => None,
        }
    }
}

impl Pool {
    /// The name with this text. The empty text gives [`Name::NONE`], which asks for a number.
    pub fn name(&self, text: &str) -> Name {
        if text.is_empty() {
            Name::NONE
        } else {
            Name::text(self.symbol(text))
        }
    }

    /// The text of a name, or nothing for an unnamed value.
    pub fn name_text(&self, name: Name) -> &str {
        name.symbol().map_or("", |symbol| self.text(symbol))
    }

    /// A name for something derived from `base`: `%x.lcssa` from `%x`. Unnamed stays unnamed.
    pub fn derived_name(&self, base: Name, suffix: &str) -> Name {
        match base.symbol() {
            Some(symbol) => self.name(&format!("{}{suffix}", self.text(symbol))),
            None => Name::NONE,
        }
    }

    /// What to try for a global or struct whose name is taken: `x.1`, `x.2` and so on, or for an
    /// unnamed one the numbers from `least_number`.
    pub(super) fn variants(&self, taken: Name, least_number: u32) -> impl Iterator<Item = Name> {
        (0..).map(move |tried: u32| match taken.symbol() {
            Some(_) => self.derived_name(taken, &format!(".{}", tried + 1)),
            None => Name::number(least_number + tried),
        })
    }

    /// The name that is spelled like this, with or without its sigil: `%i`, `@"a b"`, `7`.
    pub fn parse_name(&self, spelled: &str) -> Name {
        let bare = spelled.strip_prefix(['%', '@']).unwrap_or(spelled);
        match bare.parse() {
            Ok(number) if number < TEXT_BIT => Name::number(number),
            _ => self.name(
                bare.strip_prefix('"')
                    .and_then(|open| open.strip_suffix('"'))
                    .unwrap_or(bare),
            ),
        }
    }

    /// The name as IR spells it after `sigil`, in quotes if it needs them.
    pub fn spell(&self, sigil: char, name: Name) -> String {
        match name.kind() {
            NameKind::None => format!("{sigil}<unnamed>"),
            NameKind::Number(number) => format!("{sigil}{number}"),
            NameKind::Text(symbol) => match self.text(symbol) {
                text if needs_quotes(text) => format!("{sigil}\"{text}\""),
                text => format!("{sigil}{text}"),
            },
        }
    }
}

pub fn needs_quotes(name: &str) -> bool {
    let is_plain = |byte: u8| byte.is_ascii_alphanumeric() || matches!(byte, b'-' | b'.' | b'_');
    name.bytes()
        .next()
        .is_none_or(|first| first.is_ascii_digit())
        || !name.bytes().all(is_plain)
}
