//! Graphs, through the facade and the command. The layout's own tests are beside it.

mod analyses;
mod cfg;
mod heap;
mod levels;
mod nests;
mod weights;

use std::io::Write;
use std::process::{Command, Output, Stdio};

use passwalk_core::playground::graphs::{self, Detail, Drawing, GraphFormat, GraphQuery, Mark};
use passwalk_core::playground::{Move, Plan, Playground, SourceFile, Stride};
use serde_json::{Value, json};

const PROGRAM: &str = include_str!("program.ll");

fn pipe(program: &str, arguments: &[&str], input: &str) -> Output {
    feed(Command::new(program).args(arguments), input)
}

fn feed(command: &mut Command, input: &str) -> Output {
    let mut child = command
        .stdin(Stdio::piped())
        .stdout(Stdio::piped())
        .stderr(Stdio::piped())
        .spawn()
        .unwrap_or_else(|error| panic!("{command:?} is needed: {error}"));
    let mut stdin = child.stdin.take().unwrap();
    stdin.write_all(input.as_bytes()).unwrap();
    drop(stdin);
    child.wait_with_output().unwrap()
}

fn command(arguments: &str, ir: &str) -> Output {
    let arguments: Vec<&str> = ["graph"].into_iter().chain(arguments.split(' ')).collect();
    pipe(env!("CARGO_BIN_EXE_passwalk"), &arguments, ir)
}

fn text(output: Output) -> String {
    let complaints = String::from_utf8_lossy(&output.stderr);
    assert!(output.status.success(), "{complaints}");
    String::from_utf8(output.stdout).unwrap()
}

fn parsed(output: Output) -> Value {
    serde_json::from_str(&text(output)).unwrap()
}

fn edges(graph: &Value) -> Vec<String> {
    let describe = |edge: &Value| {
        let [source, target, label] =
            ["source", "target", "label"].map(|field| edge[field].as_str().unwrap());
        format!("{source} {target} {label}").trim_end().to_owned()
    };
    graph["edges"]
        .as_array()
        .unwrap()
        .iter()
        .map(describe)
        .collect()
}

fn open(ir: &str, passes: &[&str]) -> Playground {
    let mut playground = Playground::open(&[SourceFile::new("f.ll", ir)]).unwrap();
    let plan = Plan::of_passes(passes.iter().copied());
    playground.set_plan(plan).unwrap();
    playground.finish().unwrap();
    playground
}

fn draw(playground: &mut Playground, detail: Detail) -> Drawing {
    let mut query = GraphQuery::default();
    query.detail = detail;
    query.marks_changes = true;
    graphs::draw(playground.snapshot(), &query).unwrap()
}

fn rows(drawing: &Drawing) -> Vec<String> {
    let lines = drawing.nodes.iter().flat_map(|node| &node.content.lines);
    lines
        .map(|line| line.text().trim_end().to_owned())
        .collect()
}

/// One field of each of a list's objects.
fn column(list: &Value, field: &str) -> Value {
    let objects = list.as_array().unwrap().iter();
    objects.map(|object| object[field].clone()).collect()
}
