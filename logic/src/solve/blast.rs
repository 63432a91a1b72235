//! Bit-blasting: a term becomes a word of wires in a circuit.

use indexmap::IndexMap;
use rustc_hash::{FxBuildHasher, FxHashMap};

use super::Budget;
use super::circuit::{Circuit, Wire};
use super::words::{self, Word};
use crate::term::{Function, Node, Op, Sign, Term, Terms};
use crate::{Model, Number, numbers};

/// A product with a constant that has no more bits set than this is only a few additions.
const MOST_CHEAP_ROWS: u64 = 4;

/// How much the circuit knows. What it leaves out may have any value, so less detail allows more.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Detail {
    LogicOnly,
    WithoutProducts,
    Whole,
}

/// What the circuit knows only as some function.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
enum Callee {
    Function(Function),
    Product(usize),
    Division(usize),
}

pub struct Blaster<'a> {
    terms: &'a Terms,
    detail: Detail,
    pub circuit: Circuit,
    words: FxHashMap<Term, Word>,
    unknowns: Vec<Term>,
    /// Each call with its arguments, and its result.
    calls: IndexMap<(Callee, Vec<Word>), Word, FxBuildHasher>,
}

impl<'a> Blaster<'a> {
    pub fn new(terms: &'a Terms, detail: Detail) -> Self {
        Self {
            terms,
            detail,
            circuit: Circuit::default(),
            words: FxHashMap::default(),
            unknowns: Vec::new(),
            calls: IndexMap::default(),
        }
    }

    pub fn has_left_out_products(&self) -> bool {
        (self.calls.keys()).any(|(callee, _)| !matches!(callee, Callee::Function(_)))
    }

    /// A wire for each condition, unless the budget runs out.
    pub fn blast(&mut self, conditions: &[Term], budget: &mut Budget) -> Option<Vec<Wire>> {
        let (terms, detail) = (self.terms, self.detail);
        let is_looked_into = |term| {
            let is_logic = matches!(
                terms.node(term).op,
                Op::Constant(_) | Op::Not | Op::And | Op::Xor
            );
            is_logic || detail != Detail::LogicOnly
        };
        for term in terms.cone(conditions, is_looked_into) {
            let (node, before) = (terms.node(term), self.circuit.gates.len());
            let is_large = detail == Detail::Whole
                && matches!(node.op, Op::Mul | Op::Div(_) | Op::Rem(_))
                && u64::from(node.width).pow(2) > budget.0;
            if is_large {
                return None;
            }
            let word = match is_looked_into(term) {
                true => self.word(node),
                false => self.circuit.inputs(1),
            };
            self.words.insert(term, word);
            self.unknowns.extend(terms.is_unknown(term).then_some(term));
            if !budget.spend((self.circuit.gates.len() - before) as u64 / 4 + 1) {
                return None;
            }
        }
        Some(conditions.iter().map(|it| self.words[it][0]).collect())
    }

    fn word(&mut self, node: &Node) -> Word {
        let operands = Vec::from_iter(node.operands.iter().map(|it| self.words[it].clone()));
        let (circuit, width) = (&mut self.circuit, node.width as usize);
        let sign_of = |word: &Word, sign| match sign {
            Sign::Signed => word[word.len() - 1],
            Sign::Unsigned => Wire::OFF,
        };
        let reversed = |word: &Word| Vec::from_iter(word.iter().rev().copied());
        match (&node.op, &operands[..]) {
            (Op::Constant(value), _) => words::constant(value, node.width),
            (Op::Unknown(_), _) => circuit.inputs(width),
            (&Op::Apply(function), _) => self.call(Callee::Function(function), operands, width),
            (Op::Not, [x]) => words::inverted(x),
            (Op::And, [x, y]) => circuit.bitwise(Circuit::and, x, y),
            (Op::Xor, [x, y]) => circuit.bitwise(Circuit::xor, x, y),
            (Op::Choose, [condition, x, y]) => circuit.choose_word(condition[0], x, y),
            (Op::Add, [x, y]) => circuit.add(x, y, Wire::OFF),
            (Op::Sub, [x, y]) => circuit.subtract(x, y),
            (Op::Mul, [x, y]) => self.product(x, y),
            (&Op::Div(sign) | &Op::Rem(sign), [x, y]) => {
                let (x_sign, y_sign) = (sign_of(x, sign), sign_of(y, sign));
                let magnitudes = [circuit.negate_if(x_sign, x), circuit.negate_if(y_sign, y)];
                let (has_divisor, signs_differ) = (circuit.any(y), circuit.xor(x_sign, y_sign));
                let [quotient, remainder] = self.division(magnitudes);
                let (magnitude, is_negative, by_zero) = match node.op {
                    Op::Div(_) => (quotient, signs_differ, vec![Wire::OFF; width]),
                    _ => (remainder, x_sign, x.clone()),
                };
                let result = self.circuit.negate_if(is_negative, &magnitude);
                self.circuit.choose_word(has_divisor, &result, &by_zero)
            }
            (Op::ShiftLeft, [x, by]) => reversed(&circuit.shift_right(&reversed(x), by, Wire::OFF)),
            (&Op::ShiftRight(sign), [x, by]) => circuit.shift_right(x, by, sign_of(x, sign)),
            (&Op::Extract(low), [x]) => x[low as usize..][..width].to_vec(),
            (Op::Concat, [high, low]) => [&low[..], high].concat(),
            (Op::SignExtend, [x]) => words::resized(x, width, sign_of(x, Sign::Signed)),
            (Op::Equal, [x, y]) => vec![circuit.equal(x, y)],
            (&Op::Less(sign), [x, y]) => {
                // With its sign turned round, a signed number is in the order of the unsigned ones.
                let in_order = |word: &Word| [&word[..], &[!sign_of(word, sign)]].concat();
                vec![circuit.less(&in_order(x), &in_order(y))]
            }
            _ => unreachable!("each operation is made with its own number of operands"),
        }
    }

    fn call(&mut self, callee: Callee, arguments: Vec<Word>, width: usize) -> Word {
        let known = self.calls.entry((callee, arguments));
        known.or_insert_with(|| self.circuit.inputs(width)).clone()
    }

    fn product(&mut self, x: &Word, y: &Word) -> Word {
        let width = x.len() as u32;
        for (constant, other) in [(x, y), (y, x)] {
            let Some(factor) = words::as_constant(constant) else {
                continue;
            };
            let negated = numbers::negated(&factor, width);
            let is_negated = negated.count_ones() < factor.count_ones();
            let rows = if is_negated { negated } else { factor };
            if rows.count_ones() <= MOST_CHEAP_ROWS || self.detail == Detail::Whole {
                let product = self.circuit.multiply(other, &words::constant(&rows, width));
                return self.circuit.negate_if(Wire::fixed(is_negated), &product);
            }
        }
        // In one order, the low bits of a wide product are the very gates of a narrow one.
        let (x, y) = (x.min(y), x.max(y));
        match self.detail {
            Detail::Whole => self.circuit.multiply(x, y),
            _ => self.call(
                Callee::Product(x.len()),
                vec![x.clone(), y.clone()],
                x.len(),
            ),
        }
    }

    /// The unsigned quotient and remainder.
    fn division(&mut self, [x, y]: [Word; 2]) -> [Word; 2] {
        let (width, room) = (x.len(), words::significant(&x).max(words::significant(&y)));
        let filled = |part: &[Wire]| words::resized(part, width, Wire::OFF);
        if words::as_constant(&y).is_some_and(|divisor| divisor.count_ones() == 1) {
            let (remainder, quotient) = x.split_at(words::significant(&y) - 1);
            return [filled(quotient), filled(remainder)];
        }
        let (x, y) = (&x[..room], &y[..room]);
        let both = match self.detail {
            Detail::Whole => self.circuit.divide(x, y),
            _ => {
                let both = self.call(
                    Callee::Division(room),
                    vec![x.to_vec(), y.to_vec()],
                    2 * room,
                );
                self.within_bounds(x, y, &both)
            }
        };
        [filled(&both[..room]), filled(&both[room..])]
    }

    /// An unknown quotient and remainder, made to obey what every division does.
    fn within_bounds(&mut self, x: &[Wire], y: &[Wire], both: &[Wire]) -> Word {
        let (circuit, (quotient, remainder)) = (&mut self.circuit, both.split_at(x.len()));
        let zero = vec![Wire::OFF; x.len()];
        let too_large = [circuit.less(x, quotient), !circuit.less(remainder, y)];
        let quotient = circuit.choose_word(too_large[0], x, quotient);
        let remainder = circuit.choose_word(too_large[1], &zero, remainder);
        let is_small = circuit.less(x, y);
        circuit.choose_word(
            is_small,
            &[&zero, x].concat(),
            &[quotient, remainder].concat(),
        )
    }

    /// What must hold of the calls, and does not with these values.
    pub fn lemmas_against(&mut self, values: &[u64]) -> Vec<Wire> {
        let mut lemmas = Vec::new();
        let mut first_with = FxHashMap::<(Callee, Vec<Number>), (Word, &Word)>::default();
        for ((callee, arguments), result) in &self.calls {
            let mut given =
                Vec::from_iter(arguments.iter().map(|it| (words::read(it, values), it)));
            if matches!(callee, Callee::Product(_)) {
                given.sort();
            }
            let wires: Word = given.iter().flat_map(|it| it.1.iter().copied()).collect();
            let fixed = |(value, word): &(Number, &Word)| words::constant(value, word.len() as u32);
            let meant = match *callee {
                Callee::Function(function) => {
                    (self.terms).meaning(function, &Vec::from_iter(given.iter().map(|it| &it.0)))
                }
                _ => None,
            };
            let (other_wires, other_result) = match meant {
                Some(meant) => (
                    given.iter().flat_map(fixed).collect(),
                    words::constant(&meant, result.len() as u32),
                ),
                None => {
                    let key = (*callee, given.into_iter().map(|it| it.0).collect());
                    let first = first_with.entry(key).or_insert((wires.clone(), result));
                    (first.0.clone(), first.1.clone())
                }
            };
            if words::read(result, values) != words::read(&other_result, values) {
                let same_arguments = self.circuit.equal(&wires, &other_wires);
                let same_result = self.circuit.equal(result, &other_result);
                lemmas.push(self.circuit.or(!same_arguments, same_result));
            }
        }
        lemmas
    }

    pub fn model(&self, values: &[u64]) -> Model {
        let mut model = Model::default();
        for unknown in &self.unknowns {
            model.set(*unknown, words::read(&self.words[unknown], values));
        }
        for ((callee, arguments), result) in &self.calls {
            if let Callee::Function(function) = *callee {
                let arguments = arguments.iter().map(|it| words::read(it, values));
                let call = (function, arguments.collect());
                model.results.insert(call, words::read(result, values));
            }
        }
        model
    }
}
