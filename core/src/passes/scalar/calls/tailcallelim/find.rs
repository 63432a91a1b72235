//! Recognizes a tail call, and whether the caller's frame can be given up for it.

use rustc_hash::FxHashSet;

use super::own_signature;
use crate::analysis::alias::Aliases;
use crate::analysis::effects;
use crate::ir::*;
use crate::trace::Context;
use crate::transform::edges;

/// A call after which the function returns at once, perhaps after one operation on the result.
pub struct TailCall {
    pub call: Inst,
    /// What lies between and does not need the call, and so can go before it.
    pub independent: Vec<Inst>,
    pub accumulation: Option<Accumulation>,
}

#[derive(Clone, Copy)]
pub struct Accumulation {
    pub inst: Inst,
    pub op: BinaryOp,
}

impl TailCall {
    pub fn at(cx: &Context, call: Inst) -> Option<Self> {
        /// How many instructions may lie between the call and the return.
        const FURTHEST: usize = 8;
        let mut tail = Self {
            call,
            independent: Vec::new(),
            accumulation: None,
        };
        let mut result = Value::Inst(call);
        let following = std::iter::successors(cx.next_inst(call), |&inst| cx.next_inst(inst));
        for inst in following.take(FURTHEST) {
            let operands = cx.operands(inst);
            if cx.op(inst).is_terminator() {
                let returned = returned_value(cx, cx.block_of(inst))?;
                let is_last = returned.map_or(tail.accumulation.is_none(), |value| value == result);
                return is_last.then_some(tail);
            } else if !operands.contains(&result) && !operands.contains(&call.into()) {
                let is_movable = effects::can_speculate(cx.body(), inst)
                    && !effects::of(cx.body(), inst).reads();
                tail.independent.push(is_movable.then_some(inst)?);
            } else if tail.accumulation.is_none() {
                tail.accumulation = Some(Accumulation::at(cx, inst)?);
                result = inst.into();
            } else {
                return None;
            }
        }
        None
    }
}

/// What the function returns, if it does that straight after this block's code.
fn returned_value(function: &Function, block: Block) -> Option<Option<Value>> {
    /// How many blocks of nothing but phis may lie on the way.
    const MOST_JUMPS: usize = 4;
    let mut path = vec![block];
    while let Some(next) = function.jump_target(path[path.len() - 1]) {
        if path.len() > MOST_JUMPS || function.first_non_phi(next) != function.terminator(next) {
            return None;
        }
        path.push(next);
    }
    let last = edges::terminator(function, path[path.len() - 1]);
    let back_along_path = |&returned: &Value| {
        let edges = path.windows(2).rev();
        edges.fold(returned, |value, edge| {
            edges::through_phis(function, value, edge[1], edge[0])
        })
    };
    (function.op(last) == Op::Ret).then(|| function.operands(last).first().map(back_along_path))
}

impl Accumulation {
    fn at(function: &Function, inst: Inst) -> Option<Self> {
        let (Op::Binary(op), &[left, right]) = (function.op(inst), function.operands(inst)) else {
            return None;
        };
        (identity(op).is_some() && left != right).then_some(Self { inst, op })
    }
}

/// For an operation that is associative and commutative: the operand that changes nothing.
pub fn identity(op: BinaryOp) -> Option<i128> {
    match op {
        BinaryOp::Add | BinaryOp::Or | BinaryOp::Xor => Some(0),
        BinaryOp::Mul => Some(1),
        BinaryOp::And => Some(-1),
        _ => None,
    }
}

/// What makes the function's frame matter while a callee runs.
pub fn needs_own_frame(cx: &Context) -> Option<Value> {
    const PASSED_IN_FRAME: &[&str] = &["byval", "inalloca", "preallocated", "swifterror"];
    let (module, own) = (cx.module(), own_signature(cx));
    let is_in_frame = |arg: &Arg| {
        PASSED_IN_FRAME
            .iter()
            .any(|key| cx.pool().has_attr(own.param(arg.position()), key))
    };
    let aliases = Aliases::new(cx.global());
    let is_to_blame = |&inst: &Inst| match cx.op(inst) {
        Op::Alloca(..) => {
            !cx.is_fixed_slot(inst) || !aliases.is_private(module, inst.into()) || is_lent(cx, inst)
        }
        _ if cx
            .callee(inst)
            .is_some_and(|callee| module.belongs_in_entry(callee)) =>
        {
            true
        }
        _ => module.must_be_last(cx, inst) || effects::returns_twice(cx.body(), inst),
    };
    let parameter = cx.args().find(is_in_frame).map(Value::Arg);
    parameter.or_else(|| cx.all_insts().find(is_to_blame).map(Value::Inst))
}

/// Whether a callee gets the slot's address, even if it promises to keep no copy.
fn is_lent(cx: &Context, slot: Inst) -> bool {
    let mut pending = vec![slot];
    let mut seen = FxHashSet::default();
    while let Some(pointer) = pending.pop() {
        for user in cx.users(pointer) {
            match cx.op(user) {
                Op::Load(_) | Op::Store(_) | Op::ICmp(_) => {}
                Op::Call(_)
                    if effects::known_call(cx.body(), user).is_some()
                        && cx.type_of(user) == Type::VOID => {}
                Op::Call(_) | Op::Invoke(_) => return true,
                _ => pending.extend(seen.insert(user).then_some(user)),
            }
        }
    }
    false
}
