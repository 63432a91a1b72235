//! What a graph is made of: nodes, their fields, and cells that point into them.

use bitflags::bitflags;

use super::notes::Notes;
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
}

impl Cell {
    pub fn plus(self, bytes: i64) -> Self {
        Self {
            offset: self.offset + bytes,
            ..self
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
        /// A pointer to it is somewhere in an array member, and stands at that array's start.
        const INDEXED_MEMBER = 1 << 15;
        /// A pointer to it is moved backwards by a constant.
        const STEPPED_BACK = 1 << 16;
    }
}

impl NodeFlags {
    pub const STORAGE: Self = Self::HEAP.union(Self::STACK).union(Self::GLOBAL);

    pub const ESCAPED: Self = Self::EXTERNAL.union(Self::INCOMPLETE);

    /// What holds for all that a node points to, once it holds for the node.
    pub(super) const INHERITED: Self = Self::ESCAPED.union(Self::SHARED);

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
}

impl Field {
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
    /// The largest that was seen. It only names things: nothing is concluded from it.
    pub layout: Option<Layout>,
    pub(super) notes: Notes,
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

    pub fn links(&self) -> impl Iterator<Item = Cell> {
        self.fields.iter().filter_map(|field| field.link)
    }
}
