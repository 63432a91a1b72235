//! The two equations of a dataflow problem: in general, and as one visit to a block applies them.

use super::sentence::{local, set_tokens};
use crate::analysis::dataflow::{Direction, FactSet, Meet, Problem, Solver};
use crate::graph::Equation;
use crate::ir::{Block, Function};
use crate::playground::Token;

/// A meet of more sets than this is not spelled out.
const MOST_TERMS: usize = 4;

/// What a problem calls the parts of its equations.
struct Words {
    /// The set that the meet gives, and the one that the transfer function gives.
    met: &'static str,
    transferred: &'static str,
    /// A letter for a neighbour, and what the neighbours are.
    letter: char,
    neighbours: &'static str,
    meet: char,
}

impl Words {
    fn of(problem: &Problem) -> Self {
        let (met, transferred, letter, neighbours) = match problem.direction {
            Direction::Forward => ("in", "out", 'P', "predecessors"),
            Direction::Backward => ("out", "in", 'S', "successors"),
        };
        let meet = match problem.meet {
            Meet::Union => '∪',
            Meet::Intersection => '∩',
        };
        Words {
            met,
            transferred,
            letter,
            neighbours,
            meet,
        }
    }

    fn transfer(&self) -> Vec<Token> {
        vec![Token::plain(format!("gen ∪ ({} − kill)", self.met))]
    }
}

pub fn in_general(problem: &Problem) -> Vec<Equation> {
    let words @ Words {
        met,
        transferred,
        letter,
        neighbours,
        meet,
    } = Words::of(problem);
    let stated = |set: &str, formula| Equation {
        left: vec![Token::plain(set)],
        formula,
        ..Equation::default()
    };
    let over_neighbours = format!("{meet} {transferred}({letter}), over the {neighbours} {letter}");
    vec![
        stated(met, vec![Token::plain(over_neighbours)]),
        stated(transferred, words.transfer()),
    ]
}

/// One visit to a reachable block, with the solver as it was before and after.
pub struct Visit<'a> {
    pub problem: &'a Problem,
    pub function: &'a Function,
    pub block: Block,
    pub before: &'a Solver<'a>,
    pub after: &'a Solver<'a>,
}

impl Visit<'_> {
    pub fn equations(&self) -> Option<Vec<Equation>> {
        let words = Words::of(self.problem);
        let (old, new) = (self.before.sets(self.block)?, self.after.sets(self.block)?);
        let solved = |name, (formula, values), old: &FactSet, new: &FactSet| Equation {
            left: self.term(name, self.block),
            formula,
            values,
            result: set_tokens(self.problem, new, Some(old)),
            has_changed: old != new,
        };
        let plain = |text| vec![Token::plain(text)];
        let [generated, met, killed] =
            [&new.generated, &new.met, &new.killed].map(|set| self.set(set));
        let values = [
            generated,
            plain(" ∪ ("),
            met,
            plain(" − "),
            killed,
            plain(")"),
        ]
        .concat();
        Some(vec![
            solved(words.met, self.meet(&words), &old.met, &new.met),
            solved(
                words.transferred,
                (words.transfer(), values),
                &old.transferred,
                &new.transferred,
            ),
        ])
    }

    /// The meet as a formula, and with its values.
    fn meet(&self, words: &Words) -> (Vec<Token>, Vec<Token>) {
        let neighbours = self.before.neighbours(self.block);
        let terms = neighbours.iter().take(MOST_TERMS).filter_map(|&it| {
            Some((
                self.term(words.transferred, it),
                self.set(&self.before.sets(it)?.transferred),
            ))
        });
        let (mut formulas, mut values): (Vec<_>, Vec<_>) = terms.unzip();
        if neighbours.len() > MOST_TERMS {
            for terms in [&mut formulas, &mut values] {
                terms.push(vec![Token::plain("…")]);
            }
        }
        let operator = Token::plain(format!(" {} ", words.meet));
        let [mut formula, mut values] = [formulas, values].map(|terms| terms.join(&operator));
        let on_edges = &self.problem.on_edges[self.block];
        if !on_edges.is_empty() {
            formula.push(Token::plain(" ∪ phi inputs"));
            values.push(Token::plain(" ∪ "));
            values.extend(self.set(&on_edges.iter().copied().collect()));
        } else if neighbours.len() == 1 {
            values.clear();
        } else if neighbours.is_empty() {
            formula.push(Token::plain(format!(
                "nothing, as it has no {}",
                words.neighbours
            )));
        }
        (formula, values)
    }

    /// `in(%loop)`
    fn term(&self, set: &str, block: Block) -> Vec<Token> {
        vec![
            Token::plain(format!("{set}(")),
            local(&self.function.spell(block)),
            Token::plain(")"),
        ]
    }

    fn set(&self, set: &FactSet) -> Vec<Token> {
        set_tokens(self.problem, set, None)
    }
}
