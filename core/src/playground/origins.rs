//! Between the input's lines and the IR at the cursor, in both directions.
//!
//! Every instruction keeps the span of the text that it came from, and one that a pass makes
//! inherits the span of the one it replaces. So nothing is stored here: each answer is a search.

use std::collections::BTreeMap;

use serde::{Deserialize, Serialize};

use super::{Place, Snapshot};
use crate::ir::{Function, Global, Inst, Meta, Module, Span, Value};
use crate::playground::weights;

/// A block that holds code of some line.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct BlockOfLine {
    /// With its `@`.
    pub function: String,
    /// With its `%`.
    pub block: String,
}

/// Where a global comes from, or with `function` one of its values or blocks.
pub fn source_of(snapshot: Snapshot, function: Option<&str>, name: &str) -> Option<Place> {
    let module = snapshot.module();
    let span = match function {
        Some(function) => span_of_local(module, module.function_named(function)?, name)?,
        None => {
            let global = module.globals().find(|&it| module.spell(it) == name)?;
            module.header(global).span
        }
    };
    snapshot.sources.place(span)
}

/// The blocks in which a line of a file has instructions, in the module's order.
pub fn blocks_of_line(snapshot: Snapshot, file: usize, line: u32) -> Vec<BlockOfLine> {
    let sources = snapshot.sources;
    let module = snapshot.module();
    let mut found = Vec::new();
    for (global, function) in module.functions() {
        let is_of_line = |inst| sources.line(function.inst(inst).origin.span) == Some((file, line));
        let blocks = function.blocks();
        let blocks = blocks.filter(|&block| function.insts(block).any(is_of_line));
        found.extend(blocks.map(|block| BlockOfLine {
            function: module.spell(global),
            block: function.spell(block),
        }));
    }
    found
}

/// Each line of a file that has code, with the count of the hottest block that holds some of it.
/// `from_run` is as in [`WeightQuery`](super::weights::WeightQuery).
pub fn line_counts(snapshot: Snapshot, file: usize, from_run: bool) -> Vec<(u32, u64)> {
    let functions = snapshot.module().functions();
    let globals: Vec<Global> = functions.map(|(global, _)| global).collect();
    let mut counts = BTreeMap::new();
    for global in globals {
        let Some(profile) = weights::profile_of(snapshot, global, from_run) else {
            continue;
        };
        let function = snapshot.module().function(global);
        for inst in function.all_insts() {
            let line = snapshot.sources.line(function.inst(inst).origin.span);
            if let Some((_, line)) = line.filter(|&(of, _)| of == file)
                && let Some(count) = profile.block_count(function.block_of(inst))
            {
                let most: &mut u64 = counts.entry(line).or_default();
                *most = super::weights::capped(count).max(*most);
            }
        }
    }
    counts.into_iter().collect()
}

fn span_of_local(module: &Module, global: Global, name: &str) -> Option<Span> {
    let function = module.function(global);
    let span = |inst| function.inst(inst).origin.span;
    match function.locals().find(|&it| function.spell(it) == name)? {
        Value::Inst(inst) => Some(span(inst)),
        Value::Block(block) => std::iter::once(function.block_span(block))
            .chain(function.insts(block).map(span))
            .find(|span| span.is_known()),
        _ => Some(module.header(global).span),
    }
}

/// What the instruction's `!dbg` says, as `sum.c:12`.
pub(super) fn debug_line(function: &Function, inst: Inst) -> Option<String> {
    let pool = function.pool();
    let node = |of, field| match pool.field(of, field)? {
        Meta::Node(node) => Some(node),
        _ => None,
    };
    let text = |of, field| match pool.field(of, field)? {
        Meta::Word(text) | Meta::String(text) => Some(pool.text(text)),
        _ => None,
    };
    let location = function.inst(inst).origin.location.expand()?;
    // Line 0 stands for code that belongs to no line.
    let line = text(location, "line").filter(|&line| line != "0")?;
    let path = text(node(node(location, "scope")?, "file")?, "filename")?;
    Some(format!("{}:{line}", path.rsplit(['/', '\\']).next()?))
}
