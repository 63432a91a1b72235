//! Recognizes a program's own *bump allocator*: a function that hands out a block piece by piece.
//!
//! ```text
//! char *take(int size) { char *object = next; next += size; return object; }
//! ```
//!
//! Its objects are all one node, since they are all in one block. Nothing is concluded from this. It
//! only lets a reason name the cause.

use rustc_hash::FxHashSet;

use crate::analysis::address::Address;
use crate::ir::*;

/// An allocator is short.
const MOST_INSTRUCTIONS: usize = 200;

/// Whether a call gets an object from an allocator. A parser's `next(n)` looks like one too, but
/// nothing is written to what that returns.
pub fn is_allocation(caller: &Function, call: Inst, callee: &Function) -> bool {
    let is_size = |arg| callee.pool().int_bits(callee.type_of(arg)).is_some();
    let mut returns = callee
        .blocks()
        .filter_map(|it| callee.terminator(it))
        .filter(|&it| callee.op(it) == Op::Ret);
    caller.type_of(call) == Type::PTR
        && callee.args().any(is_size)
        && callee.all_insts().nth(MOST_INSTRUCTIONS).is_none()
        && is_written(caller, call)
        && returns.any(|ret| callee.operands(ret).iter().any(|&it| bumps(callee, it)))
}

fn is_written(function: &Function, pointer: Inst) -> bool {
    let (mut seen, mut pending) = (FxHashSet::default(), vec![pointer]);
    while let Some(pointer) = pending.pop().filter(|_| seen.len() < MOST_INSTRUCTIONS) {
        for user in function.users(pointer).filter(|&it| seen.insert(it)) {
            match function.op(user) {
                Op::Store(_) if function.address(user) == pointer.into() => return true,
                Op::Store(_) if let Some(slot) = as_slot(function, function.address(user)) => {
                    pending.extend(
                        function
                            .users(slot)
                            .filter(|&it| matches!(function.op(it), Op::Load(_))),
                    );
                }
                Op::Gep(_) | Op::Phi => pending.push(user),
                _ => {}
            }
        }
    }
    false
}

/// Whether a function returns what a cursor in memory says, and adds one of its parameters to that cursor.
fn bumps(function: &Function, returned: Value) -> bool {
    let result = ingredients(function, returned);
    let is_size = |it: &Value| matches!(it, Value::Arg(_)) && function.type_of(*it) != Type::PTR;
    let mut stores = function
        .all_insts()
        .filter(|&it| matches!(function.op(it), Op::Store(_)));
    stores.any(|store| {
        let Some(cursor) = place(function, store) else {
            return false;
        };
        let reads_cursor = |it: &Value| {
            it.as_inst()
                .is_some_and(|load| place(function, load) == Some(cursor))
        };
        let stored = ingredients(function, function.stored_value(store));
        stored.iter().any(is_size)
            && stored.iter().any(reads_cursor)
            && result.iter().any(reads_cursor)
    })
}

fn as_slot(function: &Function, address: Value) -> Option<Inst> {
    address
        .as_inst()
        .filter(|&it| matches!(function.op(it), Op::Alloca(..)))
}

/// What a load or store reaches, unless that is a local variable. A pointer that is loaded goes by
/// where it is loaded from, since unoptimized code loads it anew for each use.
fn place(function: &Function, access: Inst) -> Option<(Value, i64)> {
    let address = Address::of(function, LoadOrStore::of(function, access)?.address);
    let holder = address
        .base
        .as_inst()
        .and_then(|it| LoadOrStore::of(function, it));
    let base = holder.map_or(address.base, |it| Address::of(function, it.address).base);
    as_slot(function, address.base)
        .is_none()
        .then_some((base, address.constant_offset()?))
}

/// All that a value is computed from by counting in bytes, as far back as parameters and loads.
fn ingredients(function: &Function, value: Value) -> FxHashSet<Value> {
    let (mut found, mut pending) = (FxHashSet::default(), vec![value]);
    let is_byte = |ty| ty == Type::I8 || function.pool().element_type(ty, 0) == Some(Type::I8);
    while let Some(value) = pending.pop() {
        let (true, Some(inst)) = (found.insert(value), value.as_inst()) else {
            continue;
        };
        match function.op(inst) {
            Op::Load(_) if let Some(slot) = as_slot(function, function.address(inst)) => {
                let stores = function
                    .users(slot)
                    .filter(|&it| matches!(function.op(it), Op::Store(_)));
                pending.extend(stores.map(|store| function.stored_value(store)));
            }
            Op::Gep(stepped) if !is_byte(stepped) => pending.push(function.operand(inst, 0)),
            Op::Gep(_) | Op::Phi | Op::Select | Op::Cast(_) | Op::Binary(_) => {
                pending.extend(function.operands(inst))
            }
            _ => {}
        }
    }
    found
}
