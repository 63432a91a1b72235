//! `passwalk grade` and `passwalk handout`

pub mod child;
mod gradescope;
mod hand_ins;

use std::io::IsTerminal;
use std::num::NonZeroUsize;
use std::path::{Path, PathBuf};
use std::process::ExitCode;
use std::sync::atomic::{AtomicUsize, Ordering};

use indicatif::{ProgressBar, ProgressStyle};
use passwalk_core::playground::grading::{Done, Grade, Job, Mark, Order, Work, sheet};
use passwalk_core::playground::lesson::{self, Lesson};

use self::hand_ins::HandIn;
use crate::files;
use crate::report::Failure;

#[derive(clap::Args)]
pub struct Arguments {
    /// The teacher's copy of the assignment
    assignment: PathBuf,
    /// A link, a file, or a folder in which each file and each folder is one hand-in. With none, the solution and the starter are graded
    #[arg(value_name = "HANDIN")]
    hand_ins: Vec<PathBuf>,
    /// Writes the CSV here, and not to standard output
    #[arg(short, long, value_name = "FILE")]
    output: Option<PathBuf>,
    /// Takes all that is given as one hand-in, and writes Gradescope's results.json
    #[arg(long, value_name = "FILE", requires = "hand_ins")]
    results: Option<PathBuf>,
    /// Writes an autograder for Gradescope, which holds the assignment and this command
    #[arg(long, value_name = "FILE", conflicts_with_all = ["hand_ins", "external"])]
    zip: Option<PathBuf>,
    /// Puts this build of the command, for x86-64 Linux, into the autograder
    #[arg(long, value_name = "FILE", requires = "zip")]
    zip_command: Option<PathBuf>,
    /// Prints why each test fails, on standard error
    #[arg(long)]
    explain: bool,
    /// How many hand-ins to grade at once [default: one for each processor]
    #[arg(short, long, value_name = "N")]
    jobs: Option<NonZeroUsize>,
    #[command(flatten)]
    child: child::Arguments,
}

#[derive(clap::Args)]
pub struct HandoutArguments {
    /// The teacher's copy of the assignment
    assignment: PathBuf,
    /// Writes the students' copy here, and not to standard output
    #[arg(short, long, value_name = "FILE")]
    output: Option<PathBuf>,
}

struct Grader {
    name: String,
    text: String,
    lesson: Lesson,
    child: child::Arguments,
}

pub fn run(arguments: &Arguments) -> Result<ExitCode, Failure> {
    let grader = Grader::open(&arguments.assignment, arguments.child.clone())?;
    let mut hand_ins = hand_ins::find(&arguments.hand_ins, &arguments.assignment)?;
    let outputs = [&arguments.output, &arguments.results, &arguments.zip];
    let inputs = hand_ins.iter().flat_map(HandIn::paths);
    protect(
        inputs.chain([&*arguments.assignment]),
        outputs.into_iter().flatten(),
    )?;
    if grader.handout().is_none() {
        eprintln!("warning: this is the students' copy, so only the visible tests are graded");
    }
    let solution = grader.check()?;
    if arguments.results.is_some() {
        hand_ins = vec![HandIn::of_all(hand_ins)];
    }
    if hand_ins.is_empty() && !arguments.hand_ins.is_empty() {
        return Err(Failure::input("there is no hand-in in that folder"));
    }
    let grades = match hand_ins.is_empty() {
        true => vec![
            solution,
            grader.grade("starter".into(), &Work::default(), Path::new("")),
        ],
        false => grader.grade_all(&hand_ins, arguments.jobs),
    };
    for grade in grades.iter().filter(|_| arguments.explain) {
        for line in sheet::explanation(&grader.lesson, grade) {
            eprintln!("{}", printable(&format!("{}: {line}", grade.name)));
        }
    }
    if let Some(path) = &arguments.results {
        files::write(
            Some(path),
            sheet::gradescope(&grader.lesson, &grades[0]).as_bytes(),
        )?;
    }
    if let Some(path) = &arguments.zip {
        let command = arguments.zip_command.as_deref();
        files::write(
            Some(path),
            &gradescope::zip(&grader.text, command, arguments.child.limits)?,
        )?;
    }
    if arguments.output.is_some() || (arguments.results.is_none() && arguments.zip.is_none()) {
        let csv = sheet::csv(&grader.lesson, &grades);
        files::write(arguments.output.as_deref(), csv.as_bytes())?;
    }
    Ok(ExitCode::SUCCESS)
}

pub fn handout(arguments: &HandoutArguments) -> Result<ExitCode, Failure> {
    let grader = Grader::open(&arguments.assignment, child::Arguments::default())?;
    protect(
        [&*arguments.assignment].into_iter(),
        arguments.output.iter(),
    )?;
    grader.check()?;
    let text = grader.handout().unwrap_or(&grader.text);
    files::write(arguments.output.as_deref(), text.as_bytes())?;
    Ok(ExitCode::SUCCESS)
}

/// Refuses to write over what is read.
fn protect<'a>(
    inputs: impl Iterator<Item = &'a Path>,
    mut outputs: impl Iterator<Item = &'a PathBuf>,
) -> Result<(), Failure> {
    let inputs = Vec::from_iter(inputs.filter_map(|path| path.canonicalize().ok()));
    match outputs.find(|path| path.canonicalize().is_ok_and(|it| inputs.contains(&it))) {
        Some(path) => Err(Failure::usage(format!(
            "{} is the assignment or a hand-in; write to another place",
            path.display()
        ))),
        None => Ok(()),
    }
}

/// A student's text must not steer the terminal.
fn printable(text: &str) -> String {
    text.replace(char::is_control, " ")
}

impl Grader {
    fn open(path: &Path, child: child::Arguments) -> Result<Self, Failure> {
        let file = files::read_source(path)?;
        let (name, text) = (file.name, file.text);
        let lesson = lesson::parse(&text).map_err(|it| Failure::input(format!("{name}: {it}")))?;
        if lesson.assignment.is_none() {
            return Err(Failure::input(format!(
                "{name} is a lesson, and no assignment: it has no line `assignment: NAME`"
            )));
        }
        for pass in child.externals.names() {
            (Work::default().set_external(&lesson, pass)).map_err(Failure::usage)?;
        }
        for fault in &lesson.faults {
            eprintln!("warning: {name}: {fault}");
        }
        Ok(Self {
            name,
            text,
            lesson,
            child,
        })
    }

    fn handout(&self) -> Option<&String> {
        self.lesson.assignment.as_ref()?.handout.as_ref()
    }

    /// External commands are told where the hand-in is.
    fn order(&self, order: Order, hand_in: &Path) -> Result<Done, String> {
        let lesson = self.text.clone();
        child::run(&Job { lesson, order }, &self.child, hand_in)
    }

    fn work(&self, order: Order) -> Result<Work, String> {
        self.order(order, Path::new("")).map(Done::into_work)
    }

    /// Refuses an assignment that cannot be graded, and gives the solution's grade.
    fn check(&self) -> Result<Grade, Failure> {
        let work = self.work(Order::Check);
        let work = work.map_err(|cause| Failure::input(format!("{}: {cause}", self.name)))?;
        let grade = self.grade("solution".into(), &work, Path::new(""));
        for (item, mark) in self.lesson.items().iter().zip(&grade.marks) {
            if let Mark::Failed(reason) = mark
                && work.solves(&self.lesson, item)
            {
                let item = item.full_name(&self.lesson);
                eprintln!(
                    "warning: the solution fails “{item}”: {}",
                    printable(reason)
                );
            }
        }
        Ok(grade)
    }

    fn grade(&self, name: String, work: &Work, hand_in: &Path) -> Grade {
        let mut grade = Grade::new(&self.lesson, name, work.notes.clone());
        for part in self.lesson.parts() {
            grade.record(
                &part,
                self.order(Order::Grade(work.clone(), part.clone()), hand_in),
            );
        }
        grade
    }

    fn grade_hand_in(&self, hand_in: &HandIn) -> Grade {
        let name = hand_in.name.clone();
        let mut work = hand_in.read().and_then(|it| self.work(Order::Read(it)));
        for pass in self.child.externals.names() {
            // A plugin is nothing that can be read here, and may be all that is handed in.
            let mut own = work.unwrap_or_default();
            work = own.set_external(&self.lesson, pass).map(|()| own);
        }
        match work {
            Ok(work) => self.grade(name, &work, &hand_in.path),
            Err(cause) => Grade::refused(&self.lesson, name, cause),
        }
    }

    fn grade_all(&self, hand_ins: &[HandIn], jobs: Option<NonZeroUsize>) -> Vec<Grade> {
        let jobs = jobs.or(std::thread::available_parallelism().ok());
        let style = ProgressStyle::with_template("{bar:30} {pos} of {len} hand-ins, {eta} left");
        let style = style.expect("the template is well formed");
        let bar = ProgressBar::new(hand_ins.len() as u64).with_style(style);
        let (next, items) = (AtomicUsize::new(0), self.lesson.items());
        let grade_next = || {
            let index = next.fetch_add(1, Ordering::Relaxed);
            let grade = self.grade_hand_in(hand_ins.get(index)?);
            bar.inc(1);
            if !std::io::stderr().is_terminal() {
                let (name, points) = (printable(&grade.name), grade.points(&items));
                let (done, count, total) = (bar.position(), hand_ins.len(), sheet::total(&items));
                eprintln!("[{done}/{count}] {name}: {points} of {total}");
            }
            Some((index, grade))
        };
        let mut grades = std::thread::scope(|scope| {
            let start = |_| scope.spawn(|| Vec::from_iter(std::iter::from_fn(grade_next)));
            let threads =
                Vec::from_iter((0..jobs.map_or(1, usize::from).min(hand_ins.len())).map(start));
            let grades = threads
                .into_iter()
                .map(|it| it.join().expect("grading is done elsewhere"));
            Vec::from_iter(grades.flatten())
        });
        bar.finish_and_clear();
        grades.sort_by_key(|it| it.0);
        grades.into_iter().map(|it| it.1).collect()
    }
}
