//! Passes against functions: where the size changed, and where the executed instructions did.

use std::cmp::Reverse;

use cranelift_entity::SecondaryMap;
use serde::{Deserialize, Serialize};

use super::{Point, Snapshot, filter};
use crate::history::Run;
use crate::ir::Global;
use crate::journal::Position;

/// More columns than this cannot be read.
const MOST_FUNCTIONS: usize = 40;

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
#[non_exhaustive]
pub enum Measure {
    /// The instructions that a function has.
    #[default]
    Size,
    /// The instructions that it executes on the plan's input, without those of its callees.
    Executed,
}

#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct Overview {
    /// The functions that changed, those that changed most first.
    pub functions: Vec<Column>,
    /// How many more changed.
    pub left_off: u32,
    /// The passes that changed something.
    pub passes: Vec<PassRow>,
    /// Over the whole module: in the input, and at the end.
    pub totals: [u64; 2],
}

#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct Column {
    /// With its `@`.
    pub name: String,
    /// In the input, and at the end.
    pub amounts: [u64; 2],
}

#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct PassRow {
    pub point: Point,
    pub pass: String,
    /// Over the whole module.
    pub growth: i64,
    /// For each column: the growth, and the pass's first step in that function, or else the pass.
    pub cells: Vec<(i64, Point)>,
}

#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[non_exhaustive]
pub enum NoOverview {
    /// Ask again, and the program runs on. It has been run after this many passes.
    Counting(u32),
    /// The program does not run to its end after this pass, or with `None` in the input.
    NoCounts(Option<String>),
}

type Amounts = SecondaryMap<Global, u64>;

/// To count what is executed, this runs the program for about `slice` more instructions.
pub fn of(snapshot: Snapshot, measure: Measure, slice: u64) -> Result<Overview, NoOverview> {
    let history = snapshot.history;
    let ends = history.runs().map(|run| run.end);
    let positions: Vec<Position> = [Position::default()].into_iter().chain(ends).collect();
    let amounts = match measure {
        Measure::Size => sizes(snapshot, &positions),
        Measure::Executed => executed(snapshot, &positions, slice)?,
    };
    let changed = most_changed_first(snapshot, &amounts);
    let shown = &changed[..changed.len().min(MOST_FUNCTIONS)];
    let ends = [&amounts[0], &amounts[amounts.len() - 1]];
    let column = |&global: &Global| Column {
        name: snapshot.module().spell(global),
        amounts: ends.map(|it| it[global]),
    };
    let functions: Vec<Column> = shown.iter().map(column).collect();
    let mut passes = Vec::new();
    for ((run, pass), pair) in history.runs().zip(0..).zip(amounts.windows(2)) {
        let growth = |global: Global| pair[1][global] as i64 - pair[0][global] as i64;
        let cell = |(&global, column): (&Global, &Column)| match growth(global) {
            0 => (0, Point::at_pass(pass)),
            growth => (growth, first_step_in(snapshot, (run, pass), &column.name)),
        };
        if changed.iter().any(|&it| growth(it) != 0) {
            passes.push(PassRow {
                point: Point::at_pass(pass),
                pass: run.action.title(),
                growth: changed.iter().map(|&it| growth(it)).sum(),
                cells: shown.iter().zip(&functions).map(cell).collect(),
            });
        }
    }
    Ok(Overview {
        functions,
        left_off: (changed.len() - shown.len()) as u32,
        passes,
        totals: ends.map(|it| it.values().sum()),
    })
}

fn sizes(snapshot: Snapshot, positions: &[Position]) -> Vec<Amounts> {
    let mut copy = snapshot.history.recorder().cursor.clone();
    let sizes_at = |&position: &Position| {
        copy.seek(snapshot.history.journal(), position);
        let functions = copy.state().module.functions();
        functions
            .map(|(global, it)| (global, it.size().into()))
            .collect()
    };
    positions.iter().map(sizes_at).collect()
}

fn executed(
    snapshot: Snapshot,
    positions: &[Position],
    slice: u64,
) -> Result<Vec<Amounts>, NoOverview> {
    let mut observer = snapshot.memo.observer.borrow_mut();
    let mut session = observer.session(snapshot.history, slice);
    let executed_at = |(&position, passes): (&Position, u32)| {
        let run = session
            .count(position)
            .map_err(|_| NoOverview::Counting(passes))?;
        let last_pass = || Some(snapshot.history.run(passes.checked_sub(1)?).action.title());
        run.executed()
            .ok_or_else(|| NoOverview::NoCounts(last_pass()))?;
        Ok(run.executed_in.iter().copied().collect())
    };
    positions.iter().zip(0..).map(executed_at).collect()
}

fn most_changed_first(snapshot: Snapshot, amounts: &[Amounts]) -> Vec<Global> {
    let change = |global: Global| -> u64 {
        let pairs = amounts.windows(2);
        pairs
            .map(|pair| pair[0][global].abs_diff(pair[1][global]))
            .sum()
    };
    let all = amounts.iter().max_by_key(|it| it.keys().count());
    let mut changed: Vec<Global> = all.iter().flat_map(|it| it.keys()).collect();
    changed.retain(|&it| change(it) > 0);
    changed.sort_by_cached_key(|&it| (Reverse(change(it)), snapshot.module().spell(it)));
    changed
}

fn first_step_in(snapshot: Snapshot, (run, pass): (&Run, u32), function: &str) -> Point {
    let mut steps = run.log.top_level.iter();
    let found = steps.find(|&&it| {
        run.step(it).length() > 0 && filter::is_about(snapshot, run.step(it), function)
    });
    found.map_or(Point::at_pass(pass), |&step| Point::at_step(pass, step))
}
