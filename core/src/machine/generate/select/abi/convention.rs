//! The System V calling convention: which register or stack slot each value travels in.
//!
//! clang has already split C's small structs into scalars, and marked the large ones `byval` or
//! `sret`. What is left is to deal the arguments out.
//!
//! A `long double` is passed on the stack, and returned on the x87's.

use iced_x86::Register::{R8, R9, RAX, RCX, RDI, RDX, RSI, ST0, ST1};

use super::address::LARGEST_OFFSET;
use super::*;
use crate::machine::generate::forms::sized_register;

pub const INTEGER_ARGUMENTS: [Register; 6] = [RDI, RSI, RDX, RCX, R8, R9];
pub const VECTOR_ARGUMENTS: usize = 8;

/// One for each virtual register of a value. Both of a `long double` have the same x87 register.
pub type Registers = SmallVec<[Register; 2]>;

pub enum Passing {
    Registers(Registers),
    Stack {
        offset: u64,
    },
    /// The argument is a pointer, and what it points at is copied onto the stack.
    Copied {
        offset: u64,
        size: u64,
    },
}

/// How much has been dealt out.
#[derive(Clone, Copy, Default)]
pub struct Used {
    pub integers: usize,
    pub vectors: usize,
    /// Two for each `long double`.
    long_double_parts: usize,
    pub stack: u64,
}

/// The registers that there are to deal out.
struct Supply {
    integers: &'static [Register],
    vectors: usize,
    long_doubles: &'static [Register],
}

const FOR_ARGUMENTS: Supply = Supply {
    integers: &INTEGER_ARGUMENTS,
    vectors: VECTOR_ARGUMENTS,
    long_doubles: &[],
};

const FOR_RESULTS: Supply = Supply {
    integers: &[RAX, RDX],
    vectors: 2,
    long_doubles: &[ST0, ST1],
};

impl Used {
    /// A value goes in registers as a whole or not at all.
    fn registers(&mut self, cx: &mut Selector, ty: Type, supply: &Supply) -> Option<Registers> {
        let mut sizes = cx.sizes(ty);
        for (_, first) in long_double::within(cx, ty) {
            sizes[first..first + 2].fill(long_double::BYTES);
        }
        let mut after = *self;
        let next = |&size: &Size| match size {
            long_double::BYTES => {
                after.long_double_parts += 1;
                let number = (after.long_double_parts - 1) / 2;
                supply.long_doubles.get(number).copied()
            }
            ..XMM => {
                after.integers += 1;
                supply.integers.get(after.integers - 1).copied()
            }
            _ => {
                after.vectors += 1;
                (after.vectors <= supply.vectors).then(|| sized_register(after.vectors - 1, size))
            }
        };
        let registers = sizes.iter().map(next).collect::<Option<_>>()?;
        *self = after;
        Some(registers)
    }
}

pub struct Convention {
    pub arguments: Vec<Passing>,
    /// If the result does not fit in registers, RDI says where to put it.
    pub result: Option<Registers>,
    pub used: Used,
    pub stack_align: u64,
}

pub fn assign(
    cx: &mut Selector,
    signature: &SignatureData,
    result: Type,
    arguments: &[Type],
) -> Convention {
    let name = cx.ir.pool.text(signature.convention);
    if !matches!(name, "" | "ccc" | "fastcc" | "coldcc" | "x86_64_sysvcc") {
        cx.refuse(&format!("the calling convention {name} is not supported"));
    }
    let result = Used::default().registers(cx, result, &FOR_RESULTS);
    let mut convention = Convention {
        arguments: Vec::new(),
        used: Used {
            integers: usize::from(result.is_none()),
            ..Used::default()
        },
        result,
        stack_align: 8,
    };
    for (index, &ty) in arguments.iter().enumerate() {
        let passing = deal(cx, &mut convention, ty, signature.param(index));
        convention.arguments.push(passing);
    }
    convention
}

fn deal(cx: &mut Selector, convention: &mut Convention, ty: Type, attrs: AttrSet) -> Passing {
    for foreign in [
        "inalloca",
        "preallocated",
        "nest",
        "swiftself",
        "swifterror",
        "swiftasync",
    ] {
        if cx.ir.pool.has_attr(attrs, foreign) {
            cx.refuse(&format!("{foreign} arguments are not supported"));
        }
    }
    let (copied, used) = (cx.ir.pool.attr(attrs, "byval"), &mut convention.used);
    let stored = match copied {
        Some(AttrValue::Type(pointee)) => pointee,
        _ => match used.registers(cx, ty, &FOR_ARGUMENTS) {
            Some(registers) => return Passing::Registers(registers),
            None => ty,
        },
    };
    let align = match cx.ir.pool.attr(attrs, "align") {
        Some(AttrValue::Number(align)) if copied.is_some() => align,
        _ => cx.ir.pool.abi_align(stored).bytes(),
    };
    let (offset, size) = (
        used.stack.next_multiple_of(align.max(8)),
        cx.ir.pool.alloc_size(stored),
    );
    if offset.saturating_add(size).max(align) > LARGEST_OFFSET / 2 {
        cx.refuse("the arguments are larger than 256 MiB");
        return Passing::Stack { offset: 0 };
    }
    used.stack = offset + size.next_multiple_of(8);
    convention.stack_align = convention.stack_align.max(align);
    match copied {
        Some(_) => Passing::Copied { offset, size },
        None => Passing::Stack { offset },
    }
}

/// A narrow integer, widened to 32 bits if its attributes promise that.
pub fn promoted(cx: &mut Selector, value: Term, attrs: AttrSet) -> Term {
    let is_signed = cx.ir.pool.has_attr(attrs, "signext");
    match cx.ir.shape(value.ty) {
        Shape::Integer(..32) if is_signed || cx.ir.pool.has_attr(attrs, "zeroext") => {
            cast::resize(cx, value, Type::I32, is_signed)
        }
        _ => value,
    }
}
