//! Loops as people write them: `-O3` must vectorize them, and they must print what they printed before.

pub mod support;

use support::vectors::has_vectors;
use support::{passwalk, tool};

const SOURCE: &str = concat!(env!("CARGO_MANIFEST_DIR"), "/tests/loops/kernels.c");
const EXPECTED: &str = include_str!("loops/kernels.stdout");

fn optimized_by_clangs_front_end(target: &str) -> String {
    let plain = tool("clang-19")
        .args("-O2 -Xclang -disable-llvm-passes -ffp-contract=off -S -emit-llvm -o -".split(' '))
        .arg(SOURCE)
        .output();
    passwalk()
        .args(["opt", "-O3", "--target", target])
        .stdin(plain)
        .output()
}

/// `language` is that of the text, as clang's `-x` names it.
fn check_output(text: &str, language: &str) {
    let folder = tempfile::tempdir().unwrap();
    let program = folder.path().join("kernels");
    tool("clang-22")
        .args(["-w", "-x", language, "-", "-o"])
        .arg(&program)
        .stdin(text)
        .output();
    assert_eq!(tool(&program).output(), EXPECTED);
}

#[test]
fn all_are_vectorized_for_avx2_but_those_that_must_not_be() {
    let text = optimized_by_clangs_front_end("avx2");
    for name in EXPECTED.lines().map(|line| line.split(' ').next().unwrap()) {
        assert_eq!(
            has_vectors(&text, name),
            !name.starts_with("scalar_"),
            "{name}"
        );
    }
    check_output(&text, "ir");
}

#[test]
fn the_interpreter_finds_no_fault_in_the_vector_loops() {
    let text = optimized_by_clangs_front_end("avx");
    assert_eq!(passwalk().arg("run").stdin(text).output(), EXPECTED);
}

#[test]
fn they_run_right_from_our_own_front_end_and_back_end() {
    for target in ["sse2", "avx2"] {
        let assembly = passwalk()
            .args(["asm", SOURCE, "-O3", "--target", target])
            .output();
        check_output(&assembly, "assembler");
    }
}
