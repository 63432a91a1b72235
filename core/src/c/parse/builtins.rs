//! The `__builtin_` functions. Those that a macro can express are in `headers/predefined.h`, and
//! any other name is the library function without the prefix.

use super::*;
use crate::c::constant::{Base, Constant};
use crate::c::literals;
use crate::ir::low_mask;

impl<'a> Parser<'a, '_> {
    pub(super) fn builtin(&mut self, token: Token<'a>) -> Parsed<ExprId> {
        let name = token.text.trim_start_matches("__builtin_");
        match name {
            "va_arg" => self.in_parentheses(|parser| parser.va_arg(token.span)),
            "nan" => self.nan(Ty::DOUBLE, token.span),
            "nanf" => self.nan(Ty::FLOAT, token.span),
            "nanl" => self.nan(Ty::LONG_DOUBLE, token.span),
            "offsetof" => self.in_parentheses(Self::offset_of),
            "types_compatible_p" => self.in_parentheses(|parser| {
                let first = parser.unevaluated_type()?;
                parser.expect(",")?;
                let second = parser.unevaluated_type()?;
                let agree = parser.types().are_compatible(first.plain(), second.plain());
                Ok(parser.integer(agree.into(), Ty::INT, token.span))
            }),
            "choose_expr" => self.in_parentheses(|parser| {
                let holds = parser.constant_integer()? != 0;
                let first = parser.expect(",").and_then(|()| parser.assignment())?;
                let second = parser.expect(",").and_then(|()| parser.assignment())?;
                Ok(if holds { first } else { second })
            }),
            _ => match self.library_function(token.replaced_by(Kind::Word, name))? {
                Some(object) => Ok(self.node(
                    ExprKind::Object(object),
                    self.unit.objects[object].ty,
                    token.span,
                )),
                None => {
                    let arguments = self.arguments()?;
                    self.builtin_on_values(name, &arguments, self.span_from(token.span))
                }
            },
        }
    }

    /// `'(' string ')'`: a quiet NaN, with the number in the string as its payload.
    fn nan(&mut self, ty: Ty, start: Span) -> Parsed<ExprId> {
        let (digits, span) = (
            self.in_parentheses(Self::string_text)?,
            self.span_from(start),
        );
        let payload = match literals::number(if digits.is_empty() { "0" } else { &digits }) {
            Ok(number) if self.types().is_integer(number.ty) => number.bits,
            _ => return Err(self.error(span, "the payload of a NaN must be an integer")),
        };
        let (quiet, payload_bits) = match ty {
            Ty::FLOAT => (0x7fc << 20, 22),
            Ty::DOUBLE => (0x7ff8 << 48, 51),
            _ => (0x7fffc << 60, 62),
        };
        Ok(self.node(
            ExprKind::Float(quiet | (payload & low_mask(payload_bits))),
            ty,
            span,
        ))
    }

    fn builtin_on_values(
        &mut self,
        name: &str,
        arguments: &[ExprId],
        span: Span,
    ) -> Parsed<ExprId> {
        let stem = name.trim_end_matches('l');
        let counted = if stem == name { Ty::UINT } else { Ty::ULONG };
        match (name, arguments) {
            ("va_start", &[list, ..]) => {
                self.intrinsic("va_start.p0", &[(list, Ty::VOID_POINTER)], Ty::VOID, span)
            }
            ("va_end", &[list]) => {
                self.intrinsic("va_end.p0", &[(list, Ty::VOID_POINTER)], Ty::VOID, span)
            }
            ("va_copy", &[to, from]) => self.intrinsic(
                "va_copy.p0",
                &[(to, Ty::VOID_POINTER), (from, Ty::VOID_POINTER)],
                Ty::VOID,
                span,
            ),
            ("trap", []) => self.intrinsic("trap", &[], Ty::VOID, span),
            ("unreachable", []) => Ok(self.node(ExprKind::Unreachable, Ty::VOID, span)),
            ("constant_p", &[value]) => {
                let is_constant = matches!(
                    self.unit.evaluate(value),
                    Some(
                        Constant::Integer(_)
                            | Constant::Float(_)
                            | Constant::Address(Base::String(_), 0)
                    )
                );
                Ok(self.integer(is_constant.into(), Ty::INT, span))
            }
            ("alloca", &[size]) => {
                let size = self.assigned(size, Ty::ULONG)?;
                Ok(self.node(ExprKind::Alloca(size), Ty::VOID_POINTER, span))
            }
            ("bswap16", &[value]) => {
                self.intrinsic("bswap.i16", &[(value, Ty::USHORT)], Ty::USHORT, span)
            }
            ("bswap32", &[value]) => {
                self.intrinsic("bswap.i32", &[(value, Ty::UINT)], Ty::UINT, span)
            }
            ("bswap64", &[value]) => {
                self.intrinsic("bswap.i64", &[(value, Ty::ULONG)], Ty::ULONG, span)
            }
            (_, &[value]) if matches!(stem, "clz" | "ctz" | "popcount") => {
                self.count_bits(stem, value, counted, span)
            }
            ("add_overflow", &[left, right, result]) => {
                self.checked(Operator::Add, [left, right, result], span)
            }
            ("sub_overflow", &[left, right, result]) => {
                self.checked(Operator::Subtract, [left, right, result], span)
            }
            ("mul_overflow", &[left, right, result]) => {
                self.checked(Operator::Multiply, [left, right, result], span)
            }
            _ => Err(self
                .diagnostics
                .unsupported(span, &format!("this use of `__builtin_{name}`"))),
        }
    }

    fn intrinsic(
        &mut self,
        name: &str,
        arguments: &[(ExprId, Ty)],
        result: Ty,
        span: Span,
    ) -> Parsed<ExprId> {
        let converted = arguments
            .iter()
            .map(|&(argument, ty)| self.assigned(argument, ty));
        let arguments = converted.collect::<Parsed<_>>()?;
        Ok(self.node(
            ExprKind::Intrinsic(format!("llvm.{name}"), arguments),
            result,
            span,
        ))
    }

    fn count_bits(&mut self, stem: &str, value: ExprId, ty: Ty, span: Span) -> Parsed<ExprId> {
        let (value, width) = (
            self.assigned(value, ty)?,
            if ty == Ty::UINT { 32 } else { 64 },
        );
        if let Some(known) = self.unit.evaluate_integer(value).map(|known| known as u64) {
            let count = match stem {
                "clz" => known.leading_zeros() - (64 - width),
                "ctz" => known.trailing_zeros().min(width),
                _ => known.count_ones(),
            };
            return Ok(self.integer(count.into(), Ty::INT, span));
        }
        let zero_is_poison = (self.integer(1, Ty::BOOL, span), Ty::BOOL);
        let count = match stem {
            "clz" => self.intrinsic(
                &format!("ctlz.i{width}"),
                &[(value, ty), zero_is_poison],
                ty,
                span,
            )?,
            "ctz" => self.intrinsic(
                &format!("cttz.i{width}"),
                &[(value, ty), zero_is_poison],
                ty,
                span,
            )?,
            _ => self.intrinsic(&format!("ctpop.i{width}"), &[(value, ty)], ty, span)?,
        };
        Ok(self.convert(count, Ty::INT))
    }

    fn checked(
        &mut self,
        operator: Operator,
        [left, right, result]: [ExprId; 3],
        span: Span,
    ) -> Parsed<ExprId> {
        let target = self.types().pointee(self.ty(result));
        if !target.is_some_and(|ty| self.types().is_integer(ty) && ty.plain() != Ty::BOOL) {
            let message = "this must point to an integer, and not to a `_Bool`";
            return Err(self.error(self.span(result), message));
        }
        let operands = [
            self.integer_operand(left, "this")?,
            self.integer_operand(right, "this")?,
            result,
        ];
        Ok(self.node(ExprKind::Checked(operator, operands), Ty::BOOL, span))
    }

    /// `assignment ',' type-name`
    fn va_arg(&mut self, start: Span) -> Parsed<ExprId> {
        let list = self.assignment_value()?;
        let record = self
            .types()
            .pointee(self.ty(list))
            .and_then(|ty| self.types().record(ty));
        if record.is_none_or(|record| record.tag != "__va_list_tag" || record.members.len() != 4) {
            return Err(self.error(self.span(list), "this must be a `va_list`"));
        }
        self.expect(",")?;
        let (ty, lengths) = self.type_with_lengths()?;
        let (ty, span) = (ty.plain(), self.span_from(start));
        self.require_complete(ty, span)?;
        if self.types().array(ty).is_some() {
            return Err(self.error(
                span,
                "an array is passed as a pointer, and must be fetched as one",
            ));
        }
        if self.types().size(self.types().promoted_argument(ty)) != self.types().size(ty) {
            let passed = self.spell(self.types().promoted_argument(ty));
            self.warn(
                span,
                format!(
                    "{} is passed as {passed}, and must be fetched as that",
                    self.spell(ty)
                ),
            );
        }
        let argument = self.node(ExprKind::VaArg(list), ty, span);
        Ok(self.after_lengths(lengths, argument))
    }

    /// `type-name ',' name ('.' name | '[' expression ']')*`: the address of that part in an object
    /// at address 0.
    fn offset_of(&mut self) -> Parsed<ExprId> {
        let start = self.token();
        let (ty, dot) = (
            self.unevaluated_type()?,
            start.replaced_by(Kind::Punctuator, "."),
        );
        self.expect(",")?;
        let pointer_type = self.unit.types.pointer_to(ty);
        let null = self.integer(0, pointer_type, start.span);
        let mut place = self.prefixed("*", null, start.span)?;
        loop {
            let name = self.expect_name()?;
            place = self.select(place, dot, name)?;
            while self.eat("[") {
                let index = self.expression()?;
                self.expect("]")?;
                place = self.subscript(place, index, start.span)?;
                self.check_height(place)?;
            }
            if !self.eat(".") {
                break;
            }
        }
        let span = self.span_from(start.span);
        let address = self.prefixed("&", place, span)?;
        Ok(match self.unit.evaluate_integer(address) {
            Some(offset) => self.integer(offset, Ty::ULONG, span),
            None => self.convert(address, Ty::ULONG),
        })
    }
}
