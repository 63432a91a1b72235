//! Grades as the files that a teacher takes away.

use serde_json::json;

use super::{Grade, Item, Mark};
use crate::playground::lesson::{Lesson, Points};

impl Item {
    /// With its page's title.
    pub fn full_name(&self, lesson: &Lesson) -> String {
        format!("{}: {}", lesson.pages[self.page].title, self.name)
    }
}

pub fn total<'a>(items: impl IntoIterator<Item = &'a Item>) -> Points {
    items.into_iter().map(|item| item.points).sum()
}

/// In quotes. A spreadsheet would compute a cell that begins like a formula. Where it is set to split at
/// semicolons, a cell may also begin after one.
fn as_text(cell: &str) -> String {
    let guard = |part: &str| match part
        .trim_start_matches([' ', '"'])
        .starts_with(['=', '+', '-', '@'])
    {
        true => format!("'{part}"),
        false => part.to_owned(),
    };
    let cell = cell.replace(char::is_control, " ");
    let cell: String = cell.split_inclusive(';').map(guard).collect();
    format!("\"{}\"", cell.replace('"', "\"\""))
}

/// A row for each hand-in, and a column for each item.
pub fn csv<'a>(lesson: &Lesson, grades: impl IntoIterator<Item = &'a Grade>) -> String {
    let items = lesson.items();
    let names = items.iter().map(|item| as_text(&item.full_name(lesson)));
    let first = ["hand-in", "points", "out of"]
        .map(String::from)
        .into_iter();
    let mut rows = vec![Vec::from_iter(first.chain(names).chain(["notes".into()]))];
    for grade in grades {
        let points = [grade.points(&items), total(&items)];
        let mut row = vec![as_text(&grade.name)];
        row.extend(points.map(|points| points.to_string()));
        let points = grade
            .marks
            .iter()
            .zip(&items)
            .map(|(mark, item)| mark.points(item));
        row.extend(points.map(|it| it.map(|it| it.to_string()).unwrap_or_default()));
        row.push(as_text(&grade.notes.join(" ")));
        rows.push(row);
    }
    rows.iter().map(|row| row.join(",") + "\n").collect()
}

/// Gradescope's `results.json`. Students see hidden tests once the grades are published.
pub fn gradescope(lesson: &Lesson, grade: &Grade) -> String {
    let items = lesson.items();
    let test = |((item, mark), number): ((&Item, &Mark), u32)| {
        json!({
            "name": item.full_name(lesson),
            "number": number.to_string(),
            "score": mark.points(item).unwrap_or_default().as_number(),
            "max_score": item.points.as_number(),
            "status": if matches!(mark, Mark::Passed(_)) { "passed" } else { "failed" },
            "output": mark.remark(),
            "output_format": "text",
            "visibility": if item.is_hidden { "after_published" } else { "visible" },
        })
    };
    let results = json!({
        "score": grade.points(&items).as_number(),
        "output": grade.notes.join("\n"),
        "output_format": "text",
        "tests": Vec::from_iter(items.iter().zip(&grade.marks).zip(1..).map(test)),
    });
    format!("{results:#}\n")
}

/// Each note and each failure, on a line.
pub fn explanation(lesson: &Lesson, grade: &Grade) -> Vec<String> {
    let items = lesson.items();
    let failures = items
        .iter()
        .zip(&grade.marks)
        .filter_map(|(item, mark)| match mark {
            Mark::Failed(reason) => Some(format!("{}: {reason}", item.full_name(lesson))),
            _ => None,
        });
    grade.notes.iter().cloned().chain(failures).collect()
}
