//! Loading a large dump and running all its passes, beside the time that `opt` took to write it.

pub mod support;

use std::fs::File;
use std::process::Command;

use support::programs::programs_in;
use support::{best_of, output, passwalk, report, scratch, time};

/// A program of `tests/`, more flags for clang, and how it is dumped.
#[rustfmt::skip]
const DUMPS: [(&str, &str, &str, &str); 3] = [
    ("programs", "lalr", "", "-print-changed -print-module-scope"),
    ("programs", "lalr", " -g", "-print-changed -print-module-scope"),
    ("programs", "lalr", "", "-print-after-all"),
];

fn main() {
    for (folder, name, flags, options) in DUMPS {
        let programs = programs_in(folder);
        let program = programs.iter().find(|it| it.name == name);
        let ir = (program.expect("it is among the tests"))
            .ir(&format!("-O2 -Xclang -disable-llvm-passes{flags}"));
        let dump = scratch("dump.txt");
        let write = || {
            let mut opt = Command::new("opt-22");
            opt.args(["-O2", "-disable-output"])
                .args(options.split(' '));
            time(opt.arg(&ir).stderr(File::create(&dump).unwrap()))
        };
        let load = || time(passwalk().args(["opt", "-disable-output"]).arg(&dump));
        let [peer, ours] = best_of(2, write, load);
        let megabytes = dump.metadata().unwrap().len() as f64 / 1e6;
        let stored = output(passwalk().args(["share", "--as-file"]).arg(&dump)).len() as f64 / 1e6;
        let what = format!("{name}{flags}, {options}, {megabytes:.0} MB stored in {stored:.1} MB");
        report(&what, [ours, peer], "opt to write it");
    }
}
