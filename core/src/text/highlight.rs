//! Splits one line of IR into the pieces that the IR view colours and links.

use std::ops::Range;

use serde::{Deserialize, Serialize};

use super::keywords;
use super::lexer::{Kind, Token, Tokens};
use crate::ir::{Name, Pool};

/// What a piece of a line is.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[non_exhaustive]
pub enum Class {
    Plain,
    Opcode,
    Keyword,
    Type,
    Number,
    String,
    /// A value or block of the function; the text is its name, with the `%`.
    Local,
    /// A block's name where the block begins, without `%` or colon.
    Label,
    /// The text is its name, with the `@`.
    Global,
    Metadata,
    Comment,
}

impl Class {
    /// The class that colours it, in the page and in saved pictures.
    pub fn css_class(self) -> Option<&'static str> {
        Some(match self {
            Class::Opcode => "tok-opcode",
            Class::Keyword => "tok-keyword",
            Class::Type => "tok-type",
            Class::Number => "tok-number",
            Class::String => "tok-string",
            Class::Local => "tok-local",
            Class::Label => "tok-label",
            Class::Global => "tok-global",
            Class::Metadata => "tok-metadata",
            Class::Comment => "tok-comment",
            _ => return None,
        })
    }
}

/// The pieces cover the whole line, in order.
pub fn highlight(pool: &Pool, line: &str) -> Vec<(Class, Range<usize>)> {
    let mut lexer = Tokens::new(line, 0);
    let tokens: Vec<Token> = std::iter::repeat_with(|| lexer.any())
        .take_while(|token| token.kind != Kind::End)
        .collect();
    let mut pieces = Vec::new();
    let mut covered = 0;
    for (index, token) in tokens.iter().enumerate() {
        let class = classify(pool, &tokens[..index], *token, &tokens[index + 1..]);
        if class == Class::Plain {
            continue;
        }
        let start = token.start as usize;
        if covered < start {
            pieces.push((Class::Plain, covered..start));
        }
        covered = start + token.text.len() - usize::from(token.kind == Kind::Label);
        pieces.push((class, start..covered));
    }
    if covered < line.len() {
        pieces.push((Class::Plain, covered..line.len()));
    }
    pieces
}

fn classify(pool: &Pool, before: &[Token], token: Token, after: &[Token]) -> Class {
    match token.kind {
        Kind::Word => match token.text {
            "true" | "false" | "null" | "undef" | "poison" | "zeroinitializer" => Class::Number,
            "x" | "vscale" => Class::Plain,
            "c" => Class::String,
            word if keywords::is_type(word) => Class::Type,
            word if keywords::is_opcode(word) => Class::Opcode,
            _ => Class::Keyword,
        },
        Kind::Label if before.is_empty() => Class::Label,
        Kind::Local if is_struct(pool, before, token, after) => Class::Type,
        Kind::Local => Class::Local,
        Kind::Global => Class::Global,
        Kind::Label | Kind::Comdat => Class::Keyword,
        Kind::MetaName | Kind::MetaNumber | Kind::Bang | Kind::Group | Kind::Record => {
            Class::Metadata
        }
        Kind::String => Class::String,
        Kind::Integer | Kind::Float => Class::Number,
        Kind::Comment => Class::Comment,
        _ => Class::Plain,
    }
}

/// A struct and a value may have the same name, so its neighbours have a say too.
fn is_struct(pool: &Pool, before: &[Token], token: Token, after: &[Token]) -> bool {
    let Some(previous) = before.last() else {
        return after.get(1).is_some_and(|word| word.is_word("type"));
    };
    let next = after.first().map_or(Kind::End, |next| next.kind);
    let is_value = match previous.kind {
        Kind::Word => keywords::is_type(previous.text) || previous.text == "noundef",
        Kind::Local
        | Kind::OpenBracket
        | Kind::CloseBracket
        | Kind::CloseBrace
        | Kind::CloseAngle => true,
        Kind::Comma => matches!(next, Kind::End | Kind::CloseBracket),
        _ => false,
    };
    let text = &token.text[1..];
    let name = match text.parse() {
        Ok(number @ ..=Name::LARGEST_NUMBER) => Some(Name::number(number)),
        _ => pool.find_symbol(text.trim_matches('"')).map(Name::text),
    };
    !is_value && name.is_some_and(|name| pool.has_struct_named(name))
}
