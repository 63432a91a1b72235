//! The command on large programs, beside LLVM's `opt` with the passes of the same names.

pub mod support;

use std::path::Path;
use std::process::Command;

use support::programs::{UNOPTIMIZED, after_llvm_passes, after_passes, count_lines, programs_in};
use support::{best_of, duktape, passwalk, report, scratch, time};

const SCALAR_PASSES: &str = "sroa,early-cse,instcombine,simplifycfg,sccp,gvn,adce,simplifycfg";

fn main() {
    for (what, passes) in [
        ("read, verify and print", "verify"),
        ("the scalar passes", SCALAR_PASSES),
    ] {
        let mut ours = passwalk();
        ours.args(["opt", "-S", "-passes", passes]).arg(duktape());
        let mut llvm = Command::new("opt-19");
        llvm.args(["-S", "-passes", &for_llvm(passes)])
            .arg(duktape());
        report(
            &format!("Duktape, {what}"),
            best_of(5, || time(&mut ours), || time(&mut llvm)),
            "opt 19",
        );
        let [ours, llvm] = [ours, llvm].map(|command| peak_mebibytes(&command));
        println!(
            "Duktape, {what}, peak memory: {ours:.0} MiB, against {llvm:.0} MiB: ratio {:.2}",
            ours / llvm
        );
    }
    for program in programs_in("large") {
        let ir = program.ir(UNOPTIMIZED);
        let ours = instructions(&after_passes(&ir, SCALAR_PASSES, "ours"));
        let llvm = instructions(&after_llvm_passes("opt-19", &ir, &for_llvm(SCALAR_PASSES)));
        println!(
            "{}, instructions left of {}: {ours}, against {llvm} for opt 19: ratio {:.2}",
            program.name,
            instructions(&ir),
            ours as f64 / llvm as f64
        );
    }
}

/// A plain `instcombine` in `opt` fails if one round leaves work for a second.
fn for_llvm(passes: &str) -> String {
    passes.replace("instcombine", "instcombine<no-verify-fixpoint>")
}

/// The most memory that the command holds at once, by GNU `time`.
fn peak_mebibytes(command: &Command) -> f64 {
    let file = scratch("peak.txt");
    let mut measured = Command::new("/usr/bin/time");
    measured.args(["-f", "%M", "-o"]).arg(&file);
    time(measured.arg(command.get_program()).args(command.get_args()));
    let kibibytes = std::fs::read_to_string(file).unwrap();
    kibibytes.trim().parse::<f64>().unwrap() / 1024.0
}

/// An instruction is indented by two spaces. The cases of a `switch` are indented by more.
fn instructions(ir: &Path) -> usize {
    count_lines(ir, |line| {
        line.strip_prefix("  ")
            .is_some_and(|rest| !rest.starts_with([' ', ']']))
    })
}
