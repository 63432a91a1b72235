//! Floats. Signs, classes and comparisons are worked out bit by bit. Whatever rounds is a function
//! whose value is known only at the points that are tried, so it is proved by structure alone.

use std::rc::Rc;

use passwalk_logic::{Meaning, Number, Sign, Term, Terms};

use super::{Bits, Lane, Sort};
use crate::ir::semantics::{Computation, Format, Intrinsic, Operation, Scalar, float};
use crate::ir::{CastOp, Flags, FloatKind, FloatPredicate};

/// The flags that allow another result, and not just poison.
pub const LOOSENING: Flags = Flags::FAST.difference(Flags::NNAN).difference(Flags::NINF);

/// The values at which rewrites of floats tend to fail, each with both signs.
pub fn special_values(kind: FloatKind) -> impl Iterator<Item = u128> {
    const VALUES: [f64; 10] = [
        0.0,
        0.1,
        1.0,
        2.0,
        3.0,
        1e-45,
        1e-310,
        1.7e38,
        f64::INFINITY,
        f64::NAN,
    ];
    let signed = VALUES.into_iter().flat_map(|value| [value, -value]);
    signed.map(move |value| float::from_f64(kind, value))
}

pub fn unknown(t: &Terms, kind: FloatKind) -> Term {
    match kind {
        FloatKind::PpcFp128 => t.unknown(kind.bits()),
        _ => t.unknown_among(
            kind.bits(),
            special_values(kind).map(Number::from).collect(),
        ),
    }
}

/// The fields of a float in one of IEEE's formats.
struct Fields {
    is_negative: Term,
    magnitude: Term,
    exponent: Term,
    fraction: Term,
}

impl Fields {
    fn of(t: &Terms, kind: FloatKind, bits: Term) -> Option<Self> {
        if matches!(kind, FloatKind::X86Fp80 | FloatKind::PpcFp128) {
            return None;
        }
        let (width, stored) = (kind.bits(), float::precision(kind) - 1);
        Some(Self {
            is_negative: t.is_negative(bits),
            magnitude: t.extract(bits, 0, width - 1),
            exponent: t.extract(bits, stored, width - 1 - stored),
            fraction: t.extract(bits, 0, stored),
        })
    }
}

/// The masks of `llvm.is.fpclass` for any NaN, and for either infinity.
const NAN: u128 = 0x3;
const INFINITE: u128 = 0x204;

/// What `llvm.is.fpclass` gives.
pub fn is_of_class(t: &Terms, kind: FloatKind, bits: Term, mask: u128) -> Option<Term> {
    let it = Fields::of(t, kind, bits)?;
    let (is_tiny, is_huge) = (t.is_zero(it.exponent), t.is_zero(t.not(it.exponent)));
    let has_fraction = t.is_nonzero(it.fraction);
    let either = |class: Term, sign: Term, if_set: u32, if_clear: u32| {
        let is_meant = |bit: u32| t.truth(mask >> bit & 1 == 1);
        t.and(class, t.choose(sign, is_meant(if_set), is_meant(if_clear)))
    };
    Some(t.any([
        either(
            t.and(is_huge, has_fraction),
            t.is_negative(it.fraction),
            1,
            0,
        ),
        either(t.and(is_huge, t.not(has_fraction)), it.is_negative, 2, 9),
        either(t.not(t.or(is_huge, is_tiny)), it.is_negative, 3, 8),
        either(t.and(is_tiny, has_fraction), it.is_negative, 4, 7),
        either(t.and(is_tiny, t.not(has_fraction)), it.is_negative, 5, 6),
    ]))
}

pub fn is_nan(t: &Terms, kind: FloatKind, bits: Term) -> Option<Term> {
    is_of_class(t, kind, bits, NAN)
}

/// When `nnan` or `ninf` makes poison of this operand or result.
fn is_ruled_out(t: &Terms, flags: Flags, format: Format, bits: Term) -> Option<Term> {
    let under = |flag, mask| if flags.contains(flag) { mask } else { 0 };
    match (
        format,
        under(Flags::NNAN, NAN) | under(Flags::NINF, INFINITE),
    ) {
        (Format::Float(kind), mask @ 1..) => is_of_class(t, kind, bits, mask),
        _ => Some(Term::FALSE),
    }
}

/// What fast-math flags make of a value that a `select` or a `phi` passes on.
pub fn under_flags(t: &Terms, flags: Flags, lane: Lane) -> Option<Lane> {
    let Sort::Float(kind) = lane.sort else {
        return Some(lane);
    };
    let mut lane = lane.spoilt_if(t, is_ruled_out(t, flags, Format::Float(kind), lane.bits)?);
    if flags.contains(Flags::NSZ) {
        let any_zero = t.function_named(format!("nsz {kind:?}"), kind.bits(), None);
        lane.bits = t.apply(any_zero, &[lane.bits]);
    }
    Some(lane)
}

pub fn compute(t: &Terms, computation: &Computation, operands: &[Term]) -> Option<Bits> {
    let (result, poison) = match exactly(t, computation, operands) {
        Some(result) => (result, Term::FALSE),
        None => by_structure(t, computation, operands),
    };
    let involved = computation
        .operands
        .into_iter()
        .zip(operands.iter().copied());
    let ruled_out = (involved.chain([(computation.result, result)]))
        .map(|(format, bits)| is_ruled_out(t, computation.flags, format, bits));
    let ruled_out: Vec<Term> = ruled_out.collect::<Option<_>>()?;
    Some((result, t.or(poison, t.any(ruled_out))))
}

fn exactly(t: &Terms, computation: &Computation, operands: &[Term]) -> Option<Term> {
    let x = *operands.first()?;
    let first = match (computation.operation, computation.operands[0]) {
        (Operation::Cast(CastOp::BitCast), _) => return Some(x),
        (_, Format::Float(kind)) => Fields::of(t, kind, x).map(|fields| (kind, fields)),
        _ => None,
    };
    let (kind, first) = first?;
    let with_sign = |sign| Some(t.concat(sign, first.magnitude));
    match computation.operation {
        Operation::FCmp(predicate) => compare(t, predicate, kind, x, operands[1]),
        _ if computation.flags.contains(Flags::NSZ) => None,
        Operation::FNeg => with_sign(t.not(first.is_negative)),
        Operation::Intrinsic(Intrinsic::Fabs) => with_sign(Term::FALSE),
        Operation::Intrinsic(Intrinsic::CopySign) => with_sign(t.is_negative(operands[1])),
        Operation::Intrinsic(Intrinsic::IsFpClass) => {
            is_of_class(t, kind, x, t.as_number(operands[1])?)
        }
        _ => None,
    }
}

fn compare(
    t: &Terms,
    predicate: FloatPredicate,
    kind: FloatKind,
    x: Term,
    y: Term,
) -> Option<Term> {
    use std::cmp::Ordering::*;
    // As an integer with the same sign and magnitude, a float keeps its order, and both zeros are 0.
    let in_order = |bits| {
        let fields = Fields::of(t, kind, bits)?;
        let magnitude = t.extend(Sign::Unsigned, fields.magnitude, kind.bits());
        Some(t.choose(fields.is_negative, t.negate(magnitude), magnitude))
    };
    let is_unordered = t.or(is_nan(t, kind, x)?, is_nan(t, kind, y)?);
    let (x, y) = (in_order(x)?, in_order(y)?);
    let answer = |order| t.truth(float::satisfies(predicate, order));
    let unless_less = t.choose(
        t.less(Sign::Signed, y, x),
        answer(Some(Greater)),
        answer(Some(Equal)),
    );
    let ordered = t.choose(t.less(Sign::Signed, x, y), answer(Some(Less)), unless_less);
    Some(t.choose(is_unordered, answer(None), ordered))
}

/// Whether the result is one that the interpreter can be asked for, and not one of several.
fn is_determined(computation: &Computation) -> bool {
    computation.operation != Operation::Intrinsic(Intrinsic::FMulAdd)
        && !computation.flags.intersects(LOOSENING)
}

fn by_structure(t: &Terms, computation: &Computation, operands: &[Term]) -> Bits {
    let computation = Computation {
        flags: computation.flags & (LOOSENING | Flags::NNEG),
        ..*computation
    };
    let mut operands = operands.to_vec();
    let (is_commutative, may_be_poison) = match computation.operation {
        Operation::Binary(op) => (op.is_commutative(), false),
        Operation::Intrinsic(Intrinsic::Fma | Intrinsic::FMulAdd) => (true, false),
        Operation::Cast(op) => (
            false,
            matches!(op, CastOp::FpToSi | CastOp::FpToUi | CastOp::UiToFp),
        ),
        _ => (false, false),
    };
    if is_commutative {
        operands[..2].sort_unstable();
    }
    let apply = |part: &str, width, read: fn(Scalar) -> u128| {
        let meaning: Meaning = Rc::new(move |arguments| {
            let mut scalars = [Scalar::known(0); 3];
            for (scalar, &argument) in scalars.iter_mut().zip(arguments) {
                scalar.bits = argument.try_into().ok()?;
            }
            let result = computation.apply(scalars).ok()?;
            (!is_left_open(&computation, scalars, result)).then(|| read(result).into())
        });
        let meaning = is_determined(&computation).then_some(meaning);
        t.apply(
            t.function_named(format!("{part} {computation:?}"), width, meaning),
            &operands,
        )
    };
    let poison = may_be_poison.then(|| apply("poison", 1, |it| it.poison.into()));
    let mut bits = apply("bits", computation.result.bits(), |it| it.bits);
    // The interpreter gives one NaN, but the operation may give either sign, and one of several payloads.
    if let Format::Float(kind) = computation.result {
        let some_nan = t.function_named(format!("NaN of {computation:?}"), kind.bits(), None);
        let other = t.apply(some_nan, &operands);
        bits = match is_nan(t, kind, bits).zip(is_nan(t, kind, other)) {
            Some((is, is_too)) => t.choose(t.and(is, is_too), other, bits),
            None if t.as_number(bits).is_some_and(|it| !float::is_nan(kind, it)) => bits,
            None => other,
        };
    }
    (bits, t.any(poison))
}

/// Whether the interpreter's result is only one of several that LLVM allows.
fn is_left_open(computation: &Computation, [x, y, _]: [Scalar; 3], result: Scalar) -> bool {
    use Intrinsic::*;
    match (computation.operation, computation.operands[0]) {
        (Operation::Intrinsic(MinNum | MaxNum), Format::Float(kind)) => {
            x.bits != y.bits && x.bits | y.bits == float::sign_bit(kind)
        }
        (Operation::Intrinsic(LRint | LRound), _) => {
            result.bits == 1 << (computation.result.bits() - 1)
        }
        _ => false,
    }
}
