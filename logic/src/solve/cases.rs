//! Splits a question into cases. A shift by an unknown amount is a large circuit, and hard for the SAT
//! solver. A shift by a known amount is only wiring, and there are no more amounts than bits.

use rustc_hash::FxHashMap;

use super::blast::Detail;
use super::{Answer, Budget, solve, solve_in};
use crate::term::{Op, Sign, Term, Terms};

/// As [`solve`]. If that is slow, it tries in turn each value of the unknowns that are the amount of a shift
/// or choose between two numbers.
pub fn solve_by_cases(terms: &Terms, conditions: &[Term], budget: &mut Budget) -> Answer {
    let cone = terms.cone(conditions, |_| true);
    if cone.iter().all(|&it| pivot_of(terms, it).is_none()) {
        return solve(terms, conditions, budget);
    }
    match budget.lend(budget.0 / 4, |part| solve(terms, conditions, part)) {
        Answer::GaveUp => split(terms, conditions, budget),
        answer => answer,
    }
}

fn split(terms: &Terms, conditions: &[Term], budget: &mut Budget) -> Answer {
    if conditions.contains(&Term::FALSE) {
        return Answer::Impossible;
    }
    let cone = terms.cone(conditions, |_| true);
    let Some((pivot, count)) = cone.iter().find_map(|&it| pivot_of(terms, it)) else {
        return solve_in(terms, Detail::Whole, conditions, budget);
    };
    let width = terms.width(pivot);
    for value in 0..count {
        if !budget.spend(cone.len() as u64) {
            return Answer::GaveUp;
        }
        let mut new = FxHashMap::from_iter([(pivot, terms.number(width, value.into()))]);
        for &term in cone.iter().filter(|&&it| it != pivot) {
            let operands = Vec::from_iter(terms.node(term).operands.iter().map(|it| new[it]));
            new.insert(term, with_operands(terms, term, &operands));
        }
        let case = Vec::from_iter(conditions.iter().map(|it| new[it]));
        match split(terms, &[terms.all(case)], budget) {
            Answer::Impossible => {}
            Answer::GaveUp => return Answer::GaveUp,
            Answer::Found(mut model) => {
                model.set(pivot, value.into());
                return Answer::Found(model);
            }
        }
    }
    let last = terms.number(width, (count - 1).into());
    let is_larger = terms.less(Sign::Unsigned, last, pivot);
    let others = [conditions, &[is_larger]].concat();
    solve_in(terms, Detail::Whole, &others, budget)
}

/// The unknown that steers this term, and how many of its values to try.
fn pivot_of(terms: &Terms, term: Term) -> Option<(Term, u32)> {
    let node = terms.node(term);
    let (pivot, count) = match node.op {
        Op::ShiftLeft | Op::ShiftRight(_) => (node.operands[1], node.width),
        Op::Choose if node.width > 1 => (node.operands[0], 2),
        _ => return None,
    };
    terms.is_unknown(pivot).then_some((pivot, count))
}

fn with_operands(terms: &Terms, term: Term, operands: &[Term]) -> Term {
    let node = terms.node(term);
    match (&node.op, operands) {
        _ if *node.operands == *operands => term,
        (&Op::Apply(function), _) => terms.apply(function, operands),
        (Op::Not, &[x]) => terms.not(x),
        (Op::And, &[x, y]) => terms.and(x, y),
        (Op::Xor, &[x, y]) => terms.xor(x, y),
        (Op::Choose, &[condition, x, y]) => terms.choose(condition, x, y),
        (Op::Add, &[x, y]) => terms.add(x, y),
        (Op::Sub, &[x, y]) => terms.sub(x, y),
        (Op::Mul, &[x, y]) => terms.mul(x, y),
        (&Op::Div(sign), &[x, y]) => terms.div(sign, x, y),
        (&Op::Rem(sign), &[x, y]) => terms.rem(sign, x, y),
        (Op::ShiftLeft, &[x, y]) => terms.shift_left(x, y),
        (&Op::ShiftRight(sign), &[x, y]) => terms.shift_right(sign, x, y),
        (&Op::Extract(low), &[x]) => terms.extract(x, low, node.width),
        (Op::Concat, &[x, y]) => terms.concat(x, y),
        (Op::SignExtend, &[x]) => terms.extend(Sign::Signed, x, node.width),
        (Op::Equal, &[x, y]) => terms.equal(x, y),
        (&Op::Less(sign), &[x, y]) => terms.less(sign, x, y),
        (op, _) => terms.make(op.clone(), operands, node.width),
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_cases_cover_every_amount() {
        let t = Terms::default();
        let (x, amount) = (t.unknown(8), t.unknown(8));
        for sign in [Sign::Signed, Sign::Unsigned] {
            let back = t.shift_right(sign, t.shift_left(x, amount), amount);
            for (given, value) in (0..12).flat_map(|it| [(it, 5), (it, 0xf0)]) {
                let is = |term, value| t.equal(term, t.number(8, value));
                let conditions = [is(amount, given), is(x, value), t.equal(back, x)];
                let expected = solve(&t, &conditions, &mut Budget(1 << 20));
                match split(&t, &conditions, &mut Budget(1 << 20)) {
                    Answer::Found(model) => assert!(model.holds(&t, t.all(conditions))),
                    _ => assert!(matches!(expected, Answer::Impossible)),
                }
            }
        }
    }
}
