//! Expressions whose value is a number or a pointer, and those whose value is not used.

use super::*;
use crate::c::constant::Base;
use crate::c::types::VOLATILE;

impl Lowering<'_, '_> {
    /// Lowers an expression for its effects alone.
    pub(super) fn discard(&mut self, expr: ExprId) {
        let ty = self.unit.ty(expr);
        self.at(self.unit.span(expr), |this| match *this.unit.kind(expr) {
            ExprKind::Convert(operand) => this.discard(operand),
            ExprKind::Comma(first, second) => [first, second]
                .into_iter()
                .for_each(|part| this.discard(part)),
            ExprKind::Conditional(condition, if_true, if_false) => {
                this.either(condition, [if_true, if_false], Self::discard);
            }
            ExprKind::Statements(ref statements, last) => this.scoped(|this| {
                statements
                    .iter()
                    .for_each(|statement| this.statement(statement));
                last.into_iter().for_each(|last| this.discard(last));
            }),
            ExprKind::Read(_) if this.types.is_aggregate(ty) => drop(this.settled_place(expr)),
            ExprKind::Read(place)
                if !this.types.is_scalar(ty) || !this.unit.ty(place).is(VOLATILE) =>
            {
                this.place_of(place);
            }
            _ if this.types.is_aggregate(ty) => drop(this.place_of(expr)),
            ExprKind::Assign(target, value) => drop(this.assign(target, value)),
            ExprKind::Update(update) => drop(this.update(update)),
            ExprKind::Unreachable => this.terminate(Op::Unreachable, &[]),
            _ => drop(this.scalar(expr)),
        });
    }

    pub(super) fn scalar(&mut self, expr: ExprId) -> Value {
        self.at(self.unit.span(expr), |this| {
            this.scalar_here(expr, this.unit.ty(expr))
        })
    }

    fn scalar_here(&mut self, expr: ExprId, ty: Ty) -> Value {
        match *self.unit.kind(expr) {
            ExprKind::Integer(value) if self.types.is_pointer(ty) => {
                self.convert(self.int(Type::I64, value), Ty::LONG, ty)
            }
            ExprKind::Integer(value) => self.pool.int(self.value_type(ty), value).into(),
            ExprKind::Float(bits) => self.pool.float(self.value_type(ty), bits).into(),
            ExprKind::Read(place) => {
                let place = self.place_of(place);
                self.read(place)
            }
            ExprKind::AddressOf(place) => self.place_of(place).address,
            ExprKind::Decay(array) => self.decay(array),
            ExprKind::Convert(operand) if ty == Ty::BOOL => self.truth(operand),
            ExprKind::Convert(operand) => {
                let value = self.scalar(operand);
                self.convert(value, self.unit.ty(operand), ty)
            }
            ExprKind::Negate(operand) => self.negate(operand, ty),
            ExprKind::Complement(operand) => {
                let value = self.scalar(operand);
                self.with_constant("not", BinaryOp::Xor, value, -1)
            }
            ExprKind::Binary(operator, left, right)
                if !operator.is_comparison() && !operator.is_logical() =>
            {
                let (left, right) = (self.scalar(left), self.scalar(right));
                self.arithmetic(None, operator, left, right, ty)
            }
            ExprKind::Binary(..) | ExprKind::Not(_) => {
                let holds = self.truth(expr);
                self.resize("conv", holds, Type::I32, false)
            }
            ExprKind::Offset(operator, pointer, count) => {
                let (pointer, count) = (self.scalar(pointer), self.index("idx.ext", count));
                self.arithmetic(None, operator, pointer, count, ty)
            }
            ExprKind::Distance(left, right) => self.distance(left, right),
            ExprKind::Conditional(condition, if_true, if_false) => {
                self.choice(condition, [if_true, if_false], ty)
            }
            ExprKind::Comma(first, second) => {
                self.discard(first);
                self.scalar(second)
            }
            ExprKind::Assign(target, value) => {
                let (place, value) = self.assign(target, value);
                self.as_held(place, value)
            }
            ExprKind::Update(update) => {
                let (place, old, new) = self.update(update);
                if update.gives_old_value {
                    old
                } else {
                    self.as_held(place, new)
                }
            }
            _ => self.special_scalar(expr, ty),
        }
    }

    /// Calls, and what is like them.
    fn special_scalar(&mut self, expr: ExprId, ty: Ty) -> Value {
        match *self.unit.kind(expr) {
            ExprKind::Call(callee, ref arguments) => self.call(callee, arguments, None),
            ExprKind::Intrinsic(ref name, ref arguments) => {
                let arguments: Vec<Value> = arguments
                    .iter()
                    .map(|&argument| self.scalar(argument))
                    .collect();
                let result = self.value_type(ty);
                self.intrinsic(name, result, &arguments)
            }
            ExprKind::Checked(operator, operands) => self.checked(operator, operands),
            ExprKind::Alloca(size) => {
                let size = self.scalar(size);
                self.emit(
                    "",
                    Op::Alloca(Type::I8, alignment(16)),
                    Flags::empty(),
                    Type::PTR,
                    &[size],
                )
            }
            ExprKind::VaArg(list) => {
                let place = self.next_argument(list, ty);
                self.read(place)
            }
            ExprKind::SizeOf(measured) => self.size_at_run_time(measured),
            ExprKind::LabelAddress(label) => self.base_address(Base::Label(label)).into(),
            ExprKind::Statements(ref statements, Some(last)) => self.scoped(|this| {
                statements
                    .iter()
                    .for_each(|statement| this.statement(statement));
                this.scalar(last)
            }),
            _ => unreachable!("the parser reads every place whose value is used"),
        }
    }

    fn decay(&mut self, expr: ExprId) -> Value {
        let array = self.place_of(expr);
        if array.address.as_const().is_some() || self.types.has_variable_size(array.ty) {
            return array.address;
        }
        self.element_place("arraydecay", array, self.int(Type::I64, 0))
            .address
    }

    fn negate(&mut self, operand: ExprId, ty: Ty) -> Value {
        let value = self.scalar(operand);
        let lowered = self.type_of(value);
        match self.types.float(ty) {
            Some(_) => self.emit("fneg", Op::FNeg, Flags::empty(), lowered, &[value]),
            None => self.arithmetic(None, Operator::Subtract, self.int(lowered, 0), value, ty),
        }
    }

    fn arithmetic(
        &mut self,
        name: Option<&str>,
        operator: Operator,
        left: Value,
        mut right: Value,
        ty: Ty,
    ) -> Value {
        use BinaryOp::*;
        if let Some(pointee) = self.types.pointee(ty) {
            if operator == Operator::Subtract {
                right = self.binary("idx.neg", Sub, self.int(Type::I64, 0), right);
            }
            right = self.resize("", right, Type::I64, true);
            return self.stepped(name.unwrap_or("add.ptr"), left, right, pointee);
        }
        let (own_name, signed, unsigned, float) = match operator {
            Operator::Add => ("add", Add, Add, FAdd),
            Operator::Subtract => ("sub", Sub, Sub, FSub),
            Operator::Multiply => ("mul", Mul, Mul, FMul),
            Operator::Divide => ("div", SDiv, UDiv, FDiv),
            Operator::Remainder => ("rem", SRem, URem, FRem),
            Operator::ShiftLeft => ("shl", Shl, Shl, Shl),
            Operator::ShiftRight => ("shr", AShr, LShr, LShr),
            Operator::BitAnd => ("and", And, And, And),
            Operator::BitXor => ("xor", Xor, Xor, Xor),
            _ => ("or", Or, Or, Or),
        };
        let (op, flags) = match self.types.integer(ty) {
            None => (float, Flags::empty()),
            // `++` on a narrower type computes as an `int` would, and wraps as it is stored.
            Some(integer)
                if integer.is_signed && integer.bytes >= 4 && matches!(signed, Add | Sub | Mul) =>
            {
                (signed, Flags::NSW)
            }
            Some(integer) => (
                if integer.is_signed { signed } else { unsigned },
                Flags::empty(),
            ),
        };
        self.emit(
            name.unwrap_or(own_name),
            Op::Binary(op),
            flags,
            self.type_of(left),
            &[left, right],
        )
    }

    fn size_at_run_time(&mut self, ty: Ty) -> Value {
        let (count, element) = self.element_count(ty);
        self.with_constant(
            "",
            BinaryOp::Mul,
            count,
            self.types.stride(element).unwrap_or(0),
        )
    }

    fn distance(&mut self, left: ExprId, right: ExprId) -> Value {
        let pointers = [self.scalar(left), self.scalar(right)];
        let first = self.cast("sub.ptr.lhs.cast", CastOp::PtrToInt, pointers[0], Type::I64);
        let second = self.cast("sub.ptr.rhs.cast", CastOp::PtrToInt, pointers[1], Type::I64);
        let bytes = self.binary("sub.ptr.sub", BinaryOp::Sub, first, second);
        let stride =
            self.size_at_run_time(self.types.pointee(self.unit.ty(left)).unwrap_or(Ty::VOID));
        match self.pool.as_int(stride) {
            Some(0 | 1) => bytes,
            _ => self.emit(
                "sub.ptr.div",
                Op::Binary(BinaryOp::SDiv),
                Flags::EXACT,
                Type::I64,
                &[bytes, stride],
            ),
        }
    }

    /// The value is computed before the place, as in clang.
    fn assign(&mut self, target: ExprId, value: ExprId) -> (Place, Value) {
        let (value, place) = (self.scalar(value), self.place_of(target));
        self.write(place, value);
        (place, value)
    }

    /// Gives the place, with its old value and its new one.
    fn update(&mut self, update: Update) -> (Place, Value, Value) {
        let (operand, place) = (self.scalar(update.operand), self.place_of(update.target));
        let old = self.read(place);
        let widened = self.convert(old, place.ty, update.via);
        let computed = self.arithmetic(
            update.step_name,
            update.operator,
            widened,
            operand,
            update.via,
        );
        let new = self.convert(computed, update.via, place.ty);
        self.write(place, new);
        (place, old, new)
    }

    pub(super) fn field(&mut self, pair: Value, index: u32) -> Value {
        let ty = self
            .pool
            .element_type(self.type_of(pair), index.into())
            .expect("a pair has two fields");
        self.emit(
            "",
            Op::ExtractValue(self.pool.indices(&[index])),
            Flags::empty(),
            ty,
            &[pair],
        )
    }
}
