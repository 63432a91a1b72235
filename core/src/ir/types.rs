//! Types. Pointers are opaque: `i32*` reads as `ptr`.

use std::fmt;

use strum::{EnumString, IntoStaticStr};

use super::{Name, Pool, Symbol, Type};

#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub enum TypeKind {
    Void,
    Label,
    Metadata,
    Token,
    Int(u32),
    Float(FloatKind),
    /// With its address space.
    Pointer(u32),
    Array {
        element: Type,
        length: u64,
    },
    Vector {
        element: Type,
        lanes: u32,
        scalable: bool,
    },
    Struct {
        fields: Box<[Type]>,
        packed: bool,
    },
    /// A struct that has a name. [`Pool::shape`] looks through it, unless it is opaque.
    /// The number tells it from structs that had its name in attempts that were rolled back.
    Named(Name, u32),
    Function {
        result: Type,
        params: Box<[Type]>,
        variadic: bool,
    },
    /// A type of some target that nothing here looks into, as it was written: `x86_amx`.
    Foreign(Symbol),
}

impl TypeKind {
    /// The types that it is built from. A named struct has none here.
    pub fn parts(&self) -> impl Iterator<Item = Type> {
        let (one, many): (_, &[Type]) = match self {
            Self::Array { element, .. } | Self::Vector { element, .. } => (Some(*element), &[]),
            Self::Struct { fields, .. } => (None, fields),
            Self::Function { result, params, .. } => (Some(*result), params),
            _ => (None, &[]),
        };
        one.into_iter().chain(many.iter().copied())
    }

    /// The same with other parts, if `map` gives one for each.
    pub(super) fn try_map(mut self, mut map: impl FnMut(Type) -> Option<Type>) -> Option<Self> {
        let (one, many): (_, &mut [Type]) = match &mut self {
            Self::Array { element, .. } | Self::Vector { element, .. } => (Some(element), &mut []),
            Self::Struct { fields, .. } => (None, fields),
            Self::Function { result, params, .. } => (Some(result), params),
            _ => (None, &mut []),
        };
        for part in one.into_iter().chain(many) {
            *part = map(*part)?;
        }
        Some(self)
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, EnumString, IntoStaticStr)]
#[strum(serialize_all = "lowercase")]
pub enum FloatKind {
    Half,
    BFloat,
    Float,
    Double,
    #[strum(serialize = "x86_fp80")]
    X86Fp80,
    Fp128,
    #[strum(serialize = "ppc_fp128")]
    PpcFp128,
}

impl FloatKind {
    pub fn bits(self) -> u32 {
        match self {
            Self::Half | Self::BFloat => 16,
            Self::Float => 32,
            Self::Double => 64,
            Self::X86Fp80 => 80,
            Self::Fp128 | Self::PpcFp128 => 128,
        }
    }
}

macro_rules! common_types {
    ($($number:literal $name:ident = $kind:expr,)*) => {
        impl Type {
            $(pub const $name: Self = Self($number);)*
        }

        impl Pool {
            pub(super) fn intern_common_types(&self) {
                $(assert_eq!(self.ty($kind), Type::$name);)*
            }
        }
    };
}

common_types! {
    0 VOID = TypeKind::Void,
    1 LABEL = TypeKind::Label,
    2 METADATA = TypeKind::Metadata,
    3 TOKEN = TypeKind::Token,
    4 I1 = TypeKind::Int(1),
    5 I8 = TypeKind::Int(8),
    6 I16 = TypeKind::Int(16),
    7 I32 = TypeKind::Int(32),
    8 I64 = TypeKind::Int(64),
    9 FLOAT = TypeKind::Float(FloatKind::Float),
    10 DOUBLE = TypeKind::Float(FloatKind::Double),
    11 PTR = TypeKind::Pointer(0),
}

/// The parts of a function type.
#[derive(Clone, Copy)]
pub struct FunctionType<'a> {
    pub result: Type,
    pub params: &'a [Type],
    pub variadic: bool,
}

impl Pool {
    pub fn ty(&self, kind: TypeKind) -> Type {
        self.types.intern(kind)
    }

    pub fn int_type(&self, bits: u32) -> Type {
        self.ty(TypeKind::Int(bits))
    }

    pub fn array_type(&self, element: Type, length: u64) -> Type {
        self.ty(TypeKind::Array { element, length })
    }

    pub fn vector_type(&self, element: Type, lanes: u32) -> Type {
        self.ty(TypeKind::Vector {
            element,
            lanes,
            scalable: false,
        })
    }

    pub fn struct_type(&self, fields: &[Type]) -> Type {
        self.ty(TypeKind::Struct {
            fields: fields.into(),
            packed: false,
        })
    }

    pub fn function_type(&self, result: Type, params: &[Type], variadic: bool) -> Type {
        self.ty(TypeKind::Function {
            result,
            params: params.into(),
            variadic,
        })
    }

    /// An opaque struct that differs from every type so far. The caller lists it in the preamble.
    pub fn new_struct(&self, name: Name) -> Type {
        let mut counts = self.struct_counts.borrow_mut();
        let count = counts.entry(name).or_default();
        *count += 1;
        self.ty(TypeKind::Named(name, *count))
    }

    pub fn has_struct_named(&self, name: Name) -> bool {
        self.struct_counts.borrow().contains_key(&name)
    }

    pub fn struct_name(&self, ty: Type) -> Option<Name> {
        match *self.kind(ty) {
            TypeKind::Named(name, _) => Some(name),
            _ => None,
        }
    }

    /// Whether it was a union in C. clang's IR and ours say so in its name.
    pub fn is_union(&self, ty: Type) -> bool {
        (self.struct_name(ty)).is_some_and(|it| self.name_text(it).starts_with("union."))
    }

    /// Gives a named struct its fields, once. Whoever reads the input must refuse a struct that
    /// contains itself, or that nests very deeply: sizes are computed by recursion.
    pub fn define_struct(&self, named: Type, body: Type) {
        self.struct_bodies.borrow_mut().entry(named).or_insert(body);
    }

    /// The literal struct type that a named one stands for, unless it is opaque.
    pub fn struct_body(&self, named: Type) -> Option<Type> {
        self.struct_bodies.borrow().get(&named).copied()
    }

    /// The type as it is written.
    #[inline]
    pub fn kind(&self, ty: Type) -> &TypeKind {
        self.types.get(ty)
    }

    /// The type as it is made: a named struct gives its fields.
    pub fn shape(&self, ty: Type) -> &TypeKind {
        match self.kind(ty) {
            named @ TypeKind::Named(..) => {
                self.struct_body(ty).map_or(named, |body| self.kind(body))
            }
            kind => kind,
        }
    }

    /// The width of a scalar integer type.
    pub fn int_bits(&self, ty: Type) -> Option<u32> {
        match *self.kind(ty) {
            TypeKind::Int(bits) => Some(bits),
            _ => None,
        }
    }

    pub fn float_kind(&self, ty: Type) -> Option<FloatKind> {
        match *self.kind(ty) {
            TypeKind::Float(kind) => Some(kind),
            _ => None,
        }
    }

    pub fn is_pointer(&self, ty: Type) -> bool {
        matches!(self.kind(ty), TypeKind::Pointer(_))
    }

    pub fn is_vector(&self, ty: Type) -> bool {
        matches!(self.kind(ty), TypeKind::Vector { .. })
    }

    pub fn is_aggregate(&self, ty: Type) -> bool {
        matches!(
            self.kind(ty),
            TypeKind::Array { .. } | TypeKind::Struct { .. } | TypeKind::Named(..)
        )
    }

    /// The lanes of a vector of fixed length.
    pub fn lanes(&self, ty: Type) -> Option<u32> {
        match *self.kind(ty) {
            TypeKind::Vector {
                lanes,
                scalable: false,
                ..
            } => Some(lanes),
            _ => None,
        }
    }

    /// A vector's element type, and any other type itself.
    pub fn scalar_type(&self, ty: Type) -> Type {
        match *self.kind(ty) {
            TypeKind::Vector { element, .. } => element,
            _ => ty,
        }
    }

    /// `scalar`, or a vector of it with as many lanes as `ty` has.
    pub fn with_scalar_type(&self, ty: Type, scalar: Type) -> Type {
        match *self.kind(ty) {
            TypeKind::Vector {
                lanes, scalable, ..
            } => self.ty(TypeKind::Vector {
                element: scalar,
                lanes,
                scalable,
            }),
            _ => scalar,
        }
    }

    /// How many elements a struct, an array or a vector of fixed length has.
    pub fn element_count(&self, ty: Type) -> Option<u64> {
        match self.shape(ty) {
            TypeKind::Array { length, .. } => Some(*length),
            TypeKind::Struct { fields, .. } => Some(fields.len() as u64),
            _ => self.lanes(ty).map(u64::from),
        }
    }

    /// The type of a struct's field, or of any element of an array or a vector.
    pub fn element_type(&self, ty: Type, index: u64) -> Option<Type> {
        match self.shape(ty) {
            TypeKind::Array { element, .. } | TypeKind::Vector { element, .. } => Some(*element),
            TypeKind::Struct { fields, .. } => fields.get(usize::try_from(index).ok()?).copied(),
            _ => None,
        }
    }

    /// The type that `extractvalue` reaches along `path`, if the path stays within bounds.
    pub fn type_at_path(&self, aggregate: Type, path: &[u32]) -> Option<Type> {
        path.iter().try_fold(aggregate, |ty, &index| {
            let within = self.is_aggregate(ty) && u64::from(index) < self.element_count(ty)?;
            self.element_type(ty, index.into()).filter(|_| within)
        })
    }

    pub fn as_function_type(&self, ty: Type) -> Option<FunctionType<'_>> {
        match self.kind(ty) {
            TypeKind::Function {
                result,
                params,
                variadic,
            } => Some(FunctionType {
                result: *result,
                params,
                variadic: *variadic,
            }),
            _ => None,
        }
    }
}

/// A type as IR spells it.
#[derive(Clone, Copy)]
pub struct ShownType<'a>(&'a Pool, Type);

impl Pool {
    pub fn show_type(&self, ty: Type) -> ShownType<'_> {
        ShownType(self, ty)
    }
}

impl fmt::Display for ShownType<'_> {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        let Self(pool, ty) = *self;
        let list = |types: &[Type]| {
            types
                .iter()
                .map(|&ty| pool.show_type(ty).to_string())
                .collect::<Vec<_>>()
        };
        match pool.kind(ty) {
            TypeKind::Void => out.write_str("void"),
            TypeKind::Label => out.write_str("label"),
            TypeKind::Metadata => out.write_str("metadata"),
            TypeKind::Token => out.write_str("token"),
            TypeKind::Int(bits) => write!(out, "i{bits}"),
            TypeKind::Float(kind) => out.write_str(kind.into()),
            TypeKind::Pointer(0) => out.write_str("ptr"),
            TypeKind::Pointer(space) => write!(out, "ptr addrspace({space})"),
            TypeKind::Array { element, length } => {
                write!(out, "[{length} x {}]", pool.show_type(*element))
            }
            TypeKind::Vector {
                element,
                lanes,
                scalable,
            } => {
                let scale = if *scalable { "vscale x " } else { "" };
                write!(out, "<{scale}{lanes} x {}>", pool.show_type(*element))
            }
            TypeKind::Struct { fields, packed } => {
                let (open, close) = if *packed { ("<{", "}>") } else { ("{", "}") };
                let space = if fields.is_empty() { "" } else { " " };
                write!(
                    out,
                    "{open}{space}{}{space}{close}",
                    list(fields).join(", ")
                )
            }
            TypeKind::Named(name, _) => out.write_str(&pool.spell('%', *name)),
            TypeKind::Function {
                result,
                params,
                variadic,
            } => {
                let mut params = list(params);
                params.extend(variadic.then(|| "...".to_owned()));
                write!(out, "{} ({})", pool.show_type(*result), params.join(", "))
            }
            TypeKind::Foreign(text) => out.write_str(pool.text(*text)),
        }
    }
}
