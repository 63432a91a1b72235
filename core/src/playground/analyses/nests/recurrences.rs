//! Scalar evolution as a table: each loop's recurrences, one value after another, and then its trip count.

use serde::{Deserialize, Serialize};

use super::{Nests, NoTable, page_around, spell, stage_among};
use crate::analysis::evolution::{Atom, CountedExit, Evolution, Expr};
use crate::analysis::loops::Loop;
use crate::graph::Stage;
use crate::ir::*;
use crate::playground::analyses::Sentence;
use crate::playground::graphs::GraphQuery;
use crate::playground::{Snapshot, Token};

const ROWS_IN_A_PAGE: usize = 150;

#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct EvolutionTable {
    /// Of a long table, the part that the stage is in.
    pub loops: Vec<LoopRows>,
    pub rows_left_out: u32,
    pub stage: Stage,
    /// How the stage's row follows from those before it.
    pub caption: Vec<Token>,
}

#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct LoopRows {
    pub header: String,
    pub depth: u32,
    pub rows: Vec<RecurrenceRow>,
}

#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct RecurrenceRow {
    /// The stage that fills it in.
    pub stage: u32,
    /// A value, or "trip count".
    pub subject: Vec<Token>,
    /// Empty before that stage.
    pub formula: Vec<Token>,
}

enum Entry {
    Recurrence(Inst, Expr),
    /// A phi of the header that is none.
    Irregular(Inst),
    Count(CountedExit),
    Uncounted,
}

pub fn evolution(snapshot: Snapshot, query: &GraphQuery) -> Result<EvolutionTable, NoTable> {
    let nests = Nests::of(snapshot, query)?;
    let evolution = nests.evolution();
    let reader = |current| Reader {
        nests: &nests,
        evolution: &evolution,
        current,
    };
    let mut entries = Vec::new();
    for current in nests.in_order() {
        entries.extend(
            reader(current)
                .entries()
                .into_iter()
                .map(|it| (current, it)),
        );
    }
    if !entries
        .iter()
        .any(|it| matches!(it.1, Entry::Recurrence(..)))
    {
        nests
            .in_order()
            .try_for_each(|it| nests.require_registers(it))?;
    }
    let stage = stage_among(entries.len(), query.stage);
    let latest = (stage.at as usize)
        .checked_sub(1)
        .filter(|&it| it < entries.len());
    let page = page_around(latest.unwrap_or(0), ROWS_IN_A_PAGE, entries.len());

    let mut loops: Vec<LoopRows> = Vec::new();
    for place in page.clone() {
        let (current, entry) = &entries[place];
        let (subject, formula) = reader(current).row(entry);
        let number = place as u32 + 1;
        let row = RecurrenceRow {
            stage: number,
            subject,
            formula: if number <= stage.at {
                formula
            } else {
                Vec::new()
            },
        };
        let header = nests.body.spell(current.header);
        match loops.last_mut().filter(|it| it.header == header) {
            Some(known) => known.rows.push(row),
            None => loops.push(LoopRows {
                header,
                depth: current.depth,
                rows: vec![row],
            }),
        }
    }
    let caption = match latest.map(|place| &entries[place]) {
        Some((current, entry)) => reader(current).explain(entry),
        None if stage.at == 0 => Sentence::default().words(
            "A loop's recurrences begin at the phis of its header. The other values follow from their operands, and the trip count from the loop's test.",
        ),
        None => Sentence::default().words(
            "The recurrence {a,+,b} is a in the first iteration, and each iteration adds b to it. Click a row to see how it follows.",
        ),
    };
    Ok(EvolutionTable {
        loops,
        rows_left_out: (entries.len() - page.len()) as u32,
        stage,
        caption: caption.0,
    })
}

/// A value's recurrence, or the trip count of a header's loop, for when the name is pointed at.
pub fn recurrence_of(snapshot: Snapshot, function: &str, name: &str) -> Option<Vec<Token>> {
    let global = snapshot.module().function_named(function)?;
    let body = Body::of(snapshot.module(), global);
    let value = body.named(body.pool().parse_name(name))?;
    let nests = body
        .has_sound_edges()
        .then(|| Nests::new(snapshot, global))?;
    let block = value
        .as_block()
        .or(value.as_inst().map(|it| body.block_of(it)))?;
    let current = nests.loops.around(block)?;
    verify::function(body.module, global)
        .is_empty()
        .then_some(())?;
    let evolution = nests.evolution();
    let reader = Reader {
        nests: &nests,
        evolution: &evolution,
        current,
    };
    let sentence = Sentence::default();
    Some(match value.as_inst() {
        Some(inst) => {
            let formula = nests.formula(&evolution, &reader.recurrence(inst)?);
            sentence.name(name).words(" = ").tokens(formula).0
        }
        None => {
            let mut exits = evolution.counted_exits(current);
            let exit = exits.pop().filter(|_| block == current.header)?;
            let sentence = sentence.words("trip count of ").name(name).words(": ");
            sentence.tokens(reader.trip_count(&exit)).0
        }
    })
}

/// Puts what is known of one loop into words.
struct Reader<'a> {
    nests: &'a Nests<'a>,
    evolution: &'a Evolution<'a>,
    current: &'a Loop,
}

impl Reader<'_> {
    fn entries(&self) -> Vec<Entry> {
        let (body, current) = (self.nests.body, self.current);
        let is_own = |&&block: &&Block| self.nests.loops.depth(block) == current.depth;
        let mut entries = Vec::new();
        for &block in current.blocks.iter().filter(is_own) {
            for inst in body
                .insts(block)
                .filter(|&it| self.evolution.bits(it).is_some())
            {
                let is_carried = block == current.header && body.op(inst) == Op::Phi;
                entries.extend(match self.recurrence(inst) {
                    Some(formula) => Some(Entry::Recurrence(inst, formula)),
                    None => is_carried.then_some(Entry::Irregular(inst)),
                });
            }
        }
        let exits = self.evolution.counted_exits(current);
        entries.extend(exits.is_empty().then_some(Entry::Uncounted));
        entries.extend(exits.into_iter().map(Entry::Count));
        entries
    }

    fn recurrence(&self, inst: Inst) -> Option<Expr> {
        let formula = self.evolution.modular(inst, self.nests.body.block_of(inst));
        is_recurrence(&formula).then_some(formula)
    }

    /// Only the recurrences of other loops say which loop they are of.
    fn show(&self, expr: &Expr) -> Vec<Token> {
        let own = format!("}}<{}>", self.nests.body.spell(self.current.header));
        self.nests
            .code(&self.evolution.show(expr).replace(&own, "}"))
    }

    fn name(&self, value: impl Into<Value>) -> Sentence {
        Sentence(self.nests.code(&spell(self.nests.body, value.into())))
    }

    fn row(&self, entry: &Entry) -> (Vec<Token>, Vec<Token>) {
        let words = |words| vec![Token::plain(words)];
        match entry {
            Entry::Recurrence(inst, formula) => (self.name(*inst).0, self.show(formula)),
            Entry::Irregular(phi) => (self.name(*phi).0, words("no recurrence")),
            Entry::Count(exit) => (words("trip count"), self.trip_count(exit)),
            Entry::Uncounted => (words("trip count"), words("unknown")),
        }
    }

    fn is_at_bottom(&self, exit: &CountedExit) -> bool {
        self.current.latches(&self.nests.body).contains(&exit.block)
    }

    fn trip_count(&self, exit: &CountedExit) -> Vec<Token> {
        let has_other_exits = self.current.exit_edges(&self.nests.body).nth(1).is_some();
        let count = self.show(&exit.repeats.offset(self.is_at_bottom(exit).into()));
        let bound = has_other_exits.then(|| Token::plain("at most "));
        bound.into_iter().chain(count).collect()
    }

    fn explain(&self, entry: &Entry) -> Sentence {
        match entry {
            Entry::Recurrence(inst, formula) => {
                let sentence = match self.nests.body.op(*inst) {
                    Op::Phi => self.explain_phi(*inst, formula),
                    _ => self.explain_operation(*inst, formula),
                };
                self.with_first_values(sentence, *inst, formula)
            }
            Entry::Irregular(phi) => self.name(*phi).words(
                " changes from one iteration to the next, but not by adding something that has a formula. So it is no recurrence.",
            ),
            Entry::Count(exit) => self.explain_count(exit),
            Entry::Uncounted => Sentence::default().words(
                "The count has no formula. That needs a test in every iteration, which compares a recurrence with a fixed bound and is sure to reach it.",
            ),
        }
    }

    fn explain_phi(&self, phi: Inst, formula: &Expr) -> Sentence {
        let (evolution, header) = (self.evolution, self.current.header);
        let start = evolution.in_iteration(formula, header, &0.into());
        // What is added to {a,+,b,+,c} is {b,+,c}.
        let mut added = Expr::default();
        for (link, order) in formula.chain(header).iter().skip(1).zip(0..) {
            added = added.plus(&match order {
                0 => link.clone(),
                _ => link.times(&Atom::Iteration(header, order).into()),
            });
        }
        let sentence = self.name(phi).words(" enters the loop as ");
        let sentence = sentence
            .tokens(self.show(&start))
            .words(", and each iteration adds ");
        sentence.tokens(self.show(&added)).words(" to it.")
    }

    fn explain_operation(&self, inst: Inst, formula: &Expr) -> Sentence {
        use BinaryOp::*;
        let body = self.nests.body;
        let operand = |index| self.operand(inst, body.operand(inst, index));
        let binary = |verb: &str, joint: &str, rule: &str| {
            let sentence = self.name(inst).words(verb).tokens(operand(0));
            sentence.words(joint).tokens(operand(1)).words(rule)
        };
        let unary =
            |verb: &str, rule: &str| self.name(inst).words(verb).tokens(operand(0)).words(rule);
        let varying = || {
            (body.operands(inst).iter())
                .filter(|&&it| is_recurrence(&self.evolution.modular(it, body.block_of(inst))))
        };
        let may_wrap = formula.mentions(&|atom| matches!(atom, Atom::Wrapped(..)));
        match body.op(inst) {
            Op::Binary(Add) => binary(
                " is ",
                " plus ",
                ". Starts add to starts, and steps to steps.",
            ),
            Op::Binary(Or) => binary(
                " joins the bits of ",
                " and ",
                ". They have none in common, so that is a sum.",
            ),
            Op::Binary(Sub) => binary(
                " is ",
                " minus ",
                ". Start is taken from start, and step from step.",
            ),
            Op::Binary(Mul) if varying().count() == 2 => binary(
                " is ",
                " times ",
                ". Both change, so the step of the product changes too.",
            ),
            Op::Binary(Mul) => binary(
                " is ",
                " times ",
                ". A factor multiplies both the start and the step.",
            ),
            Op::Binary(Shl) => binary(
                " is ",
                " shifted left by ",
                ". Each place doubles both the start and the step.",
            ),
            Op::Binary(Xor) => unary(" flips the bits of ", ". That is -1 minus it."),
            Op::Cast(CastOp::SExt | CastOp::ZExt) if may_wrap => unary(
                " extends ",
                ". That may wrap around first, so the formula keeps the narrow type.",
            ),
            Op::Cast(CastOp::SExt | CastOp::ZExt) => unary(
                " extends ",
                ". That cannot wrap around, so the recurrence holds in the wider type too.",
            ),
            Op::Gep(_) => {
                let mut sentence = self.name(inst).words(" is ").tokens(operand(0));
                let indices = body.operands(inst)[1..].iter();
                for &index in indices.filter(|&&it| body.pool().as_int(it) != Some(0)) {
                    sentence = sentence
                        .words(", indexed by ")
                        .tokens(self.operand(inst, index));
                }
                sentence.words(". An index counts elements, and an address counts bytes.")
            }
            _ => unary(
                " has the low bits of ",
                ", which follow the same recurrence.",
            ),
        }
    }

    /// `%i = {0,+,1}`, or only its name if it is no recurrence.
    fn operand(&self, user: Inst, value: Value) -> Vec<Token> {
        let formula = self
            .evolution
            .modular(value, self.nests.body.block_of(user));
        match is_recurrence(&formula) {
            true => self.name(value).words(" = ").tokens(self.show(&formula)).0,
            false => self.name(value).0,
        }
    }

    /// Only where they are short enough to help.
    fn with_first_values(&self, sentence: Sentence, inst: Inst, formula: &Expr) -> Sentence {
        let (evolution, bits) = (self.evolution, self.evolution.bits(inst).unwrap_or(64));
        let values = [0, 1, 2, 3].map(|iteration| {
            let value = evolution.in_iteration(formula, self.current.header, &iteration.into());
            evolution.reduced(&value, bits)
        });
        if values.iter().any(|it| it.size() > 1 || is_recurrence(it)) {
            return sentence;
        }
        let listed = |sentence: Sentence, value| sentence.tokens(self.show(value)).words(", ");
        values
            .iter()
            .fold(sentence.words(" It goes "), listed)
            .words("…")
    }

    fn explain_count(&self, exit: &CountedExit) -> Sentence {
        let body = self.nests.body;
        let mut sentence = Sentence::default()
            .words("The test in ")
            .name(&body.spell(exit.block));
        let test = Branch::ending(&body, exit.block).and_then(|it| it.condition.as_inst());
        if let Some(test) = test.filter(|&it| matches!(body.op(it), Op::ICmp(_))) {
            let side = |index| self.operand(test, body.operand(test, index));
            sentence = sentence.words(" compares ").tokens(side(0)).words(" with ");
            sentence = sentence.tokens(side(1)).words(", and");
        }
        let sentence = sentence
            .words(" stays in the loop ")
            .tokens(self.show(&exit.repeats));
        sentence.words(match self.is_at_bottom(exit) {
            true => " times. It is at the bottom, so the body runs once more than that.",
            false => " times. That is how often the code after it can run.",
        })
    }
}

fn is_recurrence(formula: &Expr) -> bool {
    formula.mentions(&|atom| matches!(atom, Atom::Iteration(..)))
}
