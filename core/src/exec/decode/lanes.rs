//! Decodes computations, one lane at a time, and the instructions that rearrange lanes.

use std::ops::Range;

use super::*;
use crate::exec::Freedom;
use crate::ir::semantics::{Computation, Format, Intrinsic};

/// One scalar operand: its format and its one or two registers.
pub type Operand<'a> = (Format, &'a [Register]);

impl Decoder<'_> {
    pub(super) fn format(&self, ty: Type) -> Attempt<Format> {
        Format::of(self.pool, ty).ok_or_else(|| {
            Problem::unsupported(format!("computing with {}", self.pool.show_type(ty)))
        })
    }

    /// How many words each lane of a vector takes, or a scalar alone.
    pub(super) fn words_per_lane(&self, ty: Type) -> Attempt<usize> {
        Ok(self.format(ty)?.bits().div_ceil(64) as usize)
    }

    /// A scalar among vector operands serves every lane.
    pub(super) fn lane_by_lane(
        &mut self,
        operation: Operation,
        flags: Flags,
        operands: &[Value],
        ty: Type,
        to: &[Register],
    ) -> Attempt<()> {
        let result = self.format(ty)?;
        let mut inputs = SmallVec::<[_; 3]>::new();
        for &operand in operands {
            inputs.push((
                self.format(self.function.type_of(operand))?,
                self.read(operand)?,
            ));
        }
        if inputs.len() > 3
            || inputs
                .iter()
                .map(|&(format, _)| format)
                .chain([result])
                .any(|format| format.bits() > 128)
        {
            return Err(Problem::unsupported("this operation on these operands"));
        }
        for (index, to) in to.chunks(self.words_per_lane(ty)?).enumerate() {
            let lane: SmallVec<[Operand; 3]> = inputs
                .iter()
                .map(|(format, registers)| (*format, lane_of(*format, registers, index)))
                .collect();
            self.compute(operation, flags, &lane, (result, to));
        }
        Ok(())
    }

    /// Emits one lane.
    pub(super) fn compute(
        &mut self,
        operation: Operation,
        flags: Flags,
        operands: &[Operand],
        (result, to): Operand,
    ) {
        if let (Operation::Intrinsic(Intrinsic::FMulAdd), &[left, right, addend]) =
            (operation, operands)
            && self.image.choices.meet(Freedom::Fusing).is_none()
        {
            let product: Registers = to.iter().map(|_| self.fresh()).collect();
            self.compute(
                Operation::Binary(BinaryOp::FMul),
                flags,
                &[left, right],
                (result, &product),
            );
            return self.compute(
                Operation::Binary(BinaryOp::FAdd),
                flags,
                &[(result, &product), addend],
                (result, to),
            );
        }
        let zero = self.number(0);
        let mut lane = Lane {
            computation: Computation {
                operation,
                flags,
                operands: [result; 3],
                result,
            },
            operands: [[zero; 2]; 3],
            to: [to[0], to.get(1).copied().unwrap_or(self.discard)],
        };
        for (index, &(format, registers)) in operands.iter().enumerate() {
            lane.computation.operands[index] = format;
            lane.operands[index][..registers.len()].copy_from_slice(registers);
        }
        self.source.lane = self.code.lanes.len() as u32;
        let instruction = self.short_cut(&lane).unwrap_or(Instruction::Compute);
        self.code.lanes.push(lane);
        self.emit(instruction);
    }

    fn short_cut(&mut self, lane: &Lane) -> Option<Instruction> {
        use {Format::*, Instruction::*, Operation::*};
        let Computation {
            operation,
            flags,
            operands: [format, ..],
            result,
        } = lane.computation;
        if self.image.choices.varies_under(flags) {
            return None;
        }
        let narrow = |format: Format| (format.bits() <= 64).then_some(format.bits() as Width);
        let (width, result_width, promises) =
            (narrow(format)?, narrow(result)?, Promises::of(flags));
        let three = Three {
            to: lane.to[0],
            left: lane.operands[0][0],
            right: lane.operands[1][0],
        };
        let two = Two {
            to: three.to,
            from: three.left,
        };
        let sign = 1 << (width - 1);
        Some(match (operation, format) {
            (Binary(op), _) => return binary_short_cut(op, format, three, promises),
            (ICmp(predicate), _) => Compare(three, promises, width, predicate),
            (Operation::Select, _) => Instruction::Select(self.source.lane),
            (Cast(CastOp::Trunc), _) => Trunc(two, promises, width, result_width),
            (Cast(CastOp::SExt), _) => SExt(two, width, result_width),
            (Cast(CastOp::SiToFp), _) if result == Float(FloatKind::Double) => {
                SignedToDouble(two, width)
            }
            // `zext nneg`, which is a truncation to one bit less that loses nothing.
            (Cast(CastOp::ZExt), _) if width > 1 => {
                Trunc(two, Promises::of(Flags::NUW), width, width - 1)
            }
            (Intrinsic(semantics::Intrinsic::SMin), _) => Extreme(three, width, IntPredicate::Slt),
            (Intrinsic(semantics::Intrinsic::SMax), _) => Extreme(three, width, IntPredicate::Sgt),
            (Intrinsic(semantics::Intrinsic::UMin), _) => Extreme(three, width, IntPredicate::Ult),
            (Intrinsic(semantics::Intrinsic::UMax), _) => Extreme(three, width, IntPredicate::Ugt),
            (Intrinsic(semantics::Intrinsic::Sqrt), Float(FloatKind::Double)) => SquareRoot64(two),
            _ if flags.intersects(Flags::NNAN | Flags::NINF) => return None,
            (FCmp(predicate), Float(FloatKind::Double)) => FCompare64(three, predicate),
            (FCmp(predicate), Float(FloatKind::Float)) => FCompare32(three, predicate),
            (FNeg, _) => Xor(Three {
                right: self.number(sign),
                ..three
            }),
            (Intrinsic(semantics::Intrinsic::Fabs), _) => And(Three {
                right: self.number(sign - 1),
                ..three
            }),
            _ => return None,
        })
    }

    /// An operation on integers of one word and one width, into a new register.
    pub(super) fn on_words(
        &mut self,
        operation: Operation,
        width: u32,
        left: Register,
        right: Register,
    ) -> Register {
        let (format, to) = (Format::Int(width), self.fresh());
        let result = if matches!(operation, Operation::ICmp(_)) {
            Format::Int(1)
        } else {
            format
        };
        self.compute(
            operation,
            Flags::empty(),
            &[(format, &[left]), (format, &[right])],
            (result, &[to]),
        );
        to
    }

    /// A `select` on one word, into a new register.
    pub(super) fn choose(
        &mut self,
        condition: Register,
        if_true: Register,
        if_false: Register,
        width: Width,
    ) -> Register {
        let to = self.fresh();
        self.choose_into(to, condition, [if_true, if_false], width);
        to
    }

    fn choose_into(
        &mut self,
        to: Register,
        condition: Register,
        [if_true, if_false]: [Register; 2],
        width: Width,
    ) {
        let format = Format::Int(width.into());
        let operands: [Operand; 3] = [
            (Format::Int(1), &[condition]),
            (format, &[if_true]),
            (format, &[if_false]),
        ];
        self.compute(
            Operation::Select,
            Flags::empty(),
            &operands,
            (format, &[to]),
        );
    }

    /// Word by word, since any type can be selected.
    pub(super) fn select(&mut self, inst: Inst) -> Attempt<()> {
        let operands = self.function.operands(inst);
        let (conditions, if_true, if_false) = (
            self.read(operands[0])?,
            self.read(operands[1])?,
            self.read(operands[2])?,
        );
        let to = self.define(inst)?;
        for (index, piece) in self.pieces(inst)?.iter().enumerate() {
            let condition = conditions[index * conditions.len() / to.len()];
            self.choose_into(
                to[index],
                condition,
                [if_true[index], if_false[index]],
                piece.width,
            );
        }
        Ok(())
    }

    pub(super) fn freeze(&mut self, inst: Inst) -> Attempt<()> {
        let (from, to) = (
            self.read(self.function.operand(inst, 0))?,
            self.define(inst)?,
        );
        for ((piece, from), to) in self.pieces(inst)?.iter().zip(from).zip(to) {
            let format = Format::Int(piece.width.into());
            self.compute(
                Operation::Freeze,
                Flags::empty(),
                &[(format, &[from])],
                (format, &[to]),
            );
        }
        Ok(())
    }

    fn poison_of(&mut self, ty: Type) -> Attempt<Registers> {
        self.read(self.pool.poison(ty).into())
    }

    /// The words of `chosen` if the index is this lane's number, and else those of `otherwise`.
    fn if_index_is(
        &mut self,
        index: Value,
        lane: usize,
        lane_type: Type,
        chosen: &[Register],
        otherwise: &[Register],
    ) -> Attempt<Registers> {
        if let Some(known) = self.pool.as_int(index) {
            return Ok(if known == lane as u128 {
                chosen
            } else {
                otherwise
            }
            .into());
        }
        let (index, number) = (self.word(index)?, self.number(lane as u64));
        let is_this_lane = self.on_words(Operation::ICmp(IntPredicate::Eq), 64, index, number);
        let pieces = self.image.shapes.pieces(lane_type)?;
        let words = pieces.iter().zip(chosen).zip(otherwise);
        Ok(words
            .map(|((piece, &chosen), &otherwise)| {
                self.choose(is_this_lane, chosen, otherwise, piece.width)
            })
            .collect())
    }

    pub(super) fn extract_element(&mut self, inst: Inst) -> Attempt<()> {
        let (operands, ty) = (self.function.operands(inst), self.function.type_of(inst));
        let mut found = self.poison_of(ty)?;
        for (lane, words) in self.read(operands[0])?.chunks(found.len()).enumerate() {
            found = self.if_index_is(operands[1], lane, ty, words, &found)?;
        }
        self.alias(inst, found)
    }

    pub(super) fn insert_element(&mut self, inst: Inst) -> Attempt<()> {
        let operands = self.function.operands(inst);
        let (element, ty) = (self.read(operands[1])?, self.function.type_of(operands[1]));
        let mut result = Registers::new();
        for (lane, old) in self.read(operands[0])?.chunks(element.len()).enumerate() {
            result.extend(self.if_index_is(operands[2], lane, ty, &element, old)?);
        }
        self.alias(inst, result)
    }

    pub(super) fn shuffle(&mut self, inst: Inst) -> Attempt<()> {
        let (pool, operands, ty) = (
            self.pool,
            self.function.operands(inst),
            self.function.type_of(inst),
        );
        let both = [self.read(operands[0])?, self.read(operands[1])?].concat();
        let poison = self.poison_of(pool.scalar_type(ty))?;
        let lane = |index: u32| {
            let chosen = pool.as_int(pool.element(operands[2].as_const()?, index.into())?)?;
            both.chunks(poison.len()).nth(chosen as usize)
        };
        let lanes =
            (0..pool.lanes(ty).unwrap_or(0)).flat_map(|index| lane(index).unwrap_or(&poison));
        self.alias(inst, lanes.copied().collect())
    }

    /// Which of an aggregate's words belong to the element at `path`.
    fn words_at_path(&self, aggregate: Value, path: Indices) -> Attempt<Range<usize>> {
        let (pool, mut ty, mut start) = (self.pool, self.function.type_of(aggregate), 0);
        let words_of = |ty| self.image.shapes.pieces(ty).map(|pieces| pieces.len());
        let element = |ty, index: u32| pool.element_type(ty, index.into()).unwrap_or(Type::VOID);
        for &index in pool.path(path) {
            start += (0..index)
                .map(|earlier| words_of(element(ty, earlier)))
                .sum::<Attempt<usize>>()?;
            ty = element(ty, index);
        }
        Ok(start..start + words_of(ty)?)
    }

    pub(super) fn extract_value(&mut self, inst: Inst, path: Indices) -> Attempt<()> {
        let aggregate = self.function.operand(inst, 0);
        let part = self.read(aggregate)?[self.words_at_path(aggregate, path)?].into();
        self.alias(inst, part)
    }

    pub(super) fn insert_value(&mut self, inst: Inst, path: Indices) -> Attempt<()> {
        let operands = self.function.operands(inst);
        let (mut whole, part) = (self.read(operands[0])?, self.read(operands[1])?);
        whole[self.words_at_path(operands[0], path)?].copy_from_slice(&part);
        self.alias(inst, whole)
    }
}

fn lane_of(format: Format, registers: &[Register], index: usize) -> &[Register] {
    let words = format.bits().div_ceil(64) as usize;
    &registers[index * words % registers.len()..][..words]
}

fn binary_short_cut(
    op: BinaryOp,
    format: Format,
    at: Three,
    promises: Promises,
) -> Option<Instruction> {
    use {BinaryOp as Op, FloatKind::*, Instruction::*};
    let width = format.bits() as Width;
    Some(match (op, format) {
        (Op::Add, Format::Int(32)) => Add32(at, promises),
        (Op::Add, Format::Int(64)) => Add64(at, promises),
        (Op::Sub, Format::Int(32)) => Sub32(at, promises),
        (Op::Sub, Format::Int(64)) => Sub64(at, promises),
        (Op::Mul, Format::Int(32)) => Mul32(at, promises),
        (Op::Mul, Format::Int(64)) => Mul64(at, promises),
        (Op::Add, _) => Add(at, promises, width),
        (Op::Sub, _) => Sub(at, promises, width),
        (Op::Mul, _) => Mul(at, promises, width),
        (Op::UDiv, _) => UDiv(at, promises, width),
        (Op::SDiv, _) => SDiv(at, promises, width),
        (Op::URem, _) => URem(at, promises, width),
        (Op::SRem, _) => SRem(at, promises, width),
        (Op::Shl, _) => Shl(at, promises, width),
        (Op::LShr, _) => LShr(at, promises, width),
        (Op::AShr, _) => AShr(at, promises, width),
        (Op::And, _) => And(at),
        (Op::Or, _) => Or(at, promises),
        (Op::Xor, _) => Xor(at),
        (Op::FAdd, Format::Float(Double)) => FAdd64(at),
        (Op::FSub, Format::Float(Double)) => FSub64(at),
        (Op::FMul, Format::Float(Double)) => FMul64(at),
        (Op::FDiv, Format::Float(Double)) => FDiv64(at),
        (Op::FAdd, Format::Float(Float)) => FAdd32(at),
        (Op::FSub, Format::Float(Float)) => FSub32(at),
        (Op::FMul, Format::Float(Float)) => FMul32(at),
        (Op::FDiv, Format::Float(Float)) => FDiv32(at),
        _ => return None,
    })
}
