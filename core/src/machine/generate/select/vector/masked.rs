//! Loads and stores of only the lanes that a mask chooses.

use super::*;

/// AVX has an instruction for lanes of 4 and 8 bytes. They must fill its registers, since it would
/// heed whatever lies in the rest of the mask.
fn instruction(cx: &mut Selector, ty: Type, pointers: Term) -> Option<Mnemonic> {
    let lanes = cx.ir.packed(ty)?;
    let fits = cx.emit.out.uses_vex && pointers.ty == Type::PTR && lanes.bytes().is_multiple_of(16);
    match lanes.size {
        4 if fits => Some(Vmaskmovps),
        8 if fits => Some(Vmaskmovpd),
        _ => None,
    }
}

pub fn load(cx: &mut Selector, pointers: Term, bits: Term, otherwise: Term) -> Term {
    let Some(mnemonic) = instruction(cx, otherwise.ty, pointers) else {
        return lane_by_lane(cx, otherwise, pointers, bits, false);
    };
    let mask = masks::like(cx, bits, otherwise.ty).upright(cx);
    let mut address = address::of(cx, pointers);
    let loaded = packed::each_register(cx, mask, |cx, part, size| {
        let source = Memory(address.clone(), size);
        address = address.plus(size.into());
        cx.emit.combine(mnemonic, size, part, [source])
    });
    let loaded = cx.reinterpret(loaded, otherwise.ty);
    // The instruction clears the other lanes.
    match cx.ir.is_undefined(otherwise) || cx.ir.as_number(otherwise) == Some(0) {
        true => loaded,
        false => masks::blend(cx, Mask::plain(mask), loaded, otherwise),
    }
}

pub fn store(cx: &mut Selector, value: Term, pointers: Term, bits: Term) {
    let Some(mnemonic) = instruction(cx, value.ty, pointers) else {
        lane_by_lane(cx, value, pointers, bits, true);
        return;
    };
    let mask = masks::like(cx, bits, value.ty).upright(cx);
    let mut address = address::of(cx, pointers);
    let registers = cx.parts(mask).into_iter().zip(cx.parts(value));
    for ((mask, part), size) in registers.zip(cx.sizes(value.ty)) {
        let place = Memory(address.clone(), size);
        cx.emit
            .perform(mnemonic, [place, Read(mask, size), Read(part, size)]);
        address = address.plus(size.into());
    }
}

/// A lane that is masked off goes to a slot of our own, so that no branch is needed.
fn lane_by_lane(
    cx: &mut Selector,
    value: Term,
    pointers: Term,
    mask: Term,
    is_store: bool,
) -> Term {
    let lane_type = cx.ir.pool.scalar_type(value.ty);
    let spare = stack::temporary(cx, lane_type);
    let mut offset = 0;
    lanes::each_lane(cx, value.ty, &[value, pointers, mask], |cx, lane| {
        let address = address::of(cx, lane[1]).plus(offset);
        if !cx.ir.pool.is_vector(pointers.ty) {
            offset += cx.ir.pool.store_size(lane_type);
        }
        let (real, unused) = (
            address::pointer_to(cx, address),
            address::pointer_to(cx, spare.clone()),
        );
        let chosen = compare::choose(cx, Question::Holds(lane[2]), real, unused);
        let chosen = address::of(cx, chosen);
        access::store(cx, lane[0], if is_store { &chosen } else { &spare });
        access::load(cx, lane_type, &chosen)
    })
}
