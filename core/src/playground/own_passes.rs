//! Passes that come with the input: a file `NAME.rules` is a pass called NAME.

use std::rc::Rc;

use super::{Language, SourceFile};
use crate::passes::scalar::values::instcombine::OwnRules;
pub use crate::passes::scalar::values::instcombine::builtin_rules;
use crate::passes::{Pass, Registry};

const FAMILY: &str = "Your own";

impl SourceFile {
    /// The name of the pass that the file is, if it is one.
    pub fn pass_name(&self) -> Option<&str> {
        let file = self.name.rsplit(['/', '\\']).next()?;
        let stem = file.rsplit_once('.').map_or(file, |(stem, _)| stem);
        (self.read_as() == Language::Rules).then_some(stem)
    }
}

pub(super) fn without_rules(file: &SourceFile) -> Option<OwnRules> {
    let name = file.name.rsplit(['/', '\\']).next()?;
    Some(OwnRules::named(file.pass_name()?, name))
}

/// The error says why a pipeline could not name the pass.
pub(super) fn add(
    registry: &mut Registry,
    file: &SourceFile,
    pass: OwnRules,
) -> Result<(), String> {
    let name = pass.about().name;
    let is_plain = |letter: char| letter.is_alphanumeric() || "-_.".contains(letter);
    let cause = if name.is_empty() || !name.chars().all(is_plain) {
        "a pass's name can have only letters, digits, `-`, `_` and `.`".to_owned()
    } else if registry.parse(name).is_ok() {
        format!("there is a pass called '{name}' already")
    } else {
        return registry.add(FAMILY, Rc::new(pass));
    };
    Err(format!("{cause}; give {} another name", file.name))
}

/// The passes that a pipeline can name beside these files. It does not read them, so it cannot run them.
pub(super) fn names_beside(files: &[SourceFile]) -> Registry {
    let mut registry = Registry::default();
    for file in files {
        // Opening the files says what is wrong with one.
        let _ = without_rules(file).map(|pass| add(&mut registry, file, pass));
    }
    registry
}
