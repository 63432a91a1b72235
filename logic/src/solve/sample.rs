//! Tries values at which programs tend to go wrong, and then random ones. The plainest come first,
//! so that a counterexample is easy to read.

use oorandom::Rand64;

use super::Budget;
use crate::term::{Op, Term, Terms};
use crate::{Model, Number, numbers};

const ROUNDS: u32 = 48;
/// Floats have favourites, and the solver can do little with them.
const ROUNDS_WITH_FAVOURITES: u32 = 1000;
/// In the first rounds, every value is one of a few.
const PLAIN_ROUNDS: u32 = 12;

pub fn search(terms: &Terms, conditions: &[Term], budget: &mut Budget) -> Option<Model> {
    let cone = terms.cone(conditions, |_| true);
    let constants = cone.iter().filter_map(|&it| terms.as_constant(it));
    let mut dice = Dice {
        random: Rand64::new(0),
        constants: constants.collect(),
        round: 0,
    };
    let has_favourites = cone.iter().any(|&it| terms.favourites(it).is_some());
    let rounds = if has_favourites {
        ROUNDS_WITH_FAVOURITES
    } else {
        ROUNDS
    };
    while dice.round < rounds && budget.spend(cone.len() as u64 / 2) {
        let model = dice.model(terms, &cone);
        if conditions.iter().all(|&it| model.holds(terms, it)) {
            return Some(model);
        }
        dice.round += 1;
    }
    None
}

struct Dice<'a> {
    random: Rand64,
    /// Those that the conditions mention.
    constants: Vec<&'a Number>,
    round: u32,
}

impl Dice<'_> {
    fn model(&mut self, terms: &Terms, cone: &[Term]) -> Model {
        let mut model = Model::default();
        for &term in cone {
            let node = terms.node(term);
            if let Op::Apply(function) = node.op {
                let arguments = node.operands.iter().map(|&it| model.value(terms, it));
                let call = (function, arguments.collect());
                (model.results.entry(call)).or_insert_with(|| self.value(node.width));
            }
            let value = match (&node.op, terms.favourites(term)) {
                (_, Some(mut favourites)) => favourites.swap_remove(self.below(favourites.len())),
                (Op::Unknown(_), None) => self.value(node.width),
                _ => model.compute(terms, term),
            };
            model.set(term, value);
        }
        model
    }

    fn below(&mut self, count: usize) -> usize {
        match self.round {
            0 => 0,
            _ => self.random.rand_range(0..count as u64) as usize,
        }
    }

    fn value(&mut self, width: u32) -> Number {
        let (ones, one) = (numbers::all_ones(width), Number::from(1_u8));
        let kinds = if self.round < PLAIN_ROUNDS { 4 } else { 12 };
        let value = match self.below(kinds) {
            0 => Number::ZERO,
            1 => one,
            // Most single bits say that something is poison, which is rarely of use.
            _ if width == 1 => Number::ZERO,
            2 => ones,
            3 => Number::from(2 + self.below(3)),
            4 => ones >> 1,
            5 => one << (width - 1),
            6 => numbers::negated(&numbers::cut(self.below(9).into(), width), width),
            7 => one << self.below(width as usize),
            8 | 9 if !self.constants.is_empty() => {
                let index = self.below(self.constants.len());
                self.constants[index] + ones + self.below(3)
            }
            _ => (0..width.div_ceil(64)).fold(Number::ZERO, |high, _| {
                (high << 64) + self.random.rand_u64()
            }),
        };
        numbers::cut(value, width)
    }
}
