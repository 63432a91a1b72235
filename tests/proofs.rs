//! The prover, on pairs whose verdict is known, on Passwalk's own passes and rules, and as a command.

pub mod support;

#[path = "proofs/mutants.rs"]
mod mutants;

use std::fmt::Write;
use std::path::Path;

use passwalk_core::playground::proofs::{self, NamedProof, Proof, Rules, Verdict};
use passwalk_core::playground::run::{self, RunEnding};
use passwalk_core::playground::{
    self, HandEdit, Move, Pin, Plan, Playground, ProgramInput, SourceFile, Spot, own_passes,
};
use serde_json::Value;
use support::{compile_to_ir, files_in, passwalk};

fn read(path: impl AsRef<Path>) -> String {
    std::fs::read_to_string(Path::new(env!("CARGO_MANIFEST_DIR")).join(path)).unwrap()
}

fn after(name: &str, text: &str, passes: &str) -> Playground {
    let mut playground = Playground::open(&[SourceFile::new(name, text)]).unwrap();
    playground
        .set_plan(Plan::of_passes(passes.split_terminator(',')))
        .unwrap();
    playground.finish().unwrap();
    playground.set_cursor(Move::End);
    playground
}

fn proofs_of_steps(playground: &mut Playground) -> Vec<Proof> {
    let snapshot = playground.snapshot();
    let prove = |point| proofs::of_step(snapshot, point).unwrap();
    proofs::steps(snapshot).into_iter().map(prove).collect()
}

fn verdicts(playground: &mut Playground) -> Vec<Verdict> {
    proofs_of_steps(playground)
        .iter()
        .map(|it| it.verdict)
        .collect()
}

fn check_pairs(name: &str, is_allowed: fn(Verdict) -> bool) -> Vec<NamedProof> {
    let mut playground = after(name, &read(format!("tests/proofs/{name}")), "");
    let found = Vec::from_iter((0..).map_while(|it| proofs::of_pair(playground.snapshot(), it)));
    let failed = found.iter().filter(|it| !is_allowed(it.proof.verdict));
    let failed = Vec::from_iter(failed.map(|it| (&it.name, &it.proof.reason)));
    assert!(failed.is_empty() && found.len() > 5, "{failed:#?}");
    found
}

#[test]
fn right_pairs_are_proved() {
    check_pairs("proved.ll", |it| it == Verdict::Proved);
}

#[test]
fn wrong_pairs_get_a_counterexample() {
    let found = check_pairs("wrong.ll", |it| it == Verdict::Wrong);
    let line = |it: &NamedProof| {
        let example = it.proof.counterexample.as_ref().unwrap();
        let witness = if example.is_confirmed {
            "interpreter"
        } else {
            "solver"
        };
        format!(
            "{} ({witness}): {}\n",
            example.courses[0].function, it.proof.reason
        )
    };
    insta::assert_snapshot!(String::from_iter(found.iter().map(line)));
}

#[test]
fn nothing_wrong_is_proved_and_nothing_right_is_called_wrong() {
    let found = check_pairs("never_proved.ll", |it| it != Verdict::Proved);
    assert_eq!(
        (found[0].proof.verdict, found[0].proof.iterations),
        (Verdict::Bounded, Some(17))
    );
    check_pairs("never_wrong.ll", |it| it != Verdict::Wrong);
    for name in ["subtly_wrong.ll", "undef.ll", "left_open.ll"] {
        check_pairs(name, |it| it != Verdict::Proved);
    }
    check_pairs("subtly_right.ll", |it| it != Verdict::Wrong);
}

#[test]
fn the_wrong_passes_are_caught_with_no_main_and_no_input() {
    for (example, pass) in [
        ("division", "hoist-division"),
        ("nsw", "keep-nsw"),
        ("phi", "swap-phi"),
    ] {
        let source = read(format!("static/examples/wrong_{example}.c"));
        let source = source.split("int main").next().unwrap();
        let mut playground = after("wrong.c", source, &format!("mem2reg,wrong-{pass}"));
        let mut found = proofs_of_steps(&mut playground).into_iter();
        let wrong = found.find(|it| it.verdict != Verdict::Proved).expect(pass);
        assert!(wrong.counterexample.expect(pass).is_confirmed, "{pass}");
    }
}

#[test]
fn most_steps_on_whole_programs_are_proved() {
    let mut all = Vec::new();
    for path in files_in("programs", "c") {
        let ir = compile_to_ir("clang-19 -O0 -Xclang -disable-O0-optnone", &path);
        let passes = "sroa,early-cse,instcombine,reassociate,simplifycfg,gvn,licm,dce";
        let found = verdicts(&mut after("program.ll", &ir, passes));
        assert!(!found.contains(&Verdict::Wrong), "{path:?}");
        all.extend(found);
    }
    let proved = all.iter().filter(|&&it| it == Verdict::Proved).count();
    assert!(proved * 100 >= all.len() * 95, "{proved} of {}", all.len());
}

fn require_none_wrong(path: &Path, playground: &mut Playground) {
    let found = proofs_of_steps(playground);
    let wrong = found.iter().find(|it| it.verdict == Verdict::Wrong);
    assert!(wrong.is_none(), "{path:?}: {wrong:#?}");
}

#[test]
#[ignore = "takes minutes; docs/proofs.md has the command"]
fn no_step_of_any_pass_is_wrong() {
    let folders = Path::new(env!("CARGO_MANIFEST_DIR"))
        .join("tests/passes")
        .read_dir()
        .unwrap();
    for folder in folders
        .map(|it| it.unwrap().file_name())
        .filter(|it| it != "wrong")
    {
        for path in files_in(&format!("passes/{}", folder.display()), "ll") {
            let text = read(&path);
            let mut playground = Playground::open(&[SourceFile::new("test.ll", &text)]).unwrap();
            playground
                .set_plan(Plan::of_passes(
                    playground::suggested_pipeline(&text).unwrap(),
                ))
                .unwrap();
            // Some of the tests are of a pass that stops with an error.
            let _ = playground.finish();
            require_none_wrong(&path, &mut playground);
        }
    }
    for path in files_in("programs", "c") {
        require_none_wrong(&path, &mut after("program.c", &read(&path), "default<O3>"));
    }
}

#[test]
fn a_mutant_that_behaves_otherwise_is_never_proved() {
    let (mut proved, mut different) = (0, 0);
    for seed in 0..300 {
        let ir = mutants::module(seed);
        let Ok(mut playground) = Playground::open(&[SourceFile::new("mutant.ll", &ir)]) else {
            continue;
        };
        let [old, new] = ["@src", "@tgt"].map(|function| {
            let mut input = ProgramInput::default();
            (input.function, input.arguments) = (Some("sweep".into()), vec![function.into()]);
            let mut execution = run::start(playground.snapshot(), &input);
            while !execution.resume(u64::MAX) {}
            run::report(playground.snapshot(), &execution)
                .ending
                .unwrap()
        });
        assert!(matches!(old, RunEnding::Returned(_)), "{old:?}\n{ir}");
        let verdict = proofs::of_pair(playground.snapshot(), 0)
            .unwrap()
            .proof
            .verdict;
        // No loop takes over four iterations, so a bounded proof covers them all.
        assert!(
            old == new || verdict >= Verdict::Unknown,
            "seed {seed}:\n{ir}"
        );
        proved += u32::from(verdict == Verdict::Proved);
        different += u32::from(old != new);
    }
    assert!(proved > 80 && different > 25, "{proved} and {different}");
}

fn prove_rules(text: &str) -> Vec<NamedProof> {
    let rules = Rules::read(&SourceFile::new("mine.rules", text)).unwrap();
    (0..).map_while(|number| rules.prove(number)).collect()
}

#[test]
fn the_built_in_rules_are_proved_but_for_these() {
    let (found, mut open) = (prove_rules(&own_passes::builtin_rules()), String::new());
    for NamedProof { name, proof, .. } in found
        .iter()
        .filter(|it| it.proof.verdict != Verdict::Proved)
    {
        assert_eq!(proof.verdict, Verdict::Unknown, "{name}: {}", proof.reason);
        let _ = writeln!(
            open,
            "{}\n    {}",
            name.split_once(": ").unwrap().1,
            proof.reason
        );
    }
    assert!(found.len() > 200);
    insta::assert_snapshot!(open);
}

#[test]
fn wrong_rules_get_constants_and_inputs_that_break_them() {
    let wrong = "
        (sdiv x C) if (pow2 C) => (ashr x (log2 C))
        (select c x false) => (and c x)
        (mul x C) if (pow2 C) => (shl.nsw? x (log2 C))
        (add (add x C) D) => (add.nsw? x (add C D))
        (sext x) if (nonzero x) => (zext x)
        (ult x C) if (ule (umax x) C) => true
        (freeze x) => x
        (fadd x 0.0) => x
        (udiv x C) if (ugt C 3000000000) => 0
        (mul x y) => (udiv x y)";
    let found = prove_rules(wrong);
    assert!(
        found.iter().all(|it| it.proof.verdict == Verdict::Wrong),
        "{found:#?}"
    );
    insta::assert_snapshot!(String::from_iter(
        found
            .iter()
            .map(|it| format!("{}\n    {}\n", it.name, it.proof.reason))
    ));
    let subtle = "(add (freeze x) 0) => (freeze x)\n(add x y) if (eq (defined x) 0) => 0";
    for found in prove_rules(subtle) {
        assert_ne!(found.proof.verdict, Verdict::Proved, "{}", found.name);
    }
    assert!(
        prove_rules("(add x C) if (ult C 0) => x")[0]
            .proof
            .reason
            .contains("never applies")
    );
}

const HALVE: &str = "define i32 @f(i32 %x) {\nentry:\n  %h = sdiv i32 %x, 2\n  ret i32 %h\n}\n";

fn edit(playground: &mut Playground, edit: HandEdit) {
    let (plan, _) = playground.edit(edit).unwrap();
    playground.set_plan(plan).unwrap();
    playground.finish().unwrap();
    playground.set_cursor(Move::End);
}

fn retype(text: &str) -> HandEdit {
    let (at, text) = (Spot::new("@f", "%entry", 0), text.to_owned());
    HandEdit::Retype { at, text }
}

#[test]
fn a_hand_edit_gets_a_counterexample_with_each_value() {
    let mut playground = after("f.ll", HALVE, "");
    edit(&mut playground, retype("%h = lshr i32 %x, 1"));
    let example = proofs_of_steps(&mut playground)
        .remove(0)
        .counterexample
        .unwrap();
    assert_eq!(example.inputs, [("%x".into(), "-1".into())]);
    let values = example
        .courses
        .map(|it| (it.lines[1].value.clone().unwrap(), it.lines[1].differs));
    assert_eq!(values, [("0".into(), true), ("2147483647".into(), true)]);
}

#[test]
fn edits_that_pass_through_invalid_ir_are_proved_together() {
    let mut playground = after("f.ll", HALVE, "");
    edit(&mut playground, retype("%h = add i32 %h, 1"));
    edit(&mut playground, retype("%h = sdiv i32 %x, 3"));
    assert_eq!(
        verdicts(&mut playground),
        [Verdict::Unknown, Verdict::Wrong]
    );
}

#[test]
fn two_points_are_proved_in_one_direction() {
    let source =
        "define i1 @f(i8 %x) {\n  %a = add nsw i8 %x, 1\n  %c = icmp sgt i8 %a, %x\n  ret i1 %c\n}";
    let mut playground = after("f.ll", source, "instcombine");
    let (start, end) = (Pin::default(), Pin::new(0, playground.snapshot().point()));
    let found =
        [[start, end], [end, start]].map(|it| proofs::between(&mut playground, it).unwrap());
    assert_eq!(
        found.map(|it| it[0].proof.verdict),
        [Verdict::Proved, Verdict::Wrong]
    );
    // To go back is no refinement, and no mistake either.
    let mut playground = after(
        "f.ll",
        source,
        "checkpoint-save,instcombine,checkpoint-rollback",
    );
    assert_eq!(verdicts(&mut playground).last(), Some(&Verdict::Unknown));
}

fn json_lines(text: &str) -> Vec<Value> {
    text.lines()
        .map(|line| serde_json::from_str(line).unwrap())
        .collect()
}

#[test]
fn the_command_takes_a_pair_two_files_or_rules() {
    let folder = tempfile::tempdir().unwrap();
    let scale = "define i32 @g(i32 %x) {\n  %y = mul i32 %x, 4\n  ret i32 %y\n}\n";
    let shift = scale.replace("mul i32 %x, 4", "shl i32 %x, 2");
    let files = [
        ("a.ll", format!("{HALVE}{scale}")),
        ("b.ll", format!("{HALVE}{shift}")),
        ("c.ll", format!("{}{shift}", HALVE.replace("sdiv", "udiv"))),
        (
            "pair.ll",
            format!(
                "\u{feff}{}{}",
                scale.replace("@g", "@src"),
                shift.replace("@g", "@tgt")
            )
            .replace('\n', "\r\n"),
        ),
        (
            "mine.rules",
            "(mul x 8) => (shl x 3)\n(sdiv x 2) => (ashr x 1)\n".to_owned(),
        ),
        (
            "LOUD.RULES",
            "# Doubles.\n(mul x 2) => (shl x 1)\n".to_owned(),
        ),
    ];
    for (name, text) in files {
        std::fs::write(folder.path().join(name), text).unwrap();
    }
    let prove = |files: &str| {
        passwalk()
            .args(["prove", "--json"])
            .args(files.split(' '))
            .in_folder(&folder)
            .run()
    };
    let cases = [
        ("pair.ll", "proved", 0),
        ("a.ll b.ll", "proved proved", 0),
        ("a.ll c.ll", "wrong proved", 1),
        ("mine.rules", "proved wrong", 1),
        ("LOUD.RULES", "proved", 0),
    ];
    for (files, expected, status) in cases {
        let outcome = prove(files);
        let lines = json_lines(&outcome.stdout);
        let verdicts = Vec::from_iter(lines.iter().map(|it| it["verdict"].as_str().unwrap()));
        assert_eq!(
            (verdicts.join(" "), outcome.status),
            (expected.into(), Some(status)),
            "{outcome:?}"
        );
    }
    assert!(
        prove("a.ll")
            .stderr
            .contains("does not define both @src and @tgt")
    );
    assert_eq!(prove("a.ll mine.rules").status, Some(2));
}

#[test]
fn opt_puts_each_verdict_in_the_trace_and_fails_on_a_wrong_step() {
    let folder = tempfile::tempdir().unwrap();
    let trace = folder.path().join("trace.jsonl");
    let words = [
        "opt",
        "static/examples/wrong_nsw.c",
        "-passes=mem2reg,wrong-keep-nsw",
        "--prove",
        "--trace",
    ];
    let outcome = passwalk().args(words).arg(&trace).run();
    assert!(
        !outcome.succeeded() && outcome.stderr.contains("wrong-keep-nsw is wrong at step"),
        "{outcome:?}"
    );
    for step in &json_lines(&read(&trace))[1..] {
        let expected = if step["pass"] == "mem2reg" {
            "proved"
        } else {
            "wrong"
        };
        assert_eq!(
            step["proof"].as_str(),
            (step["depth"] == 0).then_some(expected)
        );
    }
}

#[test]
fn an_assignment_can_require_a_proof() {
    let assignment = "---\nlesson: 2\nassignment: halves\n---\n\n# Halves\n\n\
        ```c half.c\nunsigned half(unsigned x) { return x / 2; }\n```\n\n\
        ```rules mine.rules\n```\n\n```rules mine.rules solution\n(udiv x 2) => (lshr x 1)\n```\n\n\
        ## Halve\n\n```show\npasses: mem2reg,mine\n```\n\n```task write mine.rules\n```\n\n\
        ```test\nrun: half(8)\nproof: steps\nCHECK-NOT: udiv\n```\n\n```test\nrun: half(8)\nproof: result\n```\n";
    let folder = tempfile::tempdir().unwrap();
    std::fs::write(folder.path().join("halves.md"), assignment).unwrap();
    for (student, rule) in [
        ("right", "(udiv x 2) => (lshr x 1)"),
        ("wrong", "(udiv x 2) => (ashr x 1)"),
    ] {
        let hand_in = folder.path().join("class").join(student);
        std::fs::create_dir_all(&hand_in).unwrap();
        std::fs::write(hand_in.join("mine.rules"), rule).unwrap();
    }
    let sheet = passwalk()
        .args(["grade", "halves.md", "class"])
        .in_folder(&folder)
        .output();
    assert!(
        sheet.contains("\"right\",2,") && sheet.contains("\"wrong\",0,"),
        "{sheet}"
    );
}
