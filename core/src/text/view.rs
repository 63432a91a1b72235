//! Single items as the IR view shows them, each in time proportional to its own size.
//!
//! Nothing is renumbered. An unnamed value keeps its number for life. A metadata node or an
//! attribute group shows the number that it had in the input, and is written out in place if it had none.
//! A `!tbaa` tag with no number is left out.

use super::print::{Writer, is_in_view};
use crate::ir::{Attachments, Block, Const, Function, Global, Inst, MetaNode, Module, Pool, Value};

fn written<'a>(module: &'a Module, write: impl FnOnce(&mut Writer<'a>)) -> String {
    let mut writer = Writer::for_view(module);
    write(&mut writer);
    writer.finish()
}

fn lines<'a>(module: &'a Module, write: impl FnOnce(&mut Writer<'a>)) -> Vec<String> {
    written(module, write)
        .lines()
        .filter(|line| !line.is_empty())
        .map(str::to_owned)
        .collect()
}

/// An instruction or a debug record. A `switch` has several lines; the first is not indented.
pub fn inst(module: &Module, function: &Function, inst: Inst) -> String {
    written(module, |writer| writer.inst(function, inst))
}

/// Those of the attachments that [`inst`] writes.
pub fn shown_attachments(pool: &Pool, attachments: Attachments) -> Attachments {
    let mut shown = pool.attachment_list(attachments).to_vec();
    shown.retain(|&(kind, node)| is_in_view(pool, pool.text(kind), node));
    pool.attachments(&shown)
}

/// `name:`, and a comment that lists the predecessors.
pub fn label(function: &Function, block: Block) -> String {
    written(&Module::new(function.pool().clone()), |writer| {
        writer.label(function, block)
    })
}

/// The line of a variable, an alias or a declaration, or the first line of a definition.
pub fn header(module: &Module, global: Global) -> String {
    written(module, |writer| writer.header(global))
}

/// An operand, without its type.
pub fn value(module: &Module, function: &Function, value: Value) -> String {
    written(module, |writer| writer.value(function, value))
}

/// A constant, without its type.
pub fn constant(module: &Module, constant: Const) -> String {
    written(module, |writer| writer.constant(constant))
}

/// A metadata node where it is used: its number, or else what it holds.
pub fn node(module: &Module, node: MetaNode) -> String {
    written(module, |writer| writer.node(node))
}

pub fn node_contents(module: &Module, node: MetaNode) -> String {
    written(module, |writer| writer.node_contents(node))
}

/// The lines before the first global: the target, struct types and comdats.
pub fn preamble(module: &Module) -> Vec<String> {
    lines(module, Writer::preamble)
}

/// The lines after the last global: attribute groups and named metadata.
pub fn trailer(module: &Module) -> Vec<String> {
    lines(module, |writer| {
        writer.attribute_groups(&module.preamble().attribute_groups);
        writer.named_metadata();
    })
}
