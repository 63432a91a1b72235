//! Changing the open document. Each change is stored, and is run.

use std::rc::Rc;

use passwalk_core::playground::{Action, Move, Plan, SourceFile};

use super::engine::Landing;
use super::{Notice, Session, ViewState, losses, plans};
use crate::drafts::Scratch;
use crate::worker::queries::ParsePipeline;

impl Session {
    /// Takes the editor's text for a file of this edition.
    pub fn edit_source(&self, edition: u64, file: usize, text: String) {
        let snapshot = self.snapshot();
        let mut files = snapshot.document.files.to_vec();
        match files.get_mut(file).filter(|_| snapshot.edition == edition) {
            Some(file) if file.text != text => file.text = text,
            _ => return,
        }
        self.set_files(files);
    }

    /// Runs the same plan on other files.
    pub fn edit_files(&self, edit: impl FnOnce(&mut Vec<SourceFile>)) {
        self.finish_typing();
        let mut files = self.snapshot().document.files.to_vec();
        edit(&mut files);
        self.set_files(files);
    }

    /// Removes the file that is in the editor, unless it is the only one.
    pub fn remove_file(&self) {
        self.finish_typing();
        let snapshot = self.snapshot();
        let (files, index) = (&snapshot.document.files, snapshot.file);
        let Some(removed) = files.get(index).filter(|_| files.len() > 1).cloned() else {
            return;
        };
        if !removed.text.is_empty() {
            self.keep_copy_in_bin(&removed.name);
        }
        self.edit_files(|files| drop(files.remove(index)));
        let text = format!("Removed {}.", removed.name);
        let undo = self.on(move |session| {
            let index = index.min(session.snapshot().document.files.len());
            session.edit_files(|files| files.insert(index, removed.clone()));
            session.show_file(index);
        });
        self.notify(Notice::undoable(text, undo));
    }

    fn set_files(&self, files: Vec<SourceFile>) {
        self.update(|snapshot| {
            snapshot.file = snapshot.file.min(files.len().saturating_sub(1));
            snapshot.document.files = files.into();
        });
        self.keep();
        self.rerun();
    }

    /// Runs another plan on the same input, and then makes the move, if one is given. If that
    /// takes away something that the user built, the version before goes to the bin.
    pub fn set_plan(&self, plan: Plan, landing: Option<Move>) {
        let before = self.snapshot().document.plan.clone();
        if *before == plan {
            return;
        }
        let lost = losses::lost(&before, &plan);
        lost.iter().for_each(|it| self.keep_copy_in_bin(it));
        self.update(|snapshot| {
            if plans::pipeline(&before) != plans::pipeline(&plan) {
                Rc::make_mut(&mut snapshot.document.scratch).pipeline = None;
            }
            snapshot.document.plan = Rc::new(plan);
            // An Undo that puts the whole plan back would take this change away.
            snapshot.notice.take_if(|notice| notice.is_about_plan);
        });
        self.keep();
        self.run_and_land(landing.map(Landing::Move));
        if let Some(lost) = lost {
            let undo = self.on(move |session| session.set_plan(Plan::clone(&before), None));
            self.notify(Notice {
                is_about_plan: true,
                ..Notice::undoable(format!("Removed {lost}."), undo)
            });
        }
    }

    /// Gives the current branch these passes, with the vetoes and hand edits of `old`.
    pub fn set_pipeline(&self, old: &[Action], names: &[String]) {
        let replace = |actions: &mut Vec<Action>| *actions = plans::with_pipeline(old, names);
        let plan = plans::edited(&self.snapshot().document.plan, replace);
        self.set_plan(plan, None);
    }

    pub fn edit_scratch(&self, edit: impl FnOnce(&mut Scratch)) {
        let before = self.snapshot().document.scratch.clone();
        self.update(|snapshot| edit(Rc::make_mut(&mut snapshot.document.scratch)));
        if self.snapshot().document.scratch != before {
            self.keep();
        }
    }

    /// For states that are part of the work, and that other tabs must follow.
    pub(super) fn edit_views(&self, edit: impl FnOnce(&mut ViewState)) {
        let before = self.snapshot().document.view.clone();
        self.update(|snapshot| edit(Rc::make_mut(&mut snapshot.document.view)));
        if self.snapshot().document.view != before {
            self.keep();
        }
    }

    /// Makes the pipeline what the scratch text for it says, if there is any. That takes the
    /// worker's time, which is why the text is stored first. The error says why it cannot be read.
    pub async fn read_pipeline_text(&self, old: &[Action]) -> Result<(), String> {
        let typed = || {
            let snapshot = self.snapshot();
            (snapshot.edition, snapshot.document.scratch.pipeline.clone())
        };
        let asked = typed();
        let Some(text) = asked.1.clone() else {
            return Ok(());
        };
        let answer = self
            .ask(&ParsePipeline(
                plans::without_flags(&text),
                self.snapshot().pass_files(),
            ))
            .await;
        if typed() == asked {
            let parsed = answer.map_err(|_| "the compiler stopped before it was read")?;
            let pipeline = parsed.map_err(|error| error.message)?;
            self.set_pipeline(old, &pipeline.passes);
            if !pipeline.notes.is_empty() {
                self.notify(Notice::plain(format!("{}.", pipeline.notes.join(". "))));
            }
            self.edit_scratch(|scratch| scratch.pipeline = None);
        }
        Ok(())
    }

    /// Like [`Self::read_pipeline_text`], for when the field is not there to show an error.
    pub fn finish_pipeline_text(&self) {
        self.spawn(async move |session| {
            let plan = session.snapshot().document.plan.clone();
            if let Err(cause) = session.read_pipeline_text(plans::actions(&plan)).await {
                session.notify(Notice::plain(format!(
                    "The text that you typed for the pipeline waits in its field: {cause}"
                )));
            }
        });
    }

    pub fn decline_offered_pipeline(&self) {
        self.update(|snapshot| snapshot.offered_pipeline = None);
    }
}
