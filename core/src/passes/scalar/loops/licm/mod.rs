//! Loop-invariant code motion: compute once, before the loop, what every iteration would compute again.
//!
//! ```text
//! loop:                          preheader:
//!   %k = mul i32 %a, %b    =>      %k = mul i32 %a, %b
//!   use(%k)                      loop:
//!                                  use(%k)
//! ```
//!
//! An instruction is hoisted if its operands are invariant, nothing in the loop changes the memory
//! that it reads, and it either cannot fault or was sure to run anyway. Inner loops go first, so
//! code can climb several levels. Memory that a loop keeps updating is promoted to a register.
//!
//! Makes its own preheaders and exits. Otherwise leaves the CFG as it is.

mod addresses;
mod promote;
mod survey;

use survey::{Clobber, Survey};

use super::simplify;
use crate::analysis::alias::Location;
use crate::analysis::effects;
use crate::analysis::loops::Loops;
use crate::ir::*;
use crate::passes::scalar::calls::function_attrs;
use crate::trace::{Context, Rule, facts};
use crate::transform::speculate;

/// What stays true of an instruction that was sure to run in the first iteration anyway.
const LASTING_METADATA: &[&str] = &[
    "tbaa",
    "range",
    "nonnull",
    "noundef",
    "align",
    "fpmath",
    "invariant.load",
    "nontemporal",
];

/// A larger callee is not read just to give advice.
const MOST_EXAMINED: u32 = 500;

static HOIST: Rule = Rule {
    name: "hoist",
    facts: "inst header preheader safety",
    title: "hoist {inst} out of the loop at {header}",
    why: "The operands of {inst} do not change in the loop, and {safety}, so it can run once, in {preheader}.",
};

static HOIST_READ: Rule = Rule {
    name: "hoist-read",
    facts: "inst header preheader safety",
    title: "hoist {inst} out of the loop at {header}",
    why: "Nothing in the loop changes the operands of {inst} or the memory that it reads, and {safety}, so it can run once, in {preheader}.",
};

static CLOBBERED: Rule = Rule {
    name: "clobbered",
    facts: "inst header writer",
    title: "leave {inst} in the loop at {header}",
    why: "The operands of {inst} are invariant, but {writer} may write the memory that it reads.",
};

static CARRIED: Rule = Rule {
    name: "carried",
    facts: "inst header writer",
    title: "leave {inst} in the loop at {header}",
    why: "The address of {inst} is invariant, but {writer} writes into the same object. One iteration may read what an earlier one wrote: that is a loop-carried dependence.",
};

static VOLATILE: Rule = Rule {
    name: "volatile",
    facts: "load header",
    title: "leave {load} in the loop at {header}",
    why: "The address of {load} is invariant, but the load is volatile, so every iteration must really read the memory.",
};

static UNKNOWN_CALL: Rule = Rule {
    name: "unknown-call",
    facts: "call header callee advice",
    title: "leave {call} in the loop at {header}",
    why: "The arguments of {call} are invariant, but nothing says that {callee} only reads memory and always returns.{advice}",
};

static TOO_MANY_WRITES: Rule = Rule {
    name: "many-writes",
    facts: "inst header",
    title: "leave {inst} in the loop at {header}",
    why: "The loop writes memory in too many places to check each against {inst}.",
};

static BEHIND_TEST: Rule = Rule {
    name: "behind-test",
    facts: "inst header",
    title: "leave {inst} in the loop at {header}",
    why: "{inst} is invariant but may fault, and the loop may end before it runs even once. Run loop-rotate first.",
};

static CONDITIONAL: Rule = Rule {
    name: "conditional",
    facts: "inst header",
    title: "leave {inst} in the loop at {header}",
    why: "{inst} is invariant but may fault, and the first iteration is not sure to get that far.",
};

pub fn run(cx: &mut Context) {
    simplify::run(cx);
    let loops = cx.analysis::<Loops>();
    let dominators = cx.analysis::<Dominators>();
    let aliases = cx.aliases();
    let splits_addresses = cx.has_parameter("addresses");
    for current in loops.all().iter().rev() {
        let Some(preheader) = super::require_preheader(cx, current) else {
            continue;
        };
        let survey = Survey::new(cx, current, preheader, &dominators, &aliases);
        // What could not leave an inner loop cannot leave this one.
        let is_own = |&&block: &&Block| loops.depth(block) == current.depth;
        let own_blocks = current.blocks.iter().filter(is_own);
        let insts: Vec<Inst> = own_blocks.flat_map(|&block| cx.insts(block)).collect();
        let mut left = Vec::new();
        for inst in insts {
            if is_candidate(cx, &survey, inst) {
                left.extend(try_hoisting(cx, &survey, inst).err());
            } else {
                explain_effects(cx, &survey, inst);
                if splits_addresses {
                    addresses::split(cx, &survey, inst);
                }
            }
        }
        promote::promote_all(cx, &survey);
        // Promotion may have removed a load that could not be hoisted.
        for Blocked { rule, inst, by } in left {
            if cx.contains(inst) && cx.contains(by) {
                cx.missed(rule, facts![inst, current.header, by]);
            }
        }
    }
}

/// Whether all that it does is compute a result from invariant operands, and perhaps from memory.
fn is_candidate(cx: &Context, survey: &Survey, inst: Inst) -> bool {
    let is_invariant = |&operand: &Value| survey.current.is_invariant(cx, operand);
    !matches!(cx.op(inst), Op::Phi | Op::Alloca(..))
        && cx.operands(inst).iter().all(is_invariant)
        && effects::is_removable(cx.body(), inst)
        && cx.type_of(inst) != Type::TOKEN
        && effects::call_attr(cx.body(), inst, "convergent").is_none()
}

/// Says why a load or a call stays although its operands are invariant.
fn explain_effects(cx: &mut Context, survey: &Survey, inst: Inst) {
    let is_invariant = |&operand: &Value| survey.current.is_invariant(cx, operand);
    if !cx.operands(inst).iter().all(is_invariant) {
        return;
    }
    let header = survey.current.header;
    if Load::of(cx, inst).is_some_and(|load| load.is_volatile) {
        cx.missed(&VOLATILE, facts![inst, header]);
    } else if let Some(callee) = cx.callee(inst)
        && let Some(body) = cx.module().body(callee)
        && matches!(cx.op(inst), Op::Call(_))
        && !cx.is_unused(inst)
    {
        let is_curable = body.size() <= MOST_EXAMINED
            && function_attrs::would_prove_harmless(cx.module(), callee);
        let advice = if is_curable {
            " Run function-attrs, which proves that."
        } else {
            ""
        };
        cx.missed(&UNKNOWN_CALL, facts![inst, header, callee, advice]);
    }
}

/// Why an invariant instruction stays in its loop.
struct Blocked {
    rule: &'static Rule,
    inst: Inst,
    by: Inst,
}

fn try_hoisting(cx: &mut Context, survey: &Survey, inst: Inst) -> Result<(), Blocked> {
    let blocked = |rule, by| Err(Blocked { rule, inst, by });
    let reads = effects::of(cx.body(), inst).reads();
    match reads.then(|| survey.clobber(cx, inst)).flatten() {
        Some(Clobber::By(writer)) if shares_object(cx, inst, writer) => {
            return blocked(&CARRIED, writer);
        }
        Some(Clobber::By(writer)) => return blocked(&CLOBBERED, writer),
        Some(Clobber::Unchecked) => return blocked(&TOO_MANY_WRITES, inst),
        None => {}
    }
    let is_sure = survey.is_sure_to_run(inst);
    let safety = if effects::can_speculate(cx.body(), inst) {
        "it cannot fault"
    } else if is_sure {
        "the first iteration is sure to run it"
    } else if survey.rotation_would_help(cx, inst) {
        return blocked(&BEHIND_TEST, inst);
    } else {
        return blocked(&CONDITIONAL, inst);
    };
    let rule = if reads { &HOIST_READ } else { &HOIST };
    let facts = facts![inst, survey.current.header, survey.preheader, safety];
    cx.step(rule, facts, |step| {
        let place = At::BeforeTerminator(survey.preheader);
        if is_sure {
            step.move_inst(inst, place);
            speculate::keep_metadata(step, inst, LASTING_METADATA);
        } else {
            speculate::hoist(step, inst, place);
        }
    });
    Ok(())
}

/// Whether a load and a store both count from the same pointer.
fn shares_object(function: &Function, load: Inst, store: Inst) -> bool {
    let base = |inst| Some(Location::of(function, inst)?.address.base);
    base(load).is_some() && base(load) == base(store)
}
