//! The values that go from one iteration of a nest to the next in phis. Three kinds allow another order.

use super::{LEAVE, Level, Nest, Obstacle, obstacles};
use crate::analysis::dependence::Reference;
use crate::analysis::evolution::{Evolution, Expr};
use crate::ir::*;
use crate::passes::vectorize::chain::{Links, Members, computed_from};
use crate::trace::facts;
use crate::transform::edges;

obstacles! {
    LEAVE;
    CARRIED "carried" "phi" "{phi} takes a value from each iteration to the next, and is neither a counter nor a reduction over the whole nest."
    ROUNDS "float-reduction" "phi operation" "{phi} gathers floats with {operation}, and in another order they would round differently. The flag reassoc would allow that."
    USED_AFTER "used-after" "value" "{value} is used after the nest, and another order would end with another value. If it is a counter, run indvars first."
}

/// Each iteration of its own loop adds the same to it.
pub struct Counter {
    pub phi: Inst,
    /// It may depend on the counters of outer loops.
    pub start: Value,
    pub stride: Expr,
    /// What its addition promises.
    pub flags: Flags,
}

/// A sum, or the like, of one term for each iteration. The order of the terms does not matter.
pub struct Reduction {
    pub start: Value,
    /// That of the innermost loop.
    pub phi: Inst,
    /// What it is after the nest.
    result: Value,
    /// The phis of all the loops, and all that leads from one to the next.
    pub members: Members,
}

/// A phi of the innermost loop that is stored when that loop ends, as the sum for `c[i][j]` is in a
/// matrix product. It can just as well live at that address all along.
pub struct Cell {
    pub phi: Inst,
    pub store: Inst,
    /// `None` if it starts as what the address holds.
    pub start: Option<Value>,
}

impl Nest<'_> {
    pub(super) fn classify_phis(&mut self, evolution: &Evolution) -> Result<(), Obstacle> {
        let function = evolution.body();
        for level in 0..self.levels.len() {
            for phi in function.phis(self.levels[level].current.header) {
                if self.reductions.iter().any(|it| it.members.contains(&phi)) {
                    continue;
                }
                let carried = || Obstacle::new(&CARRIED, facts![phi]);
                if let Some(counter) = self.as_counter(evolution, &self.levels[level], phi) {
                    self.levels[level].counters.push(counter);
                } else if level == 0 {
                    let reduction = self.as_reduction(function, phi)?;
                    self.reductions.push(reduction);
                } else {
                    let (cell, reference) = self.as_cell(evolution, phi).ok_or_else(carried)?;
                    self.cells.push(cell);
                    self.references.push(reference);
                }
            }
        }
        Ok(())
    }

    fn start(&self, function: &Function, level: &Level, phi: Inst) -> Value {
        self.resolve(function, edges::input(function, phi, level.preheader))
    }

    fn next(&self, function: &Function, level: &Level, phi: Inst) -> Value {
        self.resolve(function, edges::input(function, phi, level.latch))
    }

    /// What a phi has come to when its loop ends.
    fn last(&self, function: &Function, level: &Level, phi: Inst) -> Value {
        match level.is_tested_first() {
            true => phi.into(),
            false => self.next(function, level, phi),
        }
    }

    fn as_counter(&self, evolution: &Evolution, level: &Level, phi: Inst) -> Option<Counter> {
        let function = evolution.body();
        let stride = evolution.induction(phi, level.current)?.step;
        let adds_to_phi = |&next: &Inst| {
            function.op(next) == Op::Binary(BinaryOp::Add)
                && function.operands(next).contains(&phi.into())
        };
        let addition = self.next(&function, level, phi).as_inst();
        let flags = addition.filter(adds_to_phi).map(|it| function.flags(it));
        (evolution.is_invariant(&stride, self.visit.current)).then(|| Counter {
            phi,
            start: self.start(&function, level, phi),
            stride,
            flags: flags.unwrap_or(Flags::empty()),
        })
    }

    /// For a phi of the outermost loop.
    fn as_reduction(&self, function: Body, outermost: Inst) -> Result<Reduction, Obstacle> {
        let carried = || Obstacle::new(&CARRIED, facts![outermost]);
        let is_in_nest = |user: Inst| !self.is_invariant(&function, user.into());
        let members = computed_from(&function, outermost, is_in_nest);
        self.check_terms(function, outermost, &members)?;
        let mut phi = outermost;
        // Each loop must start from the value of the one around it, and hand its result back.
        for (outer, inner) in self.levels.iter().zip(&self.levels[1..]) {
            let mut own = (function.phis(inner.current.header)).filter(|it| members.contains(it));
            let inner_phi = own.next().ok_or_else(carried)?;
            if own.next().is_some()
                || self.start(&function, inner, inner_phi) != phi.into()
                || self.next(&function, outer, phi) != self.last(&function, inner, inner_phi)
            {
                return Err(carried());
            }
            phi = inner_phi;
        }
        Ok(Reduction {
            start: self.start(&function, &self.levels[0], outermost),
            phi,
            result: self.last(&function, &self.levels[0], outermost),
            members,
        })
    }

    /// Each member must choose between members, or add one term in the body, always by one operation.
    fn check_terms(
        &self,
        function: Body,
        outermost: Inst,
        members: &Members,
    ) -> Result<(), Obstacle> {
        let links = Links {
            function,
            chain: members,
        };
        let mut operation = None;
        for &inst in members {
            let is_in_body = self.innermost().current.contains(function.block_of(inst));
            let is_allowed = match function.op(inst) {
                Op::Phi => (function.incoming(inst))
                    .all(|(value, from)| links.has(value) || from == self.levels[0].preheader),
                Op::Select => (links.choices(inst))
                    .is_some_and(|choices| choices.into_iter().all(|it| links.has(it))),
                _ if links.is_ordered_arithmetic(inst) => {
                    return Err(Obstacle::new(&ROUNDS, facts![outermost, inst]));
                }
                _ => (links.combiner(inst))
                    .is_some_and(|it| is_in_body && *operation.get_or_insert(it) == it),
            };
            if !is_allowed {
                return Err(Obstacle::new(&CARRIED, facts![outermost]));
            }
        }
        Ok(())
    }

    /// With the access that each iteration will make.
    fn as_cell(&self, evolution: &Evolution, phi: Inst) -> Option<(Cell, Reference)> {
        let (function, innermost) = (evolution.body(), self.innermost());
        (function.block_of(phi) == innermost.current.header).then_some(())?;
        // The accesses that are made once for each run of the innermost loop.
        let beside = |inst: Inst| {
            let block = function.block_of(inst);
            let is_beside = self.visit.loops.depth(block) + 1 == innermost.current.depth;
            let is_in_nest = self.visit.current.contains(block);
            Reference::of(evolution, inst)
                .filter(|_| is_beside && is_in_nest && self.is_on_path(block))
        };
        let last = self.last(&function, innermost, phi);
        let keeps_result = |it: &Reference| {
            it.is_store
                && self.resolve(&function, function.stored_value(it.inst)) == last
                && !innermost.current.is_invariant(&function, last)
        };
        let store = (self.insts_between(&function).filter_map(beside)).find(keeps_result)?;
        let start = self.start(&function, innermost, phi);
        let load = start.as_inst().and_then(beside);
        let cell = Cell {
            phi,
            store: store.inst,
            start: (load.is_none_or(|load| load.address != store.address)).then_some(start),
        };
        let in_body = Reference {
            block: innermost.latch,
            ..store
        };
        Some((cell, in_body))
    }

    /// Only the results of reductions may be used after the nest.
    pub(super) fn check_results(&self, function: &Function) -> Result<(), Obstacle> {
        let is_after = |user: Inst| self.is_invariant(function, user.into());
        let is_lost = |&inst: &Inst| {
            function.users(inst).any(is_after) && self.reduction_to(function, inst.into()).is_none()
        };
        let lost = self.visit.current.insts(function).find(is_lost);
        lost.map_or(Ok(()), |it| Err(Obstacle::new(&USED_AFTER, facts![it])))
    }

    /// The place of the reduction that has this result.
    pub(super) fn reduction_to(&self, function: &Function, value: Value) -> Option<usize> {
        let resolved = self.resolve(function, value);
        self.reductions.iter().position(|it| it.result == resolved)
    }
}
