//! Splits IR into tokens. Keywords are all just words here, since which of them are reserved
//! depends on where they stand.

use logos::{Lexer, Logos};

use crate::ir::Span;

/// The patterns work on bytes, so that a long string or comment is one tight loop.
#[derive(Logos, Clone, Copy, Debug, PartialEq, Eq)]
#[logos(utf8 = false)]
#[logos(skip r"[ \t\r\n\x00\x0b\x0c\x1a]+")]
pub enum Kind {
    #[regex(r"[a-zA-Z_][a-zA-Z0-9_]*")]
    Word,
    /// `loop:`, and also the name of a metadata field, `line:`.
    #[regex(r"[-a-zA-Z$._0-9]+:")]
    #[regex(br#""[^"]*":"#)]
    Label,
    #[regex(r"%([-a-zA-Z$._][-a-zA-Z$._0-9]*|[0-9]+)")]
    #[regex(br#"%"[^"]*""#)]
    Local,
    #[regex(r"@([-a-zA-Z$._][-a-zA-Z$._0-9]*|[0-9]+)")]
    #[regex(br#"@"[^"]*""#)]
    Global,
    #[regex(r"\$[-a-zA-Z$._][-a-zA-Z$._0-9]*")]
    #[regex(br#"\$"[^"]*""#)]
    Comdat,
    /// `!dbg`, `!DILocation`
    #[regex(r"![-a-zA-Z$._\\][-a-zA-Z$._0-9\\]*")]
    MetaName,
    #[regex(r"![0-9]+")]
    MetaNumber,
    /// `#0`
    #[regex(r"#[0-9]+")]
    Group,
    /// `#dbg_value`
    #[regex(r"#[a-zA-Z_]+")]
    Record,
    /// `^0`, an entry of the index that link-time optimization uses.
    #[regex(r"\^[0-9]+")]
    Summary,
    #[regex(br#""[^"]*""#)]
    String,
    #[regex(r"-?[0-9]+")]
    #[regex(r"[us]0x[0-9a-fA-F]+", priority = 10)]
    Integer,
    #[regex(r"[-+]?[0-9]+\.[0-9]*([eE][-+]?[0-9]+)?")]
    #[regex(r"0x[HKLMR]?[0-9a-fA-F]+")]
    Float,

    #[token("=")]
    Equals,
    #[token(",")]
    Comma,
    #[token("*")]
    Star,
    #[token("!")]
    Bang,
    #[token("|")]
    Bar,
    #[token(":")]
    Colon,
    #[token("...")]
    Ellipsis,
    #[token("(")]
    OpenParen,
    #[token(")")]
    CloseParen,
    #[token("[")]
    OpenBracket,
    #[token("]")]
    CloseBracket,
    #[token("{")]
    OpenBrace,
    #[token("}")]
    CloseBrace,
    #[token("<")]
    OpenAngle,
    #[token(">")]
    CloseAngle,

    #[token(";", rest_of_line)]
    #[token("/*", rest_of_comment)]
    Comment,
    /// One character that begins no token.
    #[regex(br"[\xc0-\xff][\x80-\xbf]*")]
    #[regex(br"[\x00-\x7f]", priority = 0)]
    Stray,
    End,
}

fn rest_of_line(lexer: &mut Lexer<Kind>) {
    let rest = lexer.remainder();
    lexer.bump(
        rest.iter()
            .position(|byte| matches!(byte, b'\n' | b'\r'))
            .unwrap_or(rest.len()),
    );
}

fn rest_of_comment(lexer: &mut Lexer<Kind>) {
    let rest = lexer.remainder();
    lexer.bump(
        rest.windows(2)
            .position(|pair| pair == b"*/")
            .map_or(rest.len(), |end| end + 2),
    );
}

#[derive(Clone, Copy, Debug)]
pub struct Token<'a> {
    pub kind: Kind,
    pub text: &'a str,
    pub start: u32,
}

impl Token<'_> {
    #[inline]
    pub fn span(self) -> Span {
        Span {
            start: self.start,
            end: self.start + self.text.len() as u32,
        }
    }

    #[inline]
    pub fn is_word(self, word: &str) -> bool {
        self.kind == Kind::Word && self.text == word
    }

    /// Whether it is one of the spaces that slides and web pages put in place of plain ones.
    fn is_exotic_space(self) -> bool {
        let is_blank = |letter: char| {
            letter.is_whitespace() || matches!(letter, '\u{200b}'..='\u{200f}' | '\u{feff}')
        };
        self.text.chars().all(is_blank)
    }
}

/// The tokens of a text that begins at `base` in the input. After the last, it gives `End` for ever.
#[derive(Clone)]
pub struct Tokens<'a> {
    text: &'a str,
    base: u32,
    lexer: Lexer<'a, Kind>,
}

impl<'a> Tokens<'a> {
    pub fn new(text: &'a str, base: u32) -> Self {
        Self {
            text,
            base,
            lexer: Lexer::new(text.as_bytes()),
        }
    }

    /// The next token that is not a comment.
    #[inline]
    pub fn significant(&mut self) -> Token<'a> {
        loop {
            let token = self.any();
            match token.kind {
                Kind::Comment => {}
                Kind::Stray if token.is_exotic_space() => {}
                _ => return token,
            }
        }
    }

    #[inline]
    pub fn any(&mut self) -> Token<'a> {
        let (kind, range) = match self.lexer.next() {
            Some(kind) => (kind.unwrap_or(Kind::Stray), self.lexer.span()),
            None => (Kind::End, self.text.len()..self.text.len()),
        };
        Token {
            kind,
            start: self.base + range.start as u32,
            text: &self.text[range],
        }
    }

    /// The text that has not been split yet.
    pub fn rest(&self) -> &'a str {
        &self.text[self.lexer.span().end..]
    }

    pub fn skip_bytes(&mut self, count: usize) {
        self.lexer.bump(count);
    }

    pub fn before(&self, place: u32) -> &'a str {
        self.between(self.base, place)
    }

    /// The text between two places in the input.
    pub fn between(&self, start: u32, end: u32) -> &'a str {
        &self.text[(start - self.base) as usize..(end - self.base) as usize]
    }
}
