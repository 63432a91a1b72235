//! The dependence tests, the cheapest first. Each can show only that an equation has no solution,
//! or none in some directions.

use super::{Direction, Doubt, Equation, Level, Outcome, Reference, Test, Trial, Verdict};
use crate::analysis::evolution::{Evolution, Expr};
use crate::ir::Block;

/// Accesses of different sizes can overlap in several ways, and each way is an equation.
const MOST_OVERLAPS: usize = 16;

/// `difference` is the first address less the second.
pub fn decide(
    evolution: &Evolution,
    [first, second]: [&Reference; 2],
    difference: &Equation,
    trials: &mut Vec<Trial>,
) -> Verdict {
    let mut solver = Solver {
        evolution,
        at: first.block,
        trials,
    };
    let overlaps = (1 - first.size..second.size).map(|bytes| difference.offset(-bytes));
    let possible: Vec<Equation> = overlaps
        .filter(passes_gcd)
        .take(MOST_OVERLAPS + 1)
        .collect();
    if possible.len() > MOST_OVERLAPS {
        return Verdict::Unknown(Doubt::TooComplex);
    }
    if possible.is_empty() {
        solver.divisibility(difference, false);
    }
    let mut vectors: Vec<Vec<Level>> = (possible.iter())
        .flat_map(|equation| solver.solve(equation).unwrap_or_default())
        .collect();
    let is_carried = |levels: &Vec<Level>| levels.iter().any(|it| it.direction != Direction::Same);
    vectors.retain(|levels| first.inst != second.inst || is_carried(levels));
    vectors.sort();
    vectors.dedup();

    let telling = trials
        .iter()
        .rfind(|trial| trial.result != Outcome::Undecided);
    let test = (telling.or(trials.last())).map_or(Test::ZeroVariable, |trial| trial.test);
    match vectors.is_empty() {
        true => Verdict::Independent(test),
        false => Verdict::Dependent(test, vectors),
    }
}

/// Whatever divides all the strides must divide the constant too.
fn passes_gcd(equation: &Equation) -> bool {
    let constant = equation.constant.constant_part();
    constant.checked_rem(equation.gcd()).unwrap_or(constant) == 0
}

struct Solver<'a, 'b> {
    evolution: &'a Evolution<'b>,
    /// The accesses can meet only if this block runs.
    at: Block,
    trials: &'a mut Vec<Trial>,
}

impl Solver<'_, '_> {
    /// `None` if there is no solution.
    fn solve(&mut self, equation: &Equation) -> Option<Vec<Vec<Level>>> {
        let depth = equation.counters.iter().filter(|it| it.is_shared).count();
        let mut distances = vec![None; depth];
        let mut undecided = Vec::new();
        for subscript in equation.subscripts(self.evolution, self.at) {
            let is_possible = passes_gcd(&subscript) && !self.is_never_zero(&subscript);
            self.divisibility(&subscript, is_possible).then_some(())?;
            match self.single_variable(&subscript) {
                Some((level, distance)) => {
                    let is_possible = *distances[level].get_or_insert(distance) == distance
                        && !self.is_beyond_last(&subscript, level, distance.abs());
                    let result = match is_possible {
                        true => Outcome::Distance(level, distance),
                        false => Outcome::NoSolution,
                    };
                    self.record(Test::SingleVariable, &subscript, result);
                    is_possible.then_some(())?;
                }
                None => undecided.extend(subscript.has_counters().then_some(subscript)),
            }
        }
        Some(self.directions(equation, &undecided, &distances))
    }

    fn divisibility(&mut self, equation: &Equation, is_possible: bool) -> bool {
        let test = if equation.has_counters() {
            Test::Gcd
        } else {
            Test::ZeroVariable
        };
        let result = if is_possible {
            Outcome::Undecided
        } else {
            Outcome::NoSolution
        };
        self.record(test, equation, result);
        is_possible
    }

    fn is_never_zero(&self, equation: &Equation) -> bool {
        !equation.has_counters() && !self.passes_banerjee(equation, &[])
    }

    /// `a * i - a * j + c = 0` says that j is `c / a` iterations after i.
    fn single_variable(&self, equation: &Equation) -> Option<(usize, i128)> {
        let mut present = equation
            .counters
            .iter()
            .enumerate()
            .filter(|(_, it)| !it.is_absent());
        let (level, counter) = present.next().filter(|_| present.next().is_none())?;
        if counter.first != counter.second {
            return None;
        }
        let distance = match counter.first.as_constant() {
            Some(stride) => equation.constant.as_constant()? / stride,
            None => {
                (equation.constant.is_zero() && self.is_positive(&counter.first)).then_some(0)?
            }
        };
        Some((level, distance))
    }

    fn is_beyond_last(&self, equation: &Equation, level: usize, iterations: i128) -> bool {
        let last = equation.counters[level].last.as_ref();
        last.is_some_and(|last| self.is_positive(&Expr::from(iterations).minus(last)))
    }

    /// Tries the three directions in one loop after another, and keeps what Banerjee's test allows.
    fn directions(
        &mut self,
        whole: &Equation,
        subscripts: &[Equation],
        distances: &[Option<i128>],
    ) -> Vec<Vec<Level>> {
        let directions = |levels: &Vec<Level>| Vec::from_iter(levels.iter().map(|it| it.direction));
        let mut vectors = vec![Vec::new()];
        for (level, distance) in distances.iter().enumerate() {
            let unknown = |direction| Level {
                direction,
                distance: None,
            };
            let choices = match distance {
                Some(distance) => vec![Level::at(*distance)],
                None if self.is_beyond_last(whole, level, 1) => vec![Level::at(0)],
                None => vec![
                    unknown(Direction::Earlier),
                    Level::at(0),
                    unknown(Direction::Later),
                ],
            };
            let longer = |outer: &Vec<Level>| {
                Vec::from_iter(choices.iter().map(|&next| [&outer[..], &[next]].concat()))
            };
            vectors = vectors.iter().flat_map(longer).collect();
            vectors.retain(|levels| {
                (subscripts.iter()).all(|it| self.passes_banerjee(it, &directions(levels)))
            });
        }
        for subscript in subscripts {
            let result = match vectors.is_empty() {
                true => Outcome::NoSolution,
                false => Outcome::Directions(vectors.iter().map(directions).collect()),
            };
            self.record(Test::Banerjee, subscript, result);
        }
        vectors
    }

    /// Whether 0 may lie between the least and the greatest value of the left side.
    fn passes_banerjee(&self, equation: &Equation, directions: &[Direction]) -> bool {
        [1, -1].into_iter().all(|sign| {
            let greatest = equation.greatest(sign, directions);
            greatest.is_none_or(|greatest| !self.is_positive(&greatest.scaled(-1)))
        })
    }

    fn is_positive(&self, expr: &Expr) -> bool {
        self.evolution.is_at_most(&1.into(), expr, self.at)
    }

    fn record(&mut self, test: Test, equation: &Equation, result: Outcome) {
        self.trials.push(Trial {
            test,
            equation: equation.clone(),
            result,
        });
    }
}
