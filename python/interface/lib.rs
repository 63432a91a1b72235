//! All that the core knows of a Python engine, and all that an engine knows of the core.
//!
//! It is plain data, because in the page the two are separate WebAssembly modules.

use serde::{Deserialize, Serialize};

/// How long one [`Order`] may take, and how much memory an interpreter may hold.
pub const MOST_SECONDS: u64 = 6;
pub const MOST_BYTES: usize = 256 << 20;

/// Answers `_host(request)`, which is a program's only way to reach anything outside itself.
pub type Host<'a> = &'a mut dyn FnMut(&str) -> String;

/// One Python program. Its global names last from one order to the next.
pub trait Interpreter {
    /// Looks for mistakes in a script without running it.
    fn outline(&mut self, script: &str) -> Result<Outline, Failure>;

    fn obey(&mut self, order: &Order, host: Host) -> Result<(), Failure>;
}

#[derive(Debug, Serialize, Deserialize)]
pub struct Outline {
    /// What its top level defines, each with its line.
    pub names: Vec<(String, u32)>,
    pub docstring: Option<String>,
}

#[derive(Debug, Serialize, Deserialize)]
pub enum Order {
    /// Runs code of the host's, which tracebacks leave out.
    Run(String),
    /// Runs the top level of the user's script.
    LoadScript { script: String, hooks: Hooks },
}

/// The names whose use in a script the library wants to hear of.
#[derive(Debug, Default, Serialize, Deserialize)]
pub struct Hooks {
    /// What `from MODULE import ...` calls the library. Its names are there anyway.
    pub module: String,
    /// Reading `x.NAME` calls `_get(x, "NAME")`. Assigning to it or calling it is done on
    /// `_plain(x, "NAME")`.
    pub attributes: Vec<String>,
    /// Just before `NAME(...)` or `x.NAME(...)` is called, so is `_at(line)`. It must give `{}`.
    pub calls: Vec<String>,
}

/// An exception that nothing caught, or a limit that was reached.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub struct Failure {
    /// As `IndexError`.
    pub kind: String,
    pub message: String,
    /// The script's calls that were under way, outermost first.
    pub frames: Vec<Frame>,
}

#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Frame {
    /// From 1.
    pub line: u32,
    /// The bytes of the script that are at fault, if less than the line is.
    pub bytes: Option<(u32, u32)>,
    pub function: Option<String>,
}

impl Failure {
    pub fn new(kind: &str, message: impl Into<String>) -> Self {
        Self {
            kind: kind.to_owned(),
            message: message.into(),
            frames: Vec::new(),
        }
    }

    pub fn out_of_memory() -> Self {
        let message = format!(
            "the script has outgrown its memory limit of {} MiB",
            MOST_BYTES >> 20
        );
        Self::new("MemoryError", message)
    }

    pub fn out_of_time() -> Self {
        let message = format!(
            "the script has reached its time limit of {MOST_SECONDS} seconds; look for a loop that never ends"
        );
        Self::new("TimeoutError", message)
    }
}
