//! How a value of each type is held in registers.
//!
//! ```text
//! i24             one register, whose upper bits hold anything
//! i128            two, the low word first
//! <8 x float>     one YMM register, or two XMM registers under SSE2
//! <4 x i1>        a register for each lane
//! {i64, double}   those of each field in turn
//! ```

use super::emit::pooled;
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

    fn constant_parts(&mut self, constant: Const) -> Parts {
        let (term, ty) = (self.term(constant), self.pool.const_type(constant));
        let result = match (self.pool.const_kind(constant), self.shape(ty)) {
            (ConstKind::Undef | ConstKind::Poison, _) => self.undefined(ty),
            _ if let Some(address) = self.constant_address(constant) => self.pointer_to(address),
            (ConstKind::Expr(expression), _) => {
                let terms: Vec<Term> = expression
                    .operands
                    .iter()
                    .map(|&it| self.term(it))
                    .collect();
                terms.iter().for_each(|term| drop(self.sizes(term.ty)));
                match self.complaint {
                    None => self.operation(expression.op, ty, &terms),
                    Some(_) => self.undefined(ty),
                }
            }
            (_, Shape::Float(_) | Shape::Packed(_)) if let Some(bytes) = self.bytes_of(term) => {
                let step = if self.out.uses_vex { 32 } else { 16 };
                return bytes
                    .chunks(step)
                    .map(|it| self.vector_constant(it))
                    .collect();
            }
            (_, Shape::Integer(_) | Shape::Wide(_))
                if let Some(words) = self.words_of(constant) =>
            {
                return words.into_iter().map(|word| self.number(word)).collect();
            }
            (_, Shape::Packed(_) | Shape::Loose) => {
                let lanes = self.lanes(term);
                self.build_in_registers(ty, &lanes)
            }
            (_, Shape::Aggregate) => {
                let fields = (0..).map_while(|index| self.pool.element(constant, index));
                return fields.flat_map(|it| self.constant_parts(it)).collect();
            }
            _ => self.unsupported(ty, "this kind of constant is not supported"),
        };
        self.parts(result)
    }

    /// The bits of a number, the low word first.
    pub(super) fn words_of(&self, constant: Const) -> Option<Vec<u64>> {
        let mut words = vec![0; self.bits(self.pool.const_type(constant)).div_ceil(64) as usize];
        match *self.pool.const_kind(constant) {
            ConstKind::Zero | ConstKind::Undef | ConstKind::Poison => {}
            ConstKind::Int(bits) | ConstKind::Float(bits) => {
                words
                    .iter_mut()
                    .zip([bits, bits >> 64])
                    .for_each(|(word, bits)| *word = bits as u64);
            }
            ConstKind::WideInt(text) => read_decimal(self.pool.text(text), &mut words)?,
            _ => return None,
        }
        Some(words)
    }

    /// A constant float or packed vector as it lies in memory, unless it holds an address.
    pub(super) fn bytes_of(&self, term: Term) -> Option<Vec<u8>> {
        let constant = term.constant()?;
        let lanes = match self.pool.lanes(term.ty) {
            Some(count) => (0..count)
                .map(|it| self.pool.element(constant, it.into()))
                .collect(),
            None => vec![Some(constant)],
        };
        let mut bytes = Vec::new();
        for lane in lanes {
            let word = self.words_of(lane?)?[0];
            bytes.extend(
                word.to_le_bytes()
                    .iter()
                    .take(self.bits(term.ty) as usize / 8),
            );
        }
        Some(bytes)
    }

    /// A float or a packed vector as the last inputs of instructions, one for each register.
    pub(super) fn vector_inputs(&mut self, term: Term) -> SmallVec<[Operand; 2]> {
        let sizes = self.sizes(term.ty);
        if let Shape::Float(size) = self.shape(term.ty) {
            return smallvec![match (self.bytes_of(term), self.foldable_load(term)) {
                (Some(bytes), _) if bytes.iter().any(|&byte| byte != 0) => pooled(&bytes, size),
                (_, Some(address)) => Memory(address, size),
                _ => ReadAnywhere(self.register(term), XMM),
            }];
        }
        let step = usize::from(sizes[0]);
        if let Some(bytes) = self
            .bytes_of(term)
            .filter(|it| it.iter().any(|&byte| byte != 0))
        {
            return bytes
                .chunks(step)
                .zip(sizes)
                .map(|(it, size)| pooled(it, size))
                .collect();
        }
        let fills_registers =
            self.pool.store_size(term.ty) == sizes.iter().map(|&it| u64::from(it)).sum::<u64>();
        // SSE traps on an operand that is not aligned.
        let is_aligned =
            |inst| matches!(self.function.op(inst), Op::Load(align) if align.bytes() >= 16);
        match self.foldable_load(term) {
            Some(address)
                if fills_registers
                    && (self.out.uses_vex || term.inst().is_some_and(is_aligned)) =>
            {
                let addresses = (0..).step_by(step).map(|offset| address.plus(offset));
                addresses
                    .zip(sizes)
                    .map(|(at, size)| Memory(at, size))
                    .collect()
            }
            _ => self
                .parts(term)
                .into_iter()
                .zip(sizes)
                .map(|(it, size)| Read(it, size))
                .collect(),
        }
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

fn read_decimal(text: &str, words: &mut [u64]) -> Option<()> {
    let digits = text.strip_prefix('-').unwrap_or(text);
    let sign = if digits.len() < text.len() { -1 } else { 1 };
    for digit in digits.chars() {
        let mut carry = sign * i128::from(digit.to_digit(10)?);
        for word in words.iter_mut() {
            carry += i128::from(*word) * 10;
            *word = carry as u64;
            carry >>= 64;
        }
    }
    Some(())
}
