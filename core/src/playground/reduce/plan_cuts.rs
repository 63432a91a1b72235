//! Cuts to the plan: its passes, and what the passes and the program are given.

use crate::playground::{Action, Bytes, Plan};

#[derive(Clone, PartialEq)]
pub enum PlanCut {
    /// By its place on the branch.
    Action(usize),
    /// An action's vetoes and forces.
    Choices(usize),
    Option(String),
    DataFile(String),
    Arguments,
    StandardInput,
    ProgramFile(String),
}

pub fn of_passes(plan: &Plan) -> Vec<PlanCut> {
    let places = 0..plan.branches[0].actions.len();
    places.rev().map(PlanCut::Action).collect()
}

pub fn of_settings(plan: &Plan) -> Vec<PlanCut> {
    let mut cuts = vec![PlanCut::Arguments, PlanCut::StandardInput];
    cuts.extend(plan.input.files.keys().cloned().map(PlanCut::ProgramFile));
    cuts.extend(plan.data_files.keys().cloned().map(PlanCut::DataFile));
    cuts.extend(plan.options.keys().cloned().map(PlanCut::Option));
    cuts.extend((0..plan.branches[0].actions.len()).map(PlanCut::Choices));
    cuts
}

/// The plan must be the one for which the cuts were listed.
pub fn apply(plan: &Plan, cuts: &[PlanCut]) -> Plan {
    let mut plan = plan.clone();
    for cut in cuts {
        match cut {
            PlanCut::Action(_) => {}
            PlanCut::Choices(place) => {
                if let Action::Pass(run) = &mut plan.branches[0].actions[*place] {
                    run.retain_choices(|_, _| false);
                }
            }
            PlanCut::Option(name) => drop(plan.options.remove(name)),
            PlanCut::DataFile(name) => drop(plan.data_files.remove(name)),
            PlanCut::Arguments => plan.input.arguments.clear(),
            PlanCut::StandardInput => plan.input.stdin = Bytes::default(),
            PlanCut::ProgramFile(name) => drop(plan.input.files.remove(name)),
        }
    }
    let actions = std::mem::take(&mut plan.branches[0].actions)
        .into_iter()
        .enumerate();
    let staying = actions.filter(|&(place, _)| !cuts.contains(&PlanCut::Action(place)));
    plan.branches[0].actions = staying.map(|(_, action)| action).collect();
    plan
}
