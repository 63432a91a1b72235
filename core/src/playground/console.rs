//! What the scripts of the current branch have printed, line by line, and tied to their steps.

use serde::{Deserialize, Serialize};

use super::{Place, Point, Snapshot};
pub use crate::trace::Tone;

/// How many lines a report has on each side of the cursor.
const REACH: usize = 250;
const LONGEST_LINE: usize = 2000;

#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct ConsoleReport {
    /// Those near the cursor.
    pub lines: Vec<ConsoleLine>,
    pub left_out_before: u32,
    pub left_out_after: u32,
}

#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct ConsoleLine {
    pub text: String,
    pub tone: Tone,
    /// Where the IR is as it was when the line was printed.
    pub point: Point,
    /// The number of the step at that point.
    pub step_number: u32,
    /// The line of the script.
    pub site: Option<Place>,
    pub timing: Timing,
}

/// When a line was printed, seen from the cursor.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[non_exhaustive]
pub enum Timing {
    Earlier,
    /// In the cursor's step, or between that and the next.
    Now,
    Later,
}

pub fn of(snapshot: Snapshot) -> ConsoleReport {
    let mut lines = all_lines(snapshot);
    let total = lines.len();
    let reached = lines.partition_point(|line| line.timing != Timing::Later);
    let first = reached
        .saturating_sub(REACH)
        .min(total.saturating_sub(2 * REACH));
    lines.truncate(first + 2 * REACH);
    ConsoleReport {
        left_out_before: first as u32,
        left_out_after: (total - lines.len()) as u32,
        lines: lines.split_off(first),
    }
}

fn all_lines(snapshot: Snapshot) -> Vec<ConsoleLine> {
    let now = snapshot.history.step_number(snapshot.point);
    let mut lines: Vec<ConsoleLine> = Vec::new();
    for (run, pass) in snapshot.history.runs().zip(0u32..) {
        let mut is_line_open = false;
        for piece in run.log.console.pieces() {
            // A step that a piece was printed ahead of may not have been taken after all.
            let last = run.log.top_level.last().copied();
            let point = match piece.step.zip(last) {
                Some((step, last)) => Point {
                    pass: Some(pass),
                    step: Some(step.min(last)),
                    change: None,
                },
                None => Point {
                    pass: pass.checked_sub(1),
                    ..Point::default()
                },
            };
            let step_number = snapshot.history.step_number(point);
            for text in piece.text.split_inclusive('\n') {
                if !is_line_open {
                    lines.push(ConsoleLine {
                        text: String::new(),
                        tone: piece.tone,
                        point,
                        step_number,
                        site: snapshot.sources.place(piece.site),
                        timing: match step_number.cmp(&now) {
                            std::cmp::Ordering::Less => Timing::Earlier,
                            std::cmp::Ordering::Equal => Timing::Now,
                            std::cmp::Ordering::Greater => Timing::Later,
                        },
                    });
                }
                is_line_open = !text.ends_with('\n');
                let line = &mut lines.last_mut().expect("one is open").text;
                line.push_str(text.trim_end_matches('\n'));
                if line.len() > LONGEST_LINE {
                    line.replace_range(line.floor_char_boundary(LONGEST_LINE).., "…");
                }
            }
        }
    }
    lines
}
