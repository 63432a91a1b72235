//! The sub-passes that open and close a region's checkpoint.

use super::region::Region;
use super::sandbox::{Sandbox, region_rules};
use crate::trace::{Outcome, Rule, Step, facts};

region_rules! {
    PAYS "The vector code costs {4} on {5}, and the scalar code that it replaces cost {3}, so it stays."
    DOES_NOT_PAY "The vector code costs {4} on {5}, and the scalar code that it would replace costs {3}, so it does not pay."
    ALWAYS_REVERTED "The pipeline has tr-revert, which rolls back whatever the cost."
}

static SAVE: Rule = Rule {
    name: "tr-save",
    title: "save",
    why: "What follows is done to the real IR, inside a checkpoint, so that its true cost can be measured.",
};

static ACCEPT: Rule = Rule {
    name: "tr-accept",
    title: "accept",
    why: "The new code costs {1}, against {0} for what it replaces. The checkpoint is closed, and the changes stay.",
};

static REVERT: Rule = Rule {
    name: "tr-revert",
    title: "revert",
    why: "The new code costs {1}, against {0} for what it replaces. Every change since the save is undone.",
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
