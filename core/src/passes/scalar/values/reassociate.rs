//! Reassociation: regroup a sum or product so that what is known earliest is combined first.
//!
//! ```text
//! %a = add i32 %i, %n               %0 = add i32 %n, %m      ; the same in every iteration
//! %b = add i32 %a, 3        =>      %1 = add i32 %0, %i
//! %c = add i32 %b, %m               %d = add i32 %1, 7
//! %d = add i32 %c, 4
//! ```
//!
//! Each value has a rank, which grows with how late it can be computed. A tree of one operation is
//! flattened, equal terms cancel, constants fold, and the rest are chained by rank. That saves little
//! by itself, but `licm` can then hoist the start of the chain, and `gvn` finds equal chains.
//! The new partial results may overflow, so `nsw` and `nuw` are lost. Leaves the CFG as it is.

use cranelift_entity::SecondaryMap;

use super::instcombine::rewrite_in_place;
use crate::ir::{semantics, *};
use crate::trace::{Context, Fact, Rule, Step, facts};
use crate::transform::sweep;

static REGROUP: Rule = Rule {
    name: "regroup",
    facts: "root terms",
    title: "regroup {root}",
    why: "The grouping does not change {root}, so it now takes {terms..} in that order: what is known earliest comes first, and a constant last.",
};

static SHORTEN: Rule = Rule {
    name: "shorten",
    facts: "root terms",
    title: "regroup and shorten {root}",
    why: "Once the operands of {root} are sorted, its constants fold and its equal terms meet, which leaves {terms..}.",
};

static ROUNDS: Rule = Rule {
    name: "rounds",
    facts: "inst first second",
    title: "keep the grouping of {inst}",
    why: "Combining {first} and {second} first could round differently; the flags reassoc and nsz would allow it.",
};

const FREE_TO_REGROUP: Flags = Flags::REASSOC.union(Flags::NSZ);

pub fn run(cx: &mut Context) {
    let blocks = cx.reverse_postorder();
    let ranks = Ranks::new(cx, &blocks);
    let insts: Vec<Inst> = blocks.iter().flat_map(|&block| cx.insts(block)).collect();
    for inst in insts {
        match operation(cx, inst) {
            _ if !cx.contains(inst) => {}
            Some(op) if !is_inner(cx, inst, op) => regroup(cx, &ranks, inst, op),
            Some(_) => {}
            None => explain_rounding(cx, inst),
        }
    }
}

/// The associative and commutative operation that an instruction is part of. A difference is a sum.
fn operation(function: &Function, inst: Inst) -> Option<BinaryOp> {
    use BinaryOp::*;
    match function.op(inst) {
        Op::Binary(Sub) => Some(Add),
        Op::Binary(op @ (Add | Mul | And | Or | Xor)) => Some(op),
        Op::Binary(op @ (FAdd | FMul)) if function.flags(inst).contains(FREE_TO_REGROUP) => {
            Some(op)
        }
        _ => None,
    }
}

/// Whether it is only a part of a larger tree. One in another block may have been hoisted there.
fn is_inner(function: &Function, inst: Inst, op: BinaryOp) -> bool {
    let continues = |user| {
        operation(function, user) == Some(op) && function.block_of(user) == function.block_of(inst)
    };
    operation(function, inst) == Some(op)
        && function.has_one_use(inst)
        && function.users(inst).all(continues)
}

/// For each instruction, the place of the last thing that it must wait for, and its own place.
struct Ranks(SecondaryMap<Inst, (usize, usize)>);

impl Ranks {
    fn new(function: &Function, blocks: &[Block]) -> Self {
        let mut ranks = Self(SecondaryMap::new());
        let insts = blocks.iter().flat_map(|&block| function.insts(block));
        for (inst, place) in insts.zip(function.args().len()..) {
            let waits_for = match function.op(inst) {
                Op::Binary(_) | Op::Cast(_) | Op::ICmp(_) | Op::FNeg | Op::Select | Op::Gep(_) => {
                    function
                        .operands(inst)
                        .iter()
                        .map(|&operand| ranks.of(operand).0)
                        .max()
                }
                _ => None,
            };
            ranks.0[inst] = (waits_for.unwrap_or(place), place);
        }
        ranks
    }

    fn of(&self, value: Value) -> (usize, usize) {
        match value {
            Value::Inst(inst) => self.0[inst],
            Value::Arg(arg) => (arg.position(), arg.position()),
            Value::Const(_) | Value::Block(_) => (0, 0),
        }
    }
}

#[derive(Clone, Copy, PartialEq)]
struct Term {
    value: Value,
    is_subtracted: bool,
}

/// A tree of one operation, flattened.
struct Chain {
    op: BinaryOp,
    ty: Type,
    terms: Vec<Term>,
    /// The fast-math flags that the whole tree has.
    flags: Flags,
}

impl Chain {
    fn of(function: &Function, root: Inst, op: BinaryOp) -> Self {
        let mut chain = Self {
            op,
            ty: function.type_of(root),
            terms: Vec::new(),
            flags: Flags::FAST,
        };
        let mut pending = vec![Term {
            value: root.into(),
            is_subtracted: false,
        }];
        while let Some(term) = pending.pop() {
            match term.value {
                Value::Inst(inst) if inst == root || is_inner(function, inst, op) => {
                    chain.flags &= function.flags(inst);
                    let is_subtracted =
                        term.is_subtracted != (function.op(inst) == Op::Binary(BinaryOp::Sub));
                    pending.push(Term {
                        value: function.operand(inst, 1),
                        is_subtracted,
                    });
                    pending.push(Term {
                        value: function.operand(inst, 0),
                        ..term
                    });
                }
                _ => chain.terms.push(term),
            }
        }
        chain
    }

    fn op_for(&self, term: Term) -> BinaryOp {
        if term.is_subtracted {
            BinaryOp::Sub
        } else {
            self.op
        }
    }

    /// The constant that changes nothing. Only integers have one that is worth dropping.
    fn identity(&self, pool: &Pool) -> Option<Value> {
        let number = match self.op {
            BinaryOp::Mul => 1,
            BinaryOp::And => -1,
            BinaryOp::FAdd | BinaryOp::FMul => return None,
            _ => 0,
        };
        Some(pool.int(self.ty, number).into())
    }

    /// The same value in the best order, unless some constant is one that only the linker knows.
    fn sorted(&self, cx: &Context, ranks: &Ranks) -> Option<Self> {
        let (constants, mut variables): (Vec<Term>, Vec<Term>) = self
            .terms
            .iter()
            .partition(|term| term.value.as_const().is_some());
        variables.sort_by_cached_key(|term| ranks.of(term.value));
        let mut terms = self.without_repeats(variables);
        let identity = self.identity(cx.pool());
        let mut total = identity;
        for term in constants {
            total = Some(match total {
                Some(so_far) => {
                    let operands = [so_far.as_const()?, term.value.as_const()?];
                    semantics::fold_in(
                        cx.module(),
                        cx.global(),
                        Op::Binary(self.op_for(term)),
                        Flags::empty(),
                        self.ty,
                        &operands,
                    )?
                    .into()
                }
                None => term.value,
            });
        }
        if total != identity || terms.iter().all(|term| term.is_subtracted) {
            terms.extend(total.map(|value| Term {
                value,
                is_subtracted: false,
            }));
        }
        // A chain cannot begin with a subtraction.
        let first = terms.iter().position(|term| !term.is_subtracted)?;
        terms[..=first].rotate_right(1);
        Some(Self { terms, ..*self })
    }

    /// Equal values are next to each other.
    fn without_repeats(&self, sorted: Vec<Term>) -> Vec<Term> {
        let mut kept: Vec<Term> = Vec::new();
        for term in sorted {
            match (self.op, kept.last().filter(|last| last.value == term.value)) {
                (BinaryOp::And | BinaryOp::Or, Some(_)) => {}
                (op, Some(last))
                    if op == BinaryOp::Xor || last.is_subtracted != term.is_subtracted =>
                {
                    kept.pop();
                }
                _ => kept.push(term),
            }
        }
        kept
    }

    /// Whether `root` is already computed in just this way.
    fn is_shape_of(&self, function: &Function, root: Inst) -> bool {
        let peel = |value: Value, &term: &Term| {
            let inst = value
                .as_inst()
                .filter(|&inst| function.op(inst) == Op::Binary(self.op_for(term)))?;
            match *function.operands(inst) {
                [rest, last] if last == term.value => Some(rest),
                [last, rest] if last == term.value && !term.is_subtracted => Some(rest),
                _ => None,
            }
        };
        self.terms[1..].iter().rev().try_fold(root.into(), peel) == Some(self.terms[0].value)
    }

    fn build(&self, step: &mut Step, root: Inst) {
        let mut so_far = self.terms[0].value;
        let Some((&last, middle)) = self.terms[1..].split_last() else {
            return sweep::replace(step, root, so_far);
        };
        for &term in middle {
            so_far = step
                .build(At::Before(root))
                .flags(self.flags)
                .binary(self.op_for(term), so_far, term.value)
                .into();
        }
        let old_operands = step.inst(root).operands.clone();
        rewrite_in_place(
            step,
            root,
            Op::Binary(self.op_for(last)),
            self.flags,
            &[so_far, last.value],
        );
        sweep::erase_if_dead(step, &old_operands);
    }
}

fn regroup(cx: &mut Context, ranks: &Ranks, root: Inst, op: BinaryOp) {
    let old = Chain::of(cx, root, op);
    // Two operands have only one grouping, and the rest is `instcombine`'s work.
    if old.terms.len() <= 2 {
        return;
    }
    let Some(new) = old
        .sorted(cx, ranks)
        .filter(|new| !new.is_shape_of(cx, root))
    else {
        return;
    };
    let rule = if new.terms.len() < old.terms.len() {
        &SHORTEN
    } else {
        &REGROUP
    };
    let terms = new.terms.iter().map(|term| term.value.into());
    let facts: Vec<Fact> = std::iter::once(root.into()).chain(terms).collect();
    cx.step(rule, &facts, |step| new.build(step, root));
}

fn explain_rounding(cx: &mut Context, inst: Inst) {
    if cx.contains(inst)
        && let Op::Binary(BinaryOp::FAdd | BinaryOp::FMul) = cx.op(inst)
        && let &[Value::Inst(inner), Value::Const(second)] = cx.operands(inst)
        && cx.op(inner) == cx.op(inst)
        && let Value::Const(first) = cx.operand(inner, 1)
    {
        cx.missed(&ROUNDS, facts![inst, first, second]);
    }
}
