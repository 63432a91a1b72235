//! The instructions that only compute, lane by lane.

use passwalk_logic::Sign;

use super::*;
use crate::ir::semantics::{Computation, Format, Intrinsic, Operation};
use crate::prove::values::objects::Provenance;
use crate::prove::values::{self, Sort, shape};

/// One lane of each operand. A scalar stands in every lane.
pub fn in_lane(operands: &[Lanes], lane: usize) -> Vec<Lane> {
    operands
        .iter()
        .map(|it| it[lane.min(it.len() - 1)])
        .collect()
}

fn format_of(t: &Terms, lane: Lane) -> Format {
    match lane.sort {
        Sort::Float(kind) => Format::Float(kind),
        _ => Format::Int(t.width(lane.bits)),
    }
}

impl Walk<'_, '_> {
    /// `None` for an operation that has no encoding.
    pub(super) fn operate(
        &mut self,
        data: &InstData,
        operands: &[Lanes],
    ) -> Attempt<Option<Lanes>> {
        let (t, pool) = (self.t, self.pool());
        let member =
            |path| shape::member(pool, self.body.type_of(data.operands[0]), pool.path(path));
        let is_index = |index: Lane, number: usize| {
            let wide = t.extend(Sign::Unsigned, index.bits, t.width(index.bits).max(32));
            t.equal(wide, t.number(t.width(wide), number as u128))
        };
        let is_no_index = |index: Lane, count| {
            t.or(
                index.poison,
                t.not(t.any((0..count).map(|it| is_index(index, it)))),
            )
        };
        Ok(Some(match (data.op, operands) {
            (Op::ExtractValue(path), [whole]) => whole[member(path)?].into(),
            (Op::InsertValue(path), [whole, part]) => {
                let mut whole = whole.clone();
                whole[member(path)?].copy_from_slice(part);
                whole
            }
            (Op::ExtractElement, [vector, index]) => {
                let prefer = |other, (number, &lane)| {
                    Lane::choose(t, is_index(index[0], number), lane, other)
                };
                let mut chosen = vector.iter().enumerate().fold(vector[0], prefer);
                self.doubt(index[0].undef);
                let is_vague = self.tell_apart([&mut { index[0] }, &mut chosen]);
                let chosen = chosen.spoilt_if(t, is_no_index(index[0], vector.len()));
                self.vague_if(is_vague, [chosen].into())
            }
            (Op::InsertElement, [vector, element, index]) => {
                let poison = is_no_index(index[0], vector.len());
                let lane = |(number, &old)| {
                    Lane::choose(t, is_index(index[0], number), element[0], old)
                        .spoilt_if(t, poison)
                };
                self.doubt(index[0].undef);
                self.vague_if(
                    index[0].vague,
                    vector.iter().enumerate().map(lane).collect(),
                )
            }
            (Op::ShuffleVector, [first, second, mask]) => {
                let both = [&first[..], second].concat();
                let lane = |index: &Lane| match t
                    .as_number(index.bits)
                    .and_then(|it| both.get(it as usize))
                {
                    Some(&lane) if index.poison == Term::FALSE => lane,
                    _ => both[0].spoilt_if(t, Term::TRUE),
                };
                mask.iter().map(lane).collect()
            }
            (Op::Cast(CastOp::BitCast), [value]) if value[0].object().is_some() => value.clone(),
            _ => {
                // A plain `select` only moves its arms.
                let is_choice = data.op == Op::Select && data.flags.is_empty();
                let looked_at = if is_choice { &operands[..1] } else { operands };
                self.doubt(t.any(looked_at.iter().flatten().map(|it| it.undef)));
                if !matches!(data.op, Op::Gep(_) | Op::Cast(CastOp::BitCast)) {
                    return Operation::of(data.op).map_or(Ok(None), |operation| {
                        self.lane_by_lane(operation, data.flags, data.ty, operands)
                    });
                }
                let mut operands = operands.to_vec();
                let is_vague = self.tell_apart(operands.iter_mut().flatten());
                let value = match data.op {
                    Op::Gep(stepped) => self.step(data, stepped, &operands)?,
                    _ => self.repack(&operands[0], data.ty)?,
                };
                self.vague_if(is_vague, value)
            }
        }))
    }

    /// The same bits in other lanes. A lane that is made of any poison is poison.
    fn repack(&self, lanes: &[Lane], ty: Type) -> Attempt<Lanes> {
        let (t, from) = (self.t, self.t.width(lanes[0].bits));
        let all = t.join(lanes.iter().map(|it| it.bits));
        let lane = |(piece, index): (shape::Piece, u32)| {
            let (start, width) = (index * piece.format.bits(), piece.format.bits());
            let parts = &lanes[(start / from) as usize..(start + width).div_ceil(from) as usize];
            let poison = t.any(parts.iter().map(|it| it.poison));
            Lane::new(t.extract(all, start, width), Sort::of(piece.format)).spoilt_if(t, poison)
        };
        Ok(shape::pieces(self.pool(), ty)?
            .into_iter()
            .zip(0..)
            .map(lane)
            .collect())
    }

    fn lane_by_lane(
        &mut self,
        operation: Operation,
        flags: Flags,
        ty: Type,
        operands: &[Lanes],
    ) -> Attempt<Option<Lanes>> {
        let mut lanes = Lanes::new();
        for (index, piece) in shape::pieces(self.pool(), ty)?.into_iter().enumerate() {
            match self.one_lane(operation, flags, piece, in_lane(operands, index))? {
                Some(lane) => lanes.push(lane),
                None => return Ok(None),
            }
        }
        Ok(Some(lanes))
    }

    fn one_lane(
        &mut self,
        operation: Operation,
        flags: Flags,
        result: shape::Piece,
        mut operands: Vec<Lane>,
    ) -> Attempt<Option<Lane>> {
        let t = self.t;
        let is_vague = match (operation, &mut operands[..]) {
            (Operation::Select, [condition, if_true, if_false]) => {
                self.tell_apart([&mut *condition, if_true]);
                self.tell_apart([&mut *condition, if_false]);
                condition.vague
            }
            (_, all) => self.tell_apart(all),
        };
        if operation != Operation::Select {
            self.doubt_addresses(&operands, result.is_pointer);
            for lane in operands.iter_mut().filter(|it| it.object().is_some()) {
                (lane.bits, lane.sort) = (self.address(*lane), Sort::Integer);
            }
        }
        let computation = Computation {
            operation,
            flags,
            operands: [0, 1, 2].map(|it| {
                operands
                    .get(it)
                    .map_or(Format::Int(1), |&it| format_of(t, it))
            }),
            result: result.format,
        };
        let is_float = |format: &Format| matches!(format, Format::Float(_));
        let has_floats = computation
            .operands
            .iter()
            .chain([&result.format])
            .any(is_float);
        if has_floats && !self.version.has_plain_floats || operands.len() > 3 {
            return Ok(None);
        }
        self.doubt(t.truth(has_floats && (operation != Operation::Select || !flags.is_empty())));
        let Some(values::Computed { lane, trap }) = values::compute(t, &computation, &operands)
        else {
            return Ok(None);
        };
        self.undefined_if(trap)?;
        let objects = &self.world.memories.objects;
        let lane = match operation {
            Operation::Cast(CastOp::IntToPtr) => objects
                .pointer(objects.at_address(lane.bits), lane.bits)
                .spoilt_if(t, lane.poison),
            _ => lane,
        };
        Ok(self.vague_if(is_vague, [lane].into()).pop())
    }

    /// `None` for one that has no encoding.
    pub(super) fn intrinsic(
        &mut self,
        call: Inst,
        intrinsic: Intrinsic,
        arguments: &[Lanes],
    ) -> Attempt<Option<Lanes>> {
        use Intrinsic::*;
        let (pool, ty, flags) = (
            self.pool(),
            self.body.type_of(call),
            self.body.flags(call) & Flags::FAST,
        );
        self.doubt(self.t.any(arguments.iter().flatten().map(|it| it.undef)));
        if let Some(step) = intrinsic.reduction_step() {
            let (piece, mut lanes) = (
                shape::pieces(pool, ty)?[0],
                arguments.iter().flatten().copied(),
            );
            // With `reassoc` the lanes may be taken in any order.
            let first = lanes.next().filter(|_| !flags.contains(Flags::REASSOC));
            let mut total = first.and_then(|it| values::floats::under_flags(self.t, flags, it));
            for lane in lanes {
                let Some(so_far) = total else { break };
                total = self.one_lane(step, flags, piece, vec![so_far, lane])?;
            }
            return Ok(total.map(|it| [it].into()));
        } else if let Some(fields) = intrinsic.fields() {
            let field_type = |index| pool.element_type(ty, index).unwrap_or(Type::VOID);
            let first = self.lane_by_lane(fields[0], flags, field_type(0), arguments)?;
            let second = self.lane_by_lane(fields[1], flags, field_type(1), arguments)?;
            return Ok(first
                .zip(second)
                .map(|(first, second)| first.into_iter().chain(second).collect()));
        }
        match intrinsic {
            Expect => Ok(Some(arguments[0].clone())),
            FirstSetLane | LastActiveLane | IsConstant | ObjectSize | PtrMask
            | ThreadLocalAddress => Ok(None),
            _ => self.lane_by_lane(Operation::Intrinsic(intrinsic), flags, ty, arguments),
        }
    }

    /// The new code must be right whatever it chooses. For the old code, any one choice will do.
    pub(super) fn freeze(&mut self, inst: Inst, operand: &Lanes) -> Attempt<Lanes> {
        let (t, frozen) = (self.t, self.body.operand(inst, 0));
        // The bits of poison are any bits. So those of an argument can be the new code's choice, once.
        let is_free = |parameter: Arg| {
            self.world.arguments[parameter.position()] == *operand && !self.version.has_loops()
        };
        let keeps_bits = !self.is_searching()
            && match self.old {
                None => self.freezes_alone(inst),
                Some(_) => {
                    matches!(frozen, Value::Arg(it) if is_free(it))
                        && self.frozen_parameters.insert(frozen)
                }
            };
        let choices = self.unknown(self.body.type_of(inst), Provenance::Any)?;
        let mut lanes = Lanes::new();
        for (lane, any) in operand.iter().zip(choices) {
            let choice = Lane::choose(t, t.or(lane.vague, t.truth(!keeps_bits)), any, *lane);
            let chooses = t.or(lane.is_ill(t), lane.vague);
            if self.old.is_none() && self.is_searching() {
                self.world
                    .choices
                    .push((choice.bits, t.and(self.here.reach, chooses)));
                self.doubt(t.and(chooses, t.truth(lane.object().is_some())));
            }
            let chosen = Lane::choose(t, chooses, choice, *lane);
            lanes.push(Lane::new(chosen.bits, chosen.sort));
        }
        Ok(lanes)
    }
}
