//! `passwalk asm`

use std::path::PathBuf;
use std::process::ExitCode;

use passwalk_core::playground::machine::{self, Syntax};

use crate::files;
use crate::job::Job;
use crate::report::Failure;

#[derive(clap::Args)]
pub struct Arguments {
    #[command(flatten)]
    job: Job,
    /// Writes to this file instead of standard output
    #[arg(short, long, value_name = "OUT")]
    output: Option<PathBuf>,
    /// Moves repeated instructions into functions of their own
    #[arg(long, alias = "enable-machine-outliner")]
    outline: bool,
    /// att or intel
    #[arg(long, alias = "x86-asm-syntax", default_value = "att", value_parser = syntax)]
    syntax: Syntax,
}

fn syntax(name: &str) -> Result<Syntax, &'static str> {
    name.parse().map_err(|_| "give att or intel")
}

pub fn run(mut arguments: Arguments) -> Result<ExitCode, Failure> {
    arguments.job.passes.push("codegen".to_owned());
    if arguments.outline {
        arguments.job.passes.push("machine-outliner".to_owned());
    }
    let mut playground = arguments.job.run()?;
    let text = (machine::assembly(playground.snapshot(), arguments.syntax))
        .map_err(|error| Failure::diagnostics(&playground.files(), &[error]))?;
    files::write(arguments.output.as_deref(), text.as_bytes())?;
    // Freeing a large module piece by piece takes longer than printing it.
    std::mem::forget(playground);
    Ok(ExitCode::SUCCESS)
}
