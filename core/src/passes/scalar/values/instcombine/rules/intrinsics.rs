//! Calls of LLVM's own functions.

use super::{Rewrite, Site};

use crate::analysis::effects::{self, KnownCall};
use crate::ir::semantics::{self, Intrinsic};
use crate::ir::*;
use crate::trace::{Step, facts};

super::define_rules! {
    "needless-intrinsic": "{r} is {value}", "On these operands, {callee} can only give back {value}.",
    Simplify Call => needless(value, callee) {
        "%r = call i8 @llvm.smax.i8(i8 %x, i8 %x)   ret i8 %r"
        "%r = call i8 @llvm.expect.i8(i8 %x, i8 0)   ret i8 %r"
        "%half = lshr i8 %x, 1   %r = call i8 @llvm.abs.i8(i8 %half, i1 true)   ret i8 %r"
    }
    "idle-intrinsic": "erase {r}", "It {reason}, so it does nothing.",
    Rewrite Call => idle(reason) {
        "call void @llvm.memset.p0.i64(ptr @cell, i8 %x, i64 0, i1 false)   %r = load i8, ptr @cell   ret i8 %r"
        "call void @llvm.memcpy.p0.p0.i64(ptr @cell, ptr @cell, i64 1, i1 false)   %r = load i8, ptr @cell   ret i8 %r"
        "call void @llvm.assume(i1 true)   ret i8 %x"
    }
    "small-transfer": "make {r} a store", "The bytes fit one {integer}, and later passes see through a plain store better than through a call.",
    Rewrite Call => small_transfer(integer) {
        "call void @llvm.memset.p0.i64(ptr @cell, i8 3, i64 2, i1 false)
         %r = load i8, ptr getelementptr (i8, ptr @cell, i64 1)   ret i8 %r"
        "%slot = alloca i16   %wide = zext i8 %x to i16   store i16 %wide, ptr %slot
         call void @llvm.memcpy.p0.p0.i64(ptr @cell, ptr %slot, i64 2, i1 false)   %r = load i8, ptr @cell   ret i8 %r"
    }
}

fn intrinsic(site: &Site) -> Option<Intrinsic> {
    Intrinsic::of(site.module, site.callee(site.inst)?)
}

fn needless(site: &Site) -> Option<Rewrite> {
    use Intrinsic::*;
    let pool = site.pool();
    let value = match (intrinsic(site)?, site.arguments(site.inst)) {
        (Expect, &[value, ..]) => value,
        (SMin | SMax | UMin | UMax, &[left, right]) if left == right => left,
        (UMax | UAddSat | SAddSat | USubSat | SSubSat, &[value, zero]) if pool.is_zero(zero) => {
            value
        }
        (FShl, &[value, _, zero]) | (FShr, &[_, value, zero]) if pool.is_zero(zero) => value,
        (Abs, &[value, _]) if site.known_bits(value)?.is_non_negative() => value,
        _ => return None,
    };
    (site.type_of(value) == site.data().ty)
        .then(|| site.replace_by(value, facts![site.called_value(site.inst)]))?
}

fn idle(site: &Site) -> Option<Rewrite> {
    use KnownCall::*;
    let pool = site.pool();
    let has_bundles = site.arguments(site.inst).len() + 1 < site.data().operands.len();
    let what = match (
        effects::known_call(site.body(), site.inst)?,
        site.arguments(site.inst),
    ) {
        _ if has_bundles => return None,
        (Copy | Fill, &[_, _, length, _]) if pool.is_zero(length) => "has a length of 0",
        (Copy, &[to, from, ..]) if to == from => "copies bytes onto themselves",
        (Hint, &[condition]) if pool.as_int(condition) == Some(1) => {
            "assumes what is known to be true"
        }
        _ => return None,
    };
    site.edit(facts![what], |step, call| step.erase(call))
}

/// Where the bytes of a small transfer come from.
enum Contents {
    Constant(Const),
    Memory(Value, Align),
}

fn small_transfer(site: &Site) -> Option<Rewrite> {
    let pool = site.pool();
    let kind = effects::known_call(site.body(), site.inst)
        .filter(|kind| matches!(kind, KnownCall::Copy | KnownCall::Fill))?;
    let (call, Transfer { to, from, length }) =
        (Call::of(site, site.inst)?, Transfer::of(site, site.inst));
    let length = pool
        .as_int(length)
        .filter(|length| [1, 2, 4, 8].contains(length))?;
    let ty = pool.int_type(8 * length as u32);
    let source = match kind {
        KnownCall::Fill => {
            Contents::Constant(pool.int(ty, i128::from_le_bytes([pool.as_int(from)? as u8; 16])))
        }
        KnownCall::Copy => match from
            .as_const()
            .and_then(|from| semantics::load(site.module, from, ty))
        {
            Some(constant) if !pool.is_undef_or_poison(constant) => Contents::Constant(constant),
            _ if is_whole_variable(site, to, ty) || is_whole_variable(site, from, ty) => {
                Contents::Memory(from, call.align_of(pool, Transfer::FROM))
            }
            _ => return None,
        },
        _ => return None,
    };
    let align = call.align_of(pool, Transfer::TO);
    site.edit(facts![ty], move |step: &mut Step, call| {
        let value: Value = match source {
            Contents::Constant(constant) => constant.into(),
            Contents::Memory(from, align) => {
                step.build(At::Before(call)).load(ty, from, align).into()
            }
        };
        step.build(At::Before(call)).store(value, to, align);
        step.erase(call);
    })
}

/// Whether the pointer is a slot that, but for this call, is only loaded and stored as one number of
/// this size. Then it may become a register, which pays for two instructions in the place of one.
/// And nothing can tell that one byte of poison spoils a whole load, which it does not in a copy.
fn is_whole_variable(site: &Site, pointer: Value, ty: Type) -> bool {
    /// A slot with more users than this is left to `sroa`.
    const MOST_USERS: usize = 64;
    let pool = site.pool();
    let is_alike = |own: Type| {
        !pool.is_vector(own)
            && !pool.is_aggregate(own)
            && pool.store_size(own) == pool.store_size(ty)
    };
    let is_whole = |operand: Use| match LoadOrStore::through(site, operand) {
        Some(access) => is_alike(access.ty),
        None => {
            site.user(operand) == site.inst
                || effects::is_lifetime_marker(site.body(), site.user(operand))
        }
    };
    pointer
        .as_inst()
        .is_some_and(|slot| matches!(site.op(slot), Op::Alloca(..)))
        && site.users(pointer).nth(MOST_USERS).is_none()
        && site.uses(pointer).all(is_whole)
}
