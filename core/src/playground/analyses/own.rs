//! What a script has shown of an analysis of its own: drawn on the CFG, as a table, and as plain data.

use indexmap::{IndexMap, IndexSet};
use rustc_hash::FxBuildHasher;
use serde::{Deserialize, Serialize};

use super::Subject;
use super::rounds::{self, RoundRow, RoundTable, SetCell};
use super::sentence::{Sentence, set_rows};
use crate::graph::{self, BlockText, Diagram, GraphLine, Mark, Stage, StageUnit};
use crate::ir::{Block, Function, Module, Pool, Symbol, Value};
use crate::passes::script::shown::{Note, Shown};
use crate::playground::graphs::{self, Detail, GraphQuery};
use crate::playground::{Diagnostic, Snapshot, Token, tokens};
use crate::text::view;

const FILE_VERSION: u32 = 1;

/// The result of one analysis of one function.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct OwnAnalysis {
    pub analysis: String,
    /// With its `@`.
    pub function: String,
    pub sets: Vec<OwnSet>,
}

#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct OwnSet {
    /// With its `%`.
    pub block: String,
    /// Its text, if the set is on an instruction and not on the block.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub instruction: Option<String>,
    /// `dataflow` shows `in` and `out`.
    pub label: String,
    /// A dict's are `key: value`. A note is one member.
    pub members: Vec<String>,
}

/// The result of every analysis that the current branch's scripts have shown, in their order.
pub fn own_analyses(snapshot: Snapshot) -> Vec<OwnAnalysis> {
    let result = |(_, shown): (_, &Shown)| {
        let module = snapshot.state_at(shown.position).module;
        as_data(&module, shown, &Board::at(shown, u32::MAX, None))
    };
    all_shown(snapshot).map(result).collect()
}

/// Each with the pass and the step that it was filed with.
pub fn all_shown(snapshot: Snapshot<'_>) -> impl Iterator<Item = ((u32, u32), &Shown)> {
    let runs = snapshot.history.runs().zip(0..);
    runs.flat_map(|(run, pass)| (run.log.all_details()).map(move |(step, it)| ((pass, step), it)))
}

/// The function's latest analysis up to the cursor, or else its first, with the module that it was of.
fn find<'a>(snapshot: Snapshot<'a>, query: &GraphQuery) -> Result<(&'a Shown, Module), Diagnostic> {
    let global = graphs::chosen_function(snapshot.module(), query.function.as_deref())?;
    let own = Vec::from_iter(all_shown(snapshot).filter(|(_, it)| it.function == Some(global)));
    let cursor = (snapshot.point.pass).map(|pass| (pass, snapshot.point.step.unwrap_or(u32::MAX)));
    let latest = own.iter().rfind(|(filed, _)| Some(*filed) <= cursor);
    let (_, shown) = latest.or(own.first()).ok_or_else(|| {
        Diagnostic::error(format!(
            "no script has analysed {}; one does so with dataflow() or show()",
            snapshot.module().spell(global)
        ))
    })?;
    Ok((shown, snapshot.state_at(shown.position).module))
}

/// The notes that stand at one moment, by their place and then their label.
#[derive(Default)]
struct Board<'a>(IndexMap<Value, IndexMap<Symbol, &'a Note, FxBuildHasher>, FxBuildHasher>);

impl<'a> Board<'a> {
    /// After so many visits of a round, or all of them.
    fn at(shown: &'a Shown, round: u32, visited: Option<u32>) -> Self {
        let mut board = Self::default();
        for (visits, number) in shown.rounds.iter().zip(0..=round) {
            let count = visited.filter(|_| number == round).unwrap_or(u32::MAX);
            for note in visits
                .iter()
                .take(count as usize)
                .flat_map(|visit| &visit.notes)
            {
                board
                    .0
                    .entry(note.place)
                    .or_default()
                    .insert(note.label, note);
            }
        }
        board
    }

    fn on(&self, place: Value) -> impl Iterator<Item = &'a Note> {
        self.0
            .get(&place)
            .into_iter()
            .flat_map(|notes| notes.values().copied())
    }

    fn get(&self, place: Value, label: Symbol) -> Option<&'a Note> {
        self.0.get(&place)?.get(&label).copied()
    }
}

fn stage_of(shown: &Shown, query: &GraphQuery) -> Stage {
    let count = shown.rounds.len() as u32 - 1;
    let at = query.stage.map_or(count, |stage| stage.min(count));
    let visits = shown.rounds[at.max(1).min(count) as usize].len() as u32;
    Stage {
        visits,
        visited: (query.visited.filter(|_| at > 0 && visits > 0)).map(|it| it.clamp(1, visits)),
        ..Stage::new(at, count, StageUnit::Round)
    }
}

pub fn draw(snapshot: Snapshot, query: &GraphQuery) -> Result<Diagram, Diagnostic> {
    let (shown, module) = find(snapshot, query)?;
    let stage @ Stage { at, visited, .. } = stage_of(shown, query);
    let painter = Painter {
        subject: Subject {
            module: &module,
            global: shown.function.expect("it was found by its function"),
            detail: query.detail,
            stage: None,
            visited: None,
        },
        now: Board::at(shown, at, visited),
        before: match visited {
            Some(visited) => Board::at(shown, at, Some(visited - 1)),
            None => Board::at(shown, at.saturating_sub(1), None),
        },
        visited: visited.map(|count| shown.rounds[at as usize][count as usize - 1].block),
    };
    let (name, function) = (painter.subject.name(), painter.subject.function());
    let mut diagram = graph::control_flow(shown.title(), &name, function, |it| painter.block(it));
    let changed = diagram
        .graph
        .node_weights()
        .filter(|it| it.mark == Mark::Changed)
        .count();
    let title = Sentence::default().words(shown.title());
    diagram.caption = match (painter.visited, changed) {
        (Some(block), _) => title
            .words(&format!(": round {at} visits "))
            .name(&function.spell(block))
            .words(if changed > 0 {
                ", and changes its values."
            } else {
                ", and changes nothing."
            }),
        _ if stage.count == 0 => title.words(", as the script showed it."),
        _ if at == 0 => title.words(" starts with these values."),
        (_, 0) if shown.is_solved => title.words(&format!(
            ": round {at} changes nothing, so this is the fixed point."
        )),
        (_, 1) => title.words(&format!(": round {at} changes 1 block.")),
        _ => title.words(&format!(": round {at} changes {changed} blocks.")),
    }
    .0;
    diagram.stage = (stage.count > 0).then_some(stage);
    Ok(diagram)
}

struct Painter<'a> {
    subject: Subject<'a>,
    now: Board<'a>,
    before: Board<'a>,
    visited: Option<Block>,
}

impl Painter<'_> {
    /// A block's `out` goes below its code, and all else above.
    fn block(&self, block: Block) -> BlockText {
        let (function, pool) = (self.subject.function(), self.subject.module.pool());
        let (below, above): (Vec<&Note>, _) = self
            .now
            .on(block.into())
            .partition(|note| pool.text(note.label) == "out");
        let mut lines = Vec::from_iter(above.into_iter().flat_map(|note| self.rows(note)));
        let shows_all = matches!(self.subject.detail, Detail::Abridged | Detail::Full);
        for inst in function.insts(block) {
            let notes = Vec::from_iter(self.now.on(inst.into()).flat_map(|note| self.rows(note)));
            if shows_all || !notes.is_empty() {
                lines.extend(self.subject.code(inst).into_iter().chain(notes));
            }
        }
        lines.extend(below.into_iter().flat_map(|note| self.rows(note)));
        let mark = match lines.iter().any(|line| line.mark == Mark::Changed) {
            true => Mark::Changed,
            false if self.visited == Some(block) => Mark::Subject,
            false => Mark::Same,
        };
        BlockText {
            lines,
            mark,
            ..BlockText::default()
        }
    }

    fn rows(&self, note: &Note) -> Vec<GraphLine> {
        let (pool, before) = (
            self.subject.module.pool(),
            self.before.get(note.place, note.label),
        );
        let members = note.members.iter().map(|&it| member(pool, it, before));
        let mut rows = set_rows(pool.text(note.label), members, self.subject.detail);
        for row in &mut rows {
            row.is_essential = true;
            row.mark = if before == Some(note) {
                Mark::Same
            } else {
                Mark::Changed
            };
        }
        rows
    }
}

/// It is marked if it is new.
fn member(pool: &Pool, member: Symbol, before: Option<&Note>) -> Vec<Token> {
    const LONGEST: usize = 200;
    let text = pool.text(member).replace(['\n', '\r'], " ");
    let mut tokens = tokens::of_code(pool, &text[..text.floor_char_boundary(LONGEST)]);
    let is_new = before.is_none_or(|before| !before.members.contains(&member));
    tokens.iter_mut().for_each(|token| token.marked = is_new);
    tokens
}

/// It has the sets that are on blocks.
pub fn table(snapshot: Snapshot, query: &GraphQuery) -> Result<RoundTable, Diagnostic> {
    let (shown, module) = find(snapshot, query)?;
    let (pool, function) = (module.pool(), function_of(&module, shown));
    let visits = || shown.rounds.iter().flatten();
    let blocks: IndexSet<Block, FxBuildHasher> = visits().map(|visit| visit.block).collect();
    let on_blocks = visits()
        .flat_map(|it| &it.notes)
        .filter(|it| it.place.as_block().is_some());
    let labels: IndexSet<Symbol, FxBuildHasher> = on_blocks.map(|note| note.label).collect();
    let count = shown.rounds.len() - 1;
    rounds::require_room(&module.spell(function.global()), blocks.len(), count)?;
    let boards = Vec::from_iter((0..=count).map(|round| Board::at(shown, round as u32, None)));
    let row = |block: Block| {
        let round = |round: usize| {
            let notes = |&label| {
                [round, round.saturating_sub(1)].map(|it| boards[it].get(block.into(), label))
            };
            labels
                .iter()
                .map(notes)
                .map(|[now, before]| cell(pool, now, before))
                .collect()
        };
        RoundRow {
            block: function.spell(block),
            given: Vec::new(),
            rounds: (0..=count).map(round).collect(),
        }
    };
    Ok(RoundTable {
        given: Vec::new(),
        computed: labels.iter().map(|&it| pool.text(it).to_owned()).collect(),
        rows: blocks.into_iter().map(row).collect(),
    })
}

fn cell(pool: &Pool, now: Option<&Note>, before: Option<&Note>) -> SetCell {
    const MOST_MEMBERS: usize = 16;
    let mut set = Vec::new();
    if let Some(note) = now {
        for (index, &it) in note.members.iter().take(MOST_MEMBERS).enumerate() {
            set.push(Token::plain(if index > 0 {
                ", "
            } else if note.is_set {
                "{"
            } else {
                ""
            }));
            set.extend(member(pool, it, before));
        }
        set.push(Token::plain(match note.members.len() {
            0 => "∅".to_owned(),
            count if count > MOST_MEMBERS => format!(", … {} more}}", count - MOST_MEMBERS),
            _ if note.is_set => "}".to_owned(),
            _ => String::new(),
        }));
    }
    SetCell {
        set,
        has_changed: now != before,
    }
}

/// The sets at the query's stage.
pub fn as_json(snapshot: Snapshot, query: &GraphQuery) -> Result<String, Diagnostic> {
    let (shown, module) = find(snapshot, query)?;
    let Stage { at, visited, .. } = stage_of(shown, query);
    let mut file = serde_json::json!(as_data(&module, shown, &Board::at(shown, at, visited)));
    file["version"] = FILE_VERSION.into();
    Ok(format!("{file}\n"))
}

fn function_of<'a>(module: &'a Module, shown: &Shown) -> &'a Function {
    module.function(shown.function.expect("only one with a function is filed"))
}

fn as_data(module: &Module, shown: &Shown, board: &Board) -> OwnAnalysis {
    let (pool, function) = (module.pool(), function_of(module, shown));
    let sets_in = |block: Block| {
        let places = [block.into()]
            .into_iter()
            .chain(function.insts(block).map(Value::Inst));
        places
            .flat_map(|place| board.on(place))
            .map(move |note| OwnSet {
                block: function.spell(block),
                instruction: (note.place.as_inst())
                    .map(|it| view::inst(module, function, it).trim().to_owned()),
                label: pool.text(note.label).to_owned(),
                members: note
                    .members
                    .iter()
                    .map(|&it| pool.text(it).to_owned())
                    .collect(),
            })
    };
    OwnAnalysis {
        analysis: shown.title().to_owned(),
        function: module.spell(function.global()),
        sets: function.blocks().flat_map(sets_in).collect(),
    }
}
