//! Simplifies the control-flow graph: fewer blocks, fewer branches, longer straight lines.
//!
//! ```text
//! entry:
//!   br i1 %c, label %then, label %join          entry:
//! then:                                           %y = add i32 %x, 1
//!   %y = add i32 %x, 1                    =>      %r = select i1 %c, i32 %y, i32 %x
//!   br label %join                                ret i32 %r
//! join:
//!   %r = phi i32 [ %y, %then ], [ %x, %entry ]
//!   ret i32 %r
//! ```
//!
//! Each rewrite looks at one block and its neighbours, and has a file of its own. One often makes
//! room for another, so the blocks that it touched are looked at again, until nothing changes.
//!
//! Needs nothing. Keeps loops recognizable, and branch weights and loop metadata true.

mod common_target;
mod dead_end;
mod empty_block;
mod known_branch;
mod merge;
mod phis;
mod region;
mod select;
mod switch;
mod thread;
mod unreachable;

use region::{Region, Worklist};

use crate::ir::Block;
use crate::trace::Context;

/// Tries one kind of rewrite on a block, and gives whether it took a step.
type Rewrite = fn(&mut Context, &Region, Block) -> bool;

/// The first that applies is taken, so the plainest come first.
const REWRITES: &[Rewrite] = &[
    unreachable::erase_orphan,
    phis::simplify,
    known_branch::fold,
    merge::absorb_successor,
    empty_block::bypass,
    dead_end::avoid,
    thread::thread_known_edges,
    switch::prune,
    switch::join_comparisons,
    select::flatten,
    common_target::join_branches,
];

pub fn run(cx: &mut Context) {
    dead_end::cut_after_calls(cx);
    let blocks: Vec<Block> = cx.blocks().collect();
    simplify_blocks(cx, &blocks);
}

/// Simplifies only these blocks, in time that does not depend on the rest of the function. No
/// other block is erased.
pub fn simplify_blocks(cx: &mut Context, blocks: &[Block]) {
    loop {
        let region = Region::survey(cx, blocks);
        unreachable::erase_all(cx, &region);
        if !rewrite_until_stable(cx, &region) {
            break;
        }
    }
}

/// Erases those of these blocks that can no longer be reached.
pub fn erase_unreachable(cx: &mut Context, blocks: &[Block]) {
    unreachable::erase_all(cx, &Region::survey(cx, blocks));
}

/// Gives whether anything changed. If so, a cycle may have been cut off, which only a new survey finds.
fn rewrite_until_stable(cx: &mut Context, region: &Region) -> bool {
    let mut worklist = Worklist::new(region);
    let mut changed = false;
    while let Some(block) = worklist.pop() {
        let before = cx.now();
        if !cx.contains(block) || region.is_cut_off_loop(cx, block) {
            continue;
        }
        if REWRITES.iter().any(|rewrite| rewrite(cx, region, block)) {
            changed = true;
            worklist.push_touched(cx, before);
            worklist.push_first(cx, block);
        }
    }
    changed
}
