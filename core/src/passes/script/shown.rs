//! What a script shows of an analysis of its own. It is filed with a step, for the Analyses view.

use std::rc::Rc;

use super::turn::Turn;
use super::wire::{Argument, Error, Request};
use crate::ir::{Block, Global, Symbol, Value};
use crate::journal::Position;
use crate::trace::{Rule, facts};

/// Of all sets of one analysis together.
const MOST_MEMBERS: usize = 1 << 21;

static ANALYSE: Rule = Rule {
    name: "analyse",
    facts: "function title",
    title: "analyse {function}",
    why: "{title}: the Analyses view shows it under \"Your own\". The IR does not change.",
};

#[derive(Default)]
pub struct Shown {
    pub title: Option<String>,
    pub function: Option<Global>,
    /// Where in the journal the IR is as it was analysed.
    pub position: Position,
    /// The first is what the analysis starts with.
    pub rounds: Vec<Vec<Visit>>,
    /// It is that of `dataflow`, whose last round changes nothing.
    pub is_solved: bool,
    line: u32,
    members: usize,
}

/// What was shown on one block and its instructions, with nothing else in between.
pub struct Visit {
    pub block: Block,
    pub notes: Vec<Note>,
}

/// It stands until another with the same place and label is shown.
#[derive(PartialEq)]
pub struct Note {
    /// A block or an instruction.
    pub place: Value,
    pub label: Symbol,
    pub members: Vec<Symbol>,
    /// If not, its one member is all of it.
    pub is_set: bool,
}

impl Turn<'_, '_> {
    pub fn show(&mut self, name: &str, mut request: Request) -> Result<(), Error> {
        match name {
            "begin_analysis" => {
                self.file_shown();
                self.shown.title = Some(request.take().text(self.cx.module())?);
                self.shown.line = self.line;
            }
            "end_analysis" => {
                self.shown.is_solved = true;
                self.file_shown();
            }
            "next_round" => {
                let rounds = &mut self.shown.rounds;
                rounds.resize_with(rounds.len().max(1) + 1, Vec::new);
            }
            "visit" => drop(self.visit(&request.take())?),
            _ => {
                let place = self.visit(&request.take())?;
                let module = self.cx.module();
                let symbol = |text: Argument| Ok(module.pool().symbol(&text.text(module)?));
                let label = symbol(request.take())?;
                let members = request.take().list(module)?.into_iter().map(symbol);
                let members = members.collect::<Result<Vec<_>, Error>>()?;
                let is_set = matches!(request.take(), Argument::Bool(true));
                self.shown.members += members.len() + 1;
                if self.shown.members > MOST_MEMBERS {
                    let message = format!("an analysis can show at most {MOST_MEMBERS} members");
                    return Err(Error::Runtime(message));
                }
                let visits = self
                    .shown
                    .rounds
                    .iter_mut()
                    .rev()
                    .find_map(|it| it.last_mut());
                let note = Note {
                    place,
                    label,
                    members,
                    is_set,
                };
                visits.expect("a visit has begun").notes.push(note);
            }
        }
        Ok(())
    }

    /// Begins a visit to the block of a place, unless one is under way.
    fn visit(&mut self, place: &Argument) -> Result<Value, Error> {
        let module = self.cx.module();
        let (global, local) = place.local(module)?;
        let block = match local {
            Value::Block(block) => block,
            Value::Inst(inst) => module.function(global).block_of(inst),
            _ => return Err(place.is_not("an instruction or a block", module)),
        };
        self.require_whole_cfg(global)?;
        if self.shown.function.is_some_and(|other| other != global) {
            self.file_shown();
        }
        let shown = &mut self.shown;
        shown.function = Some(global);
        if shown.line == 0 {
            shown.line = self.line;
        }
        if shown.rounds.is_empty() {
            shown.rounds.push(Vec::new());
        }
        let round = shown.rounds.last_mut().expect("there is one");
        if round.last().is_none_or(|visit| visit.block != block) {
            round.push(Visit {
                block,
                notes: Vec::new(),
            });
        }
        Ok(local)
    }

    /// Ends the analysis that is being shown, if there is one.
    pub fn file_shown(&mut self) {
        let Some(global) = self.shown.function else {
            return;
        };
        let mut shown = std::mem::take(&mut self.shown);
        while shown.rounds.pop_if(|round| round.is_empty()).is_some() {}
        shown.position = self.cx.now();
        let title = self.cx.pool().symbol(shown.title());
        self.cx.focus_on(global);
        self.cx.cite(self.text.span_of(shown.line));
        let attach = |step: &mut crate::trace::Step| step.attach(Rc::new(shown));
        self.cx
            .required_step(&ANALYSE, facts![global, title], attach);
    }
}

impl Shown {
    pub fn title(&self) -> &str {
        self.title.as_deref().unwrap_or("Your analysis")
    }
}
