//! Removes phis that choose nothing, or that choose as another does.

use rustc_hash::FxHashMap;
use smallvec::SmallVec;

use super::Region;
use crate::ir::*;
use crate::trace::{Context, Rule, facts};

static TRIVIAL: Rule = Rule {
    name: "trivial-phi",
    facts: "phi value",
    title: "replace {phi} by {value}",
    why: "Whichever edge control arrives by, the phi {phi} is {value}.",
};

static DUPLICATE: Rule = Rule {
    name: "duplicate-phi",
    facts: "phi twin",
    title: "replace {phi} by {twin}",
    why: "The phis {phi} and {twin} take the same value on every edge.",
};

pub fn simplify(cx: &mut Context, _: &Region, block: Block) -> bool {
    let phis: SmallVec<[Inst; 8]> = cx.phis(block).collect();
    let mut changed = false;
    for &phi in &phis {
        if let Some(value) = Phi::of(cx, phi).and_then(Phi::only_value) {
            changed |= replace(cx, &TRIVIAL, phi, value);
        }
    }
    if changed || phis.len() < 2 {
        return changed;
    }
    for (phi, earlier) in duplicates(cx, &phis) {
        changed |= replace(cx, &DUPLICATE, phi, earlier.into());
    }
    changed
}

fn replace(cx: &mut Context, rule: &'static Rule, phi: Inst, value: Value) -> bool {
    cx.step(rule, facts![phi, value], |step| step.replace(phi, value))
        .is_some()
}

/// Each phi that repeats an earlier one, with that one.
fn duplicates(function: &Function, phis: &[Inst]) -> Vec<(Inst, Inst)> {
    let mut first_with = FxHashMap::default();
    let earliest = |&phi: &Inst| {
        let inputs = (
            function.type_of(phi),
            function.operands(phi),
            function.flags(phi),
        );
        (phi, *first_with.entry(inputs).or_insert(phi))
    };
    let pairs = phis.iter().map(earliest);
    pairs.filter(|(phi, earlier)| phi != earlier).collect()
}
