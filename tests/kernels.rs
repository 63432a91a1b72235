//! Straight-line C kernels: each must be vectorized or not as listed, and print what it printed before.

use std::path::Path;
use std::process::Command;

use passwalk_core::playground::{Move, Plan, Playground, SourceFile, Target};

/// Vectorizing these would be wrong, or would not pay.
const STAY_SCALAR: &[&str] = &["scalar_gather", "scalar_overlap"];

fn output_of(command: &mut Command) -> String {
    let output = command
        .output()
        .unwrap_or_else(|error| panic!("cannot run {command:?}: {error}"));
    assert!(
        output.status.success(),
        "{command:?}: {}",
        String::from_utf8_lossy(&output.stderr)
    );
    String::from_utf8(output.stdout).unwrap()
}

/// From clang's own scalar code, and from what this project's pipeline makes of `-O0`.
fn check_kernels(clang_flags: &[&str], passes: &[&str], target: Target) {
    let folder = tempfile::tempdir().unwrap();
    let (ir, program) = (
        folder.path().join("kernel.ll"),
        folder.path().join("kernel"),
    );
    let entries = Path::new(env!("CARGO_MANIFEST_DIR"))
        .join("tests/kernels")
        .read_dir()
        .unwrap();
    let sources: Vec<_> = entries
        .map(|entry| entry.unwrap().path())
        .filter(|path| path.extension().unwrap() == "c")
        .collect();
    assert!(sources.len() > STAY_SCALAR.len());
    for source in sources {
        let name = source.file_stem().unwrap().to_str().unwrap();
        let scalar = output_of(
            Command::new("clang-19")
                .args(clang_flags)
                .args(["-w", "-S", "-emit-llvm", "-o", "-"])
                .arg(&source),
        );
        let mut playground = Playground::open(&[SourceFile::new(name, scalar)]).unwrap();
        let mut plan = Plan::of_passes(passes.iter().copied());
        plan.target = target;
        playground.set_plan(plan).unwrap();
        playground.finish().unwrap();
        playground.go(Move::End);
        let text = playground.text();
        let kernel = text
            .split("\ndefine ")
            .find(|function| function.lines().next().unwrap().contains("@kernel("))
            .unwrap();
        let has_vectors = kernel.split("\n}").next().unwrap().contains(" x ");
        assert_eq!(
            has_vectors,
            !STAY_SCALAR.contains(&name),
            "{name} on {target}"
        );

        std::fs::write(&ir, text).unwrap();
        output_of(
            Command::new("clang-22")
                .args(["-w", "-lm", "-o"])
                .args([&program, &ir]),
        );
        assert_eq!(
            output_of(&mut Command::new(&program)),
            std::fs::read_to_string(source.with_extension("stdout")).unwrap(),
            "{name}"
        );
    }
}

#[test]
fn from_clangs_scalar_code() {
    check_kernels(
        &["-O2", "-fno-vectorize", "-fno-slp-vectorize"],
        &["sandbox-vectorizer"],
        Target::Sse2,
    );
}

#[test]
fn from_our_own_pipeline() {
    check_kernels(
        &["-O0"],
        &["default<O2>", "sandbox-vectorizer"],
        Target::Avx2,
    );
}
