//! What the rules for idioms share: reading instructions by their parts, and describing new ones.

use super::super::{Rewrite, Site};
use crate::ir::semantics::Intrinsic;
use crate::ir::*;
use crate::trace::{Fact, Step};

/// An expression that is not built yet, since the step may be refused.
#[derive(Clone)]
pub enum Form {
    Ready(Value),
    Cast(CastOp, Box<Form>, Type),
    Binary(BinaryOp, Box<[Form; 2]>),
    /// An intrinsic that gives the type of its first argument.
    Call(&'static str, Flags, Vec<Form>),
}

impl Form {
    pub fn call(stem: &'static str, arguments: &[Value]) -> Self {
        let arguments = arguments.iter().copied().map(Self::Ready);
        Self::Call(stem, Flags::empty(), arguments.collect())
    }

    pub fn cast(self, op: CastOp, ty: Type) -> Self {
        Self::Cast(op, Box::new(self), ty)
    }

    /// The rewrite that puts it in the place of the site's instruction.
    pub fn replacing(self, site: &Site, facts: &[Fact]) -> Option<Rewrite> {
        site.edit(facts, move |step, root| {
            if let Value::Inst(result) = self.build(step, root) {
                step.supersede(root, result);
            }
        })
    }

    fn build(self, step: &mut Step, root: Inst) -> Value {
        let at = At::Before(root);
        match self {
            Self::Ready(value) => value,
            Self::Cast(op, form, ty) => match form.build(step, root) {
                value if step.type_of(value) == ty => value,
                value => step.build(at).cast(op, value, ty).into(),
            },
            Self::Binary(op, forms) => {
                let [left, right] = forms.map(|form| form.build(step, root));
                step.build(at).binary(op, left, right).into()
            }
            Self::Call(stem, flags, forms) => {
                let values: Vec<Value> = forms.into_iter().map(|it| it.build(step, root)).collect();
                let ty = step.type_of(values[0]);
                let builder = step.build(at).flags(flags);
                builder.intrinsic(stem, &[ty], ty, &values).into()
            }
        }
    }
}

/// `left predicate right ? yes : no`, on integers.
#[derive(Clone, Copy)]
pub struct Choice {
    pub predicate: IntPredicate,
    pub left: Value,
    pub right: Value,
    pub yes: Value,
    pub no: Value,
}

impl Choice {
    /// The four ways to write the site's select: with its arms exchanged or not, and likewise the
    /// sides of its comparison. So a rule need know only one of them.
    pub fn spellings(site: &Site) -> Option<[Self; 4]> {
        let &[Value::Inst(test), yes, no] = site.data().operands.as_slice() else {
            return None;
        };
        let (Op::ICmp(predicate), &[left, right]) = (site.op(test), site.operands(test)) else {
            return None;
        };
        width_of(site, left).and(width_of(site, yes))?;
        let given = Self {
            predicate,
            left,
            right,
            yes,
            no,
        };
        let inverted = Self {
            predicate: predicate.inverse(),
            yes: no,
            no: yes,
            ..given
        };
        Some([given, inverted, given.swapped(), inverted.swapped()])
    }

    fn swapped(self) -> Self {
        Self {
            predicate: self.predicate.swapped(),
            left: self.right,
            right: self.left,
            ..self
        }
    }
}

/// Of a scalar integer that is more than a truth value, and that the processor has registers for.
pub fn width_of(site: &Site, value: Value) -> Option<u32> {
    let width = site.pool().int_bits(site.type_of(value))?;
    (2..=64).contains(&width).then_some(width)
}

/// The operands, if the value is this operation.
pub fn as_binary(site: &Site, op: BinaryOp, value: Value) -> Option<[Value; 2]> {
    let inst = value
        .as_inst()
        .filter(|&it| site.op(it) == Op::Binary(op))?;
    site.operands(inst).try_into().ok()
}

/// The operand, if the value is this cast.
pub fn as_cast(site: &Site, op: CastOp, value: Value) -> Option<Value> {
    let inst = value.as_inst().filter(|&it| site.op(it) == Op::Cast(op))?;
    Some(site.operand(inst, 0))
}

/// With the arguments. A call that has operand bundles is left alone.
pub fn as_intrinsic<'a>(site: &'a Site, value: Value) -> Option<(Intrinsic, &'a [Value])> {
    let inst = value.as_inst()?;
    let intrinsic = Intrinsic::of(site.module, site.callee(inst)?)?;
    let arguments = site.arguments(inst);
    is_plain_call(site, inst).then_some((intrinsic, arguments))
}

pub fn is_plain_call(site: &Site, inst: Inst) -> bool {
    matches!(site.op(inst), Op::Call(_))
        && site.arguments(inst).len() + 1 == site.operands(inst).len()
        && !site.flags(inst).contains(Flags::MUSTTAIL)
}

/// A constant as the number that it means.
pub fn number(site: &Site, value: Value, is_signed: bool) -> Option<i128> {
    match is_signed {
        true => site.pool().as_signed(value),
        false => site.pool().as_int(value)?.try_into().ok(),
    }
}

/// The least and the greatest number of this many bits.
pub fn limits(width: u32, is_signed: bool) -> (i128, i128) {
    match is_signed {
        true => (-(1 << (width - 1)), (1 << (width - 1)) - 1),
        false => (0, (1 << width) - 1),
    }
}

/// The value of type `narrow` that this extension makes `wide` of.
pub fn before_extension(site: &Site, op: CastOp, wide: Value, narrow: Type) -> Option<Value> {
    let Some(constant) = site.pool().as_signed(wide) else {
        return as_cast(site, op, wide).filter(|&it| site.type_of(it) == narrow);
    };
    let (least, most) = limits(site.pool().int_bits(narrow)?, op == CastOp::SExt);
    let fits = (least..=most).contains(&constant);
    fits.then(|| site.pool().int(narrow, constant).into())
}

/// The kind of extension that a value is, and what it extends.
pub fn as_extension(site: &Site, value: Value) -> Option<(CastOp, Value)> {
    let extends = |op| Some((op, as_cast(site, op, value)?));
    let (op, narrow) = extends(CastOp::ZExt).or_else(|| extends(CastOp::SExt))?;
    width_of(site, narrow).map(|_| (op, narrow))
}
