//! The mechanics of unrolling: chains copies of a loop's body into one long iteration.
//!
//! ```text
//! +-> body -+   =>   +-> body -> body.1 -> body.2 -+
//! +---------+        +-----------------------------+
//! ```
//!
//! Each copy keeps every exit, so that alone is right for any loop. The trip count then says which
//! of the copied tests can go. If the last copy's test always leaves, there is no loop any more.

use crate::analysis::loops::Loop;
use crate::analysis::weights;
use crate::ir::*;
use crate::transform::branch_metadata;
use crate::transform::cloning::{self, Template, ValueMap};
use crate::transform::edges;
use crate::transform::loop_copies::{self, Escape};
use crate::transform::ssa_repair::LastPhis;

use crate::trace::{Rule, Step, facts};

pub static COPY: Rule = Rule {
    name: "copy-body",
    facts: "iteration header",
    title: "copy the body for iteration {iteration}",
    why: "In this copy each phi of {header} is what the copy before it has computed.",
};

static CLOSE: Rule = Rule {
    name: "close-chain",
    facts: "header",
    title: "chain the copies",
    why: "Each copy runs into the next and the last leads back to {header}. Code after the loop takes its values from whichever copy it left by.",
};

static DROP_TESTS: Rule = Rule {
    name: "drop-tests",
    facts: "block tests copy",
    title: "drop the tests whose outcome is known",
    why: "The test in {block} ends the loop when it is made for time number {tests}, and that falls to copy {copy}. The other copies never leave there.",
};

/// A test that every iteration makes, and that ends the loop if nothing else has.
#[derive(Clone, Copy)]
pub struct FixedExit {
    pub block: Block,
    pub leave: Block,
    /// It leaves the last of this many times.
    pub tests: u64,
}

pub struct Unrolled {
    /// The original blocks and all copies.
    pub blocks: Vec<Block>,
    pub latch: Block,
}

/// Makes the loop's body `factor` times as long.
pub fn unroll(
    step: &mut Step,
    current: &Loop,
    latch: Block,
    exit: FixedExit,
    factor: u64,
) -> Unrolled {
    let header = current.header;
    let template = Template::new(step.body(), current.blocks.iter().copied());
    let gateway = loop_copies::gateway(step, current);
    let escapes = Escape::find(step, &current.blocks, |block| gateway.unwrap_or(block));
    let exit_edges = loop_copies::exit_edges(step, current);
    let before = step.next_block(latch);

    let mut blocks: Vec<Block> = current.blocks.iter().copied().collect();
    cloning::forget_scopes(step, &blocks, &current.blocks);

    // The first copy is the original.
    let mut maps = vec![ValueMap::default()];
    for iteration in 1..factor {
        let mut map = ValueMap::default();
        for phi in step.phis(header) {
            map.set(
                phi,
                maps[maps.len() - 1].get(edges::input(step, phi, latch)),
            );
        }
        step.sub_step(&COPY, facts![iteration + 1, header], |step| {
            blocks
                .extend(template.copy(step, &mut map, &format!(".{iteration}"), before, |_| true));
            for &(source, target) in &exit_edges {
                loop_copies::add_copied_edge(step, source, target, &map);
            }
        });
        maps.push(map);
    }
    step.sub_step(&CLOSE, facts![header], |step| {
        chain(step, header, latch, &maps);
        let mut last_phis = LastPhis::default();
        for escape in &escapes {
            escape.repair(step, &mut last_phis, &maps[1..], ".out");
        }
    });
    drop_known_tests(step, exit, &maps);
    let latch = maps[maps.len() - 1].block(latch);
    Unrolled { blocks, latch }
}

fn chain(step: &mut Step, header: Block, latch: Block, maps: &[ValueMap]) {
    for (index, map) in maps.iter().enumerate() {
        let next = maps[(index + 1) % maps.len()].block(header);

        for edge in step.outgoing_edges(map.block(latch)).collect::<Vec<_>>() {
            if step.used_value(edge) == map.get(header) {
                step.set_use(edge, next);
            }
        }
        if next != header {
            branch_metadata::remove_loop(step, map.block(latch));
        }
    }
    let last = &maps[maps.len() - 1];
    for phi in step.phis(header).collect::<Vec<_>>() {
        let value = last.get(edges::input(step, phi, latch));
        edges::set_input(step, phi, latch, value);
    }
    step.redirect_phi_inputs(header, latch, last.block(latch));
}

fn drop_known_tests(step: &mut Step, exit: FixedExit, maps: &[ValueMap]) {
    let factor = maps.len() as u64;
    let leaving = ((exit.tests - 1) % factor) as usize;
    step.sub_step(
        &DROP_TESTS,
        facts![exit.block, exit.tests, leaving + 1],
        |step| {
            for (index, map) in maps.iter().enumerate() {
                let block = map.block(exit.block);
                let stay = step.successors(block).find(|&target| target != exit.leave);
                match stay {
                    Some(stay) if index != leaving => edges::jump_instead(step, block, stay),
                    _ if exit.tests == factor => edges::jump_instead(step, block, exit.leave),
                    _ => thin_weights(step, block, exit.leave, factor),
                }
            }
        },
    );
}

/// The test that remains leaves as often as before, but stays only once for each `factor` times.
fn thin_weights(step: &mut Step, block: Block, leave: Block, factor: u64) {
    if let Some(mut both) = weights::of(step, block) {
        let stay = usize::from(step.successors(block).next() == Some(leave));
        both[stay] = both[stay].div_ceil(factor);
        branch_metadata::set_weights(step, edges::terminator(step, block), Some(&both));
    }
}
