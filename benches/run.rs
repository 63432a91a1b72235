//! The interpreter, with all its checks, beside LLVM's, on the test programs that LLVM's can run.

pub mod support;

use std::fs;
use std::path::Path;
use std::process::{Command, Stdio};

/// The programs take a factor for how much work to do.
const SCALE: &str = "10";

fn main() {
    let programs = Path::new(env!("CARGO_MANIFEST_DIR")).join("tests/programs");
    let names = [
        "graph",
        "hash_table",
        "lalr",
        "sum",
        "tree",
        "two_lists",
        "visitor",
        "vm",
        "wc",
    ];
    let mut logarithms = 0.0;
    for name in names {
        let source = programs.join(name).with_extension("c");
        let ir = Path::new(env!("CARGO_TARGET_TMPDIR"))
            .join(name)
            .with_extension("ll");
        support::time(
            Command::new("clang-19")
                .args(["-w", "-S", "-emit-llvm", "-o"])
                .args([&ir, &source]),
        );
        let time = |program: &str, arguments: &[&str], separator: &[&str]| {
            let stdin =
                fs::File::open(source.with_extension("stdin")).map_or(Stdio::null(), Stdio::from);
            support::time(
                Command::new(program)
                    .args(arguments)
                    .arg(&ir)
                    .args(separator)
                    .arg(SCALE)
                    .stdin(stdin),
            )
        };
        let times = support::best_of(
            3,
            || time(env!("CARGO_BIN_EXE_passwalk"), &["run"], &["--"]),
            || time("lli-19", &["-force-interpreter"], &[]),
        );
        support::report(&format!("run {name}"), times, "lli -force-interpreter");
        logarithms += times[0].div_duration_f64(times[1]).ln();
    }
    println!(
        "run, geometric mean: ratio {:.3}",
        (logarithms / names.len() as f64).exp()
    );
}
