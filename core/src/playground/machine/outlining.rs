//! What the Outliner view shows: the candidates of the outliner's run, and their occurrences.

use serde::{Deserialize, Serialize};

use super::lines::{AssemblyLine, Scribe, spell};
use super::{OUTLINER, Syntax};
use crate::history::Run;
use crate::machine::{MachineInst, Owner, needs_code, outlined_name};
use crate::passes::machine::outline::candidate::{Candidate, Site};
use crate::passes::machine::outline::legality::Obstacle;
use crate::passes::machine::outline::{BYTES_AFTER, BYTES_BEFORE, Survey, remarks};
use crate::playground::catalog;
use crate::playground::warnings;
use crate::playground::{Diagnostic, LineChange, Outcome, Point, Snapshot};

/// How many candidates are given at a time.
pub const CANDIDATES_ON_A_PAGE: u32 = 40;
const MOST_OCCURRENCES: usize = 24;

/// One run of the outliner.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct Outlining {
    /// The module's code. It may shrink by more than the candidates save, as branches get shorter.
    pub bytes_before: u64,
    pub bytes_after: u64,
    /// The code in the file that Save gives at the cursor. `None` if some has yet to be made there.
    #[serde(default)]
    pub bytes_here: Option<u64>,
    /// The later action after which the branch has no outlined code, so that nothing is saved in the end.
    #[serde(default)]
    pub undone_by: Option<String>,
    /// How many candidates were chosen, and the place among them of the first on this page.
    pub total: u32,
    pub first: u32,
    /// Round by round, and best first.
    pub chosen: Vec<CandidateRow>,
    /// The largest repeats that the first round refused.
    pub rejected: Vec<CandidateRow>,
    /// The candidate whose step holds the cursor.
    pub current: Option<CandidateKey>,
    /// The kinds of instruction that can never move, each with how many there are.
    pub barriers: Vec<(String, u32)>,
    /// A block that runs this often is left alone.
    pub threshold: u64,
    /// With a profile: thresholds to compare, up to one that no block reaches.
    pub thresholds: Vec<u64>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct CandidateKey {
    /// Counted from 0.
    pub round: u32,
    /// The rejected ones follow the chosen.
    pub index: u32,
}

/// It saves `copy_bytes - call_bytes - body_bytes`.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct CandidateRow {
    pub key: CandidateKey,
    /// The function that it becomes, or for a rejected one the function that holds its first copy.
    pub name: String,
    /// Its step. There is none for a rejected one, or if the run was stopped before it.
    pub point: Option<Point>,
    pub outcome: Outcome,
    pub occurrences: u32,
    pub instructions: u32,
    pub copy_bytes: u32,
    pub call_bytes: u32,
    pub body_bytes: u32,
    /// The copies differ in one constant.
    pub is_similar: bool,
    /// Why it was rejected, or else how its function differs from a copy.
    pub why: String,
}

#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct Occurrences {
    pub key: CandidateKey,
    /// The outlined function. It is empty for a rejected candidate.
    pub body: Vec<AssemblyLine>,
    /// The first few.
    pub occurrences: Vec<Occurrence>,
}

#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct Occurrence {
    /// With an `@` if it is a function of the IR.
    pub function: String,
    /// How often it runs, if there is a profile.
    pub runs: Option<u64>,
    /// The copy as `Removed` lines, between its neighbours. What differs from copy to copy is marked.
    pub lines: Vec<AssemblyLine>,
}

/// What one threshold comes to.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct TradeOff {
    pub bytes_saved: u64,
    /// Estimates from the blocks' counts, without outlining and with it.
    pub executed_before: u64,
    pub executed_after: u64,
}

/// Each round of a run: the step that begins it, and what it found.
fn surveys(run: &Run) -> impl Iterator<Item = (u32, &Survey)> {
    let steps = run.log.top_level.iter();
    steps.filter_map(|&step| Some((step, run.log.details(step)?)))
}

fn outliner_run(snapshot: Snapshot<'_>) -> Option<(u32, &Run)> {
    catalog::nearest_run_of(snapshot, OUTLINER)
}

pub(super) fn survey(snapshot: Snapshot<'_>, round: u32) -> Option<&Survey> {
    Some(surveys(outliner_run(snapshot)?.1).nth(round as usize)?.1)
}

/// `None` as `first` gives the page that holds the cursor's candidate.
pub fn outlining(snapshot: Snapshot, first: Option<u32>) -> Option<Outlining> {
    let (pass, run) = outliner_run(snapshot)?;
    let mut chosen = Vec::new();
    for ((search, survey), round) in surveys(run).zip(0..) {
        let later = run.log.top_level.iter().filter(|&&step| step > search);
        let mut steps = later.take_while(|&&step| run.step(step).asked);
        for index in 0..survey.round.chosen.len() as u32 {
            let point = steps.next().map(|&step| Point::at_step(pass, step));
            chosen.push((survey, CandidateKey { round, index }, point));
        }
    }
    let here = Some(snapshot.history.whole_step(snapshot.point));
    let current = chosen.iter().position(|entry| entry.2 == here);
    let on_page = current.unwrap_or(0) as u32 / CANDIDATES_ON_A_PAGE * CANDIDATES_ON_A_PAGE;
    let first = first
        .filter(|&it| (it as usize) < chosen.len())
        .unwrap_or(on_page);
    let page = chosen
        .iter()
        .skip(first as usize)
        .take(CANDIDATES_ON_A_PAGE as usize);
    let survey = survey(snapshot, 0)?;
    let (taken, refused) = (survey.round.chosen.len(), survey.round.rejected.len());
    let rejected =
        (taken as u32..(taken + refused) as u32).map(|index| CandidateKey { round: 0, index });
    let counter = |name| run.log.counters.get(name).copied().unwrap_or(0);
    Some(Outlining {
        bytes_before: counter(BYTES_BEFORE),
        bytes_after: counter(BYTES_AFTER),
        bytes_here: bytes_at_cursor(snapshot, run),
        undone_by: warnings::end_of_outlining(snapshot).map(|end| end.run.action.title()),
        total: chosen.len() as u32,
        first,
        chosen: (page
            .filter_map(|&(survey, key, point)| candidate_row(snapshot, survey, key, point)))
        .collect(),
        rejected: (rejected.filter_map(|key| candidate_row(snapshot, survey, key, None))).collect(),
        current: current.map(|index| chosen[index].1),
        barriers: (survey.round.barriers.iter())
            .map(|(barrier, &count)| (barrier.description().to_owned(), count))
            .collect(),
        threshold: survey.heat.threshold,
        thresholds: survey.heat.thresholds_to_compare(),
    })
}

fn bytes_at_cursor(snapshot: Snapshot, run: &Run) -> Option<u64> {
    if snapshot.stretch().1 == run.end {
        return run.log.counters.get(BYTES_AFTER).copied();
    }
    let (module, program) = (snapshot.module(), &snapshot.state().machine);
    let mut functions = module.globals().filter(|&it| needs_code(module, it));
    (functions.all(|it| program.code(Owner::Ir(it)).is_some())).then(|| program.size(module))
}

fn candidate_row(
    snapshot: Snapshot,
    survey: &Survey,
    key: CandidateKey,
    point: Option<Point>,
) -> Option<CandidateRow> {
    let (candidate, obstacle) = candidate_of(survey, key)?;
    let outcome = point
        .and_then(|it| snapshot.history.step(it))
        .map(|step| step.outcome);
    let (name, why) = match obstacle {
        Some(obstacle) => (
            spell(&survey.module, candidate.sites[0].at.owner),
            format!("Not outlined, because {}.", obstacle.reason()),
        ),
        None => (
            outlined_name(survey.first_number + key.index),
            match point {
                Some(_) => format!("The function {}.", remarks(candidate)),
                None => "Not outlined, because this branch ends before its step.".to_owned(),
            },
        ),
    };
    Some(CandidateRow {
        key,
        name,
        point,
        outcome: outcome.unwrap_or(Outcome::Missed),
        occurrences: candidate.sites.len() as u32,
        instructions: candidate.length,
        copy_bytes: candidate.bytes_of_copies(),
        call_bytes: candidate.bytes_of_calls(),
        body_bytes: candidate.body_bytes,
        is_similar: candidate.parameter.is_some(),
        why,
    })
}

pub fn occurrences(
    snapshot: Snapshot,
    key: CandidateKey,
    syntax: Syntax,
) -> Result<Occurrences, Diagnostic> {
    let found = survey(snapshot, key.round).and_then(|it| Some((it, candidate_of(it, key)?)));
    let (survey, (candidate, obstacle)) =
        found.ok_or(Diagnostic::error("there is no such candidate"))?;
    let mut scribe = Scribe::new(&survey.module, snapshot.sources, syntax)?;
    let owner = Owner::Outlined(survey.first_number + key.index);
    let body = candidate.body.insts.iter().filter(|_| obstacle.is_none());
    let sites = candidate.sites.iter().take(MOST_OCCURRENCES);
    Ok(Occurrences {
        key,
        body: body
            .map(|it| plain_line(&mut scribe, owner, it, LineChange::Added))
            .collect(),
        occurrences: sites
            .map(|it| occurrence(&mut scribe, survey, candidate, it))
            .collect(),
    })
}

/// Outlines on the side with another threshold. The answer is remembered.
pub fn outlining_trade_off(snapshot: Snapshot, threshold: u64) -> Option<TradeOff> {
    let survey = survey(snapshot, 0)?;
    let (bytes_saved, executed_after) = survey.rehearse(threshold);
    Some(TradeOff {
        bytes_saved,
        executed_before: survey.heat.executed,
        executed_after,
    })
}

fn candidate_of(survey: &Survey, key: CandidateKey) -> Option<(&Candidate, Option<Obstacle>)> {
    let chosen = survey.round.chosen.iter().map(|it| (it, None));
    let rejected = survey
        .round
        .rejected
        .iter()
        .map(|(it, why)| (it, Some(*why)));
    chosen.chain(rejected).nth(key.index as usize)
}

fn plain_line(
    scribe: &mut Scribe,
    owner: Owner,
    inst: &MachineInst,
    change: LineChange,
) -> AssemblyLine {
    AssemblyLine {
        change,
        comment: Vec::new(),
        bytes: inst.bytes(),
        ..scribe.instruction(owner, inst, &[], inst.origin)
    }
}

fn occurrence(
    scribe: &mut Scribe,
    survey: &Survey,
    candidate: &Candidate,
    site: &Site,
) -> Occurrence {
    let copy = site.at.index..site.at.index + candidate.length;
    let hole = candidate.parameter.map(|(hole, _)| site.at.index + hole);
    let block = survey.block_of(site).iter().zip(0..);
    let near = block
        .take(copy.end as usize + 1)
        .skip(copy.start.saturating_sub(1) as usize);
    let line = |(inst, index)| {
        let change = if copy.contains(&index) {
            LineChange::Removed
        } else {
            LineChange::Same
        };
        let mut line = plain_line(scribe, site.at.owner, inst, change);
        line.tokens
            .iter_mut()
            .for_each(|token| token.marked = Some(index) == hole);
        line
    };
    Occurrence {
        function: spell(&survey.module, site.at.owner),
        runs: survey.heat.runs(site.at),
        lines: near.map(line).collect(),
    }
}
