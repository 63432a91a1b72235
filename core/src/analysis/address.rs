//! Addresses as sums: `&a[i].y` is `a + 8 * i + 4`, however many `getelementptr`s spell it.

use smallvec::SmallVec;

use crate::ir::*;

/// How many `getelementptr`s are looked through. Unreachable code may hold an endless chain.
const LONGEST_CHAIN: usize = 8;

/// `base + offset`, plus each index times its scale.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct Address {
    pub base: Value,
    pub offset: i64,
    pub indices: SmallVec<[(Value, i64); 1]>,
}

impl Address {
    /// The pointer itself, with nothing looked through.
    pub fn at(base: Value) -> Self {
        Self {
            base,
            offset: 0,
            indices: SmallVec::new(),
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

    /// What one `getelementptr` adds to its own base.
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

    /// The offset from the base, if no index varies.
    pub fn constant_offset(&self) -> Option<i64> {
        self.indices.is_empty().then_some(self.offset)
    }

    /// How many bytes this lies past `other`, if that is a constant.
    pub fn distance_from(&self, other: &Self) -> Option<i64> {
        (self.base == other.base && self.indices == other.indices)
            .then(|| self.offset.wrapping_sub(other.offset))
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
        self.indices.extend(inner.indices);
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
            .filter(|address| pool.is_pointer(function.type_of(address.base)))
    }

    pub fn add_scaled(&mut self, pool: &Pool, index: Value, scale: u64) {
        match pool.as_signed(index) {
            Some(constant) => self.add_offset(pool, (constant as i64).wrapping_mul(scale as i64)),
            None => self.indices.push((index, scale as i64)),
        }
    }

    pub fn add_offset(&mut self, pool: &Pool, bytes: i64) {
        let sum = self.offset.wrapping_add(bytes);
        self.offset = sign_extend(sum as u128, pool.layout().pointer_bits) as i64;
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
    let count = u64::try_from(pool.as_int(function.operand(alloca, 0))?).ok()?;
    pool.alloc_size(ty).checked_mul(count)
}

/// Whether these bytes can be read at any time without a fault.
pub fn is_dereferenceable(
    module: &Module,
    function: &Function,
    pointer: Value,
    size: u64,
    align: Align,
) -> bool {
    let address = Address::of(function, pointer);
    let offset = address.constant_offset().map(u64::try_from);
    let (Some(Ok(offset)), Some((object_size, object_align))) =
        (offset, readable_object(module, function, address.base))
    else {
        return false;
    };
    offset.saturating_add(size) <= object_size && object_align.at_offset(offset) >= align
}

/// The size and alignment of a stack slot or of a global variable that surely exists.
fn readable_object(module: &Module, function: &Function, base: Value) -> Option<(u64, Align)> {
    let pool = module.pool();
    if let Value::Inst(inst) = base
        && let Op::Alloca(_, align) = function.op(inst)
    {
        return Some((alloca_size(function, inst)?, align));
    }
    let header = module.header(pool.as_global(base)?);
    match header.kind {
        GlobalKind::Variable { ty, .. } if header.linkage != Linkage::ExternWeak => Some((
            fixed_size(pool, ty)?,
            header.align.unwrap_or_else(|| pool.abi_align(ty)),
        )),
        _ => None,
    }
}
