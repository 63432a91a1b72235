//! Turns a formula of scalar evolution back into instructions.
//!
//! They have no flags, so they wrap. That leaves the low bits of sums and products right, which is
//! all that is asked for. Only a maximum or a quotient needs whole numbers, and says how wide they are.

use crate::analysis::evolution::{Atom, Expr, Reading, Term};
use crate::analysis::known_bits;
use crate::ir::*;
use crate::trace::Step;

/// Makes code before one instruction, and makes nothing twice.
pub struct Expander {
    before: Inst,
    made: Vec<(Expr, Type, Value)>,
}

impl Expander {
    pub fn before(before: Inst) -> Self {
        Self {
            before,
            made: Vec::new(),
        }
    }

    pub fn at_end_of(function: &Function, block: Block) -> Self {
        Self::before(super::edges::terminator(function, block))
    }

    /// Roughly how many instructions a formula takes.
    pub fn cost(expr: &Expr) -> usize {
        let is_scaled = |term: &&Term| term.coefficient.unsigned_abs() != 1;
        let scalings = expr.terms().iter().filter(is_scaled).count();
        (expr.size() + scalings + usize::from(expr.constant_part() != 0)).saturating_sub(1)
    }

    /// An integer, or if there is a `base`, a pointer into the same object as that.
    pub fn value(&mut self, step: &mut Step, expr: &Expr, ty: Type, base: Option<Value>) -> Value {
        match base {
            Some(base) => self.pointer(step, expr, base),
            None => self.integer(step, expr, ty),
        }
    }

    pub fn pointer(&mut self, step: &mut Step, expr: &Expr, base: Value) -> Value {
        let bits = step.pool().layout().index_bits;
        let offset = expr.minus(&Atom::Value(base, Reading::new(bits, false)).into());
        if offset.is_zero() {
            return base;
        }
        self.once(expr, step.type_of(base), |this| {
            let offset = this.integer(step, &offset, step.pool().int_type(bits));
            this.build(step).gep(Type::I8, base, &[offset]).into()
        })
    }

    /// The formula may mention no iteration.
    pub fn integer(&mut self, step: &mut Step, expr: &Expr, ty: Type) -> Value {
        let constant = expr.constant_part();
        self.once(expr, ty, |this| match expr.terms() {
            [] => step.pool().int(ty, constant).into(),
            terms if constant == 0 => this.sum(step, terms, ty),
            _ => {
                let sum = this.integer(step, &expr.varying_part(), ty);
                this.with_number(step, BinaryOp::Add, sum, constant)
            }
        })
    }

    /// The value, or any fixed one in its place if it is poison.
    pub fn frozen(&mut self, step: &mut Step, value: Value) -> Value {
        if known_bits::is_well_defined(step.body(), value) {
            return value;
        }
        let ty = step.type_of(value);
        self.build(step).op(Op::Freeze, ty, &[value]).into()
    }

    fn once(&mut self, expr: &Expr, ty: Type, make: impl FnOnce(&mut Self) -> Value) -> Value {
        if let Some(&(.., value)) = self.made.iter().find(|it| it.1 == ty && it.0 == *expr) {
            return value;
        }
        let value = make(self);
        self.made.push((expr.clone(), ty, value));
        value
    }

    fn sum(&mut self, step: &mut Step, terms: &[Term], ty: Type) -> Value {
        let mut terms = terms.to_vec();
        terms.sort_by_key(|term| term.coefficient < 0);
        let mut sum = self.product(step, &terms[0], terms[0].coefficient, ty);
        for term in &terms[1..] {
            let op = if term.coefficient < 0 {
                BinaryOp::Sub
            } else {
                BinaryOp::Add
            };
            let next = self.product(step, term, term.coefficient.wrapping_abs(), ty);
            sum = self.build(step).binary(op, sum, next).into();
        }
        sum
    }

    fn product(&mut self, step: &mut Step, term: &Term, coefficient: i128, ty: Type) -> Value {
        let mut product = self.atom(step, &term.factors[0], ty);
        for factor in &term.factors[1..] {
            let next = self.atom(step, factor, ty);
            product = self.build(step).binary(BinaryOp::Mul, product, next).into();
        }
        match coefficient {
            1 => product,
            _ => self.with_number(step, BinaryOp::Mul, product, coefficient),
        }
    }

    fn atom(&mut self, step: &mut Step, atom: &Atom, ty: Type) -> Value {
        let reading = match *atom {
            Atom::Value(_, reading)
            | Atom::Wrapped(_, reading)
            | Atom::Max(_, reading)
            | Atom::Quotient(.., reading) => reading,
            Atom::Iteration(..) | Atom::Unknown => unreachable!("the formula is invariant"),
        };
        let own_type = step.pool().int_type(reading.bits);
        self.once(&atom.clone().into(), ty, |this| {
            if ty == own_type {
                return this.atom_in_own_type(step, atom, ty);
            }
            let cast = match step.pool().bit_size(ty) < reading.bits.into() {
                true => CastOp::Trunc,
                false if reading.is_signed => CastOp::SExt,
                false => CastOp::ZExt,
            };
            let value = this.atom(step, atom, own_type);
            this.build(step).cast(cast, value, ty).into()
        })
    }

    fn atom_in_own_type(&mut self, step: &mut Step, atom: &Atom, ty: Type) -> Value {
        let parts: Vec<Value> = (atom.parts().iter())
            .map(|part| self.integer(step, part, ty))
            .collect();
        match *atom {
            Atom::Value(value, _) if step.type_of(value) == ty => value,
            Atom::Value(pointer, _) => self.build(step).cast(CastOp::PtrToInt, pointer, ty).into(),
            Atom::Max(_, reading) => {
                let stem = if reading.is_signed { "smax" } else { "umax" };
                self.build(step).intrinsic(stem, &[ty], ty, &parts).into()
            }
            Atom::Quotient(_, divisor, _) if divisor.count_ones() == 1 => {
                self.with_number(step, BinaryOp::LShr, parts[0], divisor.ilog2().into())
            }
            Atom::Quotient(_, divisor, _) => {
                self.with_number(step, BinaryOp::UDiv, parts[0], divisor)
            }
            _ => parts[0],
        }
    }

    fn with_number(&self, step: &mut Step, op: BinaryOp, value: Value, number: i128) -> Value {
        let number = step.pool().int(step.type_of(value), number);
        self.build(step).binary(op, value, number).into()
    }

    fn build<'a>(&self, step: &'a mut Step) -> Builder<'a, impl Door + use<>> {
        step.build(At::Before(self.before))
    }
}
