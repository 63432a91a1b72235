//! Cuts a program and its pipeline down, for as long as a failure stays.
//!
//! A *cut* takes something away: a pass, a function, an instruction, an attribute. Cuts of one kind
//! make a *stage*, and are tried many at a time ([`chunks`]). A *trial* runs what is left, and looks
//! for the same failure. The stages repeat until none of them gains anything.
//!
//! ```
//! use passwalk_core::playground::reduce::{Failure, Reduction};
//! use passwalk_core::playground::{Plan, Recipe, SourceFile};
//!
//! let source = "int main(int n, char **v) { int z = n - 1, s = 0; while (--n) s += 6 / z; return s; }";
//! let mut recipe = Recipe::default();
//! recipe.files = vec![SourceFile::new("main.c", source)];
//! recipe.plan = Plan::of_passes(["mem2reg", "wrong-hoist-division", "dce"]);
//!
//! let mut reduction = Reduction::new(recipe, Failure::Check).unwrap();
//! while reduction.advance().unwrap() {}
//! assert_eq!(reduction.best().unwrap().passes, ["wrong-hoist-division"]);
//! ```

mod chunks;
mod cuts;
mod excerpt;
mod failure;
mod plan_cuts;
mod stage;
mod trial;

use rustc_hash::FxHashSet;
use serde::{Deserialize, Serialize};

pub use self::excerpt::{Excerpt, Landing, only_function};
pub use self::failure::{Failure, Test};
use self::stage::{Proposal, Stage};
use self::trial::{Case, Trial, Verdict};
use super::{Action, Diagnostic, Link, Move, Plan, Recipe, SourceFile, check};

/// A reduction that is under way. It does a little at a time, so it can be stopped anywhere.
pub struct Reduction {
    /// The smallest that fails so far. `None` until the first trial has found the failure.
    best: Option<Case>,
    trial: Option<Trial>,
    stage: Option<Stage>,
    /// How many stages of this round have begun.
    stages_begun: usize,
    gains_before_round: u32,
    /// A digest of each recipe that has been tried.
    tried: FxHashSet<u64>,
    tally: Tally,
}

/// How far a reduction has got.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct Tally {
    /// What is being cut: "blocks". Empty while the failure is first looked for.
    pub stage: String,
    pub trials: u32,
    /// How many of the trials have given a new best.
    pub gains: u32,
    /// At the start, and in the best so far.
    pub instructions: [u32; 2],
    pub passes: [u32; 2],
}

/// The smallest program and pipeline that fail.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct Reduced {
    /// It leads to the pass or the step that is to blame.
    pub link: Link,
    /// The input, as IR.
    pub program: String,
    pub passes: Vec<String>,
    /// The failure as it is here: the rollback, say, may have another number.
    pub failure: Failure,
    /// What goes wrong, in a line.
    pub summary: String,
}

impl Reduction {
    /// Only the plan's current branch is kept.
    pub fn new(recipe: Recipe, failure: Failure) -> Result<Self, Vec<Diagnostic>> {
        Ok(Self {
            best: None,
            trial: Some(Trial::first(recipe, failure)?),
            stage: None,
            stages_begun: 0,
            gains_before_round: 0,
            tried: FxHashSet::default(),
            tally: Tally::default(),
        })
    }

    /// Makes one cut, or does a slice of its trial. Gives whether there is more to do. The error
    /// says that there is no such failure, or that nothing can be cut from it.
    pub fn advance(&mut self) -> Result<bool, Diagnostic> {
        if let Some(trial) = self.trial.take() {
            self.judge(trial)?;
            return Ok(true);
        }
        let Some(best) = &self.best else {
            return Ok(false);
        };
        let Some(stage) = &mut self.stage else {
            return self.begin_stage();
        };
        match stage.propose(best) {
            Proposal::Try(recipe) => {
                let is_new = self.tried.insert(digest(&recipe));
                self.trial = is_new.then(|| Trial::against(best, *recipe)).flatten();
                if self.trial.is_none() {
                    stage.settle(false);
                }
            }
            Proposal::NoChange => stage.settle(false),
            Proposal::Exhausted => self.stage = None,
        }
        Ok(true)
    }

    fn judge(&mut self, trial: Trial) -> Result<(), Diagnostic> {
        let has_gained = match trial.advance() {
            Verdict::Undecided(trial) => {
                self.trial = Some(trial);
                return Ok(());
            }
            Verdict::Fails(case) => {
                self.adopt(*case);
                true
            }
            Verdict::Works(why) if self.best.is_none() => return Err(Diagnostic::error(why)),
            Verdict::Works(_) => false,
        };
        self.tally.trials += 1;
        if let Some(stage) = &mut self.stage {
            stage.settle(has_gained);
        }
        Ok(())
    }

    fn adopt(&mut self, case: Case) {
        let history = &case.playground.history;
        let (instructions, passes) = (history.input_size(), history.actions().len() as u32);
        if self.best.is_none() {
            (self.tally.instructions[0], self.tally.passes[0]) = (instructions, passes);
        }
        (self.tally.instructions[1], self.tally.passes[1]) = (instructions, passes);
        self.tally.gains += 1;
        self.best = Some(case);
    }

    fn begin_stage(&mut self) -> Result<bool, Diagnostic> {
        let best = self.best.as_ref().expect("the failure has been found");
        // The first stage turns the input into one file of IR, which all others need.
        if self.stages_begun > 0 && self.tally.gains == 1 {
            return Err(Diagnostic::error(why_nothing_can_be_cut(best)));
        }
        if self.stages_begun == stage::COUNT {
            if self.tally.gains == self.gains_before_round {
                return Ok(false);
            }
            (self.stages_begun, self.gains_before_round) = (0, self.tally.gains);
        }
        let (name, stage) = Stage::begin(self.stages_begun, best);
        name.clone_into(&mut self.tally.stage);
        self.stage = Some(stage);
        self.stages_begun += 1;
        Ok(true)
    }

    pub fn tally(&self) -> &Tally {
        &self.tally
    }

    /// The best so far, once the failure has been found.
    pub fn best(&mut self) -> Option<Reduced> {
        let case = self.best.as_mut()?;
        let (mut point, mut summary) = (case.finding.point, case.finding.summary.clone());
        // A trial finds only the pass. In a program that has become small, the step is soon found.
        if case.finding.failure == Failure::Check {
            let report = check::advance(case.playground.snapshot(), failure::SLICE);
            if let Some(step) = report.wrong_step {
                (point, summary) = (step.point, report.summary);
            }
        }
        case.playground.set_cursor(Move::To(point));
        let mut recipe = case.recipe.clone();
        case.playground.store_external_results(&mut recipe.files);
        let actions = case.playground.history.actions().iter();
        Some(Reduced {
            passes: actions.map(Action::title).collect(),
            link: Link::new(recipe, case.playground.bookmark()),
            program: crate::text::print(&case.module_before(0)),
            failure: case.finding.failure.clone(),
            summary,
        })
    }
}

fn why_nothing_can_be_cut(case: &Case) -> String {
    if !case
        .recipe
        .files
        .iter()
        .any(SourceFile::has_recorded_passes)
    {
        return "the failure goes away when the program is printed as IR and read again, so nothing can be cut".to_owned();
    }
    format!(
        "a dump holds only what its passes made of this one program, so they cannot run on a smaller one. Save the IR with `passwalk opt DUMP -passes='dump<{}>'`, and reduce that with `--external` or `--test`",
        case.finding.innocent
    )
}

fn digest(recipe: &Recipe) -> u64 {
    use std::hash::Hasher;
    let mut hasher = fnv::FnvHasher::default();
    for file in &recipe.files {
        hasher.write(file.text.as_bytes());
    }
    hasher.write(&serde_json::to_vec(&recipe.plan).expect("a plan is plain data"));
    hasher.finish()
}

/// A recipe with this IR for its program. Of `files`, it has only the passes that the plan runs.
fn with_program(files: &[SourceFile], plan: Plan, name: &str, program: String) -> Recipe {
    let actions = plan.branches.iter().flat_map(|branch| &branch.actions);
    let passes = Vec::from_iter(actions.map(Action::title));
    let is_run = |file: &&SourceFile| passes.iter().any(|pass| file.pass_name() == Some(pass));
    let own_passes = files.iter().filter(is_run).cloned();
    let files = std::iter::once(SourceFile::new(name, program)).chain(own_passes);
    Recipe {
        files: files.collect(),
        plan,
    }
}
