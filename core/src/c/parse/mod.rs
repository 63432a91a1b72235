//! The parser, by recursive descent. C cannot be parsed without knowing which names are types, so
//! it also resolves names and checks types as it goes.
//!
//! Each function has its grammar rule above it. An error ends one statement or declaration, and
//! parsing goes on with the next.

mod assembly;
mod attributes;
mod builtins;
mod calls;
mod conversions;
mod declarations;
mod declarators;
mod expressions;
mod formats;
mod functions;
mod initializers;
mod operators;
mod primary;
mod records;
mod scope;
mod specifiers;
mod statements;

use rustc_hash::FxHashMap;

use self::functions::OpenFunction;
use self::scope::{Meaning, Scope};
use super::attributes::Subject;
use super::diagnostics::{Diagnostics, Parsed, Reported, quoted, suggestion};
use super::preprocess::{Pragmas, Preprocessed};
use super::token::{Kind, Texts, Token, join};
use super::tree::*;
use super::types::*;
use crate::ir::Span;

/// Of brackets, statements and types. The parser recurses, and the browser's stack is small.
const DEEPEST_NESTING: u32 = 200;
/// A chain such as `a + b + c` nests to the left without the parser recursing, but lowering does.
const TALLEST_EXPRESSION: u32 = 1000;

pub fn parse<'a>(
    Preprocessed { tokens, pragmas }: Preprocessed<'a>,
    texts: &'a Texts,
    diagnostics: &mut Diagnostics,
) -> Unit<'a> {
    let mut parser = Parser {
        tokens,
        position: 0,
        pragmas,
        texts,
        diagnostics,
        unit: Unit::default(),
        scopes: vec![Scope::default()],
        linked: FxHashMap::default(),
        function: None,
        lengths: Vec::new(),
        copied_values: 0,
        nesting: 0,
    };
    while !parser.is_at_end() {
        let start = parser.position;
        if parser.external_declaration().is_err() {
            parser.recover(start);
            parser.eat("}");
        }
    }
    parser.complete_tentative_definitions();
    for &(_, span) in parser.pragmas.loop_hints.values() {
        let message = "no loop follows this pragma, so it is ignored";
        parser.diagnostics.warn(span, message);
    }
    parser.unit.no_strict_aliasing |= parser.pragmas.no_strict_aliasing;
    parser.unit
}

struct Parser<'a, 'd> {
    tokens: Vec<Token<'a>>,
    position: usize,
    pragmas: Pragmas<'a>,
    texts: &'a Texts,
    diagnostics: &'d mut Diagnostics,
    unit: Unit<'a>,
    /// The file's is first.
    scopes: Vec<Scope<'a>>,
    /// Everything with linkage, also if it was declared in a block that has ended.
    linked: FxHashMap<&'a str, ObjectId>,
    function: Option<OpenFunction<'a>>,
    /// Computes the lengths of the variable-length arrays that have just been parsed.
    lengths: Vec<ExprId>,
    /// How many values initializers have repeated so far.
    copied_values: u64,
    nesting: u32,
}

impl<'a> Parser<'a, '_> {
    fn token(&self) -> Token<'a> {
        self.tokens[self.position]
    }

    fn ahead(&self, distance: usize) -> Token<'a> {
        self.tokens[(self.position + distance).min(self.tokens.len() - 1)]
    }

    fn is_at_end(&self) -> bool {
        self.token().kind == Kind::End || self.diagnostics.has_given_up()
    }

    fn advance(&mut self) -> Token<'a> {
        let token = self.token();
        self.position += usize::from(token.kind != Kind::End);
        token
    }

    fn at(&self, text: &str) -> bool {
        self.tokens[self.position].text == text
    }

    fn eat(&mut self, text: &str) -> bool {
        let is_there = self.at(text);
        self.position += usize::from(is_there);
        is_there
    }

    fn previous_span(&self) -> Span {
        self.tokens[self.position.saturating_sub(1)].span
    }

    /// From `start` to the token that was read last.
    fn span_from(&self, start: Span) -> Span {
        join(start, self.previous_span())
    }

    fn expect(&mut self, text: &str) -> Parsed<()> {
        if self.eat(text) {
            Ok(())
        } else {
            Err(self.expected(&format!("`{text}`")))
        }
    }

    /// One that is missing at the end of a line is reported there, and taken as read.
    fn expect_semicolon(&mut self) -> Parsed<()> {
        let next = self.token();
        if self.eat(";") {
            return Ok(());
        }
        let previous_line = self.tokens[self.position.saturating_sub(1)].line;
        if next.line != previous_line || next.text == "}" {
            self.error(self.previous_span(), "expected `;` after this");
            return Ok(());
        }
        Err(self.expected("`;`"))
    }

    fn expect_name(&mut self) -> Parsed<Token<'a>> {
        match self.token().kind {
            Kind::Word => Ok(self.advance()),
            _ => Err(self.expected("a name")),
        }
    }

    fn expected(&mut self, what: &str) -> Reported {
        let found = self.token();
        match found.kind {
            Kind::End => self.error(
                found.span,
                format!("the file ends where {what} should come"),
            ),
            _ => self.error(
                found.span,
                format!("expected {what} before {}", quoted(found.text)),
            ),
        }
    }

    fn error(&mut self, span: Span, message: impl Into<String>) -> Reported {
        self.diagnostics.error(span, message)
    }

    fn warn(&mut self, span: Span, message: impl Into<String>) {
        self.diagnostics.warn(span, message);
    }

    /// A type, for a message.
    fn spell(&self, ty: Ty) -> String {
        quoted(&self.unit.types.spell(ty))
    }

    /// After an error, skips the statement or declaration that begins at the token `start`.
    fn recover(&mut self, start: usize) {
        let failed_at = std::mem::replace(&mut self.position, start);
        let is_loop = self.at("for");
        let (mut braces, mut parentheses) = (0, 0);
        self.lengths.clear();
        while !self.is_at_end() && (braces > 0 || !self.at("}")) {
            let text = self.advance().text;
            match text {
                "{" => braces += 1,
                "}" => braces -= 1,
                "(" => parentheses += 1,
                ")" => parentheses -= 1,
                _ => {}
            }
            let goes_on = self.at("else") || self.at(",") || (text == "}" && self.at(";"));
            let ends = text == "}" || (text == ";" && (parentheses <= 0 || !is_loop));
            if ends && braces == 0 && !goes_on && self.position >= failed_at {
                return;
            }
        }
    }

    /// Skips a `(` or a `[`, and all up to its partner or the end of the file.
    fn skip_brackets(&mut self) {
        let mut depth = 0;
        loop {
            match self.advance().text {
                "(" | "[" => depth += 1,
                ")" | "]" => depth -= 1,
                _ => {}
            }
            if depth <= 0 || self.token().kind == Kind::End {
                return;
            }
        }
    }

    fn nested<T>(&mut self, parse: impl FnOnce(&mut Self) -> Parsed<T>) -> Parsed<T> {
        if self.nesting >= DEEPEST_NESTING {
            return Err(self.too_deep(self.token().span));
        }
        self.nesting += 1;
        let result = parse(self);
        self.nesting -= 1;
        result
    }

    fn too_deep(&mut self, span: Span) -> Reported {
        self.diagnostics.fatal(
            span,
            format!("this is nested more than {DEEPEST_NESTING} deep"),
        )
    }

    /// `'(' inner ')'`
    fn in_parentheses<T>(&mut self, inner: impl FnOnce(&mut Self) -> Parsed<T>) -> Parsed<T> {
        self.expect("(")?;
        let result = inner(self)?;
        self.expect(")").map(|()| result)
    }

    fn node(&mut self, kind: ExprKind, ty: Ty, span: Span) -> ExprId {
        let mut depth = 1;
        kind.each_operand(|operand| depth = depth.max(self.unit.exprs[operand].depth + 1));
        self.unit.exprs.push(Expr {
            kind,
            ty,
            span,
            depth,
        })
    }

    fn check_height(&mut self, expr: ExprId) -> Parsed<ExprId> {
        if self.unit.exprs[expr].depth > TALLEST_EXPRESSION {
            let message =
                format!("this expression nests more than {TALLEST_EXPRESSION} operations deep");
            return Err(self.diagnostics.fatal(self.previous_span(), message));
        }
        Ok(expr)
    }

    fn integer(&mut self, value: i128, ty: Ty, span: Span) -> ExprId {
        self.node(ExprKind::Integer(value), ty, span)
    }

    fn ty(&self, expr: ExprId) -> Ty {
        self.unit.ty(expr)
    }

    fn span(&self, expr: ExprId) -> Span {
        self.unit.span(expr)
    }

    fn types(&self) -> &Types {
        &self.unit.types
    }
}
