//! What a test requires of a result that behaves as it should.

use super::filecheck::Script;
use super::sets::{self, Sets};
use super::trial::Trial;
use crate::exec::Run;
use crate::ir::Block;
use crate::machine::Traffic;
use crate::passes::profile::run::counts;
use crate::playground::lesson::{Fault, Requirement, Subject, Test, pass_names};
use crate::playground::proofs::{self, Proof, Verdict};
use crate::playground::{Snapshot, machine, reports};

pub struct Evidence<'a> {
    pub trial: &'a Trial<'a>,
    /// At the end of the branch.
    pub snapshot: Snapshot<'a>,
    /// By each of the test's runs.
    pub executed: Vec<u64>,
}

/// What was measured, if anything was, or else why the requirement is not met.
type Finding = Result<Option<String>, String>;

/// Finds the requirements that could never be judged.
pub fn check(trial: &Trial) -> Result<(), Fault> {
    for (line, requirement) in &trial.test.requirements {
        match requirement {
            Requirement::Lines(_, lines) => drop(Script::new(lines)?),
            Requirement::SetsOf { analysis, labels } => {
                drop(reference(trial, *line, analysis, labels)?)
            }
            _ => {}
        }
    }
    Ok(())
}

/// The sets that the student's analysis should show. They are those of the IR that it is given, so
/// changing that IR gains nothing.
fn reference(trial: &Trial, line: u32, analysis: &str, labels: &[String]) -> Result<Sets, Fault> {
    let files = trial.task.files().iter();
    let written = Vec::from_iter(files.filter_map(|name| trial.lesson.file(name)?.pass_name()));
    let all = pass_names(&trial.test.passes);
    let mut passes = Vec::from_iter(all.clone().take_while(|name| !written.contains(name)));
    match analysis {
        "solution" => passes = all.collect(),
        _ if sets::is_built_in(analysis) => {}
        _ => passes.push(analysis),
    }
    let sets = super::trial::run_to_end(&trial.reference(&passes));
    let sets = sets.and_then(|mut playground| sets::of(playground.snapshot(), analysis));
    let sets = sets.and_then(|sets| sets::with_labels(sets, labels));
    sets.map_err(|cause| Fault::new(line, cause))
}

impl Evidence<'_> {
    /// What was measured, or the first requirement that is not met.
    pub fn judge(&self, test: &Test) -> Result<Result<String, String>, Fault> {
        let mut measures = Vec::new();
        for (line, requirement) in &test.requirements {
            match self.find(*line, requirement)? {
                Ok(measure) => measures.extend(measure),
                Err(reason) => return Ok(Err(reason)),
            }
        }
        Ok(Ok(measures.join("; ")))
    }

    fn find(&self, line: u32, requirement: &Requirement) -> Result<Finding, Fault> {
        let shown = || sets::shown(self.snapshot);
        let met = |()| None;
        Ok(match requirement {
            Requirement::Size(function, most) => self.size(function.as_deref(), *most),
            Requirement::Executed(most) => {
                let executed = self.executed.iter().copied().max().unwrap_or_default();
                within("it runs", executed, *most)
            }
            Requirement::Spills(most) => {
                self.traffic("spills and reloads", Traffic::to_memory, *most)
            }
            Requirement::Moves(most) => self.traffic("moves", |it| it.copies, *most),
            Requirement::Lines(subject, lines) => {
                Script::new(lines)?.check(&self.text(subject)).map(met)
            }
            Requirement::SetsOf { analysis, labels } => {
                sets::compare(&reference(self.trial, line, analysis, labels)?, &shown()).map(met)
            }
            Requirement::Set(name, members) => {
                sets::compare(&vec![(name.clone(), members.clone())], &shown()).map(met)
            }
            Requirement::Counts { with_edges } => self.counts(*with_edges).map(met),
            Requirement::Proof { of_each_step } => self.proof(*of_each_step),
        })
    }

    fn traffic(&self, what: &str, measure: fn(Traffic) -> f64, most: u64) -> Finding {
        let traffic = machine::traffic_at_cursor(self.snapshot);
        let found = measure(traffic.ok_or("not every function has been given its registers")?);
        match found.round() as u64 {
            found if found <= most => {
                Ok(Some(format!("its {what} weigh {found}, of at most {most}")))
            }
            found => Err(format!("its {what} weigh {found}, and the most is {most}")),
        }
    }

    fn proof(&self, of_each_step: bool) -> Finding {
        let require = |subject: String, proof: Proof| match proof.verdict {
            Verdict::Proved => Ok(()),
            verdict => Err(format!(
                "{subject} is not proved ({verdict}): {}",
                proof.reason
            )),
        };
        if !of_each_step {
            require("the result".to_owned(), proofs::of_result(self.snapshot))?;
            return Ok(Some("the result is proved".to_owned()));
        }
        for step in proofs::steps(self.snapshot) {
            let subject = format!("step {}", self.snapshot.history.step_number(step));
            proofs::of_step(self.snapshot, step).map_or(Ok(()), |it| require(subject, it))?;
        }
        Ok(Some("every step is proved".to_owned()))
    }

    fn size(&self, function: Option<&str>, most: u64) -> Finding {
        let module = self.snapshot.module();
        let Some(name) = function else {
            return within("it has", module.size().into(), most);
        };
        let global = module
            .function_named(name)
            .ok_or(format!("{name} is gone"))?;
        within(
            &format!("{name} has"),
            module.function(global).size().into(),
            most,
        )
    }

    fn text(&self, subject: &Subject) -> String {
        match subject {
            Subject::Ir => self.snapshot.text(),
            Subject::Printed => {
                let passes = reports::of_passes(self.snapshot).into_iter();
                passes.map(|pass| pass.output).collect()
            }
        }
    }

    fn counts(&self, with_edges: bool) -> Result<(), String> {
        let (state, module) = (self.snapshot.state(), self.snapshot.module());
        let loaded = state.profiles.fullest().ok_or("no counts are loaded")?;
        let mut run = Run::new(module.clone(), &self.snapshot.plan().input);
        run.finish();
        for (global, function) in module.functions() {
            let (right, found) = (counts(&run, global), loaded.of(module, global));
            let place =
                |block: Block| format!("{} in {}", function.spell(block), module.spell(global));
            for block in function.blocks() {
                let times = right.block_count(block).unwrap_or_default();
                match found.and_then(|it| it.block_count(block)) {
                    Some(count) if count == times => {}
                    Some(count) => {
                        return Err(format!(
                            "{} has the count {count}, and ran {times} times",
                            place(block)
                        ));
                    }
                    None => return Err(format!("{} has no count", place(block))),
                }
                for (slot, target) in function
                    .successors(block)
                    .enumerate()
                    .filter(|_| with_edges)
                {
                    let times = right.edge_count(block, slot).unwrap_or_default();
                    let edge = format!(
                        "the edge from {} to {}",
                        function.spell(block),
                        place(target)
                    );
                    match found.and_then(|it| it.edge_count(block, slot)) {
                        Some(count) if count == times => {}
                        Some(count) => {
                            return Err(format!(
                                "{edge} has the count {count}, and was taken {times} times"
                            ));
                        }
                        None => return Err(format!("{edge} has no count")),
                    }
                }
            }
        }
        Ok(())
    }
}

fn within(subject: &str, instructions: u64, most: u64) -> Finding {
    match instructions <= most {
        true => Ok(Some(format!(
            "{subject} {instructions} instructions, of at most {most}"
        ))),
        false => Err(format!(
            "{subject} {instructions} instructions, and the most is {most}"
        )),
    }
}
