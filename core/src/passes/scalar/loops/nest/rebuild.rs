//! Makes new loops around a copy of a nest's innermost body.
//!
//! ```text
//! preheader:  if (a guard is false, or a check fails) goto exit, or to the original nest
//!             the new loops, each counting from 0 and tested at its bottom
//! exit:
//! ```

use rustc_hash::FxHashMap;

use super::super::lcssa;
use super::super::reduce::{advance, stride_type};
use super::carried::Counter;
use super::order::RowCheck;
use super::{Level, Nest, SETTLED};
use crate::ir::*;
use crate::trace::{Rule, Step, facts};
use crate::transform::cloning::{Template, ValueMap};
use crate::transform::expand::Expander;
use crate::transform::{branch_metadata, edges, speculate, sweep};

static GUARD: Rule = Rule {
    name: "guard",
    facts: "condition",
    title: "test {condition} before the nest",
    why: "The new loops are tested at their bottoms, so they may start only if the body runs at all.",
};

static CHECK_ROW: Rule = Rule {
    name: "check-row",
    facts: "header trips length",
    title: "check that the loop at {header} stays in its row",
    why: "If {trips} exceeds {length}, it runs on into the next row, and iterations may meet there. The original nest stays for that case.",
};

static NEW_LOOP: Rule = Rule {
    name: "new-loop",
    facts: "header part new",
    title: "make a loop over {part} of {header}",
    why: "The loop at {new} goes through {part} of the loop at {header}.",
};

static TO_MEMORY: Rule = Rule {
    name: "to-memory",
    facts: "phi store",
    title: "keep {phi} in memory",
    why: "Other iterations now come between those that build up {phi}. So each loads it from where {store} would put it, and stores it there.",
};

static COPY_BODY: Rule = Rule {
    name: "copy-body",
    facts: "header",
    title: "copy the body of the loop at {header}",
    why: "It does the same as before, with the new counters.",
};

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
    fn add_block(&self, step: &mut Step, model: Block, suffix: &str) -> Block {
        let name = step.pool().derived_name(step.name(model), suffix);
        step.add_block(name, Some(self.nest.header()))
    }

    /// Whether the new loops may run. A later part may be poison if an earlier one is false.
    fn condition(&mut self, step: &mut Step, checks: &[RowCheck]) -> Option<Value> {
        let (nest, pool) = (self.nest, step.pool().clone());
        let here = At::Before(edges::terminator(step, self.homes[0]));
        let mut parts = Vec::new();
        for (place, level) in nest.levels.iter().enumerate() {
            if level.is_tested_first() && level.trips.as_constant().is_none_or(|it| it == 0) {
                let (trips, zero) = (self.trips[place], pool.int(Type::I64, 0));
                let runs = (step.build(here).named("runs")).icmp(IntPredicate::Ne, trips, zero);
                step.sub_step(&GUARD, facts![runs], |_| parts.push(runs.into()));
            }
            for &(condition, holds) in &level.guards {
                step.sub_step(&GUARD, facts![condition], |step| {
                    let copy = self.copy(step, condition);
                    parts.push(match holds {
                        true => copy,
                        false => (step
                            .build(here)
                            .binary(BinaryOp::Xor, copy, pool.bool(true)))
                        .into(),
                    });
                });
            }
        }
        for check in checks {
            let level = &nest.levels[check.level];
            let [trips, length] = [&level.trips.offset(check.margin), &check.length]
                .map(|expr| nest.visit.words(step.body(), expr));
            let facts = facts![level.current.header, trips, length];
            step.sub_step(&CHECK_ROW, facts, |step| {
                parts.extend(self.check_row(step, check))
            });
        }
        let both = |first, second| {
            (step
                .build(here)
                .named("reorder")
                .select(first, second, pool.bool(false)))
            .into()
        };
        parts.into_iter().reduce(both)
    }

    /// The length is signed and the trip count is not, so that may take two comparisons.
    fn check_row(&self, step: &mut Step, check: &RowCheck) -> Vec<Value> {
        let jump = edges::terminator(step, self.homes[0]);
        let mut expander = Expander::before(jump);
        let length = expander.integer(step, &check.length, Type::I64);
        // The length may be poison if no iteration gets as far as the access.
        let length = expander.frozen(step, length);
        let margin = step.pool().int(Type::I64, check.margin);
        let mut parts = Vec::new();
        if check
            .length
            .as_constant()
            .is_none_or(|it| it < check.margin)
        {
            let builder = step.build(At::Before(jump)).named("has.room");
            parts.push(builder.icmp(IntPredicate::Sge, length, margin).into());
        }
        let room: Value = match check.length.as_constant() {
            Some(length) => step.pool().int(Type::I64, length - check.margin).into(),
            None if check.margin == 0 => length,
            None => (step
                .build(At::Before(jump))
                .binary(BinaryOp::Sub, length, margin))
            .into(),
        };
        let builder = step.build(At::Before(jump)).named("in.row");
        parts.push(
            builder
                .icmp(IntPredicate::Ule, self.trips[check.level], room)
                .into(),
        );
        parts
    }

    /// Gives the block after the new loops, which has no terminator.
    fn make_loops(&mut self, step: &mut Step, sweeps: &[Sweep]) -> Block {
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
    fn lead_to(&self, step: &mut Step, target: Block) -> Block {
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
        let sum =
            |(reduction, &start): (&super::Reduction, _)| phi(step, Some(reduction.phi), start);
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

    /// Says what stands for an old counter in the new body.
    fn define(&mut self, step: &mut Step, counter: &Counter) {
        let mut value = self.counters[&counter.phi];
        if !self.nest.is_invariant(step, counter.start) {
            let start = self.copy(step, counter.start);
            let depth = self.depth(&[start, value]);
            let here = At::Before(edges::terminator(step, self.homes[depth]));
            value = advance(step, here, start, value, Flags::empty()).into();
            self.depths.insert(value, depth);
        }
        self.map.set(counter.phi, value);
    }

    fn depth(&self, values: &[Value]) -> usize {
        let depths = values.iter().filter_map(|value| self.depths.get(value));
        depths.copied().max().unwrap_or(0)
    }

    /// Computes a value from between the old loops again, as far out in the new ones as it can be.
    fn copy(&mut self, step: &mut Step, value: Value) -> Value {
        let resolved = self.nest.resolve(step, value);
        if let Value::Inst(inst) = resolved
            && !self.nest.is_invariant(step, resolved)
            && self.map.get(inst) == resolved
        {
            let mut data = step.inst(inst).clone();
            for operand in &mut data.operands {
                *operand = self.copy(step, *operand);
            }
            data.name = step.pool().derived_name(data.name, ".new");
            let depth = self.depth(&data.operands);
            let copy = step.insert(At::BeforeTerminator(self.homes[depth]), data);
            speculate::keep_metadata(step, copy, &["tbaa"]);
            self.depths.insert(copy.into(), depth);
            self.map.set(inst, copy);
        }
        let copy = self.map.get(resolved);
        self.map.set(value, copy);
        copy
    }

    /// Gives the copy of the latch, which has no terminator.
    fn copy_body(&mut self, step: &mut Step) -> Block {
        let (nest, innermost) = (self.nest, self.nest.innermost());
        let header = innermost.current.header;
        for value in nest.needs(step) {
            self.copy(step, value);
        }
        self.copy_records(step);
        for (reduction, &sum) in nest.reductions.iter().zip(&self.sums) {
            self.map.set(reduction.phi, sum);
        }
        self.load_cells(step);
        step.sub_step(&COPY_BODY, facts![header], |step| {
            let template = Template::new(step.body(), innermost.current.blocks.iter().copied());
            template.copy(step, &mut self.map, ".body", Some(nest.header()), |_| true);
            self.lead_to(step, self.map.block(header));
            let latch = self.map.block(innermost.latch);
            self.end_iteration(step, latch);
            let test = edges::terminator(step, self.map.block(innermost.exit.block));
            if innermost.is_tested_first() {
                let stay = self.map.block(innermost.stay(step));
                step.build(At::Before(test)).jump(stay);
                step.erase(edges::terminator(step, latch));
            }
            self.leftovers.extend(step.tested_value(test));
            step.erase(test);
            for counter in &innermost.counters {
                let next = edges::input(step, counter.phi, innermost.latch);
                self.leftovers.push(self.map.get(next));
            }
            latch
        })
    }

    /// A debugger is told of the outer counters. What else lay between the loops has no value any more.
    fn copy_records(&mut self, step: &mut Step) {
        let (nest, home) = (self.nest, self.homes[self.homes.len() - 1]);
        for inst in nest.insts_between(step).collect::<Vec<_>>() {
            if self.map.get(inst) == inst.into() && step.weak_uses(inst).next().is_some() {
                self.map.set(inst, step.pool().poison(step.type_of(inst)));
            }
        }
        let between = nest
            .blocks_between()
            .flat_map(|block| step.insts_and_records(block));
        let is_counter = |it: &Value| it.as_inst().is_some_and(|it| nest.counter(it).is_some());
        let is_wanted = |&inst: &Inst| {
            matches!(
                step.op(inst),
                Op::Debug {
                    kind: DebugKind::Value,
                    ..
                }
            ) && step.operands(inst).iter().any(is_counter)
        };
        for record in between.filter(is_wanted).collect::<Vec<_>>() {
            let mut data = step.inst(record).clone();
            (data.operands.iter_mut()).for_each(|operand| *operand = self.map.get(*operand));
            step.insert(At::BeforeTerminator(home), data);
        }
    }

    fn load_cells(&mut self, step: &mut Step) {
        let (nest, home) = (self.nest, self.homes[self.homes.len() - 1]);
        for cell in &nest.cells {
            step.sub_step(&TO_MEMORY, facts![cell.phi, cell.store], |step| {
                let access = LoadOrStore::of(step, cell.store).expect("it is a store");
                let here = At::BeforeTerminator(home);
                let name = step.pool().derived_name(step.name(cell.phi), ".held");
                let builder = step.build(here).like(cell.store).name(name);
                let mut held = builder.load(access.ty, self.map.get(access.address), access.align);
                if let Some(start) = cell.start {
                    let (index, zero) = (
                        self.indices[nest.levels.len() - 1],
                        step.pool().int(Type::I64, 0),
                    );
                    let builder = step.build(here).like(cell.store).named("is.first");
                    let is_first = builder.icmp(IntPredicate::Eq, index, zero);
                    held = (step.build(here).like(cell.store)).select(
                        is_first,
                        self.map.get(start),
                        held,
                    );
                }
                self.map.set(cell.phi, held);
            });
        }
    }

    /// Stores the cells, and notes what the reductions have come to.
    fn end_iteration(&mut self, step: &mut Step, latch: Block) {
        let nest = self.nest;
        for cell in &nest.cells {
            let access = LoadOrStore::of(step, cell.store).expect("it is a store");
            let next = edges::input(step, cell.phi, nest.innermost().latch);
            let next = self.map.get(next);
            let builder = step.build(At::BeforeTerminator(latch)).like(cell.store);
            builder.store(next, self.map.get(access.address), access.align);
        }
        for (reduction, sum) in nest.reductions.iter().zip(&mut self.sums) {
            *sum = (self.map).get(edges::input(step, reduction.phi, nest.innermost().latch));
            // The sums on the way are different ones now, and may overflow.
            for &member in &reduction.members {
                if let Some(copy) = self.map.get(member).as_inst().filter(|&it| it != member) {
                    let promises = Flags::NSW | Flags::NUW | Flags::DISJOINT;
                    step.set_flags(copy, step.flags(copy) - promises);
                }
            }
        }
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

/// Erases a counter that only the old test needed.
fn erase_if_idle(step: &mut Step, phi: Inst) {
    let next = step.users(phi).next().filter(|_| step.has_one_use(phi));
    if let Some(next) = next.filter(|&next| step.users(next).eq([phi])) {
        step.replace(phi, phi);
        sweep::erase(step, next);
    }
}
