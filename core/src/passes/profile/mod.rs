//! Profilers, and the passes that read their counts.
//!
//! ```text
//! break-crit-edges, edge-profiler  -->  a run  -->  edge_info.prof  -->  edge-profile-loader, profile-annotate
//! ```
//!
//! `profile-run` does all of that in one go, in the interpreter. Optimizations read only `!prof`.

mod annotate;
pub mod annotations;
pub mod critical;
pub mod format;
mod instrument;
mod load;
pub mod places;
mod print;
mod returning;
pub mod run;
pub mod spanning_tree;
mod writer;

use crate::passes::{Builtin, PassOption, rare_pass};

const fn file_option(name: &'static str, default: &'static str, is_input: bool) -> PassOption {
    PassOption {
        name,
        default,
        is_input_file: is_input,
    }
}

const BLOCKS_OUTPUT: PassOption = file_option("bb-info-output-file", "bb_info.prof", false);
const EDGES_OUTPUT: PassOption = file_option("edge-info-output-file", "edge_info.prof", false);
const BLOCKS_INPUT: PassOption = file_option("bb-info-input-file", "bb_info.prof", true);
const EDGES_INPUT: PassOption = file_option("edge-info-input-file", "edge_info.prof", true);
const DUMP_OUTPUT: PassOption = file_option("prof-dump-output-file", "prof_dump.txt", false);

const SPANNING_TREE: &str = "spanning-tree";

pub const PASSES: &[Builtin] = &[
    Builtin::function(
        "break-crit-edges",
        critical::run,
        "Puts a block on each edge from a branch to a join",
    ),
    rare_pass!(
        Builtin::module(
            "bb-profiler",
            instrument::count_blocks,
            "Makes the program count its blocks, and write bb_info.prof",
        )
        .with_options(&[BLOCKS_OUTPUT])
    ),
    rare_pass!(
        Builtin::module(
            "edge-profiler",
            instrument::count_edges,
            "Makes the program count its edges, and write edge_info.prof; <spanning-tree> needs fewer counters",
        )
        .with_parameters(&[SPANNING_TREE])
        .with_options(&[EDGES_OUTPUT])
    ),
    rare_pass!(
        Builtin::module(
            "bb-profile-loader",
            load::blocks,
            "Reads the counts in bb_info.prof",
        )
        .with_options(&[BLOCKS_INPUT])
    ),
    rare_pass!(
        Builtin::module(
            "edge-profile-loader",
            load::edges,
            "Reads the counts in edge_info.prof",
        )
        .with_options(&[EDGES_INPUT])
    ),
    rare_pass!(
        Builtin::module(
            "profile-printer",
            print::run,
            "Loads the profiles, and lists their counts in prof_dump.txt",
        )
        .with_options(&[BLOCKS_INPUT, EDGES_INPUT, DUMP_OUTPUT])
    ),
    Builtin::module(
        "profile-annotate",
        annotate::run,
        "Writes the loaded counts into the IR as !prof",
    ),
    Builtin::module(
        "profile-run",
        run::run,
        "Runs the program, and writes its counts into the IR as !prof",
    ),
];
