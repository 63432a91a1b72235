//! Drops each `poolfree` after which nothing is allocated from its pool.
//!
//! ```text
//! while (list) { next = list->next; poolfree(pool, list); list = next; }
//! pooldestroy(pool);
//! ```
//!
//! The pool's end gives all its memory back at once. What is left of such a loop often does
//! nothing, and other passes remove it.

use rustc_hash::FxHashSet;

use super::plan::{Kind, Plan};
use super::rewrite::Rewriter;
use super::routine::Routine;
use super::rules;
use crate::trace::{Context, facts};

pub fn drop_needless(cx: &mut Context, plan: &Plan, rewriter: &Rewriter) {
    let flow = &plan.flow;
    let all = || flow.needs.iter().enumerate();
    // Where the pool may be null the free is the C library's, and must stay. So it is for a large
    // object in a pool of many sizes.
    let without_pool = all()
        .filter(|&(index, need)| {
            need.may_get_null
                || !rewriter.is_pooled[index]
                || plan.kinds[index] == Some(Kind::AnySize)
        })
        .map(|(index, _)| index);
    let untimely: FxHashSet<_> = plan
        .untimely
        .iter()
        .map(|&it| flow.needs[it].node)
        .collect();
    let at_any_time = all().filter(|(_, need)| untimely.contains(&need.node));
    let before_allocation = flow.links.iter().filter(|link| {
        let call = plan.calls.all[link.call].inst;
        flow.needs[link.caller].before_allocation.contains(&call)
    });
    let must_free = without_pool
        .chain(at_any_time.map(|(index, _)| index))
        .chain(before_allocation.map(|link| link.callee));
    let must_free: FxHashSet<usize> = flow.below(must_free).into_iter().collect();

    for (_, need) in all().filter(|(index, _)| !must_free.contains(index)) {
        for &(inst, routine) in &need.sites {
            if routine == Routine::Free && !need.before_allocation.contains(&inst) {
                cx.focus_on(rewriter.current(need.function));
                let inst = rewriter.current_site(need.function, inst);
                cx.step(&rules::DROP_FREE, facts![inst], |step| step.erase(inst));
            }
        }
    }
}
