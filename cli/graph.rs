//! `passwalk graph`

use std::path::PathBuf;
use std::process::ExitCode;

use clap::ValueEnum;
use passwalk_core::playground::graphs::{Detail, GraphFormat, GraphKind, GraphQuery};

use crate::files;
use crate::job::Job;
use crate::report::Failure;

#[derive(clap::Args)]
pub struct Arguments {
    kind: Kind,
    #[command(flatten)]
    job: Job,
    /// The function to draw; by default `main`, or the only one
    #[arg(long, value_name = "F")]
    function: Option<String>,
    /// By default OUT's ending, or else dot
    #[arg(long)]
    format: Option<Format>,
    /// How much of each block to show
    #[arg(long, default_value = "full")]
    blocks: Blocks,
    /// Writes to this file instead of standard output
    #[arg(short, long, value_name = "OUT")]
    output: Option<PathBuf>,
}

#[derive(Clone, Copy, ValueEnum)]
enum Kind {
    /// The control-flow graph
    Cfg,
}

#[derive(Clone, Copy, ValueEnum)]
enum Format {
    Dot,
    Svg,
    Json,
}

#[derive(Clone, Copy, ValueEnum)]
enum Blocks {
    /// Every instruction
    Full,
    /// Narrow blocks, as the page shows them
    Abridged,
    /// Only their names
    Names,
}

pub fn run(arguments: &Arguments) -> Result<ExitCode, Failure> {
    let mut done = arguments.job.run()?;
    let drawing = done.playground.graph(&arguments.query());
    let drawing = drawing.map_err(|error| Failure::usage(error.message))?;
    let text = drawing.export(arguments.format());
    files::write(arguments.output.as_deref(), text.as_bytes())?;
    Ok(ExitCode::SUCCESS)
}

impl Arguments {
    fn query(&self) -> GraphQuery {
        let mut query = GraphQuery::default();
        query.function.clone_from(&self.function);
        query.kind = match self.kind {
            Kind::Cfg => GraphKind::Cfg,
        };
        query.detail = match self.blocks {
            Blocks::Full => Detail::Full,
            Blocks::Abridged => Detail::Abridged,
            Blocks::Names => Detail::Names,
        };
        query
    }

    fn format(&self) -> GraphFormat {
        let of_output = || {
            let ending = self.output.as_ref()?.extension()?.to_str()?;
            Format::from_str(ending, true).ok()
        };
        match self.format.or_else(of_output) {
            Some(Format::Dot) | None => GraphFormat::Dot,
            Some(Format::Svg) => GraphFormat::Svg,
            Some(Format::Json) => GraphFormat::Json,
        }
    }
}
