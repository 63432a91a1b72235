//! The analyses of loop nests, as tables that can be stepped: scalar evolution and dependences.

mod dependences;
mod recurrences;
pub(in crate::playground) mod space;
mod vectors;
mod working;

use std::ops::Range;
use std::rc::Rc;

pub use dependences::{DependenceTable, PairRow, dependences};
pub(in crate::playground) use dependences::{Tested, draw_dependences};
pub use recurrences::{EvolutionTable, LoopRows, RecurrenceRow, evolution, recurrence_of};
use serde::{Deserialize, Serialize};

use super::Sentence;
use crate::analysis::evolution::{Evolution, Expr};
use crate::analysis::loops::{Loop, Loops};
use crate::graph::{Stage, StageUnit};
use crate::ir::{Body, Dominators, Global, Inst, Op, Value};
use crate::passes::scalar::memory::mem2reg;
use crate::playground::graphs::{self, GraphQuery};
use crate::playground::{Diagnostic, Point, Snapshot, Token, catalog, glosses, tokens};
use crate::text::view;
use crate::trace::Captured;

/// Why a function's loops have no table.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub enum NoTable {
    NoLoop,
    /// Its variables are still in stack slots, so no value is carried round a loop. The point is the
    /// next pass that changes that, if the branch has one.
    InSlots(Option<Point>),
    Failed(String),
}

impl From<NoTable> for Diagnostic {
    fn from(cause: NoTable) -> Self {
        Self::error(match cause {
            NoTable::NoLoop => "the function has no loop".to_owned(),
            NoTable::InSlots(_) => {
                "local variables are still in memory here: run mem2reg first".to_owned()
            }
            NoTable::Failed(message) => message,
        })
    }
}

/// The loops of one function at the cursor.
struct Nests<'a> {
    snapshot: Snapshot<'a>,
    global: Global,
    body: Body<'a>,
    loops: Rc<Loops>,
    dominators: Rc<Dominators>,
}

impl<'a> Nests<'a> {
    /// The function's edges must be sound.
    fn new(snapshot: Snapshot<'a>, global: Global) -> Self {
        let (module, analyses) = (snapshot.module(), &snapshot.history.recorder().analyses);
        Self {
            snapshot,
            global,
            body: Body::of(module, global),
            loops: analyses.of_function(module, global),
            dominators: analyses.of_function(module, global),
        }
    }

    fn of(snapshot: Snapshot<'a>, query: &GraphQuery) -> Result<Self, NoTable> {
        let subject =
            graphs::valid_subject(snapshot, query).map_err(|it| NoTable::Failed(it.message))?;
        let nests = Self::new(snapshot, subject.global);
        match nests.loops.all() {
            [] => Err(NoTable::NoLoop),
            _ => Ok(nests),
        }
    }

    fn evolution(&self) -> Evolution<'_> {
        Evolution::new(self.body, &self.loops, &self.dominators)
    }

    /// In the order of their headers in the listing.
    fn in_order(&self) -> impl Iterator<Item = &Loop> {
        let headers = self.body.blocks().filter(|&it| self.loops.is_header(it));
        headers.filter_map(|header| self.loops.around(header))
    }

    fn require_registers(&self, current: &Loop) -> Result<(), NoTable> {
        if mem2reg::advice(self.body, current.insts(&self.body)).is_empty() {
            return Ok(());
        }
        let snapshot = self.snapshot;
        let runs = snapshot.history.runs().zip(0..);
        let promoting = runs.filter(|(run, _)| {
            let is_run_of = |pass: &str| catalog::is_run_of(snapshot, &run.action, pass);
            is_run_of("mem2reg") || is_run_of("sroa")
        });
        let mut points = promoting.map(|(_, pass)| Point {
            pass: Some(pass),
            ..Point::default()
        });
        let is_ahead = |it: &Point| it.pass >= snapshot.point.pass && *it != snapshot.point;
        Err(NoTable::InSlots(points.find(is_ahead)))
    }

    fn code(&self, text: &str) -> Vec<Token> {
        tokens::of_code(self.body.pool(), text)
    }

    fn formula(&self, evolution: &Evolution, expr: &Expr) -> Vec<Token> {
        self.code(&evolution.show(expr))
    }
}

/// `load a[i]`, or `load %arrayidx` if there is no C to quote.
pub(in crate::playground) fn access(
    snapshot: Snapshot,
    global: Global,
    body: Body,
    inst: Inst,
) -> Vec<Token> {
    let address = body.address(inst);
    let quote = |value: Value| {
        let fact = Captured::new(body.module, Some(global), value.into());
        glosses::expression(&fact, snapshot.sources)
    };
    // The access's own source may be a whole assignment.
    let is_element = address
        .as_inst()
        .is_some_and(|it| matches!(body.op(it), Op::Gep(_)));
    let quoted = quote(address)
        .filter(|_| is_element)
        .or_else(|| quote(inst.into()).map(|it| assigned_place(&it)));
    let place = match quoted {
        Some(source) => vec![Token::plain(source)],
        None => tokens::of_code(body.pool(), &spell(body, address)),
    };
    let verb = tokens::of_code(body.pool(), body.op(inst).mnemonic());
    Sentence(verb).words(" ").tokens(place).0
}

/// The `p->x` of `p->x += 1`. Any other expression stays whole.
fn assigned_place(source: &str) -> String {
    let assigns = |word: &&str| word.ends_with('=') && !["==", "!=", "<=", ">="].contains(word);
    let mut words = source.split(' ');
    let first = words.next().into_iter();
    Vec::from_iter(first.chain(words.take_while(|word| !assigns(word)))).join(" ")
}

fn spell(body: Body, value: Value) -> String {
    match value {
        Value::Const(constant) => view::constant(body.module, constant),
        local => body.spell(local),
    }
}

/// The last stage makes no move. It shows the whole result, with nothing pointed out.
fn stage_among(moves: usize, asked: Option<u32>) -> Stage {
    let count = moves as u32 + 1;
    Stage::new(
        asked.map_or(count, |it| it.min(count)),
        count,
        StageUnit::Move,
    )
}

/// The rows of a long table that are shown together with one of them.
fn page_around(row: usize, length: usize, rows: usize) -> Range<usize> {
    let first = row / length * length;
    first..rows.min(first + length)
}
