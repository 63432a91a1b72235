//! The standard pipelines.
//!
//! All first get values out of memory, since every other pass sees only registers. After each
//! pass that makes new code or new constants, the cheap clean-ups run again.

use crate::passes::Builtin;

pub const PASSES: &[Builtin] = &[
    Builtin::pipeline("default<O0>", &[], "Does nothing"),
    Builtin::pipeline(
        "default<O1>",
        &[O1],
        "Optimizes each function on its own, and copies little code",
    ),
    Builtin::pipeline(
        "default<O2>",
        O2,
        "Optimizes fully, with inlining and unrolling",
    ),
    Builtin::pipeline(
        "default<O3>",
        O3,
        "As O2, and also reshapes and vectorizes loops",
    ),
];

const O1: &[&str] = &[
    "strip-o0",
    "sroa",
    "early-cse",
    "instcombine",
    "simplifycfg",
    "function-attrs",
    "sccp",
    "loop-rotate",
    "licm",
    "early-cse",
    "adce",
    "simplifycfg",
    "instcombine",
    "globaldce",
];

const O2: &[&[&str]] = &[SIMPLIFY, UNROLL_FULLY, FINISH];
const O3: &[&[&str]] = &[SIMPLIFY, REORDER, UNROLL_FULLY, VECTORIZE, FINISH];

const SIMPLIFY: &[&str] = &[
    "strip-o0",
    "globaldce",
    // The inliner judges by size, so each function is first made small.
    "sroa",
    "early-cse",
    "instcombine",
    "simplifycfg",
    "tailcallelim",
    "inline",
    // A slot whose address went only to an inlined callee can now live in a register.
    "sroa",
    "function-attrs",
    "early-cse",
    "sccp",
    "instcombine",
    "simplifycfg",
    "jump-threading",
    "simplifycfg",
    // Hoisting first leaves less of a header to copy. Rotating makes the rest safe to hoist.
    "licm",
    "loop-rotate",
    "licm",
    "simple-loop-unswitch",
    "gvn",
    "instcombine",
    "simplifycfg",
    "indvars",
    "loop-idiom",
    "loop-deletion",
];

/// This comes before unrolling, which would take the inner loops of small nests away.
const REORDER: &[&str] = &["loop-interchange", "loop-tile", "licm", "instcombine"];

const UNROLL_FULLY: &[&str] = &[
    // It drops the `nsw` that the loop passes rely on, so it follows them.
    "reassociate",
    "loop-unroll<no-partial;no-runtime>",
    // Unrolling makes indices constant, so arrays can be split up and their loads forwarded.
    "simplifycfg",
    "sroa",
    "gvn",
    "sccp",
    "instcombine",
    "jump-threading",
    "simplifycfg",
    // What is left of an inner loop may be invariant in the outer one, which is then smaller to copy.
    "licm",
];

/// The SLP vectorizer takes what is no loop any more, or what the loop vectorizer has left.
const VECTORIZE: &[&str] = &[
    "dse",
    "loop-vectorize",
    "instcombine",
    "simplifycfg",
    "sandbox-vectorizer",
];

const FINISH: &[&str] = &[
    "loop-unroll",
    // A loop with a remainder has got a new counter, which may equal an old one.
    "indvars",
    "instcombine",
    "early-cse",
    "slsr",
    "licm<addresses>",
    "dse",
    "adce",
    "simplifycfg",
    "instcombine",
    // These two leave shapes that the others like less.
    "sink",
    "tailduplicate",
    "globaldce",
];

#[cfg(test)]
mod tests {
    use crate::passes::Registry;

    #[test]
    fn the_first_worker_can_run_up_to_o2() {
        let registry = Registry::default();
        let is_rare = |name| registry.expand(name).unwrap().iter().any(|it| it.is_rare());
        assert!(
            !["default<O1>", "default<O2>", "gvn"]
                .into_iter()
                .any(is_rare)
        );
        assert!(
            ["default<O3>", "codegen", "gvn<pre>", "licm<andersen>"]
                .into_iter()
                .all(is_rare)
        );
    }
}
