//! One trial: does this recipe still fail? It is read from its text, just as a link to it will be.

use super::failure::{Failure, Finding, SLICE, Scene, Search};
use crate::exec::{Ending, Run};
use crate::history::check::patience;
use crate::ir::Module;
use crate::passes::profile::run::with_fuel;
use crate::playground::{Branch, Diagnostic, Playground, ProgramInput, Progress, Recipe};

/// A cut may make the program run twice as long as before, and this many instructions more.
const SPARE_FUEL: u64 = 10_000;

/// A recipe that fails.
pub struct Case {
    /// Its plan has one branch, with named pipelines spelled out.
    pub recipe: Recipe,
    pub playground: Playground,
    pub finding: Finding,
    /// The passes stop with an error.
    stops_short: bool,
}

impl Case {
    /// The module after so many actions.
    pub fn module_before(&self, action: usize) -> Module {
        let history = &self.playground.history;
        let position = action
            .checked_sub(1)
            .map(|last| history.run(last as u32).end);
        let cursor = history.recorder().copy_at(position.unwrap_or_default());
        cursor.state().module.clone()
    }
}

pub struct Trial(Box<UnderWay>);

struct UnderWay {
    recipe: Recipe,
    playground: Playground,
    failure: Failure,
    /// The best case so far, which this one must match, and whether its passes stop short.
    model: Option<(Finding, bool)>,
    /// How many instructions the screening has run.
    executed: Option<u64>,
    phase: Phase,
    error: Option<Diagnostic>,
}

enum Phase {
    /// Most cuts make the program fault or loop, and one plain run finds that out soonest.
    Screening(Run),
    Passes,
    Search,
}

pub enum Verdict {
    Undecided(Trial),
    Fails(Box<Case>),
    /// With the reason.
    Works(String),
}

impl Trial {
    pub fn first(mut recipe: Recipe, failure: Failure) -> Result<Self, Vec<Diagnostic>> {
        let mut playground = Playground::open(&recipe.files)?;
        (playground.set_plan(recipe.plan.clone())).map_err(|error| vec![error])?;
        let only_branch = Branch {
            label: String::new(),
            actions: playground.history.actions().to_vec(),
        };
        (recipe.plan.branches, recipe.plan.current) = (vec![only_branch], 0);
        let Self(mut trial) = Self::new(recipe, playground, failure);
        if trial.failure == Failure::Check {
            trial.begin_screening(with_fuel(&trial.recipe.plan.input).fuel);
        }
        Ok(Self(trial))
    }

    /// `None` if the cut has taken the pass to blame, or has left IR that is not valid.
    pub fn against(best: &Case, recipe: Recipe) -> Option<Self> {
        let (blamed, actions) = (&best.finding.symptom.pass, &recipe.plan.branches[0].actions);
        if !blamed.is_empty() && actions.iter().all(|action| action.title() != *blamed) {
            return None;
        }
        let mut playground = Playground::open(&recipe.files).ok()?;
        playground.set_plan(recipe.plan.clone()).ok()?;
        let Self(mut trial) = Self::new(recipe, playground, best.finding.failure.clone());
        trial.model = Some((best.finding.clone(), best.stops_short));
        if let Some(executed) = best.finding.executed {
            trial.begin_screening(Some(2 * executed + SPARE_FUEL));
        }
        Some(Self(trial))
    }

    fn new(recipe: Recipe, playground: Playground, failure: Failure) -> Self {
        Self(Box::new(UnderWay {
            phase: match failure {
                Failure::Test(_) => Phase::Search,
                _ => Phase::Passes,
            },
            executed: None,
            recipe,
            playground,
            failure,
            model: None,
            error: None,
        }))
    }

    pub fn advance(self) -> Verdict {
        let Self(mut trial) = self;
        match &mut trial.phase {
            Phase::Screening(run) => match run.resume(SLICE) {
                None => {}
                Some(Ending::Exited(_) | Ending::Returned(_)) => {
                    trial.executed = Some(run.instructions());
                    trial.phase = Phase::Passes;
                }
                // The check can say what is wrong with the user's own program.
                Some(_) if trial.model.is_none() => trial.phase = Phase::Passes,
                Some(_) => return Verdict::Works("the program does not run to its end".into()),
            },
            Phase::Passes => match trial.playground.advance() {
                Progress::Running { .. } => {}
                Progress::Finished => trial.phase = Phase::Search,
                Progress::Failed(error) => {
                    (trial.error, trial.phase) = (Some(error), Phase::Search)
                }
            },
            Phase::Search => match trial.search() {
                Search::Unfinished => {}
                Search::Absent(why) => return Verdict::Works(why),
                Search::Found(finding) => return trial.conclude(*finding),
            },
        }
        Verdict::Undecided(Self(trial))
    }
}

impl UnderWay {
    fn begin_screening(&mut self, fuel: Option<u64>) {
        let input = ProgramInput {
            fuel,
            ..self.recipe.plan.input.clone()
        };
        let module = self.playground.history.module().clone();
        self.phase = Phase::Screening(Run::new(module, &input));
    }

    fn search(&mut self) -> Search {
        // A wrong pass often makes an endless loop, which gets only the fuel that it takes to say so.
        let sizes = self.playground.history.runs().map(|run| run.size_after);
        let size = sizes.max().unwrap_or(0);
        let mut input = self.recipe.plan.input.clone();
        input.fuel = input
            .fuel
            .or(self.executed.map(|it| patience(it, size) + SPARE_FUEL));
        self.failure.search(Scene {
            snapshot: self.playground.snapshot(),
            error: self.error.as_ref(),
            input: &input,
            known: self.model.as_ref().map(|(model, _)| &model.symptom),
        })
    }

    /// The failure must be the same, and the cut must have brought no other trouble with it.
    fn conclude(self, finding: Finding) -> Verdict {
        let stops_short = self.error.is_some();
        if let Some((model, stopped_short)) = &self.model
            && (finding.symptom != model.symptom
                || (finding.has_undefined_behaviour && !model.has_undefined_behaviour)
                || (stops_short && !stopped_short))
        {
            return Verdict::Works("this is another failure".into());
        }
        Verdict::Fails(Box::new(Case {
            recipe: self.recipe,
            playground: self.playground,
            finding,
            stops_short,
        }))
    }
}
