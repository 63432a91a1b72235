//! Aggressive dead-code elimination: assume that everything is dead until it is shown to matter.
//!
//! ```text
//! loop:                                                loop:
//!   %sum = phi i32 [ 0, %entry ], [ %next, %loop ]       call void @work()
//!   %next = add i32 %sum, %x                       =>
//!   call void @work()
//! ```
//!
//! What has an effect is live. So are the operands of what is live, and the branches that decide
//! whether it runs, which the post-dominators tell. The rest goes, even values that use each other
//! and branches that choose between dead blocks. Loops stay, since they may never end. The empty
//! blocks are left for `simplifycfg`.

use std::rc::Rc;

use cranelift_entity::SecondaryMap;
use indexmap::IndexSet;
use rustc_hash::FxBuildHasher;

use super::dce;
use crate::analysis::effects;
use crate::analysis::post_dominators::PostDominators;
use crate::ir::{Block, Function, Inst, Op};
use crate::trace::{Context, Fact, Rule, Step, facts};
use crate::transform::edges;

static DEAD_CYCLE: Rule = Rule {
    name: "dead-cycle",
    facts: "insts",
    title: "erase {insts} and what depends on it",
    why: "{insts..} are used only by each other, so nothing that has an effect depends on them.",
};

static DEAD_BRANCHES: Rule = Rule {
    name: "dead-branches",
    facts: "blocks",
    title: "drop the choice in {blocks..}",
    why: "Whichever way control leaves {blocks..}, the same live instructions run with the same values.",
};

static JUMP: Rule = Rule {
    name: "jump",
    facts: "block target",
    title: "jump from {block} to {target}",
    why: "Any successor of {block} will do.",
};

static MAY_NOT_END: Rule = Rule {
    name: "may-not-end",
    facts: "header",
    title: "keep the loop at {header}",
    why: "Nothing that the loop at {header} computes is used, but it might never end, and that is an effect too.",
};

pub fn run(cx: &mut Context) {
    let blocks = cx.reverse_postorder();
    let mut liveness = Liveness::new(cx.analysis());
    let insts: Vec<Inst> = blocks.iter().flat_map(|&block| cx.insts(block)).collect();
    for &inst in &insts {
        if !is_branch(cx, inst) && !effects::is_removable(cx.body(), inst) {
            liveness.mark(cx, inst);
        }
    }
    keep_loops(cx, &blocks, &mut liveness);

    let mut dead: Vec<Inst> = insts
        .into_iter()
        .filter(|&inst| !liveness.insts[inst])
        .collect();
    dead.retain(|&inst| !is_branch(cx, inst) || cx.operands(inst).len() > 1);
    erase_values(cx, &dead, &mut liveness);
    dead.retain(|&inst| cx.contains(inst) && !liveness.insts[inst]);
    drop_branches(cx, &dead);
}

fn is_branch(function: &Function, inst: Inst) -> bool {
    matches!(function.op(inst), Op::Br | Op::Switch)
}

struct Liveness {
    post_dominators: Rc<PostDominators>,
    insts: SecondaryMap<Inst, bool>,
    /// It matters whether these run.
    blocks: SecondaryMap<Block, bool>,
    pending: Vec<Inst>,
}

impl Liveness {
    fn new(post_dominators: Rc<PostDominators>) -> Self {
        Self {
            post_dominators,
            insts: SecondaryMap::new(),
            blocks: SecondaryMap::new(),
            pending: Vec::new(),
        }
    }

    /// Marks an instruction, and all that it needs.
    fn mark(&mut self, function: &Function, root: Inst) {
        self.pending.push(root);
        while let Some(inst) = self.pending.pop() {
            if std::mem::replace(&mut self.insts[inst], true) {
                continue;
            }
            self.pending.extend(
                function
                    .operands(inst)
                    .iter()
                    .filter_map(|operand| operand.as_inst()),
            );
            self.mark_block(function, function.block_of(inst));
            // A phi's value depends on the way by which control came.
            if function.op(inst) == Op::Phi {
                for (_, predecessor) in function.incoming(inst) {
                    self.mark_block(function, predecessor);
                }
            }
        }
    }

    fn mark_block(&mut self, function: &Function, block: Block) {
        if !std::mem::replace(&mut self.blocks[block], true) {
            let controllers = self.post_dominators.controllers(block).iter();
            self.pending
                .extend(controllers.map(|&controller| edges::terminator(function, controller)));
        }
    }
}

/// Every cycle has an edge that goes backwards in reverse postorder.
fn keep_loops(cx: &mut Context, blocks: &[Block], liveness: &mut Liveness) {
    let tree = liveness.post_dominators.clone();
    // Where a loop has no exit, post-dominance does not tell which branches matter.
    let is_endless = tree
        .roots()
        .iter()
        .any(|&root| cx.successors(root).next().is_some());
    let mut seen = SecondaryMap::<Block, bool>::new();
    for &block in blocks {
        seen[block] = true;
        let header = cx.successors(block).find(|&successor| seen[successor]);
        let is_live = |&controller: &Block| liveness.insts[edges::terminator(cx, controller)];
        if let Some(header) = header
            && !is_endless
            && !tree.controllers(block).iter().any(is_live)
        {
            cx.missed(&MAY_NOT_END, facts![header]);
        }
        if is_endless || header.is_some() {
            liveness.mark(cx, edges::terminator(cx, block));
        }
    }
}

type Insts = IndexSet<Inst, FxBuildHasher>;

/// The instructions given, and all that `next` leads to from them.
fn closure<I: Iterator<Item = Inst>>(mut found: Insts, next: impl Fn(Inst) -> I) -> Insts {
    let mut done = 0;
    while let Some(&inst) = found.get_index(done) {
        found.extend(next(inst));
        done += 1;
    }
    found
}

/// Erases the dead values that no branch tests, users before their operands.
fn erase_values(cx: &mut Context, dead: &[Inst], liveness: &mut Liveness) {
    let branches = dead
        .iter()
        .copied()
        .filter(|&inst| is_branch(cx, inst))
        .collect();
    let tested = closure(branches, |inst| {
        let operands = cx
            .operands(inst)
            .iter()
            .filter_map(|operand| operand.as_inst());
        operands.filter(|&operand| !liveness.insts[operand])
    });
    let candidates: Insts = dead
        .iter()
        .copied()
        .filter(|inst| !tested.contains(inst))
        .collect();
    for &inst in candidates.iter().rev() {
        if !cx.contains(inst) || liveness.insts[inst] {
            continue;
        }
        // Any other user cannot be reached.
        let group = closure(Insts::from_iter([inst]), |inst| {
            cx.users(inst).filter(|user| candidates.contains(user))
        });
        let rule = if group.len() == 1 {
            &dce::UNUSED
        } else {
            &DEAD_CYCLE
        };
        let facts: Vec<Fact> = group.iter().map(|&member| member.into()).collect();
        if cx
            .step(rule, &facts, |step| erase_all(step, group))
            .is_none()
        {
            liveness.mark(cx, inst);
        }
    }
}

fn erase_all(step: &mut Step, insts: impl IntoIterator<Item = Inst>) {
    for inst in insts {
        if step.contains(inst) {
            step.replace(inst, inst);
        }
    }
}

/// This is one step, because one dead branch may guard a load or a division that only another tests.
fn drop_branches(cx: &mut Context, dead: &[Inst]) {
    let (branches, values): (Vec<Inst>, Vec<Inst>) =
        dead.iter().partition(|&&inst| is_branch(cx, inst));
    if branches.is_empty() {
        return;
    }
    let blocks: Vec<Block> = branches.iter().map(|&branch| cx.block_of(branch)).collect();
    let facts: Vec<Fact> = blocks.iter().map(|&block| block.into()).collect();
    cx.step(&DEAD_BRANCHES, &facts, |step| {
        for block in blocks {
            let target = step
                .successors(block)
                .next_back()
                .expect("a branch has a target");
            step.sub_step(&JUMP, facts![block, target], |step| {
                edges::jump_instead(step, block, target)
            });
        }
        erase_all(step, values.into_iter().rev());
    });
}
