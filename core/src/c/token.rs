//! Tokens, and the words that C reserves.

use std::borrow::Cow;

use elsa::FrozenVec;

use crate::ir::Span;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Kind {
    /// A name. To the preprocessor, keywords are names too.
    Word,
    Keyword,
    Number,
    Character,
    String,
    Punctuator,
    /// A character that begins no token, or a quote that is not closed.
    Stray,
    /// It holds bytes that could not be decoded, and its span is that of the first.
    BadBytes,
    /// Inside the preprocessor: a whole `#pragma` line, but for the `#`.
    Pragma,
    /// Inside the preprocessor: where the expansion of the macro with this name ends.
    MacroEnd,
    End,
}

#[derive(Clone, Copy, Debug)]
pub struct Token<'a> {
    pub kind: Kind,
    /// As written, with any quotes.
    pub text: &'a str,
    /// For a token from a macro's body, where the macro is used.
    pub span: Span,
    pub line: u32,
    pub starts_line: bool,
    pub follows_space: bool,
    /// It named a macro inside that macro's own expansion, and so is never expanded.
    pub is_painted: bool,
}

impl<'a> Token<'a> {
    pub fn new(kind: Kind, text: &'a str, span: Span) -> Self {
        Self {
            kind,
            text,
            span,
            line: 0,
            starts_line: false,
            follows_space: false,
            is_painted: false,
        }
    }

    /// Another token in this one's place.
    pub fn replaced_by(self, kind: Kind, text: &'a str) -> Self {
        Self { kind, text, ..self }
    }
}

/// Owns the text of tokens that are in no file, such as those that `##` makes.
#[derive(Default)]
pub struct Texts(FrozenVec<String>);

impl Texts {
    pub fn keep(&self, text: String) -> &str {
        self.0.push_get(text)
    }

    pub fn keep_if_owned<'a>(&'a self, text: Cow<'a, str>) -> &'a str {
        match text {
            Cow::Borrowed(text) => text,
            Cow::Owned(text) => self.keep(text),
        }
    }
}

/// The keyword that a word is, in its plainest spelling.
#[rustfmt::skip]
pub fn keyword(word: &str) -> Option<&str> {
    Some(match word {
        "auto" | "break" | "case" | "char" | "const" | "continue" | "default" | "do" | "double" | "else" | "enum"
        | "extern" | "float" | "for" | "goto" | "if" | "inline" | "int" | "long" | "register" | "restrict" | "return"
        | "short" | "signed" | "sizeof" | "static" | "struct" | "switch" | "typedef" | "union" | "unsigned" | "void"
        | "volatile" | "while" | "_Alignas" | "_Alignof" | "_Atomic" | "_Bool" | "_Complex" | "_Generic" | "_Noreturn"
        | "_Static_assert" | "_Thread_local" | "typeof" | "asm" | "__attribute__" | "__extension__" | "__int128"
        | "__label__" | "__real__" | "__imag__" | "__auto_type" | "__typeof_unqual__" | "_BitInt" | "_Imaginary"
        | "_Float16" | "__float128" | "_Decimal32" | "_Decimal64" | "_Decimal128" | "__declspec" => word,
        "__const" | "__const__" => "const",
        "__inline" | "__inline__" => "inline",
        "__restrict" | "__restrict__" => "restrict",
        "__signed" | "__signed__" => "signed",
        "__volatile" | "__volatile__" => "volatile",
        "__alignof" | "__alignof__" => "_Alignof",
        "__complex" | "__complex__" => "_Complex",
        "__thread" => "_Thread_local",
        "__typeof" | "__typeof__" => "typeof",
        "__asm" | "__asm__" => "asm",
        "__attribute" => "__attribute__",
        "__real" => "__real__",
        "__imag" => "__imag__",
        _ => return None,
    })
}

/// The smallest span that holds both.
pub fn join(first: Span, second: Span) -> Span {
    Span {
        start: first.start.min(second.start),
        end: first.end.max(second.end),
    }
}
