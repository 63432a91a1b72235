//! Arithmetic on integers of up to 64 bits.
//!
//! A narrow integer is computed in a 32-bit register, whose upper bits then hold anything.
//! Adding and multiplying do not mind. What does mind extends it first.

use super::*;

/// What an integer of this width is computed in.
pub fn working_size(bits: u32) -> Size {
    if bits <= 32 { 4 } else { 8 }
}

pub fn two_address_mnemonic(op: BinaryOp) -> Option<Mnemonic> {
    Some(match op {
        BinaryOp::Add => Add,
        BinaryOp::Sub => Sub,
        BinaryOp::And => And,
        BinaryOp::Or => Or,
        BinaryOp::Xor => Xor,
        _ => return None,
    })
}

pub fn register_or_immediate(cx: &mut Selector, term: Term, size: Size) -> Operand {
    match cx.ir.as_number(term) {
        Some(number) => cx.emit.number_operand(number, size),
        None => Read(cx.register(term), size),
    }
}

pub fn register_or_memory(cx: &mut Selector, term: Term, size: Size) -> Operand {
    match cx.emit.foldable_load(term) {
        Some(address) if cx.ir.pool.store_size(term.ty) >= size.into() => Memory(address, size),
        _ if term
            .value()
            .is_some_and(|it| cx.places.parts.contains_key(&it)) =>
        {
            ReadAnywhere(cx.register(term), size)
        }
        _ => Read(cx.register(term), size),
    }
}

fn any_input(cx: &mut Selector, term: Term, size: Size) -> Operand {
    match cx.ir.as_number(term) {
        Some(number) => cx.emit.number_operand(number, size),
        None => register_or_memory(cx, term, size),
    }
}

pub fn shift_by(
    emit: &mut Emitter,
    mnemonic: Mnemonic,
    value: VReg,
    count: u32,
    size: Size,
) -> VReg {
    if count == 0 {
        return value;
    }
    let result = emit.update(mnemonic, size, value, [Immediate(count.into())]);
    match mnemonic {
        Shr => emit.note_bits(result, emit.bits_in(value, size).saturating_sub(count), 8),
        _ => result,
    }
}

pub fn shift_by_register(
    emit: &mut Emitter,
    mnemonic: Mnemonic,
    value: VReg,
    count: VReg,
    size: Size,
) -> VReg {
    emit.update(
        mnemonic,
        size,
        value,
        [Physical(Register::CL), Takes(count, Register::RCX)],
    )
}

pub fn multiply_by(emit: &mut Emitter, value: VReg, factor: i64, size: Size) -> VReg {
    let twos = factor.trailing_zeros() % 64;
    let odd = match factor >> twos {
        1 if twos == 1 => return sum_of(emit, value, value, 1, size),
        1 => value,
        odd @ (3 | 5 | 9) => sum_of(emit, value, value, odd as u8 - 1, size),
        _ => {
            return match emit.number_operand(factor, size) {
                Read(factor, _) => emit.update(Imul, size, factor, [Read(value, size)]),
                factor => emit.compute(Imul, size, [ReadAnywhere(value, size), factor]),
            };
        }
    };
    shift_by(emit, Shl, odd, twos, size)
}

/// `base + index * scale`, in a third register.
fn sum_of(emit: &mut Emitter, base: VReg, index: VReg, scale: u8, size: Size) -> VReg {
    let index = Some((index, scale));
    emit.compute(
        Lea,
        size,
        [Memory(
            Address {
                index,
                ..Address::in_register(base)
            },
            size,
        )],
    )
}

/// A guess at whether this is the term's last use, so that overwriting it costs no copy.
fn dies_here(cx: &Selector, term: Term) -> bool {
    match term.value() {
        Some(Value::Inst(inst)) => cx.is_for_one_user_here(inst),
        Some(value @ Value::Arg(_)) => {
            cx.ir.function.has_one_use(value) && cx.emit.is_in_first_block()
        }
        _ => true,
    }
}

/// Puts last what can be an immediate or a memory operand, and first what may be overwritten.
pub fn commuted(cx: &Selector, left: Term, right: Term) -> (Term, Term) {
    let fitness = |term: Term| match () {
        _ if term.constant().is_some() => 0,
        _ if cx.emit.foldable_load(term).is_some() => 1,
        _ if !dies_here(cx, term) => 2,
        // A sum that goes round a loop then stays in one register.
        _ if term
            .inst()
            .is_some_and(|it| cx.ir.function.op(it) == Op::Phi) =>
        {
            4
        }
        _ => 3,
    };
    if fitness(right) > fitness(left) {
        (right, left)
    } else {
        (left, right)
    }
}

pub fn binary(cx: &mut Selector, op: BinaryOp, bits: u32, left: Term, right: Term) -> Term {
    let size = working_size(bits);
    let (left, right) = if op.is_commutative() {
        commuted(cx, left, right)
    } else {
        (left, right)
    };
    let result = match (op, cx.ir.as_number(right)) {
        (BinaryOp::Shl | BinaryOp::LShr | BinaryOp::AShr, _) => {
            shift_integer(cx, op, left, right, size)
        }
        (BinaryOp::Add, _) if let Some(sum) = add_by_lea(cx, left, right, size) => sum,
        (BinaryOp::Sub, Some(number)) => {
            return dispatch::binary(
                cx,
                BinaryOp::Add,
                left,
                cx.ir.int(left.ty, -i128::from(number)),
            );
        }
        (BinaryOp::Sub, _) if cx.ir.as_number(left) == Some(0) => {
            let value = cx.register(right);
            cx.emit.update(Neg, size, value, [])
        }
        (BinaryOp::Xor, Some(-1)) if bits > 1 => {
            let value = cx.register(left);
            cx.emit.update(Not, size, value, [])
        }
        (BinaryOp::Mul, Some(factor)) => {
            let value = cx.register(left);
            multiply_by(
                &mut cx.emit,
                value,
                if bits <= 32 {
                    (factor as u32).into()
                } else {
                    factor
                },
                size,
            )
        }
        (BinaryOp::And, Some(mask)) if bits < 32 || mask >= 0 => {
            let value = cx.register(left);
            masked(&mut cx.emit, value, mask as u64 & low_mask(bits) as u64)
        }
        _ => {
            let first = cx.register(left);
            let second = match bits {
                1 if let Some(bit) = cx.ir.as_unsigned(right) => Immediate(bit as i64),
                _ => any_input(cx, right, size),
            };
            two_address(
                &mut cx.emit,
                two_address_mnemonic(op).unwrap_or(Imul),
                first,
                second,
                size,
            )
        }
    };
    cx.places.made(left.ty, [result])
}

fn two_address(
    emit: &mut Emitter,
    mnemonic: Mnemonic,
    first: VReg,
    second: Operand,
    size: Size,
) -> VReg {
    let is_bit = match second {
        Read(register, _) | ReadAnywhere(register, _) => emit.bits_in(register, 1) <= 1,
        Immediate(value) => value == 0 || value == 1,
        _ => false,
    };
    let result = emit.update(mnemonic, size, first, [second]);
    let is_only_a_bit = emit.bits_in(first, 1) <= 1;
    match matches!(mnemonic, And | Or | Xor) && is_bit && is_only_a_bit {
        true => emit.note_bits(result, 1, 1),
        false => result,
    }
}

pub fn masked(emit: &mut Emitter, value: VReg, mask: u64) -> VReg {
    let bits = 64 - mask.leading_zeros();
    if matches!(mask, 0xff | 0xffff | 0xffff_ffff) {
        return extend::extend_register(emit, value, bits, false, 8);
    }
    let size = working_size(bits);
    let mask = emit.number_operand(mask as i64, size);
    let result = emit.update(And, size, value, [mask]);
    emit.note_bits(result, bits, 8)
}

fn add_by_lea(cx: &mut Selector, left: Term, right: Term, size: Size) -> Option<VReg> {
    if let Some(number) = cx.ir.as_number(right) {
        let displacement = i32::try_from(number).ok()?;
        let base = Address::in_register(cx.register(left));
        return Some(cx.emit.compute(
            Lea,
            size,
            [Memory(
                Address {
                    displacement,
                    ..base
                },
                size,
            )],
        ));
    }
    for (base, shifted) in [(left, right), (right, left)] {
        if let Some((index, count)) = cx.sole_use_of(BinaryOp::Shl, shifted)
            && let Some(count @ 1..=3) = cx.ir.as_unsigned(count)
        {
            let (base, index) = (cx.register(base), cx.register(index));
            return Some(sum_of(&mut cx.emit, base, index, 1 << count, size));
        }
    }
    (!dies_here(cx, left) && cx.emit.foldable_load(right).is_none()).then(|| {
        let (base, index) = (cx.register(left), cx.register(right));
        sum_of(&mut cx.emit, base, index, 1, size)
    })
}

fn shift_integer(
    cx: &mut Selector,
    op: BinaryOp,
    value: Term,
    mut count: Term,
    size: Size,
) -> VReg {
    let (mnemonic, value) = match op {
        BinaryOp::Shl => (Shl, cx.register(value)),
        BinaryOp::LShr => (Shr, extend::extended(cx, value, false, size)),
        _ => (Sar, extend::extended(cx, value, true, size)),
    };
    // The processor looks only at these bits of the count.
    let heeded = 8 * u64::from(size) - 1;
    if let Some(count) = cx.ir.as_unsigned(count) {
        return shift_by(&mut cx.emit, mnemonic, value, (count & heeded) as u32, size);
    }
    if let Some((unmasked, mask)) = cx.sole_use_of(BinaryOp::And, count)
        && cx.ir.as_unsigned(mask) == Some(heeded)
    {
        count = unmasked;
    }
    let count = if cx.ir.bits(count.ty) < 8 {
        extend::extended(cx, count, false, 4)
    } else {
        cx.register(count)
    };
    shift_by_register(&mut cx.emit, mnemonic, value, count, size)
}

/// `mul` or `imul` of two words: the low word of the product, and the high one.
pub fn full_product(
    emit: &mut Emitter,
    mnemonic: Mnemonic,
    left: VReg,
    right: VReg,
    size: Size,
) -> (VReg, VReg) {
    let (low, high) = (emit.fresh(size), emit.fresh(size));
    let hidden = [
        Takes(left, Register::RAX),
        Gives(low, Register::RAX),
        Gives(high, Register::RDX),
    ];
    emit.push(
        Action::Plain(mnemonic),
        [Read(right, size)].into_iter().chain(hidden),
    );
    (low, high)
}

/// With a constant on the right.
pub fn binary_with(cx: &mut Selector, op: BinaryOp, left: Term, right: impl Into<i128>) -> Term {
    dispatch::binary(cx, op, left, cx.ir.int(left.ty, right.into()))
}
