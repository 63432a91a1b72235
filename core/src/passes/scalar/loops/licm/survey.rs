//! What `licm` needs to know of one loop: what touches memory, and what is sure to run.

use rustc_hash::FxHashSet;

use crate::analysis::alias::{Aliases, Location};
use crate::analysis::effects::{self, Access};
use crate::analysis::loops::Loop;
use crate::ir::*;
use crate::passes::scalar::loops::rotate;
use crate::trace::Context;

/// Every read is checked against every write, so without a limit that would take quadratic time.
pub const MOST_CHECKED: usize = 250;

pub struct Survey<'a> {
    pub current: &'a Loop,
    pub preheader: Block,
    pub aliases: &'a Aliases,
    dominators: &'a Dominators,
    writers: Vec<Inst>,
    sure_to_run: FxHashSet<Inst>,
    /// The first instruction that may leave the function, or never finish.
    pub side_exit: Option<Inst>,
}

/// Why a read may see something else in a later iteration.
pub enum Clobber {
    By(Inst),
    Unchecked,
}

impl<'a> Survey<'a> {
    pub fn new(
        cx: &Context,
        current: &'a Loop,
        preheader: Block,
        dominators: &'a Dominators,
        aliases: &'a Aliases,
    ) -> Self {
        let mut survey = Self {
            current,
            preheader,
            aliases,
            dominators,
            writers: Vec::new(),
            sure_to_run: FxHashSet::default(),
            side_exit: None,
        };
        let last_sure = last_unavoidable_block(cx, current, dominators);
        let mut may_be_stuck = false;
        for (position, &block) in current.blocks.iter().enumerate() {
            // An edge from further down closes an inner cycle, which may go round for ever.
            let is_later = |from: Block| current.blocks.get_index_of(&from) >= Some(position);
            may_be_stuck |= position > 0 && cx.predecessors(block).any(is_later);
            let is_unavoidable = !may_be_stuck && dominators.dominates(block, last_sure);
            for inst in cx.insts(block) {
                survey.add(cx, inst, is_unavoidable);
            }
        }
        survey
    }

    fn add(&mut self, cx: &Context, inst: Inst, is_unavoidable: bool) {
        let effects = effects::of(cx.body(), inst);
        if is_unavoidable && self.side_exit.is_none() {
            self.sure_to_run.insert(inst);
        }
        if effects.writes() {
            self.writers.push(inst);
        }
        if !effects.always_continues() {
            self.side_exit.get_or_insert(inst);
        }
    }

    /// Whether it runs at least once whenever the loop is entered.
    pub fn is_sure_to_run(&self, inst: Inst) -> bool {
        self.sure_to_run.contains(&inst)
    }

    /// Whether the test at the top of the loop is what keeps it from being sure to run, and
    /// `loop-rotate` can move that test.
    pub fn rotation_would_help(&self, cx: &Context, inst: Inst) -> bool {
        let (current, function) = (self.current, &*cx.body());
        let block = function.block_of(inst);
        let mut exiting = current
            .blocks
            .iter()
            .filter(|&&each| current.is_exiting(function, each));
        // Bounded, because this is asked of every instruction that stays.
        current.blocks.len() <= MOST_CHECKED
            && block != current.header
            && current
                .latch(function)
                .is_some_and(|latch| self.dominators.dominates(block, latch))
            && exiting.next() == Some(&current.header)
            && exiting.all(|&each| self.dominators.dominates(block, each))
            && rotate::is_possible(cx.body(), current)
    }

    /// What in the loop may change the memory that a load or a call reads.
    pub fn clobber(&self, cx: &Context, reader: Inst) -> Option<Clobber> {
        let checked = self.writers.iter().take(MOST_CHECKED);
        let read = Location::of(cx, reader);
        let writer = checked.copied().find(|&writer| match &read {
            Some(read) => self.aliases.may_write(cx.module(), writer, read),
            None => self.may_disturb_call(cx, writer, reader),
        });
        let unchecked = (self.writers.len() > MOST_CHECKED).then_some(Clobber::Unchecked);
        writer.map(Clobber::By).or(unchecked)
    }

    fn may_disturb_call(&self, cx: &Context, writer: Inst, call: Inst) -> bool {
        let module = cx.module();
        let (reads, writes) = (effects::of(cx.body(), call), effects::of(cx.body(), writer));
        if reads.hidden.contains(Access::READ) && writes.hidden.contains(Access::WRITE) {
            return true;
        }
        if let Some(written) = Location::of(cx, writer) {
            return self.aliases.may_read(module, call, &written);
        }
        let is_written = |&argument: &Value| {
            let pool = module.pool();
            pool.is_pointer(pool.scalar_type(cx.type_of(argument)))
                && self
                    .aliases
                    .may_write(module, writer, &Location::new(cx, argument, None))
        };
        !reads.elsewhere.is_empty() || cx.arguments(call).iter().any(is_written)
    }
}

/// The lowest block that the first iteration must pass, whether it goes round or leaves.
fn last_unavoidable_block(function: &Function, current: &Loop, dominators: &Dominators) -> Block {
    let ends_iteration = |&block: &Block| {
        let mut successors = function.successors(block);
        successors.any(|next| next == current.header || !current.contains(next))
    };
    let ends = current.blocks.iter().copied().filter(ends_iteration);
    let common_dominator = |mut upper: Block, end: Block| {
        while !dominators.dominates(upper, end) {
            upper = dominators.parent(upper).unwrap_or(current.header);
        }
        upper
    };
    ends.reduce(common_dominator).unwrap_or(current.header)
}
