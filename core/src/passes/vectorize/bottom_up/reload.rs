//! Lanes that all come from memory, and yet are no bundle of adjacent loads.
//!
//! ```text
//! a[1], a[2], a[3], a[4]    after a[0] to a[3] became a vector    =>    load a[1:4] as well
//! a[0], a[2], a[4], a[6]                                          =>    shuffle a[0:4] and a[3:4]
//! ```
//!
//! The new loads read nothing below the lowest lane or above the highest, so they cannot fault.

use crate::analysis::address::Address;
use crate::ir::*;
use crate::passes::vectorize::lanes::{Emitter, Shuffle, Unpack};
use crate::passes::vectorize::sandbox::Sandbox;
use crate::passes::vectorize::scheduler::{self, Schedule};
use crate::target::Element;
use crate::trace::{Context, Step};
use crate::transform::sweep;

/// Where a lane's value lies in memory.
#[derive(Clone, Copy)]
struct Origin {
    load: Inst,
    /// How many bytes past that load's address.
    skipped: i64,
    /// How many elements past the first lane of the pack.
    place: i64,
}

/// The lanes' origins, if they are elements of one array that plain loads of one block have read.
fn origins(function: &Function, lanes: &[Value]) -> Option<Vec<Origin>> {
    let size = i64::from(Element::of(function.pool(), function.type_of(lanes[0]))?.bits() / 8);
    let mut first = None;
    let origin = |&lane: &Value| {
        let (source, index) =
            Unpack::of(function, lane).map_or((lane, 0), |it| (it.vector, it.lane));
        let load = source
            .as_inst()
            .filter(|&it| function.flags(it).is_empty())?;
        let (address, skipped) = (
            Address::of(function, Load::of(function, load)?.address),
            i64::from(index) * size,
        );
        let (base, start, block) =
            first.get_or_insert((address.clone(), skipped, function.block_of(load)));
        let distance = i32::try_from(address.distance_from(base)?).ok()?;
        let distance = i64::from(distance) + skipped - *start;
        let place = distance / size;
        (*block == function.block_of(load) && distance % size == 0).then_some(Origin {
            load,
            skipped,
            place,
        })
    };
    lanes.iter().map(origin).collect()
}

/// The lanes in the order of their addresses, if they are distinct neighbours in memory.
pub fn in_memory_order(function: &Function, lanes: &[Value]) -> Option<Vec<Value>> {
    let places = origins(function, lanes)?.into_iter().map(|it| it.place);
    let mut sorted: Vec<(i64, Value)> = places.zip(lanes.iter().copied()).collect();
    sorted.sort_by_key(|it| it.0);
    let are_neighbours = sorted.windows(2).all(|pair| pair[0].0 + 1 == pair[1].0);
    are_neighbours.then(|| sorted.into_iter().map(|it| it.1).collect())
}

/// Whether two lanes are read from one array.
pub fn share_an_array(function: &Function, first: Value, second: Value) -> bool {
    function.type_of(first) == function.type_of(second)
        && origins(function, &[first, second]).is_some()
}

pub struct Reload {
    lowest: Origin,
    /// Each lane's distance from the lowest, in elements.
    places: Vec<usize>,
    /// How many elements lie from the lowest to the highest.
    pub span: usize,
    schedule: Schedule,
}

/// The lanes must span at least one vector, and at most `most_vectors`, which is 1 or 2.
pub fn plan(
    cx: &Context,
    sandbox: &mut Sandbox,
    lanes: &[Value],
    most_vectors: usize,
) -> Option<Reload> {
    let origins = origins(cx, lanes)?;
    let lowest = *origins.iter().min_by_key(|it| it.place)?;
    let places: Vec<usize> = origins
        .iter()
        .map(|it| (it.place - lowest.place) as usize)
        .collect();
    let span = places.iter().max()? + 1;
    if !(lanes.len()..=most_vectors * lanes.len()).contains(&span) {
        return None;
    }
    let loads: indexmap::IndexSet<Inst, rustc_hash::FxBuildHasher> =
        origins.iter().map(|it| it.load).collect();
    // Where all of them could happen at once, memory still holds what each has read.
    let schedule = scheduler::plan(cx, &mut sandbox.dependencies, &Vec::from_iter(loads)).ok()?;
    Some(Reload {
        lowest,
        places,
        span,
        schedule,
    })
}

impl Reload {
    pub fn carry_out(&self, step: &mut Step, pack: Inst) {
        self.schedule.carry_out(step);
        let next = (step.next_inst(self.schedule.last)).expect("a terminator follows the loads");
        let model = Load::of(step, self.lowest.load).expect("it is a load");
        let (pool, ty, count) = (step.pool().clone(), step.type_of(pack), self.places.len());
        let size = pool.store_size(pool.scalar_type(ty));
        let align = Align::new(model.align.bytes().min(size)).unwrap_or(Align::BYTE);
        let mut emitter = Emitter::before(step, next, self.lowest.load);
        // The second load ends at the highest lane, so it may overlap the first.
        let second = self.span - count;
        let load = |start: usize| {
            let address = match self.lowest.skipped + start as i64 * size as i64 {
                0 => model.address,
                bytes => {
                    let operands = [model.address, pool.int(Type::I64, bytes.into()).into()];
                    let pointer = emitter.step.type_of(model.address);
                    emitter
                        .emit("", Op::Gep(Type::I8), Flags::empty(), pointer, &operands)
                        .into()
                }
            };
            emitter
                .emit("vec", Op::Load(align), Flags::empty(), ty, &[address])
                .into()
        };
        let starts = [0].into_iter().chain((second > 0).then_some(second));
        let sources: Vec<Value> = starts.map(load).collect();
        let mask = self
            .places
            .iter()
            .map(|&it| if it < count { it } else { it - second + count });
        let vector = emitter.shuffle(&Shuffle::new(sources, mask));
        sweep::replace(step, pack, vector);
    }
}
