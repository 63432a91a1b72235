//! Reductions: values that pass from one iteration to the next, and can still be computed in lanes.
//!
//! ```text
//! sum += x[i];                   each lane sums its own iterations, and the lanes are added up at the end
//! if (x[i] == key) found = i;    each lane notes when it last chose, and the latest decides
//! ```

use super::obstacles::{self, Obstacle};
use super::plan::Induction;
use crate::analysis::evolution::{Affine, CountedExit, Evolution};
use crate::analysis::loops::Loop;
use crate::ir::*;
use crate::passes::vectorize::chain::{Links, Members, computed_from};
use crate::passes::vectorize::combiner::Combiner;
use crate::trace::facts;
use crate::transform::edges;

pub struct Reduction {
    pub phi: Inst,
    /// What the phi gets for the next iteration.
    pub result: Inst,
    /// The phi, and all that is computed from it.
    pub chain: Members,
    pub kind: Kind,
}

pub enum Kind {
    /// With the fast-math flags that every operation of the chain has.
    Combined(Combiner, Flags),
    /// Some iterations replace it by this value, which has a formula. The lanes hold a *stamp*: 0 if
    /// they have not chosen yet, and otherwise the iteration in which they last did, counted from 1.
    LastChosen(Value, Induction),
}

impl Reduction {
    /// `None` if the phi's next value does not depend on the phi.
    pub fn find(
        evolution: &Evolution,
        current: &Loop,
        exit: &CountedExit,
        phi: Inst,
    ) -> Result<Option<Self>, Obstacle> {
        let function = evolution.body();
        let is_in_same_iteration = |user: Inst| {
            let block = function.block_of(user);
            current.contains(block) && (block != current.header || function.op(user) != Op::Phi)
        };
        let chain = computed_from(&function, phi, is_in_same_iteration);
        let next = edges::input(&function, phi, exit.block).as_inst();
        let Some(result) = next.filter(|next| chain.contains(next)) else {
            return Ok(None);
        };
        let links = Links {
            function,
            chain: &chain,
        };
        let carried = || Obstacle::new(&obstacles::CARRIED, facts![phi]);
        let used = |inst: Inst| Obstacle::new(&obstacles::SUM_IS_USED, facts![phi, inst]);
        let needed = links.leading_to(result);
        if let Some(&inst) = needed.iter().find(|&&it| links.is_ordered_arithmetic(it)) {
            return Err(Obstacle::new(&obstacles::ORDERED_SUM, facts![phi, inst]));
        }
        let steps: Vec<Inst> = needed.iter().copied().filter(|&it| it != phi).collect();
        let kind = (links.combined(&steps))
            .or_else(|| links.last_chosen(evolution, current, exit, &steps))
            .ok_or_else(carried)?;
        for &inst in &needed {
            let is_allowed = |&user: &Inst| match current.contains(function.block_of(user)) {
                true => needed.contains(&user),
                false => inst == result,
            };
            if let Some(user) = function.users(inst).find(|user| !is_allowed(user)) {
                return Err(used(user));
            }
        }
        Ok(Some(Self {
            phi,
            result,
            chain,
            kind,
        }))
    }

    pub fn chosen_value(&self) -> Option<Value> {
        match self.kind {
            Kind::LastChosen(value, _) => Some(value),
            Kind::Combined(..) => None,
        }
    }
}

/// The stamp of a value that never changes need not say when it was chosen.
pub fn stamp(chosen: &Induction) -> Induction {
    let formula = Affine {
        start: 1.into(),
        step: i128::from(!chosen.formula.step.is_zero()).into(),
    };
    Induction {
        formula,
        base: None,
    }
}

impl Links<'_> {
    fn leading_to(&self, result: Inst) -> Members {
        let (mut needed, mut done) = (Members::from_iter([result]), 0);
        while let Some(&inst) = needed.get_index(done) {
            let operands = self
                .function
                .operands(inst)
                .iter()
                .filter(|&&it| self.has(it));
            needed.extend(operands.filter_map(|it| it.as_inst()));
            done += 1;
        }
        needed
    }

    fn combined(&self, steps: &[Inst]) -> Option<Kind> {
        let (mut found, mut flags) = (None, Flags::FAST);
        for &inst in steps {
            if let Some(choices) = self.choices(inst) {
                choices.into_iter().all(|it| self.has(it)).then_some(())?;
            } else {
                let combiner = self.combiner(inst)?;
                (*found.get_or_insert(combiner) == combiner).then_some(())?;
                flags &= self.function.flags(inst);
            }
        }
        Some(Kind::Combined(found?, flags))
    }

    fn last_chosen(
        &self,
        evolution: &Evolution,
        current: &Loop,
        exit: &CountedExit,
        steps: &[Inst],
    ) -> Option<Kind> {
        let choices: Vec<Vec<Value>> = steps
            .iter()
            .map(|&it| self.choices(it))
            .collect::<Option<_>>()?;
        let mut others = choices.into_iter().flatten().filter(|&it| !self.has(it));
        let chosen = others
            .next()
            .filter(|&first| others.all(|it| it == first))?;
        let bits = self
            .function
            .pool()
            .int_bits(self.function.type_of(chosen))?;
        let formula = evolution.affine(&evolution.modular(chosen, exit.block), current)?;
        let has_room =
            formula.step.is_zero() || evolution.range(&exit.repeats).high < low_mask(bits) as i128;
        let is_also_tested = steps.iter().any(|&it| {
            self.function.op(it) == Op::Select && self.function.operand(it, 0) == chosen
        });
        (has_room && !is_also_tested).then_some(Kind::LastChosen(
            chosen,
            Induction {
                formula,
                base: None,
            },
        ))
    }
}
