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

/// A listing with no more entries than this is shown whole. Longer ones are cut, so that an instruction
/// and its row fit in a pane together.
const SHORT: usize = 8;
/// How many instructions before the current one are shown, and how many of a table's newest rows.
const CONTEXT: usize = 2;
const NEWEST_ROWS: usize = 5;
/// A table that is no longer filling shows this many rows, or fewer in a graph with no code.
const MOST_ROWS: usize = 100;
const MOST_ROWS_WITHOUT_CODE: usize = 30;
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
    diagram.note("= marks an instruction that is redundant");
    diagram.stage = Some(Stage::new(at, count, StageUnit::Instruction));
    diagram
}

/// One block, as far as it has been numbered.
#[derive(Default)]
struct Numbered {
    insts: Vec<(Inst, Option<Finding>)>,
    table: Table,
    /// The place of the stage's own instruction, and its number, if it is in this block.
    current: Option<(usize, Number)>,
}

impl Painter<'_> {
    /// Its code, and below that its table.
    fn block(&mut self, block: Block) -> BlockText {
        let numbered = self.number(block);
        let is_current = numbered.current.is_some();
        let mut text = BlockText::default();
        if self.subject.shows_code() || is_current && self.subject.detail == Detail::Auto {
            text.lines = self.code_lines(&numbered);
        }
        text.lines.extend(self.table_lines(&numbered));
        text.mark = mark_if(is_current);
        text
    }

    fn number(&mut self, block: Block) -> Numbered {
        let (function, mut numbered) = (self.subject.function(), Numbered::default());
        for (place, inst) in function.insts(block).enumerate() {
            if self.left == 0 || !value_numbering::takes_part(function, &self.variables, inst) {
                numbered.insts.push((inst, None));
                continue;
            }
            let finding = numbered.table.add(function, &self.variables, inst);
            numbered.insts.push((inst, Some(finding)));
            self.redundant += usize::from(matches!(finding, Finding::Redundant(_)));
            self.left -= 1;
            if self.left == 0 {
                numbered.current = Some((place, finding.number()));
                self.caption = Some(self.explain(&numbered.table, inst, finding));
            }
        }
        numbered
    }

    /// A long block shows the current instruction, or else its two ends and what is redundant.
    fn code_lines(&self, Numbered { insts, current, .. }: &Numbered) -> Vec<GraphLine> {
        let current = current.map(|(place, _)| place);
        let is_shown = |place: usize| match current {
            _ if self.subject.detail == Detail::Full || insts.len() <= SHORT => true,
            Some(current) => (place..=place + CONTEXT).contains(&current),
            None if matches!(insts[place].1, Some(Finding::Redundant(_))) => true,
            None => place < CONTEXT || place + CONTEXT >= insts.len(),
        };
        let lines = |place: usize| {
            let (inst, finding) = insts[place];
            self.code(inst, finding, mark_if(current == Some(place)))
        };
        let gap = |count| GraphLine {
            tokens: vec![remark(format!("     │ … {count} more"))],
            ..GraphLine::default()
        };
        with_gaps(insts.len(), is_shown, lines, gap)
    }

    /// A long table that is filling shows the current row, those of its operands, and the newest.
    fn table_lines(&self, Numbered { table, current, .. }: &Numbered) -> Vec<GraphLine> {
        let (count, current) = (table.rows.len(), current.map(|(_, number)| number));
        let key = current.and_then(|number| table.rows[number].key.as_ref());
        let newest = match current {
            _ if self.subject.detail == Detail::Full || count <= SHORT => count,
            Some(_) => NEWEST_ROWS,
            None if self.subject.shows_code() => MOST_ROWS,
            None => MOST_ROWS_WITHOUT_CODE,
        };
        let is_shown = |number: Number| {
            number + newest >= count
                || current == Some(number)
                || key.is_some_and(|key| key.operands.contains(&number))
        };
        let lines = |number: Number| {
            let row = self.row(number, &table.rows[number]);
            vec![note(row, mark_if(current == Some(number)))]
        };
        let gap = |count| note(vec![remark(format!("   … {count} more"))], Mark::Same);
        with_gaps(count, is_shown, lines, gap)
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

/// The lines of the entries that are shown, with one `gap` for each run of the others.
fn with_gaps(
    count: usize,
    is_shown: impl Fn(usize) -> bool,
    lines: impl Fn(usize) -> Vec<GraphLine>,
    gap: impl Fn(usize) -> GraphLine,
) -> Vec<GraphLine> {
    let places = Vec::from_iter(0..count);
    let runs = places.chunk_by(|&one, &next| !is_shown(one) && !is_shown(next));
    let draw = |run: &[usize]| match *run {
        [place] => lines(place),
        _ => vec![gap(run.len())],
    };
    runs.flat_map(draw).collect()
}

fn mark_if(is_current: bool) -> Mark {
    if is_current {
        Mark::Changed
    } else {
        Mark::Same
    }
}

fn note(tokens: Vec<Token>, mark: Mark) -> GraphLine {
    GraphLine {
        tokens,
        is_note: true,
        is_essential: true,
        mark,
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
