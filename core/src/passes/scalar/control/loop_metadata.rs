//! What the source says about a loop: `br ..., !llvm.loop !0` on its back edge, with
//! `!0 = distinct !{!0, !{!"llvm.loop.unroll.count", i32 4}}`.
//!
//! Debug information gives every loop such a node, with locations in it. Only hints may make a
//! difference to what a pass does.

use super::edges;
use crate::ir::*;
use crate::trace::Step;

pub const KIND: &str = "llvm.loop";

fn contents(function: &Function, branch: Inst) -> impl Iterator<Item = Meta> {
    let node = function.attachment(branch, KIND);
    let fields = node.map_or(&[][..], |node| &function.pool().node_data(node).fields);
    fields.iter().skip(1).map(|&(_, field)| field)
}

/// The name of a hint, and its number if it has one.
fn as_hint(pool: &Pool, field: Meta) -> Option<(&str, Option<u128>)> {
    let Meta::Node(node) = field else { return None };
    match pool.node_data(node).fields[..] {
        [(_, Meta::String(name)), (_, Meta::Const(number))] => {
            Some((pool.text(name), pool.as_int(number)))
        }
        [(_, Meta::String(name)), ..] => Some((pool.text(name), None)),
        _ => None,
    }
}

pub fn has_hints(function: &Function, branch: Inst) -> bool {
    contents(function, branch).any(|field| as_hint(function.pool(), field).is_some())
}

/// The hint with this name on a latch. The inner value is its number.
pub fn hint(function: &Function, latch: Block, name: &str) -> Option<Option<u128>> {
    let fields = contents(function, edges::terminator(function, latch));
    let mut hints = fields.filter_map(|field| as_hint(function.pool(), field));
    hints
        .find(|&(found, _)| found == name)
        .map(|(_, number)| number)
}

/// Gives the node of one branch to another that takes over its edges.
pub fn hand_on(step: &mut Step, old: Inst, new: Inst) {
    let node = step.attachment(old, KIND);
    if node.is_some() && (has_hints(step, old) || !has_hints(step, new)) {
        step.set_attachment(new, KIND, node);
    }
}

/// For a block that no longer branches back. Left there, the node might pass to another loop.
pub fn remove(step: &mut Step, former_latch: Block) {
    let branch = edges::terminator(step, former_latch);
    step.set_attachment(branch, KIND, None);
}

/// Replaces all hints whose names begin with `family` by one that has no number.
pub fn replace_hints(step: &mut Step, latch: Block, family: &str, name: &str) {
    let (pool, branch) = (step.pool(), edges::terminator(step, latch));
    let is_other =
        |&field: &Meta| as_hint(pool, field).is_none_or(|(name, _)| !name.starts_with(family));
    let added = Meta::Node(pool.tuple([Meta::String(pool.symbol(name))]));
    let node = pool.loop_node(contents(step, branch).filter(is_other).chain([added]));
    step.set_attachment(branch, KIND, Some(node));
}
