//! What it costs to move lanes about: inserts, extracts and shuffles.
//!
//! A 256-bit register is really two 128-bit halves, and reaching into the upper one costs extra.

use super::tables::{self, Movement};
use super::{Shape, Target};
use crate::ir::{Function, Inst, Op};

/// A lane that is chosen at run time goes through memory.
const THROUGH_MEMORY: u32 = 3;

/// Whether the lane is in the upper half of its register. SSE2 holds such a lane in another register.
fn is_upper(target: Target, vector: Shape, lane: u128) -> bool {
    target != Target::Sse2 && lane / u128::from(vector.lanes_in_half()) % 2 == 1
}

/// A float in the first lane of a half is a scalar already.
fn is_in_place(vector: Shape, lane: u128) -> bool {
    vector.element.is_float() && lane.is_multiple_of(vector.lanes_in_half().into())
}

pub fn extract(target: Target, vector: Shape, lane: Option<u128>) -> u32 {
    lane.map_or(THROUGH_MEMORY, |lane| {
        u32::from(!is_in_place(vector, lane)) + u32::from(is_upper(target, vector, lane))
    })
}

/// Of a chain of inserts into the upper half, only the first pays for getting there.
pub fn insert(target: Target, function: &Function, inst: Inst, vector: Shape) -> Option<u32> {
    let lane_of = |inst: Inst| function.pool().as_int(*function.operands(inst).get(2)?);
    let Some(lane) = lane_of(inst) else {
        return Some(THROUGH_MEMORY);
    };
    let into = function.operand(inst, 0);
    let previous = into
        .as_inst()
        .filter(|&previous| function.op(previous) == Op::InsertElement);
    let is_there_already = previous
        .and_then(lane_of)
        .is_some_and(|lane| is_upper(target, vector, lane));
    let crossing = u32::from(is_upper(target, vector, lane) && !is_there_already);
    let is_fresh = function.pool().is_undef_or_poison(into) || (previous.is_some() && lane > 0);
    if is_in_place(vector, lane) && is_fresh {
        return Some(crossing);
    }
    let (_, row) = tables::INSERTS
        .iter()
        .find(|(elements, _)| elements.contains(&vector.element))?;
    Some(
        crossing
            + tables::read(
                *row,
                target,
                Shape {
                    lanes: Some(1),
                    ..vector
                },
            ),
    )
}

/// `mask` gives each result lane's source lane, or `None` for poison.
pub fn shuffle(target: Target, source: Shape, mask: &[Option<u32>]) -> Option<u32> {
    let (width, half) = (source.lanes?.max(1), source.lanes_in_half());
    let moves = || {
        mask.iter()
            .zip(0_u32..)
            .filter_map(|(&from, to)| Some((from?, to)))
    };
    let Some((first, place)) = moves().next() else {
        return Some(0);
    };
    if moves().all(|(from, to)| from + place == first + to)
        && first >= place
        && (first - place).is_multiple_of(half.min(width))
    {
        // A run of lanes that starts a half or a source: a part of a vector, or two joined.
        let joins = moves().any(|(from, _)| from / width != first / width);
        return Some(u32::from(
            joins || is_upper(target, source, (first % width).into()),
        ));
    }
    let has_two_sources = moves().any(|(from, _)| from / width != first / width);
    let crosses = moves().any(|(from, to)| from % width / half != to / half);
    let wanted = match (has_two_sources, crosses) {
        _ if moves().all(|(from, _)| from == 0) => Movement::Broadcast,
        _ if moves().all(|(from, to)| from % width == to) => Movement::Blend,
        (false, false) => Movement::OneSource,
        (false, true) => Movement::OneSourceAcross,
        (true, false) => Movement::TwoSources,
        (true, true) => Movement::TwoSourcesAcross,
    };
    let (.., row) = tables::SHUFFLES
        .iter()
        .find(|(kind, elements, _)| *kind == wanted && elements.contains(&source.element))?;
    Some(tables::read(
        *row,
        target,
        Shape {
            lanes: Some(width.max(mask.len() as u32)),
            ..source
        },
    ))
}
