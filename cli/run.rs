//! `passwalk run`

use std::process::ExitCode;

use crate::job::Job;
use crate::report::Failure;

#[derive(clap::Args)]
pub struct Arguments {
    #[command(flatten)]
    job: Job,
}

pub fn run(arguments: &Arguments) -> Result<ExitCode, Failure> {
    arguments.job.run()?;
    Err(Failure::usage("nothing can be run yet"))
}
