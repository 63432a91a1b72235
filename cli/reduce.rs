//! `passwalk reduce`

use std::cell::{OnceCell, RefCell};
use std::io;
use std::path::PathBuf;
use std::process::{Command, ExitCode, Stdio};
use std::rc::Rc;
use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering};
use std::time::{Duration, Instant};

use indicatif::ProgressBar;
#[cfg(unix)]
use nix::{sys::signal::Signal, sys::signal::killpg, unistd::Pid};
use passwalk_core::playground::Recipe;
use passwalk_core::playground::reduce::{self, Reduction, Tally, Test};
use signal_hook::consts::{SIGINT, SIGTERM};
use wait_timeout::ChildExt;

use crate::external::shell;
use crate::job::Job;
use crate::report::Failure;
use crate::{files, link};

/// A cut can make a program run for ever. So a test gets this long, and so many times as long as it
/// took on the uncut program.
const LEAST_PATIENCE: Duration = Duration::from_secs(5);
const PATIENCE: u32 = 10;

#[derive(clap::Args)]
pub struct Arguments {
    #[command(flatten)]
    job: Job,
    /// Keeps a cut if this shell command succeeds. It gets the program's file as its last argument, or wherever it says $1, and the passes in $PASSES
    #[arg(long, value_name = "COMMAND", conflicts_with_all = ["check", "audit", "prove"])]
    test: Option<String>,
    /// Stops after this long, with the smallest so far. So does Ctrl-C
    #[arg(long, value_name = "SECONDS")]
    stop_after: Option<u64>,
    /// Writes the reduced IR to this file instead of standard error
    #[arg(short, long, value_name = "OUT")]
    output: Option<PathBuf>,
    /// The address of a copy of the page that others can reach
    #[arg(long, value_name = "URL", env = "PASSWALK_BASE")]
    base: Option<String>,
}

pub fn run(arguments: &Arguments) -> Result<ExitCode, Failure> {
    let recipe = arguments.job.recipe()?;
    let trouble = Rc::default();
    let failures = match (&arguments.test, arguments.job.failure()) {
        (Some(command), _) => vec![reduce::Failure::Test(test(command.clone(), &trouble))],
        (None, Some(chosen)) => vec![chosen],
        (None, None) => vec![reduce::Failure::Error, reduce::Failure::Check],
    };
    let reduction = find(&recipe, failures).and_then(|it| shrink(it, arguments.stop_after));
    if let Some(error) = trouble.take() {
        return Err(Failure::input(format!("cannot run the test: {error}")));
    }
    let mut reduction = reduction?;
    let mut reduced = reduction.best().expect("the failure has been found");
    match &arguments.output {
        Some(path) => files::write(Some(path), reduced.program.as_bytes())?,
        None => eprintln!("{}", reduced.program),
    }
    eprintln!("reduce: {}", figures(reduction.tally()));
    eprintln!(
        "with -passes='{}': {}",
        reduced.passes.join(","),
        reduced.summary
    );
    let recipe = &mut reduced.link.recipe;
    recipe.files = files::without_folders(std::mem::take(&mut recipe.files));
    let url = link::url(&reduced.link, arguments.base.as_deref())?;
    files::write(None, format!("{url}\n").as_bytes())?;
    Ok(ExitCode::SUCCESS)
}

/// Begins to reduce the first of these failures that the recipe has.
fn find(recipe: &Recipe, failures: Vec<reduce::Failure>) -> Result<Reduction, Failure> {
    let mut causes = Vec::new();
    for failure in failures {
        let mut reduction = Reduction::new(recipe.clone(), failure)
            .map_err(|errors| Failure::diagnostics(&recipe.files, &errors))?;
        let error = loop {
            match reduction.advance() {
                Ok(_) if reduction.tally().gains > 0 => return Ok(reduction),
                Ok(_) => {}
                Err(error) => break error,
            }
        };
        causes.push(error.message);
    }
    let causes = causes.join(", and ");
    Err(Failure::input(format!(
        "there is nothing to reduce: {causes}"
    )))
}

fn shrink(mut reduction: Reduction, seconds: Option<u64>) -> Result<Reduction, Failure> {
    let is_interrupted = Arc::new(AtomicBool::new(false));
    for signal in [SIGINT, SIGTERM] {
        // A second signal ends the command at once. So does the first, if it cannot be caught.
        let _ = signal_hook::flag::register_conditional_default(signal, is_interrupted.clone());
        let _ = signal_hook::flag::register(signal, is_interrupted.clone());
    }
    let (spinner, began) = (ProgressBar::new_spinner(), Instant::now());
    let is_late = || seconds.is_some_and(|it| began.elapsed() >= Duration::from_secs(it));
    let result = loop {
        if is_interrupted.load(Ordering::Relaxed) || is_late() {
            spinner.finish_and_clear();
            eprintln!("note: stopped, with the smallest so far");
            break Ok(());
        }
        match reduction.advance() {
            Ok(true) => {
                let tally = reduction.tally();
                spinner.set_message(format!("{}; cutting {}", figures(tally), tally.stage));
            }
            ended => break ended.map(drop),
        }
    };
    spinner.finish_and_clear();
    result.map_err(|error| Failure::input(error.message))?;
    Ok(reduction)
}

fn figures(tally: &Tally) -> String {
    let ([size_before, size], [passes_before, passes]) = (tally.instructions, tally.passes);
    format!(
        "instructions {size_before} -> {size}, passes {passes_before} -> {passes}, trials {}",
        tally.trials
    )
}

/// `trouble` is told if the command cannot even be started. After that no cut is kept.
fn test(command: String, trouble: &Rc<RefCell<Option<io::Error>>>) -> Test {
    let (trouble, limit) = (trouble.clone(), OnceCell::new());
    Test::new(move |program, passes| {
        let began = Instant::now();
        let succeeds = run_test(&command, program, passes, limit.get().copied());
        limit.get_or_init(|| LEAST_PATIENCE + began.elapsed() * PATIENCE);
        succeeds.unwrap_or_else(|error| {
            trouble.replace(Some(error));
            false
        })
    })
}

/// The uncut program has no `limit`.
fn run_test(
    command: &str,
    program: &str,
    passes: &[String],
    limit: Option<Duration>,
) -> io::Result<bool> {
    let folder = tempfile::tempdir()?;
    let file = folder.path().join("reduced.ll");
    std::fs::write(&file, program)?;
    let mut shell = match command.contains("$1") || cfg!(windows) {
        true => shell(command),
        false => shell(&format!("{command} \"$1\"")),
    };
    // The first word after the command is the name of the shell itself.
    shell.args(cfg!(unix).then_some("test")).arg(file);
    shell.env("PASSES", passes.join(","));
    shell.stdin(Stdio::null()).stdout(Stdio::null());
    if let Some(limit) = limit {
        return succeeds_within(shell.stderr(Stdio::null()), limit);
    }
    // What it says of the uncut program is what tells the user why it does not succeed.
    let ran = shell.stderr(Stdio::piped()).output()?;
    if !ran.status.success() {
        eprint!("{}", String::from_utf8_lossy(&ran.stderr));
    }
    Ok(ran.status.success())
}

/// A shell that is late is killed, together with all that it has started.
fn succeeds_within(shell: &mut Command, limit: Duration) -> io::Result<bool> {
    #[cfg(unix)]
    std::os::unix::process::CommandExt::process_group(shell, 0);
    let mut child = shell.spawn()?;
    if let Some(status) = child.wait_timeout(limit)? {
        return Ok(status.success());
    }
    #[cfg(unix)]
    killpg(Pid::from_raw(child.id() as i32), Signal::SIGKILL)?;
    child.kill()?;
    child.wait()?;
    Ok(false)
}
