//! The standard's rules about types: promotions, the usual conversions, and compatibility.

use super::*;

impl Types {
    /// An enum as the integer type that holds it, and any other type without its qualifiers.
    fn underlying(&self, ty: Ty) -> Ty {
        match *self.shape(ty) {
            Shape::Enum(index) => self.enums[index].base,
            _ => ty.plain(),
        }
    }

    /// Integers narrower than `int` compute as `int`.
    pub fn promoted(&self, ty: Ty) -> Ty {
        match self.integer(ty) {
            Some(integer) if integer.bytes < 4 => Ty::INT,
            _ => self.underlying(ty),
        }
    }

    /// The type in which an argument is passed where no prototype says.
    pub fn promoted_argument(&self, ty: Ty) -> Ty {
        match ty.plain() {
            Ty::FLOAT => Ty::DOUBLE,
            _ => self.promoted(ty),
        }
    }

    /// The usual arithmetic conversions: the type in which two numbers are combined.
    pub fn common(&self, left: Ty, right: Ty) -> Ty {
        let (left, right) = (self.promoted(left), self.promoted(right));
        let (Some(first), Some(second)) = (self.integer(left), self.integer(right)) else {
            // Floats come after integers in the table, narrowest first.
            return Ty::at(left.index.max(right.index));
        };
        let (higher, high, low) = match first.rank >= second.rank {
            true => (left, first, second),
            false => (right, second, first),
        };
        let needs_unsigned = high.is_signed && !low.is_signed && high.bytes == low.bytes;
        // Each unsigned type follows its signed one in the table.
        Ty::at(higher.index + u32::from(needs_unsigned))
    }

    /// Whether two declarations of one thing may give it these two types.
    pub fn are_compatible(&self, left: Ty, right: Ty) -> bool {
        if left.qualifiers != right.qualifiers {
            return false;
        }
        match (self.shape(left), self.shape(right)) {
            _ if left.index == right.index => true,
            (Shape::Pointer(left), Shape::Pointer(right)) => self.are_compatible(*left, *right),
            (Shape::Array(left, first), Shape::Array(right, second)) => {
                let differ =
                    matches!((first, second), (Length::Fixed(a), Length::Fixed(b)) if a != b);
                !differ && self.are_compatible(*left, *right)
            }
            (Shape::Function(first), Shape::Function(second)) => {
                let pair = (left.index, right.index);
                let is_known = self.agreeing.borrow().contains(&pair);
                let agree = is_known || self.agree(first, second);
                self.agreeing.borrow_mut().extend(agree.then_some(pair));
                agree
            }
            (Shape::Enum(_), Shape::Enum(_)) => false,
            _ => self.underlying(left) == self.underlying(right),
        }
    }

    fn agree(&self, left: &Prototype, right: &Prototype) -> bool {
        let mut pairs = left.params.iter().zip(&right.params);
        let params_agree = left.is_old_style
            || right.is_old_style
            || (left.is_variadic == right.is_variadic
                && left.params.len() == right.params.len()
                && pairs.all(|(&left, &right)| self.are_compatible(left, right)));
        params_agree && self.are_compatible(left.result, right.result)
    }

    /// Of two compatible types, the one that says more.
    pub fn composite(&self, earlier: Ty, later: Ty) -> Ty {
        match (self.shape(earlier), self.shape(later)) {
            (_, Shape::Array(_, Length::Unknown))
            | (Shape::Array(_, Length::Fixed(_)), Shape::Array(_, Length::Variable(_))) => earlier,
            (Shape::Function(old), Shape::Function(new))
                if new.is_old_style && (!old.is_old_style || new.params.is_empty()) =>
            {
                earlier
            }
            _ => later,
        }
    }
}
