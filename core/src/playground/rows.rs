//! The history list: a window of rows, made without touching the rest.

use super::moment::function_of;
use super::*;
use crate::history::Run;
use crate::ir::Change;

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

impl Playground {
    pub fn rows(&mut self, query: &RowQuery) -> Rows {
        self.apply_filter(&query.filter.trim().to_lowercase());
        let wanted =
            query.first as usize..(query.first as usize).saturating_add(query.count as usize);
        let mut rows = Vec::from_iter(wanted.contains(&0).then(|| self.row(Point::default())));
        let mut current = 0;
        let mut total = 1;
        for pass in 0..self.history.runs().len() as u32 {
            let section = self.section(pass, query.collapsed.contains(&pass));
            let shown = wanted.start.max(total)..wanted.end.min(total + section.length());
            rows.extend(shown.map(|row| self.row(section.point(row - total))));
            if self.point.pass == Some(pass) {
                current = total + section.row_of(self.point);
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

    fn section(&self, pass: u32, is_collapsed: bool) -> Section<'_> {
        let run = self.history.run(pass);
        let steps = match self.last_filter.matches.get(pass as usize) {
            _ if is_collapsed => &[][..],
            Some(matches) => matches,
            None => &run.log.top_level,
        };
        let cursor = self
            .history
            .whole_step(self.point)
            .step
            .filter(|_| self.point.pass == Some(pass));
        let open = cursor.and_then(|step| {
            Some((
                steps.binary_search(&step).ok()?,
                run.step(step).descendants as usize,
            ))
        });
        Section { pass, steps, open }
    }

    fn apply_filter(&mut self, filter: &str) {
        if self.last_filter.filter != filter {
            self.last_filter = CachedFilter {
                filter: filter.to_owned(),
                matches: Vec::new(),
            };
        }
        if !filter.is_empty() {
            for run in self.history.runs().skip(self.last_filter.matches.len()) {
                let matches =
                    |&step: &u32| searched_text(self.history.module(), run, step).contains(filter);
                self.last_filter
                    .matches
                    .push(run.log.top_level.iter().copied().filter(matches).collect());
            }
        }
    }

    pub(super) fn row(&self, point: Point) -> Row {
        let module = self.history.module();
        let mut row = Row {
            point,
            ahead: self.is_ahead(point),
            ..Row::default()
        };
        match (point.pass.map(|pass| self.history.run(pass)), point.step) {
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
            let last = (self.history.actions().len() as u32).checked_sub(1);
            let here = self
                .history
                .partings()
                .filter(|&(_, place)| last.map(|last| place.min(last)) == point.pass);
            row.forks = here.map(|(branch, _)| branch).collect();
        }
        row
    }

    fn is_ahead(&self, point: Point) -> bool {
        match (
            point.pass.cmp(&self.point.pass),
            point.step.zip(self.point.step),
        ) {
            (std::cmp::Ordering::Equal, Some((step, cursor))) => step > cursor,
            (order, _) => order.is_gt(),
        }
    }

    /// The top-level steps on this branch that made, changed or erased a value, or were about it.
    pub fn value_history(&mut self, function: &str, name: &str) -> Vec<Row> {
        const MOST_ROWS: usize = 200;
        let (before, at) = self.history.stretch(self.point);
        // A value that is not here may have been erased earlier, or be made later.
        let elsewhere = self
            .history
            .runs()
            .map(|run| run.start)
            .chain([self.history.tip()]);
        let positions: Vec<_> = [at, before].into_iter().chain(elsewhere).collect();
        let found = positions.into_iter().find_map(|position| {
            self.history.seek(position);
            let module = self.history.module();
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
        let body = self.history.module().function(global);
        let concerns = |run: &Run, index: u32| {
            let step = run.step(index);
            let in_function = step.function.is_some_and(|(focus, _)| focus == global);
            let mut changes = self
                .history
                .journal()
                .changes(step.start, step.end)
                .filter_map(|(change, _)| change.as_ir());
            (in_function && run.log.facts(step).first().and_then(|subject| subject.local()) == Some(value))
                || changes.any(|change| matches!(*change, Change::Body(of, change) if of == global && change.subject(body) == value))
        };
        let steps = self.history.runs().zip(0..).flat_map(|(run, pass)| {
            run.log
                .top_level
                .iter()
                .filter(move |&&step| concerns(run, step))
                .map(move |&step| Point::at_step(pass, step))
        });
        steps.take(MOST_ROWS).map(|point| self.row(point)).collect()
    }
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
