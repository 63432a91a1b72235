//! What real compilers write comes through unharmed: LLVM reads the same module from our print as
//! from the original.

pub mod support;

use std::path::Path;

use support::{as_llvm_reads, compile_to_ir, llvm_verdict, passwalk, tool};

const WINDOWS: &str = "--target=x86_64-pc-windows-msvc";
const MAC: &str = "--target=arm64-apple-macos13";

/// A compiler's IR, and our print of it.
fn before_and_after(compiler: &str, source: &str) -> (String, String) {
    let folder = Path::new(env!("CARGO_MANIFEST_DIR")).join("tests/roundtrip");
    let original = compile_to_ir(compiler, &folder.join(source));
    let printed = passwalk()
        .args(["opt", "-S"])
        .stdin(original.as_str())
        .output();
    (original, printed)
}

fn assert_unharmed(compiler: &str, source: &str) {
    let (original, printed) = before_and_after(compiler, source);
    let (wanted, found) = (as_llvm_reads(&original), as_llvm_reads(&printed));
    for (found, wanted) in found.iter().zip(&wanted) {
        assert_eq!(found, wanted, "{compiler} {source}");
    }
    assert_eq!(found.len(), wanted.len(), "{compiler} {source}");
    if compiler.contains("-19") {
        tool("opt-19")
            .arg("-disable-output")
            .stdin(printed)
            .output();
    }
}

#[test]
fn c_at_each_level_and_for_each_target() {
    for version in [19, 22] {
        for options in [
            "-O0",
            "-O0 -g",
            "-O2 -g",
            "-O3 -ffast-math --target=x86_64-linux-gnu -mavx2",
            WINDOWS,
            MAC,
        ] {
            assert_unharmed(&format!("clang-{version} {options}"), "features.c");
        }
    }
    assert_unharmed(
        "clang-22 -O1 -fsanitize=address,undefined -fprofile-instr-generate",
        "features.c",
    );
}

#[test]
fn cpp_with_exceptions_and_coroutines() {
    for version in [19, 22] {
        for options in [
            "-O0 -g",
            "-O2 -g",
            &format!("-O0 -g {WINDOWS}"),
            &format!("-O2 {WINDOWS}"),
            MAC,
        ] {
            assert_unharmed(
                &format!("clang++-{version} -std=c++17 {options}"),
                "features.cpp",
            );
        }
    }
    assert_unharmed(
        "clang++-22 -std=c++20 -O1 -g -Xclang -disable-llvm-passes",
        "coroutine.cpp",
    );
}

#[test]
fn rust() {
    assert_unharmed("rustc -g", "features.rs");
    assert_unharmed("rustc -g -O", "features.rs");
}

/// LLVM 22 cannot read these originals itself.
#[test]
fn clang_14_is_brought_up_to_date() {
    for (compiler, source) in [
        ("clang-14", "features.c"),
        ("clang++-14 -std=c++17", "features.cpp"),
    ] {
        for options in ["-O0 -g", "-O2 -g"] {
            let (original, printed) = before_and_after(&format!("{compiler} {options}"), source);
            let verdict = llvm_verdict(&printed);
            assert!(
                verdict.succeeded() && verdict.stderr.is_empty(),
                "{compiler} {options}: {}",
                verdict.stderr
            );
            let calls = original.matches("call void @llvm.dbg.").count();
            assert_eq!(
                printed.matches("    #dbg_").count(),
                calls,
                "{compiler} {options}"
            );
        }
    }
}
