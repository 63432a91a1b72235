//! The nodes of all graphs, and unification.
//!
//! A field has one link. So when it may point to two places, those are merged into one node, and
//! then the links of their fields in turn. This is union-find where each forwarding pointer also
//! has an offset, because a struct may be merged into the middle of another.
//!
//! Merging two places of the *same* node says that they repeat: the node becomes an array whose
//! stride is their distance. An access that then straddles two elements collapses the node.

use indexmap::IndexSet;
use rustc_hash::FxBuildHasher;

use super::causes::{Cause, Causes, Chronicle, Origin};
use super::events::Event;
use super::node::*;
use super::notes::{Note, Notebook, Site};
use crate::ir::Type;

pub type NodeSet = IndexSet<NodeId, FxBuildHasher>;

/// What becomes of a node once a pointer to it is exposed or computed. See `disguises`.
#[derive(Clone, Copy, Default)]
pub(super) enum Suspects {
    #[default]
    Stay,
    /// They are merged with this cell.
    Meet(Cell),
    Escape,
}

#[derive(Clone, Default)]
pub struct Heap {
    nodes: Vec<Node>,
    notebook: Notebook,
    /// Work that a merge has left to do. Both are empty between calls from outside.
    pending_merges: Vec<(Cell, Cell)>,
    pending_marks: Vec<(Cell, NodeFlags, Causes)>,
    suspects: Suspects,
    chronicle: Chronicle,
    /// What is being done.
    now: Option<Origin>,
    /// The same, if anyone listens.
    pub(super) reason: Option<Event>,
    /// How many times two nodes that pointers point to have become one.
    pub merges: usize,
}

impl Heap {
    /// Where a cell is now, after all merges.
    pub fn resolve(&self, mut cell: Cell) -> Cell {
        while let Some(forward) = self.nodes[cell.node.index()].forward {
            cell = forward.plus(cell.offset);
        }
        cell.offset = self.nodes[cell.node.index()].fold(cell.offset);
        cell
    }

    pub fn representative(&self, node: NodeId) -> NodeId {
        self.resolve(Cell { node, offset: 0 }).node
    }

    pub fn node(&self, node: NodeId) -> &Node {
        &self.nodes[self.representative(node).index()]
    }

    pub fn notes(&self, node: NodeId) -> Vec<Note> {
        self.notebook.read(self.node(node).notes)
    }

    pub fn cause(&self, node: NodeId, cause: Cause) -> Option<Event> {
        Some(self.chronicle.read(self.node(node).causes.get(cause)?))
    }

    pub(super) fn begin(&mut self, event: Event) {
        self.now = self.chronicle.enter(event);
    }

    pub fn sites(&self, node: NodeId) -> Vec<Site> {
        let as_site = |note| match note {
            Note::Site(site) => Some(site),
            _ => None,
        };
        self.notes(node).into_iter().filter_map(as_site).collect()
    }

    /// The nodes that can be reached from the roots through nodes that are admitted, nearest first.
    /// It gives up soon after it has found more than `most`.
    pub fn reachable(
        &self,
        roots: impl IntoIterator<Item = Cell>,
        most: usize,
        admits: impl Fn(&Node) -> bool,
    ) -> NodeSet {
        let admitted = |cell: Cell| {
            let node = self.representative(cell.node);
            admits(&self.nodes[node.index()]).then_some(node)
        };
        let mut found: NodeSet = roots.into_iter().filter_map(admitted).collect();
        let mut done = 0;
        while done < found.len() && found.len() <= most {
            found.extend(self.nodes[found[done].index()].links().filter_map(admitted));
            done += 1;
        }
        found
    }

    pub(super) fn ids(&self) -> impl Iterator<Item = NodeId> + use<> {
        (0..self.nodes.len() as u32).map(NodeId)
    }

    /// As `resolve`, and shortens the way for the next time.
    fn find(&mut self, cell: Cell) -> Cell {
        let mut current = cell.node;
        while let Some(parent) = self.nodes[current.index()].forward
            && let Some(grandparent) = self.nodes[parent.node.index()].forward
        {
            self.nodes[current.index()].forward = Some(grandparent.plus(parent.offset));
            current = grandparent.node;
        }
        self.resolve(cell)
    }

    /// Makes every later `resolve` one step.
    pub(super) fn flatten(&mut self) {
        for node in self.ids() {
            if self.nodes[node.index()].forward.is_some() {
                self.nodes[node.index()].forward = Some(self.find(Cell { node, offset: 0 }));
            }
        }
    }

    pub(super) fn add(&mut self, flags: NodeFlags) -> Cell {
        self.add_because(flags, Causes::default())
    }

    fn add_because(&mut self, flags: NodeFlags, others: Causes) -> Cell {
        let mut causes = Causes::default();
        causes.learn(flags, others, self.now);
        self.nodes.push(Node {
            flags,
            causes,
            ..Node::default()
        });
        Cell {
            node: NodeId(self.nodes.len() as u32 - 1),
            offset: 0,
        }
    }

    pub(super) fn add_object(&mut self, site: Site) -> Cell {
        let cell = self.add(NodeFlags::empty());
        self.allocate_in(cell, site);
        cell
    }

    /// Says that the objects from this site are among the node's.
    pub(super) fn allocate_in(&mut self, cell: Cell, site: Site) {
        let storage = match site {
            Site::Heap(..) => NodeFlags::HEAP,
            Site::Stack(..) => NodeFlags::STACK,
            Site::Global(_) => NodeFlags::GLOBAL | NodeFlags::SHARED,
        };
        self.mark(cell, storage | NodeFlags::POINTED_TO);
        self.note(self.representative(cell.node), Note::Site(site));
    }

    fn note(&mut self, node: NodeId, note: Note) {
        let notes = &mut self.nodes[node.index()].notes;
        *notes = self.notebook.with(*notes, note);
    }

    fn note_reason(&mut self, node: NodeId, kind: fn(Event) -> Note) {
        if let Some(reason) = self.reason {
            self.note(node, kind(reason));
        }
    }

    pub(super) fn mark(&mut self, cell: Cell, flags: NodeFlags) {
        let cell = self.find(cell);
        if flags.contains(NodeFlags::READ) {
            self.note_reason(cell.node, Note::Read);
        }
        if flags.contains(NodeFlags::MODIFIED) {
            self.note_reason(cell.node, Note::Modified);
        }
        self.add_flags(cell, flags, Causes::default());
        self.settle();
    }

    /// Treats the suspects that there are, and from now on each new one.
    pub(super) fn treat_suspects(&mut self, suspects: Suspects) {
        self.suspects = suspects;
        for node in self.ids() {
            self.treat_if_suspect(node);
            self.settle();
        }
    }

    pub(super) fn merge(&mut self, first: Cell, second: Cell) {
        self.pending_merges.push((first, second));
        self.settle();
    }

    /// Says that the pointer may be moved by any multiple of `stride`.
    pub(super) fn index(&mut self, cell: Cell, stride: i64) {
        self.merge(cell, cell.plus(stride));
    }

    pub(super) fn collapse(&mut self, cell: Cell) {
        let node = self.find(cell).node;
        self.collapse_node(node);
        self.settle();
    }

    pub(super) fn lay_over(&mut self, cell: Cell, ty: Type, size: i64) {
        let Cell { node, offset } = self.find(cell);
        self.offer_layout(node, Layout { ty, offset, size });
    }

    /// Records an access that moves no pointer.
    pub(super) fn touch(&mut self, cell: Cell, size: i64, ty: Option<Type>) {
        self.field_at(cell, size, ty);
        self.settle();
    }

    /// Records an access, and gives what the bytes point to.
    pub(super) fn link(&mut self, cell: Cell, size: i64, ty: Option<Type>) -> Cell {
        let (node, index) = self.field_at(cell, size, ty);
        let known = self.nodes[node.index()].fields[index].link;
        let link = known.unwrap_or_else(|| self.add_pointee(node));
        let field = &mut self.nodes[node.index()].fields[index];
        field.link = Some(link);
        field.is_loose |= ty != Some(Type::PTR);
        self.reconcile(node, index);
        self.settle();
        link
    }

    /// As `link`, for a [`NumberMember`].
    pub(super) fn member_link(
        &mut self,
        cell: Cell,
        size: i64,
        ty: Type,
        struct_size: i64,
    ) -> Cell {
        let (node, index) = self.field_at(cell, size, Some(ty));
        let known = self.nodes[node.index()].fields[index].member;
        let link = known.map_or_else(|| self.add_pointee(node), |member| member.link);
        let struct_size = known.map_or(struct_size, |it| it.struct_size.min(struct_size));
        self.nodes[node.index()].fields[index].member = Some(NumberMember { link, struct_size });
        self.reconcile(node, index);
        self.settle();
        link
    }

    fn add_pointee(&mut self, holder: NodeId) -> Cell {
        let holder = &self.nodes[holder.index()];
        self.add_because(holder.flags.passed_on(), holder.causes)
    }

    /// Merges a field's two links, unless only the node's stride has brought them together.
    fn reconcile(&mut self, node: NodeId, index: usize) {
        let Node { stride, fields, .. } = &self.nodes[node.index()];
        let field = &fields[index];
        if let (Some(link), Some(member)) = (field.link, field.member)
            && (field.is_loose || *stride == 0 || *stride >= member.struct_size)
        {
            self.pending_merges.push((link, member.link));
        }
    }

    /// What the roots reach outside the globals graph. It gives up soon after `most` nodes.
    pub(super) fn private_nodes(&self, roots: &[Option<Cell>], most: usize) -> NodeSet {
        let is_private = |node: &Node| !node.flags.contains(NodeFlags::SHARED);
        self.reachable(roots.iter().flatten().copied(), most, is_private)
    }

    /// Copies the roots' private nodes, and gives the roots' copies.
    pub(super) fn clone_from_roots(&mut self, roots: &[Option<Cell>]) -> Vec<Option<Cell>> {
        let originals = self.private_nodes(roots, usize::MAX);
        let first = self.nodes.len();
        let copy_of = |heap: &mut Self, cell: Cell| {
            let mut cell = heap.find(cell);
            if let Some(position) = originals.get_index_of(&cell.node) {
                cell.node = NodeId((first + position) as u32);
            }
            cell
        };
        for original in &originals {
            let mut copy = self.nodes[original.index()].clone();
            for field in &mut copy.fields {
                field.link = field.link.map(|link| copy_of(self, link));
                if let Some(member) = &mut field.member {
                    member.link = copy_of(self, member.link);
                }
            }
            self.nodes.push(copy);
        }
        let copies = roots
            .iter()
            .map(|root| root.map(|root| copy_of(self, root)));
        copies.collect()
    }

    fn settle(&mut self) {
        loop {
            if let Some((first, second)) = self.pending_merges.pop() {
                self.merge_one(first, second);
            } else if let Some((cell, flags, causes)) = self.pending_marks.pop() {
                let cell = self.find(cell);
                self.add_flags(cell, flags, causes);
            } else {
                return;
            }
        }
    }

    fn merge_one(&mut self, first: Cell, second: Cell) {
        let (first, second) = (self.find(first), self.find(second));
        if first.node == second.node {
            let distance = (first.offset - second.offset).abs();
            return self.repeat_every(first.node, distance, self.now);
        }
        // The inner struct moves into the outer one, or else the smaller node into the larger.
        let rank = |cell: Cell| {
            let fields = self.nodes[cell.node.index()].fields.len();
            (cell.offset, fields, std::cmp::Reverse(cell.node))
        };
        let (kept, gone) = if rank(first) > rank(second) {
            (first, second)
        } else {
            (second, first)
        };
        let (node, shift) = (kept.node, kept.offset - gone.offset);
        let old = std::mem::take(&mut self.nodes[gone.node.index()]);
        self.nodes[gone.node.index()].forward = Some(Cell {
            node,
            offset: shift,
        });

        let survivor = &mut self.nodes[node.index()];
        survivor.notes = self.notebook.union(survivor.notes, old.notes);
        if (survivor.flags & old.flags).contains(NodeFlags::POINTED_TO) {
            self.merges += 1;
            self.note_reason(node, Note::Merged);
        }
        if let Some(mut layout) = old.layout {
            layout.offset += shift;
            self.offer_layout(node, layout);
        }
        if old.flags.contains(NodeFlags::COLLAPSED) {
            let [stride, access] = [Cause::Stride, Cause::Collapse].map(|it| old.causes.get(it));
            self.collapse_because(node, stride, access);
        }
        self.repeat_every(node, old.stride, old.causes.get(Cause::Stride));
        let offset = old.anchor + shift;
        self.add_flags(Cell { node, offset }, old.flags, old.causes);
        for mut field in old.fields {
            field.offset += shift;
            self.insert(node, field);
        }
    }

    fn offer_layout(&mut self, node: NodeId, layout: Layout) {
        let known = &mut self.nodes[node.index()].layout;
        if known.is_none_or(|known| known.size < layout.size) {
            *known = Some(layout);
        }
    }

    fn add_flags(&mut self, Cell { node: id, offset }: Cell, mut flags: NodeFlags, causes: Causes) {
        let node = &mut self.nodes[id.index()];
        if flags.intersects(NodeFlags::DISGUISED) {
            if !node.flags.intersects(NodeFlags::DISGUISED) {
                node.anchor = offset;
            } else if node.fold(node.anchor) != node.fold(offset) {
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
        // `p = &s->a[i]` stands at `a[0]`, so `p[-1]` would seem to be the member before `a`.
        if node
            .flags
            .contains(NodeFlags::INDEXED_MEMBER | NodeFlags::STEPPED_BACK)
        {
            self.collapse_node(id);
        }
        self.treat_if_suspect(id);
    }

    fn treat_if_suspect(&mut self, node: NodeId) {
        let Node { flags, anchor, causes, .. } = self.nodes[node.index()];
        if !flags.contains(NodeFlags::POINTED_TO) || !flags.intersects(NodeFlags::DISGUISED) {
            return;
        }
        let cell = Cell {
            node,
            offset: anchor,
        };
        match self.suspects {
            Suspects::Stay => {}
            Suspects::Escape => self.pending_marks.push((cell, NodeFlags::EXTERNAL, causes.with(Cause::Escape, causes.get(Cause::Exposure).or(causes.get(Cause::Computation))))),
            Suspects::Meet(place) => {
                self.pending_merges.push((cell, place));
                if flags.intersects(NodeFlags::MOVED | NodeFlags::UNKNOWN) {
                    self.collapse_node(node);
                }
            }
        }
    }

    fn collapse_node(&mut self, id: NodeId) {
        self.collapse_because(id, None, self.now);
    }

    fn collapse_because(&mut self, id: NodeId, stride: Option<Origin>, access: Option<Origin>) {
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

    fn field_at(&mut self, cell: Cell, size: i64, ty: Option<Type>) -> (NodeId, usize) {
        let Cell { node, offset } = self.find(cell);
        let field = Field {
            offset,
            size: size.max(1),
            ty,
            link: None,
            is_loose: false,
            member: None,
            origin: self.now,
        };
        (node, self.insert(node, field))
    }

    /// Adds a field, joined with all that it overlaps, and gives its index.
    fn insert(&mut self, id: NodeId, mut field: Field) -> usize {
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
            field = joined(old, &field);
        }
        if overlapped.len() == 1 {
            node.fields[overlapped.start] = field;
        } else {
            node.fields.splice(overlapped.clone(), [field]);
        }
        self.reconcile(id, overlapped.start);
        overlapped.start
    }
}

fn joined(old: &Field, new: &Field) -> Field {
    let offset = old.offset.min(new.offset);
    let size = (old.end().max(new.end()) - offset).min(ENDLESS);
    let type_if_whole = |field: &Field| field.ty.filter(|_| field.size == size);
    Field {
        offset,
        size,
        ty: type_if_whole(old).or(type_if_whole(new)),
        link: old.link.or(new.link),
        is_loose: old.is_loose || new.is_loose,
        origin: if new.size > old.size { new.origin } else { old.origin },
        member: (old.member.into_iter().chain(new.member)).min_by_key(|it| it.struct_size),
    }
}

fn greatest_common_divisor(mut first: i64, mut second: i64) -> i64 {
    while second != 0 {
        (first, second) = (second, first % second);
    }
    first
}
