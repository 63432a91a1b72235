//! Replaces a slot with its parts, and each access with accesses to the parts that it reaches.

use std::ops::Range;

use super::accesses::{Access, Kind, Uses};
use super::parts::{Home, Part, overlapping};
use crate::ir::*;
use crate::passes::scalar::memory::bits::{Emitter, integer_of_size};
use crate::passes::scalar::memory::debug::Declarations;
use crate::trace::{Context, Fact, Rule, Step, facts};

static SPLIT: Rule = Rule {
    name: "split",
    facts: "slot parts",
    title: "split {slot}",
    why: "{slot} is accessed only at constant offsets and its address goes nowhere, so each part can be a variable of its own: {parts..}.",
};

static RETYPE: Rule = Rule {
    name: "retype",
    facts: "slot new_slot",
    title: "give {slot} a simpler slot",
    why: "All that is read of {slot} fits one slot, {new_slot}, and accesses of other types can convert to that.",
};

static ONLY_WRITTEN: Rule = Rule {
    name: "only-written",
    facts: "slot",
    title: "erase {slot}",
    why: "No byte of {slot} is ever read, so the slot is not needed, and neither is anything that writes to it.",
};

static NEW_PART: Rule = Rule {
    name: "new-part",
    facts: "slot offset part type",
    title: "make a slot for offset {offset}",
    why: "The part of {slot} at offset {offset} can stand alone, as {part}, of type {type}.",
};

static REDIRECT: Rule = Rule {
    name: "redirect",
    facts: "access slot offset parts",
    title: "redirect {access}",
    why: "The bytes of {slot} that {access} touches, from offset {offset} on, now live in {parts..}.",
};

static UNREAD_WRITE: Rule = Rule {
    name: "unread-write",
    facts: "write slot",
    title: "erase {write}",
    why: "Nothing ever reads what {write} puts into {slot}.",
};

/// Gives the new slots, unless the step was refused.
pub fn split(cx: &mut Context, slot: Inst, uses: &Uses, parts: &[Part]) -> Option<Vec<Inst>> {
    let rule = match parts
        .iter()
        .filter(|part| part.home != Home::Nowhere)
        .count()
    {
        0 => &ONLY_WRITTEN,
        1 => &RETYPE,
        _ => &SPLIT,
    };
    cx.step(rule, facts![slot], |step| {
        let declarations = Declarations::of(step, slot);
        let make = |part: &Part| make_slot(step, slot, part, &declarations);
        let slots: Vec<Option<Slot>> = parts.iter().map(make).collect();
        let splitter = Splitter { slot, parts, slots };
        for accesses in uses.accesses.chunk_by(|a, b| a.inst == b.inst) {
            splitter.redirect(step, accesses);
        }
        for &inst in uses.scaffolding.iter().rev() {
            step.erase(inst);
        }
        declarations.erase(step);
        step.erase(slot);
        let made: Vec<Inst> = splitter
            .slots
            .iter()
            .flatten()
            .map(|new| new.alloca)
            .collect();
        made.iter().for_each(|&alloca| step.note(alloca));
        made
    })
}

/// The slot of one part.
#[derive(Clone, Copy)]
struct Slot {
    alloca: Inst,
    ty: Type,
    align: Align,
    is_register: bool,
}

fn make_slot(step: &mut Step, old: Inst, part: &Part, declarations: &Declarations) -> Option<Slot> {
    let (Home::Register(ty) | Home::Memory(ty)) = part.home else {
        return None;
    };
    let Op::Alloca(_, old_align) = step.op(old) else {
        return None;
    };
    let Range { start, end } = part.bytes;
    let align = old_align.at_offset(start);
    let alloca = step.sub_step(&NEW_PART, facts![old, start], |step| {
        let name = step
            .pool()
            .derived_name(step.name(old), &format!(".at{start}"));
        let (pointer, one) = (step.type_of(old), step.pool().int(Type::I32, 1));
        let builder = step.build(At::Before(old)).name(name);
        let alloca = builder.op(Op::Alloca(ty, align), pointer, &[one.into()]);
        declarations.declare_part(step, alloca, start..end);
        step.note(alloca);
        step.note(ty);
        alloca
    });
    Some(Slot {
        alloca,
        ty,
        align,
        is_register: matches!(part.home, Home::Register(_)),
    })
}

/// The bytes that one access and one part have in common.
#[derive(Clone, Copy)]
struct Piece {
    slot: Slot,
    offset_in_slot: u64,
    offset_in_access: u64,
    size: u64,
}

struct Splitter<'a> {
    slot: Inst,
    parts: &'a [Part],
    slots: Vec<Option<Slot>>,
}

impl Splitter<'_> {
    fn pieces(&self, access: &Access) -> impl Iterator<Item = Piece> {
        let Range { start, end } = access.bytes;
        overlapping(self.parts, &access.bytes).filter_map(move |index| {
            let part = &self.parts[index].bytes;
            let first = start.max(part.start);
            Some(Piece {
                slot: self.slots[index]?,
                offset_in_slot: first - part.start,
                offset_in_access: first - start,
                size: end.min(part.end) - first,
            })
        })
    }

    /// Rewrites one instruction, given all its accesses.
    fn redirect(&self, step: &mut Step, accesses: &[Access]) {
        let first = &accesses[0];
        let inst = first.inst;
        let targets = accesses.iter().flat_map(|access| self.pieces(access));
        let targets: Vec<Fact> = targets.map(|piece| piece.slot.alloca.into()).collect();
        if targets.is_empty() {
            return step.sub_step(&UNREAD_WRITE, facts![inst, self.slot], |step| {
                step.erase(inst)
            });
        }
        let about = facts![inst, self.slot, first.bytes.start];
        step.sub_step(&REDIRECT, &[&about[..], &targets].concat(), |step| {
            if accesses.len() == 1 && self.repoint(step, first) {
                return;
            }
            let mut emitter = Emitter::new(step, inst);
            match first.kind {
                Kind::Load(_) => {
                    let value = self.load_fields(&mut emitter, accesses);
                    return step.replace(inst, value);
                }
                Kind::Store(_) => accesses
                    .iter()
                    .for_each(|field| self.store(&mut emitter, field)),
                _ => self
                    .pieces(first)
                    .for_each(|piece| transfer(&mut emitter, first, piece)),
            }
            step.erase(inst);
        });
    }

    /// A load or store that needs no conversion only gets a new address. Gives whether that did.
    fn repoint(&self, step: &mut Step, access: &Access) -> bool {
        let (Some(piece), Some(ty)) = (self.pieces(access).next(), access.ty()) else {
            return false;
        };
        let is_whole = access.path.is_empty() && piece.size == step.pool().store_size(ty);
        if !is_whole || piece.slot.is_register && piece.slot.ty != ty {
            return false;
        }
        let (address, align) = piece.address(&mut Emitter::new(step, access.inst));
        let op = if access.reads() {
            Op::Load(align)
        } else {
            Op::Store(align)
        };
        let old = LoadOrStore::of(step, access.inst).expect("it has a type");
        step.set_use(old.address_use, address);
        step.set_op(access.inst, op);
        true
    }

    fn load_fields(&self, emitter: &mut Emitter, fields: &[Access]) -> Value {
        let pool = emitter.step.pool().clone();
        let ty = emitter.step.type_of(fields[0].inst);
        let mut aggregate = pool.poison(ty).into();
        for field in fields {
            let value = self.load(emitter, field, field.ty().unwrap_or(ty));
            if field.path.is_empty() {
                return value;
            }
            let op = Op::InsertValue(pool.indices(&field.path));
            aggregate = emitter.emit(op, ty, &[aggregate, value]);
        }
        aggregate
    }

    fn load(&self, emitter: &mut Emitter, access: &Access, ty: Type) -> Value {
        let pool = emitter.step.pool().clone();
        let mut value = pool.zero(ty).into();
        for piece in self.pieces(access) {
            if piece.size == pool.store_size(ty) {
                return piece.read(emitter, ty);
            }
            let bits = piece.read(emitter, integer_of_size(&pool, piece.size));
            value = emitter.join(value, piece.offset_in_access, bits);
        }
        value
    }

    fn store(&self, emitter: &mut Emitter, access: &Access) {
        let pool = emitter.step.pool().clone();
        let mut value = emitter.step.stored_value(access.inst);
        if let Some(ty) = access.ty().filter(|_| !access.path.is_empty()) {
            value = emitter.emit(Op::ExtractValue(pool.indices(&access.path)), ty, &[value]);
        }
        for piece in self.pieces(access) {
            let bits = if piece.size == access.bytes.end - access.bytes.start {
                value
            } else {
                emitter.extract(
                    value,
                    piece.offset_in_access,
                    integer_of_size(&pool, piece.size),
                )
            };
            piece.write(emitter, bits);
        }
    }
}

impl Piece {
    fn address(self, emitter: &mut Emitter) -> (Value, Align) {
        let address = emitter.offset(self.slot.alloca.into(), self.offset_in_slot);
        (address, self.slot.align.at_offset(self.offset_in_slot))
    }

    fn is_whole_slot(self, pool: &Pool) -> bool {
        self.size == pool.store_size(self.slot.ty)
    }

    fn read(self, emitter: &mut Emitter, ty: Type) -> Value {
        let Slot { alloca, align, .. } = self.slot;
        if !self.slot.is_register {
            let (address, align) = self.address(emitter);
            return emitter.build().load(ty, address, align).into();
        }
        let whole = emitter.build().load(self.slot.ty, alloca, align);
        emitter.extract(whole.into(), self.offset_in_slot, ty)
    }

    fn write(self, emitter: &mut Emitter, value: Value) {
        let Slot {
            alloca, ty, align, ..
        } = self.slot;
        let (value, (address, align)) = if !self.slot.is_register {
            (value, self.address(emitter))
        } else if self.is_whole_slot(emitter.step.pool()) {
            (
                emitter.convert_for_keeping(value, ty),
                (alloca.into(), align),
            )
        } else {
            let old = emitter.build().load(ty, alloca, align);
            let new = emitter.insert(old.into(), self.offset_in_slot, value);
            (new, (alloca.into(), align))
        };
        emitter.build().store(value, address, align);
    }
}

/// Does one piece's share of a `memset`, `memcpy` or `memmove`.
fn transfer(emitter: &mut Emitter, access: &Access, piece: Piece) {
    if !piece.slot.is_register {
        return transfer_in_memory(emitter, access, piece);
    }
    let pool = emitter.step.pool().clone();
    let ty = if piece.is_whole_slot(&pool) {
        piece.slot.ty
    } else {
        integer_of_size(&pool, piece.size)
    };
    match access.kind {
        Kind::CopyIn => {
            let (source, align) = other_end(emitter, access, piece, Transfer::FROM);
            let value = emitter.build().load(ty, source, align);
            piece.write(emitter, value.into());
        }
        Kind::CopyOut => {
            let value = piece.read(emitter, ty);
            let (target, align) = other_end(emitter, access, piece, Transfer::TO);
            emitter.build().store(value, target, align);
        }
        _ => {
            let byte = Transfer::of(emitter.step, access.inst).from;
            let value = emitter.splat(byte, ty);
            piece.write(emitter, value);
        }
    }
}

/// Where a piece lies behind the call's argument at `position`, which is outside the slot.
fn other_end(
    emitter: &mut Emitter,
    access: &Access,
    piece: Piece,
    position: usize,
) -> (Value, Align) {
    let call = Call::of(emitter.step, access.inst).expect("a copy is a call");
    let (pointer, align) = (
        call.arguments[position],
        call.align_of(emitter.step.pool(), position),
    );
    let offset = piece.offset_in_access;
    (emitter.offset(pointer, offset), align.at_offset(offset))
}

/// The same call again, for just this piece.
fn transfer_in_memory(emitter: &mut Emitter, access: &Access, piece: Piece) {
    let pool = emitter.step.pool().clone();
    let own = piece.address(emitter);
    let pointers = match access.kind {
        Kind::CopyIn => vec![own, other_end(emitter, access, piece, Transfer::FROM)],
        Kind::CopyOut => vec![other_end(emitter, access, piece, Transfer::TO), own],
        _ => vec![own],
    };
    let mut call = emitter.step.inst(access.inst).clone();
    let aligned =
        |align: Align| pool.with_attr(AttrSet::EMPTY, "align", AttrValue::Number(align.bytes()));
    if let Op::Call(signature) = &mut call.op {
        *signature = pool.signature(SignatureData {
            param_attrs: pointers.iter().map(|&(_, align)| aligned(align)).collect(),
            ..pool.signature_data(*signature).clone()
        });
    }
    for (operand, &(pointer, _)) in call.operands[1..].iter_mut().zip(&pointers) {
        *operand = pointer;
    }
    let length_type = emitter.step.type_of(call.operands[3]);
    call.operands[3] = pool.int(length_type, piece.size.into()).into();
    call.attachments = Attachments::NONE;
    emitter.step.insert(At::Before(access.inst), call);
}
