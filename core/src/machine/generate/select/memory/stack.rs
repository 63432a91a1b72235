//! The stack frame: slots for `alloca`s, and for values that must pass through memory.

use super::address::LARGEST_OFFSET;
use super::*;
use crate::machine::generate::frame::STACK_ALIGN;

pub fn is_static_alloca(ir: Input, inst: Inst) -> bool {
    Some(ir.function.block_of(inst)) == ir.function.entry()
        && ir
            .as_unsigned(ir.term(ir.function.alloca_count(inst)))
            .is_some()
}

pub fn place_allocas(cx: &mut Selector) {
    let function = cx.ir.function;
    let allocas = function
        .all_insts()
        .filter_map(|inst| match function.op(inst) {
            Op::Alloca(ty, align) => Some((inst, ty, align)),
            _ => None,
        });
    let (fixed, dynamic): (Vec<_>, Vec<_>) = allocas.partition(|it| is_static_alloca(cx.ir, it.0));
    cx.emit.out.stack.is_dynamic = !dynamic.is_empty();
    for (inst, ty, align) in fixed {
        cx.emit.inst = Some(inst);
        let count = cx
            .ir
            .as_unsigned(cx.ir.term(cx.ir.function.alloca_count(inst)))
            .unwrap_or(1);
        let address = new_slot(
            cx,
            cx.ir.pool.alloc_size(ty).saturating_mul(count),
            align.bytes(),
        );
        address::define(cx, inst.into(), address);
    }
}

pub fn new_slot(cx: &mut Selector, size: u64, align: u64) -> Address {
    cx.emit.frame_bytes = cx
        .emit
        .frame_bytes
        .saturating_add(size)
        .saturating_add(2 * align);
    if cx.emit.frame_bytes > LARGEST_OFFSET {
        cx.refuse("the stack frame is larger than 512 MiB");
        return Address::at(Base::Outgoing);
    }
    // RBP, from which a moving frame is reached, is only as aligned as the caller left it.
    if cx.emit.out.stack.is_dynamic && align > STACK_ALIGN.into() {
        let roomy = new_slot(cx, size + align, 1);
        return Address::in_register(rounded_up(&mut cx.emit, roomy, align));
    }
    let slots = &mut cx.emit.out.stack.slots;
    slots.push(Slot {
        size: size.max(1) as u32,
        align: align as u32,
    });
    Address::at(Base::Slot(slots.len() as u32 - 1))
}

/// Room for a value that must pass through memory.
pub fn temporary(cx: &mut Selector, ty: Type) -> Address {
    new_slot(cx, cx.ir.pool.alloc_size(ty), 8)
}

fn rounded_up(emit: &mut Emitter, address: Address, align: u64) -> VReg {
    let beyond = address::in_register(emit, address.plus(align - 1));
    emit.update(And, 8, beyond, [Immediate(-(align as i64))])
}

pub fn dynamic_alloca(cx: &mut Selector, ty: Type, align: Align, count: Term) -> Term {
    let (align, step) = (align.bytes(), u64::from(STACK_ALIGN));
    if align > LARGEST_OFFSET {
        return cx.unsupported(Type::PTR, "the alignment is larger than 512 MiB");
    }
    let count = extend::extended(cx, count, false, 8);
    let size = integer::multiply_by(&mut cx.emit, count, cx.ir.pool.alloc_size(ty) as i64, 8);
    let size = rounded_up(
        &mut cx.emit,
        Address::in_register(size).plus(align.saturating_sub(step)),
        step,
    );
    cx.emit
        .perform(Sub, [Physical(Register::RSP), Read(size, 8)]);
    let start = Address::at(Base::AboveOutgoing);
    let start = if align > step {
        rounded_up(&mut cx.emit, start, align)
    } else {
        address::in_register(&mut cx.emit, start)
    };
    cx.places.made(Type::PTR, [start])
}
