//! Graphs of the state at the cursor.

use rustc_hash::{FxHashMap, FxHashSet};
use serde::{Deserialize, Serialize};

use super::{Diagnostic, Line, LineChange, LineQuery, Playground, Scope, function_named};
use crate::graph::{self, BlockText};
pub use crate::graph::{
    Drawing, DrawnEdge, DrawnNode, GraphEdge, GraphFormat, GraphLine, GraphNode, Mark, Position,
    Rect,
};
use crate::ir::{Block, Global, Module};

/// With more blocks than this, [`Detail::Auto`] shows only their names.
const MOST_BLOCKS_WITH_CODE: usize = 60;

#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct GraphQuery {
    pub kind: GraphKind,
    /// With or without the `@`. `None` is `@main`, or else the only function.
    pub function: Option<String>,
    pub detail: Detail,
    /// Marks what the pass, step or change at the cursor did.
    pub marks_changes: bool,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[non_exhaustive]
pub enum GraphKind {
    #[default]
    Cfg,
}

/// How much of a block to show.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[non_exhaustive]
pub enum Detail {
    /// `Abridged`, or `Names` for a large function.
    #[default]
    Auto,
    Names,
    /// Narrow blocks: lines are wrapped and lose their alignment and metadata, and the middle of a
    /// long block is left out.
    Abridged,
    Full,
}

/// A function's control flow before the cursor's pass, step or change.
#[derive(Default)]
struct Before {
    blocks: FxHashSet<Block>,
    edges: FxHashSet<(Block, Block)>,
}

impl Playground {
    /// Fails if the query names no function that has a body at the cursor.
    pub fn graph(&mut self, query: &GraphQuery) -> Result<Drawing, Diagnostic> {
        let global = chosen_function(self.module_at_cursor(), query.function.as_deref())?;
        let mut texts = self.block_texts(global, query);
        if query.marks_changes {
            self.mark_changes(global, &mut texts);
        }
        let module = self.module_at_cursor();
        let describe = |block| texts.remove(&block).unwrap_or_default();
        let diagram = graph::control_flow(&module.spell(global), module.function(global), describe);
        Ok(diagram.draw())
    }

    fn block_texts(&mut self, global: Global, query: &GraphQuery) -> FxHashMap<Block, BlockText> {
        let module = self.module_at_cursor();
        let function = module.function(global);
        let is_large = function.blocks().nth(MOST_BLOCKS_WITH_CODE).is_some();
        if query.detail == Detail::Names || (query.detail == Detail::Auto && is_large) {
            return FxHashMap::default();
        }
        let named = |block| (function.spell(block), block);
        let blocks: FxHashMap<String, Block> = function.blocks().map(named).collect();
        let all_lines = LineQuery {
            scope: Scope::Function(module.spell(global)),
            first: Some(0),
            count: u32::MAX,
        };
        let mut texts = FxHashMap::<Block, BlockText>::default();
        for line in self.lines(&all_lines).lines {
            if let Some(&block) = line.block.as_ref().and_then(|name| blocks.get(name)) {
                let line = instruction_line(line, query.marks_changes);
                texts.entry(block).or_default().lines.extend(line);
            }
        }
        if query.detail != Detail::Full {
            for text in texts.values_mut() {
                text.lines = graph::abridge(std::mem::take(&mut text.lines));
            }
        }
        texts
    }

    fn mark_changes(&mut self, global: Global, texts: &mut FxHashMap<Block, BlockText>) {
        let before = self.control_flow_before(global);
        let touched = self.touched_blocks(global);
        let function = self.module_at_cursor().function(global);
        for block in function.blocks() {
            let text = texts.entry(block).or_default();
            let is_new = |&successor: &Block| !before.edges.contains(&(block, successor));
            text.new_successors = function.successors(block).filter(is_new).collect();
            if !before.blocks.contains(&block) {
                text.mark = Mark::Added;
            } else if touched.contains(&block) {
                text.mark = Mark::Changed;
            }
        }
    }

    fn control_flow_before(&mut self, global: Global) -> Before {
        self.history.seek(self.history.stretch(self.point).0);
        let module = self.history.module();
        let Some(function) = module.body(global).filter(|_| module.contains(global)) else {
            return Before::default();
        };
        let edges = |block| function.successors(block).map(move |to| (block, to));
        Before {
            blocks: function.blocks().collect(),
            edges: function.blocks().flat_map(edges).collect(),
        }
    }
}

/// Nothing for a label, a debug record, or a line that the step removed.
fn instruction_line(line: Line, marks_changes: bool) -> Option<GraphLine> {
    line.index?;
    let mark = match line.change {
        LineChange::Removed | LineChange::Old => return None,
        LineChange::Added if marks_changes => Mark::Added,
        LineChange::New if marks_changes => Mark::Changed,
        _ => Mark::Same,
    };
    let mut tokens = line.tokens;
    if let Some(first) = tokens.first_mut()
        && let Some(unindented) = first.text.strip_prefix("  ")
    {
        first.text = unindented.to_owned();
    }
    tokens.retain(|token| !token.text.is_empty());
    for token in &mut tokens {
        token.marked &= marks_changes;
    }
    Some(GraphLine {
        tokens,
        mark,
        ..GraphLine::default()
    })
}

pub(super) fn chosen_function(module: &Module, name: Option<&str>) -> Result<Global, Diagnostic> {
    const MOST_LISTED: usize = 8;
    let defined: Vec<Global> = module.functions().map(|(global, _)| global).collect();
    let problem = match (
        function_named(module, name.unwrap_or("main")),
        name,
        &defined[..],
    ) {
        (Some(global), ..) | (None, None, &[global]) => return Ok(global),
        (.., []) => return Err(Diagnostic::error("the module defines no function")),
        (_, Some(name), _) => format!("no function `{name}` is defined"),
        (_, None, _) => "there is no @main, so a function must be named".to_owned(),
    };
    let listed = defined.iter().take(MOST_LISTED);
    let mut names: Vec<String> = listed.map(|&global| module.spell(global)).collect();
    if defined.len() > MOST_LISTED {
        names.push(format!("and {} more", defined.len() - MOST_LISTED));
    }
    Err(Diagnostic::error(format!(
        "{problem}; the module has {}",
        names.join(", ")
    )))
}
