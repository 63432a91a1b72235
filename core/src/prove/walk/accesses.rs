//! Loads, stores, copies and fills.

use passwalk_logic::Sign::Unsigned;

use super::record::Touch;
use super::*;
use crate::analysis::tbaa;
use crate::ir::semantics::{self, Intrinsic};
use crate::prove::values::memory::{Byte, Change, Contents, Place};
use crate::prove::values::objects::{Kind, Object, Region, is_of_kind};
use crate::prove::values::shape::{self, Piece};

impl Walk<'_, '_> {
    pub(super) fn length_of(&self, ty: Type) -> Attempt<Term> {
        self.placed_pieces(ty)?;
        Ok(self
            .world
            .memories
            .objects
            .offset(self.pool().store_size(ty)))
    }

    /// Each piece of a type, with the bytes that it takes.
    fn placed_pieces(&self, ty: Type) -> Attempt<Vec<(Piece, std::ops::Range<usize>)>> {
        let placed = |piece: Piece| match piece.offset {
            Some(start) => Ok((
                piece,
                start as usize..start as usize + piece.format.bits().div_ceil(8) as usize,
            )),
            None => unsupported(format!("{} in memory", self.pool().show_type(ty))),
        };
        shape::pieces(self.pool(), ty)?
            .into_iter()
            .map(placed)
            .collect()
    }

    pub(super) fn is_lasting(&self, object: Object) -> Term {
        self.t.any(
            self.world
                .lasting
                .iter()
                .map(|&it| self.t.equal(it, object.id)),
        )
    }

    fn is_alive(&mut self, object: Object) -> Term {
        let is_alive = self
            .world
            .memories
            .reader(None)
            .is_alive(self.here.memory, object);
        self.t.or(is_alive, self.is_lasting(object))
    }

    /// A stack slot can be read outside its lifetime. It then holds poison.
    pub(super) fn is_readable(&mut self, object: Object) -> Term {
        match is_of_kind(self.t, object.id, Kind::SLOT) {
            Term::TRUE => Term::TRUE,
            is_slot => self.t.or(is_slot, self.is_alive(object)),
        }
    }

    /// Notes an access. With an alignment, it also says when the access is undefined.
    pub(super) fn touch(
        &mut self,
        inst: Inst,
        pointer: Lane,
        length: Term,
        align: Option<Align>,
        is_write: bool,
    ) -> Attempt<Place> {
        let (t, object) = (self.t, pointer.object().expect("an access takes a pointer"));
        let place = Place {
            object,
            offset: pointer.bits,
            length,
            tag: LoadOrStore::of(&self.body, inst)
                .and_then(|_| self.body.attachment(inst, tbaa::KIND)),
        };
        let reach = self.here.reach;
        self.record.touches.push(Touch {
            inst,
            reach,
            place,
            is_write,
        });
        let Some(align) = align.filter(|_| self.is_in_focus(inst)) else {
            return Ok(place);
        };
        let may_access = match is_write {
            true => t.and(
                self.is_alive(object),
                t.not(is_of_kind(t, object.id, Kind::FIXED)),
            ),
            false => self.is_readable(object),
        };
        let objects = &self.world.memories.objects;
        let (is_within, is_aligned) = (
            objects.holds(object, pointer.bits, length),
            objects.is_aligned(pointer, align.bytes()),
        );
        self.demand(t.is_nonzero(length), pointer)?;
        for need in [is_within, is_aligned, may_access] {
            self.undefined_if(t.and(t.is_nonzero(length), t.not(need)))?;
        }
        match is_write {
            true => self.require_old_write(place)?,
            false => self.require_allowed_read(place)?,
        }
        Ok(place)
    }

    /// A read where the old code has none might break a promise such as `memory(none)` or `writeonly`.
    fn require_allowed_read(&mut self, place: Place) -> Attempt<()> {
        let (t, Some(old)) = (self.t, self.old.filter(|_| !self.is_searching())) else {
            return Ok(());
        };
        let pool = self.pool();
        let signature = pool.signature_data(contract::signature_of(self.body));
        let allowed = MemoryUse::of(pool, signature.function_attrs);
        let may_read_through = |position| {
            let own = MemoryUse::of(pool, signature.param(position));
            (allowed.operands & own.operands).contains(Access::READ)
        };
        let arguments = &self.world.arguments;
        if allowed.elsewhere.contains(Access::READ) && (0..arguments.len()).all(may_read_through) {
            return Ok(());
        }
        let through_arguments = (0..arguments.len())
            .filter(|&it| may_read_through(it))
            .filter_map(|it| arguments[it].first()?.object())
            .map(|it| t.equal(it.id, place.object.id));
        let as_before = (old.touches.iter().filter(|it| !it.is_write))
            .map(|it| t.and(it.reach, t.equal(it.place.object.id, place.object.id)));
        let is_own = [Kind::SLOT, Kind::FIXED].map(|it| is_of_kind(t, place.object.id, it));
        let is_allowed = t.any(is_own.into_iter().chain(through_arguments).chain(as_before));
        self.require(
            t.implies(t.is_nonzero(place.length), is_allowed),
            Duty::Read,
        )
    }

    /// A write where the old code has none might race with another thread, or break a promise such
    /// as `readonly`, even if it puts back what was there.
    fn require_old_write(&mut self, place: Place) -> Attempt<()> {
        let (t, Some(old)) = (self.t, self.old.filter(|_| !self.is_searching())) else {
            return Ok(());
        };
        let index = t.unknown(t.width(place.offset));
        let covers = |write: &Touch| {
            let distance = t.sub(t.add(place.offset, index), write.place.offset);
            t.all([
                write.reach,
                t.equal(place.object.id, write.place.object.id),
                t.less(Unsigned, distance, write.place.length),
            ])
        };
        let is_covered = match is_of_kind(t, place.object.id, Kind::SLOT) {
            Term::TRUE => Term::TRUE,
            is_slot => t.or(
                is_slot,
                t.any(old.touches.iter().filter(|it| it.is_write).map(covers)),
            ),
        };
        self.require(
            t.implies(t.less(Unsigned, index, place.length), is_covered),
            Duty::Write,
        )
    }

    /// When the old version makes the promises of this instruction's metadata too, about the same place.
    /// Two reads never conflict, so the promise of a write needs that of a write.
    fn is_promised(&self, inst: Inst, place: Place, is_write: bool) -> Term {
        let (t, pool, old_body) = (self.t, self.pool(), self.world.prover.question.old);
        let is_covered =
            |by| contract::is_metadata_covered(pool, by, self.body.inst(inst).attachments);
        let Some(old) = self
            .old
            .filter(|_| !self.is_searching() && !is_covered(Attachments::NONE))
        else {
            return Term::TRUE;
        };
        let is_same = |it: &Touch| {
            let same = [
                (it.place.object.id, place.object.id),
                (it.place.offset, place.offset),
                (it.place.length, place.length),
            ];
            t.and(it.reach, t.all(same.map(|(x, y)| t.equal(x, y))))
        };
        t.any(
            old.touches
                .iter()
                .filter(|it| it.is_write || !is_write)
                .filter(|it| is_covered(old_body.inst(it.inst).attachments))
                .map(is_same),
        )
    }

    pub(super) fn load(&mut self, inst: Inst, pointer: Lane, align: Align) -> Attempt<Lanes> {
        let (t, ty) = (self.t, self.body.type_of(inst));
        let place = self.touch(inst, pointer, self.length_of(ty)?, Some(align), false)?;
        let address = self.body.address(inst).as_const();
        let value = match address.and_then(|it| semantics::load(self.body.module, it, ty)) {
            Some(constant) => self.operand(constant.into())?,
            None => self.read(self.here.memory, place, ty)?,
        };
        let is_unpromised = t.not(self.is_promised(inst, place, false));
        if self.old.is_some() && self.body.attachment(inst, "invariant.load").is_some() {
            self.require(t.not(is_unpromised), Duty::Promise)?;
        }
        self.vouch_for_result(
            inst,
            value
                .into_iter()
                .map(|it| it.spoilt_if(t, is_unpromised))
                .collect(),
        )
    }

    pub(super) fn read(&mut self, memory: Memory, place: Place, ty: Type) -> Attempt<Lanes> {
        let (t, bytes) = (self.t, self.world.memories.reader(None).read(memory, place));
        let join = |(piece, range): (Piece, _)| {
            Byte::join(t, &self.world.memories.objects, piece, &bytes[range])
        };
        let value: Lanes = self.placed_pieces(ty)?.into_iter().map(join).collect();
        if self.is_searching() {
            let is_known = bytes.iter().all(|it| t.as_constant(it.lane.bits).is_some());
            self.doubt(t.and(
                t.truth(!is_known),
                is_of_kind(t, place.object.id, Kind::FIXED),
            ));
            self.doubt(t.any(bytes.iter().map(|it| it.lane.undef)));
            self.doubt(t.truth(value.iter().any(|it| t.width(it.bits) % 8 != 0)));
            // Nothing says where objects lie, so a number must not be made of a pointer, nor the reverse.
            let has_pointer = value.iter().any(|it| it.object().is_some());
            let is_stored_pointer =
                |it: &Byte| t.and(it.is_of_pointer, t.truth(t.as_constant(it.id).is_some()));
            let is_stray = |it: &Byte| t.and(t.not(it.is_of_pointer), t.is_nonzero(it.lane.bits));
            self.doubt(t.any(bytes.iter().map(|it| {
                if has_pointer {
                    is_stray(it)
                } else {
                    is_stored_pointer(it)
                }
            })));
            self.doubt_origin(&value);
        }
        Ok(value)
    }

    /// The terms let a pointer from outside lead to a slot before its address has got out.
    pub(super) fn doubt_origin(&mut self, value: &[Lane]) {
        for object in value
            .iter()
            .filter_map(|it| it.object())
            .filter(|it| self.t.as_constant(it.id).is_none())
        {
            self.doubt(is_of_kind(self.t, object.id, Kind::LOCAL));
        }
    }

    /// A volatile store has no alignment here, since it need not go to any object.
    pub(super) fn store(
        &mut self,
        inst: Inst,
        value: &[Lane],
        pointer: Lane,
        align: Option<Align>,
    ) -> Attempt<Lanes> {
        let (t, ty) = (self.t, self.body.type_of(self.body.stored_value(inst)));
        let place = self.touch(inst, pointer, self.length_of(ty)?, align, true)?;
        let (memories, size) = (&self.world.memories, self.pool().store_size(ty));
        let mut bytes = vec![None; size as usize];
        for ((_, range), &lane) in self.placed_pieces(ty)?.into_iter().zip(value) {
            for (byte, part) in bytes[range]
                .iter_mut()
                .zip(Byte::split(t, &memories.objects, lane))
            {
                *byte = Some(part);
            }
        }
        let padding = |index| {
            memories.fresh_byte(
                Term::TRUE,
                place.object.id,
                t.add(place.offset, memories.objects.offset(index)),
            )
        };
        let bytes = bytes
            .into_iter()
            .zip(0..)
            .map(|(byte, index)| byte.unwrap_or_else(|| padding(index)));
        let contents = Contents::Bytes(bytes.collect());
        self.doubt(t.truth(value.iter().any(|it| t.width(it.bits) % 8 != 0)));
        if self.old.is_some() && !self.is_searching() {
            // A byte does not say which region its pointer is into, since the old code stores no private one.
            let is_visible = value
                .iter()
                .filter_map(|it| it.object())
                .map(|it| it.is_in(t, Region::Visible));
            self.require(
                t.and(t.all(is_visible), self.is_promised(inst, place, true)),
                Duty::Promise,
            )?;
        }
        Ok(self.write(place, contents))
    }

    fn write(&mut self, place: Place, contents: Contents) -> Lanes {
        self.here.memory = (self.world.memories).changed(
            self.here.memory,
            place.object,
            &Change::Write(place, contents),
        );
        Lanes::new()
    }

    /// `memcpy`, `memmove` or `memset`.
    pub(super) fn transfer(
        &mut self,
        inst: Inst,
        intrinsic: Intrinsic,
        [to, from, length]: [Lane; 3],
    ) -> Attempt<Lanes> {
        let t = self.t;
        self.undefined_if_ill(&[length])?;
        let (given, width) = (length.bits, self.world.memories.objects.width);
        let length = t.extend(Unsigned, given, width);
        if t.width(given) > width {
            self.undefined_if(t.is_nonzero(t.extract(given, width, t.width(given) - width)))?;
        }
        let target = self.touch(inst, to, length, Some(Align::BYTE), true)?;
        if self.old.is_some() {
            self.require(self.is_promised(inst, target, true), Duty::Promise)?;
        }
        if intrinsic == Intrinsic::MemSet {
            return Ok(self.write(target, Contents::Repeated(Byte::of_number(t, from))));
        }
        let source = self.touch(inst, from, length, Some(Align::BYTE), false)?;
        self.doubt(is_of_kind(t, source.object.id, Kind::FIXED));
        if intrinsic == Intrinsic::MemCpy && self.is_in_focus(inst) {
            let is_near = |x, y| t.less(Unsigned, t.sub(x, y), length);
            let overlaps = t.or(is_near(to.bits, from.bits), is_near(from.bits, to.bits));
            self.undefined_if(t.all([
                t.equal(target.object.id, source.object.id),
                t.not(t.equal(to.bits, from.bits)),
                overlaps,
            ]))?;
        }
        Ok(self.write(target, Contents::Copied(self.here.memory, source)))
    }
}
