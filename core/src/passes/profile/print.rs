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
use crate::trace::Context;
use crate::trace::profiles::{FunctionProfile, Profiles};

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
    let listings: Vec<String> = profiled_functions(cx.module())
        .map(|(global, _)| listing(cx.module(), global, cx.profiles()))
        .collect();
    let name = DUMP_OUTPUT.value(cx.environment()).to_owned();
    cx.write_file(&name, listings.join("\n").into_bytes());
    Ok(())
}

/// The two files may come from different runs, so each gives the counts that it measured.
fn listing(module: &Module, global: Global, profiles: &Profiles) -> String {
    let [of_blocks, of_edges] = [&profiles.blocks, &profiles.edges]
        .map(|profile| profile.as_ref().and_then(|it| it.of(module, global)));
    let (function, name) = (module.function(global), module.spell(global));
    let Some(of_blocks) = of_blocks.or(of_edges) else {
        return format!("{name}: no counts, since its CFG has changed\n");
    };
    let times = if of_blocks.calls == 1 {
        "time"
    } else {
        "times"
    };
    let heading = format!("{name}: called {} {times}\n", of_blocks.calls);
    heading + &block_lines(function, of_blocks, of_edges.unwrap_or(of_blocks))
}

fn block_lines(
    function: &Function,
    of_blocks: &FunctionProfile,
    of_edges: &FunctionProfile,
) -> String {
    let mut text = String::new();
    for block in function.blocks() {
        let count = of_blocks.block_count(block).unwrap_or(0);
        text += &format!("  {}: {count}\n", function.spell(block));
        let weights = of_edges.edge_weights(block);
        let counts = of_edges.edge_counts(block).unwrap_or_default();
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
