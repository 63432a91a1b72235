//! Rewrites a script for what Monty lacks. Every line stays where it is, so tracebacks stay true.
//!
//! | Monty has no | So this | Becomes |
//! | --- | --- | --- |
//! | Properties | `x.users` | `_get(x,"users")` |
//! | | `x.users = y` | `_plain(x,"users").users = y` |
//! | Way to ask for the current line | `x.erase()` | `x.erase(**_at(12))` |
//! | `del` | `del d[k]` | `0, d.pop((k))` |
//! | Generators, but lists in their place | `(x for x in y)` | `_iter(x for x in y)` |
//! | Some operators on sets, dicts and bools | `a <= b` | `_operate("<=",a,b)` |
//! | Way to change a set in place | `a \|= b` | `a=_update("\|",a,(b))` |
//! | Traceback for a time limit | `while c:` | `while _print(end="") or (c):` |
//! | Modules of the host's | `from passwalk import *` | `(None)` |

use ruff_python_ast::CmpOp::{Gt, GtE, Lt, LtE};
use ruff_python_ast::Operator::{Add, BitAnd, BitOr, BitXor, Mult, Sub};
use ruff_python_ast::token::{Token, TokenKind, Tokens};
use ruff_python_ast::visitor::{self, Visitor};
use ruff_python_ast::{
    Expr, ExprAttribute, ExprBinOp, ExprCall, ExprSubscript, ModModule, Stmt, StmtAugAssign,
    StmtDelete,
};
use ruff_python_parser::Parsed;
use ruff_source_file::LineIndex;
use ruff_text_size::{Ranged, TextRange, TextSize};

use crate::Hooks;

pub fn with_hooks(script: &str, parsed: &Parsed<ModModule>, hooks: &Hooks) -> String {
    let mut rewriter = Rewriter {
        script,
        tokens: parsed.tokens(),
        lines: LineIndex::from_source_text(script),
        hooks,
        edits: Vec::new(),
    };
    rewriter.visit_body(&parsed.syntax().body);
    // Insertions at one place stay in the order in which they were made.
    (rewriter.edits).sort_by_key(|(range, _)| (range.start(), range.end()));
    let (mut result, mut copied) = (String::new(), 0);
    for (range, text) in rewriter.edits {
        result += &script[copied..range.start().to_usize()];
        let is_word = |letter: char| letter.is_alphanumeric() || letter == '_';
        if result.ends_with(is_word) && text.starts_with(is_word) {
            result.push(' ');
        }
        result += &text;
        copied = range.end().to_usize();
    }
    result + &script[copied..]
}

struct Rewriter<'a> {
    script: &'a str,
    tokens: &'a Tokens,
    lines: LineIndex,
    hooks: &'a Hooks,
    edits: Vec<(TextRange, String)>,
}

impl Visitor<'_> for Rewriter<'_> {
    fn visit_stmt(&mut self, statement: &Stmt) {
        match statement {
            Stmt::ImportFrom(import) if self.is_library(import.module.as_deref()) => {
                let breaks = self.script[import.range].lines().count() - 1;
                self.replace(import.range, format!("({}None)", "\n".repeat(breaks)));
            }
            Stmt::While(repeated) => {
                self.insert(repeated.test.start(), "_print(end=\"\") or (");
                self.visit_expr(&repeated.test);
                self.insert(repeated.test.end(), ")");
                self.visit_body(&repeated.body);
                self.visit_body(&repeated.orelse);
            }
            Stmt::Delete(deletion) => self.deletion(deletion),
            Stmt::AugAssign(update) if may_update_collection(update) => self.update(update),
            _ => visitor::walk_stmt(self, statement),
        }
    }

    /// An annotation is never computed.
    fn visit_annotation(&mut self, _: &Expr) {}

    fn visit_expr(&mut self, expression: &Expr) {
        match expression {
            Expr::Attribute(attribute) => self.attribute(attribute, attribute.ctx.is_load()),
            Expr::Call(call) => self.call(call),
            Expr::BinOp(ExprBinOp {
                left,
                op: op @ (Add | Sub | Mult | BitOr),
                right,
                ..
            }) => {
                self.operation(expression, op.as_str(), [left, right]);
            }
            Expr::Compare(comparison)
                if let ([op @ (Lt | LtE | Gt | GtE)], [right]) =
                    (&*comparison.ops, &*comparison.comparators) =>
            {
                self.operation(expression, op.as_str(), [&comparison.left, right]);
            }
            Expr::Generator(generator) => {
                self.insert(generator.start(), "_iter(");
                visitor::walk_expr(self, expression);
                self.insert(generator.end(), ")");
            }
            _ => visitor::walk_expr(self, expression),
        }
    }
}

impl Rewriter<'_> {
    fn is_library(&self, module: Option<&str>) -> bool {
        // With no hooks, the script is only being checked, and its imports are not looked for yet.
        self.hooks.module.is_empty() || module == Some(&self.hooks.module)
    }

    fn attribute(&mut self, attribute: &ExprAttribute, is_read: bool) {
        let name = attribute.attr.as_str();
        if !self.hooks.attributes.iter().any(|it| it == name) {
            return self.visit_expr(&attribute.value);
        }
        let dot = self.token_before(attribute.attr.start()).range();
        self.insert(attribute.start(), if is_read { "_get(" } else { "_plain(" });
        self.visit_expr(&attribute.value);
        if is_read {
            self.replace(dot, ",");
            self.replace(attribute.attr.range, format!("\"{name}\")"));
        } else {
            self.replace(dot, format!(",\"{name}\")."));
        }
    }

    fn call(&mut self, call: &ExprCall) {
        let name = match &*call.func {
            Expr::Attribute(method) => {
                self.attribute(method, false);
                method.attr.as_str()
            }
            other => {
                self.visit_expr(other);
                other.as_name_expr().map_or("", |it| &it.id)
            }
        };
        self.visit_arguments(&call.arguments);
        if self.hooks.calls.iter().any(|it| it == name) {
            let closing = call.end() - TextSize::of(')');
            let comma = match self.token_before(closing).kind() {
                TokenKind::Lpar | TokenKind::Comma => "",
                _ => ",",
            };
            let line = self.lines.line_index(call.arguments.start());
            self.insert(closing, format!("{comma}**_at({line})"));
        }
    }

    fn operation(&mut self, whole: &Expr, sign: &str, [left, right]: [&Expr; 2]) {
        if is_literal(left) || is_literal(right) {
            return visitor::walk_expr(self, whole);
        }
        self.insert(whole.start(), format!("_operate(\"{sign}\","));
        self.visit_expr(left);
        self.replace(self.token_after(left), ",");
        self.visit_expr(right);
        self.insert(whole.end(), ")");
    }

    /// The parts of the target are computed once, and kept in `_owner` and `_key`.
    fn update(&mut self, update: &StmtAugAssign) {
        let (target, sign) = (&*update.target, update.op.as_str());
        let assigned = match target {
            Expr::Name(name) => name.id.to_string(),
            Expr::Attribute(attribute) => format!("_owner.{}", attribute.attr),
            _ => "_owner[_key]".to_owned(),
        };
        self.insert(update.start(), format!("{assigned}=_update(\"{sign}\","));
        match target {
            Expr::Attribute(ExprAttribute { value, attr, .. }) => {
                let is_hooked = self.hooks.attributes.iter().any(|it| it == attr.as_str());
                self.insert(
                    target.start(),
                    if is_hooked {
                        "(_owner:=_plain("
                    } else {
                        "(_owner:=("
                    },
                );
                self.visit_expr(value);
                let name = if is_hooked {
                    format!(",\"{attr}\"")
                } else {
                    String::new()
                };
                self.replace(self.token_after(value), format!("{name}))."));
            }
            Expr::Subscript(item) => {
                self.insert(target.start(), "(_owner:=");
                self.index(item, [")[(_key:=(", "))]"]);
            }
            _ => {}
        }
        self.replace(self.token_after(target), ",(");
        self.visit_expr(&update.value);
        self.insert(update.end(), "))");
    }

    /// Puts other text in the place of its two brackets.
    fn index(&mut self, item: &ExprSubscript, [opening, closing]: [&str; 2]) {
        self.visit_expr(&item.value);
        self.replace(self.token_after(&item.value), opening);
        self.visit_expr(&item.slice);
        self.replace(
            TextRange::new(item.end() - TextSize::of(']'), item.end()),
            closing,
        );
    }

    /// Any other `del` is left for Monty to refuse.
    fn deletion(&mut self, deletion: &StmtDelete) {
        let items = deletion.targets.iter().map(|target| {
            let item = target.as_subscript_expr()?;
            (!item.slice.is_slice_expr()).then_some(item)
        });
        let Some(items) = items.collect::<Option<Vec<_>>>() else {
            return;
        };
        self.replace(TextRange::at(deletion.start(), TextSize::of("del")), "0,");
        for item in items {
            self.index(item, [".pop((", "))"]);
        }
    }

    /// The first after any brackets that the expression is in.
    fn token_after(&self, expression: &Expr) -> TextRange {
        let mut later = self.tokens.after(expression.end()).iter();
        let next = later.find(|it| !it.kind().is_trivia() && it.kind() != TokenKind::Rpar);
        next.expect("it is inside a larger one").range()
    }

    fn token_before(&self, offset: TextSize) -> &Token {
        let mut earlier = self.tokens.before(offset).iter().rev();
        (earlier.find(|token| !token.kind().is_trivia())).expect("it is inside an expression")
    }

    fn insert(&mut self, offset: TextSize, text: impl Into<String>) {
        self.replace(TextRange::empty(offset), text);
    }

    fn replace(&mut self, range: TextRange, text: impl Into<String>) {
        self.edits.push((range, text.into()));
    }
}

/// Monty is right about numbers and strings, and a call for each `i + 1` would be slow.
fn is_literal(expression: &Expr) -> bool {
    matches!(
        expression,
        Expr::NumberLiteral(_) | Expr::StringLiteral(_) | Expr::FString(_)
    )
}

fn may_update_collection(update: &StmtAugAssign) -> bool {
    let is_slice = (update.target.as_subscript_expr()).is_some_and(|it| it.slice.is_slice_expr());
    matches!(update.op, Add | Sub | BitOr | BitAnd | BitXor)
        && !is_literal(&update.value)
        && !is_slice
}
