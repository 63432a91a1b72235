//! From C's types to IR's.
//!
//! A struct becomes a named struct with its members at the same offsets, padded where IR would not
//! pad by itself. Bit-fields that share bytes become one element, and a union keeps one member.

use super::*;

pub struct LoweredRecord {
    pub ty: Type,
    /// Each with its offset. Padding is among them.
    pub elements: Vec<(u64, Type)>,
}

impl LoweredRecord {
    /// The element of this type at this offset, or else the last that begins at or before it.
    pub fn element_at(&self, offset: u64, ty: Type) -> usize {
        let end = self.elements.partition_point(|&(start, _)| start <= offset);
        let mut at_offset = (0..end)
            .rev()
            .take_while(|&index| self.elements[index].0 == offset);
        at_offset
            .find(|&index| self.elements[index].1 == ty)
            .unwrap_or(end.saturating_sub(1))
    }
}

impl Lowering<'_, '_> {
    /// The type of a value in a register. It differs from that in memory only for `_Bool`.
    pub(super) fn value_type(&mut self, ty: Ty) -> Type {
        match ty.plain() {
            Ty::VOID => Type::VOID,
            Ty::BOOL => Type::I1,
            _ => self.memory_type(ty),
        }
    }

    /// An array of variable length counts as its element.
    pub(super) fn memory_type(&mut self, ty: Ty) -> Type {
        match *self.types.shape(ty) {
            Shape::Void | Shape::Function(_) => Type::I8,
            Shape::Integer(_) | Shape::Enum(_) => self.pool.int_type(self.size(ty) as u32 * 8),
            Shape::Float(kind) => self.pool.ty(TypeKind::Float(kind)),
            Shape::Pointer(_) => Type::PTR,
            Shape::Array(element, _) if self.types.has_variable_size(ty) => {
                self.memory_type(element)
            }
            Shape::Array(element, Length::Fixed(length)) => {
                self.pool.array_type(self.memory_type(element), length)
            }
            Shape::Array(element, _) => self.pool.array_type(self.memory_type(element), 0),
            Shape::Record(_) => self.record(ty).ty,
        }
    }

    pub(super) fn bytes_type(&self, length: u64) -> Type {
        self.pool.array_type(Type::I8, length)
    }

    pub(super) fn record(&mut self, ty: Ty) -> Rc<LoweredRecord> {
        if let Some(known) = self.records.get(&ty.plain()) {
            return known.clone();
        }
        let (filled, size) = (self.filled_elements(ty), self.size(ty));
        let fits = |&(offset, element): &(u64, Type)| {
            let align = self.pool.abi_align(element).bytes();
            offset % align == 0 && size.is_multiple_of(align)
        };
        let packed = !filled.iter().all(fits);
        let elements = self.padded(filled, size, packed);
        let fields = elements.iter().map(|&(_, element)| element).collect();
        let named = self.new_struct_name(ty);
        self.pool
            .define_struct(named, self.pool.ty(TypeKind::Struct { fields, packed }));
        self.named_types.push(named);
        self.describe(ty, named);
        let lowered = Rc::new(LoweredRecord {
            ty: named,
            elements,
        });
        self.records.insert(ty.plain(), lowered.clone());
        lowered
    }

    fn filled_elements(&mut self, ty: Ty) -> Vec<(u64, Type)> {
        let is_union = self.types.record(ty).is_some_and(|record| record.is_union);
        let mut elements: Vec<(u64, Type)> = Vec::new();
        for member in self.types.members(ty) {
            let Some(bits) = member.bits else {
                elements.push((member.offset, self.memory_type(member.ty)));
                continue;
            };
            let overlaps = |&mut (start, last): &mut (u64, Type)| {
                !is_union && start + self.pool.alloc_size(last) > member.offset
            };
            let start = elements
                .pop_if(overlaps)
                .map_or(member.offset, |(start, _)| start);
            elements.push(match member.offset + u64::from(bits.bytes) - start {
                bytes @ (1 | 2 | 4 | 8) if start.is_multiple_of(bytes) => {
                    (start, self.pool.int_type(bytes as u32 * 8))
                }
                bytes => (start, self.bytes_type(bytes)),
            });
        }
        if is_union {
            let weight =
                |&(_, ty): &(u64, Type)| (self.pool.abi_align(ty), self.pool.alloc_size(ty));
            return elements
                .into_iter()
                .rev()
                .max_by_key(weight)
                .into_iter()
                .collect();
        }
        elements
    }

    fn padded(&self, filled: Vec<(u64, Type)>, size: u64, packed: bool) -> Vec<(u64, Type)> {
        let (mut elements, mut end, mut largest_align) = (Vec::new(), 0, Align::BYTE);
        for (offset, element) in filled {
            let align = if packed {
                Align::BYTE
            } else {
                self.pool.abi_align(element)
            };
            if align.round_up(end) < offset {
                elements.push((end, self.bytes_type(offset - end)));
            }
            elements.push((offset, element));
            end = offset + self.pool.alloc_size(element);
            largest_align = largest_align.max(align);
        }
        if largest_align.round_up(end) < size {
            elements.push((end, self.bytes_type(size - end)));
        }
        elements
    }

    fn new_struct_name(&self, ty: Ty) -> Type {
        let record = self.types.record(ty).expect("the type is a record");
        let tag = if record.tag.is_empty() {
            "anon"
        } else {
            &record.tag
        };
        let named = |suffix: &str| {
            let text = format!("{}.{}{suffix}", record.keyword(), escaped(tag));
            self.pool.name(&text)
        };
        self.pool
            .new_struct(match self.pool.has_struct_named(named("")) {
                false => named(""),
                true => named(&format!(".{}", self.named_types.len())),
            })
    }

    fn describe(&self, ty: Ty, named: Type) {
        let members = self.types.named_members(ty).into_iter();
        let fields = members.map(|(member, offset)| SourceField {
            name: member.name.clone(),
            type_name: self.types.spell(member.ty),
            offset,
        });
        self.pool.describe_struct(
            named,
            SourceStruct {
                name: self.types.spell(ty.plain()),
                fields: fields.collect(),
            },
        );
    }
}
