//! The attributes and metadata that claim something of a value.

use passwalk_logic::Sign;

use super::*;
use crate::analysis::effects;
use crate::exec::{Claim, claims};
use crate::prove::values::{Sort, floats};

impl<'a> Walk<'_, 'a> {
    /// The value with poison where it breaks a claim. To break a binding one is undefined behaviour.
    pub(super) fn vouch(
        &mut self,
        mut value: Lanes,
        claims: impl Iterator<Item = Claim>,
    ) -> Attempt<Lanes> {
        let (binding, others): (Vec<Claim>, Vec<Claim>) = claims.partition(Claim::is_binding);
        for lane in &mut value {
            for claim in &others {
                self.doubt(lane.undef);
                *lane = lane.spoilt_if(self.t, self.t.not(self.is_kept(claim, *lane)?));
            }
            for claim in &binding {
                let is_kept = self.is_kept(claim, *lane)?;
                self.demand(Term::TRUE, *lane)?;
                self.undefined_if(self.t.not(is_kept))?;
            }
        }
        Ok(value)
    }

    fn is_kept(&mut self, claim: &Claim, lane: Lane) -> Attempt<Term> {
        let (t, width) = (self.t, self.t.width(lane.bits));
        Ok(match (claim, lane.sort) {
            (Claim::Defined, _) => Term::TRUE,
            (Claim::NonNull, Sort::Pointer(_)) => t.is_nonzero(self.address(lane)),
            (&Claim::Aligned(align) | &Claim::AlignedAccess(align), Sort::Pointer(_)) => {
                self.world.memories.objects.is_aligned(lane, align)
            }
            (&Claim::Dereferenceable { size, or_null }, Sort::Pointer(object)) => {
                let objects = &self.world.memories.objects;
                let is_within = objects.holds(object, lane.bits, objects.offset(size));
                let is_null = t.all([t.truth(or_null), t.is_zero(object.id), t.is_zero(lane.bits)]);
                t.or(is_null, t.and(is_within, self.is_readable(object)))
            }
            (Claim::Range(ranges), Sort::Integer) if width <= 128 => {
                t.any(ranges.iter().map(|range| {
                    let [from, to] = range.map(|it| t.number(width, it));
                    t.less(Sign::Unsigned, t.sub(lane.bits, from), t.sub(to, from))
                }))
            }
            (&Claim::NotOfClass(mask), Sort::Float(kind))
                if let Some(is) = floats::is_of_class(t, kind, lane.bits, mask) =>
            {
                t.not(is)
            }
            _ => return unsupported("an attribute or metadata on a value of this type"),
        })
    }

    /// What a call says of itself, and what its callee says if that is of the same type.
    fn signatures(&self, call: Inst) -> Vec<&'a SignatureData> {
        let own = Call::of(self.body.function, call).map(|it| it.signature.ty);
        effects::signatures(self.body, call)
            .filter(|it| Some(it.ty) == own)
            .collect()
    }

    /// The operands as the callee gets them, or the caller for a `ret`.
    pub(super) fn vouch_for_operands(
        &mut self,
        inst: Inst,
        operands: &[Lanes],
    ) -> Attempt<Vec<Lanes>> {
        let (pool, signatures) = (self.pool(), self.signatures(inst));
        let mut operands = operands.to_vec();
        if let (Op::Ret, [value]) = (self.body.op(inst), &mut operands[..]) {
            let attributes = pool
                .signature_data(contract::signature_of(self.body))
                .result_attrs;
            *value = self.vouch(value.clone(), claims::of_attributes(pool, attributes))?;
        }
        for (position, argument) in operands
            .iter_mut()
            .skip(1)
            .take(self.body.arguments(inst).len())
            .enumerate()
        {
            let claims = signatures
                .iter()
                .flat_map(|it| claims::of_attributes(pool, it.param(position)));
            *argument = self.vouch(argument.clone(), claims)?;
        }
        Ok(operands)
    }

    pub(super) fn vouch_for_result(&mut self, inst: Inst, value: Lanes) -> Attempt<Lanes> {
        let (pool, signatures) = (self.pool(), self.signatures(inst));
        let of_call = signatures
            .iter()
            .flat_map(|it| claims::of_attributes(pool, it.result_attrs));
        self.vouch(
            value,
            of_call.chain(claims::of_metadata(pool, self.body.inst(inst).attachments)),
        )
    }
}
