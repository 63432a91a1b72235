//! The copy of the innermost body, and of what it needs from between the old loops.

use super::Rebuilder;
use crate::ir::*;
use crate::passes::scalar::loops::nest::carried::Counter;
use crate::passes::scalar::loops::reduce::advance;
use crate::trace::{Rule, Step, facts};
use crate::transform::cloning::Template;
use crate::transform::{edges, speculate};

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

impl Rebuilder<'_> {
    /// Says what stands for an old counter in the new body.
    pub(super) fn define(&mut self, step: &mut Step, counter: &Counter) {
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
    pub(super) fn copy(&mut self, step: &mut Step, value: Value) -> Value {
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
    pub(super) fn copy_body(&mut self, step: &mut Step) -> Block {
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
}
