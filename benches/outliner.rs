//! The bytes that our outliner saves, beside LLVM's, and the run time that it costs.
//!
//! Each outliner works on its own back end's code. Larger code has more to save, so the sizes at
//! the end say more than the shares that were saved.

pub mod support;

use support::native::{BackEnd, code_bytes};
use support::programs::{Program, SCALAR, programs_in};
use support::{ratio, report, report_mean};

fn main() {
    for program in programs_in("large") {
        sizes(&program);
    }
    let mut ratios = Vec::new();
    for program in programs_in("programs") {
        let ir = program.ir(SCALAR);
        let builds = [BackEnd::OursOutlining, BackEnd::Ours].map(|it| it.executable(&ir));
        let times = program.race(5, program.scale(), builds);
        report(&format!("{}, outlined", program.name), times, "plain code");
        ratios.push(ratio(times));
    }
    report_mean("run time, outlined with no profile against plain", &ratios);
}

fn sizes(program: &Program) {
    let (name, ir) = (&program.name, program.ir(SCALAR));
    let outline = |whose: &str, back_ends: [BackEnd; 2]| {
        let [before, after] = back_ends.map(|it| f64::from(code_bytes(&it.object(&ir))));
        let saved = 100.0 * (1.0 - after / before);
        println!("{name}, {whose} outliner: {before} bytes to {after}, {saved:.1}% saved");
        [before, after]
    };
    let ours = outline("our", [BackEnd::Ours, BackEnd::OursOutlining]);
    let llvm = outline("LLVM's", [BackEnd::Llvm, BackEnd::LlvmOutlining]);
    println!(
        "{name}, our size against LLVM's: ratio {:.2} before, {:.2} after",
        ours[0] / llvm[0],
        ours[1] / llvm[1]
    );
    let smallest = code_bytes(&program.compile("-Oz -c", "small.o"));
    println!("{name}, clang -Oz: {smallest} bytes");
}
