//! `__builtin_add_overflow` and its kin. They compute the exact result, whatever the three types
//! are, and tell whether the result's type holds it.

use super::*;

/// An integer of any type, in 129 bits.
#[derive(Clone, Copy)]
struct Exact {
    low: Value,
    is_negative: Value,
}

impl Lowering<'_, '_> {
    pub(super) fn checked(
        &mut self,
        operator: Operator,
        [left, right, result]: [ExprId; 3],
    ) -> Value {
        let target = self.types.pointee(self.unit.ty(result)).unwrap_or(Ty::INT);
        let operands = [left, right].map(|operand| (self.scalar(operand), self.unit.ty(operand)));
        let address = self.scalar(result);
        let (value, overflows) = match self.type_holding([operands[0].1, operands[1].1, target]) {
            Some(via) => self.checked_in(via, operator, operands, target),
            None => self.checked_exactly(operator, operands, target),
        };
        self.write(self.place_at(address, target), value);
        overflows
    }

    /// The narrowest type that has every value of these.
    fn type_holding(&self, types: [Ty; 3]) -> Option<Ty> {
        let is_signed = types.iter().any(|&ty| self.types.is_signed(ty));
        let needed = types.map(|ty| match is_signed && !self.types.is_signed(ty) {
            true => 2 * self.size(ty),
            false => self.size(ty),
        });
        let bytes = needed.into_iter().max().filter(|&bytes| bytes <= 16)?;
        Some(Ty::integer_of(bytes, is_signed))
    }

    fn checked_in(
        &mut self,
        via: Ty,
        operator: Operator,
        operands: [(Value, Ty); 2],
        target: Ty,
    ) -> (Value, Value) {
        let operands = operands.map(|(value, ty)| self.convert(value, ty, via));
        let (wide, overflows) = self.with_overflow(operator, self.types.is_signed(via), operands);
        let narrow = self.convert(wide, via, target);
        if narrow == wide {
            return (wide, overflows);
        }
        let restored = self.convert(narrow, target, via);
        let is_cut = self.compare("", IntPredicate::Ne, restored, wide);
        (narrow, self.binary("", BinaryOp::Or, overflows, is_cut))
    }

    /// `unsigned __int128` meets a signed type, and no type holds both.
    fn checked_exactly(
        &mut self,
        operator: Operator,
        operands: [(Value, Ty); 2],
        target: Ty,
    ) -> (Value, Value) {
        let [left, right] = operands.map(|(value, ty)| self.exact(value, ty));
        let (exact, overflows) = match operator {
            Operator::Multiply => self.exact_product(left, right),
            _ => self.exact_sum(operator, left, right),
        };
        let narrow = self.convert(exact.low, Ty::UINT128, target);
        let restored = self.exact(narrow, target);
        let is_cut = self.compare("", IntPredicate::Ne, restored.low, exact.low);
        let is_flipped = self.binary("", BinaryOp::Xor, restored.is_negative, exact.is_negative);
        let is_changed = self.binary("", BinaryOp::Or, is_cut, is_flipped);
        (narrow, self.binary("", BinaryOp::Or, overflows, is_changed))
    }

    fn exact(&mut self, value: Value, ty: Ty) -> Exact {
        let low = self.convert(value, ty, Ty::UINT128);
        let is_negative = match self.types.is_signed(ty) {
            true => self.compare("", IntPredicate::Slt, low, self.int(self.type_of(low), 0)),
            false => self.pool.bool(false).into(),
        };
        Exact { low, is_negative }
    }

    /// A sum or a difference, as on paper: the low part, and then what lies above it with the carry.
    fn exact_sum(&mut self, operator: Operator, left: Exact, right: Exact) -> (Exact, Value) {
        let (low, carry) = self.with_overflow(operator, false, [left.low, right.low]);
        let op = if operator == Operator::Add {
            BinaryOp::Add
        } else {
            BinaryOp::Sub
        };
        let [first, second] =
            [left, right].map(|it| self.resize("", it.is_negative, Type::I32, true));
        let (high, carry) = (
            self.binary("", op, first, second),
            self.resize("", carry, Type::I32, false),
        );
        let high = self.binary("", op, high, carry);
        let is_negative = self.compare("", IntPredicate::Slt, high, self.int(Type::I32, 0));
        let sign = self.resize("", is_negative, Type::I32, true);
        (
            Exact { low, is_negative },
            self.compare("", IntPredicate::Ne, high, sign),
        )
    }

    /// Multiplies the magnitudes, and puts the sign back.
    fn exact_product(&mut self, left: Exact, right: Exact) -> (Exact, Value) {
        let magnitudes = [left, right].map(|it| self.negated_if(it.is_negative, it.low));
        let (magnitude, overflows) = self.with_overflow(Operator::Multiply, false, magnitudes);
        let signs_differ = self.binary("", BinaryOp::Xor, left.is_negative, right.is_negative);
        let is_not_zero = self.is_not_zero(magnitude);
        let is_negative = self.binary("", BinaryOp::And, signs_differ, is_not_zero);
        let low = self.negated_if(is_negative, magnitude);
        (Exact { low, is_negative }, overflows)
    }

    fn negated_if(&mut self, condition: Value, value: Value) -> Value {
        let ty = self.type_of(value);
        let negated = self.binary("", BinaryOp::Sub, self.int(ty, 0), value);
        self.emit(
            "",
            Op::Select,
            Flags::empty(),
            ty,
            &[condition, negated, value],
        )
    }

    /// The result as it wraps, and whether it did.
    fn with_overflow(
        &mut self,
        operator: Operator,
        is_signed: bool,
        operands: [Value; 2],
    ) -> (Value, Value) {
        let (ty, sign) = (self.type_of(operands[0]), if is_signed { 's' } else { 'u' });
        let stem = match operator {
            Operator::Add => "add",
            Operator::Subtract => "sub",
            _ => "mul",
        };
        let name = format!(
            "llvm.{sign}{stem}.with.overflow.{}",
            self.pool.show_type(ty)
        );
        let pair = self.intrinsic(&name, self.pool.struct_type(&[ty, Type::I1]), &operands);
        (self.field(pair, 0), self.field(pair, 1))
    }
}
