//! Whole programs through the full pipeline, judged by LLVM and the real processor.

pub mod support;

use std::path::Path;

use support::{compile_to_ir, files_in, llvm_verdict, passwalk, tool};

fn optimized(source: &Path, debug_flag: &str) -> String {
    let flags = ["-O0", debug_flag, "-w", "-S", "-emit-llvm", "-o", "-"];
    let plain = tool("clang-19").args(flags).arg(source).output();
    passwalk()
        .args(["opt", "-O2", "-sandbox-vectorizer"])
        .stdin(plain)
        .output()
}

/// The functions as LLVM prints them without debug information. Metadata is numbered differently
/// with it, so attachments are left out too.
fn code(ir: &str) -> Vec<String> {
    let stripped = tool("opt-22")
        .args(["-S", "-strip-debug"])
        .stdin(ir)
        .output();
    let lines = stripped
        .lines()
        .filter(|line| line.starts_with("  ") || line.starts_with("define"));
    lines
        .map(|line| line.split(", !").next().unwrap().to_owned())
        .collect()
}

#[test]
fn programs_behave_as_before_and_debug_information_changes_nothing() {
    let folder = tempfile::tempdir().unwrap();
    let program = folder.path().join("program");
    for source in files_in("programs", "c") {
        let with_debug = optimized(&source, "-g");
        // LLVM only warns of debug information that is wrong, and then drops it.
        let verified = tool("opt-22")
            .args(["-passes=verify", "-disable-output"])
            .stdin(with_debug.as_str())
            .run();
        assert_eq!(
            (verified.status, verified.stderr.as_str()),
            (Some(0), ""),
            "{source:?}"
        );
        assert_eq!(
            code(&with_debug),
            code(&optimized(&source, "-g0")),
            "{source:?}"
        );

        tool("clang-22")
            .args(["-w", "-x", "ir", "-", "-lm", "-o"])
            .arg(&program)
            .stdin(with_debug)
            .output();
        let stdin = std::fs::read(source.with_extension("stdin")).unwrap_or_default();
        let expected = std::fs::read_to_string(source.with_extension("stdout")).unwrap();
        assert_eq!(tool(&program).stdin(stdin).output(), expected, "{source:?}");
    }
}

#[test]
fn cpp_and_rust_come_through_valid() {
    for (compiler, extension) in [
        ("clang++-19 -std=c++20 -O0", "cpp"),
        ("rustc -Copt-level=0", "rs"),
    ] {
        for source in files_in("roundtrip", extension) {
            for level in ["-O1", "-O2"] {
                let ir = passwalk()
                    .args(["opt", level])
                    .stdin(compile_to_ir(compiler, &source))
                    .output();
                assert_eq!(llvm_verdict(&ir).stderr, "", "{source:?} {level}");
            }
        }
    }
}
