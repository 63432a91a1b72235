//! The steps that have to do with one value, one instruction or one line of the source.

use serde::{Deserialize, Serialize};

use super::analyses::Sentence;
use super::moment::reason;
use super::rows::row;
use super::{Outcome, Point, Row, Snapshot, Spot, Token, tokens};
use crate::analysis::effects;
use crate::history::Run;
use crate::ir::{At, Body, Change, Function, Global, Inst, LoadOrStore, Module, Value};
use crate::text::view;
use crate::trace::StepRecord;

const MOST_ROWS: usize = 200;
const MOST_LISTED: usize = 60;

#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[non_exhaustive]
pub enum Topic {
    /// A function with its `@`, and one of its values or blocks with its `%`.
    Value(String, String),
    /// The instruction that is there at this point. It need not have a name.
    Instruction(Point, Spot),
    /// A file's index, and a line of it.
    Line(usize, u32),
}

#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct Trail {
    /// For [`Topic::Instruction`]: the one that was found.
    pub instruction: Vec<Token>,
    /// The top-level steps of the branch that made, changed or erased it, or were about it.
    pub steps: Vec<Row>,
    /// How many more there are.
    pub left_off: u32,
    /// For an instruction: the steps that left it alone, each with its reason.
    pub refusals: Vec<(Row, Vec<Token>)>,
    /// What has become of it at the end of the branch, in a sentence.
    pub fate: Vec<Token>,
    /// For a line: the instructions that are left of it then, each with its function.
    pub remains: Vec<(String, Vec<Token>)>,
}

pub fn of(snapshot: Snapshot, topic: &Topic) -> Trail {
    let found = match topic {
        Topic::Line(file, line) => Some(of_line(snapshot, (*file, *line))),
        Topic::Value(function, name) => find_value(snapshot, function, name)
            .map(|(global, value)| of_value(snapshot, global, value)),
        Topic::Instruction(point, spot) => of_instruction(snapshot, *point, spot),
    };
    found.unwrap_or_default()
}

fn of_instruction(snapshot: Snapshot, point: Point, spot: &Spot) -> Option<Trail> {
    let history = snapshot.history;
    let module = snapshot
        .state_at(history.stretch(history.nearest(point)).1)
        .module;
    let Ok((global, _, At::Before(inst))) = spot.place(&module) else {
        return None;
    };
    Some(Trail {
        instruction: code(&module, module.function(global), inst),
        ..of_value(snapshot, global, inst.into())
    })
}

/// A value that is not here may have been erased earlier, or be made later.
fn find_value(snapshot: Snapshot, function: &str, name: &str) -> Option<(Global, Value)> {
    let (history, (before, at)) = (snapshot.history, snapshot.stretch());
    let elsewhere = history.runs().map(|run| run.start).chain([history.tip()]);
    let mut copy = history.recorder().cursor.clone();
    [at, before]
        .into_iter()
        .chain(elsewhere)
        .find_map(|position| {
            copy.seek(history.journal(), position);
            let module = &copy.state().module;
            let global = module.function_named(function)?;
            let value = module
                .function(global)
                .named(module.pool().parse_name(name))?;
            Some((global, value))
        })
}

/// The subject of a step, and each instruction or block that it changes. Some come many times.
pub(super) fn touched<'a>(
    snapshot: Snapshot<'a>,
    run: &'a Run,
    step: &'a StepRecord,
) -> impl Iterator<Item = (&'a Function, Value)> {
    let module = snapshot.module();
    let subject = run.log.facts(step).first().and_then(|it| it.local());
    let function = step.function.and_then(|(global, _)| module.body(global));
    let changes = snapshot.history.journal().changes(step.start, step.end);
    let changed = changes.filter_map(move |(change, _)| match *change.as_ir()? {
        Change::Body(global, change) => module.body(global).map(|it| (it, change.subject(it))),
        _ => None,
    });
    function.zip(subject).into_iter().chain(changed)
}

fn steps_where<'a>(
    snapshot: Snapshot<'a>,
    wanted: impl Fn(&'a Run, &'a StepRecord) -> bool,
) -> Vec<Point> {
    let mut found = Vec::new();
    for (run, pass) in snapshot.history.runs().zip(0..) {
        let steps = run
            .log
            .top_level
            .iter()
            .filter(|&&it| wanted(run, run.step(it)));
        found.extend(steps.map(|&step| Point::at_step(pass, step)));
    }
    found
}

fn listing(snapshot: Snapshot, points: &[Point]) -> Trail {
    Trail {
        steps: (points.iter().take(MOST_ROWS).map(|&it| row(snapshot, it))).collect(),
        left_off: points.len().saturating_sub(MOST_ROWS) as u32,
        ..Trail::default()
    }
}

fn of_value(snapshot: Snapshot, global: Global, value: Value) -> Trail {
    let is_it =
        |(function, other): (&Function, Value)| (function.global(), other) == (global, value);
    let points = steps_where(snapshot, |run, step| {
        touched(snapshot, run, step).any(is_it)
    });
    let trail = listing(snapshot, &points);
    let Value::Inst(inst) = value else {
        return trail;
    };
    let end = snapshot.state_at(snapshot.history.tip()).module;
    Trail {
        refusals: refusals(snapshot, &end, global, inst),
        fate: fate(&end, global, inst),
        ..trail
    }
}

/// A load or a store also stays because of what is said about its address. Of the steps that give
/// the same reason, only the last counts.
fn refusals(
    snapshot: Snapshot,
    end: &Module,
    global: Global,
    inst: Inst,
) -> Vec<(Row, Vec<Token>)> {
    let address = LoadOrStore::of(end.function(global), inst).map(|it| it.address);
    let is_refusal = |run: &Run, step: &StepRecord| {
        // The other lanes of a seed, and what an attempt changed, count as much as its subject.
        let is_it = |(_, other): (&Function, Value)| other == inst.into();
        let subject = run.log.facts(step).first().and_then(|it| it.local());
        step.outcome != Outcome::Kept
            && step.function.is_some_and(|(focus, _)| focus == global)
            && (touched(snapshot, run, step).any(is_it) || subject.is_some() && subject == address)
    };
    let mut found = Vec::<(Row, Vec<Token>)>::new();
    for point in steps_where(snapshot, is_refusal)
        .into_iter()
        .rev()
        .take(MOST_ROWS)
    {
        let run = snapshot.history.run(point.pass.unwrap_or_default());
        let why = reason(snapshot, run, run.step(point.step.unwrap_or_default()));
        if found.iter().all(|(_, said)| *said != why) {
            found.insert(0, (row(snapshot, point), why));
        }
    }
    found
}

/// What keeps an instruction alive at the end of the branch, if anything does.
fn fate(end: &Module, global: Global, inst: Inst) -> Vec<Token> {
    let function = Body::of(end, global);
    let say = |words| Sentence::default().words(words);
    let sentence = if !end.contains(global) || !function.contains(inst) {
        say("It is gone at the end of the pipeline.")
    } else if function.op(inst).is_terminator() {
        say("It stays to the end of the pipeline, because it ends its block.")
    } else if effects::of(function, inst).writes() {
        say("It stays to the end of the pipeline, because it may write memory or is volatile.")
    } else if !effects::is_removable(function, inst) {
        say("It stays to the end of the pipeline, because it has a side effect or may not return.")
    } else if let Some(user) = function.users(inst).find(|&user| user != inst) {
        let mut sentence = say("It stays to the end of the pipeline, because it is needed by ").0;
        sentence.extend(code(end, &function, user));
        Sentence(sentence).words(".")
    } else {
        say("Nothing needs it at the end of the pipeline. Add dce to erase it.")
    };
    sentence.0
}

fn code(module: &Module, function: &Function, inst: Inst) -> Vec<Token> {
    let text = view::inst(module, function, inst);
    tokens::of_code(
        module.pool(),
        text.lines().next().unwrap_or_default().trim(),
    )
}

fn of_line(snapshot: Snapshot, line: (usize, u32)) -> Trail {
    let is_of_line = |function: &Function, inst| {
        snapshot.sources.line(function.inst(inst).origin.span) == Some(line)
    };
    let is_it = |(function, value): (&Function, Value)| {
        value.as_inst().is_some_and(|it| is_of_line(function, it))
    };
    let points = steps_where(snapshot, |run, step| {
        touched(snapshot, run, step).any(is_it)
    });
    let [input, end] =
        [Default::default(), snapshot.history.tip()].map(|it| snapshot.state_at(it).module);
    let [before, after] = [&input, &end].map(|module| {
        let all = module
            .functions()
            .flat_map(|(_, it)| it.all_insts().map(move |inst| (it, inst)));
        Vec::from_iter(all.filter(|&(function, inst)| is_of_line(function, inst)))
    });
    let count = |count| match count {
        1 => "1 instruction".to_owned(),
        _ => format!("{count} instructions"),
    };
    let fate = match (before.len(), after.len()) {
        (0, 0) => "This line has no code of its own.".to_owned(),
        (first, 0) => format!(
            "It begins as {}, and none is left at the end of the pipeline.",
            count(first)
        ),
        (first, last) => format!(
            "It begins as {}, and ends the pipeline as {}.",
            count(first),
            count(last)
        ),
    };
    let remnant = |&(function, inst): &(&Function, Inst)| {
        (end.spell(function.global()), code(&end, function, inst))
    };
    Trail {
        fate: vec![Token::plain(fate)],
        remains: after.iter().take(MOST_LISTED).map(remnant).collect(),
        ..listing(snapshot, &points)
    }
}
