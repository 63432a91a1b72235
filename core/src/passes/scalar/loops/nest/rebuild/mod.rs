//! Makes new loops around a copy of a nest's innermost body.
//!
//! ```text
//! preheader:  if (a guard is false, or a check fails) goto exit, or to the original nest
//!             the new loops, each counting from 0 and tested at its bottom
//! exit:
//! ```

mod body;
mod condition;
mod loops;

use rustc_hash::FxHashMap;

use super::order::RowCheck;
use super::{Level, Nest, SETTLED};
use crate::ir::*;
use crate::passes::scalar::loops::lcssa;
use crate::trace::{Rule, Step, facts};
use crate::transform::cloning::ValueMap;
use crate::transform::expand::Expander;
use crate::transform::{branch_metadata, edges};

static ERASE: Rule = Rule {
    name: "erase-nest",
    facts: "header",
    title: "erase the old nest at {header}",
    why: "The new loops do all its work.",
};

/// One of the new loops. It goes through iterations of the old loop at a level.
#[derive(Clone, Copy, PartialEq)]
pub enum Sweep {
    Whole(usize),
    /// The first iteration of each tile of this size.
    Tiles(usize, u32),
    /// The iterations of the tile that a loop around it has chosen.
    InTile(usize, u32),
}

impl Sweep {
    pub fn level(self) -> usize {
        let (Self::Whole(level) | Self::Tiles(level, _) | Self::InTile(level, _)) = self;
        level
    }
}

struct Rebuilder<'a> {
    nest: &'a Nest<'a>,
    /// From the old nest to the new.
    map: ValueMap,
    /// The block before the new loops, and then their headers.
    homes: Vec<Block>,
    /// For a new value, the place of its block in `homes`.
    depths: FxHashMap<Value, usize>,
    /// For each level, the trip count and the newest index.
    trips: Vec<Value>,
    indices: Vec<Value>,
    /// For the phi of each old counter, the newest that stands for it.
    counters: FxHashMap<Inst, Value>,
    /// What each reduction has come to.
    sums: Vec<Value>,
    /// The copies of the old test and the old increments, which may be needed no more.
    leftovers: Vec<Value>,
}

impl Nest<'_> {
    /// Runs the iterations in the order of `sweeps`, the outermost first.
    pub fn rebuild(&self, step: &mut Step, sweeps: &[Sweep], checks: &[RowCheck]) {
        let outermost = &self.levels[0];
        lcssa::close(step, &self.visit);
        let mut expander = Expander::at_end_of(step, outermost.preheader);
        let trips = |level: &Level| expander.integer(step, &level.trips, Type::I64);
        let mut new = Rebuilder {
            nest: self,
            map: ValueMap::default(),
            homes: vec![outermost.preheader],
            depths: FxHashMap::default(),
            trips: self.levels.iter().map(trips).collect(),
            indices: vec![step.pool().int(Type::I64, 0).into(); self.levels.len()],
            counters: FxHashMap::default(),
            sums: self.reductions.iter().map(|it| it.start).collect(),
            leftovers: Vec::new(),
        };
        let condition = new.condition(step, checks);
        let entry = step.add_block(step.pool().name("nest.entry"), Some(self.header()));
        new.homes[0] = entry;
        let last = new.make_loops(step, sweeps);
        let keeps_original =
            !checks.is_empty() || condition.is_some() && self.works_unguarded(step);
        new.connect(step, last, condition, keeps_original);
    }

    /// Whether the nest may do something even though its body never runs.
    fn works_unguarded(&self, function: &Function) -> bool {
        let innermost = self.innermost();
        self.cells.iter().any(|cell| {
            innermost.is_tested_first()
                || !(self.visit.dominators)
                    .dominates(innermost.current.header, function.block_of(cell.store))
        })
    }
}

impl Rebuilder<'_> {
    /// Puts the new loops, which end in `last`, in the place of the old.
    fn connect(
        &self,
        step: &mut Step,
        last: Block,
        condition: Option<Value>,
        keeps_original: bool,
    ) {
        let (nest, outermost) = (self.nest, &self.nest.levels[0]);
        let (preheader, exit) = (outermost.preheader, outermost.exit.leave);
        let jump = edges::terminator(step, preheader);
        step.build(At::End(last)).like(jump).jump(exit);
        for phi in step.phis(exit).collect::<Vec<_>>() {
            let old = edges::input(step, phi, outermost.exit.block);
            let (done, skipped) = match nest.reduction_to(step, old) {
                Some(place) => (self.sums[place], nest.reductions[place].start),
                None => (old, old),
            };
            step.push_pair(phi, done, last);
            if condition.is_some() && !keeps_original {
                step.push_pair(phi, skipped, preheader);
            }
        }
        let (builder, entry) = (step.build(At::Before(jump)), self.homes[0]);
        match condition {
            Some(condition) if keeps_original => builder.branch(condition, entry, nest.header()),
            Some(condition) => builder.branch(condition, entry, exit),
            None => builder.jump(entry),
        };
        step.erase(jump);
        if keeps_original {
            branch_metadata::replace_hints(step, nest.innermost().latch, SETTLED, SETTLED);
        } else {
            step.sub_step(&ERASE, facts![nest.header()], |step| {
                edges::erase_blocks(step, &nest.visit.current.blocks);
            });
        }
    }
}
