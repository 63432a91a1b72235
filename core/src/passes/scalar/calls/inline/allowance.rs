//! What a call is worth: by how many instructions inlining it may make the caller grow.

use super::legality::Callee;
use crate::analysis::effects;
use crate::analysis::loops::Loops;
use crate::ir::*;

use crate::analysis::frequency::{Frequencies, Heat};
use crate::trace::Context;

/// A caller this large gets no larger: later passes and the back end would pay for it.
const LARGEST_CALLER: u32 = 20_000;
/// The same for a callee that would only move.
const LARGEST_MOVED: u32 = 2000;
/// Even `alwaysinline` has a limit, since such calls can double the code at every level.
const LARGEST_FORCED: i64 = 100_000;
/// The most bytes of stack that a call may add to its caller's frame, and to a recursive caller's.
const LARGEST_FRAME: u64 = 16_384;
const LARGEST_RECURSIVE_FRAME: u64 = 256;

/// A direct call of a function whose body is known.
pub struct Site {
    pub call: Inst,
    pub callee: Global,
    heat: Heat,
    is_in_loop: bool,
    /// Whether its block ends in `unreachable`, as a path that reports a fatal error does.
    is_fatal: bool,
}

impl Site {
    /// Those of the function in focus that can be reached, from the top down.
    pub fn all(cx: &Context) -> Vec<Self> {
        let target = |inst| {
            cx.callee(inst)
                .filter(|&callee| cx.module().body(callee).is_some())
        };
        if !cx.all_insts().any(|inst| target(inst).is_some()) {
            return Vec::new();
        }
        let (loops, frequencies) = (cx.analysis::<Loops>(), cx.analysis::<Frequencies>());
        let site = |call: Inst| {
            let block = cx.block_of(call);
            Some(Self {
                call,
                callee: target(call)?,
                heat: frequencies.heat(block),
                is_in_loop: loops.depth(block) > 0,
                is_fatal: cx.ends_in_unreachable(block),
            })
        };
        let dominators = cx.analysis::<Dominators>();
        let blocks = dominators.reverse_postorder().iter();
        blocks
            .flat_map(|&block| cx.insts(block))
            .filter_map(site)
            .collect()
    }
}

#[derive(Clone, Copy)]
pub struct Allowance {
    pub instructions: i64,
    /// What kind of call gets that many, to follow "for".
    pub kind: &'static str,
}

impl Allowance {
    /// The first case that applies decides. A callee `may_move` if no other call of it is left.
    pub fn of(
        cx: &Context,
        site: &Site,
        callee: &Callee,
        threshold: i64,
        may_move: bool,
        is_caller_recursive: bool,
    ) -> Self {
        let module = cx.module();
        let call_has = |key| effects::call_attr(cx.body(), site.call, key).is_some();
        let caller_has = |key| cx.pool().has_attr(module.function_attrs(cx.global()), key);
        let size = module.function(site.callee).size();
        let largest_frame = if is_caller_recursive {
            LARGEST_RECURSIVE_FRAME
        } else {
            LARGEST_FRAME
        };
        let (instructions, kind) = if call_has("alwaysinline") {
            (LARGEST_FORCED, "a function marked alwaysinline")
        } else if callee.frame_size > largest_frame {
            (
                0,
                "a callee that would add much to the caller's stack frame",
            )
        } else if cx.size() > LARGEST_CALLER {
            (0, "a caller that is very large already")
        } else if may_move && size <= LARGEST_MOVED {
            (
                i64::from(size) + threshold,
                "the last call of a local function, which can then be erased",
            )
        } else if caller_has("optsize") || caller_has("minsize") {
            (0, "a caller that is optimized for size")
        } else if site.heat == Heat::Cold {
            (0, "a call that the profile shows to be cold")
        } else if site.heat == Heat::Hot {
            (8 * threshold, "a call that the profile shows to be hot")
        } else if site.is_fatal || call_has("cold") {
            (0, "a call on a path that is rarely taken")
        } else if call_has("inlinehint") {
            (2 * threshold, "a function declared inline")
        } else if site.is_in_loop {
            (2 * threshold, "a call in a loop")
        } else {
            (threshold, "an ordinary call")
        };
        Self { instructions, kind }
    }
}
