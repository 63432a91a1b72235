//! Finds the step that a lesson names.
//!
//! A lesson names a step by the words of its rows in the history, and not by its number, so it
//! still finds it when a pass learns another rewrite.

use crate::playground::{Move, Playground, Point, RowQuery, moment, rows, tokens};

/// A lesson's program is small.
const MOST_ROWS_SEARCHED: u32 = 50_000;

/// Each part of the path is the first row, after the one before, whose title contains it. This
/// moves the cursor there, since only the cursor's step shows its sub-steps.
pub fn find(playground: &mut Playground, path: &str) -> Option<Point> {
    match path {
        "" | "input" => return Some(playground.go(Move::Start).point),
        "end" => return Some(playground.go(Move::End).point),
        _ => {}
    }
    let query = RowQuery {
        count: MOST_ROWS_SEARCHED,
        ..RowQuery::default()
    };
    let mut point = Point::default();
    for part in path.split(" / ") {
        playground.set_cursor(Move::To(point));
        let rows = rows::of(playground.snapshot(), &query).rows.into_iter();
        let mut later = rows.skip_while(|row| row.point != point).skip(1);
        point = later
            .find(|row| tokens::joined(&row.title).contains(part.trim()))?
            .point;
    }
    Some(playground.go(Move::To(point)).point)
}

/// Takes the cursor back to the farthest of these places, if it has gone past that.
pub fn hold_back(playground: &mut Playground, horizon: &[String]) {
    let here = moment::of(playground.snapshot());
    let locate = |path: &String| {
        find(playground, path).map(|point| (point, moment::of(playground.snapshot()).step_number))
    };
    let limit = horizon
        .iter()
        .filter_map(locate)
        .max_by_key(|&(_, step)| step);
    playground.set_cursor(Move::To(match limit {
        Some((point, last_step)) if here.step_number > last_step => point,
        _ => here.point,
    }));
}
