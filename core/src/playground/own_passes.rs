//! Passes that come with the input: a file `NAME.rules` or `NAME.py` is a pass called NAME.

use std::rc::Rc;

pub use passwalk_python_interface as python;

use super::{Language, SourceFile, recordings};
use crate::ir::Complaint;
use crate::passes::recorded::external::External;
use crate::passes::scalar::values::instcombine::OwnRules;
pub use crate::passes::scalar::values::instcombine::builtin_rules;
use crate::passes::script::Script;
pub use crate::passes::script::api::{ApiEntry, ApiKind, entries as script_api};
pub use crate::passes::script::set_python;
use crate::passes::{Pass, Registry};
use crate::rare;

const FAMILY: &str = "Your own";

impl SourceFile {
    /// The name of the pass that the file is, if it is one.
    pub fn pass_name(&self) -> Option<&str> {
        let file = self.name_without_folder();
        let stem = file.rsplit_once('.').map_or(file, |(stem, _)| stem);
        self.read_as().is_pass().then_some(stem)
    }

    fn name_without_folder(&self) -> &str {
        self.name.rsplit(['/', '\\']).next().unwrap_or_default()
    }
}

/// The pass that a file is, if it is one. Its spans begin at `base`.
pub(super) fn read(
    file: &SourceFile,
    base: u32,
    warnings: &mut Vec<Complaint>,
) -> Result<Option<Rc<dyn Pass>>, Vec<Complaint>> {
    let Some(name) = file.pass_name() else {
        return Ok(None);
    };
    if file.read_as() == Language::External {
        return Ok(Some(external(name, file).map_err(|error| vec![error])?));
    }
    if file.read_as() == Language::Python {
        let mut script = Script::named(name, file.name_without_folder());
        script.read(&file.text, base).map_err(|error| vec![error])?;
        return Ok(Some(Rc::new(script)));
    }
    let mut rules = OwnRules::named(name, file.name_without_folder());
    rules.read(&file.text, base)?;
    warnings.extend(rules.doubts());
    Ok(Some(Rc::new(rules)))
}

fn external(name: &str, file: &SourceFile) -> Result<Rc<dyn Pass>, Complaint> {
    rare::require()?;
    let pass = External::read(name, &file.text).map_err(Complaint::without_place)?;
    Ok(Rc::new(pass))
}

fn unread(file: &SourceFile) -> Option<Rc<dyn Pass>> {
    let (name, short) = (file.pass_name()?, file.name_without_folder());
    Some(match file.read_as() {
        Language::Python => Rc::new(Script::named(name, short)),
        Language::External => external(name, file).ok()?,
        _ => Rc::new(OwnRules::named(name, short)),
    })
}

/// The error says why a pipeline could not name the pass.
pub(super) fn add(
    registry: &mut Registry,
    file: &SourceFile,
    pass: Rc<dyn Pass>,
) -> Result<(), String> {
    let name = pass.about().name;
    let is_plain = |letter: char| letter.is_alphanumeric() || "-_.".contains(letter);
    let cause = if name.is_empty() || !name.chars().all(is_plain) {
        "a pass's name can have only letters, digits, `-`, `_` and `.`".to_owned()
    } else if registry.parse(name).is_ok() {
        format!("there is a pass called '{name}' already")
    } else {
        return registry.add(FAMILY, pass);
    };
    Err(format!("{cause}; give {} another name", file.name))
}

/// The passes that a pipeline can name beside these files. It does not read them, so it cannot run them.
pub(super) fn names_beside(files: &[SourceFile]) -> Registry {
    let mut registry = Registry::default();
    // Opening the files says what is wrong with one.
    let _ = recordings::add_passes(&mut registry, files.iter());
    for file in files {
        let _ = unread(file).map(|pass| add(&mut registry, file, pass));
    }
    registry
}
