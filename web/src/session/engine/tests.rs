//! The engine with the real compiler, but with no browser: each test says when a request is
//! answered, how long that takes, and when the worker dies.

use passwalk_core::playground::{Playground, Stride, moment};

use super::*;
use crate::session::plans;
use crate::view::ViewId;

const TWO_FUNCTIONS: &str = "int f(int a) { int b = a; return b; } int g(int c) { return c * 2; }";
const FAULTY: &str = "int f(void) { return missing; }";
const STAMPED: &str = "define void @f() noinline optnone {\n  ret void\n}\n";

struct Rig {
    engine: Engine,
    page: Page,
    worker: Option<Playground>,
    request: Option<Request>,
    /// A letter for each request that was answered: Open, Plan, Advance or Land.
    log: String,
    answer_ms: f64,
}

impl Rig {
    /// Its first request has been made, and not answered.
    fn opening(text: &str) -> Self {
        let mut rig = Self {
            engine: Engine::default(),
            page: Page {
                snapshot: Rc::default(),
                now: 0.0,
                chores: Vec::new(),
            },
            worker: None,
            request: None,
            log: String::new(),
            answer_ms: 1.0,
        };
        rig.open(text);
        rig
    }

    fn settled(text: &str) -> Self {
        let mut rig = Self::opening(text);
        rig.settle();
        rig
    }

    fn open(&mut self, text: &str) {
        self.page.edit().edition += 1;
        self.page.edit().document.plan = Rc::new(Plan::of_passes(["mem2reg", "instcombine"]));
        self.page.edit().document.files = Rc::new([SourceFile::new("input", text)]);
        self.page.set_run(Run::Reading);
        self.run(Some(Landing::Move(Move::End)));
    }

    fn type_text(&mut self, text: &str) {
        self.page.edit().document.files = Rc::new([SourceFile::new("input", text)]);
        self.run(None);
    }

    fn set_passes(&mut self, passes: &[&str]) {
        self.page.edit().document.plan = Rc::new(Plan::of_passes(passes.iter().copied()));
        self.run(Some(Landing::Move(Move::End)));
    }

    fn run(&mut self, landing: Option<Landing>) {
        self.engine.wish_run(&mut self.page, landing);
        self.wake();
    }

    fn wake(&mut self) {
        if self.engine.wake() {
            self.request = self.engine.begin(&mut self.page);
        }
    }

    /// The request under way, if there is one, fails in this way.
    fn kill(&mut self, failure: Failure) {
        self.worker = None;
        self.engine.wish_replay();
        if self.request.take().is_some() {
            self.request = self.engine.receive(&mut self.page, Err(failure));
        }
        self.wake();
    }

    fn answer(&mut self, requests: usize) {
        for _ in 0..requests {
            let Some(request) = self.request.take() else {
                return;
            };
            let answer = self.carry_out(request).ok_or(Failure::NothingOpen);
            self.page.now += self.answer_ms;
            self.request = self.engine.receive(&mut self.page, answer);
        }
    }

    /// Answers every request, and gives those since the last call, with no letter twice in a row.
    fn settle(&mut self) -> String {
        self.answer(1000);
        assert!(self.request.is_none(), "{}", self.log);
        let mut letters = Vec::from_iter(mem::take(&mut self.log).chars());
        letters.dedup();
        String::from_iter(letters)
    }

    fn carry_out(&mut self, request: Request) -> Option<Answer> {
        let (letter, answer) = match request {
            Request::Open(files) => {
                let opened = Playground::open(&files).map(|playground| Opened {
                    passes: Vec::new(),
                    notes: Vec::new(),
                    is_stamped_o0: self.worker.insert(playground).is_stamped_o0(),
                    suggested_pipeline: None,
                });
                ('O', Answer::Opened(opened))
            }
            Request::Plan(plan) => {
                let planned = self.worker.as_mut()?.set_plan(Plan::clone(&plan));
                ('P', Answer::Planned(planned))
            }
            Request::Advance(_) => ('A', Answer::Advanced(self.worker.as_mut()?.advance())),
            Request::Land(landing) => {
                let playground = self.worker.as_mut()?;
                let moment = match landing {
                    Some(Landing::Move(motion)) => playground.go(motion),
                    _ => moment::of(playground.snapshot()),
                };
                let scope = None;
                let landed = Landed {
                    reached: Reached {
                        shown_steps: Default::default(),
                        moment,
                        scope,
                    },
                    function: None,
                    has_run_to_end: true,
                };
                ('L', Answer::Landed(Box::new(landed)))
            }
        };
        self.log.push(letter);
        Some(answer)
    }

    fn shown(&self) -> (Run, u32, u32) {
        let Snapshot { run, moment, .. } = &*self.page.snapshot;
        (run.clone(), moment.step_number, moment.step_count)
    }
}

#[test]
fn the_files_are_read_again_only_if_they_changed() {
    let mut rig = Rig::opening(TWO_FUNCTIONS);
    assert_eq!(rig.settle(), "OPAL");
    assert_eq!(rig.shown(), (Run::Finished, 4, 4));
    rig.set_passes(&["mem2reg"]);
    assert_eq!(rig.settle(), "PAL");
    assert_eq!(rig.shown(), (Run::Finished, 3, 3));
}

#[test]
fn a_quick_run_draws_nothing_before_its_end() {
    let mut rig = Rig::opening(TWO_FUNCTIONS);
    rig.answer(1);
    let before = rig.page.snapshot.clone();
    rig.answer(4);
    assert!(Rc::ptr_eq(&before, &rig.page.snapshot));
}

#[test]
fn a_slow_run_shows_its_input_and_can_be_stopped_and_continued() {
    let mut rig = Rig::opening(TWO_FUNCTIONS);
    rig.answer_ms = 200.0;
    rig.answer(4);
    assert!(matches!(rig.shown().0, Run::Running { .. }) && rig.page.snapshot.has_result);
    rig.engine.wish_stop();
    assert_eq!(rig.settle(), "OPALAL");
    assert_eq!(rig.shown().0, Run::Stopped);
    rig.run(Some(Landing::Move(Move::End)));
    rig.settle();
    assert_eq!(rig.shown(), (Run::Finished, 4, 4));
}

#[test]
fn a_typing_error_keeps_the_last_result_and_a_faulty_document_does_not() {
    let mut rig = Rig::settled(TWO_FUNCTIONS);
    rig.type_text(FAULTY);
    assert_eq!(rig.settle(), "O");
    assert!(rig.page.snapshot.is_out_of_date());
    assert!(rig.page.snapshot.shows(ViewId::Ir));

    rig.open(FAULTY);
    assert_eq!(rig.settle(), "OL");
    assert_eq!(rig.shown(), (Run::Unreadable, 0, 0));
    assert!(!rig.page.snapshot.has_result);
    assert!(rig.page.snapshot.shows(ViewId::Source));
}

#[test]
fn a_replay_stops_short_of_what_killed_the_worker() {
    let mut rig = Rig::opening(TWO_FUNCTIONS);
    rig.answer(4);
    rig.kill(Failure::Fatal);
    rig.answer(1000);
    assert_eq!(rig.log, "OPAAOPAAL");
    assert_eq!(rig.shown().0, Run::Stopped);

    rig.kill(Failure::Lost);
    rig.kill(Failure::Fatal);
    rig.settle();
    assert!(!rig.page.snapshot.has_result);
}

#[test]
fn only_the_tab_that_brought_stamped_ir_adds_the_pass_for_it() {
    let pipeline = |rig: &Rig| plans::pipeline(&rig.page.snapshot.document.plan);
    assert_eq!(pipeline(&Rig::settled(STAMPED))[0], "mem2reg");

    let mut rig = Rig::opening(STAMPED);
    rig.engine.expect(Provenance::Brought(1));
    rig.settle();
    assert_eq!(pipeline(&rig)[0], "strip-o0");
    assert!(rig.page.chores.contains(&Chore::KeepDocument));

    for (is_followed, first) in [(true, "mem2reg"), (false, "strip-o0")] {
        let mut rig = Rig::settled(TWO_FUNCTIONS);
        rig.type_text(STAMPED);
        let files = rig.page.snapshot.document.files.clone();
        rig.engine.provenance = is_followed.then_some(Provenance::Followed(files));
        rig.settle();
        assert_eq!(pipeline(&rig)[0], first);
    }
}

#[test]
fn moves_wait_for_the_history_and_a_jump_outdates_those_before_it() {
    let (step, mut rig) = (Move::Forward(Stride::Step), Rig::opening(TWO_FUNCTIONS));
    for motion in [step, Move::Start, step] {
        rig.engine.wish_move(motion);
    }
    assert!(rig.engine.wake_moves() && !rig.engine.wake_moves());
    assert_eq!(rig.engine.take_moves(&rig.page.snapshot), None);
    rig.settle();
    assert!(rig.engine.wake_moves());
    let moves = rig.engine.take_moves(&rig.page.snapshot);
    assert_eq!(moves, Some(vec![Move::Start, step]));
}

/// An interruption comes at every moment of a quick or a slow run, and another soon after.
#[test]
fn whatever_interrupts_a_run_the_page_ends_on_the_latest_document() {
    let interruptions: [fn(&mut Rig); 5] = [
        |rig| rig.set_passes(&["mem2reg"]),
        |rig| rig.type_text("int h(int d) { return d; }"),
        |rig| rig.type_text(FAULTY),
        |rig| rig.open(TWO_FUNCTIONS),
        |rig| rig.kill(Failure::Lost),
    ];
    let moments = (0..9).flat_map(|first| (0..4).map(move |second| [first, second]));
    let pairs = (0..5).flat_map(|first| (0..5).map(move |second| [first, second]));
    for (delays, kinds) in moments.flat_map(|it| pairs.clone().map(move |pair| (it, pair))) {
        for answer_ms in [1.0, 200.0] {
            let mut rig = Rig::opening(TWO_FUNCTIONS);
            rig.answer_ms = answer_ms;
            for (delay, kind) in delays.into_iter().zip(kinds) {
                rig.answer(delay);
                interruptions[kind](&mut rig);
            }
            rig.settle();
            let (document, (run, _, steps)) = (&rig.page.snapshot.document, rig.shown());
            let expected = match Playground::open(&document.files) {
                Ok(mut playground) => {
                    playground.set_plan(Plan::clone(&document.plan)).unwrap();
                    let _ = playground.finish();
                    (Run::Finished, moment::of(playground.snapshot()).step_count)
                }
                Err(_) => (Run::Unreadable, steps),
            };
            assert_eq!((run, steps), expected, "{delays:?} {kinds:?} {answer_ms}");
        }
    }
}

#[test]
fn the_cursor_gets_to_its_place_whenever_the_worker_is_replaced() {
    for answered in 0..10 {
        let mut rig = Rig::opening(TWO_FUNCTIONS);
        rig.answer(answered);
        rig.kill(Failure::Lost);
        rig.settle();
        assert_eq!(rig.shown(), (Run::Finished, 4, 4), "{answered}");
    }
}
