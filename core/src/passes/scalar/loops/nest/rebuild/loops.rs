//! The new loops themselves: their headers, counters and tests.

use super::{Rebuilder, Sweep};
use crate::ir::*;
use crate::passes::scalar::loops::nest::SETTLED;
use crate::passes::scalar::loops::nest::carried::{Counter, Reduction};
use crate::passes::scalar::loops::reduce::{advance, stride_type};
use crate::trace::{Rule, Step, facts};
use crate::transform::expand::Expander;
use crate::transform::{branch_metadata, edges, sweep};

static NEW_LOOP: Rule = Rule {
    name: "new-loop",
    facts: "header part new",
    title: "make a loop over {part} of {header}",
    why: "The loop at {new} goes through {part} of the loop at {header}.",
};

/// A new loop that has no back edge yet.
struct OpenLoop {
    sweep: Sweep,
    header: Block,
    index: Inst,
    end: Value,
    /// Each other counter, with its stride and its flags.
    counters: Vec<(Inst, Value, Flags)>,
    sums: Vec<Inst>,
}

impl Rebuilder<'_> {
    /// Gives the block after the new loops, which has no terminator.
    pub(super) fn make_loops(&mut self, step: &mut Step, sweeps: &[Sweep]) -> Block {
        let (nest, innermost) = (self.nest, self.nest.innermost());
        // Each home ends in a jump from the start, and is told later where to.
        self.jump_nowhere(step, self.homes[0]);
        let open: Vec<OpenLoop> = sweeps.iter().map(|&it| self.open(step, it)).collect();
        for counter in nest.levels.iter().flat_map(|level| &level.counters) {
            self.define(step, counter);
        }
        let mut block = self.copy_body(step);
        let body = self.map.block(innermost.current.header);
        for (depth, each) in open.iter().enumerate().rev() {
            let after = self.close(step, each, block);
            if depth + 1 == open.len() && matches!(sweeps[0], Sweep::Tiles(..)) {
                branch_metadata::replace_hints(step, block, SETTLED, SETTLED);
            }
            block = after;
        }
        edges::merge(step, self.homes[open.len()], body);
        sweep::erase_if_dead(step, &self.leftovers);
        for &(phi, ..) in open.iter().rev().flat_map(|each| &each.counters) {
            erase_if_idle(step, phi);
        }
        block
    }

    fn jump_nowhere(&self, step: &mut Step, block: Block) {
        let model = edges::terminator(step, self.nest.levels[0].preheader);
        step.build(At::End(block)).like(model).jump(block);
    }

    /// Leads the innermost home to a block, and gives that home.
    pub(super) fn lead_to(&self, step: &mut Step, target: Block) -> Block {
        let last = self.homes[self.homes.len() - 1];
        step.set_operand(edges::terminator(step, last), 0, target);
        last
    }

    fn open(&mut self, step: &mut Step, sweep: Sweep) -> OpenLoop {
        let old = self.nest.levels[sweep.level()].current.header;
        let (suffix, part) = match sweep {
            Sweep::Whole(_) => (".new", "the iterations"),
            Sweep::Tiles(..) => (".tile", "the tiles"),
            Sweep::InTile(..) => (".new", "one tile"),
        };
        step.sub_step(&NEW_LOOP, facts![old, part], |step| {
            let header = self.add_block(step, old, suffix);
            step.note(header);
            self.make_header(step, sweep, header, suffix)
        })
    }

    fn make_header(
        &mut self,
        step: &mut Step,
        sweep: Sweep,
        header: Block,
        suffix: &str,
    ) -> OpenLoop {
        let (nest, pool, place) = (self.nest, step.pool().clone(), sweep.level());
        let (level, end) = (&nest.levels[place], self.end(step, sweep));
        let (from, depth) = (self.lead_to(step, header), self.homes.len());
        self.homes.push(header);
        self.jump_nowhere(step, header);
        let phi = |step: &mut Step, model: Option<Inst>, start: Value| {
            let named_after = |it| pool.derived_name(step.name(it), suffix);
            let (name, ty) = (
                model.map_or(pool.name("index"), named_after),
                step.type_of(start),
            );
            let builder = step.build(At::BeforeTerminator(header)).name(name);
            builder.phi(ty, [(start, from)])
        };
        let is_index = |it: &&Counter| {
            it.start == pool.int(Type::I64, 0).into() && it.stride.as_constant() == Some(1)
        };
        let twin = level.counters.iter().find(is_index).map(|it| it.phi);
        let index = phi(step, twin, self.indices[place]);
        self.indices[place] = index.into();
        let mut counters = Vec::new();
        for counter in &level.counters {
            let mut new = index;
            if !is_index(&counter) {
                let start = self.first_value(step, counter);
                new = phi(step, Some(counter.phi), start);
                counters.push(self.stride(step, counter, sweep, new));
            }
            self.counters.insert(counter.phi, new.into());
            self.depths.insert(new.into(), depth);
        }
        let sum = |(reduction, &start): (&Reduction, _)| phi(step, Some(reduction.phi), start);
        let sums: Vec<Inst> = nest.reductions.iter().zip(&self.sums).map(sum).collect();
        self.sums = sums.iter().map(|&phi| phi.into()).collect();
        OpenLoop {
            sweep,
            header,
            index,
            end,
            counters,
            sums,
        }
    }

    /// The iteration before which a new loop stops. The last tile may be a short one.
    fn end(&self, step: &mut Step, sweep: Sweep) -> Value {
        let (trips, first) = (self.trips[sweep.level()], self.indices[sweep.level()]);
        let Sweep::InTile(_, size) = sweep else {
            return trips;
        };
        let tiles = first.as_inst().expect("a loop over the tiles is around it");
        let here = At::Before(edges::terminator(step, step.block_of(tiles)));
        let mut length: Value = step.pool().int(Type::I64, size.into()).into();
        if (step.pool().as_int(trips)).is_none_or(|trips| trips % u128::from(size) != 0) {
            let left = (step.build(here).named("left").flags(Flags::NUW)).binary(
                BinaryOp::Sub,
                trips,
                first,
            );
            let builder = step.build(here).named("tile.size");
            length =
                (builder.intrinsic("umin", &[Type::I64], Type::I64, &[left.into(), length])).into();
        }
        let builder = step.build(here).named("tile.end").flags(Flags::NUW);
        builder.binary(BinaryOp::Add, first, length).into()
    }

    /// A counter whose start changes in the nest counts from 0, and its start is added later.
    fn first_value(&self, function: &Function, counter: &Counter) -> Value {
        match self.counters.get(&counter.phi) {
            Some(&in_tiles) => in_tiles,
            None if self.nest.is_invariant(function, counter.start) => counter.start,
            None => (function
                .pool()
                .int(stride_type(function, function.type_of(counter.phi)), 0))
            .into(),
        }
    }

    fn stride(
        &self,
        step: &mut Step,
        counter: &Counter,
        sweep: Sweep,
        new: Inst,
    ) -> (Inst, Value, Flags) {
        let (factor, flags) = match sweep {
            Sweep::Tiles(_, size) => (size, Flags::empty()),
            _ if self.nest.is_invariant(step, counter.start) => (1, counter.flags),
            _ => (1, Flags::empty()),
        };
        let stride = counter.stride.scaled(factor.into());
        let ty = stride_type(step, step.type_of(counter.phi));
        let stride = Expander::at_end_of(step, self.homes[0]).integer(step, &stride, ty);
        (new, stride, flags)
    }

    /// Ends a loop in the block `latch`, and gives the block after it.
    fn close(&mut self, step: &mut Step, open: &OpenLoop, latch: Block) -> Block {
        let level = &self.nest.levels[open.sweep.level()];
        let (size, predicate) = match open.sweep {
            Sweep::Tiles(_, size) => (size, IntPredicate::Ult),
            _ => (1, IntPredicate::Ne),
        };
        let after = self.add_block(step, open.header, ".end");
        let old_test = edges::terminator(step, level.exit.block);
        let undecided = step.pool().bool(true);
        let test =
            (step.build(At::End(latch)).like(old_test)).branch(undecided, open.header, after);
        let (here, size) = (At::Before(test), step.pool().int(Type::I64, size.into()));
        for &(phi, stride, flags) in &open.counters {
            let next = advance(step, here, phi.into(), stride, flags);
            step.push_pair(phi, next, latch);
        }
        for (&phi, &sum) in open.sums.iter().zip(&self.sums) {
            step.push_pair(phi, sum, latch);
        }
        let next = advance(step, here, open.index.into(), size.into(), Flags::NUW);
        step.push_pair(open.index, next, latch);
        let goes_on = (step.build(here).named("more")).icmp(predicate, next, open.end);
        step.set_operand(test, 0, goes_on);
        if !matches!(open.sweep, Sweep::Tiles(..)) {
            branch_metadata::hand_on_loop(step, edges::terminator(step, level.latch), test);
        }
        after
    }

    fn add_block(&self, step: &mut Step, model: Block, suffix: &str) -> Block {
        let name = step.pool().derived_name(step.name(model), suffix);
        step.add_block(name, Some(self.nest.header()))
    }
}

/// Erases a counter that only the old test needed.
fn erase_if_idle(step: &mut Step, phi: Inst) {
    let next = step.users(phi).next().filter(|_| step.has_one_use(phi));
    if let Some(next) = next.filter(|&next| step.users(next).eq([phi])) {
        step.replace(phi, phi);
        sweep::erase(step, next);
    }
}
