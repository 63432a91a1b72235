//! The IR that is being selected, and the questions about it that need no code to answer.

use super::*;
use crate::ir::semantics::Intrinsic;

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

    /// The vector of as many integers of this width.
    pub fn with_lane_bits(&self, ty: Type, bits: u32) -> Type {
        self.pool.with_scalar_type(ty, self.pool.int_type(bits))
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
            TypeKind::Float(FloatKind::X86Fp80) => Shape::Wide(80),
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

    pub fn is_long_double(&self, ty: Type) -> bool {
        matches!(self.pool.kind(ty), TypeKind::Float(FloatKind::X86Fp80))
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

    /// The operands, if the term is this operation.
    pub fn binary(&self, op: BinaryOp, term: Term) -> Option<[Term; 2]> {
        let inst = term
            .inst()
            .filter(|&it| self.function.op(it) == Op::Binary(op))?;
        Some([0, 1].map(|index| self.operand(inst, index)))
    }

    /// With its arguments.
    pub fn intrinsic(&self, term: Term) -> Option<(Intrinsic, Vec<Term>)> {
        let inst = term.inst()?;
        let intrinsic = Intrinsic::of(self.module, self.function.callee(inst)?)?;
        let arguments = self.function.arguments(inst).iter();
        Some((intrinsic, arguments.map(|&it| self.term(it)).collect()))
    }

    /// If the term is a `zext` or a `sext`: which, and of what.
    pub fn extension(&self, term: Term) -> Option<(CastOp, Term)> {
        match self.function.op(term.inst()?) {
            Op::Cast(op @ (CastOp::ZExt | CastOp::SExt)) => {
                Some((op, self.operand(term.inst()?, 0)))
            }
            _ => None,
        }
    }

    /// The term of type `narrow` that this extension makes `wide` of.
    pub fn before(&self, op: CastOp, wide: Term, narrow: Type) -> Option<Term> {
        if let Some(number) = self.as_number(wide) {
            let fits = self.fits(wide, self.bits(narrow), op == CastOp::SExt);
            return fits.then(|| self.int(narrow, number.into()));
        }
        let (own, source) = self.extension(wide)?;
        (own == op && source.ty == narrow).then_some(source)
    }

    /// Whether its own instruction shows that each lane is a number of this many bits, fewer than 64.
    pub fn fits(&self, term: Term, bits: u32, is_signed: bool) -> bool {
        let magnitude = bits - u32::from(is_signed);
        let constant = |op| {
            self.binary(op, term)
                .and_then(|[_, right]| self.as_unsigned(right))
        };
        match (self.as_number(term), self.extension(term)) {
            (Some(number), _) => {
                number >> magnitude == 0 || (is_signed && number >> magnitude == -1)
            }
            (_, Some((CastOp::SExt, source))) => is_signed && self.bits(source.ty) <= bits,
            (_, Some((_, source))) => self.bits(source.ty) <= magnitude,
            _ if let Some(mask) = constant(BinaryOp::And) => mask >> magnitude == 0,
            _ if let Some(count) = constant(BinaryOp::LShr) => {
                u64::from(self.bits(term.ty)).saturating_sub(count) <= magnitude.into()
            }
            _ if let Some(count) = constant(BinaryOp::AShr) => {
                is_signed && u64::from(self.bits(term.ty)).saturating_sub(count) <= bits.into()
            }
            _ if let Some((Intrinsic::UMin, arguments)) = self.intrinsic(term) => self
                .as_unsigned(arguments[1])
                .is_some_and(|limit| limit >> magnitude == 0),
            _ => false,
        }
    }

    pub fn operand(&self, inst: Inst, index: usize) -> Term {
        self.term(self.function.operand(inst, index))
    }
}
