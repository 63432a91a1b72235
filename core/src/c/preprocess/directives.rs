//! The lines that begin with `#`.

use super::expand::COMPUTED_MACROS;
use super::*;
use crate::c::diagnostics::suggestion;
use crate::c::token::join;

#[rustfmt::skip]
const DIRECTIVES: [&str; 11] =
    ["include", "define", "undef", "if", "ifdef", "ifndef", "elif", "else", "endif", "error", "pragma"];

/// An `#if` whose `#endif` has not come yet.
pub struct Conditional {
    pub span: Span,
    /// One of its groups has been chosen, so the later ones are skipped.
    has_chosen: bool,
    has_else: bool,
}

impl<'a> Preprocessor<'a, '_> {
    /// Obeys the directive that begins with `hash`.
    pub(super) fn directive(&mut self, hash: Token<'a>) -> Parsed<()> {
        let tokens = self.file().tokens.clone();
        let line = self.rest_of_line(&tokens);
        self.require_decoded(line)?;
        let Some((&name, rest)) = line.split_first() else {
            return Ok(());
        };
        let span = join(hash.span, rest.last().unwrap_or(&name).span);
        match name.text {
            "if" | "ifdef" | "ifndef" => {
                let has_chosen = self.holds(name.text, rest, span)?;
                self.file().conditionals.push(Conditional {
                    span,
                    has_chosen,
                    has_else: false,
                });
                if !has_chosen {
                    self.skip_group();
                }
            }
            "elif" | "elifdef" | "elifndef" | "else" => self.next_group(name.text, rest, span)?,
            "endif" => _ = self.innermost_conditional(span)?,
            "include" | "include_next" => self.include(rest, name.text != "include", span)?,
            "define" => {
                let name = self.macro_name(rest, span)?;
                // A macro that cannot be defined is reported, and reading goes on.
                self.define(name, &rest[1..]).ok();
            }
            "undef" => {
                let name = self.macro_name(rest, span)?;
                self.macros.remove(name.text);
            }
            "line" => self.renumber(rest, hash.line, span)?,
            _ if name.kind == Kind::Number => self.renumber(line, hash.line, span)?,
            "pragma" => {
                let text = self.texts.keep(spelled(line));
                self.pending.push(Token::new(Kind::Pragma, text, span));
            }
            "error" => {
                let message = format!("#error {}", spelled(rest));
                return Err(self.diagnostics.fatal(span, message));
            }
            "warning" => {
                let message = format!("#warning {}", spelled(rest));
                self.diagnostics.warn(span, message);
            }
            "ident" | "sccs" => {}
            "embed" => drop(self.diagnostics.unsupported(span, "`#embed`")),
            other => {
                let hint = suggestion(other, DIRECTIVES.into_iter());
                let message = format!("{} is not a directive{hint}", quoted(other));
                return Err(self.diagnostics.fatal(name.span, message));
            }
        }
        Ok(())
    }

    fn rest_of_line<'t>(&mut self, tokens: &'t [Token<'a>]) -> &'t [Token<'a>] {
        let file = self.file();
        let rest = &tokens[file.position..];
        let length = rest.iter().take_while(|token| !token.starts_line).count();
        file.position += length;
        &rest[..length]
    }

    fn macro_name(&mut self, rest: &[Token<'a>], span: Span) -> Parsed<Token<'a>> {
        match rest.first() {
            Some(&name) if name.kind == Kind::Word => Ok(name),
            _ => Err(self.diagnostics.fatal(span, "expected a macro's name")),
        }
    }

    pub(super) fn is_defined(&self, name: &str) -> bool {
        self.macros.contains_key(name) || COMPUTED_MACROS.contains(&name) || name == "__has_include"
    }

    fn holds(&mut self, directive: &str, rest: &[Token<'a>], span: Span) -> Parsed<bool> {
        if !directive.ends_with("def") {
            return self.condition(rest, span);
        }
        let name = self.macro_name(rest, span)?;
        Ok(self.is_defined(name.text) != directive.ends_with("ndef"))
    }

    fn innermost_conditional(&mut self, span: Span) -> Parsed<Conditional> {
        let innermost = self.file().conditionals.pop();
        innermost.ok_or_else(|| self.diagnostics.fatal(span, "this has no `#if` before it"))
    }

    /// `#elif` or `#else`.
    fn next_group(&mut self, directive: &str, rest: &[Token<'a>], span: Span) -> Parsed<()> {
        let mut open = self.innermost_conditional(span)?;
        if open.has_else {
            return Err(self.diagnostics.fatal(span, "this comes after `#else`"));
        }
        open.has_else = directive == "else";
        let is_chosen = !open.has_chosen && (open.has_else || self.holds(directive, rest, span)?);
        open.has_chosen |= is_chosen;
        self.file().conditionals.push(open);
        if !is_chosen {
            self.skip_group();
        }
        Ok(())
    }

    /// Goes on to the `#elif`, `#else` or `#endif` that ends this group.
    fn skip_group(&mut self) {
        let file = self.file();
        let mut depth = 0;
        while let [hash, name, ..] = &file.tokens[file.position..] {
            if hash.starts_line && hash.text == "#" && !name.starts_line {
                match name.text {
                    "if" | "ifdef" | "ifndef" => depth += 1,
                    "elif" | "elifdef" | "elifndef" | "else" | "endif" if depth == 0 => return,
                    "endif" => depth -= 1,
                    _ => {}
                }
            }
            file.position += 1;
        }
        file.position = file.tokens.len();
    }

    /// `'#line' number string?`. Diagnostics still name the real place.
    fn renumber(&mut self, rest: &[Token<'a>], line: u32, span: Span) -> Parsed<()> {
        let rest = self.expand_all(rest, span)?;
        let Some(number) = rest
            .first()
            .and_then(|first| first.text.parse::<u32>().ok())
        else {
            return Err(self.diagnostics.fatal(span, "`#line` needs a number"));
        };
        let file = self.file();
        file.line_shift = i64::from(number) - i64::from(line) - 1;
        if let Some(name) = rest.get(1) {
            file.claimed_name = name.text.trim_matches('"');
        }
        Ok(())
    }
}
