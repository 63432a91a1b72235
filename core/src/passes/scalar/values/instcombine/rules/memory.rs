//! Loads, stores and stack slots, as far as a few neighbouring instructions tell. Anything that
//! needs alias analysis is for `gvn` and `dse`.

use super::{Rewrite, Site};
use crate::analysis::address;
use crate::analysis::effects::{self, KnownCall};
use crate::ir::{semantics, *};
use crate::trace::facts;
use crate::transform::sweep;

/// How many instructions back a load or a store looks.
const MOST_SCANNED: usize = 6;

/// A slot with more users than this is left to `sroa` and `dse`.
const MOST_USERS: usize = 64;

super::define_rules! {
    "constant-load": "{r} is {constant}", "{r} reads a constant global, whose contents are known now.",
    Simplify Load => constant_load(constant) {
        "%r = load i8, ptr getelementptr (i8, ptr @text, i64 1)   ret i8 %r"
    }
    "forward": "{r} is {value}", "{address} was just seen to hold {value}, and nothing has written to memory since.",
    Rewrite Load => forward(value, address) {
        "store i8 %x, ptr @cell   %r = load i8, ptr @cell   ret i8 %r"
        "%a = load i8, ptr @cell   %b = load i8, ptr @cell   %r = add i8 %a, %b   ret i8 %r"
    }
    "store-again": "erase {r}", "{address} already holds {value}.",
    Rewrite Store => store_again(address, value) {
        "%a = load i8, ptr @cell   store i8 %a, ptr @cell   %r = load i8, ptr @cell   ret i8 %r"
    }
    "write-only-slot": "erase {r} and what writes to it", "Nothing ever reads {r}, and its address goes nowhere.",
    Rewrite Alloca => write_only_slot() {
        "%slot = alloca [2 x i8]   %p = getelementptr i8, ptr %slot, i64 1   store i8 %x, ptr %p   ret i8 %x"
    }
    "copy-of-constant": "read {constant} in place of {r}", "{r} only ever holds a copy of the constant {constant}, and its address goes nowhere.",
    Rewrite Alloca => copy_of_constant(constant) {
        "%slot = alloca [4 x i8]   call void @llvm.memcpy.p0.p0.i64(ptr %slot, ptr @text, i64 4, i1 false)
         %i = and i8 %x, 3   %p = getelementptr i8, ptr %slot, i8 %i   %r = load i8, ptr %p   ret i8 %r"
    }
}

fn is_volatile(site: &Site, inst: Inst) -> bool {
    site.flags(inst).contains(Flags::VOLATILE)
}

fn constant_load(site: &Site) -> Option<Rewrite> {
    let load = Load::of(site, site.inst).filter(|load| !load.is_volatile)?;
    site.replace_by(
        semantics::load(site.module, load.address.as_const()?, load.ty)?,
        &[],
    )
}

/// What the last few instructions show an address to hold, and the access that shows it.
fn recent_contents(site: &Site, address: Value) -> Option<(Value, Inst)> {
    let earlier = std::iter::successors(site.previous_inst(site.inst), |&inst| {
        site.previous_inst(inst)
    });
    for inst in earlier.take(MOST_SCANNED) {
        match (Load::of(site, inst), Store::of(site, inst)) {
            _ if is_volatile(site, inst) => break,
            (Some(load), _) if load.address == address => return Some((inst.into(), inst)),
            (_, Some(store)) if store.address == address => return Some((store.value, inst)),
            _ if effects::of(site.body(), inst).writes() => break,
            _ => {}
        }
    }
    None
}

fn forward(site: &Site) -> Option<Rewrite> {
    let data = site.data();
    let address = site.address(site.inst);
    let (value, access) =
        recent_contents(site, address).filter(|_| !is_volatile(site, site.inst))?;
    // Metadata such as `!range` may make an earlier load poison where this one is not.
    let promises = site.inst(access).attachments;
    let promises_no_more =
        value != access.into() || [Attachments::NONE, data.attachments].contains(&promises);
    (promises_no_more && site.type_of(value) == data.ty)
        .then(|| site.replace_by(value, facts![address]))?
}

fn store_again(site: &Site) -> Option<Rewrite> {
    let Store { value, address, .. } = Store::of(site, site.inst)?;
    let (held, _) = recent_contents(site, address).filter(|_| !is_volatile(site, site.inst))?;
    (held == value).then(|| site.edit(facts![address, value], |step, store| step.erase(store)))?
}

/// The uses of a slot and of the addresses within it, if there are few and all pass the test.
fn accesses(site: &Site, is_allowed: impl Fn(Use) -> bool) -> Option<Vec<Use>> {
    let mut pointers = vec![site.inst];
    let mut found = Vec::new();
    let mut visited = 0;
    while let Some(pointer) = pointers.pop() {
        for operand in site.uses(pointer) {
            visited += 1;
            let user = site.user(operand);
            match site.op(user) {
                _ if visited > MOST_USERS => return None,
                Op::Gep(_) | Op::Cast(CastOp::BitCast) => pointers.push(user),
                _ if is_allowed(operand) => found.push(operand),
                _ => return None,
            }
        }
    }
    Some(found)
}

fn write_only_slot(site: &Site) -> Option<Rewrite> {
    let writes = accesses(site, |pointer| only_writes(site, pointer));
    // With no write there is nothing to erase. Unused addresses go as any dead code does.
    let writes = writes.filter(|writes| !writes.is_empty())?;
    let writers: Vec<Inst> = writes
        .into_iter()
        .map(|pointer| site.user(pointer))
        .collect();
    site.edit(&[], move |step, slot| {
        for writer in writers {
            sweep::replace(step, writer, writer);
        }
        sweep::erase_if_dead(step, &[slot.into()]);
    })
}

/// This is what becomes of a local array with an initializer that is only read.
fn copy_of_constant(site: &Site) -> Option<Rewrite> {
    let slot = site.inst;
    let is_load = |inst| matches!(site.op(inst), Op::Load(_)) && !is_volatile(site, inst);
    let is_call = |inst| effects::known_call(site.body(), inst).is_some();
    let is_allowed = |pointer| {
        is_load(site.user(pointer)) || (is_call(site.user(pointer)) && only_writes(site, pointer))
    };
    let users = accesses(site, is_allowed)?
        .into_iter()
        .map(|pointer| site.user(pointer));
    let writers: Vec<Inst> = users.filter(|&user| !is_load(user)).collect();
    let mut copies = writers
        .iter()
        .filter(|&&writer| !effects::is_lifetime_marker(site.body(), writer));
    let copy = *copies.next().filter(|_| copies.next().is_none())?;
    let Transfer { to, from, .. } = Transfer::of(site, copy);
    if to != slot.into() || !can_stand_in(site, from)? {
        return None;
    }
    site.edit(facts![from], move |step, slot| {
        for writer in writers {
            step.erase(writer);
        }
        step.replace(slot, from);
    })
}

/// Whether a pointer is a constant global that is as large and as well aligned as the slot.
fn can_stand_in(site: &Site, pointer: Value) -> Option<bool> {
    let (pool, data) = (site.pool(), site.data());
    let header = site.module.header(pool.as_global(pointer)?);
    let (
        Op::Alloca(_, align),
        GlobalKind::Variable {
            ty,
            is_constant: true,
            ..
        },
    ) = (data.op, &header.kind)
    else {
        return None;
    };
    let is_aligned = header.align.unwrap_or(Align::BYTE).bytes() >= align.bytes();
    let is_large =
        pool.is_sized(*ty) && pool.alloc_size(*ty) >= address::alloca_size(site, site.inst)?;
    Some(
        is_aligned
            && is_large
            && header.linkage != Linkage::ExternWeak
            && site.type_of(pointer) == data.ty,
    )
}

/// Whether an instruction does nothing with a pointer but write through it.
fn only_writes(site: &Site, pointer: Use) -> bool {
    let user = site.user(pointer);
    match effects::known_call(site.body(), user) {
        Some(KnownCall::LifetimeStart | KnownCall::LifetimeEnd) => true,
        Some(KnownCall::Copy | KnownCall::Fill) => {
            Call::of(site, user).and_then(|call| call.position_of(pointer)) == Some(Transfer::TO)
        }
        _ => {
            Store::of(site, user).is_some()
                && LoadOrStore::through(site, pointer).is_some_and(|store| !store.is_volatile)
        }
    }
}
