//! Writes the loaded counts into the IR, where LLVM and later passes find them.
//!
//! ```text
//! define void @f() {                      define void @f() !prof !{!"function_entry_count", i64 1} {
//!   br i1 %c, label %a, label %b    =>      br i1 %c, label %a, label %b, !prof !{!"branch_weights", i32 1000, i32 1}
//! ```
//!
//! The weights are the true counts, unless those do not fit in 32 bits. A branch that never ran has none.

use super::annotations::PROF;
use super::places::profiled_functions;
use crate::ir::*;
use crate::trace::profiles::FunctionProfile;
use crate::trace::{Context, Fact, Rule, Step, facts};
use crate::transform::branch_metadata;

static ANNOTATE: Rule = Rule {
    name: "annotate",
    facts: "function count",
    title: "annotate {function}",
    why: "The profile gives {function} an entry count of {count}, and a weight for each edge of each branch that ran.",
};

static WEIGH: Rule = Rule {
    name: "weigh",
    facts: "branch counts",
    title: "weigh {branch}",
    why: "The edges of {branch} were taken {counts..} times.",
};

static SCALE: Rule = Rule {
    name: "scale",
    facts: "branch divisor counts",
    title: "weigh {branch}",
    why: "The edges of {branch} were taken {counts..} times, and a weight has only 32 bits, so each is divided by {divisor}.",
};

static NEVER_RAN: Rule = Rule {
    name: "never-ran",
    facts: "branch",
    title: "drop the weights of {branch}",
    why: "In this profile {branch} never ran, so the weights that it had are not these.",
};

static STALE: Rule = Rule {
    name: "stale",
    facts: "function",
    title: "cannot annotate {function}",
    why: "The CFG of {function} is not the one that the profile was loaded for; annotate straight after loading.",
};

pub fn run(cx: &mut Context) -> Result<(), Complaint> {
    let Some(profile) = cx.profiles().fullest().cloned() else {
        let message = "no profile is loaded; put edge-profile-loader before it, or use profile-run";
        return Err(Complaint::without_place(message));
    };
    let functions = profiled_functions(cx.module()).map(|(global, _)| global);
    for global in functions.collect::<Vec<_>>() {
        cx.focus_on(global);
        let Some(counts) = profile.of(cx.module(), global) else {
            cx.missed(&STALE, facts![global]);
            continue;
        };
        cx.step(&ANNOTATE, facts![global, counts.calls], |step| {
            set_entry_count(step, counts.calls);
            for block in step.blocks().collect::<Vec<_>>() {
                weigh_branch(step, block, counts);
            }
        });
    }
    Ok(())
}

fn set_entry_count(step: &mut Step, calls: u64) {
    let pool = step.pool().clone();
    let node = pool.tuple([
        Meta::String(pool.symbol("function_entry_count")),
        Meta::Const(pool.int(Type::I64, calls.into())),
    ]);
    step.edit_header(step.global(), |header| {
        header.attachments = pool.with_attachment(header.attachments, PROF, Some(node));
    });
}

fn weigh_branch(step: &mut Step, block: Block, profile: &FunctionProfile) {
    let (Some(branch), Some(counts @ [_, _, ..])) =
        (step.terminator(block), profile.edge_counts(block))
    else {
        return;
    };
    if matches!(step.op(branch), Op::CatchSwitch { .. }) {
        return;
    }
    let largest = counts.iter().copied().max().unwrap_or(0);
    let divisor = largest.div_ceil(u32::MAX.into());
    let (rule, mut facts) = match divisor {
        0 if step.attachment(branch, PROF).is_none() => return,
        0 => (&NEVER_RAN, facts![branch].to_vec()),
        1 => (&WEIGH, facts![branch].to_vec()),
        _ => (&SCALE, facts![branch, divisor].to_vec()),
    };
    facts.extend(counts.iter().map(|&count| Fact::from(count)));
    step.sub_step(rule, &facts, |step| {
        branch_metadata::set_weights(step, branch, (largest > 0).then_some(counts));
    });
}
