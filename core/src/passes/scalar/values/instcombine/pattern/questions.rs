//! What a rule can ask about the values that it has matched.

use strum::{EnumString, VariantNames};

use super::super::Site;
use crate::analysis::known_bits::{self, KnownBits};
use crate::ir::semantics::{float, keeps_denormals};
use crate::ir::{BinaryOp, FloatKind, Pool, Type, Value, low_mask, sign_extend};

#[derive(Clone, Copy, Debug, PartialEq, Eq, EnumString, VariantNames)]
#[strum(serialize_all = "snake_case")]
pub enum Question {
    // About a type.
    /// `(integer x)`: it is no pointer and no float.
    Integer,
    /// `(width x)`: how many bits it has.
    Width,
    /// `(mask x)`: that many ones.
    Mask,

    /// `(ieee x)`: arithmetic takes it as it is, even if it is denormal.
    Ieee,

    // About constants.
    /// `(pow2 C)`: it has exactly one bit set.
    Pow2,
    /// `(log2 C)`: which bit that is.
    Log2,
    /// `(subset C D)`: every bit of `C` is set in `D` too.
    Subset,
    /// `(exact_inverse C)`: 1/`C` is a float that needs no rounding.
    ExactInverse,

    // About what is known of a value's bits.
    /// `(known x)`: all of them are known.
    Known,
    /// `(umin x)`: its least unsigned value, which is the bits that are surely set.
    Umin,
    /// `(umax x)`: its greatest unsigned value, which is the bits that may be set.
    Umax,
    Smin,
    Smax,
    Nonneg,
    Nonzero,
    /// `(sign_bits x)`: how many of the highest bits equal the sign.
    SignBits,
    /// `(ufits x y)`: as an unsigned number, `x` fits the type of `y`.
    Ufits,
    /// `(sfits x y)`: as a signed number, it does.
    Sfits,
    /// `(defined x)`: it is neither poison nor undefined.
    Defined,
}

pub enum Answer {
    Truth(bool),
    /// It takes the type that its place calls for, if it fits.
    Number(u128),
}

impl Question {
    pub fn operand_count(self) -> usize {
        match self {
            Self::Subset | Self::Ufits | Self::Sfits => 2,
            _ => 1,
        }
    }

    /// `None` where the question makes no sense, such as for the bits of a pointer.
    pub fn ask(self, site: &Site, values: &[Value]) -> Option<Answer> {
        use Answer::{Number, Truth};
        let (pool, value) = (site.pool(), values[0]);
        let width = |index: usize| {
            pool.int_bits(site.type_of(values[index]))
                .filter(|&width| width <= 128)
        };
        let known = || site.known_bits(value);
        let signed = |bound: fn(KnownBits) -> i128| {
            Some(Number(bound(known()?) as u128 & low_mask(width(0)?)))
        };
        Some(match self {
            Self::Integer => Truth(width(0).is_some()),
            Self::Width => Number(width(0)?.into()),
            Self::Mask => Number(low_mask(width(0)?)),
            Self::Ieee => Truth(keeps_denormals(site.module, site.global)),
            Self::Pow2 => Truth(pool.as_int(value)?.is_power_of_two()),
            Self::Log2 => Number(pool.as_int(value)?.checked_ilog2()?.into()),
            Self::Subset => Truth(pool.as_int(value)? & !pool.as_int(values[1])? == 0),
            Self::ExactInverse => Truth(has_exact_inverse(pool, value)?),
            Self::Known => Truth(known()?.as_constant().is_some()),
            Self::Umin => Number(known()?.ones),
            Self::Umax => Number(known()?.unsigned_max()),
            Self::Smin => signed(KnownBits::signed_min)?,
            Self::Smax => signed(KnownBits::signed_max)?,
            Self::Nonneg => Truth(known()?.is_non_negative()),
            Self::Nonzero => Truth(match known() {
                Some(known) => known.ones != 0,
                None => known_bits::is_non_null(site.body(), value),
            }),
            Self::SignBits => Number(known_bits::sign_bits(site, value)?.into()),
            Self::Ufits => Truth(known()?.unsigned_max() <= low_mask(width(1)?)),
            Self::Sfits => Truth(match pool.as_signed(value) {
                Some(number) => sign_extend(number as u128, width(1)?) == number,
                None => width(0)? - known_bits::sign_bits(site, value)? < width(1)?,
            }),
            Self::Defined => Truth(known_bits::is_well_defined(site.body(), value)),
        })
    }
}

/// The kind of a float type that rules may reason about. A pair of doubles rounds in its own way.
pub fn ieee_kind(pool: &Pool, ty: Type) -> Option<FloatKind> {
    pool.float_kind(ty)
        .filter(|&kind| kind != FloatKind::PpcFp128)
}

/// Only a power of two has one. Both must be normal, since a processor may flush the rest to zero.
fn has_exact_inverse(pool: &Pool, value: Value) -> Option<bool> {
    /// The classes of `llvm.is.fpclass` for negative and positive normal numbers.
    const NORMAL: u128 = 1 << 3 | 1 << 8;
    let constant = value.as_const()?;
    let kind = ieee_kind(pool, pool.const_type(constant))?;
    let bits = super::matching::bits_of(pool, value)?;
    let fraction = float::split_exponent(kind, bits).0 & !float::sign_bit(kind);
    let inverse = float::binary(BinaryOp::FDiv, kind, float::from_f64(kind, 1.0), bits);
    let is_normal = |bits| float::class(kind, bits) & NORMAL != 0;
    Some(fraction == float::from_f64(kind, 0.5) && is_normal(bits) && is_normal(inverse))
}
