//! `getelementptr`, and pointers as numbers.

use passwalk_logic::Sign::{Signed, Unsigned};

use super::arithmetic::in_lane;
use super::*;
use crate::analysis::address::fixed_size;
use crate::prove::values::objects::Object;
use crate::prove::values::{overflows, shape};

/// What one index adds to a pointer.
struct Stride {
    index: Term,
    scale: Term,
}

impl Walk<'_, '_> {
    /// The address of a pointer, or the bits of an integer.
    pub(super) fn address(&mut self, lane: Lane) -> Term {
        let objects = &self.world.memories.objects;
        if let Some(object) = lane.object() {
            self.world.oracle.assume(objects.is_well_placed(object));
        }
        objects.address(lane)
    }

    /// Nothing says where objects lie. So of all that looks at addresses, a search can be sure only of
    /// a comparison within one object, or with null.
    pub(super) fn doubt_addresses(&mut self, operands: &[Lane], makes_pointer: bool) {
        let (t, objects) = (self.t, &self.world.memories.objects);
        let pointers = Vec::from_iter(
            operands
                .iter()
                .filter_map(|&it| Some((it, it.object()?.id))),
        );
        let is_sure = match pointers[..] {
            _ if !self.is_searching() => return,
            [one, other] => {
                let is_plain = |(null, id): (Lane, Term), (pointer, _): (Lane, Term)| {
                    t.all([
                        t.is_zero(id),
                        t.is_zero(null.bits),
                        t.is_nonzero(objects.address(pointer)),
                    ])
                };
                t.any([
                    t.equal(one.1, other.1),
                    is_plain(one, other),
                    is_plain(other, one),
                ])
            }
            _ => t.truth(pointers.is_empty() && !makes_pointer),
        };
        self.doubt(t.not(is_sure));
    }

    pub(super) fn step(
        &mut self,
        data: &InstData,
        stepped: Type,
        operands: &[Lanes],
    ) -> Attempt<Lanes> {
        let (t, mut pointers) = (self.t, Lanes::new());
        for lane in 0..shape::pieces(self.pool(), data.ty)?.len() {
            let operands = in_lane(operands, lane);
            let mut pointer = Lane::new(operands[0].bits, operands[0].sort);
            let object = pointer.object().expect("a getelementptr takes a pointer");
            let mut poison = t.any(operands.iter().map(|it| it.poison));
            for stride in self.strides(stepped, &operands[1..])? {
                poison = t.or(
                    poison,
                    self.breaks_flags(
                        data.flags,
                        object,
                        [operands[0].bits, pointer.bits],
                        &stride,
                    ),
                );
                pointer.bits = t.add(pointer.bits, t.mul(stride.index, stride.scale));
            }
            pointers.push(pointer.spoilt_if(t, poison));
        }
        Ok(pointers)
    }

    fn strides(&self, mut ty: Type, indices: &[Lane]) -> Attempt<Vec<Stride>> {
        let (t, pool, objects) = (self.t, self.pool(), &self.world.memories.objects);
        let mut strides = Vec::new();
        for (position, index) in indices.iter().enumerate() {
            if t.width(index.bits) > objects.width || fixed_size(pool, ty).is_none() {
                return unsupported("this getelementptr");
            }
            let is_field = position > 0 && matches!(pool.shape(ty), TypeKind::Struct { .. });
            let field = t.as_number(index.bits).filter(|_| is_field).unwrap_or(0) as u64;
            let offset = pool.element_offset(ty, field).unwrap_or(0);
            if position > 0 {
                ty = pool.element_type(ty, field).unwrap_or(ty);
            }
            let (index, scale) = match is_field {
                true => (objects.offset((field > 0).into()), offset),
                false => (
                    t.extend(Signed, index.bits, objects.width),
                    pool.alloc_size(ty),
                ),
            };
            let scale = objects.offset(scale);
            strides.push(Stride { index, scale });
        }
        Ok(strides)
    }

    /// When one stride breaks a promise. The instruction began at the first offset, and has got to the second.
    fn breaks_flags(
        &self,
        flags: Flags,
        object: Object,
        [start, offset]: [Term; 2],
        stride: &Stride,
    ) -> Term {
        let (t, objects) = (self.t, &self.world.memories.objects);
        let step = t.mul(stride.index, stride.scale);
        let product_wraps = |sign| match t.as_number(stride.scale) {
            Some(1) => Term::FALSE,
            _ => overflows(t, BinaryOp::Mul, sign, stride.index, stride.scale),
        };
        let [before, after] = [offset, t.add(offset, step)];
        let address = |offset| {
            objects.address(Lane {
                bits: offset,
                ..objects.start_of(object)
            })
        };
        let is_outside = |offset| t.less(Unsigned, objects.size(object), offset);
        let is_inbounds = flags.contains(Flags::INBOUNDS);
        let mut broken = Vec::new();
        if is_inbounds {
            // Within an object nothing can wrap.
            let leaves = t.or(is_outside(before), is_outside(after));
            broken.extend([
                product_wraps(Signed),
                t.and(t.is_nonzero(stride.index), leaves),
            ]);
        } else if flags.contains(Flags::NUSW) {
            let [rises, falls] = [(before, after), (after, before)]
                .map(|(x, y)| t.less(Unsigned, address(x), address(y)));
            let sum_wraps = overflows(t, BinaryOp::Add, Signed, t.sub(offset, start), step);
            broken.extend([
                product_wraps(Signed),
                sum_wraps,
                t.choose(t.is_negative(step), rises, falls),
            ]);
        }
        if flags.contains(Flags::NUW) {
            let wraps = match is_inbounds {
                true => t.is_negative(step),
                false => t.less(Unsigned, address(after), address(before)),
            };
            broken.extend([product_wraps(Unsigned), wraps]);
        }
        t.any(broken)
    }
}
