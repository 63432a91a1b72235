//! Lines and sentences as tokens, which the page colours and lets the user hover.

use super::diff::differences;
use super::{Token, TokenClass};
use crate::ir::{Module, Pool};
use crate::text;
use crate::trace::{self, Captured, Piece};

impl Token {
    pub(super) fn plain(text: impl Into<String>) -> Self {
        Self {
            text: text.into(),
            class: TokenClass::Plain,
            marked: false,
        }
    }
}

/// A line of IR. A very long one, such as a table's initializer, is cut short.
pub fn of_code(pool: &Pool, line: &str) -> Vec<Token> {
    const LONGEST_LINE: usize = 2000;
    let shown = &line[..line.floor_char_boundary(LONGEST_LINE)];
    let token = |(class, range)| Token {
        text: String::from(&shown[range as std::ops::Range<usize>]),
        class,
        marked: false,
    };
    let mut tokens: Vec<Token> = text::highlight(pool, shown)
        .into_iter()
        .map(token)
        .collect();
    if shown.len() < line.len() {
        tokens.push(Token {
            class: TokenClass::Comment,
            ..Token::plain(" …")
        });
    }
    tokens
}

/// A rule's title or reason, filled in.
pub fn of_sentence(module: &Module, template: &str, facts: &[Captured]) -> Vec<Token> {
    of_pieces(module.pool(), trace::sentence(module, template, facts))
}

pub fn of_pieces(pool: &Pool, pieces: Vec<Piece>) -> Vec<Token> {
    let tokens = |piece| match piece {
        Piece::Prose(words) => vec![Token::plain(words)],
        Piece::Code(code) => of_code(pool, &code),
    };
    pieces.into_iter().flat_map(tokens).collect()
}

/// A rule's reason, which begins with a capital even if a fact comes first.
pub fn of_reason(module: &Module, rule: &trace::SharedRule, facts: &[Captured]) -> Vec<Token> {
    let mut tokens = of_pieces(module.pool(), rule.why(module, facts));
    if let Some(first) = tokens
        .first_mut()
        .filter(|first| rule.text().why.starts_with('{') && first.class == TokenClass::Plain)
        && let Some(letter) = first.text.get_mut(..1)
    {
        letter.make_ascii_uppercase();
    }
    tokens
}

pub fn joined(tokens: &[Token]) -> String {
    tokens.iter().map(|token| token.text.as_str()).collect()
}

/// Marks the tokens of `line` that `other` lacks.
pub fn mark_against(line: &mut [Token], other: &[Token]) {
    let texts = |tokens: &[Token]| {
        tokens
            .iter()
            .map(|token| token.text.trim().to_owned())
            .collect::<Vec<_>>()
    };
    for (own, _) in differences(&texts(line), &texts(other)) {
        for token in &mut line[own] {
            token.marked = !token.text.trim().is_empty();
        }
    }
}
