//! Linear scan at work: the intervals, and which of them are active.

use cranelift_entity::SecondaryMap;

use super::{Subject, Table, TableRow, Workings, values_of, window};
use crate::machine::Choice;
use crate::machine::textbook::{Home, Problem, Temp};

pub fn show(subject: &Subject, problem: &Problem, choices: &[Choice]) -> Workings {
    let (values, lives) = (&problem.values, &problem.lives);
    let mut homes = SecondaryMap::<Temp, Option<Home>>::new();
    for &choice in choices {
        match choice {
            Choice::Assign {
                value, register, ..
            } => homes[value] = Some(Home::Register(register)),
            Choice::Spill { value, .. } => homes[value] = Some(Home::Stack),
            _ => {}
        }
    }
    let latest = choices.last().map(|&it| values_of(it));
    let reached = latest.and_then(|[_, new]| values.iter().position(|&it| it == new));
    let now = reached.map_or(0, |index| lives[values[index]].start);
    let register_of = |value: Temp| match homes[value] {
        Some(Home::Register(register)) if lives[value].end >= now => Some(register),
        _ => None,
    };
    let near = window(values.len(), reached.unwrap_or(0));
    let is_current = |value| latest.is_some_and(|it| it.contains(&value));
    let earlier = values[..near.start].iter();
    let earlier = earlier.filter(|&&it| register_of(it).is_some() || is_current(it));
    let shown = Vec::from_iter(earlier.chain(&values[near.clone()]).copied());

    // The bars span the stretch in which the window's intervals begin, and a little more.
    let start_of = |index: usize| values.get(index).map(|&it| lives[it].start);
    let first = start_of(near.start).unwrap_or(0);
    let last = start_of(near.end).unwrap_or(problem.positions()) + 2;
    let hundredths = |at: usize| (100 * (at.clamp(first, last) - first) / (last - first)) as u8;
    let row = |&value: &Temp| {
        let state = match homes[value] {
            None => String::new(),
            Some(Home::Register(it)) if lives[value].end < now => format!("{}, ended", it.name()),
            Some(Home::Register(it)) => format!("{}, active", it.name()),
            Some(_) => "spilled".to_owned(),
        };
        let [start, end] = [lives[value].start, lives[value].end + 1].map(hundredths);
        TableRow {
            bar: Some([start, end - start]),
            ..TableRow::new(
                [problem.label(value, subject.function), state],
                is_current(value),
            )
        }
    };
    let mut active = Vec::from_iter(shown.iter().filter_map(|&it| Some((it, register_of(it)?))));
    active.sort_by_key(|it| lives[it.0].end);
    let active = active
        .iter()
        .map(|(value, register)| format!("{} in {}", value.name(), register.name()));
    Workings {
        title: format!("Linear scan of {}", subject.name()),
        note: "The code runs from left to right. An interval is active while it holds a register."
            .to_owned(),
        tables: vec![
            Table::list("Active, by their ends", active),
            Table::new("Intervals", &["Value", "Home", ""], shown.iter().map(row)),
        ],
        ..Workings::default()
    }
}
