//! Loads and stores of every type, and copies of known length.

use super::*;

/// Longer copies and fills are left to the C library.
const LONGEST_INLINE: u64 = 128;

/// Powers of two that make up a length of at most 8, each with its offset.
fn pieces(length: u64) -> impl Iterator<Item = (u64, Size)> {
    let sizes = [8, 4, 2, 1]
        .into_iter()
        .filter(move |size| length & size != 0);
    sizes.map(move |size| (length & !(2 * size - 1), size as Size))
}

/// Accesses of one size that cover a length. The last may overlap the one before it.
fn covering(length: u64) -> impl Iterator<Item = (u64, Size)> {
    let size = 1 << length.clamp(1, 16).ilog2();
    (0..length)
        .step_by(size)
        .map(move |offset| (offset.min(length - size as u64), size as Size))
}

pub fn load_inst(cx: &mut Selector, inst: Inst) -> Term {
    let address = address::of(cx, cx.ir.term(cx.ir.function.address(inst)));
    let start = cx.emit.here().insts.len();
    let loaded = load(cx, cx.ir.function.type_of(inst), &address);
    if cx.ir.function.flags(inst).contains(Flags::VOLATILE) {
        cx.emit.keep_from(start);
        return loaded;
    }
    if cx.ir.packed(loaded.ty).is_some() {
        cx.emit.fresh_vectors.insert(inst, address.clone());
    }
    if cx.ir.function.has_one_use(inst) {
        cx.emit.fresh_loads.insert(inst, address);
    }
    loaded
}

pub fn load(cx: &mut Selector, ty: Type, address: &Address) -> Term {
    let length = cx.ir.pool.store_size(ty);
    let mut parts = Parts::new();
    match cx.ir.shape(ty) {
        _ if cx.sizes(ty).is_empty() => {}
        Shape::Aggregate => {
            for (field, offset) in cx.ir.fields(ty) {
                let loaded = load(cx, field, &address.plus(offset));
                parts.extend(cx.parts(loaded));
            }
        }
        Shape::Loose => {
            let bits = load(cx, cx.ir.integer_like(ty), address);
            return cast::bit_cast(cx, bits, ty);
        }
        _ => {
            let mut offset = 0;
            for size in cx.sizes(ty) {
                let (at, step) = (address.plus(offset), (length - offset).min(size.into()));
                parts.push(if size < XMM {
                    load_word(&mut cx.emit, &at, step)
                } else {
                    load_vector(&mut cx.emit, &at, step)
                });
                offset += step;
            }
        }
    }
    cx.places.made(ty, parts)
}

fn load_word(emit: &mut Emitter, address: &Address, length: u64) -> VReg {
    let mut word = None;
    for (offset, size) in pieces(length) {
        let mnemonic = if size < 4 { Movzx } else { Mov };
        let piece = emit.compute(mnemonic, size.max(4), [Memory(address.plus(offset), size)]);
        word = Some(word.map_or(piece, |low| {
            let high = emit.update(Shl, 8, piece, [Immediate(8 * offset as i64)]);
            emit.update(Or, 8, high, [Read(low, 8)])
        }));
    }
    let word = word.expect("a word has at least one byte");
    emit.note_bits(word, 8 * length as u32, 8)
}

fn load_vector(emit: &mut Emitter, address: &Address, length: u64) -> VReg {
    let whole = Memory(address.clone(), length as Size);
    match length {
        4 => emit.compute(Movss, XMM, [whole]),
        8 => emit.compute(Movsd, XMM, [whole]),
        16 | 32 => emit.compute(Movups, length as Size, [whole]),
        ..8 => {
            let word = load_word(emit, address, length);
            emit.compute(Movq, XMM, [Read(word, 8)])
        }
        _ => {
            let half = 1 << length.ilog2();
            let low = load_vector(emit, address, half);
            let high = load_vector(emit, &address.plus(half), length - half);
            match half {
                8 => emit.combine(Movlhps, XMM, low, [Read(high, XMM)]),
                _ => lanes::join_halves(emit, low, high),
            }
        }
    }
}

pub fn store_inst(cx: &mut Selector, inst: Inst) {
    let written = Store::of(cx.ir.function, inst).expect("it is a store");
    let value = cx.ir.term(written.value);
    let address = address::of(cx, cx.ir.term(written.address));
    if written.is_volatile || modify(cx, value, &address).is_none() {
        store(cx, value, &address);
    }
}

/// A load, an operation and a store to the same place: `add [a], b`.
fn modify(cx: &mut Selector, value: Term, address: &Address) -> Option<()> {
    let size = cx.ir.exact_size(value.ty)?;
    let inst = value.inst().filter(|&it| cx.is_for_one_user_here(it))?;
    let Op::Binary(op) = cx.ir.function.op(inst) else {
        return None;
    };
    let mnemonic = integer::two_address_mnemonic(op)?;
    let (left, right) = (cx.ir.operand(inst, 0), cx.ir.operand(inst, 1));
    let is_old = |term| cx.emit.foldable_load(term).as_ref() == Some(address);
    let other = match (is_old(left), is_old(right) && op.is_commutative()) {
        (true, _) => right,
        (_, true) => left,
        _ => return None,
    };
    let other = integer::register_or_immediate(cx, other, size);
    cx.emit
        .perform(mnemonic, [Memory(address.clone(), size), other]);
    Some(())
}

pub fn store(cx: &mut Selector, value: Term, address: &Address) {
    let length = cx.ir.pool.store_size(value.ty);
    if let Some(size) = cx.ir.exact_size(value.ty) {
        let value = integer::register_or_immediate(cx, value, size);
        return cx.emit.perform(Mov, [Memory(address.clone(), size), value]);
    }
    let parts = match cx.ir.shape(value.ty) {
        _ if cx.sizes(value.ty).is_empty() => return,
        Shape::Aggregate => {
            for ((_, offset), index) in cx.ir.fields(value.ty).into_iter().zip(0..) {
                let field = aggregate::extract_value(cx, value, &[index]);
                store(cx, field, &address.plus(offset));
            }
            return;
        }
        Shape::Loose => {
            let bits = cast::bit_cast(cx, value, cx.ir.integer_like(value.ty));
            return store(cx, bits, address);
        }
        Shape::Float(size)
            if let Some(words) = value
                .constant()
                .and_then(|it| constants::words_of(cx.ir, it)) =>
        {
            return store(
                cx,
                cx.ir
                    .int(cx.ir.pool.int_type(8 * u32::from(size)), words[0].into()),
                address,
            );
        }
        Shape::Integer(bits) | Shape::Wide(bits) if bits % 8 != 0 => {
            wide::extended_words(cx, value, false)
        }
        _ => cx.parts(value),
    };
    let mut offset = 0;
    for (part, size) in parts.into_iter().zip(cx.sizes(value.ty)) {
        let (at, step) = (address.plus(offset), (length - offset).min(size.into()));
        match size < XMM {
            true => store_word(&mut cx.emit, part, &at, step),
            false => store_vector(&mut cx.emit, part, &at, step),
        }
        offset += step;
    }
}

fn store_word(emit: &mut Emitter, word: VReg, address: &Address, length: u64) {
    for (offset, size) in pieces(length) {
        let piece = integer::shift_by(emit, Shr, word, 8 * offset as u32, 8);
        emit.perform(Mov, [Memory(address.plus(offset), size), Read(piece, size)]);
    }
}

fn store_vector(emit: &mut Emitter, vector: VReg, address: &Address, length: u64) {
    let whole = Memory(address.clone(), length as Size);
    match length {
        4 => emit.perform(Movss, [whole, Read(vector, XMM)]),
        8 => emit.perform(Movsd, [whole, Read(vector, XMM)]),
        16 | 32 => emit.perform(Movups, [whole, Read(vector, length as Size)]),
        ..8 => {
            let word = emit.compute(Movq, 8, [Read(vector, XMM)]);
            store_word(emit, word, address, length);
        }
        _ => {
            let half = 1 << length.ilog2();
            store_vector(emit, vector, address, half);
            let high = match half {
                8 => lanes::bytes_from(emit, vector, 8),
                _ => lanes::upper_half(emit, vector),
            };
            store_vector(emit, high, &address.plus(half), length - half);
        }
    }
}

/// `memcpy` or `memmove`.
pub fn copy_memory(
    cx: &mut Selector,
    name: &'static str,
    to: Address,
    from: Address,
    length: Term,
) {
    let Some(length @ ..=LONGEST_INLINE) = cx.ir.as_unsigned(length) else {
        let (to, from) = (address::pointer_to(cx, to), address::pointer_to(cx, from));
        let length = cast::resize(cx, length, Type::I64, false);
        calls::library(cx, name, Type::VOID, &[to, from, length]);
        return;
    };
    let accesses: Vec<(u64, Size)> = covering(length).collect();
    // If the two may overlap, all is read before anything is written.
    for batch in accesses.chunks(if name == "memmove" {
        accesses.len().max(1)
    } else {
        2
    }) {
        let load = |&(offset, size): &(u64, Size)| match size {
            XMM => load_vector(&mut cx.emit, &from.plus(offset), 16),
            _ => load_word(&mut cx.emit, &from.plus(offset), size.into()),
        };
        let loaded: Vec<VReg> = batch.iter().map(load).collect();
        for (&(offset, size), piece) in batch.iter().zip(loaded) {
            let mnemonic = if size == XMM { Movups } else { Mov };
            cx.emit
                .perform(mnemonic, [Memory(to.plus(offset), size), Read(piece, size)]);
        }
    }
}

pub fn fill_memory(cx: &mut Selector, to: Term, byte: Term, length: Term) {
    let (Some(byte), Some(length @ ..=LONGEST_INLINE)) =
        (cx.ir.as_unsigned(byte), cx.ir.as_unsigned(length))
    else {
        let (byte, length) = (
            cast::resize(cx, byte, Type::I32, false),
            cast::resize(cx, length, Type::I64, false),
        );
        calls::library(cx, "memset", Type::VOID, &[to, byte, length]);
        return;
    };
    let (to, bytes) = (address::of(cx, to), [byte as u8; 16]);
    let vector = cx.emit.vector_constant(&bytes);
    for (offset, size) in covering(length) {
        let (mnemonic, value) = match size {
            XMM => (Movups, Read(vector, XMM)),
            _ => (
                Mov,
                cx.emit
                    .number_operand(i64::from_le_bytes([byte as u8; 8]), size),
            ),
        };
        cx.emit
            .perform(mnemonic, [Memory(to.plus(offset), size), value]);
    }
}
