//! `getelementptr`. Struct and array types are kept wherever they can be, since they are what
//! makes an address readable.

use super::{Rewrite, Site, rewrite_in_place};
use crate::analysis::address::Address;
use crate::ir::*;
use crate::trace::facts;

super::define_rules! {
    "zero-offset": "{r} is {base}", "{r} adds no bytes to {base}: the first element starts where the whole does.",
    Simplify Gep => zero_offset(base) {
        "%p = select i1 %c, ptr @text, ptr @line   %q = getelementptr [4 x i8], ptr %p, i64 0, i64 0
         %r = load i8, ptr %q   ret i8 %r"
    }
    "join-indices": "merge {inner} into {r}", "{r} goes on into the element that {inner} reaches, so one list of indices says it all.",
    Rewrite Gep => join_indices(inner) {
        "%i = zext i1 %c to i64   %p = getelementptr inbounds [2 x i8], ptr @text, i64 %i
         %q = getelementptr inbounds [2 x i8], ptr %p, i64 0, i64 1   %r = load i8, ptr %q   ret i8 %r"
    }
    "add-offsets": "merge {inner} into {r}", "{inner} and {r} both add a constant, together {bytes} bytes.",
    Rewrite Gep => add_offsets(inner, bytes) {
        "%p = select i1 %c, ptr @text, ptr @line   %a = getelementptr i16, ptr %p, i64 1
         %b = getelementptr i8, ptr %a, i64 -1   %r = load i8, ptr %b   ret i8 %r"
    }
    "pointer-difference": "{r} is {distance}", "Both addresses are the same distance from {base} but for a constant, so only that is left.",
    Simplify Binary(BinaryOp::Sub) => pointer_difference(distance, base) {
        "%p = getelementptr i8, ptr @text, i8 %x   %q = getelementptr i16, ptr %p, i64 3
         %a = ptrtoint ptr %p to i8   %b = ptrtoint ptr %q to i8   %r = sub i8 %b, %a   ret i8 %r"
    }
    "index-difference": "compute {r} from {index}", "The two addresses differ only by {index} elements of size {size}, so the pointers drop out.",
    Rewrite Binary(BinaryOp::Sub) => index_difference(index, size) {
        "%i = sext i8 %x to i64   %p = select i1 %c, ptr @text, ptr @line
         %e = getelementptr i16, ptr %p, i64 %i   %a = ptrtoint ptr %p to i64   %b = ptrtoint ptr %e to i64
         %d = sub i64 %b, %a   %r = trunc i64 %d to i8   ret i8 %r"
    }
}

/// What a scalar `getelementptr` adds to its base.
fn address_of(site: &Site, gep: Inst) -> Option<Address> {
    match site.op(gep) {
        Op::Gep(stepped) if site.pool().has_usual_offsets(site.type_of(gep)) => {
            Address::of_gep(site.pool(), stepped, site.operands(gep))
        }
        _ => None,
    }
}

fn zero_offset(site: &Site) -> Option<Rewrite> {
    let (&base, indices) = site.data().operands.split_first()?;
    let adds_nothing = indices.iter().all(|&index| site.pool().is_zero(index));
    (adds_nothing && site.type_of(base) == site.data().ty).then(|| site.replace_by(base, &[]))?
}

/// Of the promises of two steps, only `inbounds` also holds of their sum.
fn shared_flags(site: &Site, inner: Inst) -> Flags {
    let shared = site.flags(inner) & site.data().flags;
    if shared.contains(Flags::INBOUNDS) {
        shared
    } else {
        Flags::empty()
    }
}

fn join_indices(site: &Site) -> Option<Rewrite> {
    let (pool, data) = (site.pool(), site.data());
    let [Value::Inst(inner), first, ref rest @ ..] = data.operands[..] else {
        return None;
    };
    let Op::Gep(stepped) = site.op(inner) else {
        return None;
    };
    if !pool.is_zero(first) || !pool.is_pointer(data.ty) || inner == site.inst {
        return None;
    }
    let descend = |ty, &index| pool.element_type(ty, pool.as_int(index).unwrap_or(0) as u64);
    let reached = site
        .operands(inner)
        .get(2..)?
        .iter()
        .try_fold(stepped, descend)?;
    // Where the inner one stays, merging would compute its offset twice.
    let is_free = site.has_one_use(inner) || address_of(site, inner)?.indices.is_empty();
    if data.op != Op::Gep(reached) || !is_free {
        return None;
    }
    let (operands, flags) = (
        [site.operands(inner), rest].concat(),
        shared_flags(site, inner),
    );
    site.edit(facts![inner], move |step, gep| {
        rewrite_in_place(step, gep, Op::Gep(stepped), flags, &operands)
    })
}

fn add_offsets(site: &Site) -> Option<Rewrite> {
    let (pool, data) = (site.pool(), site.data());
    let inner = data.operands[0]
        .as_inst()
        .filter(|&inner| inner != site.inst)?;
    let first = address_of(site, inner).filter(|_| data.ty == Type::PTR)?;
    let bytes = first
        .constant_offset()?
        .checked_add(address_of(site, site.inst)?.constant_offset()?)?;
    // Two steps through the same array stay one step through it.
    let (stepped, count) = match data.op {
        Op::Gep(element) if site.op(inner) == data.op && data.operands.len() == 2 => {
            let size = pool.alloc_size(element) as i64;
            if bytes.checked_rem(size) == Some(0) {
                (element, bytes / size)
            } else {
                (Type::I8, bytes)
            }
        }
        _ => (Type::I8, bytes),
    };
    let index = pool.int(pool.int_type(pool.layout().index_bits), count.into());
    let (operands, flags) = ([first.base, index.into()], shared_flags(site, inner));
    site.edit(facts![inner, bytes], move |step, gep| {
        rewrite_in_place(step, gep, Op::Gep(stepped), flags, &operands)
    })
}

/// The pointers of a difference of two `ptrtoint`s, if it wraps as addresses do.
fn subtracted_pointers(site: &Site) -> Option<[Value; 2]> {
    let (pool, data) = (site.pool(), site.data());
    let pointer = |value: Value| {
        let cast = value
            .as_inst()
            .filter(|&cast| site.op(cast) == Op::Cast(CastOp::PtrToInt))?;
        Some(site.operand(cast, 0)).filter(|&pointer| site.type_of(pointer) == Type::PTR)
    };
    let pointers = [pointer(data.operands[0])?, pointer(data.operands[1])?];
    (pool.int_bits(data.ty)? <= pool.layout().index_bits.min(64)).then_some(pointers)
}

fn pointer_difference(site: &Site) -> Option<Rewrite> {
    let [left, right] = subtracted_pointers(site)?.map(|pointer| Address::of(site, pointer));
    let distance = site
        .pool()
        .int(site.data().ty, left.distance_from(&right)?.into());
    site.replace_by(distance, facts![left.base])
}

fn index_difference(site: &Site) -> Option<Rewrite> {
    let [end, start] = subtracted_pointers(site)?;
    let address = address_of(site, end.as_inst()?)
        .filter(|address| address.base == start && address.offset == 0)?;
    let ty = site.data().ty;
    let (index, size) = match address.indices[..] {
        [(index, size)] if site.type_of(index) == ty => (index, size),
        _ => return None,
    };
    let operands = [index, site.pool().int(ty, size.into()).into()];
    site.edit(facts![index, size], move |step, difference| {
        rewrite_in_place(
            step,
            difference,
            Op::Binary(BinaryOp::Mul),
            Flags::empty(),
            &operands,
        );
    })
}
