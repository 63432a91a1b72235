//! How arguments and results travel, by the System V rules for x86-64.
//!
//! A struct of up to 16 bytes is cut into two words. A word that holds only floats goes in a vector
//! register, and any other in an integer register. A larger struct goes on the stack, and so does
//! one for which too few registers are left.

use super::*;
use crate::c::types::RESTRICT;

const INTEGER_REGISTERS: u32 = 6;
const VECTOR_REGISTERS: u32 = 8;

pub enum Passing {
    /// A scalar, as itself.
    Direct(Type),
    /// A struct, in pieces that each have an offset. An empty one has none.
    Words(Vec<(u64, Type)>),
    /// A pointer stands for it, `byval` or `sret`.
    Memory,
}

/// How one function is called.
pub struct Convention {
    pub result: Passing,
    pub params: Vec<Passing>,
    pub signature: SignatureData,
}

/// A scalar inside a struct.
struct Leaf {
    offset: u64,
    size: u64,
    ty: Ty,
}

impl Lowering<'_, '_> {
    /// `None` if some scalar is not aligned. Unions can reach one part in very many ways, so the
    /// parts that were `seen` are passed over.
    fn leaves(
        &self,
        ty: Ty,
        offset: u64,
        seen: &mut FxHashSet<(Ty, u64)>,
        found: &mut Vec<Leaf>,
    ) -> Option<()> {
        match *self.types.shape(ty) {
            _ if self.size(ty) == 0 || !seen.insert((ty, offset)) => {}
            Shape::Array(element, _) => {
                for start in (0..self.size(ty)).step_by(self.size(element) as usize) {
                    self.leaves(element, offset + start, seen, found)?;
                }
            }
            Shape::Record(_) => {
                for member in self.types.members(ty) {
                    let offset = offset + member.offset;
                    match member.bits {
                        Some(bits) => found.push(Leaf {
                            offset,
                            size: bits.bytes.into(),
                            ty: Ty::INT,
                        }),
                        None => self.leaves(member.ty, offset, seen, found)?,
                    }
                }
            }
            _ if !offset.is_multiple_of(self.size(ty)) => return None,
            _ => found.push(Leaf {
                offset,
                size: self.size(ty),
                ty: ty.plain(),
            }),
        }
        Some(())
    }

    /// How a value travels if there are registers enough.
    pub(super) fn classify(&mut self, ty: Ty, is_result: bool) -> Passing {
        let (size, mut leaves) = (self.size(ty), Vec::new());
        if self.types.record(ty).is_none() {
            return Passing::Direct(self.value_type(ty));
        }
        if size > 16
            || self
                .leaves(ty, 0, &mut FxHashSet::default(), &mut leaves)
                .is_none()
        {
            return Passing::Memory;
        }
        let is_x87 = |leaf: &Leaf| leaf.ty == Ty::LONG_DOUBLE;
        match leaves.iter().any(is_x87) {
            true if is_result && leaves.iter().all(is_x87) => {
                Passing::Words(vec![(0, self.memory_type(Ty::LONG_DOUBLE))])
            }
            true => Passing::Memory,
            false => Passing::Words(
                [0, 8]
                    .iter()
                    .filter_map(|&start| self.word(&leaves, start, size))
                    .collect(),
            ),
        }
    }

    fn word(&self, leaves: &[Leaf], start: u64, size: u64) -> Option<(u64, Type)> {
        let inside = || {
            leaves
                .iter()
                .filter(|leaf| leaf.offset < start + 8 && leaf.offset + leaf.size > start)
        };
        let used = inside().map(|leaf| leaf.offset + leaf.size - start).max()?;
        // A first word is whole, so that the second comes to lie at offset 8.
        let bytes = if start == 0 && size > 8 {
            8
        } else {
            used.next_power_of_two().min(8).min(size - start)
        };
        let ty = if inside().all(|leaf| self.types.is_pointer(leaf.ty)) {
            Type::PTR
        } else if inside().any(|leaf| self.types.float(leaf.ty).is_none()) {
            self.pool.int_type(bytes as u32 * 8)
        } else if inside().any(|leaf| leaf.ty == Ty::DOUBLE) {
            Type::DOUBLE
        } else if used > 4 {
            self.pool.vector_type(Type::FLOAT, 2)
        } else {
            Type::FLOAT
        };
        Some((start, ty))
    }

    pub(super) fn is_in_vector_register(&self, ty: Type) -> bool {
        matches!(self.pool.scalar_type(ty), Type::FLOAT | Type::DOUBLE)
    }

    /// How many integer registers and vector registers it takes.
    pub(super) fn registers(&self, passing: &Passing) -> (u32, u32) {
        let of = |ty: Type| match self.pool.kind(ty) {
            _ if self.is_in_vector_register(ty) => (0, 1),
            TypeKind::Float(_) => (0, 0),
            TypeKind::Int(128) => (2, 0),
            _ => (1, 0),
        };
        match passing {
            Passing::Direct(ty) => of(*ty),
            Passing::Words(words) => words
                .iter()
                .map(|&(_, ty)| of(ty))
                .fold((0, 0), |a, b| (a.0 + b.0, a.1 + b.1)),
            Passing::Memory => (0, 0),
        }
    }

    /// For a variadic function, `fixed` tells how many of `params` it declares.
    pub(super) fn convention(
        &mut self,
        result_type: Ty,
        params: &[Ty],
        fixed: Option<usize>,
    ) -> Convention {
        let result = self.classify(result_type, true);
        let (mut integers, mut vectors) = (INTEGER_REGISTERS, VECTOR_REGISTERS);
        let mut lowered: Vec<(Type, AttrSet)> = Vec::new();
        if let Passing::Memory = result {
            lowered.push((
                Type::PTR,
                self.in_memory("sret", self.attr_set(&["noalias"]), result_type, 1),
            ));
            integers -= 1;
        }
        let (mut passings, mut declared) = (Vec::new(), lowered.len());
        for (index, &ty) in params.iter().enumerate() {
            let mut passing = self.classify(ty, false);
            let needed = self.registers(&passing);
            if needed.0 <= integers && needed.1 <= vectors {
                (integers, vectors) = (integers - needed.0, vectors - needed.1);
            } else if let Passing::Words(_) = passing {
                passing = Passing::Memory;
            }
            match &passing {
                Passing::Direct(direct) => lowered.push((*direct, self.scalar_attrs(ty, true))),
                Passing::Words(words) => {
                    lowered.extend(words.iter().map(|&(_, word)| (word, AttrSet::EMPTY)))
                }
                Passing::Memory => {
                    lowered.push((Type::PTR, self.in_memory("byval", AttrSet::EMPTY, ty, 8)))
                }
            }
            passings.push(passing);
            if fixed.is_none_or(|fixed| index < fixed) {
                declared = lowered.len();
            }
        }
        let (types, param_attrs): (Vec<Type>, _) = lowered.into_iter().unzip();
        let ty = self.pool.function_type(
            self.result_type(&result),
            &types[..declared],
            fixed.is_some(),
        );
        let result_attrs = self.scalar_attrs(result_type, false);
        Convention {
            result,
            params: passings,
            signature: SignatureData {
                result_attrs,
                param_attrs,
                ..SignatureData::plain(ty)
            },
        }
    }

    pub(super) fn result_type(&self, result: &Passing) -> Type {
        match result {
            Passing::Direct(ty) => *ty,
            Passing::Words(words) if let [(_, only)] = words[..] => only,
            Passing::Words(words) if let [(_, first), (_, second)] = words[..] => {
                self.pool.struct_type(&[first, second])
            }
            _ => Type::VOID,
        }
    }

    fn scalar_attrs(&self, ty: Ty, is_param: bool) -> AttrSet {
        let narrow = self.types.integer(ty).filter(|integer| integer.bytes < 4);
        let words = [
            (is_param && ty.is(RESTRICT)).then_some("noalias"),
            is_param.then_some("noundef"),
            narrow.map(|integer| {
                if integer.is_signed {
                    "signext"
                } else {
                    "zeroext"
                }
            }),
        ];
        self.attr_set(&words.into_iter().flatten().collect::<Vec<_>>())
    }

    fn in_memory(&mut self, key: &str, set: AttrSet, ty: Ty, least_align: u64) -> AttrSet {
        let set = self
            .pool
            .with_attr(set, key, AttrValue::Type(self.memory_type(ty)));
        self.pool.with_attr(
            set,
            "align",
            AttrValue::Number(self.types.align(ty).max(least_align)),
        )
    }

    pub(super) fn load_words(&mut self, words: &[(u64, Type)], from: Place) -> Vec<Value> {
        let load = |&(offset, ty): &(u64, Type)| {
            let address = self.byte_address(from.address, offset);
            self.load("", ty, address, from.align.at_offset(offset))
        };
        words.iter().map(load).collect()
    }

    pub(super) fn store_words(
        &mut self,
        words: &[(u64, Type)],
        values: impl IntoIterator<Item = Value>,
        to: Place,
    ) {
        for (&(offset, _), value) in words.iter().zip(values) {
            let address = self.byte_address(to.address, offset);
            self.store(value, address, to.align.at_offset(offset));
        }
    }
}
