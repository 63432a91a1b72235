//! The sandbox vectorizer: do several like operations, side by side, as one on vectors.
//!
//! ```text
//! %x0 = add i32 %b0, %c0
//! %x1 = add i32 %b1, %c1        =>    %x = add <2 x i32> %b, %c
//! store i32 %x0, ptr %a0              store <2 x i32> %x, ptr %a0
//! store i32 %x1, ptr %a1
//! ```
//!
//! This is superword-level parallelism (SLP), found bottom-up from a seed such as adjacent stores.
//! There is no plan on the side. The real IR is transformed inside a checkpoint, the result is
//! costed, and then it is accepted or rolled back.
//!
//! The work is done by sub-passes, which [`pipeline`] runs on one [`region`] after another. One
//! region is one top-level step. Leaves the CFG as it is.

mod bottom_up;
pub mod chain;
mod combiner;
mod dependencies;
mod lanes;
mod lanewise;
pub mod loops;
mod narrowing;
mod pack_reuse;
mod pipeline;
pub mod processor;
mod ranges;
mod region;
pub mod report;
mod sandbox;
mod scheduler;
mod seeds;
mod shuffle_folding;
mod tags;
#[cfg(test)]
mod tests;
mod transaction;

use sandbox::{Sandbox, Settings};

use crate::ir::Complaint;
use crate::passes::{Builtin, PassOption, rare_pass};
use crate::trace::Context;

pub const PASSES: &[Builtin] = &[rare_pass!(SLP), rare_pass!(LOOPS)];

const SLP: Builtin = Builtin::function(
    NAME,
    run,
    "Turns like operations on adjacent memory into vector operations, where that pays",
)
.with_parameters(&["dsa", "andersen", "steensgaard"])
.with_options(&[SUB_PASSES, REGISTER_BITS, THRESHOLD]);

const LOOPS: Builtin = Builtin::function(
    loops::NAME,
    loops::run,
    "Tries doing several iterations of a loop at once, at each width, and keeps the best",
)
.with_parameters(&["dsa", "andersen", "steensgaard"]);

/// Describes a seed, with the facts of its region's step.
pub const SEED_WORDS: &str = "{count} {noun} at {subject}";

pub const NAME: &str = "sandbox-vectorizer";

pub const SUB_PASSES: PassOption = PassOption {
    name: "sbvec-passes",
    default: "seed-collection<tr-save,bottom-up-vec,pack-reuse,shuffle-folding,narrow-lanes,tr-accept-or-revert,forget-region>",
    is_input_file: false,
};

/// 0 leaves it to the target.
const REGISTER_BITS: PassOption = PassOption {
    name: "sbvec-vec-reg-bits",
    default: "0",
    is_input_file: false,
};

/// How much more than this a region must save.
const THRESHOLD: PassOption = PassOption {
    name: "sbvec-cost-threshold",
    default: "0",
    is_input_file: false,
};

pub fn run(cx: &mut Context) {
    if let Err(message) = try_run(cx) {
        cx.fail(Complaint::without_place(message));
    }
}

fn try_run(cx: &mut Context) -> Result<(), String> {
    let environment = cx.environment();
    let stages = pipeline::parse(SUB_PASSES.value(environment))
        .map_err(|cause| format!("-sbvec-passes: {cause}"))?;
    let register_bits: u32 = REGISTER_BITS.number(environment)?;
    if register_bits != 0
        && !(register_bits.is_power_of_two() && (16..=2048).contains(&register_bits))
    {
        return Err(format!(
            "-sbvec-vec-reg-bits takes a power of two from 16 to 2048, not {register_bits}"
        ));
    }
    let threshold = THRESHOLD.number::<i32>(environment)?.into();
    let Some(target) = processor::target_for(cx) else {
        return Ok(());
    };
    let settings = Settings {
        target,
        register_bits: (register_bits != 0).then_some(register_bits),
        threshold,
    };
    let mut sandbox = Sandbox::new(cx, settings);
    for stage in &stages {
        stage.run(cx, &mut sandbox);
    }
    Ok(())
}
