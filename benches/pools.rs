//! Programs with pools, beside the same programs with `malloc`. Clang compiles both.

pub mod support;

use std::path::PathBuf;

use support::native::link;
use support::programs::{Program, UNOPTIMIZED, after_passes, count_lines, programs_in};
use support::{ratio, report, report_mean};

/// These mix their structures on the heap on purpose, so they show the best case.
const WRITTEN_FOR_POOLS: &[&str] = &["graph", "hash_table", "tree", "two_lists", "visitor"];

fn main() {
    let (mut favoured, mut others) = (Vec::new(), Vec::new());
    for program in programs_in("programs") {
        let Some(versions) = pooled_and_plain(&program) else {
            continue;
        };
        let times = program.race(7, program.scale(), versions.map(|ir| link(&[ir])));
        report(&format!("{}, run time", program.name), times, "malloc");
        if WRITTEN_FOR_POOLS.contains(&program.name.as_str()) {
            favoured.push(ratio(times));
        } else {
            others.push(ratio(times));
        }
    }
    report_mean("run time, programs written for pools", &favoured);
    report_mean("run time, other programs that get a pool", &others);

    // These end too soon to be timed.
    for program in programs_in("large") {
        pooled_and_plain(&program);
    }
}

/// Prints how many pools the program gets. Gives its IR with and without them, if it gets any.
fn pooled_and_plain(program: &Program) -> Option<[PathBuf; 2]> {
    let plain = after_passes(&program.ir(UNOPTIMIZED), "mem2reg", "plain");
    let pooled = after_passes(&plain, "poolalloc", "pooled");
    let pools = count_lines(&pooled, |line| line.contains("call void @poolinit("));
    println!("{}, pools: {pools}", program.name);
    (pools > 0).then_some([pooled, plain])
}
