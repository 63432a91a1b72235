//! The files of a document that are passes, and adding one.

use passwalk_core::playground::{Diagnostic, Language, Move, SourceFile};

use super::{Run, Session, Snapshot, plans};

impl Snapshot {
    pub fn has_script(&self) -> bool {
        (self.document.files.iter()).any(|it| it.read_as() == Language::Python)
    }

    /// Why the pipeline has stopped, if a line of a user's pass is to blame. The editor lists it.
    pub fn failure_in_own_pass(&self) -> Option<&Diagnostic> {
        let Run::Failed(failure) = &self.run else {
            return None;
        };
        let file = self.document.files.get(failure.place?.file)?;
        file.pass_name().map(|_| failure)
    }

    pub(super) fn pass_files(&self) -> Vec<SourceFile> {
        let files = self.document.files.iter();
        files
            .filter(|it| it.pass_name().is_some() || it.has_recorded_passes())
            .cloned()
            .collect()
    }
}

impl Session {
    /// Adds a file of rules or a script under a name that is free.
    pub fn add_new_pass(&self, stem: &str, extension: &str, text: String) {
        let files = self.snapshot().document.files.clone();
        let numbered = (2..).map(|number| format!("{stem}{number}"));
        let mut names = [stem.to_owned()].into_iter().chain(numbered);
        let is_free = |name: &String| files.iter().all(|it| it.pass_name() != Some(name));
        let name = names.find(is_free).expect("some number is free");
        self.add_pass_file(SourceFile::new(format!("{name}.{extension}"), text));
    }

    /// Puts the file in the editor, and its pass in the pipeline. It takes the place of a file of
    /// the same name, and the version with that one goes to the bin.
    pub(super) fn add_pass_file(&self, file: SourceFile) {
        self.finish_typing();
        let snapshot = self.snapshot();
        let (files, plan) = (&snapshot.document.files, &snapshot.document.plan);
        let name = file.pass_name().unwrap_or_default().to_owned();
        let namesake = files.iter().position(|it| it.pass_name() == Some(&name));
        if namesake.is_some_and(|index| files[index].text != file.text) {
            self.keep_copy_in_bin(&file.name);
        }
        self.edit_files(|files| match namesake {
            Some(index) => files[index] = file,
            None => files.push(file),
        });
        self.show_file(namesake.unwrap_or(files.len()));
        if !plans::pipeline(plan).contains(&name) {
            let longer = plans::with_pass(plan, &snapshot.passes, &name);
            self.set_plan(longer, Some(Move::End));
        }
    }
}
