//! The words that the reader, the printer and the highlighter must agree on.

use crate::ir::{BinaryOp, CastOp, Flags, FloatKind};

/// The opcodes that are neither a [`BinaryOp`] nor a [`CastOp`].
#[rustfmt::skip]
pub const OTHER_OPCODES: &[&str] = &[
    "load", "store", "br", "call", "getelementptr", "icmp", "alloca", "ret", "phi", "select", "switch", "fcmp", "fneg",
    "freeze", "unreachable", "indirectbr", "invoke", "callbr", "va_arg", "extractelement", "insertelement",
    "shufflevector", "extractvalue", "insertvalue", "atomicrmw", "cmpxchg", "fence", "landingpad", "resume",
    "catchswitch", "catchpad", "cleanuppad", "catchret", "cleanupret",
];

pub fn is_opcode(word: &str) -> bool {
    OTHER_OPCODES.contains(&word)
        || word.parse::<BinaryOp>().is_ok()
        || word.parse::<CastOp>().is_ok()
}

/// Whether the word is a type, or begins one.
pub fn is_type(word: &str) -> bool {
    matches!(
        word,
        "void" | "ptr" | "label" | "metadata" | "token" | "x86_amx" | "x86_mmx"
    ) || integer_width(word).is_some()
        || word.parse::<FloatKind>().is_ok()
}

/// The digits of `i32`.
pub fn integer_width(word: &str) -> Option<&str> {
    word.strip_prefix('i')
        .filter(|digits| !digits.is_empty() && digits.bytes().all(|byte| byte.is_ascii_digit()))
}

/// In the order in which they are printed. `fast` comes before the flags that it stands for.
pub const FLAGS: [(&str, Flags); 24] = [
    ("inbounds", Flags::INBOUNDS),
    ("nusw", Flags::NUSW),
    ("nuw", Flags::NUW),
    ("nsw", Flags::NSW),
    ("exact", Flags::EXACT),
    ("disjoint", Flags::DISJOINT),
    ("nneg", Flags::NNEG),
    ("samesign", Flags::SAMESIGN),
    ("fast", Flags::FAST),
    ("reassoc", Flags::REASSOC),
    ("nnan", Flags::NNAN),
    ("ninf", Flags::NINF),
    ("nsz", Flags::NSZ),
    ("arcp", Flags::ARCP),
    ("contract", Flags::CONTRACT),
    ("afn", Flags::AFN),
    ("weak", Flags::WEAK),
    ("volatile", Flags::VOLATILE),
    ("inalloca", Flags::INALLOCA),
    ("swifterror", Flags::SWIFTERROR),
    ("cleanup", Flags::CLEANUP),
    ("tail", Flags::TAIL),
    ("musttail", Flags::MUSTTAIL),
    ("notail", Flags::NOTAIL),
];

pub fn flag(word: &str) -> Option<Flags> {
    // Most opcodes are followed at once by a type, and these are the commonest.
    if matches!(word, "" | "ptr" | "i32" | "i64") {
        return None;
    }
    FLAGS
        .iter()
        .find(|(name, _)| *name == word)
        .map(|&(_, flag)| flag)
}

/// The kind of metadata node that stands for the `{...}` in a `!GenericDINode`.
pub const OPERAND_LIST: &str = "{}";
