//! Starting a new branch at a step. A fork only writes a new plan: the pass is then run again
//! from its start, and is given other answers.

use serde::{Deserialize, Serialize};

use super::recipe::{Action, Branch, PassRun, Plan};
use super::{HandEdit, History, Point, Run};
use crate::trace::{Choice, Outcome, StepKey};

/// A way to start a new branch at the cursor's top-level step.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[non_exhaustive]
pub enum Fork {
    /// Keeps what has happened up to here, and drops the rest.
    RollBack,
    /// Refuses the step, and carries on.
    Veto,
    /// Keeps a reverted step, or allows a vetoed one again, and carries on.
    Force,
}

impl History {
    /// The plan with the new branch as its current one, and the point on it that matches `point`.
    pub fn fork(&self, point: Point, fork: Fork) -> Result<(Plan, Point), &'static str> {
        let point = self.whole_step(point);
        let (verb, actions) = match fork {
            Fork::RollBack => ("rolled back to", self.actions_up_to(point)),
            Fork::Veto => ("veto:", self.answering_otherwise(point, veto)?),
            Fork::Force => ("force:", self.answering_otherwise(point, force)?),
        };
        if actions == self.actions() {
            return Err("nothing has happened after this point, so there is nothing to roll back");
        }
        Ok((
            self.plan_with_branch(format!("{verb} {}", self.describe(point)), &actions),
            point,
        ))
    }

    /// The plan with an edit made at `point`, and the point just after that edit. At the end of a
    /// branch the edit is added to it. Anywhere else it starts a new one.
    pub fn edit(&mut self, point: Point, edit: HandEdit) -> Result<(Plan, Point), String> {
        let whole = self.whole_step(point);
        let position = self.stretch(point).1;
        if position != self.stretch(whole).1 {
            return Err("this is the middle of a step; go to its end first".to_owned());
        }
        self.seek(position);
        let edit = self.relocated(&edit)?;
        edit.prepare(self.module(), self.recorder().cursor.checkpoints().len())?;
        let mut actions = self.actions_up_to(whole);
        let (is_at_end, after) = (
            actions == self.actions(),
            Point::at_step(actions.len() as u32, 0),
        );
        actions.push(Action::Edit(self.anchored(edit)));
        let mut plan = self.plan.clone();
        match plan.branches.get_mut(plan.current) {
            Some(branch) if is_at_end => branch.actions.extend(actions.pop()),
            _ => {
                plan = self
                    .plan_with_branch(format!("edited after {}", self.describe(whole)), &actions)
            }
        }
        Ok((plan, after))
    }

    /// The forks that would give another branch than this one.
    pub fn possible_forks(&self, point: Point) -> Vec<Fork> {
        let point = self.whole_step(point);
        let passes_done = point.pass.map_or(0, |pass| pass as usize + 1);
        let has_future = passes_done < self.actions().len() || self.pass_goes_on_after(point);
        let answer =
            self.step(point)
                .filter(|step| step.asked)
                .and_then(|step| match step.outcome {
                    Outcome::Kept => Some(Fork::Veto),
                    Outcome::Reverted | Outcome::Vetoed => Some(Fork::Force),
                    Outcome::Missed => None,
                });
        has_future
            .then_some(Fork::RollBack)
            .into_iter()
            .chain(answer)
            .collect()
    }

    fn pass_goes_on_after(&self, point: Point) -> bool {
        let later = |(pass, step): (u32, u32)| &self.run(pass).log.steps[step as usize + 1..];
        point
            .pass
            .zip(point.step)
            .is_some_and(|at| later(at).iter().any(|step| step.asked))
    }

    /// The top-level step that holds the point.
    pub fn whole_step(&self, point: Point) -> Point {
        match (point.pass, point.step) {
            (Some(pass), Some(step)) => Point::at_step(pass, self.run(pass).top_level_of(step)),
            _ => point,
        }
    }

    pub fn describe(&self, point: Point) -> String {
        match (point.pass.map(|pass| self.run(pass)), self.step(point)) {
            (None, _) => "the input".to_owned(),
            (Some(run), None) => run.action.title(),
            (Some(run), Some(step)) => run.log.title(self.module(), step),
        }
    }

    /// The key of the last step at or before the point that its pass asked about, and its index.
    pub fn key_at_or_before(&self, point: Point) -> Option<(u32, StepKey)> {
        let (pass, step) = point.pass.zip(point.step)?;
        self.run(pass)
            .log
            .keys(self.module().pool())
            .take_while(|&(index, _)| index <= step)
            .last()
    }

    /// The actions that lead exactly to a top-level point.
    fn actions_up_to(&self, point: Point) -> Vec<Action> {
        let Some(pass) = point.pass else {
            return Vec::new();
        };
        let mut actions = self.actions()[..=pass as usize].to_vec();
        if self.pass_goes_on_after(point) {
            match (actions.pop(), self.key_at_or_before(point)) {
                (Some(Action::Pass(mut asked)), Some((last, _))) => {
                    let run = self.run(pass);
                    asked.retain_choices(|choice, key| {
                        run.step_met_by(choice, key)
                            .is_some_and(|step| step <= last)
                    });
                    asked.stop_after = Some(self.anchored_key(run, last));
                    actions.push(Action::Pass(asked));
                }
                _ => { /* The pass had done nothing yet. */ }
            }
        }
        actions
    }

    /// The same actions, but for the answer that the step at `point` gets.
    fn answering_otherwise(
        &self,
        point: Point,
        answer: Answer,
    ) -> Result<Vec<Action>, &'static str> {
        let (pass, step) = point
            .pass
            .zip(self.step(point))
            .ok_or("go to a step first")?;
        let mut actions = self.actions().to_vec();
        match (&mut actions[pass as usize], point.step) {
            _ if step.outcome == Outcome::Missed => {
                return Err("a missed step is not legal, so there is no choice to make");
            }
            (Action::Pass(asked), Some(index)) if step.asked => {
                answer(self, asked, self.run(pass), index)?
            }
            _ => {
                return Err(
                    "this step cannot be refused; take its pass out of the pipeline instead",
                );
            }
        }
        Ok(actions)
    }

    /// A branch with these actions may be there already.
    fn plan_with_branch(&self, label: String, actions: &[Action]) -> Plan {
        let mut plan = self.plan.clone();
        plan.current = self
            .branches
            .iter()
            .position(|branch| branch == actions)
            .unwrap_or_else(|| {
                plan.branches.push(Branch {
                    label,
                    actions: self.with_pipelines_named(actions),
                });
                plan.branches.len() - 1
            });
        plan
    }

    /// Gives their names back to those of the current branch's pipelines that are still whole.
    fn with_pipelines_named(&self, mut spelled: &[Action]) -> Vec<Action> {
        let mut named = Vec::new();
        for (action, passes) in self.written_actions() {
            let (these, rest) = spelled.split_at(passes.len().min(spelled.len()));
            if these == passes {
                named.push(action.clone());
            } else if let Some(pipeline) = self.invocation(action)
                && pipeline.pass.members().is_some()
            {
                // A dump has too many passes to list, so its beginning keeps its name too.
                let shared = these
                    .iter()
                    .zip(&passes)
                    .take_while(|(a, b)| a == b)
                    .count();
                let name = pipeline.pass.about().name;
                named.push(Action::pass(format!("{name}<{shared}>")));
                named.extend_from_slice(&these[shared..]);
            } else {
                named.extend_from_slice(these);
            }
            spelled = rest;
        }
        [&named, spelled].concat()
    }

    /// Each other branch, with the place of the first action in which it differs from this one.
    pub fn partings(&self) -> impl Iterator<Item = (usize, u32)> {
        let shared = |other: &[Action]| {
            other
                .iter()
                .zip(self.actions())
                .take_while(|(a, b)| a == b)
                .count() as u32
        };
        let others = self
            .branches
            .iter()
            .enumerate()
            .filter(|&(index, _)| index != self.plan.current);
        others.map(move |(index, other)| (index, shared(other)))
    }
}

/// Changes what is asked of a pass, for one step of its run.
type Answer = fn(&History, &mut PassRun, &Run, u32) -> Result<(), &'static str>;

fn veto(history: &History, asked: &mut PassRun, run: &Run, step: u32) -> Result<(), &'static str> {
    if run.step(step).outcome != Outcome::Kept {
        return Err("this step changed nothing, so there is nothing to veto");
    }
    withdraw(asked, run, Choice::Force, step);
    // To veto a step that was forced is to let its cost decide again.
    if !run.step(step).forced {
        asked.vetoes.push(history.anchored_key(run, step));
    }
    Ok(())
}

fn force(history: &History, asked: &mut PassRun, run: &Run, step: u32) -> Result<(), &'static str> {
    match run.step(step).outcome {
        Outcome::Vetoed => withdraw(asked, run, Choice::Veto, step),
        Outcome::Reverted => asked.forces.push(history.anchored_key(run, step)),
        _ => return Err("only a step that was reverted or vetoed can be forced"),
    }
    Ok(())
}

fn withdraw(asked: &mut PassRun, run: &Run, unwanted: Choice, step: u32) {
    asked.retain_choices(|choice, key| {
        choice != unwanted || run.step_met_by(choice, key) != Some(step)
    });
}
