//! Merges two blocks that always run one after the other.

use super::Region;
use crate::ir::Block;
use crate::trace::{Context, Rule, facts};
use crate::transform::edges;

static MERGE: Rule = Rule {
    name: "merge",
    title: "merge {0} into {1}",
    why: "{1} always goes on to {0}, and nothing else does, so the two are one straight line.",
};

pub fn absorb_successor(cx: &mut Context, region: &Region, block: Block) -> bool {
    match cx.jump_target(block) {
        Some(successor) if region.is_private_to(cx, successor, block) => cx
            .step(&MERGE, facts![successor, block], |step| {
                edges::merge(step, block, successor);
            })
            .is_some(),
        _ => false,
    }
}
