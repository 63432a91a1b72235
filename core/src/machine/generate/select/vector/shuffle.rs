//! `shufflevector`, as a question about bytes: where does each byte of the result come from?
//!
//! AVX2 can permute a whole register by words of four bytes, or both halves alike by bytes. Otherwise each 16-byte half of the
//! result is made on its own: by one instruction if its pattern is a known one, or else by
//! permuting each source, clearing what is not wanted of it, and joining the pieces with `por`.

use super::emit::pooled;
use super::lanes::{INTERLEAVE_HIGH, INTERLEAVE_LOW};
use super::*;

/// For each place in a result, a source register and a place in that. `None` may be anything.
type Picks = [Option<(VReg, usize)>];

/// The same picks in units of `width` bytes, if bytes stay together like that.
fn in_units(bytes: &Picks, width: usize) -> Option<Vec<Option<(VReg, usize)>>> {
    let unit = |group: &Picks| {
        let whole = group
            .iter()
            .flatten()
            .next()
            .map(|&(source, place)| (source, place / width));
        let expected = |index| whole.map(|(source, unit)| (source, unit * width + index));
        (group
            .iter()
            .enumerate()
            .all(|(index, &it)| it.is_none() || it == expected(index)))
        .then_some(whole)
    };
    bytes.chunks(width).map(unit).collect()
}

fn sources(picks: &Picks) -> Parts {
    let mut sources = Parts::new();
    for &(source, _) in picks.iter().flatten() {
        if !sources.contains(&source) {
            sources.push(source);
        }
    }
    sources
}

fn only_from(picks: &Picks, source: VReg) -> Vec<Option<(VReg, usize)>> {
    picks
        .iter()
        .map(|it| it.filter(|pick| pick.0 == source))
        .collect()
}

fn follows(picks: &Picks, pattern: impl Fn(usize) -> (VReg, usize)) -> bool {
    (picks.iter().enumerate()).all(|(index, pick)| pick.is_none_or(|it| it == pattern(index)))
}

/// Two bits for each of four places, as `pshufd` and its kin take them.
fn selector(picks: &Picks) -> Operand {
    let field = |(index, pick): (usize, &Option<(VReg, usize)>)| {
        pick.map_or(index, |it| it.1) << (2 * index)
    };
    Immediate(picks.iter().enumerate().map(field).sum::<usize>() as i64)
}

pub fn lower(cx: &mut Selector, first: Term, second: Term, mask: &[Option<u32>]) -> Term {
    let ty = cx
        .ir
        .pool
        .vector_type(cx.ir.pool.scalar_type(first.ty), mask.len() as u32);
    let count = cx.ir.pool.lanes(first.ty).unwrap_or(0) as usize;
    let sides = [first, second];
    let place = |lane: &Option<u32>| lane.map(|it| (it as usize / count, it as usize % count));
    let is_defined =
        |&(side, _): &(usize, usize)| sides.get(side).is_some_and(|&it| !cx.ir.is_undefined(it));
    let mask: Vec<_> = mask
        .iter()
        .map(|lane| place(lane).filter(is_defined))
        .collect();
    if let Some(lanes) = cx.ir.packed(ty) {
        let size = usize::from(lanes.size);
        let bytes_of = |lane: &Option<(usize, usize)>| {
            let lane = *lane;
            (0..size).map(move |byte| lane.map(|(side, index)| (side, index * size + byte)))
        };
        let bytes: Vec<_> = mask.iter().flat_map(bytes_of).collect();
        if let Some(result) = gather_bytes(cx, ty, &sides, &bytes) {
            return result;
        }
    }
    let (lanes, poison) = (
        sides.map(|it| lanes::split(cx, it)),
        cx.ir.poison(cx.ir.pool.scalar_type(ty)),
    );
    let chosen: Vec<Term> = mask
        .iter()
        .map(|it| it.map_or(poison, |(side, index)| lanes[side][index]))
        .collect();
    lanes::build(cx, ty, &chosen)
}

/// Each byte is given as one of the vectors, and a place in it.
pub fn gather_bytes(
    cx: &mut Selector,
    ty: Type,
    vectors: &[Term],
    bytes: &[Option<(usize, usize)>],
) -> Option<Term> {
    let picks_in = |registers: &[Vec<VReg>], width: usize| -> Vec<Option<(VReg, usize)>> {
        let pick =
            |(vector, place): (usize, usize)| (registers[vector][place / width], place % width);
        bytes.iter().map(|byte| byte.map(pick)).collect()
    };
    if cx.ir.target == Target::Avx2 && bytes.len().is_multiple_of(32) {
        let wholes: Vec<Vec<VReg>> = vectors.iter().map(|&it| cx.parts(it).to_vec()).collect();
        let picks = picks_in(&wholes, 32);
        if let Some(parts) = picks
            .chunks(32)
            .map(|it| gather_whole(&mut cx.emit, it))
            .collect::<Option<Parts>>()
        {
            return Some(cx.places.made(ty, parts));
        }
    }
    let halves: Vec<Vec<VReg>> = vectors.iter().map(|&it| lanes::halves_of(cx, it)).collect();
    let picks = picks_in(&halves, 16);
    let halves: Vec<VReg> = picks
        .chunks(16)
        .map(|it| gather_half(&mut cx.emit, it))
        .collect::<Option<_>>()?;
    Some(lanes::of_halves(cx, ty, &halves))
}

fn gather_whole(emit: &mut Emitter, bytes: &Picks) -> Option<VReg> {
    let sources = sources(bytes);
    let broadcasts = [
        (1, Vpbroadcastb),
        (2, Vpbroadcastw),
        (4, Vbroadcastss),
        (8, Vbroadcastsd),
    ];
    for (width, mnemonic) in broadcasts {
        if follows(bytes, |index| (sources[0], index % width)) {
            return Some(emit.compute(mnemonic, YMM, [Read(*sources.first()?, XMM)]));
        }
    }
    if let Some(&[Some(low), Some(high)]) = in_units(bytes, 16).as_deref() {
        return Some(of_two_halves(emit, low, high));
    }
    if let (&[source], Some(quarters)) = (&sources[..], in_units(bytes, 8)) {
        return Some(match follows(&quarters, |index| (source, index)) {
            true => source,
            false => emit.compute(Vpermq, YMM, [Read(source, YMM), selector(&quarters)]),
        });
    }
    in_each_half(emit, bytes, &sources)
        .or_else(|| spliced(emit, bytes, &sources))
        .or_else(|| through_quarters(emit, bytes, &sources))
        .or_else(|| by_words(emit, &in_units(bytes, 4)?, &sources))
        .or_else(|| by_bytes(emit, bytes, &sources))
}

/// Each is a register, and which of its halves.
fn of_two_halves(emit: &mut Emitter, low: (VReg, usize), high: (VReg, usize)) -> VReg {
    match (low, high) {
        ((source, 0), (same, 1)) if source == same => source,
        ((low, 0), (high, 0)) => lanes::join_halves(emit, low, high),
        _ => {
            let halves = Immediate((low.1 | (2 + high.1) << 4) as i64);
            emit.combine(Vperm2f128, YMM, low.0, [Read(high.0, YMM), halves])
        }
    }
}

/// One instruction, if no byte leaves its half and both halves follow one known pattern.
fn in_each_half(emit: &mut Emitter, bytes: &Picks, sources: &[VReg]) -> Option<VReg> {
    let (low, high) = bytes.split_at(16);
    let is_alike = |(low, high): (&Option<(VReg, usize)>, _)| {
        low.map(|(source, place)| (source, place + 16)) == high
    };
    low.iter()
        .zip(high.iter().copied())
        .all(is_alike)
        .then_some(())?;
    let (first, last) = (*sources.first()?, *sources.last()?);
    rearranged(emit, low, [first, last], YMM).or_else(|| rearranged(emit, low, [last, first], YMM))
}

/// Every other lane of two registers: each half is made on its own, and then the middle quarters
/// change places.
fn through_quarters(emit: &mut Emitter, bytes: &Picks, sources: &[VReg]) -> Option<VReg> {
    let mixed = [&bytes[..8], &bytes[16..24], &bytes[8..16], &bytes[24..]].concat();
    let stays = |(index, pick): (usize, &Option<(VReg, usize)>)| {
        pick.is_none_or(|it| it.1 / 16 == index / 16)
    };
    let &[first, second] = sources else {
        return None;
    };
    mixed.iter().enumerate().all(stays).then_some(())?;
    let mixed = in_each_half(emit, &mixed, sources).or_else(|| {
        let [first, second] =
            [first, second].map(|it| by_bytes(emit, &only_from(&mixed, it), &[it]));
        Some(emit.combine(Por, YMM, first?, [Read(second?, YMM)]))
    })?;
    Some(emit.compute(Vpermq, YMM, [Read(mixed, YMM), Immediate(0b11_01_10_00)]))
}

/// The end of one register, followed by the start of another.
fn spliced(emit: &mut Emitter, bytes: &Picks, sources: &[VReg]) -> Option<VReg> {
    let ((_, offset), &[first, second]) = (bytes[0]?, sources) else {
        return None;
    };
    let place = |index: usize| (sources[(offset + index) / 32], (offset + index) % 32);
    follows(bytes, place).then_some(())?;
    let middle = of_two_halves(emit, (first, 1), (second, 0));
    let (low, high) = if offset < 16 {
        (first, middle)
    } else {
        (middle, second)
    };
    Some(emit.combine(
        Palignr,
        YMM,
        high,
        [Read(low, YMM), Immediate(offset as i64 % 16)],
    ))
}

/// Bytes of one source: those that stay in their half, and those that come from the other.
fn by_bytes(emit: &mut Emitter, bytes: &Picks, sources: &[VReg]) -> Option<VReg> {
    let &[source] = sources else {
        return None;
    };
    let mut result = None;
    for crosses in [false, true] {
        let place = |(index, pick): (usize, &Option<(VReg, usize)>)| {
            let own = pick.filter(|it| (it.1 / 16 != index / 16) == crosses);
            own.map_or(0x80, |it| it.1 as u8 % 16)
        };
        let places: Vec<u8> = bytes.iter().enumerate().map(place).collect();
        if places.iter().any(|&it| it != 0x80) {
            let mut from = source;
            if crosses {
                from = emit.compute(Vpermq, YMM, [Read(source, YMM), Immediate(0b01_00_11_10)]);
            }
            let piece = emit.combine(Pshufb, YMM, from, [pooled(&places, YMM)]);
            result =
                Some(result.map_or(piece, |it| emit.combine(Por, YMM, it, [Read(piece, YMM)])));
        }
    }
    result
}

fn by_words(emit: &mut Emitter, words: &Picks, sources: &[VReg]) -> Option<VReg> {
    let mut result = None;
    for &source in sources {
        let own = only_from(words, source);
        let placed = if follows(&own, |index| (source, index)) {
            source
        } else {
            let places = own
                .iter()
                .flat_map(|it| (it.map_or(0, |pick| pick.1) as u32).to_le_bytes());
            let places = emit.vector_constant(&places.collect::<Vec<u8>>());
            emit.combine(Vpermps, YMM, places, [Read(source, YMM)])
        };
        let taken = own
            .iter()
            .enumerate()
            .map(|(index, it)| i64::from(it.is_some()) << index);
        let blend = [Read(placed, YMM), Immediate(taken.sum())];
        result = Some(result.map_or(placed, |earlier| emit.combine(Blendps, YMM, earlier, blend)));
    }
    result
}

fn gather_half(emit: &mut Emitter, bytes: &Picks) -> Option<VReg> {
    let sources = sources(bytes);
    let (Some(&first), Some(&last)) = (sources.first(), sources.last()) else {
        return Some(emit.undefined_register(XMM));
    };
    if let Some(result) =
        known_pattern(emit, bytes, first, last).or_else(|| known_pattern(emit, bytes, last, first))
    {
        return Some(result);
    }
    let mut result = None;
    for &source in &sources {
        let own = only_from(bytes, source);
        let piece = if emit.out.uses_vex {
            let places: Vec<u8> = own
                .iter()
                .map(|it| it.map_or(0x80, |pick| pick.1 as u8))
                .collect();
            emit.combine(Pshufb, XMM, source, [pooled(&places, XMM)])
        } else {
            let placed = known_pattern(emit, &own, source, source)?;
            let kept: Vec<u8> = own.iter().map(|it| it.map_or(0, |_| 0xff)).collect();
            emit.combine(Pand, XMM, placed, [pooled(&kept, XMM)])
        };
        result = Some(result.map_or(piece, |earlier| {
            emit.combine(Por, XMM, earlier, [Read(piece, XMM)])
        }));
    }
    result
}

fn known_pattern(emit: &mut Emitter, bytes: &Picks, first: VReg, second: VReg) -> Option<VReg> {
    if let Some(offset) = (0..16).find(|offset| follows(bytes, |index| (first, offset + index))) {
        return Some(lanes::bytes_from(emit, first, offset));
    }
    if let Some(result) = rearranged(emit, bytes, [first, second], XMM) {
        return Some(result);
    }
    let is_splat = |&power: &usize| follows(bytes, |index| (first, index % (1 << power)));
    let power = (0..2).find(is_splat).filter(|_| !emit.out.uses_vex)?;
    let double = |it, &mnemonic| emit.combine(mnemonic, XMM, it, [Read(it, XMM)]);
    let word = INTERLEAVE_LOW[power..2].iter().fold(first, double);
    Some(emit.compute(Pshufd, XMM, [Read(word, XMM), Immediate(0)]))
}

/// The patterns of 16 bytes that are one instruction. On a YMM register, it does so in each half.
fn rearranged(
    emit: &mut Emitter,
    bytes: &Picks,
    [first, second]: [VReg; 2],
    size: Size,
) -> Option<VReg> {
    let other = Read(second, size);
    if let Some(words) = in_units(bytes, 4) {
        let (low, high) = words.split_at(words.len().min(2));
        let is_from = |picks: &Picks, source| picks.iter().flatten().all(|it| it.0 == source);
        if is_from(&words, first) {
            return Some(emit.compute(Pshufd, size, [Read(first, size), selector(&words)]));
        }
        if is_from(low, first) && is_from(high, second) {
            return Some(emit.combine(Shufps, size, first, [other, selector(&words)]));
        }
        let is_second = |index: usize| words[index].is_some_and(|it| it.0 == second);
        if emit.out.uses_vex
            && follows(&words, |index| {
                ([first, second][usize::from(is_second(index))], index)
            })
        {
            let taken: i64 = (0..words.len())
                .map(|index| i64::from(is_second(index)) << index)
                .sum();
            return Some(emit.combine(Blendps, size, first, [other, Immediate(taken * 0x11)]));
        }
    }
    for (power, width) in [1, 2, 4, 8].into_iter().enumerate() {
        for (start, mnemonics) in [(0, INTERLEAVE_LOW), (8, INTERLEAVE_HIGH)] {
            let place = |index: usize| start + index / (2 * width) * width + index % width;
            if follows(bytes, |index| {
                ([first, second][index / width % 2], place(index))
            }) {
                return Some(emit.combine(mnemonics[power], size, first, [other]));
            }
        }
    }
    let is_splice = |offset: &usize| {
        follows(bytes, |index| {
            (
                [second, first][(offset + index) / 16],
                (offset + index) % 16,
            )
        })
    };
    let offset = (1..16).find(is_splice).filter(|_| emit.out.uses_vex)?;
    Some(emit.combine(Palignr, size, first, [other, Immediate(offset as i64)]))
}
