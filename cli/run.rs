//! `passwalk run`

use std::fs;
use std::io::{self, Read, Write};
use std::path::{Path, PathBuf};
use std::process::ExitCode;

use passwalk_core::playground::run::{
    self, Channel, FaultReport, RunEnding, RunReport, Spot, Surroundings,
};
use passwalk_core::playground::{ProgramInput, SourceFile};

use crate::files;
use crate::job::Job;
use crate::report::{self, Failure};

/// The exit status when the program faults or cannot be run.
const FAULTED: u8 = 125;

/// The exit status of a process that SIGPIPE has ended.
const PIPE_CLOSED: i32 = 141;

/// Output shows after at most this many instructions.
const SLICE: u64 = 20_000_000;

#[derive(clap::Args)]
pub struct Arguments {
    #[command(flatten)]
    job: Job,
    /// Runs this function alone, on ARGS such as 7, 1.5, '"text"' or '[1, 2, 3]'
    #[arg(long, value_name = "NAME")]
    function: Option<String>,
    /// Stops the program after this many instructions
    #[arg(long, value_name = "N")]
    fuel: Option<u64>,
    /// The most memory that the program may use, in MiB, up to 2048
    #[arg(long, value_name = "MIB", default_value_t = 1024, value_parser = clap::value_parser!(u64).range(..=2048))]
    memory: u64,
    /// The program's arguments
    #[arg(last = true, value_name = "ARGS")]
    arguments: Vec<String>,
}

pub fn run(arguments: &Arguments) -> Result<ExitCode, Failure> {
    let mut input = ProgramInput::default();
    input.function = arguments
        .function
        .as_ref()
        .map(|name| name.trim_start_matches('@').to_owned());
    input.arguments = arguments.arguments.clone();
    input.fuel = arguments.fuel;
    input.memory_limit = arguments.memory.saturating_mul(1 << 20);

    let mut playground = arguments.job.run_on(input.clone())?;
    let terminal = Terminal::new(&arguments.arguments);
    let mut execution = run::start_in(playground.snapshot(), &input, Box::new(terminal.clone()));
    while !execution.resume(SLICE) {}
    let report = run::report(playground.snapshot(), &execution);
    terminal.save_files(&report)?;
    if arguments.job.stats {
        eprintln!("{:9} run - instructions executed", report.instructions);
    }
    let status = match &report.ending {
        Some(RunEnding::Exited(status)) => *status,
        Some(RunEnding::Returned(returned)) => {
            let value =
                Some(format!("{}\n", returned.value)).filter(|_| !returned.value.is_empty());
            let arrays = returned
                .arrays
                .iter()
                .map(|(name, contents)| format!("{name} = {contents}\n"));
            files::write(
                None,
                value
                    .into_iter()
                    .chain(arrays)
                    .collect::<String>()
                    .as_bytes(),
            )?;
            0
        }
        Some(RunEnding::Fault(fault) | RunEnding::CannotRun(fault)) => {
            eprint!("{}", explain(&playground.files(), fault));
            FAULTED
        }
        _ => {
            let message = format!(
                "the fuel is spent after {} instructions",
                report.instructions
            );
            Failure::input(message).report();
            FAULTED
        }
    };
    Ok(ExitCode::from(status))
}

/// The error, the call stack, and the notes.
fn explain(files: &[SourceFile], fault: &FaultReport) -> String {
    const LONGEST_INSTRUCTION: usize = 120;
    let line = |spot: &Spot| {
        let place = spot.place.map(|place| {
            format!(
                " at {}:{}:{}",
                files[place.file].name, place.line, place.column
            )
        });
        let debug_line = spot
            .debug_line
            .as_ref()
            .map(|line| format!(" (from {line})"));
        let instruction =
            &spot.instruction[..spot.instruction.floor_char_boundary(LONGEST_INSTRUCTION)];
        format!(
            "  in {}{}{}: {instruction}\n",
            spot.function,
            place.unwrap_or_default(),
            debug_line.unwrap_or_default()
        )
    };
    let mut text = report::render_all(files, std::slice::from_ref(&fault.error));
    for calls in fault.stack.chunk_by(PartialEq::eq) {
        text += &line(&calls[0]);
        if calls.len() > 1 {
            text += &format!("  ... and {} more like it\n", calls.len() - 1);
        }
    }
    if fault.calls_left_off > 0 {
        text += &format!("  ... and {} earlier calls\n", fault.calls_left_off);
    }
    for (note, spot) in &fault.notes {
        text += &format!("note: {note}\n{}", line(spot));
    }
    text
}

/// The command's own streams, and the files that the program may touch: those under the working
/// folder, and those that its arguments name. It can overwrite and remove any of those, as it
/// could in a native run, so this is no sandbox.
#[derive(Clone)]
struct Terminal {
    folder: Option<PathBuf>,
    named: Vec<String>,
}

impl Terminal {
    fn new(arguments: &[String]) -> Self {
        Self {
            folder: fs::canonicalize(".").ok(),
            named: arguments.to_vec(),
        }
    }

    fn allows(&self, name: &str) -> bool {
        let path = Path::new(".").join(name);
        // A file that does not exist yet is judged by its folder. A link is judged by its target.
        let existing = if path.symlink_metadata().is_ok() {
            Some(&*path)
        } else {
            path.parent()
        };
        let real = existing.and_then(|path| path.canonicalize().ok());
        self.named
            .iter()
            .any(|argument| argument.trim_start_matches("./") == name)
            || real
                .zip(self.folder.as_ref())
                .is_some_and(|(real, folder)| real.starts_with(folder))
    }

    fn save_files(&self, report: &RunReport) -> Result<(), Failure> {
        for name in &report.changed_files {
            let path = Path::new(".").join(name);
            match report.files.get(name) {
                Some(contents) if self.allows(name) => files::write(Some(&path), &contents.0)?,
                Some(_) => eprintln!(
                    "note: {name} is not saved, since its folder is not within the working folder"
                ),
                None if self.allows(name) && path.is_file() => {
                    fs::remove_file(path).map_err(|error| {
                        Failure::input(format!("cannot remove {name}: {error}"))
                    })?;
                }
                None => {}
            }
        }
        Ok(())
    }
}

impl Surroundings for Terminal {
    fn read_input(&mut self) -> Vec<u8> {
        let mut bytes = vec![0; 1 << 16];
        let length = io::stdin().read(&mut bytes).unwrap_or(0);
        bytes.truncate(length);
        bytes
    }

    fn write_output(&mut self, channel: Channel, bytes: &[u8]) {
        let written = match channel {
            Channel::Stdout => io::stdout()
                .write_all(bytes)
                .and_then(|()| io::stdout().flush()),
            _ => io::stderr().write_all(bytes),
        };
        // A reader such as `head` has seen enough, and the program may never end by itself.
        if written.is_err_and(|error| error.kind() == io::ErrorKind::BrokenPipe) {
            std::process::exit(PIPE_CLOSED);
        }
    }

    fn read_file(&mut self, name: &str, limit: u64) -> Option<Vec<u8>> {
        let mut bytes = Vec::new();
        let file = self.allows(name).then(|| fs::File::open(name).ok())??;
        file.take(limit.saturating_add(1))
            .read_to_end(&mut bytes)
            .ok()?;
        Some(bytes)
    }

    fn has_folder(&mut self, name: &str) -> bool {
        Path::new(name).is_dir()
    }
}
