//! What attributes, metadata and `inbounds` promise of a value, and what comes of a broken promise.

use std::fmt;

use super::FaultKind;
use super::code::{Code, Register};
use super::dispatch::Poisoning;
use super::memory::Memory;
use super::problem::{Attempt, Problem};
use super::word::Word;
use crate::ir::low_mask;
use crate::ir::semantics::{Format, float};

bitflags::bitflags! {
    /// The promises that are checked only on request. A front end makes them for all code, and
    /// many a C program breaks them and still works on a real machine.
    #[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
    pub struct Strictness: u8 {
        /// `noundef`
        const DEFINED = 1 << 0;
        /// The alignment of a load, a store or a copy.
        const ALIGNED = 1 << 1;
        const IN_BOUNDS = 1 << 2;
        const DEREFERENCEABLE = 1 << 3;
    }
}

#[derive(Clone, Debug)]
pub enum Claim {
    Defined,
    NonNull,
    /// `align` on a pointer.
    Aligned(u64),
    AlignedAccess(u64),
    /// Each from its first bound up to its second, and perhaps round through zero.
    Range(Vec<[u128; 2]>),
    /// `nofpclass`, with a mask as `llvm.is.fpclass` has.
    NotOfClass(u128),
    Dereferenceable {
        size: u64,
        or_null: bool,
    },
    /// The address and the one that it was computed from are within one object, or at its end.
    InBounds {
        base: Register,
    },
}

/// What a promise is about.
#[derive(Clone, Copy, Debug)]
pub enum Subject {
    /// Both are counted from 0.
    Argument(usize),
    Parameter(usize),
    Result,
    Loaded,
    Address,
}

/// A claim about one scalar, whose second register is for bits past 64.
#[derive(Clone, Debug)]
pub struct Promise {
    pub claim: Claim,
    pub subject: Subject,
    pub format: Format,
    pub value: [Register; 2],
    /// A constant to add to an address first.
    pub offset: i32,
    /// Breaking it is a fault at once. Otherwise it makes the value poison, in its registers.
    pub is_binding: bool,
}

impl Claim {
    /// What a run must ask for to have it checked.
    pub fn strictness(&self) -> Strictness {
        match self {
            Self::Defined => Strictness::DEFINED,
            Self::AlignedAccess(_) => Strictness::ALIGNED,
            Self::InBounds { .. } => Strictness::IN_BOUNDS,
            Self::Dereferenceable { .. } => Strictness::DEREFERENCEABLE,
            _ => Strictness::empty(),
        }
    }

    /// Whether breaking it is undefined behaviour even with no `noundef`.
    pub fn is_binding(&self) -> bool {
        matches!(
            self,
            Self::Defined | Self::AlignedAccess(_) | Self::Dereferenceable { .. }
        )
    }
}

impl Promise {
    /// For the promise that instruction `index` checks.
    #[inline(never)]
    pub fn check(
        &self,
        (code, index): (&Code, usize),
        registers: &mut [Word],
        memory: &Memory,
        last_poison: &mut Option<Poisoning>,
    ) -> Attempt<()> {
        match self.is_kept(registers, memory) {
            true => Ok(()),
            false => self.breach((code, index), registers, last_poison),
        }
    }

    /// Undefined bits might be such as to keep any other promise than to be defined.
    #[inline(always)]
    fn is_kept(&self, registers: &[Word], memory: &Memory) -> bool {
        let [low, high] = self.value.map(|register| registers[register as usize]);
        if low.shadow | high.shadow != 0 {
            return !matches!(self.claim, Claim::Defined);
        }
        let address = low.bits.wrapping_add_signed(self.offset.into());
        let bits = u128::from(low.bits) | u128::from(high.bits) << 64;
        match self.claim {
            Claim::Defined => true,
            Claim::NonNull => address != 0,
            Claim::Aligned(align) | Claim::AlignedAccess(align) => address & (align - 1) == 0,
            Claim::Range(ref ranges) => ranges.iter().any(|&[from, to]| {
                let distance = |end: u128| end.wrapping_sub(from) & low_mask(self.format.bits());
                distance(bits) < distance(to)
            }),
            Claim::NotOfClass(mask) => {
                !matches!(self.format, Format::Float(kind) if float::class(kind, bits) & mask != 0)
            }
            Claim::Dereferenceable { size, or_null } => {
                (or_null && address == 0) || memory.may_hold(address, size)
            }
            Claim::InBounds { base } => memory.may_step(registers[base as usize].bits, address),
        }
    }

    #[cold]
    fn breach(
        &self,
        (code, index): (&Code, usize),
        registers: &mut [Word],
        last_poison: &mut Option<Poisoning>,
    ) -> Attempt<()> {
        code.broken.set(code.broken.get() | self.claim.strictness());
        let [low, high] = self.value.map(|register| register as usize);
        if matches!(self.claim, Claim::Defined) {
            let word = registers[if registers[low].shadow != 0 {
                low
            } else {
                high
            }];
            return Err(Problem::undefined(word, &self.to_string()));
        }
        if self.is_binding {
            return Err(FaultKind::BrokenPromise.because(format!("broken promise: {self}")));
        }
        let width = self.format.bits();
        registers[low] = Word::POISON.cut_to(width.min(64) as u8);
        if width > 64 {
            registers[high] = Word::POISON.cut_to((width - 64) as u8);
        }
        *last_poison = Some(Poisoning {
            place: code.place(index),
            promise: Some(self.to_string()),
        });
        Ok(())
    }
}

/// How it is broken.
impl fmt::Display for Promise {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        match self.subject {
            Subject::Argument(position) => write!(out, "argument {} ", position + 1),
            Subject::Parameter(position) => write!(out, "parameter {} ", position + 1),
            Subject::Result => write!(out, "the result "),
            Subject::Loaded => write!(out, "the loaded value "),
            Subject::Address => write!(out, "the address "),
        }?;
        match self.claim {
            Claim::Defined => write!(out, "is `noundef`, but is"),
            Claim::NonNull => write!(out, "is `nonnull`, but is null"),
            Claim::Aligned(align) | Claim::AlignedAccess(align) => {
                write!(out, "has `align {align}`, but is no multiple of {align}")
            }
            Claim::Range(_) => write!(out, "is outside its `range`"),
            Claim::NotOfClass(_) => write!(out, "is of a class that its `nofpclass` rules out"),
            Claim::Dereferenceable { size, .. } => {
                write!(
                    out,
                    "is `dereferenceable({size})`, but cannot be read that far"
                )
            }
            Claim::InBounds { .. } => write!(out, "is `inbounds`, but leaves its object"),
        }
    }
}
