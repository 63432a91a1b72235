//! Widening: a counter that is extended for each address may as well be as wide as an address.
//!
//! ```text
//! %i    = phi i32 [ 0, ... ], [ %next, ... ]          %i.wide    = phi i64 [ 0, ... ], [ %next.wide, ... ]
//! %x    = sext i32 %i to i64                    =>    %p         = getelementptr i32, ptr %a, i64 %i.wide
//! %p    = getelementptr i32, ptr %a, i64 %x           %next.wide = add nsw i64 %i.wide, 1
//! %next = add nsw i32 %i, 1
//! ```
//!
//! That is right only if the narrow arithmetic does not wrap.

use indexmap::IndexMap;
use rustc_hash::{FxBuildHasher, FxHashMap, FxHashSet};

use super::super::Visit;
use super::Ends;
use crate::analysis::evolution::{Evolution, Expr};
use crate::ir::*;
use crate::trace::{Context, Rule, Step, facts};
use crate::transform::edges;

static WIDEN: Rule = Rule {
    name: "widen",
    facts: "phi wide extension",
    title: "widen {phi} to {wide}",
    why: "Each iteration extends {phi}, or a value made from it, for {extension}. It never wraps, so it can be counted in {wide} and needs no extending.",
};

static MAY_WRAP: Rule = Rule {
    name: "may-wrap",
    facts: "phi next",
    title: "do not widen {phi}",
    why: "{next} may wrap around, and a wider counter would not. A signed counter, or one of type size_t, has no such doubt.",
};

/// A narrow counter, and what is computed from it without wrapping.
struct Family {
    phi: Inst,
    is_signed: bool,
    /// Each after its operands, and with whether its constant is to be read as signed.
    members: IndexMap<Inst, bool, FxBuildHasher>,
    /// The operands that extend a member: those of casts, and indices of a `getelementptr`.
    extensions: Vec<Use>,
    comparisons: Vec<(Inst, bool)>,
}

pub fn widen_all(cx: &mut Context, visit: &Visit, ends: Ends) {
    let wide_bits = cx.pool().layout().index_bits.min(64);
    let wide = cx.pool().int_type(wide_bits);
    let is_narrow = |&phi: &Inst| {
        cx.pool()
            .int_bits(cx.type_of(phi))
            .is_some_and(|bits| bits < wide_bits)
    };
    let narrow: Vec<Inst> = cx.phis(visit.current.header).filter(is_narrow).collect();
    let evolution = visit.evolution(cx.body());
    let is_counter = |&phi: &Inst| evolution.induction(phi, visit.current).is_some();
    let mut plans = Vec::new();
    for phi in narrow.into_iter().filter(is_counter) {
        let Value::Inst(next) = edges::input(cx, phi, ends.latch) else {
            continue;
        };
        let families =
            [true, false].map(|is_signed| Family::find(&evolution, visit, phi, is_signed, wide));
        let mut wanted = families
            .into_iter()
            .filter(|it| !it.extensions.is_empty())
            .peekable();
        if wanted.peek().is_some() {
            plans.push((phi, next, wanted.find(|it| it.members.contains_key(&next))));
        }
    }
    for (phi, next, family) in plans {
        match family {
            Some(family) if family.is_current(cx) => {
                let extension = cx.user(family.extensions[0]);
                cx.step(&WIDEN, facts![phi, wide, extension], |step| {
                    family.widen(step, visit, ends, wide)
                });
            }
            Some(_) => {}
            None => cx.missed(&MAY_WRAP, facts![phi, next]),
        }
    }
}

impl Family {
    fn find(evolution: &Evolution, visit: &Visit, phi: Inst, is_signed: bool, wide: Type) -> Self {
        let function = evolution.body();
        let mut family = Self {
            phi,
            is_signed,
            members: IndexMap::from_iter([(phi, is_signed)]),
            extensions: Vec::new(),
            comparisons: Vec::new(),
        };
        let mut done = 0;
        while let Some((&member, _)) = family.members.get_index(done) {
            done += 1;
            for operand in function.uses(member) {
                let (user, flags) = (
                    function.user(operand),
                    function.flags(function.user(operand)),
                );
                let block = function.block_of(user);
                let agrees = |with_sign: bool| {
                    with_sign == is_signed
                        || evolution.exact(member, true, block)
                            == evolution.exact(member, false, block)
                };
                let is_known = |&value: &Value| {
                    visit.current.is_invariant(&function, value)
                        || value
                            .as_inst()
                            .is_some_and(|inst| family.members.contains_key(&inst))
                };
                let has_known_operands = function.operands(user).iter().all(is_known);
                let is_wide = function.type_of(user) == wide;
                match function.op(user) {
                    _ if !visit.current.contains(block) => {}
                    Op::Cast(CastOp::SExt) if is_wide && agrees(true) => {
                        family.extensions.push(operand)
                    }
                    Op::Cast(CastOp::ZExt)
                        if is_wide && (flags.contains(Flags::NNEG) || agrees(false)) =>
                    {
                        family.extensions.push(operand);
                    }
                    Op::Gep(_) if agrees(true) => family.extensions.push(operand),
                    Op::ICmp(IntPredicate::Eq | IntPredicate::Ne) => {
                        family.comparisons.push((user, is_signed))
                    }
                    Op::ICmp(predicate) if agrees(predicate.is_signed()) => {
                        family.comparisons.push((user, predicate.is_signed()));
                    }
                    Op::Binary(_) if has_known_operands && !family.members.contains_key(&user) => {
                        let reading = family.reading_of_constant(evolution, user);
                        family
                            .members
                            .extend(reading.map(|reading| (user, reading)));
                    }
                    _ => {}
                }
            }
        }
        family
    }

    /// Whether the operation gives the same when it is wide, and if so how to read its constant.
    fn reading_of_constant(&self, evolution: &Evolution, inst: Inst) -> Option<bool> {
        use BinaryOp::*;
        let (function, is_signed) = (evolution.body(), self.is_signed);
        let (flags, block) = (function.flags(inst), function.block_of(inst));
        let is_promised = flags.contains(if is_signed { Flags::NSW } else { Flags::NUW });
        let read = |index: usize| match function.pool().as_signed(function.operand(inst, index)) {
            Some(number) => Expr::from(number),
            None => evolution.exact(function.operand(inst, index), is_signed, block),
        };
        let unwrapped = match function.op(inst) {
            Op::Binary(Add | Sub | Mul | Shl) if is_promised => return Some(is_signed),
            Op::Binary(Or) if flags.contains(Flags::DISJOINT) => return Some(is_signed),
            Op::Binary(Add) => read(0).plus(&read(1)),
            Op::Binary(Sub) => read(0).minus(&read(1)),
            Op::Binary(Mul) => read(0).times(&read(1)),
            Op::Binary(Shl) => {
                read(0).scaled(1 << read(1).as_constant().filter(|it| (0..32).contains(it))?)
            }
            _ => return None,
        };
        (unwrapped == evolution.exact(inst, is_signed, block)).then_some(true)
    }

    /// Widening another counter may have replaced what this one was planned with.
    fn is_current(&self, function: &Function) -> bool {
        self.members.keys().all(|&member| function.contains(member))
            && (self.extensions.iter()).all(|&operand| function.contains(function.user(operand)))
    }

    /// The members that lead to an extension, or back to the phi.
    fn needed(&self, function: &Function, next: Value) -> FxHashSet<Value> {
        let extended = self
            .extensions
            .iter()
            .map(|&operand| function.used_value(operand));
        let mut needed: FxHashSet<Value> = extended.chain([next]).collect();
        for &member in self.members.keys().skip(1).rev() {
            if needed.contains(&member.into()) {
                needed.extend(function.operands(member));
            }
        }
        needed
    }

    fn widen(&self, step: &mut Step, visit: &Visit, ends: Ends, wide: Type) {
        let next = edges::input(step, self.phi, ends.latch);
        let needed = self.needed(step, next);
        let mut widener = Widener {
            visit,
            preheader: ends.preheader,
            wide,
            twins: FxHashMap::default(),
        };
        let start = edges::input(step, self.phi, ends.preheader);
        let start = widener.extend(step, start, self.is_signed, self.phi);
        let name = step.pool().derived_name(step.name(self.phi), ".wide");
        let wide_phi = step
            .build(At::Before(self.phi))
            .name(name)
            .phi(wide, [(start, ends.preheader)]);
        widener.twins.insert(self.phi.into(), wide_phi.into());
        let members = self
            .members
            .iter()
            .filter(|&(&member, _)| needed.contains(&member.into()));
        for (&member, &is_constant_signed) in members.clone().skip(1) {
            widener.copy(step, member, self.is_signed, is_constant_signed);
        }
        step.push_pair(wide_phi, widener.twins[&next], ends.latch);

        for &operand in &self.extensions {
            let (user, twin) = (step.user(operand), widener.twins[&step.used_value(operand)]);
            match step.op(user) {
                Op::Gep(_) => step.set_use(operand, twin),
                _ => step.replace(user, twin),
            }
        }
        for &(comparison, is_signed) in &self.comparisons {
            widener.compare_wide(step, comparison, is_signed);
        }
        let promise = if self.is_signed {
            Flags::NSW
        } else {
            Flags::NUW
        };
        for (&member, _) in members.rev() {
            retire(step, member, widener.twins[&member.into()], promise);
        }
    }
}

struct Widener<'a> {
    visit: &'a Visit<'a>,
    preheader: Block,
    wide: Type,
    /// The wide version of each member.
    twins: FxHashMap<Value, Value>,
}

impl Widener<'_> {
    fn extend(&self, step: &mut Step, value: Value, is_signed: bool, user: Inst) -> Value {
        let pool = step.pool();
        if let Some(&twin) = self.twins.get(&value) {
            return twin;
        }
        if let Some((signed, unsigned)) = pool.as_signed(value).zip(pool.as_int(value)) {
            return pool
                .int(self.wide, if is_signed { signed } else { unsigned as i128 })
                .into();
        }
        let cast = if is_signed {
            CastOp::SExt
        } else {
            CastOp::ZExt
        };
        let name = pool.derived_name(step.name(value), ".wide");
        let builder = step.build(At::BeforeTerminator(self.preheader)).like(user);
        builder.name(name).cast(cast, value, self.wide).into()
    }

    fn copy(&mut self, step: &mut Step, member: Inst, is_signed: bool, is_constant_signed: bool) {
        let operands = [0, 1].map(|index| {
            let operand = step.operand(member, index);
            let is_number = step.pool().as_int(operand).is_some();
            self.extend(
                step,
                operand,
                if is_number {
                    is_constant_signed
                } else {
                    is_signed
                },
                member,
            )
        });
        let (op, name) = (
            step.op(member),
            step.pool().derived_name(step.name(member), ".wide"),
        );
        // The result fits the narrow type, so it cannot overflow the wide one.
        let flags = Flags::NSW | step.flags(member) & Flags::DISJOINT;
        let twin = step
            .build(At::Before(member))
            .name(name)
            .flags(flags)
            .op(op, self.wide, &operands);
        self.twins.insert(member.into(), twin.into());
    }

    fn compare_wide(&self, step: &mut Step, comparison: Inst, is_signed: bool) {
        if !step.contains(comparison) {
            return;
        }
        let sides = [0, 1].map(|index| step.operand(comparison, index));
        let members = sides
            .iter()
            .filter(|side| self.twins.contains_key(side))
            .count();
        let invariants = sides
            .iter()
            .filter(|&&side| self.visit.current.is_invariant(step, side))
            .count();
        if (members, invariants) == (1, 1) {
            step.set_flags(comparison, Flags::empty());
            for (index, side) in sides.into_iter().enumerate() {
                let side = self.extend(step, side, is_signed, comparison);
                step.set_operand(comparison, index, side);
            }
        }
    }
}

/// Whatever still needs the narrow value cuts it from the wide one.
fn retire(step: &mut Step, member: Inst, twin: Value, promise: Flags) {
    let at = match step.op(member) {
        Op::Phi => At::AfterPhis(step.block_of(member)),
        _ => At::Before(member),
    };
    // A debugger takes the low bits itself, and so still shows the counter if nothing else needs it.
    for record in step.weak_uses(member).collect::<Vec<_>>() {
        step.set_use(record, twin);
    }
    let ty = step.type_of(member);
    let narrow = step
        .build(at)
        .like(member)
        .flags(promise)
        .cast(CastOp::Trunc, twin, ty);
    let operands = step.inst(member).operands.clone();
    step.supersede(member, narrow);
    let is_cut = |step: &Step, inst| step.op(inst) == Op::Cast(CastOp::Trunc);
    for inst in operands
        .iter()
        .filter_map(|it| it.as_inst())
        .chain([narrow])
    {
        if step.contains(inst) && step.is_unused(inst) && is_cut(step, inst) {
            step.erase(inst);
        }
    }
}
