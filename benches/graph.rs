//! The CFG of Duktape's largest function, beside Graphviz's `dot` on the same graph.

pub mod support;

use std::path::Path;
use std::process::{Command, Stdio};
use std::time::{Duration, Instant};

use passwalk_core::playground::graphs::{self, Detail, GraphFormat, GraphQuery};
use passwalk_core::playground::{Playground, SourceFile, reports};
use support::{best_of, duktape, report, time_of_children};

const PATIENCE: Duration = Duration::from_secs(60);

fn main() {
    let source = SourceFile::new("duktape.ll", std::fs::read_to_string(duktape()).unwrap());
    let mut playground = Playground::open(&[source]).unwrap();
    let largest = reports::functions(playground.snapshot())
        .into_iter()
        .max_by_key(|it| it.instructions);
    let mut query = GraphQuery::default();
    query.function = largest.map(|function| function.name);
    query.detail = Detail::Names;

    let drawing = graphs::draw(playground.snapshot(), &query).unwrap();
    let file = Path::new(env!("CARGO_TARGET_TMPDIR")).join("largest.dot");
    std::fs::write(&file, drawing.export(GraphFormat::Dot)).unwrap();
    let before = time_of_children();
    let has_finished = run_dot(&file);
    let dot = time_of_children() - before;
    let ours = || {
        let start = Instant::now();
        graphs::export(playground.snapshot(), &query, GraphFormat::Svg).unwrap();
        start.elapsed()
    };
    let what = format!(
        "Duktape, drawing a CFG of {} blocks as SVG",
        drawing.nodes.len()
    );
    let peer = if has_finished {
        "dot"
    } else {
        "dot, which was then stopped"
    };
    report(&what, best_of(10, ours, || dot), peer);
}

/// Whether it finished in time. It takes so long that one run is enough.
fn run_dot(file: &Path) -> bool {
    let mut command = Command::new("dot");
    command.arg("-Tsvg").arg(file).stdout(Stdio::null());
    let start = Instant::now();
    let mut dot = command.spawn().expect("Graphviz is installed");
    while start.elapsed() < PATIENCE {
        if let Some(status) = dot.try_wait().unwrap() {
            assert!(status.success());
            return true;
        }
        std::thread::sleep(Duration::from_millis(5));
    }
    dot.kill().unwrap();
    dot.wait().unwrap();
    false
}
