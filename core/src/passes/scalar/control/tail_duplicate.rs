//! Tail duplication: a block that ends by jumping to a very small one gets a copy of that instead.
//!
//! ```text
//! then:                                       then:
//!   br label %end                               ret i32 1
//! end:                                  =>    end:
//!   %r = phi [ 1, %then ], [ %x, %entry ]       ret i32 %x
//!   ret i32 %r
//! ```
//!
//! That saves the jump, and the choosing of the phis. It gives a function several returns and a loop
//! several back edges, which other passes like less, so it comes last.
//!
//! Never copies the header of a loop. Leaves a function that is optimized for size.

use super::block_copies::{self, MOST_EDGES, MOST_PHIS};
use crate::analysis::loops::Loops;
use crate::ir::*;
use crate::trace::{Context, Rule, facts};
use crate::transform::edges;

/// The most instructions that are copied, apart from phis and the terminator.
const LARGEST_COPY: usize = 3;

static DUPLICATE: Rule = Rule {
    name: "duplicate",
    facts: "source block",
    title: "copy {block} into {source}",
    why: "{source} jumps to {block}, which is so small that a copy of it costs little and saves the jump.",
};

static NEEDS_PHIS: Rule = Rule {
    name: "needs-phis",
    facts: "block value",
    title: "do not copy {block}",
    why: "{block} is small, but {value} is used further on. Choosing between it and its copies would cost what the jump does.",
};

pub fn run(cx: &mut Context) {
    if cx.body().is_optimized_for_size() {
        return;
    }
    let order = cx.reverse_postorder();
    let headers = block_copies::cycle_headers(cx, &order);
    let loops = cx.analysis::<Loops>();
    // From the bottom up, so that a block is judged with what has been copied into it.
    for &block in order.iter().rev().filter(|it| !headers.contains(it)) {
        let jumps_here = |&source: &Block| cx.jump_target(source) == Some(block);
        let sources: Vec<Block> = cx.predecessors(block).filter(jumps_here).collect();
        if sources.is_empty() || !is_candidate(cx.body(), block) {
            continue;
        }
        if let Some(value) = used_further_on(cx, &loops, block) {
            cx.missed(&NEEDS_PHIS, facts![block, value]);
            continue;
        }
        for source in sources {
            cx.step(&DUPLICATE, facts![source, block], |step| {
                match step.single_predecessor(block) {
                    Some(_) => edges::merge(step, source, block),
                    None => block_copies::append(step, source, block, None, ".tail"),
                }
            });
        }
    }
}

fn is_candidate(function: Body, block: Block) -> bool {
    let last = edges::terminator(&function, block);
    let has_few_edges = |block| function.predecessors(block).nth(MOST_EDGES).is_none();
    let has_few_phis = |block| function.phis(block).nth(MOST_PHIS).is_none();
    matches!(function.op(last), Op::Ret | Op::Br)
        && function.single_predecessor(block).is_none()
        && has_few_edges(block)
        && function.successors(block).all(has_few_phis)
        && block_copies::is_small(&function, block, LARGEST_COPY)
        && block_copies::can_copy(function, block)
        && block_copies::are_uses_near(&function, block)
}

/// A value that would need a new phi. One after the block's loop does not count, as it seldom runs.
fn used_further_on(function: &Function, loops: &Loops, block: Block) -> Option<Inst> {
    let needs_phi = |operand: Use| {
        let used_in = function.block_of_use(operand);
        used_in != block && loops.around(block).is_none_or(|it| it.contains(used_in))
    };
    function
        .insts(block)
        .find(|&inst| function.uses(inst).any(needs_phi))
}
