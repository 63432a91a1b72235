//! The expression after `#if`. All its arithmetic is in 64 bits, and a name that is no macro is 0.

use super::*;
use crate::c::tree::{Operator, precedence};
use crate::c::types::Ty;
use crate::c::{constant, literals};

const DEEPEST_NESTING: u32 = 256;

impl<'a> Preprocessor<'a, '_> {
    pub(super) fn condition(&mut self, written: &[Token<'a>], span: Span) -> Parsed<bool> {
        self.open_fence(written, span)?;
        let mut tokens = Vec::new();
        loop {
            let token = self.next_expanded()?;
            let is_true = match token.text {
                _ if token.kind == Kind::End => break,
                "defined" => self.defined_operator(span)?,
                "__has_include" => self.has_include_operator(span)?,
                _ => {
                    tokens.push(token);
                    continue;
                }
            };
            tokens.push(token.replaced_by(Kind::Number, if is_true { "1" } else { "0" }));
        }
        self.nesting -= 1;
        let mut evaluator = Evaluator {
            rest: &tokens,
            nesting: 0,
        };
        let value = evaluator.whole();
        value.map_err(|message| self.diagnostics.fatal(span, message))
    }

    /// `'defined' (name | '(' name ')')`
    fn defined_operator(&mut self, span: Span) -> Parsed<bool> {
        let first = self.next_raw()?;
        let is_enclosed = first.text == "(";
        let name = if is_enclosed { self.next_raw()? } else { first };
        if name.kind != Kind::Word || (is_enclosed && self.next_raw()?.text != ")") {
            return Err(self.diagnostics.fatal(span, "`defined` needs one name"));
        }
        Ok(self.is_defined(name.text))
    }

    /// `'__has_include' '(' header ')'`
    fn has_include_operator(&mut self, span: Span) -> Parsed<bool> {
        let mut tokens = Vec::new();
        loop {
            match self.next_raw()? {
                token if token.kind == Kind::End => {
                    return Err(self.diagnostics.fatal(span, "expected `)`"));
                }
                token if token.text == ")" => return self.has_include(&tokens, span),
                token if token.text == "(" => {}
                token => tokens.push(token),
            }
        }
    }
}

#[derive(Clone, Copy)]
struct Number {
    bits: u64,
    is_unsigned: bool,
}

impl Number {
    fn signed(value: impl Into<i64>) -> Self {
        Self {
            bits: value.into() as u64,
            is_unsigned: false,
        }
    }
}

type Evaluated = Result<Number, String>;

/// Each method takes `is_used`, which is false in the side of a `&&`, `||` or `?:` that does not
/// count. There, dividing by zero is no error.
struct Evaluator<'t, 'a> {
    rest: &'t [Token<'a>],
    nesting: u32,
}

impl Evaluator<'_, '_> {
    fn whole(&mut self) -> Result<bool, String> {
        let value = self.conditional(true)?;
        match self.rest.first() {
            Some(extra) => Err(format!(
                "expected an operator before {}",
                quoted(extra.text)
            )),
            None => Ok(value.bits != 0),
        }
    }

    fn eat(&mut self, text: &str) -> bool {
        let is_there = self.rest.first().is_some_and(|next| next.text == text);
        self.rest = &self.rest[usize::from(is_there)..];
        is_there
    }

    fn expect(&mut self, text: &str) -> Result<(), String> {
        let is_there = self.eat(text).then_some(());
        is_there.ok_or_else(|| format!("expected `{text}` in the condition"))
    }

    fn nested(&mut self, evaluate: impl FnOnce(&mut Self) -> Evaluated) -> Evaluated {
        self.nesting += 1;
        if self.nesting > DEEPEST_NESTING {
            return Err(format!("this is nested more than {DEEPEST_NESTING} deep"));
        }
        let value = evaluate(self);
        self.nesting -= 1;
        value
    }

    fn conditional(&mut self, is_used: bool) -> Evaluated {
        let condition = self.binary(1, is_used)?;
        if !self.eat("?") {
            return Ok(condition);
        }
        let holds = condition.bits != 0;
        let first = self.nested(|inner| inner.conditional(is_used && holds))?;
        self.expect(":")?;
        let second = self.nested(|inner| inner.conditional(is_used && !holds))?;
        Ok(Number {
            bits: if holds { first.bits } else { second.bits },
            is_unsigned: first.is_unsigned || second.is_unsigned,
        })
    }

    fn binary(&mut self, weakest: u8, is_used: bool) -> Evaluated {
        let mut left = self.unary(is_used)?;
        while let Some(&Token { text, .. }) = self.rest.first()
            && let Some((operator, level)) = precedence(text).filter(|&(_, level)| level >= weakest)
        {
            self.eat(text);
            let is_settled = text == if left.bits == 0 { "&&" } else { "||" };
            let right = self.nested(|inner| inner.binary(level + 1, is_used && !is_settled))?;
            left = match operator.is_logical() {
                false => match apply(operator, left, right) {
                    None if is_used => return Err("the condition divides by zero".into()),
                    result => result.unwrap_or(left),
                },
                true => Number::signed(if is_settled { left.bits } else { right.bits } != 0),
            };
        }
        Ok(left)
    }

    fn unary(&mut self, is_used: bool) -> Evaluated {
        let Some((token, rest)) = self.rest.split_first() else {
            return Err("the condition ends where a value should come".into());
        };
        self.rest = rest;
        match (token.kind, token.text) {
            (_, "(") => {
                let value = self.nested(|inner| inner.conditional(is_used))?;
                self.expect(")").map(|()| value)
            }
            (_, sign @ ("+" | "-" | "~" | "!")) => {
                let operand = self.nested(|inner| inner.unary(is_used))?;
                let bits = match sign {
                    "!" => return Ok(Number::signed(operand.bits == 0)),
                    "-" => operand.bits.wrapping_neg(),
                    "~" => !operand.bits,
                    _ => operand.bits,
                };
                Ok(Number { bits, ..operand })
            }
            (Kind::Word, name) if self.eat("(") => {
                Err(format!("{} is not a macro with parameters", quoted(name)))
            }
            (Kind::Word, _) => Ok(Number::signed(0)),
            (Kind::Character, text) => Ok(Number::signed(literals::character(text)?.1 as i64)),
            (Kind::Number, text) => match literals::number(text)? {
                number if [Ty::FLOAT, Ty::DOUBLE, Ty::LONG_DOUBLE].contains(&number.ty) => {
                    Err("a condition of the preprocessor cannot have floats".into())
                }
                number => Ok(Number {
                    bits: number.bits as u64,
                    is_unsigned: text.contains(['u', 'U']) || number.bits > i64::MAX as u128,
                }),
            },
            (_, text) => Err(format!("expected a value before {}", quoted(text))),
        }
    }
}

/// `None` for a division by zero.
fn apply(operator: Operator, left: Number, right: Number) -> Option<Number> {
    let is_unsigned = left.is_unsigned || (right.is_unsigned && !operator.is_shift());
    let widen = |number: Number| match is_unsigned {
        true => i128::from(number.bits),
        false => i128::from(number.bits as i64),
    };
    let right = match operator.is_shift() {
        true => right.bits.min(64).into(),
        false => widen(right),
    };
    Some(Number {
        bits: constant::on_integers(operator, widen(left), right, true)? as u64,
        is_unsigned: is_unsigned && !operator.is_comparison(),
    })
}
