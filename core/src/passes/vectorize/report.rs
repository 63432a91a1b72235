//! What the Vector view shows of one region: its tree of bundles, what blocked it, and its bill.

use std::collections::BTreeMap;

use serde::{Deserialize, Serialize};

use super::lanes::Pack;
pub use super::scheduler::Dependence;
use crate::ir::{Inst, Op};
use crate::target::{self, Target};
use crate::trace::{Captured, Step};

#[derive(Default)]
pub struct Report {
    /// In the order in which they were decided.
    pub bundles: Vec<Bundle>,
    /// The first cycle that kept a bundle from being scheduled.
    pub cycle: Option<Vec<CycleLink>>,
    pub bill: Option<Bill>,
}

pub struct Bundle {
    /// The bundle that it is an operand of.
    pub parent: Option<usize>,
    pub lanes: Vec<Captured>,
    pub verdict: BundleVerdict,
    /// For a pack: what kept the lanes from becoming one instruction.
    pub obstacle: Option<&'static str>,
    /// The sub-step that decided it, which has the reason.
    pub step: u32,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize, strum::Display)]
#[strum(serialize_all = "lowercase")]
#[non_exhaustive]
pub enum BundleVerdict {
    /// One vector instruction does the work of all lanes.
    Widen,
    /// A vector that holds these lanes has been built already.
    Reuse,
    /// Some lanes repeat, so fewer are computed and then shuffled.
    Shuffle,
    /// The lanes are summed, or otherwise combined, into one scalar.
    Reduce,
    Constant,
    /// The lanes stay scalar, and are gathered into a vector.
    Pack,
}

pub struct CycleLink {
    pub text: String,
    /// How it depends on the one before.
    pub dependence: Dependence,
}

/// The cost of what a region erased, and of what it made.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct Bill {
    pub scalar: Vec<BillLine>,
    pub vector: Vec<BillLine>,
}

#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct BillLine {
    /// "load i32", "pack <4 x i32>"
    pub item: String,
    pub count: u32,
    /// Of all of them together.
    pub cost: u32,
}

impl Bill {
    pub(super) fn new(
        step: &Step,
        target: Target,
        erased: impl Iterator<Item = Inst>,
        made: impl Iterator<Item = Inst>,
    ) -> Self {
        Self {
            scalar: itemize(step, target, erased),
            vector: itemize(step, target, made),
        }
    }

    /// The scalar total, and the vector total.
    pub fn totals(&self) -> (u32, u32) {
        let total = |lines: &[BillLine]| lines.iter().map(|line| line.cost).sum();
        (total(&self.scalar), total(&self.vector))
    }
}

fn itemize(step: &Step, target: Target, insts: impl Iterator<Item = Inst>) -> Vec<BillLine> {
    let mut items = BTreeMap::<String, (u32, u32)>::new();
    for inst in insts {
        let (module, op) = (step.module(), step.op(inst));
        let verb = match (op, step.callee(inst)) {
            (Op::InsertElement, _) => "pack",
            (Op::ExtractElement, _) => "unpack",
            (Op::ShuffleVector, _) => "shuffle",
            (_, Some(callee)) => super::lanewise::intrinsic_stem(module, callee),
            _ => op.mnemonic(),
        };
        let typed = match (op, step.operands(inst)) {
            (Op::Store(_), _) => step.stored_value(inst),
            (Op::ICmp(_) | Op::FCmp(_), &[left, _]) => left,
            _ => inst.into(),
        };
        let (count, cost) = items
            .entry(format!(
                "{verb} {}",
                step.pool().show_type(step.type_of(typed))
            ))
            .or_default();
        // A pack is one operation, however many inserts it takes.
        *count += u32::from(
            op != Op::InsertElement || !step.contains(inst) || Pack::whole(step, inst).is_some(),
        );
        *cost += target::cost(target, module, step, inst);
    }
    let charged = items.into_iter().filter(|&(_, (_, cost))| cost > 0);
    charged
        .map(|(item, (count, cost))| BillLine {
            item,
            count: count.max(1),
            cost,
        })
        .collect()
}
