//! Exit values: what a loop's value is in the last iteration follows from its formula.
//!
//! ```text
//! for (i = 0; i < n; i++) s += 3;       =>    for (i = 0; i < n; i++) s += 3;
//! return s;                                   return 3 * n;
//! ```

use rustc_hash::FxHashSet;

use super::super::{Visit, deletion};
use crate::analysis::effects;
use crate::analysis::evolution::{Atom, CountedExit, Evolution, Expr};
use crate::ir::*;
use crate::trace::{Context, Rule, Step, facts};
use crate::transform::expand::Expander;

/// How many instructions a formula may take if the loop must compute the value anyway.
const CHEAP: usize = 1;
/// A value with more users than this, near and far, is taken to be needed.
const MOST_USERS: usize = 16;

static EXIT_VALUE: Rule = Rule {
    name: "exit-value",
    facts: "value exit formula repeats result",
    title: "compute the last {value} in {exit}",
    why: "{value} is {formula}, and the loop goes round {repeats} times before it leaves for {exit}. So there it is {result}.",
};

static COSTLY: Rule = Rule {
    name: "costly-exit-value",
    facts: "value result",
    title: "take the last {value} from the loop",
    why: "It is {result}, but the loop needs {value} anyway, so computing it again would only add work.",
};

struct ExitValue {
    value: Inst,
    exit: Block,
    /// Those of its uses that come after this exit.
    uses: Vec<Use>,
    result: Expr,
    base: Option<Value>,
    /// The values in its strides. They may be poison if the loop has never added them.
    strides: Vec<Value>,
    /// The formula, the count and the result, as text.
    words: [Symbol; 3],
    is_worthwhile: bool,
}

pub fn replace_all(cx: &mut Context, visit: &Visit) {
    let evolution = visit.evolution(cx.body());
    let may_go = !deletion::has_effect(cx.body(), visit.current);
    let mut found = Vec::new();
    for exit in evolution.counted_exits(visit.current) {
        if cx.single_predecessor(exit.leave).is_some() {
            let find = |value| ExitValue::find(&evolution, visit, &exit, value, may_go);
            found.extend(visit.own_insts(cx).filter_map(find));
        }
    }
    for each in found {
        let [formula, repeats, result] = each.words;
        if each.is_worthwhile {
            let facts = facts![each.value, each.exit, formula, repeats, result];
            cx.step(&EXIT_VALUE, facts, |step| each.replace(step));
        } else {
            cx.missed(&COSTLY, facts![each.value, result]);
        }
    }
}

impl ExitValue {
    fn find(
        evolution: &Evolution,
        visit: &Visit,
        exit: &CountedExit,
        value: Inst,
        may_go: bool,
    ) -> Option<Self> {
        let (function, current) = (evolution.body(), visit.current);
        let is_after = |&operand: &Use| {
            function.block_of(function.user(operand)) == exit.leave
                || visit
                    .dominators
                    .dominates(exit.leave, function.block_of_use(operand))
        };
        let uses: Vec<Use> = function.uses(value).filter(is_after).collect();
        let bits = evolution.bits(value).filter(|_| !uses.is_empty())?;
        let formula = evolution.modular(value, exit.block);
        let last = evolution.in_iteration(&formula, current.header, &exit.repeats);
        let result = evolution.reduced(&last, bits);
        if !evolution.is_invariant(&result, current) {
            return None;
        }
        let mut strides = Vec::new();
        for link in &formula.chain(current.header)[1..] {
            strides.extend(link.values());
        }
        let is_pointer = function.pool().is_pointer(function.type_of(value));
        Some(Self {
            value,
            exit: exit.leave,
            uses,
            base: if is_pointer {
                Some(evolution.base(&formula)?)
            } else {
                None
            },
            strides,
            words: [&formula, &exit.repeats, &result]
                .map(|it| function.pool().symbol(&evolution.show(it))),
            is_worthwhile: may_go
                || Expander::cost(&result) <= CHEAP
                || !is_needed(function, visit, value),
            result,
        })
    }

    fn replace(&self, step: &mut Step) {
        let first = step
            .first_non_phi(self.exit)
            .expect("a block has a terminator");
        let mut expander = Expander::before(first);
        let mut result = self.result.clone();
        for &stride in &self.strides {
            let frozen = expander.frozen(step, stride);
            result = result.substitute(&|atom| match *atom {
                Atom::Value(value, reading) if value == stride => {
                    Some(Atom::Value(frozen, reading).into())
                }
                _ => None,
            });
        }
        let result = expander.value(step, &result, step.type_of(self.value), self.base);
        for &operand in &self.uses {
            match step.user(operand) {
                phi if step.op(phi) == Op::Phi && step.block_of(phi) == self.exit => {
                    step.replace(phi, result)
                }
                _ => step.set_use(operand, result),
            }
        }
    }
}

/// Whether anything that the loop does depends on the value.
fn is_needed(function: Body, visit: &Visit, value: Inst) -> bool {
    let (mut seen, mut pending) = (FxHashSet::default(), vec![value]);
    while let Some(inst) = pending.pop() {
        if !effects::is_removable(function, inst) || seen.len() > MOST_USERS {
            return true;
        }
        let inside = function
            .users(inst)
            .filter(|&user| visit.current.contains(function.block_of(user)));
        pending.extend(inside.filter(|&user| seen.insert(user)));
    }
    false
}
