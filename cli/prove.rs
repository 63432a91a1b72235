//! `passwalk prove`, and `--prove`.

use std::fmt::Write;
use std::path::PathBuf;
use std::process::ExitCode;

use indicatif::{ProgressBar, ProgressIterator};
use passwalk_core::playground::proofs::{self, Counterexample, NamedProof, Proof, Rules, Verdict};
use passwalk_core::playground::{
    Move, Plan, Playground, Snapshot, SourceFile, recordings, reports,
};

use crate::files;
use crate::report::Failure;

/// The version of the format that `--json` prints.
const JSON_VERSION: u32 = 1;

#[derive(clap::Args)]
pub struct Arguments {
    /// One file with @src and @tgt, two versions of a file, or a file of rules; `-` is standard input
    #[arg(value_name = "FILE", required = true, num_args = 1..=2)]
    files: Vec<PathBuf>,
    /// Prints an object on a line for each verdict
    #[arg(long)]
    json: bool,
}

pub fn run(arguments: &Arguments) -> Result<ExitCode, Failure> {
    let mut files = files::read_input(&arguments.files, &[], &[])?;
    let (mut count, mut are_all_proved) = (0, true);
    let mut print = |found: NamedProof| {
        count += 1;
        are_all_proved &= found.proof.verdict == Verdict::Proved;
        let text = if arguments.json {
            as_json(&found)
        } else {
            in_words(&found.name, &found.proof)
        };
        files::write(None, text.as_bytes())
    };
    let lack = match &files[..] {
        [file] if Rules::are_in(file) => {
            let rules =
                Rules::read(file).map_err(|errors| Failure::diagnostics(&files, &errors))?;
            (0..)
                .map_while(|number| rules.prove(number))
                .try_for_each(&mut print)?;
            "it has no rule"
        }
        _ if files.iter().any(|file| file.pass_name().is_some()) => {
            return Err(Failure::usage(
                "give a file of rules alone; `passwalk opt --prove` proves the steps that a pass takes",
            ));
        }
        _ if arguments.files.len() == 2 => {
            crate::recordings::as_before_and_after(&mut files)?;
            let mut playground = run_recorded(&files)?;
            proofs::of_each_function(playground.snapshot())
                .into_iter()
                .try_for_each(&mut print)?;
            "they have no function"
        }
        [file] if file.has_recorded_passes() => {
            let mut playground = run_recorded(&files)?;
            let snapshot = playground.snapshot();
            for step in reports::of_steps(snapshot).filter(|it| it.depth == 0) {
                let name = format!("step {} ({}): {}", step.number, step.pass, step.title);
                let proof = proofs::of_step(snapshot, step.point);
                proof.map_or(Ok(()), |it| print(NamedProof::new(name, it)))?;
            }
            "no pass has changed anything"
        }
        _ => {
            let mut playground = open(&files)?;
            (0..)
                .map_while(|number| proofs::of_pair(playground.snapshot(), number))
                .try_for_each(&mut print)?;
            "it does not define both @src and @tgt; to compare two versions of a file, give both"
        }
    };
    match count {
        0 => Err(Failure::input(format!(
            "{}: there is nothing to prove: {lack}",
            files[0].name
        ))),
        _ => Ok(ExitCode::from(u8::from(!are_all_proved))),
    }
}

fn open(files: &[SourceFile]) -> Result<Playground, Failure> {
    Playground::open(files).map_err(|errors| Failure::diagnostics(files, &errors))
}

/// With the cursor after the passes that the files bring.
fn run_recorded(files: &[SourceFile]) -> Result<Playground, Failure> {
    let mut playground = open(files)?;
    let planned = playground.set_plan(Plan::of_passes([recordings::PIPELINE]));
    let finished = planned.and_then(|()| playground.finish());
    finished.map_err(|error| Failure::diagnostics(files, &[error]))?;
    playground.set_cursor(Move::End);
    Ok(playground)
}

fn as_json(found: &NamedProof) -> String {
    let mut object = serde_json::json!(found.proof);
    object["version"] = JSON_VERSION.into();
    object["name"] = found.name.as_str().into();
    format!("{object}\n")
}

fn in_words(name: &str, proof: &Proof) -> String {
    let listing = proof.counterexample.as_ref().map(listing);
    format!(
        "{name}: {}: {}\n{}",
        proof.verdict,
        proof.reason,
        listing.unwrap_or_default()
    )
}

/// Both versions, with each value beside its instruction.
fn listing(example: &Counterexample) -> String {
    const WIDEST: usize = 64;
    let mut text = String::new();
    for (side, course) in ["old", "new"].iter().zip(&example.courses) {
        let _ = writeln!(text, "\nThe {side} @{} {}:", course.function, course.ending);
        let width = course
            .lines
            .iter()
            .map(|it| it.text.len())
            .max()
            .unwrap_or(0)
            .min(WIDEST);
        for line in &course.lines {
            let mark = if line.differs { '>' } else { ' ' };
            let value = line.value.as_ref().map(|it| format!("  ; {it}"));
            let line = format!("{mark} {:width$}{}", line.text, value.unwrap_or_default());
            let _ = writeln!(text, "{}", line.trim_end());
        }
    }
    let source = match example.is_confirmed {
        true => "The interpreter has confirmed this.",
        false => "The interpreter cannot run this input, so these values are the solver's.",
    };
    format!("{text}\n{source}\n")
}

/// Proves every kept step, and says how that went. The snapshot remembers each proof.
pub fn steps(snapshot: Snapshot) -> Result<(), Failure> {
    let points = proofs::steps(snapshot);
    let proved = points
        .iter()
        .progress_with(ProgressBar::new(points.len() as u64));
    let verdicts =
        Vec::from_iter(proved.filter_map(|&it| Some(proofs::of_step(snapshot, it)?.verdict)));
    let count = |verdict| {
        let count = verdicts.iter().filter(|&&it| it == verdict).count();
        (count > 0 || verdict == Verdict::Proved).then(|| format!("{count} {verdict}"))
    };
    let counts = [
        Verdict::Proved,
        Verdict::Bounded,
        Verdict::Unknown,
        Verdict::Wrong,
    ]
    .map(count);
    eprintln!(
        "prove: {}",
        Vec::from_iter(counts.into_iter().flatten()).join(", ")
    );
    let is_wrong =
        |point| proofs::of_step(snapshot, point).filter(|it| it.verdict == Verdict::Wrong);
    let mut top_level = reports::of_steps(snapshot)
        .filter(|it| it.depth == 0 && verdicts.contains(&Verdict::Wrong));
    let Some((proof, step)) = top_level.find_map(|step| Some((is_wrong(step.point)?, step))) else {
        return Ok(());
    };
    eprintln!(
        "{}",
        proof
            .counterexample
            .as_ref()
            .map(listing)
            .unwrap_or_default()
    );
    let function = step
        .function
        .map(|name| format!(" in {name}"))
        .unwrap_or_default();
    Err(Failure::input(format!(
        "{} is wrong at step {}: {}{function}: {}",
        step.pass, step.number, step.title, proof.reason
    )))
}
