//! The order in which a pass visits loops, and what it knows of each.
//!
//! Loops of one height share no block. So a pass may change one of them and go on to the next, and
//! the loops need to be found anew only once for each height.

use crate::analysis::evolution::{Evolution, Expr};
use crate::analysis::loops::{Loop, Loops};
use crate::ir::*;
use crate::trace::Context;

/// One loop, with analyses that are current inside it.
pub struct Visit<'a> {
    pub current: &'a Loop,
    pub loops: &'a Loops,
    pub dominators: &'a Dominators,
}

impl<'a> Visit<'a> {
    /// Of the function as it is now.
    pub fn evolution(&self, body: Body<'a>) -> Evolution<'a> {
        Evolution::new(body, self.loops, self.dominators).within(self.current)
    }

    /// A formula as a fact for a step.
    pub fn words(&self, body: Body<'a>, expr: &Expr) -> Symbol {
        body.pool().symbol(&self.evolution(body).show(expr))
    }

    /// The loop's instructions that are in no inner loop.
    pub fn own_insts(&self, function: &Function) -> impl Iterator<Item = Inst> {
        let is_own = |&&block: &&Block| self.loops.depth(block) == self.current.depth;
        (self.current.blocks.iter().filter(is_own)).flat_map(|&block| function.insts(block))
    }
}

/// Visits each loop after those inside it.
pub fn visit_each(cx: &mut Context, mut visit: impl FnMut(&mut Context, &Visit)) {
    let mut height = 0;
    while visit_height(cx, height, &mut visit) {
        height += 1;
    }
}

pub fn visit_innermost(cx: &mut Context, mut visit: impl FnMut(&mut Context, &Visit)) {
    visit_height(cx, 0, &mut visit);
}

/// Gives whether there was any loop of that height.
fn visit_height(
    cx: &mut Context,
    height: u32,
    visit: &mut dyn FnMut(&mut Context, &Visit),
) -> bool {
    let (loops, dominators) = (cx.analysis::<Loops>(), cx.analysis::<Dominators>());
    let level = loops.all().iter().filter(|each| each.height == height);
    for current in level.clone() {
        // Simplifying what one loop has become may take blocks of the next along.
        if current.blocks.iter().all(|&block| cx.contains(block)) {
            visit(
                cx,
                &Visit {
                    current,
                    loops: &loops,
                    dominators: &dominators,
                },
            );
        }
    }
    level.count() > 0
}
