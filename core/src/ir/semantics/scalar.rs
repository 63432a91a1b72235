//! One integer, float or pointer, as bits that need not all be defined.

use crate::ir::{FloatKind, Pool, Type, TypeKind, low_mask};

/// How to read a scalar's bits. A pointer is an integer.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Format {
    Int(u32),
    Float(FloatKind),
}

impl Format {
    /// The format of a scalar type, or of each lane of a vector type.
    pub fn of(pool: &Pool, ty: Type) -> Option<Self> {
        match *pool.kind(pool.scalar_type(ty)) {
            TypeKind::Int(bits) => Some(Self::Int(bits)),
            TypeKind::Float(kind) => Some(Self::Float(kind)),
            TypeKind::Pointer(space) => Some(Self::Int(pool.layout().pointer_in(space).bits)),
            _ => None,
        }
    }

    #[inline]
    pub fn bits(self) -> u32 {
        match self {
            Self::Int(bits) => bits,
            Self::Float(kind) => kind.bits(),
        }
    }
}

/// Undefined bits are each unknown, so masking them off leaves a defined value: that is how a
/// bit-field is first written. Poison spoils whatever is computed from it.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Scalar {
    /// Clear above the width, and wherever `undefined` is set.
    pub bits: u128,
    pub undefined: u128,
    /// If so, every bit is undefined too.
    pub poison: bool,
}

impl Scalar {
    #[inline]
    pub fn known(bits: u128) -> Self {
        Self {
            bits,
            undefined: 0,
            poison: false,
        }
    }

    #[inline]
    pub fn partly_known(bits: u128, undefined: u128) -> Self {
        Self {
            bits: bits & !undefined,
            undefined,
            poison: false,
        }
    }

    pub fn undef(width: u32) -> Self {
        Self::partly_known(0, low_mask(width))
    }

    pub fn poison(width: u32) -> Self {
        Self {
            poison: true,
            ..Self::undef(width)
        }
    }

    #[inline]
    pub fn is_known(self) -> bool {
        self.undefined == 0
    }

    /// The largest unsigned value that it could have. The smallest is `bits`.
    pub fn largest(self) -> u128 {
        self.bits | self.undefined
    }
}

/// A `bitcast`: the same bits, lowest lane first, cut into lanes of another width.
///
/// A lane that is only partly made of poison gets undefined bits there. LLVM would allow poison,
/// but code that moves two values as one and then takes them apart relies on less.
pub fn repack(lanes: &[Scalar], from: u32, to: u32) -> Vec<Scalar> {
    let (from, to) = (from as usize, to as usize);
    let gather = |start: usize| {
        let mut result = Scalar {
            poison: true,
            ..Scalar::known(0)
        };
        let mut filled = 0;
        while filled < to {
            let (lane, skipped) = (lanes[(start + filled) / from], (start + filled) % from);
            let taken = (from - skipped).min(to - filled);
            let piece = |bits: u128| (bits >> skipped & low_mask(taken as u32)) << filled;
            result.bits |= piece(lane.bits);
            result.undefined |= piece(lane.undefined);
            result.poison &= lane.poison;
            filled += taken;
        }
        result
    };
    (0..lanes.len() * from / to)
        .map(|index| gather(index * to))
        .collect()
}
