//! What each operator needs of its operands, and the type that it gives.

use super::*;

fn needs_integers(operator: Operator) -> bool {
    use Operator::*;
    matches!(
        operator,
        Remainder | ShiftLeft | ShiftRight | BitAnd | BitXor | BitOr
    )
}

impl Parser<'_, '_> {
    /// `left operator right`
    pub(super) fn combine(
        &mut self,
        operator: Operator,
        sign: Token,
        left: ExprId,
        right: ExprId,
    ) -> Parsed<ExprId> {
        let span = join(self.span(left), self.span(right));
        if operator.is_logical() {
            let role = format!("an operand of `{}`", sign.text);
            let (left, right) = (
                self.scalar_operand(left, &role)?,
                self.scalar_operand(right, &role)?,
            );
            return Ok(self.node(ExprKind::Binary(operator, left, right), Ty::INT, span));
        }
        let (left, right) = (self.value(left)?, self.value(right)?);
        if let Some(via) = self.arithmetic_type(operator, left, right) {
            let (left, right) = (
                self.convert(left, via),
                self.right_operand(operator, right, via),
            );
            let ty = if operator.is_comparison() {
                Ty::INT
            } else {
                via
            };
            return Ok(self.node(ExprKind::Binary(operator, left, right), ty, span));
        }
        let class = |expr| match self.ty(expr) {
            ty if self.types().is_pointer(ty) => "pointer",
            ty if self.types().is_integer(ty) => "integer",
            _ => "",
        };
        match (class(left), operator, class(right)) {
            ("pointer", Operator::Add | Operator::Subtract, "integer") => {
                self.offset(operator, left, right, span)
            }
            ("integer", Operator::Add, "pointer") => self.offset(operator, right, left, span),
            ("pointer", Operator::Subtract, "pointer") => {
                self.require_stride(self.ty(left), span)?;
                Ok(self.node(ExprKind::Distance(left, right), Ty::LONG, span))
            }
            ("pointer", _, "pointer" | "integer") | ("integer", _, "pointer")
                if operator.is_comparison() =>
            {
                let (left, right) = (
                    self.compared_as_pointer(left),
                    self.compared_as_pointer(right),
                );
                Ok(self.node(ExprKind::Binary(operator, left, right), Ty::INT, span))
            }
            _ => Err(self.wrong_operands(sign, left, right)),
        }
    }

    /// The type in which two numbers are combined, if the operator takes them.
    fn arithmetic_type(&self, operator: Operator, left: ExprId, right: ExprId) -> Option<Ty> {
        let (left, right, types) = (
            self.promoted_type(left),
            self.promoted_type(right),
            self.types(),
        );
        let suits = |ty| {
            if needs_integers(operator) {
                types.is_integer(ty)
            } else {
                types.is_arithmetic(ty)
            }
        };
        (suits(left) && suits(right)).then(|| {
            if operator.is_shift() {
                left
            } else {
                types.common(left, right)
            }
        })
    }

    fn right_operand(&mut self, operator: Operator, right: ExprId, via: Ty) -> ExprId {
        let right = self.convert(right, via);
        if matches!(
            (operator, self.unit.kind(right)),
            (Operator::Divide | Operator::Remainder, ExprKind::Integer(0))
        ) {
            self.warn(self.span(right), "this divides by zero");
        }
        right
    }

    fn wrong_operands(&mut self, sign: Token, left: ExprId, right: ExprId) -> Reported {
        let (left, right) = (self.spell(self.ty(left)), self.spell(self.ty(right)));
        self.error(
            sign.span,
            format!("`{}` cannot combine {left} and {right}", sign.text),
        )
    }

    fn compared_as_pointer(&mut self, value: ExprId) -> ExprId {
        if self.types().is_integer(self.ty(value)) && !self.is_null(value) {
            self.warn(self.span(value), "an integer is compared with a pointer");
        }
        if matches!(*self.unit.kind(value), ExprKind::Decay(array) if matches!(self.unit.kind(array), ExprKind::String(_)))
        {
            self.warn(
                self.span(value),
                "this compares addresses; to compare strings, use `strcmp`",
            );
        }
        self.convert(value, Ty::VOID_POINTER)
    }

    fn require_stride(&mut self, pointer: Ty, span: Span) -> Parsed<()> {
        match self.types().pointee(pointer) {
            Some(pointee) if self.types().stride(pointee).is_none() => {
                self.require_complete(pointee, span)
            }
            _ => Ok(()),
        }
    }

    fn offset(
        &mut self,
        operator: Operator,
        pointer: ExprId,
        count: ExprId,
        span: Span,
    ) -> Parsed<ExprId> {
        self.require_stride(self.ty(pointer), span)?;
        let count = self.convert(count, Ty::LONG);
        Ok(self.node(
            ExprKind::Offset(operator, pointer, count),
            self.ty(pointer),
            span,
        ))
    }

    /// `base[index]`, which is `*(base + index)`.
    pub(super) fn subscript(&mut self, base: ExprId, index: ExprId, span: Span) -> Parsed<ExprId> {
        let length = self.types().array(self.ty(base)).map(|(_, length)| length);
        let (mut base, mut index) = (self.value(base)?, self.value(index)?);
        if self.types().is_pointer(self.ty(index)) && self.types().is_integer(self.ty(base)) {
            (base, index) = (index, base);
        }
        if !self.types().is_pointer(self.ty(base)) {
            let message = format!(
                "only an array or a pointer can be indexed, and this is {}",
                self.spell(self.ty(base))
            );
            return Err(self.error(self.span(base), message));
        }
        self.integer_operand(index, "an index")?;
        // One past the end is how a loop's limit is written, and `a[1]` ends a struct in old code.
        if let (Some(Length::Fixed(length @ 2..)), &ExprKind::Integer(at)) =
            (length, self.unit.kind(index))
            && (at > length.into() || (at == length.into() && self.at("=")))
        {
            self.warn(
                span,
                format!(
                    "the array has {length} elements, so its last index is {}",
                    length - 1
                ),
            );
        }
        let address = self.offset(Operator::Add, base, index, span)?;
        self.dereference(address, span)
    }

    fn dereference(&mut self, pointer: ExprId, span: Span) -> Parsed<ExprId> {
        match self.types().pointee(self.ty(pointer)) {
            Some(pointee) => Ok(self.node(ExprKind::Dereference(pointer), pointee, span)),
            None => Err(self.error(
                span,
                format!("`*` needs a pointer, not {}", self.spell(self.ty(pointer))),
            )),
        }
    }

    /// `whole.name` or `whole->name`
    pub(super) fn select(&mut self, mut whole: ExprId, sign: Token, name: Token) -> Parsed<ExprId> {
        let (written, span) = (self.ty(whole), join(self.span(whole), name.span));
        let is_record = self.types().record(written).is_some();
        if sign.text == "->" && !is_record {
            whole = self.value(whole)?;
            whole = self.types().pointee(self.ty(whole)).map_or(whole, |ty| {
                self.node(ExprKind::Dereference(whole), ty, span)
            });
        }
        if self.types().record(self.ty(whole)).is_none() || (is_record && sign.text == "->") {
            let advice = match self.types().pointee(written) {
                _ if is_record => "is not a pointer; write `.`",
                Some(pointee) if self.types().record(pointee).is_some() => {
                    "is a pointer; write `->`"
                }
                _ => "has no members",
            };
            return Err(self.error(sign.span, format!("{} {advice}", self.spell(written))));
        }
        for index in self.path_to_member(self.ty(whole), name)? {
            let member = self.types().members(self.ty(whole))[index].ty;
            let ty = self
                .unit
                .types
                .qualified(member, self.unit.ty(whole).qualifiers);
            whole = self.node(ExprKind::Member(whole, index), ty, span);
        }
        Ok(whole)
    }

    pub(super) fn path_to_member(&mut self, record: Ty, name: Token) -> Parsed<Vec<usize>> {
        self.require_complete(record, name.span)?;
        self.types()
            .path_to_member(record, name.text)
            .ok_or_else(|| {
                let named = self.types().named_members(record);
                let hint = suggestion(
                    name.text,
                    named.iter().map(|(member, _)| member.name.as_str()),
                );
                self.error(
                    name.span,
                    format!(
                        "{} has no member {}{hint}",
                        self.spell(record.plain()),
                        quoted(name.text)
                    ),
                )
            })
    }

    pub(super) fn prefixed(&mut self, sign: &str, operand: ExprId, span: Span) -> Parsed<ExprId> {
        let role = format!("the operand of `{sign}`");
        let (make, operand): (fn(ExprId) -> ExprKind, _) = match sign {
            "__extension__" => return Ok(operand),
            "++" | "--" => return self.step(sign, operand, false, span),
            "&" => return self.address_of(operand, span),
            "*" => {
                return self
                    .value(operand)
                    .and_then(|pointer| self.dereference(pointer, span));
            }
            "!" => {
                let operand = self.scalar_operand(operand, &role)?;
                return Ok(self.node(ExprKind::Not(operand), Ty::INT, span));
            }
            "~" => (ExprKind::Complement, self.integer_operand(operand, &role)?),
            _ => {
                let value = self.value(operand)?;
                if !self.types().is_arithmetic(self.ty(value)) {
                    return Err(self.error(
                        span,
                        format!(
                            "{role} must be a number, not {}",
                            self.spell(self.ty(value))
                        ),
                    ));
                }
                (
                    if sign == "-" {
                        ExprKind::Negate
                    } else {
                        ExprKind::Convert
                    },
                    self.promote(value),
                )
            }
        };
        Ok(self.node(make(operand), self.ty(operand), span))
    }

    fn address_of(&mut self, place: ExprId, span: Span) -> Parsed<ExprId> {
        if !self.is_place(place) {
            return Err(self.error(span, "this is only a value, so it has no address"));
        }
        if self
            .unit
            .member(place)
            .is_some_and(|member| member.bits.is_some())
        {
            return Err(self.error(span, "a bit-field has no address"));
        }
        let ty = self.unit.types.pointer_to(self.unit.ty(place));
        Ok(self.node(ExprKind::AddressOf(place), ty, span))
    }

    fn require_changeable(&mut self, target: ExprId) -> Parsed<()> {
        let (ty, span) = (self.ty(target), self.span(target));
        let problem = match self.types().shape(ty) {
            _ if !self.is_place(target) => "this is only a value, so it cannot be changed",
            Shape::Array(..) => {
                "an array cannot be assigned as a whole; copy its elements, or use `memcpy` or `strcpy`"
            }
            Shape::Function(_) => "a function cannot be changed",
            _ if ty.is(CONST) => "this is `const`, so it cannot be changed",
            _ => return self.require_complete(ty, span),
        };
        Err(self.error(span, problem))
    }

    pub(super) fn assign(&mut self, target: ExprId, value: ExprId) -> Parsed<ExprId> {
        self.require_changeable(target)?;
        let (ty, span) = (
            self.ty(target).plain(),
            join(self.span(target), self.span(value)),
        );
        let value = self.assigned(value, ty)?;
        Ok(self.node(ExprKind::Assign(target, value), ty, span))
    }

    /// `target operator= operand`
    pub(super) fn update(
        &mut self,
        operator: Operator,
        sign: Token,
        target: ExprId,
        operand: ExprId,
    ) -> Parsed<ExprId> {
        self.require_changeable(target)?;
        let (ty, span) = (
            self.ty(target).plain(),
            join(self.span(target), self.span(operand)),
        );
        let operand = self.value(operand)?;
        let moves_pointer = self.types().is_pointer(ty)
            && matches!(operator, Operator::Add | Operator::Subtract)
            && self.types().is_integer(self.ty(operand));
        let (via, operand) = match self.arithmetic_type(operator, target, operand) {
            Some(via) => (via, self.right_operand(operator, operand, via)),
            None if moves_pointer => (ty, self.convert(operand, Ty::LONG)),
            None => return Err(self.wrong_operands(sign, target, operand)),
        };
        self.require_stride(ty, span)?;
        let update = Update {
            operator,
            target,
            operand,
            via,
            step_name: None,
            gives_old_value: false,
        };
        Ok(self.node(ExprKind::Update(update), ty, span))
    }

    /// `++` or `--`, which adds 1 or -1.
    pub(super) fn step(
        &mut self,
        sign: &str,
        target: ExprId,
        gives_old_value: bool,
        span: Span,
    ) -> Parsed<ExprId> {
        self.require_changeable(target)?;
        self.scalar_operand(target, &format!("the operand of `{sign}`"))?;
        let ty = self.ty(target).plain();
        self.require_stride(ty, span)?;
        let (amount, name) = if sign == "++" {
            (1, "inc")
        } else {
            (-1, "dec")
        };
        let amount = self.integer(amount, Ty::INT, span);
        let via = if ty == Ty::BOOL { Ty::INT } else { ty };
        let (operand, name) = match self.types().is_pointer(ty) {
            true => (amount, "incdec.ptr"),
            false => (self.convert(amount, via), name),
        };
        let update = Update {
            operator: Operator::Add,
            target,
            operand,
            via,
            step_name: Some(name),
            gives_old_value,
        };
        Ok(self.node(ExprKind::Update(update), ty, span))
    }

    /// `condition ? if_true : if_false`. In GNU C, a missing middle is the condition's own value.
    pub(super) fn choose(
        &mut self,
        condition: ExprId,
        if_true: Option<ExprId>,
        if_false: ExprId,
    ) -> Parsed<ExprId> {
        let span = join(self.span(condition), self.span(if_false));
        let mut condition = self.scalar_operand(condition, "a condition")?;
        let if_true = match if_true {
            Some(given) => self.value(given)?,
            // A copy, or in a nest of these the same operand would be evaluated again and again.
            None if let Some(known) = self.unit.evaluate_integer(condition) => {
                self.integer(known, self.ty(condition), self.span(condition))
            }
            None if self.unit.exprs[condition].depth <= 16
                && self.unit.evaluate(condition).is_some() =>
            {
                condition
            }
            None => {
                let kept =
                    self.new_object("cond.value", span, self.ty(condition), Storage::Automatic);
                let place = self.node(ExprKind::Object(kept), self.ty(condition), span);
                condition = self.assign(place, condition)?;
                self.value(place)?
            }
        };
        let if_false = self.value(if_false)?;
        let Some(ty) = self.type_of_choice(if_true, if_false) else {
            let (first, second) = (self.spell(self.ty(if_true)), self.spell(self.ty(if_false)));
            return Err(self.error(
                span,
                format!("`?:` cannot choose between {first} and {second}"),
            ));
        };
        let kind = ExprKind::Conditional(
            condition,
            self.convert(if_true, ty),
            self.convert(if_false, ty),
        );
        Ok(self.node(kind, ty, span))
    }

    fn type_of_choice(&mut self, left: ExprId, right: ExprId) -> Option<Ty> {
        let (first, second, types) = (self.ty(left), self.ty(right), self.types());
        Some(match (types.pointee(first), types.pointee(second)) {
            _ if first.is_void() || second.is_void() => Ty::VOID,
            (Some(_), _) if types.is_integer(second) || self.is_null(right) => first,
            (_, Some(_)) if types.is_integer(first) || self.is_null(left) => second,
            (Some(first), Some(second)) => {
                let agree = types.are_compatible(first.plain(), second.plain());
                let pointee = if agree {
                    types.composite(first, second)
                } else {
                    Ty::VOID
                };
                let pointee = self
                    .unit
                    .types
                    .qualified(pointee, first.qualifiers | second.qualifiers);
                self.unit.types.pointer_to(pointee)
            }
            _ => {
                return self
                    .arithmetic_type(Operator::Add, left, right)
                    .or((first == second).then_some(first));
            }
        })
    }
}
