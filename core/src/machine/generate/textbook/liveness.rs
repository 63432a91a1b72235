//! Where each value is live, and all that follows from that: its interval, the registers that it
//! cannot have, and the values that it interferes with.

use std::collections::BTreeSet;

use cranelift_entity::SecondaryMap;
use indexmap::IndexSet;
use petgraph::graph::{NodeIndex, UnGraph};
use rustc_hash::{FxBuildHasher, FxHashSet};

use super::problem::{Mask, Op, Problem, Temp, mask_of};

/// The graph has an edge for each two values that are live at once. Past this many it would grow
/// with the square of the function, and nearly all of them end up on the stack in any case.
const MOST_AT_ONCE: usize = 200;

#[derive(Clone, Default)]
pub struct Life {
    /// The first and the last position at which it is live. There may be holes between them.
    pub start: usize,
    pub end: usize,
    /// How often it is read or written in one call of the function.
    pub cost: f32,
    /// The real registers that it interferes with.
    pub forbidden: Mask,
    pub(super) is_crowded_out: bool,
    is_mentioned: bool,
}

type Live = IndexSet<Temp, FxBuildHasher>;

impl Problem {
    pub(super) fn analyse(&mut self) {
        let live_in = self.solve_liveness();
        self.find_lost_copies(&live_in);
        let mut lives = SecondaryMap::<Temp, Life>::new();
        self.each_segment(|temp, start, end| {
            let life = &mut lives[temp];
            let is_first = !std::mem::replace(&mut life.is_mentioned, true);
            life.start = if is_first {
                start
            } else {
                life.start.min(start)
            };
            life.end = life.end.max(end);
        });
        self.walk_backwards(|op, weight, live, live_real| {
            for temp in op.reads().chain(op.writes()) {
                lives[temp].cost += weight;
            }
            // A copy's two ends hold the same bits, so they may share a register.
            let (source, clobbers) = match *op {
                Op::Copy { from, .. } => (Some(from), 0),
                Op::Inst { clobbers, .. } => (None, clobbers),
            };
            let written = mask_of(op.writes()) | clobbers;
            if written != 0 {
                for &value in live.iter().filter(|&&it| Some(it) != source) {
                    lives[value].forbidden |= written;
                }
            }
            for value in op.writes() {
                lives[value].forbidden |= written | (live_real & !mask_of(source));
            }
        });
        let is_value = |&temp: &Temp| !temp.is_real() && lives[temp].is_mentioned;
        self.values = self.temps().filter(is_value).collect();
        self.values.sort_by_key(|&value| lives[value].start);
        self.lives = lives;
        self.thin_out();
    }

    /// Follows each value from its reads back to its writes. Gives what is live into each block.
    fn solve_liveness(&mut self) -> Vec<Vec<Temp>> {
        let count = self.blocks.len();
        let predecessors = self.selected.predecessors();
        let mut read_first = SecondaryMap::<Temp, Vec<usize>>::new();
        let mut written = SecondaryMap::<Temp, Vec<usize>>::new();
        for (block, ops) in self.blocks.iter().enumerate() {
            for op in &self.ops[ops.clone()] {
                for read in op.reads().filter(|&it| written[it].last() != Some(&block)) {
                    read_first[read].push(block);
                }
                op.writes().for_each(|it| written[it].push(block));
            }
        }
        let (mut live_in, mut live_out) = (vec![Vec::new(); count], vec![Vec::new(); count]);
        for value in self.temps().filter(|it| !it.is_real()) {
            let mut worklist = std::mem::take(&mut read_first[value]);
            while let Some(block) = worklist.pop() {
                if live_in[block].last() == Some(&value) {
                    continue;
                }
                live_in[block].push(value);
                for &earlier in &predecessors[block] {
                    if live_out[earlier].last() != Some(&value) {
                        live_out[earlier].push(value);
                        let passes_through = written[value].binary_search(&earlier).is_err();
                        worklist.extend(passes_through.then_some(earlier));
                    }
                }
            }
        }
        self.live_out = live_out;
        live_in
    }

    /// Gives each operation with its block's weight, and the values and real registers that are
    /// live after it.
    fn walk_backwards(&self, mut visit: impl FnMut(&Op, f32, &Live, Mask)) {
        for (number, ops) in self.blocks.iter().enumerate() {
            let weight = self.selected.blocks[number].heat.weight();
            let counts = |it: &Temp| !it.is_real() && !self.lives[*it].is_crowded_out;
            let mut live: Live = self.live_out[number]
                .iter()
                .copied()
                .filter(counts)
                .collect();
            let mut live_real = 0;
            for op in self.ops[ops.clone()].iter().rev() {
                visit(op, weight, &live, live_real);
                for written in op.writes() {
                    live.swap_remove(&written);
                }
                live.extend(op.reads().filter(counts));
                live_real = (live_real & !mask_of(op.writes())) | mask_of(op.reads());
            }
        }
    }

    /// Gives each stretch of a block in which a value is live, by its first and last position.
    pub(super) fn each_segment(&self, mut visit: impl FnMut(Temp, usize, usize)) {
        let mut ends = indexmap::IndexMap::<Temp, usize, FxBuildHasher>::default();
        for (ops, live_out) in self.blocks.iter().zip(&self.live_out) {
            ends.extend(live_out.iter().map(|&value| (value, 2 * ops.end - 1)));
            for index in ops.clone().rev() {
                for written in self.ops[index].writes() {
                    let start = 2 * index + 1;
                    visit(written, start, ends.swap_remove(&written).unwrap_or(start));
                }
                for read in self.ops[index].reads() {
                    ends.entry(read).or_insert(2 * index);
                }
            }
            while let Some((value, end)) = ends.pop() {
                visit(value, 2 * ops.start, end);
            }
        }
    }

    /// Where too many intervals overlap, takes out the one that ends last.
    fn thin_out(&mut self) {
        let mut active = BTreeSet::new();
        for &value in &self.values {
            let Life { start, end, .. } = self.lives[value];
            while active.first().is_some_and(|&(end, _)| end < start) {
                active.pop_first();
            }
            active.insert((end, value));
            if active.len() > MOST_AT_ONCE
                && let Some((_, last)) = active.pop_last()
            {
                self.lives[last].is_crowded_out = true;
                self.crowded_out.push(last);
            }
        }
        self.values.retain(|&it| !self.lives[it].is_crowded_out);
    }

    /// What an operation writes interferes with all that is live after it, but for a copy's source.
    pub fn interference(&self) -> Interference {
        let mut interference = Interference::default();
        for _ in self.temps() {
            interference.graph.add_node(());
        }
        self.walk_backwards(|op, _, live, _| {
            let is_value = |it: &Temp| !it.is_real() && !self.lives[*it].is_crowded_out;
            for written in op.writes().filter(is_value) {
                for other in live.iter().copied().chain(op.writes().filter(is_value)) {
                    let is_source = matches!(*op, Op::Copy { from, .. } if from == other);
                    if !is_source && self.is_vector(other) == self.is_vector(written) {
                        interference.add(written, other);
                    }
                }
            }
        });
        interference
    }
}

/// An edge joins two values that cannot share a register. The edges to real registers are kept
/// apart, in [`Life::forbidden`].
#[derive(Default)]
pub struct Interference {
    graph: UnGraph<(), ()>,
    edges: FxHashSet<(Temp, Temp)>,
}

fn node(temp: Temp) -> NodeIndex {
    NodeIndex::new(temp.as_u32() as usize)
}

impl Interference {
    /// Gives whether the edge is new.
    pub fn add(&mut self, one: Temp, other: Temp) -> bool {
        let is_new = one != other && self.edges.insert((one.min(other), one.max(other)));
        if is_new {
            self.graph.add_edge(node(one), node(other), ());
        }
        is_new
    }

    pub fn contains(&self, one: Temp, other: Temp) -> bool {
        self.edges.contains(&(one.min(other), one.max(other)))
    }

    pub fn neighbours(&self, value: Temp) -> impl Iterator<Item = Temp> {
        (self.graph.neighbors(node(value))).map(|it| Temp::from_u32(it.index() as u32))
    }
}
