//! Three levels of x86-64, and what an instruction costs on each.
//!
//! A cost is a reciprocal throughput, in units of one simple addition. `docs/costs.md` says where
//! the figures come from.

pub mod convention;
mod cost;
mod intrinsics;
mod masks;
mod movement;
mod tables;

pub use cost::*;
use serde::{Deserialize, Serialize};

use crate::ir::{FloatKind, Pool, Type, TypeKind};

#[derive(
    Clone,
    Copy,
    Debug,
    Default,
    PartialEq,
    Eq,
    Serialize,
    Deserialize,
    strum::Display,
    strum::EnumString,
    strum::VariantArray,
)]
#[serde(rename_all = "lowercase")]
#[strum(serialize_all = "lowercase")]
#[non_exhaustive]
pub enum Target {
    /// What every x86-64 has: 128-bit vectors.
    Sse2,
    /// 256-bit vectors of floats, but 128-bit vectors of integers.
    Avx,
    /// 256-bit vectors of both.
    #[default]
    Avx2,
}

impl Target {
    pub const ALL: &[Self] = <Self as strum::VariantArray>::VARIANTS;

    /// How wide a vector of these elements the target computes on at once.
    pub(crate) fn register_bits(self, element: Element) -> u32 {
        match self {
            Self::Avx2 => 256,
            Self::Avx if element.is_float() => 256,
            Self::Avx | Self::Sse2 => 128,
        }
    }

    /// Its name among LLVM's `target-features`.
    pub(crate) fn feature(self) -> String {
        format!("+{self}")
    }
}

/// What a lane of a vector register can hold.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Element {
    I8,
    I16,
    I32,
    I64,
    F32,
    F64,
}

impl Element {
    pub fn of(pool: &Pool, ty: Type) -> Option<Self> {
        match pool.kind(ty) {
            TypeKind::Int(8) => Some(Self::I8),
            TypeKind::Int(16) => Some(Self::I16),
            TypeKind::Int(32) => Some(Self::I32),
            TypeKind::Int(64) => Some(Self::I64),
            TypeKind::Float(FloatKind::Float) => Some(Self::F32),
            TypeKind::Float(FloatKind::Double) => Some(Self::F64),
            _ => None,
        }
    }

    pub fn bits(self) -> u32 {
        [8, 16, 32, 64, 32, 64][self as usize]
    }

    pub fn is_float(self) -> bool {
        matches!(self, Self::F32 | Self::F64)
    }
}

/// A type, as the processor holds it.
#[derive(Clone, Copy)]
struct Shape {
    element: Element,
    /// `None` for a scalar.
    lanes: Option<u32>,
}

impl Shape {
    /// An odd width is held in the next larger one. A vector of `i1` is a mask, with lanes as
    /// wide as those that were compared: here, as wide as fills one register.
    fn of(pool: &Pool, ty: Type) -> Self {
        let (scalar, lanes) = (pool.scalar_type(ty), pool.lanes(ty));
        let bits = match (scalar, lanes) {
            (Type::I1, Some(lanes)) => u64::from(128 / lanes.max(1)),
            _ => pool.bit_size(scalar),
        };
        let element = Element::of(pool, scalar).unwrap_or(match bits {
            _ if pool.float_kind(scalar).is_some() => Element::F64,
            0..=8 => Element::I8,
            9..=16 => Element::I16,
            17..=32 => Element::I32,
            _ => Element::I64,
        });
        Self { element, lanes }
    }

    /// With integer lanes of the same width.
    fn as_integers(self) -> Self {
        let element = match self.element {
            Element::F32 => Element::I32,
            Element::F64 => Element::I64,
            integer => integer,
        };
        Self { element, ..self }
    }

    fn bits(self) -> u32 {
        self.element.bits().saturating_mul(self.lanes.unwrap_or(1))
    }

    /// How many lanes lie in the low 128 bits. Most instructions cannot reach across that line.
    fn lanes_in_half(self) -> u32 {
        128 / self.element.bits()
    }
}
