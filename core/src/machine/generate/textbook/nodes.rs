//! The interference graph while it is being taken apart, with the worklists that say what can be
//! done next. A list may hold a node that no longer belongs there, so each is checked as it comes out.

use std::cmp::Reverse;
use std::collections::{BinaryHeap, VecDeque};

use cranelift_entity::SecondaryMap;

use super::liveness::Interference;
use super::problem::{Mask, Problem, Temp, mask_of};

/// These two keep a value that lives through a huge function from making the work quadratic.
const MOST_TRIES_OF_A_COPY: u8 = 8;
const MOST_EDGES_TO_SEARCH: usize = 2000;

#[derive(Clone, Default)]
struct Node {
    is_in_graph: bool,
    merged_into: Option<Temp>,
    /// Its neighbours that are still in the graph, and all that it has ever had.
    neighbours: usize,
    edges: usize,
    /// Only those of its palette.
    forbidden: Mask,
    cost: f32,
    copies: Vec<usize>,
    /// How many of those are not settled.
    open_copies: usize,
    /// Those that are worth another try when it or a neighbour becomes easy.
    postponed: Vec<usize>,
}

#[derive(Clone, Copy, PartialEq)]
enum CopyState {
    Waiting,
    Postponed,
    Settled,
}

pub struct Nodes<'a> {
    problem: &'a Problem,
    graph: Interference,
    nodes: SecondaryMap<Temp, Node>,
    copies: Vec<(usize, Temp, Temp)>,
    /// With how often each has been tried.
    states: Vec<(CopyState, u8)>,
    waiting: BinaryHeap<Reverse<usize>>,
    easy_without_copies: VecDeque<Temp>,
    easy_with_copies: VecDeque<Temp>,
    /// By the price that each had when it was put in. Taking a neighbour away only raises that.
    by_price: BinaryHeap<Reverse<(u32, Temp)>>,
    /// Those whose spill was vetoed.
    spared: Vec<Temp>,
    left: usize,
}

impl<'a> Nodes<'a> {
    pub fn build(problem: &'a Problem) -> Self {
        let copies = problem.copies();
        let mut built = Self {
            problem,
            graph: problem.interference(),
            nodes: SecondaryMap::new(),
            states: vec![(CopyState::Waiting, 0); copies.len()],
            waiting: (0..copies.len()).map(Reverse).collect(),
            copies,
            easy_without_copies: VecDeque::new(),
            easy_with_copies: VecDeque::new(),
            by_price: BinaryHeap::new(),
            spared: Vec::new(),
            left: problem.values.len(),
        };
        for &value in &problem.values {
            let (life, edges) = (&problem.lives[value], built.graph.neighbours(value).count());
            built.nodes[value] = Node {
                is_in_graph: true,
                neighbours: edges,
                edges,
                forbidden: life.forbidden & mask_of(problem.palette(value).iter().copied()),
                cost: life.cost,
                ..Node::default()
            };
        }
        for (index, &(_, to, from)) in built.copies.iter().enumerate() {
            for end in [to, from] {
                built.nodes[end].copies.push(index);
                built.nodes[end].open_copies += 1;
            }
        }
        for &value in &problem.values {
            built.file(value);
            built.by_price.push(Reverse((built.price(value), value)));
        }
        built
    }

    /// K.
    pub fn colours(&self, value: Temp) -> usize {
        self.problem.palette(value).len()
    }

    pub fn forbidden(&self, value: Temp) -> Mask {
        self.nodes[value].forbidden
    }

    pub fn degree(&self, value: Temp) -> usize {
        self.nodes[value].neighbours + self.forbidden(value).count_ones() as usize
    }

    pub fn is_easy(&self, value: Temp) -> bool {
        self.degree(value) < self.colours(value)
    }

    pub fn is_hub(&self, value: Temp) -> bool {
        self.nodes[value].edges > MOST_EDGES_TO_SEARCH
    }

    pub fn cost(&self, value: Temp) -> f32 {
        self.nodes[value].cost
    }

    /// Its cost for each neighbour. The bits of a positive float sort as the float does.
    fn price(&self, value: Temp) -> u32 {
        (self.cost(value) / self.degree(value).max(1) as f32).to_bits()
    }

    /// `one` may be a real register.
    pub fn interfere(&self, one: Temp, other: Temp) -> bool {
        other.is_real()
            || self.forbidden(other) & one.mask() != 0
            || self.graph.contains(one, other)
    }

    pub fn neighbours(&self, value: Temp) -> impl Iterator<Item = Temp> {
        (self.graph.neighbours(value)).filter(|&it| self.nodes[it].is_in_graph)
    }

    /// The nodes, or real registers, that its neighbours have become.
    pub fn former_neighbours(&mut self, value: Temp) -> Vec<Temp> {
        let neighbours: Vec<Temp> = self.graph.neighbours(value).collect();
        neighbours.into_iter().map(|it| self.node_of(it)).collect()
    }

    /// The node that a value has been merged into.
    pub fn node_of(&mut self, mut value: Temp) -> Temp {
        while let Some(next) = self.nodes[value].merged_into {
            self.nodes[value].merged_into = self.nodes[next].merged_into.or(Some(next));
            value = next;
        }
        value
    }

    /// Its position in the code, and the nodes of its target and its source.
    pub fn copy(&mut self, index: usize) -> (usize, Temp, Temp) {
        let (position, to, from) = self.copies[index];
        (position, self.node_of(to), self.node_of(from))
    }

    /// Merging takes as long as the second has edges and copies. A real register always comes first.
    pub fn larger_first(&self, one: Temp, other: Temp) -> (Temp, Temp) {
        let size = |it: Temp| {
            let node = &self.nodes[it];
            (it.is_real(), node.edges + node.copies.len(), Reverse(it))
        };
        match size(one) >= size(other) {
            true => (one, other),
            false => (other, one),
        }
    }

    pub fn next_easy_without_copies(&mut self) -> Option<Temp> {
        loop {
            let value = self.easy_without_copies.pop_front()?;
            let node = &self.nodes[value];
            if node.is_in_graph && node.open_copies == 0 && self.is_easy(value) {
                return Some(value);
            }
        }
    }

    pub fn next_easy_with_copies(&mut self) -> Option<Temp> {
        loop {
            let value = self.easy_with_copies.pop_front()?;
            if self.nodes[value].is_in_graph && self.is_easy(value) {
                return Some(value);
            }
        }
    }

    /// The busiest that is waiting.
    pub fn next_copy(&mut self) -> Option<usize> {
        loop {
            let Reverse(index) = self.waiting.pop()?;
            if self.states[index].0 == CopyState::Waiting {
                return Some(index);
            }
        }
    }

    /// Also gives whether there is no other to choose.
    pub fn next_cheapest(&mut self) -> Option<(Temp, bool)> {
        self.spared.retain(|&it| self.nodes[it].is_in_graph);
        while let Some(Reverse((price, value))) = self.by_price.pop() {
            if !self.nodes[value].is_in_graph || self.spared.contains(&value) {
                continue;
            } else if price == self.price(value) {
                return Some((value, self.left == self.spared.len() + 1));
            }
            self.by_price.push(Reverse((self.price(value), value)));
        }
        Some((self.spared.pop()?, true))
    }

    pub fn spare(&mut self, value: Temp) {
        self.spared.push(value);
    }

    pub fn remove(&mut self, value: Temp) {
        self.nodes[value].is_in_graph = false;
        self.left -= 1;
        for neighbour in Vec::from_iter(self.neighbours(value)) {
            self.lose_neighbour(neighbour);
        }
    }

    pub fn merge(&mut self, kept: Temp, merged: Temp) {
        let gone = std::mem::take(&mut self.nodes[merged]);
        self.nodes[merged].merged_into = Some(kept);
        self.left -= 1;
        for neighbour in Vec::from_iter(self.neighbours(merged)) {
            self.separate(kept, neighbour);
            self.lose_neighbour(neighbour);
        }
        gone.postponed.into_iter().for_each(|it| self.retry(it));
        let node = &mut self.nodes[kept];
        node.copies.extend(gone.copies);
        node.open_copies += gone.open_copies;
        node.forbidden |= gone.forbidden;
        node.cost += gone.cost;
        self.by_price.push(Reverse((self.price(kept), kept)));
    }

    /// Adds an edge. `one` may be a real register.
    pub fn separate(&mut self, one: Temp, other: Temp) {
        if one.is_real() {
            self.nodes[other].forbidden |= one.mask();
        } else if self.graph.add(one, other) {
            for end in [one, other] {
                self.nodes[end].neighbours += 1;
                self.nodes[end].edges += 1;
            }
        }
    }

    fn lose_neighbour(&mut self, value: Temp) {
        self.nodes[value].neighbours -= 1;
        if self.degree(value) + 1 != self.colours(value) {
            return;
        }
        self.file(value);
        let mut near = vec![value];
        if !self.is_hub(value) {
            near.extend(self.neighbours(value));
        }
        for node in near {
            for index in std::mem::take(&mut self.nodes[node].postponed) {
                self.retry(index);
            }
        }
    }

    /// Puts a node on the list that it belongs on, if it is easy.
    fn file(&mut self, value: Temp) {
        match self.nodes[value].open_copies {
            _ if !self.nodes[value].is_in_graph || !self.is_easy(value) => {}
            0 => self.easy_without_copies.push_back(value),
            _ => self.easy_with_copies.push_back(value),
        }
    }

    pub fn postpone(&mut self, index: usize) {
        let (_, to, from) = self.copy(index);
        self.states[index] = (CopyState::Postponed, self.states[index].1 + 1);
        if self.states[index].1 < MOST_TRIES_OF_A_COPY {
            self.nodes[to].postponed.push(index);
            self.nodes[from].postponed.push(index);
        }
    }

    fn retry(&mut self, index: usize) {
        if let (state @ CopyState::Postponed, ..MOST_TRIES_OF_A_COPY) = &mut self.states[index] {
            *state = CopyState::Waiting;
            self.waiting.push(Reverse(index));
        }
    }

    /// The copy is gone, or stays for good.
    pub fn settle(&mut self, index: usize) {
        if std::mem::replace(&mut self.states[index].0, CopyState::Settled) != CopyState::Settled {
            let (_, to, from) = self.copy(index);
            for end in [to, from] {
                self.nodes[end].open_copies -= 1;
                self.file(end);
            }
        }
    }

    pub fn give_up_copies_of(&mut self, value: Temp) {
        for index in std::mem::take(&mut self.nodes[value].copies) {
            self.settle(index);
        }
    }
}
