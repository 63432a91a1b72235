//! `#include`. The core does no I/O, so a header is either built in or one of the input files.

use super::*;
use crate::c::finders::{Request, Search, without_folder};
use crate::c::token::join;
use crate::c::unfenced;

const DEEPEST_INCLUDES: usize = 200;

enum Header<'a> {
    BuiltIn(&'static str),
    Input(File<'a>),
}

impl<'a> Preprocessor<'a, '_> {
    pub(super) fn include(&mut self, rest: &[Token<'a>], is_next: bool, span: Span) -> Parsed<()> {
        let mut request = self.request(rest, span)?;
        if is_next {
            request.search = Search::Next;
        }
        let name = &request.name;
        let span = join(rest[0].span, rest[rest.len() - 1].span);
        if self.open.len() > DEEPEST_INCLUDES {
            let message = format!(
                "includes are nested more than {DEEPEST_INCLUDES} deep: a header includes itself, \
                 and needs an `#ifndef` guard or `#pragma once`"
            );
            return Err(self.diagnostics.fatal(span, message));
        }
        let loosely = |this: &mut Self| this.finder.find_loosely(&request).map(Header::Input);
        match self.find_header(&request).or_else(|| loosely(self)) {
            Some(Header::Input(file)) => self.open_input(file, span),
            Some(Header::BuiltIn(text)) => {
                let key = self.texts.keep(format!("<built-in {name}>"));
                if self.included_once.contains(key) {
                    return Ok(());
                }
                self.open_text(key, text, span);
                self.spend(text.len() / 4, span)
            }
            None => Err(self.diagnostics.fatal(span, headers::why_missing(name))),
        }
    }

    /// Whether `#include` would find the header.
    pub(super) fn has_include(&mut self, tokens: &[Token<'a>], span: Span) -> Parsed<bool> {
        let request = self.request(tokens, span)?;
        if self.find_header(&request).is_some() {
            return Ok(true);
        }
        // The disk has had its say on a header that came from there.
        let loose = self.finder.find_loosely(&request);
        Ok(loose.is_some_and(|file| file.included_by.is_empty()))
    }

    /// `string | '<' name '>'`, or macros that expand to that.
    fn request(&mut self, written: &[Token<'a>], span: Span) -> Parsed<Request<'a>> {
        let includer = self.file().name;
        let request = |name, search| Request {
            name,
            search,
            includer,
        };
        let tokens = match written.first() {
            Some(first) if first.kind == Kind::Word => self.expand_all(written, span)?,
            _ => written.to_vec(),
        };
        let close = tokens.iter().position(|token| token.text == ">");
        match (tokens.first(), close) {
            (Some(first), _) if first.kind == Kind::String => Ok(request(
                first.text.trim_matches('"').to_owned(),
                Search::Quoted,
            )),
            (Some(first), Some(close)) if first.text == "<" => {
                Ok(request(spelled(&tokens[1..close]), Search::Angled))
            }
            _ => Err(self.diagnostics.fatal(
                span,
                "expected a header's name, as `<name.h>` or `\"name.h\"`",
            )),
        }
    }

    /// For `<name>` a built-in header comes first, so that `-I/usr/include` does not bring in glibc's.
    fn find_header(&mut self, request: &Request) -> Option<Header<'a>> {
        let built_in = headers::named(&request.name).map(Header::BuiltIn);
        if request.search != Search::Quoted && built_in.is_some() {
            return built_in;
        }
        self.finder.find(request).map(Header::Input).or(built_in)
    }

    pub(super) fn open_input(&mut self, file: File<'a>, span: Span) -> Parsed<()> {
        if self.included_once.contains(file.name) {
            return Ok(());
        }
        let tokens = match self.lexed.get(file.name).cloned() {
            Some(tokens) => {
                // Most of a header that is read again is skipped by its guard, which is cheap.
                self.spend(tokens.len() / 4 + 1, span)?;
                tokens
            }
            None => {
                let code = self.texts.keep_if_owned(unfenced(file.text));
                let tokens: Rc<[Token]> = self.lex(code, Whereabouts::From(file.base)).into();
                let earned = tokens.len().saturating_mul(BUDGET_FOR_EACH_TOKEN);
                self.budget = self
                    .budget
                    .saturating_add(earned + code.len() / BYTES_FOR_A_TOKEN);
                self.lexed.insert(file.name, tokens.clone());
                tokens
            }
        };
        self.open_tokens(file.name, tokens);
        Ok(())
    }

    /// Opens a text that is not in the input. All in it counts as standing at `span`.
    pub(super) fn open_text(&mut self, name: &'a str, text: &'a str, span: Span) {
        let tokens = self.lex(text, Whereabouts::At(span));
        self.open_tokens(name, tokens.into());
    }

    fn open_tokens(&mut self, name: &'a str, tokens: Rc<[Token<'a>]>) {
        self.open.push(OpenFile {
            name,
            tokens,
            position: 0,
            conditionals: Vec::new(),
            claimed_name: without_folder(name),
            line_shift: 0,
        });
    }
}
