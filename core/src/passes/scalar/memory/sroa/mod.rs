//! Scalar replacement of aggregates: split a struct or an array into variables, and promote those.
//!
//! ```text
//! %p = alloca { i32, float }               %p.at0 = alloca i32
//! call @llvm.memset(%p, 0, 8)              %p.at4 = alloca float
//! %y = getelementptr i8, %p, i64 4   =>    store i32 0, ptr %p.at0       =>   use(0.0)
//! %v = load float, ptr %y                  store float 0.0, ptr %p.at4
//! use(%v)                                  use(load float, ptr %p.at4)
//! ```
//!
//! It goes by the bytes that are accessed, not by the declared type, so unions and casts are no
//! obstacle. [`accesses`] lists the bytes that each instruction touches, [`parts`] decides where to
//! cut, and [`rewrite`] points each access at the new slots.
//!
//! Needs a slot that is accessed only at constant offsets. Leaves the CFG as it is.

mod accesses;
mod parts;
mod rewrite;

use std::collections::VecDeque;

use rustc_hash::FxHashSet;

use super::mem2reg::obstacles::{self, Obstacle};
use super::mem2reg::{Promoter, allocas, is_promotable};
use crate::ir::*;
use crate::trace::Context;

pub fn run(cx: &mut Context) {
    let mut promoter = Promoter::default();
    let mut slots = allocas(cx);
    // Promoting a slot that held another's address may free that other one, so go round again.
    loop {
        let promoted_any = promoter.promote_all(cx, &mut slots);
        if !split_all(cx, &mut slots) && !promoted_any {
            break;
        }
    }
    for slot in slots {
        if let Some(obstacle) = obstacle(cx, slot) {
            obstacles::report(cx, slot, obstacle);
        }
    }
}

/// What keeps a slot from being split.
pub fn obstacle(cx: &Context, slot: Inst) -> Option<Obstacle> {
    plan(cx, slot).err()
}

fn plan(cx: &Context, slot: Inst) -> Result<(accesses::Uses, Vec<parts::Part>), Obstacle> {
    let uses = accesses::Uses::of(cx.body(), slot)?;
    let parts = parts::choose(cx.body(), slot, &uses.accesses)?;
    Ok((uses, parts))
}

/// Replaces each slot that can be split with its parts. Gives whether there was any.
fn split_all(cx: &mut Context, slots: &mut Vec<Inst>) -> bool {
    let mut pending: VecDeque<Inst> = slots.iter().copied().collect();
    let mut is_pending: FxHashSet<Inst> = slots.iter().copied().collect();
    let mut split_any = false;
    while let Some(slot) = pending.pop_front() {
        is_pending.remove(&slot);
        if is_promotable(cx.body(), slot) {
            continue;
        }
        let Ok((uses, parts)) = plan(cx, slot) else {
            continue;
        };
        // Splitting a copy tells the slot at its other end where it could be cut.
        let partners = uses.copy_partners(cx);
        if let Some(new_slots) = rewrite::split(cx, slot, &uses, &parts) {
            split_any = true;
            slots.extend(new_slots);
            pending.extend(
                partners
                    .into_iter()
                    .filter(|&other| is_pending.insert(other)),
            );
        }
    }
    slots.retain(|&slot| cx.contains(slot));
    split_any
}
