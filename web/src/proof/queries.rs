//! What the prover's worker is asked. It holds its own copy of the history, so a slow proof never
//! holds up a step.

use std::rc::Rc;

use passwalk_core::playground::proofs::{self, NamedProof, Rules};
use passwalk_core::playground::{Move, Pin, Plan, Playground, Point, SourceFile};
use serde::{Deserialize, Serialize};

use crate::browser;
use crate::worker::host::Host;

/// How long the worker goes on proving before it reports.
const SLICE_MS: f64 = 60.0;

crate::queries! {
    QUERIES through with_host:
    Follow => Option<Vec<Job>>, follow;
    Prove => Option<Vec<(Job, Vec<NamedProof>)>>, prove;
}

#[derive(Clone, Copy, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub enum Job {
    Step(Point),
    /// `@src` against `@tgt` in the input, or another such pair.
    Pair(usize),
    Rule {
        file: usize,
        number: usize,
    },
    /// Whether the second point refines the first.
    Between([Pin; 2]),
}

/// Runs the plan, and gives all that there is to prove, unless no files are open.
#[derive(Serialize, Deserialize)]
pub struct Follow {
    /// `None` if the worker should have them already.
    pub files: Option<Rc<[SourceFile]>>,
    pub plan: Rc<Plan>,
}

fn follow(host: &mut Host, query: Follow) -> Option<Vec<Job>> {
    if let Some(files) = &query.files {
        host.playground = Playground::open(files).ok();
        host.rules = files.iter().map(Rules::in_file).collect();
    }
    let playground = host.playground.as_mut()?;
    // The session shows what is wrong with a plan. The steps that it got to can still be proved.
    let planned = playground.set_plan(Plan::clone(&query.plan));
    let _ = planned.and_then(|()| playground.finish());
    playground.set_cursor(Move::Start);
    let snapshot = playground.snapshot();
    let pairs = (0..proofs::count_pairs(snapshot)).map(Job::Pair);
    let rules = host.rules.iter().enumerate().flat_map(|(file, rules)| {
        let count = rules.as_ref().map_or(0, Rules::count);
        (0..count).map(move |number| Job::Rule { file, number })
    });
    let steps = proofs::steps(snapshot).into_iter().map(Job::Step);
    Some(pairs.chain(steps).chain(rules).collect())
}

/// Does the first of the jobs, and as many more as there is time for. A worker that has just
/// replaced another holds no history, and answers `None`.
#[derive(Serialize, Deserialize)]
pub struct Prove(pub Vec<Job>);

fn prove(host: &mut Host, Prove(jobs): Prove) -> Option<Vec<(Job, Vec<NamedProof>)>> {
    host.playground.as_ref()?;
    let (deadline, mut done) = (browser::now() + SLICE_MS, Vec::new());
    for job in jobs {
        done.push((job, carry_out(host, job).unwrap_or_default()));
        if browser::now() >= deadline {
            break;
        }
    }
    Some(done)
}

fn carry_out(host: &mut Host, job: Job) -> Option<Vec<NamedProof>> {
    let playground = host.playground.as_mut()?;
    Some(vec![match job {
        Job::Step(point) => NamedProof::new(
            String::new(),
            proofs::of_step(playground.snapshot(), point)?,
        ),
        Job::Pair(number) => proofs::of_pair(playground.snapshot(), number)?,
        Job::Rule { file, number } => host.rules.get(file)?.as_ref()?.prove(number)?,
        Job::Between(pins) => return proofs::between(playground, pins).ok(),
    }])
}
