//! Promotion of memory to registers: keep a local variable in SSA values, not in a stack slot.
//!
//! ```text
//! entry:
//!   %x = alloca i32
//!   store i32 0, ptr %x                  entry:
//!   br i1 %c, label %then, label %end      br i1 %c, label %then, label %end
//! then:                              =>  then:
//!   store i32 1, ptr %x                    br label %end
//!   br label %end                        end:
//! end:                                     %x.0 = phi i32 [ 0, %entry ], [ 1, %then ]
//!   %v = load i32, ptr %x                  ret i32 %x.0
//!   ret i32 %v
//! ```
//!
//! This is the construction of Cytron and others, one variable at a time. First [`plan`] finds where
//! phis go and what each load will see. Then [`rewrite`] places the phis and renames.
//!
//! Needs a slot that is only loaded and stored whole. Leaves the CFG as it is.

pub(super) mod obstacles;
mod plan;
mod rewrite;

pub use obstacles::is_promotable;
pub(super) use rewrite::remove_needless_phis;

use crate::ir::*;
use crate::trace::Context;

pub fn run(cx: &mut Context) {
    let mut promoter = Promoter::default();
    let mut slots = allocas(cx);
    // Promoting a slot that held another's address may free that other one, so go round again.
    while promoter.promote_all(cx, &mut slots) {}
    for slot in slots {
        if let Some(obstacle) = obstacles::obstacle(cx.module(), cx, slot) {
            obstacles::report(cx, slot, obstacle);
        }
    }
}

pub(super) fn allocas(function: &Function) -> Vec<Inst> {
    let is_alloca = |&inst: &Inst| matches!(function.op(inst), Op::Alloca(..));
    function.all_insts().filter(is_alloca).collect()
}

/// Promotes slots of one function. Between two promotions no load or store may move.
#[derive(Default)]
pub struct Promoter {
    positions: plan::Positions,
}

impl Promoter {
    /// Takes the promotable slots off the list, with a step for each. Gives whether there was any.
    pub fn promote_all(&mut self, cx: &mut Context, slots: &mut Vec<Inst>) -> bool {
        let count = slots.len();
        slots.retain(|&slot| {
            let stays = !is_promotable(cx.module(), cx, slot);
            if !stays {
                let plan = plan::Plan::new(cx, slot, &mut self.positions);
                rewrite::carry_out(cx, &plan);
            }
            stays
        });
        slots.len() < count
    }
}
