//! `passwalk share` and `passwalk replay`

use std::path::Path;
use std::process::ExitCode;

use passwalk_core::playground::check::{self, Verdict};
use passwalk_core::playground::{
    Arrival, Link, Move, Playground, Recipe, moment, reduce, reports, warnings, weights,
};

use crate::files;
use crate::job::Job;
use crate::report::Failure;

/// Where `./x serve` serves the page.
const LOCAL_PAGE: &str = "http://127.0.0.1:8080/";

/// The version of the format that `replay --json` writes.
const REPORT_VERSION: u32 = 1;

#[derive(clap::Args)]
pub struct ShareArguments {
    #[command(flatten)]
    job: Job,
    /// The address of a copy of the page that others can reach
    #[arg(long, value_name = "URL", env = "PASSWALK_BASE")]
    base: Option<String>,
    /// Prints a file that the page opens, which has no limit on its length, instead of a link
    #[arg(long, conflicts_with = "base")]
    as_file: bool,
    /// Shares only this function, with all that it calls or refers to
    #[arg(long, value_name = "FUNCTION")]
    only: Option<String>,
}

#[derive(clap::Args)]
pub struct ReplayArguments {
    /// A link, or a file that holds one; `-` is standard input
    link: String,
    /// Prints the recipe, the counts and the behaviour check's verdict instead of the IR
    #[arg(long)]
    json: bool,
}

pub fn share(arguments: &ShareArguments) -> Result<ExitCode, Failure> {
    let mut playground = arguments.job.run()?;
    let last_step = moment::of(playground.snapshot()).step_count;
    let mut link = to_point(playground, Move::ToStep(last_step));
    if let Some(function) = &arguments.only {
        // The last step of the whole program may well be in another function.
        let excerpt = reduce::only_function(&link, function, reduce::Landing::LastStep)
            .map_err(|error| Failure::input(error.message))?;
        excerpt
            .notes
            .iter()
            .for_each(|note| eprintln!("note: {note}"));
        link = excerpt.link;
    }
    let text = if arguments.as_file {
        link.to_file()
    } else {
        url(&link, arguments.base.as_deref())?
    };
    files::write(None, format!("{text}\n").as_bytes())?;
    Ok(ExitCode::SUCCESS)
}

/// A link to the place in a job's history that this move reaches.
pub fn to_point(mut playground: Playground, motion: Move) -> Link {
    playground.go(motion);
    let mut recipe = Recipe::default();
    recipe.files = files::without_folders(playground.files());
    recipe.plan = playground.plan().clone();
    Link::new(recipe, playground.bookmark())
}

pub fn url(link: &Link, base: Option<&str>) -> Result<String, Failure> {
    let fragment = link
        .to_fragment()
        .map_err(|error| Failure::input(error.message + " (--as-file)"))?;
    if base.is_none() {
        eprintln!(
            "note: this address works only on this machine. Give --base, or paste the link into any copy of the page."
        );
    }
    if fragment.len() > Link::LONGEST_FOR_MAIL {
        eprintln!(
            "note: mail and chat may cut a link this long. --as-file gives the same as a file."
        );
    }
    let page = base
        .unwrap_or(LOCAL_PAGE)
        .split('#')
        .next()
        .unwrap_or_default();
    Ok(format!("{page}#{fragment}"))
}

pub fn replay(arguments: &ReplayArguments) -> Result<ExitCode, Failure> {
    let text = match arguments.link.as_str() {
        link if link != "-"
            && !Path::new(link).is_file()
            && (link.contains("://") || Link::is_meant_by(link)) =>
        {
            link.to_owned()
        }
        path => files::read_source(Path::new(path))?.text,
    };
    let Link {
        recipe, bookmark, ..
    } = Link::parse(&text).map_err(|error| Failure::input(error.message))?;
    let failure = |errors: &[_]| Failure::diagnostics(&recipe.files, errors);
    let mut playground = Playground::open(&recipe.files).map_err(|errors| failure(&errors))?;
    playground
        .set_plan(recipe.plan.clone())
        .map_err(|error| failure(&[error]))?;
    // The shared moment may well come before a pass that fails.
    let stopped = playground.finish().err();
    playground.set_cursor(Move::End);
    crate::report::printed(&reports::of_passes(playground.snapshot()));
    let warnings = warnings::all(playground.snapshot());
    eprint!("{}", crate::report::render_all(&recipe.files, &warnings));
    let arrival = playground.go_to_bookmark(&bookmark);
    if arrival != Arrival::Exact {
        eprintln!("warning: {arrival}");
        eprint!(
            "{}",
            crate::report::render_all(&recipe.files, stopped.as_slice())
        );
    }
    let output = if arguments.json {
        report(&mut playground, &recipe, arrival)
    } else {
        playground.text()
    };
    files::write(None, output.as_bytes())?;
    Ok(ExitCode::SUCCESS)
}

fn report(playground: &mut Playground, recipe: &Recipe, arrival: Arrival) -> String {
    let moment = moment::of(playground.snapshot());
    while !weights::advance_counts(playground.snapshot(), u64::MAX) {}
    let executed = weights::executed(playground.snapshot());
    let check = std::iter::repeat_with(|| check::advance(playground.snapshot(), u64::MAX))
        .find(|check| check.verdict != Verdict::Checking)
        .unwrap_or_default();
    let report = serde_json::json!({
        "format": "passwalk-replay",
        "version": REPORT_VERSION,
        "recipe": recipe,
        "arrival": arrival,
        "step": moment.step_number,
        "steps": moment.step_count,
        "instructions_at_start": moment.size_at_start,
        "instructions": moment.size,
        "executed_at_start": check.executed_at_start,
        "executed": executed,
        "verdict": match check.verdict {
            Verdict::Same => "same",
            Verdict::Differs => "differs",
            Verdict::OriginalFaults => "original_faults",
            _ => "not_checked",
        },
        "summary": check.summary,
        "remarks": check.remarks,
        "wrong_step": check.wrong_step.map(|step| step.number),
        "valid": moment.complaints.is_empty(),
    });
    format!("{report:#}\n")
}
