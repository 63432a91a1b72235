//! What the language leaves open, and how a run chooses.
//!
//! A run usually chooses as x86-64 and glibc do. A pass may choose otherwise and still be right, so
//! the behaviour check asks for runs that choose otherwise too, to see what depends on it.

use std::cell::Cell;

use strum::IntoEnumIterator;

use crate::ir::semantics::{Computation, Format, Intrinsic, Operation, Scalar, float};
use crate::ir::{BinaryOp, Flags, FloatKind, low_mask};

/// Something that may come out in more than one way. It is displayed as a noun for a sentence.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, strum::Display, strum::EnumIter)]
pub enum Freedom {
    #[strum(serialize = "addresses")]
    Addresses,
    #[strum(serialize = "the magnitude of a result of strcmp or memcmp")]
    Comparison,
    #[strum(serialize = "the sign or payload of a NaN")]
    NanBits,
    /// Under `nsz`, and of `minnum(0.0, -0.0)`.
    #[strum(serialize = "the sign of a zero")]
    ZeroSign,
    #[strum(serialize = "whether a multiplication and an addition are fused")]
    Fusing,
    /// Under fast-math flags, and in functions such as `sin`.
    #[strum(serialize = "how an approximate result is rounded")]
    Rounding,
    /// Those that are frozen, or written to a file.
    #[strum(serialize = "the value of undefined bits")]
    Undefined,
    /// The answers of `llvm.is.constant` and `llvm.objectsize`.
    #[strum(serialize = "what the optimizer can prove")]
    Knowledge,
    /// glibc's `printf` prints `(null)`, but the `puts` that may replace it faults.
    #[strum(serialize = "printing a null string")]
    NullString,
}

/// Each freedom has a low and a high choice. A pass may also take one here and the other there.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, strum::EnumIter)]
pub enum Leaning {
    Low,
    High,
    Alternating,
}

/// One way to choose other than as usual.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Variation {
    pub freedom: Freedom,
    pub leaning: Leaning,
}

/// The flags that let a result be rounded otherwise.
const APPROXIMATE: Flags = Flags::REASSOC
    .union(Flags::ARCP)
    .union(Flags::CONTRACT)
    .union(Flags::AFN);

#[derive(Debug)]
pub struct Choices {
    variation: Option<Variation>,
    /// A bit for each freedom that the run has come across.
    met: Cell<u16>,
    was_high: Cell<bool>,
}

impl Choices {
    pub fn new(variation: Option<Variation>) -> Self {
        Self {
            variation,
            met: Cell::new(1 << Freedom::Addresses as u8),
            was_high: Cell::new(false),
        }
    }

    pub fn met(&self) -> Vec<Freedom> {
        let is_met = |&freedom: &Freedom| self.met.get() >> freedom as u8 & 1 == 1;
        Freedom::iter().filter(is_met).collect()
    }

    /// Notes that the run has come across a freedom, and says how it leans if this is the one varied.
    pub fn meet(&self, freedom: Freedom) -> Option<Leaning> {
        self.met.set(self.met.get() | 1 << freedom as u8);
        let varied = self.variation.filter(|it| it.freedom == freedom);
        varied.map(|it| it.leaning)
    }

    /// Whether to take the high choice this time. `None` is the usual one.
    pub fn is_high(&self, freedom: Freedom) -> Option<bool> {
        let is_high = match self.meet(freedom)? {
            Leaning::Low => false,
            Leaning::High => true,
            Leaning::Alternating => !self.was_high.get(),
        };
        self.was_high.set(is_high);
        Some(is_high)
    }

    /// Whether an operation with these flags must go through [`Self::result`], and take no short cut.
    pub fn varies_under(&self, flags: Flags) -> bool {
        let varies = |open, freedom| flags.intersects(open) && self.meet(freedom).is_some();
        varies(APPROXIMATE, Freedom::Rounding) | varies(Flags::NSZ, Freedom::ZeroSign)
    }

    /// What undefined bits turn out to be, when they must be something.
    pub fn undefined_bits(&self) -> u128 {
        match self.is_high(Freedom::Undefined) {
            None => 0,
            Some(false) => u128::MAX / 3,
            Some(true) => u128::MAX,
        }
    }

    /// What `strcmp` gives for bytes that are this far apart. Only the sign is fixed.
    pub fn order(&self, difference: i32) -> i32 {
        match self.is_high(Freedom::Comparison) {
            None => difference,
            Some(false) => difference.signum(),
            Some(true) => difference + difference.signum(),
        }
    }

    /// What a computation gives in this run, where it usually gives `usual`.
    pub fn result(
        &self,
        computation: &Computation,
        operands: [Scalar; 3],
        usual: Scalar,
    ) -> Scalar {
        let undefined = operands[0].undefined;
        match (computation.operation, computation.result) {
            (Operation::Freeze, _) if undefined != 0 => {
                Scalar::known(usual.bits | undefined & self.undefined_bits())
            }
            (_, Format::Float(kind)) if usual.is_known() => {
                let operands = operands.map(|operand| operand.bits);
                Scalar::known(self.float_result(computation, kind, operands, usual.bits))
            }
            _ => usual,
        }
    }

    fn float_result(
        &self,
        computation: &Computation,
        kind: FloatKind,
        [x, y, z]: [u128; 3],
        usual: u128,
    ) -> u128 {
        use Intrinsic::{CopySign, FMulAdd, Fabs, Fma, MaxNum, MinNum, PowI};
        use Operation::{Binary, FNeg};
        let Computation {
            operation, flags, ..
        } = *computation;
        let magnitude = |bits: u128| bits & !float::sign_bit(kind);
        let sign_is_open = match operation {
            Operation::Intrinsic(MinNum | MaxNum) if x != y && magnitude(x | y) == 0 => true,
            Binary(BinaryOp::FDiv) if magnitude(y) == 0 => flags.contains(Flags::NSZ),
            _ => flags.contains(Flags::NSZ) && magnitude(usual) == 0,
        };
        if sign_is_open && let Some(is_high) = self.is_high(Freedom::ZeroSign) {
            return with_sign(kind, usual, is_high);
        }
        match operation {
            // These only move bits, even those of a NaN.
            FNeg | Operation::Intrinsic(Fabs | CopySign) => usual,
            _ if float::is_nan(kind, usual) => self.nan(kind, usual),
            Operation::Intrinsic(FMulAdd) if self.is_high(Freedom::Fusing) == Some(true) => {
                float::function(Fma, kind, [x, y, z]).unwrap_or(usual)
            }
            // Regrouping a sum moves it by the last bits of its largest term, whatever is left.
            Binary(BinaryOp::FAdd | BinaryOp::FSub) if flags.intersects(APPROXIMATE) => {
                let largest = magnitude(x).max(magnitude(y)).max(magnitude(usual));
                self.nudged(kind, usual, largest)
            }
            Binary(_) if flags.intersects(APPROXIMATE) => self.nudged(kind, usual, usual),
            Operation::Intrinsic(intrinsic)
                if flags.intersects(APPROXIMATE)
                    || intrinsic == PowI
                    || float::approximation(intrinsic).is_some() =>
            {
                self.approximate(kind, usual)
            }
            _ => usual,
        }
    }

    /// The result of a function that no standard fixes to the last bit. A whole number is taken for exact.
    pub fn approximate(&self, kind: FloatKind, usual: u128) -> u128 {
        let value = float::to_f64(kind, usual);
        if value.is_nan() {
            self.nan(kind, usual)
        } else if libm::trunc(value) == value {
            usual
        } else {
            self.nudged(kind, usual, usual)
        }
    }

    fn nan(&self, kind: FloatKind, usual: u128) -> u128 {
        match self.is_high(Freedom::NanBits) {
            None => usual,
            Some(false) => with_sign(kind, usual, false),
            // The lower half of the payload is far from the bit that makes a NaN quiet.
            Some(true) => with_sign(kind, usual | low_mask(kind.bits() / 4), true),
        }
    }

    /// `value`, moved by about two units in the last place of `size`.
    fn nudged(&self, kind: FloatKind, value: u128, size: u128) -> u128 {
        let Some(is_high) = self.is_high(Freedom::Rounding) else {
            return value;
        };
        if float::is_infinite(kind, size) || size & !float::sign_bit(kind) == 0 {
            return value;
        }
        let step = float::scale(kind, size, 2 - i128::from(float::precision(kind)));
        let op = if is_high {
            BinaryOp::FAdd
        } else {
            BinaryOp::FSub
        };
        float::binary(op, kind, value, step)
    }
}

fn with_sign(kind: FloatKind, bits: u128, is_negative: bool) -> u128 {
    let sign = float::sign_bit(kind);
    if is_negative {
        bits | sign
    } else {
        bits & !sign
    }
}
