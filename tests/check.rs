//! The behaviour check: it finds the very step that is wrong, and blames no pass for anything else.

pub mod support;

use passwalk_core::playground::check::{self, CheckReport, Verdict};
use passwalk_core::playground::{
    Fork, HandEdit, Move, Plan, Playground, ProgramInput, SourceFile, Spot, moment,
};
use support::passwalk;

const DIVISION: &str = include_str!("../static/examples/wrong_division.c");
const NSW: &str = include_str!("../static/examples/wrong_nsw.c");
const PHI: &str = include_str!("../static/examples/wrong_phi.c");
const ENDLESS: &str = include_str!("../static/examples/endless.c");
const PRIMES: &str = include_str!("../static/examples/profile.c");

fn prepare(ir: &str, passes: &str, input: impl FnOnce(&mut ProgramInput)) -> Playground {
    let mut playground = Playground::open(&[SourceFile::new("test.ll", ir)]).unwrap();
    let mut plan = Plan::of_passes(passes.split(','));
    input(&mut plan.input);
    run(&mut playground, plan);
    playground
}

fn run(playground: &mut Playground, plan: Plan) {
    playground.set_plan(plan).unwrap();
    playground.finish().unwrap();
}

fn conclude(playground: &mut Playground) -> CheckReport {
    // The slices start small, so that even a short run is cut, and grow for the sake of long ones.
    let mut slice = 1000;
    loop {
        let report = check::advance(playground.snapshot(), slice);
        slice += slice / 4;
        if report.verdict != Verdict::Checking {
            return report;
        }
    }
}

fn check(ir: &str, passes: &str) -> CheckReport {
    conclude(&mut prepare(ir, passes, |_| {}))
}

fn verdicts(report: &CheckReport) -> Vec<Verdict> {
    report.passes.iter().map(|pass| pass.verdict).collect()
}

/// A `main` whose phi is `first` until wrong-swap-phi makes it `second`, and which then does `rest`.
fn choosing(first: &str, second: &str, rest: &str) -> String {
    format!(
        "declare i32 @putchar(i32)
        define i32 @main() {{
        entry:
          br i1 true, label %join, label %other
        other:
          br label %join
        join:
          %chosen = phi i32 [ {first}, %entry ], [ {second}, %other ]
          {rest}
        }}"
    )
}

#[test]
fn each_wrong_pass_is_caught_at_the_very_step_and_a_veto_cures_it() {
    for (ir, pass, title, function, ending) in [
        (
            DIVISION,
            "wrong-hoist-division",
            "hoist %div",
            "@pay_out",
            "zero",
        ),
        (NSW, "wrong-keep-nsw", "regroup %add1", "@balance", "poison"),
        (
            PHI,
            "wrong-swap-phi",
            "reorder %cond",
            "@larger",
            "exits with status 0",
        ),
    ] {
        let mut playground = prepare(ir, &format!("mem2reg,{pass}"), |_| {});
        let report = conclude(&mut playground);
        assert_eq!(verdicts(&report), [Verdict::Same, Verdict::Differs]);
        let step = report.wrong_step.unwrap();
        assert_eq!(
            (&*step.pass, &*step.title, step.function.as_deref()),
            (pass, title, Some(function))
        );
        assert!(step.point.step > Some(0), "a harmless step comes first");
        assert!(step.after.ending.contains(ending), "{}", step.after.ending);
        assert_eq!(step.before.differing_line, Some(2));
        assert_eq!(
            moment::of(playground.snapshot()).step_number,
            0,
            "the cursor has not moved"
        );

        playground.go(Move::To(step.point));
        let (vetoed, _) = playground.fork(Fork::Veto).unwrap();
        run(&mut playground, vetoed);
        assert_eq!(conclude(&mut playground).summary, "same on this input");
    }
}

#[test]
fn halving_finds_one_wrong_step_among_hundreds() {
    for guilty in [0, 137, 299] {
        let phis = (0..300).map(|n| format!("%p{n} = phi i32 [ 0, %entry ], [ 1, %other ]\n"));
        let ir = choosing(
            "0",
            "0",
            &format!("{}ret i32 %p{guilty}", phis.collect::<String>()),
        );
        let step = check(&ir, "wrong-swap-phi").wrong_step.unwrap();
        assert_eq!(
            (step.number, step.title),
            (guilty + 1, format!("reorder %p{guilty}"))
        );
        assert_eq!(step.after.ending, "exits with status 1");
    }
}

#[test]
fn right_passes_and_profilers_are_the_same_and_their_instructions_are_counted() {
    let passes = "mem2reg,break-crit-edges,checkpoint-save,bb-profiler,edge-profiler,checkpoint-rollback,default<O2>";
    let report = check(PRIMES, passes);
    assert_eq!(
        (report.verdict, &*report.summary),
        (Verdict::Same, "same on this input")
    );
    assert!(
        verdicts(&report)
            .iter()
            .all(|&verdict| verdict == Verdict::Same)
    );
    let executed: Vec<u64> = report
        .passes
        .iter()
        .map(|pass| pass.executed.unwrap())
        .collect();
    assert!(executed[0] < report.executed_at_start.unwrap());
    assert!(executed[3] > executed[2]);
    assert_eq!(executed[5], executed[1]);
}

#[test]
fn slicing_changes_nothing_and_no_state_is_run_twice() {
    let mut playground = prepare(PRIMES, "mem2reg", |_| {});
    assert_eq!(
        check::advance(playground.snapshot(), 0).verdict,
        Verdict::Checking
    );
    let whole = check::advance(prepare(PRIMES, "mem2reg", |_| {}).snapshot(), u64::MAX);
    assert_eq!(conclude(&mut playground), whole);

    // The second mem2reg changes nothing, and the rollback restores a state that has been run.
    run(&mut playground, Plan::of_passes(["mem2reg", "mem2reg"]));
    assert_eq!(
        check::advance(playground.snapshot(), 1).verdict,
        Verdict::Same
    );

    let mut plan = playground.plan().clone();
    plan.input.arguments.push("another input".into());
    run(&mut playground, plan);
    assert_eq!(
        check::advance(playground.snapshot(), 1).verdict,
        Verdict::Checking
    );
}

#[test]
fn a_fault_of_the_original_is_never_blamed_on_a_pass() {
    let ir = choosing("0", "1", "%q = sdiv i32 1, %chosen\nret i32 %q");
    let report = check(&ir, "wrong-swap-phi");
    assert_eq!(
        (report.verdict, report.wrong_step),
        (Verdict::OriginalFaults, None)
    );
    assert_eq!(report.fault.unwrap().place.unwrap().line, 9);

    let report = check(DIVISION, "mem2reg,wrong-hoist-division,instcombine");
    assert_eq!(
        verdicts(&report),
        [Verdict::Same, Verdict::Differs, Verdict::Differs]
    );
}

#[test]
fn what_cannot_be_judged_is_not_checked_and_says_why() {
    let address = "@format = constant [3 x i8] c\"%p\\00\"
        declare i32 @printf(ptr, ...)
        define i32 @main() {
          %unused = alloca i128
          %local = alloca i64
          call i32 (ptr, ...) @printf(ptr @format, ptr %local)
          ret i32 0
        }";
    let recursion =
        "define i32 @main() {\n %slot = alloca i32\n %r = call i32 @main()\n ret i32 %r\n}";
    let unknown =
        "declare void @mystery()\ndefine void @main() {\n call void @mystery()\n ret void\n}";
    for (ir, fuel, reason) in [
        ("define void @f() { ret void }", None, "main"),
        (ENDLESS, Some(10_000), "fuel"),
        (recursion, None, "stack"),
        (address, None, "addresses"),
        (unknown, None, "mystery"),
    ] {
        let report = conclude(&mut prepare(ir, "mem2reg", |input| input.fuel = fuel));
        assert_eq!(report.verdict, Verdict::NotChecked, "{}", report.summary);
        assert!(
            report.summary.starts_with("not checked: "),
            "{}",
            report.summary
        );
        assert!(report.summary.contains(reason), "{}", report.summary);
    }
}

#[test]
fn a_program_that_no_longer_ends_differs_once_it_has_had_far_longer() {
    let spin = "%stop = icmp eq i32 %chosen, 65\nbr label %spin\nspin:\nbr i1 %stop, label %done, label %spin\ndone:\nret i32 0";
    let printing = format!("call i32 @putchar(i32 %chosen)\n{spin}");
    let recursion = "%stop = icmp eq i32 %chosen, 65\nbr i1 %stop, label %done, label %again\nagain:\ncall i32 @main()\nbr label %done\ndone:\nret i32 0";
    for (rest, fuel, verdict) in [
        (spin, Some(5000), Verdict::Differs),
        (spin, Some(50), Verdict::NotChecked),
        (&printing, Some(50), Verdict::Differs),
        (recursion, None, Verdict::Differs),
    ] {
        let ir = choosing("65", "66", rest);
        let report = conclude(&mut prepare(&ir, "wrong-swap-phi", |input| {
            input.fuel = fuel
        }));
        assert_eq!(report.verdict, verdict, "{rest}");
        let title = report.wrong_step.map(|step| step.title);
        assert_eq!(
            title.as_deref(),
            (verdict == Verdict::Differs).then_some("reorder %chosen")
        );
    }
}

#[test]
fn each_point_is_judged_against_the_input() {
    use Verdict::{Differs, Same};
    let mended = "mem2reg,checkpoint-save,wrong-swap-phi,instcombine,checkpoint-rollback";
    let report = check(PHI, mended);
    assert_eq!(verdicts(&report), [Same, Same, Differs, Differs, Same]);
    assert_eq!((report.verdict, &report.wrong_step), (Same, &None));
    let since: Vec<_> = report
        .passes
        .iter()
        .map(|pass| pass.wrong_since.and_then(|it| it.pass))
        .collect();
    assert_eq!(since, [None, None, Some(2), Some(2), None]);

    // The step to blame is the one whose harm lasts.
    let report = check(PHI, &format!("{mended},wrong-swap-phi"));
    assert_eq!(report.wrong_step.unwrap().point.pass, Some(5));
}

#[test]
fn a_function_is_checked_alone_and_may_gain_definedness() {
    let alone = |ir: &str, passes: &str, function: &str, arguments: &[&str]| {
        conclude(&mut prepare(ir, passes, |input| {
            input.function = Some(function.into());
            input.arguments = arguments.iter().map(|&argument| argument.into()).collect();
        }))
    };
    let passes = "mem2reg,wrong-swap-phi";
    assert_eq!(
        alone(PHI, passes, "smaller", &["2", "2"]).verdict,
        Verdict::Same
    );
    let step = alone(PHI, passes, "smaller", &["1", "2"])
        .wrong_step
        .unwrap();
    assert_eq!(
        [step.before.ending, step.after.ending],
        ["returns 1", "returns 2"]
    );

    let undefined = choosing("undef", "7", "ret i32 %chosen").replace("@main", "@f");
    assert_eq!(
        alone(&undefined, "wrong-swap-phi", "f", &[]).verdict,
        Verdict::Same
    );
    let defined = choosing("7", "undef", "ret i32 %chosen").replace("@main", "@f");
    assert_eq!(
        alone(&defined, "wrong-swap-phi", "f", &[]).verdict,
        Verdict::Differs
    );
}

#[test]
fn hand_edits_are_checked_like_passes_and_invalid_states_are_skipped() {
    let ir = "define i32 @main() {\nentry:\n %sum = add i32 1, 2\n ret i32 %sum\n}";
    let mut playground = prepare(ir, "verify", |_| {});
    let at = Spot::new("@main", "%entry", 1);
    let insert = |text: &str| HandEdit::Insert {
        before: at.clone(),
        text: text.into(),
    };
    let erase = || HandEdit::Erase { at: at.clone() };
    for edit in [erase(), insert("ret i32 3"), erase(), insert("ret i32 4")] {
        playground.go(Move::End);
        let (plan, _) = playground.edit(edit).unwrap();
        playground.set_plan(plan).unwrap();
        // A branch may end in invalid IR, and can still be walked.
        playground.finish().ok();
    }
    let report = conclude(&mut playground);
    let (same, skipped) = (Verdict::Same, Verdict::NotChecked);
    assert_eq!(
        verdicts(&report),
        [same, skipped, same, skipped, Verdict::Differs]
    );
    assert_eq!(
        report.wrong_step.unwrap().after.ending,
        "exits with status 4"
    );
}

#[test]
fn the_command_shows_both_outputs_and_fails() {
    let opt = |options: &str| {
        passwalk()
            .arg("opt")
            .args(options.split(' '))
            .stdin(PHI)
            .run()
    };
    let wrong = opt("--check -passes=mem2reg,wrong-swap-phi");
    assert_eq!((wrong.status, &*wrong.stdout), (Some(1), ""));
    for words in [
        "reorder %cond in @larger",
        ">    2 | larger of 3 and 8: 8",
        ">    2 | larger of 3 and 8: 3",
    ] {
        assert!(
            wrong.stderr.contains(words),
            "no '{words}' in {}",
            wrong.stderr
        );
    }
    let right =
        opt("--check -mem2reg -wrong-swap-phi --run-function larger --run-arg -5 --run-arg -5");
    assert!(
        right.succeeded() && right.stdout.contains("define"),
        "{}",
        right.stderr
    );
    assert!(
        right.stderr.ends_with("check: same on this input\n"),
        "{}",
        right.stderr
    );
}

#[test]
fn the_command_gives_the_program_its_input_and_compares_its_files() {
    let rest = "%in = call ptr @fopen(ptr @in, ptr @r)
        %out = call ptr @fopen(ptr @out, ptr @w)
        %a = call i32 @fgetc(ptr %in)
        %b = call i32 @getchar()
        %gap = sub i32 %b, %a
        %sum = add i32 %gap, %chosen
        call i32 @fputc(i32 %sum, ptr %out)
        ret i32 0";
    let library = r#"
        @in = constant [3 x i8] c"in\00"
        @out = constant [4 x i8] c"out\00"
        @r = constant [2 x i8] c"r\00"
        @w = constant [2 x i8] c"w\00"
        declare ptr @fopen(ptr, ptr)
        declare i32 @fgetc(ptr)
        declare i32 @getchar()
        declare i32 @fputc(i32, ptr)"#;
    let folder = tempfile::tempdir().unwrap();
    for (name, text) in [("in", "1"), ("typed", "3")] {
        std::fs::write(folder.path().join(name), text).unwrap();
    }
    let options = "opt --check -wrong-swap-phi --run-file in --run-stdin typed".split(' ');
    let command = passwalk().in_folder(&folder).args(options);
    let report = command
        .stdin(choosing("65", "97", rest) + library)
        .run()
        .stderr;
    assert!(
        report.contains("the file out:\n>    1 | C") && report.contains("1 | c"),
        "{report}"
    );
    assert!(!folder.path().join("out").exists());
}
