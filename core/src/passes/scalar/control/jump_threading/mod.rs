//! Jump threading: a path that already settles a block's branch gets its own copy of the block,
//! without the test.
//!
//! ```text
//! missing:                                         missing:
//!   br label %join                                   call void @log()
//! join:                                              br label %no
//!   %at = phi [ -1, %missing ], [ %i, %found ]  =>  join:
//!   call void @log()                                 call void @log()
//!   %ok = icmp sge i32 %at, 0                        %ok = icmp sge i32 %i, 0
//!   br i1 %ok, label %yes, label %no                 br i1 %ok, label %yes, label %no
//! ```
//!
//! [`edge`] says what is known on each way in. Blocks are visited from the top down, so a path that
//! has been led past one test can be led past the next.
//!
//! Never copies the header of a loop, which would give the loop a second way in. Leaves the blocks
//! that it has emptied or cut off to `simplifycfg`.

mod edge;

use indexmap::IndexMap;
use rustc_hash::{FxBuildHasher, FxHashSet};

use self::edge::Edge;
use super::block_copies::{self, MOST_EDGES};
use crate::analysis::loops::BlockSet;
use crate::ir::*;
use crate::trace::{Context, Fact, Rule, Step, facts};
use crate::transform::{branch_metadata, edges};

/// The most instructions that are copied for one path, apart from phis, the test and the branch.
const LARGEST_COPY: usize = 6;

static THREAD: Rule = Rule {
    name: "thread",
    facts: "block target condition value sources",
    title: "lead a copy of {block} straight to {target}",
    why: "Coming from {sources..}, {condition} is {value}. So that way can have its own copy of {block}, which goes to {target} with no test.",
};

static DECIDED: Rule = Rule {
    name: "decided",
    facts: "block target condition value",
    title: "jump from {block} straight to {target}",
    why: "Every way into {block} settles {condition} so that it goes to {target}: on the first, it is {value}.",
};

static TOO_LARGE: Rule = Rule {
    name: "large-block",
    facts: "block source condition",
    title: "do not copy {block}",
    why: "Coming from {source}, {condition} is known, but {block} has too much code to copy for the sake of one test.",
};

static HEADER: Rule = Rule {
    name: "loop-header",
    facts: "block source condition",
    title: "do not copy {block}",
    why: "Coming from {source}, {condition} is known, but {block} is the header of a loop. A way past it could be a second way into the loop.",
};

static TO_HEADER: Rule = Rule {
    name: "to-loop-header",
    facts: "block source condition",
    title: "do not copy {block}",
    why: "Coming from {source}, {condition} is known, but it leads to the header of a loop, which should keep the edges that it has.",
};

static UNIQUE: Rule = Rule {
    name: "unique-block",
    facts: "block source condition",
    title: "do not copy {block}",
    why: "Coming from {source}, {condition} is known, but {block} holds an instruction that may not be copied, or is entered by an edge that cannot move.",
};

static FAR_USES: Rule = Rule {
    name: "far-uses",
    facts: "block source condition",
    title: "do not copy {block}",
    why: "Coming from {source}, {condition} is known, but the values of {block} are used too far away to join them with those of a copy.",
};

/// The ways into a block that all lead on to one target.
struct Path {
    sources: BlockSet,
    target: Block,
    /// What the block's condition is, coming from the first source.
    value: Const,
}

pub fn run(cx: &mut Context) {
    let order = cx.reverse_postorder();
    let headers = block_copies::cycle_headers(cx, &order);
    for block in order {
        let Some(condition) = cx.tested_value(edges::terminator(cx, block)) else {
            continue;
        };
        if cx.predecessors(block).nth(MOST_EDGES).is_none() {
            for path in settled_paths(cx, block, condition, &headers) {
                thread(cx, block, &path, &headers);
            }
        }
    }
}

fn settled_paths(
    cx: &Context,
    block: Block,
    condition: Value,
    headers: &FxHashSet<Block>,
) -> Vec<Path> {
    let last = edges::terminator(cx, block);
    let mut paths = IndexMap::<Block, Path, FxBuildHasher>::default();
    for source in cx.predecessors(block) {
        // What a back edge knows of a header's values is of the iteration before.
        let edge = Edge::new(cx.body(), source, block, !headers.contains(&block));
        if let Some(value) = edge.constant(condition)
            && let Some(target) = cx.target_for(last, value.into())
        {
            let path = paths.entry(target).or_insert(Path {
                sources: BlockSet::default(),
                target,
                value,
            });
            path.sources.insert(source);
        }
    }
    paths.into_values().collect()
}

fn thread(cx: &mut Context, block: Block, path: &Path, headers: &FxHashSet<Block>) {
    // The step for another path may have replaced it.
    let Some(condition) = cx.tested_value(edges::terminator(cx, block)) else {
        return;
    };
    let mut facts = facts![block, path.target, condition, path.value].to_vec();
    if cx.predecessors(block).all(|it| path.sources.contains(&it)) {
        cx.step(&DECIDED, &facts, |step| {
            edges::jump_instead(step, block, path.target);
            if !headers.contains(&path.target) {
                branch_metadata::remove_loop(step, block);
            }
        });
    } else if let Some(obstacle) = obstacle(cx.body(), block, path, headers) {
        cx.missed(obstacle, facts![block, path.sources[0], condition]);
    } else {
        facts.extend(path.sources.iter().map(|&it| Fact::from(it)));
        cx.step(&THREAD, &facts, |step| copy_for(step, block, path));
    }
}

fn obstacle(
    function: Body,
    block: Block,
    path: &Path,
    headers: &FxHashSet<Block>,
) -> Option<&'static Rule> {
    if headers.contains(&block) {
        Some(&HEADER)
    } else if headers.contains(&path.target) {
        Some(&TO_HEADER)
    } else if !block_copies::is_small(&function, block, LARGEST_COPY + 1) {
        Some(&TOO_LARGE)
    } else if !block_copies::can_copy(function, block)
        || !edges::can_funnel(&function, &path.sources, block)
    {
        Some(&UNIQUE)
    } else {
        (!block_copies::are_uses_near(&function, block)).then_some(&FAR_USES)
    }
}

fn copy_for(step: &mut Step, block: Block, path: &Path) {
    let name = step.pool().derived_name(step.name(block), ".thread");
    let entrance = edges::funnel(step, &path.sources, block, name, Some(block));
    block_copies::append(step, entrance, block, Some(path.target), ".thread");
    // They counted the runs that now go past.
    branch_metadata::set_weights(step, edges::terminator(step, block), None);
}
