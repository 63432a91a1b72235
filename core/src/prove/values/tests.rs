//! The encoding of each operation against the interpreter's definition: on every input at small
//! widths, and on special values for floats.

use passwalk_logic::{Model, Terms};
use strum::IntoEnumIterator;

use super::{Lane, compute, floats};
use crate::ir::semantics::{Computation, Format, Intrinsic, Operation, Scalar, float};
use crate::ir::*;

fn inputs_of(format: Format) -> Vec<Scalar> {
    let values: Vec<u128> = match format {
        Format::Int(width @ ..=5) => (0..1 << width).collect(),
        Format::Int(width) => [0, 1, 0x1234, 0xff00, u128::MAX]
            .map(|it| it & low_mask(width))
            .into(),
        Format::Float(kind) => floats::special_values(kind).collect(),
    };
    let known = values.into_iter().map(Scalar::known);
    known.chain([Scalar::poison(format.bits())]).collect()
}

fn check(operation: Operation, flags: Flags, formats: &[Format], result: Format) {
    let computation = Computation {
        operation,
        flags,
        operands: [0, 1, 2].map(|index| formats.get(index).copied().unwrap_or(Format::Int(1))),
        result,
    };
    let t = Terms::default();
    let lanes = Vec::from_iter(formats.iter().map(|&format| Lane::unknown(&t, format)));
    let computed = compute(&t, &computation, &lanes).expect("it has an encoding");
    let domains = Vec::from_iter(formats.iter().map(|&format| inputs_of(format)));
    for mut case in 0..domains.iter().map(Vec::len).product() {
        let (mut model, mut scalars) = (Model::default(), [Scalar::known(0); 3]);
        for ((domain, lane), scalar) in domains.iter().zip(&lanes).zip(&mut scalars) {
            *scalar = domain[case % domain.len()];
            case /= domain.len();
            model.set(lane.bits, scalar.bits.into());
            model.set(lane.poison, scalar.poison.into());
        }
        let ours = match model.holds(&t, computed.lane.poison) {
            _ if model.holds(&t, computed.trap) => None,
            true => Some(Scalar::poison(result.bits())),
            false => Some(Scalar::known(
                model.value(&t, computed.lane.bits).try_into().unwrap(),
            )),
        };
        // LLVM counts poison over -1 as undefined behaviour, where the interpreter lets it pass.
        let is_signed_division = matches!(
            operation,
            Operation::Binary(BinaryOp::SDiv | BinaryOp::SRem)
        );
        let may_overflow =
            is_signed_division && scalars[0].poison && scalars[1].bits == low_mask(result.bits());
        let theirs = computation.apply(scalars).ok().filter(|_| !may_overflow);
        let is_nan = |it: Option<Scalar>| match (it, result) {
            (Some(it), Format::Float(kind)) => !it.poison && float::is_nan(kind, it.bits),
            _ => false,
        };
        assert!(
            ours == theirs || is_nan(ours) && is_nan(theirs),
            "{computation:?} on {scalars:?} gives {ours:?}"
        );
    }
}

/// With each set of the flags that make poison.
fn check_op(op: Op, formats: &[Format], result: Format) {
    let flags = Vec::from_iter((op.allowed_flags() & Flags::POISON_GENERATING).iter());
    for set in 0..1 << flags.len() {
        let chosen = flags.iter().zip(0..).filter(|(_, bit)| set >> bit & 1 == 1);
        let flags = chosen.map(|it| *it.0).collect();
        check(Operation::of(op).unwrap(), flags, formats, result);
    }
}

#[test]
fn integer_instructions() {
    let bit = Format::Int(1);
    for int in (1..=5).map(Format::Int) {
        for op in BinaryOp::iter().filter(|op| !op.is_float()) {
            check_op(Op::Binary(op), &[int, int], int);
        }
        for predicate in IntPredicate::iter() {
            check_op(Op::ICmp(predicate), &[int, int], bit);
        }
        check(Operation::Select, Flags::empty(), &[bit, int, int], int);
        for narrow in (1..int.bits()).map(Format::Int) {
            check_op(Op::Cast(CastOp::Trunc), &[int], narrow);
            check_op(Op::Cast(CastOp::ZExt), &[narrow], int);
            check_op(Op::Cast(CastOp::SExt), &[narrow], int);
        }
    }
}

#[test]
fn a_product_with_a_constant_overflows_just_when_the_interpreter_says() {
    use crate::ir::semantics::wide;
    use passwalk_logic::Sign::{Signed, Unsigned};
    let t = Terms::default();
    for (x, y) in (0..32).flat_map(|x| (0..32).map(move |y| (x, y))) {
        let ours = |sign| super::overflows(&t, BinaryOp::Mul, sign, t.number(5, x), t.number(5, y));
        assert_eq!(
            ours(Signed),
            t.truth(wide::overflows_signed(BinaryOp::Mul, 5, x, y))
        );
        assert_eq!(
            ours(Unsigned),
            t.truth(wide::overflows_unsigned(BinaryOp::Mul, 5, x, y))
        );
    }
}

#[test]
fn integer_intrinsics() {
    use Intrinsic::*;
    let check_all = |intrinsics: &[Intrinsic], formats: &[Format], result| {
        for &intrinsic in intrinsics {
            check(
                Operation::Intrinsic(intrinsic),
                Flags::empty(),
                formats,
                result,
            );
        }
    };
    let bit = Format::Int(1);
    for int in [1, 2, 3, 4, 16].map(Format::Int) {
        check_all(
            &[SMin, SMax, UMin, UMax, SAddSat, SSubSat, SShlSat],
            &[int, int],
            int,
        );
        check_all(&[UAddSat, USubSat, UShlSat, Expect], &[int, int], int);
        check_all(
            &[SAddWithOverflow, SSubWithOverflow, SMulWithOverflow],
            &[int, int],
            bit,
        );
        check_all(
            &[UAddWithOverflow, USubWithOverflow, UMulWithOverflow],
            &[int, int],
            bit,
        );
        check_all(&[SCmp, UCmp], &[int, int], Format::Int(3));
        check_all(&[Abs, Ctlz, Cttz], &[int, bit], int);
        check_all(&[CtPop, BitReverse], &[int], int);
        check_all(&[FShl, FShr], &[int, int, int], int);
    }
    check_all(&[BSwap], &[Format::Int(32)], Format::Int(32));
}

#[test]
fn float_operations() {
    let (bit, int) = (Format::Int(1), Format::Int(3));
    for kind in [FloatKind::Half, FloatKind::Float, FloatKind::Double] {
        let number = Format::Float(kind);
        for predicate in FloatPredicate::iter() {
            check_op(Op::FCmp(predicate), &[number, number], bit);
        }
        for op in BinaryOp::iter().filter(|op| op.is_float()) {
            check_op(Op::Binary(op), &[number, number], number);
        }
        check_op(Op::FNeg, &[number], number);
        check_op(Op::Cast(CastOp::FpToSi), &[number], int);
        check_op(Op::Cast(CastOp::UiToFp), &[int], number);
        check(
            Operation::Intrinsic(Intrinsic::Fabs),
            Flags::empty(),
            &[number],
            number,
        );
        check(
            Operation::Intrinsic(Intrinsic::CopySign),
            Flags::empty(),
            &[number, number],
            number,
        );
        let t = Terms::default();
        for bits in floats::special_values(kind) {
            for mask in (0..10).map(|bit| 1 << bit) {
                let ours = floats::is_of_class(&t, kind, t.number(kind.bits(), bits), mask);
                assert_eq!(ours, Some(t.truth(float::class(kind, bits) == mask)));
            }
        }
    }
}
