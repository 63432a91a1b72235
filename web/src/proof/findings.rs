//! What has been proved so far, and the task that proves the rest in the background.

use std::cell::{Cell, RefCell};
use std::collections::{HashMap, VecDeque};
use std::rc::Rc;
use std::time::Duration;

use gloo_timers::future::sleep;
use passwalk_core::playground::proofs::{NamedProof, Proof, Verdict};
use passwalk_core::playground::{Point, SourceFile};
use yew::prelude::*;

use super::queries::{Follow, Job, Prove};
use crate::run::Subject;
use crate::session::{Run, Session, Snapshot, use_session, use_snapshot};
use crate::worker::{Aside, use_aside};

/// The prover keeps a second copy of the history, so for a larger program it waits to be asked.
pub const MOST_INSTRUCTIONS: u32 = 20_000;
/// How long a plan stays as it is before the prover takes it up.
const REST: Duration = Duration::from_millis(200);
const JOBS_AT_A_TIME: usize = 64;

#[derive(Clone, Default)]
pub struct Findings {
    /// Whether the user has turned the prover on or off.
    pub wish: Option<bool>,
    /// What `jobs` and `found` are about.
    subject: Option<Subject>,
    pub jobs: Rc<[Job]>,
    found: HashMap<Job, Rc<[NamedProof]>>,
    /// A job that the user has asked for.
    pub asked: Option<Job>,
    /// Why the prover has stopped.
    pub trouble: Option<String>,
}

impl PartialEq for Findings {
    fn eq(&self, other: &Self) -> bool {
        std::ptr::eq(self, other)
    }
}

impl Reducible for Findings {
    type Action = Box<dyn FnOnce(&mut Self)>;

    fn reduce(mut self: Rc<Self>, change: Self::Action) -> Rc<Self> {
        change(Rc::make_mut(&mut self));
        self
    }
}

impl Findings {
    pub fn is_on(&self, snapshot: &Snapshot) -> bool {
        self.wish
            .unwrap_or(snapshot.moment.size <= MOST_INSTRUCTIONS)
    }

    /// Whether they are about what the page shows.
    pub fn are_current(&self, snapshot: &Snapshot) -> bool {
        self.subject == Some(Subject::of(snapshot))
    }

    pub fn of(&self, job: Job) -> Option<&[NamedProof]> {
        self.found.get(&job).map(|it| &**it)
    }

    pub fn of_step(&self, point: Point) -> Option<&Proof> {
        Some(&self.of(Job::Step(point))?.first()?.proof)
    }

    /// Each step in order, with its verdict if it has one yet.
    pub fn steps(&self) -> impl Iterator<Item = (Point, Option<Verdict>)> {
        self.jobs.iter().filter_map(|job| match *job {
            Job::Step(point) => Some((point, self.of_step(point).map(|it| it.verdict))),
            _ => None,
        })
    }
}

pub type Prover = UseReducerHandle<Findings>;

#[hook]
pub fn use_prover() -> Prover {
    use_context().expect("the shell provides the prover")
}

/// The findings, if they are about what the page shows.
#[hook]
pub fn use_findings() -> Option<Prover> {
    let snapshot = use_snapshot();
    Some(use_prover()).filter(|it| it.are_current(&snapshot))
}

#[derive(PartialEq, Properties)]
pub struct ProviderProps {
    pub children: Html,
}

#[component]
pub fn Provider(props: &ProviderProps) -> Html {
    let (snapshot, prover) = (use_snapshot(), use_reducer(Findings::default));
    let is_on = prover.is_on(&snapshot) && snapshot.has_result;
    html! {
        <ContextProvider<Prover> context={prover}>
            { props.children.clone() }
            if is_on { <Background /> }
        </ContextProvider<Prover>>
    }
}

/// It draws nothing, and its worker ends with it.
#[component]
fn Background() -> Html {
    let (session, snapshot, prover) = (use_session(), use_snapshot(), use_prover());
    let (aside, held) = (use_aside(), use_mut_ref(|| None));
    let is_ready = matches!(snapshot.run, Run::Finished | Run::Failed(_));
    use_effect_with(
        (Subject::of(&snapshot), is_ready, prover.asked),
        move |(subject, is_ready, _)| {
            let is_cancelled = Rc::new(Cell::new(false));
            let task = Task {
                session,
                aside,
                held,
                prover,
                subject: subject.clone(),
                is_cancelled: is_cancelled.clone(),
            };
            if *is_ready {
                yew::platform::spawn_local(task.run());
            }
            move || is_cancelled.set(true)
        },
    );
    Html::default()
}

struct Task {
    session: Session,
    aside: Rc<Aside>,
    /// The files that the worker was given last.
    held: Rc<RefCell<Option<Rc<[SourceFile]>>>>,
    /// As they were when the task began.
    prover: Prover,
    subject: Subject,
    is_cancelled: Rc<Cell<bool>>,
}

impl Task {
    fn publish(&self, change: impl FnOnce(&mut Findings) + 'static) {
        if !self.is_cancelled.get() {
            self.prover.dispatch(Box::new(change));
        }
    }

    async fn run(self) {
        sleep(REST).await;
        if let Err(trouble) = self.work().await {
            let subject = self.subject.clone();
            self.publish(|findings| {
                findings.turn_to(subject);
                findings.trouble = Some(trouble);
            });
        }
    }

    async fn work(&self) -> Result<(), String> {
        let Some(jobs) = self.follow().await? else {
            return Ok(());
        };
        let mut known = Findings::clone(&self.prover);
        known.turn_to(self.subject.clone());
        let all = known.asked.iter().chain(&jobs).copied();
        let mut waiting = VecDeque::from_iter(all.filter(|&job| known.of(job).is_none()));
        let (subject, has_request) = (self.subject.clone(), known.asked.is_some());
        self.publish(|findings| {
            findings.turn_to(subject);
            (findings.jobs, findings.trouble) = (jobs.into(), None);
        });
        let mut is_first = true;
        while !waiting.is_empty() && !self.is_cancelled.get() {
            // The cursor's step comes first, and then those after it.
            let here = self.session.snapshot().moment.whole_step;
            if let Some(place) = waiting
                .iter()
                .position(|&job| job == Job::Step(here))
                .filter(|_| !(is_first && has_request))
            {
                waiting.rotate_left(place);
            }
            is_first = false;
            let next = Prove(waiting.iter().copied().take(JOBS_AT_A_TIME).collect());
            let Some(done) = self.aside.ask(&next).await? else {
                match self.follow().await? {
                    Some(_) => continue,
                    None => break,
                }
            };
            waiting.drain(..done.len());
            self.publish(|findings| {
                findings
                    .found
                    .extend(done.into_iter().map(|(job, found)| (job, found.into())))
            });
        }
        Ok(())
    }

    /// Brings the worker to the subject.
    async fn follow(&self) -> Result<Option<Vec<Job>>, String> {
        let Subject { files, plan } = &self.subject;
        let is_held = self
            .held
            .borrow()
            .as_ref()
            .is_some_and(|it| Rc::ptr_eq(it, files));
        // A worker that has been replaced holds nothing, and is asked again.
        for files in [None, Some(files.clone())]
            .into_iter()
            .skip(usize::from(!is_held))
        {
            if self.is_cancelled.get() {
                break;
            }
            self.held.replace(Some(self.subject.files.clone()));
            let jobs = self
                .aside
                .ask(&Follow {
                    files,
                    plan: plan.clone(),
                })
                .await?;
            if jobs.is_some() {
                return Ok(jobs);
            }
        }
        Ok(None)
    }
}

impl Findings {
    /// Forgets all that is not about the subject. Pairs and rules depend on the files alone.
    fn turn_to(&mut self, subject: Subject) {
        let Some(earlier) = self
            .subject
            .replace(subject.clone())
            .filter(|it| *it != subject)
        else {
            return;
        };
        let has_same_files = Rc::ptr_eq(&earlier.files, &subject.files);
        self.found
            .retain(|job, _| has_same_files && matches!(job, Job::Pair(_) | Job::Rule { .. }));
        (self.jobs, self.asked) = (Rc::default(), None);
    }
}
