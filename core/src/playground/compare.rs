//! Comparing two points, on any branches.

use serde::{Deserialize, Serialize};

use super::*;

/// A point on some branch of the plan.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct Pin {
    pub branch: usize,
    pub point: Point,
}

impl Pin {
    pub fn new(branch: usize, point: Point) -> Self {
        Self { branch, point }
    }
}

/// A pinned point against the cursor.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct Comparison {
    /// The pin's side, and the cursor's.
    pub sides: [Side; 2],
    /// How many top-level steps the ways to the two have in common.
    pub shared_steps: u32,
    /// The same steps lead to both, but they have not got equally far into the last.
    #[serde(default)]
    pub differ_within_step: bool,
}

#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct Side {
    pub pin: Pin,
    /// The title of its pass or step.
    pub title: String,
    /// The module's instructions, and the sum of their costs.
    pub size: u32,
    pub cost: u64,
    /// The first step that only the way here takes, with its pass. `None` if it goes no further.
    pub parting: Option<(String, Row)>,
}

/// The top-level steps that lead to a point.
struct Way {
    steps: Vec<Waypoint>,
    /// How many changes of the last step come after the point.
    changes_short: u32,
}

struct Waypoint {
    pass: String,
    /// A pass does the same on the same IR, but two hand edits of one title may do anything.
    edit: Option<Action>,
    row: Row,
}

impl Waypoint {
    fn is_like(&self, other: &Self) -> bool {
        let (a, b) = (&self.row, &other.row);
        (&self.pass, &self.edit) == (&other.pass, &other.edit)
            && (&a.title, &a.function, a.outcome) == (&b.title, &b.function, b.outcome)
    }
}

impl Playground {
    /// A playground of its own whose input is the state at `pin`. It answers every query, and
    /// nothing done to either affects the other. A branch that has not run yet is run first.
    pub fn copy_at(&mut self, pin: Pin) -> Result<Playground, Diagnostic> {
        let state = self.visiting(pin, |this| {
            this.history
                .recorder()
                .copy_at(this.history.stretch(this.point).1)
                .state()
                .clone()
        })?;
        let mut copy = Self::over(self.sources.clone(), History::new(state));
        copy.set_plan(Plan {
            branches: Vec::new(),
            current: 0,
            ..self.plan().clone()
        })?;
        Ok(copy)
    }

    /// The lines at this playground's cursor, marked against those at `base`'s.
    pub fn lines_against(&mut self, base: &mut Playground, query: &LineQuery) -> Lines {
        self.module_at_cursor();
        self.lines_between(base.module_at_cursor(), self.history.module(), query)
    }

    pub fn compare(&mut self, pin: Pin) -> Result<Comparison, Diagnostic> {
        let (pinned, here) = (self.visiting(pin, Self::side)?, self.side());
        let pairs = pinned.1.steps.iter().zip(&here.1.steps);
        let shared = pairs.take_while(|(a, b)| a.is_like(b)).count();
        let is_one_way = [&pinned, &here].iter().all(|it| it.1.steps.len() == shared);
        let differ_within_step = is_one_way && pinned.1.changes_short != here.1.changes_short;
        let sides = [pinned, here].map(|(side, way)| Side {
            parting: way
                .steps
                .into_iter()
                .nth(shared)
                .map(|it| (it.pass, it.row)),
            ..side
        });
        Ok(Comparison {
            sides,
            shared_steps: shared as u32,
            differ_within_step,
        })
    }

    /// Runs the program at the pin and at the cursor, for about `slice` instructions more. Once both
    /// runs are over, it gives how many instructions each took, if it got to its end.
    pub fn compare_executed(&mut self, pin: Pin, slice: u64) -> Option<[Option<u64>; 2]> {
        let count = |this: &mut Self| {
            this.advance_counts(slice)
                .then(|| this.executed_at_cursor())
        };
        Some([
            self.visiting(pin, count).unwrap_or(Some(None))?,
            count(self)?,
        ])
    }

    fn side(&mut self) -> (Side, Way) {
        let size = self.module_at_cursor().size();
        let side = Side {
            pin: Pin::new(self.plan().current, self.point),
            title: self.history.describe(self.point),
            size,
            cost: self.cost_of(self.history.module().globals()),
            parting: None,
        };
        (side, self.way_here())
    }

    fn way_here(&self) -> Way {
        let steps = self.history.runs().zip(0..).flat_map(|(run, pass)| {
            run.log.top_level.iter().map(move |&step| Waypoint {
                pass: run.action.title(),
                edit: Some(&run.action)
                    .filter(|it| it.as_pass().is_none())
                    .cloned(),
                row: self.row(Point::at_step(pass, step)),
            })
        });
        let end_of = |point| self.history.stretch(point).1;
        Way {
            steps: steps
                .take(self.history.step_number(self.point) as usize)
                .collect(),
            changes_short: end_of(self.history.whole_step(self.point)).since(end_of(self.point)),
        }
    }

    /// Looks at another point, and comes back.
    pub(super) fn visiting<T>(
        &mut self,
        pin: Pin,
        look: impl FnOnce(&mut Self) -> T,
    ) -> Result<T, Diagnostic> {
        let (home, point) = (self.history.plan().current, self.point);
        self.history
            .turn_to(pin.branch)
            .map_err(|complaint| self.error(&complaint))?;
        // A pass that fails leaves the points before it, and the pin is then the nearest of those.
        while pin
            .point
            .pass
            .is_some_and(|pass| self.history.runs().len() <= pass as usize)
            && matches!(self.history.advance(), Advance::Worked(..))
        {}
        self.point = self.history.nearest(pin.point);
        let seen = look(self);
        self.history
            .turn_to(home)
            .map_err(|complaint| self.error(&complaint))?;
        self.point = point;
        Ok(seen)
    }
}
