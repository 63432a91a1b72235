//! A user's Python script, as a pass.
//!
//! The script runs in an [`Interpreter`], on top of `passwalk.py`. Whatever it wants to know or to
//! change, it asks of a [`Turn`], in JSON.
//!
//! | File | Job |
//! | --- | --- |
//! | `passwalk.py`, `api` | The classes and functions that a script sees, and their list |
//! | `wire` | Requests and replies, and the numbers by which a script knows things |
//! | `turn` | One call of the script's `run`. It hands each request to one of the following |
//! | `attributes`, `questions`, `execute` | Reading the IR, its analyses, and its runs |
//! | `edits`, `control` | Changing instructions, and changing blocks and the module |
//! | `steps`, `wording` | Forming steps, and coping when the user has vetoed one |
//! | `shown` | The script's own analyses |
//! | `allocator` | A script that allocates registers |
//! | `text` | The script's lines, and its tracebacks |

mod allocator;
pub mod api;
mod attributes;
mod control;
mod edits;
mod execute;
mod questions;
pub mod shown;
mod steps;
mod text;
mod turn;
mod wire;
mod wording;

use std::sync::OnceLock;

use passwalk_python_interface::{Interpreter, Order};

use self::text::ScriptText;
use self::turn::{Kept, Turn};
use self::wire::Thing;
use super::machine::regalloc::{self, Narrator};
use super::{About, Pass, PassLevel, Scope};
use crate::ir::Complaint;
use crate::machine::textbook::{Home, Homes, Method};
use crate::machine::{Choice, Witness};
use crate::rare;
use crate::trace::Context;

static PYTHON: OnceLock<fn() -> Box<dyn Interpreter>> = OnceLock::new();

/// Says how to start an interpreter. The core has none of its own.
pub fn set_python(start: fn() -> Box<dyn Interpreter>) {
    PYTHON.get_or_init(|| start);
}

fn start_python() -> Result<Box<dyn Interpreter>, Complaint> {
    let missing = || Complaint::without_place("this program was built without Python");
    PYTHON.get().map(|start| start()).ok_or_else(missing)
}

pub struct Script {
    name: String,
    summary: String,
    scope: Scope<'static>,
    /// For a register allocator: the line that defines `allocate`.
    allocates: Option<u32>,
    text: ScriptText,
}

/// A script that has been loaded. It lasts for one run of the pass, and so do its global variables.
struct Loaded {
    interpreter: Box<dyn Interpreter>,
    kept: Kept,
}

impl Script {
    /// A pass with this name that has no code yet.
    pub fn named(name: &str, file: &str) -> Self {
        Self {
            name: name.to_owned(),
            summary: format!("Runs {file}"),
            scope: Scope::EachFunction,
            allocates: None,
            text: ScriptText::new(file, "", 0),
        }
    }

    /// Takes a text whose spans begin at `base`, and checks it without running it.
    pub fn read(&mut self, source: &str, base: u32) -> Result<(), Complaint> {
        rare::require()?;
        self.text = ScriptText::new(&self.text.file, source, base);
        let text = &self.text;
        text.require_decoded()?;
        let outline = (start_python()?.outline(&text.source)).map_err(|it| text.complaint(&it))?;
        if let Some((name, line)) = outline.names.iter().find(|it| api::is_reserved(&it.0)) {
            let message = format!("Passwalk needs the name `{name}` itself; choose another");
            return Err(Complaint::new(text.span_of(*line), message));
        }
        let line_of = |wanted| (outline.names.iter()).find(|(name, _)| name == wanted);
        self.scope = match (line_of("run"), line_of("run_module")) {
            (Some(_), None) => Scope::EachFunction,
            (None, Some(_)) => Scope::Module,
            (Some(_), Some((_, line))) => {
                let message = "a script has `run` or `run_module`, and not both; rename one";
                return Err(Complaint::new(text.span_of(*line), message));
            }
            (None, None) if let Some(&(_, line)) = line_of("allocate") => {
                self.allocates = Some(line);
                Scope::EachFunction
            }
            (None, None) => {
                let message = "a script needs `def run(function):` or `def run_module(module):`, or as a register allocator `def allocate(function, values):`";
                return Err(Complaint::new(text.span_of(1), message));
            }
        };
        let docstring = outline.docstring.unwrap_or_default();
        if let Some(first_line) = docstring.trim().lines().next() {
            self.summary = first_line.trim_end_matches('.').to_owned();
        }
        Ok(())
    }

    fn load(&self, cx: &mut Context) -> Result<Loaded, Complaint> {
        let mut loaded = Loaded {
            interpreter: start_python()?,
            kept: Kept::default(),
        };
        let script = Order::LoadScript {
            script: self.text.source.clone(),
            hooks: api::hooks(),
        };
        for order in [Order::Run(api::LIBRARY.to_owned()), script] {
            self.obey(cx, &mut loaded, &order)?;
        }
        Ok(loaded)
    }

    fn obey(&self, cx: &mut Context, loaded: &mut Loaded, order: &Order) -> Result<(), Complaint> {
        let mut turn = Turn::new(cx, &mut loaded.kept, &self.text);
        let result = (loaded.interpreter).obey(order, &mut |request| turn.serve(request));
        turn.finish(result.err())
    }

    fn allocate(&self, cx: &mut Context, loaded: &mut Loaded, line: u32) -> Result<(), Complaint> {
        let Some(problem) = regalloc::begin(cx, Method::Script)? else {
            return Ok(());
        };
        loaded.kept.allocation = Some(allocator::Exchange {
            question: Some(allocator::question(&problem, cx)),
            answer: Default::default(),
        });
        let number = loaded.kept.things.number_of(Thing::Function(cx.global()));
        let call = format!("_known.clear()\n_allocate(allocate, _thing({number}))");
        self.obey(cx, loaded, &Order::Run(call))?;
        let answer = loaded.kept.allocation.take().map(|it| it.answer);
        // A script that has been cut short has given no answer.
        let Some(answer) = answer.filter(|it| matches!(it, wire::Argument::List(_))) else {
            return Ok(());
        };
        let site = self.text.span_of(line);
        let choices = allocator::choices(&problem, answer, cx.module(), cx);
        let choices = choices.map_err(|message| Complaint::new(site, message))?;
        cx.cite(site);
        let (mut homes, mut narrator) = (Homes::new(), Narrator::new(cx, &problem, Method::Script));
        for choice in choices {
            if let Choice::Assign {
                value, register, ..
            } = choice
            {
                homes[value] = Home::Register(register);
            }
            narrator.record(choice);
        }
        cx.cite(Default::default());
        regalloc::end(cx, &problem, homes).map_err(|it| Complaint::new(site, it.message))
    }
}

impl Pass for Script {
    fn about(&self) -> About<'_> {
        let mut about = About::new(&self.name, &self.summary, self.scope);
        if self.allocates.is_some() {
            about.level = PassLevel::Machine;
        }
        about
    }

    fn run(&self, cx: &mut Context) -> Result<(), Complaint> {
        rare::require()?;
        let (entry, subject) = match cx.focus() {
            Some(erased) if !cx.module().contains(erased) => return Ok(()),
            Some(function) => ("run", Thing::Function(function)),
            None => ("run_module", Thing::Module),
        };
        let mut loaded = match cx.take_kept() {
            Some(loaded) => loaded,
            None => self.load(cx)?,
        };
        if let Some(line) = self.allocates {
            self.allocate(cx, &mut loaded, line)?;
        } else {
            let number = loaded.kept.things.number_of(subject);
            let call = Order::Run(format!("_known.clear()\n{entry}(_thing({number}))"));
            self.obey(cx, &mut loaded, &call)?;
        }
        cx.keep(loaded);
        Ok(())
    }
}
