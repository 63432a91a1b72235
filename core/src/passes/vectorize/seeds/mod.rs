//! `seed-collection`: finds the places in a block from which a tree of vectors might grow.
//!
//! A run of candidates is cut into slices as wide as a register. What does not pay at that width
//! is tried again at half of it, and so on down to two lanes.

pub mod reductions;

use indexmap::IndexMap;
use rustc_hash::FxBuildHasher;

use super::lanes::Pack;
use super::pipeline::RegionPass;
use super::region::Region;
use super::sandbox::Sandbox;
use crate::analysis::address::Address;
use crate::ir::*;
use crate::trace::{Context, Fact, facts};

pub enum Seed {
    /// Instructions to do as one: adjacent stores, or phis.
    Bundle(Vec<Inst>),
    /// A vector that the program builds lane by lane.
    Pack(Inst),
    Reduction(reductions::Reduction),
}

pub fn run(cx: &mut Context, sandbox: &mut Sandbox, passes: &[RegionPass], block: Block) {
    let insts: Vec<Inst> = cx.insts(block).collect();
    let mut collector = Collector { sandbox, passes };
    for stores in runs_of_stores(cx, &insts) {
        collector.try_slices(cx, &stores, "stores", Function::stored_value);
    }
    for &inst in insts.iter().rev() {
        if cx.contains(inst) {
            collector.try_pack(cx, inst);
        }
        if cx.contains(inst) {
            collector.try_reduction(cx, inst);
        }
    }
    for phis in groups_of_phis(cx, block) {
        collector.try_slices(cx, &phis, "phis", computed_input);
    }
}

struct Collector<'a> {
    sandbox: &'a mut Sandbox,
    passes: &'a [RegionPass],
}

impl Collector<'_> {
    /// `input` gives the value that a candidate's lane would hold.
    fn try_slices(
        &mut self,
        cx: &mut Context,
        candidates: &[Inst],
        noun: &'static str,
        input: fn(&Function, Inst) -> Value,
    ) {
        let widest = self
            .sandbox
            .lanes_in_register(cx.pool(), cx.type_of(input(cx, candidates[0])));
        let mut is_taken = vec![false; candidates.len()];
        for width in widths(widest.min(candidates.len()), 2) {
            for (start, slice) in candidates.windows(width).enumerate() {
                let is_free = !is_taken[start..start + width].contains(&true)
                    && slice.iter().all(|&inst| cx.contains(inst));
                let op_at = |place: usize| {
                    input(cx, candidates[place])
                        .as_inst()
                        .map(|inst| cx.op(inst))
                };
                // Out of step with the slices before it, a slice is worth a try only where the work changes.
                let starts_other_work = || {
                    op_at(start - 1) != op_at(start)
                        && (start..start + width).all(|place| op_at(place) == op_at(start))
                };
                if is_free && (start % width == 0 || is_taken[start - 1] || starts_other_work()) {
                    let region = Region::new(cx, [], Some(Seed::Bundle(slice.to_vec())));
                    let subject = match cx.op(slice[0]) {
                        Op::Store(_) => Fact::AddressOf(slice[0]),
                        _ => slice[0].into(),
                    };
                    let is_done =
                        self.sandbox
                            .work_on(cx, self.passes, facts![subject, width, noun], region);
                    is_taken[start..start + width].fill(is_done);
                }
            }
        }
    }

    fn try_pack(&mut self, cx: &mut Context, inst: Inst) {
        let Some(Pack { lanes }) = Pack::whole(cx, inst) else {
            return;
        };
        if lanes.len() > 1
            && !self.sandbox.made.contains(&inst)
            && lanes.iter().all(|lane| lane.as_inst().is_some())
        {
            let region = Region::new(cx, [], Some(Seed::Pack(inst)));
            self.sandbox.work_on(
                cx,
                self.passes,
                facts![inst, lanes.len(), "inserts"],
                region,
            );
        }
    }

    fn try_reduction(&mut self, cx: &mut Context, root: Inst) {
        let widest = self.sandbox.lanes_in_register(cx.pool(), cx.type_of(root));
        let Some(reduction) = (widest > 1).then(|| reductions::find(cx, root)).flatten() else {
            return;
        };
        // Narrow values that are extended should fill a register as they are loaded.
        let loaded = nearest_load(cx, reduction.alike[0]).map(|load| cx.type_of(load));
        let widest =
            widest.max(loaded.map_or(0, |ty| self.sandbox.lanes_in_register(cx.pool(), ty)));
        for width in widths(
            widest.min(reduction.alike.len()),
            widest.min(reductions::FEWEST_TERMS),
        ) {
            let reduction = reduction.in_vectors_of(width);
            let description = facts![root, reduction.alike.len(), "terms"].to_vec();
            if self.sandbox.work_on(
                cx,
                self.passes,
                &description,
                Region::new(cx, [], Some(Seed::Reduction(reduction))),
            ) {
                return;
            }
        }
    }
}

/// The powers of two between the two, widest first.
fn widths(widest: usize, narrowest: usize) -> impl Iterator<Item = usize> {
    (0..=widest.max(1).ilog2())
        .rev()
        .map(|log| 1 << log)
        .filter(move |&width| width >= narrowest)
}

/// The stores of one type to addresses that follow each other, lowest first.
fn runs_of_stores(function: &Function, insts: &[Inst]) -> Vec<Vec<Inst>> {
    let is_plain_store = |&&inst: &&Inst| {
        matches!(function.op(inst), Op::Store(_)) && function.flags(inst).is_empty()
    };
    // A second store to one address belongs with the other second stores.
    let mut times_stored = rustc_hash::FxHashMap::<(Address, Type), u32>::default();
    let mut groups = IndexMap::<(Address, Type, u32), Vec<(i64, Inst)>, FxBuildHasher>::default();
    for &store in insts.iter().filter(is_plain_store) {
        let (address, ty) = (
            Address::of(function, function.address(store)),
            function.type_of(function.stored_value(store)),
        );
        let generation = *times_stored
            .entry((address.clone(), ty))
            .and_modify(|count| *count += 1)
            .or_default();
        groups
            .entry((
                Address {
                    offset: 0,
                    ..address.clone()
                },
                ty,
                generation,
            ))
            .or_default()
            .push((address.offset, store));
    }
    let mut runs = Vec::new();
    for ((_, ty, _), mut stores) in groups.into_iter().filter(|(_, stores)| stores.len() > 1) {
        stores.sort_by_key(|&(offset, _)| offset);
        let size = function.pool().store_size(ty);
        let adjacent = stores.chunk_by(|&(first, _), &(second, _)| second.abs_diff(first) == size);
        runs.extend(adjacent.map(|run| run.iter().map(|&(_, store)| store).collect()));
    }
    runs
}

/// The phis of one type that get their values from the same kind of operation.
fn groups_of_phis(function: &Function, block: Block) -> impl Iterator<Item = Vec<Inst>> + use<> {
    let mut groups = IndexMap::<(Type, Op), Vec<Inst>, FxBuildHasher>::default();
    for phi in function.phis(block) {
        if let Value::Inst(input) = computed_input(function, phi)
            && input != phi
            && first_offset(function, input.into()).is_some()
        {
            groups
                .entry((function.type_of(phi), function.op(input)))
                .or_default()
                .push(phi);
        }
    }
    for phis in groups.values_mut() {
        phis.sort_by_cached_key(|&phi| first_offset(function, computed_input(function, phi)));
    }
    groups.into_values().filter(|phis| phis.len() > 1)
}

/// The last of a phi's inputs that is computed, or else the phi itself.
fn computed_input(function: &Function, phi: Inst) -> Value {
    let is_computed = |value: &Value| {
        value
            .as_inst()
            .is_some_and(|inst| function.op(inst) != Op::Phi)
    };
    function
        .incoming(phi)
        .map(|(value, _)| value)
        .rfind(is_computed)
        .unwrap_or(phi.into())
}

/// The offset of the nearest load that a value is computed from. Lanes that are sorted by this
/// tend to read memory in order.
fn first_offset(function: &Function, value: Value) -> Option<i64> {
    let load = nearest_load(function, value)?;
    Some(Address::of(function, function.address(load)).offset)
}

fn nearest_load(function: &Function, value: Value) -> Option<Inst> {
    const MOST_LOOKED_AT: usize = 16;
    let mut nearest_first = std::collections::VecDeque::from([value]);
    for _ in 0..MOST_LOOKED_AT {
        let Value::Inst(inst) = nearest_first.pop_front()? else {
            continue;
        };
        match function.op(inst) {
            Op::Load(_) => return Some(inst),
            Op::Phi => {}
            _ => nearest_first.extend(
                function
                    .operands(inst)
                    .iter()
                    .filter(|operand| operand.as_inst().is_some()),
            ),
        }
    }
    None
}
