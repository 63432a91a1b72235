//! `default<O3>` beside `clang -O2`, on loops as people write them. Both are for AVX2.

pub mod support;
#[path = "../tests/support/vectors.rs"]
mod vectors;

use std::path::Path;
use std::process::Command;

use support::native::{BackEnd, assemble, link};
use support::programs::{after_passes, programs_in};
use support::{best_of, output, passwalk, ratio, report, report_mean, scratch, time};
use vectors::has_vectors;

const FLAGS: &str = "-O2 -mavx2 -ffp-contract=off";
const CALLS: &str = "200000";
const ROUNDS: u32 = 5;

fn main() {
    let program = &programs_in("loops")[0];
    let plain = program.ir(&format!("{FLAGS} -Xclang -disable-llvm-passes"));
    let (ours, clangs) = (
        after_passes(&plain, "default<O3>", "ours"),
        scratch("clang.ll"),
    );
    let mut clang = Command::new("clang-22");
    clang
        .args(FLAGS.split(' '))
        .args(["-S", "-emit-llvm", "-o"]);
    output(clang.arg(&clangs).arg(&program.source));

    let mut whole = passwalk();
    whole.args(["asm", "-O3"]).arg(&program.source);
    let all_ours = link(&[assemble(&scratch("all-ours.s"), &mut whole)]);
    let [by_llc, mut peer] = [&ours, &clangs].map(|ir| BackEnd::Llvm.executable(ir));
    let checksums = output(&mut peer);
    let names: Vec<&str> = checksums
        .lines()
        .filter_map(|line| line.split(' ').next())
        .collect();
    let [by_us, by_clang] = [&ours, &clangs].map(|ir| count_vectorized(ir, &names));
    println!(
        "loops vectorized: {by_us} of {}, against {by_clang} for clang",
        names.len()
    );

    for (what, mut command) in [("through llc", by_llc), ("through our back end", all_ours)] {
        assert_eq!(output(&mut command), checksums, "{what}");
        let race = |&name: &&str| {
            let timed =
                |command: &Command| time(Command::new(command.get_program()).args([name, CALLS]));
            let times = best_of(ROUNDS, || timed(&command), || timed(&peer));
            report(&format!("{name} {what}"), times, "clang");
            ratio(times)
        };
        let ratios: Vec<f64> = names.iter().map(race).collect();
        report_mean(&format!("run time {what} against clang's"), &ratios);
    }
}

fn count_vectorized(ir: &Path, names: &[&str]) -> usize {
    let text = std::fs::read_to_string(ir).unwrap();
    names.iter().filter(|name| has_vectors(&text, name)).count()
}
