//! The profilers, from instrumenting to annotating. The interpreter counts edges by other means
//! than the counters do, so each is the other's check.

pub mod support;

use std::fs;
use std::path::Path;

use passwalk_core::playground::weights::{self, WeightQuery, WeightSource, Weights};
use passwalk_core::playground::{Bytes, Move, Plan, Playground, SourceFile};
use support::{Outcome, compile_to_ir, llvm_verdict, passwalk, tool};
use tempfile::TempDir;

const EDGE_PROFILERS: [&str; 2] = ["edge-profiler", "edge-profiler<spanning-tree>"];
const LOOP: &str = include_str!("passes/edge-profiler/every_edge.ll");
const CRITICAL: &str = include_str!("passes/profile-run/repeated_targets.ll");

/// A folder in which the command and the programs run.
struct Bench(TempDir);

impl Bench {
    fn new() -> Self {
        Self(tempfile::tempdir().unwrap())
    }

    fn try_opt(&self, ir: &str, arguments: &str) -> Outcome {
        let command = passwalk().in_folder(&self.0).stdin(ir);
        command.arg("opt").args(arguments.split(' ')).run()
    }

    #[track_caller]
    fn opt(&self, ir: &str, arguments: &str) -> String {
        let outcome = self.try_opt(ir, arguments);
        assert!(outcome.succeeded(), "{arguments}: {}", outcome.stderr);
        outcome.stdout
    }

    #[track_caller]
    fn assert_refused(&self, ir: &str, arguments: &str, naming: &[&str]) {
        let outcome = self.try_opt(ir, arguments);
        assert_eq!(outcome.status, Some(1), "{}", outcome.stderr);
        for words in naming {
            assert!(
                outcome.stderr.contains(words),
                "no '{words}' in: {}",
                outcome.stderr
            );
        }
    }

    fn run_natively(&self, ir: &str, level: &str) {
        let program = self.0.path().join("program");
        let compiler = tool("clang++-22").args(["-w", level, "-x", "ir", "-", "-o"]);
        compiler.arg(&program).stdin(ir).output();
        tool(program).in_folder(&self.0).output();
    }

    fn interpret(&self, ir: &str) {
        self.write("program.ll", ir);
        passwalk()
            .in_folder(&self.0)
            .args(["run", "program.ll"])
            .output();
    }

    /// Leaves both profiles of the program in the folder.
    fn profile(&self, ir: &str) {
        self.interpret(&self.opt(ir, "-passes=bb-profiler,edge-profiler<spanning-tree>"));
    }

    fn write(&self, name: &str, text: &str) {
        fs::write(self.0.path().join(name), text).unwrap();
    }

    /// Reads a file and removes it, so that no later check can pass on a stale one.
    fn take(&self, name: &str) -> String {
        let path = self.0.path().join(name);
        let text = fs::read_to_string(&path).unwrap();
        fs::remove_file(path).unwrap();
        text
    }

    fn prepared(&self, compiler: &str, file: &str) -> String {
        let source = Path::new(env!("CARGO_MANIFEST_DIR"))
            .join("tests/profile")
            .join(file);
        self.opt(
            &compile_to_ir(compiler, &source),
            "-passes=mem2reg,break-crit-edges",
        )
    }

    fn listing(&self, ir: &str, passes: &str) -> String {
        self.opt(ir, &format!("-passes={passes}"));
        self.take("prof_dump.txt")
    }
}

#[test]
fn counters_agree_with_the_interpreter_through_longjmp_and_exit() {
    for (compiler, file) in [
        ("clang-19 -O0", "jumps.c"),
        ("clang-22 -O1 -g", "jumps.c"),
        ("clang-19 -O0", "sudden.c"),
    ] {
        let bench = Bench::new();
        let ir = bench.prepared(compiler, file);
        let truth = bench.listing(&ir, "profile-run,profile-printer");
        for profiler in EDGE_PROFILERS {
            let instrumented =
                bench.opt(&ir, &format!("-verify-each -passes=bb-profiler,{profiler}"));
            bench.run_natively(&instrumented, "-O2");
            assert_eq!(
                bench.listing(&ir, "profile-printer"),
                truth,
                "{file}, {profiler}"
            );
            let blocks = bench.take("bb_info.prof");
            assert_eq!(bench.listing(&ir, "profile-printer"), truth, "edges alone");
            let edges = bench.take("edge_info.prof");

            bench.interpret(&instrumented);
            assert_eq!(
                [bench.take("bb_info.prof"), bench.take("edge_info.prof")],
                [blocks, edges]
            );
        }
    }
}

#[test]
fn the_spanning_tree_is_exact_through_exceptions_and_signals() {
    for (compiler, file) in [
        ("clang++-19 -O0", "exceptions.cpp"),
        ("clang-19 -O0", "handler.c"),
    ] {
        let bench = Bench::new();
        let ir = bench.prepared(compiler, file);
        let [every_edge, tree] = EDGE_PROFILERS.map(|profiler| {
            bench.run_natively(&bench.opt(&ir, &format!("-passes={profiler}")), "-O0");
            bench.listing(&ir, "profile-printer")
        });
        assert!(every_edge.contains("@main: called 1 time"), "{every_edge}");
        assert_eq!(tree, every_edge, "{file}");
    }
}

#[test]
fn the_files_have_the_documented_form() {
    let bench = Bench::new();
    bench.profile(LOOP);
    let listing = bench.listing(LOOP, "profile-printer");
    let files = [
        bench.take("bb_info.prof"),
        bench.take("edge_info.prof"),
        listing,
    ];
    insta::with_settings!({ snapshot_path => "profile", prepend_module_to_snapshot => false, omit_expression => true }, {
        insta::assert_snapshot!("files", files.join("\n"));
    });
}

#[test]
fn loaders_change_nothing_and_give_statistics() {
    let bench = Bench::new();
    bench.profile(LOOP);
    let loaders = "-passes=bb-profile-loader,edge-profile-loader";
    assert_eq!(bench.opt(LOOP, loaders), bench.opt(LOOP, "-S"));
    let statistics = bench
        .try_opt(LOOP, &format!("-stats {loaders},bb-profiler,edge-profiler"))
        .stderr;
    for line in [
        " 7 bb-profile-loader - numBBs",
        " 8 edge-profile-loader - numEdges",
        " 7 bb-profiler - numBBs",
        " 8 edge-profiler - numEdges",
    ] {
        assert!(statistics.contains(line), "no '{line}' in {statistics}");
    }
}

#[test]
fn options_rename_every_file() {
    let bench = Bench::new();
    let outputs = "-bb-info-output-file=b -edge-info-output-file e";
    bench.interpret(&bench.opt(LOOP, &format!("-bb-profiler -edge-profiler {outputs}")));
    bench.opt(
        LOOP,
        "-profile-printer -bb-info-input-file=b -edge-info-input-file=e -prof-dump-output-file=d",
    );
    assert!(bench.take("d").contains("-> %body: 10 (90.9%)"));
    bench.assert_refused(
        LOOP,
        "-edge-profile-loader",
        &["edge_info.prof", "not there"],
    );
    bench.assert_refused(
        LOOP,
        "-profile-printer",
        &["bb_info.prof", "edge_info.prof"],
    );
    bench.assert_refused(
        LOOP,
        "-edge-profile-loader -edge-info-input-file=b",
        &["b counts blocks"],
    );
}

#[test]
fn a_bad_profile_is_refused_by_name() {
    let bench = Bench::new();
    bench.profile(LOOP);
    let good = bench.take("edge_info.prof");
    let refuse = |ir: &str, text: &str, cause: &str| {
        bench.write("edge_info.prof", text);
        bench.assert_refused(ir, "-edge-profile-loader", &["edge_info.prof", cause]);
    };
    for length in (0..good.len() - 1).step_by(7) {
        refuse(LOOP, &good[..length], "truncated");
    }
    let swapped = LOOP.replace("label %left, label %right", "label %right, label %left");
    refuse(&swapped, &good, "another CFG: @main");
    refuse(
        &format!("{LOOP}define void @more() {{ ret void }}"),
        &good,
        "no counts for @more",
    );
    refuse("", &good, "counts for @main");
    refuse(LOOP, "int main;", "not a profile");
    refuse(LOOP, &good.replace("profile 1", "profile 2"), "version 2");
    refuse(LOOP, &good.replace("edge 0 0", "edge 0 x"), "line 4");
    refuse(LOOP, &good.replace("edge 0 0", "edge 9 0"), "damaged");
    refuse(LOOP, &good.replace(" 5\n", " ?\n"), "damaged");
}

#[test]
fn weights_are_scaled_only_past_32_bits() {
    let bench = Bench::new();
    bench.interpret(&bench.opt(LOOP, "-edge-profiler"));
    let good = bench.take("edge_info.prof");
    for (count, weights) in [
        ("4294967295", "i32 -1, i32 1}"),
        ("12000000000", "i32 -294967296, i32 0}"),
    ] {
        bench.write(
            "edge_info.prof",
            &good.replace("edge 1 0 10", &format!("edge 1 0 {count}")),
        );
        let annotated = bench.opt(LOOP, "-edge-profile-loader -profile-annotate");
        assert!(annotated.contains(weights), "{annotated}");
        assert!(llvm_verdict(&annotated).succeeded());
    }
}

#[test]
fn llvm_reads_the_annotations() {
    let annotated = Bench::new().opt(LOOP, "-profile-run");
    let analysis = tool("opt-22").args(["-passes=print<block-freq>", "-disable-output"]);
    let printed = analysis.stdin(annotated).run().stderr;
    let latch = printed.lines().find(|line| line.contains("- latch:"));
    assert!(latch.unwrap().ends_with("count = 10"), "{printed}");
}

#[test]
fn a_profile_is_neither_missing_nor_stale_without_a_word() {
    let bench = Bench::new();
    bench.profile(LOOP);
    bench.assert_refused(LOOP, "-profile-annotate", &["edge-profile-loader"]);
    let rolled_back =
        "-passes=checkpoint-save,edge-profile-loader,checkpoint-rollback,profile-annotate";
    bench.assert_refused(LOOP, rolled_back, &["no profile is loaded"]);
    let stale = bench.try_opt(
        LOOP,
        "--explain -passes=edge-profile-loader,simplifycfg,profile-annotate",
    );
    assert!(
        stale.stderr.contains("cannot annotate @main"),
        "{}",
        stale.stderr
    );
    assert!(!stale.stdout.contains("!prof"));
    bench.assert_refused(LOOP, "-profile-run --run-fuel=20", &["fuel"]);
}

#[test]
fn what_cannot_be_counted_is_an_error_that_says_why() {
    let bench = Bench::new();
    let unsplittable = include_str!("passes/break-crit-edges/unsplittable.ll");
    for profiler in EDGE_PROFILERS {
        bench.assert_refused(
            CRITICAL,
            &format!("-passes={profiler}"),
            &["%loop to %latch", "break-crit-edges"],
        );
        bench.assert_refused(
            unsplittable,
            &format!("-passes=break-crit-edges,{profiler}"),
            &["cannot be split"],
        );
    }
    assert!(llvm_verdict(&bench.opt(unsplittable, "-bb-profiler")).succeeded());
    bench.assert_refused("@fopen = global i32 0", "-bb-profiler", &["fopen"]);
}

fn playground(ir: &str, plan: Plan) -> Playground {
    let mut playground = Playground::open(&[SourceFile::new("test.ll", ir)]).unwrap();
    playground.set_plan(plan).unwrap();
    playground.finish().unwrap();
    playground
}

fn weights(playground: &mut Playground, from_run: bool) -> Weights {
    let mut query = WeightQuery::default();
    (query.function, query.from_run) = ("@main".to_owned(), from_run);
    while from_run && !weights::advance_counts(playground.snapshot(), 10) {}
    weights::of(playground.snapshot(), &query)
}

fn block_counts(weights: &Weights) -> Vec<Option<u64>> {
    weights.blocks.iter().map(|block| block.count).collect()
}

#[test]
fn a_run_a_file_and_annotations_give_the_same_weights() {
    let mut playground = playground(LOOP, Plan::of_passes(["profile-run"]));
    assert_eq!(weights(&mut playground, false).source, None);
    let of_run = weights(&mut playground, true);
    assert_eq!(weights::executed(playground.snapshot()), Some(87));
    assert_eq!(of_run.source, Some(WeightSource::Run));
    assert_eq!(block_counts(&of_run), [1, 11, 10, 5, 5, 10, 1].map(Some));
    assert_eq!(of_run.blocks[2].edges[0].share, Some(0.5));
    let costs =
        [of_run.every_edge, of_run.spanning_tree].map(|cost| (cost.counters, cost.executed));
    assert_eq!(costs, [(9, Some(43)), (3, Some(11))]);

    playground.go(Move::End);
    let annotated = weights(&mut playground, false);
    assert_eq!(annotated.source, Some(WeightSource::Annotations));
    assert_eq!(block_counts(&annotated), block_counts(&of_run));

    let bench = Bench::new();
    bench.profile(LOOP);
    let mut plan = Plan::default();
    plan.data_files
        .insert("a.prof".into(), Bytes(bench.take("edge_info.prof").into()));
    playground.set_plan(plan.clone()).unwrap();
    let of_file = weights(&mut playground, false);
    assert_eq!(of_file.source, Some(WeightSource::File("a.prof".into())));
    assert_eq!(of_file.blocks, of_run.blocks);

    let of_other = weights(&mut self::playground(CRITICAL, plan), false);
    assert!(
        of_other
            .note
            .unwrap()
            .starts_with("a.prof is from another CFG")
    );
}

#[test]
fn weights_follow_the_cursor_and_mark_critical_edges() {
    let mut playground = playground(CRITICAL, Plan::of_passes(["break-crit-edges"]));
    let odds = weights(&mut playground, false);
    assert_eq!(
        (odds.blocks[2].count, odds.blocks[2].edges[0].share),
        (None, Some(5.0 / 11.0))
    );

    let before = weights(&mut playground, true);
    let switch = before.blocks[1]
        .edges
        .iter()
        .map(|edge| (edge.count, edge.critical));
    assert!(switch.eq([(Some(7), true), (Some(3), true), (Some(0), false)]));
    assert_eq!(before.blocks[2].edges[0].share, None, "it never ran");

    playground.go(Move::End);
    let after = weights(&mut playground, true);
    assert!(after.blocks.len() > before.blocks.len());
    let mut edges = after.blocks.iter().flat_map(|block| &block.edges);
    assert!(edges.all(|edge| !edge.critical && edge.count.is_some()));
}
