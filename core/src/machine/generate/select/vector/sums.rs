//! Vectors that add something up.
//!
//! If only the total of all lanes is ever asked for, it does not matter which lane gets which term.
//! That allows instructions that add neighbouring lanes: `pmaddwd` for products of 16-bit numbers,
//! and `psadbw` for bytes and their distances.

use super::packed::each_piece;
use super::*;
use crate::ir::semantics::Intrinsic;

/// `total + addend`, if there is a shorter way to that than computing the addend.
pub fn shortcut(cx: &mut Selector, total: Term, addend: Term) -> Option<Term> {
    masks::counting(cx, total, addend).or_else(|| across_lanes(cx, total, addend))
}

fn across_lanes(cx: &mut Selector, total: Term, addend: Term) -> Option<Term> {
    let sum = cx.emit.inst.filter(|_| cx.ir.target != Target::Avx)?;
    let terms = cx.ir.binary(BinaryOp::Add, cx.ir.term(sum))?;
    let (mnemonic, narrow) =
        adding_instruction(cx.ir, addend).filter(|_| terms.contains(&addend))?;
    let fills_registers = cx.ir.pool.store_size(narrow[0].ty).is_multiple_of(16);
    if !fills_registers || !is_only_totalled(cx.ir, sum) {
        return None;
    }
    let pieces = each_piece(cx, narrow, |emit, [left, right], size| {
        emit.combine(mnemonic, size, left, [Read(right, size)])
    });
    // There are fewer pieces than registers. One that is an XMM register has zeros above it.
    let mut pieces = cx.parts(pieces).into_iter();
    let add = if cx.ir.bits(total.ty) == 32 {
        Paddd
    } else {
        Paddq
    };
    Some(packed::each_register(
        cx,
        total,
        |cx, part, size| match pieces.next() {
            Some(piece) => cx.emit.combine(add, size, part, [Read(piece, size)]),
            None => part,
        },
    ))
}

/// The instruction whose lanes have the same total as the addend's, with its operands.
fn adding_instruction(ir: Input, addend: Term) -> Option<(Mnemonic, [Term; 2])> {
    let bits = Some(ir.bits(addend.ty)).filter(|&it| it >= 32)?;
    let [bytes, pairs] = [8, 16].map(|it| ir.with_lane_bits(addend.ty, it));
    let both = |op, [left, right]: [Term; 2], ty| {
        Some([ir.before(op, left, ty)?, ir.before(op, right, ty)?])
    };
    if let Some(factors) = ir.binary(BinaryOp::Mul, addend).filter(|_| bits == 32) {
        return Some((Pmaddwd, both(CastOp::SExt, factors, pairs)?));
    }
    let terms = match ir.intrinsic(addend) {
        Some((Intrinsic::Abs, arguments)) => ir.binary(BinaryOp::Sub, arguments[0])?,
        _ => [addend, ir.int(addend.ty, 0)],
    };
    addend
        .inst()
        .and(both(CastOp::ZExt, terms, bytes))
        .map(|it| (Psadbw, it))
}

/// Whether the value only goes through sums and phis into `vector.reduce.add`.
fn is_only_totalled(ir: Input, sum: Inst) -> bool {
    const MOST_USES: usize = 64;
    let (mut seen, mut pending, mut count) = (vec![sum], vec![sum], 0);
    while let Some(inst) = pending.pop() {
        for user in ir.function.users(inst) {
            count += 1;
            match ir.function.op(user) {
                _ if count > MOST_USES => return false,
                Op::Phi | Op::Binary(BinaryOp::Add) if seen.contains(&user) => {}
                Op::Phi | Op::Binary(BinaryOp::Add) => {
                    seen.push(user);
                    pending.push(user);
                }
                _ if matches!(ir.intrinsic(ir.term(user)), Some((Intrinsic::ReduceAdd, _))) => {}
                _ => return false,
            }
        }
    }
    true
}

/// `m ? total + x : total` is `total + (m ? x : 0)`, in which the next round waits only for a sum.
pub fn conditional(cx: &mut Selector, condition: Term, yes: Term, no: Term) -> Option<Term> {
    /// How many conditions may lie around the sum.
    const DEPTH: u32 = 3;
    cx.ir.packed(yes.ty).filter(|lanes| !lanes.is_float)?;
    [no, yes].into_iter().find_map(|total| {
        let addend = chosen_addend(cx, [condition, yes, no], total, DEPTH)?;
        Some(dispatch::binary(cx, BinaryOp::Add, total, addend))
    })
}

/// What a select adds to `total`.
fn chosen_addend(
    cx: &mut Selector,
    [condition, yes, no]: [Term; 3],
    total: Term,
    depth: u32,
) -> Option<Term> {
    if depth == 0 || !cx.ir.pool.is_vector(condition.ty) || (yes != total && no != total) {
        return None;
    }
    let changed = if no == total { yes } else { no };
    let inst = changed.inst().filter(|&it| cx.is_for_one_user_here(it))?;
    let addend = match cx.ir.binary(BinaryOp::Add, changed) {
        Some([first, addend] | [addend, first]) if first == total => addend,
        _ if cx.ir.function.op(inst) == Op::Select => {
            let operands = [0, 1, 2].map(|index| cx.ir.operand(inst, index));
            chosen_addend(cx, operands, total, depth - 1)?
        }
        _ => return None,
    };
    let (mask, zero) = (masks::like(cx, condition, total.ty), cx.ir.int(total.ty, 0));
    Some(match no == total {
        true => masks::blend(cx, mask, addend, zero),
        false => masks::blend(cx, mask, zero, addend),
    })
}
