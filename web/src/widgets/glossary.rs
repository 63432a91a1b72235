//! A sentence about each opcode, flag and attribute, which shows when one is hovered.

use std::collections::HashMap;
use std::sync::LazyLock;

static ENTRIES: LazyLock<HashMap<&str, &str>> = LazyLock::new(|| {
    include_str!("glossary.txt")
        .lines()
        .filter_map(|line| line.split_once(": "))
        .collect()
});

pub fn explain(word: &str) -> Option<&'static str> {
    ENTRIES.get(word.trim()).copied()
}

#[cfg(test)]
mod tests {
    use passwalk_core::playground::{
        LineQuery, Move, Plan, Playground, Scope, SourceFile, TokenClass, lines, reports,
    };

    use super::*;
    use crate::examples::EXAMPLES;

    #[test]
    fn every_opcode_and_keyword_in_the_examples_is_explained() {
        let connectives = [
            "to",
            "label",
            "x",
            "true",
            "false",
            "none",
            "read",
            "argmem",
            "readwrite",
            "write",
            "c",
        ];
        let mut unexplained = std::collections::BTreeSet::new();
        for example in EXAMPLES {
            let mut playground =
                Playground::open(&[SourceFile::new(example.file, example.text)]).unwrap();
            playground
                .set_plan(Plan::of_passes(["default<O3>"]))
                .unwrap();
            playground.finish().unwrap();
            for end in [Move::Start, Move::End] {
                playground.go(end);
                for function in reports::functions(playground.snapshot()) {
                    let mut query = LineQuery::default();
                    (query.scope, query.first, query.count) =
                        (Scope::Function(function.name), Some(0), 500);
                    let tokens = lines::of(playground.snapshot(), &query)
                        .lines
                        .into_iter()
                        .flat_map(|line| line.tokens);
                    let words = tokens
                        .filter(|it| matches!(it.class, TokenClass::Opcode | TokenClass::Keyword));
                    unexplained.extend(words.map(|it| it.text).filter(|it| explain(it).is_none()));
                }
            }
        }
        unexplained.retain(|word| !connectives.contains(&word.as_str()));
        assert!(unexplained.is_empty(), "{unexplained:?}");
    }
}
