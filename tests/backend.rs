//! Our machine code runs on the processor, and does what LLVM's does.

#![cfg(all(target_arch = "x86_64", target_os = "linux"))]

#[path = "backend/allocators.rs"]
mod allocators;
#[path = "backend/operations.rs"]
mod operations;
pub mod support;

use std::fs;
use std::path::{Path, PathBuf};

use support::*;

const O0: &str = "clang-19 -O0";
const O2: &str = "clang-19 -O2";

/// Those that this processor can run.
fn targets() -> Vec<&'static str> {
    let all = [
        ("sse2", true),
        ("avx", is_x86_feature_detected!("avx")),
        ("avx2", is_x86_feature_detected!("avx2")),
    ];
    all.into_iter().filter(|it| it.1).map(|it| it.0).collect()
}

fn best_target() -> &'static str {
    targets().pop().expect("every x86-64 has SSE2")
}

fn input(name: &str) -> PathBuf {
    Path::new(env!("CARGO_MANIFEST_DIR"))
        .join("tests/backend")
        .join(name)
}

/// A folder for one test's files.
struct Workshop(PathBuf);

impl Workshop {
    fn new(test: &str) -> Self {
        let folder = Path::new(env!("CARGO_TARGET_TMPDIR"))
            .join("backend")
            .join(test);
        fs::create_dir_all(&folder).unwrap();
        Self(folder)
    }

    fn ours(&self, ir: &str, target: &str) -> PathBuf {
        let file = self.0.join("ours.s");
        fs::write(&file, assembly(ir, target)).unwrap();
        file
    }

    fn llvms(&self, ir: &str) -> PathBuf {
        let file = self.0.join("llvms.o");
        let llc = tool("llc-22").args(["-O1", "-relocation-model=pic", "-filetype=obj", "-o"]);
        llc.arg(&file).stdin(ir).output();
        file
    }

    /// What the program made of these files prints.
    fn run(&self, files: &[PathBuf], stdin: &[u8]) -> String {
        let program = self.0.join("program");
        tool("cc")
            .args(files)
            .args(["-lm", "-pthread", "-o"])
            .arg(&program)
            .output();
        tool(&program).stdin(stdin).in_folder(&self.0).output()
    }
}

fn assembly(ir: &str, target: &str) -> String {
    passwalk()
        .args(["asm", "--target", target])
        .stdin(ir)
        .output()
}

fn check_programs(folder: &str, builds: &[(&str, &str)]) {
    let workshop = Workshop::new(folder);
    for source in files_in(folder, "c") {
        let expected = fs::read_to_string(source.with_extension("stdout")).unwrap();
        let stdin = fs::read(source.with_extension("stdin")).unwrap_or_default();
        for &(compiler, target) in builds {
            let code = workshop.ours(&compile_to_ir(compiler, &source), target);
            let printed = workshop.run(&[code], &stdin);
            assert_eq!(
                printed,
                expected,
                "{} by {compiler} for {target}",
                source.display()
            );
        }
    }
}

#[test]
fn whole_programs_print_what_they_should() {
    check_programs(
        "programs",
        &[(O0, "sse2"), ("clang-19 -O3 -g", best_target())],
    );
}

#[test]
fn vectorized_kernels_print_what_they_should() {
    let compiler = "clang-19 -O3 -mavx2 -ffp-contract=off";
    check_programs("kernels", &[(compiler, "sse2"), (compiler, best_target())]);
}

fn check_operations(name: &str, cases: &[operations::Case]) {
    let (workshop, ir) = (Workshop::new(name), operations::module(cases));
    let expected = workshop.run(&[workshop.llvms(&ir), input("operations.c")], b"");
    assert_eq!(expected.lines().count(), cases.len());
    for target in targets() {
        let printed = workshop.run(&[workshop.ours(&ir, target), input("operations.c")], b"");
        let results = printed.lines().zip(expected.lines()).zip(cases);
        let wrong: Vec<&str> = results
            .filter(|((ours, llvms), _)| ours != llvms)
            .map(|(_, case)| case.body.as_str())
            .collect();
        let some = wrong[..wrong.len().min(12)].join("\n");
        assert!(
            wrong.is_empty(),
            "{} are wrong for {target}:\n{some}",
            wrong.len()
        );
    }
}

#[test]
fn integer_operations_agree_with_llvm() {
    check_operations("integers", &operations::integers());
}

#[test]
fn float_operations_agree_with_llvm() {
    check_operations("floats", &operations::floats());
}

#[test]
fn long_double_operations_agree_with_llvm() {
    check_operations("long_doubles", &operations::long_doubles());
}

#[test]
fn vector_operations_agree_with_llvm() {
    check_operations("vectors", &operations::vectors());
}

#[test]
fn frames_and_control_flow_agree_with_llvm() {
    let workshop = Workshop::new("control");
    for compiler in [O0, O2, "clang-22 -O3 -fPIC"] {
        let ir = compile_to_ir(compiler, &input("control.c"));
        let expected = workshop.run(&[workshop.llvms(&ir)], b"");
        for target in targets() {
            let printed = workshop.run(&[workshop.ours(&ir, target)], b"");
            assert_eq!(printed, expected, "{compiler} for {target}");
        }
    }
}

#[test]
fn what_only_hand_written_ir_has_agrees_with_llvm() {
    let workshop = Workshop::new("unusual");
    let ir = fs::read_to_string(input("unusual.ll")).unwrap();
    let expected = workshop.run(&[workshop.llvms(&ir)], b"");
    for target in targets() {
        assert_eq!(workshop.run(&[workshop.ours(&ir, target)], b""), expected);
    }
}

/// Each side of a file of calls is compiled by us, and linked with LLVM's other side.
fn check_calls(name: &str, target: &str) {
    let (workshop, source) = (Workshop::new(name), input(&format!("{name}.c")));
    for compiler in [O0, O2] {
        let [caller, callee, whole] = ["-DCALLER", "-DCALLEE", "-DCALLER -DCALLEE"]
            .map(|side| compile_to_ir(&format!("{compiler} {side}"), &source));
        let expected = workshop.run(&[workshop.llvms(&whole)], b"");
        for (ours, llvms) in [(&caller, &callee), (&callee, &caller)] {
            let files = [workshop.ours(ours, target), workshop.llvms(llvms)];
            assert_eq!(workshop.run(&files, b""), expected, "{compiler}");
        }
    }
}

#[test]
fn our_code_calls_and_is_called_by_llvms() {
    check_calls("convention", "sse2");
}

#[test]
fn long_doubles_are_passed_as_llvm_passes_them() {
    for target in ["sse2", best_target()] {
        check_calls("long_double", target);
    }
}

#[test]
fn sse2_code_has_no_later_instruction() {
    let workshop = Workshop::new("sse2");
    for cases in [
        operations::floats(),
        operations::long_doubles(),
        operations::vectors(),
    ] {
        let code = workshop.ours(&operations::module(&cases), "sse2");
        let assembler = tool("as").args(["-march=generic64", "-o"]);
        assembler.arg(workshop.0.join("ours.o")).arg(code).output();
    }
}

#[test]
fn the_likelier_side_of_a_branch_comes_first() {
    let first_call = |weights: &str| {
        let ir = format!(
            "declare void @left()\ndeclare void @right()\n\
             define void @f(i1 %c) {{\n  br i1 %c, label %l, label %r, !prof !0\n\
             l:\n  call void @left()\n  ret void\nr:\n  call void @right()\n  ret void\n}}\n\
             !0 = !{{!\"branch_weights\", {weights}}}"
        );
        let code = assembly(&ir, "sse2");
        code.lines()
            .find(|line| line.contains("call"))
            .unwrap()
            .to_owned()
    };
    assert!(first_call("i32 9, i32 1").contains("left"));
    assert!(first_call("i32 1, i32 9").contains("right"));
}

/// The instructions for a file of IR, without the directives.
fn instructions(name: &str) -> String {
    let ir = fs::read_to_string(input(name)).unwrap();
    let code = passwalk()
        .args(["asm", "--syntax", "intel"])
        .stdin(ir)
        .output();
    let lines = code
        .lines()
        .filter(|line| !line.is_empty() && !line.starts_with("\t."));
    lines.collect::<Vec<_>>().join("\n")
}

#[test]
fn selection_folds_what_x86_can_do_at_once() {
    insta::assert_snapshot!(instructions("folding.ll"));
}

#[test]
fn allocated_code_is_tidied_and_equal_tails_are_merged() {
    insta::assert_snapshot!(instructions("tidying.ll"));
}

#[test]
fn long_double_operations_that_llvm_lacks_are_right() {
    let ir = fs::read_to_string(input("long_double.ll")).unwrap();
    let workshop = Workshop::new("beyond_llvm");
    assert_eq!(
        workshop.run(&[workshop.ours(&ir, "sse2")], b""),
        "1.5 -2.5: -2.5 1.5\n0 -0: -0 0\n1.5 nan: nan nan\n"
    );
}

#[test]
fn what_cannot_be_done_is_refused_with_its_place() {
    let cases = [
        (
            "%x = load <2 x x86_fp80>, ptr %p",
            "`%x = load` in @f: the type <2 x x86_fp80>",
        ),
        (
            "%x = fptrunc float 1.0 to half",
            "`%x = fptrunc` in @f: the type half",
        ),
        (
            "%x = load <vscale x 4 x i32>, ptr %p",
            "the type <vscale x 4 x i32>",
        ),
        (
            "%x = load [99999999 x i8], ptr %p",
            "the type [99999999 x i8]",
        ),
        (
            "%x = udiv i256 7, 3",
            "`%x = udiv` in @f: division of more than 128 bits",
        ),
        (
            "%x = alloca [4294967296 x i8]",
            "`%x = alloca` in @f: the stack frame",
        ),
        (
            "%x = load atomic i128, ptr %p seq_cst, align 16",
            "an atomic access must be",
        ),
        (
            "call void asm \"nop\", \"\"()",
            "`call` in @f: inline assembly",
        ),
        ("call win64cc void %p()", "the calling convention win64cc"),
        (
            "%x = call i64 @llvm.readcyclecounter()",
            "`%x = call @llvm.readcyclecounter`",
        ),
    ];
    for (inst, expected) in cases {
        let ir = format!(
            "define void @f(ptr %p) {{\n  {inst}\n  ret void\n}}\ndeclare i64 @llvm.readcyclecounter()"
        );
        let outcome = passwalk().arg("asm").stdin(ir).run();
        assert_eq!(outcome.status, Some(1), "{inst}: {}", outcome.stderr);
        assert!(outcome.stderr.contains(expected), "{}", outcome.stderr);
        assert!(outcome.stderr.contains(":2:"), "{}", outcome.stderr);
    }
}
