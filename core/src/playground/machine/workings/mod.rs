//! What the Back end view shows: the work of the stage that has made a function's latest decision.
//!
//! The state holds only the decisions. Each picture is computed from those, and from the selected code.

mod colouring;
mod comparison;
mod cover;
mod intervals;
mod scheduling;

pub use comparison::compare_allocators;
pub(in crate::playground) use comparison::traffic_at_cursor;
use serde::{Deserialize, Serialize};

use super::Syntax;
use super::lines::Scribe;
use crate::graph::{Drawing, FoldChoices};
use crate::ir::{Function, Global};
use crate::machine::textbook::{Method, Problem, Temp};
use crate::machine::{Choice, Decision, Owner, RegisterLimit, Selected, Site};
use crate::playground::graphs::chosen_function;
use crate::playground::{Diagnostic, Snapshot, Token};

/// A longer table shows the rows around the current one.
const MOST_ROWS: usize = 30;

#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct Workings {
    pub title: String,
    /// How to read it.
    pub note: String,
    pub drawing: Option<Drawing>,
    /// The drawing's nodes have fixed places, and must not be laid out again.
    pub is_fixed: bool,
    pub tables: Vec<Table>,
    /// Its figures are weighted by estimates, and a profile would make them exact.
    pub lacks_profile: bool,
}

#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct Table {
    pub title: String,
    pub columns: Vec<String>,
    pub rows: Vec<TableRow>,
}

#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct TableRow {
    pub cells: Vec<String>,
    pub is_current: bool,
    /// Where a bar after the cells begins and how long it is, in hundredths.
    pub bar: Option<[u8; 2]>,
}

impl Workings {
    /// A drawing that fits above the tables is shown whole. Any other can be panned.
    fn with_drawing(mut self, drawing: Drawing) -> Self {
        const ROOM: [i32; 2] = [560, 260];
        let mut levels = drawing.levels(ROOM).into_iter();
        let fitting = levels.find(|(_, it)| it.width <= ROOM[0] && it.height <= ROOM[1]);
        let whole = fitting.map(|(level, _)| drawing.at(level, &FoldChoices::new(), ROOM));
        self.is_fixed = whole.is_some();
        self.drawing = Some(whole.unwrap_or(drawing));
        self
    }
}

impl Table {
    fn new(title: &str, columns: &[&str], rows: impl IntoIterator<Item = TableRow>) -> Self {
        Self {
            title: title.to_owned(),
            columns: columns.iter().map(|&it| it.to_owned()).collect(),
            rows: rows.into_iter().collect(),
        }
    }

    /// One cell with all the items.
    fn list(title: &str, items: impl ExactSizeIterator<Item = String>) -> Self {
        let count = items.len();
        let mut shown = Vec::from_iter(items.take(MOST_ROWS));
        shown.extend((count > MOST_ROWS).then(|| format!("and {} more", count - MOST_ROWS)));
        shown.extend((count == 0).then(|| "empty".to_owned()));
        Self::new(title, &[], [TableRow::new([shown.join(", ")], false)])
    }
}

impl TableRow {
    fn new(cells: impl Into<Vec<String>>, is_current: bool) -> Self {
        Self {
            cells: cells.into(),
            is_current,
            bar: None,
        }
    }
}

/// Of so many items, those to show.
fn window(count: usize, current: usize) -> std::ops::Range<usize> {
    let start = (current.saturating_sub(MOST_ROWS / 3)).min(count.saturating_sub(MOST_ROWS));
    start..count.min(start + MOST_ROWS)
}

/// The function that is shown.
struct Subject<'a> {
    snapshot: Snapshot<'a>,
    global: Global,
    function: &'a Function,
    selected: &'a Selected,
    syntax: Syntax,
}

impl Subject<'_> {
    fn name(&self) -> String {
        self.snapshot.module().spell(self.global)
    }

    /// With each result that the operands do not show.
    fn code(&self, sites: impl IntoIterator<Item = Site>) -> Result<Vec<Vec<Token>>, Diagnostic> {
        let mut scribe = Scribe::new(self.snapshot.module(), self.snapshot.sources, self.syntax)?;
        let lines = self.selected.lines(sites).into_iter().map(|line| {
            let Some(inst) = &line.inst else {
                return vec![Token::plain(line.note)];
            };
            let mut tokens = scribe.tokens(Owner::Ir(self.global), inst, &line.virtual_registers);
            tokens
                .extend((!line.note.is_empty()).then(|| Token::plain(format!(" ({})", line.note))));
            tokens
        });
        Ok(lines.collect())
    }
}

/// `None` if no pass has decided anything about the function by now.
pub fn workings(
    snapshot: Snapshot,
    function: Option<&str>,
    syntax: Syntax,
) -> Result<Option<Workings>, Diagnostic> {
    let global = chosen_function(snapshot.module(), function)?;
    let program = &snapshot.state().machine;
    let (stages, decisions) = (program.stages(global), program.decisions(global));
    let Some(selected) = &stages.selected else {
        return Ok(None);
    };
    let subject = Subject {
        snapshot,
        global,
        function: snapshot.module().function(global),
        selected,
        syntax,
    };
    let goes_on = |it: &Decision| matches!(it, Decision::Issue(_) | Decision::Allocate(_));
    let Some(first) = decisions.iter().rposition(|it| !goes_on(it)) else {
        return Ok(None);
    };
    let since = &decisions[first + 1..];
    let choices = Vec::from_iter(since.iter().filter_map(|it| match *it {
        Decision::Allocate(choice) => Some(choice),
        _ => None,
    }));
    let problem = |limit| Problem::new(selected.clone(), limit);
    Ok(match decisions[first] {
        Decision::Cover(root) => Some(cover::show(&subject, root)?),
        Decision::Schedule(ref schedule) => {
            Some(scheduling::show(&subject, schedule, since.len())?)
        }
        Decision::LeaveSsa(number) => Some(leaving_ssa(
            &subject,
            &problem(RegisterLimit::default()),
            number,
        )),
        Decision::Begin(Method::LinearScan, limit) => {
            Some(intervals::show(&subject, &problem(limit), &choices))
        }
        Decision::Begin(method, limit) => {
            Some(colouring::show(&subject, &problem(limit), method, &choices))
        }
        Decision::Issue(_) | Decision::Allocate(_) => None,
    })
}

fn leaving_ssa(subject: &Subject, problem: &Problem, number: usize) -> Workings {
    let copy = &problem.parallel_copies[number];
    let saved = copy.swap.map(|it| it.1);
    let table = |title, pairs: &[(Temp, Temp)]| {
        let row = |&(to, from): &(Temp, Temp)| {
            let cells = [to, from].map(|it| problem.label(it, subject.function));
            TableRow::new(
                cells,
                [saved, copy.lost].contains(&Some(to)) || saved == Some(from),
            )
        };
        Table::new(
            title,
            &["To", "From"],
            pairs.iter().take(MOST_ROWS).map(row),
        )
    };
    let ends = copy.ends.iter().flatten();
    let ends = Vec::from_iter(ends.map(|&block| subject.function.spell(block)));
    Workings {
        title: format!("Leaving SSA on {}", ends.join(" → ")),
        note: "A parallel copy reads all its sources before it writes. The moves run one by one."
            .to_owned(),
        tables: vec![
            table("Parallel copy", &copy.copies),
            table("Moves", &copy.moves),
        ],
        ..Workings::default()
    }
}

/// The values that a choice is about.
fn values_of(choice: Choice) -> [Temp; 2] {
    match choice {
        Choice::Coalesce { kept, merged, .. } => [merged, kept],
        Choice::KeepCopy { to, from, .. } | Choice::Separate(from, to) => [to, from],
        Choice::Spill { value, room_for } => [value, room_for.unwrap_or(value)],
        Choice::Simplify { value, .. }
        | Choice::Freeze(value)
        | Choice::MaySpill { value, .. }
        | Choice::Assign { value, .. } => [value; 2],
    }
}
