//! The command on Duktape, beside LLVM's `opt`.

mod support;

use std::process::Command;

use support::{best_of, duktape, report, time};

const SCALAR_PASSES: &str = "sroa,early-cse,instcombine,simplifycfg,sccp,gvn,adce,simplifycfg";

fn main() {
    for (what, passes) in [
        ("read, verify and print", "verify"),
        ("the scalar passes", SCALAR_PASSES),
    ] {
        let mut ours = Command::new(env!("CARGO_BIN_EXE_passwalk"));
        ours.args(["opt", "-S", "-passes", passes]).arg(duktape());
        let mut llvm = Command::new("opt-19");
        let llvm_passes = passes.replace("instcombine", "instcombine<no-verify-fixpoint>");
        llvm.args(["-S", "-passes", &llvm_passes]).arg(duktape());
        report(
            &format!("Duktape, {what}"),
            best_of(5, || time(&mut ours), || time(&mut llvm)),
            "opt 19",
        );
    }
}
