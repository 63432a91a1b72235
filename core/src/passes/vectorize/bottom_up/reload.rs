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

/// The instruction that a lane's value comes from.
#[derive(Clone, Copy)]
struct Origin {
    load: Inst,
    /// The lane of that load, if it reads a vector.
    index: u32,
    element: Type,
    /// What was done to the loaded value. Lanes that share a load have shared its conversion too.
    conversion: Option<Op>,
}

impl Origin {
    fn of(function: &Function, lane: Value) -> Option<Self> {
        use CastOp::*;
        let unpacked =
            |value| Unpack::of(function, value).map_or((value, 0), |it| (it.vector, it.lane));
        let (mut source, mut index) = unpacked(lane);
        let converts = |op: &Op| matches!(op, Op::Cast(ZExt | SExt | SiToFp | UiToFp | FpExt));
        let conversion = Some(function.op(source.as_inst()?)).filter(converts);
        if conversion.is_some() {
            // The conversion was done either before unpacking or after it, so one index is 0.
            let (converted, inner) = unpacked(function.operand(source.as_inst()?, 0));
            (source, index) = (converted, index + inner);
        }
        let load = source
            .as_inst()
            .filter(|&it| function.flags(it).is_empty())?;
        let element = function.pool().scalar_type(Load::of(function, load)?.ty);
        Element::of(function.pool(), element)?;
        Some(Self {
            load,
            index,
            element,
            conversion,
        })
    }

    /// How many elements it lies past `first`, if both are read from one array in the same way.
    fn place(self, function: &Function, first: Self) -> Option<i64> {
        let way = |it: Self| (it.element, it.conversion, function.block_of(it.load));
        let [own, base] = [self, first].map(|it| Address::of(function, function.address(it.load)));
        let bytes = i64::from(i32::try_from(own.distance_from(&base)?).ok()?);
        let size = function.pool().store_size(self.element) as i64;
        let place = bytes / size + i64::from(self.index) - i64::from(first.index);
        (way(self) == way(first) && bytes % size == 0).then_some(place)
    }
}

/// Each lane's origin, with its place.
fn origins(function: &Function, lanes: &[Value]) -> Option<Vec<(Origin, i64)>> {
    let first = Origin::of(function, lanes[0])?;
    let placed = |&lane: &Value| {
        let origin = Origin::of(function, lane)?;
        Some((origin, origin.place(function, first)?))
    };
    lanes.iter().map(placed).collect()
}

/// The lanes in the order of their addresses, if they are distinct neighbours in memory.
pub fn in_memory_order(function: &Function, lanes: &[Value]) -> Option<Vec<Value>> {
    let places = origins(function, lanes)?.into_iter().map(|it| it.1);
    let mut sorted: Vec<(i64, Value)> = places.zip(lanes.iter().copied()).collect();
    sorted.sort_by_key(|it| it.0);
    let are_neighbours = sorted.windows(2).all(|pair| pair[0].0 + 1 == pair[1].0);
    are_neighbours.then(|| sorted.into_iter().map(|it| it.1).collect())
}

/// Whether two lanes are read from one array.
pub fn share_an_array(function: &Function, first: Value, second: Value) -> bool {
    origins(function, &[first, second]).is_some()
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
    let (lowest, start) = *origins.iter().min_by_key(|it| it.1)?;
    let places: Vec<usize> = origins.iter().map(|it| (it.1 - start) as usize).collect();
    let span = places.iter().max()? + 1;
    if !(lanes.len()..=most_vectors * lanes.len()).contains(&span) {
        return None;
    }
    let loads: indexmap::IndexSet<Inst, rustc_hash::FxBuildHasher> =
        origins.iter().map(|it| it.0.load).collect();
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
        let (pool, result, count) = (step.pool().clone(), step.type_of(pack), self.places.len());
        let ty = pool.with_scalar_type(result, self.lowest.element);
        let size = pool.store_size(self.lowest.element);
        let align = Align::new(model.align.bytes().min(size)).unwrap_or(Align::BYTE);
        let mut emitter = Emitter::before(step, next, self.lowest.load);
        // The second load ends at the highest lane, so it may overlap the first.
        let second = self.span - count;
        let load = |start: usize| {
            let address = match (u64::from(self.lowest.index) + start as u64) * size {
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
        let mut vector = emitter.shuffle(&Shuffle::new(sources, mask));
        if let Some(op) = self.lowest.conversion {
            vector = emitter
                .emit("vec", op, Flags::empty(), result, &[vector])
                .into();
        }
        sweep::replace(step, pack, vector);
    }
}
