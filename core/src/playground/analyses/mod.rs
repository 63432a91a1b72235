//! Analyses to look at, of the state at the cursor. Each is run when it is asked for, and drawn
//! through [`graphs::draw`](super::graphs::draw).

mod about;
pub(super) mod constants;
pub(super) mod dataflow;
mod equations;
mod heap;
pub mod nests;
pub(super) mod own;
pub(super) mod points_to;
mod rounds;
mod sentence;
mod sets_file;
pub(super) mod structure;
pub(super) mod value_numbers;

pub use about::{About, AboutQuery, about};
pub use heap::{HeapFact, HeapFacts, HeapNode, HeapNodeQuery, heap_node};
pub(super) use heap::{heap_diagram, structure_colours};
pub use own::{OwnAnalysis, OwnSet, own_analyses};
pub use points_to::{AliasRow, AliasTable, AliasTableQuery, alias_table};
pub use rounds::{RoundRow, RoundTable, SetCell, rounds};
pub(super) use sentence::Sentence;

use super::graphs::{Detail, GraphLine};
use super::tokens;
use crate::analysis::dataflow::Variables;
use crate::ir::Body;
use crate::ir::{Function, Global, Inst, Module};
use crate::passes::scalar::memory::is_promotable;
use crate::text::view;

/// The function that an analysis is of, and how to show it.
#[derive(Clone, Copy)]
pub(super) struct Subject<'a> {
    pub module: &'a Module,
    pub global: Global,
    pub detail: Detail,
    /// How far to run the analysis. `None` is to its end.
    pub stage: Option<u32>,
    /// How many blocks that stage's round has visited. `None` is all.
    pub visited: Option<u32>,
}

impl<'a> Subject<'a> {
    pub fn function(self) -> &'a Function {
        self.module.function(self.global)
    }

    pub fn body(self) -> Body<'a> {
        Body::of(self.module, self.global)
    }

    /// The stack slots that stand for the textbook's variables.
    pub fn variables(self) -> Variables {
        let function = self.function();
        let insts = function
            .entry()
            .into_iter()
            .flat_map(|it| function.insts(it));
        insts
            .filter(|&slot| is_promotable(self.body(), slot))
            .collect()
    }

    pub fn name(self) -> String {
        self.module.spell(self.global)
    }

    pub fn shows_code(self) -> bool {
        self.detail.shows_code(self.function())
    }

    pub fn code(self, inst: Inst) -> Vec<GraphLine> {
        let text = view::inst(self.module, self.function(), inst);
        let line = |line: &str| GraphLine {
            tokens: tokens::of_code(self.module.pool(), line.strip_prefix("  ").unwrap_or(line)),
            ..GraphLine::default()
        };
        let lines = text.lines().map(line).collect();
        match self.detail {
            Detail::Full => lines,
            _ => crate::graph::abridge(lines),
        }
    }
}
