//! Conversions between types.

use super::integer::working_size;
use super::*;

pub fn convert(cx: &mut Selector, op: CastOp, value: Term, ty: Type) -> Term {
    match op {
        CastOp::BitCast | CastOp::AddrSpaceCast => bit_cast(cx, value, ty),
        _ if cx.ir.pool.is_vector(ty) => {
            packed_cast::lower(cx, op, value, ty).unwrap_or_else(|| {
                let lane = cx.ir.pool.scalar_type(ty);
                lanes::each_lane(cx, ty, &[value], |cx, lanes| {
                    convert(cx, op, lanes[0], lane)
                })
            })
        }
        CastOp::FpTrunc | CastOp::FpExt
            if cx.ir.is_long_double(ty) || cx.ir.is_long_double(value.ty) =>
        {
            long_double::push(cx, &[value]);
            long_double::pop(cx, ty)
        }
        CastOp::FpTrunc | CastOp::FpExt => {
            let mnemonic = if ty == Type::FLOAT {
                Cvtsd2ss
            } else {
                Cvtss2sd
            };
            let input = cx.register(value);
            let result = cx.emit.combine(mnemonic, XMM, input, [Read(input, XMM)]);
            cx.places.made(ty, [result])
        }
        CastOp::SiToFp | CastOp::UiToFp => integer_to_float(cx, value, ty, op == CastOp::SiToFp),
        CastOp::FpToSi | CastOp::FpToUi => float_to_integer(cx, value, ty, op == CastOp::FpToSi),
        _ => resize(cx, value, ty, op == CastOp::SExt),
    }
}

/// From one width of integer or pointer to another.
pub fn resize(cx: &mut Selector, value: Term, ty: Type, is_signed: bool) -> Term {
    let (from, to) = (cx.ir.bits(value.ty), cx.ir.bits(ty));
    if value.ty == ty {
        return value;
    }
    let mut words = match to {
        _ if to <= from => cx.parts(value),
        ..=64 => smallvec![extend::extended(cx, value, is_signed, working_size(to))],
        _ => wide::extended_words(cx, value, is_signed),
    };
    let count = to.div_ceil(64) as usize;
    if count > words.len() {
        let above = wide::word_above(&mut cx.emit, &words, is_signed);
        words.resize(count, above);
    }
    cx.places.made(ty, words.into_iter().take(count))
}

pub fn bit_cast(cx: &mut Selector, value: Term, ty: Type) -> Term {
    let (from, to) = (cx.sizes(value.ty), cx.sizes(ty));
    let size = working_size(cx.ir.pool.bit_size(ty) as u32);
    let across = if size == 4 { Movd } else { Movq };
    let result = match (&from[..], &to[..]) {
        _ if value.ty == ty => return value,
        _ if cx.ir.shape(value.ty) == Shape::Loose => {
            let bits = lanes_as_bits(cx, value);
            return bit_cast(cx, bits, ty);
        }
        _ if cx.ir.shape(ty) == Shape::Loose => {
            let bits = bit_cast(cx, value, cx.ir.integer_like(ty));
            return bits_as_lanes(cx, bits, ty);
        }
        _ if from == to => return cx.reinterpret(value, ty),
        ([8], [XMM]) => {
            let input = Read(cx.register(value), size);
            cx.emit.compute(across, XMM, [input])
        }
        ([XMM], [8]) => {
            let input = Read(cx.register(value), XMM);
            cx.emit.compute(across, size, [input])
        }
        _ => {
            let slot = stack::temporary(cx, ty);
            access::store(cx, value, &slot);
            return access::load(cx, ty, &slot);
        }
    };
    cx.places.made(ty, [result])
}

fn lanes_as_bits(cx: &mut Selector, vector: Term) -> Term {
    let (ty, width) = (cx.ir.integer_like(vector.ty), cx.ir.bits(vector.ty));
    if let Some(bits) = masks::as_bits(cx, vector) {
        return bits;
    }
    let mut bits = cx.ir.int(ty, 0);
    for (lane, index) in lanes::split(cx, vector).into_iter().zip(0..) {
        let widened = resize(cx, lane, ty, false);
        let placed = integer::binary_with(cx, BinaryOp::Shl, widened, index * width);
        bits = dispatch::binary(cx, BinaryOp::Or, bits, placed);
    }
    bits
}

fn bits_as_lanes(cx: &mut Selector, bits: Term, ty: Type) -> Term {
    let (lane_type, width) = (cx.ir.pool.scalar_type(ty), cx.ir.bits(ty));
    let mut index = 0;
    lanes::each_lane(cx, ty, &[], |cx, _| {
        let lowered = integer::binary_with(cx, BinaryOp::LShr, bits, index * width);
        index += 1;
        resize(cx, lowered, lane_type, false)
    })
}

fn integer_to_float(cx: &mut Selector, value: Term, ty: Type, is_signed: bool) -> Term {
    let bits = cx.ir.bits(value.ty);
    let is_plain = |inst| cx.ir.function.flags(inst).contains(Flags::NNEG);
    let is_signed = is_signed || cx.emit.inst.is_some_and(is_plain);
    match bits + u32::from(!is_signed) {
        _ if bits <= 64 && cx.ir.is_long_double(ty) => {
            long_double::from_integer(cx, value, ty, is_signed)
        }
        signed_bits @ ..=64 => {
            let size = working_size(signed_bits);
            let input = ReadAnywhere(extend::extended(cx, value, is_signed, size), size);
            // The instruction keeps the upper lanes, and would wait for whatever wrote them.
            let blank = cx.emit.vector_constant(&[0]);
            let result = cx.emit.combine(
                if ty == Type::FLOAT {
                    Cvtsi2ss
                } else {
                    Cvtsi2sd
                },
                XMM,
                blank,
                [input],
            );
            cx.places.made(ty, [result])
        }
        // Too large a number is halved, with the lost bit kept so that it rounds alike.
        _ if bits == 64 => {
            let is_large = compare::is(cx.ir, value, IntPredicate::Slt, 0);
            let half = integer::binary_with(cx, BinaryOp::LShr, value, 1);
            let lost = integer::binary_with(cx, BinaryOp::And, value, 1);
            let half = dispatch::binary(cx, BinaryOp::Or, half, lost);
            let small = compare::choose(cx, is_large, half, value);
            let converted = integer_to_float(cx, small, ty, true);
            let doubled = dispatch::binary(cx, BinaryOp::FAdd, converted, converted);
            compare::choose(cx, is_large, doubled, converted)
        }
        _ if bits <= 128 => {
            let names = match is_signed {
                true => ["__floattisf", "__floattidf", "__floattixf"],
                false => ["__floatuntisf", "__floatuntidf", "__floatuntixf"],
            };
            let whole = resize(cx, value, cx.ir.pool.int_type(128), is_signed);
            calls::library(cx, float::name_for(cx.ir, names, ty), ty, &[whole])
        }
        _ => cx.unsupported(ty, "conversion of more than 128 bits is not supported"),
    }
}

fn float_to_integer(cx: &mut Selector, value: Term, ty: Type, is_signed: bool) -> Term {
    let (bits, is_single) = (cx.ir.bits(ty), value.ty == Type::FLOAT);
    match bits + u32::from(!is_signed) {
        ..=64 if cx.ir.is_long_double(value.ty) => long_double::to_integer(cx, value, ty),
        signed_bits @ ..=64 => {
            let input = constants::vector_inputs(cx, value).remove(0);
            let result = cx.emit.compute(
                if is_single { Cvttss2si } else { Cvttsd2si },
                working_size(signed_bits),
                [input],
            );
            cx.places.made(ty, [result])
        }
        // From 2^63 on the conversion gives just the top bit, and the rest is added to that.
        _ if bits == 64 => {
            let direct = float_to_integer(cx, value, ty, true);
            let excess = dispatch::binary(
                cx,
                BinaryOp::FSub,
                value,
                float::float_width(cx.ir, value.ty, 2f64.powi(63)),
            );
            let excess = float_to_integer(cx, excess, ty, true);
            let is_large = integer::binary_with(cx, BinaryOp::AShr, direct, 63);
            let rest = dispatch::binary(cx, BinaryOp::And, excess, is_large);
            dispatch::binary(cx, BinaryOp::Or, direct, rest)
        }
        _ if bits <= 128 => {
            let names = match is_signed {
                true => ["__fixsfti", "__fixdfti", "__fixxfti"],
                false => ["__fixunssfti", "__fixunsdfti", "__fixunsxfti"],
            };
            calls::library(cx, float::name_for(cx.ir, names, value.ty), ty, &[value])
        }
        _ => cx.unsupported(ty, "conversion to more than 128 bits is not supported"),
    }
}
