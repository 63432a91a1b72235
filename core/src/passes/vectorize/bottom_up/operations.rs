//! Finds one vector operation, or a pair, that does what each lane does.
//!
//! Lanes often differ only because an earlier pass has simplified some of them:
//!
//! ```text
//! %a * 3,  %b << 1,  %c      is      %a * 3,  %b * 2,  %c * 1
//! ```

use smallvec::smallvec;

use super::reorder;
use crate::ir::*;
use crate::passes::vectorize::lanewise::{Kind, Lane, lane_of};
use crate::trace::Context;

/// An operation that works lane by lane.
pub struct Lanewise {
    /// All of one kind, or of two that alternate.
    pub lanes: Vec<Lane>,
    pub description: &'static str,
}

/// Gives the operation, and for each lane the instruction that it replaces.
pub fn combine(
    cx: &Context,
    values: &[Value],
) -> Result<(Lanewise, Vec<Option<Inst>>), &'static str> {
    const DIFFERENT: &str = "they are different operations";
    let found: Vec<Option<Lane>> = values
        .iter()
        .map(|value| lane_of(cx.body(), value.as_inst()?))
        .collect();
    let count = |kind: Kind| {
        found
            .iter()
            .flatten()
            .filter(|lane| lane.kind == kind)
            .count()
    };
    let kinds = || found.iter().flatten().map(|lane| lane.kind);
    let main = kinds()
        .rev()
        .max_by_key(|&kind| count(kind))
        .ok_or("no vector instruction does what they do")?;
    let recast: Vec<Option<Lane>> = found
        .iter()
        .map(|lane| lane.as_ref().and_then(|lane| recast(cx.pool(), lane, main)))
        .collect();
    let strays = recast.iter().filter(|lane| lane.is_none()).count();
    let mut members: Vec<Option<Inst>> = values.iter().map(|value| value.as_inst()).collect();

    let alternating = found
        .iter()
        .cloned()
        .collect::<Option<Vec<Lane>>>()
        .filter(|lanes| alternate(lanes, main, strays));
    let (mut lanes, description) = if strays == 0 {
        (
            recast.into_iter().flatten().collect(),
            "they all do the same",
        )
    } else if let Some(lanes) = alternating {
        (
            lanes,
            "they alternate between two operations, so both are done and the lanes are blended",
        )
    } else if let Some(lanes) = partly_negated(&found, values, &mut members) {
        (
            lanes,
            "some are negations, so all are negated and the lanes are blended",
        )
    } else if 2 * strays < values.len() {
        let mut lanes = Vec::new();
        for ((lane, &value), member) in recast.into_iter().zip(values).zip(&mut members) {
            member.take_if(|_| lane.is_none());
            lanes.push(
                lane.or_else(|| carried_along(cx.pool(), value, main))
                    .ok_or(DIFFERENT)?,
            );
        }
        (
            lanes,
            "most do the same, and the others pass through it unchanged",
        )
    } else {
        return Err(DIFFERENT);
    };
    reorder::align_operands(cx, &mut lanes);
    Ok((Lanewise { lanes, description }, members))
}

/// The lane as an operation of another kind that gives the same.
fn recast(pool: &Pool, lane: &Lane, wanted: Kind) -> Option<Lane> {
    use BinaryOp::*;
    let (Kind::Plain(op, ty), Kind::Plain(wanted_op, wanted_ty), &[left, right]) =
        (lane.kind, wanted, lane.operands.as_slice())
    else {
        return (lane.kind == wanted).then(|| lane.clone());
    };
    let constant = pool.as_int(right);
    let (flags, operands) = match (op, wanted_op) {
        _ if ty != wanted_ty => return None,
        _ if op == wanted_op => (lane.flags, [left, right]),
        (Op::ICmp(own), Op::ICmp(other)) if own.swapped() == other => (lane.flags, [right, left]),
        (Op::Binary(Or), Op::Binary(Add)) if lane.flags.contains(Flags::DISJOINT) => {
            (Flags::NUW | Flags::NSW, [left, right])
        }
        (Op::Binary(Shl), Op::Binary(Mul)) => {
            let count = constant.filter(|&count| count < u128::from(pool.bit_size(ty)))?;
            (Flags::empty(), [left, pool.int(ty, 1 << count).into()])
        }
        (Op::Binary(Add), Op::Binary(Sub)) | (Op::Binary(Sub), Op::Binary(Add)) => (
            Flags::empty(),
            [
                left,
                pool.int(ty, (constant? as i128).wrapping_neg()).into(),
            ],
        ),
        _ => return None,
    };
    Some(Lane {
        kind: wanted,
        flags,
        operands: operands.as_slice().into(),
    })
}

/// Whether the lanes are of just two operations, each of which is harmless in the other's lanes.
fn alternate(lanes: &[Lane], main: Kind, strays: usize) -> bool {
    let harmless = |kind: Kind| match kind {
        Kind::Plain(Op::Binary(op), _) if !op.is_division() => Some(op),
        _ => None,
    };
    let mut others = lanes
        .iter()
        .map(|lane| lane.kind)
        .filter(|&kind| kind != main);
    let Some(other) = others
        .next()
        .filter(|&other| others.all(|kind| kind == other))
    else {
        return false;
    };
    // A few odd integer lanes are more likely to be ones that lost their last operation.
    match (harmless(main), harmless(other)) {
        (Some(BinaryOp::Add | BinaryOp::Sub), Some(BinaryOp::Add | BinaryOp::Sub)) => true,
        (Some(op), Some(_)) => op.is_float() || 2 * strays >= lanes.len(),
        _ => false,
    }
}

/// The lanes, if at least half negate a float. The others are then no members of the bundle.
fn partly_negated(
    found: &[Option<Lane>],
    values: &[Value],
    members: &mut [Option<Inst>],
) -> Option<Vec<Lane>> {
    let negation = |lane: &Option<Lane>| {
        lane.clone()
            .filter(|lane| matches!(lane.kind, Kind::Plain(Op::FNeg, _)))
    };
    if 2 * found.iter().filter_map(negation).count() < found.len() {
        return None;
    }
    let lane = |((lane, &value), member): ((&Option<Lane>, &Value), &mut Option<Inst>)| {
        negation(lane).unwrap_or_else(|| {
            *member = None;
            Lane {
                kind: Kind::Unchanged,
                flags: Flags::empty(),
                operands: smallvec![value],
            }
        })
    };
    Some(found.iter().zip(values).zip(members).map(lane).collect())
}

/// An operation of this kind that leaves `value` as it is. It keeps every promise that a flag can make.
fn carried_along(pool: &Pool, value: Value, kind: Kind) -> Option<Lane> {
    use BinaryOp::*;
    let Kind::Plain(op @ Op::Binary(binary), ty) = kind else {
        return None;
    };
    let neutral = match binary {
        Add | Sub | Or | Xor | Shl | LShr | AShr => 0,
        Mul if ty != Type::I1 => 1,
        And => -1,
        _ => return None,
    };
    Some(Lane {
        kind,
        flags: op.allowed_flags(),
        operands: smallvec![value, pool.int(ty, neutral).into()],
    })
}
