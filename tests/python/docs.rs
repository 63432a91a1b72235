//! The docs on scripts: their examples work on whole programs, and their reference is the API's own.

use std::fmt::Write;

use passwalk_core::playground::own_passes::{ApiKind, script_api};

use super::*;

fn examples() -> Vec<&'static str> {
    let blocks = include_str!("../../docs/scripts.md").split("```");
    blocks
        .filter_map(|it| it.strip_prefix("python\n"))
        .collect()
}

#[test]
fn the_examples_take_steps_and_keep_the_behaviour() {
    assert_eq!(examples().len(), 5);
    for example in examples() {
        let (mut playground, result) = run(example);
        assert_eq!(result, Ok(()), "{example}");
        assert!(!steps_of(&mut playground).is_empty(), "{example}");
        assert_eq!(verdict(&mut playground), Verdict::Same, "{example}");
    }
}

#[test]
fn the_examples_roll_back_exactly_on_whole_programs() {
    for path in support::files_in("programs", "c") {
        let ir = support::compile_to_ir("clang-19 -O2 -g -Xclang -disable-llvm-passes", &path);
        for example in examples() {
            let passes = ["sroa", "checkpoint-save", "mine", "checkpoint-rollback"];
            let mut playground = open(SourceFile::new("in.ll", &ir), example, &passes[..1]);
            playground.finish().unwrap();
            playground.set_cursor(Move::End);
            let before = playground.text();
            playground.set_plan(Plan::of_passes(passes)).unwrap();
            assert_eq!(playground.finish(), Ok(()), "{path:?}\n{example}");
            playground.set_cursor(Move::End);
            assert!(playground.text() == before, "{path:?}\n{example}");
        }
    }
}

#[test]
fn the_reference_is_that_of_the_api() {
    let mut text = "# Reference for scripts\n\n\
        All that a [pass in Python](scripts.md) can use. None of it needs an import. An `Operand` is a value, a function, a number,\n\
        or an operand's IR text.\n"
        .to_owned();
    let mut owner = None;
    for entry in script_api() {
        let table = "| Name | Meaning |\n| --- | --- |\n";
        if entry.kind == ApiKind::Class {
            write!(text, "\n## {}\n\n{}\n\n{table}", entry.name, entry.help).unwrap();
            continue;
        } else if std::mem::replace(&mut owner, entry.owner.clone()).is_some() && owner.is_none() {
            write!(text, "\n## Functions\n\n{table}").unwrap();
        }
        let signature = entry.signature.replace('|', "\\|");
        writeln!(text, "| `{}{signature}` | {} |", entry.name, entry.help).unwrap();
    }
    let path = concat!(env!("CARGO_MANIFEST_DIR"), "/docs/script-api.md");
    if std::env::var("INSTA_UPDATE").is_ok_and(|setting| setting == "always") {
        std::fs::write(path, &text).unwrap();
    }
    let stored = std::fs::read_to_string(path).unwrap();
    assert!(stored == text, "INSTA_UPDATE=always rewrites the reference");
}
