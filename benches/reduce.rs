//! How long it takes to reduce a program of 500 lines on which a pass is wrong.

pub mod support;

use support::{passwalk, time};

fn main() {
    let program = concat!(env!("CARGO_MANIFEST_DIR"), "/tests/reduce/large.c");
    let mut command = passwalk();
    command.args(["reduce", program, "-o", "-"]);
    command.arg("-passes=mem2reg,instcombine,simplifycfg,wrong-swap-phi,default<O2>");
    let taken = time(&mut command);
    println!("Reducing 500 lines of C with a wrong pass: {taken:.1?}");
}
