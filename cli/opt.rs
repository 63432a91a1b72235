//! `passwalk opt`

use std::path::PathBuf;
use std::process::ExitCode;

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
    /// Prints IR as text, which it does anyway
    #[arg(short = 'S', overrides_with = "text")]
    text: bool,
    /// Prints no IR
    #[arg(long)]
    disable_output: bool,
}

pub fn run(arguments: &Arguments) -> Result<ExitCode, Failure> {
    let mut playground = arguments.job.run()?;
    if !arguments.disable_output {
        if let Some(path) = arguments
            .output
            .as_ref()
            .filter(|path| path.extension() == Some("bc".as_ref()))
        {
            eprintln!(
                "note: {} will hold IR as text, and not bitcode; `llvm-as` converts it",
                path.display()
            );
        }
        files::write(arguments.output.as_deref(), playground.text().as_bytes())?;
    } else if let Some(path) = &arguments.output {
        eprintln!(
            "note: with -disable-output, nothing is written to {}",
            path.display()
        );
    }
    // Freeing a large module piece by piece takes longer than printing it.
    std::mem::forget(playground);
    Ok(ExitCode::SUCCESS)
}
