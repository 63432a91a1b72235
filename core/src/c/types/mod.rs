//! C's types, as x86-64 Linux has them. Equal types have equal handles.

mod layout;
mod rules;
mod spell;

use std::cell::RefCell;
use std::rc::Rc;

use indexmap::IndexSet;
use rustc_hash::{FxBuildHasher, FxHashSet};

pub use self::layout::{Bits, Field, Member, Record};
use super::tree::ObjectId;
use crate::ir::FloatKind;

/// Offsets in bits still fit in 64.
pub const LARGEST_OBJECT: u64 = 1 << 60;

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Ty {
    index: u32,
    /// Those of an array are on its elements.
    pub qualifiers: u8,
    /// What `aligned` on a typedef asks for, in bytes. 0 if nothing does.
    pub forced_align: u16,
    /// It was named by a typedef that is `may_alias`.
    pub may_alias: bool,
}

pub const CONST: u8 = 1;
pub const VOLATILE: u8 = 2;
pub const RESTRICT: u8 = 4;

#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub enum Shape {
    Void,
    Integer(Integer),
    Float(FloatKind),
    Pointer(Ty),
    Array(Ty, Length),
    Function(Rc<Prototype>),
    /// A struct or union, by its place in [`Types::records`].
    Record(usize),
    /// By its place in [`Types::enums`].
    Enum(usize),
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Integer {
    pub name: &'static str,
    pub bytes: u8,
    /// Of two operands, the one of lower rank is converted.
    pub rank: u8,
    pub is_signed: bool,
}

impl Integer {
    /// The bits of a value. `_Bool` has one, though it fills a byte.
    pub fn width(self) -> u32 {
        if self.rank == 0 {
            1
        } else {
            u32::from(self.bytes) * 8
        }
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Length {
    Fixed(u64),
    Unknown,
    /// Held at run time by this hidden variable.
    Variable(ObjectId),
}

#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct Prototype {
    pub result: Ty,
    pub params: Vec<Ty>,
    pub is_variadic: bool,
    /// `f()`, or a K&R definition: calls are not checked against `params`.
    pub is_old_style: bool,
}

pub struct Enum {
    pub tag: String,
    /// The integer type that holds it.
    pub base: Ty,
    pub is_complete: bool,
    /// What `aligned` asks for, or 0.
    pub forced_align: u64,
    pub may_alias: bool,
}

const fn integer(name: &'static str, bytes: u8, rank: u8, is_signed: bool) -> Shape {
    Shape::Integer(Integer {
        name,
        bytes,
        rank,
        is_signed,
    })
}

macro_rules! basic_types {
    ($($index:literal $name:ident = $shape:expr,)*) => {
        impl Ty {
            $(pub const $name: Self = Self::at($index);)*
        }

        fn basic_shapes() -> Vec<Shape> {
            vec![$($shape),*]
        }
    };
}

basic_types! {
    0 VOID = Shape::Void,
    1 BOOL = integer("_Bool", 1, 0, false),
    2 CHAR = integer("char", 1, 1, true),
    3 SCHAR = integer("signed char", 1, 1, true),
    4 UCHAR = integer("unsigned char", 1, 1, false),
    5 SHORT = integer("short", 2, 2, true),
    6 USHORT = integer("unsigned short", 2, 2, false),
    7 INT = integer("int", 4, 3, true),
    8 UINT = integer("unsigned int", 4, 3, false),
    9 LONG = integer("long", 8, 4, true),
    10 ULONG = integer("unsigned long", 8, 4, false),
    11 LONG_LONG = integer("long long", 8, 5, true),
    12 ULONG_LONG = integer("unsigned long long", 8, 5, false),
    13 INT128 = integer("__int128", 16, 6, true),
    14 UINT128 = integer("unsigned __int128", 16, 6, false),
    15 FLOAT = Shape::Float(FloatKind::Float),
    16 DOUBLE = Shape::Float(FloatKind::Double),
    17 LONG_DOUBLE = Shape::Float(FloatKind::X86Fp80),
    18 VOID_POINTER = Shape::Pointer(Ty::VOID),
}

impl Ty {
    const fn at(index: u32) -> Self {
        Self {
            index,
            qualifiers: 0,
            forced_align: 0,
            may_alias: false,
        }
    }

    /// Without qualifiers.
    pub fn plain(self) -> Self {
        Self::at(self.index)
    }

    pub fn is(self, qualifier: u8) -> bool {
        self.qualifiers & qualifier != 0
    }

    pub fn is_void(self) -> bool {
        self.plain() == Self::VOID
    }

    /// The first integer type of this size.
    pub fn integer_of(bytes: u64, is_signed: bool) -> Self {
        let signed = match bytes {
            1 => Self::SCHAR,
            2 => Self::SHORT,
            4 => Self::INT,
            8 => Self::LONG,
            _ => Self::INT128,
        };
        Self::at(signed.index + u32::from(!is_signed))
    }
}

pub struct Types {
    shapes: IndexSet<Shape, FxBuildHasher>,
    /// How deeply each shape nests. All code that walks a type recurses.
    depths: Vec<u32>,
    /// The function types that were found compatible. Typedefs can name one pair very many times.
    agreeing: RefCell<FxHashSet<(u32, u32)>>,
    pub records: Vec<Record>,
    pub enums: Vec<Enum>,
}

impl Default for Types {
    fn default() -> Self {
        let shapes: IndexSet<_, _> = basic_shapes().into_iter().collect();
        Self {
            depths: vec![0; shapes.len()],
            shapes,
            agreeing: RefCell::default(),
            records: Vec::new(),
            enums: Vec::new(),
        }
    }
}

impl Types {
    pub fn make(&mut self, shape: Shape) -> Ty {
        let inner_depth = match &shape {
            Shape::Pointer(inner) => self.depths[inner.index as usize],
            Shape::Array(inner, _) => self.depth(*inner),
            Shape::Function(prototype) => {
                let parts = prototype.params.iter().chain([&prototype.result]);
                parts
                    .map(|part| self.depths[part.index as usize])
                    .max()
                    .unwrap_or(0)
            }
            _ => 0,
        };
        let (index, is_new) = self.shapes.insert_full(shape);
        if is_new {
            self.depths.push(inner_depth + 1);
        }
        Ty::at(index as u32)
    }

    pub fn depth(&self, ty: Ty) -> u32 {
        self.record(ty)
            .map_or(self.depths[ty.index as usize], |record| record.depth)
    }

    pub fn shape(&self, ty: Ty) -> &Shape {
        &self.shapes[ty.index as usize]
    }

    pub fn pointer_to(&mut self, ty: Ty) -> Ty {
        self.make(Shape::Pointer(ty))
    }

    pub fn array_of(&mut self, element: Ty, length: u64) -> Ty {
        self.make(Shape::Array(element, Length::Fixed(length)))
    }

    pub fn qualified(&mut self, ty: Ty, qualifiers: u8) -> Ty {
        match *self.shape(ty) {
            _ if qualifiers == 0 => ty,
            Shape::Array(element, length) => {
                let element = self.qualified(element, qualifiers);
                Ty {
                    forced_align: ty.forced_align,
                    may_alias: ty.may_alias,
                    ..self.make(Shape::Array(element, length))
                }
            }
            Shape::Function(_) => ty,
            _ => Ty {
                qualifiers: ty.qualifiers | qualifiers,
                ..ty
            },
        }
    }

    /// An enum counts as the integer type that holds it.
    pub fn integer(&self, ty: Ty) -> Option<Integer> {
        match *self.shape(ty) {
            Shape::Integer(integer) => Some(integer),
            Shape::Enum(index) => self.integer(self.enums[index].base),
            _ => None,
        }
    }

    pub fn float(&self, ty: Ty) -> Option<FloatKind> {
        match *self.shape(ty) {
            Shape::Float(kind) => Some(kind),
            _ => None,
        }
    }

    pub fn pointee(&self, ty: Ty) -> Option<Ty> {
        match *self.shape(ty) {
            Shape::Pointer(pointee) => Some(pointee),
            _ => None,
        }
    }

    pub fn array(&self, ty: Ty) -> Option<(Ty, Length)> {
        match *self.shape(ty) {
            Shape::Array(element, length) => Some((element, length)),
            _ => None,
        }
    }

    pub fn function(&self, ty: Ty) -> Option<&Rc<Prototype>> {
        match self.shape(ty) {
            Shape::Function(prototype) => Some(prototype),
            _ => None,
        }
    }

    pub fn record(&self, ty: Ty) -> Option<&Record> {
        match *self.shape(ty) {
            Shape::Record(index) => Some(&self.records[index]),
            _ => None,
        }
    }

    /// The members of a struct or union. Any other type has none.
    pub fn members(&self, ty: Ty) -> &[Member] {
        self.record(ty).map_or(&[], |record| &record.members)
    }

    /// What is left of a type when no array is.
    pub fn innermost_element(&self, ty: Ty) -> Ty {
        self.array(ty)
            .map_or(ty, |(element, _)| self.innermost_element(element))
    }

    pub fn is_integer(&self, ty: Ty) -> bool {
        self.integer(ty).is_some()
    }

    pub fn is_signed(&self, ty: Ty) -> bool {
        self.integer(ty).is_some_and(|integer| integer.is_signed)
    }

    pub fn is_arithmetic(&self, ty: Ty) -> bool {
        self.is_integer(ty) || self.float(ty).is_some()
    }

    pub fn is_pointer(&self, ty: Ty) -> bool {
        self.pointee(ty).is_some()
    }

    pub fn is_scalar(&self, ty: Ty) -> bool {
        self.is_arithmetic(ty) || self.is_pointer(ty)
    }

    pub fn is_aggregate(&self, ty: Ty) -> bool {
        matches!(self.shape(ty), Shape::Array(..) | Shape::Record(_))
    }

    /// Whether it is an array whose size is known only at run time.
    pub fn has_variable_size(&self, ty: Ty) -> bool {
        self.array(ty).is_some_and(|(element, length)| {
            matches!(length, Length::Variable(_)) || self.has_variable_size(element)
        })
    }

    /// Whether it is such an array, or leads to one through pointers, elements and results.
    pub fn is_variably_modified(&self, ty: Ty) -> bool {
        match self.shape(ty) {
            Shape::Array(_, Length::Variable(_)) => true,
            Shape::Array(inner, _) | Shape::Pointer(inner) => self.is_variably_modified(*inner),
            Shape::Function(prototype) => self.is_variably_modified(prototype.result),
            _ => false,
        }
    }

    /// Whether it is `volatile`, or any part of it is.
    pub fn holds_volatile(&self, ty: Ty) -> bool {
        let element = self.innermost_element(ty);
        element.is(VOLATILE)
            || self
                .record(element)
                .is_some_and(|record| record.holds_volatile)
    }

    /// Whether an attribute lets it reach objects of any type, as `char` may.
    pub fn may_alias(&self, ty: Ty) -> bool {
        match *self.shape(ty) {
            _ if ty.may_alias => true,
            Shape::Record(index) => self.records[index].may_alias,
            Shape::Enum(index) => self.enums[index].may_alias,
            _ => false,
        }
    }

    /// Whether an object of this type keeps its first value for good.
    pub fn is_unchanging(&self, ty: Ty) -> bool {
        self.innermost_element(ty).is(CONST) && !self.holds_volatile(ty)
    }

    /// Whether an object can have this type.
    pub fn is_complete(&self, ty: Ty) -> bool {
        self.size(ty).is_some() || self.has_variable_size(ty)
    }

    /// In bytes, if the type is complete and its size is a constant.
    pub fn size(&self, ty: Ty) -> Option<u64> {
        match *self.shape(ty) {
            Shape::Void | Shape::Function(_) => None,
            Shape::Integer(integer) => Some(integer.bytes.into()),
            Shape::Float(kind) => Some(u64::from(kind.bits() / 8).next_power_of_two()),
            Shape::Pointer(_) => Some(8),
            Shape::Array(element, Length::Fixed(length)) => {
                Some(self.size(element)?.saturating_mul(length))
            }
            Shape::Array(..) => None,
            Shape::Record(index) => self.records[index].size,
            Shape::Enum(index) => self.size(self.enums[index].base),
        }
    }

    /// How far a pointer to this type steps. As in GNU C, `void *` steps by bytes.
    pub fn stride(&self, ty: Ty) -> Option<u64> {
        match self.shape(ty) {
            Shape::Void | Shape::Function(_) => Some(1),
            _ => self.size(ty),
        }
    }

    pub fn align(&self, ty: Ty) -> u64 {
        match *self.shape(ty) {
            _ if ty.forced_align != 0 => ty.forced_align.into(),
            Shape::Array(element, _) => self.align(element),
            Shape::Record(index) => self.records[index].align,
            Shape::Enum(index) if let forced @ 1.. = self.enums[index].forced_align => forced,
            _ => self.size(ty).unwrap_or(1),
        }
    }
}
