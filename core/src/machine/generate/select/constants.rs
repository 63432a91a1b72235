//! Constants: integers are immediates, and floats and vectors are read from the constant pool.

use super::emit::pooled;
use super::*;

pub fn parts_of(cx: &mut Selector, constant: Const) -> Parts {
    let (term, ty) = (cx.ir.term(constant), cx.ir.pool.const_type(constant));
    let result = match (cx.ir.pool.const_kind(constant), cx.ir.shape(ty)) {
        (ConstKind::Undef | ConstKind::Poison, _) => cx.undefined(ty),
        _ if let Some(address) = address::of_constant(cx, constant) => {
            address::pointer_to(cx, address)
        }
        (ConstKind::Expr(expression), _) => {
            let terms: Vec<Term> = expression
                .operands
                .iter()
                .map(|&it| cx.ir.term(it))
                .collect();
            terms.iter().for_each(|term| drop(cx.sizes(term.ty)));
            match cx.complaint {
                None => dispatch::operation(cx, expression.op, ty, &terms),
                Some(_) => cx.undefined(ty),
            }
        }
        (_, Shape::Float(_) | Shape::Packed(_)) if let Some(bytes) = bytes_of(cx.ir, term) => {
            let step = if cx.emit.out.uses_vex { 32 } else { 16 };
            return bytes
                .chunks(step)
                .map(|it| cx.emit.vector_constant(it))
                .collect();
        }
        (_, Shape::Integer(_) | Shape::Wide(_)) if let Some(words) = words_of(cx.ir, constant) => {
            return words.into_iter().map(|word| cx.emit.number(word)).collect();
        }
        (_, Shape::Packed(_) | Shape::Loose) => {
            let lanes = lanes::split(cx, term);
            lanes::build_in_registers(cx, ty, &lanes)
        }
        (_, Shape::Aggregate) => {
            let fields = (0..).map_while(|index| cx.ir.pool.element(constant, index));
            return fields.flat_map(|it| parts_of(cx, it)).collect();
        }
        _ => cx.unsupported(ty, "this kind of constant is not supported"),
    };
    cx.parts(result)
}

/// The bits of a number, the low word first.
pub fn words_of(ir: Input, constant: Const) -> Option<Vec<u64>> {
    let mut words = vec![0; ir.bits(ir.pool.const_type(constant)).div_ceil(64) as usize];
    match *ir.pool.const_kind(constant) {
        ConstKind::Zero | ConstKind::Undef | ConstKind::Poison => {}
        ConstKind::Int(bits) | ConstKind::Float(bits) => {
            words
                .iter_mut()
                .zip([bits, bits >> 64])
                .for_each(|(word, bits)| *word = bits as u64);
        }
        ConstKind::WideInt(text) => read_decimal(ir.pool.text(text), &mut words)?,
        _ => return None,
    }
    Some(words)
}

/// A constant float or packed vector as it lies in memory, unless it holds an address.
pub fn bytes_of(ir: Input, term: Term) -> Option<Vec<u8>> {
    let constant = term.constant()?;
    let lanes = match ir.pool.lanes(term.ty) {
        Some(count) => (0..count)
            .map(|it| ir.pool.element(constant, it.into()))
            .collect(),
        None => vec![Some(constant)],
    };
    let mut bytes = Vec::new();
    for lane in lanes {
        let word = words_of(ir, lane?)?[0];
        bytes.extend(
            word.to_le_bytes()
                .iter()
                .take(ir.bits(term.ty) as usize / 8),
        );
    }
    Some(bytes)
}

/// A float or a packed vector as the last inputs of instructions, one for each register.
pub fn vector_inputs(cx: &mut Selector, term: Term) -> SmallVec<[Operand; 2]> {
    let sizes = cx.sizes(term.ty);
    if let Shape::Float(size) = cx.ir.shape(term.ty) {
        return smallvec![match (bytes_of(cx.ir, term), cx.emit.foldable_load(term)) {
            (Some(bytes), _) if bytes.iter().any(|&byte| byte != 0) => pooled(&bytes, size),
            (_, Some(address)) => Memory(address, size),
            _ => ReadAnywhere(cx.register(term), XMM),
        }];
    }
    let step = usize::from(sizes[0]);
    if let Some(bytes) = bytes_of(cx.ir, term).filter(|it| it.iter().any(|&byte| byte != 0)) {
        return bytes
            .chunks(step)
            .zip(sizes)
            .map(|(it, size)| pooled(it, size))
            .collect();
    }
    let fills_registers =
        cx.ir.pool.store_size(term.ty) == sizes.iter().map(|&it| u64::from(it)).sum::<u64>();
    // SSE traps on an operand that is not aligned.
    let is_aligned =
        |inst| matches!(cx.ir.function.op(inst), Op::Load(align) if align.bytes() >= 16);
    match cx.emit.foldable_load(term) {
        Some(address)
            if fills_registers && (cx.emit.out.uses_vex || term.inst().is_some_and(is_aligned)) =>
        {
            let addresses = (0..).step_by(step).map(|offset| address.plus(offset));
            addresses
                .zip(sizes)
                .map(|(at, size)| Memory(at, size))
                .collect()
        }
        _ => cx
            .parts(term)
            .into_iter()
            .zip(sizes)
            .map(|(it, size)| Read(it, size))
            .collect(),
    }
}

fn read_decimal(text: &str, words: &mut [u64]) -> Option<()> {
    let digits = text.strip_prefix('-').unwrap_or(text);
    let sign = if digits.len() < text.len() { -1 } else { 1 };
    for digit in digits.chars() {
        let mut carry = sign * i128::from(digit.to_digit(10)?);
        for word in words.iter_mut() {
            carry += i128::from(*word) * 10;
            *word = carry as u64;
            carry >>= 64;
        }
    }
    Some(())
}
