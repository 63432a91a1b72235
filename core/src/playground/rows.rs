//! The history list: a window of rows, made without touching the rest.

use std::borrow::Cow;

use super::moment::function_of;
use super::*;

/// The rows of one pass: its own, its steps', and those of the sub-steps of one open step.
struct Section<'a> {
    pass: u32,
    steps: Cow<'a, [u32]>,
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
    let mut matches = snapshot.memo.matches.borrow_mut();
    let matches = query.filter.is_on().then(|| {
        matches.update(snapshot, &query.filter);
        &matches.by_pass
    });
    let wanted = query.first as usize..(query.first as usize).saturating_add(query.count as usize);
    let mut rows = Vec::from_iter(wanted.contains(&0).then(|| row(snapshot, Point::default())));
    let mut current = 0;
    let mut total = 1;
    for pass in 0..snapshot.history.runs().len() as u32 {
        let steps = match &matches {
            Some(matches)
                if matches[pass as usize].is_empty() && snapshot.point.pass != Some(pass) =>
            {
                continue;
            }
            Some(matches) => &matches[pass as usize],
            None => &snapshot.history.run(pass).log.top_level,
        };
        let section = section(
            snapshot,
            pass,
            (!query.collapsed.contains(&pass)).then_some(steps),
        );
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

/// The cursor's step is listed even if it is not among `steps`. `None` is a collapsed pass.
fn section<'a>(snapshot: Snapshot<'a>, pass: u32, steps: Option<&'a Vec<u32>>) -> Section<'a> {
    let whole = snapshot.history.whole_step(snapshot.point);
    let cursor = whole
        .step
        .filter(|_| whole.pass == Some(pass) && steps.is_some());
    let mut steps = Cow::from(steps.map_or(&[][..], Vec::as_slice));
    let open = cursor.map(|step| {
        let place = steps.binary_search(&step).unwrap_or_else(|place| {
            steps.to_mut().insert(place, step);
            place
        });
        (
            place,
            snapshot.history.run(pass).step(step).descendants as usize,
        )
    });
    Section { pass, steps, open }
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
            row.pass = run.action.title();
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
