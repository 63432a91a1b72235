//! Erases blocks that no path from the entry reaches.

use super::Region;
use crate::ir::Block;
use crate::trace::{Context, Fact, Rule, facts};
use crate::transform::edges::is_pinned;

static UNREACHABLE: Rule = Rule {
    name: "unreachable",
    facts: "blocks",
    title: "erase unreachable {blocks..}",
    why: "No path from the entry leads to {blocks..}, so that code can never run.",
};

/// Those that the survey found. They may branch to each other, so they go together.
pub fn erase_all(cx: &mut Context, region: &Region) {
    if region.unreachable.is_empty() {
        return;
    }
    let facts: Vec<Fact> = region.unreachable.iter().copied().map(Fact::from).collect();
    cx.step(&UNREACHABLE, &facts, |step| {
        for &block in &region.unreachable {
            step.erase_block(block);
        }
    });
}

/// A block that has just lost the last edge from any other.
pub fn erase_orphan(cx: &mut Context, _: &Region, block: Block) -> bool {
    if cx.predecessors(block).any(|from| from != block) || is_pinned(cx, block) {
        return false;
    }
    cx.step(&UNREACHABLE, facts![block], |step| step.erase_block(block))
        .is_some()
}
