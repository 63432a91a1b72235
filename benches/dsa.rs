//! All three phases of Data Structure Analysis on Duktape, beside our own `default<O2>`.

pub mod support;

use std::time::Instant;

use passwalk_core::playground::graphs::{self, GraphKind, GraphQuery};
use passwalk_core::playground::{Plan, Playground, SourceFile, parse_pipeline};
use support::{best_of, duktape, report};

fn main() {
    let files = [SourceFile::new(
        "duktape.ll",
        std::fs::read_to_string(duktape()).unwrap(),
    )];
    let mut query = GraphQuery::default();
    query.kind = GraphKind::DsaTopDown;
    query.function = Some("duk_create_heap".to_owned());
    // A drawing costs the whole analysis, and then one more round of it that keeps the reasons.
    let analyse = || {
        let mut playground = Playground::open(&files).unwrap();
        let start = Instant::now();
        graphs::draw(playground.snapshot(), &query).unwrap();
        start.elapsed()
    };
    let optimize = || {
        let mut playground = Playground::open(&files).unwrap();
        let plan = Plan::of_passes(parse_pipeline("default<O2>", &[]).unwrap().passes);
        let start = Instant::now();
        playground.set_plan(plan).unwrap();
        playground.finish().unwrap();
        start.elapsed()
    };
    report(
        "Duktape, DSA's three phases and a drawing",
        best_of(5, analyse, optimize),
        "default<O2>",
    );
}
