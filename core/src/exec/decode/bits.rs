//! Decodes casts, and the little that is done to integers of more than 128 bits.
//!
//! clang holds a long run of bit-fields as one wide integer, and only masks and shifts it. That,
//! like a `bitcast` between vectors, comes down to cutting a row of bits into other words.

use super::*;
use crate::exec::shape::scalar_pieces;

/// A stretch of a row of bits: a register, and how many of its bits count.
type Stretch = (Register, u32);

impl Decoder<'_> {
    pub(super) fn is_too_wide(&self, value: Value) -> bool {
        self.pool
            .int_bits(self.function.type_of(value))
            .is_some_and(|bits| bits > 128)
    }

    fn row(&mut self, value: Value) -> Attempt<Vec<Stretch>> {
        let (registers, pieces) = (self.read(value)?, self.pieces(value)?);
        Ok(registers
            .into_iter()
            .zip(pieces.iter().map(|piece| piece.width.into()))
            .collect())
    }

    /// Cuts a row into words of the pieces' widths, after `skipped` bits. Zeros follow its end.
    pub(super) fn recut(
        &mut self,
        row: &[Stretch],
        mut skipped: u32,
        pieces: impl Iterator<Item = Piece>,
    ) -> Registers {
        let mut row = row.iter().copied().peekable();
        let next_word = |piece: Piece| {
            let (width, mut filled, mut word) = (u32::from(piece.width), 0, None);
            while let Some(&(register, length)) = row.peek().filter(|_| filled < width) {
                if skipped >= length {
                    skipped -= length;
                    row.next();
                    continue;
                }
                let taken = (length - skipped).min(width - filled);
                let part = self.move_bits((register, length), skipped, taken, filled);
                word = Some(word.map_or(part, |word| {
                    self.on_words(Operation::Binary(BinaryOp::Or), 64, word, part)
                }));
                (skipped, filled) = (skipped + taken, filled + taken);
            }
            word.unwrap_or_else(|| self.number(0))
        };
        pieces.map(next_word).collect()
    }

    /// `count` bits of a stretch from bit `from`, moved to bit `to` of an otherwise clear word.
    fn move_bits(
        &mut self,
        (mut register, length): Stretch,
        from: u32,
        count: u32,
        to: u32,
    ) -> Register {
        if from > 0 {
            register = self.shifted(BinaryOp::LShr, register, from);
        }
        if from + count < length {
            // A mask would leave a whole word of poison so, and spoil its neighbours.
            let (cut, wide, narrow) = (
                self.fresh(),
                semantics::Format::Int(64),
                semantics::Format::Int(count),
            );
            self.compute(
                Operation::Cast(CastOp::Trunc),
                Flags::empty(),
                &[(wide, &[register])],
                (narrow, &[cut]),
            );
            register = cut;
        }
        if to > 0 {
            self.shifted(BinaryOp::Shl, register, to)
        } else {
            register
        }
    }

    fn shifted(&mut self, op: BinaryOp, register: Register, amount: u32) -> Register {
        let amount = self.number(amount.into());
        self.on_words(Operation::Binary(op), 64, register, amount)
    }

    /// Makes a row `length` bits longer, with copies of its sign bit.
    fn extend_sign(&mut self, row: &mut Vec<Stretch>, length: u32) {
        let Some(&(top, width)) = row.last() else {
            return;
        };
        let raised = self.shifted(BinaryOp::Shl, top, 64 - width);
        let signs = self.shifted(BinaryOp::AShr, raised, 63);
        row.extend(std::iter::repeat_n(
            (signs, 64),
            length.div_ceil(64) as usize,
        ));
    }

    pub(super) fn cast(&mut self, inst: Inst, op: CastOp) -> Attempt<()> {
        use CastOp::*;
        let InstData {
            ty,
            flags,
            ref operands,
            ..
        } = *self.function.inst(inst);
        let source = operands[0];
        let (from, to) = (
            self.format(self.function.type_of(source))?.bits(),
            self.format(ty)?.bits(),
        );
        let keeps_words = matches!(op, ZExt | PtrToInt | PtrToAddr | IntToPtr | AddrSpaceCast)
            && from <= to
            && to <= 64;
        let is_wide = matches!(op, Trunc | ZExt | SExt)
            && (self.is_too_wide(source) || self.is_too_wide(inst.into()));
        if op == BitCast || (keeps_words && flags.is_empty()) || is_wide {
            let (mut row, pieces) = (self.row(source)?, self.pieces(inst)?);
            if op == SExt {
                self.extend_sign(&mut row, to - from);
            }
            let words = if keeps_words {
                self.read(source)?
            } else {
                self.recut(&row, 0, pieces.iter().copied())
            };
            return self.alias(inst, words);
        }
        let to = self.define(inst)?;
        self.lane_by_lane(Operation::Cast(op), flags, operands, ty, &to)
    }

    /// Whether two rows of words are equal, as an `i1`.
    pub(super) fn words_equal(&mut self, left: &[Register], right: &[Register]) -> Register {
        let mut all = self.number(1);
        for (&left, &right) in left.iter().zip(right) {
            let is_equal = self.on_words(Operation::ICmp(IntPredicate::Eq), 64, left, right);
            all = self.on_words(Operation::Binary(BinaryOp::And), 1, all, is_equal);
        }
        all
    }

    pub(super) fn wide_operation(&mut self, inst: Inst) -> Attempt<()> {
        use BinaryOp::*;
        let (op, operands) = (self.function.op(inst), self.function.operands(inst));
        let bits = self.format(self.function.type_of(operands[0]))?.bits();
        let (mut row, left, right) = (
            self.row(operands[0])?,
            self.read(operands[0])?,
            self.read(operands[1])?,
        );
        let amount = operands[1]
            .as_const()
            .map(|_| self.code.template[right[0] as usize].bits.min(bits.into()) as u32);
        let words = match (op, amount) {
            (Op::Binary(op @ (And | Or | Xor)), _) => row
                .iter()
                .zip(right)
                .map(|(&(left, width), right)| {
                    self.on_words(Operation::Binary(op), width, left, right)
                })
                .collect(),
            (Op::Binary(Shl), Some(amount)) => {
                let zero = self.number(0);
                let zeros = scalar_pieces(amount).map(|piece| (zero, piece.width.into()));
                self.recut(
                    &zeros.chain(row).collect::<Vec<_>>(),
                    0,
                    scalar_pieces(bits),
                )
            }
            (Op::Binary(op @ (LShr | AShr)), Some(amount)) => {
                if op == AShr {
                    self.extend_sign(&mut row, amount);
                }
                self.recut(&row, amount, scalar_pieces(bits))
            }
            (Op::ICmp(predicate @ (IntPredicate::Eq | IntPredicate::Ne)), _) => {
                let (is_equal, one) = (self.words_equal(&left, &right), self.number(1));
                Registers::from_slice(&[self.on_words(
                    Operation::ICmp(predicate),
                    1,
                    is_equal,
                    one,
                )])
            }
            _ => {
                return Err(Problem::unsupported(format!(
                    "this `{}` on an integer of more than 128 bits",
                    op.mnemonic()
                )));
            }
        };
        self.alias(inst, words)
    }
}
