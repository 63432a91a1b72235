//! The table of passes. The page's list, the command and the docs all follow from it.

use serde::{Deserialize, Serialize};

use super::{poolalloc, profile, scalar, utility, vectorize, wrong};
use crate::ir::Complaint;
use crate::trace::{Context, Environment};

pub struct Pass {
    pub name: &'static str,
    /// One line, for lists.
    pub summary: &'static str,
    pub work: Work,
    pub level: PassLevel,
    /// What may stand between `<` and `>` after the name.
    pub parameters: &'static [&'static str],
    pub options: &'static [PassOption],
}

/// What a pass works on. A change to the IR drops the machine code, so this says where in a
/// pipeline the pass can stand.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[non_exhaustive]
pub enum PassLevel {
    #[default]
    Ir,
    Machine,
    /// It optimizes neither, and can stand anywhere.
    Any,
}

#[derive(Clone, Copy)]
pub enum Work {
    /// Called for each function with a body, which is in focus.
    EachFunction(fn(&mut Context)),
    /// Called once, with no function in focus.
    Module(fn(&mut Context) -> Result<(), Complaint>),
    /// Stands for other passes.
    Pipeline(&'static [&'static str]),
}

/// Something that the command takes as `-name=value`.
pub struct PassOption {
    pub name: &'static str,
    pub default: &'static str,
    /// The value names a file that the pass reads.
    pub is_input_file: bool,
}

impl PassOption {
    pub fn value<'a>(&self, environment: &'a Environment) -> &'a str {
        environment
            .options
            .get(self.name)
            .map_or(self.default, String::as_str)
    }

    /// The value as a number. The error says what is wrong with it.
    pub fn number<T: std::str::FromStr>(&self, environment: &Environment) -> Result<T, String> {
        let value = self.value(environment);
        value
            .parse()
            .map_err(|_| format!("-{} takes a whole number, not '{value}'", self.name))
    }
}

impl Pass {
    const fn new(name: &'static str, summary: &'static str, work: Work) -> Self {
        Self {
            name,
            summary,
            work,
            level: PassLevel::Ir,
            parameters: &[],
            options: &[],
        }
    }

    pub const fn function(
        name: &'static str,
        run: fn(&mut Context),
        summary: &'static str,
    ) -> Self {
        Self::new(name, summary, Work::EachFunction(run))
    }

    pub const fn module(
        name: &'static str,
        run: fn(&mut Context) -> Result<(), Complaint>,
        summary: &'static str,
    ) -> Self {
        Self::new(name, summary, Work::Module(run))
    }

    pub const fn pipeline(
        name: &'static str,
        passes: &'static [&'static str],
        summary: &'static str,
    ) -> Self {
        Self::new(name, summary, Work::Pipeline(passes))
    }

    pub const fn with_parameters(self, parameters: &'static [&'static str]) -> Self {
        Self { parameters, ..self }
    }

    pub const fn at_level(self, level: PassLevel) -> Self {
        Self { level, ..self }
    }

    pub const fn with_options(self, options: &'static [PassOption]) -> Self {
        Self { options, ..self }
    }
}

const FAMILIES: &[(&str, &[Pass])] = &[
    ("Pipelines", super::pipeline::defaults::PASSES),
    ("Memory", scalar::memory::PASSES),
    ("Values", scalar::values::PASSES),
    ("Control flow", scalar::control::PASSES),
    ("Loops", scalar::loops::PASSES),
    ("Calls", scalar::calls::PASSES),
    ("Vectors", vectorize::PASSES),
    ("Heap", poolalloc::PASSES),
    ("Profiling", profile::PASSES),
    ("Machine code", super::machine::PASSES),
    ("Utilities", utility::PASSES),
    ("Printing and drawing", super::inspect::PASSES),
    ("Wrong on purpose", wrong::PASSES),
];

/// Every pass, with the name of its family.
pub fn all() -> impl Iterator<Item = (&'static str, &'static Pass)> {
    FAMILIES
        .iter()
        .flat_map(|&(family, passes)| passes.iter().map(move |pass| (family, pass)))
}

pub fn find(name: &str) -> Option<&'static Pass> {
    all().map(|(_, pass)| pass).find(|pass| pass.name == name)
}
