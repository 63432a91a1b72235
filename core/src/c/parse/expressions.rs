//! The grammar of expressions, from the comma down to the postfix operators. What the operators
//! mean is in `operators.rs`.

use super::*;

impl<'a> Parser<'a, '_> {
    /// `assignment,+`
    pub(super) fn expression(&mut self) -> Parsed<ExprId> {
        let mut left = self.assignment()?;
        while self.eat(",") {
            let (first, second) = (self.value(left)?, self.assignment_value()?);
            left = self.comma(first, second);
            self.check_height(left)?;
        }
        Ok(left)
    }

    pub(super) fn comma(&mut self, first: ExprId, second: ExprId) -> ExprId {
        self.node(
            ExprKind::Comma(first, second),
            self.ty(second),
            join(self.span(first), self.span(second)),
        )
    }

    pub(super) fn assignment_value(&mut self) -> Parsed<ExprId> {
        let expr = self.assignment()?;
        self.value(expr)
    }

    /// `conditional (('=' | operator '=') assignment)?`
    pub(super) fn assignment(&mut self) -> Parsed<ExprId> {
        self.nested(|parser| {
            let target = parser.conditional()?;
            let sign = parser.token();
            match sign
                .text
                .strip_suffix('=')
                .filter(|_| sign.kind == Kind::Punctuator)
            {
                Some("") => {
                    parser.advance();
                    let value = parser.assignment()?;
                    parser.assign(target, value)
                }
                Some(rest) if let Some((operator, _)) = precedence(rest) => {
                    parser.advance();
                    let operand = parser.assignment()?;
                    parser.update(operator, sign, target, operand)
                }
                _ => Ok(target),
            }
        })
    }

    pub(super) fn constant_integer(&mut self) -> Parsed<i128> {
        let written = self.nested(Self::conditional)?;
        let expr = self.integer_operand(written, "this")?;
        let value = self.unit.evaluate_integer(expr);
        value.ok_or_else(|| self.error(self.span(expr), "this must be a constant"))
    }

    /// `binary ('?' expression? ':' conditional)?`
    fn conditional(&mut self) -> Parsed<ExprId> {
        let condition = self.binary(1)?;
        if !self.eat("?") {
            return Ok(condition);
        }
        let if_true = if self.at(":") {
            None
        } else {
            Some(self.expression()?)
        };
        self.expect(":")?;
        let if_false = self.nested(Self::conditional)?;
        self.choose(condition, if_true, if_false)
    }

    /// `cast (operator cast)*`, for the operators that bind at least as tightly as `weakest`.
    fn binary(&mut self, weakest: u8) -> Parsed<ExprId> {
        let mut left = self.cast()?;
        while let Some((operator, level)) =
            precedence(self.token().text).filter(|&(_, level)| level >= weakest)
        {
            let sign = self.advance();
            let right = self.nested(|parser| parser.binary(level + 1))?;
            left = self.combine(operator, sign, left, right)?;
            self.check_height(left)?;
        }
        Ok(left)
    }

    fn is_at_enclosed_type(&self) -> bool {
        self.at("(") && self.begins_type(self.ahead(1))
    }

    /// Evaluates `expr` once the lengths in its type are known.
    pub(super) fn after_lengths(&mut self, lengths: Vec<ExprId>, expr: ExprId) -> ExprId {
        lengths
            .into_iter()
            .rfold(expr, |rest, length| self.comma(length, rest))
    }

    /// `'(' type-name ')' (cast | braced-initializer) | unary`
    fn cast(&mut self) -> Parsed<ExprId> {
        let start = self.token().span;
        if !self.is_at_enclosed_type() {
            return self.unary();
        }
        let (ty, lengths) = self.in_parentheses(Self::type_with_lengths)?;
        if self.at("{") {
            let literal = self.compound_literal(ty, lengths, start)?;
            return self.postfix(literal);
        }
        let operand = self.nested(Self::cast)?;
        let converted = self.explicitly_converted(operand, ty, self.span_from(start))?;
        Ok(self.after_lengths(lengths, converted))
    }

    /// `('+' | '-' | '~' | '!' | '*' | '&' | '++' | '--') cast | '&&' label | size-of | postfix`
    fn unary(&mut self) -> Parsed<ExprId> {
        let sign = self.token();
        match sign.text {
            "+" | "-" | "~" | "!" | "*" | "&" | "++" | "--" | "__extension__" => {
                self.advance();
                let operand = self.nested(Self::cast)?;
                self.prefixed(sign.text, operand, self.span_from(sign.span))
            }
            "&&" => {
                self.advance();
                let label = self.label()?;
                if self.unit.labels[label].address_number.is_none() {
                    let addressed = &mut self.function()?.addressed;
                    addressed.push(label);
                    self.unit.labels[label].address_number = Some(addressed.len() as u32 - 1);
                }
                Ok(self.node(
                    ExprKind::LabelAddress(label),
                    Ty::VOID_POINTER,
                    self.span_from(sign.span),
                ))
            }
            "sizeof" | "_Alignof" => self.nested(Self::size_of),
            "__real__" | "__imag__" => Err(self.diagnostics.unsupported(sign.span, "`_Complex`")),
            _ => {
                let operand = self.primary()?;
                self.postfix(operand)
            }
        }
    }

    /// `('sizeof' | '_Alignof') ('(' type-name ')' | unary)`
    fn size_of(&mut self) -> Parsed<ExprId> {
        let keyword = self.advance();
        let (ty, lengths, operand) = if self.is_at_enclosed_type() {
            let (ty, lengths) = self.in_parentheses(Self::type_with_lengths)?;
            if self.at("{") {
                let literal = self.compound_literal(ty, lengths, keyword.span)?;
                let operand = self.postfix(literal)?;
                (self.ty(operand), Vec::new(), Some(operand))
            } else {
                (ty, lengths, None)
            }
        } else {
            let operand = self.unary()?;
            (self.ty(operand), Vec::new(), Some(operand))
        };
        let span = self.span_from(keyword.span);
        let member = operand.and_then(|operand| self.unit.member(operand));
        if member.is_some_and(|member| member.bits.is_some()) {
            return Err(self.error(span, "a bit-field has no size in bytes"));
        }
        let bytes = match (keyword.text, self.types().stride(ty)) {
            ("sizeof", Some(size)) => size,
            ("sizeof", None) => {
                self.require_complete(ty, span)?;
                let size = self.node(ExprKind::SizeOf(ty), Ty::ULONG, span);
                let evaluated = operand.map(|operand| self.value(operand)).transpose()?;
                return Ok(self.after_lengths(lengths.into_iter().chain(evaluated).collect(), size));
            }
            _ => match (member, operand.map(|operand| self.unit.kind(operand))) {
                (Some(member), _) => member.align,
                (_, Some(&ExprKind::Object(object)))
                    if let asked @ 1.. = self.unit.objects[object].attributes.least_align =>
                {
                    asked
                }
                _ => self.types().align(ty),
            },
        };
        Ok(self.integer(bytes.into(), Ty::ULONG, span))
    }

    /// `('[' expression ']' | '(' arguments ')' | '.' name | '->' name | '++' | '--')*`
    fn postfix(&mut self, mut operand: ExprId) -> Parsed<ExprId> {
        loop {
            let (start, sign) = (self.span(operand), self.token());
            operand = match sign.text {
                "(" => self.call(operand)?,
                "[" => {
                    self.advance();
                    let index = self.expression()?;
                    self.expect("]")?;
                    self.subscript(operand, index, self.span_from(start))?
                }
                "." | "->" => {
                    self.advance();
                    let name = self.expect_name()?;
                    self.select(operand, sign, name)?
                }
                "++" | "--" => {
                    self.advance();
                    self.step(sign.text, operand, true, self.span_from(start))?
                }
                _ => return Ok(operand),
            };
            self.check_height(operand)?;
        }
    }

    fn compound_literal(&mut self, ty: Ty, lengths: Vec<ExprId>, start: Span) -> Parsed<ExprId> {
        if self.types().has_variable_size(ty) {
            return Err(self.error(
                self.span_from(start),
                "a compound literal cannot have a variable length",
            ));
        }
        let storage = if self.function.is_some() {
            Storage::Automatic
        } else {
            Storage::Internal
        };
        let object = self.new_object(LITERAL_NAME, start, ty, storage);
        self.initializer_of(object)?;
        let (ty, span) = (self.unit.objects[object].ty, self.span_from(start));
        let literal = self.node(ExprKind::Literal(object), ty, span);
        if lengths.is_empty() {
            return Ok(literal);
        }
        // `*(lengths, &literal)` is still a place.
        let address = self.prefixed("&", literal, span)?;
        let address = self.after_lengths(lengths, address);
        self.prefixed("*", address, span)
    }
}
