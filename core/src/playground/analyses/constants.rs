//! What sccp's solver believes after any of its moves: a lattice value for each instruction, and
//! which edges can run.

use cranelift_entity::SecondaryMap;
use rustc_hash::FxHashSet;

use super::Subject;
use super::sentence::{Sentence, remark};
use crate::graph::{self, BlockText, Diagram, GraphLine, Mark, Stage, StageUnit, Tag};
use crate::ir::{Block, Cfg, Inst, Type};
use crate::passes::scalar::values::sccp::solver::{self, Cause, Event, Lattice};
use crate::playground::graphs::Detail;
use crate::playground::tokens;
use crate::text::view;

/// The solver's state, rebuilt from its moves.
#[derive(Default)]
struct Beliefs {
    values: SecondaryMap<Inst, Lattice>,
    blocks: FxHashSet<Block>,
    edges: FxHashSet<(Block, Block)>,
    /// The move to point out.
    latest: Option<Event>,
}

pub fn draw(subject: Subject) -> Diagram {
    let function = subject.function();
    let mut events = Vec::new();
    solver::solve(subject.body(), Some(&mut events));
    // The last stage makes no move. It shows the fixed point, with nothing pointed out.
    let count = events.len() as u32 + 1;
    let at = subject.stage.map_or(count, |stage| stage.min(count));
    let beliefs = Beliefs::after(subject, &events, at as usize);

    let describe = |block| beliefs.describe(subject, block);
    let mut diagram = graph::control_flow("Constants", &subject.name(), function, describe);
    let cfg = Cfg::new(function).graph;
    for (node, block) in diagram.graph.node_weights_mut().zip(cfg.node_weights()) {
        node.tags = Vec::from_iter((!beliefs.blocks.contains(block)).then_some(Tag::NotRun));
    }
    for (edge, ends) in diagram.graph.edge_weights_mut().zip(cfg.raw_edges()) {
        let runs = beliefs
            .edges
            .contains(&(cfg[ends.source()], cfg[ends.target()]));
        edge.tags.extend((!runs).then_some(Tag::NotRun));
    }
    diagram.legend.clear();
    diagram.note("⊤ no value yet");
    diagram.note("⊥ varies");
    diagram.explain(Tag::NotRun, "not executable");
    let words = |words| Sentence::default().words(words);
    diagram.caption = match beliefs.latest {
        Some(event) => explain(subject, event),
        None if at == 0 => words("At first only the entry is executable, and no value is known."),
        None => words("Nothing more moves. What is still a constant is one, and what is not executable never runs."),
    }
    .0;
    diagram.stage = Some(Stage::new(at, count, StageUnit::Move));
    diagram
}

impl Beliefs {
    fn after(subject: Subject, events: &[Event], count: usize) -> Self {
        let mut beliefs = Beliefs::default();
        beliefs.blocks.extend(subject.function().entry());
        beliefs.latest = count
            .checked_sub(1)
            .and_then(|last| events.get(last).copied());
        for event in events.iter().take(count) {
            match *event {
                Event::Lowered { inst, to, .. } => beliefs.values[inst] = to,
                Event::Edge { from, to, .. } => {
                    beliefs.edges.insert((from, to));
                    beliefs.blocks.insert(to);
                }
            }
        }
        beliefs
    }

    fn describe(&self, subject: Subject, block: Block) -> BlockText {
        let function = subject.function();
        let mut text = BlockText::default();
        match self.latest {
            Some(Event::Lowered { inst, .. }) if function.block_of(inst) == block => {
                text.mark = Mark::Changed
            }
            Some(Event::Edge { from, to, .. }) => {
                text.new_successors.extend((from == block).then_some(to));
                text.mark = if to == block {
                    Mark::Changed
                } else {
                    Mark::Same
                };
            }
            _ => {}
        }
        if subject.shows_code() {
            text.lines = function
                .insts(block)
                .flat_map(|inst| self.lines(subject, inst))
                .collect();
        }
        text
    }

    /// The instruction, with its lattice value in a column to its left.
    fn lines(&self, subject: Subject, inst: Inst) -> Vec<GraphLine> {
        const COLUMN: usize = 5;
        let has_value = subject.function().type_of(inst) != Type::VOID;
        let value = if has_value {
            spell(subject, self.values[inst])
        } else {
            String::new()
        };
        let is_latest = matches!(self.latest, Some(Event::Lowered { inst: it, .. }) if it == inst);
        let mut lines = subject.code(inst);
        for (index, line) in lines.iter_mut().enumerate() {
            let shown = if index == 0 { value.as_str() } else { "" };
            let mut column = tokens::of_code(subject.module.pool(), &format!("{shown:>COLUMN$}"));
            column.iter_mut().for_each(|token| token.marked = true);
            line.tokens
                .splice(0..0, column.into_iter().chain([remark(" │ ")]));
            line.mark = if is_latest { Mark::Changed } else { Mark::Same };
        }
        lines
    }
}

fn spell(subject: Subject, value: Lattice) -> String {
    const LONGEST: usize = 24;
    match value {
        Lattice::Unknown => "⊤".to_owned(),
        Lattice::Varying => "⊥".to_owned(),
        Lattice::Constant(constant) => match view::constant(subject.module, constant) {
            text if text.len() > LONGEST && subject.detail != Detail::Full => {
                text.chars().take(LONGEST).chain(['…']).collect()
            }
            text => text,
        },
    }
}

fn explain(subject: Subject, event: Event) -> Sentence {
    let function = subject.function();
    let sentence = Sentence::default();
    match event {
        Event::Lowered {
            inst,
            from,
            to,
            cause,
        } => {
            let [from, to] = [from, to].map(|value| spell(subject, value));
            let sentence = sentence
                .name(&function.spell(inst))
                .words(&format!(" moves from {from} to {to}, since "));
            match cause {
                Cause::BlockRuns => sentence.words("its block is executable."),
                Cause::Operand(operand) => {
                    sentence.name(&function.spell(operand)).words(" has moved.")
                }
                Cause::Edge(from) => sentence
                    .words("the edge from ")
                    .name(&function.spell(from))
                    .words(" is executable."),
            }
        }
        Event::Edge {
            from,
            to,
            condition,
        } => {
            let reason = match condition {
                None => "nothing is tested there".to_owned(),
                Some(Lattice::Varying) => "what is tested varies".to_owned(),
                Some(value) => format!("what is tested is {}", spell(subject, value)),
            };
            let sentence = sentence.words("The edge from ").name(&function.spell(from));
            sentence
                .words(" to ")
                .name(&function.spell(to))
                .words(&format!(" is executable: {reason}."))
        }
    }
}
