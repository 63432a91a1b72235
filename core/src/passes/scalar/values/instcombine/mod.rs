//! Instruction combining: rewrite each instruction by the first rule that fits, until none does.
//!
//! ```text
//! %a = add i32 %x, 1
//! %b = add i32 %a, 2       =>      %b = add i32 %x, 3
//! %c = mul i32 %b, 8               %c = shl i32 %b, 3
//! ```
//!
//! The rules are in [`rules`], and most are one line in the language of [`pattern`]. This file is
//! only the worklist: after each step, whatever the step touched is looked at again.
//!
//! Leaves the blocks and edges as they are, and skips blocks that cannot be reached.

mod own;
mod pattern;
mod rules;
mod site;
mod table;
#[cfg(test)]
mod tests;

use rustc_hash::FxHashSet;

use super::dce;
use crate::analysis::effects;
use crate::ir::Body;
use crate::ir::{BodyChange, Change, Dominators, Function, Inst, Op, Value};
use crate::journal::Position;
use crate::trace::{Context, SharedRule, Step, facts};
use crate::transform::sweep;
pub use own::{OwnRules, builtin_rules};
pub use site::rewrite_in_place;
use site::{Edit, Rewrite, Site};
use table::Stage;

/// Every rule makes the code smaller or more regular, so the work ends by itself where it can be
/// reached. Elsewhere values may be defined in a circle, and this many steps for each is the limit.
const MOST_STEPS_FOR_EACH_SEED: usize = 64;

pub fn run(cx: &mut Context) {
    let dominators = cx.analysis::<Dominators>();
    let mut worklist = Worklist::of_all(cx, &dominators);
    worklist.drain(cx);
    debug_assert!(worklist.steps_left > 0, "two rules undo each other");
}

/// Combines these instructions, in this order, and whatever that affects. The cost does not depend
/// on the size of the function. Seeds that are erased or cannot be reached do no harm.
pub fn combine(cx: &mut Context, seeds: &[Inst]) {
    Worklist::new(cx, seeds, None).drain(cx);
}

/// A constant or an existing value that can stand in for the instruction. Nothing is changed.
pub fn simplify(function: Body, inst: Inst) -> Option<Value> {
    let site = Site::new(function, inst, None);
    table::rewrites(&site, Stage::Simplify).find_map(|(_, rewrite)| match rewrite.edit {
        Edit::Replace(value) => Some(value),
        _ => None,
    })
}

/// Does what [`simplify`] finds, as a step that names the rule, and gives the value if that step
/// was taken. Operands that it leaves unused stay, since the caller may have them in a table.
pub fn simplify_in_step(cx: &mut Context, inst: Inst) -> Option<Value> {
    let site = Site::new(cx.body(), inst, None);
    let (rule, Rewrite { facts, edit }) = table::rewrites(&site, Stage::Simplify).next()?;
    drop(site);
    let Edit::Replace(value) = edit else {
        return None;
    };
    cx.step(rule, &facts, |step| step.replace(inst, value))?;
    Some(value)
}

struct Worklist<'a> {
    /// The last is next.
    pending: Vec<Inst>,
    is_pending: FxHashSet<Inst>,
    dominators: Option<&'a Dominators>,
    steps_left: usize,
}

impl<'a> Worklist<'a> {
    fn new(function: &Function, seeds: &[Inst], dominators: Option<&'a Dominators>) -> Self {
        let mut worklist = Self {
            pending: Vec::with_capacity(seeds.len()),
            is_pending: FxHashSet::with_capacity_and_hasher(seeds.len(), Default::default()),
            dominators,
            steps_left: MOST_STEPS_FOR_EACH_SEED * seeds.len(),
        };
        for &seed in seeds.iter().rev() {
            worklist.push(function, seed);
        }
        worklist
    }

    fn of_all(function: &Function, dominators: &'a Dominators) -> Self {
        let blocks = dominators.reverse_postorder().iter();
        let seeds: Vec<Inst> = blocks.flat_map(|&block| function.insts(block)).collect();
        Self::new(function, &seeds, Some(dominators))
    }

    fn push(&mut self, function: &Function, inst: Inst) {
        let op = function.op(inst);
        let is_jump = op == Op::Br && function.operands(inst).len() == 1;
        if is_jump || op.is_debug() || !function.contains(inst) {
            return;
        }
        let is_reachable = |tree: &Dominators| tree.is_reachable(function.block_of(inst));
        if self.dominators.is_none_or(is_reachable) && self.is_pending.insert(inst) {
            self.pending.push(inst);
        }
    }

    fn drain(&mut self, cx: &mut Context) {
        while let Some(inst) = self.next(cx) {
            let before = cx.now();
            if visit(cx, inst, self.dominators).is_some() {
                self.push_affected(cx, inst, before);
            }
        }
    }

    fn next(&mut self, function: &Function) -> Option<Inst> {
        while self.steps_left > 0
            && let Some(inst) = self.pending.pop()
        {
            self.is_pending.remove(&inst);
            if function.contains(inst) {
                return Some(inst);
            }
        }
        None
    }

    /// Queues what might fit a rule now that did not before the step on `inst`.
    fn push_affected(&mut self, cx: &Context, inst: Inst, before: Position) {
        self.steps_left -= 1;
        for user in cx.users(inst) {
            self.push(cx, user);
        }
        self.push(cx, inst);
        for change in cx.changes_since(before) {
            let (&Change::Body(_, done), &Change::Body(_, inverse)) = change else {
                continue;
            };
            if let Value::Inst(changed) = done.subject(cx) {
                self.push(cx, changed);
            }
            match inverse {
                BodyChange::SetOperand { value, .. } | BodyChange::InsertOperand { value, .. } => {
                    self.lost_a_use(cx, value);
                }
                BodyChange::Attach { inst: erased, .. } => {
                    for &operand in cx.operands(erased) {
                        self.lost_a_use(cx, operand);
                    }
                }
                _ => {}
            }
        }
    }

    /// Many rules pay only if they leave a value unused, so its last user gets another look.
    fn lost_a_use(&mut self, function: &Function, value: Value) {
        let Value::Inst(inst) = value else {
            return;
        };
        let mut users = function.users(inst);
        let last_user = users.next();
        if users.next().is_none() {
            for affected in last_user.into_iter().chain([inst]) {
                self.push(function, affected);
            }
        }
    }
}

/// Gives `None` if no step was taken.
fn visit(cx: &mut Context, inst: Inst, dominators: Option<&Dominators>) -> Option<()> {
    if effects::is_dead(cx.body(), inst) {
        return cx.step(&dce::UNUSED, facts![inst], |step| {
            sweep::erase_if_dead(step, &[inst.into()])
        });
    }
    let site = Site::new(cx.body(), inst, dominators);
    let (rule, rewrite) = table::rewrites(&site, Stage::Explain).next()?;
    drop(site);
    carry_out(cx, inst, rule, rewrite)
}

fn carry_out(
    cx: &mut Context,
    inst: Inst,
    rule: &SharedRule,
    Rewrite { facts, edit }: Rewrite,
) -> Option<()> {
    match edit {
        Edit::Replace(value) => cx.step(rule, &facts, |step| sweep::replace(step, inst, value)),
        Edit::Other(edit) => cx.step(rule, &facts, |step: &mut Step| {
            let operands = step.inst(inst).operands.clone();
            edit(step);
            sweep::erase_if_dead(step, &operands);
        }),
        Edit::Nothing => {
            cx.missed(rule, &facts);
            None
        }
    }
}
