//! Programs with pools, beside the same programs with `malloc` and pooled by hand. Clang compiles
//! them all. For the large programs: how precise DSA is, and how many allocation sites get a pool.

pub mod support;

use std::path::{Path, PathBuf};

use support::native::link;
use support::programs::{Program, UNOPTIMIZED, after_passes, count_lines, programs_in};
use support::{by_hand, passwalk, ratio, report, report_mean};

const ROUNDS: u32 = 11;

fn main() {
    let (mut favoured, mut others) = (Vec::new(), Vec::new());
    for program in ["programs", "unfriendly"].into_iter().flat_map(programs_in) {
        let Some([pooled, plain]) = pooled_and_plain(&program) else {
            continue;
        };
        let race = |peer: PathBuf, name| {
            let versions = [pooled.clone(), peer].map(|ir| link(&[ir]));
            let times = program.race(ROUNDS, program.scale(), versions);
            report(&format!("{}, run time", program.name), times, name);
            ratio(times)
        };
        let against_malloc = race(plain, "malloc");
        match by_hand::pooled(&program) {
            Some(by_hand) => {
                race(in_registers(&by_hand), "pools by hand");
                favoured.push(against_malloc);
            }
            None => others.push(against_malloc),
        }
    }
    report_mean("run time, programs written for pools", &favoured);
    report_mean("run time, other programs that get a pool", &others);

    // These end too soon to be timed.
    for program in programs_in("large") {
        pooled_and_plain(&program);
        report_precision(&program.name, &in_registers(&program));
    }
}

fn in_registers(program: &Program) -> PathBuf {
    after_passes(&program.ir(UNOPTIMIZED), "mem2reg", "plain")
}

/// Prints how many pools the program gets. Gives its IR with and without them, if it gets any.
fn pooled_and_plain(program: &Program) -> Option<[PathBuf; 2]> {
    let plain = in_registers(program);
    let pooled = after_passes(&plain, "poolalloc", "pooled");
    let pools = count_lines(&pooled, |line| line.contains("call void @poolinit("));
    println!("{}, pools: {pools}", program.name);
    (pools > 0).then_some([pooled, plain])
}

fn report_precision(name: &str, ir: &Path) {
    let options = [
        "opt",
        "-passes=print<dsa>,poolalloc",
        "-stats",
        "-disable-output",
    ];
    let printed =
        String::from_utf8(passwalk().args(options).arg(ir).output().unwrap().stderr).unwrap();
    let count = |words: &str| -> f64 {
        let is_it = |line: &&str| line.contains(&format!("{words}:")) || line.ends_with(words);
        let mut words = printed
            .lines()
            .find(is_it)
            .unwrap_or("0")
            .split_whitespace();
        words.find_map(|word| word.parse().ok()).unwrap()
    };
    for (part, whole) in [
        ("not collapsed", "Loads and stores"),
        ("not collapsed, blurred or external", "Loads and stores"),
        ("allocation sites in pools", "allocation sites"),
    ] {
        let (some, all) = (count(part), count(whole));
        println!(
            "{name}, {part}: {some} of {all} ({:.0}%)",
            100.0 * some / all
        );
    }
}
