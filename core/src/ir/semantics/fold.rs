//! Constant folding: an operation on whole constants, lane by lane.
//!
//! Each use of `undef` may be any value, so reading it as zero is always sound. The result stays
//! `undef` only where every value really could come out.

use super::{Computation, Format, Intrinsic, Operation, Scalar, address, float, repack};
use crate::ir::*;

/// Spelling out the elements of anything longer would cost more than folding gains.
pub(super) const MOST_ELEMENTS: u64 = 1024;

/// The constant that an instruction gives on these operands, which for a call begin with the
/// callee. `None` if it would trap, has an effect, or depends on where globals end up.
pub fn fold(
    module: &Module,
    op: Op,
    flags: Flags,
    result: Type,
    operands: &[Const],
) -> Option<Const> {
    let pool = module.pool();
    let folder = Folder {
        module,
        pool,
        flags,
    };
    match (op, operands) {
        (Op::Select, &[condition, ..]) if !pool.is_vector(pool.const_type(condition)) => {
            folder.select(result, operands)
        }
        (Op::Freeze, &[value]) => folder.freeze(value),
        (Op::Cast(CastOp::BitCast), &[value]) => folder.bitcast(value, result),
        (Op::Gep(stepped), _) => address::fold_gep(module, stepped, flags, result, operands),
        (Op::ExtractElement, &[vector, lane]) => match folder.lane_index(vector, lane)? {
            Some(lane) => pool.element(vector, lane.into()),
            None => Some(pool.poison(result)),
        },
        (Op::InsertElement, &[vector, element, lane]) => match folder.lane_index(vector, lane)? {
            Some(lane) => folder.insert(vector, &[lane], element),
            None => Some(pool.poison(result)),
        },
        (Op::ShuffleVector, &[first, second, mask]) => folder.shuffle(result, first, second, mask),
        (Op::ExtractValue(path), &[whole]) => pool
            .path(path)
            .iter()
            .try_fold(whole, |whole, &index| pool.element(whole, index.into())),
        (Op::InsertValue(path), &[whole, element]) => {
            folder.insert(whole, pool.path(path), element)
        }
        (Op::Call(_), &[callee, ref arguments @ ..]) => folder.call(
            Intrinsic::of(module, pool.as_global(callee)?)?,
            result,
            arguments,
        ),
        _ => folder.lane_by_lane(Operation::of(op)?, result, operands),
    }
}

/// A constant number or null pointer, as a scalar.
pub(super) fn to_scalar(pool: &Pool, constant: Const) -> Option<Scalar> {
    let ty = pool.const_type(constant);
    let width = Format::of(pool, ty)
        .filter(|format| format.bits() <= 128 && !pool.is_vector(ty))?
        .bits();
    match *pool.const_kind(constant) {
        ConstKind::Int(bits) | ConstKind::Float(bits) => Some(Scalar::known(bits)),
        ConstKind::Zero => Some(Scalar::known(0)),
        ConstKind::Undef => Some(Scalar::undef(width)),
        ConstKind::Poison => Some(Scalar::poison(width)),
        _ => None,
    }
}

/// The reverse. Undefined bits among defined ones become zeros.
pub(super) fn to_constant(pool: &Pool, ty: Type, scalar: Scalar) -> Option<Const> {
    let format = Format::of(pool, ty)?;
    match format {
        _ if scalar.poison => Some(pool.poison(ty)),
        _ if scalar.undefined == low_mask(format.bits()) => Some(pool.undef(ty)),
        _ if pool.is_pointer(ty) => (scalar.bits == 0).then(|| pool.zero(ty)),
        Format::Int(_) => Some(pool.int(ty, scalar.bits as i128)),
        Format::Float(_) => Some(pool.float(ty, scalar.bits)),
    }
}

/// A struct, array or vector, from a function that gives each element.
pub(super) fn build(
    pool: &Pool,
    ty: Type,
    element: impl FnMut(u64) -> Option<Const>,
) -> Option<Const> {
    let count = pool
        .element_count(ty)
        .filter(|&count| count <= MOST_ELEMENTS)?;
    Some(pool.aggregate(ty, &(0..count).map(element).collect::<Option<Vec<_>>>()?))
}

struct Folder<'a> {
    module: &'a Module,
    pool: &'a Pool,
    flags: Flags,
}

impl Folder<'_> {
    /// The lanes of a vector, or a scalar alone.
    fn lanes(&self, value: Const) -> Option<Vec<Const>> {
        let ty = self.pool.const_type(value);
        if !self.pool.is_vector(ty) {
            return Some(vec![value]);
        }
        let count = self
            .pool
            .element_count(ty)
            .filter(|&count| count <= MOST_ELEMENTS)?;
        (0..count)
            .map(|lane| self.pool.element(value, lane))
            .collect()
    }

    fn lane_by_lane(
        &self,
        operation: Operation,
        result: Type,
        operands: &[Const],
    ) -> Option<Const> {
        let pool = self.pool;
        if !pool.is_vector(result) {
            return self.one_lane(operation, result, operands);
        }
        build(pool, result, |lane| {
            let in_lane = |&operand: &Const| match pool.is_vector(pool.const_type(operand)) {
                true => pool.element(operand, lane),
                false => Some(operand),
            };
            let operands: Vec<Const> = operands.iter().map(in_lane).collect::<Option<_>>()?;
            self.one_lane(operation, pool.scalar_type(result), &operands)
        })
    }

    fn one_lane(&self, operation: Operation, result: Type, operands: &[Const]) -> Option<Const> {
        let pool = self.pool;
        match (operation, operands) {
            (Operation::Select, _) => return self.select(result, operands),
            // Null in one address space need not be null in another.
            (Operation::Cast(CastOp::AddrSpaceCast), _) => return None,
            // The library that the program is linked with may round these differently.
            (Operation::Intrinsic(intrinsic), _) if float::approximation(intrinsic).is_some() => {
                return None;
            }
            (Operation::ICmp(predicate), &[left, right])
                if let Some(answer) = address::compare(self.module, predicate, left, right) =>
            {
                return Some(pool.bool(answer));
            }
            _ => {}
        }
        let format = Format::of(pool, result)?;
        let mut computation = Computation {
            operation,
            flags: self.flags,
            operands: [format; 3],
            result: format,
        };
        let mut scalars = [Scalar::known(0); 3];
        for (index, &operand) in operands.iter().enumerate() {
            *scalars.get_mut(index)? = to_scalar(pool, operand)?;
            computation.operands[index] = Format::of(pool, pool.const_type(operand))?;
        }
        let can_give_any_value = matches!(
            operation,
            Operation::Binary(BinaryOp::Add | BinaryOp::Sub | BinaryOp::Xor)
                | Operation::Cast(CastOp::Trunc)
        );
        if !can_give_any_value {
            scalars
                .iter_mut()
                .filter(|scalar| !scalar.poison)
                .for_each(|scalar| scalar.undefined = 0);
        }
        to_constant(pool, result, computation.apply(scalars).ok()?)
    }

    fn select(&self, result: Type, operands: &[Const]) -> Option<Const> {
        let &[condition, if_true, if_false] = operands else {
            return None;
        };
        match to_scalar(self.pool, condition)? {
            Scalar { poison: true, .. } => Some(self.pool.poison(result)),
            Scalar { bits: 0, .. } => Some(if_false),
            _ => Some(if_true),
        }
    }

    fn freeze(&self, value: Const) -> Option<Const> {
        let (pool, ty) = (self.pool, self.pool.const_type(value));
        match pool.const_kind(value) {
            ConstKind::Undef | ConstKind::Poison => Some(pool.zero(ty)),
            ConstKind::Aggregate(_) | ConstKind::Splat(_) => {
                build(pool, ty, |index| self.freeze(pool.element(value, index)?))
            }
            // An expression may be poison.
            ConstKind::Expr(_) => None,
            _ => Some(value),
        }
    }

    fn bitcast(&self, value: Const, result: Type) -> Option<Const> {
        let (pool, source) = (self.pool, self.pool.const_type(value));
        if source == result {
            return Some(value);
        }
        let (from, to) = (
            Format::of(pool, source)?.bits(),
            Format::of(pool, result)?.bits(),
        );
        if to > 128 || (pool.layout().big_endian && from != to) {
            return None;
        }
        let lanes: Vec<Scalar> = self
            .lanes(value)?
            .into_iter()
            .map(|lane| to_scalar(pool, lane))
            .collect::<Option<_>>()?;
        let repacked = repack(&lanes, from, to);
        let lane = |index: u64| {
            to_constant(
                pool,
                pool.scalar_type(result),
                *repacked.get(index as usize)?,
            )
        };
        if pool.is_vector(result) {
            build(pool, result, lane)
        } else {
            lane(0)
        }
    }

    /// The inner `None` is a lane that the vector does not have.
    fn lane_index(&self, vector: Const, lane: Const) -> Option<Option<u32>> {
        let (count, lane) = (
            self.pool.lanes(self.pool.const_type(vector))?,
            to_scalar(self.pool, lane)?,
        );
        Some((!lane.poison && lane.bits < count.into()).then_some(lane.bits as u32))
    }

    fn insert(&self, whole: Const, path: &[u32], element: Const) -> Option<Const> {
        let Some((&place, rest)) = path.split_first() else {
            return Some(element);
        };
        build(self.pool, self.pool.const_type(whole), |index| {
            let old = self.pool.element(whole, index)?;
            if index == u64::from(place) {
                self.insert(old, rest, element)
            } else {
                Some(old)
            }
        })
    }

    fn shuffle(&self, result: Type, first: Const, second: Const, mask: Const) -> Option<Const> {
        let lanes = [self.lanes(first)?, self.lanes(second)?].concat();
        build(self.pool, result, |index| {
            match self.pool.as_int(self.pool.element(mask, index)?) {
                Some(chosen) => lanes.get(chosen as usize).copied(),
                // Older LLVM gives `undef` here and newer gives poison. This is right for both.
                None => Some(self.pool.undef(self.pool.scalar_type(result))),
            }
        })
    }

    fn call(&self, intrinsic: Intrinsic, result: Type, arguments: &[Const]) -> Option<Const> {
        let pool = self.pool;
        if let Some(step) = intrinsic.reduction_step() {
            let lanes = arguments
                .iter()
                .map(|&argument| self.lanes(argument))
                .collect::<Option<Vec<_>>>()?
                .concat();
            let (&first, rest) = lanes.split_first()?;
            return rest.iter().try_fold(first, |so_far, &lane| {
                self.one_lane(step, result, &[so_far, lane])
            });
        }
        if let Some(fields) = intrinsic.fields() {
            return build(pool, result, |index| {
                self.lane_by_lane(
                    *fields.get(index as usize)?,
                    pool.element_type(result, index)?,
                    arguments,
                )
            });
        }
        match intrinsic {
            Intrinsic::Expect => arguments.first().copied(),
            Intrinsic::IsConstant => to_scalar(pool, *arguments.first()?).map(|_| pool.bool(true)),
            Intrinsic::FirstSetLane | Intrinsic::LastActiveLane => None,
            _ if intrinsic.is_pure() => {
                self.lane_by_lane(Operation::Intrinsic(intrinsic), result, arguments)
            }
            _ => None,
        }
    }
}
