//! Loop interchange: make innermost the loop that walks along memory, and not across it.
//!
//! ```text
//! for (j = 0; j < m; j++)               for (i = 0; i < n; i++)
//!   for (i = 0; i < n; i++)       =>      for (j = 0; j < m; j++)
//!     a[i][j] += 1;                         a[i][j] += 1;
//! ```
//!
//! A new order of the loops shuffles each dependence vector in the same way. It is legal if no vector
//! then starts with `>`, which would run a sink before its source.
//!
//! Makes its own preheaders and exits. Needs a rectangular [nest](super::nest).

use super::nest::{self, Constraints, Model, Nest, Obstacle, Sample, Sweep};
use crate::analysis::dependence::{Dependence, Direction};
use crate::trace::{Context, Rule, Verdict, facts};

static INTERCHANGE: Rule = Rule {
    name: "interchange",
    facts: "header order sample before after tiny_before tiny_after",
    title: "make the loop at {header} innermost",
    why: "The order {order} keeps every dependence. Over {sample}, the misses go from {before} to {after} in a cache of 32 KiB, and from {tiny_before} to {tiny_after} in one of 1 KiB. One must fall by a quarter, and the other hardly rise.",
};

static REVERSES: Rule = Rule {
    name: "reverses",
    facts: "header order kind vector source sink",
    title: "do not make the loop at {header} innermost",
    why: "The {kind} dependence {vector} leads from {source} to {sink}. In the order {order}, its sink would run before its source.",
};

/// The misses in the first-level cache, and in the tiny one.
type Misses = [u64; 2];

pub fn run(cx: &mut Context) {
    nest::visit_each(cx, try_interchanging);
}

fn try_interchanging(cx: &mut Context, nest: &Nest) -> Result<(), Obstacle> {
    let depth = nest.levels.len();
    let orders: Vec<Vec<usize>> = (0..depth - 1).map(|it| with_innermost(it, depth)).collect();
    let is_in_the_way = |it: &Dependence| orders.iter().any(|order| reverses(order, it));
    let constraints = Constraints::find(cx, nest, is_in_the_way)?;
    let innermost = |order: &[usize]| nest.levels[order[depth - 1]].current.header;

    let mut legal = Vec::new();
    for order in &orders {
        match (constraints.dependences.iter()).find(|it| reverses(order, it)) {
            Some(dependence) => {
                let subject = facts![innermost(order), nest.words(cx, order)];
                let culprit = Constraints::facts(cx.pool(), dependence);
                cx.missed(&REVERSES, &[&subject[..], &culprit].concat());
            }
            None => legal.push(order),
        }
    }

    let sample = Sample::of(cx.body(), nest);
    let costed = legal.into_iter().map(|it| (misses(&sample, it), it));
    if let Some((after, order)) = costed.min_by_key(|([large, tiny], _)| large + tiny) {
        let before = misses(&sample, &with_innermost(depth - 1, depth));
        let (words, sample) = (nest.words(cx, order), sample.words(cx.pool()));
        let facts = facts![
            innermost(order),
            words,
            sample,
            before[0],
            after[0],
            before[1],
            after[1]
        ];
        cx.attempt(&INTERCHANGE, facts, |step| {
            nest.rebuild(
                step,
                &sweeps(order),
                constraints.checks(|it| reverses(order, it)),
            );
            judge(before, after)
        });
    }
    Ok(())
}

/// The order in which one level has moved inside all the others.
fn with_innermost(level: usize, depth: usize) -> Vec<usize> {
    let others = (0..depth).filter(|&other| other != level);
    others.chain([level]).collect()
}

fn reverses(order: &[usize], dependence: &Dependence) -> bool {
    let mut directions = order.iter().map(|&it| dependence.levels[it].direction);
    directions.find(|&it| it != Direction::Same) == Some(Direction::Later)
}

fn sweeps(order: &[usize]) -> Vec<Sweep> {
    order.iter().copied().map(Sweep::Whole).collect()
}

fn misses(sample: &Sample, order: &[usize]) -> Misses {
    [Model::FirstLevel, Model::Tiny].map(|model| sample.misses(&sweeps(order), model))
}

fn judge(before: Misses, after: Misses) -> Verdict {
    let saves = |cache: usize| 4 * after[cache] <= 3 * before[cache] && before[cache] > 0;
    let costs_little = |cache: usize| 8 * after[cache] <= 9 * before[cache];
    match saves(0) && costs_little(1) || saves(1) && costs_little(0) {
        true => Verdict::Keep,
        false => Verdict::Revert,
    }
}
