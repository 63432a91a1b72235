//! `long double`, which only the x87 unit can compute with.
//!
//! A value is held like an `i80`: the significand in one general-purpose register, and the sign and
//! the exponent in another. So loads, stores, phis and selects need nothing new. The x87's own stack
//! of registers is filled from memory for one operation, and is empty again after it:
//!
//! ```text
//!                                        fld tbyte ptr [a]
//! %s = fadd x86_fp80 %a, %b      =>      fld tbyte ptr [b]
//!                                        faddp st(1), st
//!                                        fstp tbyte ptr [s]
//! ```
//!
//! Each result has a stack slot of its own, from which the next operation reads it. Every x87
//! instruction counts as an effect, which keeps them in order.

use super::emit::pooled;
use super::*;

/// What a value takes in memory, without its padding.
pub const BYTES: Size = 10;

const TOP: Operand = Physical(Register::ST0);
const SECOND: Operand = Physical(Register::ST1);

/// A place in memory that holds the value.
fn in_memory(cx: &mut Selector, value: Term) -> Operand {
    let size = cx.ir.pool.store_size(value.ty) as Size;
    if let Some(words) = (value.constant()).and_then(|it| constants::words_of(cx.ir, it)) {
        let bytes: Vec<u8> = words.iter().flat_map(|it| it.to_le_bytes()).collect();
        return pooled(&bytes, size);
    }
    if let Some(address) = cx.emit.foldable_load(value) {
        return Memory(address, size);
    }
    let parts = cx.parts(value);
    if let Some(slot) = cx.places.long_doubles.get(&parts) {
        return Memory(slot.clone(), size);
    }
    let slot = stack::temporary(cx, value.ty);
    access::store(cx, value, &slot);
    Memory(slot, size)
}

/// Puts floats of any width on the x87's stack, so that the last is on top.
pub fn push(cx: &mut Selector, values: &[Term]) {
    let places: Vec<Operand> = values.iter().map(|&it| in_memory(cx, it)).collect();
    for place in places {
        cx.emit.perform(Fld, [place]);
    }
}

/// Takes the top of the x87's stack, rounded to a float of this type.
pub fn pop(cx: &mut Selector, ty: Type) -> Term {
    let (slot, size) = (stack::temporary(cx, ty), cx.ir.pool.store_size(ty) as Size);
    cx.emit.perform(Fstp, [Memory(slot.clone(), size)]);
    let value = access::load(cx, ty, &slot);
    if size == BYTES {
        let parts = cx.parts(value);
        cx.places.long_doubles.insert(parts, slot);
    }
    value
}

pub fn unary(cx: &mut Selector, mnemonic: Mnemonic, value: Term) -> Term {
    push(cx, &[value]);
    cx.emit.perform(mnemonic, []);
    pop(cx, value.ty)
}

pub fn binary(cx: &mut Selector, op: BinaryOp, left: Term, right: Term) -> Term {
    let mnemonic = match op {
        BinaryOp::FAdd => Faddp,
        BinaryOp::FSub => Fsubp,
        BinaryOp::FMul => Fmulp,
        BinaryOp::FDiv => Fdivp,
        _ => return calls::library(cx, "fmodl", left.ty, &[left, right]),
    };
    push(cx, &[left, right]);
    cx.emit.perform(mnemonic, [SECOND, TOP]);
    pop(cx, left.ty)
}

/// Sets the flags as `ucomisd` does.
pub fn compare(cx: &mut Selector, left: Term, right: Term) {
    push(cx, &[right, left]);
    cx.emit.perform(Fucomip, [TOP, SECOND]);
    cx.emit.perform(Fstp, [TOP]);
}

/// From an integer of up to 64 bits, which is always exact.
pub fn from_integer(cx: &mut Selector, value: Term, ty: Type, is_signed: bool) -> Term {
    let (whole, slot) = (
        cast::resize(cx, value, Type::I64, is_signed),
        stack::temporary(cx, Type::I64),
    );
    access::store(cx, whole, &slot);
    cx.emit.perform(Fild, [Memory(slot, 8)]);
    let signed = pop(cx, ty);
    if is_signed || cx.ir.bits(value.ty) < 64 {
        return signed;
    }
    // The x87 has taken the top bit for a sign, which makes the number too small by 2^64.
    let [lacking, nothing] = [2f64.powi(64), 0.0].map(|it| float::float_width(cx.ir, ty, it));
    let is_large = compare::is(cx.ir, whole, IntPredicate::Slt, 0);
    let correction = compare::choose(cx, is_large, lacking, nothing);
    binary(cx, BinaryOp::FAdd, signed, correction)
}

/// To a signed integer of up to 64 bits, rounding toward zero.
pub fn to_integer(cx: &mut Selector, value: Term, ty: Type) -> Term {
    /// The bits of the x87's control word that choose that rounding.
    const TOWARD_ZERO: i32 = 0xc00;
    let slot = stack::temporary(cx, Type::I64);
    push(cx, &[value]);
    if cx.emit.out.uses_vex {
        cx.emit.perform(Fisttp, [Memory(slot.clone(), 8)]);
    } else {
        let [usual, changed] = [(); 2].map(|()| stack::temporary(cx, Type::I16));
        cx.emit.perform(Fnstcw, [Memory(usual.clone(), 2)]);
        let control = access::load(cx, Type::I16, &usual);
        let control = integer::binary_with(cx, BinaryOp::Or, control, TOWARD_ZERO);
        access::store(cx, control, &changed);
        cx.emit.perform(Fldcw, [Memory(changed, 2)]);
        cx.emit.perform(Fistp, [Memory(slot.clone(), 8)]);
        cx.emit.perform(Fldcw, [Memory(usual, 2)]);
    }
    let whole = access::load(cx, Type::I64, &slot);
    cast::resize(cx, whole, ty, true)
}

/// `and` or `or` of the bits of two values.
pub fn bitwise(cx: &mut Selector, op: BinaryOp, left: Term, right: Term) -> Term {
    let integer = cx.ir.integer_like(left.ty);
    let [first, second] = [left, right].map(|it| cx.reinterpret(it, integer));
    let bits = dispatch::binary(cx, op, first, second);
    cx.reinterpret(bits, left.ty)
}

/// The bits as an `i79`, without the significand's leading 1, which the other floats do not store.
pub fn without_leading_bit(cx: &mut Selector, value: Term) -> Term {
    let bits = cx.reinterpret(value, cx.ir.integer_like(value.ty));
    let fraction = integer::binary_with(cx, BinaryOp::And, bits, i64::MAX);
    let above = integer::binary_with(cx, BinaryOp::LShr, bits, 64);
    let above = integer::binary_with(cx, BinaryOp::Shl, above, 63);
    let joined = dispatch::binary(cx, BinaryOp::Or, above, fraction);
    cast::resize(cx, joined, cx.ir.pool.int_type(79), false)
}

/// Each `long double` within a value of this type: its own type, and which of the value's registers
/// is its first.
pub fn within(cx: &mut Selector, ty: Type) -> Vec<(Type, usize)> {
    if cx.ir.is_long_double(ty) {
        return vec![(ty, 0)];
    }
    let (mut found, mut start) = (Vec::new(), 0);
    if cx.ir.shape(ty) == Shape::Aggregate && cx.sizes(ty).len() > 1 {
        for (field, _) in cx.ir.fields(ty) {
            let own = within(cx, field).into_iter();
            found.extend(own.map(|(ty, first)| (ty, start + first)));
            start += cx.sizes(field).len();
        }
    }
    found
}
