//! The nodes of all graphs, and what the phases may do to them. `unify` has how nodes are merged.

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
    /// They stay apart, and are only marked as blurred.
    Blur,
    /// They are merged with this cell.
    Meet(Cell),
    Escape,
}

/// A copy of part of a graph.
pub(super) struct Clones {
    /// The roots' copies.
    pub roots: Vec<Option<Cell>>,
    originals: NodeSet,
    /// The number of the first original's copy.
    first: usize,
}

impl Clones {
    pub fn copy_of(&self, original: NodeId) -> Option<NodeId> {
        Some(NodeId(
            (self.first + self.originals.get_index_of(&original)?) as u32,
        ))
    }
}

#[derive(Clone, Default)]
pub struct Heap {
    pub(super) nodes: Vec<Node>,
    pub(super) notebook: Notebook,
    /// Work that a merge has left to do. All three are empty between calls from outside.
    pub(super) pending_merges: Vec<(Cell, Cell)>,
    pub(super) pending_marks: Vec<(Cell, NodeFlags, Causes)>,
    pub(super) pending_doubts: Vec<NodeId>,
    pub(super) suspects: Suspects,
    chronicle: Chronicle,
    /// What is being done.
    pub(super) now: Option<Origin>,
    /// The same, if anyone listens.
    pub(super) reason: Option<Event>,
    /// How many times two nodes that pointers point to have become one.
    pub merges: usize,
}

impl Heap {
    /// Where a cell is now, after all merges.
    pub fn resolve(&self, mut cell: Cell) -> Cell {
        while let Some(forward) = self.nodes[cell.node.index()].forward {
            cell = cell.moved_to(forward);
        }
        cell.offset = self.nodes[cell.node.index()].fold(cell.offset);
        cell
    }

    pub fn representative(&self, node: NodeId) -> NodeId {
        self.resolve(Cell::at(node, 0)).node
    }

    pub fn node(&self, node: NodeId) -> &Node {
        &self.nodes[self.representative(node).index()]
    }

    pub fn notes(&self, node: NodeId) -> Vec<Note> {
        self.notebook.read([self.node(node).notes])
    }

    pub fn cause(&self, node: NodeId, cause: Cause) -> Option<Event> {
        Some(self.chronicle.read(self.node(node).causes.get(cause)?))
    }

    pub(super) fn begin(&mut self, event: Event) {
        self.now = self.chronicle.enter(event);
    }

    pub fn sites(&self, node: NodeId) -> Vec<Site> {
        self.sites_in([node])
    }

    /// The sites of all nodes that have any of these flags.
    pub fn sites_with(&self, flags: NodeFlags) -> Vec<Site> {
        self.sites_in(
            self.ids()
                .filter(|it| self.nodes[it.index()].flags.intersects(flags)),
        )
    }

    /// Whether some node has all of these flags.
    pub fn has_any(&self, flags: NodeFlags) -> bool {
        self.nodes.iter().any(|node| node.flags.contains(flags))
    }

    fn sites_in(&self, nodes: impl IntoIterator<Item = NodeId>) -> Vec<Site> {
        let as_site = |note| match note {
            Note::Site(site) => Some(site),
            _ => None,
        };
        let notes = self
            .notebook
            .read(nodes.into_iter().map(|it| self.node(it).notes));
        notes.into_iter().filter_map(as_site).collect()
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
    pub(super) fn find(&mut self, cell: Cell) -> Cell {
        let mut current = cell.node;
        while let Some(parent) = self.nodes[current.index()].forward
            && let Some(grandparent) = self.nodes[parent.node.index()].forward
        {
            self.nodes[current.index()].forward = Some(parent.moved_to(grandparent));
            current = grandparent.node;
        }
        self.resolve(cell)
    }

    /// Makes every later `resolve` one step.
    pub(super) fn flatten(&mut self) {
        for node in self.ids() {
            if self.nodes[node.index()].forward.is_some() {
                self.nodes[node.index()].forward = Some(self.find(Cell::at(node, 0)));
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
        Cell::at(NodeId(self.nodes.len() as u32 - 1), 0)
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

    pub(super) fn note_reason(&mut self, node: NodeId, kind: fn(Event) -> Note) {
        if let Some(reason) = self.reason {
            self.note(node, kind(reason));
        }
    }

    pub(super) fn mark(&mut self, cell: Cell, mut flags: NodeFlags) {
        if flags.contains(NodeFlags::MODIFIED) {
            flags |= NodeFlags::OVERWRITTEN;
        }
        self.mark_just(cell, flags);
    }

    /// As `mark`, for a write that is known to change no tag, or that says which field it changes.
    pub(super) fn mark_just(&mut self, cell: Cell, flags: NodeFlags) {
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
        if let Cell {
            node,
            offset,
            is_in_array: false,
        } = self.find(cell)
        {
            self.offer_layout(node, Layout { ty, offset, size });
        }
    }

    /// Records an access that moves no pointer.
    pub(super) fn touch(&mut self, cell: Cell, size: i64, ty: Option<Type>) {
        self.field_at(cell, size, ty, FieldFlags::empty());
        self.settle();
    }

    /// Records an access, and gives what the bytes point to.
    pub(super) fn link(&mut self, cell: Cell, size: i64, ty: Option<Type>) -> Cell {
        self.link_with(cell, size, ty, FieldFlags::of(ty))
    }

    pub(super) fn link_with(
        &mut self,
        cell: Cell,
        size: i64,
        ty: Option<Type>,
        flags: FieldFlags,
    ) -> Cell {
        let link = self.unsettled_link(cell, size, ty, flags);
        self.settle();
        link
    }

    pub(super) fn unsettled_link(
        &mut self,
        cell: Cell,
        size: i64,
        ty: Option<Type>,
        flags: FieldFlags,
    ) -> Cell {
        let (node, index) = self.field_at(cell, size, ty, flags);
        let known = self.nodes[node.index()].fields[index].link;
        let link = known.unwrap_or_else(|| self.add_pointee(node));
        self.nodes[node.index()].fields[index].link = Some(link);
        self.reconcile(node, index);
        link
    }

    /// As `link`, for a [`NumberMember`].
    pub(super) fn member_link(
        &mut self,
        cell: Cell,
        (size, ty): (i64, Type),
        struct_size: i64,
        flags: FieldFlags,
    ) -> Cell {
        let (node, index) = self.field_at(cell, size, Some(ty), flags);
        let known = self.nodes[node.index()].fields[index].member;
        let link = known.map_or_else(|| self.add_pointee(node), |member| member.link);
        let struct_size = known.map_or(struct_size, |it| it.struct_size.min(struct_size));
        self.nodes[node.index()].fields[index].member = Some(NumberMember { link, struct_size });
        self.reconcile(node, index);
        self.settle();
        link
    }

    pub(super) fn field_at(
        &mut self,
        cell: Cell,
        size: i64,
        ty: Option<Type>,
        flags: FieldFlags,
    ) -> (NodeId, usize) {
        let cell = self.find(cell);
        let (size, ty) = if cell.is_in_array {
            (1, None)
        } else {
            (size, ty)
        };
        let field = Field {
            flags,
            ..Field::new(cell.offset, size, ty, self.now)
        };
        (cell.node, self.insert(cell.node, field))
    }

    pub(super) fn add_pointee(&mut self, holder: NodeId) -> Cell {
        let holder = &self.nodes[holder.index()];
        self.add_because(holder.flags.passed_on(), holder.causes)
    }

    /// What the roots reach outside the globals graph. It gives up soon after `most` nodes.
    pub(super) fn private_nodes(&self, roots: &[Option<Cell>], most: usize) -> NodeSet {
        let is_private = |node: &Node| !node.flags.contains(NodeFlags::SHARED);
        self.reachable(roots.iter().flatten().copied(), most, is_private)
    }

    /// Copies the roots' private nodes.
    pub(super) fn clone_from_roots(&mut self, roots: &[Option<Cell>]) -> Clones {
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
            for variant in &mut copy.variants {
                variant.link = copy_of(self, variant.link);
            }
            self.nodes.push(copy);
        }
        let copies = roots
            .iter()
            .map(|root| root.map(|root| copy_of(self, root)));
        Clones {
            roots: copies.collect(),
            originals,
            first,
        }
    }
}
