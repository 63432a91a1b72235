//! `passwalk reduce`, and "Share only this function".

pub mod support;

use passwalk_core::playground::check::{self, Verdict};
use passwalk_core::playground::reduce::{self, Failure, Landing, Reduced, Reduction, Tally};
use passwalk_core::playground::rollback::{self, Facet, Sabotage};
use passwalk_core::playground::{
    Arrival, HandEdit, Link, Move, Plan, Playground, Recipe, SourceFile, Spot, moment, proofs,
};
use support::{compile_to_ir, llvm_verdict, passwalk};

const SUM: &str = include_str!("programs/sum.c");

fn recipe(files: &[(&str, &str)], passes: &str) -> Recipe {
    let mut recipe = Recipe::default();
    recipe.files = Vec::from_iter(
        files
            .iter()
            .map(|&(name, text)| SourceFile::new(name, text)),
    );
    recipe.plan = Plan::of_passes(passes.split(','));
    recipe
}

fn reduced(recipe: Recipe, failure: Failure) -> (Reduced, Tally) {
    let mut reduction = Reduction::new(recipe, failure).unwrap();
    while reduction.advance().unwrap() {}
    (reduction.best().unwrap(), reduction.tally().clone())
}

/// Opens a link as a reader would, and arrives exactly.
fn follow(link: &Link) -> Playground {
    let mut playground = Playground::open(&link.recipe.files).unwrap();
    playground.set_plan(link.recipe.plan.clone()).unwrap();
    let _ = playground.finish();
    assert_eq!(playground.go_to_bookmark(&link.bookmark), Arrival::Exact);
    playground
}

#[test]
fn five_hundred_lines_with_a_wrong_pass_become_a_few_instructions() {
    let passes = "-passes=mem2reg,instcombine,simplifycfg,wrong-swap-phi,default<O2>";
    let ran = passwalk()
        .args(["reduce", "tests/reduce/large.c", passes])
        .run();
    assert!(ran.succeeded(), "{}", ran.stderr);
    let trials = ran
        .stderr
        .split("trials ")
        .nth(1)
        .and_then(|it| it.lines().next());
    assert!(
        trials.unwrap().parse::<u32>().unwrap() < 300,
        "{}",
        ran.stderr
    );
    assert!(ran.stdout.len() < 1000, "{}", ran.stdout);

    let link = Link::parse(&ran.stdout).unwrap();
    assert_eq!(link.recipe.plan, Plan::of_passes(["wrong-swap-phi"]));
    assert!(llvm_verdict(&link.recipe.files[0].text).succeeded());
    let mut playground = follow(&link);
    assert!(
        moment::of(playground.snapshot()).size_at_start < 25,
        "{}",
        ran.stderr
    );
    let report = check::advance(playground.snapshot(), u64::MAX);
    assert_eq!(
        (report.verdict, report.remarks),
        (Verdict::Differs, Vec::new())
    );
    assert_eq!(
        report.wrong_step.unwrap().point,
        playground.snapshot().point()
    );
}

/// The wrong rule would make a smaller case, but it is not the one to blame.
#[test]
fn the_pass_to_blame_stays_the_same_and_its_file_comes_along() {
    let program = "int main(int n, char **v) { int half = (n - 8) / 2; return half * 8 + 100; }";
    let files = [
        ("main.c", program),
        ("halve.rules", "(sdiv x 2) => (ashr x 1)"),
        ("times.rules", "(mul x 8) => (shl x 2)"),
    ];
    let (best, tally) = reduced(recipe(&files, "mem2reg,halve,times"), Failure::Check);
    assert_eq!(best.passes, ["halve"]);
    let names = Vec::from_iter(best.link.recipe.files.iter().map(|it| &*it.name));
    assert_eq!(names, ["reduced.ll", "halve.rules"]);
    assert!(
        best.program.contains("sdiv") && tally.instructions[1] <= 3,
        "{}",
        best.program
    );
}

#[test]
fn a_failed_audit_keeps_its_facet() {
    let passes = "mem2reg,checkpoint-save,instcombine,simplifycfg,checkpoint-rollback,dce";
    let failure = Failure::Audit {
        rollback: 0,
        sabotage: Some(Sabotage::UseOrder),
    };
    let (best, tally) = reduced(recipe(&[("sum.c", SUM)], passes), failure);
    assert!(
        tally.instructions[1] < 8 && tally.passes[1] == 3,
        "{tally:?}\n{}",
        best.program
    );
    let Failure::Audit { rollback, sabotage } = best.failure else {
        panic!("{:?}", best.failure);
    };
    let audit = rollback::audit(follow(&best.link).snapshot(), rollback, sabotage).unwrap();
    assert!(audit.findings.iter().any(|it| it.facet == Facet::UseOrder));
}

#[test]
fn a_pass_that_stops_with_an_error_is_reduced_without_being_asked_for() {
    let folder = tempfile::tempdir().unwrap();
    let script = folder.path().join("picky.py");
    let code = "def run(function):\n    for inst in function.instructions:\n        assert inst.opcode != 'mul'\n";
    std::fs::write(&script, code).unwrap();
    let command = passwalk().args([
        "reduce",
        "tests/programs/sum.c",
        "-passes=mem2reg,picky,dce",
    ]);
    let ran = command.arg(script).run();
    assert!(
        ran.stderr.contains("-> 2, passes 3 -> 1") && ran.stderr.contains("= mul"),
        "{}",
        ran.stderr
    );
    assert!(ran.stderr.contains("AssertionError"), "{}", ran.stderr);
}

#[test]
fn a_test_decides_on_the_program_and_on_the_passes() {
    let test = r#"echo "$PASSES" | grep -q gvn && grep -q ' mul '"#;
    let command = passwalk().args(["reduce", "-", "-passes=sroa,gvn,dce", "--test", test]);
    let with_debug_information = support::tool("clang-19")
        .args("-O1 -g -S -emit-llvm -o - tests/programs/matmul.c".split(' '))
        .output();
    let ran = command.stdin(with_debug_information).run();
    let link = Link::parse(&ran.stdout).unwrap_or_else(|_| panic!("{}", ran.stderr));
    assert_eq!(link.recipe.plan, Plan::of_passes(["gvn"]));
    let program = &link.recipe.files[0].text;
    let lines = program
        .lines()
        .filter(|it| !it.is_empty() && !it.starts_with("target"));
    assert!(program.contains(" mul ") && lines.count() <= 6, "{program}");
    assert!(llvm_verdict(program).succeeded());
}

#[test]
fn a_test_that_hangs_on_a_cut_has_failed() {
    let folder = tempfile::tempdir().unwrap();
    let mark = folder.path().join("hung");
    let test = r#"grep -q ' mul ' "$1" || { mkdir hung && sleep 9999; false; }"#;
    let command = passwalk()
        .in_folder(&folder)
        .args(["reduce", "-", "--test", test]);
    let ran = command
        .stdin("define i32 @f(i32 %x) {\n %y = mul i32 %x, 3\n ret i32 %y\n}")
        .run();
    assert!(ran.succeeded() && ran.stderr.contains(" mul ") && mark.exists());
}

#[test]
fn with_no_failure_the_command_says_what_it_has_looked_for() {
    for (options, cause) in [
        (
            &[][..],
            "the passes run to their end, and the check blames no pass: same on this input",
        ),
        (&["--audit"], "the audit finds no difference"),
        (&["--test", "echo no such flag >&2; false"], "no such flag"),
    ] {
        let command = passwalk().args(["reduce", "tests/programs/wc.c", "-passes=mem2reg"]);
        let ran = command.args(options).run();
        assert_eq!((ran.status, &*ran.stdout), (Some(1), ""));
        assert!(ran.stderr.contains(cause), "{}", ran.stderr);
    }
}

/// The test itself interrupts the command, once the program has lost its first function.
#[cfg(unix)]
#[test]
fn an_interrupted_reduction_gives_the_best_so_far() {
    let test = r#"grep -q 'define.*@main' "$1" && { [ $(grep -c ^define "$1") -gt 1 ] || kill -INT $PPID; }"#;
    let ran = passwalk()
        .args(["reduce", "tests/programs/sum.c", "--test", test])
        .run();
    assert!(
        ran.succeeded() && ran.stderr.contains("stopped"),
        "{}",
        ran.stderr
    );
    let link = Link::parse(&ran.stdout).unwrap();
    let program = &link.recipe.files[0].text;
    assert!(program.matches("define").count() == 1 && program.contains("@main"));
    assert!(
        program.lines().count() > 10,
        "it has gone on to the end:\n{program}"
    );
}

/// It returns 100 only if a subtraction stays one.
const HALVE: &str = "define i32 @main() {
  %unused = mul i32 3, 4
  %a = add i32 100, 7
  %b = sub i32 %a, 7
  ret i32 %b
}
";

#[cfg(unix)]
#[test]
fn an_external_pass_runs_on_each_cut_and_the_link_needs_no_command() {
    let options = [
        "reduce",
        "-passes=instnamer,mine,dce",
        "--external=mine=sed s/sub/add/",
    ];
    let ran = passwalk().args(options).stdin(HALVE).run();
    assert!(
        ran.stderr.contains("instructions 4 -> 2, passes 3 -> 1"),
        "{}",
        ran.stderr
    );
    let report = passwalk()
        .args(["replay", "--json", ran.stdout.trim()])
        .output();
    assert!(report.contains(r#""verdict": "differs""#), "{report}");
}

#[test]
fn a_dump_is_reduced_only_if_a_pass_of_ours_is_to_blame() {
    let folder = tempfile::tempdir().unwrap();
    let files = [
        ("a.ll", HALVE.to_owned()),
        ("wrong.ll", HALVE.replace("sub", "add")),
        ("right.ll", HALVE.replace("3, 4", "4, 3")),
    ];
    for (name, text) in files {
        std::fs::write(folder.path().join(name), text).unwrap();
    }
    std::fs::write(folder.path().join("bad.rules"), "(sub x y) => (add x y)").unwrap();
    let reduce = |more: &[&str]| {
        let command = passwalk().args(["reduce", "--before-after", "a.ll"]);
        command.args(more).in_folder(&folder).run().stderr
    };
    let refusal = reduce(&["wrong.ll"]);
    assert!(refusal.contains("-passes='dump<0>'"), "{refusal}");
    let report = reduce(&["right.ll", "bad.rules", "-passes=bad"]);
    assert!(
        report.contains("instructions 4 -> 2, passes 2 -> 1"),
        "{report}"
    );
}

const THREE: &str = "struct pair { int a, b; }; struct secret { long key[4]; };
struct pair table = { 1, 2 }; struct secret vault;
static int helper(int n) { return n * 8 + table.b; }
static int wanted(int n) { int twice = helper(n) * 2; return twice; }
int main(void) { vault.key[1] = 3; return wanted(vault.key[1]); }";

#[test]
fn one_function_is_shared_with_what_it_needs_at_the_same_step() {
    let mut whole = recipe(&[("three.c", THREE)], "mem2reg");
    let mut playground = Playground::open(&whole.files).unwrap();
    playground.set_plan(whole.plan.clone()).unwrap();
    playground.finish().unwrap();
    playground.go(Move::End);
    let erase_store = HandEdit::Erase {
        at: Spot::new("@main", "%entry", 0),
    };
    whole.plan = playground.edit(erase_store).unwrap().0;
    playground.set_plan(whole.plan.clone()).unwrap();
    playground.finish().unwrap();
    let mut steps = (1..20).map(|number| playground.go(Move::ToStep(number)));
    let shown = steps
        .find(|it| it.function.as_deref() == Some("@wanted"))
        .unwrap();

    let link = Link::new(whole, playground.bookmark());
    let excerpt = reduce::only_function(&link, "@wanted", Landing::SameStep).unwrap();
    assert_eq!(
        excerpt.notes,
        ["@wanted and what it needs: 2 of 3 functions, as IR"]
    );
    assert_eq!(excerpt.link.recipe.plan, Plan::of_passes(["mem2reg"]));
    let file = excerpt.link.to_file();
    assert!(
        ["@helper", "@table", "%struct.pair"]
            .iter()
            .all(|it| file.contains(it))
    );
    assert!(
        !["main", "vault", "secret"]
            .iter()
            .any(|it| file.contains(it)),
        "{file}"
    );
    assert_eq!(
        moment::of(follow(&excerpt.link).snapshot()).title,
        shown.title
    );
}

#[test]
fn the_command_shares_one_function_and_no_pass_erases_it() {
    let ir = compile_to_ir("clang-19", "tests/programs/lalr.c".as_ref());
    let share = |only| {
        passwalk()
            .args(["share", "-O2", "--only", only])
            .stdin(&*ir)
            .run()
    };
    let replayed = passwalk()
        .arg("replay")
        .arg(share("find_item").stdout.trim())
        .output();
    assert!(replayed.contains("@find_item(") && !replayed.contains("@main"));
    assert!(llvm_verdict(&replayed).succeeded());
    assert!(
        share("printf")
            .stderr
            .contains("the input does not define @printf")
    );
}

#[test]
fn a_wrong_step_is_reduced_with_no_main() {
    let rules = "(sdiv x C) if (pow2 C) => (ashr x (log2 C))";
    let program = "int mean(int *a, int n) {
        int s = 0;
        for (int i = 0; i < n; i++) s += a[i] > 0 ? a[i] : 1;
        return n > 4 ? s : (s - 9) / 4;
    }";
    let files = [("mean.c", program), ("mine.rules", rules)];
    let recipe = recipe(&files, "mem2reg,simplifycfg,mine,dce");
    let (reduced, tally) = reduced(recipe, Failure::Proof { pass: 0 });
    assert_eq!(reduced.passes, ["mine"]);
    assert!(tally.instructions[1] < 8, "{}", reduced.program);
    let mut playground = follow(&reduced.link);
    let snapshot = playground.snapshot();
    let proof = proofs::of_step(snapshot, snapshot.point()).unwrap();
    assert_eq!(proof.verdict, proofs::Verdict::Wrong);
}
