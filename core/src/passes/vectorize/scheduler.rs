//! The bundle scheduler: can these instructions all happen at one point?
//!
//! They meet at the last of them. Whatever lies between and depends on an earlier one has to move
//! below that point. If a later one depends on such a thing in turn, there is a cycle, and no order
//! will do.
//!
//! ```text
//! store %x0, %a0     <- bundle      The store to %a0 must come before the load, which may read it,
//! %b1 = load %p                     and the load before the store to %a1, which needs its value.
//! store %b1, %a1     <- bundle      So the two stores cannot become one.
//! ```

use std::collections::VecDeque;

use rustc_hash::{FxHashMap, FxHashSet};

use super::dependencies::DependencyGraph;
use crate::ir::{At, Function, Inst};
use crate::trace::{Context, Step};

/// The most instructions that a bundle may span. The dependency graph costs the square of this.
const LONGEST_STRETCH: usize = 1200;

pub struct Schedule {
    /// Where the bundle meets.
    pub last: Inst,
    /// What must move below it, in order.
    pub dependents: Vec<Inst>,
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Dependence {
    Use,
    Memory,
    /// Through memory, but only because pointer parameters may overlap.
    Parameters,
    Barrier,
}

pub enum Unschedulable {
    TooFarApart,
    /// From one member of the bundle to another: each instruction, with how it depends on the one before.
    Cycle(Vec<(Inst, Dependence)>),
}

/// The members are distinct instructions of one block, and none is a phi.
pub fn plan(
    cx: &Context,
    graph: &mut DependencyGraph,
    bundle: &[Inst],
) -> Result<Schedule, Unschedulable> {
    let members: FxHashSet<Inst> = bundle.iter().copied().collect();
    let stretch = stretch_of(cx, bundle[0], &members).ok_or(Unschedulable::TooFarApart)?;
    graph.cover(cx, &stretch);
    // All that is going down to the meeting point or past it, each with what it depends on.
    let mut sinking = FxHashMap::<Inst, Option<(Inst, Dependence)>>::default();
    let mut order: Vec<Inst> = Vec::new();
    for &inst in &stretch {
        let used = cx
            .operands(inst)
            .iter()
            .filter_map(|operand| operand.as_inst())
            .find(|used| sinking.contains_key(used));
        let cause = used.map(|used| (used, Dependence::Use)).or_else(|| {
            let conflicts = graph.conflicts(inst)?;
            let earlier = *order.iter().find(|earlier| conflicts.contains(earlier))?;
            let is_barrier = graph.is_barrier(inst) || graph.is_barrier(earlier);
            Some((
                earlier,
                if is_barrier {
                    Dependence::Barrier
                } else {
                    Dependence::Memory
                },
            ))
        });
        if cause.is_some() || members.contains(&inst) {
            sinking.insert(inst, cause);
            order.push(inst);
        }
        if cause.is_some() && members.contains(&inst) {
            let mut chain = chain_to(inst, &sinking);
            for link in 1..chain.len() {
                let (earlier, (later, how)) = (chain[link - 1].0, &mut chain[link]);
                if *how == Dependence::Memory && graph.restrict_would_part(cx, earlier, *later) {
                    *how = Dependence::Parameters;
                }
            }
            return Err(Unschedulable::Cycle(chain));
        }
    }
    order.retain(|inst| !members.contains(inst));
    Ok(Schedule {
        last: stretch[stretch.len() - 1],
        dependents: order,
    })
}

impl Schedule {
    pub fn carry_out(&self, step: &mut Step) {
        for &dependent in self.dependents.iter().rev() {
            step.move_inst(dependent, At::After(self.last));
        }
    }
}

/// The instructions from the first member to the last. It looks both ways at once, so the work
/// follows the length of the stretch and not that of the block.
fn stretch_of(function: &Function, start: Inst, members: &FxHashSet<Inst>) -> Option<Vec<Inst>> {
    let mut stretch = VecDeque::from([start]);
    let mut missing = members.len() - 1;
    for _ in 0..LONGEST_STRETCH {
        if missing == 0 {
            break;
        }
        let (before, after) = (
            function.previous_inst(stretch[0]),
            function.next_inst(stretch[stretch.len() - 1]),
        );
        missing -= [before, after]
            .iter()
            .flatten()
            .filter(|inst| members.contains(inst))
            .count();
        before.into_iter().for_each(|inst| stretch.push_front(inst));
        stretch.extend(after);
    }
    let is_member = |inst: &Inst| members.contains(inst);
    let (first, last) = (
        stretch.iter().position(is_member)?,
        stretch.iter().rposition(is_member)?,
    );
    (missing == 0 && last - first <= LONGEST_STRETCH)
        .then(|| stretch.range(first..=last).copied().collect())
}

fn chain_to(
    end: Inst,
    sinking: &FxHashMap<Inst, Option<(Inst, Dependence)>>,
) -> Vec<(Inst, Dependence)> {
    let backwards = std::iter::successors(Some(end), |inst| Some(sinking[inst]?.0));
    let mut chain: Vec<_> = backwards
        .map(|inst| (inst, sinking[&inst].map_or(Dependence::Use, |(_, how)| how)))
        .collect();
    chain.reverse();
    chain
}
