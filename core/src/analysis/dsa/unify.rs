//! Unification.
//!
//! A field has one link. So when it may point to two places, those are merged into one node, and
//! then the links of their fields in turn. This is union-find where each forwarding pointer also
//! has an offset, because a struct may be merged into the middle of another.
//!
//! Merging two places of the *same* node says that they repeat: the node becomes an array whose
//! stride is their distance. An access that then straddles two elements collapses the node. What
//! happens where a place is in an array member is in `arrays`.

use std::cmp::Reverse;

use super::causes::{Cause, Causes, Origin};
use super::heap::{Heap, Suspects};
use super::node::*;
use super::notes::Note;

impl Heap {
    /// Does the merges and marks that are waiting, and those that they lead to.
    pub(super) fn settle(&mut self) {
        loop {
            if let Some((first, second)) = self.pending_merges.pop() {
                self.merge_one(first, second);
            } else if let Some((cell, flags, causes)) = self.pending_marks.pop() {
                let cell = self.find(cell);
                self.add_flags(cell, flags, causes);
            } else if let Some(node) = self.pending_doubts.pop() {
                self.check_variants(node);
            } else {
                return;
            }
        }
    }

    fn merge_one(&mut self, first: Cell, second: Cell) {
        let (first, second) = (self.find(first), self.find(second));
        // The inner struct moves into the outer one, or else the smaller node into the larger.
        let rank = |cell: Cell| {
            let fields = self.nodes[cell.node.index()].fields.len();
            (cell.is_in_array, cell.offset, fields, Reverse(cell.node))
        };
        let (kept, gone) = if rank(first) > rank(second) {
            (first, second)
        } else {
            (second, first)
        };
        match (kept.node == gone.node, kept.is_in_array) {
            (true, false) => self.repeat_every(kept.node, kept.offset - gone.offset, self.now),
            (true, true) => self.meet_in_array(kept, gone),
            (false, true) if !gone.is_in_array => self.move_into_array(kept, gone.node),
            (false, _) => self.move_node(Cell::at(kept.node, kept.offset - gone.offset), gone.node),
        }
    }

    /// Forwards a node to `start`, with its notes, and gives what it was.
    pub(super) fn retire(&mut self, gone: NodeId, start: Cell) -> Node {
        let old = std::mem::take(&mut self.nodes[gone.index()]);
        self.nodes[gone.index()].forward = Some(start);
        let survivor = &mut self.nodes[start.node.index()];
        survivor.notes = self.notebook.union(survivor.notes, old.notes);
        if (survivor.flags & old.flags).contains(NodeFlags::POINTED_TO) {
            self.merges += 1;
            self.note_reason(start.node, Note::Merged);
        }
        old
    }

    fn move_node(&mut self, start: Cell, gone: NodeId) {
        let (old, node) = (self.retire(gone, start), start.node);
        if let Some(mut layout) = old.layout {
            layout.offset += start.offset;
            self.offer_layout(node, layout);
        }
        let [stride, access] = [Cause::Stride, Cause::Collapse].map(|it| old.causes.get(it));
        if old.flags.contains(NodeFlags::COLLAPSED) {
            self.collapse_because(node, stride, access);
        }
        self.repeat_every(node, old.stride, stride);
        self.add_flags(start.plus(old.anchor), old.flags, old.causes);
        for mut field in old.fields {
            field.offset += start.offset;
            self.insert(node, field);
        }
        for mut variant in old.variants {
            variant.offset += start.offset;
            variant.tag = variant.tag.plus(start.offset);
            self.add_variant(node, variant);
        }
    }

    pub(super) fn offer_layout(&mut self, node: NodeId, layout: Layout) {
        let known = &mut self.nodes[node.index()].layout;
        if known.is_none_or(|known| known.size < layout.size) {
            *known = Some(layout);
        }
    }

    pub(super) fn add_flags(&mut self, cell: Cell, mut flags: NodeFlags, causes: Causes) {
        if cell.is_in_array {
            flags = self.add_flags_in_array(cell, flags, causes);
        }
        let node = &mut self.nodes[cell.node.index()];
        if flags.intersects(NodeFlags::DISGUISED) {
            if !node.flags.intersects(NodeFlags::DISGUISED) {
                node.anchor = cell.offset;
            } else if node.fold(node.anchor) != node.fold(cell.offset) {
                flags |= NodeFlags::MOVED;
            }
        }
        let added = flags - node.flags;
        if added.is_empty() {
            return;
        }
        node.flags |= added;
        node.causes.learn(added, causes, self.now);
        let inherited = added.passed_on();
        if !inherited.is_empty() {
            let marks = node.links().map(|link| (link, inherited, node.causes));
            self.pending_marks.extend(marks);
        }
        self.doubt_variants(cell.node);
        self.treat_if_suspect(cell.node);
    }

    pub(super) fn treat_if_suspect(&mut self, node: NodeId) {
        let Node {
            flags,
            anchor,
            causes,
            ..
        } = self.nodes[node.index()];
        if !flags.contains(NodeFlags::POINTED_TO) || !flags.intersects(NodeFlags::DISGUISED) {
            return;
        }
        let origin = causes
            .get(Cause::Computation)
            .or(causes.get(Cause::Exposure));
        let causes = causes.with(Cause::Blur, origin).with(Cause::Escape, origin);
        let (cell, mut marks) = (Cell::at(node, anchor), NodeFlags::BLURRED);
        match self.suspects {
            Suspects::Stay => return,
            Suspects::Blur => {}
            Suspects::Escape => marks |= NodeFlags::EXTERNAL,
            Suspects::Meet(place) => {
                self.pending_merges.push((cell, place));
                if flags.intersects(NodeFlags::MOVED | NodeFlags::UNKNOWN) {
                    self.collapse_because(node, None, origin);
                }
            }
        }
        self.pending_marks.push((cell, marks, causes));
    }

    pub(super) fn collapse_node(&mut self, id: NodeId) {
        self.collapse_because(id, None, self.now);
    }

    pub(super) fn collapse_because(
        &mut self,
        id: NodeId,
        stride: Option<Origin>,
        access: Option<Origin>,
    ) {
        let node = &mut self.nodes[id.index()];
        if !node.flags.contains(NodeFlags::COLLAPSED) {
            node.flags |= NodeFlags::COLLAPSED;
            node.causes = (node.causes.with(Cause::Stride, stride)).with(Cause::Collapse, access);
            self.repeat_every(id, 1, stride);
        }
    }

    fn repeat_every(&mut self, id: NodeId, distance: i64, origin: Option<Origin>) {
        let node = &mut self.nodes[id.index()];
        let stride = greatest_common_divisor(node.stride, distance);
        if stride != node.stride {
            node.stride = stride;
            node.causes = node.causes.with(Cause::Stride, origin);
            node.flags.set(NodeFlags::ARRAY, true);
            for field in std::mem::take(&mut node.fields) {
                self.insert(id, field);
            }
        }
    }

    /// Adds a field, joined with all that it overlaps, and gives its index.
    pub(super) fn insert(&mut self, id: NodeId, mut field: Field) -> usize {
        let node = &self.nodes[id.index()];
        field.offset = node.fold(field.offset);
        if node.stride != 0 && field.end() > node.stride {
            if field.ty.take().is_some() {
                self.collapse_because(id, node.causes.get(Cause::Stride), field.origin);
            }
            (field.offset, field.size) = (0, self.nodes[id.index()].stride);
        }
        let node = &mut self.nodes[id.index()];
        let inherited = node.flags.passed_on();
        if !inherited.is_empty() {
            (self.pending_marks).extend(field.links().map(|link| (link, inherited, node.causes)));
        }
        let overlapped = node.overlapping(field.offset, field.end());
        for old in &node.fields[overlapped.clone()] {
            let members = old.member.zip(field.member);
            self.pending_merges.extend(old.link.zip(field.link));
            (self.pending_merges).extend(members.map(|(old, new)| (old.link, new.link)));
            field = old.joined(&field);
        }
        if overlapped.len() == 1 {
            node.fields[overlapped.start] = field;
        } else {
            node.fields.splice(overlapped.clone(), [field]);
        }
        self.reconcile(id, overlapped.start);
        self.doubt_variants(id);
        overlapped.start
    }

    /// Merges a field's two links, if its numbers may be read as its pointers.
    pub(super) fn reconcile(&mut self, node: NodeId, index: usize) {
        let Node { stride, fields, .. } = &self.nodes[node.index()];
        let field = &fields[index];
        if let (Some(link), Some(member)) = (field.link, field.member)
            && !field.keeps_numbers_apart(*stride)
        {
            self.pending_merges.push((link, member.link));
        }
    }
}

fn greatest_common_divisor(mut first: i64, mut second: i64) -> i64 {
    while second != 0 {
        (first, second) = (second, first % second);
    }
    first
}
