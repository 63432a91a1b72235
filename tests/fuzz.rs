//! Seeded fuzzing of what strangers can send: IR, and links. Nothing may panic.
//!
//! `FUZZ_ROUNDS=100000 cargo test --profile quick --test fuzz` runs long. Each round is made from its
//! number alone, so `FUZZ_FIRST=N FUZZ_ROUNDS=1` repeats one.

pub mod support;

use std::panic::catch_unwind;
use std::path::Path;

use passwalk_core::playground::graphs::GraphQuery;
use passwalk_core::playground::*;
use serde_json::{Value, json};
use support::files_in;
use support::random::Random;

/// Tries an input from each round's seed. `accepts` says whether it got past the first checks.
fn fuzz(extension: &str, make: impl Fn(&mut Random) -> Vec<u8>, accepts: fn(&[u8]) -> bool) {
    let setting = |name, usual| std::env::var(name).map_or(usual, |it| it.parse().unwrap());
    let (first, rounds): (u64, u64) = (setting("FUZZ_FIRST", 0), setting("FUZZ_ROUNDS", 1000));
    let (mut accepted, mut crashes) = (0, Vec::new());
    for round in first..first + rounds {
        let input = make(&mut Random(round));
        match catch_unwind(|| accepts(&input)) {
            Ok(is_accepted) => accepted += u64::from(is_accepted),
            Err(_) => {
                let name = format!("fuzz-{round}.{extension}");
                let path = Path::new(env!("CARGO_TARGET_TMPDIR")).join(name);
                std::fs::write(&path, input).unwrap();
                crashes.push(path);
            }
        }
    }
    println!("{accepted} of {rounds} damaged .{extension} inputs were accepted");
    assert!(crashes.is_empty(), "these inputs panic: {crashes:#?}");
    assert!(
        accepted >= rounds / 50,
        "too little gets past the first checks"
    );
}

const EDGES: &[&str] = &[
    "0",
    "1",
    "-1",
    "3",
    "64",
    "129",
    "65536",
    "2147483647",
    "4294967295",
    "4294967296",
    "9223372036854775807",
    "18446744073709551615",
    "340282366920938463463374607431768211456",
];

fn damage_text(random: &mut Random, text: &str, other: &str) -> String {
    let separators: &[char] = match random.below(4) {
        0 => &['\n'],
        _ => &[' ', ',', '(', ')', '[', '<', '{', '\n'],
    };
    let mut pieces: Vec<&str> = text.split_inclusive(separators).collect();
    let foreign: Vec<&str> = other.split_inclusive(separators).collect();
    if pieces.is_empty() {
        return other.to_owned();
    }
    let (at, elsewhere) = (random.below(pieces.len()), random.below(pieces.len()));
    match random.below(8) {
        0 => drop(pieces.remove(at)),
        1 => pieces.swap(at, elsewhere),
        2 => pieces.insert(at, pieces[elsewhere]),
        3 => pieces[at] = *random.pick(&foreign),
        4 => pieces.insert(at, *random.pick(&foreign)),
        5 => pieces.truncate(at),
        _ => {
            // The next number becomes one at some edge.
            let rest = pieces.split_off(at).concat();
            let (before, number) = rest.split_at(rest.find(char::is_numeric).unwrap_or(0));
            let after = number.trim_start_matches(char::is_numeric);
            return pieces.concat() + before + *random.pick(EDGES) + after;
        }
    }
    pieces.concat()
}

fn damage_bytes(random: &mut Random, text: String) -> Vec<u8> {
    let mut bytes = text.into_bytes();
    if !bytes.is_empty() && random.below(8) == 0 {
        let at = random.below(bytes.len());
        bytes[at] = random.below(256) as u8;
    }
    bytes
}

/// Asks for what the page shows at the cursor.
fn look(playground: &mut Playground) {
    moment::of(playground.snapshot());
    let (mut lines, mut rows) = (LineQuery::default(), RowQuery::default());
    (lines.count, rows.count) = (50, 50);
    lines::of(playground.snapshot(), &lines);
    rows::of(playground.snapshot(), &rows);
    let _ = graphs::draw(playground.snapshot(), &GraphQuery::default());
}

#[test]
fn damaged_ir_is_read_or_refused() {
    let files = ["text/good", "text/mended", "text/bad"].map(|folder| files_in(folder, "ll"));
    let texts = files.iter().flatten().map(std::fs::read);
    let mut texts: Vec<String> = texts.flat_map(|bytes| decode(&bytes.unwrap())).collect();
    texts.retain(|text| !text.is_empty());
    let make = |random: &mut Random| {
        // Half of the rounds begin with valid IR, which comes first.
        let among = *random.pick(&[files[0].len(), texts.len()]);
        let mut text = random.pick(&texts[..among]).clone();
        for _ in 0..=random.below(2) {
            let other = random.pick(&texts);
            text = damage_text(random, &text, other);
        }
        damage_bytes(random, text)
    };
    fuzz("ll", make, |bytes| {
        let open = |text| Playground::open(&[SourceFile::new("fuzz.ll", text)]).ok();
        let Some(mut playground) = decode(bytes).ok().and_then(open) else {
            return false;
        };
        playground.notes();
        look(&mut playground);
        assert!(
            open(playground.text()).is_some(),
            "what is printed can be read"
        );
        true
    });
}

/// The paths to every value in a JSON tree.
fn pointers(value: &Value, path: String, all: &mut Vec<String>) {
    let children: Vec<(String, &Value)> = match value {
        Value::Object(fields) => fields.iter().map(|(key, it)| (key.clone(), it)).collect(),
        Value::Array(items) => (0..).map(|index| format!("{index}")).zip(items).collect(),
        _ => Vec::new(),
    };
    for (key, child) in children {
        pointers(child, format!("{path}/{}", key.replace('/', "~1")), all);
    }
    all.push(path);
}

/// Changes one value, mostly into another of its type, since the rest is refused at once.
fn damage_json(random: &mut Random, tree: &mut Value) {
    let mut all = Vec::new();
    pointers(tree, String::new(), &mut all);
    let other = tree.pointer(random.pick(&all).as_str()).unwrap().clone();
    let value = tree.pointer_mut(random.pick(&all).as_str()).unwrap();
    match value {
        _ if random.below(8) == 0 => *value = other,
        Value::Null | Value::Number(_) => *value = random.pick(EDGES).parse().unwrap(),
        Value::Bool(flag) => *flag = !*flag,
        Value::String(text) => {
            *value = match other {
                Value::String(_) if random.below(2) == 0 => other,
                _ => json!(damage_text(random, text, "é %0 @ \" <b> \0 i32 label")),
            }
        }
        Value::Array(items) if !items.is_empty() => {
            let item = items.remove(random.below(items.len()));
            for _ in 0..random.below(3) {
                items.insert(random.below(items.len() + 1), item.clone());
            }
        }
        Value::Object(fields) => fields.retain(|_, _| random.below(3) > 0),
        Value::Array(items) => items.push(other),
    }
}

#[test]
fn damaged_links_are_followed_or_refused() {
    let stored = include_str!("../core/tests/facade/links/format1.passwalk");
    let tree: Value = serde_json::from_str(stored).unwrap();
    let make = |random: &mut Random| {
        let mut tree = tree.clone();
        for _ in 0..=random.below(3) {
            damage_json(random, &mut tree);
        }
        let file = tree.to_string();
        let fragment = Link::parse(&file).and_then(|link| link.to_fragment());
        let text = fragment.ok().filter(|_| random.below(2) == 0);
        damage_bytes(random, text.unwrap_or(file))
    };
    fuzz("passwalk", make, |bytes| follow(bytes).is_some());
}

/// Does what the page does with a link, and then visits every branch.
fn follow(bytes: &[u8]) -> Option<()> {
    let text = String::from_utf8_lossy(bytes);
    Link::is_meant_by(&text);
    let link = Link::parse(&text).ok()?;
    let mut playground = Playground::open(&link.recipe.files).ok()?;
    let mut plan = link.recipe.plan;
    for branch in [plan.current].into_iter().chain(0..plan.branches.len()) {
        plan.current = branch;
        playground.set_plan(plan.clone()).ok()?;
        let _ = playground.finish();
        playground.go_to_bookmark(&link.bookmark);
        look(&mut playground);
        playground.go(Move::End);
        playground.bookmark();
    }
    Some(())
}
