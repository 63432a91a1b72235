//! Swaps the operands of commutative lanes, so that each operand's bundle is as alike as it can be.
//!
//! ```text
//! %b0 * %c0,  %c1 * %b1      =>      %b0 * %c0,  %b1 * %c1
//! ```
//!
//! Each lane is matched to the one before it, looking a few levels further up to break ties.

use crate::analysis::address::Address;
use crate::ir::semantics::Intrinsic;
use crate::ir::*;
use crate::passes::vectorize::lanes::Unpack;
use crate::passes::vectorize::lanewise::{Kind, Lane};
use crate::trace::Context;

const LOOK_AHEAD: u32 = 2;

/// How well two values go side by side in a vector.
const NEIGHBOURS: u32 = 8;
const THE_SAME: u32 = 5;
const SAME_SOURCE: u32 = 4;
const BOTH_CONSTANT: u32 = 3;
const SAME_OPERATION: u32 = 2;

pub fn align_operands(cx: &Context, lanes: &mut [Lane]) {
    // A lane that cannot be swapped is the one to follow.
    let anchor = lanes
        .iter()
        .position(|lane| !commutes(cx, lane.kind))
        .unwrap_or(0);
    let pairs = (anchor + 1..lanes.len())
        .map(|lane| (lane - 1, lane))
        .chain((0..anchor).rev().map(|lane| (lane + 1, lane)));
    for (settled, lane) in pairs {
        if let (&[a, b, ..], &[c, d, ..]) = (
            lanes[settled].operands.as_slice(),
            lanes[lane].operands.as_slice(),
        ) && commutes(cx, lanes[lane].kind)
        {
            let score = |first, second| score(cx, first, second, LOOK_AHEAD);
            if score(a, d) + score(b, c) > score(a, c) + score(b, d) {
                lanes[lane].operands.swap(0, 1);
            }
        }
    }
}

/// Whether the first two operands can change places.
fn commutes(cx: &Context, kind: Kind) -> bool {
    use Intrinsic::*;
    match kind {
        Kind::Plain(Op::Binary(op), _) => op.is_commutative(),
        Kind::Plain(Op::ICmp(predicate), _) => predicate.swapped() == predicate,
        Kind::Plain(..) | Kind::Unchanged => false,
        Kind::Intrinsic(callee) => matches!(
            Intrinsic::of(cx.module(), callee),
            Some(SMin | SMax | UMin | UMax | SAddSat | UAddSat | Fma | FMulAdd)
        ),
    }
}

fn score(function: &Function, first: Value, second: Value, depth: u32) -> u32 {
    let (one, other) = match (first, second) {
        (Value::Const(_), Value::Const(_)) => return BOTH_CONSTANT,
        _ if first == second => return THE_SAME,
        (Value::Inst(one), Value::Inst(other)) => (one, other),
        _ => return 0,
    };
    if let (Some(one), Some(other)) = (Unpack::of(function, first), Unpack::of(function, second)) {
        return by_distance(
            (one.vector == other.vector).then(|| one.lane.abs_diff(other.lane).into()),
            1,
        );
    }
    match (function.op(one), function.op(other)) {
        (Op::Load(_), Op::Load(_)) => {
            let [from, to] = [one, other].map(|load| Address::of(function, function.address(load)));
            by_distance(
                to.distance_from(&from).map(i64::unsigned_abs),
                function.pool().store_size(function.type_of(one)),
            )
        }
        (op, other_op) if op != other_op => 0,
        (op, _) if depth == 0 || op == Op::Phi => SAME_OPERATION,
        _ => {
            let inputs = |inst: Inst| function.operands(inst).iter().take(3);
            let best = |&input: &Value| {
                inputs(other)
                    .map(|&partner| score(function, input, partner, depth - 1))
                    .max()
            };
            SAME_OPERATION + inputs(one).filter_map(best).sum::<u32>()
        }
    }
}

fn by_distance(distance: Option<u64>, lane_size: u64) -> u32 {
    distance.map_or(1, |distance| {
        if distance == lane_size {
            NEIGHBOURS
        } else {
            SAME_SOURCE
        }
    })
}
