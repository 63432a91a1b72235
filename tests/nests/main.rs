//! Generated loop nests, optimized by Passwalk, must print what they print when clang compiles them.
//!
//! `cargo test --release --test nests -- --ignored --nocapture` runs 5,000 of them. Each is made from
//! its seed alone, so `NESTS_FIRST=N NESTS_COUNT=1` repeats one. `docs/passes/loops.md` lists the settings.

mod generate;
#[path = "../support/mod.rs"]
pub mod support;

use std::ops::Range;
use std::path::{Path, PathBuf};

use passwalk_core::playground::{Action, Fork, Move, Plan, Playground, SourceFile, moment};
use support::{Tool, passwalk, random, tool};

const NESTS_IN_A_FILE: u64 = 50;
/// Each of our targets, with clang's name for it.
const TARGETS: [(&str, &str); 3] = [
    ("sse2", "x86-64"),
    ("avx", "sandybridge"),
    ("avx2", "x86-64-v3"),
];
const PREPARE: &str =
    "sroa,early-cse,instcombine,simplifycfg,loop-rotate,licm,gvn,instcombine,simplifycfg";

/// One way from C to a program.
struct Route<'a> {
    passes: &'a str,
    target: &'a str,
    /// The options of clang's front end. Without any, ours reads the C.
    clang: Option<&'a str>,
    /// `llc`, or `ours`.
    back_ends: &'a [&'a str],
    options: &'a str,
}

/// Some nests, and what they must print.
struct Batch {
    source: PathBuf,
    expected: String,
}

impl Batch {
    fn new(test: &str, seeds: Range<u64>) -> Self {
        let folder = Path::new(env!("CARGO_TARGET_TMPDIR")).join("nests");
        let folder = folder.join(format!("{test}-{}", seeds.start));
        std::fs::create_dir_all(&folder).unwrap();
        let source = folder.join("nests.c");
        std::fs::write(&source, generate::program(seeds.clone())).unwrap();
        // The checks trap, so they need no library.
        let program = source.with_extension("reference");
        let options = "-w -ffp-contract=off -fsanitize=undefined -fsanitize-trap=all -o";
        tool("clang-22")
            .args(options.split(' '))
            .args([&program, &source])
            .output();
        let outcome = limited(&program).run();
        let count = outcome.stdout.lines().count() as u64;
        assert!(
            outcome.succeeded(),
            "nest {} in {source:?} has undefined behaviour",
            seeds.start + count
        );
        assert_eq!(count, seeds.end - seeds.start);
        let expected = outcome.stdout;
        Self { source, expected }
    }

    /// Says what went wrong, if anything did.
    fn check(&self, route: &Route) -> Result<(), String> {
        let Route {
            passes,
            target,
            clang,
            ..
        } = *route;
        let processor = TARGETS
            .iter()
            .find(|it| it.0 == target)
            .expect("a known target")
            .1;
        let [unoptimized, ir, object, program] = ["clang.ll", "optimized.ll", "o", "exe"]
            .map(|extension| self.source.with_extension(extension));
        let whole = |problem| {
            format!(
                "{:?}, {passes}, {target}, clang {clang:?}: {problem}",
                self.source
            )
        };
        let succeeds = |tool: Tool| match tool.run() {
            outcome if outcome.succeeded() => Ok(outcome.stdout),
            outcome => Err(whole(outcome.stderr)),
        };
        if let Some(options) = clang {
            let options = format!(
                "{options} -Xclang -disable-llvm-passes -ffp-contract=off -march={processor}"
            );
            let text = support::compile_to_ir(&format!("clang-22 {options}"), &self.source);
            std::fs::write(&unoptimized, text).unwrap();
        }
        let ours = |verb| {
            let command = std::env::var_os("NESTS_COMMAND").map_or_else(passwalk, tool);
            command.args([verb, "--target", target])
        };
        let input = clang.map_or(&self.source, |_| &unoptimized);
        let optimizer = ours("opt").args(route.options.split_whitespace());
        succeeds(
            optimizer
                .args(["--passes", passes, "-o"])
                .args([&ir, input]),
        )?;
        for &back_end in route.back_ends {
            succeeds(match back_end {
                "ours" => {
                    let assembly = succeeds(ours("asm").arg(&ir))?;
                    tool("clang-22")
                        .args(["-c", "-xassembler", "-", "-o"])
                        .arg(&object)
                        .stdin(assembly)
                }
                _ => {
                    let level = setting("NESTS_LLC", "-O0");
                    let options =
                        format!("{level} -mcpu={processor} -relocation-model=pic -filetype=obj -o");
                    tool("llc-22").args(options.split(' ')).args([&object, &ir])
                }
            })?;
            succeeds(tool("clang-22").arg("-o").args([&program, &object]))?;
            let wrong = self.wrong_seeds(&limited(&program).run().stdout);
            if !wrong.is_empty() {
                return Err(whole(format!(
                    "built by {back_end}, these nests go wrong: {wrong:?}"
                )));
            }
        }
        Ok(())
    }

    /// If the program has stopped early, the last is the nest that it stopped in.
    fn wrong_seeds(&self, printed: &str) -> Vec<&str> {
        let printed = printed.lines().chain([""]);
        let wrong = self
            .expected
            .lines()
            .zip(printed)
            .filter(|(right, line)| right != line);
        wrong
            .filter_map(|(right, _)| right.split(' ').next())
            .collect()
    }
}

/// A wrong program may never end.
fn limited(program: &Path) -> Tool {
    tool("timeout").arg("20").arg(program)
}

fn setting(name: &str, usual: &str) -> String {
    std::env::var(name).unwrap_or_else(|_| usual.to_owned())
}

/// Only the files of a batch that fails are kept.
fn check_all(test: &str, seeds: Range<u64>, routes: &[Route]) {
    let mut failures = Vec::new();
    for first in seeds.clone().step_by(NESTS_IN_A_FILE as usize) {
        let batch = Batch::new(test, first..seeds.end.min(first + NESTS_IN_A_FILE));
        let found: Vec<String> = routes
            .iter()
            .filter_map(|it| batch.check(it).err())
            .collect();
        if found.is_empty() {
            std::fs::remove_dir_all(batch.source.parent().unwrap()).unwrap();
        }
        found.iter().for_each(|failure| println!("{failure}"));
        failures.extend(found);
    }
    println!("ran the nests {seeds:?} in {} ways", routes.len());
    assert!(failures.is_empty(), "{} builds went wrong", failures.len());
}

/// Every combination. `front_ends` has `None` for ours.
fn routes<'a>(
    pipelines: &[&'a str],
    targets: &[&'a str],
    front_ends: &[Option<&'a str>],
    back_ends: &'a [&'a str],
    options: &'a str,
) -> Vec<Route<'a>> {
    let mut routes = Vec::new();
    for &passes in pipelines {
        for &target in targets.iter().filter(|it| can_run(it)) {
            routes.extend(front_ends.iter().map(|&clang| Route {
                passes,
                target,
                clang,
                back_ends,
                options,
            }));
        }
    }
    routes
}

fn can_run(target: &str) -> bool {
    let can_run = match target {
        "avx" => is_x86_feature_detected!("avx"),
        "avx2" => is_x86_feature_detected!("avx2"),
        _ => true,
    };
    if !can_run {
        println!("this processor cannot run code for {target}");
    }
    can_run
}

#[test]
fn a_few_nests_survive_o3_on_every_target() {
    let targets = TARGETS.map(|it| it.0);
    let routes = routes(
        &["default<O3>"],
        &targets,
        &[None, Some("-O2")],
        &["llc", "ours"],
        "",
    );
    check_all("o3", 0..NESTS_IN_A_FILE, &routes);
}

#[test]
fn a_few_nests_survive_the_loop_passes_in_any_order() {
    let pipelines = [
        "mem2reg,loop-interchange,loop-tile,indvars,loop-deletion,loop-reduce".to_owned(),
        format!(
            "{PREPARE},indvars,loop-interchange,loop-tile,loop-idiom,loop-deletion,loop-unroll"
        ),
        format!("{PREPARE},loop-tile,simple-loop-unswitch,loop-reduce,lcssa,loop-unroll,indvars"),
    ];
    let pipelines = pipelines.each_ref().map(String::as_str);
    let options = "--verify-each -loop-tile-size=4";
    let routes = routes(
        &pipelines,
        &["sse2"],
        &[None, Some("-O2 -g")],
        &["llc"],
        options,
    );
    check_all("orders", 100..100 + NESTS_IN_A_FILE, &routes);
}

/// The IR after a pass with every attempt kept, and how many had to be forced.
fn forcing_all(ir: &str, pass: &str) -> (String, usize) {
    let mut playground = Playground::open(&[SourceFile::new("nests.ll", ir)]).unwrap();
    let mut plan = Plan::of_passes([pass]);
    plan.options.insert("loop-tile-size".into(), "4".into());
    playground.set_plan(plan.clone()).unwrap();
    playground.finish().unwrap();
    let mut forces = Vec::new();
    for number in 1..=moment::of(playground.snapshot()).step_count {
        if playground
            .go(Move::ToStep(number))
            .forks
            .contains(&Fork::Force)
        {
            let (forked, _) = playground.fork(Fork::Force).unwrap();
            let run = forked.branches[forked.current].actions[0]
                .as_pass()
                .unwrap();
            forces.extend(run.forces.clone());
        }
    }
    let count = forces.len();
    if let Action::Pass(run) = &mut plan.branches[0].actions[0] {
        run.forces = forces;
    }
    playground.go(Move::End);
    let unforced = playground.text();
    plan.verify_each = true;
    playground.set_plan(plan).unwrap();
    playground.finish().unwrap();
    playground.go(Move::End);
    assert!(
        count == 0 || playground.text() != unforced,
        "forcing {pass} changes nothing"
    );
    (playground.text(), count)
}

/// Most new orders do not pay, and so would never be run.
#[test]
fn every_legal_order_of_a_nest_gives_the_same_result() {
    let count = setting("NESTS_COUNT", "50")
        .parse::<u64>()
        .expect("a number");
    let mut forced = 0;
    for first in (200..200 + count).step_by(NESTS_IN_A_FILE as usize) {
        let mut batch = Batch::new("forced", first..first + NESTS_IN_A_FILE);
        let c = batch.source.clone();
        for passes in ["mem2reg", &format!("{PREPARE},indvars")] {
            let mut ir = passwalk()
                .args(["opt", "--passes", passes])
                .arg(&c)
                .output();
            for pass in ["loop-interchange", "loop-tile"] {
                let (after, count) = forcing_all(&ir, pass);
                (ir, forced) = (after, forced + count);
            }
            batch.source = c.with_file_name("forced.ll");
            std::fs::write(&batch.source, ir).unwrap();
            let route = &routes(&["instcombine"], &["sse2"], &[None], &["llc"], "")[0];
            batch.check(route).unwrap();
        }
        std::fs::remove_dir_all(c.parent().unwrap()).unwrap();
    }
    println!("forced {forced} attempts");
    assert!(forced > 0);
}

#[test]
#[ignore = "takes minutes"]
fn thousands_of_nests_survive() {
    let number = |name, usual| setting(name, usual).parse::<u64>().expect("a number");
    let (first, count) = (number("NESTS_FIRST", "0"), number("NESTS_COUNT", "5000"));
    let lists = [
        setting("NESTS_PASSES", "default<O3>"),
        setting("NESTS_TARGETS", "sse2 avx avx2"),
        setting("NESTS_FRONT_ENDS", "ours clang"),
        setting("NESTS_BACK_ENDS", "llc ours"),
    ];
    let [pipelines, targets, front_ends, back_ends] = lists
        .each_ref()
        .map(|list| Vec::from_iter(list.split_whitespace()));
    let clang = setting("NESTS_CLANG", "-O2");
    let front_end = |&name: &&str| (name == "clang").then_some(clang.as_str());
    let front_ends: Vec<_> = front_ends.iter().map(front_end).collect();
    let options = setting("NESTS_OPTIONS", "");
    let routes = routes(&pipelines, &targets, &front_ends, &back_ends, &options);
    check_all("many", first..first + count, &routes);
}
