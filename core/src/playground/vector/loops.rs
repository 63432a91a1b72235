//! The loop vectorizer's work on one loop: its attempts, how each divides the iterations, and what
//! each instruction becomes.

use indexmap::IndexMap;
use serde::{Deserialize, Serialize};

pub use super::blocker::Hindrance;
use super::{Bill, Reruns, TargetRow, blocker};
use crate::history::Run;
use crate::ir::{Body, BodyChange, Change, Global, Inst};
use crate::passes::vectorize::loops::report::{self, Blocker, LoopReport, Treatment, Widened};
use crate::passes::vectorize::loops::{NAME, run};
use crate::playground::moment::reason;
use crate::playground::{Outcome, Point, Row, Snapshot, Target, Token, catalog, rows, tokens};
use crate::text::view;
use crate::trace::{Captured, Fact, RunLog, StepRecord};

pub const PASS: &str = NAME;

/// Of a wider vector, only this many lanes get a label.
const MOST_LANES: u32 = 8;
/// Of the vector instructions for one scalar, only the last few are shown.
const MOST_LINES: usize = 3;

/// One step of the loop vectorizer.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct VectorLoop {
    pub row: Row,
    pub why: Vec<Token>,
    /// `None` for a step that is about no loop.
    pub header: Option<String>,
    /// All that the pass has built for this loop.
    pub attempts: Vec<Attempt>,
    /// What this step has built.
    pub work: Option<LoopWork>,
    /// The dependence that forbids any attempt, or a wider one.
    pub hindrance: Option<Hindrance>,
}

#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct Attempt {
    pub point: Point,
    pub outcome: Outcome,
    pub width: u32,
    pub copies: u32,
    /// What the whole loop costs as it was, and like this. `None` if the step was vetoed.
    pub totals: Option<(u64, u64)>,
}

#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct LoopWork {
    /// In the order in which they run.
    pub phases: Vec<Phase>,
    pub rows: Vec<LaneRow>,
    /// One scalar iteration against one round, which does this many.
    pub bill: Bill,
    pub iterations_in_round: u32,
    /// How the totals follow from the bill.
    pub estimate: String,
}

/// The checks, or one of the loops that share the iterations.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct Phase {
    /// The sub-step that begins to make it.
    pub point: Point,
    pub title: String,
    pub checks: Vec<Vec<Token>>,
    /// For each vector of a round, the iteration that each lane holds.
    pub vectors: Vec<Vec<u32>>,
}

/// What one instruction becomes, or several accesses that are done as one.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct LaneRow {
    pub point: Point,
    pub treatment: String,
    pub why: String,
    pub scalar: Vec<Vec<Token>>,
    /// What the lanes' labels tell: "iteration", "value" or "byte".
    pub unit: String,
    pub lanes: Vec<String>,
    pub vector: Vec<Vec<Token>>,
    /// The cursor has not yet reached it.
    pub ahead: bool,
}

/// Whether the step is an attempt or a refusal, and not one that only prepares a loop.
pub(super) fn is_decision(step: &StepRecord) -> bool {
    step.outcome == Outcome::Missed || report::is_attempt(step.rule.name())
}

/// The step that the cursor is in, if it is the loop vectorizer's.
pub fn current(snapshot: Snapshot) -> Option<VectorLoop> {
    let point = snapshot.history.whole_step(snapshot.point);
    let (run, index) = (snapshot.history.run(point.pass?), point.step?);
    catalog::is_run_of(snapshot, &run.action, PASS).then_some(())?;
    let step = run.step(index);
    let (global, _) = step.function?;
    let header = header_of(snapshot, &run.log, step);
    let is_sibling = |&&other: &&u32| {
        let other = run.step(other);
        other.function == step.function && header_of(snapshot, &run.log, other) == header
    };
    let siblings = run.log.top_level.iter().filter(is_sibling);
    let attempts =
        siblings.filter_map(|&other| attempt(&run.log, Point::at_step(point.pass?, other)));
    let attempts = attempts.collect();

    // The cursor may be before the vector code, or after its rollback.
    let report = run.log.details::<LoopReport>(index);
    let built = report.map(|it| snapshot.state_at(it.built));
    let body = Body::of(
        built.as_ref().map_or(snapshot.module(), |it| &it.module),
        global,
    );
    let blocker = run
        .log
        .details::<Blocker>(index)
        .or(report.and_then(|it| it.limit.as_ref()));
    let width = report.map(|it| it.width);
    let work = |report| {
        Reader {
            snapshot,
            run,
            point,
            global,
            body,
            report,
        }
        .work()
    };
    Some(VectorLoop {
        row: rows::row(snapshot, point),
        why: reason(snapshot, run, step),
        header,
        attempts,
        work: report.map(work),
        hindrance: blocker.map(|it| blocker::draw(snapshot, global, body, it, width)),
    })
}

/// What the loop vectorizer makes of each width of each loop of a function, under each target.
/// A loop that is refused has a row with no width.
pub fn verdicts_by_target(snapshot: Snapshot, function: &str) -> Vec<TargetRow> {
    let logs = Reruns::of(snapshot, function, PASS, run).map_or(Vec::new(), |it| it.logs);
    let mut loops = IndexMap::<String, IndexMap<String, Vec<_>>>::new();
    // The widest target goes first, since it has all the widths of the others.
    for (column, log) in logs.iter().enumerate().rev() {
        for &index in &log.top_level {
            let step = &log.steps[index as usize];
            let Some(header) = header_of(snapshot, log, step).filter(|_| is_decision(step)) else {
                continue;
            };
            let rows = loops.entry(header).or_default();
            let report = log.details::<LoopReport>(index);
            if report.is_none()
                && rows
                    .values()
                    .any(|row: &Vec<Option<_>>| row[column].is_some())
            {
                continue;
            }
            let label = report.map_or("any width".to_owned(), |it| format!("{} lanes", it.width));
            let row = rows
                .entry(label)
                .or_insert_with(|| vec![None; Target::ALL.len()]);
            let totals =
                report.map_or([0; 2], |it| [it.estimate.scalar_total(), it.estimate.total]);
            let [scalar, vector] = totals.map(|total| u32::try_from(total).unwrap_or(u32::MAX));
            // The width that is built again keeps the costs by which it was chosen.
            let (_, scalar, vector) = row[column].unwrap_or((step.outcome, scalar, vector));
            row[column] = Some((step.outcome, scalar, vector));
        }
    }
    let mut table = Vec::new();
    for (header, rows) in loops {
        table.extend(rows.into_iter().map(|(seed, verdicts)| TargetRow {
            seed,
            block: Some(header.clone()),
            verdicts,
        }));
    }
    table
}

fn header_of(snapshot: Snapshot, log: &RunLog, step: &StepRecord) -> Option<String> {
    let subject = log.facts(step).first()?;
    subject.local()?.as_block()?;
    subject.spelled_name(snapshot.module().pool())
}

fn attempt(log: &RunLog, point: Point) -> Option<Attempt> {
    let step = &log.steps[point.step? as usize];
    report::is_attempt(step.rule.name()).then_some(())?;
    let &Captured::Other(Fact::Number(width)) = log.facts(step).get(1)? else {
        return None;
    };
    let report = log.details::<LoopReport>(point.step?);
    Some(Attempt {
        point,
        outcome: step.outcome,
        width: width as u32,
        copies: report.map_or(1, |it| it.copies),
        totals: report.map(|it| (it.estimate.scalar_total(), it.estimate.total)),
    })
}

/// Reads the report of one attempt.
struct Reader<'a> {
    snapshot: Snapshot<'a>,
    run: &'a Run,
    point: Point,
    global: Global,
    /// With the vector loop in it.
    body: Body<'a>,
    report: &'a LoopReport,
}

impl Reader<'_> {
    fn work(&self) -> LoopWork {
        let report = self.report;
        LoopWork {
            phases: self.phases(),
            rows: report.rows.iter().map(|row| self.row(row)).collect(),
            bill: report.bill.clone(),
            iterations_in_round: report.width * report.copies,
            estimate: self.estimate(),
        }
    }

    fn at(&self, step: u32) -> Point {
        Point {
            step: Some(step),
            ..self.point
        }
    }

    /// For each lane, its iteration, counted from that of the vector's first.
    fn iterations(&self) -> impl Iterator<Item = u32> {
        let (width, is_descending) = (self.report.width, self.report.is_descending);
        (0..width).map(move |lane| {
            if is_descending {
                width - 1 - lane
            } else {
                lane
            }
        })
    }

    fn phases(&self) -> Vec<Phase> {
        let (report, mut phases) = (self.report, Vec::new());
        let (width, steps) = (report.width, &report.sub_steps);
        let phase = |step: u32, title: String, copies: u32| {
            let vector = |copy| self.iterations().map(|it| copy * width + it).collect();
            Phase {
                point: self.at(step),
                title,
                checks: Vec::new(),
                vectors: (0..copies).map(vector).collect(),
            }
        };
        if let Some(step) = steps.checks {
            let check = |pieces: &Vec<_>| tokens::of_pieces(self.body.pool(), pieces.clone());
            phases.push(Phase {
                checks: report.checks.iter().map(check).collect(),
                ..phase(step, "First it is checked that".to_owned(), 0)
            });
        }
        let first = report.rows.first().map_or(steps.count, |row| row.step);
        let mut left = report.known_trips;
        for (step, copies) in [(first, report.copies)]
            .into_iter()
            .chain(steps.epilogue.zip(Some(1)))
        {
            let length = u64::from(width * copies);
            let rounds = match left.map(|left| left / length) {
                None => "Rounds".to_owned(),
                Some(1) => "1 round".to_owned(),
                Some(rounds) => format!("{rounds} rounds"),
            };
            let shape = match copies {
                1 => "one vector".to_owned(),
                _ => format!("{copies} vectors, interleaved"),
            };
            phases.push(phase(
                step,
                format!("{rounds} of {length} iterations, in {shape}"),
                copies,
            ));
            left = left.map(|left| left % length);
        }
        let rest = match left {
            Some(0) => "nothing".to_owned(),
            Some(left) => format!("the last {left}"),
            None => format!("the remainder, at most {}", width - 1),
        };
        let fallback = steps.checks.map_or("", |_| ", or all if a check fails");
        phases.push(phase(
            steps.count,
            format!("The scalar loop does {rest}{fallback}"),
            0,
        ));
        phases
    }

    fn row(&self, row: &Widened) -> LaneRow {
        let unit = match (row.stride, row.treatment) {
            (None, _) => "iteration",
            (_, Treatment::Induction) => "value",
            _ => "byte",
        };
        let label = |iteration: u32| match (row.stride, iteration) {
            (Some(stride), _) => format!("{:+}", stride.saturating_mul(iteration.into())),
            (None, 0) => "k".to_owned(),
            (None, _) => format!("k+{iteration}"),
        };
        let mut lanes: Vec<String> = self
            .iterations()
            .take(MOST_LANES as usize)
            .map(label)
            .collect();
        lanes.extend((self.report.width > MOST_LANES).then(|| "…".to_owned()));

        let made = self.made_by(self.run.step(row.step));
        let (earlier, last) = made.split_at(made.len().saturating_sub(MOST_LINES));
        let more = (!earlier.is_empty())
            .then(|| vec![Token::plain(format!("{} more, and then", earlier.len()))]);
        let cursor = self.snapshot.point.step;
        LaneRow {
            point: self.at(row.step),
            treatment: <&str>::from(row.treatment).to_owned(),
            why: row.treatment.why().to_owned(),
            scalar: row.insts.iter().map(|&inst| self.code(inst)).collect(),
            unit: unit.to_owned(),
            lanes,
            vector: more
                .into_iter()
                .chain(last.iter().map(|&inst| self.code(inst)))
                .collect(),
            ahead: cursor != self.point.step && cursor < Some(row.step),
        }
    }

    /// The vectors that a sub-step put into the vector loop, and its stores.
    fn made_by(&self, step: &StepRecord) -> Vec<Inst> {
        let (body, changes) = (
            self.body,
            self.snapshot
                .history
                .journal()
                .changes(step.start, step.end),
        );
        let made = changes.filter_map(|(change, _)| match *change.as_ir()? {
            Change::Body(global, BodyChange::Attach { inst, .. }) if global == self.global => {
                Some(inst)
            }
            _ => None,
        });
        let is_in_loop =
            |&inst: &Inst| body.contains(inst) && body.block_of(inst) == self.report.body;
        let is_address = |&inst: &Inst| body.pool().is_pointer(body.type_of(inst));
        made.filter(|it| is_in_loop(it) && !is_address(it))
            .collect()
    }

    /// Without its alignment and its metadata.
    fn code(&self, inst: Inst) -> Vec<Token> {
        let text = view::inst(self.body.module, &self.body, inst);
        let end = [", align ", ", !"]
            .into_iter()
            .filter_map(|it| text.find(it))
            .min();
        tokens::of_code(
            self.body.pool(),
            text[..end.unwrap_or(text.len())].trim_start(),
        )
    }

    fn estimate(&self) -> String {
        let (report, estimate) = (self.report, self.report.estimate);
        let trips = match report.known_trips {
            Some(_) => format!("Its {} iterations cost", estimate.trips),
            None => format!(
                "The trip count is not known, so {} is assumed. Those cost",
                estimate.trips
            ),
        };
        format!(
            "{trips} {} in the scalar loop. In rounds, with the remainder and all that runs once, they cost {}.",
            estimate.scalar_total(),
            estimate.total
        )
    }
}
