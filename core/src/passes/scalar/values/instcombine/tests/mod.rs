//! Walks the table, and checks every rule against what the operations are defined to compute.
//!
//! `RULE_TESTS=add-zero,fold` checks only the rules of those names.

mod examples;

use rustc_hash::FxHashSet;

use super::pattern::trial::{self, Verdict};
use super::table::{self, WrittenRule};

/// The fault in a rule, if it has one.
fn check(entry: &'static WrittenRule) -> Result<(), String> {
    for line in entry.lines {
        let checked = match &entry.code {
            None => check_pattern(line),
            Some(code) => examples::check(code, line),
        };
        checked.map_err(|fault| format!("{}: {line}\n    {fault}", entry.name))?;
    }
    Ok(())
}

fn check_pattern(line: &str) -> Result<(), String> {
    let patterns = table::patterns_of(line);
    // Each use of `undef` may see another value, so a rule must not use a value more often than before.
    for pattern in &patterns {
        for (variable, name) in pattern.variables().filter(|it| !it.0.is_constant) {
            let before = pattern.left.uses_of(variable);
            if before > 0
                && pattern
                    .right
                    .as_ref()
                    .is_some_and(|it| it.uses_of(variable) > before)
            {
                return Err(format!("is wrong where {name} is undef"));
            }
        }
    }
    match trial::of(&patterns) {
        Verdict::Right => Ok(()),
        verdict => Err(format!("{verdict:?}")),
    }
}

#[test]
fn every_rule_fires_and_keeps_the_meaning() {
    let only = std::env::var("RULE_TESTS").ok();
    let is_chosen = |name| {
        only.as_ref()
            .is_none_or(|names| names.split(',').any(|chosen| chosen == name))
    };
    let chosen: Vec<&WrittenRule> = table::entries()
        .filter(|entry| is_chosen(entry.name))
        .collect();
    assert!(!chosen.is_empty(), "RULE_TESTS names no rule");
    let faults: Vec<String> = chosen
        .into_iter()
        .filter_map(|entry| check(entry).err())
        .collect();
    assert!(faults.is_empty(), "{}", faults.join("\n"));
}

#[test]
fn the_check_finds_wrong_rules() {
    let wrong = [
        ("(sdiv x C) if (pow2 C) => (ashr x (log2 C))", "gives"),
        ("(select c x false) => (and c x)", "gives"),
        ("(mul x C) if (pow2 C) => (shl.nsw? x (log2 C))", "gives"),
        ("(sext x) if (nonzero x) => (zext x)", "gives"),
        ("(fadd x 0.0) => x", "gives"),
        ("(shl x 1) => (add x x)", "undef"),
        ("(add x C) if (ult C 0) => x", "Never"),
    ];
    for (line, complaint) in wrong {
        let fault = check_pattern(line).expect_err(line);
        assert!(fault.contains(complaint), "{line}: {fault}");
    }
}

#[test]
fn names_are_unique_and_reasons_mention_only_what_is_matched() {
    let mut names = FxHashSet::default();
    for entry in table::entries() {
        assert!(names.insert(entry.name), "{} comes twice", entry.name);
        if entry.code.is_some() {
            continue;
        }
        let texts = [entry.title, entry.why].into_iter();
        let mentioned: Vec<&str> = texts
            .flat_map(|text| text.split(['{', '}']).skip(1).step_by(2))
            .collect();
        for pattern in entry.lines.iter().copied().flat_map(table::patterns_of) {
            for name in &mentioned {
                assert!(
                    pattern.variable(name).is_some(),
                    "{} mentions {name}",
                    entry.name
                );
            }
        }
    }
}
