//! The interpreter, with all its checks, beside LLVM's interpreter and beside native code.

pub mod support;

use std::process::Command;

use support::native::BackEnd;
use support::programs::programs_in;
use support::{passwalk, ratio, report, report_mean};

/// LLVM's interpreter cannot run these.
const BEYOND_LLI: &[&str] = &["matmul", "nbody", "sort"];
/// How much work the programs do for LLVM's interpreter, which is slow.
const LLI_SCALE: u32 = 10;

fn main() {
    let (mut against_lli, mut against_native) = (Vec::new(), Vec::new());
    for program in programs_in("programs") {
        let (what, ir) = (format!("run {}", program.name), program.ir("-O0"));
        let ours = || {
            let mut command = passwalk();
            command.arg("run").arg(&ir).arg("--");
            command
        };
        if !BEYOND_LLI.contains(&program.name.as_str()) {
            let mut lli = Command::new("lli-19");
            lli.arg("-force-interpreter").arg(&ir);
            let times = program.race(2, LLI_SCALE, [ours(), lli]);
            report(&what, times, "lli -force-interpreter");
            against_lli.push(ratio(times));
        }
        let native = BackEnd::Llvm.executable(&ir);
        let times = program.race(3, program.scale() / 10, [ours(), native]);
        report(&what, times, "native code");
        against_native.push(ratio(times));
    }
    report_mean("run, against lli -force-interpreter", &against_lli);
    report_mean("run, against native code from the same IR", &against_native);
}
