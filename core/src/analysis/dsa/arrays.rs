//! Arrays that are members of a struct.
//!
//! ```text
//! struct file { struct file *next; char name[32]; int size; };
//! for (char *p = file->name; *p; p++) ...
//! ```
//!
//! `p++` would give the whole node a stride of 1, and so collapse it. But C keeps `p` within `name`.
//! So the array is one field, and a pointer that comes from it is *in* that field: it stays there
//! when it moves, in this function and in any that it is passed to.

use super::causes::{Cause, Causes};
use super::heap::Heap;
use super::memory::size_of;
use super::node::*;
use super::numbers::is_number;
use crate::ir::*;

/// Where in a struct a member lies.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Member {
    Inner,
    /// At the end, where programs allocate more than the type says.
    Last,
}

impl Member {
    pub fn at(pool: &Pool, fields: &[Type], position: usize) -> Self {
        // An array of bytes at the end may be padding that the compiler added.
        let may_be_padding = |&ty: &Type| {
            matches!(
                pool.kind(ty),
                TypeKind::Array {
                    element: Type::I8,
                    ..
                }
            )
        };
        match &fields[position + 1..] {
            [] => Self::Last,
            [last] if may_be_padding(last) => Self::Last,
            _ => Self::Inner,
        }
    }
}

/// Whether it is made of numbers that are too narrow for a pointer.
fn is_narrow_data(pool: &Pool, ty: Type) -> bool {
    match pool.shape(ty) {
        &TypeKind::Array { element, .. } => is_narrow_data(pool, element),
        TypeKind::Struct { fields, .. } => fields.iter().all(|&it| is_narrow_data(pool, it)),
        _ => is_number(pool, ty) && pool.store_size(ty) < pool.store_size(Type::PTR),
    }
}

/// Whether to give up telling an array's elements apart, when the address of one gets away.
pub fn is_walked(pool: &Pool, array: Type, member: Member) -> bool {
    let is_record = |element| {
        matches!(pool.shape(element), TypeKind::Struct { .. }) && !is_narrow_data(pool, element)
    };
    match pool.element_count(array) {
        Some(0 | 1) if member == Member::Last => true,
        Some(0) => false,
        _ => !pool.element_type(array, 0).is_some_and(is_record),
    }
}

/// The steps back that may lead from an array to its struct's header, as `container_of` does.
fn ways_out(array: &Field) -> NodeFlags {
    let mut ways = NodeFlags::STEPPED_BACK;
    if array.size < ENDLESS {
        ways.set(
            NodeFlags::BACK_BY_BYTES,
            !array.flags.contains(FieldFlags::OF_BYTES),
        );
        ways.set(
            NodeFlags::BACK_BY_ELEMENTS,
            !array.flags.contains(FieldFlags::OF_ELEMENTS),
        );
    }
    ways
}

/// The flag for a step back over elements of this type. `count` is how many, if that is a constant.
pub fn step_back(element: Type, count: Option<i128>) -> NodeFlags {
    match (element, count) {
        (Type::I8, Some(..=-4)) => NodeFlags::LEAPT_BACK,
        (Type::I8, _) => NodeFlags::BACK_BY_BYTES,
        _ => NodeFlags::BACK_BY_ELEMENTS,
    }
}

impl Heap {
    /// Makes an array member one field, and gives a pointer into it.
    pub(super) fn enter_array(
        &mut self,
        pool: &Pool,
        start: Cell,
        array: Type,
        member: Member,
    ) -> Cell {
        let declared = size_of(pool, array).filter(|&size| size > 0);
        let is_placeholder = pool.element_count(array) <= Some(1);
        let (size, flags) = match (member, declared) {
            (Member::Inner, Some(size)) => (size, FieldFlags::ARRAY),
            // Its struct may well be in the middle of another, and its end can hide no pointer.
            (Member::Last, Some(size)) if !is_placeholder && is_narrow_data(pool, array) => {
                (size, FieldFlags::ARRAY | FieldFlags::RUNS_ON)
            }
            _ => (ENDLESS, FieldFlags::ARRAY),
        };
        let mut element = array;
        while let TypeKind::Array { element: inner, .. } = *pool.kind(element) {
            element = inner;
        }
        let kind = if element == Type::I8 {
            FieldFlags::OF_BYTES
        } else {
            FieldFlags::OF_ELEMENTS
        };
        self.field_at(start, size, Some(array), flags | kind);
        self.settle();
        Cell {
            is_in_array: true,
            ..start
        }
    }

    /// Whether the cell is in an array that is declared to hold no pointers.
    pub(super) fn is_in_plain_array(&self, pool: &Pool, cell: Cell) -> bool {
        let cell = self.resolve(cell);
        let array = self
            .node(cell.node)
            .field_at(cell.offset)
            .and_then(|it| it.ty);
        cell.is_in_array && array.is_some_and(|ty| is_narrow_data(pool, ty))
    }

    /// A pointer may be in this array, or at another place of the same node.
    pub(super) fn meet_in_array(&mut self, inside: Cell, other: Cell) {
        let array = self.nodes[inside.node.index()].field_at(inside.offset);
        let is_within = array.is_some_and(|it| (it.offset..it.end()).contains(&other.offset));
        // The start of the array may also be that of its struct, whose bytes a `char *` may walk.
        let is_element = is_within && array.is_some_and(|it| it.offset < other.offset);
        if !other.is_in_array && !is_element {
            return self.collapse_node(inside.node);
        } else if is_within {
            return;
        }
        let (start, distance) = (
            inside.offset.min(other.offset),
            (inside.offset - other.offset).abs(),
        );
        self.insert(inside.node, Field::new(start, distance + 1, None, self.now));
    }

    /// A pointer may be in this array, or into another node. All of that node goes into the array.
    pub(super) fn move_into_array(&mut self, inside: Cell, gone: NodeId) {
        let old = self.retire(gone, inside);
        let has_objects = old.flags.intersects(NodeFlags::STORAGE);
        let mut lost = FieldFlags::empty();
        lost.set(
            FieldFlags::COLLAPSED,
            old.flags.contains(NodeFlags::COLLAPSED) || has_objects && old.fields.len() > 1,
        );
        let flags = old.flags - NodeFlags::COLLAPSED - NodeFlags::ARRAY;
        for field in old.fields {
            let flags = (field.flags
                - FieldFlags::RUNS_ON
                - FieldFlags::OF_BYTES
                - FieldFlags::OF_ELEMENTS)
                | lost;
            let offset = inside.offset;
            self.insert(
                inside.node,
                Field {
                    offset,
                    size: 1,
                    ty: None,
                    flags,
                    ..field
                },
            );
        }
        for variant in old.variants {
            let link = self.unsettled_link(inside, 1, None, FieldFlags::of(Some(variant.ty)));
            self.pending_merges.push((link, variant.link));
        }
        self.add_flags(inside, flags, old.causes);
    }

    /// Takes in the flags that mean something else for a pointer into an array, and gives the rest.
    pub(super) fn add_flags_in_array(
        &mut self,
        inside: Cell,
        flags: NodeFlags,
        causes: Causes,
    ) -> NodeFlags {
        let array = self.nodes[inside.node.index()].field_at(inside.offset);
        if flags.intersects(array.map_or(NodeFlags::STEPPED_BACK, ways_out)) {
            self.collapse_because(inside.node, None, causes.get(Cause::Retreat).or(self.now));
        }
        let of_bytes = flags & (NodeFlags::BYTES_READ | NodeFlags::BYTES_WRITTEN);
        if !of_bytes.is_empty() {
            let link = self.unsettled_link(inside, 1, None, FieldFlags::LOOSE);
            self.pending_marks
                .push((link, of_bytes.passed_on(), causes));
        }
        // Such a write stays in the array, and so changes no tag beside it.
        flags - of_bytes - NodeFlags::OVERWRITTEN
    }
}
