//! Constants. Each value has one spelling here, so comparing two handles compares the values.

use super::*;

#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub enum ConstKind {
    /// An integer of at most 128 bits, with the bits above its width clear.
    Int(u128),
    /// A wider integer, as it was written. Nothing computes with it.
    WideInt(Symbol),
    /// The bits of a float, in its own format.
    Float(u128),
    /// `null`, `none` or `zeroinitializer`: the zero of any type that is not a number.
    Zero,
    Undef,
    Poison,
    /// An array of `i8`.
    Bytes(Box<[u8]>),
    /// A vector with the same value in every lane.
    Splat(Const),
    /// Any other struct, array or vector.
    Aggregate(Box<[Const]>),
    /// A global's address.
    Global(Global),
    /// An operation on constants, left for the linker to compute.
    Expr(ConstExpr),
    /// The address of the block with this index in [`Function::address_taken`].
    BlockAddress(Global, u32),
    /// `dso_local_equivalent @f`, `no_cfi @f` or `ptrauth (...)`: a keyword with its operands.
    Special(Symbol, Box<[Const]>),
    /// All that follows `asm` in a call, as it was written.
    InlineAsm(Symbol),
    /// Metadata as an operand of an intrinsic or of a debug record.
    Metadata(Meta),
}

#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct ConstExpr {
    pub op: Op,
    pub flags: Flags,
    pub operands: Box<[Const]>,
    /// The bounds of `getelementptr inrange(a, b)`.
    pub in_range: Option<(i64, i64)>,
}

impl ConstKind {
    /// As [`Pool::const_operands`], to make a constant that is like this one.
    pub fn operands_mut(&mut self) -> &mut [Const] {
        match self {
            Self::Splat(element) => std::slice::from_mut(element),
            Self::Aggregate(operands) | Self::Special(_, operands) => operands,
            Self::Expr(expr) => &mut expr.operands,
            _ => &mut [],
        }
    }
}

/// The low `bits` bits, set.
#[inline]
pub fn low_mask(bits: u32) -> u128 {
    if bits >= 128 {
        u128::MAX
    } else {
        (1 << bits) - 1
    }
}

/// The signed value of an integer that is `bits` wide.
#[inline]
pub fn sign_extend(value: u128, bits: u32) -> i128 {
    let unused = 128 - bits.clamp(1, 128);
    ((value << unused) as i128) >> unused
}

impl Pool {
    /// For the kinds that have no constructor of their own below.
    pub fn constant(&self, ty: Type, kind: ConstKind) -> Const {
        self.constants.intern((ty, kind))
    }

    #[inline]
    pub fn const_kind(&self, constant: Const) -> &ConstKind {
        &self.constants.get(constant).1
    }

    #[inline]
    pub fn const_type(&self, constant: Const) -> Type {
        self.constants.get(constant).0
    }

    /// An integer, cut to the type's width. For a vector type, in every lane.
    pub fn int(&self, ty: Type, value: i128) -> Const {
        let Ok(small) = i8::try_from(value) else {
            return self.any_int(ty, value);
        };
        if let Some(&known) = self.small_ints.borrow().get(&(ty, small)) {
            return known;
        }
        let constant = self.any_int(ty, value);
        self.small_ints.borrow_mut().insert((ty, small), constant);
        constant
    }

    fn any_int(&self, ty: Type, value: i128) -> Const {
        match *self.kind(ty) {
            TypeKind::Vector { element, .. } => self.splat(ty, self.int(element, value)),
            TypeKind::Int(bits) if bits <= 128 => {
                self.constant(ty, ConstKind::Int(value as u128 & low_mask(bits)))
            }
            _ => self.constant(ty, ConstKind::WideInt(self.symbol(&value.to_string()))),
        }
    }

    pub fn bool(&self, value: bool) -> Const {
        self.int(Type::I1, value.into())
    }

    /// A float, from its bits. For a vector type, in every lane.
    pub fn float(&self, ty: Type, bits: u128) -> Const {
        match *self.kind(ty) {
            TypeKind::Vector { element, .. } => self.splat(ty, self.float(element, bits)),
            _ => self.constant(ty, ConstKind::Float(bits)),
        }
    }

    /// The value whose bits are all clear.
    pub fn zero(&self, ty: Type) -> Const {
        match self.kind(ty) {
            TypeKind::Int(_) => self.int(ty, 0),
            TypeKind::Float(_) => self.float(ty, 0),
            _ => self.constant(ty, ConstKind::Zero),
        }
    }

    pub fn undef(&self, ty: Type) -> Const {
        self.constant(ty, ConstKind::Undef)
    }

    pub fn poison(&self, ty: Type) -> Const {
        self.constant(ty, ConstKind::Poison)
    }

    pub fn metadata_operand(&self, meta: Meta) -> Const {
        self.constant(Type::METADATA, ConstKind::Metadata(meta))
    }

    pub fn bytes(&self, bytes: &[u8]) -> Const {
        let ty = self.array_type(Type::I8, bytes.len() as u64);
        if bytes.iter().all(|&byte| byte == 0) {
            return self.zero(ty);
        }
        self.constant(ty, ConstKind::Bytes(bytes.into()))
    }

    pub fn splat(&self, vector: Type, element: Const) -> Const {
        self.filled_with(vector, element)
            .unwrap_or_else(|| self.constant(vector, ConstKind::Splat(element)))
    }

    /// The whole of `ty` in one word, if each of its elements is like this one.
    fn filled_with(&self, ty: Type, element: Const) -> Option<Const> {
        match self.const_kind(element) {
            ConstKind::Undef => Some(self.undef(ty)),
            ConstKind::Poison => Some(self.poison(ty)),
            _ => self.is_zero(element).then(|| self.zero(ty)),
        }
    }

    /// A struct, array or vector, from elements of the right types.
    pub fn aggregate(&self, ty: Type, elements: &[Const]) -> Const {
        let Some(&first) = elements.first() else {
            return self.zero(ty);
        };
        if let Some(whole) = self.filled_with(ty, first)
            && elements
                .iter()
                .all(|&element| self.filled_with(ty, element) == Some(whole))
        {
            return whole;
        }
        let as_byte = |&element: &Const| self.as_int(element).map(|value| value as u8);
        match self.kind(ty) {
            TypeKind::Vector { .. } if elements.iter().all(|&element| element == first) => {
                self.splat(ty, first)
            }
            TypeKind::Array {
                element: Type::I8, ..
            } if let Some(bytes) = elements.iter().map(as_byte).collect::<Option<Vec<u8>>>() => {
                self.bytes(&bytes)
            }
            _ => self.constant(ty, ConstKind::Aggregate(elements.into())),
        }
    }

    /// One element of a struct, array or vector, however the whole is spelled.
    pub fn element(&self, whole: Const, index: u64) -> Option<Const> {
        let ty = self.const_type(whole);
        if index >= self.element_count(ty)? {
            return None;
        }
        let element_type = self.element_type(ty, index)?;
        match self.const_kind(whole) {
            ConstKind::Zero => Some(self.zero(element_type)),
            ConstKind::Undef => Some(self.undef(element_type)),
            ConstKind::Poison => Some(self.poison(element_type)),
            ConstKind::Splat(element) => Some(*element),
            ConstKind::Bytes(bytes) => {
                Some(self.int(Type::I8, (*bytes.get(index as usize)?).into()))
            }
            ConstKind::Aggregate(elements) => elements.get(index as usize).copied(),
            _ => None,
        }
    }

    /// The constants that this one is built from.
    pub fn const_operands(&self, constant: Const) -> &[Const] {
        match self.const_kind(constant) {
            ConstKind::Splat(element) => std::slice::from_ref(element),
            ConstKind::Aggregate(operands) | ConstKind::Special(_, operands) => operands,
            ConstKind::Expr(expr) => &expr.operands,
            _ => &[],
        }
    }

    /// The kind of a value that is a constant.
    #[inline]
    pub fn as_const_kind(&self, value: impl Into<Value>) -> Option<&ConstKind> {
        Some(self.const_kind(value.into().as_const()?))
    }

    /// A scalar integer constant, zero-extended.
    pub fn as_int(&self, value: impl Into<Value>) -> Option<u128> {
        match *self.as_const_kind(value)? {
            ConstKind::Int(bits) => Some(bits),
            _ => None,
        }
    }

    /// A scalar integer constant, sign-extended.
    pub fn as_signed(&self, value: impl Into<Value>) -> Option<i128> {
        let constant = value.into().as_const()?;
        Some(sign_extend(
            self.as_int(constant)?,
            self.int_bits(self.const_type(constant))?,
        ))
    }

    pub fn as_global(&self, value: impl Into<Value>) -> Option<Global> {
        match *self.as_const_kind(value)? {
            ConstKind::Global(global) => Some(global),
            _ => None,
        }
    }

    /// Whether this is a constant with all bits clear.
    pub fn is_zero(&self, value: impl Into<Value>) -> bool {
        matches!(
            self.as_const_kind(value),
            Some(ConstKind::Zero | ConstKind::Int(0) | ConstKind::Float(0))
        )
    }

    pub fn is_undef_or_poison(&self, value: impl Into<Value>) -> bool {
        matches!(
            self.as_const_kind(value),
            Some(ConstKind::Undef | ConstKind::Poison)
        )
    }
}
