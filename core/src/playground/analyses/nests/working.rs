//! The working for one pair of accesses: their addresses, and what each test makes of its equation.

use super::{Nests, access, vectors};
use crate::analysis::dependence::{
    Direction, Doubt, Equation, Finding, Outcome, Reference, Test, Trial, Verdict,
};
use crate::analysis::evolution::{Evolution, Expr};
use crate::playground::Token;
use crate::playground::analyses::Sentence;
use crate::playground::analyses::sentence::remark;

/// More vectors of one kind than this are only counted.
const MOST_VECTORS: usize = 5;

pub struct Working<'a> {
    pub nests: &'a Nests<'a>,
    pub evolution: &'a Evolution<'a>,
    pub finding: &'a Finding,
}

impl Working<'_> {
    pub fn access(&self, reference: &Reference) -> Vec<Token> {
        let nests = self.nests;
        access(nests.snapshot, nests.global, nests.body, reference.inst)
    }

    /// The two addresses, and then a line for each of the first `tests`.
    pub fn lines(&self, tests: usize) -> Vec<Vec<Token>> {
        let address = |reference: &Reference| {
            let name = super::spell(self.nests.body, self.nests.body.address(reference.inst));
            let formula = self.evolution.show(&reference.address);
            self.nests.code(&match formula == name {
                true => name,
                false => format!("{name} = {formula}"),
            })
        };
        let mut lines = vec![address(&self.finding.first), address(&self.finding.second)];
        lines.dedup();
        for trial in &self.finding.trials[..tests] {
            let line = Sentence(vec![remark(format!("{}: ", short_name(trial.test)))]);
            let line = line.tokens(self.equation(&trial.equation));
            lines.push(line.words(&format!("  ⇒ {}", result(trial))).0);
        }
        lines
    }

    /// A line for each dependence, and the test that decided.
    pub fn verdict(&self) -> Vec<String> {
        let test = match self.finding.verdict {
            Verdict::Independent(test) => {
                return vec![format!("independent, by {}", <&str>::from(test))];
            }
            Verdict::Unknown(Doubt::MayAlias) => {
                return vec!["unknown: the pointers may alias".to_owned()];
            }
            Verdict::Unknown(Doubt::NotAffine(_)) => {
                return vec!["unknown: an address is not affine".to_owned()];
            }
            Verdict::Unknown(Doubt::TooComplex) => {
                return vec!["unknown: too many cases".to_owned()];
            }
            Verdict::Dependent(test, _) => test,
        };
        let dependences = self.finding.dependences();
        let (first, second) = (&self.finding.first, &self.finding.second);
        let mut lines = Vec::new();
        for is_from_first in [true, false] {
            let alike = || {
                dependences
                    .iter()
                    .filter(|it| (it.source == first.inst) == is_from_first)
            };
            let Some(kind) = alike().next().map(|it| <&str>::from(it.kind)) else {
                continue;
            };
            // Between a load and a store, the kind says which comes first.
            let way = match (first.is_store && second.is_store, is_from_first) {
                (true, false) => " from the second",
                _ => "",
            };
            let line = |vector: &vectors::Starred| {
                let distance = vectors::distances(vector).map(|it| format!(", distance {it}"));
                let direction = vectors::directions(vector);
                format!("{kind}{way} {direction}{}", distance.unwrap_or_default())
            };
            let merged = vectors::merged(alike().map(|it| it.levels.clone()));
            lines.extend(shortened(merged.iter().map(line).collect()));
        }
        lines.push(format!("by {}", <&str>::from(test)));
        lines
    }

    /// What happens when `tests` of the tests have been made.
    pub fn explain(&self, tests: usize) -> Sentence {
        let Some(last) = tests.checked_sub(1) else {
            return self.explain_start();
        };
        let trial = &self.finding.trials[last];
        let (equation, sentence) = (&trial.equation, Sentence::default());
        let (divisor, constant) = (equation.gcd(), equation.constant.constant_part().abs());
        let sentence = match (trial.test, &trial.result) {
            (Test::Gcd, Outcome::NoSolution) => sentence.words(&format!(
                "The GCD test: {divisor} divides every coefficient, but not the constant {constant}. So the equation has no solution in whole numbers."
            )),
            (Test::Gcd, _) => sentence.words(&format!(
                "The GCD test: the coefficients' greatest common divisor, {divisor}, divides the constant {constant}. So there may be a solution."
            )),
            (_, &Outcome::Distance(level, distance)) => {
                let header = self.nests.body.spell(equation.counters[level].header);
                sentence.words("The single-variable test: only ").name(&header).words(&format!(
                    " moves this subscript, and at one pace on both sides. So the two iterations are always {} apart.",
                    distance.abs()
                ))
            }
            (Test::SingleVariable, _) => sentence.words(
                "The single-variable test: the iterations would be further apart than the loop is long, or than another subscript allows.",
            ),
            (Test::Banerjee, result) => self.explain_banerjee(equation, result),
            (_, Outcome::NoSolution) => sentence.words(
                "The zero-variable test: no loop moves this subscript, and its two sides differ.",
            ),
            _ => sentence.words(
                "The zero-variable test: no loop moves this subscript, and its two sides can be equal. That rules out no direction.",
            ),
        };
        sentence.words(match self.finding.verdict {
            _ if tests < self.finding.trials.len() => "",
            Verdict::Independent(_) if trial.result != Outcome::NoSolution => {
                " No two different iterations meet, so there is no dependence."
            }
            Verdict::Independent(_) => " The accesses are independent.",
            _ => " What is left is taken to be a dependence.",
        })
    }

    fn explain_start(&self) -> Sentence {
        let (finding, sentence) = (self.finding, Sentence::default());
        match (&finding.verdict, finding.trials.first()) {
            (Verdict::Unknown(Doubt::MayAlias), _) => sentence.words(
                "The addresses count from different pointers, which may point into the same object. So any two iterations may meet. restrict would rule that out.",
            ),
            (&Verdict::Unknown(Doubt::NotAffine(inst)), _) => {
                let blamed = if inst == finding.first.inst { &finding.first } else { &finding.second };
                sentence.words("The address of ").tokens(self.access(blamed)).words(
                    " is not affine: it is no sum of counters times fixed strides. So no test applies, and any two iterations may meet.",
                )
            }
            (Verdict::Unknown(Doubt::TooComplex), _) => sentence.words(
                "The nest is too deep, or the accesses can overlap in too many ways. So any two iterations may meet.",
            ),
            (_, None) => sentence.words(
                "Alias analysis shows that the two are in different objects, so they need no equation.",
            ),
            (_, Some(trial)) => {
                let mut sentence = sentence.words(
                    "Can the first address in iteration k equal the second in iteration k′? Each subscript gives an equation",
                );
                for (level, counter) in trial.equation.counters.iter().enumerate() {
                    sentence = sentence.words(if level == 0 { ", where " } else { ", " });
                    sentence = sentence.words(&format!("{} counts ", counter_name(level)));
                    sentence = sentence.name(&self.nests.body.spell(counter.header));
                }
                sentence.words(".")
            }
        }
    }

    fn explain_banerjee(&self, equation: &Equation, result: &Outcome) -> Sentence {
        let mut sentence =
            Sentence::default().words("Banerjee's test bounds the left side minus the right");
        if let [Some(least), Some(greatest)] = [-1, 1].map(|sign| equation.greatest(sign, &[])) {
            let show = |bound: &Expr| self.nests.formula(self.evolution, bound);
            sentence = sentence
                .words(", here from ")
                .tokens(show(&least.scaled(-1)));
            sentence = sentence.words(" to ").tokens(show(&greatest));
        }
        sentence.words(match result {
            Outcome::NoSolution => ". In no direction does 0 lie between the bounds.",
            _ => ". It does so for each direction, and keeps those in which 0 may lie between the bounds.",
        })
    }

    /// The first access's side, and the second's: `2k₁ + 1 = k₁′`.
    fn equation(&self, equation: &Equation) -> Vec<Token> {
        let counters = || equation.counters.iter().enumerate();
        let first = counters().map(|(level, it)| (&it.first, counter_name(level)));
        let second = counters().map(|(level, it)| (&it.second, counter_name(level) + "′"));
        let left = self.side(first.chain([(&equation.constant, String::new())]));
        left.words(" = ").tokens(self.side(second).0).0
    }

    fn side<'e>(&self, terms: impl Iterator<Item = (&'e Expr, String)>) -> Sentence {
        let mut side = Sentence::default();
        for (factor, variable) in terms.filter(|(factor, _)| !factor.is_zero()) {
            let number = factor.as_constant();
            let sign = match (side.0.is_empty(), number.is_some_and(|it| it < 0)) {
                (true, true) => "-",
                (true, false) => "",
                (false, true) => " - ",
                (false, false) => " + ",
            };
            side = side.words(sign);
            side = match number.map(i128::unsigned_abs) {
                Some(1) if !variable.is_empty() => side,
                Some(size) => side.words(&size.to_string()),
                None => side
                    .words("(")
                    .tokens(self.nests.formula(self.evolution, factor))
                    .words(")"),
            };
            side = side.words(&variable);
        }
        if side.0.is_empty() {
            side.words("0")
        } else {
            side
        }
    }
}

fn result(trial: &Trial) -> String {
    match &trial.result {
        Outcome::NoSolution => "no solution".to_owned(),
        Outcome::Undecided => "undecided".to_owned(),
        Outcome::Distance(level, distance) => {
            format!("{0}′ - {0} = {distance}", counter_name(*level))
        }
        Outcome::Directions(left) => {
            let levels =
                |it: &Vec<Direction>| it.iter().copied().map(vectors::any_distance).collect();
            let merged = vectors::merged(left.iter().map(levels));
            shortened(merged.iter().map(vectors::directions).collect()).join(" ")
        }
    }
}

fn shortened(mut vectors: Vec<String>) -> Vec<String> {
    if let more @ 2.. = vectors.len().saturating_sub(MOST_VECTORS) {
        vectors.truncate(MOST_VECTORS);
        vectors.push(format!("and {more} more"));
    }
    vectors
}

fn short_name(test: Test) -> &'static str {
    let name = <&str>::from(test).trim_start_matches("the ");
    name.trim_end_matches(" test").trim_end_matches("'s")
}

/// `k₁` for the outermost loop.
fn counter_name(level: usize) -> String {
    let lowered = |digit: char| char::from_u32('₀' as u32 + digit.to_digit(10)?);
    let number: String = (level + 1)
        .to_string()
        .chars()
        .filter_map(lowered)
        .collect();
    format!("k{number}")
}
