//! Dependences: which iterations of a loop nest may touch the same memory.
//!
//! ```text
//! for (i ...) for (j ...) a[i][j] = a[i - 1][j + 1];      distance (1, -1), direction (<, >)
//! ```
//!
//! Two accesses meet if their addresses are equal. That is one equation in the iterations of both.
//! [`equation`] cuts it into one for each subscript, and [`solver`] looks for reasons why those have
//! no solution. What no test rules out is taken to happen.

mod equation;
mod solver;

pub use equation::Equation;

use super::address::fixed_size;
use super::alias::{Aliases, Location};
use super::evolution::{Atom, Evolution, Expr};
use super::loops::Loop;
use crate::ir::*;

/// Each loop around both accesses can triple the number of vectors.
const DEEPEST_NEST: usize = 5;

/// A plain load or store, with the formula of its address.
#[derive(Clone)]
pub struct Reference {
    pub inst: Inst,
    pub block: Block,
    pub is_store: bool,
    /// In bytes.
    pub size: i128,
    pub address: Expr,
}

/// How the iteration of one access compares with that of another, in one loop.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, strum::Display)]
pub enum Direction {
    #[strum(serialize = "<")]
    Earlier,
    #[strum(serialize = "=")]
    Same,
    #[strum(serialize = ">")]
    Later,
}

/// One loop's entry in a dependence vector.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub struct Level {
    pub direction: Direction,
    /// The second access's iteration less the first's, if that is always the same.
    pub distance: Option<i128>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, strum::IntoStaticStr)]
pub enum Test {
    #[strum(serialize = "alias analysis")]
    Objects,
    /// The subscript has no counter in it.
    #[strum(serialize = "the zero-variable test")]
    ZeroVariable,
    #[strum(serialize = "the GCD test")]
    Gcd,
    #[strum(serialize = "the single-variable test")]
    SingleVariable,
    #[strum(serialize = "Banerjee's test")]
    Banerjee,
}

/// Why no test applies.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Doubt {
    /// They count from different pointers, which may point into the same object.
    MayAlias,
    /// The address of this access is not a sum of counters times invariant strides.
    NotAffine(Inst),
    TooComplex,
}

#[derive(Clone, Debug, PartialEq)]
pub enum Verdict {
    Independent(Test),
    /// Each vector has a level for each loop around both accesses, the outermost first.
    Dependent(Test, Vec<Vec<Level>>),
    Unknown(Doubt),
}

/// What one test made of one equation.
#[derive(Clone)]
pub struct Trial {
    pub test: Test,
    pub equation: Equation,
    pub result: Outcome,
}

#[derive(Clone, Debug, PartialEq)]
pub enum Outcome {
    NoSolution,
    Undecided,
    /// In the loop at this level, the two iterations are this far apart.
    Distance(usize, i128),
    /// Only these directions are left.
    Directions(Vec<Vec<Direction>>),
}

/// All that is known of two accesses. The first does not come after the second in the loop's body.
#[derive(Clone)]
pub struct Finding {
    pub first: Reference,
    pub second: Reference,
    /// The headers of the loops around both, the outermost first.
    pub loops: Vec<Block>,
    pub verdict: Verdict,
    /// In the order in which they were made.
    pub trials: Vec<Trial>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, strum::IntoStaticStr)]
#[strum(serialize_all = "lowercase")]
pub enum Kind {
    /// A write, and then a read.
    Flow,
    /// A read, and then a write.
    Anti,
    Output,
}

/// The sink must run after the source. So the first direction that is not `=` is `<`.
#[derive(Clone, Debug, PartialEq)]
pub struct Dependence {
    pub source: Inst,
    pub sink: Inst,
    pub kind: Kind,
    pub levels: Vec<Level>,
}

impl Reference {
    pub fn of(evolution: &Evolution, inst: Inst) -> Option<Self> {
        let function = evolution.body();
        let access = LoadOrStore::of(&function, inst).filter(|access| !access.is_volatile)?;
        let block = function.block_of(inst);
        Some(Self {
            inst,
            block,
            is_store: matches!(function.op(inst), Op::Store(_)),
            size: fixed_size(function.pool(), access.ty)?.into(),
            address: evolution.modular(access.address, block),
        })
    }

    /// The address in the first iteration of these loops, and what an iteration of each adds to it.
    pub fn strides<'a>(&self, loops: impl IntoIterator<Item = &'a Loop>) -> (Expr, Vec<Expr>) {
        let (mut start, mut strides) = (self.address.clone(), Vec::new());
        for current in loops {
            let (rest, stride) = start.split(&Atom::Iteration(current.header, 1));
            strides.push(stride);
            start = rest;
        }
        (start, strides)
    }
}

/// Tests the accesses of one nest, within one run of its outermost loop.
pub struct Tester<'a, 'b> {
    pub evolution: &'a Evolution<'b>,
    pub aliases: &'a Aliases,
    pub nest: &'a Loop,
}

impl Tester<'_, '_> {
    /// In the order of the loop's body.
    pub fn references(&self) -> Vec<Reference> {
        let function = self.evolution.body();
        let insts = self.nest.insts(&function);
        insts
            .filter_map(|inst| Reference::of(self.evolution, inst))
            .collect()
    }

    /// Tests each pair of which at least one writes. A store is also paired with itself.
    pub fn test_all(&self, references: &[Reference]) -> impl Iterator<Item = Finding> {
        let pairs = references
            .iter()
            .enumerate()
            .flat_map(move |(place, first)| {
                references[place..]
                    .iter()
                    .map(move |second| (first, second))
            });
        (pairs.filter(|(first, second)| first.is_store || second.is_store))
            .map(|(first, second)| self.test(first, second))
    }

    pub fn test(&self, first: &Reference, second: &Reference) -> Finding {
        let shared = self
            .loops_around(first)
            .filter(|it| it.contains(second.block));
        let mut loops: Vec<Block> = shared.map(|it| it.header).collect();
        loops.reverse();
        let mut trials = Vec::new();
        let verdict = match self.equation(first, second) {
            _ if self.are_different_objects(first, second) => Verdict::Independent(Test::Objects),
            _ if loops.len() > DEEPEST_NEST => Verdict::Unknown(Doubt::TooComplex),
            Ok(equation) => solver::decide(self.evolution, [first, second], &equation, &mut trials),
            Err(doubt) => Verdict::Unknown(doubt),
        };
        Finding {
            first: first.clone(),
            second: second.clone(),
            loops,
            verdict,
            trials,
        }
    }

    /// The innermost first.
    fn loops_around(&self, reference: &Reference) -> impl Iterator<Item = &Loop> {
        let around = self.evolution.loops_around(reference.block);
        around.take_while(|each| self.nest.contains(each.header))
    }

    /// Offsets say nothing here, since alias analysis takes both to be from the same iteration.
    fn are_different_objects(&self, first: &Reference, second: &Reference) -> bool {
        let function = self.evolution.body();
        let anywhere = |reference: &Reference| Location::anywhere_around(&function, reference.inst);
        (anywhere(first).zip(anywhere(second)))
            .is_some_and(|(one, other)| !self.aliases.may_overlap(function.module, &one, &other))
    }
}

impl Finding {
    /// Each vector, turned so that it leads from the access that runs first to the other.
    pub fn dependences(&self) -> Vec<Dependence> {
        let Verdict::Dependent(_, vectors) = &self.verdict else {
            return Vec::new();
        };
        let mut dependences = Vec::new();
        for levels in vectors {
            let leading = levels.iter().find(|it| it.direction != Direction::Same);
            let (source, sink, levels) = match leading.map(|it| it.direction) {
                Some(Direction::Later) => (
                    &self.second,
                    &self.first,
                    levels.iter().map(Level::reversed).collect(),
                ),
                _ => (&self.first, &self.second, levels.clone()),
            };
            let dependence = Dependence {
                source: source.inst,
                sink: sink.inst,
                kind: match (source.is_store, sink.is_store) {
                    (true, true) => Kind::Output,
                    (true, false) => Kind::Flow,
                    (false, _) => Kind::Anti,
                },
                levels,
            };
            if !dependences.contains(&dependence) {
                dependences.push(dependence);
            }
        }
        dependences
    }
}

impl Dependence {
    /// As the books write it, with a distance wherever there is one: `(1, >)`.
    pub fn vector(&self) -> String {
        let entry = |level: &Level| match level.distance {
            Some(distance) => distance.to_string(),
            None => level.direction.to_string(),
        };
        let entries: Vec<String> = self.levels.iter().map(entry).collect();
        format!("({})", entries.join(", "))
    }
}

impl Level {
    fn at(distance: i128) -> Self {
        let direction = match distance {
            1.. => Direction::Earlier,
            0 => Direction::Same,
            _ => Direction::Later,
        };
        Self {
            direction,
            distance: Some(distance),
        }
    }

    fn reversed(&self) -> Self {
        Self {
            direction: match self.direction {
                Direction::Earlier => Direction::Later,
                Direction::Same => Direction::Same,
                Direction::Later => Direction::Earlier,
            },
            distance: self.distance.map(|distance| -distance),
        }
    }
}
