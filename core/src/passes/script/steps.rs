//! Forms a script's edits into steps.
//!
//! `with step(...)` asks for permission at its first edit. If that is refused, an exception takes the
//! script out of the block. An edit outside any such block begins a *bare* step, which ends as soon as
//! the IR is valid and the edits look complete.
//!
//! A script need not expect a veto, and may go on as if the step had been taken. So for the rest of
//! that turn each step has a checkpoint around it, and one that fails is rolled back and left out.

use super::edits::Edit;
use super::turn::Turn;
use super::wire::{Answer, Error, Reply};
use super::wording::{Heading, Words};
use crate::ir::Complaint;
use crate::journal::{Position, Stamp};
use crate::passes::utility::checkpoint;
use crate::trace::{Outcome, Permit, Rule, facts};

const DEEPEST: usize = 50;

/// A script that asks for vetoed steps this often, and changes nothing meanwhile, is waiting for them.
const MOST_REFUSALS: u32 = 10;

static LEFT_OUT: Rule = Rule {
    name: "left-out",
    facts: "cause",
    title: "leave out an edit",
    why: "It counts on a step that was vetoed: {cause}.",
};

static GIVE_UP: Rule = Rule {
    name: "give-up",
    facts: "cause",
    title: "stop early",
    why: "The script cannot go on here without the step that was vetoed: {cause}.",
};

#[derive(Default)]
pub struct Steps {
    /// The steps that the script is in, outermost first.
    frames: Vec<Frame>,
    checkpoints: Vec<Checkpoint>,
    pub has_met_veto: bool,
    /// How many steps have been refused again while the module had this stamp.
    refusals: Option<(Stamp, u32)>,
    fault: Option<Complaint>,
}

struct Frame {
    line: u32,
    is_bare: bool,
    state: State,
}

enum State {
    /// It has made no edit yet.
    Pending(Words),
    /// It has made none, but a missed step has said why.
    Excused(Words),
    Open(Open),
    Refused,
}

struct Open {
    heading: Heading,
    start: Position,
    stamp: Stamp,
    permit: Permit,
    /// There is a checkpoint of ours around it.
    is_guarded: bool,
    has_rolled_back: bool,
}

/// One that the script has opened.
struct Checkpoint {
    line: u32,
    /// How many frames there were.
    depth: usize,
}

impl Steps {
    pub fn is_pending(&self) -> bool {
        (self.frames.first()).is_some_and(|it| matches!(it.state, State::Pending(_)))
    }

    fn is_in_open_step(&self) -> bool {
        (self.frames.first()).is_some_and(|it| matches!(it.state, State::Open(_)))
    }

    fn is_waiting_in_vain(&self) -> bool {
        self.refusals
            .is_some_and(|(_, count)| count >= MOST_REFUSALS)
    }

    /// The step that the script's checkpoints at this depth belong to.
    fn innermost(&mut self) -> Option<&mut Open> {
        match &mut self.frames.last_mut()?.state {
            State::Open(open) => Some(open),
            _ => None,
        }
    }
}

impl Turn<'_, '_> {
    /// Whether the script must end now.
    pub fn is_over(&self) -> bool {
        let is_stopped = self.cx.is_stopped() && !self.steps.is_in_open_step();
        is_stopped || self.steps.fault.is_some() || self.steps.is_waiting_in_vain()
    }

    pub fn begin_step(&mut self, words: Words) -> Result<(), Error> {
        self.settle();
        if self.steps.frames.len() == DEEPEST {
            let message = format!("steps are nested deeper than the limit of {DEEPEST}");
            return Err(Error::Runtime(message));
        }
        self.steps.frames.push(Frame {
            line: self.line,
            is_bare: false,
            state: State::Pending(words),
        });
        Ok(())
    }

    /// Gives whether the exception with which the block was left, if any, has been dealt with.
    pub fn end_step(&mut self, has_failed: bool) -> Result<bool, Error> {
        let Some(frame) = self.steps.frames.last().filter(|it| !it.is_bare) else {
            return Ok(false);
        };
        if matches!(frame.state, State::Pending(_))
            && !self.is_over()
            && (!has_failed || self.steps.has_met_veto)
        {
            // A step with no edit is still a row of the history, unless it is refused.
            let _ = self.open_frames(None);
        }
        let depth = self.steps.frames.len();
        let left_open = self.steps.checkpoints.last().filter(|it| it.depth == depth);
        let left_open = left_open.map(|it| it.line).filter(|_| !has_failed);
        self.close_frame(has_failed.then(|| "it raised an exception".to_owned()));
        self.settle();
        match left_open {
            Some(line) => Err(Error::Runtime(format!(
                "the save() on line {line} needs a rollback() or an accept() before its step ends"
            ))),
            None if self.is_over() && !has_failed => Err(Error::Exit),
            None => Ok(depth == 1 && self.steps.has_met_veto && !self.is_over()),
        }
    }

    pub fn missed(&mut self, words: &Words) {
        self.settle();
        let heading = self.heading(words, None);
        self.turn_to(&heading, self.line);
        if self.steps.is_in_open_step() {
            self.cx.open_required_step(&heading.rule, &heading.facts);
            return self.cx.close_step(Outcome::Missed, false);
        }
        self.cx.missed(&heading.rule, &heading.facts);
        for frame in &mut self.steps.frames {
            if let State::Pending(words) = &frame.state {
                frame.state = State::Excused(words.clone());
            }
        }
    }

    pub fn perform(&mut self, edit: Result<Edit, Error>) -> Answer {
        let is_bare = self.steps.frames.last().is_none_or(|it| it.is_bare);
        let edit = match edit {
            Err(error) if is_bare && self.steps.has_met_veto => return self.leave_out(&error),
            other => other?,
        };
        let Some(heading) = edit.heading else {
            return Ok(edit.without_change);
        };
        if self.steps.frames.is_empty() {
            let state = self.open(heading.clone(), self.line, edit.gives_result);
            if matches!(state, State::Refused) {
                return Ok(Reply::none());
            }
            self.steps.frames.push(Frame {
                line: self.line,
                is_bare: true,
                state,
            });
        }
        self.open_frames(Some(&heading))?;
        self.cx.set_focus(heading.function);
        let result = (edit.apply)(self.cx.editor());
        if !(result.as_ref()).is_ok_and(|reply| super::edits::awaits_use(self.cx.module(), reply)) {
            self.settle();
        }
        result
    }

    fn leave_out(&mut self, error: &Error) -> Answer {
        let cause = error.class_and_message().1;
        if self.steps.frames.len() == 1 {
            self.close_frame(Some(cause.to_owned()));
        } else {
            self.say(&LEFT_OUT, cause);
        }
        Ok(Reply::none())
    }

    fn say(&mut self, rule: &'static Rule, cause: &str) {
        self.cx.set_focus(self.home);
        self.cx.cite(self.text.span_of(self.line));
        self.cx.missed(rule, facts![self.cx.pool().symbol(cause)]);
    }

    fn turn_to(&mut self, heading: &Heading, line: u32) {
        self.cx.set_focus(heading.function);
        self.cx.cite(self.text.span_of(line));
    }

    /// Begins the steps that have waited for their first edit, which is `cause`.
    fn open_frames(&mut self, cause: Option<&Heading>) -> Result<(), Error> {
        for index in 0..self.steps.frames.len() {
            let Frame { state, line, .. } = &self.steps.frames[index];
            if let (State::Pending(words) | State::Excused(words), line) = (state, *line) {
                let heading = self.heading(&words.clone(), cause);
                self.steps.frames[index].state = self.open(heading, line, false);
            }
            if matches!(self.steps.frames[index].state, State::Refused) {
                return Err(Error::Exit);
            }
        }
        Ok(())
    }

    /// A refused step that `must_run` is taken all the same, and rolled back when it ends. A bare
    /// edit has no block to leave, and the script is going to use its result.
    fn open(&mut self, heading: Heading, line: u32, must_run: bool) -> State {
        self.turn_to(&heading, line);
        let (is_top_level, stamp) = (!self.steps.is_in_open_step(), self.cx.module().stamp());
        let permit = self.cx.open_step(&heading.rule, &heading.facts);
        match permit {
            Permit::Yes | Permit::Forced => {}
            Permit::No if self.cx.is_stopped() => return State::Refused,
            Permit::No => {
                let earlier = self.steps.refusals.filter(|&(then, _)| then == stamp);
                self.steps.refusals = Some((stamp, earlier.map_or(1, |(_, count)| count + 1)));
                if !must_run {
                    return State::Refused;
                }
                self.cx.open_required_step(&heading.rule, &heading.facts);
            }
            Permit::Vetoed => {
                self.steps.has_met_veto = true;
                if !must_run {
                    self.cx.close_step(Outcome::Vetoed, false);
                    return State::Refused;
                }
            }
        }
        let is_guarded = is_top_level && (self.steps.has_met_veto || permit == Permit::No);
        if is_guarded {
            self.cx.editor().save();
        }
        State::Open(Open {
            heading,
            start: self.cx.now(),
            stamp,
            permit,
            is_guarded,
            has_rolled_back: false,
        })
    }

    /// Ends a bare step, if the IR is valid.
    fn settle(&mut self) {
        if let [
            Frame {
                is_bare: true,
                state: State::Open(open),
                ..
            },
        ] = &self.steps.frames[..]
            && self.steps.checkpoints.iter().all(|it| it.depth == 0)
            && self.cx.verify_since(open.start).is_none()
        {
            self.close_frame(None);
        }
    }

    /// `failure` says why the step did not get to its end.
    fn close_frame(&mut self, failure: Option<String>) {
        let depth = self.steps.frames.len();
        let Some(Frame {
            line,
            state: State::Open(open),
            ..
        }) = self.steps.frames.pop()
        else {
            return;
        };
        while (self.steps.checkpoints.pop_if(|it| it.depth == depth)).is_some() {
            self.end_checkpoint(false);
        }
        let broken = (depth == 1).then(|| self.cx.verify_since(open.start));
        let broken = broken.flatten().map(|complaint| complaint.message);
        let is_undone = open.has_rolled_back && self.cx.module().stamp() == open.stamp;
        let outcome = match (open.permit, broken.as_ref().or(failure.as_ref())) {
            (Permit::Vetoed | Permit::No, _) => Outcome::Vetoed,
            (_, Some(cause)) if open.is_guarded => {
                let why = LEFT_OUT.why.replace("{cause}", cause);
                let rule = self.kept.rules.with_reason(&open.heading.rule, why);
                self.cx.editor().conclude(rule, &[]);
                Outcome::Reverted
            }
            _ if is_undone && open.permit != Permit::Forced => Outcome::Reverted,
            _ => Outcome::Kept,
        };
        if open.is_guarded {
            self.end_checkpoint(outcome != Outcome::Kept);
        } else if let Some(cause) = broken {
            let title = self.cx.title_of_open_step();
            let message = format!(
                "the step \"{title}\" broke the IR: {cause}. Edits that are valid only together belong in one step"
            );
            self.steps.fault = Some(Complaint::new(self.text.span_of(line), message));
        }
        let was_forced = open.permit == Permit::Forced && open.has_rolled_back;
        self.cx.close_step(outcome, was_forced);
    }

    fn end_checkpoint(&mut self, rolls_back: bool) {
        let step = self.cx.editor();
        let closed = if rolls_back {
            step.rollback()
        } else {
            step.accept()
        };
        closed.expect("each checkpoint is closed once");
    }

    pub fn save(&mut self) -> Result<(), Error> {
        self.settle();
        if self.steps.frames.is_empty() {
            self.outside_steps(checkpoint::save);
        } else {
            self.open_frames(None)?;
            self.cx.editor().save();
        }
        self.steps.checkpoints.push(Checkpoint {
            line: self.line,
            depth: self.steps.frames.len(),
        });
        Ok(())
    }

    pub fn close_checkpoint(&mut self, rolls_back: bool) -> Result<(), Error> {
        let Some(&Checkpoint { line, depth }) = self.steps.checkpoints.last() else {
            return Err(Error::Runtime(
                "no checkpoint is open; call save() first".to_owned(),
            ));
        };
        if depth == 0 && matches!(self.steps.frames[..], [Frame { is_bare: true, .. }]) {
            self.close_frame(None);
        }
        if self.is_over() {
            return Err(Error::Exit);
        } else if depth != self.steps.frames.len() {
            let message =
                format!("the save() on line {line} is outside this step, so close it there");
            return Err(Error::Runtime(message));
        }
        self.steps.checkpoints.pop();
        let is_outermost = self.steps.checkpoints.iter().all(|it| it.depth != depth);
        match self.steps.innermost() {
            Some(open) => {
                open.has_rolled_back |= rolls_back;
                let is_forced = open.permit == Permit::Forced && is_outermost;
                self.end_checkpoint(rolls_back && !is_forced);
                self.settle();
            }
            None if rolls_back => self.outside_steps(checkpoint::rollback),
            None => self.outside_steps(checkpoint::accept),
        }
        Ok(())
    }

    fn outside_steps(&mut self, pass: fn(&mut crate::trace::Context) -> Result<(), Complaint>) {
        self.cx.set_focus(self.home);
        self.cx.cite(self.text.span_of(self.line));
        pass(self.cx).expect("each checkpoint is closed once");
    }

    /// Closes all that is open. `failure` is the exception that ended the script. Gives what the script
    /// has done wrong besides.
    pub fn wind_up(&mut self, failure: Option<String>) -> Option<Complaint> {
        while !self.steps.frames.is_empty() {
            self.close_frame(failure.clone());
        }
        let was_cut_short = failure.is_some() || self.is_over();
        if let Some(&Checkpoint { line, .. }) = self.steps.checkpoints.last()
            && !was_cut_short
        {
            let message = "this save() has no rollback() or accept()";
            self.steps.fault = Some(Complaint::new(self.text.span_of(line), message));
        }
        while self.steps.checkpoints.pop().is_some() {
            self.outside_steps(checkpoint::accept);
        }
        if self.steps.is_waiting_in_vain() {
            self.say(&GIVE_UP, "it asks for that step again and again");
        } else if let Some(cause) = failure.filter(|_| self.steps.has_met_veto) {
            self.say(&GIVE_UP, &cause);
        }
        self.cx.set_focus(self.home);
        self.steps.fault.take()
    }
}
