//! Loop rotation: turns `while (c) body` into `if (c) do body while (c)`.
//!
//! ```text
//! header:                           guard:
//!   br i1 %c, %body, %exit            br i1 %c.first, %body, %exit
//! body:                       =>    body:
//!   ...                               ...
//!   br label %header                  br i1 %c, %body, %exit
//! ```
//!
//! An iteration then takes one branch and not two. Above all, the body is sure to run once the loop
//! is entered, so `licm` may hoist from it what could fault.
//!
//! Makes its own preheaders. Leaves a loop alone if its header is large or cannot be copied.

use super::{Visit, simplify};
use crate::analysis::effects;
use crate::analysis::loops::{BlockSet, Loop};
use crate::analysis::weights;
use crate::ir::*;
use crate::passes::scalar::memory::mem2reg;
use crate::passes::scalar::values::instcombine;
use crate::trace::{Context, Rule, Step, facts};
use crate::transform::branch_metadata;
use crate::transform::cloning::{self, Template, ValueMap};
use crate::transform::edges;
use crate::transform::loop_copies::{self, Escape};
use crate::transform::ssa_repair::LastPhis;

/// The most instructions, phis aside, that are copied to rotate one loop.
const LARGEST_HEADER: usize = 16;

static ROTATE: Rule = Rule {
    name: "rotate",
    facts: "header body condition preheader",
    title: "rotate the loop at {header}",
    why: "The loop tests {condition} at the top. With a copy of that test as a guard in {preheader}, it can start at {body} and test at the bottom.",
};

static COPY_TEST: Rule = Rule {
    name: "copy-test",
    facts: "header",
    title: "copy {header} as a guard",
    why: "The first test no longer belongs to the loop. In the copy, each phi of {header} has its starting value.",
};

static JOIN_VALUES: Rule = Rule {
    name: "join-values",
    facts: "header",
    title: "join the values of {header} and its copy",
    why: "What {header} computes now comes from the guard the first time and from {header} after that, so phis must choose.",
};

static CLOSE_UP: Rule = Rule {
    name: "close-up",
    facts: "header latch body",
    title: "make {header} the end of the loop",
    why: "Only {latch} leads to {header} now, so its phis have nothing left to choose, and {body} is the new header.",
};

static ALWAYS_ENTERED: Rule = Rule {
    name: "known-guard",
    facts: "preheader condition",
    title: "drop the guard in {preheader}",
    why: "With the starting values the test is {condition}, so the first time it need not be made.",
};

static TOO_LARGE: Rule = Rule {
    name: "large-header",
    facts: "header size limit advice",
    title: "do not rotate the loop at {header}",
    why: "Rotating would copy the {size} instructions of {header}, and the limit is {limit}.{advice}",
};

static UNIQUE: Rule = Rule {
    name: "unique-header",
    facts: "header culprit",
    title: "do not rotate the loop at {header}",
    why: "Rotating would copy {header}, but {culprit} may not be copied.",
};

struct Rotation<'a> {
    current: &'a Loop,
    preheader: Block,
    latch: Block,
    test: Branch,
    body: Block,
    exit: Block,
}

pub fn run(cx: &mut Context) {
    simplify::run(cx);
    super::visit_each(cx, |cx, &Visit { current, .. }| {
        if let Some(rotation) = Rotation::plan(cx, current) {
            let Rotation {
                body,
                test,
                preheader,
                ..
            } = rotation;
            let facts = facts![current.header, body, test.condition, preheader];
            cx.step(&ROTATE, facts, |step| rotation.perform(step));
        }
    });
}

/// Whether this pass would rotate the loop.
pub fn is_possible(function: Body, current: &Loop) -> bool {
    test_at_top(&function, current).is_some()
        && copied_size(&function, current.header) <= LARGEST_HEADER
        && cloning::unique_instruction(function, current.header).is_none()
}

/// The latch and the header's branch, if the loop is tested at its top and not at its bottom.
fn test_at_top(function: &Function, current: &Loop) -> Option<(Block, Branch)> {
    let latch = current.latch(function)?;
    let test = Branch::ending(function, current.header)?;
    let stays_when = current.contains(test.if_true);
    let is_at_top = !current.is_exiting(function, latch)
        && !current.contains(test.target(!stays_when))
        && function
            .single_predecessor(test.target(stays_when))
            .is_some();
    is_at_top.then_some((latch, test))
}

fn copied_size(function: &Function, header: Block) -> usize {
    function.insts(header).count() - function.phis(header).count()
}

impl<'a> Rotation<'a> {
    fn plan(cx: &mut Context, current: &'a Loop) -> Option<Self> {
        let header = current.header;
        let (latch, test) = test_at_top(cx, current)?;
        let stays_when = current.contains(test.if_true);
        let (body, exit) = (test.target(stays_when), test.target(!stays_when));
        let size = copied_size(cx, header);
        if size > LARGEST_HEADER {
            let advice = mem2reg::advice(cx.body(), cx.insts(header));
            cx.missed(&TOO_LARGE, facts![header, size, LARGEST_HEADER, advice]);
            return None;
        }
        if let Some(unique) = cloning::unique_instruction(cx.body(), header) {
            cx.missed(&UNIQUE, facts![header, unique]);
            return None;
        }
        let preheader = super::require_preheader(cx, current)?;
        Some(Self {
            current,
            preheader,
            latch,
            test,
            body,
            exit,
        })
    }

    fn perform(&self, step: &mut Step) {
        let header = self.current.header;
        let gateway = loop_copies::gateway(step, self.current);
        let look_at = |block| match self.current.contains(block) {
            true => self.body,
            false => gateway.unwrap_or(block),
        };
        let escapes = Escape::find(step, &BlockSet::from_iter([header]), look_at);
        let copy = [step.sub_step(&COPY_TEST, facts![header], |step| self.copy_header(step))];
        let guard = copy[0].block(header);
        let mut heirs = Vec::new();
        step.sub_step(&JOIN_VALUES, facts![header], |step| {
            let mut last_phis = LastPhis::default();
            for escape in &escapes {
                let phis = escape.repair(step, &mut last_phis, &copy, ".rotated");
                let heir = phis
                    .into_iter()
                    .find(|&phi| step.block_of(phi) == self.body);
                heirs.extend(heir.map(|heir| (escape.value, heir)));
            }
        });
        let closing = facts![header, self.latch, self.body];
        step.sub_step(&CLOSE_UP, closing, |step| self.close_up(step, &heirs));
        self.settle_guard(step, guard);
    }

    fn copy_header(&self, step: &mut Step) -> ValueMap {
        let header = self.current.header;
        let mut copy = ValueMap::default();
        for phi in step.phis(header) {
            copy.set(phi, edges::input(step, phi, self.preheader));
        }
        cloning::forget_scopes(step, &[header], &self.current.blocks);
        let template = Template::new(step.body(), [header]);
        template.copy(step, &mut copy, ".first", Some(header), |_| true);
        for target in [self.body, self.exit] {
            loop_copies::add_copied_edge(step, header, target, &copy);
        }
        let entering = edges::terminator(step, self.preheader);
        step.set_operand(entering, 0, copy.block(header));
        step.remove_phi_inputs(header, self.preheader);
        self.split_weights(step, copy.block(header));
        copy
    }

    /// The header's weights counted every test. The guard now makes the first of each run.
    fn split_weights(&self, step: &mut Step, guard: Block) {
        let Some(both) = weights::of(step, self.current.header) else {
            return;
        };
        let stay = usize::from(self.test.if_false == self.body);
        let entered = both[0].min(both[1]);
        let (mut first, mut later) = ([entered; 2], [entered; 2]);
        first[1 - stay] = both[1 - stay] - entered;
        later[stay] = both[stay] - entered;
        branch_metadata::set_weights(step, edges::terminator(step, guard), Some(&first));
        branch_metadata::set_weights(step, self.test.inst, Some(&later));
    }

    /// Each heir is a new phi that takes over from an instruction of the old header.
    fn close_up(&self, step: &mut Step, heirs: &[(Inst, Inst)]) {
        let header = self.current.header;
        let back_edge = edges::terminator(step, self.latch);
        branch_metadata::hand_on_loop(step, back_edge, self.test.inst);
        branch_metadata::remove_loop(step, self.latch);
        if step.jump_target(self.latch).is_some() {
            edges::merge(step, self.latch, header);
        }
        for &(old, heir) in heirs {
            if !step.contains(old) && step.name(old).symbol().is_some() {
                step.rename(heir, step.name(old));
            }
        }
    }

    /// Folds the guard, and merges it into the preheader.
    fn settle_guard(&self, step: &mut Step, guard: Block) {
        for inst in step.insts(guard).collect::<Vec<_>>() {
            if let Some(value) = instcombine::simplify(step.body(), inst)
                && effects::is_removable(step.body(), inst)
            {
                step.replace(inst, value);
            }
        }
        edges::merge(step, self.preheader, guard);
        let condition = Branch::ending(step, self.preheader)
            .expect("it is a copy of the test")
            .condition;
        if condition == step.pool().bool(self.test.if_true == self.body).into() {
            step.sub_step(&ALWAYS_ENTERED, facts![self.preheader, condition], |step| {
                edges::jump_instead(step, self.preheader, self.body);
            });
        }
    }
}
