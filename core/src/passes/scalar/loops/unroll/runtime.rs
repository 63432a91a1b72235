//! Unrolling a loop whose trip count is known only when it starts.
//!
//! A new loop does several iterations in each round, with no test between them. The original does
//! those that are left over.

use super::super::{Visit, lcssa};
use super::copy::{COPY, Unrolled};
use crate::analysis::evolution::CountedExit;
use crate::ir::*;
use crate::trace::{Rule, Step, facts};
use crate::transform::cloning::{self, Template, ValueMap};
use crate::transform::expand::Expander;
use crate::transform::rounds::Remainder;
use crate::transform::{branch_metadata, edges, loop_copies};

static COUNT: Rule = Rule {
    name: "count-trips",
    facts: "header factor",
    title: "count the iterations before the loop",
    why: "Each round will do {factor} iterations. The loop at {header} stays, for those that do not fill a round.",
};

/// The counted exit must be at the latch. Any other exit stays in each copy. Gives the new loop.
pub fn unroll(
    step: &mut Step,
    visit: &Visit,
    preheader: Block,
    exit: &CountedExit,
    factor: u32,
) -> Unrolled {
    let (current, latch) = (visit.current, exit.block);
    let header = current.header;
    lcssa::close(step, visit);
    let blocks: Vec<Block> = current.blocks.iter().copied().collect();
    cloning::forget_scopes(step, &blocks, &current.blocks);
    let template = Template::new(step.body(), blocks);
    let exit_edges = loop_copies::exit_edges(step, current);

    let (mut remainder, rounds) = step.sub_step(&COUNT, facts![header, factor], |step| {
        let mut expander = Expander::at_end_of(step, preheader);
        let trips = expander.integer(step, &exit.repeats.offset(1), Type::I64);
        // The loop may leave before its first test, and then its bound may be poison.
        let trips = expander.frozen(step, trips);
        let remainder = Remainder::new(step, current, exit, trips);
        let rounds = remainder.open_rounds(step, "unrolled", factor, None);
        (remainder, rounds)
    });
    let phis: Vec<Inst> = step.phis(header).collect();
    let carried: Vec<Inst> = (phis.iter())
        .map(|&phi| {
            let (start, ty) = (rounds.starting_value(step, phi), step.type_of(phi));
            let name = step.pool().derived_name(step.name(phi), ".round");
            (step.build(At::End(rounds.body)).like(phi).name(name)).phi(ty, [(start, rounds.entry)])
        })
        .collect();

    let mut values: Vec<Value> = carried.iter().map(|&phi| phi.into()).collect();
    let (mut blocks, mut last, mut map) = (vec![rounds.body], rounds.body, ValueMap::default());
    for iteration in 0..factor {
        map = ValueMap::default();
        phis.iter()
            .zip(&values)
            .for_each(|(&phi, &value)| map.set(phi, value));
        step.sub_step(&COPY, facts![iteration + 1, header], |step| {
            let suffix = format!(".{iteration}");
            blocks.extend(template.copy(step, &mut map, &suffix, Some(rounds.middle), |_| true));
            for &(source, target) in exit_edges.iter().filter(|(source, _)| *source != latch) {
                loop_copies::add_copied_edge(step, source, target, &map);
            }
            let test = edges::terminator(step, map.block(latch));
            step.build(At::End(last)).like(test).jump(map.block(header));
            step.erase(test);
        });
        last = map.block(latch);
        values = phis
            .iter()
            .map(|&phi| map.get(edges::input(step, phi, latch)))
            .collect();
    }
    remainder.close_rounds(step, &rounds, last, |_, value| map.get(value));
    for (&phi, &value) in carried.iter().zip(&values) {
        step.push_pair(phi, value, last);
    }
    let (old, new) = (
        edges::terminator(step, latch),
        edges::terminator(step, last),
    );
    branch_metadata::hand_on_loop(step, old, new);
    Unrolled {
        blocks,
        latch: last,
    }
}
