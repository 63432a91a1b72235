//! Decodes what has to do with memory: `alloca`, `getelementptr`, loads, stores and atomics.

use super::*;
use crate::exec::FaultKind;
use crate::exec::code::Transfer;
use crate::exec::shape::{is_packed, scalar_pieces};
use crate::ir::semantics::{Format, Intrinsic};

/// A register, and a constant to add to it.
pub type Address = (Register, i32);

/// A `getelementptr` as a sum: a constant, and indices that each have a scale.
struct Steps {
    offset: u64,
    scaled: Vec<(Value, u64)>,
}

impl Decoder<'_> {
    pub(super) fn alloca(&mut self, inst: Inst, element: Type, align: Align) -> Attempt<()> {
        if self.variable(inst.into()).is_some() {
            return Ok(());
        }
        let (count, to) = (
            self.word(self.function.alloca_count(inst))?,
            self.define(inst)?[0],
        );
        self.emit_alloca(to, count, element, align)
    }

    fn emit_alloca(
        &mut self,
        to: Register,
        count: Register,
        element: Type,
        align: Align,
    ) -> Attempt<()> {
        let too_large =
            |_| FaultKind::StackOverflow.because("stack overflow: a local variable is too large");
        let size = self
            .pool
            .alloc_size(element)
            .try_into()
            .map_err(too_large)?;
        self.emit(Instruction::Alloca {
            to,
            count,
            size,
            align: align.bytes().ilog2() as u8,
        });
        Ok(())
    }

    /// The type that a `byval` parameter or argument points at, and its alignment.
    pub(super) fn byval(&self, attrs: AttrSet) -> Option<(Type, Align)> {
        let AttrValue::Type(ty) = self.pool.attr(attrs, "byval")? else {
            return None;
        };
        let stated = match self.pool.attr(attrs, "align") {
            Some(AttrValue::Number(bytes)) => Align::new(bytes),
            _ => None,
        };
        Some((ty, stated.unwrap_or(self.pool.abi_align(ty))))
    }

    /// A function works on its own copy of what a `byval` parameter points at.
    pub(super) fn copy_byval_parameters(&mut self) -> Attempt<()> {
        let Some(signature) = self.image.module.header(self.code.function).signature() else {
            return Ok(());
        };
        for position in 0..self.parameters.len() {
            if let Some((ty, align)) =
                self.byval(self.pool.signature_data(signature).param(position))
                && let [from] = *self.parameters[position]
            {
                let (to, one, size) = (
                    self.fresh(),
                    self.number(1),
                    self.number(self.pool.alloc_size(ty)),
                );
                self.emit_alloca(to, one, ty, align)?;
                self.special(Special::Copy { to, from, size });
                self.parameters[position][0] = to;
            }
        }
        Ok(())
    }

    pub(super) fn address(&mut self, value: Value) -> Attempt<Address> {
        match value
            .as_inst()
            .and_then(|gep| self.folded_addresses.get(&gep))
        {
            Some(&address) => Ok(address),
            None => Ok((self.word(value)?, 0)),
        }
    }

    pub(super) fn load(&mut self, inst: Inst) -> Attempt<()> {
        let access = MemoryAccess::of(self.function, inst).expect("it is a load");
        let (address, ty) = (access.address, self.function.type_of(inst));
        if let Some(variable) = self.variable(address) {
            return self.alias(inst, Registers::from_slice(&[variable]));
        }
        let address = self.address(address)?;
        if is_packed(self.pool, ty) {
            let whole = scalar_pieces(self.pool.bit_size(ty) as u32);
            let row: Vec<_> = whole
                .clone()
                .map(|piece| (self.fresh(), piece.width.into()))
                .collect();
            self.load_pieces(
                address,
                whole,
                &row.iter()
                    .map(|&(register, _)| register)
                    .collect::<Registers>(),
            );
            let lanes = self.recut(&row, 0, self.pieces(inst)?.iter().copied());
            return self.alias(inst, lanes);
        }
        let to = self.define(inst)?;
        self.load_pieces(address, self.pieces(inst)?.iter().copied(), &to);
        Ok(())
    }

    pub(super) fn store(&mut self, value: Value, address: Value) -> Attempt<()> {
        let (words, pieces, ty) = (
            self.read(value)?,
            self.pieces(value)?,
            self.function.type_of(value),
        );
        if let Some(variable) = self.variable(address) {
            self.copy(variable, words[0]);
            return Ok(());
        }
        let address = self.address(address)?;
        if is_packed(self.pool, ty) {
            let whole = scalar_pieces(self.pool.bit_size(ty) as u32);
            let row: Vec<_> = words
                .into_iter()
                .zip(pieces.iter().map(|piece| piece.width.into()))
                .collect();
            let packed = self.recut(&row, 0, whole.clone());
            self.store_pieces(address, whole, &packed);
        } else {
            self.store_pieces(address, pieces.iter().copied(), &words);
        }
        Ok(())
    }

    pub(super) fn load_pieces(
        &mut self,
        (address, start): Address,
        pieces: impl Iterator<Item = Piece>,
        to: &[Register],
    ) {
        for (piece, &value) in pieces.zip(to) {
            let at = Transfer {
                value,
                address,
                offset: start + piece.offset as i32,
            };
            self.emit(match piece.width {
                8 => Instruction::Load8(at),
                16 => Instruction::Load16(at),
                32 => Instruction::Load32(at),
                64 => Instruction::Load64(at),
                width => Instruction::Load(at, width),
            });
        }
    }

    pub(super) fn store_pieces(
        &mut self,
        (address, start): Address,
        pieces: impl Iterator<Item = Piece>,
        from: &[Register],
    ) {
        for (piece, &value) in pieces.zip(from) {
            let at = Transfer {
                value,
                address,
                offset: start + piece.offset as i32,
            };
            self.emit(match piece.width {
                ..=8 => Instruction::Store8(at),
                16 => Instruction::Store16(at),
                32 => Instruction::Store32(at),
                64 => Instruction::Store64(at),
                width => Instruction::Store(at, width),
            });
        }
    }

    fn steps(&self, stepped: Type, indices: &[Value]) -> Attempt<Steps> {
        let pool = self.pool;
        let malformed = || Problem::unsupported("this `getelementptr`");
        let (mut steps, mut ty) = (
            Steps {
                offset: 0,
                scaled: Vec::new(),
            },
            pool.array_type(stepped, 0),
        );
        for &index in indices {
            let in_every_lane = match pool.as_const_kind(index) {
                Some(ConstKind::Splat(element)) => pool.as_signed(*element),
                Some(ConstKind::Zero) => Some(0),
                _ => pool.as_signed(index),
            };
            let known = in_every_lane.map(|index| index as u64);
            let offset = pool
                .element_offset(ty, known.unwrap_or(1))
                .ok_or_else(malformed)?;
            match known {
                Some(_) => steps.offset = steps.offset.wrapping_add(offset),
                None => steps.scaled.push((index, offset)),
            }
            ty = pool
                .element_type(ty, known.unwrap_or(0))
                .ok_or_else(malformed)?;
        }
        Ok(steps)
    }

    /// Unless `inbounds` is checked, an address may leave its object and come back.
    pub(super) fn gep(&mut self, inst: Inst, stepped: Type) -> Attempt<()> {
        let operands = self.function.operands(inst);
        let steps = self.steps(stepped, &operands[1..])?;
        let bases = self.read(operands[0])?;
        let lanes = self.pieces(inst)?.len();
        let mut addresses: Registers = bases.iter().copied().cycle().take(lanes).collect();
        let stays_put = steps.offset == 0 && steps.scaled.is_empty();
        for (index, scale) in steps.scaled {
            let (words, pieces) = (self.read(index)?, self.pieces(index)?);
            let indices = words
                .iter()
                .step_by(self.words_per_lane(self.function.type_of(index))?)
                .cycle();
            for (address, &index) in addresses.iter_mut().zip(indices) {
                *address = self.add_scaled(*address, index, pieces[0].width, scale);
            }
        }
        // An access checks the bounds itself.
        if self.must_stay_in_bounds(inst) && !stays_put && !self.is_only_accessed(inst) {
            if steps.offset != 0 {
                let offset = self.number(steps.offset);
                for address in &mut addresses {
                    *address = self.add_scaled(*address, offset, 64, 1);
                }
            }
            self.vouch_for_bounds(&bases, &addresses);
            return self.alias(inst, addresses);
        }
        if steps.offset == 0 {
            return self.alias(inst, addresses);
        }
        if let ([base], Ok(offset)) = (&addresses[..], i16::try_from(steps.offset as i64))
            && self.is_only_accessed(inst)
            && self.stays_for_users(*base, inst)
        {
            self.folded_addresses.insert(inst, (*base, offset.into()));
            return Ok(());
        }
        let offset = self.number(steps.offset);
        for (to, base) in self.define(inst)?.into_iter().zip(addresses) {
            self.emit(Instruction::Index(
                Three {
                    to,
                    left: base,
                    right: offset,
                },
                64,
                1,
            ));
        }
        Ok(())
    }

    fn add_scaled(
        &mut self,
        base: Register,
        index: Register,
        width: Width,
        scale: u64,
    ) -> Register {
        let Ok(scale) = u16::try_from(scale) else {
            let (zero, scale) = (self.number(0), self.number(scale));
            let extended = self.add_scaled(zero, index, width, 1);
            let product = self.on_words(Operation::Binary(BinaryOp::Mul), 64, extended, scale);
            return self.add_scaled(base, product, 64, 1);
        };
        let to = self.fresh();
        self.emit(Instruction::Index(
            Three {
                to,
                left: base,
                right: index,
            },
            width,
            scale,
        ));
        to
    }

    fn is_only_accessed(&self, address: Inst) -> bool {
        let function = self.function;
        (function.uses(address)).all(|operand| LoadOrStore::through(function, operand).is_some())
    }

    /// Loads what an atomic instruction is about to replace with a value like `operand`.
    fn load_old(&mut self, address: Address, operand: Value) -> Attempt<Registers> {
        let pieces = self.pieces(operand)?;
        let old: Registers = pieces.iter().map(|_| self.fresh()).collect();
        self.load_pieces(address, pieces.iter().copied(), &old);
        Ok(old)
    }

    pub(super) fn read_modify_write(&mut self, inst: Inst, op: RmwOp) -> Attempt<()> {
        let &[address, value] = self.function.operands(inst) else {
            unreachable!("the verifier has counted the operands");
        };
        let ty = self.function.type_of(inst);
        let (address, operand, format) =
            (self.address(address)?, self.read(value)?, self.format(ty)?);
        if self.pool.is_vector(ty) || format.bits() > 128 {
            return Err(Problem::unsupported("an `atomicrmw` of this type"));
        }
        let old = self.load_old(address, value)?;
        let mut new = operand.clone();
        if op != RmwOp::Xchg {
            new = self.combine(modification(op)?, format, &old, &operand);
        }
        if op == RmwOp::Nand {
            let ones = self.read(self.pool.int(ty, -1).into())?;
            new = self.combine(Operation::Binary(BinaryOp::Xor), format, &new, &ones);
        }
        self.store_pieces(address, scalar_pieces(format.bits()), &new);
        self.alias(inst, old)
    }

    /// An operation on two scalars of one format, into new registers.
    pub(super) fn combine(
        &mut self,
        operation: Operation,
        format: Format,
        left: &[Register],
        right: &[Register],
    ) -> Registers {
        let to: Registers = left.iter().map(|_| self.fresh()).collect();
        self.compute(
            operation,
            Flags::empty(),
            &[(format, left), (format, right)],
            (format, &to),
        );
        to
    }

    pub(super) fn compare_exchange(&mut self, inst: Inst) -> Attempt<()> {
        let &[address, compared, stored] = self.function.operands(inst) else {
            unreachable!("the verifier has counted the operands");
        };
        let (address, expected, new) = (
            self.address(address)?,
            self.read(compared)?,
            self.read(stored)?,
        );
        let mut result = self.load_old(address, compared)?;
        let is_equal = self.words_equal(&result, &expected);
        self.emit(Instruction::SkipUnless {
            condition: is_equal,
            count: new.len() as u32,
        });
        self.store_pieces(address, self.pieces(stored)?.iter().copied(), &new);
        result.push(is_equal);
        self.alias(inst, result)
    }
}

fn modification(op: RmwOp) -> Attempt<Operation> {
    Ok(match op {
        RmwOp::Add => Operation::Binary(BinaryOp::Add),
        RmwOp::Sub => Operation::Binary(BinaryOp::Sub),
        RmwOp::And | RmwOp::Nand => Operation::Binary(BinaryOp::And),
        RmwOp::Or => Operation::Binary(BinaryOp::Or),
        RmwOp::Xor => Operation::Binary(BinaryOp::Xor),
        RmwOp::Fadd => Operation::Binary(BinaryOp::FAdd),
        RmwOp::Fsub => Operation::Binary(BinaryOp::FSub),
        RmwOp::Max => Operation::Intrinsic(Intrinsic::SMax),
        RmwOp::Min => Operation::Intrinsic(Intrinsic::SMin),
        RmwOp::Umax => Operation::Intrinsic(Intrinsic::UMax),
        RmwOp::Umin => Operation::Intrinsic(Intrinsic::UMin),
        RmwOp::Fmax => Operation::Intrinsic(Intrinsic::MaxNum),
        RmwOp::Fmin => Operation::Intrinsic(Intrinsic::MinNum),
        RmwOp::Fmaximum => Operation::Intrinsic(Intrinsic::Maximum),
        RmwOp::Fminimum => Operation::Intrinsic(Intrinsic::Minimum),
        RmwOp::UsubSat => Operation::Intrinsic(Intrinsic::USubSat),
        _ => {
            return Err(Problem::unsupported(format!(
                "`atomicrmw {}`",
                <&str>::from(op)
            )));
        }
    })
}
