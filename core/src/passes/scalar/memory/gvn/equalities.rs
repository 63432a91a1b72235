//! What a branch proves. A block that is entered only when `%x == 3` is true may use `3` for `%x`,
//! `true` for the comparison and `false` for its opposite, and so may the blocks that it dominates.

use std::rc::Rc;

use crate::ir::*;
use crate::passes::scalar::memory::reuse::{Expression, Scoped};
use crate::trace::{Context, Rule, facts};
use crate::transform::sweep;

static KNOWN_VALUE: Rule = Rule {
    name: "known-value",
    facts: "inst operand constant from to",
    title: "use {constant} for {operand} in {inst}",
    why: "The only way here is the edge from {from} to {to}, which is taken only when {operand} is {constant}.",
};

static KNOWN_COMPARISON: Rule = Rule {
    name: "known-comparison",
    facts: "comparison constant from to",
    title: "replace {comparison} with {constant}",
    why: "The only way here is the edge from {from} to {to}, and the test that chose it also settles {comparison}: it is {constant}.",
};

static KNOWN_INPUT: Rule = Rule {
    name: "known-input",
    facts: "phi operand constant from",
    title: "use {constant} for {operand} in {phi}",
    why: "{phi} takes {operand} from {from}, which comes this way only when that is {constant}.",
};

/// How many conjuncts of one condition are looked at.
const MOST_CONSEQUENCES: usize = 16;

/// A constant, with the edge that proves it.
#[derive(Clone, Copy)]
struct Known {
    constant: Const,
    from: Block,
    to: Block,
}

pub struct Equalities {
    values: Scoped<Value, Known>,
    comparisons: Scoped<Expression, Known>,
    is_null_valid: bool,
}

impl Equalities {
    pub fn new(cx: &Context, dominators: &Rc<Dominators>) -> Self {
        Self {
            is_null_valid: cx.module().has_attr(cx.global(), "null_pointer_is_valid"),
            values: Scoped::new(dominators),
            comparisons: Scoped::new(dominators),
        }
    }

    /// Learns from the edge into a block, if there is just one.
    pub fn enter(&mut self, function: &Function, to: Block) {
        let mut edges = function.incoming_edges(to);
        let (Some(edge), None) = (edges.next(), edges.next()) else {
            return;
        };
        let (terminator, index) = (function.user(edge), function.operand_index(edge));
        let constant = match (function.op(terminator), index) {
            (Op::Br, 1 | 2) => Some(function.pool().bool(index == 1)),
            (Op::Switch, 3..) => function.operand(terminator, index - 1).as_const(),
            _ => None,
        };
        let from = function.block_of(terminator);
        let mut pending =
            Vec::from_iter(constant.map(|constant| (function.operand(terminator, 0), constant)));
        for _ in 0..MOST_CONSEQUENCES {
            let Some((value, constant)) = pending.pop() else {
                break;
            };
            let known = Known { constant, from, to };
            // A lifetime marker must name its slot, even on a path where that is said to be null.
            let is_slot = |inst| matches!(function.op(inst), Op::Alloca(..));
            if value.as_const().is_none() && !value.as_inst().is_some_and(is_slot) {
                self.values.insert(value, to, known);
            }
            if let Value::Inst(inst) = value
                && function.type_of(inst) == Type::I1
            {
                self.look_into_condition(function, inst, known, &mut pending);
            }
        }
    }

    fn look_into_condition(
        &mut self,
        function: &Function,
        condition: Inst,
        known: Known,
        pending: &mut Vec<(Value, Const)>,
    ) {
        let pool = function.pool();
        let holds = !pool.is_zero(known.constant);
        let opposite = pool.bool(!holds);
        let operands = function.operands(condition);
        let mut both =
            |left, right| pending.extend([(left, known.constant), (right, known.constant)]);
        match (function.op(condition), operands) {
            (Op::Binary(BinaryOp::And), &[left, right]) if holds => both(left, right),
            (Op::Binary(BinaryOp::Or), &[left, right]) if !holds => both(left, right),
            // These are `&&` and `||`.
            (Op::Select, &[left, right, other]) if holds && other == opposite.into() => {
                both(left, right)
            }
            (Op::Select, &[left, other, right]) if !holds && other == opposite.into() => {
                both(left, right)
            }
            (Op::Binary(BinaryOp::Xor), &[negated, ones]) if pool.as_int(ones) == Some(1) => {
                pending.push((negated, opposite));
            }
            (Op::ICmp(predicate), &[left, right]) => {
                for (predicate, constant) in
                    [(predicate, known.constant), (predicate.inverse(), opposite)]
                {
                    let comparison = Expression::new(Op::ICmp(predicate), Type::I1, operands);
                    self.comparisons
                        .insert(comparison, known.to, Known { constant, ..known });
                }
                if predicate
                    == if holds {
                        IntPredicate::Eq
                    } else {
                        IntPredicate::Ne
                    }
                {
                    pending.extend(
                        self.substitute(pool, right)
                            .map(|constant| (left, constant)),
                    );
                    pending.extend(
                        self.substitute(pool, left)
                            .map(|constant| (right, constant)),
                    );
                }
            }
            _ => {}
        }
    }

    /// Puts what is known into an instruction. Gives whether that replaced it altogether.
    pub fn apply(&mut self, cx: &mut Context, inst: Inst) -> bool {
        let block = cx.block_of(inst);
        if let Op::ICmp(_) = cx.op(inst) {
            let comparison = Expression::new(cx.op(inst), cx.type_of(inst), cx.operands(inst));
            if let Some(Known { constant, from, to }) = self.comparisons.get(&comparison, block) {
                let replace = |step: &mut _| sweep::replace(step, inst, constant);
                return cx
                    .step(&KNOWN_COMPARISON, facts![inst, constant, from, to], replace)
                    .is_some();
            }
        }
        // A phi reads its operands before its block is entered.
        if cx.op(inst) == Op::Phi {
            apply_to_inputs(cx, inst);
            return false;
        }
        for index in 0..cx.operands(inst).len() {
            let operand = cx.operand(inst, index);
            if matches!(operand, Value::Inst(_) | Value::Arg(_))
                && let Some(Known { constant, from, to }) = self.values.get(&operand, block)
            {
                cx.step(
                    &KNOWN_VALUE,
                    facts![inst, operand, constant, from, to],
                    |step| {
                        step.set_operand(inst, index, constant);
                    },
                );
            }
        }
        false
    }

    /// A constant that may stand for whatever equals it. Two pointers can be equal and still belong
    /// to different objects, so among pointers only null may, and only where no object lies there.
    fn substitute(&self, pool: &Pool, value: Value) -> Option<Const> {
        let constant = value.as_const()?;
        let is_nowhere = constant == pool.zero(Type::PTR) && !self.is_null_valid;
        (pool.as_int(constant).is_some() || is_nowhere).then_some(constant)
    }
}

/// An input that is the very condition of its edge is a constant there.
fn apply_to_inputs(cx: &mut Context, phi: Inst) {
    let block = cx.block_of(phi);
    for input in 0..cx.operands(phi).len() / 2 {
        if cx.type_of(phi) == Type::I1
            && let Some(from) = cx.operand(phi, 2 * input + 1).as_block()
            && let Some(branch) = Branch::ending(cx, from)
            && branch.condition == cx.operand(phi, 2 * input)
            && branch.condition.as_const().is_none()
            && branch.if_true != branch.if_false
        {
            let constant = cx.pool().bool(branch.if_true == block);
            cx.step(
                &KNOWN_INPUT,
                facts![phi, branch.condition, constant, from],
                |step| {
                    step.set_phi_value(phi, input, constant.into());
                },
            );
        }
    }
}
