//! Does one job in a process of its own, so that no hand-in can stop the grading.

use std::io::{self, Read, Seek};
use std::path::Path;
use std::process::{Command, ExitCode, ExitStatus, Stdio};
use std::time::Duration;

use passwalk_core::playground::grading::{Done, Job};
use wait_timeout::ChildExt;

use crate::report::Failure;
use crate::{external, files};

/// The limit is on processor time, so a busy machine costs nobody points. A child that takes this
/// many times as long by the clock is ended all the same.
const SLOWEST: u64 = 5;

const USUAL: Limits = Limits {
    time_limit: 20,
    memory_limit: 3072,
};

#[derive(Clone, Copy, clap::Args)]
pub struct Limits {
    /// The seconds of processor time for one hand-in on one program
    #[arg(long, value_name = "SECONDS", default_value_t = USUAL.time_limit, value_parser = 1..=86_400)]
    time_limit: i64,
    /// The memory for that, in MiB
    #[arg(long, value_name = "MIB", default_value_t = USUAL.memory_limit, value_parser = 256..=1 << 30)]
    memory_limit: i64,
}

#[derive(Clone, Default, clap::Args)]
#[group(id = "child")]
pub struct Arguments {
    #[command(flatten)]
    pub limits: Limits,
    #[command(flatten)]
    pub externals: external::Arguments,
}

impl Default for Limits {
    fn default() -> Self {
        USUAL
    }
}

impl Limits {
    pub fn as_arguments(self) -> [String; 2] {
        [
            format!("--time-limit={}", self.time_limit),
            format!("--memory-limit={}", self.memory_limit),
        ]
    }

    #[cfg(unix)]
    fn impose(self) {
        use rlimit::Resource;
        let (seconds, bytes) = (self.time_limit as u64, (self.memory_limit as u64) << 20);
        // A crash must leave no core file among the teacher's.
        let limits = [
            (Resource::CPU, seconds),
            (Resource::DATA, bytes),
            (Resource::CORE, 0),
        ];
        for (resource, most) in limits {
            // It fails where a lower limit holds already.
            let _ = resource.set(most, most);
        }
    }
}

/// The child's side: it reads a job, and writes what came of it.
pub fn serve(arguments: &Arguments) -> Result<ExitCode, Failure> {
    #[cfg(unix)]
    arguments.limits.impose();
    arguments.externals.allow();
    let job: Job = serde_json::from_reader(io::stdin().lock())
        .map_err(|error| Failure::usage(format!("this is for `passwalk grade` alone: {error}")))?;
    files::write(
        None,
        &serde_json::to_vec(&job.run()).expect("it is plain data"),
    )?;
    Ok(ExitCode::SUCCESS)
}

/// The error is the job's own, or says how its process ended.
pub fn run(job: &Job, arguments: &Arguments, hand_in: &Path) -> Result<Done, String> {
    let limits = arguments.limits;
    let (status, output) = spawn(job, arguments, hand_in).unwrap_or_else(|error| {
        // The machine is at fault, and a student must not pay for that.
        Failure::input(format!("cannot start a process to grade in: {error}")).report();
        std::process::exit(1)
    });
    let (seconds, mebibytes) = (limits.time_limit, limits.memory_limit);
    serde_json::from_slice(&output).unwrap_or_else(|_| {
        let ending = status.map_or("it did not end".into(), |status| status.to_string());
        Err(format!(
            "it took more than {seconds} s or {mebibytes} MiB, or made the compiler crash ({ending})"
        ))
    })
}

/// Nameless files stand for pipes, which would stall once they are full.
fn spawn(
    job: &Job,
    arguments: &Arguments,
    hand_in: &Path,
) -> io::Result<(Option<ExitStatus>, Vec<u8>)> {
    let limits = arguments.limits;
    let (mut input, mut output) = (tempfile::tempfile()?, tempfile::tempfile()?);
    io::Write::write_all(&mut input, &serde_json::to_vec(job)?)?;
    input.rewind()?;
    let mut child = Command::new(std::env::current_exe()?)
        .arg("grade-job")
        .args(limits.as_arguments())
        .args(arguments.externals.as_arguments())
        .env("HAND_IN", hand_in)
        .stdin(input)
        .stdout(output.try_clone()?)
        .stderr(Stdio::null())
        .spawn()?;
    let status = child.wait_timeout(Duration::from_secs(limits.time_limit as u64 * SLOWEST))?;
    if status.is_none() {
        child.kill()?;
        child.wait()?;
    }
    let mut written = Vec::new();
    output.rewind()?;
    output.read_to_end(&mut written)?;
    Ok((status, written))
}
