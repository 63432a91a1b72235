//! The silhouette of a group of boxes and lanes: how far it reaches to the left and to the right,
//! row by row. Two groups can be pushed together until their outlines touch.
//!
//! Rows count layers and channels alike: layer `n` is row `2n`, and its channel is row `2n + 1`.

use std::ops::Range;

/// An outline with more steps than this is smoothed, always outwards. That wastes a little room in
/// large graphs, and makes every operation take constant time.
const MOST_STEPS: usize = 32;

#[derive(Default)]
pub struct Outline {
    /// From the top down. There may be gaps between them.
    steps: Vec<Step>,
}

#[derive(Clone, Copy)]
struct Step {
    top: usize,
    /// The first row below the step.
    end: usize,
    left: i32,
    right: i32,
}

impl Outline {
    /// A rectangle that reaches equally far to each side of x = 0.
    pub fn rectangle(rows: Range<usize>, reach: i32) -> Self {
        let step = Step {
            top: rows.start,
            end: rows.end,
            left: -reach,
            right: reach,
        };
        Outline { steps: vec![step] }
    }

    pub fn rows(&self) -> Range<usize> {
        match (self.steps.first(), self.steps.last()) {
            (Some(first), Some(last)) => first.top..last.end,
            _ => 0..0,
        }
    }

    pub fn shift(&mut self, distance: i32) {
        for step in &mut self.steps {
            step.left += distance;
            step.right += distance;
        }
    }

    /// The least shift that puts `other` to the right of this, if the two share any row.
    pub fn clearance(&self, other: &Outline) -> Option<i32> {
        side_by_side(self, other)
            .filter_map(|(_, ours, theirs)| Some(ours?.right - theirs?.left))
            .max()
    }

    /// Grows to enclose `other`, shifted by `distance`.
    pub fn absorb(&mut self, mut other: Outline, distance: i32) {
        other.shift(distance);
        let mut steps: Vec<Step> = Vec::with_capacity(self.steps.len() + other.steps.len());
        for (rows, ours, theirs) in side_by_side(self, &other) {
            let Some(step) = ours.into_iter().chain(theirs).reduce(Step::enclose) else {
                continue;
            };
            let (top, end) = (rows.start, rows.end);
            match steps.last_mut() {
                Some(last) if (last.end, last.left, last.right) == (top, step.left, step.right) => {
                    last.end = end;
                }
                _ => steps.push(Step { top, end, ..step }),
            }
        }
        self.steps = steps;
        self.smooth();
    }

    /// Joins the neighbouring steps that waste the least room, until few enough are left.
    fn smooth(&mut self) {
        while self.steps.len() > MOST_STEPS {
            let waste = |&index: &usize| {
                let (upper, lower) = (self.steps[index], self.steps[index + 1]);
                upper.enclose(lower).area() - upper.area() - lower.area()
            };
            let index = (0..self.steps.len() - 1).min_by_key(waste).unwrap_or(0);
            let lower = self.steps.remove(index + 1);
            self.steps[index] = self.steps[index].enclose(lower);
        }
    }
}

impl Step {
    fn enclose(self, other: Step) -> Step {
        Step {
            top: self.top.min(other.top),
            end: self.end.max(other.end),
            left: self.left.min(other.left),
            right: self.right.max(other.right),
        }
    }

    fn area(self) -> i64 {
        (self.end - self.top) as i64 * i64::from(self.right - self.left)
    }
}

/// Walks down two outlines at once, in stretches of rows over which neither changes.
fn side_by_side<'a>(
    one: &'a Outline,
    other: &'a Outline,
) -> impl Iterator<Item = (Range<usize>, Option<Step>, Option<Step>)> + 'a {
    let mut remaining = [&one.steps[..], &other.steps[..]];
    let mut row = 0;
    std::iter::from_fn(move || {
        let next = remaining.map(|steps| steps.first().copied());
        let top = next.iter().flatten().map(|step| step.top).min()?.max(row);
        let boundary = |step: &Step| if step.top > top { step.top } else { step.end };
        row = next.iter().flatten().map(boundary).min()?;
        for steps in &mut remaining {
            if steps.first().is_some_and(|step| step.end == row) {
                *steps = &steps[1..];
            }
        }
        let [ours, theirs] = next.map(|step| step.filter(|step| step.top <= top));
        Some((top..row, ours, theirs))
    })
}
