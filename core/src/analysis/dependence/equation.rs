//! The equation that says that two addresses are equal, and the subscripts that hide in it.
//!
//! IR has only flat addresses: `a[i][j]` is `a + n * i + j`. But if the part in `j` surely stays
//! below `n`, then two such sums are equal only if both parts are. That is *delinearization*.

use super::{Direction, Doubt, Reference, Tester};
use crate::analysis::evolution::{Atom, Evolution, Expr};
use crate::analysis::loops::Loop;
use crate::ir::Block;

/// Addresses are formulas only in their low bits. With strides this small, that makes no difference.
const LARGEST_STRIDE: u128 = 1 << 32;

/// One loop's part of an equation: `first * i - second * j`, where the first access is in
/// iteration i of the loop and the second in iteration j.
#[derive(Clone)]
pub struct Counter {
    pub header: Block,
    pub first: Expr,
    pub second: Expr,
    /// Whether the loop is around both accesses. If not, one of the strides is 0.
    pub is_shared: bool,
    /// Neither i nor j exceeds this.
    pub last: Option<Expr>,
}

/// The parts of all counters, plus the constant, add up to 0. The shared loops come first, the
/// outermost before the others. The constant may hold values that the nest does not change.
#[derive(Clone)]
pub struct Equation {
    pub counters: Vec<Counter>,
    pub constant: Expr,
}

impl Tester<'_, '_> {
    /// The first address less the second, in bytes.
    pub(super) fn equation(
        &self,
        first: &Reference,
        second: &Reference,
    ) -> Result<Equation, Doubt> {
        let mut loops: Vec<&Loop> = self.loops_around(first).collect();
        loops.reverse();
        loops.extend(
            self.loops_around(second)
                .filter(|it| !it.contains(first.block)),
        );
        let (first_start, first_strides) = self.plain_strides(first, &loops)?;
        let (second_start, second_strides) = self.plain_strides(second, &loops)?;
        if self.evolution.base(&first_start) != self.evolution.base(&second_start) {
            return Err(Doubt::MayAlias);
        }
        let strides = first_strides.into_iter().zip(second_strides);
        let counter = |(current, (one, other)): (&Loop, (Expr, Expr))| {
            let mut inside = vec![first.block, second.block];
            inside.retain(|&block| current.contains(block));
            Counter {
                header: current.header,
                first: one,
                second: other,
                is_shared: inside.len() == 2,
                last: self.last_iteration(current, &inside),
            }
        };
        Ok(Equation {
            counters: loops.into_iter().zip(strides).map(counter).collect(),
            constant: first_start.minus(&second_start),
        })
    }

    /// As [`Reference::strides`], if the tests can work with them.
    fn plain_strides(
        &self,
        reference: &Reference,
        loops: &[&Loop],
    ) -> Result<(Expr, Vec<Expr>), Doubt> {
        let (start, strides) = reference.strides(loops.iter().copied());
        let is_invariant = |expr: &Expr| self.evolution.is_invariant(expr, self.nest);
        let is_small = |expr: &Expr| numbers(expr).all(|it| it.unsigned_abs() <= LARGEST_STRIDE);
        let is_plain = |expr: &Expr| is_invariant(expr) && is_small(expr);
        match is_plain(&start) && strides.iter().all(is_plain) {
            true => Ok((start, strides)),
            false => Err(Doubt::NotAffine(reference.inst)),
        }
    }

    /// The last iteration in which any of the blocks can run, in any run of the loop.
    fn last_iteration(&self, current: &Loop, blocks: &[Block]) -> Option<Expr> {
        let exits = self.evolution.counted_exits(current);
        exits.into_iter().find_map(|exit| {
            let follows_test = |&block: &Block| {
                block != exit.block && self.evolution.dominators().dominates(exit.block, block)
            };
            let last = exit
                .repeats
                .offset(-i128::from(blocks.iter().all(follows_test)));
            self.at_most(&last, current)
        })
    }

    /// An invariant bound of a count that depends on outer counters, as in a triangular nest.
    fn at_most(&self, count: &Expr, current: &Loop) -> Option<Expr> {
        let mut bound = count.clone();
        let around = self.evolution.loops_around(current.header).skip(1);
        for outer in around.take_while(|outer| self.nest.contains(outer.header)) {
            let (rest, factor) = bound.split(&Atom::Iteration(outer.header, 1));
            bound = match factor.as_constant() {
                Some(..=0) => rest,
                Some(factor) => rest.plus(
                    &self
                        .last_iteration(outer, &[current.header])?
                        .scaled(factor),
                ),
                None => bound,
            };
        }
        match self.evolution.is_invariant(&bound, self.nest) {
            true => Some(bound),
            false => Some(self.evolution.range(count).high)
                .filter(|&high| high < i128::MAX)
                .map(Expr::from),
        }
    }
}

impl Counter {
    pub fn is_absent(&self) -> bool {
        self.first.is_zero() && self.second.is_zero()
    }

    /// The greatest value of `sign` times its part, if i and j compare in this way. It is found in
    /// a corner of the region that is open to them.
    fn greatest(&self, sign: i128, direction: Option<Direction>) -> Option<Expr> {
        let (a, b) = (
            self.first.as_constant()? * sign,
            self.second.as_constant()? * sign,
        );
        // The part in the first corner, and the most that each further iteration can add.
        let (corner, slope, used) = match direction {
            None => (0, a.max(0) + (-b).max(0), 0),
            Some(Direction::Same) => (0, a - b, 0),
            Some(Direction::Earlier) => (-b, a.max(0) - b, 1),
            Some(Direction::Later) => (a, a + (-b).max(0), 1),
        };
        match slope {
            ..=0 => Some(corner.into()),
            _ => Some(
                self.last
                    .as_ref()?
                    .offset(-used)
                    .scaled(slope)
                    .offset(corner),
            ),
        }
    }
}

impl Equation {
    /// The greatest value of `sign` times the left side. Loops beyond `directions` are free.
    pub fn greatest(&self, sign: i128, directions: &[Direction]) -> Option<Expr> {
        let mut counters = self.counters.iter().enumerate();
        counters.try_fold(self.constant.scaled(sign), |sum, (level, counter)| {
            Some(sum.plus(&counter.greatest(sign, directions.get(level).copied())?))
        })
    }

    pub fn has_counters(&self) -> bool {
        !self.counters.iter().all(Counter::is_absent)
    }

    /// The greatest number that divides all but the constant's own number. 0 if there is nothing else.
    pub fn gcd(&self) -> i128 {
        let varying = self.constant.varying_part();
        self.strides()
            .chain([&varying])
            .flat_map(numbers)
            .fold(0, gcd)
    }

    pub fn offset(&self, added: i128) -> Self {
        Self {
            counters: self.counters.clone(),
            constant: self.constant.offset(added),
        }
    }

    fn strides(&self) -> impl Iterator<Item = &Expr> {
        self.counters.iter().flat_map(|it| [&it.first, &it.second])
    }

    fn map(&self, change: impl Fn(&Expr) -> Expr) -> Self {
        let counter = |counter: &Counter| Counter {
            first: change(&counter.first),
            second: change(&counter.second),
            ..counter.clone()
        };
        Self {
            counters: self.counters.iter().map(counter).collect(),
            constant: change(&self.constant),
        }
    }

    /// The same equation in smaller numbers, and the number that it was divided by.
    fn in_lowest_terms(&self) -> (Self, i128) {
        let divisor = gcd(self.gcd(), self.constant.constant_part()).max(1);
        let divide = |expr: &Expr| expr.clone().quotient(divisor, 64);
        (self.map(divide), divisor)
    }

    /// Equations that all hold exactly if this one does, that of the first subscript first.
    pub(super) fn subscripts(&self, evolution: &Evolution, at: Block) -> Vec<Self> {
        let (whole, _) = self.in_lowest_terms();
        let stays_below = |(_, within, row): &(Self, Self, Expr)| {
            [1, -1].into_iter().all(|sign| {
                let greatest = within.greatest(sign, &[]);
                greatest.is_some_and(|it| evolution.is_at_most(&it.offset(1), row, at))
            })
        };
        let mut cuts = whole.cuts_at_values().chain(whole.cuts_at_numbers());
        match cuts.find(stays_below) {
            Some((rows, within, _)) => [rows, within]
                .map(|it| it.subscripts(evolution, at))
                .concat(),
            None => vec![whole.clone()],
        }
    }

    /// Each way to write this as `row * rows + within`, where a row's length is a value.
    fn cuts_at_values(&self) -> impl Iterator<Item = (Self, Self, Expr)> {
        let atoms = (self.strides().flat_map(Expr::terms)).flat_map(|term| &term.factors);
        atoms.map(|atom| {
            let (rows, unit) = self.map(|expr| expr.split(atom).1).in_lowest_terms();
            let row = Expr::from(atom.clone()).scaled(unit);
            (rows, self.map(|expr| expr.split(atom).0), row)
        })
    }

    /// The same where it is a number. The constant may count up from one row, or down from the next.
    fn cuts_at_numbers(&self) -> impl Iterator<Item = (Self, Self, Expr)> {
        let lengths = self.strides().filter_map(Expr::as_constant).map(i128::abs);
        let cuts = lengths.filter(|&row| row > 1).flat_map(|row| {
            let in_rows = |number: i128| Some(if number % row == 0 { number / row } else { 0 });
            let rows_of = |expr: &Expr| expr.with_coefficients(in_rows).unwrap_or_default();
            let constant = self.constant.constant_part();
            let varying = self.offset(-constant);
            let within = varying.map(|expr| expr.minus(&rows_of(expr).scaled(row)));
            [0, 1].map(|up| {
                let whole_rows = constant.div_euclid(row) + up;
                let rows = varying.map(rows_of).offset(whole_rows);
                (rows, within.offset(constant - whole_rows * row), row.into())
            })
        });
        cuts.filter(|(_, within, _)| within.has_counters())
    }
}

/// Its constant and its coefficients.
fn numbers(expr: &Expr) -> impl Iterator<Item = i128> {
    let coefficients = expr.terms().iter().map(|term| term.coefficient);
    coefficients.chain([expr.constant_part()])
}

fn gcd(a: i128, b: i128) -> i128 {
    if b == 0 { a.abs() } else { gcd(b, a % b) }
}
