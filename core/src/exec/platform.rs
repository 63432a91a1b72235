//! What the C library must know of the system that a module was compiled for.

use crate::ir::{FloatKind, Module};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum VaListKind {
    /// x86-64 outside Windows: offsets into saved registers, and a pointer to the rest.
    SystemV,
    /// AArch64 on Linux: likewise, in another order.
    Aapcs,
    /// A plain pointer to the next argument.
    Pointer,
}

/// The bits of `open`'s second argument.
#[derive(Clone, Copy, Debug)]
pub struct OpenFlags {
    pub append: i32,
    pub create: i32,
    pub truncate: i32,
    pub exclusive: i32,
}

#[derive(Clone, Copy, Debug)]
pub struct Platform {
    pub va_list: VaListKind,
    pub long_bits: u32,
    pub long_double: FloatKind,
    pub wide_char_size: usize,
    pub open_flags: OpenFlags,
}

impl Platform {
    /// A module that names no target is taken to be for x86-64 Linux.
    pub fn of(module: &Module) -> Self {
        let triple = module
            .preamble()
            .triple
            .map_or("", |triple| module.pool().text(triple));
        let is_x86 = module.is_for_x86_64();
        let (is_apple, is_windows) = (
            triple.contains("apple"),
            triple.contains("windows") || triple.contains("mingw"),
        );
        let va_list = match is_x86 {
            true if !is_windows => VaListKind::SystemV,
            false if triple.starts_with("aarch64") && !is_apple && !is_windows => VaListKind::Aapcs,
            _ => VaListKind::Pointer,
        };
        let long_double = match is_x86 {
            true if !triple.contains("msvc") => FloatKind::X86Fp80,
            false if !is_apple && !is_windows => FloatKind::Fp128,
            _ => FloatKind::Double,
        };
        let (long_bits, wide_char_size) = if is_windows { (32, 2) } else { (64, 4) };
        let [append, create, truncate, exclusive] = match (is_apple, is_windows) {
            (true, _) => [0x8, 0x200, 0x400, 0x800],
            (_, true) => [0x8, 0x100, 0x200, 0x400],
            _ => [0x400, 0x40, 0x200, 0x80],
        };
        Self {
            open_flags: OpenFlags {
                append,
                create,
                truncate,
                exclusive,
            },
            va_list,
            long_bits,
            long_double,
            wide_char_size,
        }
    }
}
