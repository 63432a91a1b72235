//! `pack-reuse`: do not gather lanes that some vector holds already.
//!
//! ```text
//! %p = pack %x, %y                   %p = pack %x, %y
//! %q = pack %x, %y             =>    use(%p, shuffle %v, 1, 0)
//! %r = pack %v[1], %v[0]
//! use(%q, %r)
//! ```

use rustc_hash::FxHashMap;

use super::lanes::{self, Emitter, Pack, Shuffle, Unpack};
use super::region::Region;
use super::sandbox::Sandbox;
use crate::ir::*;
use crate::trace::{Rule, Step, facts};
use crate::transform::sweep;

static SAME_PACK: Rule = Rule {
    name: "same-pack",
    facts: "pack earlier",
    title: "reuse {earlier} for {pack}",
    why: "{earlier} gathers the same lanes as {pack}, and comes before it on every path.",
};

static PACK_OF_UNPACKS: Rule = Rule {
    name: "pack-of-unpacks",
    facts: "pack vector",
    title: "take {pack} straight from {vector}",
    why: "The lanes of {pack} were all unpacked from vectors, so one shuffle at most gives the same.",
};

static MOSTLY_UNPACKS: Rule = Rule {
    name: "mostly-unpacks",
    facts: "pack vector",
    title: "take most of {pack} straight from {vector}",
    why: "Most lanes of {pack} were unpacked from vectors, so a shuffle gives those, and only the others are inserted.",
};

pub fn run(step: &mut Step, sandbox: &mut Sandbox, region: &mut Region) {
    let mut seen = FxHashMap::<Vec<Value>, Inst>::default();
    for inst in region.members() {
        let Some(Pack { lanes }) = step
            .contains(inst)
            .then(|| Pack::whole(step, inst))
            .flatten()
        else {
            continue;
        };
        if let Some(shuffle) = Shuffle::of_unpacks(step, &lanes) {
            step.sub_step(&PACK_OF_UNPACKS, facts![inst, shuffle.sources[0]], |step| {
                lanes::replace_by_shuffle(step, inst, &shuffle)
            });
            continue;
        }
        let unpacks = lanes.iter().map(|&lane| Unpack::of(step, lane));
        if let Some(shuffle) = Shuffle::gathering(step, unpacks)
            && 2 * shuffle.mask.iter().flatten().count() > lanes.len()
        {
            step.sub_step(&MOSTLY_UNPACKS, facts![inst, shuffle.sources[0]], |step| {
                shuffle_and_insert(step, inst, &shuffle, &lanes)
            });
            continue;
        }
        let twin = seen.entry(lanes).or_insert(inst);
        let mut orders = [(*twin, inst), (inst, *twin)]
            .into_iter()
            .filter(|_| *twin != inst && step.contains(*twin));
        if let Some((kept, dropped)) =
            orders.find(|&(first, second)| comes_before(step, &sandbox.dominators, first, second))
        {
            *twin = kept;
            step.sub_step(&SAME_PACK, facts![dropped, kept], |step| {
                sweep::replace(step, dropped, kept)
            });
        }
    }
}

fn shuffle_and_insert(step: &mut Step, pack: Inst, shuffle: &Shuffle, lanes: &[Value]) {
    let (pool, ty) = (step.pool().clone(), step.type_of(pack));
    let mut emitter = Emitter::before(step, pack, pack);
    let mut vector = emitter.shuffle(shuffle);
    for lane in (0..lanes.len()).filter(|&it| shuffle.mask[it].is_none()) {
        let operands = [
            vector,
            lanes[lane],
            pool.int(Type::I64, lane as i128).into(),
        ];
        vector = emitter
            .emit("pack", Op::InsertElement, Flags::empty(), ty, &operands)
            .into();
    }
    sweep::replace(step, pack, vector);
}

/// Whether `first` surely runs before `second`. Within a block it looks only so far.
fn comes_before(function: &Function, dominators: &Dominators, first: Inst, second: Inst) -> bool {
    const FARTHEST: usize = 1000;
    match (function.block_of(first), function.block_of(second)) {
        (upper, lower) if upper != lower => dominators.dominates(upper, lower),
        _ => std::iter::successors(Some(first), |&inst| function.next_inst(inst))
            .take(FARTHEST)
            .any(|inst| inst == second),
    }
}
