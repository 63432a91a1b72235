//! `--check`, and the options that say what the program is run on when something runs it.

use std::fmt::Write;
use std::path::{Path, PathBuf};
use std::time::{Duration, Instant};

use indicatif::ProgressBar;
use passwalk_core::playground::check::{self, CheckReport, Conduct, Verdict, WrongStep};
use passwalk_core::playground::{Bytes, Playground, ProgramInput};

use crate::files;
use crate::report::Failure;

const HEADING: &str = "The program's input, for --check and for profiles";

#[derive(clap::Args)]
#[group(skip)]
pub struct Arguments {
    /// Runs the program after each pass, and names the first step that changes its behaviour
    #[arg(long)]
    pub check: bool,
    /// An argument of the program or function; give one for each
    #[arg(long, value_name = "VALUE", allow_hyphen_values = true, help_heading = HEADING)]
    run_arg: Vec<String>,
    /// Runs this function alone, instead of main
    #[arg(long, value_name = "NAME", help_heading = HEADING)]
    run_function: Option<String>,
    /// The file that holds its standard input
    #[arg(long, value_name = "FILE", help_heading = HEADING)]
    run_stdin: Option<PathBuf>,
    /// A file that it may open, under the same name; it writes only to a copy
    #[arg(long, value_name = "FILE", help_heading = HEADING)]
    run_file: Vec<String>,
    /// How many instructions each run may take [default: 250000000]
    #[arg(long, value_name = "N", help_heading = HEADING)]
    run_fuel: Option<u64>,
}

impl Arguments {
    /// The input, with whatever these options say in place of its own.
    pub fn input(&self, mut input: ProgramInput) -> Result<ProgramInput, Failure> {
        if !self.run_arg.is_empty() {
            input.arguments.clone_from(&self.run_arg);
        }
        if let Some(name) = &self.run_function {
            input.function = Some(name.trim_start_matches('@').to_owned());
        }
        if let Some(path) = &self.run_stdin {
            input.stdin = Bytes(files::read(path)?);
        }
        for name in &self.run_file {
            let content = files::read(Path::new(name))?;
            input.files.insert(name.clone(), Bytes(content));
        }
        input.fuel = self.run_fuel.or(input.fuel);
        Ok(input)
    }
}

/// A difference fails the command, and so does a fault of the original. "Not checked" does not.
pub fn run(arguments: &Arguments, playground: &mut Playground) -> Result<(), Failure> {
    if !arguments.check {
        return Ok(());
    }
    let report = check_to_the_end(playground);
    eprint!("{}", table(&report));
    for remark in &report.remarks {
        eprintln!("note: {remark}");
    }
    if let Some(fault) = report.fault {
        return Err(Failure::diagnostics(&playground.files(), &[fault]));
    }
    if let Some(step) = &report.wrong_step {
        eprint!("{}", both_outputs(step));
        return Err(Failure::input(&report.summary));
    }
    eprintln!("check: {}", report.summary);
    Ok(())
}

fn check_to_the_end(playground: &mut Playground) -> CheckReport {
    const SLICE: u64 = 1 << 24;
    /// A check that is over sooner than this needs no spinner.
    const PATIENCE: Duration = Duration::from_millis(700);
    let (spinner, began) = (ProgressBar::new_spinner(), Instant::now());
    loop {
        let report = check::advance(playground.snapshot(), SLICE);
        if report.verdict != Verdict::Checking {
            spinner.finish_and_clear();
            return report;
        }
        if began.elapsed() > PATIENCE {
            let (passes, executed) = (report.passes.len(), report.progress);
            spinner.set_message(format!(
                "{passes} passes checked; {executed} instructions into a run"
            ));
            spinner.tick();
        }
    }
}

/// The instructions executed after each pass, and its verdict.
fn table(report: &CheckReport) -> String {
    let Some(at_start) = report.executed_at_start else {
        return String::new();
    };
    let names = report.passes.iter().map(|pass| pass.pass.len());
    let width = names.max().unwrap_or(0);
    let mut table = format!("{:>13}  after\n{at_start:13}  (input)\n", "executed");
    for pass in &report.passes {
        let executed = pass
            .executed
            .map_or("-".to_owned(), |count| count.to_string());
        let _ = writeln!(
            table,
            "{executed:>13}  {:width$}  {}",
            pass.pass, pass.summary
        );
    }
    table
}

fn both_outputs(step: &WrongStep) -> String {
    let side = |when: &str, conduct: &Conduct| {
        let mut text = format!(
            "\n{when} step {} the program {}",
            step.number, conduct.ending
        );
        if !conduct.lines.is_empty() {
            let _ = write!(text, "; {}:", step.stream);
        }
        for (number, line) in &conduct.lines {
            let mark = if conduct.differing_line == Some(*number) {
                '>'
            } else {
                ' '
            };
            let line = line.replace(
                |character: char| character.is_control() && character != '\t',
                "\u{fffd}",
            );
            let _ = write!(text, "\n{mark}{number:5} | {line}");
        }
        text + "\n"
    };
    side("Before", &step.before) + &side("After", &step.after) + "\n"
}
