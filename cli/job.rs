//! What most commands begin with: read the files, run the passes, and report on them.

use std::fmt::Write;
use std::path::{Path, PathBuf};
use std::rc::Rc;
use std::time::{Duration, Instant};

use indicatif::{ProgressBar, ProgressStyle};
use passwalk_core::playground::recordings::PIPELINE as RECORDED;
use passwalk_core::playground::{
    self, Bytes, Move, Outcome, Plan, Playground, ProgramInput, Progress, Recipe, Severity,
    Snapshot, SourceFile, StepReport, Target, proofs, reduce, reports, warnings,
};

use crate::report::{self, Failure};
use crate::{audit, check, dumps, external, files, habits, prove, recordings};

/// The version of the format that `--trace` writes.
const TRACE_VERSION: u32 = 1;

#[derive(clap::Args)]
pub struct Job {
    /// Files of C or LLVM IR, which are linked into one module; `-` or none is standard input. A file NAME.rules or NAME.py is a pass called NAME. A dump of LLVM's brings its passes
    #[arg(value_name = "FILE")]
    pub files: Vec<PathBuf>,
    /// The passes to run, separated by commas; `passwalk passes` lists them
    #[arg(short, long, value_name = "LIST")]
    pub passes: Vec<String>,
    /// The passes for an input that brings none, if `passes` is empty.
    #[arg(skip)]
    pub usual_passes: &'static str,
    /// Takes two files as a program and as what a pass made of it, and does not link them
    #[arg(long)]
    before_after: bool,
    #[command(flatten)]
    externals: external::Arguments,
    #[command(flatten)]
    check: check::Arguments,
    /// Proves each kept step for all inputs, and fails if one is wrong
    #[arg(long)]
    prove: bool,
    /// The cost model and the instruction set: sse2, avx or avx2
    #[arg(long, value_name = "LEVEL")]
    target: Option<Target>,
    /// A processor, which stands for its level
    #[arg(long, value_name = "NAME")]
    mcpu: Option<String>,
    /// Features such as +avx2, which stand for their level
    #[arg(long, value_name = "LIST", allow_hyphen_values = true)]
    mattr: Option<String>,
    /// Prints each step with its reason, on standard error
    #[arg(long)]
    explain: bool,
    /// Prints counters, on standard error
    #[arg(long)]
    pub stats: bool,
    /// Prints how long each pass took, on standard error
    #[arg(long)]
    time_passes: bool,
    /// Writes the history as JSON Lines
    #[arg(long, value_name = "FILE")]
    trace: Option<PathBuf>,
    /// Compares the whole state after each rollback with the state at its save
    #[arg(long)]
    audit: bool,
    /// Verifies the IR after each step
    #[arg(long)]
    verify_each: bool,
    /// Allows only the first N steps; -1 allows all
    #[arg(long, value_name = "N", allow_negative_numbers = true)]
    opt_bisect_limit: Option<i64>,
    #[command(flatten)]
    dumps: dumps::Arguments,
    /// A pass's own option, which is given as `-name=value`
    #[arg(long, hide = true)]
    pass_option: Vec<String>,
    /// A folder in which to look for C headers
    #[arg(short = 'I', value_name = "DIR")]
    include: Vec<String>,
    /// Defines a C macro
    #[arg(short = 'D', value_name = "NAME[=VALUE]")]
    define: Vec<String>,
    /// For C: any pointer may reach an object of any type
    #[arg(long)]
    fno_strict_aliasing: bool,
}

impl Job {
    /// Runs the passes, and leaves the cursor after the last.
    pub fn run(&self) -> Result<Playground, Failure> {
        self.run_on(ProgramInput::default())
    }

    /// `input` is what the program is run on, by the passes and checks that run it.
    pub fn run_on(&self, input: ProgramInput) -> Result<Playground, Failure> {
        // A mistake in the options is reported at once, and not after standard input has ended.
        // But only a dump itself tells which passes it has.
        let input = self.check.input(input)?;
        let waits = self.files.is_empty() || self.files.iter().any(|path| path == Path::new("-"));
        let mut dumps = None;
        if waits && !self.passes.iter().any(|list| list.contains(RECORDED)) {
            let unread = |path: &PathBuf| SourceFile::new(path.display().to_string(), "");
            let named = Vec::from_iter(self.files.iter().map(unread).chain(self.externals.files()));
            self.pipeline(&named)?;
            self.target()?;
            dumps = Some(self.dumps.query(&named)?);
        }
        let files = Rc::<[SourceFile]>::from(self.read()?);
        let mut plan = self.plan(&files)?;
        let dumps = dumps.map_or_else(|| self.dumps.query(&files), Ok)?;
        plan.input = input;
        self.externals.allow();
        let mut playground = Playground::open_shared(files.clone())
            .map_err(|errors| Failure::diagnostics(&files, &errors))?;
        let mut warnings = playground.notes();
        warnings.retain(|note| note.severity == Severity::Warning);
        eprint!("{}", report::render_all(&files, &warnings));

        playground
            .set_plan(plan)
            .map_err(|error| Failure::usage(error.message))?;
        let result = self.run_passes(&mut playground);
        playground.set_cursor(Move::End);
        let snapshot = playground.snapshot();
        let proof = self.prove.then(|| prove::steps(snapshot));
        self.report_steps(snapshot)?;
        if let Some(query) = &dumps {
            dumps::print(query, snapshot);
        }
        let passes = reports::of_passes(snapshot);
        report::printed(&passes);
        if let Err(error) = result {
            return Err(Failure::diagnostics(&files, &[error]));
        }
        self.report_passes(&passes)?;
        // These are about the pipeline, and have no place in a file.
        eprint!("{}", report::render_all(&[], &warnings::all(snapshot)));
        if self.audit {
            audit::run(snapshot)?;
        }
        proof.transpose()?;
        check::run(&self.check, &mut playground)?;
        playground.set_cursor(Move::End);
        Ok(playground)
    }

    fn read(&self) -> Result<Vec<SourceFile>, Failure> {
        let paths = if self.files.is_empty() {
            &[PathBuf::from("-")][..]
        } else {
            &self.files
        };
        let mut files = files::read_input(paths, &self.include, &self.define)?;
        for file in files.iter_mut().filter(|file| file.read_as().is_like_c()) {
            file.no_strict_aliasing = self.fno_strict_aliasing;
        }
        if self.before_after {
            recordings::as_before_and_after(&mut files)?;
        }
        files.extend(self.externals.files());
        Ok(files)
    }

    /// The passes that the input brings come first, unless the list says how many of them run.
    fn pipeline(&self, files: &[SourceFile]) -> Result<playground::Pipeline, Failure> {
        let is_recorded = files.iter().any(SourceFile::has_recorded_passes);
        let list = match self.passes.is_empty() && !is_recorded {
            true => self.usual_passes.to_owned(),
            false => self.passes.join(","),
        };
        let mut pipeline = playground::parse_pipeline(&list, files)
            .map_err(|error| Failure::usage(error.message))?;
        let names_it = |pass: &String| pass.split('<').next() == Some(RECORDED);
        if is_recorded && !pipeline.passes.iter().any(names_it) {
            pipeline.passes.insert(0, RECORDED.to_owned());
        }
        Ok(pipeline)
    }

    fn target(&self) -> Result<Target, Failure> {
        let as_llvm = || habits::target(self.mcpu.as_deref(), self.mattr.as_deref());
        self.target.map_or_else(as_llvm, Ok).map_err(Failure::usage)
    }

    fn plan(&self, files: &[SourceFile]) -> Result<Plan, Failure> {
        let pipeline = self.pipeline(files)?;
        for note in &pipeline.notes {
            eprintln!("note: {note}");
        }
        for name in files.iter().filter_map(SourceFile::pass_name) {
            if !pipeline.passes.iter().any(|pass| pass == name) {
                eprintln!("note: the pass {name} does not run, since -passes does not name it");
            }
        }
        let mut plan = Plan::of_passes(pipeline.passes);
        plan.target = self.target()?;
        plan.verify_each = self.verify_each;
        plan.step_limit = self
            .opt_bisect_limit
            .and_then(|limit| limit.try_into().ok());
        let settings = self
            .pass_option
            .iter()
            .filter_map(|setting| setting.split_once('='));
        plan.options = settings
            .map(|(name, value)| (name.to_owned(), value.to_owned()))
            .collect();
        for name in plan.unused_options() {
            eprintln!(
                "note: -{name} has no effect, since no pass of this pipeline has that option"
            );
        }
        if self.target.is_some() && (self.mcpu.is_some() || self.mattr.is_some()) {
            eprintln!("note: -mcpu and -mattr have no effect beside --target");
        }
        // A file that is not there is for the pass to complain of.
        for name in plan
            .files_read()
            .into_iter()
            .filter(|name| Path::new(name).exists())
        {
            let content = files::read(Path::new(&name))?;
            plan.data_files.insert(name, Bytes(content));
        }
        Ok(plan)
    }

    /// The input and the plan, for `reduce`, which runs the passes itself and reports on no one run.
    pub fn recipe(&self) -> Result<Recipe, Failure> {
        let mut recipe = Recipe::default();
        recipe.files = self.read()?;
        self.externals.allow();
        recipe.plan = self.plan(&recipe.files)?;
        recipe.plan.input = self.check.input(ProgramInput::default())?;
        let reports = self.explain || self.stats || self.time_passes || self.trace.is_some();
        if reports || self.dumps.query(&recipe.files)?.is_some() {
            eprintln!(
                "note: options that report on the passes have no effect here; give them to `passwalk opt`"
            );
        }
        Ok(recipe)
    }

    /// The failure that the options ask to look for.
    pub fn failure(&self) -> Option<reduce::Failure> {
        let audit = reduce::Failure::Audit {
            rollback: 0,
            sabotage: None,
        };
        let proof = self.prove.then_some(reduce::Failure::Proof { pass: 0 });
        let check = self.check.check.then_some(reduce::Failure::Check);
        self.audit.then_some(audit).or(proof).or(check)
    }

    fn run_passes(&self, playground: &mut Playground) -> Result<(), playground::Diagnostic> {
        /// A run that is over sooner than this needs no progress bar.
        const PATIENCE: Duration = Duration::from_millis(700);
        let style =
            ProgressStyle::with_template("{bar:30} {msg}").expect("the template is well formed");
        let bar = ProgressBar::new(100).with_style(style);
        let mut times: Vec<(String, Duration)> = Vec::new();
        let began = Instant::now();
        let result = loop {
            let before = Instant::now();
            match playground.advance() {
                Progress::Running { pass, percent } => {
                    if began.elapsed() > PATIENCE && bar.position() != u64::from(percent) {
                        bar.set_message(pass.clone());
                        bar.set_position(percent.into());
                    }
                    match times.last_mut() {
                        Some((last, time)) if *last == pass => *time += before.elapsed(),
                        _ => times.push((pass, before.elapsed())),
                    }
                }
                Progress::Failed(error) => break Err(error),
                _ => break Ok(()),
            }
        };
        bar.finish_and_clear();
        for (pass, time) in times.iter().filter(|_| self.time_passes) {
            eprintln!("{:9.1} ms  {pass}", time.as_secs_f64() * 1000.0);
        }
        result
    }

    fn report_steps(&self, snapshot: Snapshot) -> Result<(), Failure> {
        let proof_of = |step: &StepReport| {
            let is_asked = self.prove && step.depth == 0;
            is_asked.then(|| proofs::of_step(snapshot, step.point))?
        };
        if self.explain {
            let explained = |step: StepReport| explanation(&step, proof_of(&step));
            eprint!(
                "{}",
                String::from_iter(reports::of_steps(snapshot).map(explained))
            );
        }
        if let Some(path) = &self.trace {
            let mut lines = format!(
                "{}\n",
                serde_json::json!({ "format": "passwalk-trace", "version": TRACE_VERSION })
            );
            for mut step in reports::of_steps(snapshot) {
                step.proof = proof_of(&step).map(|it| it.verdict);
                lines += &serde_json::to_string(&step).expect("a report is plain data");
                lines.push('\n');
            }
            files::write(Some(path), lines.as_bytes())?;
        }
        Ok(())
    }

    fn report_passes(&self, passes: &[playground::PassReport]) -> Result<(), Failure> {
        for report in passes {
            for (name, content) in &report.files {
                files::write(Some(Path::new(name)), &content.0)?;
            }
            if self.stats {
                let (pass, before, after) = (&report.pass, report.size_before, report.size_after);
                eprintln!(
                    "{pass}: {before} -> {after} instructions, {} changes",
                    report.changes
                );
                for (counter, count) in &report.counters {
                    eprintln!("{count:9} {pass} - {counter}");
                }
            }
        }
        Ok(())
    }
}

/// A step as `--explain` prints it.
fn explanation(step: &StepReport, proof: Option<proofs::Proof>) -> String {
    let mut line = match step.depth {
        0 => format!("{}. {} ", step.number, step.pass),
        depth => "    ".repeat(depth as usize),
    };
    if let Some(function) = step.function.as_ref().filter(|_| step.depth == 0) {
        let _ = write!(line, "{function} ");
    }
    if step.outcome != Outcome::Kept {
        let _ = write!(line, "({}) ", step.outcome);
    }
    let proof = proof.map(|it| format!("    {}: {}\n", it.verdict, it.reason));
    format!(
        "{line}{}: {}\n{}",
        step.title,
        step.why,
        proof.unwrap_or_default()
    )
}
