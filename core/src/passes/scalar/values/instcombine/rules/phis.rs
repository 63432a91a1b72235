//! Phis.

use smallvec::SmallVec;

use super::{Rewrite, Site};
use crate::analysis::{effects, known_bits};
use crate::ir::*;
use crate::trace::{Step, facts};

/// How many instructions a search from one phi may look at.
const MOST_VISITED: usize = 8;

super::define_rules! {
    "same-inputs": "{r} is {value}", "Every edge that brings {r} a value of its own brings {value}.",
    Simplify Phi => same_inputs(value) {
        "br i1 %c, label %a, label %b   a: br label %b   b: %r = phi i8 [%x, %0], [%x, %a]   ret i8 %r"
        "br i1 %c, label %a, label %b   a: br label %b   b: %r = phi i8 [poison, %0], [%x, %a]   ret i8 %r"
    }
    "dead-cycle": "erase the cycle through {r}", "{r} is used only to compute its own next value, which nothing else ever reads.",
    Rewrite Phi => dead_cycle() {
        "br label %a   a: %n = phi i8 [0, %0], [%m, %a]   %go = phi i1 [%c, %0], [false, %a]
         %m = add i8 %n, %x   br i1 %go, label %a, label %b   b: ret i8 %x"
    }
    "twin-phi": "{r} is {twin}", "{r} and {twin} take the same value on every edge.",
    Rewrite Phi => twin(twin) {
        "br i1 %c, label %a, label %b   a: br label %b
         b: %p = phi i8 [%x, %0], [1, %a]   %q = phi i8 [%x, %0], [1, %a]   %r = mul i8 %p, %q   ret i8 %r"
    }
    "into-phi": "compute {r} on each edge", "Every input of {phi} is a constant, so the result for each edge can be worked out now.",
    Rewrite Binary(_) | Cast(_) | ICmp(_) => into_phi(phi) {
        "br i1 %c, label %a, label %b   a: br label %b
         b: %p = phi i8 [3, %0], [5, %a]   %r = mul i8 %p, 7   ret i8 %r"
    }
    "widen-after-phi": "widen after {r}", "Every input of {r} is a widened {narrow}, so the phi can be that narrow and be widened once.",
    Rewrite Phi => widen_after(narrow) {
        "%n = trunc i8 %x to i4   %w = sext i4 %n to i8   br i1 %c, label %a, label %b   a: br label %b
         b: %r = phi i8 [%w, %0], [-2, %a]   ret i8 %r"
    }
    "compute-after-phi": "compute once, after {r}", "Every input of {r} does the same thing with {shared}, so the phi can choose the other operand and that is done once.",
    Rewrite Phi => compute_after(shared) {
        "%p = add nsw i8 %x, 9   br i1 %c, label %a, label %b   a: %y = shl i8 %x, 1   %q = add i8 %y, 9   br label %b
         b: %r = phi i8 [%p, %0], [%q, %a]   ret i8 %r"
    }
}

fn same_inputs(site: &Site) -> Option<Rewrite> {
    let pool = site.pool();
    let (mut only, mut undefined) = (None, None);
    for (input, _) in site.incoming(site.inst) {
        if pool.is_undef_or_poison(input) {
            // `undef` may not become poison, so it counts for more.
            undefined = undefined
                .filter(|&seen| seen == pool.undef(site.data().ty).into())
                .or(Some(input));
        } else if input != site.inst.into() && *only.get_or_insert(input) != input {
            return None;
        }
    }
    let (Some(only), Some(undefined)) = (only, undefined) else {
        return site.replace_by(only.or(undefined)?, &[]);
    };
    let may_become_it = pool.as_const_kind(undefined) == Some(&ConstKind::Poison)
        || known_bits::is_well_defined(site.body(), only);
    (may_become_it && is_defined_above(site, only)).then(|| site.replace_by(only, &[]))?
}

/// Whether a value is there on every edge into the phi's block, and not only on those that bring it.
fn is_defined_above(site: &Site, value: Value) -> bool {
    let Value::Inst(inst) = value else {
        return true;
    };
    let (upper, lower) = (site.block_of(inst), site.block_of(site.inst));
    let dominates = site.entry() == Some(upper)
        || site
            .dominators
            .is_some_and(|tree| tree.dominates(upper, lower));
    dominates && upper != lower && !site.op(inst).is_terminator()
}

fn dead_cycle(site: &Site) -> Option<Rewrite> {
    let mut current = site.inst;
    for _ in 0..MOST_VISITED {
        if !site.has_one_use(current) || !effects::is_removable(site.body(), current) {
            return None;
        }
        current = site.users(current).next()?;
        if current == site.inst {
            // With one link gone, the rest of the cycle is plainly unused.
            return site.edit(&[], |step, phi| step.replace(phi, phi));
        }
    }
    None
}

fn twin(site: &Site) -> Option<Rewrite> {
    let data = site.data();
    let earlier = std::iter::successors(site.previous_inst(site.inst), |&phi| {
        site.previous_inst(phi)
    });
    let is_twin = |&phi: &Inst| {
        let other = site.inst(phi);
        (other.ty, other.flags, &other.operands) == (data.ty, data.flags, &data.operands)
    };
    site.replace_by(earlier.take(MOST_VISITED).find(is_twin)?, &[])
}

fn into_phi(site: &Site) -> Option<Rewrite> {
    let data = site.data();
    let phi = data.operands[0]
        .as_inst()
        .filter(|&phi| site.op(phi) == Op::Phi && site.has_one_use(phi))?;
    let fold = |(input, from): (Value, Block)| {
        let operands = std::iter::once(&input).chain(&data.operands[1..]);
        let constants: SmallVec<[Const; 2]> = operands
            .map(|operand| operand.as_const())
            .collect::<Option<_>>()?;
        Some((
            site.fold(data.op, data.flags, data.ty, &constants)?.into(),
            from,
        ))
    };
    let inputs: Vec<(Value, Block)> = site.incoming(phi).map(fold).collect::<Option<_>>()?;
    let ty = data.ty;
    site.edit(facts![phi], move |step, inst| {
        let results = step.build(At::Before(phi)).like(inst).phi(ty, inputs);
        step.supersede(inst, results);
    })
}

/// An input that exists only for the phi.
fn private_input<'a>(site: &'a Site, input: Value) -> Option<&'a InstData> {
    let inst = input.as_inst().filter(|&inst| site.has_one_use(inst))?;
    Some(site.inst(inst))
}

/// Whether there is a place after the phi to compute something. It passes over all the block's
/// phis, so it is asked last.
fn has_room_after(site: &Site) -> bool {
    !site.is_pad(site.block_of(site.inst))
}

fn widen_after(site: &Site) -> Option<Rewrite> {
    let (pool, wide) = (site.pool(), site.data().ty);
    let (first, _) = site
        .incoming(site.inst)
        .find(|(input, _)| input.as_const().is_none())?;
    let model = private_input(site, first)?;
    let Op::Cast(CastOp::ZExt | CastOp::SExt) = model.op else {
        return None;
    };
    let (op, narrow) = (model.op, site.type_of(model.operands[0]));
    let cast = |op, to, constant| site.fold(op, Flags::empty(), to, &[constant]);
    let narrowed = |input: Value| match input {
        Value::Const(constant) => {
            let cut = cast(Op::Cast(CastOp::Trunc), narrow, constant)?;
            (pool.as_int(constant).is_some() && cast(op, wide, cut)? == constant)
                .then_some(cut.into())
        }
        _ => private_input(site, input)
            .filter(|data| data.op == op && site.type_of(data.operands[0]) == narrow)
            .map(|data| data.operands[0]),
    };
    let inputs = site
        .incoming(site.inst)
        .map(|(input, from)| Some((narrowed(input)?, from)));
    let inputs = inputs
        .collect::<Option<_>>()
        .filter(|_| has_room_after(site))?;
    site.edit(facts![narrow], move |step, phi| {
        sink(step, phi, inputs, op, Flags::empty(), None)
    })
}

fn compute_after(site: &Site) -> Option<Rewrite> {
    let model = private_input(site, site.data().operands.first().copied()?)?;
    let (Op::Binary(_) | Op::ICmp(_), &[_, shared]) = (model.op, &model.operands[..]) else {
        return None;
    };
    let (op, mut flags) = (model.op, model.flags);
    let mut inputs = Vec::new();
    for (input, from) in site.incoming(site.inst) {
        let data = private_input(site, input)
            .filter(|data| data.op == op && data.operands[1] == shared)?;
        // A counter keeps its usual shape, which is what the loop passes look for.
        if data.operands.contains(&site.inst.into()) {
            return None;
        }
        flags &= data.flags;
        inputs.push((data.operands[0], from));
    }
    if !has_room_after(site) {
        return None;
    }
    site.edit(facts![shared], move |step, phi| {
        sink(step, phi, inputs, op, flags, Some(shared))
    })
}

/// Replaces a phi by an operation on a new phi of `inputs`.
fn sink(
    step: &mut Step,
    phi: Inst,
    inputs: Vec<(Value, Block)>,
    op: Op,
    flags: Flags,
    second: Option<Value>,
) {
    let (block, ty) = (step.block_of(phi), step.type_of(phi));
    let input_type = step.type_of(inputs[0].0);
    let name = step.pool().derived_name(step.name(phi), ".in");
    let chosen = step
        .build(At::Before(phi))
        .name(name)
        .phi(input_type, inputs);
    let operands: Operands = std::iter::once(chosen.into()).chain(second).collect();
    let result = step
        .build(At::AfterPhis(block))
        .like(phi)
        .flags(flags)
        .op(op, ty, &operands);
    step.supersede(phi, result);
}
