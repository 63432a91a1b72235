//! Which slots can be promoted, and what keeps each of the others in memory.

use crate::analysis::address::Address;
use crate::analysis::effects::{self, KnownCall};
use crate::ir::*;
use crate::trace::{Context, Rule, facts};

/// Why a slot stays in memory: a rule, and the instruction that is in the way.
pub type Obstacle = (&'static Rule, Inst);

/// Defines rules about a slot, whose culprit is the instruction that is in the way.
macro_rules! obstacles {
    ($($constant:ident $name:literal $why:literal)*) => {$(
        pub static $constant: Rule = Rule { name: $name, facts: "slot culprit advice", title: "{slot} stays in memory", why: $why };
    )*};
}
pub(crate) use obstacles;

obstacles! {
    NOT_IN_ENTRY "not-in-entry"
    "{slot} is not allocated in the entry block, so it may be a new slot each time. Move the alloca there."
    SEVERAL_ELEMENTS "several-elements"
    "{slot} allocates a run of elements, and a register holds only one value."
    SPECIAL_SLOT "special-slot"
    "The calling convention needs {slot} to be in memory."
    VOLATILE "volatile"
    "{slot} is accessed as volatile, by {culprit}, and such an access must really happen."
    OTHER_TYPE "other-type"
    "{slot} is accessed as another type than its own, by {culprit}. Run sroa, which can convert between them."
    ADDRESS_STORED "address-stored"
    "The address of {slot} is saved by {culprit}, so other code may reach it, and a register has no address."
    ADDRESS_PASSED "address-passed"
    "The address of {slot} is passed to {culprit}, and a register has no address.{advice}"
    COPIED "copied"
    "{slot} is copied or filled as bytes, by {culprit}. Run sroa, which turns that into loads and stores."
    PART_ACCESSED "part-accessed"
    "{culprit} points to a part of {slot}, and mem2reg takes only whole variables. Run sroa, which splits them."
    INDEXED "indexed"
    "{culprit} picks a part of {slot} with an index that is known only at run time, and registers cannot be indexed."
    ADDRESS_USED "address-used"
    "The address of {slot} is needed by {culprit}, and a register has no address."
}

/// Whether the obstacle's reason advises `sroa`.
pub fn is_for_sroa((rule, _): Obstacle) -> bool {
    [&OTHER_TYPE, &COPIED, &PART_ACCESSED]
        .iter()
        .any(|it| it.name == rule.name)
}

/// Whether a slot is a variable in the textbook's sense: it is only ever loaded and stored whole.
pub fn is_promotable(function: Body, slot: Inst) -> bool {
    obstacle(function, slot).is_none()
}

pub fn report(cx: &mut Context, slot: Inst, (rule, culprit): Obstacle) {
    if rule.name != ADDRESS_PASSED.name {
        return cx.missed(rule, facts![slot, culprit]);
    }
    let has_body = |callee| cx.module().body(callee).is_some() && callee != cx.global();
    let advice = match cx.callee(culprit).is_some_and(has_body) {
        true => " Inlining the call may help.",
        false => "",
    };
    // A sentence about passing an address reads best with the callee, and not the call.
    cx.missed(rule, facts![slot, cx.called_value(culprit), advice]);
}

/// Whether the slot is an ordinary one, made once for each call of its function.
pub fn check_placement(function: &Function, slot: Inst) -> Result<(), Obstacle> {
    if Some(function.block_of(slot)) != function.entry() {
        return Err((&NOT_IN_ENTRY, slot));
    }
    if !function.flags(slot).is_empty() {
        return Err((&SPECIAL_SLOT, slot));
    }
    Ok(())
}

pub fn obstacle(function: Body, slot: Inst) -> Option<Obstacle> {
    let Op::Alloca(ty, _) = function.op(slot) else {
        return Some((&ADDRESS_USED, slot));
    };
    if function.pool().as_int(function.operand(slot, 0)) != Some(1) {
        return Some((&SEVERAL_ELEMENTS, slot));
    }
    if let Err(obstacle) = check_placement(&function, slot) {
        return Some(obstacle);
    }
    function.uses(slot).find_map(|operand| {
        let rule = obstacle_in_use(function, operand, ty)?;
        Some((rule, function.user(operand)))
    })
}

fn obstacle_in_use(function: Body, operand: Use, ty: Type) -> Option<&'static Rule> {
    let user = function.user(operand);
    let is_marker = |inst: Inst| effects::is_lifetime_marker(function, inst);
    if let Some(access) = LoadOrStore::through(&function, operand) {
        let other_type = (access.ty != ty).then_some(&OTHER_TYPE);
        return access.is_volatile.then_some(&VOLATILE).or(other_type);
    }
    match function.op(user) {
        Op::Store(_) => Some(&ADDRESS_STORED),
        // With typed pointers, a lifetime marker takes the slot through a cast.
        Op::Gep(_) | Op::Cast(CastOp::BitCast) if function.users(user).all(is_marker) => None,
        Op::Cast(CastOp::BitCast) => Some(&OTHER_TYPE),
        Op::Gep(_) => match Address::of(&function, user.into()).constant_offset() {
            Some(_) => Some(&PART_ACCESSED),
            None => Some(&INDEXED),
        },
        Op::Call(_) | Op::Invoke(_) => match effects::known_call(function, user) {
            Some(KnownCall::LifetimeStart | KnownCall::LifetimeEnd) => None,
            Some(KnownCall::Copy | KnownCall::Fill) => Some(&COPIED),
            _ => Some(&ADDRESS_PASSED),
        },
        _ => Some(&ADDRESS_USED),
    }
}
