//! What the source says about a loop: `br ..., !llvm.loop !0` on its back edge, with
//! `!0 = distinct !{!0, !{!"llvm.loop.unroll.count", i32 4}}`.
//!
//! Debug information gives every loop such a node, with locations in it. Only hints may make a
//! difference to what a pass does.

use super::loops::Loop;
use crate::ir::*;

pub const KIND: &str = "llvm.loop";

/// The fields of a branch's node, after the one that names the node itself.
pub fn contents(function: &Function, branch: Inst) -> impl Iterator<Item = Meta> {
    let node = function.attachment(branch, KIND);
    let fields = node.map_or(&[][..], |node| &function.pool().node_data(node).fields);
    fields.iter().skip(1).map(|&(_, field)| field)
}

/// The name of a hint, and its number if it has one.
pub fn as_hint(pool: &Pool, field: Meta) -> Option<(&str, Option<u128>)> {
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
    let fields = contents(function, function.terminator(latch)?);
    let mut hints = fields.filter_map(|field| as_hint(function.pool(), field));
    hints
        .find(|&(found, _)| found == name)
        .map(|(_, number)| number)
}

/// Whether the source promises that the loop ends, unless it does input or output.
pub fn must_progress(function: Body, current: &Loop) -> bool {
    let mut latches = current.latches(&function).into_iter();
    latches.all(|latch| must_progress_at(function, latch, true))
}

/// The same for a back edge from this block. A hint on its branch counts only if it has no other back edge.
pub fn must_progress_at(function: Body, latch: Block, is_only_back_edge: bool) -> bool {
    function.has_attr("mustprogress")
        || is_only_back_edge && hint(&function, latch, "llvm.loop.mustprogress").is_some()
}
