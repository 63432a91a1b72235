//! The assembly file and the outliner, judged by the assembler and the processor.

pub mod support;

use std::path::Path;

use passwalk_core::playground::machine::{self, AssemblyLine, AssemblyQuery, Syntax};
use passwalk_core::playground::{Move, Plan, Playground, SourceFile, Target, reports};
use support::{compile_to_ir, files_in, passwalk, tool};

/// The bytes of `.text`, and each function's name, start and size.
fn assemble(assembly: String) -> (Vec<u8>, Vec<(String, usize, usize)>) {
    let folder = tempfile::tempdir().unwrap();
    let run = |line: &str, input: String| {
        let (program, arguments) = line.split_once(' ').unwrap();
        let tool = tool(program).args(arguments.split(' '));
        tool.in_folder(&folder).stdin(input).output()
    };
    run("cc -c -x assembler - -o code.o", assembly);
    run("objcopy -O binary -j .text code.o code.bin", String::new());
    let number = |digits| usize::from_str_radix(digits, 16).unwrap();
    let symbols = run("nm -S code.o", String::new());
    let functions =
        symbols
            .lines()
            .filter_map(|line| match line.split(' ').collect::<Vec<_>>()[..] {
                [start, size, "T" | "t", name] => {
                    Some((name.to_owned(), number(start), number(size)))
                }
                _ => None,
            });
    (
        std::fs::read(folder.path().join("code.bin")).unwrap(),
        functions.collect(),
    )
}

fn text(line: &AssemblyLine) -> String {
    line.tokens.iter().map(|token| &*token.text).collect()
}

/// Each instruction must be the assembler's byte for byte, but for the addresses that it fills in.
fn check_bytes(ir: &str, target: Target) {
    let mut playground = Playground::open(&[SourceFile::new("input.ll", ir)]).unwrap();
    let mut plan = Plan::of_passes(["machine-outliner", "verify"]);
    plan.target = target;
    playground.set_plan(plan).unwrap();
    playground.finish().unwrap();
    playground.go(Move::End);
    let [att, intel] = [Syntax::Att, Syntax::Intel]
        .map(|it| assemble(machine::assembly(playground.snapshot(), it).unwrap()));
    assert!(att == intel, "the two syntaxes give different code");
    let (code, symbols) = att;
    let mut unseen: Vec<&String> = symbols.iter().map(|symbol| &symbol.0).collect();
    for function in reports::functions(playground.snapshot()) {
        let mut query = AssemblyQuery::default();
        (query.function, query.count) = (Some(function.name), u32::MAX);
        let lines = machine::assembly_lines(playground.snapshot(), &query)
            .unwrap()
            .lines;
        let is_heading =
            |line: &AssemblyLine| !line.is_instruction && !text(line).starts_with(".L");
        for lines in lines.chunk_by(|_, next| !is_heading(next)) {
            let name = text(&lines[0]).replace(':', "");
            let &(_, start, size) = symbols.iter().find(|it| it.0 == name).unwrap();
            let mut rest = &code[start..][..size];
            for line in lines {
                let theirs = rest.split_off(..line.bytes.len()).unwrap_or_default();
                let is_open = line.bytes.ends_with(&[0; 4]);
                let fixed = line.bytes.len() - if is_open { 4 } else { 0 };
                assert_eq!(
                    theirs.get(..fixed),
                    Some(&line.bytes[..fixed]),
                    "{name}: {}",
                    text(line)
                );
            }
            assert_eq!(rest, [0; 0], "{name} is longer than we say");
            unseen.retain(|it| **it != name);
        }
    }
    assert!(unseen.is_empty(), "never listed: {unseen:?}");
}

#[test]
fn our_bytes_are_the_assemblers() {
    for source in files_in("programs", "c") {
        check_bytes(&compile_to_ir("clang-19 -O0", &source), Target::Sse2);
        check_bytes(&compile_to_ir("clang-19 -O2", &source), Target::Avx2);
    }
    let source = Path::new(env!("CARGO_MANIFEST_DIR")).join("tests/backend/long_double.c");
    for target in [Target::Sse2, Target::Avx2] {
        check_bytes(&compile_to_ir("clang-19 -O2 -DCALLEE", &source), target);
    }
    for source in files_in("kernels", "c") {
        check_bytes(
            &compile_to_ir("clang-19 -O3 -mavx2 -fno-vectorize", &source),
            Target::Avx2,
        );
    }
}

fn asm(ir: &str, options: &[&str]) -> String {
    passwalk().arg("asm").args(options).stdin(ir).output()
}

fn run(assembly: &str, input: Vec<u8>) -> String {
    let folder = tempfile::tempdir().unwrap();
    let program = folder.path().join("program");
    let compiler = tool("cc").args(["-x", "assembler", "-", "-lm", "-o"]);
    compiler.arg(&program).stdin(assembly).output();
    tool(&program).stdin(input).output()
}

#[test]
fn outlined_programs_are_smaller_and_print_the_same() {
    for source in files_in("programs", "c") {
        let beside =
            |extension| std::fs::read(source.with_extension(extension)).unwrap_or_default();
        for compiler in ["clang-19 -O0", "clang-19 -O2"] {
            let ir = compile_to_ir(compiler, &source);
            let outlined = asm(&ir, &["--outline"]);
            assert_eq!(
                run(&outlined, beside("stdin")).into_bytes(),
                beside("stdout"),
                "{source:?}"
            );
            let has_outlined = outlined.contains("OUTLINED_FUNCTION_0:");
            let [before, after] = [asm(&ir, &[]), outlined].map(|it| assemble(it).0.len());
            assert!(
                after <= before && has_outlined == (after < before),
                "{source:?}"
            );
        }
    }
}

fn example() -> String {
    let source = Path::new(env!("CARGO_MANIFEST_DIR")).join("static/examples/outline.c");
    compile_to_ir("clang-19 -O1 -fno-inline", &source)
}

fn outlines_from(assembly: &str, function: &str) -> bool {
    let (_, rest) = assembly.split_once(&format!("\n{function}:")).unwrap();
    rest.split(".size")
        .next()
        .unwrap()
        .contains("OUTLINED_FUNCTION")
}

#[test]
fn hot_code_is_left_alone() {
    let ir = example();
    assert!(outlines_from(&asm(&ir, &["--outline"]), "deposit"));
    let profiled = asm(&ir, &["-passes=profile-run", "--outline"]);
    assert!(!outlines_from(&profiled, "deposit") && outlines_from(&profiled, "report"));
    let eager = asm(
        &ir,
        &[
            "-passes=profile-run",
            "--outline",
            "-outliner-hot-count=2001",
        ],
    );
    assert!(outlines_from(&eager, "deposit"));
    assert_eq!(run(&eager, Vec::new()), run(&asm(&ir, &[]), Vec::new()));
}

#[test]
fn without_a_profile_innermost_loops_count_as_hot() {
    let stores = "store volatile i64 1000, ptr %p\n".repeat(4);
    let function = |name: &str, end: &str| {
        format!(
            "define void @{name}(ptr %p) {{\nbr label %body\nbody:\n{stores}\
             %again = load volatile i1, ptr %p\n{end}\nexit:\nret void\n}}\n"
        )
    };
    let ir = [
        function("once", "br label %exit"),
        function("once_more", "br label %exit"),
        function("repeatedly", "br i1 %again, label %body, label %exit"),
    ]
    .concat();
    let usual = asm(&ir, &["--outline"]);
    assert!(outlines_from(&usual, "once") && !outlines_from(&usual, "repeatedly"));
    let eager = asm(&ir, &["--outline", "-outliner-hot-count=1001"]);
    assert!(outlines_from(&eager, "repeatedly"));
}

#[test]
fn nooutline_is_obeyed() {
    let ir = example();
    assert!(outlines_from(&asm(&ir, &["--outline"]), "report"));
    let mark = |line: &str| match line.starts_with("define") && line.contains("@report") {
        true => line.replace(" {", " \"nooutline\" {\n"),
        false => format!("{line}\n"),
    };
    let assembly = asm(&ir.lines().map(mark).collect::<String>(), &["--outline"]);
    assert!(!outlines_from(&assembly, "report") && outlines_from(&assembly, "deposit"));
}

#[test]
fn c_spells_nooutline_as_llvm_does() {
    let source = "__attribute__((nooutline)) void f(void) {}";
    let folder = tempfile::tempdir().unwrap();
    std::fs::write(folder.path().join("f.c"), source).unwrap();
    let ir = passwalk().args(["opt", "f.c"]).in_folder(&folder).output();
    assert!(ir.contains("\"nooutline\"") && support::llvm_verdict(&ir).succeeded());
}

#[test]
fn names_that_the_assembler_would_misread_are_harmless() {
    let ir = r#"
        @rax = global i32 40
        @"two words" = global i32 2
        @"line\0A.byte 1" = internal global i32 100
        @format = private constant [4 x i8] c"%d\0A\00"
        declare i32 @printf(ptr, ...)
        define internal i32 @OUTLINED_FUNCTION_0() {
          %a = load i32, ptr @rax
          %b = load i32, ptr @"two words"
          %c = load i32, ptr @"line\0A.byte 1"
          %ab = add i32 %a, %b
          %sum = add i32 %ab, %c
          ret i32 %sum
        }
        define i32 @main() {
          %sum = call i32 @OUTLINED_FUNCTION_0()
          call i32 (ptr, ...) @printf(ptr @format, i32 %sum)
          ret i32 0
        }"#;
    for syntax in ["att", "intel"] {
        assert_eq!(run(&asm(ir, &["--syntax", syntax]), Vec::new()), "142\n");
    }
}
