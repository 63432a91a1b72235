//! Runs one test's passes on its program, and judges the result.

use super::requirements::{self, Evidence};
use super::{Mark, Work, admission};
use crate::history::check::patience;
use crate::playground::check::{self, CheckReport, Conduct, Verdict, WrongStep};
use crate::playground::lesson::{Fault, Lesson, Page, Task, Test, pass_names};
use crate::playground::{
    Action, Diagnostic, Link, Move, Plan, Playground, Point, ProgramInput, Recipe, SourceFile,
    moment,
};

/// Far more than a test needs, and far less than a machine's memory.
const MOST_CHANGES: u32 = 2_000_000;

/// The program itself must end within this many instructions.
const MOST_FUEL: u64 = 20_000_000;

pub struct Trial<'a> {
    pub lesson: &'a Lesson,
    pub task: &'a Task,
    pub test: &'a Test,
    page: &'a Page,
    recipe: Recipe,
}

/// Why a test fails, and where that can be seen.
#[derive(Clone)]
pub struct Miss {
    reason: String,
    /// `None` is the end.
    point: Option<Point>,
    input: Option<Box<ProgramInput>>,
}

impl From<String> for Miss {
    fn from(reason: String) -> Self {
        let (point, input) = (None, None);
        Self {
            reason,
            point,
            input,
        }
    }
}

/// What was measured, or else what went wrong.
type Outcome = Result<String, Miss>;

/// The assignment's passes with these names. Those that students write have the text that `own`
/// gives, and are read as passes whatever that looks like.
pub fn pass_files<'a>(
    lesson: &Lesson,
    names: impl Iterator<Item = &'a str>,
    own: &[SourceFile],
) -> Vec<SourceFile> {
    let names = Vec::from_iter(names);
    let is_named = |file: &&SourceFile| file.pass_name().is_some_and(|it| names.contains(&it));
    let version = |file: &SourceFile| {
        let written = own.iter().find(|it| it.name == file.name);
        let written = written.filter(|_| lesson.has_students_write(&file.name));
        SourceFile {
            // A hand-in cannot set this. Only the teacher can, with `Work::set_external`.
            language: written.and_then(|it| it.language).or(Some(file.read_as())),
            ..SourceFile::new(&file.name, &written.unwrap_or(file).text)
        }
    };
    lesson.files.iter().filter(is_named).map(version).collect()
}

/// The first error, after its place.
pub fn explain(files: &[SourceFile], errors: &[Diagnostic]) -> String {
    let explained = errors.first().map(|error| match error.place {
        Some(place) => format!(
            "{}:{}: {}",
            files[place.file].name, place.line, error.message
        ),
        None => error.message.clone(),
    });
    explained.unwrap_or_default()
}

pub fn open(recipe: &Recipe) -> Result<Playground, String> {
    let files = &recipe.files;
    let mut playground = Playground::open(files).map_err(|errors| explain(files, &errors))?;
    let planned = playground.set_plan(recipe.plan.clone());
    planned.map_err(|error| error.message)?;
    Ok(playground)
}

/// With the cursor at the end.
pub fn run_to_end(recipe: &Recipe) -> Result<Playground, String> {
    let mut playground = open(recipe)?;
    (playground.finish()).map_err(|error| explain(&recipe.files, &[error]))?;
    playground.set_cursor(Move::End);
    Ok(playground)
}

impl<'a> Trial<'a> {
    pub fn new(lesson: &'a Lesson, work: &Work, index: usize, test: &'a Test) -> Self {
        let page = &lesson.pages[index];
        let task = page.task.as_ref().expect("a test belongs to a task");
        let mut plan = Plan::of_passes(pass_names(&test.passes));
        if let Some(branch) = work.branch(index).filter(|_| page.grades_branch()) {
            plan.branches[0].actions = branch.to_vec();
        }
        (plan.target, plan.change_limit) = (page.scene.target, Some(MOST_CHANGES));
        plan.options = page.scene.plan().options;
        plan.input = test.training.clone().unwrap_or_default();
        plan.input.fuel = Some(test.training.as_ref().map_or(0, |_| MOST_FUEL));
        // A mistake in a file that these passes do not use must cost nothing here.
        let allowed = task.allowed.iter().flatten().map(String::as_str);
        let used = |name: &&str| passes_of(&plan).any(|it| it == *name);
        let names = pass_names(&test.passes).chain(allowed.filter(used));
        let program = test.program.iter().filter_map(|name| lesson.file(name));
        let files = program
            .cloned()
            .chain(pass_files(lesson, names, &work.files));
        let recipe = Recipe {
            files: files.collect(),
            plan,
        };
        Self {
            lesson,
            task,
            test,
            page,
            recipe,
        }
    }

    /// The program with these passes in place of the test's, as the teacher has them.
    pub fn reference(&self, passes: &[&str]) -> Recipe {
        let mut recipe = self.recipe.clone();
        recipe.files.truncate(self.test.program.len());
        let own = super::solutions(self.lesson);
        (recipe.files).extend(pass_files(self.lesson, passes.iter().copied(), own));
        recipe.plan.branches[0].actions = passes.iter().copied().map(Action::pass).collect();
        recipe
    }

    /// Finds what would fail whatever the student does.
    pub fn check(&self) -> Result<(), Fault> {
        let at = |line| move |cause| Fault::new(line, cause);
        let allowed = self.task.allowed.iter().flatten().map(String::as_str);
        let allowed = Vec::from_iter(allowed);
        open(&self.reference(&allowed)).map_err(at(self.task.line))?;
        let passes = Vec::from_iter(pass_names(&self.test.passes));
        open(&self.reference(&passes)).map_err(at(self.test.line))?;
        let mut program = open(&self.reference(&[])).map_err(at(self.test.line))?;
        for run in self.test.runs.iter().chain(&self.test.training) {
            executed_at_start(&mut program, run).map_err(at(self.test.line))?;
        }
        requirements::check(self)
    }

    /// `tests` share this one's result.
    pub fn marks(&self, tests: &[&Test]) -> Result<Vec<Mark>, Fault> {
        let mark =
            |outcome: Outcome| outcome.map_or_else(|it| Mark::failed(it.reason), Mark::Passed);
        Ok(self.outcomes(tests)?.1.into_iter().map(mark).collect())
    }

    pub fn show(&self, tests: &[&Test]) -> Result<Link, Fault> {
        let (playground, outcomes) = self.outcomes(tests)?;
        let mut outcomes = tests.iter().zip(outcomes);
        let own = outcomes.find(|(test, _)| test.line == self.test.line);
        let (point, input) = own
            .and_then(|it| it.1.err())
            .map_or((None, None), |it| (it.point, it.input));
        let mut link = Link::new(self.recipe.clone(), Default::default());
        let usual = self.test.training.as_ref().or(self.test.runs.first());
        link.recipe.plan.input = input.as_deref().or(usual).cloned().unwrap_or_default();
        if let (Some(mut playground), Some(point)) = (playground, point) {
            playground.set_cursor(Move::To(point));
            link.bookmark = playground.bookmark();
        }
        Ok(link)
    }

    fn outcomes(&self, tests: &[&Test]) -> Result<(Option<Playground>, Vec<Outcome>), Fault> {
        let all_miss = |miss: Miss| vec![Err(miss); tests.len()];
        let mut playground = match self.admit() {
            Ok(playground) => playground,
            Err(reason) => return Ok((None, all_miss(reason.into()))),
        };
        if let Err(miss) = self.run(&mut playground) {
            return Ok((Some(playground), all_miss(miss)));
        }
        let behaviours = Vec::from_iter(tests.iter().map(|test| {
            let runs = test.runs.iter().map(|run| behave(&mut playground, run));
            runs.collect::<Result<Vec<u64>, Miss>>()
        }));
        // A result that is wrong on one input is wrong, however small or fast it is on another.
        let elsewhere = behaviours.iter().find_map(|it| it.clone().err());
        let mut outcomes = Vec::new();
        for (&test, behaviour) in tests.iter().zip(behaviours) {
            outcomes.push(match (behaviour, elsewhere.clone()) {
                (Err(miss), _) => Err(miss),
                (Ok(_), Some(miss)) => Err(Miss {
                    reason: "the same result behaves wrongly on another test's input".into(),
                    ..miss
                }),
                (Ok(executed), None) => {
                    let evidence = Evidence {
                        trial: self,
                        snapshot: playground.snapshot(),
                        executed,
                    };
                    evidence.judge(test)?.map_err(Miss::from)
                }
            });
        }
        Ok((Some(playground), outcomes))
    }

    fn admit(&self) -> Result<Playground, String> {
        let playground = open(&self.recipe)?;
        if self.page.grades_branch() {
            let (registry, branch) = (playground.history.registry(), &self.recipe.plan.branches[0]);
            admission::check(&registry, self.task, &self.test.passes, &branch.actions)?;
        }
        Ok(playground)
    }

    fn run(&self, playground: &mut Playground) -> Result<(), Miss> {
        let finished = playground.finish();
        playground.set_cursor(Move::End);
        let moment = moment::of(playground.snapshot());
        let reason = match (finished, moment.complaints.first()) {
            (Err(error), _) => explain(&self.recipe.files, &[error]),
            (Ok(()), Some(complaint)) => format!("the IR is not valid: {}", complaint.message),
            (Ok(()), None) => return Ok(()),
        };
        Err(Miss {
            point: Some(playground.go(Move::ToStep(moment.step_count)).point),
            ..reason.into()
        })
    }
}

fn passes_of(plan: &Plan) -> impl Iterator<Item = &str> {
    let actions = plan.branches.iter().flat_map(|branch| &branch.actions);
    actions.filter_map(|action| Some(action.as_pass()?.name.as_str()))
}

/// As a test's `run` line has it.
fn spell(run: &ProgramInput) -> String {
    match &run.function {
        Some(function) => format!("`{function}({})`", run.arguments.join(", ")),
        None => format!(
            "`{}`",
            format!("main {}", run.arguments.join(" ")).trim_end()
        ),
    }
}

fn with_fuel(run: &ProgramInput, fuel: u64) -> ProgramInput {
    ProgramInput {
        fuel: Some(fuel),
        ..run.clone()
    }
}

fn executed_at_start(playground: &mut Playground, run: &ProgramInput) -> Result<u64, String> {
    let (input, snapshot) = (with_fuel(run, MOST_FUEL), playground.snapshot());
    let mut observer = snapshot.memo.observer.borrow_mut();
    let mut session = observer.session_on(snapshot.history, &input, u64::MAX);
    let observed = session.count(Default::default()).ok();
    let observed = observed.expect("the budget has no end");
    observed.executed().ok_or_else(|| {
        let why = check::why_unfinished(&observed);
        format!(
            "the program itself does not get through {}: {why}",
            spell(run)
        )
    })
}

/// How many instructions the result runs, if it behaves as the program does.
fn behave(playground: &mut Playground, run: &ProgramInput) -> Result<u64, Miss> {
    let at_start = executed_at_start(playground, run)?;
    let snapshot = playground.snapshot();
    let Some(largest) = snapshot.history.runs().map(|it| it.size_after).max() else {
        return Ok(at_start);
    };
    // Just enough to tell that it never ends, since finding the step takes many such runs.
    let input = with_fuel(run, 2 * patience(at_start, largest));
    let mut reports = std::iter::repeat_with(|| check::advance_on(snapshot, &input, u64::MAX));
    let report: CheckReport = reports
        .find(|it| it.verdict != Verdict::Checking)
        .unwrap_or_default();
    let executed = report.passes.last().and_then(|pass| pass.executed);
    if let (Verdict::Same, Some(executed)) = (report.verdict, executed) {
        return Ok(executed);
    }
    let contrast = report.wrong_step.as_ref().map(contrast).unwrap_or_default();
    Err(Miss {
        reason: format!("on {}, {}{contrast}", spell(run), report.summary),
        point: report.wrong_step.map(|step| step.point),
        input: Some(Box::new(run.clone())),
    })
}

fn contrast(step: &WrongStep) -> String {
    let line = |conduct: &Conduct| {
        let differing = conduct.differing_line?;
        let line = conduct.lines.iter().find(|it| it.0 == differing);
        Some(line.map_or("nothing".into(), |it| format!("“{}”", it.1)))
    };
    let (before, after) = (&step.before, &step.after);
    match (line(before), line(after)) {
        (Some(right), Some(wrong)) if before.ending == after.ending => {
            format!(
                ". It writes {wrong} to {}, and should write {right}",
                step.stream
            )
        }
        _ => format!(". It {}, where the program {}", after.ending, before.ending),
    }
}
