//! The calls that are no events: known intrinsics, and functions that only read and always return.

use super::*;
use crate::analysis::effects::{self, KnownCall};
use crate::ir::semantics::Intrinsic;
use crate::prove::Prover;
use crate::prove::values::objects::{Provenance, Region};
use crate::prove::values::{Sort, shape};

impl Walk<'_, '_> {
    pub(super) fn intrinsic_of(&self, call: Inst) -> Option<Intrinsic> {
        Intrinsic::of(self.body.module, self.body.callee(call)?)
    }

    pub(super) fn quiet_call(&mut self, inst: Inst, operands: &[Lanes]) -> Attempt<Lanes> {
        let operands = self.vouch_for_operands(inst, operands)?;
        let arguments = &operands[1..][..self.body.arguments(inst).len()];
        let known = effects::known_call(self.body, inst).zip(self.intrinsic_of(inst));
        if known.is_some() && self.old.is_some() && !self.is_searching() {
            let Prover {
                question, pairing, ..
            } = self.world.prover;
            contract::require_no_new_promise_at(question, pairing.old_inst(inst), inst)?;
        }
        let value = match (known, arguments) {
            (Some((KnownCall::Copy | KnownCall::Fill, intrinsic)), [to, from, length, _]) => {
                Some(self.transfer(inst, intrinsic, [to[0], from[0], length[0]])?)
            }
            (
                Some((marker @ (KnownCall::LifetimeStart | KnownCall::LifetimeEnd), _)),
                [.., slot],
            ) => Some(self.mark_life(slot[0], marker == KnownCall::LifetimeStart)?),
            (Some((_, Intrinsic::Assume)), [condition]) => {
                Some(self.assume(condition[0], operands.len() > 2)?)
            }
            (Some((KnownCall::Arithmetic, intrinsic)), _)
                if !contract::has_unchecked_metadata(self.body, inst)
                    && !self.orders_zeros(inst) =>
            {
                self.intrinsic(inst, intrinsic, arguments)?
            }
            _ => None,
        };
        let value = value.map_or_else(|| self.opaque(inst, &operands), Ok)?;
        self.vouch_for_result(inst, value)
    }

    /// `minimumnum` runs as `minnum` does, but promises more.
    fn orders_zeros(&self, call: Inst) -> bool {
        let name = self
            .body
            .callee(call)
            .map(|it| self.body.module.name_text(it));
        name.is_some_and(|it| {
            it.starts_with("llvm.minimumnum") || it.starts_with("llvm.maximumnum")
        })
    }

    fn assume(&mut self, condition: Lane, has_bundles: bool) -> Attempt<Lanes> {
        if has_bundles && self.old.is_some() && !self.is_searching() {
            return unsupported("a change to the bundles of `llvm.assume`");
        }
        self.doubt(self.t.truth(has_bundles));
        self.demand(Term::TRUE, condition)?;
        self.undefined_if(self.t.not(condition.bits))?;
        Ok(Lanes::new())
    }

    /// An instruction of which the prover knows only that it gives the same again, if it is given the
    /// same operands and, where it reads, the same memory.
    pub(super) fn opaque(&mut self, inst: Inst, operands: &[Lanes]) -> Attempt<Lanes> {
        let (t, data, effects) = (
            self.t,
            self.body.function.inst(inst),
            effects::of(self.body, inst),
        );
        self.doubt(Term::TRUE);
        let (mut operands, mut inputs) = (operands.to_vec(), Vec::new());
        let is_vague = self.tell_apart(operands.iter_mut().flatten());
        for lane in operands.iter().flatten() {
            inputs.extend([lane.bits, lane.poison, lane.undef, lane.vague]);
            inputs.extend(lane.object().map(|it| it.id));
        }
        let mut of_state = |is_read: bool, term| {
            inputs.push(if is_read {
                term
            } else {
                t.number(t.width(term), 0)
            })
        };
        of_state(
            effects.reads(),
            t.number(32, self.here.memory[Region::Visible].0.into()),
        );
        of_state(!effects.hidden.is_empty(), self.here.clock);
        let types = Vec::from_iter(data.operands.iter().map(|&it| self.body.type_of(it)));
        let what = (
            data.op,
            data.flags - Flags::TAIL_KINDS,
            data.attachments,
            data.ty,
            types,
        );
        let part = |name: String, width| {
            t.apply(
                t.function_named(format!("{name} of {what:?}"), width, None),
                &inputs,
            )
        };
        if !effects::can_speculate(self.body, inst) {
            self.undefined_if(part("trap".to_owned(), 1))?;
        }
        let lane = |(index, piece): (usize, shape::Piece)| {
            let sort = match piece.is_pointer {
                true => Sort::Pointer(
                    self.world
                        .memories
                        .objects
                        .visible(part(format!("id {index}"), Provenance::Foreign as u32)),
                ),
                false => Sort::of(piece.format),
            };
            Lane::new(part(format!("bits {index}"), piece.format.bits()), sort)
                .spoilt_if(t, part(format!("poison {index}"), 1))
        };
        let pieces = shape::pieces(self.pool(), data.ty)?.into_iter();
        Ok(self.vague_if(is_vague, pieces.enumerate().map(lane).collect()))
    }
}
