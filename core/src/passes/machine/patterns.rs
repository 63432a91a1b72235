//! Instruction selection as sub-steps: one for each pattern, with the tree of IR that it covers.
//!
//! ```text
//! %p = getelementptr i32, ptr %a, i64 %i
//! %x = load i32, ptr %p                     =>     add v1, dword ptr [v2+v3*4]
//! %t = add i32 %s, %x
//! ```

use std::fmt::Write;

use super::PATTERN;
use crate::machine::{Decision, MachineChange, Patterns, Selected};
use crate::trace::{Fact, Rule, Step, facts};

const MOST_NAMED: usize = 4;

static ALONE: Rule = Rule {
    name: PATTERN,
    facts: "root code count",
    title: "{root} becomes {code}",
    why: "This pattern covers only {root}, and takes {count} instructions: {code}.",
};

static TREE: Rule = Rule {
    name: PATTERN,
    facts: "root code count folded",
    title: "{root} becomes {code}",
    why: "This pattern covers {root} together with {folded..}, and does the work of them all in {count} instructions: {code}.",
};

pub fn explain(step: &mut Step, selected: &Selected) {
    let function = step.global();
    let patterns = Patterns::new(selected, step.module().function(function));
    let mut code = String::new();
    let describe = |root| {
        let (covered, count) = (patterns.covered(root), patterns.sites(root).len());
        code.clear();
        for (index, mnemonic) in patterns.mnemonics(root).take(MOST_NAMED).enumerate() {
            let _ = write!(code, "{}{mnemonic:?}", if index > 0 { ", " } else { "" });
        }
        code.make_ascii_lowercase();
        code += if count > MOST_NAMED { ", …" } else { "" };
        let mut facts = facts![root, step.pool().symbol(&code), count].to_vec();
        facts.extend(covered[1..].iter().map(|&inst| Fact::from(inst)));
        let rule = if covered.len() > 1 { &TREE } else { &ALONE };
        (root, rule, facts)
    };
    for (root, rule, facts) in Vec::from_iter(patterns.roots().map(describe)) {
        step.sub_step(rule, &facts, |step| {
            step.edit_machine_code(MachineChange::Decide(function, Some(Decision::Cover(root))));
        });
    }
}
