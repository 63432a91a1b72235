//! `#include`. The core does no I/O, so a header is either built in or one of the input files.

use super::*;
use crate::c::token::join;
use crate::c::{Language, unfenced};

const DEEPEST_INCLUDES: usize = 200;

/// Knows the files that are not built in.
pub trait Finder<'a> {
    /// The file that `name` means in the file called `includer`.
    fn find(&mut self, name: &str, includer: &str) -> Option<File<'a>>;

    /// A file that will do if there is no other.
    fn find_loosely(&mut self, _name: &str) -> Option<File<'a>> {
        None
    }
}

/// Finds headers among the input files, by their names.
pub struct Among<'a>(pub &'a [File<'a>]);

impl<'a> Among<'a> {
    fn first(&self, is_meant: impl Fn(&str) -> bool) -> Option<File<'a>> {
        let mut files = self.0.iter().filter(|file| file.language != Language::Ir);
        files.find(|file| is_meant(&tidy_path(file.name))).copied()
    }
}

impl<'a> Finder<'a> for Among<'a> {
    /// Beside the includer, or else in any folder.
    fn find(&mut self, name: &str, includer: &str) -> Option<File<'a>> {
        let beside = tidy_path(&format!("{}{name}", folder_of(includer)));
        let name = tidy_path(name);
        let ending = format!("/{}", name.trim_start_matches("../"));
        self.first(|path| path == beside)
            .or_else(|| self.first(|path| path == name || path.ends_with(&ending)))
    }

    /// Files that are dropped on the page, or that come from a link, have lost their folders.
    fn find_loosely(&mut self, name: &str) -> Option<File<'a>> {
        self.first(|path| without_folder(path) == without_folder(name))
    }
}

/// The start of a path, up to and with its last slash.
pub fn folder_of(path: &str) -> &str {
    &path[..path.rfind(['/', '\\']).map_or(0, |slash| slash + 1)]
}

fn without_folder(path: &str) -> &str {
    &path[folder_of(path).len()..]
}

/// The same path, without the steps that go nowhere: `a/./b/../c` is `a/c`.
pub fn tidy_path(path: &str) -> String {
    let mut steps: Vec<&str> = Vec::new();
    for step in path.split(['/', '\\']) {
        match (step, steps.last()) {
            (".", _) | ("", Some(_)) => {}
            ("..", Some(&last)) if last != ".." && !last.is_empty() => drop(steps.pop()),
            _ => steps.push(step),
        }
    }
    steps.join("/")
}

enum Header<'a> {
    BuiltIn(&'static str),
    Input(File<'a>),
}

impl<'a> Preprocessor<'a, '_> {
    pub(super) fn include(&mut self, rest: &[Token<'a>], span: Span) -> Parsed<()> {
        let (name, is_quoted) = self.header_name(rest, span)?;
        let span = join(rest[0].span, rest[rest.len() - 1].span);
        if self.open.len() > DEEPEST_INCLUDES {
            let message = format!(
                "includes are nested more than {DEEPEST_INCLUDES} deep: a header includes itself, \
                 and needs an `#ifndef` guard or `#pragma once`"
            );
            return Err(self.diagnostics.fatal(span, message));
        }
        match self.find_header(&name, is_quoted) {
            Some(Header::Input(file)) => self.open_input(file, span),
            Some(Header::BuiltIn(text)) => {
                let key = self.texts.keep(format!("<built-in {name}>"));
                if self.included_once.contains(key) {
                    return Ok(());
                }
                self.open_text(key, text, span);
                self.spend(text.len() / 4, span)
            }
            None => Err(self.diagnostics.fatal(span, headers::why_missing(&name))),
        }
    }

    /// Whether `#include` would find the header.
    pub(super) fn has_include(&mut self, tokens: &[Token<'a>], span: Span) -> Parsed<bool> {
        let (name, is_quoted) = self.header_name(tokens, span)?;
        Ok(self.find_header(&name, is_quoted).is_some())
    }

    /// The name, and whether it is in quotes rather than in angle brackets.
    fn header_name(&mut self, written: &[Token<'a>], span: Span) -> Parsed<(String, bool)> {
        let tokens = match written.first() {
            Some(first) if first.kind == Kind::Word => self.expand_all(written, span)?,
            _ => written.to_vec(),
        };
        let close = tokens.iter().position(|token| token.text == ">");
        match (tokens.first(), close) {
            (Some(first), _) if first.kind == Kind::String => {
                Ok((first.text.trim_matches('"').to_owned(), true))
            }
            (Some(first), Some(close)) if first.text == "<" => {
                Ok((spelled(&tokens[1..close]), false))
            }
            _ => Err(self.diagnostics.fatal(
                span,
                "expected a header's name, as `<name.h>` or `\"name.h\"`",
            )),
        }
    }

    /// For `<name>` a built-in header comes first, so that `-I/usr/include` does not bring in glibc's.
    fn find_header(&mut self, name: &str, is_quoted: bool) -> Option<Header<'a>> {
        let built_in = headers::named(name).map(Header::BuiltIn);
        if !is_quoted && built_in.is_some() {
            return built_in;
        }
        let includer = self.file().name;
        (self.finder.find(name, includer).map(Header::Input))
            .or(built_in)
            .or_else(|| self.finder.find_loosely(name).map(Header::Input))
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
                self.budget = self.budget.saturating_add(earned);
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
