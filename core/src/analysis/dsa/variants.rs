//! The members of a tagged union, each with an edge of its own.
//!
//! ```text
//! struct value { int kind; union { long number; char *text; struct value *next; } as; };
//! ```
//!
//! With one edge for `as`, the strings would merge with the values, and the number would look like a
//! pointer in disguise. But if an object's `kind` never changes, an access that needs `kind == 1` and one
//! that needs `kind == 2` are to different objects. So each gets a [`Variant`]. `tags` finds what an
//! access needs.
//!
//! That the tag never changes is only assumed until a node shows otherwise. Its variants then merge
//! into the field's one edge, as they do when some access to the union knows nothing of the tag.

use super::heap::Heap;
use super::node::*;
use super::tag_values::{Tag, TagValues};
use crate::ir::Type;

impl Node {
    fn keeps_apart(&self, variant: &Variant) -> bool {
        let Tag { offset, size } = variant.tag;
        let is_rewritten = |field: &Field| {
            field
                .flags
                .intersects(FieldFlags::REWRITTEN | FieldFlags::ARRAY)
        };
        let has_no_edge = |field: &Field| {
            field.links().next().is_none() && !field.flags.contains(FieldFlags::ARRAY)
        };
        self.stride == 0
            && !self.flags.is_vague()
            && !self.flags.contains(NodeFlags::OVERWRITTEN)
            && !(self.fields[self.overlapping(offset, offset + size)].iter()).any(is_rewritten)
            && self.field_at(variant.offset).is_some_and(has_no_edge)
    }
}

impl Heap {
    /// As `link`, for an access that is made only while the tag has one of these values. The tag's offset is
    /// from the cell.
    pub(super) fn variant_link(
        &mut self,
        cell: Cell,
        (size, ty): (i64, Type),
        tag: Tag,
        values: TagValues,
    ) -> Cell {
        let cell = self.find(cell);
        if cell.is_in_array {
            return self.link(cell, size, Some(ty));
        }
        self.field_at(cell, size, Some(ty), FieldFlags::empty());
        let link = self.add_pointee(cell.node);
        let variant = Variant {
            offset: cell.offset,
            size,
            ty,
            tag: tag.plus(cell.offset),
            values,
            link,
        };
        self.add_variant(cell.node, variant);
        self.settle();
        link
    }

    /// Merges its edge with those of the variants that may be the same bytes of the same object.
    pub(super) fn add_variant(&mut self, id: NodeId, mut new: Variant) {
        let node = &mut self.nodes[id.index()];
        let overlaps = |old: &Variant| old.offset < new.end() && new.offset < old.end();
        if (node.variants.iter()).any(|old| overlaps(old) && old.tag != new.tag) {
            return self.give_up(id, new);
        }
        let mut absorbed = new.values;
        node.variants.retain(|old| {
            let is_same_object = overlaps(old) && old.values.meets(new.values);
            let is_same_place = (old.offset, old.ty) == (new.offset, new.ty);
            if is_same_object {
                self.pending_merges.push((old.link, new.link));
            }
            if is_same_object && is_same_place {
                absorbed = absorbed.or(old.values);
            }
            !(is_same_object && is_same_place)
        });
        new.values = absorbed;
        node.variants.push(new);
        (self.pending_marks).push((new.link, node.flags.passed_on(), node.causes));
        self.doubt_variants(id);
    }

    /// Says that the node has changed in a way that may merge its variants.
    pub(super) fn doubt_variants(&mut self, id: NodeId) {
        if !self.nodes[id.index()].variants.is_empty() && self.pending_doubts.last() != Some(&id) {
            self.pending_doubts.push(id);
        }
    }

    pub(super) fn check_variants(&mut self, id: NodeId) {
        let node = &self.nodes[id.index()];
        if let Some(position) = node.variants.iter().position(|it| !node.keeps_apart(it)) {
            let variant = self.nodes[id.index()].variants.remove(position);
            self.give_up(id, variant);
        }
    }

    /// Makes a plain access of it. That is a change to the node, so the other variants are checked again.
    fn give_up(&mut self, id: NodeId, variant: Variant) {
        let (cell, ty) = (Cell::at(id, variant.offset), Some(variant.ty));
        let link = self.unsettled_link(cell, variant.size, ty, FieldFlags::of(ty));
        self.pending_merges.push((link, variant.link));
    }
}
