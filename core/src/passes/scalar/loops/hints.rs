//! What the source says about a loop: `br ..., !llvm.loop !0` on its back edge, with
//! `!0 = distinct !{!0, !{!"llvm.loop.unroll.count", i32 4}}`.

use crate::ir::*;
use crate::passes::scalar::control::edges::{self, LOOP_METADATA};
use crate::trace::Step;

fn listed(function: &Function, latch: Block) -> impl Iterator<Item = Meta> {
    let node = function.attachment(edges::terminator(function, latch), LOOP_METADATA);
    let fields = node.map_or(&[][..], |node| &function.pool().node_data(node).fields);
    fields.iter().skip(1).map(|&(_, field)| field)
}

/// The name of a hint, and its number if it has one.
fn read(pool: &Pool, hint: Meta) -> Option<(&str, Option<u128>)> {
    let Meta::Node(node) = hint else { return None };
    match pool.node_data(node).fields[..] {
        [(_, Meta::String(name)), (_, Meta::Const(number))] => {
            Some((pool.text(name), pool.as_int(number)))
        }
        [(_, Meta::String(name)), ..] => Some((pool.text(name), None)),
        _ => None,
    }
}

/// The inner value is the hint's number.
pub fn find(function: &Function, latch: Block, name: &str) -> Option<Option<u128>> {
    let mut hints = listed(function, latch).filter_map(|hint| read(function.pool(), hint));
    hints
        .find(|&(found, _)| found == name)
        .map(|(_, number)| number)
}

/// Replaces all hints whose names begin with `family` by one that has no number.
pub fn replace_family(step: &mut Step, latch: Block, family: &str, name: &str) {
    let pool = step.pool();
    let is_other =
        |&hint: &Meta| read(pool, hint).is_none_or(|(name, _)| !name.starts_with(family));
    let added = Meta::Node(pool.tuple([Meta::String(pool.symbol(name))]));
    let node = edges::loop_node(pool, listed(step, latch).filter(is_other).chain([added]));
    let back_edge = edges::terminator(step, latch);
    step.set_attachment(back_edge, LOOP_METADATA, Some(node));
}
