//! How closely the cost tables agree with LLVM's cost model, and with `llvm-mca` on the real code.

use std::io::Write;
use std::process::{Command, Stdio};

use passwalk_core::playground::{LineQuery, Plan, Playground, Scope, SourceFile, Target, lines};

const INTEGERS: &[(&str, u32)] = &[("i8", 8), ("i16", 16), ("i32", 32), ("i64", 64)];
const FLOATS: &[(&str, u32)] = &[("float", 32), ("double", 64)];

/// Each is an instruction on `%a` and `%b` of type `T`.
const ON_INTEGERS: &[&str] = &[
    "add T %a, %b",
    "xor T %a, %b",
    "mul T %a, %b",
    "shl T %a, %b",
    "lshr T %a, %b",
    "ashr T %a, %b",
    "shl T %a, splat (E 3)",
    "ashr T %a, splat (E 3)",
    "sdiv T %a, splat (E 8)",
    "call T @llvm.smax.N(T %a, T %b)",
    "call T @llvm.umin.N(T %a, T %b)",
    "call T @llvm.abs.N(T %a, i1 false)",
];
const ON_FLOATS: &[&str] = &[
    "fadd T %a, %b",
    "fmul T %a, %b",
    "fdiv T %a, %b",
    "fneg T %a",
    "call T @llvm.sqrt.N(T %a)",
    "call T @llvm.fmuladd.N(T %a, T %b, T %b)",
];

/// One function for each instruction, element type and width.
fn probes() -> Vec<String> {
    let mut bodies = Vec::new();
    for (templates, elements) in [(ON_INTEGERS, INTEGERS), (ON_FLOATS, FLOATS)] {
        for (element, bits, lanes) in elements
            .iter()
            .flat_map(|&(element, bits)| [128, 256].map(|width| (element, bits, width / bits)))
        {
            let ty = format!("<{lanes} x {element}>");
            let suffix = format!(
                "v{lanes}{}{bits}",
                if element.starts_with('i') { 'i' } else { 'f' }
            );
            let reversed: Vec<String> =
                (0..lanes).rev().map(|lane| format!("i32 {lane}")).collect();
            let shuffles = [
                format!("shufflevector T %a, T poison, <{lanes} x i32> zeroinitializer"),
                format!(
                    "shufflevector T %a, T poison, <{lanes} x i32> <{}>",
                    reversed.join(", ")
                ),
            ];
            for template in templates
                .iter()
                .copied()
                .chain(shuffles.iter().map(String::as_str))
            {
                let inst = template
                    .replace('T', &ty)
                    .replace('E', element)
                    .replace('N', &suffix);
                bodies.push(format!(
                    "define {ty} @f{}({ty} %a, {ty} %b) {{\n  %r = {inst}\n  ret {ty} %r\n}}\n",
                    bodies.len()
                ));
            }
        }
    }
    bodies
}

/// Standard output and standard error together.
fn filter(command: &str, input: &str) -> String {
    let mut words = command.split(' ');
    let mut command = Command::new(words.next().unwrap());
    let mut child = command
        .args(words)
        .stdin(Stdio::piped())
        .stdout(Stdio::piped())
        .stderr(Stdio::piped())
        .spawn()
        .unwrap();
    child
        .stdin
        .take()
        .unwrap()
        .write_all(input.as_bytes())
        .unwrap();
    let output = child.wait_with_output().unwrap();
    assert!(
        output.status.success(),
        "{command:?}: {}",
        String::from_utf8_lossy(&output.stderr)
    );
    String::from_utf8([output.stdout, output.stderr].concat()).unwrap()
}

fn ours(module: &str, count: usize, target: Target) -> Vec<f64> {
    let mut playground = Playground::open(&[SourceFile::new("probes.ll", module)]).unwrap();
    let mut plan = Plan::default();
    plan.target = target;
    playground.set_plan(plan).unwrap();
    let cost = |index| {
        let mut query = LineQuery::default();
        (query.scope, query.first, query.count) =
            (Scope::Function(format!("@f{index}")), Some(0), 9);
        f64::from(
            lines::of(playground.snapshot(), &query)
                .lines
                .iter()
                .find_map(|line| line.cost)
                .unwrap(),
        )
    };
    (0..count).map(cost).collect()
}

fn numbers_after(text: &str, marker: &str, is_wanted: impl Fn(&str) -> bool) -> Vec<f64> {
    let lines = text
        .lines()
        .filter(|line| is_wanted(line))
        .filter_map(|line| line.split_once(marker));
    lines
        .map(|(_, rest)| rest.split_whitespace().next().unwrap().parse().unwrap())
        .collect()
}

/// Cycles for each function's code without its `ret`, where one cycle is the least that counts.
fn simulated(assembly: &str, processor: &str) -> Vec<f64> {
    let marked = |line: &str| match line.trim() {
        label if label.starts_with('f') && label.contains(':') => {
            "# LLVM-MCA-BEGIN\nnop\n".to_owned()
        }
        "retq" => "# LLVM-MCA-END\n".to_owned(),
        directive if directive.starts_with('.') => String::new(),
        _ => format!("{line}\n"),
    };
    let report = filter(
        &format!("llvm-mca-22 -mcpu={processor} --all-views=false --summary-view"),
        &assembly.lines().map(marked).collect::<String>(),
    );
    numbers_after(&report, "Block RThroughput:", |_| true)
        .into_iter()
        .map(|cycles| cycles.max(1.0))
        .collect()
}

fn agreement(ours: &[f64], theirs: &[f64]) -> String {
    assert_eq!(ours.len(), theirs.len());
    let share = |holds: fn(f64, f64) -> bool| {
        100 * ours
            .iter()
            .zip(theirs)
            .filter(|&(&a, &b)| holds(a, b))
            .count()
            / ours.len()
    };
    format!(
        "{}% equal, {}% within a factor of 2",
        share(|a, b| a == b.round()),
        share(|a, b| a <= 2.0 * b && b <= 2.0 * a)
    )
}

fn main() {
    let probes = probes();
    let module = format!(
        "target triple = \"x86_64-unknown-linux-gnu\"\n{}",
        probes.concat()
    );
    for (target, features, processor) in [
        (Target::Sse2, "+sse2", "sandybridge"),
        (Target::Avx, "+avx", "sandybridge"),
        (Target::Avx2, "+avx2,+fma", "haswell"),
    ] {
        let ours = ours(&module, probes.len(), target);
        let model = filter(
            &format!("opt-22 -mattr={features} -passes=print<cost-model> -disable-output"),
            &module,
        );
        let model = numbers_after(&model, "cost of", |line| line.contains("%r ="));
        let cycles = simulated(
            &filter(&format!("llc-22 -O2 -mattr={features}"), &module),
            processor,
        );
        println!(
            "costs on {target}, {} instructions: LLVM's model {}; llvm-mca {}",
            probes.len(),
            agreement(&ours, &model),
            agreement(&ours, &cycles)
        );
    }
}
