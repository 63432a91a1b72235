//! The failures that a reduction can keep, and what makes one the same as another.

use std::fmt;
use std::rc::Rc;

use serde::{Deserialize, Serialize};

use crate::history::audit::{self, Facet, Fate, Replay, Rollback, Sabotage};
use crate::history::check::{Unfinished, first_suspect};
use crate::history::explain::ChangeKind;
use crate::history::{History, Point};
use crate::ir::verify;
use crate::journal::Entry;
use crate::playground::check;
use crate::playground::proofs::{self, Verdict};
use crate::playground::{Action, Diagnostic, ProgramInput, Snapshot};

/// How many instructions the interpreter runs before the reduction returns to its caller.
pub const SLICE: u64 = 1 << 21;

/// What must stay while the program shrinks.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[non_exhaustive]
pub enum Failure {
    /// The same pass is the first to change the behaviour, of a program with no new undefined behaviour.
    Check,
    /// The audit of a rollback by the same pass finds a difference in the same facet.
    Audit {
        /// The first of the branch's rollbacks to look at.
        rollback: u32,
        sabotage: Option<Sabotage>,
    },
    /// The prover finds a step of the same pass wrong, by the same rule.
    Proof {
        /// The first of the branch's passes to look at.
        pass: u32,
    },
    /// The same pass stops with the same error, or leaves IR that is invalid in the same way.
    Error,
    /// The caller's own test holds.
    #[serde(skip)]
    Test(Test),
}

/// It gets the program as IR and the names of the passes, which have not been run on it.
#[derive(Clone)]
pub struct Test(Rc<TestFunction>);

type TestFunction = dyn Fn(&str, &[String]) -> bool;

impl Test {
    pub fn new(holds: impl Fn(&str, &[String]) -> bool + 'static) -> Self {
        Self(Rc::new(holds))
    }
}

impl PartialEq for Test {
    fn eq(&self, other: &Self) -> bool {
        Rc::ptr_eq(&self.0, &other.0)
    }
}

impl Eq for Test {}

impl fmt::Debug for Test {
    fn fmt(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        formatter.write_str("Test")
    }
}

/// Two failures of one kind are the same if these are equal.
#[derive(Clone, Default, PartialEq, Eq)]
pub struct Symptom {
    /// Empty if no pass is to blame.
    pub pass: String,
    detail: String,
}

/// A failure, as it shows in one history.
#[derive(Clone)]
pub struct Finding {
    pub failure: Failure,
    pub symptom: Symptom,
    pub summary: String,
    pub point: Point,
    /// How many actions come before the first one that has a part in it.
    pub innocent: usize,
    /// How many instructions the input runs, if the failure is one of running it.
    pub executed: Option<u64>,
    pub has_undefined_behaviour: bool,
}

pub enum Search {
    Unfinished,
    Found(Box<Finding>),
    /// With the reason.
    Absent(String),
}

/// What a search looks at.
#[derive(Clone, Copy)]
pub struct Scene<'a> {
    /// Its passes have run, unless the failure is a [`Failure::Test`].
    pub snapshot: Snapshot<'a>,
    /// Why they stopped short, if they did.
    pub error: Option<&'a Diagnostic>,
    pub input: &'a ProgramInput,
    /// The failure as it was before the cut.
    pub known: Option<&'a Symptom>,
}

impl Failure {
    pub(super) fn search(&self, scene: Scene) -> Search {
        let found = match self {
            Self::Check => return in_check(scene),
            &Self::Audit { rollback, sabotage } => in_audit(scene, rollback, sabotage),
            &Self::Proof { pass } => in_proofs(scene, pass),
            Self::Error => in_error(scene),
            Self::Test(test) => in_test(scene, test),
        };
        found.map_or_else(
            |why| Search::Absent(why.to_owned()),
            |it| Search::Found(it.into()),
        )
    }
}

impl Finding {
    /// One that blames the pass at `point`.
    fn new(failure: Failure, history: &History, point: Point, summary: String) -> Self {
        let pass = point.pass.map(|pass| history.run(pass).action.title());
        Self {
            failure,
            symptom: Symptom {
                pass: pass.unwrap_or_default(),
                detail: String::new(),
            },
            summary,
            point,
            innocent: point.pass.unwrap_or(0) as usize,
            executed: None,
            has_undefined_behaviour: false,
        }
    }
}

fn in_check(scene: Scene) -> Search {
    let (history, mut observer) = (
        scene.snapshot.history,
        scene.snapshot.memo.observer.borrow_mut(),
    );
    let search = first_suspect(&mut observer.session_on(history, scene.input, SLICE));
    drop(observer);
    let suspect = match search {
        Err(Unfinished) => return Search::Unfinished,
        Ok(Some(suspect)) => suspect,
        Ok(None) => {
            let report = check::advance_on(scene.snapshot, scene.input, 0);
            return Search::Absent(format!("the check blames no pass: {}", report.summary));
        }
    };
    let summary = format!(
        "{} changes the behaviour",
        history.run(suspect.pass).action.title()
    );
    Search::Found(Box::new(Finding {
        executed: Some(suspect.executed),
        has_undefined_behaviour: suspect.is_excused,
        ..Finding::new(
            Failure::Check,
            history,
            Point::at_pass(suspect.pass),
            summary,
        )
    }))
}

fn in_audit(
    scene: Scene,
    chosen: u32,
    sabotage: Option<Sabotage>,
) -> Result<Finding, &'static str> {
    let history = scene.snapshot.history;
    // After a cut the rollback may have another number, so all of that pass's are looked at.
    let is_meant = |&(rollback, number): &(Rollback, u32)| match scene.known {
        Some(known) => (history.point_of(rollback.end).pass)
            .is_some_and(|pass| history.run(pass).action.title() == known.pass),
        None => number >= chosen,
    };
    let finding = |(rollback, number): (Rollback, u32)| {
        let replay = generalized(history, rollback, sabotage);
        let mut facets = replay.differences.iter().map(|it| it.facet);
        let facet = match scene.known {
            Some(known) => facets.find(|facet| facet.to_string() == known.detail)?,
            // These two differ with nearly every fault, and so say least about this one.
            None => facets.min_by_key(|facet| matches!(facet, Facet::Text | Facet::Handles))?,
        };
        let failure = Failure::Audit {
            rollback: number,
            sabotage: replay.sabotage,
        };
        let summary = format!("the rollback is not exact in its {facet}");
        let mut finding = Finding::new(failure, history, history.point_of(rollback.end), summary);
        finding.symptom.detail = facet.to_string();
        finding.innocent = history.point_of(rollback.save).pass.unwrap_or(0) as usize;
        Some(finding)
    };
    let mut rollbacks = history.rollbacks().zip(0..).filter(is_meant);
    rollbacks
        .find_map(finding)
        .ok_or("the audit finds no difference")
}

/// "The seventh change" would be another change after each cut, so its whole kind is forgotten.
fn generalized(history: &History, rollback: Rollback, sabotage: Option<Sabotage>) -> Replay {
    let replay = audit::replay(history.recorder(), rollback, sabotage);
    let forgotten = replay
        .undos
        .iter()
        .find(|undo| undo.fate == Fate::Untracked);
    if let (Some(Sabotage::OneChange(_)), Some(forgotten)) = (sabotage, forgotten)
        && let Entry::Change { forward, .. } = history.journal().entry(forgotten.made)
        && !replay.differences.is_empty()
    {
        let kind = Sabotage::Kind(ChangeKind::of(forward));
        return audit::replay(history.recorder(), rollback, Some(kind));
    }
    replay
}

fn in_proofs(scene: Scene, chosen: u32) -> Result<Finding, &'static str> {
    let history = scene.snapshot.history;
    let finding = |point: Point| {
        let (pass, rule) = (point.pass?, history.step(point)?.rule.name().to_owned());
        let title = history.run(pass).action.title();
        let is_meant = match scene.known {
            Some(known) => known.pass == title && known.detail == rule,
            None => pass >= chosen,
        };
        let proof = is_meant.then(|| proofs::of_step(scene.snapshot, point))??;
        (proof.verdict == Verdict::Wrong).then(|| {
            let summary = format!("{title} is wrong: {}", proof.reason);
            let mut finding = Finding::new(Failure::Proof { pass }, history, point, summary);
            finding.symptom.detail = rule;
            finding
        })
    };
    let mut steps = proofs::steps(scene.snapshot).into_iter();
    steps
        .find_map(finding)
        .ok_or("the prover finds no wrong step")
}

fn in_error(
    Scene {
        snapshot, error, ..
    }: Scene,
) -> Result<Finding, &'static str> {
    let (history, error) = (
        snapshot.history,
        error.ok_or("the passes run to their end")?,
    );
    let is_at_fault = |run: &crate::history::Run| {
        run.failure.is_some() || !verify::module(&snapshot.state_at(run.end).module).is_empty()
    };
    let blamed = history.runs().position(is_at_fault);
    let point = blamed.map_or(Point::default(), |pass| Point::at_pass(pass as u32));
    let mut finding = Finding::new(Failure::Error, history, point, error.message.clone());
    finding.symptom.detail = plain_words(&error.message);
    Ok(finding)
}

/// A message's first line without its names, numbers and quoted code, which cuts may change.
fn plain_words(message: &str) -> String {
    let line = message.lines().next().unwrap_or_default();
    let words = line.split('`').step_by(2).flat_map(str::split_whitespace);
    let is_plain =
        |word: &&str| !word.contains(|it: char| it.is_ascii_digit() || "%@/".contains(it));
    Vec::from_iter(words.filter(is_plain)).join(" ")
}

fn in_test(Scene { snapshot, .. }: Scene, test: &Test) -> Result<Finding, &'static str> {
    let passes = Vec::from_iter(snapshot.history.actions().iter().map(Action::title));
    if !(test.0)(&snapshot.text(), &passes) {
        return Err("the test does not succeed on the program as it is");
    }
    let (failure, summary) = (Failure::Test(test.clone()), "the test succeeds".to_owned());
    Ok(Finding::new(
        failure,
        snapshot.history,
        Point::default(),
        summary,
    ))
}
