//! Merges two blocks that always run one after the other.

use super::Region;
use crate::ir::Block;
use crate::trace::{Context, Rule, facts};
use crate::transform::edges;

static MERGE: Rule = Rule {
    name: "merge",
    facts: "successor block",
    title: "merge {successor} into {block}",
    why: "{block} always goes on to {successor}, and nothing else does, so the two are one straight line.",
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
