//! Stack slots, and the markers of their lifetimes.

use super::*;
use crate::analysis::address::alloca_size;
use crate::analysis::effects::{self, KnownCall};
use crate::prove::Prover;
use crate::prove::values::memory::Change;
use crate::prove::values::objects::{Kind, Object, Region, is_of_kind};

impl Walk<'_, '_> {
    /// A slot that is made once for each call. If its partner is as good, the two are one object.
    pub(super) fn slot(&mut self, inst: Inst) -> Attempt<Lanes> {
        let Prover {
            pairing,
            versions: [old, new],
            ..
        } = self.world.prover;
        let partners = match self.old {
            None => pairing.new_inst(inst).map(|partner| (inst, partner)),
            Some(_) => pairing.old_inst(inst).map(|partner| (partner, inst)),
        };
        let partners = partners.filter(|&(before, after)| can_stand_for(old, before, new, after));
        let escapes = self.version.escapes(inst.into());
        // Of several slots that escape, any might stand for any other.
        let is_sure = |(before, _)| !pairing.is_guessed(before) && self.escaping.is_empty();
        if escapes && !partners.is_some_and(is_sure) {
            self.doubt(Term::TRUE);
        }
        if let Some(theirs) = partners.and_then(|_| self.partner_visit(inst)) {
            if old.is_marked(theirs.inst) && !new.is_marked(inst) {
                self.mark_life(theirs.value[0], true)?;
            }
            return Ok(theirs.value.clone());
        }
        let region = match partners {
            _ if escapes => Region::Visible,
            Some((_, after)) if self.old.is_none() && is_read(new, after) => Region::Private,
            _ => Region::Own,
        };
        let life = if self.version.is_marked(inst) {
            Kind::MARKED
        } else {
            Kind::STABLE
        };
        let mut kind = Kind::SLOT | Kind::LOCAL | life;
        kind.set(Kind::NAMED, !escapes);
        // The old slot may happen to be as well aligned as the new one has to be.
        let align = partners.map_or(align_of(self.body, inst), |(_, after)| {
            align_of(new.body, after)
        });
        let objects = &self.world.memories.objects;
        let object = objects.declare(region, kind, alloca_size(&self.body, inst), align)?;
        self.escaping
            .extend(escapes.then_some((object.id, Term::FALSE)));
        Ok([objects.start_of(object)].into())
    }

    pub(super) fn mark_life(&mut self, pointer: Lane, is_alive: bool) -> Attempt<Lanes> {
        let t = self.t;
        let is_marked_slot =
            |it: &Object| is_of_kind(t, it.id, Kind::MARKED | Kind::SLOT) == Term::TRUE;
        let Some(object) = pointer
            .object()
            .filter(is_marked_slot)
            .filter(|_| t.as_number(pointer.bits) == Some(0))
        else {
            return unsupported("a lifetime marker that is not at the start of a stack slot");
        };
        let was_alive = match is_alive {
            true => (self.world.memories.reader(None)).is_alive(self.here.memory, object),
            false => Term::FALSE,
        };
        let change = Change::Life {
            id: object.id,
            is_alive,
            was_alive,
        };
        self.here.memory = self
            .world
            .memories
            .changed(self.here.memory, object, &change);
        Ok(Lanes::new())
    }
}

fn align_of(function: Body, slot: Inst) -> u64 {
    match function.op(slot) {
        Op::Alloca(_, align) => align.bytes(),
        _ => 1,
    }
}

fn can_stand_for(old: &Version, before: Inst, new: &Version, after: Inst) -> bool {
    old.body.is_fixed_slot(before)
        && new.body.is_fixed_slot(after)
        && alloca_size(&old.body, before) == alloca_size(&new.body, after)
        && align_of(old.body, before) <= align_of(new.body, after)
        && (old.is_marked(before) || !new.is_marked(after))
}

fn is_read(version: &Version, slot: Inst) -> bool {
    let body = version.body;
    let reads = |user| match LoadOrStore::of(&body, user) {
        Some(access) => access.is_volatile || matches!(body.op(user), Op::Load(_)),
        None => effects::known_call(body, user) == Some(KnownCall::Copy),
    };
    version.users_through(slot).into_iter().any(reads)
}
