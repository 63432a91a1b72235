//! Whether a bundle can become one vector instruction, and if not, why not.

use rustc_hash::FxHashSet;

use super::operations::{self, Lanewise};
use crate::analysis::address::Address;
use crate::ir::*;
use crate::passes::vectorize::lanewise::fits_a_lane;
use crate::passes::vectorize::sandbox::Sandbox;
use crate::passes::vectorize::scheduler::{self, Dependence, Schedule, Unschedulable};
use crate::trace::Context;

pub struct Plan {
    pub work: Work,
    /// For each lane, the instruction that the vector replaces.
    pub members: Vec<Option<Inst>>,
    /// Phis need none: they all happen at once already.
    pub schedule: Option<Schedule>,
}

pub enum Work {
    /// Loads or stores, with each lane's place in memory.
    Access(Vec<usize>),
    Phi,
    Lanewise(Lanewise),
}

impl Work {
    pub fn description(&self) -> &'static str {
        match self {
            Self::Access(places) if places.is_sorted() => "they are adjacent in memory",
            Self::Access(_) => "they are adjacent in memory, and a shuffle puts them in order",
            Self::Phi => "they are phis of one block",
            Self::Lanewise(lanewise) => lanewise.description,
        }
    }
}

pub enum Obstacle {
    Plain(&'static str),
    Cycle(Vec<(Inst, Dependence)>),
}

impl From<&'static str> for Obstacle {
    fn from(words: &'static str) -> Self {
        Self::Plain(words)
    }
}

impl Obstacle {
    pub fn words(&self) -> &'static str {
        match (self, self.blocking_edge()) {
            (Self::Plain(words), _) => words,
            (_, Some(_)) => "something between them must come after one and before another",
            (_, None) => "one lane is computed from another",
        }
    }

    /// The first edge of a cycle that is not a plain use, with why it is there.
    pub fn blocking_edge(&self) -> Option<(Inst, Inst, &'static str)> {
        let Self::Cycle(cycle) = self else {
            return None;
        };
        cycle.windows(2).find_map(|pair| match pair[1].1 {
            Dependence::Use => None,
            Dependence::Memory => Some((pair[0].0, pair[1].0, "which may touch the same memory")),
            Dependence::Parameters => Some((
                pair[0].0,
                pair[1].0,
                "which may touch the same memory (restrict on this function's own parameters would rule that out)",
            )),
            Dependence::Barrier => Some((
                pair[0].0,
                pair[1].0,
                "since one of the two is volatile or may not return",
            )),
        })
    }
}

pub fn judge(cx: &Context, sandbox: &mut Sandbox, lanes: &[Value]) -> Result<Plan, Obstacle> {
    let insts: Vec<Inst> = lanes.iter().filter_map(|lane| lane.as_inst()).collect();
    if insts.len() < 2 {
        return Err("they are parameters or constants, and not computed here".into());
    }
    if insts.iter().collect::<FxHashSet<_>>().len() < insts.len() {
        return Err("some lanes repeat".into());
    }
    let ty = lane_type(cx, lanes[0]);
    if lanes.iter().any(|&lane| lane_type(cx, lane) != ty) || !fits_a_lane(cx.pool(), ty) {
        return Err("no vector register holds their type".into());
    }
    let all = |is_kind: fn(Op) -> bool| {
        insts.len() == lanes.len() && insts.iter().all(|&inst| is_kind(cx.op(inst)))
    };
    let (work, members) =
        if all(|op| matches!(op, Op::Load(_))) || all(|op| matches!(op, Op::Store(_))) {
            (
                Work::Access(places_in_memory(cx, &insts, ty)?),
                lanes.iter().map(|lane| lane.as_inst()).collect(),
            )
        } else if all(|op| op == Op::Phi) {
            (Work::Phi, lanes.iter().map(|lane| lane.as_inst()).collect())
        } else {
            let (lanewise, members) = operations::combine(cx, lanes)?;
            (Work::Lanewise(lanewise), members)
        };
    let block = common_block(cx, sandbox, &members, &insts)?;
    let schedule = match work {
        Work::Phi => check_edges(cx, &insts, block).map(|()| None)?,
        _ => Some(schedule(cx, sandbox, &insts, block)?),
    };
    Ok(Plan {
        work,
        members,
        schedule,
    })
}

/// The type of a lane's value: for a store, what it stores.
fn lane_type(function: &Function, lane: Value) -> Type {
    let store = lane.as_inst().and_then(|inst| Store::of(function, inst));
    function.type_of(store.map_or(lane, |store| store.value))
}

fn places_in_memory(
    function: &Function,
    accesses: &[Inst],
    ty: Type,
) -> Result<Vec<usize>, &'static str> {
    const NOT_ADJACENT: &str = "they are not adjacent in memory";
    if ty == Type::I1
        || accesses
            .iter()
            .any(|&access| !function.flags(access).is_empty())
    {
        return Err("each must stay an access of its own");
    }
    let address = |&access: &Inst| Address::of(function, function.address(access));
    let addresses: Vec<Address> = accesses.iter().map(address).collect();
    let offsets = addresses
        .iter()
        .map(|address| address.distance_from(&addresses[0]))
        .collect::<Option<Vec<i64>>>()
        .ok_or(NOT_ADJACENT)?;
    let mut sorted = offsets.clone();
    sorted.sort_unstable();
    if sorted
        .windows(2)
        .any(|pair| pair[1].abs_diff(pair[0]) != function.pool().store_size(ty))
    {
        return Err(NOT_ADJACENT);
    }
    Ok(offsets
        .iter()
        .map(|offset| sorted.partition_point(|lower| lower < offset))
        .collect())
}

/// The block of the members. A lane that is only carried along must be ready there too.
fn common_block(
    function: &Function,
    sandbox: &Sandbox,
    members: &[Option<Inst>],
    insts: &[Inst],
) -> Result<Block, &'static str> {
    const SCATTERED: &str = "they are in different blocks";
    let mut blocks = members
        .iter()
        .flatten()
        .map(|&member| function.block_of(member));
    let block = blocks.next().ok_or(SCATTERED)?;
    let is_ready = |&inst: &Inst| {
        sandbox.dominators.dominates(function.block_of(inst), block)
            && !function.op(inst).is_terminator()
    };
    let fits = blocks.all(|other| other == block)
        && sandbox.dominators.is_reachable(block)
        && insts.iter().all(is_ready);
    fits.then_some(block).ok_or(SCATTERED)
}

/// Each input is packed at the end of its predecessor, and the lanes are unpacked after the phis.
fn check_edges(function: &Function, phis: &[Inst], block: Block) -> Result<(), &'static str> {
    /// Finding each phi's input for each edge takes the square of this.
    const MOST_EDGES: usize = 64;
    let ends_plainly = |from: Block| {
        function
            .terminator(from)
            .is_some_and(|last| matches!(function.op(last), Op::Br | Op::Switch))
    };
    let is_plain = function.operands(phis[0]).len() <= 2 * MOST_EDGES
        && function.predecessors(block).all(ends_plainly);
    is_plain
        .then_some(())
        .ok_or("there is no room for a pack on every edge into their block")
}

fn schedule(
    cx: &Context,
    sandbox: &mut Sandbox,
    insts: &[Inst],
    block: Block,
) -> Result<Schedule, Obstacle> {
    let here: Vec<Inst> = insts
        .iter()
        .copied()
        .filter(|&inst| cx.block_of(inst) == block && cx.op(inst) != Op::Phi)
        .collect();
    scheduler::plan(cx, &mut sandbox.dependencies, &here).map_err(|failure| match failure {
        Unschedulable::TooFarApart => "they are too far apart to check what lies between".into(),
        Unschedulable::Cycle(cycle) => Obstacle::Cycle(cycle),
    })
}
