//! The examples. They are C, except where the IR is the point.

use crate::view::ViewId;

pub struct Example {
    pub file: &'static str,
    pub text: &'static str,
    pub title: &'static str,
    pub summary: &'static str,
    pub pipeline: &'static str,
    /// The tabs that it is about, which come to the front when it is picked.
    pub views: &'static [ViewId],
}

macro_rules! example {
    ($file:literal, $title:literal, $summary:literal, $pipeline:literal $(, $view:ident)*) => {
        Example {
            file: $file,
            text: include_str!(concat!("../../static/examples/", $file)),
            title: $title,
            summary: $summary,
            pipeline: $pipeline,
            views: &[$(ViewId::$view),*],
        }
    };
}

/// What a first visit shows.
pub const FIRST: &Example = &EXAMPLES[0];

pub const EXAMPLES: &[Example] = &[
    example!(
        "sum.c",
        "A first loop",
        "Variables become SSA values, a multiply becomes a shift, and blocks merge.",
        "mem2reg,instcombine,simplifycfg"
    ),
    example!(
        "gcd.c",
        "Euclid's algorithm",
        "Two variables trade places, so one phi feeds another.",
        "mem2reg"
    ),
    example!(
        "collatz.c",
        "A branch in a loop",
        "Where phis go, and why: press ↓ to watch each being placed.",
        "mem2reg,instcombine,simplifycfg"
    ),
    example!(
        "algebra.c",
        "Peephole algebra",
        "Identities vanish, and dividing by a power of two gets cheap.",
        "mem2reg,instcombine"
    ),
    example!(
        "branches.c",
        "Branches known in advance",
        "Constants decide the conditions, and the graph folds into one block.",
        "mem2reg,dce,instcombine,simplifycfg"
    ),
    example!(
        "escape.c",
        "A variable that escapes",
        "One address is passed to a call, so that variable must stay in memory.",
        "mem2reg,simplifycfg"
    ),
    example!(
        "words.c",
        "A switch in a loop",
        "A word counter with an early return, and empty blocks to clear away.",
        "mem2reg,instcombine,simplifycfg"
    ),
    example!(
        "sort.c",
        "Insertion sort",
        "Nested loops and a short-circuit condition, in two functions.",
        "mem2reg,instcombine,simplifycfg"
    ),
    example!(
        "clamp.c",
        "Save and roll back",
        "Two passes run inside a checkpoint, and are then undone exactly.",
        "mem2reg,checkpoint-save,instcombine,simplifycfg,checkpoint-rollback",
        Rollback
    ),
    example!(
        "two_lists.c",
        "Two lists",
        "In the Heap view, the constructor's one node becomes two in main.",
        "mem2reg",
        Heap
    ),
    example!(
        "add_list.c",
        "addList",
        "The classic of Data Structure Analysis: step through its merges in the Heap view.",
        "mem2reg",
        Heap
    ),
    example!(
        "disjoint.c",
        "What a points-to analysis buys",
        "Plain licm must leave a load in the loop. With DSA it can hoist it.",
        "mem2reg,loop-rotate,licm,licm<dsa>"
    ),
    example!(
        "vectors.c",
        "Vectorizing, where the target decides",
        "Whether four shifts pay depends on the target, and overlapping stores cannot be scheduled.",
        "mem2reg,instcombine,sandbox-vectorizer",
        Vector
    ),
    example!(
        "nests.c",
        "Loop nests",
        "In the Analyses view, choose Scalar evolution or Dependences, and step past mem2reg.",
        "mem2reg",
        Analyses
    ),
    example!(
        "lanes.c",
        "Loops at -O3",
        "A sum, an overlap check and two dependences. The Vector view leads from loop to loop.",
        "default<O3>",
        Vector
    ),
    example!(
        "pools.c",
        "Two lists, two pools",
        "One constructor builds two lists, and each gets its own pool. The Pools tab shows why that pays.",
        "mem2reg,poolalloc",
        Pools
    ),
    example!(
        "registers.c",
        "Colouring registers",
        "Patterns, a schedule, and an interference graph that you can colour with fewer registers.",
        "mem2reg,instcombine,x86-isel,machine-scheduler,regalloc<coloring>,prologepilog",
        Assembly,
        BackEnd
    ),
    example!(
        "outline.c",
        "Outlining repeated machine code",
        "Lines that were copied and pasted become functions, priced in real bytes.",
        "mem2reg,instcombine,codegen,machine-outliner",
        Assembly,
        Outliner
    ),
    example!(
        "plain.ll",
        "Straight from clang",
        "Untouched -O0 output, with numbered values and the optnone stamp.",
        "strip-o0,mem2reg,instcombine,simplifycfg,instnamer"
    ),
    example!(
        "profile.c",
        "Counting edges",
        "A profiler adds its counters one by one. Run it, and it writes edge_info.prof.",
        "mem2reg,simplifycfg,break-crit-edges,edge-profiler<spanning-tree>"
    ),
    example!(
        "endless.c",
        "An endless loop",
        "Run it, stop it, and see from the counts where it spins.",
        "mem2reg",
        Run
    ),
    example!(
        "rewrite.ll",
        "A rewrite to prove",
        "Is a shift a right way to halve? The prover compares @src with @tgt, for all inputs.",
        "instnamer",
        Source,
        Proof
    ),
    example!(
        "wrong_division.c",
        "Wrong: a hoisted division",
        "A pass that is wrong on purpose divides before a loop that never runs.",
        "mem2reg,wrong-hoist-division"
    ),
    example!(
        "wrong_nsw.c",
        "Wrong: a kept nsw",
        "A pass that is wrong on purpose regroups a sum, which then overflows.",
        "mem2reg,wrong-keep-nsw"
    ),
    example!(
        "wrong_phi.c",
        "Wrong: a swapped phi",
        "A pass that is wrong on purpose mixes up a phi, and the check finds the step.",
        "mem2reg,wrong-swap-phi"
    ),
];

pub fn find(file: &str) -> Option<&'static Example> {
    EXAMPLES.iter().find(|example| example.file == file)
}

#[cfg(test)]
mod tests {
    use passwalk_core::playground::{Plan, Playground, Progress, RowQuery, SourceFile, rows};

    use super::*;

    #[test]
    fn every_example_runs_and_its_passes_have_work_to_do() {
        for example in EXAMPLES {
            let files = [SourceFile::new(example.file, example.text)];
            let mut playground = Playground::open(&files).expect(example.file);
            let plan = Plan::of_passes(example.pipeline.split(','));
            playground.set_plan(plan).expect(example.file);
            while matches!(playground.advance(), Progress::Running { .. }) {}
            assert_eq!(playground.advance(), Progress::Finished, "{}", example.file);

            let mut query = RowQuery::default();
            query.count = 1000;
            let rows = rows::of(playground.snapshot(), &query).rows;
            let passes = rows
                .iter()
                .filter(|it| it.depth == 0 && it.point.pass.is_some());
            let idle: Vec<_> = passes.filter(|pass| pass.children == 0).collect();
            // No program needs all the passes of a standard pipeline.
            let is_standard = example.pipeline.starts_with("default<");
            assert!(is_standard || idle.is_empty(), "{}: {idle:?}", example.file);
        }
    }
}
