//! Constant expressions: array lengths, cases, and the initializers of static variables.
//!
//! As in clang, more counts as constant than the standard asks: a `const` variable with a constant
//! initializer does, and so does an element of a string.

use std::cmp::Ordering;

use super::tree::*;
use super::types::Ty;
use crate::ir::semantics::float;
use crate::ir::{BinaryOp, low_mask, sign_extend};

/// One `const` variable may be initialized from another, and this bounds the work on such a chain.
const MOST_VARIABLES_READ: u32 = 64;

#[derive(Clone, Copy, PartialEq)]
pub enum Constant {
    /// Extended as its type is signed or not. A pointer that is made from an integer is one too.
    Integer(i128),
    Float(u128),
    Address(Base, i64),
    /// How many bytes the first label lies after the second. Only the assembler knows.
    Gap(LabelId, LabelId),
}

/// What a constant address is counted from.
#[derive(Clone, Copy, PartialEq)]
pub enum Base {
    Object(ObjectId),
    String(ExprId),
    Label(LabelId),
}

impl Unit<'_> {
    pub fn evaluate(&self, expr: ExprId) -> Option<Constant> {
        Evaluator {
            unit: self,
            variables_read: 0,
        }
        .value(expr)
    }

    pub fn evaluate_integer(&self, expr: ExprId) -> Option<i128> {
        match self.evaluate(expr)? {
            Constant::Integer(value) => Some(value),
            _ => None,
        }
    }

    /// An integer, cut to a type and extended again.
    pub fn wrap(&self, value: i128, ty: Ty) -> i128 {
        match self.types.integer(ty) {
            Some(integer) if integer.is_signed => sign_extend(value as u128, integer.width()),
            integer => {
                (value as u128 & low_mask(integer.map_or(64, |integer| integer.width()))) as i128
            }
        }
    }

    /// The initializer that an expression of struct or array type is a copy of.
    pub fn copied_initializer(&self, expr: ExprId) -> Option<&Init> {
        match *self.kind(expr) {
            ExprKind::Read(place) => self.copied_initializer(place),
            ExprKind::Literal(object)
                if let Definition::Value(init) = &self.objects[object].definition =>
            {
                Some(init)
            }
            _ => self.initializer_of_constant(expr),
        }
    }

    /// The initializer of a `const` variable, or of a part of one.
    fn initializer_of_constant(&self, place: ExprId) -> Option<&Init> {
        let (whole, index) = match *self.kind(place) {
            ExprKind::Object(object) => {
                let object = &self.objects[object];
                let is_fixed = self.types.is_unchanging(object.ty) && !object.attributes.is_weak;
                return match &object.definition {
                    Definition::Value(init) if is_fixed => Some(init),
                    _ => None,
                };
            }
            ExprKind::Member(whole, index) if self.member(place)?.bits.is_none() => {
                (whole, index as u64)
            }
            _ => self.element_of(place)?,
        };
        match self.initializer_of_constant(whole)? {
            Init::Parts(parts) => parts.get(&index),
            _ => None,
        }
    }

    /// For `array[3]`, the array and the index.
    fn element_of(&self, place: ExprId) -> Option<(ExprId, u64)> {
        if let ExprKind::Dereference(address) = *self.kind(place)
            && let ExprKind::Offset(Operator::Add, start, index) = *self.kind(address)
            && let ExprKind::Decay(array) = *self.kind(start)
            && let ExprKind::Integer(index) = *self.kind(index)
        {
            return Some((array, index as u64));
        }
        None
    }

    /// The first part of an initializer that is not constant.
    pub fn varying_part(&self, init: &Init) -> Option<ExprId> {
        match *init {
            Init::Parts(ref parts) => parts.values().find_map(|part| self.varying_part(part)),
            Init::Amended(whole, _) => Some(whole),
            Init::Value(expr) if matches!(self.kind(expr), ExprKind::String(_)) => None,
            Init::Value(expr) if self.types.is_aggregate(self.ty(expr)) => Some(expr),
            Init::Value(expr) => self.evaluate(expr).is_none().then_some(expr),
        }
    }
}

struct Evaluator<'u, 'a> {
    unit: &'u Unit<'a>,
    variables_read: u32,
}

impl Evaluator<'_, '_> {
    fn value(&mut self, expr: ExprId) -> Option<Constant> {
        let (unit, ty) = (self.unit, self.unit.ty(expr));
        let integer = |value: i128| Constant::Integer(unit.wrap(value, ty));
        Some(match *unit.kind(expr) {
            ExprKind::Integer(value) => integer(value),
            ExprKind::Float(bits) => Constant::Float(bits),
            ExprKind::AddressOf(place) | ExprKind::Decay(place) => self.address(place)?,
            ExprKind::LabelAddress(label) => Constant::Address(Base::Label(label), 0),
            ExprKind::Read(place) => self.read(place)?,
            ExprKind::Convert(operand) => {
                unit.convert(self.value(operand)?, unit.ty(operand), ty)?
            }
            ExprKind::Negate(operand) => match self.value(operand)? {
                Constant::Integer(value) => integer(value.wrapping_neg()),
                Constant::Float(bits) => {
                    Constant::Float(bits ^ float::sign_bit(unit.types.float(ty)?))
                }
                _ => return None,
            },
            ExprKind::Complement(operand) => integer(!self.integer(operand)?),
            ExprKind::Not(operand) => integer((!self.truth(operand)?).into()),
            ExprKind::Binary(Operator::And, left, right) => {
                integer((self.truth(left)? && self.truth(right)?).into())
            }
            ExprKind::Binary(Operator::Or, left, right) => {
                integer((self.truth(left)? || self.truth(right)?).into())
            }
            ExprKind::Binary(operator, left, right) => unit.combine(
                operator,
                self.value(left)?,
                self.value(right)?,
                unit.ty(left),
            )?,
            ExprKind::Offset(operator, pointer, count) => {
                let stride = unit.types.stride(unit.types.pointee(ty)?)?;
                let bytes = Constant::Integer(self.integer(count)?.wrapping_mul(stride.into()));
                unit.combine(operator, self.value(pointer)?, bytes, Ty::ULONG)?
            }
            ExprKind::Distance(left, right) => {
                let stride = unit.types.stride(unit.types.pointee(unit.ty(left))?)?;
                let bytes = unit.combine(
                    Operator::Subtract,
                    self.value(left)?,
                    self.value(right)?,
                    Ty::LONG,
                )?;
                unit.combine(
                    Operator::Divide,
                    bytes,
                    Constant::Integer(stride.into()),
                    Ty::LONG,
                )?
            }
            ExprKind::Conditional(condition, if_true, if_false) => {
                let chosen = if self.truth(condition)? {
                    if_true
                } else {
                    if_false
                };
                self.value(chosen)?
            }
            ExprKind::Comma(first, second) => self.value(first).and_then(|_| self.value(second))?,
            _ => return None,
        })
    }

    fn integer(&mut self, expr: ExprId) -> Option<i128> {
        match self.value(expr)? {
            Constant::Integer(value) => Some(value),
            _ => None,
        }
    }

    fn truth(&mut self, expr: ExprId) -> Option<bool> {
        let truth = self
            .unit
            .convert(self.value(expr)?, self.unit.ty(expr), Ty::BOOL)?;
        Some(truth == Constant::Integer(1))
    }

    fn address(&mut self, place: ExprId) -> Option<Constant> {
        let unit = self.unit;
        match *unit.kind(place) {
            ExprKind::Object(id) | ExprKind::Literal(id) => {
                let object = &unit.objects[id];
                let is_fixed =
                    object.storage != Storage::Automatic && !object.attributes.is_thread_local;
                is_fixed.then_some(Constant::Address(Base::Object(id), 0))
            }
            ExprKind::String(_) => Some(Constant::Address(Base::String(place), 0)),
            ExprKind::Dereference(pointer) => self.value(pointer),
            ExprKind::Member(whole, _) => {
                let offset = Constant::Integer(unit.member(place)?.offset.into());
                unit.combine(Operator::Add, self.address(whole)?, offset, Ty::ULONG)
            }
            _ => None,
        }
    }

    fn read(&mut self, place: ExprId) -> Option<Constant> {
        let unit = self.unit;
        if let Some((array, index)) = unit.element_of(place)
            && let ExprKind::String(units) = unit.kind(array)
        {
            let element = *units.get(usize::try_from(index).ok()?)?;
            return Some(Constant::Integer(unit.wrap(element.into(), unit.ty(place))));
        }
        self.variables_read += 1;
        match *unit.initializer_of_constant(place)? {
            Init::Value(value)
                if self.variables_read <= MOST_VARIABLES_READ && unit.exprs[value].depth <= 16 =>
            {
                self.value(value)
            }
            _ => None,
        }
    }
}

impl Unit<'_> {
    pub fn convert(&self, value: Constant, from: Ty, to: Ty) -> Option<Constant> {
        let types = &self.types;
        let is_to_bool = to.plain() == Ty::BOOL;
        Some(match (value, types.float(to)) {
            _ if !types.is_scalar(to) => return None,
            (Constant::Integer(value), Some(kind)) => {
                let is_negative = value < 0 && types.is_signed(from);
                let magnitude = if is_negative {
                    value.unsigned_abs()
                } else {
                    value as u128
                };
                Constant::Float(float::from_integer(kind, is_negative, magnitude))
            }
            (Constant::Integer(value), None) if is_to_bool => {
                Constant::Integer((value != 0).into())
            }
            (Constant::Integer(value), None) => Constant::Integer(self.wrap(value, to)),
            (Constant::Float(bits), Some(kind)) => {
                Constant::Float(float::convert(types.float(from)?, kind, bits))
            }
            (Constant::Float(bits), None) if is_to_bool => Constant::Integer(
                (float::order(types.float(from)?, bits, 0) != Some(Ordering::Equal)).into(),
            ),
            (Constant::Float(bits), None) => {
                let integer = types.integer(to)?;
                let whole =
                    float::to_integer(types.float(from)?, bits, integer.is_signed, integer.width());
                Constant::Integer(self.wrap(whole.unwrap_or_else(|nearest| nearest) as i128, to))
            }
            (Constant::Address(base, _), _) if is_to_bool && self.is_never_null(base) => {
                Constant::Integer(1)
            }
            (Constant::Address(..), None) if types.size(to) == Some(8) => value,
            // A gap that was cut short could not be told from a whole one once it is extended again.
            (Constant::Gap(..), None)
                if !is_to_bool && types.is_integer(to) && types.size(to) <= types.size(from) =>
            {
                value
            }
            (Constant::Address(..) | Constant::Gap(..), _) => return None,
        })
    }

    fn is_never_null(&self, base: Base) -> bool {
        !matches!(base, Base::Object(object) if self.objects[object].attributes.is_weak)
    }

    /// A binary operator on operands of type `ty`.
    fn combine(
        &self,
        operator: Operator,
        left: Constant,
        right: Constant,
        ty: Ty,
    ) -> Option<Constant> {
        use {Constant::*, Operator::*};
        let is_signed = self.types.is_signed(ty);
        Some(match (operator, left, right) {
            (_, Integer(left), Integer(right)) => {
                Integer(self.wrap(on_integers(operator, left, right, is_signed)?, ty))
            }
            (_, Float(left), Float(right)) => {
                let kind = self.types.float(ty)?;
                let op = match operator {
                    Add => BinaryOp::FAdd,
                    Subtract => BinaryOp::FSub,
                    Multiply => BinaryOp::FMul,
                    Divide => BinaryOp::FDiv,
                    _ => return Some(compare(operator, float::order(kind, left, right))),
                };
                Float(float::binary(op, kind, left, right))
            }
            (Add, Address(base, offset), Integer(more))
            | (Add, Integer(more), Address(base, offset)) => {
                Address(base, offset.wrapping_add(more as i64))
            }
            (Subtract, Address(base, offset), Integer(less)) => {
                Address(base, offset.wrapping_sub(less as i64))
            }
            (_, Address(base, left), Address(other, right)) if base == other => match operator {
                Subtract => Integer(self.wrap(left.wrapping_sub(right).into(), ty)),
                _ if operator.is_comparison() => compare(operator, Some(left.cmp(&right))),
                _ => return None,
            },
            (Subtract, Address(Base::Label(left), 0), Address(Base::Label(right), 0)) => {
                Gap(left, right)
            }
            (Divide, Gap(..), Integer(1)) => left,
            (Equal | NotEqual, Address(base, _), Integer(0)) if self.is_never_null(base) => {
                compare(operator, None)
            }
            _ => return None,
        })
    }
}

fn compare(operator: Operator, order: Option<Ordering>) -> Constant {
    Constant::Integer(holds(operator, order).into())
}

fn holds(operator: Operator, order: Option<Ordering>) -> bool {
    match operator {
        Operator::Less => order.is_some_and(Ordering::is_lt),
        Operator::Greater => order.is_some_and(Ordering::is_gt),
        Operator::LessOrEqual => order.is_some_and(Ordering::is_le),
        Operator::GreaterOrEqual => order.is_some_and(Ordering::is_ge),
        Operator::Equal => order == Some(Ordering::Equal),
        _ => order != Some(Ordering::Equal),
    }
}

/// The result still has to be cut to its type. `None` for a division by zero or a wild shift.
pub fn on_integers(operator: Operator, left: i128, right: i128, is_signed: bool) -> Option<i128> {
    let (first, second) = (left as u128, right as u128);
    Some(match operator {
        Operator::Add => left.wrapping_add(right),
        Operator::Subtract => left.wrapping_sub(right),
        Operator::Multiply => left.wrapping_mul(right),
        Operator::Divide if is_signed => left.checked_div(right)?,
        Operator::Divide => first.checked_div(second)? as i128,
        Operator::Remainder if is_signed => left.checked_rem(right)?,
        Operator::Remainder => first.checked_rem(second)? as i128,
        Operator::ShiftLeft => left.checked_shl(right.try_into().ok()?)?,
        Operator::ShiftRight if is_signed => left.checked_shr(right.try_into().ok()?)?,
        Operator::ShiftRight => first.checked_shr(right.try_into().ok()?)? as i128,
        Operator::BitAnd => left & right,
        Operator::BitXor => left ^ right,
        Operator::BitOr => left | right,
        Operator::And | Operator::Or => return None,
        _ if is_signed => holds(operator, Some(left.cmp(&right))).into(),
        _ => holds(operator, Some(first.cmp(&second))).into(),
    })
}
