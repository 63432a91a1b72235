//! Constant initializers, as IR constants.
//!
//! A constant has its variable's own type where it can. A union, or a long array that is mostly
//! zeros, becomes a packed struct of the same bytes.

use super::*;
use crate::c::constant::{Base, Constant};

/// More zeros than this are not spelled out.
const MOST_ZEROS: u64 = 1024;

impl Lowering<'_, '_> {
    pub(super) fn data(&mut self, ty: Ty, init: &Init) -> Const {
        let natural = self.memory_type(ty);
        match *init {
            Init::Value(expr) if let ExprKind::String(units) = self.unit.kind(expr) => {
                self.string_data(ty, units)
            }
            Init::Value(expr) => self.scalar_data(natural, expr),
            Init::Parts(ref parts) if self.types.record(ty).is_some() => {
                self.record_data(ty, parts)
            }
            Init::Parts(ref parts) if let Some((element, _)) = self.types.array(ty) => {
                let parts: Vec<(&u64, &Init)> = parts.iter().collect();
                let mut values = Vec::with_capacity(parts.len());
                for equal in parts.chunk_by(|first, second| first.1 == second.1) {
                    let value = self.data(element, equal[0].1);
                    values.extend(equal.iter().map(|&(&index, _)| (index, value)));
                }
                self.array_data(ty, self.unit.length_of(init), values)
            }
            Init::Parts(_) => self.pool.zero(natural),
            Init::Amended(..) => unreachable!("it is never constant"),
        }
    }

    fn scalar_data(&mut self, ty: Type, expr: ExprId) -> Const {
        let pool = self.pool;
        let expression = |result, op, operands: &[Const]| {
            let expr = ConstExpr {
                op,
                flags: Flags::empty(),
                operands: operands.into(),
                in_range: None,
            };
            pool.constant(result, ConstKind::Expr(expr))
        };
        // The parser found it constant, but a later declaration may have made something in it weak.
        let Some(constant) = self.unit.evaluate(expr) else {
            let message = "this depends on something `weak`, so it is not a constant";
            self.diagnostics.error(self.unit.span(expr), message);
            return pool.zero(ty);
        };
        match constant {
            Constant::Gap(later, earlier) => {
                let ends = [later, earlier].map(|label| {
                    let address = self.base_address(Base::Label(label));
                    expression(Type::I64, Op::Cast(CastOp::PtrToInt), &[address])
                });
                let gap = expression(Type::I64, Op::Binary(BinaryOp::Sub), &ends);
                match ty {
                    Type::I64 => gap,
                    _ => expression(ty, Op::Cast(CastOp::Trunc), &[gap]),
                }
            }
            Constant::Integer(0) => pool.zero(ty),
            Constant::Integer(value) if ty == Type::PTR => expression(
                ty,
                Op::Cast(CastOp::IntToPtr),
                &[pool.int(Type::I64, value)],
            ),
            Constant::Integer(value) => pool.int(ty, value),
            Constant::Float(bits) => pool.float(ty, bits),
            Constant::Address(base, offset) => {
                let mut address = self.base_address(base);
                if offset != 0 {
                    address = expression(
                        Type::PTR,
                        Op::Gep(Type::I8),
                        &[address, pool.int(Type::I64, offset.into())],
                    );
                }
                if ty == Type::PTR {
                    address
                } else {
                    expression(ty, Op::Cast(CastOp::PtrToInt), &[address])
                }
            }
        }
    }

    pub(super) fn base_address(&mut self, base: Base) -> Const {
        match base {
            Base::Object(object) => {
                let global = self.global(object);
                self.module.address(global)
            }
            Base::String(expr) => self.string(expr),
            Base::Label(label) => {
                let label = &self.unit.labels[label];
                let number = label
                    .address_number
                    .expect("the parser numbers each `&&label`");
                let kind = ConstKind::BlockAddress(self.global(label.function), number);
                self.pool.constant(Type::PTR, kind)
            }
        }
    }

    fn string_data(&mut self, ty: Ty, units: &[u32]) -> Const {
        let element = self.memory_type(self.unit.part_type(ty, 0));
        let values = (0..)
            .zip(
                units
                    .iter()
                    .map(|&unit| self.pool.int(element, unit.into())),
            )
            .collect();
        self.array_data(ty, units.len() as u64, values)
    }

    /// `reach` serves as the length of an array that has none.
    fn array_data(&mut self, ty: Ty, reach: u64, mut values: Vec<(u64, Const)>) -> Const {
        let length = match self.types.array(ty) {
            Some((_, Length::Fixed(length))) => length,
            _ => reach,
        };
        let element = self.memory_type(self.unit.part_type(ty, 0));
        let (natural, stride) = (
            self.pool.array_type(element, length),
            self.pool.alloc_size(element),
        );
        values.retain(|&(index, _)| index < length);
        if values.iter().all(|&(_, value)| self.pool.is_zero(value)) {
            return self.pool.zero(natural);
        }
        let is_uniform = values
            .iter()
            .all(|&(_, value)| self.pool.const_type(value) == element);
        if !is_uniform || length - values.len() as u64 > MOST_ZEROS {
            let pieces = values
                .into_iter()
                .map(|(index, value)| (index * stride, value));
            return self.packed(pieces.collect(), length * stride);
        }
        let mut elements = vec![self.pool.zero(element); length as usize];
        for (index, value) in values {
            elements[index as usize] = value;
        }
        self.pool.aggregate(natural, &elements)
    }

    fn record_data(&mut self, ty: Ty, parts: &BTreeMap<u64, Init>) -> Const {
        let (pool, record) = (self.pool, self.record(ty));
        let mut pieces = Vec::new();
        let mut bit_field_bytes = BTreeMap::<u64, u8>::new();
        for (&index, part) in parts {
            let member = &self.types.members(ty)[index as usize];
            let value = self.data(member.ty, part);
            match member.bits {
                None if pool.is_zero(value) && self.types.size(member.ty).is_some() => {}
                None => pieces.push((member.offset, value)),
                Some(bits) => {
                    let shifted =
                        (pool.as_int(value).unwrap_or(0) & low_mask(bits.width)) << bits.shift;
                    for (offset, byte) in (member.offset..)
                        .zip(shifted.to_le_bytes())
                        .filter(|&(_, byte)| byte != 0)
                    {
                        *bit_field_bytes.entry(offset).or_default() |= byte;
                    }
                }
            }
        }
        let is_natural = |&(offset, value): &(u64, Const)| {
            let ty = pool.const_type(value);
            record.elements[record.element_at(offset, ty)] == (offset, ty)
        };
        let is_union = self.types.record(ty).is_some_and(|record| record.is_union);
        let is_sparse = record.elements.len().saturating_sub(parts.len()) as u64 > MOST_ZEROS;
        if !is_sparse && pieces.iter().all(is_natural) && (bit_field_bytes.is_empty() || !is_union)
        {
            let without_pieces = |&(start, element): &(u64, Type)| {
                let gathered = self.gathered(&bit_field_bytes, start, element);
                gathered.unwrap_or_else(|| pool.zero(element))
            };
            let mut elements: Vec<Const> = record.elements.iter().map(without_pieces).collect();
            for (offset, value) in pieces {
                elements[record.element_at(offset, pool.const_type(value))] = value;
            }
            return pool.aggregate(record.ty, &elements);
        }
        pieces.extend(
            bit_field_bytes
                .iter()
                .map(|(&offset, &byte)| (offset, pool.int(Type::I8, byte.into()))),
        );
        pieces.sort_by_key(|&(offset, _)| offset);
        self.packed(pieces, self.size(ty))
    }

    /// The element at `start`, if bit-fields set any of its bytes.
    fn gathered(&self, set: &BTreeMap<u64, u8>, start: u64, element: Type) -> Option<Const> {
        let range = start..start + self.pool.alloc_size(element);
        set.range(range.clone()).next()?;
        let bytes: Vec<u8> = range
            .map(|offset| set.get(&offset).copied().unwrap_or(0))
            .collect();
        Some(match self.pool.int_bits(element) {
            Some(_) => self.pool.int(
                element,
                bytes
                    .iter()
                    .rfold(0, |whole, &byte| whole << 8 | i128::from(byte)),
            ),
            None => self.pool.bytes(&bytes),
        })
    }

    /// The pieces at their offsets, with zeros between them and up to `size`.
    fn packed(&self, pieces: Vec<(u64, Const)>, size: u64) -> Const {
        let (mut values, mut end) = (Vec::new(), 0);
        let zeros = |length: u64| (length > 0).then(|| self.pool.zero(self.bytes_type(length)));
        for (offset, value) in pieces {
            values.extend(zeros(offset.saturating_sub(end)));
            values.push(value);
            end = offset + self.pool.alloc_size(self.pool.const_type(value));
        }
        values.extend(zeros(size.saturating_sub(end)));
        let fields = values
            .iter()
            .map(|&value| self.pool.const_type(value))
            .collect();
        self.pool.aggregate(
            self.pool.ty(TypeKind::Struct {
                fields,
                packed: true,
            }),
            &values,
        )
    }
}
