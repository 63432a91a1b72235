//! Strength reduction: what each iteration multiplies its counter by can be added up instead.
//!
//! ```text
//! for (i = 0; i < n; i++)        =>    for (p = a; p != a + 12 * n; p += 12)
//!   use(a + 12 * i);                     use(p);
//! ```
//!
//! Each value is tried on the real IR, and kept if the loop gets cheaper. An x86 address scales an
//! index by 1, 2, 4 or 8 at no cost, so a plain `a[i]` is usually reverted. If the old counter is then
//! left only for the loop's test, a new one takes that over: *linear function test replacement*.
//!
//! Makes its own preheaders. Otherwise leaves the CFG as it is.

use rustc_hash::FxHashSet;

use super::{Visit, simplify};
use crate::analysis::address::Address;
use crate::analysis::evolution::{Affine, Evolution, Expr};
use crate::analysis::known_bits;
use crate::ir::*;
use crate::target;
use crate::trace::{Context, Rule, Step, Verdict, facts};
use crate::transform::expand::Expander;
use crate::transform::{edges, sweep};

/// Each new counter takes a register for the whole loop.
const MOST_COUNTERS: usize = 6;
const MOST_ATTEMPTS: usize = 16;
/// How many instructions back a multiplication is looked for.
const DEPTH: u32 = 5;

static REDUCE: Rule = Rule {
    name: "reduce",
    facts: "value formula stride before after",
    title: "compute {value} by adding",
    why: "{value} is {formula}, so each iteration can get it by adding {stride}. An iteration cost {before}, and that way costs {after}.",
};

static REPLACE_TEST: Rule = Rule {
    name: "replace-test",
    facts: "counter successor limit",
    title: "test {successor} instead of {counter}",
    why: "Only the loop's test still needs {counter}. The loop ends just when {successor} has got to {limit}.",
};

/// A counter that this pass has made.
#[derive(Clone)]
struct Counter {
    phi: Inst,
    next: Inst,
    formula: Affine,
    base: Option<Value>,
}

struct Reducer<'a> {
    visit: &'a Visit<'a>,
    preheader: Block,
    latch: Block,
    counters: Vec<Counter>,
}

pub fn run(cx: &mut Context) {
    simplify::run(cx);
    super::visit_innermost(cx, |cx, visit| {
        let preheader = super::require_preheader(cx, visit.current);
        let Some((preheader, latch)) = preheader.zip(visit.current.latch(cx)) else {
            return;
        };
        let mut reducer = Reducer {
            visit,
            preheader,
            latch,
            counters: Vec::new(),
        };
        for value in reducer.candidates(cx).into_iter().take(MOST_ATTEMPTS) {
            if cx.contains(value) && reducer.counters.len() < MOST_COUNTERS {
                reducer.try_reducing(cx, value);
            }
        }
        reducer.try_replacing_test(cx);
    });
}

impl Reducer<'_> {
    /// The largest expressions that have a stride and hold a multiplication.
    fn candidates(&self, cx: &Context) -> Vec<Inst> {
        let (evolution, current) = (self.visit.evolution(cx.body()), self.visit.current);
        let has_stride = |&inst: &Inst| {
            cx.op(inst) != Op::Phi
                && self
                    .visit
                    .dominators
                    .dominates(cx.block_of(inst), self.latch)
                && evolution
                    .induction(inst, current)
                    .is_some_and(|it| !it.step.is_zero())
        };
        let strided: Vec<Inst> = current.insts(cx).filter(has_stride).collect();
        let set: FxHashSet<Inst> = strided.iter().copied().collect();
        let is_wanted = |&inst: &Inst| cx.users(inst).any(|user| !set.contains(&user));
        let largest = strided.into_iter().filter(is_wanted);
        largest
            .filter(|&inst| multiplies(cx, &set, inst, DEPTH))
            .collect()
    }

    fn try_reducing(&mut self, cx: &mut Context, value: Inst) {
        let evolution = self.visit.evolution(cx.body());
        let Some(formula) = evolution.induction(value, self.visit.current) else {
            return;
        };
        let base = evolution.base(&formula.start);
        let words = [&evolution.modular(value, cx.block_of(value)), &formula.step]
            .map(|expr| cx.pool().symbol(&evolution.show(expr)));
        let before = self.cost(cx);
        let mut made = None;
        let is_kept = cx.attempt(&REDUCE, facts![value, words[0], words[1], before], |step| {
            let ty = step.type_of(value);
            let (phi, offset) = self.neighbour(step, &formula, ty).unwrap_or_else(|| {
                (
                    made.insert(self.add_counter(step, value, formula.clone(), base))
                        .phi,
                    0,
                )
            });
            let replacement = match offset {
                0 => phi,
                _ => {
                    let offset = step.pool().int(stride_type(step, ty), offset).into();
                    advance(step, At::Before(value), phi.into(), offset, Flags::empty())
                }
            };
            sweep::replace(step, value, replacement);
            let after = self.cost(&step.context());
            step.note(after);
            if after < before {
                Verdict::Keep
            } else {
                Verdict::Revert
            }
        });
        self.counters.extend(made.filter(|_| is_kept));
    }

    /// A counter that is always the same constant short of the formula.
    fn neighbour(&self, function: &Function, formula: &Affine, ty: Type) -> Option<(Inst, i128)> {
        let alike =
            |it: &&Counter| function.type_of(it.phi) == ty && it.formula.step == formula.step;
        let offset = |it: &Counter| {
            Some((
                it.phi,
                formula.start.minus(&it.formula.start).as_constant()?,
            ))
        };
        self.counters.iter().filter(alike).find_map(offset)
    }

    fn add_counter(
        &self,
        step: &mut Step,
        value: Inst,
        formula: Affine,
        base: Option<Value>,
    ) -> Counter {
        let (ty, header) = (step.type_of(value), self.visit.current.header);
        let mut expander = Expander::at_end_of(step, self.preheader);
        let start = expander.value(step, &formula.start, ty, base);
        let stride = expander.integer(step, &formula.step, stride_type(step, ty));
        let name = step.pool().derived_name(step.name(value), ".counter");
        let phi = (step.build(At::AfterPhis(header)).like(value).name(name))
            .phi(ty, [(start, self.preheader)]);
        let at_end = At::Before(edges::terminator(step, self.latch));
        let next = advance(step, at_end, phi.into(), stride, Flags::empty());
        step.push_pair(phi, next, self.latch);
        Counter {
            phi,
            next,
            formula,
            base,
        }
    }

    /// The cost tables count only throughput. A multiplication also takes longer than an addition,
    /// and so does a scale that no address has.
    fn cost(&self, cx: &Context) -> u32 {
        let cost = |inst: Inst| {
            let extra = match cx.op(inst) {
                Op::Binary(BinaryOp::Mul) => 2,
                Op::Gep(_) if cx.users(inst).any(|user| cx.op(user) == Op::Phi) => 1,
                Op::Gep(_) => {
                    2 * scales(cx, inst)
                        .iter()
                        .filter(|it| ![1, 2, 4, 8].contains(it))
                        .count() as u32
                }
                _ => 0,
            };
            extra + target::cost(cx.environment().target, cx.module(), cx, inst)
        };
        self.visit.current.insts(cx).map(cost).sum()
    }

    fn try_replacing_test(&self, cx: &mut Context) -> Option<()> {
        let (evolution, current) = (self.visit.evolution(cx.body()), self.visit.current);
        let exit = evolution
            .only_exit(current)
            .filter(|exit| exit.block == self.latch)?;
        let branch = Branch::ending(cx, self.latch)?;
        let test = branch
            .condition
            .as_inst()
            .filter(|&test| cx.has_one_use(test))?;
        let (old, old_next) = cx.phis(current.header).find_map(|phi| {
            let next = edges::input(cx, phi, self.latch).as_inst()?;
            let is_private = |value| {
                cx.users(value)
                    .all(|user| [phi, next, test].contains(&user))
            };
            let is_sum = matches!(cx.op(next), Op::Binary(BinaryOp::Add | BinaryOp::Sub));
            (is_sum && is_private(phi) && is_private(next)).then_some((phi, next))
        })?;
        let trips = exit.repeats.offset(1);
        let new = self
            .counters
            .iter()
            .find(|it| can_count(&evolution, self.visit, it, &trips))?;
        let limit = evolution.reduced(&new.formula.at(&trips), evolution.bits(new.phi)?);
        let words = cx.pool().symbol(&evolution.show(&limit));
        (!limit.is_unknown()).then_some(())?;
        cx.step(&REPLACE_TEST, facts![old, new.phi, words], |step| {
            let ty = step.type_of(new.phi);
            let limit = Expander::at_end_of(step, self.preheader).value(step, &limit, ty, new.base);
            let stays = current.contains(branch.if_true);
            let predicate = if stays {
                IntPredicate::Ne
            } else {
                IntPredicate::Eq
            };
            let new_test = step
                .build(At::Before(branch.inst))
                .icmp(predicate, new.next, limit);
            step.supersede(test, new_test);
            step.replace(old, old);
            sweep::erase(step, old_next);
        })
    }
}

/// Whether the counter reaches its last value no earlier than in the last iteration, and is not poison.
fn can_count(evolution: &Evolution, visit: &Visit, counter: &Counter, trips: &Expr) -> bool {
    let function = evolution.body();
    let Some((stride, bits)) = counter
        .formula
        .step
        .as_constant()
        .zip(evolution.bits(counter.phi))
    else {
        return false;
    };
    // An address that every iteration uses can neither be poison nor go all the way round.
    let is_address = function.uses(counter.phi).any(|operand| {
        let block = function.block_of(function.user(operand));
        LoadOrStore::through(&function, operand).is_some()
            && visit
                .dominators
                .dominates(block, function.block_of(counter.next))
    });
    let is_defined = |value| known_bits::is_well_defined(function, value);
    is_address
        || counter.formula.start.values().into_iter().all(is_defined)
            && evolution.range(&trips.scaled(stride.abs())).high <= low_mask(bits) as i128
}

fn multiplies(function: &Function, strided: &FxHashSet<Inst>, inst: Inst, depth: u32) -> bool {
    let operands = function.operands(inst).iter().filter_map(|it| it.as_inst());
    let mut varying = operands.filter(|it| depth > 0 && strided.contains(it));
    matches!(function.op(inst), Op::Binary(BinaryOp::Mul | BinaryOp::Shl))
        || scales(function, inst).iter().any(|&scale| scale != 1)
        || varying.any(|operand| multiplies(function, strided, operand, depth - 1))
}

/// What a `getelementptr` multiplies each variable index by.
fn scales(function: &Function, inst: Inst) -> Vec<i64> {
    let Op::Gep(stepped) = function.op(inst) else {
        return Vec::new();
    };
    let address = Address::of_gep(function.pool(), stepped, function.operands(inst));
    address
        .iter()
        .flat_map(Address::terms)
        .map(|term| term.scale)
        .collect()
}

pub fn stride_type(function: &Function, ty: Type) -> Type {
    let pool = function.pool();
    if pool.is_pointer(ty) {
        pool.int_type(pool.layout().index_bits)
    } else {
        ty
    }
}

/// Adds to an integer or a pointer. Only an integer's addition gets the flags.
pub fn advance(step: &mut Step, at: At, counter: Value, stride: Value, flags: Flags) -> Inst {
    let name = step.pool().derived_name(step.name(counter), ".next");
    let is_pointer = step.pool().is_pointer(step.type_of(counter));
    let builder = step.build(at).name(name);
    match is_pointer {
        true => builder.gep(Type::I8, counter, &[stride]),
        false => builder.flags(flags).binary(BinaryOp::Add, counter, stride),
    }
}
