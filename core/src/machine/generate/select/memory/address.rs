//! Addresses: those of globals, and as much of a `getelementptr` as fits in one operand.

use super::*;
use crate::ir::semantics::base_and_offset;
use crate::machine::Access;

/// A frame's size and a displacement both stay below this, so that their sum fits in 32 bits.
pub const LARGEST_OFFSET: u64 = 1 << 29;

/// The linker promises that a symbol is within reach, and not what lies far beyond it.
const LARGEST_SYMBOL_OFFSET: u64 = 1 << 24;

pub fn of(cx: &mut Selector, pointer: Term) -> Address {
    if let Some(address) = pointer.constant().and_then(|it| of_constant(cx, it)) {
        return address;
    }
    // Taking an index into another block would keep two registers alive in place of one.
    let is_near = |inst| cx.ir.function.block_of(inst) == cx.emit.block;
    match pointer.value().and_then(|it| cx.places.addresses.get(&it)) {
        Some(address) if address.index.is_none() || pointer.inst().is_some_and(is_near) => {
            address.clone()
        }
        _ => Address::in_register(cx.register(pointer)),
    }
}

pub fn in_register(emit: &mut Emitter, address: Address) -> VReg {
    match address {
        Address {
            base: Base::Register(base),
            index: None,
            displacement: 0,
        } => base,
        _ => emit.compute(Lea, 8, [Memory(address, 8)]),
    }
}

pub fn pointer_to(cx: &mut Selector, address: Address) -> Term {
    let register = in_register(&mut cx.emit, address);
    cx.places.made(Type::PTR, [register])
}

pub fn define(cx: &mut Selector, value: Value, address: Address) {
    if address.registers().next().is_some() {
        let pointer = pointer_to(cx, address.clone());
        cx.define(value, pointer);
    }
    cx.places.addresses.insert(value, address);
}

/// Whether the global is sure to end up in the same executable or library as this code.
pub fn is_near(ir: Input, global: Global) -> bool {
    let header = ir.module.header(global);
    !ir.module.is_declaration(global)
        && !matches!(header.kind, GlobalKind::IFunc { .. })
        && header.linkage != Linkage::AvailableExternally
        && ir.module.binds_here(global)
}

pub fn of_constant(cx: &mut Selector, constant: Const) -> Option<Address> {
    if let ConstKind::BlockAddress(owner, index) = *cx.ir.pool.const_kind(constant) {
        let address = Address::at(Base::Symbol(Reference::Block(Label(index))));
        return (owner == cx.ir.global).then_some(address);
    }
    let (global, offset) = base_and_offset(cx.ir.pool, constant)
        .filter(|_| cx.ir.pool.is_pointer(cx.ir.pool.const_type(constant)))?;
    let through = |access| {
        Address::at(Base::Symbol(Reference::Global {
            global,
            offset: 0,
            access,
        }))
    };
    let mut words = cx.ir.module.header(global).qualifiers.iter();
    let address = if words.any(|&word| cx.ir.pool.text(word).starts_with("thread_local")) {
        let thread = cx
            .emit
            .compute(Mov, 8, [Memory(Address::at(Base::Thread), 8)]);
        Address::in_register(cx.emit.update(
            Add,
            8,
            thread,
            [Memory(through(Access::ThreadGot), 8)],
        ))
    } else if is_near(cx.ir, global) {
        through(Access::Direct)
    } else {
        Address::in_register(cx.emit.compute(Mov, 8, [Memory(through(Access::Got), 8)]))
    };
    Some(displaced(&mut cx.emit, address, offset))
}

fn displaced(emit: &mut Emitter, address: Address, offset: i64) -> Address {
    let sum = offset.wrapping_add(address.displacement.into());
    let limit = match address.base {
        Base::Symbol(Reference::Global { .. }) => LARGEST_SYMBOL_OFFSET,
        Base::Symbol(_) => 0,
        _ => LARGEST_OFFSET,
    };
    if sum.unsigned_abs() <= limit {
        return Address {
            displacement: sum as i32,
            ..address
        };
    }
    let index = emit.number(offset as u64);
    indexed(emit, address, index, 1)
}

pub fn indexed(emit: &mut Emitter, mut address: Address, mut index: VReg, stride: u64) -> Address {
    let scale = 1 << stride.trailing_zeros().min(3);
    let (scale, factor) = match stride / scale {
        factor @ (1 | 3 | 5 | 9) => (scale, factor),
        _ => (1, stride),
    };
    index = integer::multiply_by(emit, index, factor as i64, 8);
    if let Base::Symbol(symbol) = &address.base {
        address.base = Base::Register(symbol_address(emit, symbol));
    } else if address.index.is_some() {
        address = Address::in_register(in_register(emit, address));
    }
    address.index = Some((index, scale as u8));
    address
}

fn symbol_address(emit: &mut Emitter, symbol: &Reference) -> VReg {
    if let Some(&loaded) = emit.symbols.get(symbol) {
        return loaded;
    }
    let loaded = in_register(emit, Address::at(Base::Symbol(symbol.clone())));
    emit.symbols.insert(symbol.clone(), loaded);
    loaded
}

pub fn of_element(cx: &mut Selector, stepped: Type, terms: &[Term]) -> Address {
    let mut address = of(cx, terms[0]);
    let (mut ty, mut offset) = (stepped, 0u64);
    for (position, &index) in terms[1..].iter().enumerate() {
        let number = cx.ir.as_number(index).map(|it| it as u64);
        if position > 0 {
            let whole = ty;
            ty = cx
                .ir
                .pool
                .element_type(whole, number.unwrap_or(0))
                .unwrap_or(ty);
            if let TypeKind::Struct { .. } = cx.ir.pool.shape(whole) {
                let field = cx.ir.pool.element_offset(whole, number.unwrap_or(0));
                offset = offset.wrapping_add(field.unwrap_or(0));
                continue;
            }
        }
        let stride = cx.ir.pool.alloc_size(ty);
        let constant = match number {
            Some(number) => number,
            None if stride == 0 => 0,
            None => {
                let (index, shift, constant) = split_index(cx, index);
                address = indexed(&mut cx.emit, address, index, stride << shift);
                constant
            }
        };
        offset = offset.wrapping_add(constant.wrapping_mul(stride));
    }
    displaced(&mut cx.emit, address, offset as i64)
}

/// As `(register << shift) + constant`.
fn split_index(cx: &mut Selector, mut index: Term) -> (VReg, u64, u64) {
    let (mut shift, mut constant) = (0, 0);
    if index.ty == Type::I64 {
        if let Some((rest, addend)) = sole_sum(cx, index)
            && let Some(addend @ -0xffff..=0xffff) = cx.ir.as_number(addend)
        {
            (index, constant) = (rest, addend as u64);
        }
        if let Some((rest, count)) = cx.sole_use_of(BinaryOp::Shl, index)
            && let Some(count @ ..=3) = cx.ir.as_unsigned(count)
        {
            (index, shift) = (rest, count);
        }
    }
    (extend::extended(cx, index, true, 8), shift, constant)
}

/// The terms of a sum that only the addresses of this block use.
fn sole_sum(cx: &Selector, term: Term) -> Option<(Term, Term)> {
    const MOST_USERS: usize = 8;
    let (function, inst) = (cx.ir.function, term.inst()?);
    let is_disjoint = function.flags(inst).contains(Flags::DISJOINT);
    let op = if is_disjoint {
        BinaryOp::Or
    } else {
        BinaryOp::Add
    };
    let is_address_here = |(user, count)| {
        count < MOST_USERS
            && matches!(function.op(user), Op::Gep(_))
            && function.block_of(user) == cx.emit.block
    };
    let goes = function.block_of(inst) == cx.emit.block
        && function.users(inst).zip(0..).all(is_address_here);
    cx.ir.binary(op, term).filter(|_| goes).map(Into::into)
}
