//! Asks the solver for an input on which the unrolled versions differ.

use passwalk_logic::{Answer, Budget, Model, Sign, Term, Terms, solve};

use super::arguments::Reading;
use super::course;
use super::trial::{self, Trial};
use crate::prove::values::Lane;
use crate::prove::walk::{ARRAY_BYTES, Aim, Detail, Record, Repetition, Strategy, World};
use crate::prove::{Counterexample, Prover};

pub fn run(
    prover: Prover,
    aim: Aim,
    iterations: u32,
    budget: &mut Budget,
) -> Option<Counterexample> {
    let strategy = Strategy {
        aim,
        detail: Detail::Everywhere,
        repetition: Repetition::Unrolled(iterations),
    };
    let t = &Terms::default();
    let mut world = World::new(t, prover, strategy, budget);
    let records = world.walk_both().ok()?;
    keep_tags_apart(&mut world, &records[0]);
    let differs = t.and(
        t.all(world.oracle.facts.iter().copied()),
        t.any(world.differences.iter().map(|it| it.when)),
    );
    let is_exact = t.and(
        t.truth(!world.memories.is_blurred),
        t.not(t.any(world.doubts.iter().copied())),
    );
    let is_far = |it: &Lane| {
        t.less(
            Sign::Unsigned,
            world.memories.objects.offset(ARRAY_BYTES),
            it.bits,
        )
    };
    let is_odd = |it: &Lane| t.or(it.poison, t.any(it.object().map(|_| is_far(it))));
    let oddities = world.arguments.iter().flatten().map(is_odd);
    let is_plain = t.not(t.any(oddities.chain(world.choices.iter().map(|it| it.1))));
    // Only the interpreter can vouch for an input of which the terms are not sure.
    let least = if aim == Aim::RunnableInput {
        differs
    } else {
        t.and(differs, is_exact)
    };

    let mut find = |conditions: &[Term]| {
        let budget = &mut *world.oracle.budget;
        match budget.lend(budget.0 / 2, |part| solve(t, conditions, part)) {
            Answer::Found(model) => Some(model),
            _ => None,
        }
    };
    let mut models = vec![find(&[least])?];
    for wish in [is_plain, is_exact, t.and(is_plain, is_exact)] {
        if !models.iter().any(|it| it.holds(t, wish)) {
            models.extend(find(&[least, wish]));
        }
    }
    for model in models.iter().rev() {
        let is_sure = !prover.question.knows_callers
            && model.holds(t, is_exact)
            && leaves_no_choice(&mut world, model, differs);
        let mut reading = Reading {
            world: &mut world,
            model,
            records: &records,
        };
        if let Some(example) = examine(&mut reading, is_sure) {
            return Some(example);
        }
    }
    None
}

fn examine(reading: &mut Reading, is_sure: bool) -> Option<Counterexample> {
    let prover = reading.world.prover;
    if reading.world.strategy.aim != Aim::RunnableInput {
        return is_sure.then(|| course::unconfirmed(reading, false));
    }
    for whole in [false, true] {
        let arguments = reading.arguments(whole);
        match trial::run(prover.question, &arguments, &mut Budget(u64::MAX)) {
            Trial::Differs(difference) => {
                return Some(course::confirmed(prover, &arguments, difference));
            }
            Trial::CannotRun | Trial::Undecided => {
                return is_sure.then(|| course::unconfirmed(reading, true));
            }
            Trial::OldFails if !reading.world.arrays.is_empty() => {}
            Trial::OldFails | Trial::Same => break,
        }
    }
    None
}

/// The old version has undefined behaviour if it breaks what its `!tbaa` tags say.
fn keep_tags_apart(world: &mut World, old: &Record) {
    let t = world.t;
    for write in old
        .touches
        .iter()
        .filter(|it| it.is_write && it.place.tag.is_some())
    {
        for other in old
            .touches
            .iter()
            .filter(|it| world.memories.are_apart(write.place, it.place))
        {
            let (one, another) = (write.place, other.place);
            let starts_within = [(one, another), (another, one)]
                .map(|(x, y)| t.less(Sign::Unsigned, t.sub(x.offset, y.offset), y.length));
            let overlap = [
                write.reach,
                other.reach,
                t.equal(one.object.id, another.object.id),
                t.any(starts_within),
            ];
            world.oracle.assume(t.not(t.all(overlap)));
        }
    }
}

/// Whether the versions differ on this input whatever the old one's `freeze`s choose.
fn leaves_no_choice(world: &mut World, model: &Model, differs: Term) -> bool {
    let t = world.t;
    if !world.choices.iter().any(|it| model.holds(t, it.1)) {
        return true;
    }
    let (choices, unknowns) = (
        t.join(world.choices.iter().map(|it| it.0)),
        t.unknowns_in(differs),
    );
    let given = unknowns
        .iter()
        .zip(t.are_related(choices, &unknowns))
        .filter(|it| !it.1);
    let pinned = given.map(|(&it, _)| t.equal(it, t.constant(t.width(it), model.value(t, it))));
    let conditions = Vec::from_iter(pinned.chain([t.not(differs)]));
    matches!(
        solve(t, &conditions, world.oracle.budget),
        Answer::Impossible
    )
}
