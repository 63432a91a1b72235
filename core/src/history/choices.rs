//! Ties a veto, a force or a pin to its step, and finds that step again in another run.

use super::recipe::PassRun;
use super::{History, Run};
use crate::ir::Module;
use crate::journal::Position;
use crate::text::{self, view};
use crate::trace::anchor::{Digest, Input, Landmarks};
use crate::trace::{Choice, Ground, Permissions, Sought, StepAnchor, StepKey};

impl Run {
    /// The step that one of its choices has met.
    pub fn step_met_by(&self, choice: Choice, key: &StepKey) -> Option<u32> {
        let mut met = self.log.choices.iter();
        met.find(|it| (it.1, &it.2) == (choice, key)).map(|it| it.0)
    }
}

impl History {
    pub(super) fn landmarks<'a>(&self, module: &'a Module, function: &str) -> Landmarks<'a> {
        let read = || Input::new(self.module_at(Position::default()));
        Landmarks::new(self.input.get_or_init(read), module, function)
    }

    fn module_at(&self, position: Position) -> Module {
        self.recorder().copy_at(position).state().module.clone()
    }

    /// The key of a top-level step, with an anchor.
    pub fn anchored_key(&self, run: &Run, step: u32) -> StepKey {
        let (log, module, record) = (&run.log, self.module(), run.step(step));
        let keys = log.keys_of(module.pool(), record.asked);
        let keys: Vec<(u32, StepKey)> = keys.collect();
        let found = keys.iter().find(|it| it.0 == step);
        let mut key = found.expect("a top-level step has a key").1.clone();

        let question = log.question(step);
        let (subject, wording) = (question.subject(module), question.wording(module));
        let has_twin = keys.iter().any(|(other, other_key)| {
            *other != step
                && (&other_key.function, &other_key.rule) == (&key.function, &key.rule)
                && log.question(*other).subject(module) == subject
                && log.question(*other).wording(module) == wording
        });
        // A step such as opening a checkpoint is the same step on any program.
        if subject.is_none() && !has_twin && !record.asked {
            return key;
        }
        let at_start = self.module_at(run.start);
        let subject = subject.filter(|_| !has_twin);
        let anchor = subject.and_then(|it| self.landmarks(&at_start, &key.function).anchor(it));
        let (ground, wording) = match anchor {
            Some(anchor) => (Ground::Subject(anchor), wording),
            None => (
                Ground::Code(self.code_digest(&at_start, &key.function)),
                question.wording_and_text(&self.module_at(record.start)),
            ),
        };
        let title = log.title(module, record);
        key.anchor = Some(Box::new(StepAnchor {
            title,
            wording,
            ground,
        }));
        key
    }

    /// The top-level step of a run that has ended, for a key from [`Self::anchored_key`].
    pub fn find_step(&self, run: &Run, key: &StepKey, asked: bool) -> Option<u32> {
        let sought = self.follow(key, &self.module_at(run.start))?;
        let mut state = self.recorder().copy_at(run.start);
        let mut keys = run.log.keys_of(self.module().pool(), asked);
        let found = keys.find(|&(step, ref key)| {
            sought.may_be(key) && {
                state.seek(self.journal(), run.step(step).start);
                sought.is(&run.log.question(step), &state.state().module)
            }
        });
        found.map(|(step, _)| step)
    }

    /// For a run that begins at the present state. A choice whose anchor leads nowhere is left out.
    pub(super) fn permissions(&self, run: &PassRun) -> Permissions {
        let follow = |(choice, key)| Some((choice, self.follow(key, self.module())?));
        Permissions::new(
            run.choices().filter_map(follow).collect(),
            self.steps_left(),
        )
    }

    /// The choices of a run that have met no step, although the pass has got to where they would.
    pub fn lapsed_choices<'a>(&self, run: &'a Run) -> Vec<(Choice, &'a StepKey)> {
        let is_limited = run.failure.is_some() || self.plan.step_limit.is_some();
        let Some(asked) = run.action.as_pass().filter(|_| !is_limited) else {
            return Vec::new();
        };
        // A key with no anchor may have been carried over from the part that was cut off.
        let is_cut_short = run.log.choices.iter().any(|it| it.1 == Choice::StopAfter);
        let has_lapsed = |&(choice, key): &(Choice, &StepKey)| {
            run.step_met_by(choice, key).is_none() && (key.anchor.is_some() || !is_cut_short)
        };
        asked.choices().filter(has_lapsed).collect()
    }

    fn follow(&self, key: &StepKey, at_start: &Module) -> Option<Sought> {
        let subject = match key.anchor.as_ref().map(|anchor| &anchor.ground) {
            Some(Ground::Subject(anchor)) => {
                Some(self.landmarks(at_start, &key.function).find(anchor)?)
            }
            Some(&Ground::Code(digest)) if digest != self.code_digest(at_start, &key.function) => {
                return None;
            }
            _ => None,
        };
        Some(Sought {
            key: key.clone(),
            subject,
        })
    }

    /// Of all that decides the order of a pass's steps in a function, or else in the module.
    fn code_digest(&self, module: &Module, function: &str) -> u32 {
        let options = self.plan.options.iter();
        let target = Digest::of(&self.plan.target.to_string());
        let mut digest = options.fold(target, |digest, (name, value)| {
            digest.text(name).text(value)
        });
        let Some(function) = module
            .function_named(function)
            .map(|it| module.function(it))
        else {
            return digest.text(&text::print(module)).finish();
        };
        for block in function.blocks() {
            digest = digest.text(&function.spell(block));
            for inst in function.insts(block) {
                digest = digest.text(&view::inst(module, function, inst));
            }
        }
        digest.finish()
    }
}
