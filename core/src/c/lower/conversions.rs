//! Conversions between scalars.

use std::cmp::Ordering;

use super::*;

impl Lowering<'_, '_> {
    pub(super) fn convert(&mut self, value: Value, from: Ty, to: Ty) -> Value {
        let (types, target) = (self.types, self.value_type(to));
        let by_sign = |ty, signed, unsigned| {
            if types.is_signed(ty) {
                signed
            } else {
                unsigned
            }
        };
        let op = match (types.shape(from), types.shape(to)) {
            _ if self.type_of(value) == target => return value,
            _ if to.plain() == Ty::BOOL => return self.is_not_zero(value),
            (Shape::Float(from), Shape::Float(to)) if from.bits() < to.bits() => CastOp::FpExt,
            (Shape::Float(_), Shape::Float(_)) => CastOp::FpTrunc,
            (Shape::Float(_), _) => by_sign(to, CastOp::FpToSi, CastOp::FpToUi),
            (_, Shape::Float(_)) => by_sign(from, CastOp::SiToFp, CastOp::UiToFp),
            (Shape::Pointer(_), _) => return self.cast("", CastOp::PtrToInt, value, target),
            (_, Shape::Pointer(_)) => {
                let wide = self.resize("conv", value, Type::I64, types.is_signed(from));
                return self.cast("", CastOp::IntToPtr, wide, target);
            }
            _ => return self.resize("conv", value, target, types.is_signed(from)),
        };
        self.cast("conv", op, value, target)
    }

    /// Cuts or extends an integer. Any other value stays as it is.
    pub(super) fn resize(&mut self, name: &str, value: Value, to: Type, is_signed: bool) -> Value {
        let op = match self
            .pool
            .int_bits(self.type_of(value))
            .cmp(&self.pool.int_bits(to))
        {
            Ordering::Equal => return value,
            Ordering::Greater => CastOp::Trunc,
            Ordering::Less if is_signed => CastOp::SExt,
            Ordering::Less => CastOp::ZExt,
        };
        self.cast(name, op, value, to)
    }

    pub(super) fn is_not_zero(&mut self, value: Value) -> Value {
        let ty = self.type_of(value);
        let op = match self.pool.float_kind(ty) {
            _ if ty == Type::I1 => return value,
            Some(_) => Op::FCmp(FloatPredicate::Une),
            None => Op::ICmp(IntPredicate::Ne),
        };
        self.emit(
            "tobool",
            op,
            Flags::empty(),
            Type::I1,
            &[value, self.pool.zero(ty).into()],
        )
    }

    /// An index, with the name that clang gives to its extension.
    pub(super) fn index(&mut self, name: &str, expr: ExprId) -> Value {
        match *self.unit.kind(expr) {
            ExprKind::Convert(narrow)
                if self.types.is_integer(self.unit.ty(narrow))
                    && self.unit.ty(expr) == Ty::LONG =>
            {
                let value = self.scalar(narrow);
                self.resize(
                    name,
                    value,
                    Type::I64,
                    self.types.is_signed(self.unit.ty(narrow)),
                )
            }
            _ => self.scalar(expr),
        }
    }
}
