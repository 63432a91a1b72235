//! What a pass holds: a [`Context`] to read and to take steps, and inside a step, a [`Step`] to edit.

use std::any::Any;
use std::ops::Deref;
use std::rc::Rc;

use strum::IntoEnumIterator;

use super::profiles::Profiles;
use super::*;
use crate::analysis::alias::Aliases;
use crate::analysis::oracle::OracleKind;
use crate::analysis::private_globals::PrivateGlobals;
use crate::analysis::{Analyses, FunctionAnalysis};
use crate::ir::{Body, Change, Complaint, Function, Global, Module, Pool, Span};
use crate::journal::{NoCheckpoint, Position};
use crate::machine::{MachineChange, Program};

/// What a pass works through. It dereferences to the function in focus.
pub struct Context<'a>(&'a mut Step);

/// What became of an attempt.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Verdict {
    Keep,
    /// It is correct but does not pay. The user may force it.
    Revert,
}

impl Deref for Context<'_> {
    type Target = Function;

    #[inline]
    fn deref(&self) -> &Function {
        self.0
    }
}

impl Context<'_> {
    /// Takes a step, unless it is refused. Inside another step this is a sub-step, and never refused.
    pub fn step<T>(
        &mut self,
        rule: impl Into<SharedRule>,
        facts: &[Fact],
        edit: impl FnOnce(&mut Step) -> T,
    ) -> Option<T> {
        self.begin_if_allowed(rule.into(), facts)?;
        let result = self.0.keeping_focus(edit);
        self.0.recorder_mut().end(Outcome::Kept, false);
        Some(result)
    }

    /// A step that is tried on the real IR inside a checkpoint, and then judged. Gives whether it was kept.
    pub fn attempt(
        &mut self,
        rule: impl Into<SharedRule>,
        facts: &[Fact],
        edit: impl FnOnce(&mut Step) -> Verdict,
    ) -> bool {
        let outcome = self.trial(rule, facts, |step, may_be_forced| {
            step.save();
            let verdict = edit(step);
            let is_forced = verdict == Verdict::Revert && may_be_forced;
            let (outcome, closed) = match verdict {
                Verdict::Revert if !is_forced => (Outcome::Reverted, step.rollback()),
                Verdict::Keep | Verdict::Revert => (Outcome::Kept, step.accept()),
            };
            closed.expect("an attempt leaves its own checkpoint open");
            (outcome, is_forced)
        });
        outcome == Some(Outcome::Kept)
    }

    /// An attempt that opens and closes its own checkpoints. `edit` is told whether the user wants
    /// it kept whatever it costs, and gives the outcome and whether that wish decided it.
    pub fn trial(
        &mut self,
        rule: impl Into<SharedRule>,
        facts: &[Fact],
        edit: impl FnOnce(&mut Step, bool) -> (Outcome, bool),
    ) -> Option<Outcome> {
        let may_be_forced = matches!(self.begin_if_allowed(rule.into(), facts)?, Permit::Forced);
        let (outcome, is_forced) = self.0.keeping_focus(|step| edit(step, may_be_forced));
        self.0.recorder_mut().end(outcome, is_forced);
        Some(outcome)
    }

    /// Stops the pass with an error.
    pub fn fail(&mut self, complaint: Complaint) {
        self.0.recorder_mut().recording.fail(complaint);
    }

    /// A step that cannot be refused, because later ones depend on it: opening a checkpoint, say.
    pub fn required_step<T>(
        &mut self,
        rule: impl Into<SharedRule>,
        facts: &[Fact],
        edit: impl FnOnce(&mut Step) -> T,
    ) -> T {
        self.0.sub_step(rule, facts, edit)
    }

    /// Says that something was not done, and why.
    pub fn missed(&mut self, rule: impl Into<SharedRule>, facts: &[Fact]) {
        let (rule, focus) = (rule.into(), self.0.focus());
        let recorder = self.0.recorder_mut();
        if recorder.admits_missed(focus, &rule, facts) {
            recorder.begin(focus, rule, facts, false);
            recorder.end(Outcome::Missed, false);
        }
    }

    /// As [`Self::missed`], with something for a view of the pass's own to show.
    pub fn missed_with(
        &mut self,
        rule: impl Into<SharedRule>,
        facts: &[Fact],
        details: Rc<dyn Any>,
    ) {
        let listed = self.0.steps_so_far();
        self.missed(rule, facts);
        if self.0.steps_so_far() > listed {
            self.0.attach(details);
        }
    }

    fn begin_if_allowed(&mut self, rule: SharedRule, facts: &[Fact]) -> Option<Permit> {
        let permit = self.open_step(rule, facts);
        if permit == Permit::Vetoed {
            self.close_step(Outcome::Vetoed, false);
        }
        matches!(permit, Permit::Yes | Permit::Forced).then_some(permit)
    }

    /// For a pass whose steps are no closures, such as a script. The step has begun unless the
    /// answer is [`Permit::No`], and must then be closed. A vetoed one may keep no change.
    pub fn open_step(&mut self, rule: impl Into<SharedRule>, facts: &[Fact]) -> Permit {
        let (rule, focus) = (rule.into(), self.0.focus());
        let recorder = self.0.recorder_mut();
        let asks = !recorder.is_in_step();
        let permit = match asks {
            true => recorder.ask(focus, &rule, facts),
            false => Permit::Yes,
        };
        if permit != Permit::No {
            recorder.begin(focus, rule, facts, asks);
        }
        permit
    }

    pub fn open_required_step(&mut self, rule: impl Into<SharedRule>, facts: &[Fact]) {
        let focus = self.0.focus();
        (self.0.recorder_mut()).begin(focus, rule.into(), facts, false);
    }

    /// The editor of the step that is open.
    pub fn editor(&mut self) -> &mut Step {
        assert!(
            self.0.recorder().is_in_step(),
            "a pass edits only inside a step"
        );
        self.0
    }

    pub fn title_of_open_step(&self) -> String {
        self.0.recorder().title_of_open_step()
    }

    pub fn close_step(&mut self, outcome: Outcome, was_forced: bool) {
        self.0.recorder_mut().end(outcome, was_forced);
    }

    /// What is wrong with the IR, if it was valid at the `earlier` position.
    pub fn verify_since(&self, earlier: Position) -> Option<Complaint> {
        self.0.recorder().verify_changes(earlier, self.now())
    }

    /// Whether every further step will be refused.
    pub fn is_stopped(&self) -> bool {
        self.0.recorder().recording.permissions.is_stopped()
    }

    /// Says which place in a user's own pass takes the steps that follow.
    pub fn cite(&mut self, site: Span) {
        self.0.recorder_mut().recording.site = site;
    }

    /// Keeps something for when the pass is called on the next function.
    pub fn keep(&mut self, kept: impl Any) {
        self.0.recorder_mut().recording.kept = Some(Box::new(kept));
    }

    pub fn take_kept<T: Any>(&mut self) -> Option<T> {
        let kept = self.0.recorder_mut().recording.kept.take()?;
        kept.downcast().ok().map(|kept| *kept)
    }

    /// `is_ahead` says that the text belongs to the step that is about to begin.
    pub fn write_to_console(&mut self, tone: Tone, site: Span, text: String, is_ahead: bool) {
        let log = self.log();
        let step = match is_ahead {
            true => Some(log.steps.len() as u32),
            false => log.top_level.last().copied(),
        };
        log.console.write(Printed {
            step,
            site,
            tone,
            text,
        });
    }

    pub fn focus(&self) -> Option<Global> {
        self.0.focus()
    }

    #[inline]
    pub fn module(&self) -> &Module {
        self.0.module()
    }

    #[inline]
    pub fn pool(&self) -> &Rc<Pool> {
        self.0.pool()
    }

    /// The function in focus.
    pub fn global(&self) -> Global {
        self.0.global()
    }

    /// The function in focus, with its module.
    #[inline]
    pub fn body(&self) -> Body<'_> {
        self.0.body()
    }

    /// A pass over the whole module turns to one function at a time.
    pub fn focus_on(&mut self, function: Global) {
        self.0.focus_on(function);
    }

    /// Turns to a function, or with `None` back to the module as a whole.
    pub fn set_focus(&mut self, focus: Option<Global>) {
        self.0.set_focus(focus);
    }

    /// An analysis of the function in focus, as it is now.
    pub fn analysis<A: FunctionAnalysis>(&self) -> Rc<A> {
        self.0.analysis()
    }

    pub fn analyses(&self) -> &Analyses {
        &self.0.recorder().analyses
    }

    /// Alias analysis of the function in focus, helped by the analyses that the pass's parameters name.
    pub fn aliases(&self) -> Aliases {
        let analyse = || {
            let wanted = OracleKind::iter().filter(|&kind| self.has_parameter(kind.into()));
            let available = wanted.filter(|_| crate::rare::require().is_ok());
            available
                .map(|kind| kind.run(self.module(), self.analyses()))
                .collect()
        };
        let oracles = self.0.recorder().recording.oracles.get_or_init(analyse);
        let find = || Rc::new(PrivateGlobals::new(self.module()));
        let private = self
            .0
            .recorder()
            .recording
            .private_globals
            .get_or_init(find);
        Aliases::new(self.global())
            .with_oracles(oracles.clone())
            .with_private_globals(private.clone())
    }

    pub fn environment(&self) -> &Environment {
        &self.0.recorder().environment
    }

    /// The text between `<` and `>` after the pass's name.
    pub fn parameter(&self) -> &str {
        &self.0.recorder().recording.parameter
    }

    /// Whether this is one of the words in [`Self::parameter`].
    pub fn has_parameter(&self, word: &str) -> bool {
        self.parameter().split(';').any(|given| given == word)
    }

    pub fn profiles(&self) -> &Rc<Profiles> {
        &self.0.recorder().cursor.state().profiles
    }

    pub fn machine(&self) -> &Program {
        &self.0.recorder().cursor.state().machine
    }

    /// How many checkpoints are open.
    pub fn open_checkpoints(&self) -> usize {
        self.0.recorder().cursor.checkpoints().len()
    }

    /// A bookmark for [`Self::changes_since`].
    pub fn now(&self) -> Position {
        self.0.recorder().cursor.position()
    }

    /// The stream of changes, a rollback's inverses included: each change with what undoes it.
    /// This is how a pass keeps a worklist or an analysis of its own current.
    pub fn changes_since(&self, earlier: Position) -> impl Iterator<Item = (&Change, &Change)> {
        let changes = self.0.recorder().journal.changes(earlier, self.now());
        changes.filter_map(|(change, inverse)| change.as_ir().zip(inverse.as_ir()))
    }

    /// Adds to a counter that `-stats` shows. Steps are counted without this.
    pub fn count(&mut self, counter: &'static str, amount: u64) {
        *self.log().counters.entry(counter).or_default() += amount;
    }

    /// Adds to what the pass prints.
    pub fn print(&mut self, text: &str) {
        self.log().output.push_str(text);
    }

    pub fn write_file(&mut self, name: &str, content: Vec<u8>) {
        self.log().files.insert(name.to_owned(), content);
    }

    fn log(&mut self) -> &mut RunLog {
        &mut self.0.recorder_mut().recording.log
    }
}

impl Step {
    /// A part of this step with a reason of its own. The IR need not be valid after it.
    pub fn sub_step<T>(
        &mut self,
        rule: impl Into<SharedRule>,
        facts: &[Fact],
        edit: impl FnOnce(&mut Step) -> T,
    ) -> T {
        let focus = self.focus();
        self.recorder_mut().begin(focus, rule.into(), facts, false);
        let result = self.keeping_focus(edit);
        self.recorder_mut().end(Outcome::Kept, false);
        result
    }

    /// Adds a fact that was not known when the step began: a new value, or a cost.
    pub fn note(&mut self, fact: impl Into<Fact>) {
        let focus = self.focus();
        self.recorder_mut().note(focus, fact.into());
    }

    /// Gives this step another reason, with further facts. The rule's name must be the same.
    pub fn conclude(&mut self, rule: impl Into<SharedRule>, facts: &[Fact]) {
        facts.iter().for_each(|&fact| self.note(fact));
        self.recorder_mut().recording.reword(rule.into());
    }

    /// Files something with the top-level step, for a view of the pass's own to show.
    pub fn attach(&mut self, details: Rc<dyn Any>) {
        let log = &mut self.recorder_mut().recording.log;
        log.details
            .extend(log.top_level.last().map(|&step| (step, details)));
    }

    /// The index that the next sub-step will have in the log.
    pub fn steps_so_far(&self) -> u32 {
        self.recorder().recording.log.steps.len() as u32
    }

    /// For running a pass, or part of one. Inside a step, its steps become sub-steps.
    pub fn context(&mut self) -> Context<'_> {
        Context(self)
    }

    /// An analysis of the function in focus, as it is now.
    pub fn analysis<A: FunctionAnalysis>(&self) -> Rc<A> {
        self.recorder()
            .analyses
            .of_function(self.module(), self.global())
    }

    pub fn set_profiles(&mut self, profiles: Profiles) {
        self.recorder_mut()
            .record(StateChange::SetProfiles(Rc::new(profiles)));
    }

    pub fn edit_machine_code(&mut self, change: MachineChange) {
        self.recorder_mut().commit_machine(change);
    }

    pub fn save(&mut self) {
        let Recorder {
            cursor, journal, ..
        } = self.recorder_mut();
        cursor.save(journal);
    }

    pub fn rollback(&mut self) -> Result<(), NoCheckpoint> {
        let Recorder {
            cursor, journal, ..
        } = self.recorder_mut();
        cursor.rollback(journal)
    }

    pub fn accept(&mut self) -> Result<(), NoCheckpoint> {
        let Recorder {
            cursor, journal, ..
        } = self.recorder_mut();
        cursor.accept(journal)
    }

    /// A step may turn to other functions. The focus comes back when it ends.
    fn keeping_focus<T>(&mut self, edit: impl FnOnce(&mut Step) -> T) -> T {
        let focus = self.focus();
        let result = edit(self);
        self.set_focus(focus);
        result
    }
}
