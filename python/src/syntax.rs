//! Reads a script without running it.

use monty::MontyRun;
use monty_types::CompileOptions;
use ruff_python_ast::visitor::{self, Visitor};
use ruff_python_ast::{Expr, ModModule, PySourceType, Stmt, StmtClassDef, StmtFunctionDef};
use ruff_python_parser::Parsed;
use ruff_source_file::LineIndex;
use ruff_text_size::{Ranged, TextRange, TextSize};

use crate::{Failure, Frame, Hooks, Outline, failure, rewrite};

/// Whatever walks a tree recurses, and `a + a + ...` makes a deep one with no bracket in sight.
const DEEPEST: usize = 150;

pub fn parse(script: &str) -> Result<Parsed<ModModule>, Failure> {
    let parsed = ruff_python_parser::parse_unchecked_source(script, PySourceType::Python);
    let mut depth = Depth::default();
    depth.visit_body(&parsed.syntax().body);
    if let Some(range) = depth.too_deep {
        // Freeing the tree would recurse as well.
        std::mem::forget(parsed);
        let message = format!("this is nested deeper than the limit of {DEEPEST}");
        return Err(mistake(script, range, message));
    }
    match parsed.errors().first() {
        Some(error) => {
            let message = match script[error.location.start().to_usize()..].chars().next() {
                Some('\u{a0}') => {
                    "this is a no-break space, as a web page leaves them; type a plain one".into()
                }
                Some('“' | '”' | '‘' | '’') => {
                    "this quote is a word processor's; type a straight one".into()
                }
                _ => error.error.to_string(),
            };
            Err(mistake(script, error.location, message))
        }
        None => Ok(parsed),
    }
}

pub fn outline(script: &str) -> Result<Outline, Failure> {
    let parsed = parse(script)?;
    let mut methods = UncalledMethod(None);
    methods.visit_body(&parsed.syntax().body);
    if let Some((name, range)) = methods.0 {
        let message = format!(
            "this Python would never call `{name}`; give it a plain name, and call it by that"
        );
        return Err(mistake(script, range, message));
    }
    // Compiling finds the Python that Monty does not have.
    let rewritten = rewrite::with_hooks(script, &parsed, &Hooks::default());
    MontyRun::new(rewritten, "", Vec::new(), CompileOptions::default()).map_err(|exception| {
        Failure {
            frames: exception
                .traceback()
                .iter()
                .map(failure::frame_of)
                .collect(),
            ..failure::reworded(&exception)
        }
    })?;
    let (body, lines) = (&parsed.syntax().body, LineIndex::from_source_text(script));
    let mut globals = Globals::default();
    globals.visit_body(body);
    let with_line = |(name, start)| (name, lines.line_index(start).get() as u32);
    let first = body.first().and_then(Stmt::as_expr_stmt);
    let docstring = first.and_then(|it| it.value.as_string_literal_expr());
    Ok(Outline {
        names: globals.0.into_iter().map(with_line).collect(),
        docstring: docstring.map(|it| it.value.to_str().to_owned()),
    })
}

/// The names that the top level gives a meaning, each with its place.
#[derive(Default)]
struct Globals(Vec<(String, TextSize)>);

impl Visitor<'_> for Globals {
    fn visit_stmt(&mut self, statement: &Stmt) {
        match statement {
            Stmt::FunctionDef(StmtFunctionDef { name, .. })
            | Stmt::ClassDef(StmtClassDef { name, .. }) => {
                self.0.push((name.to_string(), name.start()));
            }
            _ => visitor::walk_stmt(self, statement),
        }
    }

    fn visit_expr(&mut self, expression: &Expr) {
        match expression {
            Expr::Name(name) if name.ctx.is_store() => {
                self.0.push((name.id.to_string(), name.start()))
            }
            Expr::Tuple(_) | Expr::List(_) | Expr::Starred(_) => {
                visitor::walk_expr(self, expression)
            }
            _ => {}
        }
    }
}

/// The first special method that Monty would pass over, often without a word.
struct UncalledMethod(Option<(String, TextRange)>);

impl Visitor<'_> for UncalledMethod {
    fn visit_stmt(&mut self, statement: &Stmt) {
        const CALLED: &str = "init repr str eq hash contains iter next index enter exit";
        if let Stmt::FunctionDef(StmtFunctionDef { name, .. }) = statement
            && let Some(stem) = name.strip_prefix("__").and_then(|it| it.strip_suffix("__"))
            && CALLED.split(' ').all(|it| it != stem)
        {
            self.0.get_or_insert((name.to_string(), name.range));
        }
        visitor::walk_stmt(self, statement);
    }
}

fn mistake(script: &str, range: TextRange, message: String) -> Failure {
    let line = LineIndex::from_source_text(script).line_index(range.start());
    Failure {
        frames: vec![Frame {
            line: line.get() as u32,
            bytes: Some((range.start().into(), range.end().into())),
            function: None,
        }],
        ..Failure::new("SyntaxError", message)
    }
}

#[derive(Default)]
struct Depth {
    now: usize,
    too_deep: Option<TextRange>,
}

impl Depth {
    fn descend(&mut self, range: TextRange, walk: impl FnOnce(&mut Self)) {
        if self.now == DEEPEST {
            self.too_deep.get_or_insert(range);
            return;
        }
        self.now += 1;
        walk(self);
        self.now -= 1;
    }
}

impl Visitor<'_> for Depth {
    fn visit_stmt(&mut self, statement: &Stmt) {
        self.descend(statement.range(), |it| visitor::walk_stmt(it, statement));
    }

    fn visit_expr(&mut self, expression: &Expr) {
        self.descend(expression.range(), |it| visitor::walk_expr(it, expression));
    }
}
