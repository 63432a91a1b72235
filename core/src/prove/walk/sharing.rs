//! Where the new version is shown to refine the old, it goes on with the old one's terms.
//!
//! That is sound because every instruction keeps refinement: given better operands, it gives a
//! better result. So if the new code is right with the old values, it is right with its own. All
//! that comes after is then the very same terms, and needs no solver.

use passwalk_logic::Term;

use super::*;
use crate::analysis::effects;
use crate::exec::claims;
use crate::prove::values::memory::{Layer, Place};
use crate::prove::values::objects::{ID_BITS, Object, Provenance, Region};
use crate::prove::values::{Sort, refines, shape};

impl<'w> Walk<'w, '_> {
    /// The execution of an instruction's partner that goes with the one to come.
    pub(super) fn partner_visit(&self, inst: Inst) -> Option<&'w Visit> {
        let partner = self.world.prover.pairing.old_inst(inst)?;
        self.old?.visit(partner, self.record.count(inst))
    }

    fn may_take_over(&mut self, theirs: &Lanes, ours: &Lanes) -> bool {
        let is_undef = |lanes: &Lanes| lanes.iter().all(|it| it.undef == Term::TRUE);
        match self.world.strategy.detail {
            _ if theirs == ours => true,
            _ if self.is_searching() => false,
            Detail::Unshared => is_undef(theirs) && is_undef(ours),
            _ => self.can_show(refines(self.t, theirs, ours)),
        }
    }

    pub(super) fn share_phi(&mut self, phi: Inst, value: Lanes) -> Lanes {
        match self.partner_visit(phi) {
            Some(theirs) if self.may_take_over(&theirs.value, &value) => theirs.value.clone(),
            _ => value,
        }
    }

    /// If the instruction's twin has operands that its own refine, it takes those. Then it may
    /// well take the twin's result too.
    pub(super) fn share(&mut self, inst: Inst, operands: &mut [Lanes]) -> Option<Lanes> {
        let (t, op) = (self.t, self.body.op(inst));
        let twin = self
            .partner_visit(inst)
            .filter(|it| self.world.prover.pairing.has_twin(it.inst))?;
        if !(twin.operands.iter().zip(&*operands))
            .all(|(theirs, ours)| self.may_take_over(theirs, ours))
        {
            return None;
        }
        operands.clone_from_slice(&twin.operands);
        let chooses_alone = op == Op::Freeze && self.freezes_alone(twin.inst);
        if op.is_terminator()
            || matches!(op, Op::Alloca(..))
            || chooses_alone
            || self.is_searching()
            || self.is_event(inst)
        {
            return None;
        }
        let attachments = self.body.inst(inst).attachments;
        if !matches!(op, Op::Load(_) | Op::Freeze)
            && effects::can_speculate(self.body, inst)
            && claims::of_metadata(self.pool(), attachments).all(|it| !it.is_binding())
        {
            return Some(twin.value.clone());
        }
        // It may trap, choose or touch memory. So the twin must run too, and in the same state.
        let may_touch = |&region: &Region| {
            let mut objects = operands.iter().flatten().filter_map(|it| it.object());
            match op {
                Op::Call(_) if region == Region::Visible => true,
                Op::Call(_) | Op::Load(_) | Op::Store(_) => {
                    objects.any(|it| it.is_in(t, region) != Term::FALSE)
                }
                _ => false,
            }
        };
        let regions = Vec::from_iter(Region::ALL.into_iter().filter(may_touch));
        let is_in_step = twin.before.clock == self.here.clock
            && regions
                .iter()
                .all(|&it| twin.before.memory[it] == self.here.memory[it])
            && self.can_show(twin.before.reach);
        if !is_in_step {
            return None;
        }
        for region in regions {
            self.here.memory[region] = twin.after[region];
        }
        Some(twin.value.clone())
    }

    /// Whether an old `freeze` makes a choice of its own, and does not copy that of its twin.
    pub(super) fn freezes_alone(&self, old: Inst) -> bool {
        let pairing = self.world.prover.pairing;
        !pairing.has_twin(old)
            || self.world.strategy.detail == Detail::Unshared && pairing.changed.contains(&old)
    }

    /// At the start of a block, takes over what it can of the state at the start of its partner.
    pub(super) fn rejoin(&mut self, block: Block) {
        let number = self.record.entered.get(&block).map_or(0, Vec::len);
        let partner = self
            .world
            .prover
            .pairing
            .old_value(block.into())
            .and_then(Value::as_block);
        let Some(&theirs) = partner.and_then(|it| self.old?.entered.get(&it)?.get(number)) else {
            return;
        };
        if self.can_show_where(Term::TRUE, self.t.equal(theirs.reach, self.here.reach)) {
            self.here.reach = theirs.reach;
            if self.can_show(self.t.equal(theirs.clock, self.here.clock)) {
                self.here.clock = theirs.clock;
            }
            for region in Region::SHARED {
                self.share_memory(theirs.memory, region);
            }
        }
    }

    /// Takes over a region of the old version's memory, if its own refines that.
    pub(super) fn share_memory(&mut self, theirs: Memory, region: Region) {
        let pair = (theirs[region], self.here.memory[region]);
        if pair.0 == pair.1 || self.is_searching() || self.world.unlike_layers.contains(&pair) {
            return;
        }
        let floor = self.floor_under(pair);
        let claim = self.memory_refines(pair, Some(floor), &|_| Term::TRUE);
        match self.can_show(claim) {
            true => self.here.memory[region] = theirs[region],
            false => _ = self.world.unlike_layers.insert(pair),
        }
    }

    /// A region must refine the old version's, in the objects whose ids `matters` chooses.
    pub(super) fn require_same_memory(
        &mut self,
        theirs: Memory,
        region: Region,
        matters: &dyn Fn(Term) -> Term,
    ) -> Attempt<()> {
        self.share_memory(theirs, region);
        let pair = (theirs[region], self.here.memory[region]);
        if pair.0 == pair.1 {
            return Ok(());
        }
        let claim = self.memory_refines(pair, None, matters);
        self.require(claim, Duty::Memory)
    }

    fn floor_under(&self, (theirs, ours): (Layer, Layer)) -> Layer {
        theirs.min(
            self.world
                .memories
                .foundation(ours, self.world.first_new_layer),
        )
    }

    /// The claim for one unknown byte, and so for all.
    fn memory_refines(
        &mut self,
        (theirs, ours): (Layer, Layer),
        floor: Option<Layer>,
        matters: &dyn Fn(Term) -> Term,
    ) -> Term {
        let (t, is_searching, memories) = (self.t, self.is_searching(), &mut self.world.memories);
        let object: Object = memories.objects.visible(t.unknown(ID_BITS));
        let place = Place {
            object,
            offset: t.unknown(memories.objects.width),
            length: memories.objects.offset(1),
            tag: None,
        };
        let mut reader = memories.reader(floor);
        let [old, new] = [theirs, ours].map(|it| reader.bytes_in(it, place)[0]);
        let [was_alive, is_alive] = [theirs, ours].map(|it| reader.is_alive_in(it, object.id));
        let pointer = Lane::new(place.offset, Sort::Pointer(object));
        self.probe = Some([pointer, old.lane, new.lane]);
        // A run cannot tell where a pointer came from, nor notice an object that has died early.
        let refined = match is_searching {
            true => old.lane.looks_refined_by(t, new.lane),
            false => t.and(is_alive, old.is_refined_by(t, new)),
        };
        t.implies(t.and(matters(object.id), was_alive), refined)
    }

    /// Whether the walk is to know what an instruction of the old version computes.
    pub(super) fn is_in_focus(&self, inst: Inst) -> bool {
        self.old.is_some()
            || self.world.strategy.detail != Detail::NearChanges
            || self.world.prover.pairing.is_near_change(inst)
    }

    /// An unknown in place of the result of an instruction that is out of focus. Where a pointer
    /// leads is always worked out.
    pub(super) fn unknown_if_far(
        &mut self,
        inst: Inst,
        operands: &[Lanes],
    ) -> Attempt<Option<Lanes>> {
        let data = self.body.function.inst(inst);
        if self.is_in_focus(inst) || data.ty == Type::VOID {
            return Ok(None);
        }
        let t = self.t;
        let mut is_vague = t.any(operands.iter().flatten().map(|it| it.vague));
        let pieces = shape::pieces(self.pool(), data.ty)?;
        let value = match data.op {
            Op::Gep(stepped) if is_vague == Term::FALSE => {
                let unflagged = InstData::new(data.op, data.ty, &data.operands);
                let pointers = self.step(&unflagged, stepped, operands)?.into_iter();
                pointers.map(|it| it.spoilt_if(t, t.unknown(1))).collect()
            }
            Op::Load(_) => {
                let length = self.length_of(data.ty)?;
                self.touch(inst, operands[0][0], length, None, false)?;
                is_vague = self.is_vague_in_memory();
                self.unknown(data.ty, Provenance::Foreign)?
            }
            _ if pieces.iter().any(|it| it.is_pointer) => return Ok(None),
            _ => self.unknown(data.ty, Provenance::Foreign)?,
        };
        Ok(Some(self.vague_if(is_vague, value)))
    }
}
