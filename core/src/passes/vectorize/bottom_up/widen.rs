//! Puts one vector instruction in the place of a bundle.

use super::legality::{Plan, Work};
use crate::ir::*;
use crate::passes::vectorize::lanes::{Emitter, Shuffle};
use crate::passes::vectorize::lanewise::{Kind, Lane};
use crate::trace::Step;
use crate::transform::sweep;

/// `pack` is what gathered the bundle until now. Gives the vectors that are packed for the operands.
pub fn carry_out(step: &mut Step, plan: &Plan, pack: Option<Inst>) -> Vec<Value> {
    let members: Vec<Inst> = plan.members.iter().flatten().copied().collect();
    let next = match &plan.schedule {
        Some(schedule) => {
            schedule.carry_out(step);
            step.next_inst(schedule.last)
        }
        None => step.first_non_phi(step.block_of(members[0])),
    };
    let next = next.expect("a terminator follows the bundle");
    let mut packs = Vec::new();
    let mut emitter = Emitter::before(step, next, members[0]);
    let vector = match &plan.work {
        Work::Access(places) => access(&mut emitter, &members, places, &mut packs),
        Work::Phi => phi(emitter.step, &members, &mut packs),
        Work::Lanewise(lanewise) => {
            operation(&mut emitter, &lanewise.lanes, members[0], &mut packs)
        }
    };
    if let Some(pack) = pack {
        step.replace_all_uses(pack, vector);
    }
    let mut left_over: Vec<Value> = pack.into_iter().map(Value::Inst).collect();
    for (lane, member) in plan
        .members
        .iter()
        .enumerate()
        .filter_map(|(lane, &member)| Some((lane, member?)))
    {
        if !step.is_unused(member) {
            let scalar = Emitter::before(step, next, member).unpack(vector, lane);
            step.replace_all_uses(member, scalar);
            left_over.push(scalar.into());
        }
        left_over.extend_from_slice(step.operands(member));
        step.erase(member);
    }
    // This takes the old pack, and with it each unpack that only the pack used.
    sweep::erase_if_dead(step, &left_over);
    packs
}

fn access(
    emitter: &mut Emitter,
    members: &[Inst],
    places: &[usize],
    packs: &mut Vec<Value>,
) -> Value {
    let mut in_memory_order = members.to_vec();
    for (&member, &place) in members.iter().zip(places) {
        in_memory_order[place] = member;
    }
    // The lowest access gives the address, and what is known of its alignment.
    let lowest = emitter.step.inst(in_memory_order[0]).clone();
    if let &[_, address] = lowest.operands.as_slice() {
        let values: Vec<Value> = in_memory_order
            .iter()
            .map(|&store| emitter.step.stored_value(store))
            .collect();
        packs.push(emitter.pack(&values));
        return emitter
            .emit(
                "",
                lowest.op,
                Flags::empty(),
                Type::VOID,
                &[packs[0], address],
            )
            .into();
    }
    let ty = emitter
        .step
        .pool()
        .vector_type(lowest.ty, members.len() as u32);
    let loaded = emitter.emit("vec", lowest.op, Flags::empty(), ty, &lowest.operands);
    emitter.shuffle(&Shuffle::new(vec![loaded.into()], places.iter().copied()))
}

fn phi(step: &mut Step, members: &[Inst], packs: &mut Vec<Value>) -> Value {
    let mut incoming: Vec<(Value, Block)> = Vec::new();
    for predecessor in step
        .incoming(members[0])
        .map(|(_, block)| block)
        .collect::<Vec<_>>()
    {
        // Two edges from one block must bring the very same value.
        let earlier = incoming
            .iter()
            .find(|&&(_, block)| block == predecessor)
            .map(|&(value, _)| value);
        let value = earlier.unwrap_or_else(|| {
            let lanes: Vec<Value> = members
                .iter()
                .filter_map(|&phi| step.incoming_from(phi, predecessor))
                .collect();
            let last = step
                .terminator(predecessor)
                .expect("a predecessor has a terminator");
            packs.push(Emitter::before(step, last, last).pack(&lanes));
            packs[packs.len() - 1]
        });
        incoming.push((value, predecessor));
    }
    let ty = step
        .pool()
        .vector_type(step.type_of(members[0]), members.len() as u32);
    let flags = members
        .iter()
        .fold(Flags::all(), |flags, &phi| flags & step.flags(phi));
    step.build(At::Before(members[0]))
        .named("vec")
        .flags(flags)
        .phi(ty, incoming)
        .into()
}

fn operation(emitter: &mut Emitter, lanes: &[Lane], model: Inst, packs: &mut Vec<Value>) -> Value {
    let ty = emitter
        .step
        .pool()
        .vector_type(emitter.step.type_of(model), lanes.len() as u32);
    let mut operands = Vec::new();
    for index in 0..lanes[0].operands.len() {
        let column: Vec<Value> = lanes.iter().map(|lane| lane.operands[index]).collect();
        operands.push(
            stays_scalar(emitter.step, lanes[0].kind, index, &column).unwrap_or_else(|| {
                packs.push(emitter.pack(&column));
                packs[packs.len() - 1]
            }),
        );
    }
    let mut kinds: Vec<Kind> = vec![lanes[0].kind];
    kinds.extend(
        lanes
            .iter()
            .map(|lane| lane.kind)
            .find(|&kind| kind != lanes[0].kind),
    );
    let emit = |&kind: &Kind| {
        // A flag is a promise about every lane, so it stays only if each made it.
        let flags = lanes
            .iter()
            .filter(|lane| lane.kind == kind)
            .fold(Flags::all(), |flags, lane| flags & lane.flags);
        kind.emit(emitter, "vec", flags, ty, &operands)
    };
    let results: Vec<Value> = kinds.iter().map(emit).collect();
    let blend = lanes.iter().enumerate().map(|(place, lane)| {
        place
            + if lane.kind == kinds[0] {
                0
            } else {
                lanes.len()
            }
    });
    emitter.shuffle(&Shuffle::new(results, blend))
}

/// The one value to use for an operand that need not be a vector, or must not be.
fn stays_scalar(step: &Step, kind: Kind, index: usize, column: &[Value]) -> Option<Value> {
    let is_uniform = column.iter().all(|&value| value == column[0]);
    match (kind, index) {
        (Kind::Plain(Op::Select, _), 0) if is_uniform => Some(column[0]),
        _ if kind.has_flag_at(step.module(), index) => Some(if is_uniform {
            column[0]
        } else {
            step.pool().bool(false).into()
        }),
        _ => None,
    }
}
