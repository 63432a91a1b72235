//! Walks the table, and checks every rule against what the operations are defined to compute.
//!
//! A rule is right if its result *refines* the original: wherever that gave a value, the result
//! gives the same one. Where the original was poison or trapped, the result may be anything.
//!
//! `RULE_TESTS=add-zero,fold` checks only the rules of those names.

mod examples;
mod patterns;

use rustc_hash::FxHashSet;

use super::pattern::parse;
use super::table::{self, WrittenRule};

/// The fault in a rule, if it has one.
fn check(entry: &'static WrittenRule) -> Result<(), String> {
    for line in entry.lines {
        let checked = match &entry.code {
            None => patterns::check(line),
            Some(code) => examples::check(code, line),
        };
        checked.map_err(|fault| format!("{}: {line}\n    {fault}", entry.name))?;
    }
    Ok(())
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
        ("(add x C) if (ult C 0) => x", "never"),
    ];
    for (line, complaint) in wrong {
        let fault = patterns::check(line).expect_err(line);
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
        for pattern in entry.lines.iter().copied().flat_map(parse) {
            for name in &mentioned {
                assert!(
                    *name == "r" || patterns::binds(&pattern.left, name),
                    "{} mentions {name}",
                    entry.name
                );
            }
        }
    }
}
