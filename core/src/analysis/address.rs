//! Addresses as sums: `&a[i].y` is `a + 8 * i + 4`, however many `getelementptr`s spell it.
//! Arithmetic in an index is part of the sum, so `&a[i + 1]` lies a known distance past `&a[i]`.

use smallvec::SmallVec;

use crate::ir::*;

/// How many `getelementptr`s are looked through. Unreachable code may hold an endless chain.
const LONGEST_CHAIN: usize = 8;

/// How many instructions are looked through on the way from an index to one of its variables.
const DEEPEST_INDEX: u32 = 8;

/// How many sums of two variables may be nested in an index. Each can double its terms.
const MOST_NESTED_SUMS: u32 = 2;

/// Values, each with its scale.
pub type Terms = SmallVec<[(Value, i64); 1]>;

/// How a value that is narrower than a pointer is widened.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Extension {
    Sign,
    Zero,
}

/// An index, widened and then multiplied by a scale.
#[derive(Clone, Copy)]
pub struct Term {
    pub index: Value,
    pub extension: Extension,
    pub scale: i64,
}

/// `base + offset`, plus each index times its scale.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct Address {
    pub base: Value,
    pub offset: i64,
    /// Those that are sign-extended, as a `getelementptr` does with its own.
    pub indices: Terms,
    pub zero_extended: Terms,
}

impl Address {
    /// The pointer itself, with nothing looked through.
    pub fn at(base: Value) -> Self {
        Self {
            base,
            offset: 0,
            indices: Terms::new(),
            zero_extended: Terms::new(),
        }
    }

    pub fn of(function: &Function, pointer: Value) -> Self {
        let mut address = Self::at(pointer);
        for _ in 0..LONGEST_CHAIN {
            if address.look_through_base(function).is_none() {
                break;
            }
        }
        address
    }

    /// What one `getelementptr` adds to its own base, in terms of its own operands.
    pub fn of_gep(pool: &Pool, stepped: Type, operands: &[Value]) -> Option<Self> {
        let (&base, indices) = operands.split_first()?;
        let mut address = Self::at(base);
        let mut ty = stepped;
        fixed_size(pool, ty)?;
        for (position, &index) in indices.iter().enumerate() {
            if position == 0 {
                address.add_scaled(pool, index, pool.alloc_size(ty));
            } else if let TypeKind::Struct { fields, .. } = pool.shape(ty) {
                let field = pool.as_int(index)? as u64;
                address.add_offset(pool, pool.element_offset(ty, field)? as i64);
                ty = *fields.get(field as usize)?;
            } else {
                ty = pool.element_type(ty, 0)?;
                address.add_scaled(pool, index, pool.alloc_size(ty));
            }
        }
        Some(address)
    }

    pub fn terms(&self) -> impl Iterator<Item = Term> {
        let term = |extension| {
            move |&(index, scale): &(Value, i64)| Term {
                index,
                extension,
                scale,
            }
        };
        let signed = self.indices.iter().map(term(Extension::Sign));
        signed.chain(self.zero_extended.iter().map(term(Extension::Zero)))
    }

    /// The offset from the base, if no index varies.
    pub fn constant_offset(&self) -> Option<i64> {
        self.terms().next().is_none().then_some(self.offset)
    }

    /// How many bytes this lies past `other`, if that is a constant.
    pub fn distance_from(&self, other: &Self) -> Option<i64> {
        let varies_alike = self.base == other.base
            && same_terms(&self.indices, &other.indices)
            && same_terms(&self.zero_extended, &other.zero_extended);
        varies_alike.then(|| self.offset.wrapping_sub(other.offset))
    }

    /// Adds a term, taken apart into constants and variables.
    pub fn add_term(&mut self, function: &Function, term: Term) {
        self.add_expanded(function, term, DEEPEST_INDEX, MOST_NESTED_SUMS);
    }

    fn add_expanded(&mut self, function: &Function, term: Term, depth: u32, sums: u32) {
        let pool = function.pool();
        if let Some(constant) = term.constant(pool) {
            return self.add_offset(pool, constant.wrapping_mul(term.scale));
        }
        match term.expand(function).filter(|_| depth > 0) {
            Some((inner, None)) => self.add_expanded(function, inner, depth - 1, sums),
            Some((left, Some(right)))
                if let Some(sums) = sums.checked_sub(u32::from(right.constant(pool).is_none())) =>
            {
                self.add_expanded(function, left, depth - 1, sums);
                self.add_expanded(function, right, depth - 1, sums);
            }
            _ => self.add_variable(term),
        }
    }

    fn add_variable(&mut self, term: Term) {
        let terms = match term.extension {
            Extension::Sign => &mut self.indices,
            Extension::Zero => &mut self.zero_extended,
        };
        match terms.iter_mut().find(|(index, _)| *index == term.index) {
            Some((_, scale)) => *scale = scale.wrapping_add(term.scale),
            None => terms.push((term.index, term.scale)),
        }
    }

    fn look_through_base(&mut self, function: &Function) -> Option<()> {
        let pool = function.pool();
        let inner = match self.base {
            Value::Inst(inst) => Self::of_op(function, function.op(inst), function.operands(inst))?,
            constant => {
                let ConstKind::Expr(expr) = pool.as_const_kind(constant)? else {
                    return None;
                };
                let operands: Operands = expr.operands.iter().map(|&each| each.into()).collect();
                Self::of_op(function, expr.op, &operands)?
            }
        };
        self.base = inner.base;
        self.add_offset(pool, inner.offset);
        for term in inner.terms() {
            self.add_term(function, term);
        }
        Some(())
    }

    fn of_op(function: &Function, op: Op, operands: &[Value]) -> Option<Self> {
        let stepped = match op {
            Op::Gep(stepped) => stepped,
            // A cast between typed pointers is a `getelementptr` with no indices.
            Op::Cast(CastOp::BitCast) => Type::I8,
            _ => return None,
        };
        let pool = function.pool();
        Self::of_gep(pool, stepped, operands)
            .filter(|address| pool.has_usual_offsets(function.type_of(address.base)))
    }

    fn add_scaled(&mut self, pool: &Pool, index: Value, scale: u64) {
        match pool.as_signed(index) {
            Some(constant) => self.add_offset(pool, (constant as i64).wrapping_mul(scale as i64)),
            None => self.indices.push((index, scale as i64)),
        }
    }

    pub fn add_offset(&mut self, pool: &Pool, bytes: i64) {
        let sum = self.offset.wrapping_add(bytes);
        self.offset = sign_extend(sum as u128, pool.layout().index_bits) as i64;
    }
}

/// Whether two lists, in which no term comes twice, differ at most in order.
fn same_terms(first: &Terms, second: &Terms) -> bool {
    first.len() == second.len() && first.iter().all(|term| second.contains(term))
}

impl Term {
    /// The widened index, if that is a constant.
    fn constant(self, pool: &Pool) -> Option<i64> {
        match self.extension {
            Extension::Sign => pool.as_signed(self.index).map(|number| number as i64),
            Extension::Zero => pool.as_int(self.index).map(|number| number as i64),
        }
    }

    /// One or two terms that add up to this one, from the operands of its index.
    fn expand(self, function: &Function) -> Option<(Self, Option<Self>)> {
        let (pool, inst) = (function.pool(), self.index.as_inst()?);
        let (bits, flags) = (pool.int_bits(function.type_of(inst))?, function.flags(inst));
        // Addresses wrap, so arithmetic that is as wide may too. Narrower arithmetic must not.
        let keeps_value = match self.extension {
            _ if bits >= pool.layout().index_bits => true,
            Extension::Sign => flags.contains(Flags::NSW),
            Extension::Zero => flags.contains(Flags::NUW),
        };
        let operand = |position: usize, factor: i64| Self {
            index: function.operand(inst, position),
            scale: self.scale.wrapping_mul(factor),
            ..self
        };
        let widened = |extension| {
            Some((
                Self {
                    extension,
                    ..operand(0, 1)
                },
                None,
            ))
        };
        match function.op(inst) {
            Op::Cast(CastOp::SExt) if self.extension == Extension::Sign => widened(Extension::Sign),
            // This is how instcombine spells the sign extension of what cannot be negative.
            Op::Cast(CastOp::ZExt) if flags.contains(Flags::NNEG) => widened(Extension::Sign),
            Op::Cast(CastOp::ZExt) => widened(Extension::Zero),
            Op::Binary(BinaryOp::Or) if flags.contains(Flags::DISJOINT) => {
                Some((operand(0, 1), Some(operand(1, 1))))
            }
            Op::Binary(BinaryOp::Add) if keeps_value => Some((operand(0, 1), Some(operand(1, 1)))),
            Op::Binary(BinaryOp::Sub) if keeps_value => Some((operand(0, 1), Some(operand(1, -1)))),
            Op::Binary(BinaryOp::Mul) if keeps_value => {
                Some((operand(0, operand(1, 1).constant(pool)?), None))
            }
            Op::Binary(BinaryOp::Shl) if keeps_value => {
                let shift = pool.as_int(function.operand(inst, 1))?;
                (shift < bits.min(64).into()).then(|| (operand(0, 1 << shift), None))
            }
            _ => None,
        }
    }
}

/// The bytes that a store of this type writes, unless only the target knows.
pub fn fixed_size(pool: &Pool, ty: Type) -> Option<u64> {
    let varies = |ty: Type| {
        matches!(
            pool.kind(ty),
            TypeKind::Vector { scalable: true, .. } | TypeKind::Foreign(_)
        )
    };
    let has_varying_part = match pool.shape(ty) {
        TypeKind::Struct { fields, .. } => fields.first().copied().is_some_and(varies),
        TypeKind::Array { element, .. } => varies(*element),
        _ => varies(ty),
    };
    (!has_varying_part).then(|| pool.store_size(ty))
}

/// The bytes that an `alloca` reserves, if that is a constant.
pub fn alloca_size(function: &Function, alloca: Inst) -> Option<u64> {
    let Op::Alloca(ty, _) = function.op(alloca) else {
        return None;
    };
    let pool = function.pool();
    fixed_size(pool, ty)?;
    let count = u64::try_from(pool.as_int(function.alloca_count(alloca))?).ok()?;
    pool.alloc_size(ty).checked_mul(count)
}

/// Whether these bytes can be read at any time without a fault.
pub fn is_dereferenceable(function: Body, pointer: Value, size: u64, align: Align) -> bool {
    let address = Address::of(&function, pointer);
    let offset = address.constant_offset().map(u64::try_from);
    let (Some(Ok(offset)), Some((object_size, object_align))) =
        (offset, readable_object(function, address.base))
    else {
        return false;
    };
    offset.saturating_add(size) <= object_size
        && object_align.at_offset(offset) >= align
        && only_steps_forward(&function, pointer)
}

/// Whether each index on the way to the pointer is a small literal, and not negative. Then no step
/// can have left the object or overflowed, which would make the address poison.
fn only_steps_forward(function: &Function, pointer: Value) -> bool {
    let as_gep = |value: Value| {
        value
            .as_inst()
            .filter(|&inst| matches!(function.op(inst), Op::Gep(_)))
    };
    let is_small =
        |&index: &Value| matches!(function.pool().as_signed(index), Some(0..=0x7fff_ffff));
    std::iter::successors(as_gep(pointer), |&gep| as_gep(function.operand(gep, 0)))
        .take(LONGEST_CHAIN)
        .all(|gep| function.operands(gep)[1..].iter().all(is_small))
}

/// The size and alignment of a stack slot or of a global variable that surely exists.
fn readable_object(function: Body, base: Value) -> Option<(u64, Align)> {
    let pool = function.pool();
    if let Value::Inst(inst) = base
        && let Op::Alloca(_, align) = function.op(inst)
    {
        // Any other slot may have been freed by `llvm.stackrestore`.
        return Some((alloca_size(&function, inst)?, align))
            .filter(|_| function.is_fixed_slot(inst));
    }
    let header = function.module.header(pool.as_global(base)?);
    match header.kind {
        GlobalKind::Variable { ty, .. } if header.linkage != Linkage::ExternWeak => Some((
            fixed_size(pool, ty)?,
            header.align.unwrap_or_else(|| pool.abi_align(ty)),
        )),
        _ => None,
    }
}
