//! Variadic functions.
//!
//! On entry the argument registers are saved in one area, the six integers before the eight
//! vectors. A `va_list` walks through that, and then through the caller's stack:
//!
//! ```text
//! 0  offset of the next integer      8   address of the next argument on the stack
//! 4  offset of the next vector       16  address of the area
//! ```

use super::convention::{INTEGER_ARGUMENTS, VECTOR_ARGUMENTS};
use super::*;

const INTEGER_BYTES: u64 = 8 * INTEGER_ARGUMENTS.len() as u64;
const AREA_BYTES: u64 = INTEGER_BYTES + 16 * VECTOR_ARGUMENTS as u64;
pub const LIST_BYTES: i128 = 24;

pub fn save_argument_registers(cx: &mut Selector) {
    let (area, used) = (stack::new_slot(cx, AREA_BYTES, 16), cx.entry.used);
    for (&register, index) in INTEGER_ARGUMENTS.iter().zip(0..).skip(used.integers) {
        let value = entry::received(&mut cx.emit, register);
        cx.emit
            .perform(Mov, [Memory(area.plus(8 * index), 8), Read(value, 8)]);
    }
    for index in used.vectors as u64..VECTOR_ARGUMENTS as u64 {
        let value = entry::received(&mut cx.emit, Register::XMM0 + index as u32);
        cx.emit.perform(
            Movaps,
            [
                Memory(area.plus(INTEGER_BYTES + 16 * index), XMM),
                Read(value, XMM),
            ],
        );
    }
    cx.entry.saved_arguments = Some(area);
}

pub fn start_variadic(cx: &mut Selector, list: Term) {
    let Some(area) = cx.entry.saved_arguments.clone() else {
        return cx.refuse("the function is not variadic");
    };
    let (list, used) = (address::of(cx, list), cx.entry.used);
    let fields = [
        (0, cx.ir.int(Type::I32, 8 * used.integers as i128)),
        (
            4,
            cx.ir.int(
                Type::I32,
                i128::from(INTEGER_BYTES) + 16 * used.vectors as i128,
            ),
        ),
        (
            8,
            address::pointer_to(cx, Address::at(Base::Incoming).plus(used.stack)),
        ),
        (16, address::pointer_to(cx, area)),
    ];
    for (offset, value) in fields {
        access::store(cx, value, &list.plus(offset));
    }
}

/// The `va_arg` instruction.
pub fn next_variadic(cx: &mut Selector, list: Term, ty: Type) -> Term {
    let (field, step, end) = match cx.ir.shape(ty) {
        _ if cx.ir.is_long_double(ty) => return next_long_double(cx, list, ty),
        Shape::Integer(_) => (0, 8, INTEGER_BYTES),
        Shape::Float(_) => (4, 16, AREA_BYTES),
        _ => return cx.unsupported(ty, "only integers, pointers and floats can be fetched"),
    };
    let list = address::of(cx, list);
    let offset = access::load(cx, Type::I32, &list.plus(field));
    let (on_stack, area) = (
        access::load(cx, Type::I64, &list.plus(8)),
        access::load(cx, Type::I64, &list.plus(16)),
    );
    let was_in_register = compare::is(cx.ir, offset, IntPredicate::Ult, end.into());

    let next_offset = integer::binary_with(cx, BinaryOp::Add, offset, step);
    let next_offset = compare::choose(cx, was_in_register, next_offset, offset);
    access::store(cx, next_offset, &list.plus(field));
    let next_on_stack = integer::binary_with(cx, BinaryOp::Add, on_stack, 8);
    let next_on_stack = compare::choose(cx, was_in_register, on_stack, next_on_stack);
    access::store(cx, next_on_stack, &list.plus(8));

    let offset = cast::resize(cx, offset, Type::I64, false);
    let in_area = dispatch::binary(cx, BinaryOp::Add, area, offset);
    let place = compare::choose(cx, was_in_register, in_area, on_stack);
    let place = address::of(cx, place);
    access::load(cx, ty, &place)
}

/// It is always on the stack, at a multiple of 16.
fn next_long_double(cx: &mut Selector, list: Term, ty: Type) -> Term {
    let field = address::of(cx, list).plus(8);
    let unaligned = access::load(cx, Type::I64, &field);
    let beyond = integer::binary_with(cx, BinaryOp::Add, unaligned, 15);
    let place = integer::binary_with(cx, BinaryOp::And, beyond, -16);
    let next = integer::binary_with(cx, BinaryOp::Add, place, 16);
    access::store(cx, next, &field);
    let place = address::of(cx, place);
    access::load(cx, ty, &place)
}
