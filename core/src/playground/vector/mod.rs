//! The Vector view's reports: here the regions of the SLP vectorizer, and in [`loops`] the attempts
//! of the loop vectorizer.

mod blocker;
pub mod loops;

use std::rc::Rc;

use indexmap::IndexMap;
use petgraph::graph::DiGraph;
use rustc_hash::{FxBuildHasher, FxHashMap};
use serde::{Deserialize, Serialize};

use super::moment::reason;
use super::*;
use crate::graph::{Diagram, Drawing, GraphEdge, GraphLine, GraphNode, Mark, abridge};
use crate::history::Run;
use crate::ir::{Global, Inst, Module, Value};
pub use crate::passes::vectorize::report::{Bill, BillLine, BundleVerdict};
use crate::passes::vectorize::report::{CycleLink, Dependence, Report};
use crate::passes::vectorize::{self, SUB_PASSES};
use crate::trace::{Captured, Context, Environment, Permissions, RunLog, Workbench};

/// The name of the pass, and of the option that holds its sub-passes, with that option's default.
pub const PASS: &str = vectorize::NAME;
pub const SUB_PASSES_OPTION: (&str, &str) = (SUB_PASSES.name, SUB_PASSES.default);

/// One attempt of the vectorizer.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct VectorRegion {
    pub row: Row,
    pub why: Vec<Token>,
    /// The tree from its seed, each bundle before its operands.
    pub bundles: Vec<BundleRow>,
    /// The dependencies that keep a bundle from being scheduled, with the edge to blame marked.
    pub cycle: Option<Drawing>,
    pub bill: Option<Bill>,
}

#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct BundleRow {
    /// The sub-step that decided it.
    pub point: Point,
    pub depth: u32,
    pub lanes: Vec<Token>,
    pub verdict: BundleVerdict,
    pub why: Vec<Token>,
    /// For a pack: what kept the lanes from becoming one instruction.
    pub obstacle: Option<String>,
    /// The cursor has not yet reached it.
    pub ahead: bool,
}

/// What becomes of one seed, or of one width of a loop, under each target.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct TargetRow {
    /// "4 stores at %p", or "8 lanes"
    pub seed: String,
    /// The block that the seed is in, which tells apart seeds that read alike.
    #[serde(default)]
    pub block: Option<String>,
    /// In the order of [`Target::ALL`]: the outcome, and the scalar and the vector cost, which
    /// are both 0 if it was not costed. `None` where the seed is not tried.
    pub verdicts: Vec<Option<(Outcome, u32, u32)>>,
}

/// The run, the top-level step and the report of the region that the cursor is in. A vetoed one
/// has no report.
fn current_region(snapshot: Snapshot<'_>) -> Option<(&Run, Point, Option<&Report>)> {
    let point = snapshot.history.whole_step(snapshot.point);
    let (run, step) = (snapshot.history.run(point.pass?), point.step?);
    catalog::is_run_of(snapshot, &run.action, PASS).then(|| (run, point, run.log.details(step)))
}

/// The next region or loop on the branch, or else the first.
pub fn next_region(snapshot: Snapshot) -> Option<Point> {
    let mut regions = Vec::new();
    for (run, pass) in snapshot.history.runs().zip(0..) {
        let [is_slp, is_of_loops] =
            [PASS, loops::PASS].map(|name| catalog::is_run_of(snapshot, &run.action, name));
        let is_shown = |&&step: &&u32| is_slp || is_of_loops && loops::is_decision(run.step(step));
        let steps = run.log.top_level.iter().filter(is_shown);
        regions.extend(steps.map(|&step| Point::at_step(pass, step)));
    }
    let mut points = regions.into_iter();
    points
        .clone()
        .find(|point| (point.pass, point.step) > (snapshot.point.pass, snapshot.point.step))
        .or_else(|| points.next())
}

/// The region that the cursor is in.
pub fn region(snapshot: Snapshot) -> Option<VectorRegion> {
    let (run, point, report) = current_region(snapshot)?;
    let untried = Report::default();
    let (module, report) = (snapshot.module(), report.unwrap_or(&untried));
    let mut bundles = Vec::new();
    let mut pending: Vec<(usize, u32)> =
        Vec::from_iter((!report.bundles.is_empty()).then_some((0, 0)));
    while let Some((index, depth)) = pending.pop() {
        let bundle = &report.bundles[index];
        bundles.push(BundleRow {
            point: Point {
                step: Some(bundle.step),
                ..point
            },
            depth,
            lanes: bundle
                .lanes
                .iter()
                .map(|lane| lane_token(module, lane))
                .collect(),
            verdict: bundle.verdict,
            why: reason(snapshot, run, run.step(bundle.step)),
            obstacle: bundle.obstacle.map(str::to_owned),
            ahead: snapshot.point.step != point.step && snapshot.point.step < Some(bundle.step),
        });
        let operands = (index..report.bundles.len())
            .rev()
            .filter(|&other| report.bundles[other].parent == Some(index));
        pending.extend(operands.map(|operand| (operand, depth + 1)));
    }
    Some(VectorRegion {
        row: rows::row(snapshot, point),
        why: reason(snapshot, run, snapshot.history.step(point)?),
        bundles,
        cycle: report
            .cycle
            .as_deref()
            .map(|cycle| draw_cycle(module, cycle)),
        bill: report.bill.clone(),
    })
}

/// The lane of an instruction that the cursor's region widens.
pub(super) fn lane_of(snapshot: Snapshot, function: Global, inst: Inst) -> Option<u32> {
    let (_, point, report) = current_region(snapshot)?;
    snapshot
        .history
        .step(point)?
        .function
        .filter(|&(global, _)| global == function)?;
    let is_inst = |lane: &Captured| lane.local() == Some(inst.into());
    let mut bundles = report?
        .bundles
        .iter()
        .filter(|bundle| matches!(bundle.verdict, BundleVerdict::Widen | BundleVerdict::Pack));
    bundles.find_map(|bundle| Some(bundle.lanes.iter().position(is_inst)? as u32))
}

/// What the SLP vectorizer makes of each seed of a function, under each target.
pub fn verdicts_by_target(snapshot: Snapshot, function: &str) -> Vec<TargetRow> {
    let Some(Reruns {
        state,
        global,
        logs,
    }) = Reruns::of(snapshot, function, PASS, vectorize::run)
    else {
        return Vec::new();
    };
    let (module, function) = (&state.module, state.module.function(global));
    let blocks: FxHashMap<Value, _> = (function.all_insts())
        .map(|inst| (inst.into(), function.block_of(inst)))
        .collect();
    // A seed is known by its first instruction, which is the same in every copy, and by its length.
    let mut rows = IndexMap::<(Option<Value>, u32), TargetRow, FxBuildHasher>::default();
    // The widest target goes first, so that a seed comes before its narrower slices.
    for (column, log) in logs.iter().enumerate().rev() {
        for &index in &log.top_level {
            let (step, question) = (&log.steps[index as usize], log.question(index));
            let report = log.details::<Report>(index);
            let bill = report.and_then(|report| report.bill.as_ref());
            let (scalar, vector) = bill.map(Bill::totals).unwrap_or_default();
            let seed = question.subject(module);
            let row = rows.entry((seed, question.wording(module)));
            let row = row.or_insert_with(|| TargetRow {
                seed: tokens::joined(&tokens::of_pieces(
                    module.pool(),
                    step.rule
                        .fill_in(module, vectorize::SEED_WORDS, log.facts(step)),
                )),
                block: seed.and_then(|seed| Some(function.spell(*blocks.get(&seed)?))),
                verdicts: vec![None; Target::ALL.len()],
            });
            // A sum is tried in ever narrower vectors until one pays, so the last try decides.
            row.verdicts[column] = Some((step.outcome, scalar, vector));
        }
    }
    rows.into_values().collect()
}

/// A vectorizer's runs on copies of one function, with no veto or force. The copies are from before
/// the last run that the cursor has reached, or else before the first.
struct Reruns {
    state: State,
    global: Global,
    /// In the order of [`Target::ALL`].
    logs: Vec<RunLog>,
}

impl Reruns {
    fn of(
        snapshot: Snapshot,
        function: &str,
        pass: &str,
        vectorize: fn(&mut Context),
    ) -> Option<Self> {
        let (_, run) = catalog::nearest_run_of(snapshot, pass)?;
        let state = snapshot.state_at(run.start);
        let global = state.module.function_named(function)?;
        let invocation = snapshot.history.invocation(&run.action);
        let parameter = invocation.map(|it| it.parameter).unwrap_or_default();
        let rerun = |&target: &Target| {
            let mut workbench = Workbench::new(state.clone());
            workbench.recorder_mut().environment = Rc::new(Environment {
                target,
                ..Environment::clone(&snapshot.history.recorder().environment)
            });
            (workbench.recorder_mut()).begin_run(&parameter, Permissions::default());
            vectorize(&mut workbench.context(Some(global)));
            workbench.recorder_mut().end_run().0
        };
        let logs = Target::ALL.iter().map(rerun).collect();
        Some(Self {
            state,
            global,
            logs,
        })
    }
}

/// A lane in one token. A store is known by its address.
fn lane_token(module: &Module, lane: &Captured) -> Token {
    tokens::of_sentence(module, "{0}", std::slice::from_ref(lane))
        .pop()
        .unwrap_or_else(|| Token::plain("?"))
}

fn draw_cycle(module: &Module, cycle: &[CycleLink]) -> Drawing {
    let mut graph = DiGraph::new();
    let blamed = cycle
        .iter()
        .position(|link| link.dependence != Dependence::Use);
    for (place, link) in cycle.iter().enumerate() {
        let title = match place {
            0 => "one lane",
            _ if place + 1 == cycle.len() => "a later lane",
            _ => "between them",
        };
        let lines = abridge(vec![GraphLine {
            tokens: tokens::of_code(module.pool(), &link.text),
            ..GraphLine::default()
        }]);
        let node = graph.add_node(GraphNode {
            key: place.to_string(),
            title: title.to_owned(),
            lines,
            ..GraphNode::default()
        });
        let label = match link.dependence {
            Dependence::Use => "uses",
            Dependence::Memory | Dependence::Parameters => "may alias",
            Dependence::Barrier => "may not pass",
        };
        if place > 0 {
            let mark = if blamed == Some(place) {
                Mark::Changed
            } else {
                Mark::Same
            };
            graph.add_edge(
                petgraph::graph::NodeIndex::new(place - 1),
                node,
                GraphEdge {
                    label: label.to_owned(),
                    mark,
                    ..GraphEdge::default()
                },
            );
        }
    }
    Diagram {
        title: "dependencies".to_owned(),
        graph,
        ..Diagram::default()
    }
    .draw()
}
