//! The four dataflow problems of lazy code motion, as the Dragon book has them (section 9.5). With
//! one expression, each set is a single truth value for each node.

use std::collections::VecDeque;

use super::region::{Node, Place, Region};
use crate::analysis::dataflow::{Direction, Meet};
use crate::ir::Inst;

/// What the sets say to do.
#[derive(Default)]
pub struct Placement {
    pub insertions: Vec<Place>,
    /// The computations that stay, and whose results are used again.
    pub providers: Vec<Inst>,
    pub redundant: Vec<Inst>,
    /// Those that stay, although some path has computed the same before.
    pub partly_redundant: Vec<Inst>,
}

pub fn solve(region: &Region) -> Placement {
    use {Direction::*, Meet::*};
    let nodes = &region.nodes;

    // Anticipated: every path from here computes it. It is safe to compute it here.
    // What may trap does not get the benefit of the doubt in a loop, which might never end.
    let anticipated = Flow::solve(nodes, Backward, Intersection, !region.may_trap, |n, out| {
        nodes[n].uses() || (out && !nodes[n].kills && !nodes[n].may_stop)
    });

    // Available: every path to here has it, if it is computed wherever it is anticipated.
    let available = Flow::solve(nodes, Forward, Intersection, true, |n, at_top| {
        nodes[n].computes.is_some() || ((anticipated.at_top[n] || at_top) && !nodes[n].kills)
    });
    let earliest = |n: usize| anticipated.at_top[n] && !available.at_top[n];

    // Postponable: every path to here has passed an earliest place, and no use since.
    let postponable = Flow::solve(nodes, Forward, Intersection, true, |n, at_top| {
        (earliest(n) || at_top) && !nodes[n].uses() && !nodes[n].kills
    });
    let may_place = |n: usize| earliest(n) || postponable.at_top[n];
    let latest: Vec<bool> = (0..nodes.len())
        .map(|n| {
            may_place(n) && (nodes[n].uses() || !nodes[n].after.iter().all(|&it| may_place(it)))
        })
        .collect();

    // Used: some path from here needs the value before it is computed again.
    let used = Flow::solve(nodes, Backward, Union, false, |n, out| {
        (nodes[n].uses() || (out && nodes[n].computes.is_none())) && !latest[n]
    });

    // This one only explains: some path to here has computed it.
    let seen = Flow::solve(nodes, Forward, Union, false, |n, at_top| {
        nodes[n].computes.is_some() || (at_top && !nodes[n].kills)
    });

    let mut placement = Placement::default();
    for (n, node) in nodes.iter().enumerate() {
        match node.computes {
            Some(inst) if node.uses() && !latest[n] => placement.redundant.push(inst),
            Some(inst) => {
                placement
                    .providers
                    .extend(used.at_bottom[n].then_some(inst));
                placement
                    .partly_redundant
                    .extend(seen.at_top[n].then_some(inst));
            }
            None if latest[n] && used.at_bottom[n] => placement.insertions.push(node.place),
            None => {}
        }
    }
    placement
}

/// The book's IN and OUT, by node.
struct Flow {
    at_top: Vec<bool>,
    at_bottom: Vec<bool>,
}

impl Flow {
    /// Each node starts with the `guess`. Nothing holds outside the region.
    fn solve(
        nodes: &[Node],
        direction: Direction,
        meet: Meet,
        guess: bool,
        transfer: impl Fn(usize, bool) -> bool,
    ) -> Self {
        let (mut met, mut transferred) = (vec![guess; nodes.len()], vec![guess; nodes.len()]);
        let mut pending: VecDeque<usize> = (0..nodes.len()).collect();
        let mut is_pending = vec![true; nodes.len()];
        while let Some(n) = pending.pop_front() {
            is_pending[n] = false;
            let node = &nodes[n];
            let (sources, targets, is_at_border) = match direction {
                Direction::Forward => (&node.before, &node.after, node.before.is_empty()),
                Direction::Backward => (&node.after, &node.before, node.may_leave),
            };
            met[n] = match meet {
                Meet::Intersection => !is_at_border && sources.iter().all(|&it| transferred[it]),
                Meet::Union => sources.iter().any(|&it| transferred[it]),
            };
            if transferred[n] != transfer(n, met[n]) {
                transferred[n] = !transferred[n];
                for &target in targets {
                    if !std::mem::replace(&mut is_pending[target], true) {
                        pending.push_back(target);
                    }
                }
            }
        }
        let (at_top, at_bottom) = match direction {
            Direction::Forward => (met, transferred),
            Direction::Backward => (transferred, met),
        };
        Self { at_top, at_bottom }
    }
}
