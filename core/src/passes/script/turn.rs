//! One call of a script, during which its requests are served.

use std::rc::Rc;

use passwalk_python_interface::Failure;

use super::allocator::Exchange;
use super::shown::Shown;
use super::steps::Steps;
use super::text::{self, ScriptText};
use super::wire::{self, Answer, Argument, Error, Reply, Request, Things};
use super::wording::{Rules, Words};
use super::{control, edits, execute};
use crate::analysis::FunctionAnalysis;
use crate::analysis::alias::Aliases;
use crate::ir::{Complaint, Global};
use crate::journal::Stamp;
use crate::trace::{Context, Tone};

/// What the host remembers from one turn to the next.
#[derive(Default)]
pub struct Kept {
    pub things: Things,
    pub rules: Rules,
    /// While `allocate` runs.
    pub allocation: Option<Exchange>,
}

pub struct Turn<'a, 'cx> {
    pub cx: &'a mut Context<'cx>,
    pub kept: &'a mut Kept,
    pub text: &'a ScriptText,
    /// The function that the script was called for.
    pub home: Option<Global>,
    /// The script's line that made the latest request.
    pub line: u32,
    pub steps: Steps,
    /// What the script has shown since it last changed anything.
    pub shown: Shown,
    pub aliases: Option<(Global, Aliases)>,
    /// The CFG that was last found to be whole.
    whole_cfg: Option<(Global, Stamp)>,
}

impl<'a, 'cx> Turn<'a, 'cx> {
    pub fn new(cx: &'a mut Context<'cx>, kept: &'a mut Kept, text: &'a ScriptText) -> Self {
        Self {
            home: cx.focus(),
            cx,
            kept,
            text,
            line: 0,
            steps: Steps::default(),
            shown: Shown::default(),
            aliases: None,
            whole_cfg: None,
        }
    }

    pub fn serve(&mut self, request: &str) -> String {
        let before = self.cx.now();
        let answer = match Request::read(request, &self.kept.things) {
            Some(request) => self.answer(request),
            None => Err(Error::Value(
                "Passwalk cannot take this argument".to_owned(),
            )),
        };
        let reply = wire::written(&answer, &mut self.kept.things);
        // The script remembers the attributes that it has read, until it is told this.
        match self.cx.now() == before {
            true => reply,
            false => format!("[\"changed\",{reply}]"),
        }
    }

    fn answer(&mut self, mut request: Request) -> Answer {
        let name = std::mem::take(&mut request.name);
        if name != "end_step" && self.is_over() {
            return Err(Error::Exit);
        }
        if request.line > 0 {
            self.line = request.line;
        }
        let module = self.cx.module();
        match &*name {
            "get" => self.attribute(&request.take().text(module)?, &request.take()),
            "print" => {
                let text = request.take().text(module)?;
                let (site, is_ahead) = (self.text.span_of(self.line), self.steps.is_pending());
                self.cx.write_to_console(Tone::Plain, site, text, is_ahead);
                Ok(Reply::none())
            }
            "execute" => execute::run(self.cx, request.take()),
            "show" | "visit" | "next_round" | "begin_analysis" | "end_analysis" => {
                self.show(&name, request).map(|()| Reply::none())
            }
            "dominates" | "contains" | "may_alias" | "may_write" | "may_read" | "fold"
            | "successor_for" | "lookup" | "constant" => self.question(&name, request),
            "temporaries" if let Some(exchange) = &mut self.kept.allocation => {
                Ok(exchange.question.take().unwrap_or_else(Reply::none))
            }
            "homes" if let Some(exchange) = &mut self.kept.allocation => {
                exchange.answer = request.take();
                Ok(Reply::none())
            }
            "begin_step" | "end_step" | "missed" => self.change(&name, request),
            _ if self.kept.allocation.is_some() => Err(Error::Runtime(
                "a register allocator can read the IR, and cannot change it".to_owned(),
            )),
            _ => self.change(&name, request),
        }
    }

    fn change(&mut self, name: &str, mut request: Request) -> Answer {
        self.file_shown();
        // Neither of these lets an address escape, so what is known of aliases stays true.
        if !matches!(
            name,
            "erase" | "move_to" | "move_before" | "begin_step" | "end_step"
        ) {
            self.aliases = None;
        }
        match name {
            "begin_step" => self.begin_step(Words::read(request, self.cx.module())?)?,
            "end_step" => {
                let has_failed = matches!(request.take(), Argument::Bool(true));
                return self.end_step(has_failed).map(Reply::plain);
            }
            "missed" => self.missed(&Words::read(request, self.cx.module())?),
            "save" => self.save()?,
            "rollback" => self.close_checkpoint(true)?,
            "accept" => self.close_checkpoint(false)?,
            _ => {
                let edit = match name {
                    "define" | "set_counts" | "add_block" | "split_block" | "split_edge"
                    | "set_successor" | "make_preheader" => control::prepare(self, name, request),
                    _ => edits::prepare(self.cx.module(), name, request),
                };
                return self.perform(edit);
            }
        }
        Ok(Reply::none())
    }

    /// Inside a step, a block may have no terminator yet, and the analyses cannot cope with that.
    pub fn require_whole_cfg(&mut self, global: Global) -> Result<(), Error> {
        let module = self.cx.module();
        let Some(function) = module.body(global) else {
            let name = module.spell(global);
            return Err(Error::Value(format!("{name} is only declared")));
        };
        let cfg = Some((global, function.cfg_stamp()));
        if cfg != self.whole_cfg {
            let is_ended = |block| function.terminator(block).is_some();
            if !function.has_sound_edges() || !function.blocks().all(is_ended) {
                return Err(Error::Runtime(format!(
                    "the control flow of {} is incomplete here; first give each block a terminator",
                    module.spell(global)
                )));
            }
            self.whole_cfg = cfg;
        }
        Ok(())
    }

    pub fn analysis<A: FunctionAnalysis>(&mut self, global: Global) -> Result<Rc<A>, Error> {
        self.require_whole_cfg(global)?;
        Ok(self.cx.analyses().of_function(self.cx.module(), global))
    }

    /// Closes what the script has left open, and says what went wrong.
    pub fn finish(mut self, failure: Option<Failure>) -> Result<(), Complaint> {
        let failure = failure.filter(|it| !self.is_over() || it.message != Error::EXIT);
        if !self.cx.is_stopped() {
            self.file_shown();
        }
        let fault = self.wind_up(failure.as_ref().map(text::summary));
        match failure.filter(|_| !self.steps.has_met_veto && !self.cx.is_stopped()) {
            Some(failure) => {
                for (site, line) in self.text.traceback(&failure) {
                    self.cx.write_to_console(Tone::Error, site, line, false);
                }
                Err(self.text.complaint(&failure))
            }
            None => fault.map_or(Ok(()), |fault| {
                let line = format!("{}\n", fault.message);
                self.cx
                    .write_to_console(Tone::Error, fault.span, line, false);
                Err(fault)
            }),
        }
    }
}
