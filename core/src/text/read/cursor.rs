//! Taking tokens one at a time, and the smallest pieces of the grammar: names, numbers and lists.

use std::str::FromStr;

use super::*;
use crate::text::escape::canonical;

impl<'a> Reader<'a> {
    pub(super) fn begin(&mut self, tokens: Tokens<'a>) {
        self.tokens = tokens;
        self.nesting = 0;
        self.token = self.tokens.significant();
        self.previous = self.token.span();
    }

    /// Gives the current token, and moves on.
    pub(super) fn take(&mut self) -> Token<'a> {
        self.previous = self.token.span();
        std::mem::replace(&mut self.token, self.tokens.significant())
    }

    /// The token after the current one.
    pub(super) fn peek(&self) -> Token<'a> {
        self.tokens.clone().significant()
    }

    #[inline]
    pub(super) fn at(&self, kind: Kind) -> bool {
        self.token.kind == kind
    }

    /// The current token if it is a word, and otherwise nothing.
    #[inline]
    pub(super) fn word(&self) -> &'a str {
        if self.at(Kind::Word) {
            self.token.text
        } else {
            ""
        }
    }

    #[inline]
    pub(super) fn eat(&mut self, kind: Kind) -> bool {
        self.at(kind).then(|| self.take()).is_some()
    }

    #[inline]
    pub(super) fn eat_word(&mut self, word: &str) -> bool {
        self.token.is_word(word).then(|| self.take()).is_some()
    }

    /// Takes the current word if it is one of an enum's.
    pub(super) fn eat_keyword<T: FromStr>(&mut self) -> Option<T> {
        let keyword = self.word().parse().ok()?;
        self.take();
        Some(keyword)
    }

    #[inline]
    pub(super) fn expect(&mut self, kind: Kind) -> Parsed<Token<'a>> {
        if self.at(kind) {
            Ok(self.take())
        } else {
            Err(self.expected(hints::describe(kind)))
        }
    }

    pub(super) fn expect_word(&mut self, word: &str) -> Parsed<()> {
        if self.eat_word(word) {
            Ok(())
        } else {
            Err(self.expected(&format!("`{word}`")))
        }
    }

    /// From `start` to the last token taken.
    pub(super) fn since(&self, start: u32) -> Span {
        Span {
            start,
            end: self.previous.end.max(start),
        }
    }

    pub(super) fn error_since<T>(&self, start: u32, message: impl Into<String>) -> Parsed<T> {
        Err(Complaint::new(self.since(start), message))
    }

    pub(super) fn error_here<T>(&self, message: impl Into<String>) -> Parsed<T> {
        Err(Complaint::new(self.token.span(), message))
    }

    pub(super) fn starts_line(&self) -> bool {
        self.tokens
            .between(self.previous.end.min(self.token.start), self.token.start)
            .contains(['\n', '\r'])
    }

    /// Runs a rule that may lead back to itself.
    pub(super) fn nested<T>(&mut self, read: impl FnOnce(&mut Self) -> Parsed<T>) -> Parsed<T> {
        if self.nesting >= DEEPEST_NESTING {
            return Err(too_deep(self.token.span()));
        }
        self.nesting += 1;
        let result = read(self);
        self.nesting -= 1;
        result
    }

    pub(super) fn check_length(&self, length: usize) -> Parsed<()> {
        if length > LONGEST_LIST {
            let message =
                format!("this has too many attributes or attachments: the limit is {LONGEST_LIST}");
            return Err(Complaint::new(self.previous, message));
        }
        Ok(())
    }

    /// `(item (',' item)*)? close`
    pub(super) fn list(
        &mut self,
        close: Kind,
        mut item: impl FnMut(&mut Self) -> Parsed<()>,
    ) -> Parsed<()> {
        if self.eat(close) {
            return Ok(());
        }
        loop {
            item(self)?;
            if self.eat(close) {
                return Ok(());
            }
            if !self.eat(Kind::Comma) {
                return Err(self.expected(&format!("`,` or {}", hints::describe(close))));
            }
        }
    }

    pub(super) fn collect<T>(
        &mut self,
        close: Kind,
        item: impl Fn(&mut Self) -> Parsed<T>,
    ) -> Parsed<Vec<T>> {
        let mut items = Vec::new();
        self.list(close, |reader| item(reader).map(|item| items.push(item)))?;
        Ok(items)
    }

    /// `'(' inner ')'`
    pub(super) fn parenthesized<T>(
        &mut self,
        inner: impl FnOnce(&mut Self) -> Parsed<T>,
    ) -> Parsed<T> {
        self.expect(Kind::OpenParen)?;
        let result = inner(self)?;
        self.expect(Kind::CloseParen)?;
        Ok(result)
    }

    /// The tokens from `start` to the last one taken, on one line and without comments.
    pub(super) fn text_since(&self, start: u32) -> Symbol {
        let written = self.tokens.between(start, self.since(start).end);
        let mut tokens = Tokens::new(written, 0);
        let (mut text, mut end) = (String::new(), 0);
        loop {
            let token = tokens.significant();
            if token.kind == Kind::End {
                return self.pool.symbol(&text);
            }
            if token.start > end {
                text.push(' ');
            }
            match token.kind {
                Kind::String => text.extend(["\"", &canonical(unquoted(token.text)), "\""]),
                _ => text.push_str(token.text),
            }
            end = token.span().end;
        }
    }

    pub(super) fn number<T: FromStr>(&mut self) -> Parsed<T> {
        let token = self.expect(Kind::Integer)?;
        let out_of_range = |_| {
            Complaint::new(
                token.span(),
                format!("{} is out of range here", cut(token.text)),
            )
        };
        token.text.parse().map_err(out_of_range)
    }

    pub(super) fn string(&mut self) -> Parsed<Symbol> {
        let token = self.expect(Kind::String)?;
        Ok(self.pool.symbol(&canonical(unquoted(token.text))))
    }

    /// The number after `align`.
    pub(super) fn alignment(&mut self) -> Parsed<Align> {
        let bytes = self.number()?;
        let message =
            || format!("an alignment must be a power of two up to 2^32, and {bytes} is not");
        Align::new(bytes).ok_or_else(|| Complaint::new(self.previous, message()))
    }

    /// Takes a token that is a name.
    pub(super) fn name(&mut self, kind: Kind) -> Parsed<Name> {
        let token = self.expect(kind)?;
        name_of(&self.pool, token)
    }

    /// Takes `!12` or `#3`.
    pub(super) fn serial_number(&mut self, kind: Kind) -> Parsed<u32> {
        let token = self.expect(kind)?;
        serial_number(&token.text[1..], token)
    }
}

pub fn too_deep(span: Span) -> Complaint {
    Complaint::new(
        span,
        format!("this is nested too deeply: the limit is {DEEPEST_NESTING} levels"),
    )
}

pub fn unquoted(string: &str) -> &str {
    &string[1..string.len() - 1]
}

pub fn serial_number(digits: &str, token: Token) -> Parsed<u32> {
    let number = digits
        .parse()
        .ok()
        .filter(|&number| number <= Name::LARGEST_NUMBER);
    number.ok_or_else(|| Complaint::new(token.span(), "this number is too large for a name"))
}

/// The name in `%x`, `@"a b"`, `$c` or `7:`. The empty name, `%""`, is none.
pub fn name_of(pool: &Pool, token: Token) -> Parsed<Name> {
    let text = if token.kind == Kind::Label {
        &token.text[..token.text.len() - 1]
    } else {
        &token.text[1..]
    };
    if text.starts_with('"') {
        Ok(pool.name(&canonical(unquoted(text))))
    } else if text.bytes().all(|byte| byte.is_ascii_digit()) {
        serial_number(text, token).map(Name::number)
    } else {
        Ok(pool.name(text))
    }
}
