//! An initializer as directives: numbers, strings, zeros, and sums for the linker to work out.

use std::fmt::Write;

use super::{File, put};
use crate::exec::wide_integer;
use crate::ir::semantics::base_and_offset;
use crate::ir::{BinaryOp, CastOp, Const, ConstKind, Op, Pool};
use crate::machine::Owner;

/// What is still to be written.
enum Pending {
    Value(Const),
    Padding(u64),
}

impl File<'_> {
    /// Writes the value with the padding that follows it. `None` if it cannot be written.
    pub(super) fn value(&mut self, whole: Const) -> Option<()> {
        let pool = self.module.pool();
        let mut pending = vec![Pending::Value(whole)];
        while let Some(next) = pending.pop() {
            let value = match next {
                Pending::Value(value) => value,
                Pending::Padding(count) => {
                    self.zeros(count);
                    continue;
                }
            };
            let ty = pool.const_type(value);
            let (size, mut end) = (pool.store_size(ty), pool.alloc_size(ty));
            let lane = pool.scalar_type(ty);
            let is_packed = pool.is_vector(ty) && pool.bit_size(lane) != 8 * pool.alloc_size(lane);
            match pool.const_kind(value) {
                ConstKind::Zero | ConstKind::Undef | ConstKind::Poison => self.zeros(size),
                ConstKind::Bytes(bytes) => put!(self, "\t.ascii {}", quoted(bytes)),
                ConstKind::Aggregate(_) | ConstKind::Splat(_) if !is_packed => {
                    for index in (0..pool.element_count(ty)?).rev() {
                        let element = pool.element(value, index)?;
                        let start = pool.element_offset(ty, index)?;
                        let length = pool.alloc_size(pool.const_type(element));
                        pending.push(Pending::Padding(end.checked_sub(start + length)?));
                        pending.push(Pending::Value(element));
                        end = start;
                    }
                    continue;
                }
                ConstKind::Aggregate(_) | ConstKind::Splat(_) => {
                    self.numbers(&packed_lanes(pool, value)?);
                }
                ConstKind::Int(_) | ConstKind::Float(_) | ConstKind::WideInt(_) => {
                    self.numbers(&number_bytes(pool, value)?);
                }
                _ => {
                    let sum = self.expression(value)?;
                    put!(self, "\t{} {sum}", directive(size as usize)?);
                }
            }
            self.zeros(end - size);
        }
        Some(())
    }

    pub(super) fn zeros(&mut self, count: u64) {
        if count > 0 {
            put!(self, "\t.zero {count}");
        }
    }

    /// Writes the bytes in the largest units that they fill.
    pub(super) fn numbers(&mut self, mut bytes: &[u8]) {
        while let Some(power) = bytes.len().min(8).checked_ilog2() {
            let (unit, rest) = bytes.split_at(1 << power);
            let number = (unit.iter().rev()).fold(0, |sum, &byte| sum << 8 | u64::from(byte));
            put!(self, "\t{} {number}", DIRECTIVES[power as usize]);
            bytes = rest;
        }
    }

    /// An address, or a distance between two. The reader limits how deep this can nest.
    pub(super) fn expression(&self, value: Const) -> Option<String> {
        let (pool, names) = (self.module.pool(), &self.printer.names);
        if let Some((global, offset)) = base_and_offset(pool, value) {
            let name = names.operand(global);
            return Some(match offset {
                0 => name.to_owned(),
                _ => format!("{name}{offset:+}"),
            });
        }
        match pool.const_kind(value) {
            ConstKind::Zero | ConstKind::Undef | ConstKind::Poison => Some("0".to_owned()),
            ConstKind::Int(_) => Some(pool.as_signed(value)?.to_string()),
            &ConstKind::BlockAddress(global, index) => {
                let function = self.program.code(Owner::Ir(global))?;
                let &label = function.address_taken.get(index as usize)?;
                Some(names.block(Owner::Ir(global), label))
            }
            ConstKind::Special(_, operands) if operands.len() == 1 => self.expression(operands[0]),
            ConstKind::Expr(expr) => {
                let first = self.expression(*expr.operands.first()?)?;
                let second = || self.expression(*expr.operands.get(1)?);
                match expr.op {
                    Op::Binary(BinaryOp::Add) => Some(format!("({first})+({})", second()?)),
                    Op::Binary(BinaryOp::Sub) => Some(format!("({first})-({})", second()?)),
                    Op::Cast(CastOp::IntToPtr) => {
                        // It extends with zeros, where the text above has a sign.
                        let number = pool.as_int(expr.operands[0]);
                        Some(number.map_or(first, |number| (number as u64).to_string()))
                    }
                    Op::Cast(_) => Some(first),
                    Op::Gep(stepped) => {
                        let (mut ty, mut offset) = (pool.array_type(stepped, 0), 0u64);
                        for &index in &expr.operands[1..] {
                            let index = pool.as_signed(index)? as u64;
                            offset = offset.wrapping_add(pool.element_offset(ty, index)?);
                            ty = pool.element_type(ty, index)?;
                        }
                        Some(format!("({first}){:+}", offset as i64))
                    }
                    _ => None,
                }
            }
            _ => None,
        }
    }
}

/// For 1, 2, 4 and 8 bytes.
const DIRECTIVES: [&str; 4] = [".byte", ".short", ".long", ".quad"];

fn directive(size: usize) -> Option<&'static str> {
    let power = size.is_power_of_two().then(|| size.ilog2())?;
    DIRECTIVES.get(power as usize).copied()
}

fn number_bytes(pool: &Pool, value: Const) -> Option<Vec<u8>> {
    let size = pool.store_size(pool.const_type(value)) as usize;
    let mut bytes = match *pool.const_kind(value) {
        ConstKind::Int(bits) | ConstKind::Float(bits) => bits.to_le_bytes().to_vec(),
        ConstKind::WideInt(digits) => {
            let words = wide_integer(pool.text(digits), size.div_ceil(8)).ok()?;
            words.iter().flat_map(|it| it.bits.to_le_bytes()).collect()
        }
        ConstKind::Zero | ConstKind::Undef | ConstKind::Poison => Vec::new(),
        _ => return None,
    };
    bytes.resize(size, 0);
    Some(bytes)
}

/// The lanes of a vector such as `<8 x i1>` lie bit against bit.
fn packed_lanes(pool: &Pool, vector: Const) -> Option<Vec<u8>> {
    let ty = pool.const_type(vector);
    let width = pool.bit_size(pool.scalar_type(ty)) as usize;
    let mut bytes = vec![0; pool.store_size(ty) as usize];
    for lane in 0..pool.element_count(ty)? {
        let source = number_bytes(pool, pool.element(vector, lane)?)?;
        for bit in 0..width {
            let place = lane as usize * width + bit;
            bytes[place / 8] |= (source[bit / 8] >> (bit % 8) & 1) << (place % 8);
        }
    }
    Some(bytes)
}

pub(super) fn holds_address(pool: &Pool, whole: Const) -> bool {
    let mut pending = vec![whole];
    while let Some(value) = pending.pop() {
        if let ConstKind::Global(_) | ConstKind::BlockAddress(..) = pool.const_kind(value) {
            return true;
        }
        pending.extend(pool.const_operands(value));
    }
    false
}

pub(super) fn quoted(bytes: &[u8]) -> String {
    let spell = |&byte: &u8| match byte {
        b'"' | b'\\' => format!("\\{}", char::from(byte)),
        b'\n' => r"\n".to_owned(),
        b' '..=b'~' => char::from(byte).to_string(),
        _ => format!("\\{byte:03o}"),
    };
    format!("\"{}\"", bytes.iter().map(spell).collect::<String>())
}
