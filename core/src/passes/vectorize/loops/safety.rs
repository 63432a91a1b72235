//! How many iterations may run side by side.
//!
//! The vector loop does one access for all its lanes before it starts the next. So an access overtakes
//! those that stand after it and belong to earlier iterations. That is wrong if there is a dependence
//! between them, and its distance is less than the width. What cannot be known until the loop
//! starts is [checked](super::checks) then.

use super::checks::{Check, Extent};
use super::obstacles::{self, Obstacle};
use super::plan::{Node, Plan};
use super::report::Blocker;
use crate::analysis::alias::{Aliases, Location};
use crate::analysis::dependence::{
    Dependence, Direction, Finding, Kind, Reference, Tester, Verdict,
};
use crate::analysis::evolution::{Evolution, Expr};
use crate::analysis::loops::Loop;
use crate::ir::*;
use crate::trace::facts;

const MOST_CHECKS: usize = 24;

#[derive(Default)]
pub struct Safety {
    pub widest: u32,
    /// The dependence that sets that limit.
    pub limit: Option<Blocker>,
    pub checks: Vec<Check>,
    /// The distances at which a load reads what a store has written.
    pub forwarded: Vec<u32>,
}

impl Safety {
    /// The addresses' formulas hold only if the loop's repeats exceed none of `assumptions`.
    pub fn new(
        evolution: &Evolution,
        current: &Loop,
        aliases: &Aliases,
        plan: &Plan,
        assumptions: Vec<Expr>,
    ) -> Result<Self, Obstacle> {
        let mut judge = Judge {
            tester: Tester {
                evolution,
                aliases,
                nest: current,
            },
            plan,
            safety: Self {
                widest: u32::MAX,
                ..Self::default()
            },
        };
        judge
            .safety
            .checks
            .extend(assumptions.into_iter().map(Check::NoWrap));
        let function = evolution.body();
        let member = |inst| {
            plan.groups
                .iter()
                .flat_map(|it| &it.members)
                .find(|it| it.inst == inst)
        };
        let references: Vec<Reference> = current
            .insts(&function)
            .filter_map(member)
            .cloned()
            .collect();
        for finding in judge.tester.test_all(&references).collect::<Vec<_>>() {
            judge.weigh(&finding)?;
        }
        match judge.safety.checks.len() {
            ..=MOST_CHECKS => Ok(judge.safety),
            count => Err(Obstacle::new(
                &obstacles::MANY_CHECKS,
                facts![count, MOST_CHECKS],
            )),
        }
    }
}

struct Judge<'a, 'b> {
    tester: Tester<'a, 'b>,
    plan: &'a Plan,
    safety: Safety,
}

impl Judge<'_, '_> {
    /// Where the access stands in the vector code.
    fn place(&self, access: Inst) -> Option<usize> {
        let is_own = |node: &Node| matches!(*node, Node::Access(group) if self.plan.groups[group].contains(access));
        self.plan.order.iter().position(is_own)
    }

    fn weigh(&mut self, finding: &Finding) -> Result<(), Obstacle> {
        // One group keeps the order of its own lanes and members.
        if self.place(finding.first.inst) == self.place(finding.second.inst) {
            return Ok(());
        }
        let test = match finding.verdict {
            Verdict::Independent(_) => return Ok(()),
            Verdict::Unknown(_) => return self.check_at_run_time(finding),
            Verdict::Dependent(test, _) => test,
        };
        for Dependence {
            source,
            sink,
            kind,
            levels,
        } in finding.dependences()
        {
            let distance = levels[0]
                .distance
                .map(|it| u32::try_from(it).unwrap_or(u32::MAX));
            let is_carried = levels[0].direction != Direction::Same;
            self.safety
                .forwarded
                .extend(distance.filter(|_| kind == Kind::Flow && is_carried));
            if self.place(source) < self.place(sink) {
                continue;
            }
            let blocker = Blocker {
                source,
                sink,
                kind,
                distance,
                test,
            };
            let refusal = |rule| {
                let facts = facts![source, sink, <&str>::from(kind), <&str>::from(test)];
                Err(Obstacle::new(rule, facts).blaming(blocker))
            };
            match distance {
                Some(1) => return refusal(&obstacles::DEPENDENCE),
                Some(distance @ 2..) if distance < self.safety.widest => {
                    (self.safety.widest, self.safety.limit) = (distance, Some(blocker));
                }
                Some(2..) => {}
                _ if self.starts_are_known_apart(finding) => {
                    return refusal(&obstacles::VARYING_DISTANCE);
                }
                _ => self.check_at_run_time(finding)?,
            }
        }
        Ok(())
    }

    /// Then a check would have nothing to find out.
    fn starts_are_known_apart(&self, finding: &Finding) -> bool {
        let difference = finding.first.address.minus(&finding.second.address);
        difference.chain(self.tester.nest.header)[0]
            .as_constant()
            .is_some()
    }

    fn check_at_run_time(&mut self, finding: &Finding) -> Result<(), Obstacle> {
        let (mut early, mut late) = (&finding.first, &finding.second);
        let is_reordered = self.place(early.inst) > self.place(late.inst);
        if is_reordered {
            std::mem::swap(&mut early, &mut late);
        }
        let (one, other) = (self.extent(early, late)?, self.extent(late, early)?);
        let check = Check::between(one, other, is_reordered)
            .ok_or_else(|| self.unknown_bounds(early.inst, late.inst))?;
        if !self
            .safety
            .checks
            .iter_mut()
            .any(|known| known.absorb(&check))
        {
            self.safety.checks.push(check);
        }
        Ok(())
    }

    fn extent(&self, access: &Reference, other: &Reference) -> Result<Extent, Obstacle> {
        let affine = self
            .tester
            .evolution
            .affine(&access.address, self.tester.nest);
        affine
            .and_then(|it| Extent::new(self.tester.evolution, it, access.size, &self.plan.exit))
            .ok_or_else(|| self.unknown_bounds(access.inst, other.inst))
    }

    fn unknown_bounds(&self, access: Inst, other: Inst) -> Obstacle {
        let function = self.tester.evolution.body();
        let anywhere = Location::anywhere_around(&function, access);
        let parameter = anywhere.and_then(|it| {
            self.tester
                .aliases
                .parameter_to_restrict(function.module, other, &it)
        });
        let advice = parameter.map_or(
            "",
            |_| " restrict on this function's parameters would rule that out.",
        );
        Obstacle::new(&obstacles::UNKNOWN_BOUNDS, facts![access, other, advice])
    }
}
