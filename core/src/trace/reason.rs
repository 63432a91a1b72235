//! Why a step was taken. A step stores a rule and a few facts; the sentence that the user reads
//! is built from those on demand, so that recording a step costs no formatting.

use serde::{Deserialize, Serialize};

use crate::ir::*;
use crate::text;

/// Something that a reason mentions. A step's first fact is its subject.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Fact {
    /// A constant, or a value or block of the function in focus.
    Value(Value),
    /// A store, which sentences name by its address alone.
    AddressOf(Inst),
    Global(Global),
    Type(Type),
    Number(i64),
    Text(&'static str),
    /// Text that was put together while the pass ran.
    Symbol(Symbol),
}

/// Lists a step's facts, converting each.
macro_rules! facts {
    ($($fact:expr),* $(,)?) => { &[$($crate::trace::Fact::from($fact)),*] };
}
pub(crate) use facts;

macro_rules! fact_conversions {
    ($($variant:ident: $($from:ty),*;)*) => {$($(
        impl From<$from> for Fact {
            fn from(fact: $from) -> Self {
                Self::$variant(fact.into())
            }
        }
    )*)*};
}

fact_conversions! {
    Value: Value, Inst, Arg, Block, Const;
    Global: Global;
    Type: Type;
    Number: i64, i32, u32;
    Text: &'static str;
    Symbol: Symbol;
}

impl From<u64> for Fact {
    fn from(number: u64) -> Self {
        Self::Number(number.try_into().unwrap_or(i64::MAX))
    }
}

impl From<usize> for Fact {
    fn from(number: usize) -> Self {
        (number as u64).into()
    }
}

/// A fact, with the name that it had at the time: a later step may rename or erase it.
#[derive(Clone, Copy, Debug)]
pub enum Captured {
    /// With where an instruction comes from.
    Local(Value, Name, Span),
    Global(Global, Name),
    /// An instruction with no result, known by something that it involves.
    Nameless {
        inst: Inst,
        phrase: Phrase,
        sigil: char,
        name: Name,
        span: Span,
    },
    /// A store, known by its address, which is a constant with no name.
    AtConstant(Inst, Const),
    Other(Fact),
}

/// How a sentence refers to an instruction that has no name.
#[derive(Clone, Copy, Debug, strum::IntoStaticStr)]
pub enum Phrase {
    #[strum(serialize = "")]
    AddressAlone,
    #[strum(serialize = "the store to ")]
    StoreTo,
    #[strum(serialize = "the store in ")]
    StoreIn,
    #[strum(serialize = "the call to ")]
    CallTo,
    #[strum(serialize = "the call in ")]
    CallIn,
    #[strum(serialize = "the branch in ")]
    BranchIn,
    #[strum(serialize = "the switch in ")]
    SwitchIn,
    #[strum(serialize = "the return in ")]
    ReturnIn,
    #[strum(serialize = "an instruction in ")]
    OtherIn,
}

impl Captured {
    pub fn new(module: &Module, focus: Option<Global>, fact: Fact) -> Self {
        let function = focus.and_then(|global| module.body(global));
        match (fact, function) {
            (Fact::Global(global), _) => Self::Global(global, module.header(global).name),
            (Fact::Value(Value::Const(constant)), _) => match module.pool().as_global(constant) {
                Some(global) => Self::Global(global, module.header(global).name),
                None => Self::Other(fact),
            },
            (Fact::Value(Value::Inst(inst)), Some(function))
                if function.name(inst) == Name::NONE =>
            {
                Self::nameless(module, function, inst)
            }
            (Fact::AddressOf(store), Some(function)) => Self::by_address(module, function, store),
            (Fact::Value(value), Some(function)) => {
                // A cast is seldom written: it has the span of a whole expression of which it is a part.
                let is_written = |&inst: &Inst| !matches!(function.op(inst), Op::Cast(_));
                let span = value
                    .as_inst()
                    .filter(is_written)
                    .map(|inst| function.inst(inst).origin.span);
                Self::Local(value, function.name(value), span.unwrap_or_default())
            }
            _ => Self::Other(fact),
        }
    }

    fn by_address(module: &Module, function: &Function, inst: Inst) -> Self {
        let (sigil, name) = match function.operand(inst, 1) {
            Value::Const(constant) => match module.pool().as_global(constant) {
                Some(global) => ('@', module.header(global).name),
                None => return Self::AtConstant(inst, constant),
            },
            local => ('%', function.name(local)),
        };
        Self::Nameless {
            inst,
            phrase: Phrase::AddressAlone,
            sigil,
            name,
            span: function.inst(inst).origin.span,
        }
    }

    fn nameless(module: &Module, function: &Function, inst: Inst) -> Self {
        let named_operand = |index: usize| match *function.operands(inst).get(index)? {
            Value::Const(constant) => {
                Some(('@', module.header(module.pool().as_global(constant)?).name))
            }
            local => Some(('%', function.name(local))),
        };
        let (by_operand, by_block) = match function.op(inst) {
            Op::Store(_) | Op::AtomicStore(_) => {
                (Some(Phrase::StoreTo).zip(named_operand(1)), Phrase::StoreIn)
            }
            Op::Call(_) | Op::Invoke(_) => {
                (Some(Phrase::CallTo).zip(named_operand(0)), Phrase::CallIn)
            }
            Op::Br | Op::IndirectBr => (None, Phrase::BranchIn),
            Op::Switch => (None, Phrase::SwitchIn),
            Op::Ret => (None, Phrase::ReturnIn),
            _ => (None, Phrase::OtherIn),
        };
        let block = if function.contains(inst) {
            function.name(function.block_of(inst))
        } else {
            Name::NONE
        };
        let (phrase, (sigil, name)) = by_operand.unwrap_or((by_block, ('%', block)));
        Self::Nameless {
            inst,
            phrase,
            sigil,
            name,
            span: function.inst(inst).origin.span,
        }
    }

    /// The instruction, block or parameter that it is.
    pub fn local(&self) -> Option<Value> {
        match *self {
            Self::Local(value, ..) => Some(value),
            Self::Nameless { inst, .. } | Self::AtConstant(inst, _) => Some(inst.into()),
            _ => None,
        }
    }

    /// Where in the input it comes from, if it is an instruction.
    pub fn span(&self) -> Option<Span> {
        match *self {
            Self::Local(.., span) | Self::Nameless { span, .. } => span.is_known().then_some(span),
            _ => None,
        }
    }

    /// The name by which a sentence refers to it.
    pub fn spelled_name(&self, pool: &Pool) -> Option<String> {
        match *self {
            Self::Local(_, name, _) => Some(pool.spell('%', name)),
            Self::Global(_, name) => Some(pool.spell('@', name)),
            Self::Nameless { sigil, name, .. } => Some(pool.spell(sigil, name)),
            Self::AtConstant(..) | Self::Other(_) => None,
        }
    }

    fn write(&self, module: &Module, pieces: &mut Vec<Piece>) {
        /// A constant may be a whole table.
        const LONGEST_CONSTANT: usize = 60;
        let pool = module.pool();
        if let Self::Nameless { phrase, .. } = self {
            pieces.push(Piece::prose(phrase.into()));
        }
        pieces.push(match *self {
            Self::AtConstant(_, constant) | Self::Other(Fact::Value(Value::Const(constant))) => {
                let mut shown = text::view::constant(module, constant);
                if let Some((cut, _)) = shown.char_indices().nth(LONGEST_CONSTANT) {
                    shown.replace_range(cut.., "…");
                }
                Piece::Code(shown)
            }
            Self::Other(Fact::Type(ty)) => Piece::Code(pool.show_type(ty).to_string()),
            Self::Other(Fact::Number(number)) => Piece::Prose(number.to_string()),
            Self::Other(Fact::Text(words)) => Piece::prose(words),
            Self::Other(Fact::Symbol(symbol)) => Piece::prose(pool.text(symbol)),
            _ => Piece::Code(self.spelled_name(pool).unwrap_or_default()),
        });
    }
}

/// A piece of a sentence.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Piece {
    Prose(String),
    /// A name, a constant or a type, as IR spells it.
    Code(String),
}

impl Piece {
    fn prose(words: &str) -> Self {
        Self::Prose(words.to_owned())
    }

    pub fn text(&self) -> &str {
        match self {
            Self::Prose(text) | Self::Code(text) => text,
        }
    }
}

/// A piece of a line or of a sentence. The texts, joined, give the whole.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct Token {
    pub text: String,
    pub class: text::Class,
    /// This is what differs between the two versions of an altered line.
    pub marked: bool,
}

/// Fills in a sentence in which `{0}` stands for the first fact, and `{1..}` for all the others.
pub fn sentence(module: &Module, template: &str, facts: &[Captured]) -> Vec<Piece> {
    fill_in(module, template, |digits| digits.parse().ok(), facts)
}

/// `index` gives the place among the facts of what a placeholder names.
pub(super) fn fill_in(
    module: &Module,
    template: &str,
    index: impl Fn(&str) -> Option<usize>,
    facts: &[Captured],
) -> Vec<Piece> {
    let mut pieces = Vec::new();
    let mut rest = template;
    while let Some((inner, after)) = rest.split_once('}') {
        // A user's words may have braces of their own.
        let Some((before, placeholder)) = inner.rsplit_once('{') else {
            pieces.push(Piece::prose(&rest[..=inner.len()]));
            rest = after;
            continue;
        };
        pieces.push(Piece::prose(before));

        let meant = match placeholder.strip_suffix("..") {
            Some(first) => index(first).and_then(|first| facts.get(first..)),
            None => index(placeholder).and_then(|only| facts.get(only..=only)),
        };
        match meant {
            Some(meant) => write_list(module, meant, &mut pieces),
            None => pieces.push(Piece::Prose(format!("{{{placeholder}}}"))),
        }
        rest = after;
        if let Some([Captured::Other(Fact::Number(1))]) = meant
            && let Some((noun, after)) = singular(after)
        {
            pieces.push(Piece::prose(noun));
            rest = after;
        }
    }
    pieces.push(Piece::prose(rest));
    pieces.retain(|piece| !piece.text().is_empty());
    pieces
}

/// If the text begins with a plural that rules count, its singular, and the text after it.
fn singular(text: &str) -> Option<(&'static str, &str)> {
    const COUNTED: [&str; 6] = [
        " byte",
        " counter",
        " instruction",
        " place",
        " repeat",
        " time",
    ];
    COUNTED
        .into_iter()
        .find_map(|noun| Some((noun, text.strip_prefix(noun)?.strip_prefix('s')?)))
}

/// "a", "a and b", "a, b and c", or "a, b, c, d, e, f and 12 more".
fn write_list(module: &Module, facts: &[Captured], pieces: &mut Vec<Piece>) {
    const MOST_LISTED: usize = 6;
    let is_store = |fact: &Captured| {
        matches!(
            fact,
            Captured::Nameless {
                phrase: Phrase::StoreTo,
                ..
            }
        )
    };
    let are_stores = facts.len() > 1 && facts.iter().all(is_store);
    pieces.extend(are_stores.then(|| Piece::prose("the stores to ")));
    for (index, fact) in facts.iter().take(MOST_LISTED).enumerate() {
        if index > 0 {
            pieces.push(Piece::prose(if index + 1 == facts.len() {
                " and "
            } else {
                ", "
            }));
        }
        match fact.spelled_name(module.pool()).filter(|_| are_stores) {
            Some(address) => pieces.push(Piece::Code(address)),
            None => fact.write(module, pieces),
        }
    }
    if facts.len() > MOST_LISTED {
        pieces.push(Piece::Prose(format!(
            " and {} more",
            facts.len() - MOST_LISTED
        )));
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_count_of_one_takes_the_singular() {
        let facts = [1, 2].map(|count| Captured::Other(Fact::Number(count)));
        let pieces = sentence(
            &Module::new(Default::default()),
            "{0} bytes, {1} bytes, {0} is",
            &facts,
        );
        let text: String = pieces.iter().map(Piece::text).collect();
        assert_eq!(text, "1 byte, 2 bytes, 1 is");
    }
}
