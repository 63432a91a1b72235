//! A stage proposes the cuts of one kind, and is told of each whether the failure stayed.

use super::chunks::Chunks;
use super::cuts::{self, Cut};
use super::plan_cuts::{self, PlanCut};
use super::trial::Case;
use super::{Failure, with_program};
use crate::ir::Module;
use crate::playground::{Plan, Recipe};
use crate::text;
use crate::trace::{Permissions, Rule, State, Step, Workbench};

/// The stages that come before those of [`cuts::KINDS`].
const STAGES_OF_PLAN: usize = 3;

pub const COUNT: usize = STAGES_OF_PLAN + cuts::KINDS.len();

/// Text does not hold all of a state, so the IR just before the pass to blame may not fail. The IR
/// before this many passes is tried, and then the input.
const MOST_HEAD_STARTS: usize = 8;

const FILE_NAME: &str = "reduced.ll";

static CUT: Rule = Rule {
    name: "cut",
    facts: "",
    title: "cut",
    why: "The cut is made inside a checkpoint, and is rolled back if the failure goes away.",
};

pub enum Stage {
    /// Lets the IR after the first few passes be the program. These counts are left, the largest last.
    HeadStart(Vec<usize>),
    Plan {
        whole: Box<Plan>,
        made: Vec<PlanCut>,
        chunks: Chunks<PlanCut>,
    },
    Program {
        workbench: Box<Workbench>,
        chunks: Chunks<Cut>,
    },
}

pub enum Proposal {
    Try(Box<Recipe>),
    NoChange,
    Exhausted,
}

impl Stage {
    /// The stage with this number, and its name.
    pub fn begin(number: usize, best: &Case) -> (&'static str, Self) {
        let plan = &best.recipe.plan;
        let of_plan = |cuts| Self::Plan {
            whole: Box::new(plan.clone()),
            made: Vec::new(),
            chunks: Chunks::new(cuts),
        };
        match number {
            0 => {
                let most = best.finding.innocent;
                let counts = (0..=most).filter(|&it| it == 0 || most - it < MOST_HEAD_STARTS);
                ("early passes", Self::HeadStart(counts.collect()))
            }
            1 => ("passes", of_plan(plan_cuts::of_passes(plan))),
            // A test from outside is not told of these, so it cannot say whether they matter.
            2 if matches!(best.finding.failure, Failure::Test(_)) => ("input", of_plan(Vec::new())),
            2 => ("input", of_plan(plan_cuts::of_settings(plan))),
            _ => {
                let (name, list) = cuts::KINDS[number - STAGES_OF_PLAN];
                let module = best.module_before(0);
                let mut cuts = list(&module);
                if best.finding.executed.is_some() {
                    let entry = plan.input.function.as_deref().unwrap_or("main");
                    cuts::spare(&mut cuts, &module, entry);
                }
                let workbench = Box::new(Workbench::new(State::new(module)));
                (
                    name,
                    Self::Program {
                        workbench,
                        chunks: Chunks::new(cuts),
                    },
                )
            }
        }
    }

    /// Unless the stage is exhausted, [`Self::settle`] must follow.
    pub fn propose(&mut self, best: &Case) -> Proposal {
        let proposal = |plan: Plan, module: &Module| {
            let recipe = with_program(&best.recipe.files, plan, FILE_NAME, text::print(module));
            Proposal::Try(Box::new(recipe))
        };
        let mut plan = best.recipe.plan.clone();
        match self {
            Self::HeadStart(counts) => counts.last().map_or(Proposal::Exhausted, |&count| {
                let actions = &mut plan.branches[0].actions;
                // The check has not looked beyond the pass that it blames.
                if best.finding.failure == Failure::Check && count == best.finding.innocent {
                    actions.truncate(count + 1);
                }
                actions.drain(..count);
                proposal(plan, &best.module_before(count))
            }),
            Self::Plan {
                whole,
                made,
                chunks,
            } => {
                let Some(chunk) = chunks.current() else {
                    return Proposal::Exhausted;
                };
                let plan = plan_cuts::apply(whole, &[made, chunk].concat());
                proposal(plan, &best.module_before(0))
            }
            Self::Program { workbench, chunks } => {
                let Some(chunk) = chunks.current() else {
                    return Proposal::Exhausted;
                };
                let is_worth_trying = edit(workbench, |step| {
                    step.save();
                    cuts::make(step, chunk)
                });
                match is_worth_trying {
                    true => proposal(plan, workbench.recorder().module()),
                    false => Proposal::NoChange,
                }
            }
        }
    }

    pub fn settle(&mut self, still_fails: bool) {
        match self {
            Self::HeadStart(counts) if still_fails => counts.clear(),
            Self::HeadStart(counts) => drop(counts.pop()),
            Self::Plan { made, chunks, .. } => {
                if still_fails {
                    made.extend_from_slice(chunks.current().unwrap_or_default());
                }
                chunks.settle(still_fails);
            }
            Self::Program { workbench, chunks } => {
                let close = if still_fails {
                    Step::accept
                } else {
                    Step::rollback
                };
                edit(workbench, close).expect("the proposal has opened a checkpoint");
                chunks.settle(still_fails);
            }
        }
    }
}

pub fn edit<T>(workbench: &mut Workbench, edit: impl FnOnce(&mut Step) -> T) -> T {
    workbench
        .recorder_mut()
        .begin_run("", Permissions::default());
    workbench.context(None).required_step(&CUT, &[], edit)
}
