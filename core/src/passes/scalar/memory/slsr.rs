//! Straight-line strength reduction: an address that lies a constant distance from an earlier one
//! is computed from that, and needs no index of its own. Unrolling leaves many of these.
//!
//! ```text
//! %p = getelementptr i32, ptr %a, i64 %i           %p = getelementptr i32, ptr %a, i64 %i
//! %x = load i32, ptr %p                      =>    %x = load i32, ptr %p
//! %j = add i64 %i, 1                               %q = getelementptr i8, ptr %p, i64 4
//! %q = getelementptr i32, ptr %a, i64 %j
//! ```
//!
//! The earlier address is the *basis*. It must have been loaded from or stored to, which shows that
//! it is not poison. Leaves the CFG as it is.

use super::reuse::Scoped;
use crate::analysis::address::Address;
use crate::ir::*;
use crate::passes::scalar::values::instcombine::rewrite_in_place;
use crate::trace::{Context, Rule, Step, facts};
use crate::transform::sweep;

static FROM_BASIS: Rule = Rule {
    name: "from-basis",
    facts: "address basis bytes",
    title: "compute {address} from {basis}",
    why: "Whatever the indices are, {address} lies {bytes} bytes from {basis}, so it needs no index of its own.",
};

pub fn run(cx: &mut Context) {
    let dominators = cx.analysis::<Dominators>();
    // By the part of the address that varies: each basis, and its constant part.
    let mut bases = Scoped::<Address, (Inst, i64)>::new(&dominators);
    for &block in dominators.preorder() {
        for inst in cx.insts(block).collect::<Vec<_>>() {
            if !cx.contains(inst) {
                continue;
            }
            if let Some(access) = LoadOrStore::of(cx, inst)
                && let Some(pointer) = access.address.as_inst()
                && let Some((varying, offset)) = split(cx, pointer)
                && bases.get(&varying, block).is_none()
            {
                bases.insert(varying, block, (pointer, offset));
            } else if let Some((varying, offset)) = split(cx, inst)
                && let Some((basis, start)) = bases.get(&varying, block)
                && cx.contains(basis)
                && has_own_arithmetic(cx, inst, basis)
            {
                let bytes = offset.wrapping_sub(start);
                cx.step(&FROM_BASIS, facts![inst, basis, bytes], |step| {
                    rebase(step, inst, basis, bytes)
                });
            }
        }
    }
}

/// The part of a `getelementptr` that varies, if any does, and the constant part.
fn split(function: &Function, inst: Inst) -> Option<(Address, i64)> {
    let is_plain = matches!(function.op(inst), Op::Gep(_)) && function.type_of(inst) == Type::PTR;
    let mut address = is_plain.then(|| Address::of(function, inst.into()))?;
    let offset = std::mem::take(&mut address.offset);
    let varies = address.constant_offset().is_none();
    varies.then_some((address, offset))
}

/// Otherwise nothing is saved.
fn has_own_arithmetic(function: &Function, address: Inst, basis: Inst) -> bool {
    function.operands(address)[1..].iter().any(|index| {
        let is_arithmetic = |inst| matches!(function.op(inst), Op::Binary(_) | Op::Cast(_));
        index.as_inst().is_some_and(is_arithmetic) && !function.operands(basis).contains(index)
    })
}

fn rebase(step: &mut Step, address: Inst, basis: Inst, bytes: i64) {
    if bytes == 0 {
        return sweep::replace(step, address, basis);
    }
    let (pool, old) = (step.pool(), step.inst(address).operands.clone());
    let distance = pool.int(pool.int_type(pool.layout().index_bits), bytes.into());
    let operands = [basis.into(), distance.into()];
    rewrite_in_place(step, address, Op::Gep(Type::I8), Flags::empty(), &operands);
    sweep::erase_if_dead(step, &old);
}
