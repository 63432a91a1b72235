//! Cuts a file into preprocessing tokens.
//!
//! The lexer refuses almost nothing, because text that `#if 0` skips need not be C. A stray
//! character becomes a token of its own, and is an error only if it reaches the parser.

use std::borrow::Cow;
use std::ops::Range;

use super::diagnostics::Diagnostics;
use super::token::{Kind, Texts, Token};
use crate::ir::Span;
use crate::text::{BAD_BYTES, line_ends};

/// Longest first, so that the first match is the right one.
#[rustfmt::skip]
const LONG_PUNCTUATORS: &[&str] = &[
    "%:%:", "<<=", ">>=", "...", "->", "++", "--", "<<", ">>", "<=", ">=", "==", "!=", "&&", "||", "+=", "-=", "*=",
    "/=", "%=", "&=", "|=", "^=", "##", "<:", ":>", "<%", "%>", "%:",
];

/// Where a text lies in the input.
#[derive(Clone, Copy)]
pub enum Whereabouts {
    /// It is an input file, whose spans begin here.
    From(u32),
    /// It is not in the input, so all its tokens count as standing here.
    At(Span),
}

pub fn tokens<'a>(
    text: &'a str,
    whereabouts: Whereabouts,
    texts: &'a Texts,
    diagnostics: &mut Diagnostics,
) -> Vec<Token<'a>> {
    let (joined, splices) = join_lines(text);
    let mut lexer = Lexer {
        text: texts.keep_if_owned(joined),
        position: 0,
        line: 1,
        splices,
        splices_passed: 0,
        whereabouts,
    };
    let mut tokens = Vec::new();
    let mut starts_line = true;
    let has_bad_bytes = text.contains(BAD_BYTES);
    loop {
        let previous_end = lexer.position;
        starts_line |= lexer.skip_blanks(diagnostics);
        let start = lexer.position;
        if start == lexer.text.len() {
            return tokens;
        }
        let mut kind = lexer.scan();
        let mut marked = start..lexer.position;
        let mut text = without_digraph(&lexer.text[marked.clone()]);
        if has_bad_bytes && let Some(offset) = text.find(BAD_BYTES) {
            kind = Kind::BadBytes;
            marked = start + offset..start + offset + BAD_BYTES.len_utf8();
        } else if kind == Kind::Word && text.as_bytes().contains(&b'\\') {
            match with_universal_names_read(text) {
                Some(name) => text = texts.keep(name),
                None => kind = Kind::Stray,
            }
        }
        tokens.push(Token {
            kind,
            text,
            span: lexer.span_of(marked),
            line: lexer.line + lexer.splices_passed as u32,
            starts_line,
            follows_space: start > previous_end,
            is_painted: false,
        });
        starts_line = false;
    }
}

/// A place where a backslash joined two lines.
struct Splice {
    /// In the joined text.
    position: usize,
    /// How many bytes this one and all before it took out.
    removed: usize,
}

fn join_lines(text: &str) -> (Cow<'_, str>, Vec<Splice>) {
    let mut joined = String::new();
    let mut splices = Vec::new();
    let mut copied = 0;
    for (backslash, _) in text.match_indices('\\') {
        let rest = text[backslash + 1..].trim_start_matches([' ', '\t', '\u{a0}']);
        // A file that was converted to Windows' line ends twice has two CRs before each LF.
        let after_line_feed = rest.trim_start_matches('\r').strip_prefix('\n');
        if let Some(next_line) = after_line_feed.or(rest.strip_prefix('\r')) {
            joined.push_str(&text[copied..backslash]);
            copied = text.len() - next_line.len();
            splices.push(Splice {
                position: joined.len(),
                removed: copied - joined.len(),
            });
        }
    }
    if splices.is_empty() {
        return (text.into(), splices);
    }
    joined.push_str(&text[copied..]);
    (joined.into(), splices)
}

/// `gr\u00f6sse` and `grösse` are one name. `None` if an escape stands for no letter.
fn with_universal_names_read(word: &str) -> Option<String> {
    let mut pieces = word.split('\\');
    let mut name = pieces.next()?.to_owned();
    for piece in pieces {
        let digits = if piece.starts_with('u') { 4 } else { 8 };
        let code = u32::from_str_radix(piece.get(1..=digits)?, 16).ok()?;
        name.push(char::from_u32(code).filter(|letter| !letter.is_ascii())?);
        name.push_str(&piece[1 + digits..]);
    }
    Some(name)
}

fn without_digraph(text: &str) -> &str {
    match text.as_bytes() {
        b"<:" => "[",
        b":>" => "]",
        b"<%" => "{",
        b"%>" => "}",
        b"%:" => "#",
        b"%:%:" => "##",
        _ => text,
    }
}

/// Slides and web pages are full of spaces that are not ASCII's.
fn is_blank(letter: char) -> bool {
    letter.is_whitespace()
        || matches!(
            letter,
            '\u{feff}' | '\u{200b}'..='\u{200d}' | '\u{2060}' | '\x1a'
        )
}

fn is_in_word(letter: char) -> bool {
    letter.is_alphanumeric() || letter == '_' || letter == '$'
}

struct Lexer<'a> {
    text: &'a str,
    position: usize,
    /// Not counting the lines that were joined.
    line: u32,
    splices: Vec<Splice>,
    splices_passed: usize,
    whereabouts: Whereabouts,
}

impl Lexer<'_> {
    fn byte(&self, ahead: usize) -> u8 {
        let bytes = self.text.as_bytes();
        match self.position + ahead {
            index if index < bytes.len() => bytes[index],
            _ => 0,
        }
    }

    fn letter(&self) -> Option<char> {
        self.text[self.position..].chars().next()
    }

    /// Where a position of the joined text was in the file. Positions must not go backwards.
    fn original(&mut self, position: usize) -> u32 {
        while self.splices_passed < self.splices.len()
            && self.splices[self.splices_passed].position <= position
        {
            self.splices_passed += 1;
        }
        match self.splices_passed {
            0 => position as u32,
            passed => (position + self.splices[passed - 1].removed) as u32,
        }
    }

    fn span_of(&mut self, range: Range<usize>) -> Span {
        let (first, last) = (self.original(range.start), self.original(range.end - 1));
        match self.whereabouts {
            Whereabouts::At(span) => span,
            Whereabouts::From(base) => Span {
                start: base + first,
                end: base + last + 1,
            },
        }
    }

    /// Skips spaces and comments, and tells whether a line ended among them.
    fn skip_blanks(&mut self, diagnostics: &mut Diagnostics) -> bool {
        let mut has_line_end = false;
        loop {
            match self.byte(0) {
                b' ' | b'\t' => self.position += 1,
                end @ (b'\n' | b'\r') => {
                    has_line_end = true;
                    self.line += u32::from(end == b'\n' || self.byte(1) != b'\n');
                    self.position += 1;
                }
                b'/' if self.byte(1) == b'/' => {
                    let rest = &self.text[self.position..];
                    self.position += rest.find(['\n', '\r']).unwrap_or(rest.len());
                }
                b'/' if self.byte(1) == b'*' => self.skip_block_comment(diagnostics),
                b'!'..=b'~' => return has_line_end,
                _ => match self.letter() {
                    Some(letter) if is_blank(letter) => self.position += letter.len_utf8(),
                    _ => return has_line_end,
                },
            }
        }
    }

    fn skip_block_comment(&mut self, diagnostics: &mut Diagnostics) {
        self.position += 2;
        let rest = &self.text[self.position..];
        match rest.find("*/") {
            Some(length) => {
                self.line += line_ends(&rest[..length]).count() as u32;
                self.position += length + 2;
            }
            None => {
                let opening = self.span_of(self.position - 2..self.position);
                diagnostics.fatal(opening, "this comment is never closed with `*/`");
                self.position = self.text.len();
            }
        }
    }

    fn scan(&mut self) -> Kind {
        let start = self.position;
        match self.byte(0) {
            b'0'..=b'9' => self.number(),
            b'.' if self.byte(1).is_ascii_digit() => self.number(),
            b'"' | b'\'' => self.quoted(),
            _ if self.skip_word() => {
                let is_prefix = matches!(self.byte(0), b'"' | b'\'')
                    && matches!(&self.text[start..self.position], "L" | "u" | "U" | "u8");
                if is_prefix { self.quoted() } else { Kind::Word }
            }
            first if first.is_ascii_punctuation() && !matches!(first, b'\\' | b'@' | b'`') => {
                self.position += self.punctuator_length();
                Kind::Punctuator
            }
            _ => {
                self.position += self.letter().map_or(1, char::len_utf8);
                Kind::Stray
            }
        }
    }

    fn punctuator_length(&self) -> usize {
        let stands_alone = matches!(self.byte(0), b'(' | b')' | b',' | b';' | b'[' | b']');
        if stands_alone || !self.byte(1).is_ascii_punctuation() {
            return 1;
        }
        let rest = &self.text[self.position..];
        let found = LONG_PUNCTUATORS.iter().find(|&long| rest.starts_with(long));
        found.map_or(1, |long| long.len())
    }

    /// Tells whether there was anything to skip.
    fn skip_word(&mut self) -> bool {
        let start = self.position;
        loop {
            self.position += match self.byte(0) {
                b'a'..=b'z' | b'A'..=b'Z' | b'0'..=b'9' | b'_' | b'$' => 1,
                b'\\' if matches!(self.byte(1), b'u' | b'U') => 2,
                0x80.. if let Some(letter) = self.letter().filter(|&next| is_in_word(next)) => {
                    letter.len_utf8()
                }
                _ => return self.position > start,
            };
        }
    }

    /// Anything that might be a number. The parser finds out whether it is one.
    fn number(&mut self) -> Kind {
        loop {
            self.position += match (self.byte(0), self.byte(1)) {
                (b'e' | b'E' | b'p' | b'P', b'+' | b'-') => 2,
                (b'.' | b'_' | b'0'..=b'9' | b'a'..=b'z' | b'A'..=b'Z', _) => 1,
                _ => return Kind::Number,
            };
        }
    }

    fn quoted(&mut self) -> Kind {
        let (quote, opening) = (self.byte(0), self.position);
        self.position += 1;
        while self.position < self.text.len() && !matches!(self.byte(0), b'\n' | b'\r') {
            let byte = self.byte(0);
            self.position += if byte == b'\\' { 2 } else { 1 };
            match byte {
                b'"' if quote == byte => return Kind::String,
                b'\'' if quote == byte => return Kind::Character,
                _ => {}
            }
        }
        // The rest of the line goes with the quote, or each later quote would scan it again.
        let mut lines = self.text[opening..].split(['\n', '\r']);
        let line = lines.next().unwrap_or_default();
        self.position = opening + line.find("/*").unwrap_or(line.len());
        Kind::Stray
    }
}
