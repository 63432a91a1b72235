//! The sub-passes that open and close a region's checkpoint.

use super::region::Region;
use super::sandbox::{Sandbox, region_rules};
use crate::trace::{Outcome, Rule, Step, facts};

region_rules! {
    PAYS "old_cost new_cost target" "The vector code costs {new_cost} on {target}, and the scalar code that it replaces cost {old_cost}, so it stays."
    DOES_NOT_PAY "old_cost new_cost target" "The vector code costs {new_cost} on {target}, and the scalar code that it would replace costs {old_cost}, so it does not pay."
    ALWAYS_REVERTED "old_cost new_cost target" "The pipeline has tr-revert, which rolls back whatever the cost."
}

static SAVE: Rule = Rule {
    name: "tr-save",
    facts: "",
    title: "save",
    why: "What follows is done to the real IR, inside a checkpoint, so that its true cost can be measured.",
};

static ACCEPT: Rule = Rule {
    name: "tr-accept",
    facts: "old_cost new_cost",
    title: "accept",
    why: "The new code costs {new_cost}, against {old_cost} for what it replaces. The checkpoint is closed, and the changes stay.",
};

static REVERT: Rule = Rule {
    name: "tr-revert",
    facts: "old_cost new_cost",
    title: "revert",
    why: "The new code costs {new_cost}, against {old_cost} for what it replaces. Every change since the save is undone.",
};

const IS_MATCHED: &str = "the pipeline has been checked for a tr-save";

pub fn save(step: &mut Step, _: &mut Sandbox, _: &mut Region) {
    step.sub_step(&SAVE, &[], Step::save);
}

pub fn accept(step: &mut Step, sandbox: &mut Sandbox, region: &mut Region) {
    let (scalar, vector) = settle_bill(step, sandbox, region);
    step.sub_step(&ACCEPT, facts![scalar, vector], Step::accept)
        .expect(IS_MATCHED);
}

pub fn revert(step: &mut Step, sandbox: &mut Sandbox, region: &mut Region) {
    if region.may_be_forced && region.outcome == Outcome::Kept {
        region.is_forced = true;
        return accept(step, sandbox, region);
    }
    let (scalar, vector) = settle_bill(step, sandbox, region);
    step.sub_step(&REVERT, facts![scalar, vector], Step::rollback)
        .expect(IS_MATCHED);
    region.seed = None;
    if region.outcome == Outcome::Kept {
        region.outcome = Outcome::Reverted;
        region
            .conclusion
            .get_or_insert((&ALWAYS_REVERTED, Vec::new()));
    }
}

pub fn accept_or_revert(step: &mut Step, sandbox: &mut Sandbox, region: &mut Region) {
    let (scalar, vector) = settle_bill(step, sandbox, region);
    let pays = i64::from(scalar) - i64::from(vector) > sandbox.settings.threshold;
    if region.outcome == Outcome::Missed {
        return revert(step, sandbox, region);
    }
    let target = step
        .pool()
        .symbol(&sandbox.settings.target.to_string().to_uppercase());
    region.conclusion = Some((
        if pays { &PAYS } else { &DOES_NOT_PAY },
        facts![scalar, vector, target].to_vec(),
    ));
    if pays {
        accept(step, sandbox, region)
    } else {
        revert(step, sandbox, region)
    }
}

/// The cost of what has been erased, and of what has been made.
fn settle_bill(step: &mut Step, sandbox: &Sandbox, region: &mut Region) -> (u32, u32) {
    let bill = region.bill(step, sandbox.settings.target);
    region.report.bill.insert(bill).totals()
}
