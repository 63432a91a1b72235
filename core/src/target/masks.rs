//! What masks cost. A vector of `i1` is held with all ones in each lane that is true, and its lanes
//! are as wide as those that were compared. To choose among other lanes, it must first be resized.

use std::cmp::Ordering;

use super::Shape;
use super::cost::Pricer;
use super::tables::Conversion;
use crate::ir::*;

/// How far back the comparison behind a mask is looked for.
const DEPTH: usize = 6;

impl Pricer<'_> {
    pub fn is_mask(&self, value: Value) -> bool {
        let ty = self.function.type_of(value);
        self.pool.is_vector(ty) && self.pool.scalar_type(ty) == Type::I1
    }

    /// Logic on masks keeps the lanes of its first operand.
    pub fn mask_shape(&self, mask: Value) -> Shape {
        let first_operand = |&value: &Value| {
            let operands = self.function.operands(value.as_inst()?);
            operands.first().copied().filter(|_| self.is_mask(value))
        };
        let is_compared = |&value: &Value| {
            !self.is_mask(value) && self.pool.is_vector(self.function.type_of(value))
        };
        let mut origins = std::iter::successors(Some(mask), first_operand).take(DEPTH);
        let compared = self.shape(origins.find(is_compared).unwrap_or(mask));
        Shape {
            element: compared.as_integers().element,
            ..self.shape(mask)
        }
    }

    /// Making a mask's lanes as wide as those of `wanted`. A scalar condition costs nothing.
    pub fn fit_mask(&self, mask: Value, wanted: Shape) -> u32 {
        if !self.is_mask(mask) || mask.as_const().is_some() {
            return 0;
        }
        let (from, to) = (self.mask_shape(mask), wanted.as_integers());
        match from.bits().cmp(&to.bits()) {
            Ordering::Less => self.conversion(Conversion::Extend, from, to),
            Ordering::Equal => 0,
            Ordering::Greater => self.conversion(Conversion::Truncate, from, to),
        }
    }

    /// `and`, `or`, `xor`, and a `select` of masks, which is mostly one of those.
    pub fn mask_logic(&self) -> u32 {
        let shape = self.mask_shape(self.inst.into());
        let operands = self.function.operands(self.inst).iter();
        let fitting: u32 = operands.map(|&mask| self.fit_mask(mask, shape)).sum();
        fitting + self.registers(shape)
    }
}
