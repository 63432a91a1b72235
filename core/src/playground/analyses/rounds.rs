//! An analysis that goes by rounds as the table that one fills in on paper: a row for each block, and
//! columns for each round.
//!
//! The table names its own sets, so it fits an analysis with any number of them.

use serde::{Deserialize, Serialize};

use super::Subject;
use super::dataflow::Flow;
use super::sentence::set_tokens;
use crate::analysis::dataflow::{FactSet, Solver};
use crate::playground::graphs::{self, GraphKind, GraphQuery};
use crate::playground::{Diagnostic, Snapshot, Token};

const MOST_ROWS: usize = 150;
const MOST_ROUNDS: usize = 20;

#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct RoundTable {
    /// The names of the sets that are known from the start, and of those that each round computes.
    pub given: Vec<String>,
    pub computed: Vec<String>,
    /// In the order in which a round visits them.
    pub rows: Vec<RoundRow>,
}

#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct RoundRow {
    /// With its `%`.
    pub block: String,
    pub given: Vec<SetCell>,
    /// The computed sets after each round. The first are those that the analysis starts with.
    pub rounds: Vec<Vec<SetCell>>,
}

#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct SetCell {
    /// The members that are new are marked.
    pub set: Vec<Token>,
    pub has_changed: bool,
}

/// All rounds, whatever stage the query names. Fails as drawing the graph would, if the analysis has
/// no rounds, or if the table would be too large to read.
pub fn rounds(snapshot: Snapshot, query: &GraphQuery) -> Result<RoundTable, Diagnostic> {
    crate::rare::require()?;
    if query.kind == GraphKind::Own {
        return super::own::table(snapshot, query);
    }
    let flow =
        Flow::of(query.kind).ok_or_else(|| Diagnostic::error("this analysis has no rounds"))?;
    let subject = graphs::valid_subject(snapshot, query)?;
    flow.on_its_graph(subject, |subject| table(flow, subject))
}

fn table(flow: &Flow, subject: Subject) -> Result<RoundTable, Diagnostic> {
    let problem = flow.problem(subject)?;
    let mut solver = Solver::new(&problem, subject.function());
    let (blocks, count) = (solver.order().to_vec(), solver.round_count() as usize);
    require_room(&subject.name(), blocks.len(), count)?;
    let cell = |(now, before): (&FactSet, &FactSet)| SetCell {
        set: set_tokens(&problem, now, Some(before)),
        has_changed: now != before,
    };
    let row = |&block| {
        let given = solver
            .sets(block)
            .into_iter()
            .flat_map(|it| [&it.generated, &it.killed])
            .chain(problem.given.iter().map(|(_, given)| &given[block]));
        RoundRow {
            block: subject.function().spell(block),
            given: given.map(|set| cell((set, set))).collect(),
            rounds: Vec::new(),
        }
    };
    let mut rows: Vec<RoundRow> = blocks.iter().map(row).collect();
    for round in 0..=count {
        let earlier = solver.clone();
        if round > 0 {
            solver.round();
        }
        for (row, &block) in rows.iter_mut().zip(&blocks) {
            let [now, before] =
                [&solver, &earlier].map(|it| it.in_and_out(block).into_iter().flatten());
            row.rounds.push(now.zip(before).map(cell).collect());
        }
    }
    let given = ["gen", "kill"]
        .into_iter()
        .chain(problem.given.iter().map(|given| given.0));
    Ok(RoundTable {
        given: given.map(str::to_owned).collect(),
        computed: ["in", "out"].map(str::to_owned).into(),
        rows,
    })
}

pub(super) fn require_room(function: &str, blocks: usize, rounds: usize) -> Result<(), Diagnostic> {
    if blocks > MOST_ROWS || rounds > MOST_ROUNDS {
        return Err(Diagnostic::error(format!(
            "{function} takes {rounds} rounds over {blocks} blocks, and a table has room for {MOST_ROUNDS} over {MOST_ROWS}; the JSON file has them all"
        )));
    }
    Ok(())
}
