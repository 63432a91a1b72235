//! The interpreter's unit of value: up to 64 bits, with a shadow that marks the undefined ones.
//!
//! | shadow | bit | meaning       |
//! | ------ | --- | ------------- |
//! | 0      | any | defined       |
//! | 1      | 0   | uninitialized |
//! | 1      | 1   | poison        |
//!
//! Memory uses the same code, so a load or a store only copies. One test of the shadow against
//! zero tells a fast path that there is nothing to worry about.

use crate::ir::low_mask;
use crate::ir::semantics::Scalar;

/// Both fields are clear above the value's width.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub struct Word {
    pub bits: u64,
    pub shadow: u64,
}

impl Word {
    pub const UNDEFINED: Self = Self {
        bits: 0,
        shadow: u64::MAX,
    };
    pub const POISON: Self = Self {
        bits: u64::MAX,
        shadow: u64::MAX,
    };

    #[inline(always)]
    pub fn known(bits: u64) -> Self {
        Self { bits, shadow: 0 }
    }

    /// The low `width` bits, for a width from 1 to 64.
    #[inline(always)]
    pub fn cut_to(self, width: u8) -> Self {
        let mask = u64::MAX >> (64 - width);
        Self {
            bits: self.bits & mask,
            shadow: self.shadow & mask,
        }
    }

    pub fn has_poison(self) -> bool {
        self.bits & self.shadow != 0
    }

    /// A defined value of up to 128 bits, low word first.
    pub fn pair(bits: u128) -> [Self; 2] {
        [Self::known(bits as u64), Self::known((bits >> 64) as u64)]
    }

    /// A scalar counts as poison only if all of it is. Optimized code may load a good value and
    /// its poisoned neighbour as one, and take them apart again.
    #[inline]
    pub fn to_scalar([low, high]: [Self; 2], width: u32) -> Scalar {
        let join = |low: u64, high: u64| u128::from(low) | u128::from(high) << 64;
        let (bits, shadow) = (join(low.bits, high.bits), join(low.shadow, high.shadow));
        Scalar {
            poison: bits & shadow == low_mask(width),
            ..Scalar::partly_known(bits, shadow)
        }
    }

    #[inline]
    pub fn from_scalar(scalar: Scalar) -> [Self; 2] {
        let bits = if scalar.poison {
            scalar.largest()
        } else {
            scalar.bits
        };
        [0, 64].map(|shift| Self {
            bits: (bits >> shift) as u64,
            shadow: (scalar.undefined >> shift) as u64,
        })
    }
}
