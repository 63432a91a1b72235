//! The conversions that C makes by itself, and casts.

use super::*;

impl Parser<'_, '_> {
    pub(super) fn is_place(&self, expr: ExprId) -> bool {
        match *self.unit.kind(expr) {
            ExprKind::Object(_)
            | ExprKind::String(_)
            | ExprKind::Literal(_)
            | ExprKind::Dereference(_) => true,
            ExprKind::Member(whole, _) => self.is_place(whole),
            _ => false,
        }
    }

    /// The value of an expression: a place is read, and an array or a function gives its address.
    pub(super) fn value(&mut self, expr: ExprId) -> Parsed<ExprId> {
        let (ty, span) = (self.ty(expr), self.span(expr));
        let (kind, ty) = match *self.types().shape(ty) {
            Shape::Array(element, _) => {
                (ExprKind::Decay(expr), self.unit.types.pointer_to(element))
            }
            Shape::Function(_) => (ExprKind::AddressOf(expr), self.unit.types.pointer_to(ty)),
            _ if !self.is_place(expr) && self.unit.member(expr).is_none() => return Ok(expr),
            Shape::Void => (ExprKind::Read(expr), Ty::VOID),
            _ => {
                self.require_complete(ty, span)?;
                (ExprKind::Read(expr), ty.plain())
            }
        };
        Ok(self.node(kind, ty, span))
    }

    /// Converts a value that is known to be convertible.
    pub(super) fn convert(&mut self, value: ExprId, to: Ty) -> ExprId {
        match *self.unit.kind(value) {
            _ if self.ty(value) == to.plain() => value,
            ExprKind::Integer(number) if self.types().is_integer(to) && to.plain() != Ty::BOOL => {
                let number = self.unit.wrap(self.unit.wrap(number, self.ty(value)), to);
                self.integer(number, to.plain(), self.span(value))
            }
            _ => self.node(ExprKind::Convert(value), to.plain(), self.span(value)),
        }
    }

    /// The type in which an operand computes. A bit-field that fits an `int` computes as one.
    pub(super) fn promoted_type(&self, expr: ExprId) -> Ty {
        let ty = self.ty(expr);
        let bits = match *self.unit.kind(expr) {
            ExprKind::Read(inner) | ExprKind::Assign(inner, _) | ExprKind::Comma(_, inner) => {
                return self.promoted_type(inner);
            }
            ExprKind::Update(update) if !update.gives_old_value => {
                return self.promoted_type(update.target);
            }
            _ => self.unit.member(expr).and_then(|member| member.bits),
        };
        match bits.map(|bits| bits.width) {
            Some(..32) => Ty::INT,
            Some(32) => Ty::integer_of(4, self.types().is_signed(ty)),
            _ => self.types().promoted(ty),
        }
    }

    pub(super) fn promote(&mut self, value: ExprId) -> ExprId {
        self.convert(value, self.promoted_type(value))
    }

    /// The promoted value of an expression that must be an integer.
    pub(super) fn integer_operand(&mut self, expr: ExprId, role: &str) -> Parsed<ExprId> {
        let value = self.operand_that_is(expr, role, "an integer", Types::is_integer)?;
        Ok(self.promote(value))
    }

    pub(super) fn scalar_operand(&mut self, expr: ExprId, role: &str) -> Parsed<ExprId> {
        self.operand_that_is(expr, role, "a number or a pointer", Types::is_scalar)
    }

    fn operand_that_is(
        &mut self,
        expr: ExprId,
        role: &str,
        wanted: &str,
        is_wanted: fn(&Types, Ty) -> bool,
    ) -> Parsed<ExprId> {
        let value = self.value(expr)?;
        if !is_wanted(self.types(), self.ty(value)) {
            let message = format!(
                "{role} must be {wanted}, not {}",
                self.spell(self.ty(value))
            );
            return Err(self.error(self.span(expr), message));
        }
        Ok(value)
    }

    /// `0` or `(void *)0`.
    pub(super) fn is_null(&self, value: ExprId) -> bool {
        let ty = self.ty(value);
        (self.types().is_integer(ty) || ty == Ty::VOID_POINTER)
            && self.unit.evaluate_integer(value) == Some(0)
    }

    /// Converts as assignment does, and so also arguments, initializers and `return`. Mixing
    /// pointers with integers, or with other pointers, only warns, because old programs do it.
    pub(super) fn assigned(&mut self, expr: ExprId, to: Ty) -> Parsed<ExprId> {
        let value = self.value(expr)?;
        let (from, to, types) = (self.ty(value), to.plain(), self.types());
        let doubt = match (types.pointee(from), types.pointee(to)) {
            _ if from == to && !to.is_void() => return Ok(value),
            _ if types.is_arithmetic(from) && types.is_arithmetic(to) => None,
            (Some(from), Some(to)) => self.doubt_about_pointees(from, to),
            (Some(_), None) if to == Ty::BOOL => None,
            (None, Some(_)) if self.is_null(value) => None,
            (Some(_), None) if types.is_integer(to) => Some("a pointer is used as an integer"),
            (None, Some(_)) if types.is_integer(from) => Some("an integer is used as a pointer"),
            _ => {
                let message = format!(
                    "expected {}, but this is {}",
                    self.spell(to),
                    self.spell(from)
                );
                return Err(self.error(self.span(value), message));
            }
        };
        if let Some(doubt) = doubt {
            self.warn(
                self.span(value),
                format!(
                    "{doubt}: expected {}, but this is {}",
                    self.spell(to),
                    self.spell(from)
                ),
            );
        }
        Ok(self.convert(value, to))
    }

    fn doubt_about_pointees(&self, from: Ty, to: Ty) -> Option<&'static str> {
        let types = self.types();
        let differ_in_sign =
            types.is_integer(from) && types.is_integer(to) && types.size(from) == types.size(to);
        let agree = from.is_void()
            || to.is_void()
            || differ_in_sign
            || types.are_compatible(from.plain(), to.plain());
        match agree {
            false if types.array(from).is_none() || types.array(to).is_none() => {
                Some("the pointers' types differ")
            }
            _ => (from.is(CONST) && !to.is(CONST)).then_some("`const` is dropped"),
        }
    }

    pub(super) fn explicitly_converted(
        &mut self,
        expr: ExprId,
        to: Ty,
        span: Span,
    ) -> Parsed<ExprId> {
        let value = self.value(expr)?;
        let (from, to, types) = (self.ty(value), to.plain(), self.types());
        let mixes =
            |first: Ty, second: Ty| types.is_pointer(first) && types.float(second).is_some();
        if to.is_void()
            || (types.is_scalar(from)
                && types.is_scalar(to)
                && !mixes(from, to)
                && !mixes(to, from))
        {
            return Ok(self.node(ExprKind::Convert(value), to, span));
        }
        if from == to {
            return Ok(value);
        }
        // GNU C casts to a union from the type of any of its members.
        let is_union =
            types.record(to).is_some_and(|record| record.is_union) && self.function.is_some();
        match types
            .members(to)
            .iter()
            .position(|member| is_union && types.are_compatible(member.ty.plain(), from))
        {
            Some(index) => {
                let object = self.new_object("tmp", span, to, Storage::Automatic);
                let parts = Init::Parts([(index as u64, Init::Value(value))].into());
                self.unit.objects[object].definition = Definition::Value(parts);
                let literal = self.node(ExprKind::Literal(object), to, span);
                self.value(literal)
            }
            None => Err(self.error(
                span,
                format!("{} cannot be cast to {}", self.spell(from), self.spell(to)),
            )),
        }
    }
}
