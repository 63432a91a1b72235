//! Sentences and lists whose names can be hovered.

use crate::analysis::dataflow::{FactSet, Problem};
use crate::graph::{GraphLine, MOST_COLUMNS};
use crate::playground::graphs::Detail;
use crate::playground::{Token, TokenClass};

#[derive(Default)]
pub struct Sentence(pub Vec<Token>);

impl Sentence {
    pub fn words(mut self, words: &str) -> Self {
        self.0.push(Token::plain(words));
        self
    }

    /// A value or a block, with its `%`.
    pub fn name(mut self, name: &str) -> Self {
        self.0.push(local(name));
        self
    }

    pub fn tokens(mut self, tokens: impl IntoIterator<Item = Token>) -> Self {
        self.0.extend(tokens);
        self
    }

    /// `%a, %b and %c`, or `none` if there are no names.
    pub fn names(mut self, names: &[String], none: &str) -> Self {
        const MOST_NAMES: usize = 6;
        for (index, name) in names.iter().enumerate() {
            if index == MOST_NAMES && names.len() > MOST_NAMES + 1 {
                return self.words(&format!(" and {} more", names.len() - MOST_NAMES));
            }
            if index > 0 {
                self = self.words(if index + 1 == names.len() {
                    " and "
                } else {
                    ", "
                });
            }
            self = self.name(name);
        }
        if names.is_empty() {
            self.words(none)
        } else {
            self
        }
    }
}

pub fn local(name: &str) -> Token {
    Token {
        class: TokenClass::Local,
        ..Token::plain(name)
    }
}

pub fn remark(text: impl Into<String>) -> Token {
    Token {
        class: TokenClass::Comment,
        ..Token::plain(text)
    }
}

/// `{%a, %b}`, for an equation or a table. The members that `before` lacks are marked.
pub fn set_tokens(problem: &Problem, set: &FactSet, before: Option<&FactSet>) -> Vec<Token> {
    const MOST_MEMBERS: usize = 16;
    let count = set.count_ones(..);
    match count {
        0 => return vec![Token::plain("∅")],
        MOST_MEMBERS.. if count == problem.facts.len() => {
            return vec![Token::plain(format!("all {count}"))];
        }
        _ => {}
    }
    let is_new = |fact| before.is_some_and(|before| !before.contains(fact));
    // If not all fit, the new ones matter most.
    let mut shown: Vec<_> = set.ones().collect();
    shown.sort_by_key(|&fact| !is_new(fact));
    shown.truncate(MOST_MEMBERS);
    shown.sort_unstable();
    let mut tokens = Vec::new();
    let mut plain = "{".to_owned();
    for (index, &fact) in shown.iter().enumerate() {
        plain += if index > 0 { ", " } else { "" };
        if is_new(fact) {
            tokens.push(Token::plain(std::mem::take(&mut plain)));
            tokens.push(Token {
                marked: true,
                ..Token::plain(&problem.facts[fact])
            });
        } else {
            plain += &problem.facts[fact];
        }
    }
    if count > shown.len() {
        plain += &format!(", … {} more", count - shown.len());
    }
    tokens.push(Token::plain(plain + "}"));
    tokens
}

/// A set for the inside of a block: its label, and then its members, wrapped beside that.
pub fn set_rows(
    label: &str,
    mut members: impl Iterator<Item = Vec<Token>>,
    detail: Detail,
) -> Vec<GraphLine> {
    const MOST_ROWS: usize = 4;
    let width = |tokens: &[Token]| {
        tokens
            .iter()
            .map(|it| it.text.chars().count())
            .sum::<usize>()
    };
    let label = format!("{label:4} ");
    let indent = || Token::plain(" ".repeat(label.len()));
    let mut rows = Vec::new();
    let mut row = vec![remark(&label)];
    row.extend(members.next().unwrap_or_else(|| vec![remark("∅")]));
    while let Some(member) = members.next() {
        row.push(Token::plain(", "));
        if width(&row) + width(&member) >= MOST_COLUMNS {
            rows.push(std::mem::replace(&mut row, vec![indent()]));
        }
        if rows.len() == MOST_ROWS && detail != Detail::Full {
            row.push(remark(format!("… {} more", 1 + members.count())));
            break;
        }
        row.extend(member);
    }
    rows.push(row);
    let line = |tokens| GraphLine {
        tokens,
        is_note: true,
        ..GraphLine::default()
    };
    rows.into_iter().map(line).collect()
}
