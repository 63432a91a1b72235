//! Taking vectors apart and putting them together. With that, any operation can be done lane by lane.
//!
//! Few instructions move data between the two halves of a YMM register. So a vector is seen here as
//! a list of 16-byte halves, which under SSE2 are simply its registers.

use super::*;

/// Interleaves the low lanes of two registers, for lanes of 1, 2, 4 and 8 bytes.
pub const INTERLEAVE_LOW: [Mnemonic; 4] = [Punpcklbw, Punpcklwd, Punpckldq, Punpcklqdq];
pub const INTERLEAVE_HIGH: [Mnemonic; 4] = [Punpckhbw, Punpckhwd, Punpckhdq, Punpckhqdq];
/// Puts an integer into one lane.
const INSERT: [Mnemonic; 4] = [Pinsrb, Pinsrw, Pinsrd, Pinsrq];

pub fn upper_half(emit: &mut Emitter, register: VReg) -> VReg {
    emit.compute(Vextractf128, XMM, [Read(register, YMM), Immediate(1)])
}

pub fn join_halves(emit: &mut Emitter, low: VReg, high: VReg) -> VReg {
    let whole = emit.combine(Vinsertf128, YMM, low, [Read(high, XMM), Immediate(1)]);
    emit.joined.insert(whole, [low, high]);
    whole
}

pub fn halves_of(cx: &mut Selector, vector: Term) -> Vec<VReg> {
    if let Some(bytes) = constants::bytes_of(cx.ir, vector) {
        return bytes
            .chunks(16)
            .map(|it| cx.emit.vector_constant(it))
            .collect();
    }
    let mut halves = Vec::new();
    for (part, size) in cx.parts(vector).into_iter().zip(cx.sizes(vector.ty)) {
        match cx.emit.joined.get(&part) {
            _ if size == XMM => halves.push(part),
            Some(both) => halves.extend(both),
            None => halves.extend([part, upper_half(&mut cx.emit, part)]),
        }
    }
    halves
}

pub fn of_halves(cx: &mut Selector, ty: Type, halves: &[VReg]) -> Term {
    let groups = halves.chunks(if cx.emit.out.uses_vex { 2 } else { 1 });
    let join = |group: &[VReg]| match *group {
        [low, high] => join_halves(&mut cx.emit, low, high),
        _ => group[0],
    };
    let parts: Parts = groups.map(join).collect();
    cx.places.made(ty, parts)
}

/// A register that begins with the half's bytes from `offset` on.
pub fn bytes_from(emit: &mut Emitter, half: VReg, offset: usize) -> VReg {
    match offset {
        0 => half,
        _ if offset.is_multiple_of(4) => emit.compute(
            Pshufd,
            XMM,
            [Read(half, XMM), Immediate(0b11_10_01_00 >> (offset / 2))],
        ),
        _ => emit.combine(Psrldq, XMM, half, [Immediate(offset as i64)]),
    }
}

pub fn split(cx: &mut Selector, vector: Term) -> Vec<Term> {
    let count = cx.ir.pool.lanes(vector.ty).unwrap_or(0) as usize;
    some_lanes(cx, vector, 0..count)
}

/// Those that nothing has to take out of a register.
fn known_lanes(cx: &mut Selector, vector: Term) -> Option<Vec<Term>> {
    let Some(constant) = vector.constant() else {
        let parts = cx.parts(vector);
        return cx.places.built.get(&(parts, vector.ty)).cloned();
    };
    let lane = |index: u32| Some(cx.ir.term(cx.ir.pool.element(constant, index.into())?));
    (0..cx.ir.pool.lanes(vector.ty)?).map(lane).collect()
}

fn some_lanes(cx: &mut Selector, vector: Term, range: std::ops::Range<usize>) -> Vec<Term> {
    let ty = cx.ir.pool.scalar_type(vector.ty);
    if let Some(mask) = masks::recorded(cx, vector) {
        let upright = mask.upright(cx);
        let lanes = some_lanes(cx, upright, range);
        return lanes.into_iter().map(|it| cx.reinterpret(it, ty)).collect();
    }
    if let Some(known) = known_lanes(cx, vector) {
        return known[range].to_vec();
    }
    let Some(lanes) = cx.ir.packed(vector.ty) else {
        let (parts, each) = (cx.parts(vector), cx.sizes(ty).len());
        return range
            .map(|index| {
                cx.places
                    .made(ty, parts[index * each..][..each].iter().copied())
            })
            .collect();
    };
    let halves = halves_of(cx, vector);
    let lane = |index| {
        let offset: usize = index * usize::from(lanes.size);
        let register = lane_at(&mut cx.emit, halves[offset / 16], offset % 16, lanes);
        cx.places.made(ty, [register])
    };
    range.map(lane).collect()
}

fn lane_at(emit: &mut Emitter, half: VReg, offset: usize, lanes: Lanes) -> VReg {
    if emit.out.uses_vex && !lanes.is_float && (offset > 0 || lanes.size < 4) {
        let mnemonic = [Pextrb, Pextrw, Pextrd, Pextrq][lanes.size.ilog2() as usize];
        let index = Immediate(offset as i64 / i64::from(lanes.size));
        let lane = emit.compute(mnemonic, lanes.size.max(4), [Read(half, XMM), index]);
        return emit.note_bits(lane, 8 * u32::from(lanes.size), 8);
    }
    if lanes.size < 4 {
        let pair = emit.compute(Pextrw, 4, [Read(half, XMM), Immediate(offset as i64 / 2)]);
        emit.note_bits(pair, 16, 8);
        return integer::shift_by(emit, Shr, pair, 8 * (offset as u32 % 2), 4);
    }
    let lowered = bytes_from(emit, half, offset);
    match lanes.is_float {
        true => lowered,
        false => emit.compute(
            if lanes.size == 4 { Movd } else { Movq },
            lanes.size,
            [Read(lowered, XMM)],
        ),
    }
}

pub fn build(cx: &mut Selector, ty: Type, lanes: &[Term]) -> Term {
    match lanes
        .iter()
        .map(|lane| lane.constant())
        .collect::<Option<Vec<Const>>>()
    {
        Some(constants) => cx.ir.term(cx.ir.pool.aggregate(ty, &constants)),
        None => build_in_registers(cx, ty, lanes),
    }
}

pub fn build_in_registers(cx: &mut Selector, ty: Type, lanes: &[Term]) -> Term {
    let Some(packed) = cx.ir.packed(ty) else {
        return aggregate::joined(cx, ty, lanes);
    };
    let halves: Vec<VReg> = (lanes.chunks(16 / usize::from(packed.size)))
        .map(|lanes| {
            interleaved(cx, lanes, packed).unwrap_or_else(|| cx.emit.undefined_register(XMM))
        })
        .collect();
    let vector = of_halves(cx, ty, &halves);
    // Only a register made here is sure to stand for no other vector. A lone float keeps its own.
    let is_moved = |(index, &lane): (usize, &Term)| {
        !(index * usize::from(packed.size)).is_multiple_of(16) && !cx.ir.is_undefined(lane)
    };
    if !packed.is_float || lanes.iter().enumerate().any(is_moved) {
        let parts = cx.parts(vector);
        cx.places.built.insert((parts, ty), lanes.to_vec());
    }
    vector
}

/// Joins lanes in pairs, pairs in fours, and so on. Gives nothing if all are undefined.
fn interleaved(cx: &mut Selector, terms: &[Term], lanes: Lanes) -> Option<VReg> {
    if let [only] = *terms {
        let register = (!cx.ir.is_undefined(only)).then(|| cx.register(only))?;
        return Some(match lanes.size {
            _ if lanes.is_float => register,
            8 => cx.emit.compute(Movq, XMM, [Read(register, 8)]),
            _ => cx.emit.compute(Movd, XMM, [Read(register, 4)]),
        });
    }
    if cx.emit.out.uses_vex && !lanes.is_float {
        return inserted(cx, terms, lanes);
    }
    let (low, high) = terms.split_at(terms.len().next_power_of_two() / 2);
    let mnemonic = INTERLEAVE_LOW[(low.len() * usize::from(lanes.size)).ilog2() as usize];
    match (interleaved(cx, low, lanes), interleaved(cx, high, lanes)) {
        (low, Some(high)) => {
            Some(
                cx.emit
                    .combine(mnemonic, XMM, low.unwrap_or(high), [Read(high, XMM)]),
            )
        }
        (low, None) => low,
    }
}

/// Since SSE4.1 an integer can go straight to its lane, from a register or from memory.
fn inserted(cx: &mut Selector, terms: &[Term], lanes: Lanes) -> Option<VReg> {
    let mnemonic = INSERT[lanes.size.ilog2() as usize];
    let mut vector = interleaved(cx, &terms[..1], lanes);
    for (&term, index) in terms.iter().zip(0..).skip(1) {
        if !cx.ir.is_undefined(term) {
            let input = integer::register_or_memory(cx, term, lanes.size.max(4));
            let into = vector.unwrap_or_else(|| cx.emit.vector_constant(&[0]));
            vector = Some(
                cx.emit
                    .combine(mnemonic, XMM, into, [input, Immediate(index)]),
            );
        }
    }
    vector
}

/// Scalars among the terms go to every lane. If `ty` is a scalar, there is one lane.
pub fn each_lane(
    cx: &mut Selector,
    ty: Type,
    terms: &[Term],
    mut compute: impl FnMut(&mut Selector, &[Term]) -> Term,
) -> Term {
    let Some(count) = cx.ir.pool.lanes(ty) else {
        return compute(cx, terms);
    };
    let column = |&term: &Term| match cx.ir.pool.is_vector(term.ty) {
        true => split(cx, term),
        false => vec![term; count as usize],
    };
    let columns: Vec<Vec<Term>> = terms.iter().map(column).collect();
    let row = |index| {
        columns
            .iter()
            .map(|it: &Vec<Term>| it[index])
            .collect::<Vec<Term>>()
    };
    let results: Vec<Term> = (0..count as usize)
        .map(|index| compute(cx, &row(index)))
        .collect();
    build(cx, ty, &results)
}

pub fn extract_element(cx: &mut Selector, vector: Term, index: Term) -> Term {
    let (ty, count) = (
        cx.ir.pool.scalar_type(vector.ty),
        cx.ir.pool.lanes(vector.ty).unwrap_or(0),
    );
    let in_memory = vector
        .inst()
        .and_then(|it| cx.emit.fresh_vectors.get(&it).cloned());
    match cx.ir.as_unsigned(index) {
        Some(index)
            if index < count.into()
                && let Some(address) = in_memory =>
        {
            access::load(cx, ty, &address.plus(index * cx.ir.pool.store_size(ty)))
        }
        Some(index) if index < count.into() => {
            some_lanes(cx, vector, index as usize..index as usize + 1)[0]
        }
        Some(_) => cx.ir.poison(ty),
        None => {
            let (_, place) = lane_in_memory(cx, vector, index);
            access::load(cx, ty, &place)
        }
    }
}

pub fn insert_element(cx: &mut Selector, vector: Term, element: Term, index: Term) -> Term {
    let count = cx.ir.pool.lanes(vector.ty).unwrap_or(0);
    let index = match cx.ir.as_unsigned(index) {
        Some(index) if index < count.into() => index as usize,
        Some(_) => return vector,
        None => {
            let (slot, place) = lane_in_memory(cx, vector, index);
            access::store(cx, element, &place);
            let (ty, mut offsets) = (
                element.ty,
                (0..).step_by(cx.ir.pool.alloc_size(element.ty) as usize),
            );
            return match cx.ir.packed(vector.ty) {
                Some(_) => access::load(cx, vector.ty, &slot),
                None => each_lane(cx, vector.ty, &[], |cx, _| {
                    access::load(cx, ty, &slot.plus(offsets.next().unwrap_or(0)))
                }),
            };
        }
    };
    if let Some(lanes) = cx.ir.packed(vector.ty)
        && cx.emit.out.uses_vex
        && known_lanes(cx, vector).is_none()
    {
        return with_lane(cx, vector, element, index * usize::from(lanes.size), lanes);
    }
    let mut lanes = split(cx, vector);
    lanes[index] = element;
    build(cx, vector.ty, &lanes)
}

/// Replaces the lane at this offset, and leaves the others where they are.
fn with_lane(cx: &mut Selector, vector: Term, element: Term, offset: usize, lanes: Lanes) -> Term {
    let (mut halves, register) = (halves_of(cx, vector), cx.register(element));
    let index = (offset % 16) as i64 / i64::from(lanes.size);
    let (mnemonic, size, mode) = match (lanes.is_float, lanes.size, index) {
        (false, size, _) => (INSERT[size.ilog2() as usize], size.max(4), index),
        (true, 4, _) => (Insertps, XMM, index << 4),
        (true, _, 0) => (Blendpd, XMM, 1),
        (true, ..) => (Shufpd, XMM, 0),
    };
    let half = &mut halves[offset / 16];
    *half = cx.emit.combine(
        mnemonic,
        XMM,
        *half,
        [Read(register, size), Immediate(mode)],
    );
    of_halves(cx, vector.ty, &halves)
}

/// Stores the lanes as an array, and gives its address and that of one lane. An index out of
/// range yields poison, but must not reach other memory.
fn lane_in_memory(cx: &mut Selector, vector: Term, index: Term) -> (Address, Address) {
    let stride = cx.ir.pool.alloc_size(cx.ir.pool.scalar_type(vector.ty));
    let room = u64::from(cx.ir.pool.lanes(vector.ty).unwrap_or(0)).next_power_of_two();
    let slot = stack::new_slot(cx, room * stride, 8);
    let pieces = if cx.ir.packed(vector.ty).is_some() {
        vec![vector]
    } else {
        split(cx, vector)
    };
    for (piece, number) in pieces.into_iter().zip(0..) {
        access::store(cx, piece, &slot.plus(number * stride));
    }
    let index = extend::extended(cx, index, false, 4);
    let index = integer::masked(&mut cx.emit, index, room - 1);
    (
        slot.clone(),
        address::indexed(&mut cx.emit, slot, index, stride),
    )
}
