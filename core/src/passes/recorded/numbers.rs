//! Lasting numbers for metadata nodes and attribute groups.
//!
//! LLVM numbers both afresh in each dump. So when one function loses a node, the text of all later
//! functions changes. With lasting numbers, a text changes only if its meaning does.
//!
//! A group is known by its contents. A node is not, since distinct nodes may look alike and may form
//! cycles. So the nodes of two states are first paired by guessing, and then each pair whose fields
//! are not pairs too is undone. A wrong guess only costs a new number.

use std::collections::VecDeque;

use rustc_hash::FxHashMap;

use super::scan::{self, Sort};

#[derive(Default)]
pub struct Numbers {
    graph: Graph,
    /// One for each node of the graph.
    lasting: Vec<u32>,
    next_node: u32,
    /// The lasting number for each of the latest state's.
    groups: FxHashMap<u32, u32>,
    group_with: FxHashMap<String, u32>,
    next_group: u32,
}

/// The metadata of one state.
#[derive(Default)]
struct Graph {
    nodes: Vec<Node>,
    /// Where the node is that has each number in the text.
    places: FxHashMap<u32, usize>,
}

struct Node {
    shape: u64,
    children: Vec<usize>,
}

/// A text's shape, and the nodes that it names.
fn dissect(text: &str) -> (u64, Vec<u32>) {
    let mut nodes = Vec::new();
    let shape = scan::shape(text, |number| {
        nodes.extend((number.sort == Sort::Node).then_some(number.value));
        number.sort != Sort::Local
    });
    (shape, nodes)
}

impl Graph {
    /// `None` if a node is missing.
    fn of(definitions: &[(u32, &str)]) -> Option<Self> {
        let places: FxHashMap<u32, usize> = definitions.iter().map(|it| it.0).zip(0..).collect();
        let node = |&(_, text): &(u32, &str)| {
            let (shape, named) = dissect(text);
            let children = named.iter().map(|number| places.get(number).copied());
            let children = children.collect::<Option<_>>()?;
            Some(Node { shape, children })
        };
        let nodes = definitions.iter().map(node).collect::<Option<_>>()?;
        Some(Self { nodes, places })
    }

    /// For each node, a digest of all within three steps of it.
    fn colours(&self) -> Vec<u64> {
        let mut colours = Vec::from_iter(self.nodes.iter().map(|node| node.shape));
        for _ in 0..3 {
            let mix =
                |sum: u64, &child: &usize| sum.rotate_left(5).wrapping_mul(31) ^ colours[child];
            let deeper = |node: &Node| node.children.iter().fold(node.shape, mix);
            colours = self.nodes.iter().map(deeper).collect();
        }
        colours
    }
}

struct Pairs<'a> {
    old: &'a Graph,
    new: &'a Graph,
    old_of: Vec<Option<usize>>,
    is_taken: Vec<bool>,
}

impl Pairs<'_> {
    /// Pairs two nodes of one shape that are free, and then their fields.
    fn guess(&mut self, old: usize, new: usize) {
        let mut pending = vec![(old, new)];
        while let Some((old, new)) = pending.pop() {
            let (was, is) = (&self.old.nodes[old], &self.new.nodes[new]);
            if self.old_of[new].is_none() && !self.is_taken[old] && was.shape == is.shape {
                (self.old_of[new], self.is_taken[old]) = (Some(old), true);
                pending.extend(
                    was.children
                        .iter()
                        .copied()
                        .zip(is.children.iter().copied()),
                );
            }
        }
    }

    /// A global that differs only in its numbers still names the same nodes.
    fn guess_from_text(&mut self, old: &str, new: &str) {
        let ((old_shape, old_nodes), (new_shape, new_nodes)) = (dissect(old), dissect(new));
        for (old, new) in old_nodes.iter().zip(&new_nodes) {
            if old_shape == new_shape
                && let (Some(&old), Some(&new)) =
                    (self.old.places.get(old), self.new.places.get(new))
            {
                self.guess(old, new);
            }
        }
    }

    /// Pairs the other nodes that look alike, in the order in which they come.
    fn guess_from_colours(&mut self) {
        let mut free = FxHashMap::<u64, VecDeque<usize>>::default();
        for (old, colour) in self.old.colours().into_iter().enumerate() {
            if !self.is_taken[old] {
                free.entry(colour).or_default().push_back(old);
            }
        }
        for (new, colour) in self.new.colours().into_iter().enumerate() {
            while self.old_of[new].is_none()
                && let Some(old) = free.get_mut(&colour).and_then(VecDeque::pop_front)
            {
                self.guess(old, new);
            }
        }
    }

    fn undo_wrong_guesses(&mut self) {
        let is_wrong = |&new: &usize| {
            self.old_of[new].is_some_and(|old| {
                let partners = self.new.nodes[new]
                    .children
                    .iter()
                    .map(|&it| self.old_of[it]);
                !partners.eq(self.old.nodes[old].children.iter().copied().map(Some))
            })
        };
        let mut wrong = Vec::from_iter((0..self.old_of.len()).filter(is_wrong));
        if wrong.is_empty() {
            return;
        }
        let mut parents = vec![Vec::new(); self.old_of.len()];
        for (parent, node) in self.new.nodes.iter().enumerate() {
            for &child in &node.children {
                parents[child].push(parent);
            }
        }
        while let Some(new) = wrong.pop() {
            if self.old_of[new].take().is_some() {
                wrong.append(&mut parents[new]);
            }
        }
    }
}

impl Numbers {
    /// For the first state, whose numbers are the lasting ones. New nodes get `least_new` or more.
    pub fn keeping(groups: &[(u32, &str)], nodes: &[(u32, &str)], least_new: u32) -> Option<Self> {
        let after = |all: &[(u32, &str)]| all.iter().map(|it| it.0.saturating_add(1)).max();
        let with_contents = |&(number, text): &(u32, &str)| (text.to_owned(), number);
        Some(Self {
            graph: Graph::of(nodes)?,
            lasting: nodes.iter().map(|it| it.0).collect(),
            next_node: after(nodes).unwrap_or(0).max(least_new),
            groups: groups.iter().map(|it| (it.0, it.0)).collect(),
            group_with: groups.iter().map(with_contents).collect(),
            next_group: after(groups).unwrap_or(0),
        })
    }

    /// The lasting number for one of the latest state's.
    pub fn lasting(&self, sort: Sort, number: u32) -> Option<u32> {
        match sort {
            Sort::Local => Some(number),
            Sort::Node => Some(self.lasting[*self.graph.places.get(&number)?]),
            Sort::Group => self.groups.get(&number).copied(),
        }
    }

    /// The number of the group `{ ... }`. One that is new is added to `definitions`.
    pub fn group(&mut self, contents: &str, definitions: &mut Vec<String>) -> u32 {
        self.group_with.get(contents).copied().unwrap_or_else(|| {
            let number = self.next_group;
            self.next_group = number.saturating_add(1);
            self.group_with.insert(contents.to_owned(), number);
            definitions.push(format!("attributes #{number} = {contents}"));
            number
        })
    }

    pub fn contents_of_group(&self, lasting: u32) -> Option<&str> {
        Some(self.group_with.iter().find(|it| *it.1 == lasting)?.0)
    }

    pub fn follow_groups(&mut self, groups: &[(u32, &str)], definitions: &mut Vec<String>) {
        let with_lasting = |&(number, text): &(u32, &str)| (number, self.group(text, definitions));
        self.groups = groups.iter().map(with_lasting).collect();
    }

    /// Turns to the next state's nodes, unless one is missing. `globals` are texts of one global in
    /// the two states, as LLVM wrote them.
    pub fn follow_nodes<'a>(
        &mut self,
        nodes: &[(u32, &str)],
        globals: impl Iterator<Item = (&'a str, &'a str)>,
        definitions: &mut Vec<String>,
    ) -> Option<()> {
        let graph = Graph::of(nodes)?;
        let mut pairs = Pairs {
            old: &self.graph,
            new: &graph,
            old_of: vec![None; nodes.len()],
            is_taken: vec![false; self.lasting.len()],
        };
        globals.for_each(|(old, new)| pairs.guess_from_text(old, new));
        pairs.guess_from_colours();
        pairs.undo_wrong_guesses();

        let old_of = pairs.old_of;
        let number = |old: &Option<usize>| match *old {
            Some(old) => self.lasting[old],
            None => {
                self.next_node = self.next_node.saturating_add(1);
                self.next_node - 1
            }
        };
        (self.lasting, self.graph) = (old_of.iter().map(number).collect(), graph);
        for (place, _) in old_of.iter().enumerate().filter(|it| it.1.is_none()) {
            let contents = scan::renumbered(nodes[place].1, |sort, it| self.lasting(sort, it))?;
            definitions.push(format!("!{} = {contents}", self.lasting[place]));
        }
        Some(())
    }
}
