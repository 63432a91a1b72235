//! Our SLP vectorizer beside LLVM's, on the same scalar IR. `llc` compiles every version for AVX2.

pub mod support;

use std::path::{Path, PathBuf};
use std::process::Command;

use support::native::{BackEnd, link};
use support::programs::{
    Program, SCALAR, after_llvm_passes, after_passes, count_lines, programs_in,
};
use support::{output, ratio, report, report_mean};

const CALLS: u32 = 20_000_000;
const ROUNDS: u32 = 5;

struct Versions {
    scalar: PathBuf,
    ours: PathBuf,
    llvm: PathBuf,
}

impl Versions {
    fn of(program: &Program) -> Self {
        let scalar = program.ir(&format!("{SCALAR} -mavx2 -mfma"));
        Self {
            ours: after_passes(&scalar, "sandbox-vectorizer", "ours"),
            llvm: after_llvm_passes("opt-22", &scalar, "slp-vectorizer"),
            scalar,
        }
    }
}

fn main() {
    kernels();
    libraries();
}

/// Small functions that were written to test an SLP vectorizer.
fn kernels() {
    let (mut by_us, mut by_llvm) = (0, 0);
    let (mut against_llvm, mut against_scalar) = (Vec::new(), Vec::new());
    let programs = programs_in("kernels");
    for program in &programs {
        let versions = Versions::of(program);
        // `main` stays scalar in every version, so that only the kernels differ.
        let rest = BackEnd::Llvm.object(&extract(&versions.scalar, &["--delete"], "rest.ll"));
        let [scalar, ours, llvm] = [versions.scalar, versions.ours, versions.llvm]
            .map(|ir| extract(&ir, &[], "kernel.ll"));
        by_us += usize::from(count_lines(&ours, is_vector_instruction) > 0);
        by_llvm += usize::from(count_lines(&llvm, is_vector_instruction) > 0);

        let build = |kernel: &Path| link(&[BackEnd::Llvm.object(kernel), rest.clone()]);
        let race = |peer: &Path| program.race(ROUNDS, CALLS, [build(&ours), build(peer)]);
        let times = race(&llvm);
        report(&program.name, times, "LLVM's vectorizer");
        against_llvm.push(ratio(times));
        against_scalar.push(ratio(race(&scalar)));
    }
    println!(
        "kernels vectorized: {by_us} of {}, against {by_llvm} for LLVM",
        programs.len()
    );
    report_mean("run time against LLVM's vectorizer", &against_llvm);
    report_mean("run time against scalar code", &against_scalar);
}

/// Code that was written with no thought of this vectorizer.
fn libraries() {
    for program in programs_in("large") {
        let Versions { scalar, ours, llvm } = Versions::of(&program);
        let [before, ours, llvm] =
            [scalar, ours, llvm].map(|ir| count_lines(&ir, is_vector_instruction));
        println!(
            "{}, vector instructions made: {}, against {} for LLVM",
            program.name,
            ours - before,
            llvm - before
        );
    }
}

/// A new file with only the function `kernel`, or, with `--delete`, with all the rest.
fn extract(ir: &Path, options: &[&str], suffix: &str) -> PathBuf {
    let file = ir.with_extension(suffix);
    let mut command = Command::new("llvm-extract-22");
    command.args(["-S", "--func=kernel"]).args(options);
    output(command.arg(ir).arg("-o").arg(&file));
    file
}

/// Whether the line is an instruction that names a type such as `<4 x i32>`.
fn is_vector_instruction(line: &str) -> bool {
    let starts_with_lanes = |rest: &str| {
        rest.split_once(" x ")
            .is_some_and(|(lanes, _)| lanes.parse::<u32>().is_ok())
    };
    line.starts_with("  ") && line.split('<').skip(1).any(starts_with_lanes)
}
