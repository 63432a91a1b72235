//! The behaviour check is right both ways: what the language leaves open is free, and what the IR
//! promises is not. Each case retypes one line by hand, as a pass might.

use passwalk_core::playground::check::{self, CheckReport, Verdict};
use passwalk_core::playground::run::{self, FaultKind, RunEnding};
use passwalk_core::playground::{HandEdit, Move, Playground, ProgramInput, SourceFile, Spot};

const LIBRARY: &str = r#"
@format = constant [13 x i8] c"%.17g, %lld\0A\00"
@apple = constant [6 x i8] c"apple\00"
@dog = constant [4 x i8] c"dog\00"
@null = global ptr null, align 8
@odd = global ptr getelementptr (i8, ptr @words, i64 1), align 8
@words = global [2 x i32] [i32 7, i32 8], align 4
declare i32 @printf(ptr, ...)
declare i32 @strcmp(ptr, ptr)
declare i32 @memcmp(ptr, ptr, i64)
declare i32 @abs(i32)
declare double @sin(double)
declare double @llvm.minnum.f64(double, double)
declare double @llvm.fmuladd.f64(double, double, double)
declare double @llvm.fma.f64(double, double, double)
declare i1 @llvm.is.constant.i32(i32)
declare void @llvm.assume(i1)
declare void @llvm.memset.p0.i64(ptr, i8, i64, i1)
define ptr @same(ptr %p) { ret ptr %p }
define ptr @takes_nonnull(ptr nonnull %p) { ret ptr %p }
define nonnull ptr @gives_nonnull(ptr %p) { ret ptr %p }
define void @ignore(i32 %n) { ret void }
define void @wants_defined(i32 noundef %n) { ret void }
define void @never_returns() noreturn { ret void }
define double @real(double %x) { ret double %x }
"#;

fn open(body: &str) -> Playground {
    let ir = format!("define i32 @main() {{\nentry:\n{body}\nret i32 0\n}}\n{LIBRARY}");
    Playground::open(&[SourceFile::new("test.ll", &ir)]).unwrap()
}

/// Retypes the lines of `main` that have these indices.
fn check(body: &str, edits: &[(u32, &str)]) -> CheckReport {
    let mut playground = open(body);
    for &(index, text) in edits {
        playground.go(Move::End);
        let (at, text) = (Spot::new("@main", "%entry", index), text.to_owned());
        let (plan, _) = playground.edit(HandEdit::Retype { at, text }).unwrap();
        playground.set_plan(plan).unwrap();
        playground.finish().unwrap();
    }
    check::advance(playground.snapshot(), u64::MAX)
}

fn run(body: &str) -> RunEnding {
    let mut playground = open(body);
    let mut execution = run::start(playground.snapshot(), &ProgramInput::default());
    while !execution.resume(u64::MAX) {}
    run::report(playground.snapshot(), &execution)
        .ending
        .unwrap()
}

/// A line that gives `%x`, what a right pass may make of it, and the cast that makes it a `double`.
#[rustfmt::skip]
const OPEN: &[(&str, &str, &str)] = &[
    ("call i32 @strcmp(ptr @apple, ptr @dog)", "add i32 -1, 0", "sitofp i32"),
    ("call i32 @memcmp(ptr @dog, ptr @apple, i64 2)", "add i32 768, 0", "sitofp i32"),
    ("fdiv double 0.0, 0.0", "fadd double 0x7FF8000000000000, 0.0", "bitcast double"),
    ("call double @llvm.minnum.f64(double 0.0, double -0.0)", "fadd double 0.0, 0.0", "bitcast double"),
    ("fadd nsz double -0.0, 0.0", "fneg double 0.0", "bitcast double"),
    ("call double @llvm.fmuladd.f64(double 0.1, double 10.0, double -1.0)", "call double @llvm.fma.f64(double 0.1, double 10.0, double -1.0)", "bitcast double"),
    ("fdiv arcp double 5.0, 3.0", "fmul double 5.0, 0x3FD5555555555555", "bitcast double"),
    ("call double @sin(double 1.0)", "fadd double 0x3FEAED548F090CEF, 0.0", "bitcast double"),
    ("freeze i32 undef", "add i32 42, 0", "sitofp i32"),
    ("call i1 @llvm.is.constant.i32(i32 1)", "or i1 true, true", "uitofp i1"),
    ("ptrtoint ptr @apple to i64", "ptrtoint ptr @dog to i64", "uitofp i64"),
    ("icmp ult ptr @apple, @dog", "icmp ugt ptr @apple, @dog", "uitofp i1"),
];

#[test]
fn what_is_left_open_is_free_and_hides_no_real_change_beside_it() {
    for &(old, new, cast) in OPEN {
        let body = format!(
            "%x = {old}
            %count = add i64 1, 1
            %shown = {cast} %x to double
            call i32 (ptr, ...) @printf(ptr @format, double %shown, i64 %count)"
        );
        let new = format!("%x = {new}");
        let report = check(&body, &[(0, &new), (1, "%count = add i64 1, 2")]);
        let (right, wrong) = (&report.passes[0], &report.passes[1]);
        assert_ne!(right.verdict, Verdict::Differs, "{old}");
        assert!(
            right.summary.contains("open") || right.summary.contains("depends"),
            "{old}: {}",
            right.summary
        );
        assert_eq!(wrong.verdict, Verdict::Differs, "{old}");
    }
}

#[test]
fn what_is_fixed_about_an_open_result_must_stay() {
    for (old, new, shown) in [
        (
            "call i32 @strcmp(ptr @apple, ptr @dog)",
            "add i32 1, 0",
            "icmp slt i32 %x, 0",
        ),
        (
            "fdiv double 0.0, 0.0",
            "fadd double 0.0, 0.0",
            "fcmp uno double %x, 0.0",
        ),
        (
            "fadd fast double 1.0, 2.0",
            "fadd double 1.0, 3.0",
            "fcmp olt double %x, 3.5",
        ),
        ("add i32 0, 0", "freeze i32 -1", "icmp eq i32 %x, 0"),
    ] {
        let body = format!(
            "%x = {old}
            %bit = {shown}
            %wide = zext i1 %bit to i64
            call i32 (ptr, ...) @printf(ptr @format, double 0.0, i64 %wide)"
        );
        let report = check(&body, &[(0, &format!("%x = {new}"))]);
        assert_eq!(report.verdict, Verdict::Differs, "{old}");
    }
}

/// A line with a `$` where a promise goes, one that is kept, one that is broken, and a use of `%x`.
#[rustfmt::skip]
const PROMISES: &[(&str, &str, &str, &str)] = &[
    ("%x = load ptr, ptr @null$", ", !noundef !{}", ", !nonnull !{}", "icmp eq ptr %x, null"),
    ("%x = load ptr, ptr @odd$", ", !nonnull !{}", ", !align !{i64 4}", "icmp eq ptr %x, null"),
    ("%x = load ptr, ptr @odd$", ", !dereferenceable !{i64 7}", ", !dereferenceable !{i64 8}", "or i1 true, true"),
    ("%x = load i32, ptr @words$", ", !range !{i32 -2, i32 1, i32 7, i32 8}", ", !range !{i32 8, i32 7}", "icmp eq i32 %x, 0"),
    ("%x = load i32, ptr %slot$", "", ", !noundef !{}", "or i1 true, true"),
    ("%x = load i32, ptr @words, align $", "4", "8", "or i1 true, true"),
    ("store i32 1, ptr %slot, align $", "4", "8", "or i1 true, true"),
    ("call void @llvm.memset.p0.i64(ptr align $ @words, i8 0, i64 8, i1 false)", "4", "8", "or i1 true, true"),
    ("%x = call ptr @same(ptr $ null)", "noundef", "nonnull", "icmp eq ptr %x, null"),
    ("%x = call ptr @same(ptr $ @words)", "align 4", "align 8", "icmp eq ptr %x, null"),
    ("%x = call ptr @same(ptr $ null)", "dereferenceable_or_null(4)", "dereferenceable(4)", "or i1 true, true"),
    ("%x = call $ ptr @same(ptr null)", "noundef", "nonnull noundef", "or i1 true, true"),
    ("%x = call ptr $(ptr null)", "@same", "@takes_nonnull", "icmp eq ptr %x, null"),
    ("%x = call ptr $(ptr null)", "@same", "@gives_nonnull", "icmp eq ptr %x, null"),
    ("%x = call range(i32 $) i32 @abs(i32 -5)", "-1, 6", "-1, 5", "icmp eq i32 %x, 0"),
    ("%x = call double @real(double nofpclass($) -0.0)", "nan pzero", "inf nzero", "fcmp oeq double %x, 0.0"),
    ("call void @ignore(i32 $ undef)", "", "noundef", "or i1 true, true"),
    ("call void $(i32 poison)", "@ignore", "@wants_defined", "or i1 true, true"),
    ("call void $", "@ignore(i32 0)", "@never_returns()", "or i1 true, true"),
    ("call void @llvm.assume(i1 $)", "true", "poison", "or i1 true, true"),
    (r#"call void @llvm.assume(i1 true) ["align"(ptr @words, i64 $)]"#, "4", "8", "or i1 true, true"),
    ("%x = getelementptr inbounds i32, ptr @words, i64 $", "2", "3", "icmp eq ptr %x, null"),
];

fn using(line: &str, usage: &str) -> String {
    format!(
        "%slot = alloca i32, align 4
        {line}
        call ptr @same(ptr %slot)
        %bit = {usage}
        %wide = zext i1 %bit to i64
        call i32 (ptr, ...) @printf(ptr @format, double 0.0, i64 %wide)"
    )
}

#[test]
fn a_promise_that_is_wrongly_made_is_caught() {
    for &(line, kept, broken, usage) in PROMISES {
        let [kept, broken] = [kept, broken].map(|promise| line.replace('$', promise));
        let report = check(&using(&kept, usage), &[(1, &broken)]);
        assert_eq!(
            (report.verdict, &report.remarks[..]),
            (Verdict::Differs, &[][..]),
            "{broken}"
        );
    }
}

#[test]
fn poison_from_a_broken_promise_does_no_harm_until_it_is_used() {
    let body = using("%x = load ptr, ptr @null", "or i1 true, true");
    let report = check(&body, &[(1, "%x = load ptr, ptr @null, !nonnull !{}")]);
    assert_eq!(report.verdict, Verdict::Same);
    let ending = run("%x = load ptr, ptr @null, !nonnull !{}, !noundef !{}");
    assert!(matches!(ending, RunEnding::Fault(it) if it.kind == FaultKind::BrokenPromise));
}

#[test]
fn a_program_that_works_in_spite_of_its_front_ends_promises_runs_and_is_checked() {
    for (line, usage) in [
        (
            "%x = load i32, ptr getelementptr (i8, ptr @words, i64 1), align 4",
            "icmp eq i32 %x, 0",
        ),
        ("call void @wants_defined(i32 undef)", "or i1 true, true"),
        (
            "%x = getelementptr inbounds i32, ptr @words, i64 -1",
            "icmp eq ptr %x, null",
        ),
    ] {
        let body = using(line, usage);
        assert_eq!(run(&body), RunEnding::Exited(0));
        let edits = [
            (2, "call ptr @same(ptr @words)"),
            (2, "call ptr @same(ptr dereferenceable(9) @words)"),
        ];
        let report = check(&body, &edits);
        let verdicts: Vec<Verdict> = report.passes.iter().map(|pass| pass.verdict).collect();
        assert_eq!(verdicts, [Verdict::Same, Verdict::Differs], "{line}");
        assert!(
            report.remarks[0].contains("undefined behaviour at line"),
            "{line}"
        );
    }
}

#[test]
fn after_a_fault_the_functions_instructions_add_up_to_the_total() {
    let mut playground = open("call void @never_returns()\n%unreached = add i32 1, 2");
    let mut execution = run::start(playground.snapshot(), &ProgramInput::default());
    while !execution.resume(u64::MAX) {}
    let counts = execution.function_counts();
    let sum: u64 = counts.iter().map(|function| function.instructions).sum();
    assert_eq!((sum, execution.instructions()), (2, 2));
}
