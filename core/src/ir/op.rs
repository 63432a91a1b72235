//! What an instruction does, apart from its operands.

use bitflags::bitflags;
use strum::{EnumIter, EnumString, IntoStaticStr};

use super::{Align, Indices, Signature, Symbol, Type};

/// An operation. The comment on each gives its operands in order; blocks are operands too.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, IntoStaticStr)]
#[strum(serialize_all = "lowercase")]
pub enum Op {
    /// `[]` or `[value]`
    Ret,
    /// `[target]` or `[condition, if true, if false]`
    Br,
    /// `[value, default, (case, target)...]`
    Switch,
    /// `[address, target...]`
    IndirectBr,
    Unreachable,

    /// `[left, right]`
    Binary(BinaryOp),
    /// `[value]`
    FNeg,
    /// `[value]`
    Cast(CastOp),
    /// `[left, right]`
    ICmp(IntPredicate),
    /// `[left, right]`
    FCmp(FloatPredicate),
    /// `[condition, if true, if false]`
    Select,
    /// `[(value, predecessor)...]`, a pair for each incoming edge.
    Phi,
    /// `[value]`
    Freeze,

    /// `[count]`, which is `i32 1` where the text gives none.
    Alloca(Type, Align),
    /// `[address]`
    Load(Align),
    /// `[value, address]`
    Store(Align),
    /// `[base, index...]`, with the type that the first index steps over.
    #[strum(serialize = "getelementptr")]
    Gep(Type),

    /// `[vector, lane]`
    ExtractElement,
    /// `[vector, element, lane]`
    InsertElement,
    /// `[first, second, constant mask]`
    ShuffleVector,
    /// `[aggregate]`
    ExtractValue(Indices),
    /// `[aggregate, element]`
    InsertValue(Indices),

    /// `[callee, argument..., bundle operand...]`
    Call(Signature),
    /// As a call, and then `[normal target, unwind target]`.
    Invoke(Signature),
    /// As a call, and then `[fall-through target, indirect target...]`.
    CallBr(Signature),
    /// `[address of the va_list]`
    #[strum(serialize = "va_arg")]
    VaArg,

    /// `[address]`. Atomic accesses are operations of their own, so that no pass mistakes one
    /// for a plain access.
    #[strum(serialize = "load atomic")]
    AtomicLoad(Atomic),
    /// `[value, address]`
    #[strum(serialize = "store atomic")]
    AtomicStore(Atomic),
    /// `[address, value]`
    AtomicRmw(RmwOp, Atomic),
    /// `[address, expected, new]`, with the ordering on failure.
    CmpXchg(Ordering, Atomic),
    Fence(Atomic),

    /// `[clause...]`. A clause of array type is a `filter`, any other a `catch`.
    LandingPad,
    /// `[exception]`
    Resume,
    /// `[parent pad, handler..., unwind target]`, the last only if it does not unwind to the caller.
    CatchSwitch {
        unwinds_to_caller: bool,
    },
    /// `[catchswitch, argument...]`
    CatchPad,
    /// `[parent pad, argument...]`
    CleanupPad,
    /// `[pad, target]`
    CatchRet,
    /// `[pad]` or `[pad, unwind target]`
    CleanupRet,

    /// A debug record. It has a place among the instructions but is not one: iterators skip it,
    /// and its operands are weak uses. They are the record's arguments but for the last, which is
    /// its location. If `list` is set, that many of them, first, make up a `!DIArgList`.
    Debug {
        kind: DebugKind,
        list: Option<u16>,
    },
}

impl Op {
    /// The word that begins the instruction in text.
    pub fn mnemonic(self) -> &'static str {
        match self {
            Self::Binary(op) => op.into(),
            Self::Cast(op) => op.into(),
            Self::Debug { kind, .. } => kind.into(),
            other => other.into(),
        }
    }

    pub fn is_terminator(self) -> bool {
        use Op::*;
        matches!(
            self,
            Ret | Br | Switch | IndirectBr | Unreachable | Invoke(_) | CallBr(_)
        ) || matches!(self, Resume | CatchSwitch { .. } | CatchRet | CleanupRet)
    }

    /// Whether it receives an exception, and so must come first in its block after the phis.
    pub fn is_pad(self) -> bool {
        matches!(
            self,
            Self::LandingPad | Self::CatchSwitch { .. } | Self::CatchPad | Self::CleanupPad
        )
    }

    #[inline]
    pub fn is_debug(self) -> bool {
        matches!(self, Self::Debug { .. })
    }

    /// The signature of a `call`, `invoke` or `callbr`.
    pub fn signature(self) -> Option<Signature> {
        match self {
            Self::Call(signature) | Self::Invoke(signature) | Self::CallBr(signature) => {
                Some(signature)
            }
            _ => None,
        }
    }

    /// The flags that mean something on this operation.
    pub fn allowed_flags(self) -> Flags {
        use BinaryOp::*;
        match self {
            Self::Binary(Add | Sub | Mul | Shl) | Self::Cast(CastOp::Trunc) => {
                Flags::NUW | Flags::NSW
            }
            Self::Binary(UDiv | SDiv | LShr | AShr) => Flags::EXACT,
            Self::Binary(Or) => Flags::DISJOINT,
            Self::Binary(FAdd | FSub | FMul | FDiv | FRem)
            | Self::Cast(CastOp::FpTrunc | CastOp::FpExt) => Flags::FAST,
            Self::FNeg | Self::FCmp(_) | Self::Select | Self::Phi => Flags::FAST,
            Self::Cast(CastOp::ZExt | CastOp::UiToFp) => Flags::NNEG,
            Self::ICmp(_) => Flags::SAMESIGN,
            Self::Gep(_) => Flags::INBOUNDS | Flags::NUSW | Flags::NUW,
            Self::Alloca(..) => Flags::INALLOCA | Flags::SWIFTERROR,
            Self::Load(_) | Self::Store(_) | Self::AtomicLoad(_) | Self::AtomicStore(_) => {
                Flags::VOLATILE
            }
            Self::AtomicRmw(..) => Flags::VOLATILE,
            Self::CmpXchg(..) => Flags::WEAK | Flags::VOLATILE,
            Self::Call(_) => Flags::FAST | Flags::TAIL_KINDS,
            Self::LandingPad => Flags::CLEANUP,
            _ => Flags::empty(),
        }
    }
}

bitflags! {
    /// The words that may qualify an instruction, in the order in which they are printed. Each is
    /// spelled as its name here, in lower case.
    #[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
    pub struct Flags: u32 {
        const INBOUNDS = 1 << 0;
        const NUSW = 1 << 1;
        const NUW = 1 << 2;
        const NSW = 1 << 3;
        const EXACT = 1 << 4;
        const DISJOINT = 1 << 5;
        const NNEG = 1 << 6;
        const SAMESIGN = 1 << 7;
        /// All seven fast-math flags.
        const FAST = 0x7f << 8;
        const REASSOC = 1 << 8;
        const NNAN = 1 << 9;
        const NINF = 1 << 10;
        const NSZ = 1 << 11;
        const ARCP = 1 << 12;
        const CONTRACT = 1 << 13;
        const AFN = 1 << 14;
        const WEAK = 1 << 15;
        const VOLATILE = 1 << 16;
        const INALLOCA = 1 << 17;
        const SWIFTERROR = 1 << 18;
        const CLEANUP = 1 << 19;
        const TAIL = 1 << 20;
        const MUSTTAIL = 1 << 21;
        const NOTAIL = 1 << 22;
    }
}

impl Flags {
    pub const TAIL_KINDS: Self = Self::TAIL.union(Self::MUSTTAIL).union(Self::NOTAIL);

    /// The promises that make the result poison when they are broken.
    pub const POISON_GENERATING: Self = Self::from_bits_retain(0xff)
        .union(Self::NNAN)
        .union(Self::NINF);
}

/// Defines enums whose variants are spelled as LLVM's keywords.
macro_rules! keywords {
    ($($case:literal $name:ident { $($variant:ident),* })*) => {$(
        #[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, EnumIter, EnumString, IntoStaticStr)]
        #[strum(serialize_all = $case)]
        pub enum $name { $($variant),* }
    )*};
}

keywords! {
    "lowercase" BinaryOp {
        Add, Sub, Mul, UDiv, SDiv, URem, SRem, Shl, LShr, AShr, And, Or, Xor, FAdd, FSub, FMul, FDiv, FRem
    }
    "lowercase" CastOp {
        Trunc, ZExt, SExt, FpTrunc, FpExt, FpToUi, FpToSi, UiToFp, SiToFp,
        PtrToInt, PtrToAddr, IntToPtr, BitCast, AddrSpaceCast
    }
    "lowercase" IntPredicate { Eq, Ne, Ugt, Uge, Ult, Ule, Sgt, Sge, Slt, Sle }
    "lowercase" FloatPredicate { False, Oeq, Ogt, Oge, Olt, Ole, One, Ord, Uno, Ueq, Ugt, Uge, Ult, Ule, Une, True }
    "snake_case" Ordering { Unordered, Monotonic, Acquire, Release, AcqRel, SeqCst }
    "snake_case" RmwOp {
        Xchg, Add, Sub, And, Nand, Or, Xor, Max, Min, Umax, Umin,
        Fadd, Fsub, Fmax, Fmin, Fmaximum, Fminimum, UincWrap, UdecWrap, UsubCond, UsubSat
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, EnumString, IntoStaticStr)]
pub enum DebugKind {
    #[strum(serialize = "dbg_value")]
    Value,
    #[strum(serialize = "dbg_declare")]
    Declare,
    #[strum(serialize = "dbg_declare_value")]
    DeclareValue,
    #[strum(serialize = "dbg_assign")]
    Assign,
    #[strum(serialize = "dbg_label")]
    Label,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Atomic {
    pub ordering: Ordering,
    /// The text of `syncscope("...")`. Empty for the whole system.
    pub scope: Symbol,
    pub align: Align,
}

impl BinaryOp {
    pub fn is_float(self) -> bool {
        matches!(
            self,
            Self::FAdd | Self::FSub | Self::FMul | Self::FDiv | Self::FRem
        )
    }

    pub fn is_commutative(self) -> bool {
        matches!(
            self,
            Self::Add | Self::Mul | Self::And | Self::Or | Self::Xor | Self::FAdd | Self::FMul
        )
    }

    /// Whether it is an integer division or remainder, which can trap.
    pub fn is_division(self) -> bool {
        matches!(self, Self::UDiv | Self::SDiv | Self::URem | Self::SRem)
    }
}

impl IntPredicate {
    /// The predicate that gives the same answer with the operands exchanged.
    pub fn swapped(self) -> Self {
        use IntPredicate::*;
        [Eq, Ne, Ult, Ule, Ugt, Uge, Slt, Sle, Sgt, Sge][self as usize]
    }

    /// The predicate that gives the opposite answer.
    pub fn inverse(self) -> Self {
        use IntPredicate::*;
        [Ne, Eq, Ule, Ult, Uge, Ugt, Sle, Slt, Sge, Sgt][self as usize]
    }

    pub fn is_signed(self) -> bool {
        matches!(self, Self::Sgt | Self::Sge | Self::Slt | Self::Sle)
    }
}
