//! The sets of a dataflow problem, on the CFG, after any round of the solver or any visit to a block.

use super::Subject;
use super::equations::{self, Visit};
use super::sentence::{Sentence, set_rows};
use crate::analysis::dataflow::{Direction, Fact, FactSet, Problem, Solver, Variables};
use crate::analysis::dataflow::{available, lazy, liveness, reaching};
use crate::graph::{self, BlockText, Diagram, GraphLine, Mark, Stage, StageUnit};
use crate::ir::{Block, Editor, Inst, Module, Use};
use crate::playground::graphs::{Detail, GraphKind};
use crate::playground::{Diagnostic, Token, tokens};
use crate::transform::edges;

/// Limits on facts times blocks, and on facts times instructions where each of those is shown.
const MOST_BLOCK_FACTS: u64 = 1 << 26;
const MOST_INSTRUCTION_FACTS: u64 = 1 << 22;

/// A dataflow problem, and the words for it.
pub struct Flow {
    pub kind: GraphKind,
    pub title: &'static str,
    /// Labels the set between two instructions.
    label: &'static str,
    /// What being in a set means.
    meaning: &'static str,
    pose: fn(Subject, &Variables) -> Problem,
    /// It is one of lazy code motion, which wants an empty block on each edge into a join.
    pub is_lazy: bool,
}

pub static FLOWS: [Flow; 7] = [
    Flow {
        kind: GraphKind::Liveness,
        title: "Liveness",
        label: "live",
        meaning: "Some path still reads what is live.",
        pose: |subject, variables| liveness::problem(subject.function(), variables),
        is_lazy: false,
    },
    Flow {
        kind: GraphKind::ReachingDefinitions,
        title: "Reaching definitions",
        label: "defs",
        meaning: "A name like x#2 is the second store to x.",
        pose: |subject, variables| reaching::problem(subject.function(), variables),
        is_lazy: false,
    },
    Flow {
        kind: GraphKind::AvailableExpressions,
        title: "Available expressions",
        label: "have",
        meaning: "Every path has computed what is available.",
        pose: |subject, variables| available::problem(subject.body(), variables),
        is_lazy: false,
    },
    Flow {
        kind: GraphKind::AnticipatedExpressions,
        title: "Anticipated expressions",
        label: "soon",
        meaning: "Every path goes on to compute what is anticipated.",
        pose: |subject, variables| lazy::anticipated(subject.body(), variables),
        is_lazy: true,
    },
    Flow {
        kind: GraphKind::WillBeAvailable,
        title: "Will-be-available expressions",
        label: "have",
        meaning: "Every path has what is available, if each block computes all that it anticipates.",
        pose: |subject, variables| lazy::will_be_available(subject.body(), variables),
        is_lazy: true,
    },
    Flow {
        kind: GraphKind::PostponableExpressions,
        title: "Postponable expressions",
        label: "wait",
        meaning: "What is postponable has passed its earliest place on every path, and no use since.",
        pose: |subject, variables| lazy::postponable(subject.body(), variables),
        is_lazy: true,
    },
    Flow {
        kind: GraphKind::UsedExpressions,
        title: "Used expressions",
        label: "used",
        meaning: "A block computes what is both latest and in its out set, and later uses take that value.",
        pose: |subject, variables| lazy::used(subject.body(), variables),
        is_lazy: true,
    },
];

impl Flow {
    pub fn of(kind: GraphKind) -> Option<&'static Flow> {
        FLOWS.iter().find(|flow| flow.kind == kind)
    }

    /// Gives `show` the function that the problem is posed on, which may be a copy with more blocks.
    pub fn on_its_graph<T>(&self, subject: Subject, show: impl FnOnce(Subject) -> T) -> T {
        if !self.is_lazy {
            return show(subject);
        }
        let module = &with_blocks_on_edges(subject);
        show(Subject { module, ..subject })
    }

    pub fn problem(&self, subject: Subject) -> Result<Problem, Diagnostic> {
        let variables = subject.variables();
        if self.is_lazy {
            // Posing it solves other problems of the same size.
            require_room(subject, &available::problem(subject.body(), &variables))?;
        }
        let problem = (self.pose)(subject, &variables);
        require_room(subject, &problem)?;
        Ok(problem)
    }

    pub fn draw(&self, subject: Subject) -> Result<Diagram, Diagnostic> {
        let problem = self.problem(subject)?;
        let mut solver = Solver::new(&problem, subject.function());
        let stage = stage_of(subject, &solver);
        let (earlier, visited) = advance(&mut solver, stage);
        let equations = visited.and_then(|block| {
            let (function, problem) = (subject.function(), &problem);
            Visit {
                problem,
                function,
                block,
                before: &earlier,
                after: &solver,
            }
            .equations()
        });
        let pool = subject.module.pool();
        let painter = Painter {
            subject,
            flow: self,
            names: problem
                .facts
                .iter()
                .map(|it| tokens::of_code(pool, it))
                .collect(),
            problem: &problem,
            solver,
            earlier,
            has_begun: stage.at > u32::from(visited.is_some()),
            visited,
        };
        let describe = |block| painter.block(block).unwrap_or_default();
        let mut diagram =
            graph::control_flow(self.title, &subject.name(), subject.function(), describe);
        let changed = diagram
            .graph
            .node_weights()
            .filter(|it| it.mark == Mark::Changed)
            .count();
        let caption = match visited {
            Some(block) => Sentence::default()
                .words(&format!("Round {} visits ", stage.at))
                .name(&subject.function().spell(block))
                .words(if changed > 0 {
                    ", and changes its sets."
                } else {
                    ", and changes nothing."
                }),
            None => Sentence::default().words(&self.caption(&problem, stage, changed)),
        };
        diagram.caption = caption.0;
        if self.is_lazy {
            diagram.note("Blocks named .edge are not in the IR. A set that is not shown is empty.");
        }
        diagram.equations = equations.unwrap_or_else(|| equations::in_general(&problem));
        diagram.stage = Some(stage);
        Ok(diagram)
    }

    fn caption(&self, problem: &Problem, Stage { at, count, .. }: Stage, changed: usize) -> String {
        let order = match problem.direction {
            Direction::Forward => "forward, in reverse postorder",
            Direction::Backward => "backward, in postorder",
        };
        let blocks = if changed == 1 { "block" } else { "blocks" };
        match at {
            0 => format!("Only gen and kill are known so far. Each round will go {order}."),
            _ if at == count => format!(
                "Round {at} changes nothing: this is the fixed point. {}",
                self.meaning
            ),
            _ => format!("Round {at} goes {order}, and changes the sets of {changed} {blocks}."),
        }
    }
}

fn require_room(subject: Subject, problem: &Problem) -> Result<(), Diagnostic> {
    let function = subject.function();
    let (places, unit, most) = match shows_instructions(subject) {
        true => (
            u64::from(function.size()),
            "instructions",
            MOST_INSTRUCTION_FACTS,
        ),
        false => (function.blocks().count() as u64, "blocks", MOST_BLOCK_FACTS),
    };
    let facts = problem.facts.len() as u64;
    if facts * places > most {
        return Err(Diagnostic::error(format!(
            "{} has {places} {unit} and {facts} facts, and sets are shown only up to a product of {most}",
            subject.name()
        )));
    }
    Ok(())
}

fn with_blocks_on_edges(subject: Subject) -> Module {
    let function = subject.function();
    let is_join = |&block: &Block| function.predecessors(block).nth(1).is_some();
    let joins = function.blocks().filter(is_join);
    let mut split: Vec<Use> = joins.flat_map(|it| function.incoming_edges(it)).collect();
    split.retain(|&edge| edges::can_redirect(function, edge));
    let mut module = subject.module.clone();
    let mut editor = Editor::new(&mut module, Some(subject.global));
    for edge in split {
        let source = function.name(function.block_of(function.user(edge)));
        editor.split_edge(edge, function.pool().derived_name(source, ".edge"));
    }
    module
}

/// The stage that is asked for, or the nearest that there is.
fn stage_of(subject: Subject, solver: &Solver) -> Stage {
    let (count, visits) = (solver.round_count(), solver.order().len() as u32);
    let at = subject.stage.map_or(count, |stage| stage.min(count));
    Stage {
        visits,
        visited: subject
            .visited
            .filter(|_| at > 0)
            .map(|it| it.clamp(1, visits)),
        ..Stage::new(at, count, StageUnit::Round)
    }
}

/// Runs the solver to the stage. Gives it as it was before its last round, or else before its last
/// visit, with the block of that.
fn advance<'a>(solver: &mut Solver<'a>, stage: Stage) -> (Solver<'a>, Option<Block>) {
    for _ in 1..stage.at {
        solver.round();
    }
    let blocks = solver.order()[..stage.visited.unwrap_or(0) as usize].to_vec();
    let Some((&last, others)) = blocks.split_last() else {
        let earlier = solver.clone();
        if stage.at > 0 {
            solver.round();
        }
        return (earlier, None);
    };
    for &block in others {
        solver.visit(block);
    }
    let earlier = solver.clone();
    solver.visit(last);
    (earlier, Some(last))
}

fn shows_instructions(subject: Subject) -> bool {
    matches!(subject.detail, Detail::Abridged | Detail::Full)
}

struct Painter<'a> {
    subject: Subject<'a>,
    flow: &'a Flow,
    problem: &'a Problem,
    /// By fact.
    names: Vec<Vec<Token>>,
    solver: Solver<'a>,
    /// As it was a round before, or a visit before.
    earlier: Solver<'a>,
    has_begun: bool,
    /// The block that was just visited, if the round is being walked block by block.
    visited: Option<Block>,
}

impl Painter<'_> {
    fn block(&self, block: Block) -> Option<BlockText> {
        let sets = self.solver.sets(block)?;
        let (now, before) = (
            self.solver.in_and_out(block)?,
            self.earlier.in_and_out(block)?,
        );
        let mut lines = self.changing_set("in", now[0], before[0]);
        if let Some((name, given)) = &self.problem.given {
            // Few blocks have any, and those should stand out.
            let rows = self.set_unless_empty(name, &given[block]).into_iter();
            lines.extend(rows.map(|row| GraphLine {
                is_essential: true,
                ..row
            }));
        }
        let summary = [("gen", &sets.generated), ("kill", &sets.killed)].into_iter();
        let summary = summary.flat_map(|(label, set)| match self.flow.is_lazy {
            true => self.set_unless_empty(label, set),
            false => self.set(label, set.ones()),
        });
        if !shows_instructions(self.subject) {
            // Here gen and kill stand for the block's code.
            lines.extend(summary.map(|line| GraphLine {
                is_note: false,
                ..line
            }));
        } else if self.problem.given.is_some() {
            // What follows from a block's earliest or latest set is the work of no one instruction.
            let insts = self.subject.function().insts(block);
            lines.extend(
                insts
                    .flat_map(|inst| self.subject.code(inst))
                    .chain(summary),
            );
        } else {
            lines.extend(self.instructions(block));
        }
        lines.extend(self.changing_set("out", now[1], before[1]));
        let mark = match now == before {
            true if self.visited == Some(block) => Mark::Subject,
            true => Mark::Same,
            false => Mark::Changed,
        };
        Some(BlockText {
            lines,
            mark,
            ..BlockText::default()
        })
    }

    /// Each instruction, and below one that does anything, what it does and the set after it.
    fn instructions(&self, block: Block) -> Vec<GraphLine> {
        let points = self.solver.at_each_point(block);
        let insts: Vec<Inst> = self.subject.function().insts(block).collect();
        let mut lines = Vec::new();
        for (index, &inst) in insts.iter().enumerate() {
            lines.extend(self.subject.code(inst));
            let effect = &self.problem.effects[inst];
            if !effect.generates.is_empty() {
                lines.extend(self.set("gen", effect.generates.iter().copied()));
            }
            if effect.kills().next().is_some() {
                lines.extend(self.set("kill", effect.kills()));
            }
            if self.has_begun && index + 1 < insts.len() && points[index] != points[index + 1] {
                lines.extend(self.set(self.flow.label, points[index + 1].ones()));
            }
        }
        lines
    }

    fn set(&self, label: &str, facts: impl Iterator<Item = Fact>) -> Vec<GraphLine> {
        set_rows(
            label,
            facts.map(|fact| self.names[fact].clone()),
            self.subject.detail,
        )
    }

    fn set_unless_empty(&self, label: &str, set: &FactSet) -> Vec<GraphLine> {
        match set.is_clear() {
            true => Vec::new(),
            false => self.set(label, set.ones()),
        }
    }

    /// Marks the set if this round changed it, and the facts that it gained.
    fn changing_set(&self, label: &str, now: &FactSet, before: &FactSet) -> Vec<GraphLine> {
        let member = |fact: Fact| {
            let mut tokens = self.names[fact].clone();
            tokens
                .iter_mut()
                .for_each(|it| it.marked = !before.contains(fact));
            tokens
        };
        let mut rows = set_rows(label, now.ones().map(member), self.subject.detail);
        for row in &mut rows {
            row.is_essential = true;
            if now != before {
                row.mark = Mark::Changed;
            }
        }
        rows
    }
}
