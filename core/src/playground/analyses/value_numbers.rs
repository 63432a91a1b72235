//! Each block's table of local value numbering, after any instruction.

use rustc_hash::FxHashMap;

use super::Subject;
use super::sentence::{Sentence, remark};
use crate::analysis::dataflow::Variables;
use crate::analysis::value_numbering::{self, Finding, Key, Number, Row, Table};
use crate::graph::{self, BlockText, Diagram, GraphLine, Mark, Stage, StageUnit};
use crate::ir::{Block, Inst, Op, Value};
use crate::playground::graphs::Detail;
use crate::playground::{Token, tokens};
use crate::text::view;

/// Unless everything is asked for, a table shows only its newest rows.
const MOST_ROWS: usize = 30;
const MOST_HOLDERS: usize = 4;

/// Numbers the blocks in the order of the listing, until it has done as many instructions as asked.
struct Painter<'a> {
    subject: Subject<'a>,
    variables: Variables,
    left: usize,
    /// What the last of those instructions has shown.
    caption: Option<Sentence>,
    redundant: usize,
}

pub fn draw(subject: Subject) -> Diagram {
    let (function, variables) = (subject.function(), subject.variables());
    let takes_part = |&inst: &Inst| value_numbering::takes_part(function, &variables, inst);
    // The last stage numbers nothing. It shows the full tables, with nothing pointed out.
    let count = function.all_insts().filter(takes_part).count() as u32 + 1;
    let at = subject.stage.map_or(count, |stage| stage.min(count));
    let mut painter = Painter {
        subject,
        variables,
        left: at as usize,
        caption: None,
        redundant: 0,
    };
    let describe = |block| (block, painter.block(block));
    let mut texts: FxHashMap<Block, BlockText> = function.blocks().map(describe).collect();
    let describe = |block| texts.remove(&block).unwrap_or_default();
    let mut diagram = graph::control_flow("Value numbers", &subject.name(), function, describe);
    let words = |words: &str| Sentence::default().words(words);
    diagram.caption = match painter.caption {
        Some(caption) => caption,
        None if at == 0 => words("Each block starts with an empty table."),
        None => words(&format!(
            "The tables are full. Expressions that were found in them, and are redundant: {}.",
            painter.redundant
        )),
    }
    .0;
    diagram.note("= redundant");
    diagram.stage = Some(Stage::new(at, count, StageUnit::Instruction));
    diagram
}

impl Painter<'_> {
    /// Its code, and below that its table.
    fn block(&mut self, block: Block) -> BlockText {
        let function = self.subject.function();
        let shows_code = self.subject.shows_code();
        let (mut text, mut table, mut latest) = (BlockText::default(), Table::default(), None);
        for inst in function.insts(block) {
            let (mut finding, mut mark) = (None, Mark::Same);
            if self.left > 0 && value_numbering::takes_part(function, &self.variables, inst) {
                let found = table.add(function, &self.variables, inst);
                finding = Some(found);
                self.redundant += usize::from(matches!(found, Finding::Redundant(_)));
                self.left -= 1;
                if self.left == 0 {
                    (mark, text.mark, latest) =
                        (Mark::Changed, Mark::Changed, Some(found.number()));
                    self.caption = Some(self.explain(&table, inst, found));
                }
            }
            if shows_code {
                text.lines.extend(self.code(inst, finding, mark));
            }
        }
        let hidden = match self.subject.detail {
            Detail::Full => 0,
            _ => table.rows.len().saturating_sub(MOST_ROWS),
        };
        if hidden > 0 {
            text.lines
                .push(note(vec![remark(format!("… {hidden} earlier"))], false));
        }
        for (number, row) in table.rows.iter().enumerate().skip(hidden) {
            text.lines
                .push(note(self.row(number, row), latest == Some(number)));
        }
        text
    }

    /// The instruction, with its number in a column to its left.
    fn code(&self, inst: Inst, finding: Option<Finding>, mark: Mark) -> Vec<GraphLine> {
        let mut column = match finding {
            Some(Finding::Redundant(number)) => format!("={}", spell(number)),
            Some(finding) => spell(finding.number()),
            None => String::new(),
        };
        let mut lines = self.subject.code(inst);
        for line in &mut lines {
            let number = Token {
                marked: true,
                ..Token::plain(format!("{:>4}", std::mem::take(&mut column)))
            };
            line.tokens.splice(0..0, [number, remark(" │ ")]);
            line.mark = mark;
        }
        lines
    }

    /// `#3  add #1, #2  %sum, %again`
    fn row(&self, number: Number, row: &Row) -> Vec<Token> {
        let key = row.key.as_ref().map(spell_key).unwrap_or_default();
        let shown = row.holders.iter().take(MOST_HOLDERS);
        let mut holders: Vec<String> = shown.map(|&it| self.name(it)).collect();
        holders.extend((row.holders.len() > MOST_HOLDERS).then(|| "…".to_owned()));
        let start = [
            remark(format!("{:>4} ", spell(number))),
            Token::plain(format!("{key:12} ")),
        ];
        let holders = tokens::of_code(self.subject.module.pool(), &holders.join(", "));
        start.into_iter().chain(holders).collect()
    }

    fn name(&self, value: Value) -> String {
        const LONGEST: usize = 24;
        match view::value(self.subject.module, self.subject.function(), value) {
            text if text.len() > LONGEST && value.as_const().is_some() => {
                text.chars().take(LONGEST).chain(['…']).collect()
            }
            text => text,
        }
    }

    fn explain(&self, table: &Table, inst: Inst, finding: Finding) -> Sentence {
        let (row, number) = (&table.rows[finding.number()], spell(finding.number()));
        let key = row.key.as_ref().map(spell_key).unwrap_or_default();
        let about = |value: Value| Sentence::default().name(&self.name(value));
        match finding {
            Finding::New(_) => about(inst.into()).words(&format!(
                " is {key}, which is not in the table, so it gets the new number {number}."
            )),
            Finding::Redundant(_) => about(inst.into())
                .words(&format!(
                    " is {key}, which the table has as {number}. It is redundant, since "
                ))
                .name(&self.name(row.holders[0]))
                .words(" holds that value."),
            Finding::Loaded { variable, .. } => about(inst.into())
                .words(" reads the variable ")
                .name(&self.name(variable))
                .words(&format!(", which holds {number}.")),
            Finding::Stored { variable, .. } => about(variable).words(&format!(
                " is stored to, so from here on it holds {number}."
            )),
            Finding::Opaque(_) => about(inst.into()).words(&format!(
                " is not computed from its operands alone, so it gets the new number {number}."
            )),
        }
    }
}

fn note(tokens: Vec<Token>, is_latest: bool) -> GraphLine {
    GraphLine {
        tokens,
        is_note: true,
        is_essential: true,
        mark: if is_latest { Mark::Changed } else { Mark::Same },
        ..GraphLine::default()
    }
}

fn spell(number: Number) -> String {
    format!("#{}", number + 1)
}

fn spell_key(key: &Key) -> String {
    let operation = match key.op {
        Op::ICmp(predicate) => predicate.into(),
        Op::FCmp(predicate) => predicate.into(),
        Op::Gep(_) => "gep",
        op => op.mnemonic(),
    };
    let operands: Vec<String> = key.operands.iter().map(|&it| spell(it)).collect();
    format!("{operation} {}", operands.join(", "))
}
