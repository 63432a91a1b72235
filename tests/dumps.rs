//! LLVM's dumps as histories, two files as before and after, and external commands as passes.

pub mod support;

use std::fs;
use std::path::{Path, PathBuf};

use passwalk_core::playground::recordings::DumpReader;
use passwalk_core::playground::{
    Fork, LineQuery, Move, Plan, Playground, Scope, SourceFile, Stride, graphs, lines,
};
use support::{Outcome, as_llvm_reads, compile_to_ir, passwalk, tool};

const WHOLE: &str = "-print-changed -print-module-scope";
const PRINTED: &str = "24 10\ndone\n";

fn source(name: &str) -> PathBuf {
    Path::new(env!("CARGO_MANIFEST_DIR"))
        .join("tests/dumps")
        .join(name)
}

fn unoptimized(name: &str) -> String {
    compile_to_ir("clang-19 -O2 -Xclang -disable-llvm-passes", &source(name))
}

/// The dump is its standard error, and the result its standard output.
fn opt(command: &str, ir: &str) -> Outcome {
    let mut words = command.split_whitespace();
    let outcome = tool(words.next().unwrap())
        .arg("-S")
        .args(words)
        .stdin(ir)
        .run();
    assert!(outcome.succeeded(), "{}", outcome.stderr);
    outcome
}

fn clang(command: &str, options: &str, name: &str) -> Outcome {
    let mut words = command.split_whitespace();
    let options = options.split(' ').flat_map(|option| ["-mllvm", option]);
    let clang = tool(words.next().unwrap()).args(words).args(options);
    clang.args(["-O2", "-S", "-o", "-"]).arg(source(name)).run()
}

fn ours(words: &str, input: impl Into<Vec<u8>>) -> Outcome {
    passwalk().args(words.split(' ')).stdin(input).run()
}

#[track_caller]
fn assert_ends_as_llvm_did(llvm: &Outcome) {
    let loaded = ours("opt -verify-each", &*llvm.stderr);
    assert!(loaded.succeeded(), "{}", loaded.stderr);
    assert_eq!(as_llvm_reads(&loaded.stdout), as_llvm_reads(&llvm.stdout));
}

#[track_caller]
fn assert_refused(outcome: Outcome, cause: &str) {
    assert!(
        !outcome.succeeded() && outcome.stderr.contains(cause),
        "{outcome:?}"
    );
}

fn open(dump: &str) -> Playground {
    let mut reader = DumpReader::default();
    reader.feed(dump.as_bytes()).unwrap();
    let mut playground = Playground::open(&[reader.finish("dump").unwrap()]).unwrap();
    playground.set_plan(Plan::of_passes(["dump"])).unwrap();
    playground.finish().unwrap();
    playground
}

const SMALL: &str = "define i32 @f(i32 %0) {
  %2 = alloca i32
  store i32 %0, ptr %2
  %3 = load i32, ptr %2
  %4 = mul i32 %3, 8
  %5 = xor i32 %4, 77
  ret i32 %5
}

define i32 @main() {
  %1 = alloca i32
  store i32 2, ptr %1
  %2 = load i32, ptr %1
  %3 = call i32 @f(i32 %2)
  ret i32 %3
}
";

fn small_dump() -> Outcome {
    let passes = "function(sroa),function(instcombine)";
    opt(&format!("opt-22 -passes={passes} {WHOLE}"), SMALL)
}

#[test]
fn whole_modules_end_exactly_where_llvm_did() {
    let ir = unoptimized("mixed.c");
    assert_ends_as_llvm_did(&opt(&format!("opt-22 -O2 {WHOLE}"), &ir));
    assert_ends_as_llvm_did(&opt("opt-19 -O1 -print-after-all -print-module-scope", &ir));
    assert_ends_as_llvm_did(&opt(
        "opt-22 -O1 -print-before-all -print-module-scope",
        &ir,
    ));
}

#[test]
fn debug_information_names_and_exceptions_are_followed() {
    assert_ends_as_llvm_did(&clang("clang-22 -g -emit-llvm", WHOLE, "mixed.c"));
    let named = "clang++-19 -g -fno-discard-value-names -emit-llvm";
    assert_ends_as_llvm_did(&clang(named, WHOLE, "throwing.cpp"));
    assert_ends_as_llvm_did(&clang("clang++-22 -emit-llvm", WHOLE, "throwing.cpp"));
}

#[test]
fn each_state_that_is_put_together_from_functions_behaves_as_the_program_does() {
    for (compiler, option) in [
        ("clang-22 -O3 -emit-llvm", "-print-changed"),
        ("clang-19 -g -fno-discard-value-names", "-print-after-all"),
        ("clang-22 -emit-llvm", "-print-before-all"),
    ] {
        let dump = clang(compiler, option, "mixed.c").stderr;
        let ran = ours("run --check", &*dump);
        assert_eq!(ran.stdout, PRINTED, "{compiler} {option}: {}", ran.stderr);
        assert!(
            ran.stderr
                .contains("is folded into the next. With -print-module-scope")
        );
        assert!(ran.stderr.contains("check: same"), "{}", ran.stderr);
        let has_machine_code = !compiler.contains("-emit-llvm");
        assert_eq!(
            ran.stderr.contains("machine code are skipped"),
            has_machine_code
        );
    }
}

#[test]
fn a_loop_is_spliced_into_its_function_although_all_is_renumbered() {
    let ir = "define i32 @f(i32 %0, i32 %1) {
      br label %3
    3:
      %4 = phi i32 [ 0, %2 ], [ %6, %3 ]
      %5 = mul i32 %0, %1
      %6 = add i32 %4, %5
      %7 = icmp slt i32 %6, 100
      br i1 %7, label %3, label %8
    8:
      %9 = phi i32 [ %6, %3 ]
      br label %10
    10:
      %11 = add i32 %9, 1
      ret i32 %11
    }";
    let llvm = opt("opt-22 -passes=loop-mssa(licm) -print-changed", ir);
    assert!(llvm.stderr.contains("; Preheader:"));
    assert_ends_as_llvm_did(&llvm);
}

#[test]
fn a_state_that_cannot_be_rebuilt_is_named_in_the_next() {
    let dump = opt("opt-22 -O1 -print-changed", &unoptimized("mixed.c")).stderr;
    let explained = ours("opt --explain", dump).stderr;
    assert!(
        explained.contains("may be the work of LoopRotatePass"),
        "{explained}"
    );
}

#[test]
fn a_value_keeps_its_number_and_only_what_changed_is_edited() {
    let dump = small_dump().stderr;
    let explained = ours("opt --explain -disable-output", &*dump).stderr;
    let reasons = Vec::from_iter(
        explained
            .lines()
            .filter_map(|it| Some(it.split_once(": ")?.1)),
    );
    assert_eq!(
        reasons,
        [
            "In @f, SROAPass erased 3 instructions and altered 1.",
            "In @main, SROAPass erased 3 instructions and altered 1.",
            "In @f, InstCombinePass altered 1 instruction.",
        ]
    );
    let graph = ours("graph cfg --function=f", dump).stdout;
    assert!(
        graph.contains("%4 = shl i32 %0, 3") && graph.contains("%5 = xor"),
        "{graph}"
    );
}

#[test]
fn a_pass_has_no_step_for_a_function_whose_metadata_was_only_renumbered() {
    let llvm = clang("clang-22 -g -emit-llvm", WHOLE, "mixed.c");
    let explained = ours("opt --explain -disable-output", llvm.stderr.as_str()).stderr;
    let headings = llvm.stderr.lines().filter(|line| !line.contains("omitted"));
    let dumps = headings.filter(|line| line.starts_with("*** IR Dump After InstCombinePass"));
    let steps = explained
        .lines()
        .filter(|line| line.contains(". InstCombinePass."));
    assert_eq!(steps.count(), dumps.count(), "{explained}");
}

#[test]
fn the_check_names_the_pass_that_went_wrong() {
    let dump = small_dump()
        .stderr
        .replace("shl i32 %0, 3", "shl i32 %0, 4");
    assert_refused(
        ours("opt --check", dump),
        "InstCombinePass.2 changes the behaviour",
    );
}

#[test]
fn walking_back_gives_each_earlier_state_and_a_rollback_is_exact() {
    let llvm = opt(&format!("opt-22 -O1 {WHOLE}"), &unoptimized("mixed.c"));
    let mut playground = open(&llvm.stderr);
    let start = playground.text();
    playground.go(Move::End);
    assert_ne!(playground.text(), start);
    while playground.go(Move::Back(Stride::Step)).step_number > 0 {}
    assert_eq!(playground.text(), start);

    let passes = "opt --audit -passes=checkpoint-save,dump,checkpoint-rollback";
    let audited = ours(passes, llvm.stderr);
    assert!(
        audited.succeeded() && audited.stdout == start,
        "{}",
        audited.stderr
    );
}

#[test]
fn the_views_can_stop_at_every_change_while_blocks_are_moved() {
    let blocks = [
        "a:\n  %x = phi i32 [ 0, %entry ], [ %y, %b ]\n  br label %b\n",
        "b:\n  %y = add i32 %x, 1\n  br i1 %c, label %a, label %out\n",
        "out:\n  ret i32 %y\n",
    ];
    let function = |first: &str, order: &[usize]| {
        let rest = String::from_iter(order.iter().map(|&place| blocks[place]));
        format!("define i32 @f(i1 %c) {{\nentry:\n  {first}\n{rest}}}\n")
    };
    let states = [
        function("br label %a", &[0, 1, 2]),
        function("br label %a", &[2, 1, 0]),
        function("ret i32 1", &[]),
    ];
    let dump = (states.iter().zip(["A", "B", "C"]))
        .map(|(state, pass)| format!("*** IR Dump After {pass} on f ***\n{state}"));
    let mut playground = open(&String::from_iter(dump));
    let (mut text, mut graph) = (LineQuery::default(), graphs::GraphQuery::default());
    (text.scope, text.count) = (Scope::Function("@f".into()), 100);
    graph.marks_changes = true;
    let mut points = Vec::new();
    while let point = playground.go(Move::Forward(Stride::Change)).point
        && points.last() != Some(&point)
    {
        assert!(lines::of(playground.snapshot(), &text).total > 0);
        graphs::draw(playground.snapshot(), &graph).unwrap();
        points.push(point);
    }
    assert!(points.len() > 10);
    playground.go(Move::ToStep(1));
    assert_eq!(as_llvm_reads(&playground.text()), as_llvm_reads(&states[1]));
}

#[test]
fn our_passes_go_on_from_any_point_and_llvms_only_from_their_own() {
    let dump = small_dump().stderr;
    let branched = ours("opt -passes=dump<1>,inline", &*dump).stdout;
    assert!(
        branched.contains("mul i32") && !branched.contains("call"),
        "{branched}"
    );
    assert_refused(
        ours("opt -passes=mem2reg,dump", &*dump),
        "another pass has changed that IR",
    );
    assert_refused(ours("opt -passes=dump<3>", &*dump), "from 0 to 2");
    let limited = ours("opt -opt-bisect-limit=1", &*dump).stdout;
    assert_eq!(limited.matches("alloca").count(), 1, "{limited}");

    let mut playground = open(&dump);
    playground.go(Move::ToStep(1));
    let (vetoed, _) = playground.fork(Fork::Veto).unwrap();
    playground.go(Move::ToStep(2));
    let (rolled_back, _) = playground.fork(Fork::RollBack).unwrap();
    assert_eq!(
        rolled_back.branches[1].actions,
        Plan::of_passes(["dump<1>"]).branches[0].actions
    );
    playground.set_plan(vetoed).unwrap();
    let refusal = playground.finish().unwrap_err().message;
    assert!(
        refusal.starts_with("SROAPass.1") && refusal.contains("a veto"),
        "{refusal}"
    );
}

#[test]
fn a_link_holds_differences() {
    let llvm = opt(&format!("opt-22 -O1 {WHOLE}"), &unoptimized("mixed.c"));
    let link = ours("share --as-file", &*llvm.stderr).stdout;
    assert!(
        link.len() * 8 < llvm.stderr.len(),
        "{} of {}",
        link.len(),
        llvm.stderr.len()
    );
    assert_eq!(
        as_llvm_reads(&ours("replay -", link).stdout),
        as_llvm_reads(&llvm.stdout)
    );
}

#[test]
fn a_dump_is_read_as_people_save_it() {
    let Outcome { stdout, stderr, .. } = small_dump();
    let wanted = ours("opt", &*stderr).stdout;
    let utf16 = format!("\u{feff}{stderr}");
    let utf16 = Vec::from_iter(utf16.encode_utf16().flat_map(u16::to_le_bytes));
    for saved in [
        format!("\u{feff}{}", stderr.replace('\n', "\r\n")).into_bytes(),
        stderr.replace("*** IR", "\x1b[0m*** IR").into_bytes(),
        format!("$ opt -O2\nx.c:1:1: warning: oh\n  int x;\n{stderr}{stdout}").into_bytes(),
        stderr.trim_end().into(),
        utf16.clone(),
    ] {
        assert_eq!(ours("opt", saved).stdout, wanted);
    }
    let in_pieces = |length| {
        let mut reader = DumpReader::default();
        utf16.chunks(length).for_each(|it| reader.feed(it).unwrap());
        reader.finish("dump").unwrap()
    };
    assert_eq!(in_pieces(7), in_pieces(1 << 20));
}

#[test]
fn a_dump_that_cannot_be_used_says_why() {
    let dump = small_dump().stderr;
    let crashed = ours("opt", &dump[..dump.rfind("xor").unwrap()]);
    assert!(
        crashed
            .stderr
            .contains("after InstCombinePass is cut short"),
        "{crashed:?}"
    );
    assert!(crashed.stdout.contains("mul i32 %0, 8"));

    let long = opt(
        &format!("opt-22 -passes=sroa {WHOLE}"),
        &unoptimized("mixed.c"),
    )
    .stderr;
    let between_lines = ours("run", &long[..=long.rfind("\n@").unwrap()]);
    assert!(between_lines.stderr.contains("cut short") && between_lines.stdout == PRINTED);

    let differences = opt("opt-22 -passes=sroa -print-changed=diff", SMALL).stderr;
    assert_refused(ours("opt", differences), "with no =diff");
    assert_refused(
        ours("opt", dump.replace("shl i32", "shul i32")),
        "in the line `%2 = shul",
    );
    assert_refused(
        ours("opt", "*** IR Dump At Start ***\n"),
        "no whole function or module",
    );

    let mut reader = DumpReader::default();
    reader.feed(dump.as_bytes()).unwrap();
    let stored = reader.finish("dump").unwrap().text;
    assert_refused(
        ours("opt", stored.replacen("77", "78", 1)),
        "has been edited",
    );
    assert_refused(
        ours("opt", stored.replace("\"hunks\":[[", "\"hunks\":[[99")),
        "damaged",
    );
    let refused = Playground::open(&[SourceFile::new("typed", dump)])
        .err()
        .unwrap();
    assert!(refused[0].message.contains("is a dump"));
}

#[test]
fn functions_with_no_module_begin_as_they_are_first_seen() {
    let llvm = opt("opt-19 -passes=sroa,instcombine -print-after-all", SMALL);
    assert_ends_as_llvm_did(&llvm);
    assert!(
        ours("opt", llvm.stderr)
            .stderr
            .contains("No module is printed")
    );
}

#[test]
fn remarks_give_llvms_own_reasons() {
    let folder = tempfile::tempdir().unwrap();
    let [dump, remarks] = ["dump", "remarks"].map(|name| folder.path().join(name));
    let compiler = format!("clang-22 -foptimization-record-file={}", remarks.display());
    fs::write(&dump, clang(&compiler, "-print-changed", "mixed.c").stderr).unwrap();
    let words = passwalk()
        .args(["opt", "--explain"])
        .args([&remarks, &dump]);
    let explained = words.run().stderr;
    let has = |parts: [&str; 2]| {
        explained
            .lines()
            .any(|line| parts.iter().all(|it| line.contains(it)))
    };
    assert!(
        has([
            "InlinerPass",
            "It says: line 15: 'square' inlined into 'sum'"
        ]),
        "{explained}"
    );
    assert!(has(["(missed)", "loop not vectorized"]), "{explained}");
    assert_refused(
        passwalk().arg("opt").arg(&remarks).run(),
        "together with the dump",
    );
}

#[test]
fn two_files_are_before_and_after() {
    let folder = tempfile::tempdir().unwrap();
    let after = small_dump().stdout;
    fs::write(folder.path().join("a.ll"), SMALL).unwrap();
    fs::write(folder.path().join("b.ll"), &after).unwrap();
    let with = |words: &str| passwalk().args(words.split(' ')).in_folder(&folder).run();
    let outcome = with("opt --before-after a.ll b.ll --check --explain");
    assert_eq!(as_llvm_reads(&outcome.stdout), as_llvm_reads(&after));
    assert!(
        outcome.stderr.contains("2. after.1 @main"),
        "{}",
        outcome.stderr
    );
    assert_refused(with("opt --before-after a.ll"), "two files");
}

fn external(words: &str, command: &str, ir: &str) -> Outcome {
    let passwalk = passwalk().args(words.split(' ')).arg("--external");
    passwalk.arg(format!("theirs={command}")).stdin(ir).run()
}

#[test]
fn an_external_pass_gives_what_its_command_does_between_ours() {
    let ir = compile_to_ir(
        "clang-19 -O2 -g -Xclang -disable-llvm-passes",
        &source("mixed.c"),
    );
    let before = ours("opt -passes=mem2reg,inline", &*ir).stdout;
    let wanted = opt("opt-22 -O1", &opt("opt-22 -O1", &before).stdout).stdout;
    let words = "opt -verify-each -passes=mem2reg,inline,theirs,theirs";
    let outcome = external(words, "opt-22 -S -O1", &ir);
    assert_eq!(
        as_llvm_reads(&outcome.stdout),
        as_llvm_reads(&wanted),
        "{}",
        outcome.stderr
    );

    let c = fs::read_to_string(source("mixed.c")).unwrap();
    assert_eq!(
        external("run --check -passes=theirs", "opt-22 -S -O2", &c).stdout,
        PRINTED
    );
    assert_eq!(
        external("opt --explain -passes=theirs", "opt-19 -S", SMALL).stderr,
        ""
    );
}

#[test]
fn an_external_pass_is_checked_and_rolled_back() {
    let wrong = "sed s/77/78/";
    assert_refused(
        external("opt --check -passes=theirs", wrong, SMALL),
        "theirs changes the behaviour",
    );
    let words = "opt --audit -passes=checkpoint-save,theirs,checkpoint-rollback";
    assert_eq!(
        external(words, "opt-22 -S -O2", SMALL).stdout,
        ours("opt", SMALL).stdout
    );
    for (command, cause) in [
        ("exit 3", "`exit 3` failed"),
        ("true", "printed no IR"),
        ("echo hello", "line 1 of what the command printed"),
        ("opt-22 -f", "bitcode"),
        ("sed 's/%3, 8/%5, 8/'", "invalid IR"),
    ] {
        assert_refused(external("opt -passes=theirs", command, SMALL), cause);
    }
}

#[test]
fn a_link_holds_the_result_of_a_command_and_not_the_command() {
    let link = external("share --as-file -passes=theirs", "sed s/77/78/", SMALL).stdout;
    assert!(!link.contains("s/77"));
    assert!(ours("replay -", &*link).stdout.contains("xor i32 %4, 78"));
    let on_other_ir = ours("replay -", link.replace("%3, 8", "%3, 9"));
    assert!(
        on_other_ir.stderr.contains("a command that ran elsewhere"),
        "{on_other_ir:?}"
    );
}

#[test]
fn a_command_is_graded_in_the_place_of_a_students_pass() {
    let assignment = "---\nlesson: 2\nassignment: shifts\n---\n\n# Shifts\n
```c scale.c\nint scale(int x) { return x * 8; }\n```\n
```rules mine.rules\n# Write your rule here.\n```\n
```rules mine.rules solution\n(mul x 8) => (shl x 3)\n```\n
## Replace the product\n
```show\npasses: mem2reg,mine\nrun: scale(5)\n```\n
```task write mine.rules\n```\n
```test\nCHECK-NOT: = mul\n```\n";
    let folder = tempfile::tempdir().unwrap();
    fs::write(folder.path().join("shifts.md"), assignment).unwrap();
    fs::create_dir(folder.path().join("class")).unwrap();
    for (student, script) in [("ann", "opt-22 -S -passes=instcombine"), ("bo", "cat")] {
        fs::write(folder.path().join("class").join(student), script).unwrap();
    }
    let grade = passwalk().args([
        "grade",
        "shifts.md",
        "class",
        "--external",
        "mine=sh \"$HAND_IN\"",
    ]);
    let csv = grade.in_folder(&folder).output();
    assert!(
        csv.contains("\"ann\",1,1") && csv.contains("\"bo\",0,1"),
        "{csv}"
    );
}

#[test]
fn metadata_follows_a_function_that_is_no_longer_variadic() {
    let ir = "define internal i32 @f(i32 %x, ...) {
        ret i32 %x
      }
      define i32 @g(i32 %x) {
        %y = call i32 (i32, ...) @f(i32 %x, i32 1), !note !0
        ret i32 %y
      }
      !named = !{!0}
      !0 = !{ptr @f}";
    let llvm = opt(&format!("opt-22 -passes=deadargelim {WHOLE}"), ir);
    assert!(llvm.stdout.contains("!{ptr @f}") && llvm.stdout.contains("@f(i32 %x)"));
    assert_ends_as_llvm_did(&llvm);
}
