//! Constants: integers are immediates, and floats and vectors are read from the constant pool.

use super::emit::pooled;
use super::*;

impl Selector<'_> {
    pub(super) fn constant_parts(&mut self, constant: Const) -> Parts {
        let (term, ty) = (self.term(constant), self.pool.const_type(constant));
        let result = match (self.pool.const_kind(constant), self.shape(ty)) {
            (ConstKind::Undef | ConstKind::Poison, _) => self.undefined(ty),
            _ if let Some(address) = self.constant_address(constant) => self.pointer_to(address),
            (ConstKind::Expr(expression), _) => {
                let terms: Vec<Term> = expression
                    .operands
                    .iter()
                    .map(|&it| self.term(it))
                    .collect();
                terms.iter().for_each(|term| drop(self.sizes(term.ty)));
                match self.complaint {
                    None => self.operation(expression.op, ty, &terms),
                    Some(_) => self.undefined(ty),
                }
            }
            (_, Shape::Float(_) | Shape::Packed(_)) if let Some(bytes) = self.bytes_of(term) => {
                let step = if self.out.uses_vex { 32 } else { 16 };
                return bytes
                    .chunks(step)
                    .map(|it| self.vector_constant(it))
                    .collect();
            }
            (_, Shape::Integer(_) | Shape::Wide(_))
                if let Some(words) = self.words_of(constant) =>
            {
                return words.into_iter().map(|word| self.number(word)).collect();
            }
            (_, Shape::Packed(_) | Shape::Loose) => {
                let lanes = self.lanes(term);
                self.build_in_registers(ty, &lanes)
            }
            (_, Shape::Aggregate) => {
                let fields = (0..).map_while(|index| self.pool.element(constant, index));
                return fields.flat_map(|it| self.constant_parts(it)).collect();
            }
            _ => self.unsupported(ty, "this kind of constant is not supported"),
        };
        self.parts(result)
    }

    /// The bits of a number, the low word first.
    pub(super) fn words_of(&self, constant: Const) -> Option<Vec<u64>> {
        let mut words = vec![0; self.bits(self.pool.const_type(constant)).div_ceil(64) as usize];
        match *self.pool.const_kind(constant) {
            ConstKind::Zero | ConstKind::Undef | ConstKind::Poison => {}
            ConstKind::Int(bits) | ConstKind::Float(bits) => {
                words
                    .iter_mut()
                    .zip([bits, bits >> 64])
                    .for_each(|(word, bits)| *word = bits as u64);
            }
            ConstKind::WideInt(text) => read_decimal(self.pool.text(text), &mut words)?,
            _ => return None,
        }
        Some(words)
    }

    /// A constant float or packed vector as it lies in memory, unless it holds an address.
    pub(super) fn bytes_of(&self, term: Term) -> Option<Vec<u8>> {
        let constant = term.constant()?;
        let lanes = match self.pool.lanes(term.ty) {
            Some(count) => (0..count)
                .map(|it| self.pool.element(constant, it.into()))
                .collect(),
            None => vec![Some(constant)],
        };
        let mut bytes = Vec::new();
        for lane in lanes {
            let word = self.words_of(lane?)?[0];
            bytes.extend(
                word.to_le_bytes()
                    .iter()
                    .take(self.bits(term.ty) as usize / 8),
            );
        }
        Some(bytes)
    }

    /// A float or a packed vector as the last inputs of instructions, one for each register.
    pub(super) fn vector_inputs(&mut self, term: Term) -> SmallVec<[Operand; 2]> {
        let sizes = self.sizes(term.ty);
        if let Shape::Float(size) = self.shape(term.ty) {
            return smallvec![match (self.bytes_of(term), self.foldable_load(term)) {
                (Some(bytes), _) if bytes.iter().any(|&byte| byte != 0) => pooled(&bytes, size),
                (_, Some(address)) => Memory(address, size),
                _ => ReadAnywhere(self.register(term), XMM),
            }];
        }
        let step = usize::from(sizes[0]);
        if let Some(bytes) = self
            .bytes_of(term)
            .filter(|it| it.iter().any(|&byte| byte != 0))
        {
            return bytes
                .chunks(step)
                .zip(sizes)
                .map(|(it, size)| pooled(it, size))
                .collect();
        }
        let fills_registers =
            self.pool.store_size(term.ty) == sizes.iter().map(|&it| u64::from(it)).sum::<u64>();
        // SSE traps on an operand that is not aligned.
        let is_aligned =
            |inst| matches!(self.function.op(inst), Op::Load(align) if align.bytes() >= 16);
        match self.foldable_load(term) {
            Some(address)
                if fills_registers
                    && (self.out.uses_vex || term.inst().is_some_and(is_aligned)) =>
            {
                let addresses = (0..).step_by(step).map(|offset| address.plus(offset));
                addresses
                    .zip(sizes)
                    .map(|(at, size)| Memory(at, size))
                    .collect()
            }
            _ => self
                .parts(term)
                .into_iter()
                .zip(sizes)
                .map(|(it, size)| Read(it, size))
                .collect(),
        }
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
