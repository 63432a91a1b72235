//! What a pass is, to those who list, check and run it.

use serde::{Deserialize, Serialize};

use crate::ir::Complaint;
use crate::trace::{Context, Environment};

pub trait Pass {
    fn about(&self) -> About<'_>;

    /// Called as its [`Scope`] says. An error stops the pipeline, and the steps so far stay.
    fn run(&self, cx: &mut Context) -> Result<(), Complaint>;

    /// Whether its code is [rare](crate::rare).
    fn is_rare(&self) -> bool {
        false
    }

    /// For a pipeline that came with the input: the passes that it stands for. `NAME<3>` is the
    /// first three.
    fn members(&self) -> Option<&[String]> {
        None
    }

    /// For a pass that learns its results as it runs: the text that its file has by now.
    fn text_of_file(&self) -> Option<String> {
        None
    }
}

/// What a pass declares about itself.
#[derive(Clone, Copy)]
pub struct About<'a> {
    pub name: &'a str,
    /// One line, for lists.
    pub summary: &'a str,
    pub scope: Scope<'a>,
    pub level: PassLevel,
    /// What may stand between `<` and `>` after the name.
    pub parameters: &'a [&'a str],
    pub options: &'a [PassOption],
}

impl<'a> About<'a> {
    /// A pass on IR, with no parameters and no options.
    pub const fn new(name: &'a str, summary: &'a str, scope: Scope<'a>) -> Self {
        Self {
            name,
            summary,
            scope,
            level: PassLevel::Ir,
            parameters: &[],
            options: &[],
        }
    }
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Scope<'a> {
    /// It is run for each function with a body, which is in focus.
    EachFunction,
    /// It is run once, with no function in focus.
    Module,
    /// It is never run, but stands for the passes of these stages.
    Pipeline(&'a [&'a [&'a str]]),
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

/// Something that the command takes as `-name=value`.
#[derive(Clone, Copy)]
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
