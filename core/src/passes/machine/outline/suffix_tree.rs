//! A suffix tree, built by Ukkonen's algorithm in linear time.
//!
//! ```text
//! a b a b $        root -- a b --+-- a b $    leaf 0
//! 0 1 2 3 4          |           +-- $        leaf 2
//!                    +---- b ----+-- a b $    leaf 1
//!                    |           +-- $        leaf 3
//!                    +---- $                  leaf 4
//! ```
//!
//! Each suffix is a path from the root to a leaf. Where paths fork, the string up to the fork
//! occurs once for each leaf below it. So the forks are the repeats.
//!
//! No node owns a list or a map. Leaf `i` is the suffix that starts at `i`, and stores only its
//! parent. All edges share one hash table, whose keys can be worked out from its values.

use std::ops::Range;

/// Leaves are numbered first, then the root, then the other forks.
type Node = u32;

const VACANT: Node = Node::MAX;

/// A string that occurs more than once, and is not always followed by the same symbol.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Repeat<'a> {
    pub length: u32,
    /// Every place where it starts, in no particular order. They may overlap.
    pub starts: &'a [u32],
    /// The longest repeat that it begins with, by its place in [`SuffixTree::repeats`].
    pub parent: Option<usize>,
    pub parent_length: u32,
}

pub struct SuffixTree {
    /// Of each node.
    parents: Vec<Node>,
    /// Of each fork: how long its string is.
    depths: Vec<u32>,
    /// The leaves, so ordered that those below any one fork are together.
    leaves: Vec<u32>,
    /// Of each fork: where its leaves end in `leaves`, and how many they are.
    leaf_ends: Vec<u32>,
    leaf_counts: Vec<u32>,
    /// The most that was allocated at any time.
    pub peak_bytes: usize,
}

impl SuffixTree {
    /// The last symbol must occur nowhere else.
    pub fn new(text: &[u32]) -> Self {
        let mut builder = Builder::new(text);
        (0..text.len() as u32).for_each(|end| builder.extend(end));
        let building = bytes_of(&[
            &builder.parents,
            &builder.heads,
            &builder.depths,
            &builder.links,
            &builder.edges,
        ]);
        let mut tree = builder.into_tree();
        tree.gather_leaves(text.len());
        let built = bytes_of(&[
            &tree.parents,
            &tree.depths,
            &tree.leaves,
            &tree.leaf_ends,
            &tree.leaf_counts,
        ]);
        tree.peak_bytes = building.max(built);
        tree
    }

    pub fn repeats(&self) -> impl ExactSizeIterator<Item = Repeat<'_>> {
        (1..self.depths.len()).map(|fork| {
            let parent = self.parents[self.leaves.len() + fork] as usize - self.leaves.len();
            Repeat {
                length: self.depths[fork],
                starts: &self.leaves[self.leaves_of(fork)],
                parent: parent.checked_sub(1),
                parent_length: self.depths[parent],
            }
        })
    }

    fn leaves_of(&self, fork: usize) -> Range<usize> {
        let end = self.leaf_ends[fork] as usize;
        end - self.leaf_counts[fork] as usize..end
    }

    /// Counts all the leaves below each fork, from the bottom up. Then, from the top down, gives
    /// each fork a stretch of its parent's.
    fn gather_leaves(&mut self, length: usize) {
        let forks = self.depths.len();
        let parent_of = |node: usize| self.parents[node] as usize - length;
        let (mut counts, mut waiting) = (vec![0; forks], vec![0; forks]);
        (0..length).for_each(|leaf| counts[parent_of(leaf)] += 1);
        (1..forks).for_each(|fork| waiting[parent_of(length + fork)] += 1);
        let mut bottom_up = Vec::with_capacity(length);
        bottom_up.extend((1..forks as u32).filter(|&fork| waiting[fork as usize] == 0));
        let mut done = 0;
        while let Some(&fork) = bottom_up.get(done) {
            let parent = parent_of(length + fork as usize);
            counts[parent] += counts[fork as usize];
            waiting[parent] -= 1;
            bottom_up.extend((waiting[parent] == 0 && parent != 0).then_some(parent as u32));
            done += 1;
        }
        let mut ends = waiting;
        for &fork in bottom_up.iter().rev() {
            let parent = parent_of(length + fork as usize);
            ends[fork as usize] = ends[parent];
            ends[parent] += counts[fork as usize];
        }
        let mut leaves = bottom_up;
        leaves.resize(length, 0);
        for leaf in 0..length {
            let end = &mut ends[parent_of(leaf)];
            leaves[*end as usize] = leaf as u32;
            *end += 1;
        }
        (self.leaves, self.leaf_ends, self.leaf_counts) = (leaves, ends, counts);
    }
}

fn bytes_of(tables: &[&Vec<u32>]) -> usize {
    tables.iter().map(|table| table.capacity()).sum::<usize>() * size_of::<u32>()
}

struct Builder<'a> {
    text: &'a [u32],
    root: Node,
    parents: Vec<Node>,
    /// Of each fork: one place where its string starts, and that string's length.
    heads: Vec<u32>,
    depths: Vec<u32>,
    /// Of each fork: the fork whose string is the same without its first symbol.
    links: Vec<Node>,
    /// Each node but the root, filed under its parent and the first symbol of its edge.
    edges: Vec<Node>,
    /// The longest suffix that has no leaf yet, and the deepest fork that is known to be on its path.
    next_leaf: u32,
    active: Node,
}

impl<'a> Builder<'a> {
    fn new(text: &'a [u32]) -> Self {
        let length = text.len();
        // There are fewer forks than leaves, so no table ever grows.
        let table = || Vec::with_capacity(length + 1);
        let mut builder = Self {
            text,
            root: length as Node,
            parents: Vec::with_capacity(2 * length + 1),
            heads: table(),
            depths: table(),
            links: table(),
            edges: vec![VACANT; 3 * length],
            next_leaf: 0,
            active: length as Node,
        };
        builder.parents.resize(length, VACANT);
        builder.add_fork(VACANT, 0, 0);
        builder
    }

    fn into_tree(self) -> SuffixTree {
        SuffixTree {
            parents: self.parents,
            depths: self.depths,
            leaves: Vec::new(),
            leaf_ends: Vec::new(),
            leaf_counts: Vec::new(),
            peak_bytes: 0,
        }
    }

    /// Adds the symbol at `end` to every suffix. Those with a leaf grow by themselves. Each of the
    /// others gets a leaf, longest first, until one is in the tree already: then so are all shorter.
    fn extend(&mut self, end: u32) {
        let mut unlinked = None;
        while self.next_leaf <= end {
            let (start, length) = (self.next_leaf, end - self.next_leaf);
            let (slot, child) = self.descend(start, length);
            let is_at_fork = self.depth(self.active) == length;
            let is_known = child != VACANT && self.symbol(child, length) == self.text[end as usize];
            let mut fork = self.active;
            if !is_at_fork && !is_known {
                fork = self.add_fork(self.active, start, length);
                self.edges[slot] = fork;
                self.attach(child, fork);
            }
            if let Some(earlier) = unlinked {
                self.links[(earlier - self.root) as usize] = fork;
            }
            if is_known {
                return;
            }
            unlinked = (!is_at_fork).then_some(fork);
            self.attach(start, fork);
            self.active = self.links[(self.active - self.root) as usize];
            self.next_leaf += 1;
        }
    }

    /// Moves down to the last fork within the `length` symbols at `start`, a whole edge at a time.
    /// Gives the edge by which the path goes on.
    fn descend(&mut self, start: u32, length: u32) -> (usize, Node) {
        loop {
            let next = self.text[(start + self.depth(self.active)) as usize];
            let slot = self.slot(self.active, next);
            match self.edges[slot] {
                child if child != VACANT && self.depth(child) <= length => self.active = child,
                child => return (slot, child),
            }
        }
    }

    fn add_fork(&mut self, parent: Node, head: u32, depth: u32) -> Node {
        self.parents.push(parent);
        self.heads.push(head);
        self.depths.push(depth);
        self.links.push(self.root);
        self.parents.len() as Node - 1
    }

    fn attach(&mut self, child: Node, parent: Node) {
        self.parents[child as usize] = parent;
        let slot = self.slot(parent, self.symbol(child, self.depth(parent)));
        self.edges[slot] = child;
    }

    /// Where the edge from `parent` that starts with `symbol` is, or would go.
    fn slot(&self, parent: Node, symbol: u32) -> usize {
        let key = u64::from(parent) << 32 | u64::from(symbol);
        let hash = (key ^ key >> 29).wrapping_mul(0x9e37_79b9_7f4a_7c15) >> 32;
        let mut slot = ((hash * self.edges.len() as u64) >> 32) as usize;
        let is_meant = |child: Node| {
            self.parents[child as usize] == parent
                && self.symbol(child, self.depth(parent)) == symbol
        };
        while self.edges[slot] != VACANT && !is_meant(self.edges[slot]) {
            slot = (slot + 1) % self.edges.len();
        }
        slot
    }

    /// A leaf has no end.
    fn depth(&self, node: Node) -> u32 {
        (node.checked_sub(self.root)).map_or(u32::MAX, |fork| self.depths[fork as usize])
    }

    /// One symbol of the string that leads to the node.
    fn symbol(&self, node: Node, index: u32) -> u32 {
        let head = (node.checked_sub(self.root)).map_or(node, |fork| self.heads[fork as usize]);
        self.text[(head + index) as usize]
    }
}

#[cfg(test)]
mod tests {
    use std::collections::{BTreeMap, BTreeSet};

    use proptest::prelude::*;

    use super::*;

    /// Each string that is followed by two different symbols, with all its starts.
    fn brute_force(text: &[u32]) -> BTreeMap<&[u32], Vec<u32>> {
        let mut found = BTreeMap::<&[u32], Vec<u32>>::new();
        for start in 0..text.len() {
            for end in start + 1..text.len() {
                found
                    .entry(&text[start..end])
                    .or_default()
                    .push(start as u32);
            }
        }
        found.retain(|string, starts| {
            let next = starts.iter().map(|&it| text[it as usize + string.len()]);
            next.collect::<BTreeSet<_>>().len() > 1
        });
        found
    }

    proptest! {
        #[test]
        fn the_forks_are_the_repeats(alphabet in 1..6_u32, symbols in prop::collection::vec(0..60_u32, 0..90)) {
            // One symbol in ten ends a block.
            let symbol = |(&it, place)| if it < 54 { it % alphabet } else { place };
            let text: Vec<u32> = symbols.iter().zip(100..).map(symbol).chain([99]).collect();
            let tree = SuffixTree::new(&text);
            let string = |it: &Repeat| &text[it.starts[0] as usize..][..it.length as usize];
            let repeats: Vec<Repeat> = tree.repeats().collect();
            let mut found = BTreeMap::new();
            for repeat in &repeats {
                let above = repeat.parent.map_or(&[][..], |parent| string(&repeats[parent]));
                prop_assert_eq!(above, &string(repeat)[..repeat.parent_length as usize]);
                let mut starts = repeat.starts.to_vec();
                starts.sort_unstable();
                prop_assert_eq!(found.insert(string(repeat), starts), None);
            }
            prop_assert_eq!(found, brute_force(&text));
        }
    }

    /// One symbol over and over gives the most forks, and the deepest tree. A quadratic or a
    /// recursive builder would not get through it.
    #[test]
    fn the_worst_text_takes_under_40_bytes_a_symbol() {
        let text: Vec<u32> = std::iter::repeat_n(0, 300_000).chain([1]).collect();
        let tree = SuffixTree::new(&text);
        assert_eq!(tree.repeats().len(), 299_999);
        assert!(tree.peak_bytes + size_of_val(&text[..]) <= 40 * text.len());
    }
}
