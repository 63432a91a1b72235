//! How a value of each type is held in registers.
//!
//! ```text
//! i24             one register, whose upper bits hold anything
//! i128            two, the low word first
//! <8 x float>     one YMM register, or two XMM registers under SSE2
//! <4 x i1>        a register for each lane
//! {i64, double}   those of each field in turn
//! ```

use super::*;

pub type Parts = SmallVec<[VReg; 2]>;

const MOST_PARTS: usize = 1024;
const MOST_LANES: u32 = 256;
const DEEPEST_TYPE: u32 = 64;

/// A value of the IR, or one that selection has made on the way.
#[derive(Clone, Copy, PartialEq)]
pub struct Term {
    pub ty: Type,
    source: Source,
}

#[derive(Clone, Copy, PartialEq)]
enum Source {
    Ir(Value),
    Made(usize),
}

#[derive(Clone, Copy, PartialEq)]
pub enum Shape {
    /// Of up to 64 bits, or a pointer.
    Integer(u32),
    /// An integer of more.
    Wide(u32),
    Float(Size),
    /// A vector of lanes that a vector register can hold.
    Packed(Lanes),
    /// Any other vector.
    Loose,
    Aggregate,
}

#[derive(Clone, Copy, PartialEq)]
pub struct Lanes {
    pub size: Size,
    pub count: usize,
    pub is_float: bool,
}

impl Lanes {
    pub fn bytes(self) -> usize {
        self.count * usize::from(self.size)
    }
}

impl Term {
    pub fn value(self) -> Option<Value> {
        match self.source {
            Source::Ir(value) => Some(value),
            Source::Made(_) => None,
        }
    }

    pub fn inst(self) -> Option<Inst> {
        self.value()?.as_inst()
    }

    pub fn constant(self) -> Option<Const> {
        self.value()?.as_const()
    }
}

impl Selector<'_> {
    pub(super) fn shape(&self, ty: Type) -> Shape {
        match *self.pool.kind(ty) {
            TypeKind::Int(bits @ ..=64) => Shape::Integer(bits),
            TypeKind::Int(bits) => Shape::Wide(bits),
            TypeKind::Pointer(_) => Shape::Integer(64),
            TypeKind::Float(kind) => Shape::Float((kind.bits() / 8) as Size),
            TypeKind::Vector { element, lanes, .. } => {
                let (size, is_float) = match self.shape(element) {
                    Shape::Integer(bits @ (8 | 16 | 32 | 64)) => ((bits / 8) as Size, false),
                    Shape::Float(size) => (size, true),
                    _ => return Shape::Loose,
                };
                let count = lanes as usize;
                Shape::Packed(Lanes {
                    size,
                    count,
                    is_float,
                })
            }
            _ => Shape::Aggregate,
        }
    }

    pub(super) fn packed(&self, ty: Type) -> Option<Lanes> {
        match self.shape(ty) {
            Shape::Packed(lanes) => Some(lanes),
            _ => None,
        }
    }

    /// Of a scalar, or of a vector's lanes.
    pub(super) fn bits(&self, ty: Type) -> u32 {
        self.pool.bit_size(self.pool.scalar_type(ty)) as u32
    }

    /// The size of each register that holds the type.
    pub(super) fn sizes(&mut self, ty: Type) -> SmallVec<[Size; 2]> {
        self.sizes_within(ty, DEEPEST_TYPE).unwrap_or_else(|| {
            self.refuse(&format!(
                "the type {} is not supported",
                self.pool.show_type(ty)
            ));
            smallvec![8]
        })
    }

    fn sizes_within(&mut self, ty: Type, depth: u32) -> Option<SmallVec<[Size; 2]>> {
        if let Some(known) = self.sizes.get(&ty) {
            return known.clone();
        }
        let sizes = self.work_out_sizes(ty, depth.checked_sub(1)?);
        self.sizes.insert(ty, sizes.clone());
        sizes
    }

    fn work_out_sizes(&mut self, ty: Type, depth: u32) -> Option<SmallVec<[Size; 2]>> {
        match *self.pool.shape(ty) {
            TypeKind::Void | TypeKind::Label | TypeKind::Metadata => return Some(smallvec![]),
            TypeKind::Pointer(0) => return Some(smallvec![8]),
            TypeKind::Int(bits @ ..=4096) => return Some(smallvec![8; bits.div_ceil(64) as usize]),
            TypeKind::Float(FloatKind::Float | FloatKind::Double) => return Some(smallvec![XMM]),
            TypeKind::Vector {
                element,
                lanes: ..=MOST_LANES,
                scalable: false,
            } => {
                self.sizes_within(element, depth)?;
            }
            TypeKind::Array { .. } | TypeKind::Struct { .. } => {}
            _ => return None,
        }
        if let Some(lanes) = self.packed(ty) {
            let step = if self.out.uses_vex { 32 } else { 16 };
            let size = |start| {
                if step > 16 && lanes.bytes() - start > 16 {
                    YMM
                } else {
                    XMM
                }
            };
            return Some((0..lanes.bytes()).step_by(step).map(size).collect());
        }
        let count = (self.pool.element_count(ty)).filter(|&count| count <= MOST_PARTS as u64)?;
        let mut sizes = SmallVec::new();
        for index in 0..count {
            sizes.extend(self.sizes_within(self.pool.element_type(ty, index)?, depth)?);
        }
        (sizes.len() <= MOST_PARTS).then_some(sizes)
    }

    /// The type of each field or lane, with its offset in memory.
    pub(super) fn fields(&self, ty: Type) -> Vec<(Type, u64)> {
        let field = |index| {
            let offset = self.pool.element_offset(ty, index).unwrap_or(0);
            Some((self.pool.element_type(ty, index)?, offset))
        };
        (0..self.pool.element_count(ty).unwrap_or(0))
            .filter_map(field)
            .collect()
    }

    pub(super) fn term(&self, value: impl Into<Value>) -> Term {
        let value = value.into();
        Term {
            ty: self.function.type_of(value),
            source: Source::Ir(value),
        }
    }

    /// For a vector type, in every lane.
    pub(super) fn int(&self, ty: Type, value: i128) -> Term {
        self.term(self.pool.int(ty, value))
    }

    pub(super) fn poison(&self, ty: Type) -> Term {
        self.term(self.pool.poison(ty))
    }

    pub(super) fn made(&mut self, ty: Type, parts: impl IntoIterator<Item = VReg>) -> Term {
        self.made.push(parts.into_iter().collect());
        Term {
            ty,
            source: Source::Made(self.made.len() - 1),
        }
    }

    /// The same registers, as another type.
    pub(super) fn reinterpret(&mut self, term: Term, ty: Type) -> Term {
        let parts = self.parts(term);
        self.made(ty, parts)
    }

    pub(super) fn undefined(&mut self, ty: Type) -> Term {
        let sizes = self.sizes(ty);
        let parts: Parts = sizes
            .iter()
            .map(|&it| self.undefined_register(it))
            .collect();
        self.made(ty, parts)
    }

    pub(super) fn fresh_parts(&mut self, ty: Type) -> Parts {
        self.sizes(ty).iter().map(|&it| self.fresh(it)).collect()
    }

    pub(super) fn define(&mut self, value: Value, term: Term) {
        let parts = self.parts(term);
        for part in &parts {
            self.out.values[part.vreg()].get_or_insert(value);
        }
        self.parts.insert(value, parts);
    }

    /// A constant, or an address in the frame, is made anew at each use. That is cheaper than
    /// keeping it in a register, and much cheaper than spilling it.
    pub(super) fn parts(&mut self, term: Term) -> Parts {
        match term.source {
            Source::Made(index) => self.made[index].clone(),
            Source::Ir(Value::Const(constant)) => self.constant_parts(constant),
            Source::Ir(value) => match (self.parts.get(&value), self.addresses.get(&value)) {
                (Some(parts), _) => parts.clone(),
                (_, Some(address)) => smallvec![self.load_address(address.clone())],
                // Only after a complaint.
                _ => self.fresh_parts(term.ty),
            },
        }
    }

    pub(super) fn register(&mut self, term: Term) -> VReg {
        self.parts(term)[0]
    }

    /// Sign-extended. For a vector, if all lanes agree.
    pub(super) fn as_number(&self, term: Term) -> Option<i64> {
        let constant = term.constant()?;
        let number = match *self.pool.const_kind(constant) {
            ConstKind::Zero => 0,
            ConstKind::Splat(lane) => self.pool.as_signed(lane)?,
            _ => self.pool.as_signed(constant)?,
        };
        number.try_into().ok()
    }

    pub(super) fn as_unsigned(&self, term: Term) -> Option<u64> {
        Some(self.as_number(term)? as u64 & low_mask(self.bits(term.ty)) as u64)
    }

    pub(super) fn is_undefined(&self, term: Term) -> bool {
        (term.constant()).is_some_and(|it| self.pool.is_undef_or_poison(it))
    }

    /// The operands of the instruction in this block that computes a term for just one user.
    pub(super) fn sole_use_of(&self, op: BinaryOp, term: Term) -> Option<(Term, Term)> {
        let inst = term
            .inst()
            .filter(|&inst| self.is_for_one_user_here(inst))?;
        (self.function.op(inst) == Op::Binary(op))
            .then(|| (self.operand(inst, 0), self.operand(inst, 1)))
    }

    pub(super) fn is_for_one_user_here(&self, inst: Inst) -> bool {
        self.function.block_of(inst) == self.block && self.function.has_one_use(inst)
    }

    pub(super) fn operand(&self, inst: Inst, index: usize) -> Term {
        self.term(self.function.operand(inst, index))
    }

    /// The type at the end of a path into an aggregate, and which of its registers hold it.
    fn field_at(&mut self, mut ty: Type, path: &[u32]) -> (Type, std::ops::Range<usize>) {
        let mut start = 0;
        for &index in path {
            let fields = self.fields(ty);
            for &(earlier, _) in &fields[..index as usize] {
                start += self.sizes(earlier).len();
            }
            ty = fields[index as usize].0;
        }
        (ty, start..start + self.sizes(ty).len())
    }

    pub(super) fn extract_value(&mut self, whole: Term, path: &[u32]) -> Term {
        let (ty, range) = self.field_at(whole.ty, path);
        let parts = self.parts(whole);
        self.made(ty, parts[range].iter().copied())
    }

    pub(super) fn insert_value(&mut self, whole: Term, field: Term, path: &[u32]) -> Term {
        let (_, range) = self.field_at(whole.ty, path);
        let mut parts = self.parts(whole);
        parts[range].copy_from_slice(&self.parts(field));
        self.made(whole.ty, parts)
    }

    /// An aggregate, or a loose vector.
    pub(super) fn joined(&mut self, ty: Type, fields: &[Term]) -> Term {
        let parts: Parts = fields.iter().flat_map(|&it| self.parts(it)).collect();
        self.made(ty, parts)
    }
}
