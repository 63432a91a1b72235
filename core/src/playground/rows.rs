//! The history list: a window of rows, made without touching the rest.

use super::moment::function_of;
use super::*;
use crate::history::Run;
use crate::ir::{Change, Module};

/// For each pass so far, the top-level steps that match a filter.
#[derive(Default)]
pub(super) struct CachedFilter {
    filter: String,
    matches: Vec<Vec<u32>>,
}

/// The rows of one pass: its own, its steps', and those of the sub-steps of one open step.
struct Section<'a> {
    pass: u32,
    steps: &'a [u32],
    /// The open step's place in `steps`, and how many rows it adds.
    open: Option<(usize, usize)>,
}

impl Section<'_> {
    fn length(&self) -> usize {
        1 + self.steps.len() + self.open.map_or(0, |(_, added)| added)
    }

    fn point(&self, row: usize) -> Point {
        let Some(place) = row.checked_sub(1) else {
            return Point::at_pass(self.pass);
        };
        let step = match self.open {
            Some((open, added)) if place > open + added => self.steps[place - added],
            Some((open, _)) if place > open => self.steps[open] + (place - open) as u32,
            _ => self.steps[place],
        };
        Point::at_step(self.pass, step)
    }

    /// The row of a point in this pass. One that is hidden gives the pass's own row.
    fn row_of(&self, point: Point) -> usize {
        self.open.zip(point.step).map_or(0, |((open, _), step)| {
            1 + open + (step - self.steps[open]) as usize
        })
    }
}

pub fn of(snapshot: Snapshot, query: &RowQuery) -> Rows {
    let mut filter = snapshot.memo.filter.borrow_mut();
    filter.update(snapshot, &query.filter.trim().to_lowercase());
    let wanted = query.first as usize..(query.first as usize).saturating_add(query.count as usize);
    let mut rows = Vec::from_iter(wanted.contains(&0).then(|| row(snapshot, Point::default())));
    let mut current = 0;
    let mut total = 1;
    for pass in 0..snapshot.history.runs().len() as u32 {
        let section = section(snapshot, &filter, pass, query.collapsed.contains(&pass));
        let shown = wanted.start.max(total)..wanted.end.min(total + section.length());
        rows.extend(shown.map(|index| row(snapshot, section.point(index - total))));
        if snapshot.point.pass == Some(pass) {
            current = total + section.row_of(snapshot.point);
        }
        total += section.length();
    }
    Rows {
        total: total as u32,
        first: query.first.min(total as u32),
        rows,
        current: Some(current as u32),
    }
}

fn section<'a>(
    snapshot: Snapshot<'a>,
    filter: &'a CachedFilter,
    pass: u32,
    is_collapsed: bool,
) -> Section<'a> {
    let run = snapshot.history.run(pass);
    let steps = match filter.matches.get(pass as usize) {
        _ if is_collapsed => &[][..],
        Some(matches) => matches,
        None => &run.log.top_level,
    };
    let cursor = snapshot
        .history
        .whole_step(snapshot.point)
        .step
        .filter(|_| snapshot.point.pass == Some(pass));
    let open = cursor.and_then(|step| {
        Some((
            steps.binary_search(&step).ok()?,
            run.step(step).descendants as usize,
        ))
    });
    Section { pass, steps, open }
}

impl CachedFilter {
    fn update(&mut self, snapshot: Snapshot, filter: &str) {
        if self.filter != filter {
            (self.filter, self.matches) = (filter.to_owned(), Vec::new());
        }
        if !filter.is_empty() {
            for run in snapshot.history.runs().skip(self.matches.len()) {
                let matches =
                    |&step: &u32| searched_text(snapshot.module(), run, step).contains(filter);
                self.matches
                    .push(run.log.top_level.iter().copied().filter(matches).collect());
            }
        }
    }
}

pub(super) fn row(snapshot: Snapshot, point: Point) -> Row {
    let module = snapshot.module();
    let mut row = Row {
        point,
        ahead: is_ahead(snapshot, point),
        ..Row::default()
    };
    match (
        point.pass.map(|pass| snapshot.history.run(pass)),
        point.step,
    ) {
        (None, _) => row.title = vec![Token::plain("input")],
        (Some(run), None) => {
            row.title = vec![Token::plain(run.action.title())];
            row.growth = run.size_after as i32 - run.size_before as i32;
            row.children = run.log.top_level.len() as u32;
        }
        (Some(run), Some(index)) => {
            let step = run.step(index);
            row.depth = u32::from(step.depth) + 1;
            row.title =
                tokens::of_pieces(module.pool(), step.rule.title(module, run.log.facts(step)));
            row.function = function_of(step, module);
            row.outcome = step.outcome;
            row.growth = step.growth();
            row.children = step.descendants;
        }
    }
    if point.step.is_none() {
        // A branch that goes on where this one ends is shown at the last row.
        let last = (snapshot.history.actions().len() as u32).checked_sub(1);
        let here = snapshot
            .history
            .partings()
            .filter(|&(_, place)| last.map(|last| place.min(last)) == point.pass);
        row.forks = here.map(|(branch, _)| branch).collect();
    }
    row
}

fn is_ahead(snapshot: Snapshot, point: Point) -> bool {
    match (
        point.pass.cmp(&snapshot.point.pass),
        point.step.zip(snapshot.point.step),
    ) {
        (std::cmp::Ordering::Equal, Some((step, cursor))) => step > cursor,
        (order, _) => order.is_gt(),
    }
}

/// The top-level steps on this branch that made, changed or erased a value, or were about it.
pub fn value_history(snapshot: Snapshot, function: &str, name: &str) -> Vec<Row> {
    const MOST_ROWS: usize = 200;
    let (before, at) = snapshot.stretch();
    // A value that is not here may have been erased earlier, or be made later.
    let elsewhere = snapshot
        .history
        .runs()
        .map(|run| run.start)
        .chain([snapshot.history.tip()]);
    let positions: Vec<_> = [at, before].into_iter().chain(elsewhere).collect();
    let mut copy = snapshot.history.recorder().cursor.clone();
    let found = positions.into_iter().find_map(|position| {
        copy.seek(snapshot.history.journal(), position);
        let module = &copy.state().module;
        let global = module.function_named(function)?;
        Some((
            global,
            module
                .function(global)
                .named(module.pool().parse_name(name))?,
        ))
    });
    let Some((global, value)) = found else {
        return Vec::new();
    };
    let body = copy.state().module.function(global);
    let concerns = |run: &Run, index: u32| {
        let step = run.step(index);
        let in_function = step.function.is_some_and(|(focus, _)| focus == global);
        let mut changes = snapshot
            .history
            .journal()
            .changes(step.start, step.end)
            .filter_map(|(change, _)| change.as_ir());
        (in_function && run.log.facts(step).first().and_then(|subject| subject.local()) == Some(value))
            || changes.any(|change| matches!(*change, Change::Body(of, change) if of == global && change.subject(body) == value))
    };
    let steps = snapshot.history.runs().zip(0..).flat_map(|(run, pass)| {
        run.log
            .top_level
            .iter()
            .filter(move |&&step| concerns(run, step))
            .map(move |&step| Point::at_step(pass, step))
    });
    steps
        .take(MOST_ROWS)
        .map(|point| row(snapshot, point))
        .collect()
}

fn searched_text(module: &Module, run: &Run, index: u32) -> String {
    let step = run.step(index);
    let title = run.log.title(module, step);
    let function = function_of(step, module).unwrap_or_default();
    format!(
        "{title}\n{}\n{function}\n{}\n{}",
        step.rule.name(),
        step.outcome,
        run.action.title()
    )
    .to_lowercase()
}
