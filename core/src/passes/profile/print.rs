//! Lists the profiles for people to read.
//!
//! ```text
//! @main: called 1 time
//!   %loop: 1001
//!     -> %body: 1000 (99.9%)
//!     -> %done: 1 (0.1%)
//! ```

use super::places::{Kind, profiled_functions};
use super::{DUMP_OUTPUT, load};
use crate::ir::{Complaint, Function, Global, Module};
use crate::trace::profiles::{FunctionProfile, Profile};
use crate::trace::{Context, Rule, facts};

static DISAGREE: Rule = Rule {
    name: "disagree",
    facts: "place",
    title: "list the two profiles apart",
    why: "The block profile and the edge profile disagree about {place}, so they are not of one run.",
};

pub fn run(cx: &mut Context) -> Result<(), Complaint> {
    for kind in [Kind::Blocks, Kind::Edges] {
        if cx
            .environment()
            .files
            .contains_key(load::file_name(cx, kind))
        {
            load::load(cx, kind)?;
        }
    }
    if cx.profiles().fullest().is_none() {
        let [blocks, edges] = [Kind::Blocks, Kind::Edges].map(|kind| load::file_name(cx, kind));
        return Err(Complaint::without_place(format!(
            "neither {blocks} nor {edges} is there; a program writes them when it is run after bb-profiler and edge-profiler"
        )));
    }
    let profiles = cx.profiles().clone();
    let (blocks, edges) = (profiles.blocks.as_deref(), profiles.edges.as_deref());
    let both = blocks.zip(edges);
    let text = match both.and_then(|(blocks, edges)| disagreement(cx.module(), blocks, edges)) {
        None => listings(cx.module(), &[edges, blocks]),
        Some((function, detail)) => {
            let remark = format!(
                "the block profile and the edge profile are not of one run, so they are listed apart: {detail}"
            );
            cx.missed(&DISAGREE, facts![function]);
            cx.print(&format!("warning: {remark}\n"));
            let [blocks, edges] = [blocks, edges].map(|it| listings(cx.module(), &[it]));
            format!(
                "Warning: {remark}.\n\nThe block profile\n\n{blocks}\nThe edge profile\n\n{edges}"
            )
        }
    };
    let name = DUMP_OUTPUT.value(cx.environment()).to_owned();
    cx.write_file(&name, text.into_bytes());
    Ok(())
}

/// The first function in which the two count some block differently, and how.
fn disagreement(module: &Module, blocks: &Profile, edges: &Profile) -> Option<(Global, String)> {
    profiled_functions(module).find_map(|(global, function)| {
        let (blocks, edges) = (blocks.of(module, global)?, edges.of(module, global)?);
        function.blocks().find_map(|block| {
            let (one, other) = (blocks.block_count(block)?, edges.block_count(block)?);
            (one != other).then(|| {
                let (block, function) = (function.spell(block), module.spell(global));
                (
                    global,
                    format!("they count {block} of {function} as {one} and as {other}"),
                )
            })
        })
    })
}

/// Each function's counts, from the first of the profiles that has them.
fn listings(module: &Module, profiles: &[Option<&Profile>]) -> String {
    let list = |(global, _)| {
        let mut profiles = profiles.iter().flatten();
        listing(
            module,
            global,
            profiles.find_map(|it| it.of(module, global)),
        )
    };
    Vec::from_iter(profiled_functions(module).map(list)).join("\n")
}

fn listing(module: &Module, global: Global, profile: Option<&FunctionProfile>) -> String {
    let (function, name) = (module.function(global), module.spell(global));
    let Some(profile) = profile else {
        return format!("{name}: no counts, since its CFG has changed\n");
    };
    let times = if profile.calls == 1 { "time" } else { "times" };
    let heading = format!("{name}: called {} {times}\n", profile.calls);
    heading + &block_lines(function, profile)
}

fn block_lines(function: &Function, profile: &FunctionProfile) -> String {
    let mut text = String::new();
    for block in function.blocks() {
        let count = profile.block_count(block).unwrap_or(0);
        text += &format!("  {}: {count}\n", function.spell(block));
        let weights = profile.edge_weights(block);
        let counts = profile.edge_counts(block).unwrap_or_default();
        for (slot, (target, count)) in function.successors(block).zip(counts).enumerate() {
            let weight = weights
                .as_ref()
                .map(|all| format!(" ({:.1}%)", 100.0 * all[slot]));
            let (target, weight) = (function.spell(target), weight.unwrap_or_default());
            text += &format!("    -> {target}: {count}{weight}\n");
        }
    }
    text
}
