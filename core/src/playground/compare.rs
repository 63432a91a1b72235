//! Comparing two points, on any branches.

use serde::{Deserialize, Serialize};

use super::*;

/// A point on some branch of the plan.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash, Serialize, Deserialize)]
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

/// A playground of its own whose input is the state at `pin`. It answers every query, and
/// nothing done to either affects the other. A branch that has not run yet is run first.
pub fn copy_at(playground: &mut Playground, pin: Pin) -> Result<Playground, Diagnostic> {
    let state = playground.visit(pin, |snapshot| snapshot.state().clone())?;
    let mut copy = Playground::over(
        playground.sources.clone(),
        History::new(state, playground.history.registry()),
    );
    copy.set_plan(Plan {
        branches: Vec::new(),
        current: 0,
        ..playground.plan().clone()
    })?;
    Ok(copy)
}

/// The lines of one snapshot, marked against those of `base`.
pub fn lines(snapshot: Snapshot, base: Snapshot, query: &LineQuery) -> Lines {
    lines::between(snapshot, base.module(), snapshot.module(), query)
}

pub fn with_pin(playground: &mut Playground, pin: Pin) -> Result<Comparison, Diagnostic> {
    let (pinned, here) = (playground.visit(pin, side)?, side(playground.snapshot()));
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
pub fn executed(playground: &mut Playground, pin: Pin, slice: u64) -> Option<[Option<u64>; 2]> {
    let count = |snapshot: Snapshot| {
        weights::advance_counts(snapshot, slice).then(|| weights::executed(snapshot))
    };
    Some([
        playground.visit(pin, count).unwrap_or(Some(None))?,
        count(playground.snapshot())?,
    ])
}

fn side(snapshot: Snapshot) -> (Side, Way) {
    let size = snapshot.module().size();
    let side = Side {
        pin: Pin::new(snapshot.plan().current, snapshot.point),
        title: snapshot.history.describe(snapshot.point),
        size,
        cost: moment::cost_of(
            snapshot.plan().target,
            snapshot.module(),
            snapshot.module().globals(),
        ),
        parting: None,
    };
    (side, way_here(snapshot))
}

fn way_here(snapshot: Snapshot) -> Way {
    let steps = snapshot.history.runs().zip(0..).flat_map(|(run, pass)| {
        run.log.top_level.iter().map(move |&step| Waypoint {
            pass: run.action.title(),
            edit: Some(&run.action)
                .filter(|it| it.as_pass().is_none())
                .cloned(),
            row: rows::row(snapshot, Point::at_step(pass, step)),
        })
    });
    let end_of = |point| snapshot.history.stretch(point).1;
    Way {
        steps: steps
            .take(snapshot.history.step_number(snapshot.point) as usize)
            .collect(),
        changes_short: end_of(snapshot.history.whole_step(snapshot.point))
            .since(end_of(snapshot.point)),
    }
}
