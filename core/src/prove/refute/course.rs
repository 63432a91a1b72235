//! A counterexample for reading: both versions, with each value beside its instruction.

use rustc_hash::{FxHashMap, FxHashSet};

use super::arguments::{Argument, Reading};
use super::trail::{self, Trail};
use super::trial::{self, Difference};
use crate::ir::*;
use crate::prove::walk::{self, Duty, Visit};
use crate::prove::{Counterexample, Course, CourseLine, Prover};
use crate::text::view;

/// Of a longer function, only so many lines around the parting are shown.
const MOST_LINES: usize = 200;

pub fn confirmed(prover: Prover, arguments: &[Argument], difference: Difference) -> Counterexample {
    let trails =
        [prover.question.old, prover.question.new].map(|body| trail::of_run(body, arguments));
    Counterexample {
        is_confirmed: true,
        ..example(prover, arguments, trails, difference)
    }
}

/// From the model alone.
pub fn unconfirmed(reading: &mut Reading, can_be_typed: bool) -> Counterexample {
    let (arguments, prover) = (reading.arguments(false), reading.world.prover);
    let (bodies, [old, new]) = ([prover.question.old, prover.question.new], reading.records);
    let first = reading
        .world
        .differences
        .iter()
        .find(|it| reading.holds(it.when));
    let first = first.expect("the model makes the versions differ");
    let is_run = |visit: &&Visit| reading.holds(visit.before.reach);
    let trail = |body: Body, visits: &[Visit]| {
        let with_values = visits
            .iter()
            .filter(is_run)
            .filter(|it| !it.value.is_empty());
        with_values
            .map(|it| (it.inst, reading.value(body.type_of(it.inst), &it.value)))
            .collect()
    };
    let endings = endings(reading, first);
    let difference = Difference {
        endings,
        fault: first.inst,
        is_plain: false,
    };
    let trails = [
        trail(bodies[0], &old.visits),
        trail(bodies[1], &new.visits[..first.visits]),
    ];
    let mut example = example(prover, &arguments, trails, difference);
    for course in &mut example.courses {
        course.arguments.take_if(|_| !can_be_typed);
    }
    example
}

/// What each version does at the first point at which they differ.
fn endings(reading: &Reading, difference: &walk::Difference) -> [String; 2] {
    let (question, [old, new]) = (reading.world.prover.question, reading.records);
    let quoted = |body: Body, inst| format!("`{}`", line(body, inst).trim());
    let place = difference
        .inst
        .map_or("its start".to_owned(), |it| quoted(question.new, it));
    if let Some([address, old, new]) = difference.byte {
        let (address, byte) = (reading.value(Type::PTR, &[address]), |it| {
            reading.value(Type::I8, &[it])
        });
        return [
            format!("has {} in the byte at {address}", byte(old)),
            format!("has {} there when it gets to {place}", byte(new)),
        ];
    } else if difference.duty == Duty::Defined {
        return [
            "is well defined".to_owned(),
            format!("has undefined behaviour at {place}"),
        ];
    }
    let deed = |body: Body, visit: &Visit| {
        let operands = body.operands(visit.inst).iter().zip(&visit.operands);
        let is_shown = |(operand, _): &(&Value, _)| {
            body.op(visit.inst) == Op::Ret || operand.as_const().is_none()
        };
        let values = operands
            .filter(is_shown)
            .map(|(&operand, lanes)| reading.value(body.type_of(operand), lanes));
        match (body.op(visit.inst), Vec::from_iter(values).join(" and ")) {
            (Op::Ret, value) => format!("returns {value}").trim_end().to_owned(),
            (_, values) if values.is_empty() => format!("goes on to {}", quoted(body, visit.inst)),
            (_, values) => format!("goes on to {} with {values}", quoted(body, visit.inst)),
        }
    };
    // An event is the last thing to happen before the clock moves on.
    let is_then = |it: &&Visit| {
        reading.holds(it.before.reach)
            && reading.holds(reading.world.t.equal(it.before.clock, difference.clock))
    };
    let next = old
        .visits
        .iter()
        .rfind(is_then)
        .map(|it| deed(question.old, it));
    [
        next.unwrap_or("has ended".to_owned()),
        deed(question.new, &new.visits[difference.visits]),
    ]
}

fn example(
    prover: Prover,
    arguments: &[Argument],
    mut trails: [Trail; 2],
    difference: Difference,
) -> Counterexample {
    let bodies = [prover.question.old, prover.question.new];
    let mut marked = cut_at_parting(prover, &mut trails);
    marked[1].extend(difference.fault);
    let typed = |body: Body| Vec::from_iter(arguments.iter().map(|it| it.spell(&body)));
    let course = |side: usize| Course {
        function: bodies[side].module.spell(bodies[side].global())[1..].to_owned(),
        arguments: Some(typed(bodies[side])),
        ending: difference.endings[side].clone(),
        lines: lines(bodies[side], &trails[side], &marked[side]),
    };
    Counterexample {
        inputs: bodies[0]
            .args()
            .map(|it| bodies[0].spell(it))
            .zip(typed(bodies[0]))
            .collect(),
        is_confirmed: false,
        courses: [0, 1].map(course),
    }
}

/// The versions part where an instruction that was not changed gives another value. This ends both
/// trails there, and gives the instructions whose values differ.
fn cut_at_parting(prover: Prover, [old, new]: &mut [Trail; 2]) -> [Vec<Inst>; 2] {
    let mut places = FxHashMap::<Inst, Vec<usize>>::default();
    for (place, (inst, _)) in old.iter().enumerate().rev() {
        places.entry(*inst).or_default().push(place);
    }
    let mut marked = [Vec::new(), Vec::new()];
    for (place, (inst, value)) in new.iter().enumerate() {
        let partner = prover.pairing.old_inst(*inst);
        let Some(old_place) = partner.and_then(|it| places.get_mut(&it)?.pop()) else {
            continue;
        };
        let (partner, old_value) = &old[old_place];
        marked[0].retain(|it| it != partner);
        marked[1].retain(|it| it != inst);
        if !trial::is_refined(prover.question, [old_value, value]) {
            marked[0].push(*partner);
            marked[1].push(*inst);
            if !prover.pairing.changed.contains(partner) {
                old.truncate(old_place + 1);
                new.truncate(place + 1);
                break;
            }
        }
    }
    marked
}

fn line(body: Body, inst: Inst) -> String {
    view::inst(body.module, &body, inst)
}

fn lines(body: Body, trail: &Trail, marked: &[Inst]) -> Vec<CourseLine> {
    let latest: FxHashMap<Inst, &String> =
        trail.iter().map(|(inst, value)| (*inst, value)).collect();
    // Of a block that the run has not come to, only the label is shown.
    let is_skipped = |block: &Block| {
        let is_met = |inst| latest.contains_key(&inst) || marked.contains(&inst);
        body.insts(*block).any(|it| body.type_of(it) != Type::VOID)
            && !body.insts(*block).any(is_met)
    };
    let skipped = FxHashSet::from_iter(body.blocks().filter(is_skipped));
    let is_shown = |local: &Value| match *local {
        Value::Inst(inst) => !skipped.contains(&body.block_of(inst)),
        _ => local.as_block().is_some(),
    };
    let locals = Vec::from_iter(body.locals().filter(is_shown));
    let focus = marked.last().or(trail.last().map(|it| &it.0));
    let focus = locals
        .iter()
        .position(|it| it.as_inst().as_ref() == focus)
        .unwrap_or(0);
    let first = focus
        .saturating_sub(MOST_LINES / 2)
        .min(locals.len().saturating_sub(MOST_LINES));
    let shown = |&local: &Value| match local {
        Value::Inst(inst) => Some(CourseLine {
            text: line(body, inst),
            value: latest.get(&inst).map(|&it| it.clone()),
            differs: marked.contains(&inst),
        }),
        _ => {
            let rest = if skipped.contains(&local.as_block()?) {
                " …"
            } else {
                ""
            };
            Some(CourseLine {
                text: format!("{}:{rest}", &body.spell(local)[1..]),
                ..CourseLine::default()
            })
        }
    };
    locals[first..]
        .iter()
        .take(MOST_LINES)
        .filter_map(shown)
        .collect()
}
