//! The scheduler as steps: one for each stretch of a block, with a sub-step for each instruction.
//!
//! ```text
//! mov v1, [a]              mov v1, [a]
//! imul v2, v1, 3     =>    mov v3, [b]
//! mov v3, [b]              imul v2, v1, 3
//! ```
//!
//! The algorithm is in `machine/generate/schedule`. A vetoed stretch keeps its order.

use std::rc::Rc;

use super::codegen;
use crate::machine::schedule::{Issue, Schedule, schedules};
use crate::machine::{Decision, MachineChange, Selected};
use crate::trace::{Context, Fact, Rule, Step, facts};

static SCHEDULE: Rule = Rule {
    name: "schedule",
    facts: "number block count before after critical",
    title: "schedule {block}: {before} → {after} cycles",
    why: "Starting the longest chains first brings these {count} instructions of {block} from {before} cycles down to {after}; their critical path takes {critical}.",
};

static ISSUE_ONLY: Rule = Rule {
    name: "issue",
    facts: "cycle inst",
    title: "cycle {cycle}: {inst}",
    why: "The ready list holds only {inst}.",
};

static ISSUE_BEST: Rule = Rule {
    name: "issue",
    facts: "cycle inst ready path",
    title: "cycle {cycle}: {inst}",
    why: "Of the {ready} instructions on the ready list, none has a longer path ahead than {inst}, whose length is {path}.",
};

static ISSUE_LATE: Rule = Rule {
    name: "issue",
    facts: "cycle inst ready path since",
    title: "cycle {cycle}: {inst}",
    why: "Nothing was ready in cycle {since}, so the processor stalls until the operands of {inst} are there.",
};

static NO_GAIN: Rule = Rule {
    name: "no-gain",
    facts: "block count cycles critical",
    title: "{block} keeps its order",
    why: "These {count} instructions of {block} take {cycles} cycles, and list scheduling finds no faster order; their critical path takes {critical}.",
};

static TOO_LATE: Rule = Rule {
    name: "too-late",
    facts: "function",
    title: "{function} keeps its order",
    why: "{function} has its registers already; put machine-scheduler before regalloc.",
};

pub fn run(cx: &mut Context) {
    if let Err(complaint) = codegen::advance_until(cx, |stages| stages.selected.is_some()) {
        return cx.fail(complaint);
    }
    let stages = cx.machine().stages(cx.global());
    let Some(selected) = stages.selected else {
        return;
    };
    if stages.allocated.is_some() {
        return cx.missed(&TOO_LATE, facts![cx.global()]);
    }
    for (number, schedule) in schedules(&selected).into_iter().enumerate() {
        let block = (schedule.origin).map_or(Fact::from(cx.global()), Fact::from);
        let (before, after) = (schedule.cycles_before, schedule.cycles_after);
        let (count, critical) = (schedule.nodes.len(), schedule.critical_cycles());
        if after < before {
            let facts = facts![number, block, count, before, after, critical];
            cx.step(&SCHEDULE, facts, |step| reorder(step, &selected, schedule));
        } else if before as usize > count {
            cx.missed(&NO_GAIN, facts![block, count, before, critical]);
        }
    }
}

fn reorder(step: &mut Step, old: &Selected, schedule: Schedule) {
    let (function, schedule) = (step.global(), Rc::new(schedule));
    let decide = |decision| MachineChange::Decide(function, Some(decision));
    let order = schedule.issues.iter().map(|it| it.node).collect();
    let site = (schedule.block, schedule.start);
    step.edit_machine_code(MachineChange::Reorder(function, site, order));
    step.edit_machine_code(decide(Decision::Schedule(schedule.clone())));
    for (place, issue) in schedule.issues.iter().enumerate() {
        let name = old.caption((schedule.block, schedule.start + issue.node));
        let &Issue {
            cycle,
            stall,
            ready,
            node,
        } = issue;
        let rule = match (stall, ready) {
            (0, 1) => &ISSUE_ONLY,
            (0, _) => &ISSUE_BEST,
            _ => &ISSUE_LATE,
        };
        let (name, path) = (step.pool().symbol(&name), schedule.nodes[node].path);
        let facts = facts![cycle, name, ready, path, cycle - stall];
        step.sub_step(rule, facts, |step| {
            step.edit_machine_code(decide(Decision::Issue(place)));
        });
    }
}
