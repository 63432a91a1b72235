//! `--check`

use crate::job::Done;
use crate::report::Failure;

#[derive(clap::Args)]
#[group(skip)]
pub struct Arguments {}

pub fn run(_: &Arguments, _: &mut Done) -> Result<(), Failure> {
    Ok(())
}
