//! The cost tables. The first row that fits applies. Every row has the same six columns:
//!
//! ```text
//! [ scalar,  SSE2 128,  AVX 128, AVX 256,  AVX2 128, AVX2 256 ]
//! ```
//!
//! A narrower vector costs as much as a 128-bit one, and a wider one is split into registers.

use super::Element::{self, *};
use super::{Shape, Target};

pub type Columns = [u16; 6];

/// What a row says a value of this shape costs.
pub fn read(row: Columns, target: Target, shape: Shape) -> u32 {
    let (column, register_bits) = match (shape.lanes, target, shape.bits() > 128) {
        (None, ..) => return row[0].into(),
        (_, Target::Sse2, _) => (1, 128),
        (_, Target::Avx, false) => (2, 128),
        (_, Target::Avx, true) => (3, 256),
        (_, Target::Avx2, false) => (4, 128),
        (_, Target::Avx2, true) => (5, 256),
    };
    u32::from(row[column]).saturating_mul(shape.bits().div_ceil(register_bits))
}

/// Operations that cost the same.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Arithmetic {
    Add,
    Logic,
    Multiply,
    ShiftLeft,
    ShiftRight,
    ShiftRightSigned,
    /// By the same count in every lane.
    ShiftAlike,
    ShiftAlikeSigned,
    DivideByConstant,
    DivideByPowerOfTwo,
    FloatAdd,
    FloatMultiply,
    FloatDivide,
    FloatSign,
    SquareRoot,
    FloatMinMax,
    MultiplyAdd,
    Compare,
    CompareInverted,
    CompareUnsigned,
    Select,
    MinMax,
    Absolute,
    Saturating,
    SaturatingSigned,
    CountOnes,
    LeadingZeros,
    TrailingZeros,
    ByteSwap,
    BitReverse,
    /// Rounding a float to a whole one, in a way that the processor has a mode for.
    Rounding,
    /// Rounding halves away from zero, which has none.
    RoundingAway,
    MaskedLoad,
    MaskedStore,
}

use Arithmetic::*;

#[rustfmt::skip]
pub const ARITHMETIC: &[(Arithmetic, &[Element], Columns)] = &[
    // Additions and subtractions. AVX has no 256-bit integer arithmetic, so it splits and joins.
    (Add,                &[I8, I16, I32, I64],   [ 1,  1,  1,  4,  1,  1]),
    (Logic,              &[I8, I16, I32, I64],   [ 1,  1,  1,  1,  1,  1]),
    // There is no multiply of bytes or of 64-bit lanes, and SSE2 has none of 32-bit lanes.
    (Multiply,           &[I8],                  [ 3,  6,  5, 10,  5,  4]),
    (Multiply,           &[I16],                 [ 2,  1,  1,  4,  1,  2]),
    (Multiply,           &[I32],                 [ 1,  6,  2,  5,  2,  4]),
    (Multiply,           &[I64],                 [ 2,  7,  6, 12,  6,  6]),
    // Shifts by a different count in each lane came with AVX2, and only for 32 and 64 bits.
    (ShiftLeft,          &[I8],                  [ 1, 13, 10, 22,  6,  6]),
    (ShiftLeft,          &[I16],                 [ 1, 24,  6, 13,  5,  8]),
    (ShiftLeft,          &[I32],                 [ 1, 17,  3,  9,  2,  4]),
    (ShiftLeft,          &[I64],                 [ 1,  4,  2,  6,  2,  4]),
    (ShiftRight,         &[I8],                  [ 1, 14, 11, 23,  6,  8]),
    (ShiftRight,         &[I16],                 [ 1, 16, 13, 28,  5,  8]),
    (ShiftRight,         &[I32],                 [ 1, 12,  6, 14,  2,  4]),
    (ShiftRight,         &[I64],                 [ 1,  4,  2,  6,  2,  4]),
    (ShiftRightSigned,   &[I8],                  [ 1, 27, 21, 44, 17, 18]),
    (ShiftRightSigned,   &[I16],                 [ 1, 16, 13, 28,  5,  8]),
    (ShiftRightSigned,   &[I32],                 [ 1, 12,  6, 14,  2,  4]),
    (ShiftRightSigned,   &[I64],                 [ 1,  8,  5, 12,  4,  8]),
    (ShiftAlike,         &[I8],                  [ 1,  1,  2,  4,  1,  2]),
    (ShiftAlike,         &[I16, I32, I64],       [ 1,  1,  1,  3,  1,  2]),
    (ShiftAlikeSigned,   &[I8],                  [ 1,  3,  3,  7,  2,  3]),
    (ShiftAlikeSigned,   &[I16, I32],            [ 1,  1,  1,  3,  1,  2]),
    (ShiftAlikeSigned,   &[I64],                 [ 1,  3,  2,  5,  2,  4]),
    // A division by a constant is a multiplication and some shifts.
    (DivideByConstant,   &[I8],                  [ 3, 14, 14, 30, 14, 14]),
    (DivideByConstant,   &[I16, I32],            [ 3,  6,  6, 14,  6,  6]),
    (DivideByConstant,   &[I64],                 [ 3, 12, 12, 26, 12, 26]),
    (DivideByPowerOfTwo, &[I8],                  [ 4,  8,  9, 22,  6,  9]),
    (DivideByPowerOfTwo, &[I16, I32],            [ 4,  4,  4, 13,  4,  7]),
    (DivideByPowerOfTwo, &[I64],                 [ 4,  8,  6, 17,  6, 11]),
    // Floats.
    (FloatAdd,           &[F32, F64],            [ 1,  2,  1,  2,  1,  1]),
    (FloatMultiply,      &[F32],                 [ 1,  2,  1,  2,  1,  1]),
    (FloatMultiply,      &[F64],                 [ 1,  2,  2,  4,  1,  1]),
    (FloatDivide,        &[F32],                 [ 7, 39, 14, 28,  7, 14]),
    (FloatDivide,        &[F64],                 [14, 69, 22, 44, 14, 28]),
    (FloatSign,          &[F32, F64],            [ 1,  1,  1,  2,  1,  1]),
    (SquareRoot,         &[F32],                 [ 7, 56, 21, 42,  7, 14]),
    (SquareRoot,         &[F64],                 [14, 32, 27, 54, 14, 28]),
    (FloatMinMax,        &[F32, F64],            [ 2,  4,  3,  5,  2,  3]),
    (MultiplyAdd,        &[F32],                 [ 1,  4,  2,  4,  1,  1]),
    (MultiplyAdd,        &[F64],                 [ 1,  4,  3,  6,  1,  1]),
    // Vectors compare only for equality and for signed "greater". The rest take more.
    (Compare,            &[I8, I16, I32],        [ 1,  1,  1,  4,  1,  1]),
    (Compare,            &[I64],                 [ 1,  5,  1,  4,  1,  1]),
    (Compare,            &[F32, F64],            [ 1,  2,  1,  2,  1,  1]),
    (CompareInverted,    &[I8, I16, I32],        [ 1,  2,  2,  5,  2,  2]),
    (CompareInverted,    &[I64],                 [ 1,  6,  2,  5,  2,  2]),
    (CompareUnsigned,    &[I8, I16, I32],        [ 1,  3,  3,  6,  3,  3]),
    (CompareUnsigned,    &[I64],                 [ 1,  7,  3,  6,  3,  3]),
    (Select,             &[I8, I16, I32, I64],   [ 1,  2,  2,  3,  2,  2]),
    (Select,             &[F32, F64],            [ 2,  2,  2,  3,  2,  2]),
    (MinMax,             &[I8, I32],             [ 1,  2,  1,  4,  1,  1]),
    (MinMax,             &[I16],                 [ 1,  1,  1,  4,  1,  1]),
    (MinMax,             &[I64],                 [ 1,  4,  3,  6,  2,  2]),
    (Absolute,           &[I8, I16],             [ 2,  1,  1,  3,  1,  1]),
    (Absolute,           &[I32],                 [ 1,  1,  1,  3,  1,  1]),
    (Absolute,           &[I64],                 [ 1,  3,  3,  6,  2,  2]),
    // Only lanes of 8 and 16 bits saturate in one instruction.
    (Saturating,         &[I8],                  [ 3,  1,  1,  3,  1,  1]),
    (Saturating,         &[I16],                 [ 2,  1,  1,  3,  1,  1]),
    (Saturating,         &[I32],                 [ 2,  4,  2,  6,  2,  2]),
    (Saturating,         &[I64],                 [ 2,  7,  3,  8,  2,  3]),
    (SaturatingSigned,   &[I8, I16],             [ 4,  1,  1,  3,  1,  1]),
    (SaturatingSigned,   &[I32],                 [ 4,  6,  6, 15,  3,  4]),
    (SaturatingSigned,   &[I64],                 [ 4, 16,  7, 15,  4,  4]),
    // Vectors count and reverse bits by looking up each half of a byte in a table.
    (CountOnes,          &[I8],                  [ 2, 10,  6, 13,  2,  3]),
    (CountOnes,          &[I16],                 [ 2, 13,  8, 16,  3,  6]),
    (CountOnes,          &[I32],                 [ 1, 15,  9, 18,  7,  7]),
    (CountOnes,          &[I64],                 [ 1, 12,  7, 14,  3,  4]),
    (LeadingZeros,       &[I8],                  [ 2,  8,  7, 14,  3,  4]),
    (LeadingZeros,       &[I16],                 [ 2,  9,  9, 19,  4,  6]),
    (LeadingZeros,       &[I32],                 [ 1, 10, 12, 24,  5, 10]),
    (LeadingZeros,       &[I64],                 [ 1, 10, 14, 29,  7, 14]),
    (TrailingZeros,      &[I8],                  [ 2, 13,  8, 15,  3,  5]),
    (TrailingZeros,      &[I16],                 [ 2, 16,  9, 18,  4,  6]),
    (TrailingZeros,      &[I32],                 [ 1, 18, 11, 21,  7,  7]),
    (TrailingZeros,      &[I64],                 [ 1, 14,  9, 17,  4,  5]),
    (ByteSwap,           &[I8, I16, I32, I64],   [ 1,  5,  2,  5,  1,  1]),
    (BitReverse,         &[I8],                  [ 7, 11,  7, 13,  3,  4]),
    (BitReverse,         &[I16, I32, I64],       [ 9, 16,  8, 17,  3,  5]),
    // SSE2 does the rest lane by lane, so its column is not read.
    (Rounding,           &[F32, F64],            [ 1,  0,  1,  1,  1,  1]),
    (RoundingAway,       &[F32, F64],            [ 2,  0,  2,  2,  2,  2]),
    (MaskedLoad,         &[I32, I64, F32, F64],  [ 0,  0,  2,  2,  2,  2]),
    (MaskedStore,        &[I32, I64, F32, F64],  [ 0,  0,  8,  8,  8,  8]),
];

/// A division by a variable. No level divides vectors, so they go lane by lane.
pub const SCALAR_DIVISION: u32 = 8;

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Conversion {
    Extend,
    Truncate,
    /// Between floats and signed integers.
    Signed,
    Unsigned,
    /// Between `float` and `double`.
    Resize,
}

use Conversion::*;

/// From what, and to what. The column is that of the wider side.
#[rustfmt::skip]
pub const CONVERSIONS: &[(Conversion, &[Element], &[Element], Columns)] = &[
    (Extend,   &[I8],            &[I16],           [ 1,  1,  1,  3,  1,  2]),
    (Extend,   &[I8],            &[I32, I64],      [ 1,  2,  1,  3,  1,  2]),
    (Extend,   &[I16, I32],      &[I32, I64],      [ 1,  2,  1,  3,  1,  2]),
    (Truncate, &[I32, I64],      &[I8],            [ 0,  3,  2,  5,  1,  4]),
    (Truncate, &[I32, I64],      &[I16],           [ 0,  3,  2,  5,  1,  2]),
    (Truncate, &[I16],           &[I8],            [ 0,  2,  2,  2,  1,  2]),
    (Truncate, &[I64],           &[I32],           [ 0,  1,  1,  2,  1,  1]),
    (Signed,   &[I64],           &[F32, F64],      [ 1,  8,  8, 10,  8, 10]),
    (Signed,   &[F32, F64],      &[I64],           [ 1,  8,  8, 16,  8, 16]),
    (Signed,   &[I8, I16, I32],  &[F32, F64],      [ 1,  3,  1,  2,  1,  1]),
    (Signed,   &[F32, F64],      &[I8, I16, I32],  [ 1,  4,  1,  2,  1,  1]),
    (Unsigned, &[I64],           &[F32, F64],      [ 4,  8,  8, 16,  8, 16]),
    (Unsigned, &[F32, F64],      &[I64],           [ 4, 16, 16, 32, 16, 32]),
    (Unsigned, &[I32],           &[F32, F64],      [ 1,  5,  5,  8,  2,  2]),
    (Unsigned, &[F32, F64],      &[I32],           [ 1,  8,  3,  7,  3,  3]),
    (Unsigned, &[I8, I16],       &[F32, F64],      [ 1,  3,  2,  4,  2,  2]),
    (Unsigned, &[F32, F64],      &[I8, I16],       [ 1,  4,  2,  2,  2,  2]),
    (Resize,   &[F32, F64],      &[F32, F64],      [ 1,  1,  1,  1,  1,  1]),
];

/// How a shuffle moves lanes. "Across" is from one 128-bit half to the other.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Movement {
    /// The first lane goes everywhere.
    Broadcast,
    /// Each lane stays in its place, and comes from either source.
    Blend,
    OneSource,
    OneSourceAcross,
    TwoSources,
    TwoSourcesAcross,
}

use Movement::*;

#[rustfmt::skip]
pub const SHUFFLES: &[(Movement, &[Element], Columns)] = &[
    // Before SSSE3 bytes cannot be permuted, and before AVX2 hardly anything crosses halves.
    (Broadcast,        &[I8, I16],            [0,  3, 1,  2, 1, 1]),
    (Broadcast,        &[I32, I64, F32, F64], [0,  1, 1,  2, 1, 1]),
    (Blend,            &[I8, I16],            [0,  3, 1,  3, 1, 1]),
    (Blend,            &[I32, F32],           [0,  2, 1,  1, 1, 1]),
    (Blend,            &[I64, F64],           [0,  1, 1,  1, 1, 1]),
    (OneSource,        &[I8],                 [0, 10, 1,  4, 1, 1]),
    (OneSource,        &[I16],                [0,  5, 1,  4, 1, 1]),
    (OneSource,        &[I32, I64, F32, F64], [0,  1, 1,  1, 1, 1]),
    (OneSourceAcross,  &[I8, I16],            [0, 10, 8,  8, 4, 4]),
    (OneSourceAcross,  &[I32, F32],           [0,  1, 4,  4, 1, 1]),
    (OneSourceAcross,  &[I64, F64],           [0,  1, 2,  2, 1, 1]),
    (TwoSources,       &[I8, I16],            [0, 13, 3,  8, 3, 3]),
    (TwoSources,       &[I32, F32],           [0,  2, 2,  2, 2, 2]),
    (TwoSources,       &[I64, F64],           [0,  1, 1,  1, 1, 1]),
    (TwoSourcesAcross, &[I8, I16],            [0, 13, 8, 15, 7, 7]),
    (TwoSourcesAcross, &[I32, F32],           [0,  2, 4,  4, 3, 3]),
    (TwoSourcesAcross, &[I64, F64],           [0,  1, 3,  3, 3, 3]),
];

/// Putting one scalar into the low 128 bits. SSE2 can do that directly only for 16-bit lanes.
#[rustfmt::skip]
pub const INSERTS: &[(&[Element], Columns)] = &[
    (&[I8],                  [0, 4, 1, 1, 1, 1]),
    (&[I32, I64],            [0, 2, 1, 1, 1, 1]),
    (&[I16, F32, F64],       [0, 1, 1, 1, 1, 1]),
];
