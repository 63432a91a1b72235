//! What a spanning tree saves the edge profiler. The counts are the same on every machine.

pub mod support;

use std::path::Path;

use support::programs::{Program, UNOPTIMIZED, programs_in};
use support::{output, passwalk, scratch};

fn main() {
    let mut programs = programs_in("programs");
    programs.retain(|program| ["lalr", "vm"].contains(&program.name.as_str()));
    programs.extend(programs_in("large"));
    for program in programs {
        let ir = program.ir(UNOPTIMIZED);
        let all = counts(&program, &ir, "edge-profiler");
        let few = counts(&program, &ir, "edge-profiler<spanning-tree>");
        println!(
            "{}: {} counters and {} increments with the tree, against {} and {} on every edge",
            program.name,
            few.len(),
            few.iter().sum::<u64>(),
            all.len(),
            all.iter().sum::<u64>(),
        );
    }
}

/// The value of each counter after one run. An edge with no counter has `?` in the profile.
fn counts(program: &Program, ir: &Path, profiler: &str) -> Vec<u64> {
    let passes = format!("mem2reg,break-crit-edges,{profiler}");
    let mut run = passwalk();
    run.args(["run", "-passes", &passes]).arg(ir);
    output(run.stdin(program.stdin()).current_dir(scratch("")));

    let profile = std::fs::read_to_string(scratch("edge_info.prof")).unwrap();
    let count = |line: &str| match line.split(' ').collect::<Vec<_>>()[..] {
        ["entry" | "edge" | "leave", .., count] => count.parse().ok(),
        _ => None,
    };
    profile.lines().filter_map(count).collect()
}
