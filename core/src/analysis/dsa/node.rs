//! What a graph is made of: nodes, their fields, and cells that point into them.

use bitflags::bitflags;

use super::causes::{Causes, Origin};
use super::notes::Notes;
use super::tag_values::{Tag, TagValues};
use crate::ir::Type;

/// A node stands for any number of memory objects. Nodes are numbered in the order in which a walk
/// over the module's text makes them, so unlike an IR handle the number may decide an order.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub struct NodeId(pub(super) u32);

impl NodeId {
    pub fn index(self) -> usize {
        self.0 as usize
    }
}

/// Where a pointer points: a node, and a byte offset into it.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Cell {
    pub node: NodeId,
    pub offset: i64,
    /// It points somewhere into the array member that has this offset, and stays there however it is moved.
    pub is_in_array: bool,
}

impl Cell {
    pub fn at(node: NodeId, offset: i64) -> Self {
        Self {
            node,
            offset,
            is_in_array: false,
        }
    }

    pub fn plus(self, bytes: i64) -> Self {
        match self.is_in_array {
            true => self,
            false => Self::at(self.node, self.offset + bytes),
        }
    }

    /// Where it is once its node's offset 0 has gone to `start`.
    pub(super) fn moved_to(self, start: Self) -> Self {
        Self {
            is_in_array: self.is_in_array || start.is_in_array,
            ..start.plus(self.offset)
        }
    }
}

bitflags! {
    #[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
    pub struct NodeFlags: u32 {
        const HEAP = 1 << 0;
        const STACK = 1 << 1;
        const GLOBAL = 1 << 2;
        /// A pointer to it was made from an integer.
        const UNKNOWN = 1 << 3;
        const MODIFIED = 1 << 4;
        const READ = 1 << 5;
        const ARRAY = 1 << 6;
        /// Its fields could not be told apart, and are now one.
        const COLLAPSED = 1 << 7;
        /// Code that the analysis cannot see can reach it.
        const EXTERNAL = 1 << 8;
        /// The callers of a module without a `main` can reach it.
        const INCOMPLETE = 1 << 9;
        /// It is in the globals graph: one node for all functions, which is never cloned.
        const SHARED = 1 << 10;
        const FREED = 1 << 11;
        /// The C library allocated or owns some of its objects.
        const FOREIGN = 1 << 12;
        /// A value of pointer type points to it. Without this, it is only what some number would
        /// point to if that were a pointer in disguise.
        const POINTED_TO = 1 << 13;
        /// It is no memory, but a struct held in an SSA value.
        const REGISTER = 1 << 14;
        /// The program's own allocator cuts it into smaller objects.
        const CARVED = 1 << 15;
        /// A pointer to it is moved back by so many bytes that it may be to the start of a struct.
        const LEAPT_BACK = 1 << 16;
        /// The program looks at the bits of a pointer to it, and does not just copy them.
        const EXPOSED = 1 << 17;
        /// A number that is no copy of a pointer lies where a pointer to it may be read.
        const COMPUTED = 1 << 18;
        /// Such a number may be an address of any part of it.
        const MOVED = 1 << 19;
        /// Any of its bytes may be looked at, so all that its fields point to is exposed.
        const BYTES_READ = 1 << 20;
        /// Any of its bytes may be written as numbers, so all its fields are computed.
        const BYTES_WRITTEN = 1 << 21;
        /// A pointer that is made from a computed number may reach it, and so take it for any other such node.
        const BLURRED = 1 << 22;
        /// A pointer to it is cast to an integer.
        const AS_INTEGER = 1 << 23;
        /// One pointer to it is subtracted from another.
        const MEASURED = 1 << 24;
        /// It is in the globals graph because cloning it would cost too much.
        const UNCLONED = 1 << 25;
        /// A pointer to it is moved back over bytes, as by `p--` or `p - n`.
        const BACK_BY_BYTES = 1 << 26;
        /// The same, over wider elements.
        const BACK_BY_ELEMENTS = 1 << 27;
        /// It is called, or may be an address that is added to null. So Top-down must find out what it is.
        const WATCHED = 1 << 28;
        /// It stands for whatever its function is given, and may be any object at all. See `helpers`.
        const ANYTHING = 1 << 29;
        /// Something other than a plain store may change it, such as `memcpy`. So a tag in it may change.
        const OVERWRITTEN = 1 << 30;
    }
}

impl NodeFlags {
    pub const STORAGE: Self = Self::HEAP.union(Self::STACK).union(Self::GLOBAL);

    pub const STEPPED_BACK: Self = Self::LEAPT_BACK
        .union(Self::BACK_BY_BYTES)
        .union(Self::BACK_BY_ELEMENTS);

    pub const ESCAPED: Self = Self::EXTERNAL.union(Self::INCOMPLETE);

    /// What holds for all that a node points to, once it holds for the node.
    const INHERITED: Self = Self::ESCAPED
        .union(Self::SHARED)
        .union(Self::BLURRED)
        .union(Self::ANYTHING)
        .union(Self::UNCLONED);

    /// The two ends of a pointer's way through numbers that are not followed.
    pub(super) const DISGUISED: Self = Self::EXPOSED.union(Self::COMPUTED);

    /// What a node with these flags makes of the nodes that its fields point to.
    pub(super) fn passed_on(self) -> Self {
        let mut flags = self & Self::INHERITED;
        flags.set(Self::EXPOSED, self.contains(Self::BYTES_READ));
        flags.set(Self::COMPUTED, self.contains(Self::BYTES_WRITTEN));
        flags
    }

    /// Whether another such node may stand for the same objects.
    pub fn is_vague(self) -> bool {
        self.is_open() || self.intersects(Self::BLURRED | Self::ANYTHING)
    }

    /// Whether the node may have objects, or pointers to it, that the graph does not show.
    pub fn is_open(self) -> bool {
        self.intersects(Self::ESCAPED | Self::UNKNOWN)
    }
}

/// The size of an array member that ends its struct: C lets it run on to the object's end.
pub const ENDLESS: i64 = 1 << 60;

/// Some bytes of a node. Accesses that overlap are one field, so the fields of a node never do.
#[derive(Clone, Copy, Debug)]
pub struct Field {
    pub offset: i64,
    pub size: i64,
    /// What it is accessed as, if one access covers it all.
    pub ty: Option<Type>,
    /// Where a pointer that is stored in it points.
    pub link: Option<Cell>,
    pub flags: FieldFlags,
    pub(super) member: Option<NumberMember>,
    /// Its widest access.
    pub(super) origin: Option<Origin>,
}

bitflags! {
    #[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
    pub struct FieldFlags: u16 {
        /// Its link is also reached as bytes or numbers, and not only as a pointer.
        const LOOSE = 1 << 0;
        /// It is reached as a pointer, by an access with no TBAA tag that says so.
        const UNTAGGED_POINTER = 1 << 1;
        /// The same for its [`NumberMember`].
        const UNTAGGED_NUMBER = 1 << 2;
        /// It is a whole array member.
        const ARRAY = 1 << 3;
        /// That array ends its struct, so it may be longer than it is declared.
        const RUNS_ON = 1 << 4;
        /// That array stands for other objects too, whose own fields are lost in it.
        const COLLAPSED = 1 << 5;
        /// That array is of bytes, or of wider elements.
        const OF_BYTES = 1 << 6;
        const OF_ELEMENTS = 1 << 7;
        /// A store may change it after it has been read. Only a module with tagged unions keeps track of this.
        const REWRITTEN = 1 << 8;
    }
}

impl FieldFlags {
    /// For an access of this type, of which no more is known.
    pub(super) fn of(ty: Option<Type>) -> Self {
        match ty {
            Some(Type::PTR) => Self::UNTAGGED_POINTER,
            _ => Self::LOOSE,
        }
    }
}

/// What some bytes of a union point to, in the objects whose tag has certain values. See `variants`.
#[derive(Clone, Copy, Debug)]
pub struct Variant {
    pub offset: i64,
    pub size: i64,
    pub ty: Type,
    pub tag: Tag,
    pub values: TagValues,
    pub link: Cell,
}

impl Variant {
    pub fn end(&self) -> i64 {
        self.offset + self.size
    }
}

/// What a field holds as a member of a struct that declares a number there.
///
/// A number and a pointer may share a field although the program never mixes them. A link of its own
/// then keeps the number from looking like a pointer. See [`Field::keeps_numbers_apart`].
#[derive(Clone, Copy, Debug)]
pub(super) struct NumberMember {
    pub link: Cell,
    pub struct_size: i64,
}

impl Field {
    pub(super) fn new(offset: i64, size: i64, ty: Option<Type>, origin: Option<Origin>) -> Self {
        Self {
            offset,
            size: size.max(1),
            ty,
            link: None,
            flags: FieldFlags::empty(),
            member: None,
            origin,
        }
    }

    /// Whether its numbers and its pointers lie in different bytes. They do if only an array has
    /// folded them together, or if their TBAA tags promise it, as for two structs with a common prefix.
    pub(super) fn keeps_numbers_apart(&self, stride: i64) -> bool {
        let is_folded = self.flags.contains(FieldFlags::ARRAY)
            || self
                .member
                .is_some_and(|it| (1..it.struct_size).contains(&stride));
        let is_tagged =
            !(self.flags).intersects(FieldFlags::UNTAGGED_POINTER | FieldFlags::UNTAGGED_NUMBER);
        !self.flags.contains(FieldFlags::LOOSE) && (is_folded || is_tagged)
    }

    pub(super) fn joined(&self, new: &Self) -> Self {
        let offset = self.offset.min(new.offset);
        let size = (self.end().max(new.end()) - offset).min(ENDLESS);
        let type_if_whole = |field: &Self| field.ty.filter(|_| field.size == size);
        Self {
            offset,
            size,
            ty: type_if_whole(self).or(type_if_whole(new)),
            link: self.link.or(new.link),
            flags: self.flags | new.flags,
            member: (self.member.into_iter().chain(new.member)).min_by_key(|it| it.struct_size),
            origin: if new.size > self.size {
                new.origin
            } else {
                self.origin
            },
        }
    }

    /// Where its pointers point, and then its numbers if those are apart.
    pub fn links(&self) -> impl Iterator<Item = Cell> + use<> {
        let of_member = self.member.map(|member| member.link);
        self.link.into_iter().chain(of_member)
    }

    pub fn end(&self) -> i64 {
        self.offset + self.size
    }
}

/// A struct type that the program lays over a node.
#[derive(Clone, Copy, Debug)]
pub struct Layout {
    pub ty: Type,
    pub offset: i64,
    pub size: i64,
}

#[derive(Clone, Debug, Default)]
pub struct Node {
    pub flags: NodeFlags,
    /// Offsets that differ by a multiple of this are the same place, as in an array. 0 for none.
    pub stride: i64,
    /// In order of offset.
    pub fields: Vec<Field>,
    /// Each lies in a field that has no link of its own.
    pub variants: Vec<Variant>,
    /// The largest that was seen. It only names things: nothing is concluded from it.
    pub layout: Option<Layout>,
    /// The offset of the pointers that are exposed or computed, if any are.
    pub(super) anchor: i64,
    pub(super) notes: Notes,
    pub(super) causes: Causes,
    /// Once it is merged away, where its offset 0 went.
    pub(super) forward: Option<Cell>,
}

impl Node {
    /// The one offset that stands for all that are the same place as this.
    pub fn fold(&self, offset: i64) -> i64 {
        match self.stride {
            0 => offset,
            stride => offset.rem_euclid(stride),
        }
    }

    /// The indices of the fields that overlap the bytes from `start` up to `end`.
    pub fn overlapping(&self, start: i64, end: i64) -> std::ops::Range<usize> {
        let first = self.fields.partition_point(|field| field.end() <= start);
        let count = self.fields[first..].partition_point(|field| field.offset < end);
        first..first + count
    }

    /// The field that has the byte at this offset.
    pub fn field_at(&self, offset: i64) -> Option<&Field> {
        self.fields[self.overlapping(offset, offset + 1)].first()
    }

    pub fn links(&self) -> impl Iterator<Item = Cell> {
        let of_variants = self.variants.iter().map(|variant| variant.link);
        self.fields.iter().flat_map(Field::links).chain(of_variants)
    }
}
