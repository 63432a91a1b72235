//! The IR that is being selected, and the questions about it that need no code to answer.

use super::*;

#[derive(Clone, Copy)]
pub struct Input<'a> {
    pub module: &'a Module,
    pub pool: &'a Pool,
    pub global: Global,
    pub function: &'a Function,
    pub target: Target,
    pub estimate: &'a Estimate,
}

impl<'a> Input<'a> {
    pub fn body(&self) -> Body<'a> {
        Body::new(self.module, self.function)
    }

    /// The integer with as many bits.
    pub fn integer_like(&self, ty: Type) -> Type {
        self.pool.int_type(self.pool.bit_size(ty) as u32)
    }

    /// If the type is an integer that fills a register or a named part of one.
    pub fn exact_size(&self, ty: Type) -> Option<Size> {
        match self.shape(ty) {
            Shape::Integer(bits @ (8 | 16 | 32 | 64)) => Some((bits / 8) as Size),
            _ => None,
        }
    }

    pub fn shape(&self, ty: Type) -> Shape {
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

    pub fn packed(&self, ty: Type) -> Option<Lanes> {
        match self.shape(ty) {
            Shape::Packed(lanes) => Some(lanes),
            _ => None,
        }
    }

    /// Of a scalar, or of a vector's lanes.
    pub fn bits(&self, ty: Type) -> u32 {
        self.pool.bit_size(self.pool.scalar_type(ty)) as u32
    }

    /// The type of each field or lane, with its offset in memory.
    pub fn fields(&self, ty: Type) -> Vec<(Type, u64)> {
        let field = |index| {
            let offset = self.pool.element_offset(ty, index).unwrap_or(0);
            Some((self.pool.element_type(ty, index)?, offset))
        };
        (0..self.pool.element_count(ty).unwrap_or(0))
            .filter_map(field)
            .collect()
    }

    pub fn term(&self, value: impl Into<Value>) -> Term {
        let value = value.into();
        Term {
            ty: self.function.type_of(value),
            kind: TermKind::Ir(value),
        }
    }

    /// For a vector type, in every lane.
    pub fn int(&self, ty: Type, value: i128) -> Term {
        self.term(self.pool.int(ty, value))
    }

    pub fn poison(&self, ty: Type) -> Term {
        self.term(self.pool.poison(ty))
    }

    /// Sign-extended. For a vector, if all lanes agree.
    pub fn as_number(&self, term: Term) -> Option<i64> {
        let constant = term.constant()?;
        let number = match *self.pool.const_kind(constant) {
            ConstKind::Zero => 0,
            ConstKind::Splat(lane) => self.pool.as_signed(lane)?,
            _ => self.pool.as_signed(constant)?,
        };
        number.try_into().ok()
    }

    pub fn as_unsigned(&self, term: Term) -> Option<u64> {
        Some(self.as_number(term)? as u64 & low_mask(self.bits(term.ty)) as u64)
    }

    pub fn is_undefined(&self, term: Term) -> bool {
        (term.constant()).is_some_and(|it| self.pool.is_undef_or_poison(it))
    }

    pub fn operand(&self, inst: Inst, index: usize) -> Term {
        self.term(self.function.operand(inst, index))
    }
}
