//! Builds switches from chains of comparisons, and takes needless cases out of them.
//!
//! ```text
//! if (x == 1) goto a;
//! if (x == 2) goto b;      =>      switch (x) { case 1: goto a; case 2: goto b; default: goto c; }
//! goto c;
//! ```

use rustc_hash::{FxHashMap, FxHashSet};

use super::{Region, dead_end};
use crate::analysis::weights;
use crate::ir::*;
use crate::trace::{Context, Fact, Rule, Step, facts};
use crate::transform::branch_metadata;
use crate::transform::edges::{self, terminator};
use crate::transform::sweep;

static JOIN: Rule = Rule {
    name: "form-switch",
    facts: "block value others",
    title: "test {value} with one switch in {block}",
    why: "{block} compares {value} with constants, and where none matches so does {others..}: one switch can make all those tests.",
};

static NEEDLESS_CASES: Rule = Rule {
    name: "needless-cases",
    facts: "block default cases",
    title: "drop cases from the switch in {block}",
    why: "The switch needs no case for {cases..}: that leads to the default {default} anyway, or to unreachable.",
};

static ONE_CASE: Rule = Rule {
    name: "one-case",
    facts: "block value case",
    title: "turn the switch in {block} into a branch",
    why: "Its only case is {case}, so it just asks whether {value} equals that.",
};

/// A switch, or a branch on equality with a constant seen as a switch with one case.
struct Test {
    block: Block,
    value: Value,
    cases: Vec<(Value, Block)>,
    default: Block,
    /// The default's weight, and then each case's.
    weights: Option<Vec<u64>>,
}

/// The value that a block's terminator compares with constants, and where it goes if none matches.
fn subject_and_default(function: &Function, block: Block) -> Option<(Value, Block)> {
    let Some(branch) = Branch::ending(function, block) else {
        let last = terminator(function, block);
        return match (function.op(last), function.operands(last)) {
            (Op::Switch, &[value, Value::Block(default), ..]) => Some((value, default)),
            _ => None,
        };
    };
    let comparison = branch.condition.as_inst()?;
    let default = match function.op(comparison) {
        Op::ICmp(IntPredicate::Eq) => branch.if_false,
        Op::ICmp(IntPredicate::Ne) => branch.if_true,
        _ => return None,
    };
    function.pool().as_int(function.operand(comparison, 1))?;
    (branch.if_true != branch.if_false).then(|| (function.operand(comparison, 0), default))
}

impl Test {
    fn of(function: &Function, block: Block) -> Option<Self> {
        let (value, default) = subject_and_default(function, block)?;
        let mut weights = weights::of(function, block);
        let cases = match Branch::ending(function, block) {
            Some(branch) => {
                let matches_when = branch.if_false == default;
                if matches_when {
                    weights.iter_mut().for_each(|weights| weights.reverse());
                }
                let constant = function.operand(branch.condition.as_inst()?, 1);
                vec![(constant, branch.target(matches_when))]
            }
            None => function.cases(terminator(function, block)).collect(),
        };
        Some(Self {
            block,
            value,
            cases,
            default,
            weights,
        })
    }

    fn targets(&self) -> impl Iterator<Item = Block> {
        let cases = self.cases.iter().map(|&(_, target)| target);
        cases.chain([self.default])
    }
}

pub fn join_comparisons(cx: &mut Context, region: &Region, block: Block) -> bool {
    let Some(chain) = chain_from(cx, region, block) else {
        return false;
    };
    let mut facts = facts![block, chain[0].value].to_vec();
    facts.extend(chain[1..].iter().map(|test| Fact::from(test.block)));
    cx.step(&JOIN, &facts, |step| build_switch(step, &chain))
        .is_some()
}

/// The default of `block`, if that does nothing but test the same value.
fn next_test(function: &Function, region: &Region, block: Block) -> Option<Block> {
    let (value, next) = subject_and_default(function, block)?;
    let (same, _) = subject_and_default(function, next)?;
    let last = terminator(function, next);
    let only_tests = function.insts(next).all(|inst| {
        let is_condition =
            Branch::of(function, last).is_some_and(|branch| branch.condition == inst.into());
        inst == last || is_condition && function.has_one_use(inst)
    });
    (value == same && only_tests && region.is_private_to(function, next, block)).then_some(next)
}

/// Two or more tests that one switch can make.
fn chain_from(function: &Function, region: &Region, start: Block) -> Option<Vec<Test>> {
    next_test(function, region, start)?;
    let mut chain = Vec::new();
    let mut first_edge_from = FxHashMap::default();
    let mut constants = FxHashSet::default();
    let mut next = Some(start);
    while let Some(test) = next.and_then(|block| Test::of(function, block)) {
        // All edges will leave the same block, so a phi can no longer tell them apart.
        let phis_agree = test.targets().all(|target| {
            let earlier = *first_edge_from.entry(target).or_insert(test.block);
            earlier == test.block || edges::phis_agree(function, target, earlier, test.block)
        });
        if !phis_agree || !test.cases.iter().all(|&(case, _)| constants.insert(case)) {
            break;
        }
        next = next_test(function, region, test.block).filter(|&next| next != start);
        chain.push(test);
    }
    (chain.len() > 1).then_some(chain)
}

fn build_switch(step: &mut Step, chain: &[Test]) {
    let (first, last) = (&chain[0], &chain[chain.len() - 1]);
    let mut operands = vec![first.value, last.default.into()];

    for test in chain {
        for &(case, target) in &test.cases {
            operands.extend([case, target.into()]);
            if test.block != first.block {
                edges::copy_phi_inputs(step, target, test.block, first.block);
            }
        }
    }
    edges::copy_phi_inputs(step, last.default, last.block, first.block);
    let old = terminator(step, first.block);
    let switch = step
        .build(At::Before(old))
        .op(Op::Switch, Type::VOID, &operands);
    branch_metadata::set_weights(step, switch, chain_weights(chain).as_deref());
    for test in chain {
        let replaced = terminator(step, test.block);
        branch_metadata::hand_on_loop(step, replaced, switch);
    }
    sweep::erase(step, old);
    for test in &chain[1..] {
        step.erase_block(test.block);
    }
}

/// Each test shares out the weight that the one before gave to its default.
fn chain_weights(chain: &[Test]) -> Option<Vec<u64>> {
    let mut joined = chain[0].weights.clone()?;
    for test in &chain[1..] {
        let shares = weights::share_out(joined[0], test.weights.as_ref()?);
        joined[0] = shares[0];
        joined.extend(&shares[1..]);
    }
    Some(joined)
}

pub fn prune(cx: &mut Context, _: &Region, block: Block) -> bool {
    let switch = terminator(cx, block);
    if cx.op(switch) != Op::Switch {
        return false;
    }
    let Some(test) = Test::of(cx, block) else {
        return false;
    };
    let is_needless = |&index: &usize| {
        let (_, target) = test.cases[index];
        target == test.default || dead_end::is_dead_end(cx, target)
    };
    let needless: Vec<usize> = (0..test.cases.len()).filter(is_needless).collect();
    if !needless.is_empty() {
        let mut facts = facts![block, test.default].to_vec();
        facts.extend(
            needless
                .iter()
                .map(|&index| Fact::from(test.cases[index].0)),
        );
        return cx
            .step(&NEEDLESS_CASES, &facts, |step| {
                drop_cases(step, test, &needless)
            })
            .is_some();
    }
    let &[(case, target)] = &test.cases[..] else {
        return false;
    };
    cx.step(&ONE_CASE, facts![block, test.value, case], |step| {
        let equal = step
            .build(At::Before(switch))
            .icmp(IntPredicate::Eq, test.value, case);
        let branch = step
            .build(At::Before(switch))
            .branch(equal, target, test.default);
        let attachments = step.inst(switch).attachments;
        step.set_attachments(branch, attachments);
        let swapped = test.weights.map(|weights| [weights[1], weights[0]]);
        branch_metadata::set_weights(step, branch, swapped.as_ref().map(|both| &both[..]));
        step.erase(switch);
    })
    .is_some()
}

fn drop_cases(step: &mut Step, mut test: Test, needless: &[usize]) {
    let switch = terminator(step, test.block);
    for &index in needless.iter().rev() {
        step.remove_phi_inputs(test.cases[index].1, test.block);
        step.remove_pair(switch, 2 + 2 * index);
        if let Some(weights) = &mut test.weights {
            weights[0] += weights.remove(1 + index);
        }
    }
    branch_metadata::set_weights(step, switch, test.weights.as_deref());
}
