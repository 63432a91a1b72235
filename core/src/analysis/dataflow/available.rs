//! Available expressions: an expression is available where every path has computed it, and none of
//! its variables has been stored to since.
//!
//! Expressions are arithmetic and comparisons, read back into the program's own terms:
//!
//! ```text
//! %0 = load i32, ptr %a
//! %1 = add i32 %0, 1          %a + 1
//! %2 = mul i32 %1, %n         (%a + 1) * %n
//! ```
//!
//! That holds only while the load is fresh, in the same block and before any store to `%a`.
//! Otherwise the operand stands for itself, as `%n` does.

use rustc_hash::FxHashMap;

use super::*;
use crate::analysis::effects;
use crate::ir::Body;
use crate::ir::{BinaryOp, Value};
use crate::text::view;

/// Deeper expressions name their operands instead, which bounds the length of a name.
const DEEPEST: u32 = 3;

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
enum Term {
    Variable(usize),
    Value(Value),
    Expression(Fact),
}

/// What an instruction's result stands for.
#[derive(Clone)]
struct Reading {
    term: Term,
    depth: u32,
    /// Each variable in it, and how many stores to that had been seen when it was loaded.
    loads: SmallVec<[(usize, u32); 4]>,
}

struct Finder<'a> {
    function: Body<'a>,
    variables: &'a Variables,
    problem: Problem,
    expressions: FxHashMap<(Op, [Term; 2]), Fact>,
    /// Of the instructions so far in this block.
    readings: FxHashMap<Value, Reading>,
    /// By variable.
    stores: Vec<Vec<Inst>>,
    used_in: Vec<Vec<Fact>>,
    makings: Vec<Makings>,
}

/// What an expression is made of, through all its levels.
#[derive(Clone, Default)]
pub(super) struct Makings {
    /// The instructions whose results stand for themselves in it.
    pub values: Vec<Inst>,
    pub may_trap: bool,
}

pub fn problem(function: Body, variables: &Variables) -> Problem {
    with_makings(function, variables).0
}

/// The makings are by fact.
pub(super) fn with_makings(function: Body, variables: &Variables) -> (Problem, Vec<Makings>) {
    let mut finder = Finder {
        function,
        variables,
        problem: Problem::new(Direction::Forward, Meet::Intersection),
        expressions: FxHashMap::default(),
        readings: FxHashMap::default(),
        stores: vec![Vec::new(); variables.len()],
        used_in: vec![Vec::new(); variables.len()],
        makings: Vec::new(),
    };
    for block in function.blocks() {
        finder.readings = FxHashMap::default();
        function.insts(block).for_each(|inst| finder.visit(inst));
    }
    for (stores, facts) in finder.stores.into_iter().zip(finder.used_in) {
        let facts: Rc<[Fact]> = facts.into();
        for store in stores {
            finder.problem.effects[store].kills = Some(facts.clone());
        }
    }
    (finder.problem, finder.makings)
}

impl Finder<'_> {
    fn visit(&mut self, inst: Inst) {
        match access(&self.function, self.variables, inst) {
            Some((Access::Store, variable)) => self.stores[variable].push(inst),
            Some((Access::Load, variable)) => {
                let loads = [(variable, self.stores[variable].len() as u32)]
                    .into_iter()
                    .collect();
                let term = Term::Variable(variable);
                self.readings.insert(
                    inst.into(),
                    Reading {
                        term,
                        depth: 0,
                        loads,
                    },
                );
            }
            None => {
                if let Some(symbol) = symbol(self.function.op(inst)) {
                    self.compute(inst, symbol);
                }
            }
        }
    }

    fn compute(&mut self, inst: Inst, symbol: &str) {
        let [left, right] = [0, 1].map(|index| self.read(self.function.operand(inst, index)));
        let mut loads = left.loads;
        loads.extend(right.loads);
        loads.sort_unstable();
        loads.dedup();
        let key = (self.function.op(inst), [left.term, right.term]);
        let fact = *self
            .expressions
            .entry(key)
            .or_insert(self.problem.facts.len());
        if fact == self.problem.facts.len() {
            let [left, right] = key.1.map(|term| self.spell(term));
            self.problem.add_fact(format!("{left} {symbol} {right}"));
            self.add_makings(inst, key.1);
            for &(variable, _) in &loads {
                self.used_in[variable].push(fact);
            }
        }
        self.problem.effects[inst].generates.push(fact);
        let (term, depth) = (Term::Expression(fact), left.depth.max(right.depth) + 1);
        self.readings
            .insert(inst.into(), Reading { term, depth, loads });
    }

    fn add_makings(&mut self, inst: Inst, terms: [Term; 2]) {
        let mut makings = Makings {
            values: Vec::new(),
            may_trap: !effects::can_speculate(self.function, inst),
        };
        for term in terms {
            match term {
                Term::Variable(_) => {}
                Term::Value(value) => makings.values.extend(value.as_inst()),
                Term::Expression(inner) => {
                    makings.values.extend(&self.makings[inner].values);
                    makings.may_trap |= self.makings[inner].may_trap;
                }
            }
        }
        self.makings.push(makings);
    }

    fn read(&self, operand: Value) -> Reading {
        let is_fresh =
            |&(variable, seen): &(usize, u32)| self.stores[variable].len() as u32 == seen;
        // An expression of plain values has a name of its own, which is shorter.
        let is_telling = |reading: &&Reading| reading.depth < DEEPEST && !reading.loads.is_empty();
        match self.readings.get(&operand).filter(is_telling) {
            Some(reading) if reading.loads.iter().all(is_fresh) => reading.clone(),
            _ => Reading {
                term: Term::Value(operand),
                depth: 0,
                loads: SmallVec::new(),
            },
        }
    }

    fn spell(&self, term: Term) -> String {
        match term {
            Term::Variable(variable) => self.function.spell(self.variables[variable]),
            Term::Value(value) => view::value(self.function.module, &self.function, value),
            Term::Expression(fact) => format!("({})", self.problem.facts[fact]),
        }
    }
}

/// How an operation is written between its operands, if it makes an expression.
fn symbol(op: Op) -> Option<&'static str> {
    Some(match op {
        Op::Binary(BinaryOp::Add | BinaryOp::FAdd) => "+",
        Op::Binary(BinaryOp::Sub | BinaryOp::FSub) => "-",
        Op::Binary(BinaryOp::Mul | BinaryOp::FMul) => "*",
        Op::Binary(other) => other.into(),
        Op::ICmp(predicate) => predicate.into(),
        Op::FCmp(predicate) => predicate.into(),
        _ => return None,
    })
}
