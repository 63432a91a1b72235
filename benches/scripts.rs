//! The dead-code script of the docs on Duktape, beside the built-in pass that does such work.

pub mod support;

use support::{best_of, duktape, passwalk, report, scratch, time};

fn main() {
    let docs = include_str!("../docs/scripts.md");
    let mut blocks = docs
        .split("```python\n")
        .filter_map(|rest| rest.split("```").next());
    let script = blocks.find(|code| code.starts_with("# dead.py\n"));
    let file = scratch("dead.py");
    std::fs::write(&file, script.expect("the docs have it")).unwrap();
    let [mut ours, mut peer] = ["dead", "dce"].map(|pass| {
        let mut command = passwalk();
        command
            .args(["opt", "-S", "-passes", &format!("mem2reg,{pass}")])
            .arg(duktape());
        command
    });
    ours.arg(&file);
    let times = best_of(3, || time(&mut ours), || time(&mut peer));
    report("Duktape, mem2reg and dead.py", times, "dce");
}
