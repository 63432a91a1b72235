//! What `opt` accepts in a pipeline beyond our own names, so that a line from a course still runs.

/// These only say what kind of pass they hold, which the table knows already.
pub const WRAPPERS: &[&str] = &["module", "cgscc", "function", "loop", "loop-mssa"];

/// Names that LLVM has, or had, for passes that go by another here.
const ALIASES: &[(&str, &str)] = &[
    ("default<Os>", "default<O2>"),
    ("default<Oz>", "default<O2>"),
    ("slp-vectorizer", "sandbox-vectorizer"),
    ("scalarrepl", "sroa"),
    ("simplify-cfg", "simplifycfg"),
    ("early-cse-memssa", "early-cse"),
    ("dot-postdom", "dot-post-dom"),
    ("dot-postdom-only", "dot-post-dom-only"),
];

/// The parameters of LLVM 14 to 22 that tune what our pass of that name does not have. One that
/// ends in `=` takes a number. Any other may also follow `no-`.
const TUNING: &[(&str, &str)] = &[
    ("early-cse", "memssa"),
    ("function", "eager-inv rerun"),
    (
        "function-attrs",
        "skip-non-recursive skip-non-recursive-function-attrs",
    ),
    ("globaldce", "in-lto-post-link vfe-linkage-unit-visibility"),
    (
        "gvn",
        "pre scalar-pre load-pre split-backedge-load-pre memdep memoryssa",
    ),
    ("inline", "only-mandatory"),
    (
        "instcombine",
        "use-loop-info verify-fixpoint max-iterations=",
    ),
    ("licm", "allowspeculation"),
    (
        "loop-rotate",
        "header-duplication prepare-for-lto check-exit-count",
    ),
    (
        "loop-unroll",
        "O0 O1 O2 O3 peeling profile-peeling upperbound full-unroll-max=",
    ),
    (
        "loop-vectorize",
        "interleave-forced-only vectorize-forced-only",
    ),
    (
        "simplifycfg",
        "speculate-blocks simplify-cond-branch forward-switch-cond switch-range-to-icmp \
         switch-to-arithmetic switch-to-lookup keep-loops hoist-common-insts sink-common-insts \
         hoist-loads-stores-with-cond-faulting speculate-unpredictables bonus-inst-threshold=",
    ),
    ("simple-loop-unswitch", "trivial"),
    ("sroa", "preserve-cfg modify-cfg"),
    (
        "verify",
        "cycles domtree loops memoryssa regions scalar-evolution",
    ),
];

/// Our name for a pass.
pub fn canonical(name: &str) -> &str {
    let alias = ALIASES.iter().find(|&&(alias, _)| alias == name);
    alias.map_or(name, |&(_, ours)| ours)
}

/// LLVM's parameters for a pass or a wrapper.
pub fn tuning(name: &str) -> impl Iterator<Item = &'static str> {
    let lists = TUNING.iter().filter(move |&&(pass, _)| pass == name);
    lists.flat_map(|(_, list)| list.split(' '))
}

pub fn is_tuning(name: &str, word: &str) -> bool {
    tuning(name).any(|known| match word.strip_prefix(known) {
        Some(number) if known.ends_with('=') => number.parse::<u32>().is_ok(),
        _ => known == word.strip_prefix("no-").unwrap_or(word),
    })
}
