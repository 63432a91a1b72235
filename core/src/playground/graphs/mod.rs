//! Graphs of the state at the cursor.

pub(super) mod following;
pub(super) mod ordered;
mod weighing;

use rustc_hash::{FxHashMap, FxHashSet};
use serde::{Deserialize, Serialize};

use super::analyses::dataflow::Flow;
use super::analyses::{Subject, constants, structure, value_numbers};
use super::weights::WeightQuery;
use super::{Diagnostic, Line, LineChange, LineQuery, Scope, Snapshot};
use crate::analysis::points_to::Method;
use crate::graph::{self, BlockText, Diagram};
pub use crate::graph::{
    Content, Drawing, DrawnEdge, DrawnNode, Equation, FONT_SIZE, Fold, FoldChoices, Form,
    GraphEdge, GraphField, GraphFormat, GraphLine, GraphNode, LegendEntry, Level, Mark, Position,
    Rect, Shape, Stage, StageUnit, Tag,
};
use crate::ir::{Block, Cfg, Function, Global, Module};
use crate::playground::analyses;
use crate::playground::lines;
use crate::playground::weights;
use crate::rare;

/// With more blocks than this, [`Detail::Auto`] shows only their names.
const MOST_BLOCKS_WITH_CODE: usize = 60;

#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct GraphQuery {
    pub kind: GraphKind,
    /// With or without the `@`. `None` is `@main`, or else the only function.
    pub function: Option<String>,
    pub detail: Detail,
    /// Marks what the pass, step or change at the cursor did, or else what it is about.
    pub marks_changes: bool,
    pub overlays: Overlays,
    /// For an analysis that can be stepped through: how far to run it. `None` is to its end.
    pub stage: Option<u32>,
    /// For a dataflow problem: how many blocks that stage's round has visited. `None` is all, and
    /// shows what the whole round changed.
    pub visited: Option<u32>,
    /// For dependences: the header of the loop whose accesses are tested.
    pub nest: Option<String>,
    /// For dependences: the headers of the one or two loops that span the picture.
    pub axes: Vec<String>,
}

/// What to draw on the CFG. Counts from a profile among the plan's data files, or from `!prof`, are
/// drawn wherever there are any.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct Overlays {
    /// Takes the counts of the run that [`advance_counts`](super::weights::advance_counts) has made instead.
    pub counts_from_run: bool,
    /// They are also marked wherever there are counts.
    pub critical_edges: bool,
    /// The edges that `edge-profiler<spanning-tree>` need not count.
    pub spanning_tree: bool,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[non_exhaustive]
pub enum GraphKind {
    #[default]
    Cfg,
    Dominators,
    PostDominators,
    /// The CFG, with its natural loops.
    Loops,
    /// Of the whole module.
    Calls,
    Liveness,
    ReachingDefinitions,
    AvailableExpressions,
    /// The CFG, with the lattice values and executable edges of `sccp`.
    Constants,
    /// The function's memory objects after each phase of Data Structure Analysis.
    DsaLocal,
    DsaBottomUp,
    DsaTopDown,
    /// The CFG, with what a script has shown of its own analysis.
    Own,
    /// The four problems of lazy code motion, on the CFG with a block on each edge into a join.
    AnticipatedExpressions,
    WillBeAvailable,
    PostponableExpressions,
    UsedExpressions,
    /// The CFG, with each block's table of local value numbering.
    ValueNumbers,
    /// The first iterations of a loop nest, with the dependences between them.
    Dependences,
    /// The function's pointers, and the objects that each analysis says they may reach.
    Andersen,
    Steensgaard,
}

/// How much of a block to show.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[non_exhaustive]
pub enum Detail {
    /// `Abridged`, or `Names` for a large function, for loops and for dataflow sets.
    #[default]
    Auto,
    Names,
    /// Narrow blocks: lines are wrapped and lose their alignment and metadata, and the middle of a
    /// long block is left out.
    Abridged,
    Full,
}

impl Detail {
    pub(super) fn shows_code(self, function: &Function) -> bool {
        match self {
            Detail::Auto => function.blocks().nth(MOST_BLOCKS_WITH_CODE).is_none(),
            Detail::Names => false,
            Detail::Abridged | Detail::Full => true,
        }
    }
}

/// A function's control flow before the cursor's pass, step or change.
#[derive(Default)]
struct Before {
    blocks: FxHashSet<Block>,
    edges: FxHashSet<(Block, Block)>,
}

/// Fails if the query names no function that has a body at the cursor, or if the IR is too
/// broken or too large for the analysis.
pub fn draw(snapshot: Snapshot, query: &GraphQuery) -> Result<Drawing, Diagnostic> {
    let mut diagram = match query.kind {
        GraphKind::Cfg => control_flow(snapshot, query)?,
        GraphKind::Calls => graph::call_graph(snapshot.module()),
        GraphKind::Dependences => {
            rare::require()?;
            return analyses::nests::draw_dependences(snapshot, query);
        }
        GraphKind::Own => {
            rare::require()?;
            analyses::own::draw(snapshot, query)?
        }
        GraphKind::Dominators => structure::dominators(subject_with_edges(snapshot, query)?),
        GraphKind::PostDominators => {
            structure::post_dominators(subject_with_edges(snapshot, query)?)
        }
        GraphKind::Loops => structure::loops(subject_with_edges(snapshot, query)?),
        GraphKind::DsaLocal | GraphKind::DsaBottomUp | GraphKind::DsaTopDown => {
            rare::require()?;
            analyses::heap_diagram(snapshot, query)?
        }
        GraphKind::Andersen | GraphKind::Steensgaard => {
            rare::require()?;
            let method = if query.kind == GraphKind::Andersen {
                Method::Andersen
            } else {
                Method::Steensgaard
            };
            analyses::points_to::diagram(snapshot, query, method)?
        }
        kind => {
            rare::require()?;
            match (Flow::of(kind), valid_subject(snapshot, query)?) {
                (Some(flow), subject) => flow.on_its_graph(subject, |it| flow.draw(it))?,
                (None, subject) if kind == GraphKind::ValueNumbers => value_numbers::draw(subject),
                (None, subject) => constants::draw(subject),
            }
        }
    };
    let is_stepped = diagram
        .stage
        .is_some_and(|it| it.at < it.count || it.visited.is_some());
    let follows = query.marks_changes && snapshot.point.step.is_some() && !is_stepped;
    match query.kind {
        _ if !follows || diagram.form == Form::Memory => {}
        GraphKind::Cfg | GraphKind::Own => {}
        GraphKind::Calls => following::mark_function(snapshot, &mut diagram),
        _ => {
            let global = chosen_function(snapshot.module(), query.function.as_deref())?;
            following::mark_blocks(snapshot, global, &mut diagram);
        }
    }
    Ok(diagram.draw())
}

/// The graph as the text of a file. For a dataflow problem, JSON gives its sets and no picture.
pub fn export(
    snapshot: Snapshot,
    query: &GraphQuery,
    format: GraphFormat,
) -> Result<String, Diagnostic> {
    match Flow::of(query.kind) {
        Some(flow) if format == GraphFormat::Json => {
            rare::require()?;
            flow.on_its_graph(valid_subject(snapshot, query)?, |it| flow.sets_as_json(it))
        }
        None if query.kind == GraphKind::Own && format == GraphFormat::Json => {
            rare::require()?;
            analyses::own::as_json(snapshot, query)
        }
        _ => Ok(draw(snapshot, query)?.export(format)),
    }
}

/// The function that the query is about, with its `@`.
pub fn subject_name(snapshot: Snapshot, query: &GraphQuery) -> Result<String, Diagnostic> {
    let module = snapshot.module();
    Ok(module.spell(chosen_function(module, query.function.as_deref())?))
}

fn subject_with_edges<'a>(
    snapshot: Snapshot<'a>,
    query: &GraphQuery,
) -> Result<Subject<'a>, Diagnostic> {
    let module = snapshot.module();
    let global = chosen_function(module, query.function.as_deref())?;
    if !module.function(global).has_sound_edges() {
        return Err(Diagnostic::error(
            "the control flow is incomplete at this point",
        ));
    }
    Ok(Subject {
        module,
        global,
        detail: query.detail,
        stage: query.stage,
        visited: query.visited,
    })
}

pub(super) fn valid_subject<'a>(
    snapshot: Snapshot<'a>,
    query: &GraphQuery,
) -> Result<Subject<'a>, Diagnostic> {
    if let Some(complaint) = snapshot.history.validity().0.first() {
        return Err(Diagnostic::error(format!(
            "the IR is not valid at this point: {}",
            complaint.message
        )));
    }
    subject_with_edges(snapshot, query)
}

fn control_flow(snapshot: Snapshot, query: &GraphQuery) -> Result<Diagram, Diagnostic> {
    let global = chosen_function(snapshot.module(), query.function.as_deref())?;
    let mut texts = block_texts(snapshot, global, query);
    if query.marks_changes {
        mark_changes(snapshot, global, &mut texts);
    }
    if query.detail != Detail::Full {
        for text in texts.values_mut() {
            text.lines = graph::abridge(std::mem::take(&mut text.lines));
        }
    }
    let module = snapshot.module();
    let (name, function) = (module.spell(global), module.function(global));
    let describe = |block| texts.remove(&block).unwrap_or_default();
    let mut diagram = graph::control_flow("CFG", &name, function, describe);
    if function.has_sound_edges() {
        let cfg = Cfg::new(function).graph;
        let weights = weights::of(
            snapshot,
            &WeightQuery {
                function: name,
                from_run: query.overlays.counts_from_run,
            },
        );
        weighing::apply(
            &mut diagram,
            cfg.edge_weights().copied(),
            &weights,
            query.overlays,
        );
    }
    Ok(diagram)
}

fn block_texts(
    snapshot: Snapshot,
    global: Global,
    query: &GraphQuery,
) -> FxHashMap<Block, BlockText> {
    let module = snapshot.module();
    let function = module.function(global);
    if !query.detail.shows_code(function) {
        return FxHashMap::default();
    }
    let named = |block| (function.spell(block), block);
    let blocks: FxHashMap<String, Block> = function.blocks().map(named).collect();
    let all_lines = LineQuery {
        scope: Scope::Function(module.spell(global)),
        first: Some(0),
        count: u32::MAX,
    };
    let mut texts = FxHashMap::<Block, BlockText>::default();
    for line in lines::of(snapshot, &all_lines).lines {
        if let Some(&block) = line.block.as_ref().and_then(|name| blocks.get(name)) {
            let line = instruction_line(line, query.marks_changes);
            texts.entry(block).or_default().lines.extend(line);
        }
    }
    texts
}

fn mark_changes(snapshot: Snapshot, global: Global, texts: &mut FxHashMap<Block, BlockText>) {
    let before = control_flow_before(snapshot, global);
    let touched = lines::touched_blocks(snapshot, global);
    let function = snapshot.module().function(global);
    for block in function.blocks() {
        let text = texts.entry(block).or_default();
        let is_new = |&successor: &Block| !before.edges.contains(&(block, successor));
        text.new_successors = function.successors(block).filter(is_new).collect();
        if !before.blocks.contains(&block) {
            text.mark = Mark::Added;
        } else if touched.contains(&block) {
            text.mark = Mark::Changed;
        }
    }
    if texts.values().all(|text| text.mark == Mark::Same)
        && let Some((block, inst)) = following::subject(snapshot, global)
    {
        let text = texts.entry(block).or_default();
        text.mark = Mark::Subject;
        // Only a terminator, which comes last, takes several lines.
        let index = function.insts(block).position(|it| Some(it) == inst);
        if let Some(line) = index.and_then(|index| text.lines.get_mut(index)) {
            line.mark = Mark::Subject;
        }
    }
}

fn control_flow_before(snapshot: Snapshot, global: Global) -> Before {
    let module = &snapshot.before().module;
    let Some(function) = module.body(global).filter(|_| module.contains(global)) else {
        return Before::default();
    };
    let edges = |block| function.successors(block).map(move |to| (block, to));
    Before {
        blocks: function.blocks().collect(),
        edges: function.blocks().flat_map(edges).collect(),
    }
}

/// Nothing for a label, a debug record, or a line that the step removed.
fn instruction_line(line: Line, marks_changes: bool) -> Option<GraphLine> {
    line.index?;
    let mark = match line.change {
        LineChange::Removed | LineChange::Old => return None,
        LineChange::Added if marks_changes => Mark::Added,
        LineChange::New if marks_changes => Mark::Changed,
        _ => Mark::Same,
    };
    let mut tokens = line.tokens;
    if let Some(first) = tokens.first_mut()
        && let Some(unindented) = first.text.strip_prefix("  ")
    {
        first.text = unindented.to_owned();
    }
    tokens.retain(|token| !token.text.is_empty());
    for token in &mut tokens {
        token.marked &= marks_changes;
    }
    Some(GraphLine {
        tokens,
        mark,
        ..GraphLine::default()
    })
}

pub(super) fn chosen_function(module: &Module, name: Option<&str>) -> Result<Global, Diagnostic> {
    const MOST_LISTED: usize = 8;
    let defined: Vec<Global> = module.functions().map(|(global, _)| global).collect();
    let problem = match (
        module.function_named(name.unwrap_or("main")),
        name,
        &defined[..],
    ) {
        (Some(global), ..) | (None, None, &[global]) => return Ok(global),
        (.., []) => return Err(Diagnostic::error("the module defines no function")),
        (_, Some(name), _) => format!("no function `{name}` is defined"),
        (_, None, _) => "there is no @main, so a function must be named".to_owned(),
    };
    let listed = defined.iter().take(MOST_LISTED);
    let mut names: Vec<String> = listed.map(|&global| module.spell(global)).collect();
    if defined.len() > MOST_LISTED {
        names.push(format!("and {} more", defined.len() - MOST_LISTED));
    }
    Err(Diagnostic::error(format!(
        "{problem}; the module has {}",
        names.join(", ")
    )))
}
