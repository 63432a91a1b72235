//! Finds the step that a lesson names. This runs in the worker.
//!
//! A lesson names a step by the words of its rows in the history, and not by its number, so it
//! still finds it when a pass learns another rewrite.

use passwalk_core::playground::{Move, Playground, Point, RowQuery, moment, rows};
use serde::{Deserialize, Serialize};

use super::faults::CheckLesson;
use super::format::Fault;
use crate::widgets::plain_text;

/// A lesson's program is small.
const MOST_ROWS_SEARCHED: u32 = 50_000;

crate::queries! {
    QUERIES through with_playground:
    FindPlace => Option<Point>, |playground, query| find(playground, &query.0);
    CheckLesson => Vec<Fault>, |playground, query| query.run(playground);
}

#[derive(Serialize, Deserialize)]
pub struct FindPlace(pub String);

/// Each part of the path is the first row, after the one before, whose title contains it. This
/// moves the cursor there, since only the cursor's step shows its sub-steps.
pub fn find(playground: &mut Playground, path: &str) -> Option<Point> {
    match path {
        "" | "input" => return Some(playground.go(Move::Start).point),
        "end" => return Some(playground.go(Move::End).point),
        _ => {}
    }
    let mut query = RowQuery::default();
    query.count = MOST_ROWS_SEARCHED;
    let mut point = Point::default();
    for part in path.split(" / ") {
        playground.set_cursor(Move::To(point));
        let rows = rows::of(playground.snapshot(), &query).rows.into_iter();
        let mut later = rows.skip_while(|row| row.point != point).skip(1);
        point = later
            .find(|row| plain_text(&row.title).contains(part.trim()))?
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
