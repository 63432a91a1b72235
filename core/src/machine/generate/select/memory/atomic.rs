//! Atomic accesses. On x86 every load acquires and every store releases, so only a sequentially
//! consistent store, and what both reads and writes, need an instruction of their own.

use super::*;

pub fn lower(cx: &mut Selector, inst: Inst, terms: &[Term]) -> Option<Term> {
    let (op, ty) = (cx.ir.function.op(inst), cx.ir.function.type_of(inst));
    let (pointer, accessed) = match op {
        Op::Fence(fence) => {
            cx.emit.forget_loads();
            if fence.ordering == Ordering::SeqCst {
                cx.emit.perform(Mfence, []);
            }
            return None;
        }
        Op::AtomicLoad(_) => (terms[0], ty),
        Op::AtomicStore(_) => (terms[1], terms[0].ty),
        _ => (terms[0], terms[1].ty),
    };
    let Some(size) = cx.ir.exact_size(cx.ir.integer_like(accessed)) else {
        return Some(cx.unsupported(ty, "an atomic access must be of 1, 2, 4 or 8 bytes"));
    };
    let address = address::of(cx, pointer);
    match op {
        Op::AtomicStore(store) if store.ordering != Ordering::SeqCst => {
            access::store(cx, terms[0], &address)
        }
        Op::AtomicStore(_) => drop(exchange(cx, Action::Plain(Xchg), address, terms[0], size)),
        Op::AtomicRmw(op, _) => {
            return Some(read_modify_write(cx, op, address, terms[1], size));
        }
        Op::CmpXchg(..) => {
            let (expected, new) = (cx.register(terms[1]), cx.register(terms[2]));
            let found = compare_exchange(&mut cx.emit, address, expected, new, size);
            let succeeded = compare::bit_if(&mut cx.emit, Condition::Equal);
            return Some(cx.places.made(ty, [found, succeeded]));
        }
        _ => {
            let start = cx.emit.here().insts.len();
            let loaded = access::load(cx, ty, &address);
            cx.emit.keep_from(start);
            return Some(loaded);
        }
    }
    None
}

fn exchange(cx: &mut Selector, action: Action, address: Address, value: Term, size: Size) -> Term {
    let bits = cast::bit_cast(cx, value, cx.ir.integer_like(value.ty));
    let (new, old) = (cx.register(bits), cx.emit.fresh(size));
    cx.emit
        .push_effect(action, [Memory(address, size), Update(new, old, size)]);
    let old = cx.places.made(bits.ty, [old]);
    cast::bit_cast(cx, old, value.ty)
}

fn compare_exchange(
    emit: &mut Emitter,
    address: Address,
    expected: VReg,
    new: VReg,
    size: Size,
) -> VReg {
    let found = emit.fresh(8);
    let operands = [
        Memory(address, size),
        Read(new, size),
        Takes(expected, Register::RAX),
        Gives(found, Register::RAX),
    ];
    emit.push_effect(Action::Locked(Cmpxchg), operands);
    found
}

fn read_modify_write(
    cx: &mut Selector,
    op: RmwOp,
    address: Address,
    value: Term,
    size: Size,
) -> Term {
    match op {
        RmwOp::Xchg => return exchange(cx, Action::Plain(Xchg), address, value, size),
        RmwOp::Add => return exchange(cx, Action::Locked(Xadd), address, value, size),
        _ => {}
    }
    // Compute from what was seen, and try again if memory holds something else by then.
    let (integer, heat) = (cx.ir.integer_like(value.ty), cx.emit.here().heat);
    let [attempt, again, done] = [(); 3].map(|()| cx.emit.new_block(heat));
    let first = access::load(cx, integer, &address);
    let first = cx.register(first);
    cx.emit.forget_loads();
    cx.emit.jump(attempt, vec![first]);
    cx.emit.start(attempt);
    let seen = cx.emit.fresh(8);
    cx.emit.here().parameters = vec![seen];
    let old = cx.places.made(integer, [seen]);
    let old = cast::bit_cast(cx, old, value.ty);
    let new = modified(cx, op, old, value);
    let new = cast::bit_cast(cx, new, integer);
    let new = cx.register(new);
    let found = compare_exchange(&mut cx.emit, address, seen, new, size);
    cx.emit
        .end_with(Action::Branch(Condition::NotEqual), [], &[again, done]);
    cx.emit.start(again);
    cx.emit.jump(attempt, vec![found]);
    cx.emit.start(done);
    old
}

fn modified(cx: &mut Selector, op: RmwOp, old: Term, value: Term) -> Term {
    match op {
        RmwOp::Sub => dispatch::binary(cx, BinaryOp::Sub, old, value),
        RmwOp::And => dispatch::binary(cx, BinaryOp::And, old, value),
        RmwOp::Or => dispatch::binary(cx, BinaryOp::Or, old, value),
        RmwOp::Xor => dispatch::binary(cx, BinaryOp::Xor, old, value),
        RmwOp::Fadd => dispatch::binary(cx, BinaryOp::FAdd, old, value),
        RmwOp::Fsub => dispatch::binary(cx, BinaryOp::FSub, old, value),
        RmwOp::Max => bits::min_or_max(cx, IntPredicate::Sgt, old, value),
        RmwOp::Min => bits::min_or_max(cx, IntPredicate::Slt, old, value),
        RmwOp::Umax => bits::min_or_max(cx, IntPredicate::Ugt, old, value),
        RmwOp::Umin => bits::min_or_max(cx, IntPredicate::Ult, old, value),
        RmwOp::Nand => {
            let both = dispatch::binary(cx, BinaryOp::And, old, value);
            integer::binary_with(cx, BinaryOp::Xor, both, -1)
        }
        _ => cx.unsupported(old.ty, "this atomic operation is not supported"),
    }
}
