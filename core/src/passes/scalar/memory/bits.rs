//! Doing in registers what memory does for free: seeing some of a value's bytes as another type.
//!
//! ```text
//! store double %d, ptr %u                %bits = bitcast double %d to i64
//! %p = getelementptr i8, ptr %u, i64 4   %high = lshr i64 %bits, 32
//! %x = load i32, ptr %p             =>   %x = trunc i64 %high to i32
//! ```
//!
//! In memory each byte is poison or not on its own, but in a register a number is poison as a
//! whole. So whatever is joined into one number is frozen first.

use std::rc::Rc;

use crate::analysis::address::Address;
use crate::analysis::known_bits;
use crate::ir::*;
use crate::trace::Step;

/// The most bytes that are handled as one integer.
pub const WIDEST_INTEGER: u64 = 16;

/// Whether a value of this type is exactly its bytes, and so converts to any other of its size.
pub fn is_plain(pool: &Pool, ty: Type) -> bool {
    let is_number = |ty| matches!(pool.kind(ty), TypeKind::Int(..=128) | TypeKind::Float(_));
    let is_convertible = match pool.lanes(ty) {
        Some(_) => is_number(pool.scalar_type(ty)),
        None => is_number(ty) || ty == Type::PTR,
    };
    is_convertible && pool.bit_size(ty).is_multiple_of(8)
}

/// Whether a `part` can be taken out of a `whole`, or put into one.
pub fn can_reinterpret(pool: &Pool, whole: Type, part: Type) -> bool {
    let fits_an_integer = pool.store_size(whole) <= WIDEST_INTEGER;
    let both_plain = is_plain(pool, whole) && is_plain(pool, part);
    whole == part
        || both_plain && (fits_an_integer || pool.store_size(whole) == pool.store_size(part))
}

/// Whether the pointer leads into a constant global with no poison in it.
pub fn is_free_of_poison(function: Body, pointer: Value) -> bool {
    /// A larger table is not worth looking through.
    const MOST_PARTS: usize = 4096;
    let pool = function.pool();
    let global = pool.as_global(Address::of(&function, pointer).base);
    let mut pending =
        Vec::from_iter(global.and_then(|global| function.module.fixed_contents(global)));
    if pending.is_empty() {
        return false;
    }
    for _ in 0..MOST_PARTS {
        match pending.pop() {
            None => return true,
            Some(part) if *pool.const_kind(part) == ConstKind::Poison => return false,
            Some(part) => pending.extend(pool.const_operands(part)),
        }
    }
    false
}

pub fn integer_of_size(pool: &Pool, bytes: u64) -> Type {
    pool.int_type(8 * bytes as u32)
}

/// Emits instructions before one that is there, and folds those whose operands are constants.
pub struct Emitter<'a> {
    pub step: &'a mut Step,
    pub before: Inst,
    pool: Rc<Pool>,
}

impl<'a> Emitter<'a> {
    pub fn new(step: &'a mut Step, before: Inst) -> Self {
        let pool = step.pool().clone();
        Self { step, before, pool }
    }

    pub fn build(&mut self) -> Builder<'_, crate::trace::Pen> {
        self.step.build(At::Before(self.before))
    }

    pub fn emit(&mut self, op: Op, ty: Type, operands: &[Value]) -> Value {
        let constants: Option<Vec<Const>> = operands.iter().map(|each| each.as_const()).collect();
        let fold = |constants: Vec<Const>| {
            semantics::fold(self.step.module(), op, Flags::empty(), ty, &constants)
        };
        match constants.and_then(fold) {
            Some(constant) => constant.into(),
            None => self.build().op(op, ty, operands).into(),
        }
    }

    fn cast(&mut self, op: CastOp, value: Value, to: Type) -> Value {
        if self.step.type_of(value) == to {
            return value;
        }
        self.emit(Op::Cast(op), to, &[value])
    }

    fn binary(&mut self, op: BinaryOp, left: Value, right: u128) -> Value {
        let ty = self.step.type_of(left);
        let right = self.pool.int(ty, right as i128);
        self.emit(Op::Binary(op), ty, &[left, right.into()])
    }

    fn size_of(&self, value: Value) -> u64 {
        self.pool.store_size(self.step.type_of(value))
    }

    /// The value, with some number in the place of any poison.
    pub fn freeze(&mut self, value: Value) -> Value {
        if known_bits::is_well_defined(self.step.body(), value) {
            return value;
        }
        self.emit(Op::Freeze, self.step.type_of(value), &[value])
    }

    /// As [`Self::convert`], for a value that may later be taken apart again.
    pub fn convert_for_keeping(&mut self, mut value: Value, to: Type) -> Value {
        let from = self.step.type_of(value);
        if self.pool.is_vector(from) && from != to {
            value = self.freeze(value);
        }
        self.convert(value, to)
    }

    /// The same bytes as another type.
    pub fn convert(&mut self, value: Value, to: Type) -> Value {
        let integer = integer_of_size(&self.pool, self.size_of(value));
        match (self.step.type_of(value), to) {
            (from, _) if from == to => value,
            _ if self.pool.is_zero(value) => self.pool.zero(to).into(),
            (Type::PTR, _) => {
                let bits = self.cast(CastOp::PtrToInt, value, integer);
                self.cast(CastOp::BitCast, bits, to)
            }
            (_, Type::PTR) => {
                let bits = self.cast(CastOp::BitCast, value, integer);
                self.cast(CastOp::IntToPtr, bits, to)
            }
            _ => self.cast(CastOp::BitCast, value, to),
        }
    }

    fn as_integer(&mut self, value: Value) -> Value {
        self.convert_for_keeping(value, integer_of_size(&self.pool, self.size_of(value)))
    }

    /// How many bits of an integer lie below the `size` bytes at `offset`.
    fn bits_below(&self, whole: Value, offset: u64, size: u64) -> u128 {
        let bytes = if self.pool.layout().big_endian {
            self.size_of(whole) - size - offset
        } else {
            offset
        };
        (8 * bytes).into()
    }

    /// The lane that lies at `offset`, if `whole` is a vector of `ty`.
    fn lane(&self, whole: Value, offset: u64, ty: Type) -> Option<Value> {
        let (vector, size) = (self.step.type_of(whole), self.pool.store_size(ty));
        let is_lane = self.pool.scalar_type(vector) == ty && offset.is_multiple_of(size);
        is_lane.then(|| self.pool.int(Type::I64, (offset / size).into()).into())
    }

    /// What a load at `offset` would give, if `whole` were in memory.
    pub fn extract(&mut self, whole: Value, offset: u64, ty: Type) -> Value {
        let size = self.pool.store_size(ty);
        if size == self.size_of(whole) {
            return self.convert(whole, ty);
        }
        if let Some(lane) = self.lane(whole, offset, ty) {
            return self.emit(Op::ExtractElement, ty, &[whole, lane]);
        }
        let mut bits = self.as_integer(whole);
        let shift = self.bits_below(whole, offset, size);
        if shift > 0 {
            bits = self.binary(BinaryOp::LShr, bits, shift);
        }
        let narrow = self.cast(CastOp::Trunc, bits, integer_of_size(&self.pool, size));
        self.convert(narrow, ty)
    }

    /// What `whole` would be after a store of a smaller `part` at `offset`.
    pub fn insert(&mut self, whole: Value, offset: u64, part: Value) -> Value {
        let ty = self.step.type_of(whole);
        if let Some(lane) = self.lane(whole, offset, self.step.type_of(part)) {
            return self.emit(Op::InsertElement, ty, &[whole, part, lane]);
        }
        let (whole, part) = (self.freeze(whole), self.freeze(part));
        self.join(whole, offset, part)
    }

    /// As [`Self::insert`], but poison in either spoils all of the result, as it does in a load.
    pub fn join(&mut self, whole: Value, offset: u64, part: Value) -> Value {
        let (ty, size) = (self.step.type_of(whole), self.size_of(part));
        let mut bits = self.as_integer(whole);
        let integer = self.step.type_of(bits);
        let shift = self.bits_below(whole, offset, size);
        let narrow = self.as_integer(part);
        let mut placed = self.cast(CastOp::ZExt, narrow, integer);
        if shift > 0 {
            placed = self.binary(BinaryOp::Shl, placed, shift);
        }
        bits = self.binary(BinaryOp::And, bits, !(low_mask(8 * size as u32) << shift));
        if !self.pool.is_zero(bits) {
            placed = self.emit(Op::Binary(BinaryOp::Or), integer, &[bits, placed]);
        }
        self.convert(placed, ty)
    }

    /// The value whose every byte is `byte`. See [`can_splat`].
    pub fn splat(&mut self, byte: Value, ty: Type) -> Value {
        if self.pool.is_zero(byte) {
            return self.pool.zero(ty).into();
        }
        let size = self.pool.store_size(ty);
        let mut bits = self.cast(CastOp::ZExt, byte, integer_of_size(&self.pool, size));
        if size > 1 {
            let one_in_each_byte = u128::MAX / 0xff;
            bits = self.binary(BinaryOp::Mul, bits, one_in_each_byte);
        }
        self.convert(bits, ty)
    }

    /// The address `offset` bytes further into the same object.
    pub fn offset(&mut self, pointer: Value, offset: u64) -> Value {
        if offset == 0 {
            return pointer;
        }
        let offset = self.pool.int(Type::I64, offset.into()).into();
        let builder = self.build().flags(Flags::INBOUNDS);
        builder.gep(Type::I8, pointer, &[offset]).into()
    }
}

pub fn can_splat(pool: &Pool, byte: Value, ty: Type) -> bool {
    is_plain(pool, ty) && (pool.is_zero(byte) || pool.store_size(ty) <= WIDEST_INTEGER)
}
