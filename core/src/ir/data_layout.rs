//! Sizes, alignments and field offsets, as the module's `target datalayout` gives them.

use std::rc::Rc;

use super::{Pool, Type, TypeKind};

/// An alignment: a power of two, in bytes.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Align {
    log2: u8,
}

impl Align {
    pub const BYTE: Self = Self { log2: 0 };

    pub fn new(bytes: u64) -> Option<Self> {
        (bytes.is_power_of_two() && bytes <= 1 << 32).then(|| Self::at_least(bytes))
    }

    fn at_least(bytes: u64) -> Self {
        Self {
            log2: bytes.clamp(1, 1 << 32).next_power_of_two().ilog2() as u8,
        }
    }

    pub fn bytes(self) -> u64 {
        1 << self.log2
    }

    /// What is known of an address `offset` bytes past one that has this alignment.
    pub fn at_offset(self, offset: u64) -> Self {
        Self {
            log2: u32::from(self.log2).min(offset.trailing_zeros()) as u8,
        }
    }

    pub fn round_up(self, size: u64) -> u64 {
        size.checked_next_multiple_of(self.bytes())
            .unwrap_or(u64::MAX)
    }
}

/// The alignments of the scalars or vectors of one width.
#[derive(Clone, Copy, Debug)]
struct Rule {
    /// `i`, `f` or `v`, as in the layout string.
    class: char,
    bits: u64,
    required: Align,
    preferred: Align,
}

/// The pointers of one address space.
#[derive(Clone, Copy, Debug)]
pub struct PointerLayout {
    pub bits: u32,
    index_bits: u32,
    align: Align,
}

/// The address space in which each kind of thing is made.
#[derive(Clone, Copy, Debug, Default)]
pub struct Spaces {
    pub stack: u32,
    pub variables: u32,
    pub code: u32,
}

#[derive(Clone, Debug)]
pub struct DataLayout {
    pub big_endian: bool,
    pub spaces: Spaces,
    /// This and the next two hold in address space 0, and in any that `other_pointers` lacks.
    pub pointer_bits: u32,
    /// How wide the arithmetic of a `getelementptr` is.
    pub index_bits: u32,
    pointer_align: Align,
    other_pointers: Vec<(u32, PointerLayout)>,
    /// A later rule overrides an earlier one.
    rules: Vec<Rule>,
}

/// What LLVM assumes where a module says nothing.
const DEFAULTS: &str =
    "i1:8-i8:8-i16:16-i32:32-i64:32:64-f16:16-f32:32-f64:64-f128:128-v64:64-v128:128";

impl Default for DataLayout {
    fn default() -> Self {
        Self::parse("").expect("the defaults are well formed")
    }
}

impl DataLayout {
    /// Reads a layout string. The error is the part that is malformed.
    pub fn parse(text: &str) -> Result<Self, &str> {
        let mut layout = Self {
            big_endian: false,
            spaces: Spaces::default(),
            pointer_bits: 64,
            index_bits: 64,
            pointer_align: Align::at_least(8),
            other_pointers: Vec::new(),
            rules: Vec::new(),
        };
        for part in DEFAULTS
            .split('-')
            .chain(text.split('-'))
            .filter(|part| !part.is_empty())
        {
            layout.read_part(part).ok_or(part)?;
        }
        Ok(layout)
    }

    fn read_part(&mut self, part: &str) -> Option<()> {
        let class = part.chars().next()?;
        let fields: Vec<&str> = part[class.len_utf8()..].split(':').collect();
        let number = |index: usize| {
            fields
                .get(index)?
                .parse::<u32>()
                .ok()
                .filter(|&bits| bits > 0)
        };
        let align = |index: usize| Align::new(u64::from(number(index)?) / 8);
        match class {
            'e' | 'E' => self.big_endian = class == 'E',
            'p' => {
                let bits = number(1)?;
                let pointer = PointerLayout {
                    bits,
                    index_bits: number(4).unwrap_or(bits),
                    align: align(2)?,
                };
                // Letters before the number say what the pointers may be converted to.
                match fields[0].trim_start_matches(char::is_alphabetic) {
                    "" | "0" => {
                        (self.pointer_bits, self.index_bits, self.pointer_align) =
                            (bits, pointer.index_bits, pointer.align)
                    }
                    space => self
                        .other_pointers
                        .extend(space.parse().map(|space| (space, pointer))),
                }
            }
            'A' => self.spaces.stack = fields[0].parse().ok()?,
            'G' => self.spaces.variables = fields[0].parse().ok()?,
            'P' => self.spaces.code = fields[0].parse().ok()?,
            'i' | 'f' | 'v' => {
                let required = align(1)?;
                let preferred = align(2).unwrap_or(required);
                self.rules.push(Rule {
                    class,
                    bits: number(0)?.into(),
                    required,
                    preferred,
                });
            }
            'a' | 'm' | 'n' | 's' | 'F' | 'S' => {}
            _ => return None,
        }
        Some(())
    }

    pub fn pointer_in(&self, space: u32) -> PointerLayout {
        let own = self
            .other_pointers
            .iter()
            .rfind(|&&(listed, _)| listed == space);
        let usual = PointerLayout {
            bits: self.pointer_bits,
            index_bits: self.index_bits,
            align: self.pointer_align,
        };
        own.map_or(usual, |&(_, pointer)| pointer)
    }

    fn rule(&self, class: char, bits: u64) -> Option<&Rule> {
        self.rules
            .iter()
            .rfind(|rule| rule.class == class && rule.bits == bits)
    }

    /// An integer with no rule of its own follows the next wider one, or else the widest.
    fn integer_rule(&self, bits: u64) -> Option<&Rule> {
        let widths = || {
            self.rules
                .iter()
                .filter(|rule| rule.class == 'i')
                .map(|rule| rule.bits)
        };
        let nearest = widths()
            .filter(|&width| width >= bits)
            .min()
            .or_else(|| widths().max())?;
        self.rule('i', nearest)
    }
}

#[derive(Debug)]
pub struct StructLayout {
    pub offsets: Vec<u64>,
    pub size: u64,
    pub align: Align,
    /// No field is opaque.
    is_sized: bool,
}

/// Sizes saturate at `u64::MAX`. A type with no size, such as `void`, has size 0.
impl Pool {
    pub fn layout(&self) -> &DataLayout {
        &self.layout
    }

    /// The type of the address of a new stack slot.
    pub fn slot_pointer(&self) -> Type {
        self.ty(TypeKind::Pointer(self.layout.spaces.stack))
    }

    /// Whether this is a pointer whose offsets wrap as those of address space 0 do.
    pub fn has_usual_offsets(&self, ty: Type) -> bool {
        let usual = self.layout.index_bits;
        matches!(*self.kind(ty), TypeKind::Pointer(space) if self.layout.pointer_in(space).index_bits == usual)
    }

    /// Whether a value of this type can be in memory.
    pub fn is_sized(&self, ty: Type) -> bool {
        match self.shape(ty) {
            TypeKind::Int(_) | TypeKind::Float(_) | TypeKind::Pointer(_) => true,
            TypeKind::Vector { .. } | TypeKind::Foreign(_) => true,
            TypeKind::Array { element, .. } => self.is_sized(*element),
            TypeKind::Struct { .. } => self.struct_layout(ty).is_sized,
            _ => false,
        }
    }

    /// The bits that a value has: 1 for `i1`.
    pub fn bit_size(&self, ty: Type) -> u64 {
        match *self.shape(ty) {
            TypeKind::Int(bits) => bits.into(),
            TypeKind::Float(kind) => kind.bits().into(),
            TypeKind::Pointer(space) => self.layout.pointer_in(space).bits.into(),
            TypeKind::Vector { element, lanes, .. } => {
                self.bit_size(element).saturating_mul(lanes.into())
            }
            _ => self.store_size(ty).saturating_mul(8),
        }
    }

    /// The bytes that a store writes: 3 for `i24`.
    pub fn store_size(&self, ty: Type) -> u64 {
        match *self.shape(ty) {
            TypeKind::Int(_)
            | TypeKind::Float(_)
            | TypeKind::Pointer(_)
            | TypeKind::Vector { .. } => self.bit_size(ty).div_ceil(8),
            TypeKind::Array { element, length } => self.alloc_size(element).saturating_mul(length),
            TypeKind::Struct { .. } => self.struct_layout(ty).size,
            _ => 0,
        }
    }

    /// The distance between two elements of an array: 4 for `i24`.
    pub fn alloc_size(&self, ty: Type) -> u64 {
        self.abi_align(ty).round_up(self.store_size(ty))
    }

    pub fn abi_align(&self, ty: Type) -> Align {
        self.alignment(ty, |rule| rule.required)
    }

    /// What an `alloca` gets if it names no alignment.
    pub fn preferred_align(&self, ty: Type) -> Align {
        match self.shape(ty) {
            TypeKind::Struct { .. } => self.abi_align(ty).max(Align::at_least(8)),
            TypeKind::Array { element, .. } => self.preferred_align(*element),
            _ => self.alignment(ty, |rule| rule.preferred),
        }
    }

    fn alignment(&self, ty: Type, choose: fn(&Rule) -> Align) -> Align {
        let rule = match *self.shape(ty) {
            TypeKind::Int(bits) => self.layout.integer_rule(bits.into()),
            TypeKind::Float(kind) => self.layout.rule('f', kind.bits().into()),
            TypeKind::Vector { .. } => self.layout.rule('v', self.bit_size(ty)),
            TypeKind::Pointer(space) => return self.layout.pointer_in(space).align,
            TypeKind::Array { element, .. } => return self.alignment(element, choose),
            TypeKind::Struct { .. } => return self.struct_layout(ty).align,
            _ => None,
        };
        rule.map_or_else(|| Align::at_least(self.store_size(ty)), choose)
    }

    /// Where a struct's fields lie. Any other type has no fields.
    pub fn struct_layout(&self, ty: Type) -> Rc<StructLayout> {
        if let Some(known) = self.struct_layouts.borrow().get(&ty) {
            return known.clone();
        }
        let mut layout = StructLayout {
            offsets: Vec::new(),
            size: 0,
            align: Align::BYTE,
            is_sized: true,
        };
        if let TypeKind::Struct { fields, packed } = self.shape(ty) {
            for &field in fields {
                let align = if *packed {
                    Align::BYTE
                } else {
                    self.abi_align(field)
                };
                let offset = align.round_up(layout.size);
                layout.offsets.push(offset);
                layout.size = offset.saturating_add(self.alloc_size(field));
                layout.align = layout.align.max(align);
                layout.is_sized &= self.is_sized(field);
            }
            layout.size = layout.align.round_up(layout.size);
        }
        let layout = Rc::new(layout);
        self.struct_layouts.borrow_mut().insert(ty, layout.clone());
        layout
    }

    /// The offset of a struct's field or of an array's element, wrapping as addresses do.
    pub fn element_offset(&self, ty: Type, index: u64) -> Option<u64> {
        match *self.shape(ty) {
            TypeKind::Struct { .. } => self
                .struct_layout(ty)
                .offsets
                .get(usize::try_from(index).ok()?)
                .copied(),
            TypeKind::Array { element, .. } | TypeKind::Vector { element, .. } => {
                Some(self.alloc_size(element).wrapping_mul(index))
            }
            _ => None,
        }
    }
}
