//! The dependences of one loop nest: a row for each pair of accesses, and a picture.
//!
//! A pair takes one move to set up its equations, and one for each test.

use std::rc::Rc;

use serde::{Deserialize, Serialize};

use super::space::Space;
use super::working::Working;
use super::{Nests, NoTable, page_around, stage_among};
use crate::analysis::alias::Aliases;
use crate::analysis::dependence::{Dependence, Direction, Finding, Reference, Tester, Verdict};
use crate::analysis::effects;
use crate::analysis::evolution::Evolution;
use crate::analysis::loops::Loop;
use crate::graph::{Diagram, Drawing, Stage};
use crate::ir::{Block, Global, Op, Value};
use crate::journal::Position;
use crate::playground::analyses::Sentence;
use crate::playground::graphs::GraphQuery;
use crate::playground::{Diagnostic, Snapshot, Token};

/// Pairs grow with the square of the accesses.
const MOST_PAIRS: usize = 1000;
const PAIRS_IN_A_PAGE: usize = 50;
/// More direction vectors than this would only blacken the picture.
const MOST_DRAWN: usize = 128;

#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct DependenceTable {
    /// The header and the depth of each of the function's loops.
    pub loops: Vec<(String, u32)>,
    /// The one whose accesses are tested.
    pub nest: String,
    /// The loops that could span the picture, the outermost first, and those that do.
    pub possible_axes: Vec<String>,
    pub axes: Vec<String>,
    /// It also has the stage and its caption.
    pub picture: Drawing,
    /// The dependent ones come first. Of a long table, this is the part that the stage is in.
    pub pairs: Vec<PairRow>,
    /// What the table or the picture leaves out.
    pub notes: Vec<String>,
}

#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct PairRow {
    /// The stage that decides it.
    pub stage: u32,
    pub accesses: [Vec<Token>; 2],
    pub is_independent: bool,
    /// Empty while the pair is being tested, and before the first move.
    pub verdict: Vec<String>,
    /// Only for the stage's pair: the addresses, and the tests so far.
    pub working: Vec<Vec<Token>>,
}

/// The picture alone. Unlike the table, it refuses a loop or an axis that is not there.
pub fn draw_dependences(snapshot: Snapshot, query: &GraphQuery) -> Result<Drawing, Diagnostic> {
    let table = dependences(snapshot, query)?;
    if let Some(nest) = query.nest.as_ref().filter(|it| !is_named(&table.nest, it)) {
        let headers = Vec::from_iter(table.loops.iter().map(|it| it.0.as_str())).join(", ");
        return Err(Diagnostic::error(format!(
            "no loop has the header `{nest}`; the function has {headers}"
        )));
    }
    let is_shown = |name: &String| table.axes.iter().any(|it| is_named(it, name));
    match query.axes.iter().all(is_shown) {
        true => Ok(table.picture),
        false => Err(Diagnostic::error(format!(
            "the axes must be one or two of {}",
            table.possible_axes.join(", ")
        ))),
    }
}

pub fn dependences(snapshot: Snapshot, query: &GraphQuery) -> Result<DependenceTable, NoTable> {
    let nests = Nests::of(snapshot, query)?;
    let nest = chosen_nest(&nests, query).ok_or(NoTable::NoLoop)?;
    nests.require_registers(nest)?;
    let (evolution, aliases) = (nests.evolution().within(nest), Aliases::new(nests.global));
    let tester = Tester {
        evolution: &evolution,
        aliases: &aliases,
        nest,
    };
    let references = tester.references();
    let findings = findings(&nests, &tester, &references);
    let walk = Walk::new(&nests, &evolution, &findings, query.stage);

    let mut notes = omissions(&nests, nest, &references);
    let chain = walk.chain(nest);
    let axes = chosen_axes(&nests, &chain, &query.axes);
    let picture = walk.picture(&axes, &mut notes);
    let page = page_around(
        walk.latest.map_or(0, |it| it.0),
        PAIRS_IN_A_PAGE,
        findings.len(),
    );
    if page.len() < findings.len() {
        let (first, last, all) = (page.start + 1, page.end, findings.len());
        notes.push(format!(
            "These are pairs {first} to {last} of {all}. The slider leads to the others."
        ));
    }
    let spell = |blocks: &[Block]| blocks.iter().map(|&it| nests.body.spell(it)).collect();
    Ok(DependenceTable {
        loops: (nests
            .in_order()
            .map(|it| (nests.body.spell(it.header), it.depth)))
        .collect(),
        nest: nests.body.spell(nest.header),
        possible_axes: spell(&chain),
        axes: spell(&axes),
        picture,
        pairs: page.map(|place| walk.row(place)).collect(),
        notes,
    })
}

/// The nest that was tested last, so that stepping through its tests need not make them again.
pub struct Tested {
    key: (Position, Global, Block),
    findings: Rc<[Finding]>,
}

fn findings(nests: &Nests, tester: &Tester, references: &[Reference]) -> Rc<[Finding]> {
    let key = (nests.snapshot.stretch().1, nests.global, tester.nest.header);
    let mut cached = nests.snapshot.memo.tested.borrow_mut();
    cached.take_if(|tested| tested.key != key);
    let tested = cached.get_or_insert_with(|| {
        let mut findings: Vec<Finding> = tester.test_all(references).take(MOST_PAIRS).collect();
        findings.sort_by_key(rank);
        Tested {
            key,
            findings: findings.into(),
        }
    });
    Rc::clone(&tested.findings)
}

/// The `%` may be left out.
fn is_named(header: &str, name: &str) -> bool {
    header[1..] == *name.strip_prefix('%').unwrap_or(name)
}

/// The loop that is asked for, or else the nest that the step is about, or else the first that stores.
fn chosen_nest<'a>(nests: &'a Nests, query: &GraphQuery) -> Option<&'a Loop> {
    let (body, snapshot) = (nests.body, nests.snapshot);
    let outermost = || nests.in_order().filter(|it| it.depth == 1);
    let asked = || {
        let name = query.nest.as_ref()?;
        nests
            .in_order()
            .find(|it| is_named(&body.spell(it.header), name))
    };
    let of_step = || {
        let step = snapshot
            .history
            .step(snapshot.point)
            .filter(|_| query.marks_changes)?;
        step.function
            .filter(|&(global, _)| global == nests.global)?;
        let facts = snapshot.history.run(snapshot.point.pass?).log.facts(step);
        let block = match facts.first()?.local()? {
            Value::Inst(inst) if body.contains(inst) => body.block_of(inst),
            other => other.as_block()?,
        };
        outermost().find(|it| it.contains(block))
    };
    let stores = |nest: &&Loop| {
        nest.insts(&body)
            .any(|it| matches!(body.op(it), Op::Store(_)))
    };
    asked()
        .or_else(of_step)
        .or_else(|| outermost().find(stores))
        .or_else(|| outermost().next())
}

/// Those of the chain that are asked for, or else its innermost two.
fn chosen_axes(nests: &Nests, chain: &[Block], asked: &[String]) -> Vec<Block> {
    let is_asked = |&header: &Block| {
        asked
            .iter()
            .any(|it| is_named(&nests.body.spell(header), it))
    };
    let found: Vec<Block> = chain.iter().copied().filter(is_asked).collect();
    match found.len() {
        1 | 2 => found,
        _ => chain[chain.len().saturating_sub(2)..].to_vec(),
    }
}

fn rank(finding: &Finding) -> usize {
    match finding.verdict {
        Verdict::Dependent(..) => 0,
        Verdict::Unknown(_) => 1,
        Verdict::Independent(_) => 2,
    }
}

fn omissions(nests: &Nests, nest: &Loop, references: &[Reference]) -> Vec<String> {
    let mut notes = Vec::new();
    let stores = references.iter().filter(|it| it.is_store).count();
    let pairs = stores * (references.len() - stores) + stores * (stores + 1) / 2;
    if pairs > MOST_PAIRS {
        notes.push(format!(
            "Only the first {MOST_PAIRS} of {pairs} pairs are tested. An inner loop has fewer."
        ));
    }
    let touching = nest.insts(&nests.body).filter(|&inst| {
        let effects = effects::of(nests.body, inst);
        effects.reads() || effects.writes()
    });
    if let others @ 1.. = touching.count().saturating_sub(references.len()) {
        notes.push(format!(
            "Calls, and volatile or atomic accesses, are not tested. The loop has {others} that may touch memory. Inlining turns a call into accesses."
        ));
    }
    notes
}

/// The tests of all pairs, stopped at some stage.
struct Walk<'a> {
    nests: &'a Nests<'a>,
    evolution: &'a Evolution<'a>,
    findings: &'a [Finding],
    /// For each finding, the stage of its last move.
    ends: Vec<u32>,
    stage: Stage,
    /// The stage's pair, and how many of its tests have been made.
    latest: Option<(usize, usize)>,
}

impl<'a> Walk<'a> {
    fn new(
        nests: &'a Nests<'a>,
        evolution: &'a Evolution<'a>,
        findings: &'a [Finding],
        asked: Option<u32>,
    ) -> Self {
        let (mut ends, mut moves) = (Vec::new(), 0);
        for finding in findings {
            moves += 1 + finding.trials.len();
            ends.push(moves as u32);
        }
        let stage = stage_among(moves, asked);
        let pair = ends.iter().position(|&end| (1..=end).contains(&stage.at));
        let tests = |pair: usize| findings[pair].trials.len() - (ends[pair] - stage.at) as usize;
        Self {
            nests,
            evolution,
            findings,
            stage,
            latest: pair.map(|pair| (pair, tests(pair))),
            ends,
        }
    }

    fn working(&self, pair: usize) -> Working<'a> {
        Working {
            nests: self.nests,
            evolution: self.evolution,
            finding: &self.findings[pair],
        }
    }

    fn is_decided(&self, pair: usize) -> bool {
        let is_under_test =
            self.latest.is_some_and(|it| it.0 == pair) && self.stage.at < self.ends[pair];
        self.stage.at > 0 && !is_under_test
    }

    fn row(&self, pair: usize) -> PairRow {
        let (working, finding) = (self.working(pair), &self.findings[pair]);
        let tests = self.latest.filter(|it| it.0 == pair).map(|it| it.1);
        PairRow {
            stage: self.ends[pair],
            accesses: [&finding.first, &finding.second].map(|it| working.access(it)),
            is_independent: matches!(finding.verdict, Verdict::Independent(_)),
            verdict: if self.is_decided(pair) {
                working.verdict()
            } else {
                Vec::new()
            },
            working: tests.map(|tests| working.lines(tests)).unwrap_or_default(),
        }
    }

    /// The loops around the stage's pair, or else around the deepest of the most telling pairs.
    fn chain(&self, nest: &Loop) -> Vec<Block> {
        let depth = |it: &&Finding| (rank(it), std::cmp::Reverse(it.loops.len()));
        let finding = match self.latest {
            Some((pair, _)) => Some(&self.findings[pair]),
            None => self.findings.iter().min_by_key(depth),
        };
        finding.map_or(vec![nest.header], |it| it.loops.clone())
    }

    fn picture(&self, axes: &[Block], notes: &mut Vec<String>) -> Drawing {
        let pairs = self
            .latest
            .map_or(0..self.findings.len(), |(pair, _)| pair..pair + 1);
        let decided = pairs
            .filter(|&pair| self.is_decided(pair))
            .map(|pair| &self.findings[pair]);
        let (inside, outside): (Vec<&Finding>, Vec<&Finding>) = decided
            .filter(|it| matches!(it.verdict, Verdict::Dependent(..)))
            .partition(|it| axes.iter().all(|axis| it.loops.contains(axis)));
        let all = (inside.into_iter()).flat_map(|finding| {
            finding
                .dependences()
                .into_iter()
                .map(move |it| (finding, it))
        });
        let is_within_one_run = |(finding, dependence): &(&Finding, Dependence)| {
            let levels = finding.loops.iter().zip(&dependence.levels);
            let mut around = levels.take_while(|(header, _)| !axes.contains(header));
            around.all(|(_, level)| level.direction == Direction::Same)
        };
        let (mut dependences, carried_outside): (Vec<_>, Vec<_>) = all.partition(is_within_one_run);
        if !carried_outside.is_empty() {
            notes.push("The picture is of one run of its loops. To see what an outer loop carries, make that an axis.".to_owned());
        }
        if !outside.is_empty() || dependences.len() > MOST_DRAWN {
            notes.push("The picture leaves some pairs out. Each has its own picture.".to_owned());
        }
        dependences.truncate(MOST_DRAWN);
        let function = self.nests.body.module.spell(self.nests.global);
        let mut diagram = Diagram::of_function("Dependences", &function);
        diagram.stage = Some(self.stage);
        diagram.caption = self.caption().0;
        let space = Space {
            evolution: self.evolution,
            axes,
            dependences: &dependences,
        };
        space.draw(diagram)
    }

    fn caption(&self) -> Sentence {
        let count = |wanted| self.findings.iter().filter(|it| rank(it) == wanted).count();
        let words = match self.latest {
            Some((pair, tests)) => return self.working(pair).explain(tests),
            None if self.findings.is_empty() => "The loop has no plain store, so there is no pair to test.".to_owned(),
            None if self.stage.at == 0 => "Each pair of accesses of which at least one writes is tested. A store is also paired with itself.".to_owned(),
            None => format!(
                "Pairs tested: {} dependent, {} unknown, {} independent. A box is an iteration, counted from 0. An arrow leads to the nearest one that must run after it. Click a pair to see its tests.",
                count(0), count(1), count(2),
            ),
        };
        Sentence::default().words(&words)
    }
}
