//! What `jump-threading` and `tailduplicate` share: giving one predecessor its own copy of a block.

use rustc_hash::FxHashSet;

use crate::analysis::loops::BlockSet;
use crate::ir::*;
use crate::trace::{Rule, Step, facts};
use crate::transform::cloning::{self, Template, ValueMap};
use crate::transform::loop_copies::{self, Escape};
use crate::transform::ssa_repair::{self, LastPhis};
use crate::transform::{edges, sweep};

/// Each edge that moves changes every phi, so together these keep the passes linear.
pub const MOST_PHIS: usize = 32;
pub const MOST_EDGES: usize = 64;
/// How many blocks may lie between a copied value and its uses, all of which may need phis.
const FURTHEST_USE: usize = 128;

static COPY: Rule = Rule {
    name: "copy-block",
    facts: "block source",
    title: "copy {block}",
    why: "In the copy, each phi of {block} is what {source} brings.",
};

static JOIN_VALUES: Rule = Rule {
    name: "join-values",
    facts: "block",
    title: "join the values of {block} and its copy",
    why: "Later code may now be reached through {block} or through its copy, so phis must choose between their values.",
};

/// The targets of the edges that go back up. Every cycle has one, even if it is no natural loop.
pub fn cycle_headers(function: &Function, order: &[Block]) -> FxHashSet<Block> {
    let (mut above, mut headers) = (FxHashSet::default(), FxHashSet::default());
    for &block in order {
        above.insert(block);
        headers.extend(function.successors(block).filter(|it| above.contains(it)));
    }
    headers
}

/// Whether it has at most this many instructions between its phis and its terminator.
pub fn is_small(function: &Function, block: Block, most: usize) -> bool {
    let phis = function.phis(block).take(MOST_PHIS + 1).count();
    phis <= MOST_PHIS && function.insts(block).nth(phis + most + 1).is_none()
}

pub fn can_copy(function: Body, block: Block) -> bool {
    cloning::unique_instruction(function, block).is_none()
        && !cloning::declares_any_scope(function, block)
}

/// Walks back from the uses of the block's values, as placing their phis will.
pub fn are_uses_near(function: &Function, block: Block) -> bool {
    let uses = function.insts(block).flat_map(|inst| function.uses(inst));
    let mut between = BlockSet::from_iter([block]);
    between.extend(uses.map(|operand| function.block_of_use(operand)));
    for done in 1..FURTHEST_USE {
        match between.get_index(done) {
            Some(&next) => between.extend(function.predecessors(next).take(FURTHEST_USE)),
            None => return true,
        }
    }
    false
}

/// Replaces the jump from `source` to `block` with a copy of that block, which must be no
/// header. With a `target`, the copy jumps there and makes no test.
pub fn append(step: &mut Step, source: Block, block: Block, target: Option<Block>, suffix: &str) {
    let escapes = Escape::find(step, &BlockSet::from_iter([block]), |used_in| used_in);
    let copy = [step.sub_step(&COPY, facts![block, source], |step| {
        copy_behind(step, source, block, target, suffix)
    })];
    if !escapes.is_empty() {
        step.sub_step(&JOIN_VALUES, facts![block], |step| {
            let mut last_phis = LastPhis::default();
            for escape in &escapes {
                escape.repair(step, &mut last_phis, &copy, ".joined");
            }
        });
    }
    let twin = copy[0].block(block);
    let copied: Vec<Value> = step.insts(twin).map(Value::from).collect();
    edges::merge(step, source, twin);
    sweep::erase_if_dead(step, &copied);
    if step.single_predecessor(block).is_some() {
        let phis = step.phis(block).collect();
        ssa_repair::remove_needless_phis(step, phis);
    }
}

fn copy_behind(
    step: &mut Step,
    source: Block,
    block: Block,
    target: Option<Block>,
    suffix: &str,
) -> ValueMap {
    let mut copy = ValueMap::default();
    for phi in step.phis(block) {
        copy.set(phi, edges::input(step, phi, source));
    }
    Template::new(step.body(), [block]).copy(step, &mut copy, suffix, Some(block), |_| true);
    let twin = copy.block(block);
    if let Some(target) = target {
        let test = edges::terminator(step, twin);
        step.build(At::Before(test)).jump(target);
        step.erase(test);
    }
    for successor in step.successors(twin).collect::<Vec<_>>() {
        loop_copies::add_copied_edge(step, block, successor, &copy);
    }
    let jump = edges::terminator(step, source);
    step.set_operand(jump, 0, twin);
    step.remove_phi_inputs(block, source);
    copy
}
