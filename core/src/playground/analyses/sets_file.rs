//! The sets of a dataflow problem as JSON, for answer keys.

use std::collections::BTreeMap;

use serde::Serialize;

use super::Subject;
use super::dataflow::Flow;
use crate::analysis::dataflow::{Direction, Fact, Meet, Problem, Solver};
use crate::ir::Block;
use crate::playground::Diagnostic;
use crate::playground::graphs::Detail;
use crate::text::view;

const VERSION: u32 = 1;

type Set<'a> = Vec<&'a str>;

#[derive(Serialize)]
struct File<'a> {
    version: u32,
    analysis: &'a str,
    function: String,
    direction: &'a str,
    meet: &'a str,
    facts: &'a [String],
    /// At the fixed point.
    blocks: Vec<BlockSets<'a>>,
    /// After each round, the blocks in the order in which it visits them.
    rounds: Vec<Vec<Visit<'a>>>,
}

#[derive(Serialize)]
struct Visit<'a> {
    block: String,
    r#in: Set<'a>,
    out: Set<'a>,
}

#[derive(Serialize)]
struct BlockSets<'a> {
    #[serde(flatten)]
    visit: Visit<'a>,
    r#gen: Set<'a>,
    kill: Set<'a>,
    /// `earliest` or `latest`, if the problem has one of them.
    #[serde(flatten)]
    given: BTreeMap<&'a str, Set<'a>>,
    #[serde(skip_serializing_if = "Vec::is_empty")]
    instructions: Vec<InstructionSets<'a>>,
}

#[derive(Serialize)]
struct InstructionSets<'a> {
    text: String,
    r#in: Set<'a>,
    out: Set<'a>,
    r#gen: Set<'a>,
    kill: Set<'a>,
}

impl Flow {
    pub fn sets_as_json(&self, subject: Subject) -> Result<String, Diagnostic> {
        let problem = &self.problem(subject)?;
        let writer = Writer { subject, problem };
        let mut solver = Solver::new(problem, subject.function());
        let mut rounds = Vec::new();
        let mut changed = true;
        while changed {
            changed = solver.round();
            let visits = solver
                .order()
                .iter()
                .filter_map(|&it| writer.visit(&solver, it));
            rounds.push(visits.collect());
        }
        let blocks = subject
            .function()
            .blocks()
            .filter_map(|it| writer.block(&solver, it));
        let file = File {
            version: VERSION,
            analysis: self.title,
            function: subject.name(),
            direction: match problem.direction {
                Direction::Forward => "forward",
                Direction::Backward => "backward",
            },
            meet: match problem.meet {
                Meet::Union => "union",
                Meet::Intersection => "intersection",
            },
            facts: &problem.facts,
            blocks: blocks.collect(),
            rounds,
        };
        Ok(serde_json::to_string(&file).expect("strings and lists always serialize") + "\n")
    }
}

struct Writer<'a> {
    subject: Subject<'a>,
    problem: &'a Problem,
}

impl<'a> Writer<'a> {
    fn set(&self, facts: impl Iterator<Item = Fact>) -> Set<'a> {
        facts.map(|fact| &*self.problem.facts[fact]).collect()
    }

    fn visit(&self, solver: &Solver, block: Block) -> Option<Visit<'a>> {
        let [r#in, out] = solver.in_and_out(block)?.map(|set| self.set(set.ones()));
        let block = self.subject.function().spell(block);
        Some(Visit { block, r#in, out })
    }

    fn block(&self, solver: &Solver, block: Block) -> Option<BlockSets<'a>> {
        let sets = solver.sets(block)?;
        Some(BlockSets {
            visit: self.visit(solver, block)?,
            r#gen: self.set(sets.generated.ones()),
            kill: self.set(sets.killed.ones()),
            given: (self.problem.given.iter())
                .map(|(name, given)| (*name, self.set(given[block].ones())))
                .collect(),
            instructions: match self.subject.detail {
                Detail::Auto | Detail::Names => Vec::new(),
                _ => self.instructions(solver, block),
            },
        })
    }

    fn instructions(&self, solver: &Solver, block: Block) -> Vec<InstructionSets<'a>> {
        let function = self.subject.function();
        let points = solver.at_each_point(block);
        let insts = function.insts(block).zip(points.windows(2));
        let insts = insts.map(|(inst, around)| InstructionSets {
            text: view::inst(self.subject.module, function, inst),
            r#in: self.set(around[0].ones()),
            out: self.set(around[1].ones()),
            r#gen: self.set(self.problem.effects[inst].generates.iter().copied()),
            kill: self.set(self.problem.effects[inst].kills()),
        });
        insts.collect()
    }
}
