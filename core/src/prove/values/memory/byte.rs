//! A byte of memory, and how lanes are cut into bytes and joined again. The lowest comes first.

use passwalk_logic::{Term, Terms};

use crate::prove::values::objects::{ID_BITS, Objects};
use crate::prove::values::shape::Piece;
use crate::prove::values::{Lane, Sort};

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub struct Byte {
    /// Eight bits of a number or of an address.
    pub lane: Lane,
    pub is_of_pointer: Term,
    /// The object that the pointer points into, or else 0.
    pub id: Term,
}

impl Byte {
    pub fn of_number(t: &Terms, lane: Lane) -> Self {
        Self {
            lane,
            is_of_pointer: Term::FALSE,
            id: t.number(ID_BITS, 0),
        }
    }

    pub fn choose(t: &Terms, condition: Term, if_true: Self, if_false: Self) -> Self {
        Self {
            lane: Lane::choose(t, condition, if_true.lane, if_false.lane),
            is_of_pointer: t.choose(condition, if_true.is_of_pointer, if_false.is_of_pointer),
            id: t.choose(condition, if_true.id, if_false.id),
        }
    }

    pub fn is_refined_by(self, t: &Terms, new: Self) -> Term {
        let same_origin = t.and(
            t.equal(self.is_of_pointer, new.is_of_pointer),
            t.equal(self.id, new.id),
        );
        t.and(
            self.lane.is_refined_by(t, new.lane),
            t.or(self.lane.is_ill(t), same_origin),
        )
    }

    /// The bytes that a store of the lane writes.
    pub fn split(t: &Terms, objects: &Objects, lane: Lane) -> Vec<Self> {
        let count = t.width(lane.bits).div_ceil(8);
        let bits = padded(t, objects.address(lane));
        let byte = |index| Self {
            lane: Lane {
                bits: t.extract(bits, 8 * index, 8),
                sort: Sort::Integer,
                ..lane
            },
            is_of_pointer: t.truth(lane.object().is_some()),
            id: lane
                .object()
                .map_or(t.number(ID_BITS, 0), |object| object.id),
        };
        (0..count).map(byte).collect()
    }

    /// What a load of the piece makes of its bytes. One that is poison spoils all.
    pub fn join(t: &Terms, objects: &Objects, piece: Piece, bytes: &[Self]) -> Lane {
        let (all, width) = (
            t.join(bytes.iter().map(|it| it.lane.bits)),
            piece.format.bits(),
        );
        let mut bits = t.extract(all, 0, width);
        if width < t.width(all) {
            // Only a store of the same type gives an `i1`, say, its value.
            let garbage = t.function_named(format!("padded i{width}"), width, None);
            bits = t.choose(
                t.equal(all, padded(t, bits)),
                bits,
                t.apply(garbage, &[all]),
            );
        }
        let mut lane = Lane::new(bits, Sort::of(piece.format));
        if piece.is_pointer {
            let id = t.choose(
                bytes[0].is_of_pointer,
                bytes[0].id,
                objects.at_address(bits).id,
            );
            lane = objects.pointer(objects.visible(id), bits);
        }
        Lane {
            poison: t.any(bytes.iter().map(|it| it.lane.poison)),
            undef: t.all(bytes.iter().map(|it| it.lane.undef)),
            vague: t.any(bytes.iter().map(|it| it.lane.vague)),
            ..lane
        }
    }
}

/// A number in whole bytes. Nothing says what the bits above it are.
fn padded(t: &Terms, bits: Term) -> Term {
    let width = t.width(bits);
    let padding = |count| t.function_named(format!("padding of i{width}"), count, None);
    match width.next_multiple_of(8) - width {
        0 => bits,
        count => t.join([bits, t.apply(padding(count), &[bits])]),
    }
}
