use strum::IntoEnumIterator;

use super::*;
use crate::ir::*;

fn on_integers(
    operation: Operation,
    flags: Flags,
    width: u32,
    x: Scalar,
    y: Scalar,
) -> Result<Scalar, Trap> {
    let result = if matches!(operation, Operation::ICmp(_)) {
        1
    } else {
        width
    };
    let computation = Computation {
        operation,
        flags,
        operands: [Format::Int(width); 3],
        result: Format::Int(result),
    };
    computation.apply([x, y, Scalar::known(0)])
}

#[test]
fn wrap_flags_agree_with_arithmetic_on_whole_numbers() {
    for (x, y) in (0..32).flat_map(|x| (0..32).map(move |y| (x, y))) {
        for op in [BinaryOp::Add, BinaryOp::Sub, BinaryOp::Mul] {
            let exact = |x: i128, y: i128| [x + y, x - y, x * y][op as usize];
            let signed = exact(sign_extend(x, 5), sign_extend(y, 5));
            let unsigned = exact(x as i128, y as i128);
            for (flag, fits) in [
                (Flags::NSW, (-16..16).contains(&signed)),
                (Flags::NUW, (0..32).contains(&unsigned)),
            ] {
                let wanted = fits.then_some(unsigned as u128 & 31);
                assert_eq!(
                    wide::binary(op, flag, 5, x, y),
                    wanted,
                    "{op:?} {flag:?} {x} {y}"
                );
                assert_eq!(
                    narrow::binary(op, flag, 5, x as u64, y as u64).map(u128::from),
                    wanted
                );
            }
        }
    }
}

#[test]
fn a_bit_is_called_defined_only_if_no_choice_of_undefined_bits_changes_it() {
    let values = || (0..64).map(|code| Scalar::partly_known(code & 7, code >> 3));
    let choices =
        |value: Scalar| (0..8).map(move |bits| Scalar::known(value.bits | bits & value.undefined));
    let binary = BinaryOp::iter()
        .filter(|op| !op.is_float())
        .map(Operation::Binary);
    for operation in binary.chain(IntPredicate::iter().map(Operation::ICmp)) {
        for (x, y) in values().flat_map(|x| values().map(move |y| (x, y))) {
            let Ok(claimed) = on_integers(operation, Flags::empty(), 3, x, y) else {
                continue;
            };
            for (x, y) in choices(x).flat_map(|x| choices(y).map(move |y| (x, y))) {
                if let Ok(actual @ Scalar { poison: false, .. }) =
                    on_integers(operation, Flags::empty(), 3, x, y)
                {
                    assert_eq!(
                        actual.bits & !claimed.undefined,
                        claimed.bits,
                        "{operation:?} {x:?} {y:?}"
                    );
                }
            }
        }
    }
}

#[test]
fn nans_have_the_bits_that_x86_gives() {
    assert_eq!(
        float::binary(BinaryOp::FDiv, FloatKind::Double, 0, 0),
        0xfff8 << 48
    );
    assert_eq!(
        float::binary(BinaryOp::FAdd, FloatKind::Float, 0, 0x7f80_0001),
        0x7fc0_0001
    );
    assert_eq!(
        float::binary(BinaryOp::FDiv, FloatKind::X86Fp80, 0, 0),
        0xffffc << 60
    );
}

#[test]
fn folding_handles_undef_poison_and_traps() {
    let module = Module::new(Pool::new(DataLayout::default()));
    let pool = module.pool();
    let (int, undef, poison) = (
        |value| pool.int(Type::I8, value),
        pool.undef(Type::I8),
        pool.poison(Type::I8),
    );
    let binary = |op, flags, x, y| fold(&module, Op::Binary(op), flags, Type::I8, &[x, y]);
    assert_eq!(
        binary(BinaryOp::Add, Flags::NSW, int(127), int(1)),
        Some(poison)
    );
    assert_eq!(
        binary(BinaryOp::Add, Flags::empty(), undef, int(1)),
        Some(undef)
    );
    assert_eq!(
        binary(BinaryOp::Mul, Flags::empty(), undef, int(2)),
        Some(int(0))
    );
    assert_eq!(
        binary(BinaryOp::And, Flags::empty(), poison, int(0)),
        Some(poison)
    );
    assert_eq!(
        binary(BinaryOp::SDiv, Flags::empty(), int(-128), int(-1)),
        None
    );
    assert_eq!(binary(BinaryOp::UDiv, Flags::empty(), int(1), undef), None);

    let pair = pool.aggregate(pool.vector_type(Type::I8, 2), &[int(1), int(2)]);
    let joined = fold(
        &module,
        Op::Cast(CastOp::BitCast),
        Flags::empty(),
        Type::I16,
        &[pair],
    );
    assert_eq!(joined, Some(pool.int(Type::I16, 0x201)));
}

#[test]
fn an_intrinsic_is_found_by_its_stem_alone() {
    assert_eq!(
        Intrinsic::named("llvm.memcpy.p0.p0.i64"),
        Some(Intrinsic::MemCpy)
    );
    assert_eq!(Intrinsic::named("llvm.log2.f64"), Some(Intrinsic::Log2));
    assert_eq!(
        Intrinsic::named("llvm.memcpy.element.unordered.atomic.p0.p0.i32"),
        None
    );
    assert_eq!(Intrinsic::named("sqrt"), None);
}
