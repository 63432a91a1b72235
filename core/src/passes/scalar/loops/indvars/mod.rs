//! Induction variable simplification: what scalar evolution knows of a loop's counters, put to use.
//!
//! | Step | Before | After |
//! | --- | --- | --- |
//! | Decide a comparison | `i >= 0` in the loop | `true` |
//! | [Exit value](exit_values) | `i` after the loop | `n` |
//! | [Widen](widen) | `a[sext i]` | `a[i.wide]` |
//! | Merge equal phis | `i` and `j`, both `{0,+,1}` | `i` |
//!
//! Makes its own preheaders and exits. Otherwise leaves the CFG as it is.

mod exit_values;
mod widen;

use indexmap::IndexMap;
use rustc_hash::FxBuildHasher;

use super::{Visit, simplify};
use crate::analysis::evolution::{Evolution, Expr};
use crate::ir::*;
use crate::trace::{Context, Rule, facts};
use crate::transform::{edges, sweep};

static DECIDED: Rule = Rule {
    name: "decided",
    facts: "comparison truth left right",
    title: "{comparison} is {truth}",
    why: "It compares {left} with {right}, and in every iteration that gives {truth}.",
};

static EQUAL_PHIS: Rule = Rule {
    name: "equal-phis",
    facts: "phi twin",
    title: "replace {phi} with {twin}",
    why: "Both start at the same value, and each iteration does the same to them.",
};

static FOLLOWER: Rule = Rule {
    name: "own-increment",
    facts: "phi stride",
    title: "give {phi} an increment of its own",
    why: "{phi} takes its value from another counter, an iteration late. Adding {stride} gives the same, and then it can be widened or merged.",
};

/// A loop with one way in and one way back.
#[derive(Clone, Copy)]
struct Ends {
    preheader: Block,
    latch: Block,
}

pub fn run(cx: &mut Context) {
    simplify::run(cx);
    super::visit_each(cx, |cx, visit| {
        let preheader = super::require_preheader(cx, visit.current);
        if let Some((preheader, latch)) = preheader.zip(visit.current.latch(cx)) {
            let ends = Ends { preheader, latch };
            free_followers(cx, visit, ends);
            merge_equal_phis(cx, visit, ends);
            decide_comparisons(cx, visit, latch);
            exit_values::replace_all(cx, visit);
            widen::widen_all(cx, visit, ends);
            merge_equal_phis(cx, visit, ends);
        }
    });
}

fn free_followers(cx: &mut Context, visit: &Visit, ends: Ends) {
    let (evolution, current) = (visit.evolution(cx.body()), visit.current);
    let follower = |phi: Inst| {
        let next = edges::input(cx, phi, ends.latch).as_inst()?;
        cx.pool().int_bits(cx.type_of(phi))?;
        let stride = evolution
            .induction(phi, current)?
            .step
            .as_constant()
            .filter(|&it| it != 0 && !evolution.adds_to(phi, next.into()))?;
        let exact = evolution.affine(&evolution.exact(phi, true, current.header), current);
        let cannot_wrap = exact.is_some_and(|it| it.step.as_constant() == Some(stride));
        Some((phi, cx.pool().int(cx.type_of(phi), stride), cannot_wrap))
    };
    let found: Vec<_> = cx.phis(current.header).filter_map(follower).collect();
    for (phi, stride, cannot_wrap) in found {
        cx.step(&FOLLOWER, facts![phi, stride], |step| {
            let name = step.pool().derived_name(step.name(phi), ".next");
            let flags = if cannot_wrap {
                Flags::NSW
            } else {
                Flags::empty()
            };
            let builder = step
                .build(At::BeforeTerminator(ends.latch))
                .like(phi)
                .name(name);
            let next = builder.flags(flags).binary(BinaryOp::Add, phi, stride);
            edges::set_input(step, phi, ends.latch, next.into());
        });
    }
}

fn decide_comparisons(cx: &mut Context, visit: &Visit, latch: Block) {
    // Deciding that the loop goes round just once is for `loop-deletion`.
    let own_test = Branch::ending(cx, latch).map(|branch| branch.condition);
    let evolution = visit.evolution(cx.body());
    let decided = |inst: Inst| {
        let (Op::ICmp(predicate), &[left, right]) = (cx.op(inst), cx.operands(inst)) else {
            return None;
        };
        let is_counter = |value: Value| {
            let induction = value
                .as_inst()
                .and_then(|it| evolution.induction(it, visit.current));
            induction.is_some_and(|it| !it.step.is_zero())
        };
        (own_test != Some(inst.into()) && (is_counter(left) || is_counter(right))).then_some(())?;
        let block = cx.block_of(inst);
        let sides = [left, right].map(|it| evolution.exact(it, predicate.is_signed(), block));
        let holds = |predicate| always_holds(&evolution, predicate, &sides, block);
        let truth = holds(predicate);
        let shown = || {
            sides
                .each_ref()
                .map(|side| cx.pool().symbol(&evolution.show(side)))
        };
        (truth || holds(predicate.inverse())).then(|| (inst, cx.pool().bool(truth), shown()))
    };
    let found: Vec<_> = visit.own_insts(cx).filter_map(decided).collect();
    for (inst, truth, [left, right]) in found {
        cx.step(&DECIDED, facts![inst, truth, left, right], |step| {
            step.replace(inst, truth)
        });
    }
}

fn always_holds(
    evolution: &Evolution,
    predicate: IntPredicate,
    [left, right]: &[Expr; 2],
    at: Block,
) -> bool {
    use IntPredicate::*;
    let is_below = |low: &Expr, high, gap| evolution.is_at_most(&low.offset(gap), high, at);
    match predicate {
        Ult | Slt => is_below(left, right, 1),
        Ule | Sle => is_below(left, right, 0),
        Ugt | Sgt => is_below(right, left, 1),
        Uge | Sge => is_below(right, left, 0),
        Ne => is_below(left, right, 1) || is_below(right, left, 1),
        Eq => left == right,
    }
}

/// Two phis are equal if they start alike, and would go on alike if they were one. No formula is
/// needed for that, so it also finds those that have none.
fn merge_equal_phis(cx: &mut Context, visit: &Visit, ends: Ends) {
    let mut seen = IndexMap::<_, Inst, FxBuildHasher>::default();
    for phi in cx.phis(visit.current.header).collect::<Vec<_>>() {
        if !cx.contains(phi) {
            continue;
        }
        let next = edges::input(cx, phi, ends.latch);
        let update = next.as_inst().filter(|&it| is_plain_update(cx, it, phi));
        let course = update.map(|update| {
            let others = cx
                .operands(update)
                .iter()
                .map(|&it| (it != phi.into()).then_some(it));
            (cx.op(update), others.collect::<Vec<_>>())
        });
        let key = (edges::input(cx, phi, ends.preheader), course.ok_or(next));
        let twin = *seen.entry(key).or_insert(phi);
        if twin == phi || !cx.contains(twin) {
            continue;
        }
        cx.step(&EQUAL_PHIS, facts![phi, twin], |step| {
            // The one that stays may promise only what both did.
            step.set_flags(twin, step.flags(twin) & step.flags(phi));
            if let Some((update, kept)) = update.zip(edges::input(step, twin, ends.latch).as_inst())
            {
                step.set_flags(kept, step.flags(kept) & step.flags(update));
            }
            sweep::replace(step, phi, twin);
        });
    }
}

fn is_plain_update(function: &Function, inst: Inst, phi: Inst) -> bool {
    matches!(function.op(inst), Op::Binary(_) | Op::Gep(_))
        && function.operands(inst).contains(&phi.into())
}
