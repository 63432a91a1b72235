//! Our back end beside `llc -O2` on the same IR, and our whole compiler beside `clang -O2`.

pub mod support;

use support::native::{BackEnd, assemble, code_bytes, link};
use support::programs::{SCALAR, programs_in};
use support::{best_of, passwalk, ratio, report, report_mean, scratch, time};

const ROUNDS: u32 = 5;

fn main() {
    back_end_run_time();
    size_and_compile_time();
    whole_compiler_run_time();
}

fn back_end_run_time() {
    let mut ratios = Vec::new();
    for program in programs_in("programs") {
        let ir = program.ir(SCALAR);
        let builds = [BackEnd::Ours, BackEnd::Llvm].map(|back_end| back_end.executable(&ir));
        let times = program.race(ROUNDS, program.scale(), builds);
        report(&format!("{}, run time", program.name), times, "llc");
        ratios.push(ratio(times));
    }
    report_mean("run time, our back end against llc", &ratios);
}

fn size_and_compile_time() {
    for program in programs_in("large") {
        let (name, ir) = (&program.name, program.ir(SCALAR));
        let [ours, llvm] = [BackEnd::Ours, BackEnd::Llvm].map(|it| code_bytes(&it.object(&ir)));
        println!(
            "{name}, bytes of code: {ours}, against {llvm} for llc: ratio {:.2}",
            f64::from(ours) / f64::from(llvm)
        );
        let times = best_of(
            2,
            || time(&mut BackEnd::Ours.command(&ir)),
            || time(&mut BackEnd::Llvm.command(&ir)),
        );
        report(&format!("{name}, writing the assembly"), times, "llc");
    }
}

/// From C, with our front end and our passes too.
fn whole_compiler_run_time() {
    let mut ratios = Vec::new();
    for program in programs_in("programs") {
        let ours = assemble(
            &scratch(&format!("{}.whole.s", program.name)),
            passwalk().args(["asm", "-O2"]).arg(&program.source),
        );
        let clang = program.compile("-O2 -c", "clang.o");
        let times = program.race(ROUNDS, program.scale(), [link(&[ours]), link(&[clang])]);
        report(&format!("{}, run time", program.name), times, "clang -O2");
        ratios.push(ratio(times));
    }
    report_mean("run time, passwalk asm -O2 against clang -O2", &ratios);
}
