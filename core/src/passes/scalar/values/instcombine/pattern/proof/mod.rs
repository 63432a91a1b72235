//! Proves a rule for all constants, inputs and flags, with each of its integers at each usual width.
//!
//! The constants are unknowns too, so one question to the solver stands for every instance of those types.

mod answers;
mod case;

use passwalk_logic::{Answer, Budget, Model, Terms, solve, solve_by_cases};

use self::case::{Case, Sides};
use super::Pattern;
use super::choices::Choices;
use crate::ir::{DataLayout, Pool};
use crate::prove::{Obstacle, Proof, Verdict};

/// A counterexample is easiest to read at the first.
const WIDTHS: [u32; 5] = [8, 16, 32, 64, 1];
/// For one alternative of a rule, and for one choice of its types.
const WORK: u64 = 3_000_000;
const WORK_FOR_ONE_CASE: u64 = 600_000;
const WORK_TO_CHOOSE: u64 = 20;

enum Finding {
    NeverApplies,
    Holds,
    Fails(String),
    /// With the widest of its integers.
    Open(u32, String),
}

/// For the alternatives of one rule.
pub fn of(patterns: &[Pattern]) -> Proof {
    let pool = Pool::new(DataLayout::default());
    let (mut open, mut applies) = (Vec::new(), false);
    for pattern in patterns.iter().filter(|it| it.right.is_some()) {
        let (mut choices, mut budget) = (Choices::default(), Budget(WORK));
        while choices.advance() {
            if !budget.spend(WORK_TO_CHOOSE) {
                open.push((0, Obstacle::OutOfBudget.reason()));
                break;
            }
            let most = WORK_FOR_ONE_CASE.min(budget.0 / 4);
            match budget.lend(most, |part| examine(&pool, pattern, &mut choices, part)) {
                Finding::NeverApplies => {}
                Finding::Holds => applies = true,
                Finding::Fails(example) => return Proof::new(Verdict::Wrong, example),
                Finding::Open(width, reason) => open.push((width, reason)),
            }
        }
    }
    match open.into_iter().min_by_key(|it| it.0) {
        Some((width @ 16.., reason)) if applies => Proof::unknown(format!(
            "it holds up to {} bits, but at {width} {reason}",
            width / 2
        )),
        Some((_, reason)) => Proof::unknown(reason),
        None if applies => {
            Proof::proved_because("for all constants and inputs, at 1, 8, 16, 32 and 64 bits")
        }
        None if patterns.iter().all(|it| it.right.is_none()) => {
            Proof::proved_because("it changes nothing")
        }
        None => Proof::unknown("it never applies at 1, 8, 16, 32 or 64 bits"),
    }
}

fn examine(pool: &Pool, pattern: &Pattern, choices: &mut Choices, budget: &mut Budget) -> Finding {
    let t = &Terms::default();
    let mut case = Case::new(t, pool, pattern, choices, None);
    let Some(sides) = case.sides() else {
        return case
            .obstacle
            .map_or(Finding::NeverApplies, |it| Finding::Open(0, it.reason()));
    };
    let (applies, differs) = (t.all(case.needs.iter().copied()), t.not(sides.refines(t)));
    let open = |reason: String| Finding::Open(case.widest, reason);
    match solve_by_cases(t, &[applies, differs], budget) {
        Answer::GaveUp => return open(Obstacle::OutOfBudget.reason()),
        Answer::Found(_) => {}
        Answer::Impossible if let Some(obstacle) = &case.obstacle => {
            return open(obstacle.reason());
        }
        Answer::Impossible if matches!(solve(t, &[applies], budget), Answer::Impossible) => {
            return Finding::NeverApplies;
        }
        Answer::Impossible => return Finding::Holds,
    }
    let looks_right = t.and(
        t.not(sides.trap),
        sides.left.looks_refined_by(t, sides.right),
    );
    let surely = [applies, t.not(looks_right), t.not(case.has_choice(&sides))];
    let suspicion = open("the two sides could not be shown to agree, nor to differ".to_owned());
    let Answer::Found(model) = solve(t, &surely, budget) else {
        return suspicion;
    };
    confirm(case, &model).map_or(suspicion, Finding::Fails)
}

/// Works both sides out again on the model's values, as the interpreter does.
fn confirm(case: Case, model: &Model) -> Option<String> {
    let (t, values) = (
        case.t,
        case.unknowns
            .iter()
            .map(|&it| model.value(case.t, it))
            .collect(),
    );
    case.choices.repeat();
    let mut again = Case::new(t, case.pool, case.pattern, case.choices, Some(values));
    let sides: Sides = again.sides()?;
    let differs = t.and(t.all(again.needs.iter().copied()), t.not(sides.refines(t)));
    (differs == t.truth(true)).then(|| again.in_words(&sides))
}
