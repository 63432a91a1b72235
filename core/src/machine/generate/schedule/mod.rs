//! List scheduling: starts the slow instructions of a block early, and fills the wait with others.
//!
//! ```text
//! cycle 0  mov v1, [a]                 cycle 0  mov v1, [a]
//!       4  imul v2, v1, 3        =>          1  mov v3, [b]
//!       5  mov v3, [b]                       4  imul v2, v1, 3
//!       9  add v2, v3                        7  add v2, v3
//! ```
//!
//! The model is a processor that issues one instruction in each cycle, in order, and stalls until
//! its operands are there.

mod dependences;
mod latency;

use std::cmp::Reverse;
use std::ops::Range;

pub use dependences::{Dependence, Kind};

use super::virtual_code::Selected;
use crate::ir::Block;

/// A stretch of one block, with its best order. Its instructions are numbered in their old order.
#[derive(Debug, PartialEq)]
pub struct Schedule {
    pub block: usize,
    pub origin: Option<Block>,
    /// Where in the block it begins.
    pub start: usize,
    pub nodes: Vec<Node>,
    pub issues: Vec<Issue>,
    /// Until the last result is there, in the old order and in the new.
    pub cycles_before: u32,
    pub cycles_after: u32,
}

/// An instruction in the dependence graph.
#[derive(Debug, PartialEq)]
pub struct Node {
    pub latency: u32,
    pub successors: Vec<Dependence>,
    /// The cycles on the longest path from its start to the end. It is its priority.
    pub path: u32,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Issue {
    pub node: usize,
    pub cycle: u32,
    /// How long the processor has stalled just before.
    pub stall: u32,
    /// How many instructions were ready, with this one.
    pub ready: usize,
}

/// One for each stretch in which there is something to choose.
pub fn schedules(function: &Selected) -> Vec<Schedule> {
    let mut schedules = Vec::new();
    for (number, block) in function.blocks.iter().enumerate() {
        let flags_in_use = dependences::flags_in_use(&block.insts);
        for Range { start, end } in dependences::stretches(&block.insts) {
            let mut nodes = dependences::graph(&block.insts[start..end], &flags_in_use[start..end]);
            measure_paths(&mut nodes);
            let issues = list_schedule(&nodes);
            schedules.push(Schedule {
                block: number,
                origin: block.origin,
                start,
                cycles_before: cycles(&nodes, 0..nodes.len()),
                cycles_after: cycles(&nodes, issues.iter().map(|it| it.node)),
                nodes,
                issues,
            });
        }
    }
    schedules
}

/// Every edge leads to a later instruction.
fn measure_paths(nodes: &mut [Node]) {
    for index in (0..nodes.len()).rev() {
        let onward = nodes[index].successors.iter();
        let paths = onward.map(|edge| edge.delay + nodes[edge.to].path);
        nodes[index].path = paths.fold(nodes[index].latency, u32::max);
    }
}

/// In each cycle, issues the ready instruction that has the longest path ahead of it.
fn list_schedule(nodes: &[Node]) -> Vec<Issue> {
    let mut pipeline = Pipeline::new(nodes);
    let mut issues = Vec::new();
    while let Some(soonest) = pipeline.candidates().map(|(_, from)| from).min() {
        let cycle = soonest.max(pipeline.cycle);
        let ready = || pipeline.candidates().filter(|&(_, from)| from <= cycle);
        let best = ready().max_by_key(|&(node, _)| (nodes[node].path, Reverse(node)));
        let (node, _) = best.expect("the soonest is ready");
        issues.push(Issue {
            node,
            cycle,
            stall: cycle - pipeline.cycle,
            ready: ready().count(),
        });
        pipeline.issue(node);
    }
    issues
}

fn cycles(nodes: &[Node], order: impl Iterator<Item = usize>) -> u32 {
    let mut pipeline = Pipeline::new(nodes);
    let ends = order.map(|node| pipeline.issue(node) + nodes[node].latency);
    ends.max().unwrap_or(0)
}

/// The processor, part of the way through a stretch.
pub struct Pipeline<'a> {
    nodes: &'a [Node],
    /// The first in which it can issue again.
    pub cycle: u32,
    /// By node: how many of its predecessors are not issued yet, and when its operands are there.
    unissued: Vec<usize>,
    earliest: Vec<u32>,
    candidates: Vec<usize>,
}

impl<'a> Pipeline<'a> {
    pub fn new(nodes: &'a [Node]) -> Self {
        let mut unissued = vec![0; nodes.len()];
        for edge in nodes.iter().flat_map(|node| &node.successors) {
            unissued[edge.to] += 1;
        }
        Self {
            nodes,
            cycle: 0,
            candidates: (0..nodes.len()).filter(|&it| unissued[it] == 0).collect(),
            earliest: vec![0; nodes.len()],
            unissued,
        }
    }

    /// Those whose predecessors are all issued, each with the cycle from which it is ready.
    pub fn candidates(&self) -> impl Iterator<Item = (usize, u32)> {
        (self.candidates.iter()).map(|&node| (node, self.earliest[node]))
    }

    /// Gives the cycle in which that happens.
    pub fn issue(&mut self, node: usize) -> u32 {
        let cycle = self.cycle.max(self.earliest[node]);
        self.candidates.retain(|&it| it != node);
        for edge in &self.nodes[node].successors {
            self.earliest[edge.to] = self.earliest[edge.to].max(cycle + edge.delay);
            self.unissued[edge.to] -= 1;
            if self.unissued[edge.to] == 0 {
                self.candidates.push(edge.to);
            }
        }
        self.cycle = cycle + 1;
        cycle
    }
}

impl Schedule {
    /// The instructions of one longest path.
    pub fn critical_path(&self) -> Vec<usize> {
        let nodes = &self.nodes;
        let first = (0..nodes.len()).max_by_key(|&node| (nodes[node].path, Reverse(node)));
        let next = |&node: &usize| {
            let mut onward = nodes[node].successors.iter();
            let longest = onward.find(|edge| edge.delay + nodes[edge.to].path == nodes[node].path);
            Some(longest?.to)
        };
        std::iter::successors(first, next).collect()
    }

    /// No order can take fewer cycles than this.
    pub fn critical_cycles(&self) -> u32 {
        self.nodes.iter().map(|it| it.path).max().unwrap_or(0)
    }
}

impl Selected {
    /// Puts some instructions of a block in a new order, and gives the order that undoes that.
    pub fn reorder(&mut self, block: usize, start: usize, order: &[usize]) -> Vec<usize> {
        let insts = &mut self.blocks[block].insts[start..start + order.len()];
        let (old, mut inverse) = (insts.to_vec(), vec![0; order.len()]);
        for (place, &node) in order.iter().enumerate() {
            (insts[place], inverse[node]) = (old[node].clone(), place);
        }
        inverse
    }
}
