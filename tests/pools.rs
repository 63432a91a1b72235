//! Pool allocation on whole programs: under valgrind, under every veto, and in the cache model.

#[path = "support/heaps.rs"]
mod heaps;
pub mod support;

use std::path::{Path, PathBuf};

use passwalk_core::playground::pools::{self, PoolReport};
use passwalk_core::playground::run::{self, RunEnding};
use passwalk_core::playground::{
    Bytes, Fork, Move, Outcome, Plan, Playground, ProgramInput, SourceFile, StepReport, moment,
    reports,
};

use support::{files_in, tool};

const PLAIN: &str = "-O0 -Xclang -disable-O0-optnone -fno-discard-value-names";

fn path(relative: &str) -> PathBuf {
    Path::new(env!("CARGO_MANIFEST_DIR")).join(relative)
}

fn compile(source: &Path, flags: &str) -> String {
    let clang = tool("clang-19").args(flags.split(' '));
    let clang = clang.args(["-w", "-S", "-emit-llvm", "-o", "-"]);
    clang.arg(source).output()
}

fn run(playground: &mut Playground, plan: Plan) {
    playground.set_plan(plan).unwrap();
    playground.finish().unwrap();
    playground.go(Move::End);
}

fn after(ir: &str, passes: &[&str]) -> Playground {
    let mut playground = Playground::open(&[SourceFile::new("test.ll", ir)]).unwrap();
    run(&mut playground, Plan::of_passes(passes.iter().copied()));
    playground
}

/// The pass alone, with each step verified, on a program whose variables are in registers.
fn pooled(source: &Path, flags: &str, pass: &str) -> Playground {
    let ir = after(&compile(source, flags), &["mem2reg"]).text();
    let mut playground = after(&ir, &[]);
    let mut plan = Plan::of_passes([pass]);
    plan.verify_each = true;
    run(&mut playground, plan);
    playground
}

fn interpret(playground: &mut Playground) -> Bytes {
    let mut execution = run::start(playground.snapshot(), &ProgramInput::default());
    while !execution.resume(1_000_000) {}
    let report = run::report(playground.snapshot(), &execution);
    assert_eq!(report.ending, Some(RunEnding::Exited(0)));
    report.stdout
}

fn study(playground: &mut Playground, function: &str) -> PoolReport {
    let mut study = pools::study(playground.snapshot(), 32 << 10, 8).unwrap();
    while !study.resume(100_000) {}
    study.report(Some(function))
}

#[test]
fn pooled_programs_behave_as_before_and_leak_nothing() {
    let folder = tempfile::tempdir().unwrap();
    let program = folder.path().join("program");
    let build = |ir: &str| {
        let clang = tool("clang-22").args(["-w", "-O2", "-x", "ir", "-", "-o"]);
        clang.arg(&program).stdin(ir).output();
    };
    let linked = ["two_lists", "tree", "hash_table", "graph", "visitor"];
    let linked = linked.map(|name| path(&format!("tests/programs/{name}.c")));
    for source in files_in("pools", "c").into_iter().chain(linked) {
        build(&compile(&source, PLAIN));
        let expected = tool(&program).output();
        for flags in [PLAIN, "-O2 -gdwarf-4"] {
            let ir = pooled(&source, flags, "poolalloc<all>").text();
            assert!(ir.contains("call void @poolinit("), "{source:?} {flags}");
            assert_eq!(support::llvm_verdict(&ir).stderr, "", "{source:?} {flags}");
            build(&ir);
            let valgrind = tool("valgrind").args(["-q", "--error-exitcode=9", "--leak-check=full"]);
            // One program asks for more than there is, which valgrind calls fishy.
            let suppressions =
                format!("--suppressions={}", path("tests/pools/huge.supp").display());
            let output = valgrind.arg(suppressions).arg(&program).output();
            assert_eq!(output, expected, "{source:?} {flags}");
        }
    }
}

#[test]
fn duktape_and_stb_behave_as_before_with_their_pools() {
    for source in files_in("large", "c") {
        let flags = format!("{PLAIN} -I/usr/share/duktape");
        let mut playground = after(&compile(&source, &flags), &["mem2reg", "poolalloc"]);
        assert!(
            playground.text().contains("call void @poolinit("),
            "{source:?}"
        );
        let expected = std::fs::read(source.with_extension("stdout")).unwrap();
        assert_eq!(interpret(&mut playground).0, expected, "{source:?}");
    }
}

#[test]
fn each_step_stands_whichever_others_are_refused() {
    for source in files_in("pools", "c") {
        let mut playground = pooled(&source, PLAIN, "poolalloc");
        playground.go(Move::Start);
        let expected = interpret(&mut playground);
        for number in 1..=moment::of(playground.snapshot()).step_count {
            if playground.go(Move::ToStep(number)).outcome != Outcome::Kept {
                continue;
            }
            // Without all later steps, and then without this one.
            assert_eq!(interpret(&mut playground), expected, "{source:?} {number}");
            let (mut plan, _) = playground.fork(Fork::Veto).unwrap();
            run(&mut playground, plan.clone());
            assert_eq!(interpret(&mut playground), expected, "{source:?} {number}");
            plan.current = 0;
            run(&mut playground, plan);
        }
    }
}

#[test]
fn each_structure_gets_the_cheapest_kind_of_pool_that_serves_it() {
    let mut playground = pooled(&path("tests/pools/churn.c"), PLAIN, "poolalloc");
    let steps: Vec<_> = reports::of_steps(playground.snapshot()).collect();
    for (function, words) in [
        ("@only_grows", "bumps a pointer"),
        ("@one_size", "have one size"),
        ("@many_sizes", "differ in size"),
        ("@foreign", "the C library's own"),
    ] {
        let mut in_function = steps
            .iter()
            .filter(|it| it.function.as_deref() == Some(function));
        let step = in_function.find(|step| step.depth == 0).unwrap();
        assert!(step.why.contains(words), "{function}: {}", step.why);
    }
    // The wrapper's free also serves memory that is in no pool.
    assert!(playground.text().contains("call void @poolfree_any("));
}

#[test]
fn a_pool_reuses_what_is_freed() {
    let source = tempfile::Builder::new().suffix(".c").tempfile().unwrap();
    let program = "#include <stdlib.h>
        int main(void) {
            for (int i = 0; i < 5000; i++) {
                free(malloc(200));
                free(malloc(1 + i % 400));
            }
        }";
    std::fs::write(&source, program).unwrap();
    let mut playground = pooled(source.path(), PLAIN, "poolalloc");
    assert_eq!(playground.text().matches("call void @poolinit(").count(), 2);
    let mut input = ProgramInput::default();
    input.memory_limit = 600_000;
    let mut execution = run::start(playground.snapshot(), &input);
    while !execution.resume(1_000_000) {}
    let ending = run::report(playground.snapshot(), &execution).ending;
    assert_eq!(ending, Some(RunEnding::Exited(0)));
}

#[test]
fn a_study_opens_on_a_traversal_and_has_the_colours_of_the_heap_view() {
    let colours = |program: &str, traversal: &str| {
        let mut playground = pooled(&path(program), PLAIN, "poolalloc");
        let mut study = pools::study(playground.snapshot(), 32 << 10, 8).unwrap();
        while !study.resume(100_000) {}
        let report = study.report(None);
        assert_eq!(report.functions[report.shown].function, traversal);
        Vec::from_iter(report.structures.iter().filter_map(|it| it.colour))
    };
    // The evens are made first, but the Heap view draws the odds first.
    assert_eq!(colours("static/examples/pools.c", "@sum"), [2, 1]);
    // Its vertices, edges and notes all hang from one struct.
    assert_eq!(colours("tests/programs/graph.c", "@relax"), [1, 1, 1]);
}

/// The example has two lists of 1,500 nodes of 16 bytes, made by turns. On `malloc` each node takes
/// 32 bytes, so each node of one list has a cache line to itself. In a pool four share one.
#[test]
fn the_cache_model_sees_a_pool_pack_a_list() {
    let mut playground = pooled(&path("static/examples/pools.c"), PLAIN, "poolalloc");
    let report = study(&mut playground, "@sum");
    let pools = report.structures.iter();
    let pools: Vec<_> = pools.map(|it| (it.pool.as_deref(), it.objects)).collect();
    assert_eq!(
        pools,
        [(Some("%evens.pool"), 1500), (Some("%odds.pool"), 1500)]
    );

    let sum = &report.functions[report.shown];
    assert_eq!((sum.accesses, sum.lines[0]), (11 * 1500 * 2, 1500));
    assert!((750..770).contains(&sum.lines[1]), "{sum:?}");
    // One list outgrows the cache on malloc, and fits it in a pool.
    assert!(
        sum.misses[0] > 15_000 && sum.misses[1] <= sum.lines[1],
        "{sum:?}"
    );

    let [before, after] = &report.maps;
    assert_eq!((before.path.len(), before.lines_on_path), (32, 32));
    assert!((8..=9).contains(&after.lines_on_path));
    assert!(
        before
            .path
            .iter()
            .chain(&after.path)
            .all(|it| it.structure == 0)
    );
}

#[test]
fn both_runs_of_a_study_see_the_same_objects() {
    for source in files_in("pools", "c") {
        let mut playground = pooled(&source, PLAIN, "poolalloc");
        let functions = study(&mut playground, "@main").functions;
        let mut study = pools::study(playground.snapshot(), 1024, 2).unwrap();
        while !study.resume(100_000) {}
        assert!(!functions.is_empty());
        for function in functions {
            let maps = study.report(Some(&function.function)).maps;
            let [before, after] =
                maps.map(|map| Vec::from_iter(map.path.iter().map(|it| it.structure)));
            assert!(
                !before.is_empty() && before == after,
                "{source:?} {function:?}"
            );
        }
    }
}

#[test]
fn generated_programs_behave_alike_with_pools_and_with_each_alias_analysis() {
    let (mut pools, mut gains) = (0, 0);
    for seed in 2000..2060 {
        let mut plain =
            Playground::open(&[SourceFile::new("heap.c", heaps::program(seed))]).unwrap();
        run(&mut plain, Plan::of_passes(["sroa", "simplifycfg"]));
        let (ir, expected) = (plain.text(), interpret(&mut plain));
        let loads = after(&ir, &["gvn"]).text().matches(" load ").count();
        for pass in [
            "poolalloc<all>",
            "gvn<steensgaard>",
            "gvn<andersen>",
            "gvn<dsa>",
        ] {
            let mut changed = after(&ir, &[pass, "verify"]);
            assert_eq!(interpret(&mut changed), expected, "seed {seed}, {pass}");
            pools += changed.text().matches("call void @poolinit(").count();
            gains += usize::from(
                pass != "poolalloc<all>" && changed.text().matches(" load ").count() < loads,
            );
        }
    }
    assert!(pools > 100 && gains > 10, "{pools} pools, {gains} gains");
}

#[test]
fn a_pool_that_would_slow_the_program_is_reverted_with_the_reason() {
    for (program, reason) in [
        ("rows", "are arrays of numbers"),
        ("rare_scratch", "can return after a few instructions"),
    ] {
        let source = path(&format!("tests/unfriendly/{program}.c"));
        let mut playground = pooled(&source, PLAIN, "poolalloc");
        assert!(!playground.text().contains("@poolinit"), "{program}");
        let mut steps = reports::of_steps(playground.snapshot());
        assert!(steps.any(|it| it.why.contains(reason)), "{program}");
    }
}

/// Each function of the file is a case of real C.
#[test]
fn common_ways_to_write_c_get_their_pools() {
    let mut playground = pooled(&path("tests/pools/idioms.c"), PLAIN, "poolalloc");
    let steps = reports::of_steps(playground.snapshot())
        .filter(|it| it.depth == 0 && !it.title.starts_with("drop"));
    let line = |it: StepReport| {
        format!(
            "{} ({:?}) {}: {}\n",
            it.function.unwrap_or_default(),
            it.outcome,
            it.title,
            it.why
        )
    };
    insta::assert_snapshot!(String::from_iter(steps.map(line)));
}
