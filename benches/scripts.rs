//! The scripts of the docs on Duktape, beside the built-in passes that do such work.

pub mod support;

use support::{best_of, duktape, passwalk, report, scratch, time};

fn main() {
    let docs = include_str!("../docs/scripts.md");
    for (name, builtin) in [("dead", "dce"), ("hoist", "licm")] {
        let mut blocks = docs
            .split("```python\n")
            .filter_map(|rest| rest.split("```").next());
        let script = blocks.find(|code| code.starts_with(&format!("# {name}.py\n")));
        let file = scratch(&format!("{name}.py"));
        std::fs::write(&file, script.expect("the docs have it")).unwrap();
        let [mut ours, mut peer] = [name, builtin].map(|pass| {
            let mut command = passwalk();
            command
                .args(["opt", "-S", "-passes", &format!("mem2reg,{pass}")])
                .arg(duktape());
            command
        });
        ours.arg(&file);
        let times = best_of(3, || time(&mut ours), || time(&mut peer));
        report(&format!("Duktape, mem2reg and {name}.py"), times, builtin);
    }
}
