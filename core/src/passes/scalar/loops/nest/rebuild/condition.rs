//! The test before the new loops: the old guards, and the checks that the new order relies on.

use super::Rebuilder;
use crate::ir::*;
use crate::passes::scalar::loops::nest::order::RowCheck;
use crate::trace::{Rule, Step, facts};
use crate::transform::edges;
use crate::transform::expand::Expander;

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

impl Rebuilder<'_> {
    /// Whether the new loops may run. A later part may be poison if an earlier one is false.
    pub(super) fn condition(&mut self, step: &mut Step, checks: &[RowCheck]) -> Option<Value> {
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
}
