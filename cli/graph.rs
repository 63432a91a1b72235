//! `passwalk graph`

use std::path::{Path, PathBuf};
use std::process::ExitCode;

use clap::ValueEnum;
use passwalk_core::playground::graphs::{
    self, Detail, GraphFormat, GraphKind, GraphQuery, Overlays,
};
use passwalk_core::playground::weights::{self, WeightQuery, WeightSource};
use passwalk_core::playground::{Bytes, Diagnostic, Move, Playground};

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
    /// Draws counts on the CFG: from a run of the program, or from this profile
    #[arg(long, value_name = "FILE", num_args = 0..=1, require_equals = true)]
    profile: Option<Option<PathBuf>>,
    /// Marks the CFG's critical edges
    #[arg(long)]
    critical_edges: bool,
    /// Marks the edges that a profiler need not count
    #[arg(long)]
    spanning_tree: bool,
    /// Stops an analysis after this many of its rounds or moves
    #[arg(long, value_name = "N")]
    stage: Option<u32>,
    /// Stops that round of a dataflow problem after this many of its blocks
    #[arg(long, value_name = "N", requires = "stage", value_parser = clap::value_parser!(u32).range(1..))]
    visits: Option<u32>,
    /// The header of the loop whose dependences are drawn; by default the first outermost one
    #[arg(long = "loop", value_name = "BLOCK")]
    nest: Option<String>,
    /// The headers of the one or two loops that span that picture; by default the innermost
    #[arg(long, value_name = "BLOCKS", value_delimiter = ',')]
    axes: Vec<String>,
    /// Writes to this file instead of standard output
    #[arg(short, long, value_name = "OUT")]
    output: Option<PathBuf>,
}

#[derive(Clone, Copy, ValueEnum)]
enum Kind {
    /// The control-flow graph
    Cfg,
    /// The dominator tree, with frontiers
    Dom,
    /// The post-dominator tree, with control dependences
    Postdom,
    /// The natural loops
    Loops,
    /// The call graph
    Calls,
    /// Live variables and values
    Liveness,
    /// Reaching definitions
    Reaching,
    /// Available expressions
    Available,
    /// Lazy code motion: anticipated expressions
    Anticipated,
    /// Lazy code motion: what is available if it is computed wherever it is anticipated
    WillBeAvailable,
    /// Lazy code motion: postponable expressions, and their earliest places
    Postponable,
    /// Lazy code motion: used expressions, and their latest places
    Used,
    /// The table of local value numbering in each block
    Lvn,
    /// The lattice values and executable edges of sccp
    Sccp,
    /// The first iterations of a loop nest, with the dependences between them
    Dependences,
    /// Data Structure Analysis: the function's own view of memory
    DsaLocal,
    /// The same, with its callees inlined
    DsaBu,
    /// The same, with its callers merged in too
    DsaTd,
    /// Andersen's points-to graph
    Andersen,
    /// Steensgaard's points-to graph
    Steensgaard,
    /// What a script has shown of its own analysis
    Own,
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
    let query = arguments.query();
    let has_overlays = arguments.profile.is_some() || query.overlays != Overlays::default();
    if has_overlays && query.kind != GraphKind::Cfg {
        return Err(Failure::usage(
            "--profile, --critical-edges and --spanning-tree are for `graph cfg`",
        ));
    }
    let has_rounds = matches!(
        arguments.kind,
        Kind::Liveness | Kind::Reaching | Kind::Available | Kind::Own
    );
    if arguments.visits.is_some() && !has_rounds {
        return Err(Failure::usage(
            "--visits is for `graph liveness`, `reaching`, `available` and `own`",
        ));
    }
    if (query.nest.is_some() || !query.axes.is_empty()) && query.kind != GraphKind::Dependences {
        return Err(Failure::usage(
            "--loop and --axes are for `graph dependences`",
        ));
    }
    let mut playground = arguments.job.run()?;
    if let Some(file) = &arguments.profile {
        gather_counts(&mut playground, file.as_deref(), &query)?;
    }
    let text =
        graphs::export(playground.snapshot(), &query, arguments.format()).map_err(failure)?;
    files::write(arguments.output.as_deref(), text.as_bytes())?;
    Ok(ExitCode::SUCCESS)
}

/// Loads the profile, or else runs the program. Counts were asked for, so having none is an error.
fn gather_counts(
    playground: &mut Playground,
    file: Option<&Path>,
    query: &GraphQuery,
) -> Result<(), Failure> {
    let mut weight_query = WeightQuery::default();
    weight_query.function = graphs::subject_name(playground.snapshot(), query).map_err(failure)?;
    weight_query.from_run = file.is_none();
    if let Some(file) = file {
        let mut plan = playground.plan().clone();
        plan.data_files
            .insert(file.display().to_string(), Bytes(files::read(file)?));
        playground.set_plan(plan).map_err(failure)?;
        playground.finish().map_err(failure)?;
        playground.go(Move::End);
    } else {
        while !weights::advance_counts(playground.snapshot(), u64::MAX) {}
    }
    let weights = weights::of(playground.snapshot(), &weight_query);
    match (weights.source, weights.note) {
        (None | Some(WeightSource::Annotations), note) => {
            return Err(Failure::input(
                note.as_deref().unwrap_or("there are no counts"),
            ));
        }
        (_, Some(note)) => eprintln!("warning: {note}"),
        (_, None) => {}
    }
    Ok(())
}

fn failure(error: Diagnostic) -> Failure {
    Failure::input(error.message)
}

impl Arguments {
    fn query(&self) -> GraphQuery {
        let mut query = GraphQuery::default();
        query.function.clone_from(&self.function);
        (query.stage, query.visited) = (self.stage, self.visits);
        (query.nest, query.axes) = (self.nest.clone(), self.axes.clone());
        query.overlays.counts_from_run = self.profile == Some(None);
        query.overlays.critical_edges = self.critical_edges;
        query.overlays.spanning_tree = self.spanning_tree;
        query.kind = match self.kind {
            Kind::Cfg => GraphKind::Cfg,
            Kind::Dom => GraphKind::Dominators,
            Kind::Postdom => GraphKind::PostDominators,
            Kind::Loops => GraphKind::Loops,
            Kind::Calls => GraphKind::Calls,
            Kind::Liveness => GraphKind::Liveness,
            Kind::Reaching => GraphKind::ReachingDefinitions,
            Kind::Available => GraphKind::AvailableExpressions,
            Kind::Anticipated => GraphKind::AnticipatedExpressions,
            Kind::WillBeAvailable => GraphKind::WillBeAvailable,
            Kind::Postponable => GraphKind::PostponableExpressions,
            Kind::Used => GraphKind::UsedExpressions,
            Kind::Lvn => GraphKind::ValueNumbers,
            Kind::Sccp => GraphKind::Constants,
            Kind::Dependences => GraphKind::Dependences,
            Kind::DsaLocal => GraphKind::DsaLocal,
            Kind::DsaBu => GraphKind::DsaBottomUp,
            Kind::DsaTd => GraphKind::DsaTopDown,
            Kind::Andersen => GraphKind::Andersen,
            Kind::Steensgaard => GraphKind::Steensgaard,
            Kind::Own => GraphKind::Own,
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
