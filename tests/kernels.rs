//! Straight-line C kernels: each must be vectorized or not as listed, and print what it printed before.

pub mod support;

use support::vectors::has_vectors;
use support::{files_in, passwalk, tool};

/// Vectorizing those in `stay_scalar` would be wrong, or would not pay.
fn check_kernels(clang_flags: &str, options: &str, stay_scalar: &[&str]) {
    let folder = tempfile::tempdir().unwrap();
    let program = folder.path().join("kernel");
    for source in files_in("kernels", "c") {
        let name = source.file_stem().unwrap().to_str().unwrap();
        let scalar = tool("clang-19")
            .args(clang_flags.split(' '))
            .args(["-w", "-S", "-emit-llvm", "-o", "-"])
            .arg(&source)
            .output();
        let text = passwalk()
            .arg("opt")
            .args(options.split(' '))
            .stdin(scalar)
            .output();
        assert_eq!(
            has_vectors(&text, "kernel"),
            !stay_scalar.contains(&name),
            "{name}"
        );

        tool("clang-22")
            .args(["-w", "-x", "ir", "-", "-lm", "-o"])
            .arg(&program)
            .stdin(text)
            .output();
        assert_eq!(
            tool(&program).output(),
            std::fs::read_to_string(source.with_extension("stdout")).unwrap(),
            "{name}"
        );
    }
}

#[test]
fn from_clangs_scalar_code() {
    check_kernels(
        "-O2 -fno-vectorize -fno-slp-vectorize",
        "-sandbox-vectorizer --target=sse2",
        &["scalar_gather", "scalar_overlap", "complex_mul"],
    );
}

#[test]
fn from_our_own_pipeline() {
    check_kernels(
        "-O0",
        "-O2 -sandbox-vectorizer --target=avx2",
        &["scalar_gather", "scalar_overlap"],
    );
}
