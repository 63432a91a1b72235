//! Reductions: values that pass from one iteration to the next, and can still be computed in lanes.
//!
//! ```text
//! sum += x[i];                   each lane sums its own iterations, and the lanes are added up at the end
//! if (x[i] == key) found = i;    each lane notes when it last chose, and the latest decides
//! ```

use indexmap::IndexSet;
use rustc_hash::FxBuildHasher;

use super::obstacles::{self, Obstacle};
use super::plan::Induction;
use crate::analysis::evolution::{Affine, CountedExit, Evolution};
use crate::analysis::loops::Loop;
use crate::ir::semantics::Intrinsic;
use crate::ir::*;
use crate::passes::vectorize::combiner::{Combiner, terms_of};
use crate::trace::facts;
use crate::transform::edges;

pub struct Reduction {
    pub phi: Inst,
    /// What the phi gets for the next iteration.
    pub result: Inst,
    /// The phi, and all that is computed from it.
    pub chain: IndexSet<Inst, FxBuildHasher>,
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
        let chain = computed_from(&function, current, phi);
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

/// Within one iteration.
fn computed_from(function: &Function, current: &Loop, phi: Inst) -> IndexSet<Inst, FxBuildHasher> {
    let (mut chain, mut done) = (IndexSet::from_iter([phi]), 0);
    let is_later = |&user: &Inst| {
        let block = function.block_of(user);
        current.contains(block) && (block != current.header || function.op(user) != Op::Phi)
    };
    while let Some(&inst) = chain.get_index(done) {
        chain.extend(function.users(inst).filter(is_later));
        done += 1;
    }
    chain
}

struct Links<'a> {
    function: Body<'a>,
    chain: &'a IndexSet<Inst, FxBuildHasher>,
}

impl Links<'_> {
    fn has(&self, value: Value) -> bool {
        value
            .as_inst()
            .is_some_and(|inst| self.chain.contains(&inst))
    }

    fn leading_to(&self, result: Inst) -> IndexSet<Inst, FxBuildHasher> {
        let (mut needed, mut done) = (IndexSet::from_iter([result]), 0);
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

    /// The values that a phi or a select chooses between, if the choice does not depend on the chain.
    fn choices(&self, inst: Inst) -> Option<Vec<Value>> {
        match (self.function.op(inst), self.function.operands(inst)) {
            (Op::Select, &[condition, first, second]) if !self.has(condition) => {
                Some(vec![first, second])
            }
            _ => Some(Phi::of(&self.function, inst)?.values().collect()),
        }
    }

    fn is_multiply_add(&self, inst: Inst) -> bool {
        let callee = self.function.callee(inst);
        callee.and_then(|it| Intrinsic::of(self.function.module, it)) == Some(Intrinsic::FMulAdd)
    }

    fn is_ordered_arithmetic(&self, inst: Inst) -> bool {
        use BinaryOp::*;
        (matches!(self.function.op(inst), Op::Binary(FAdd | FSub | FMul))
            || self.is_multiply_add(inst))
            && !self.function.flags(inst).contains(Flags::REASSOC)
    }

    /// How the instruction combines one value of the chain with others.
    fn combiner(&self, inst: Inst) -> Option<Combiner> {
        let terms: Vec<bool> = terms_of(&self.function, inst)
            .iter()
            .map(|&it| self.has(it))
            .collect();
        match (self.function.op(inst), &terms[..]) {
            (Op::Binary(BinaryOp::Sub), [true, false]) => Some(Combiner::Binary(BinaryOp::Add)),
            (Op::Binary(BinaryOp::FSub), [true, false]) => Some(Combiner::Binary(BinaryOp::FAdd)),
            (_, [false, false, true]) if self.is_multiply_add(inst) => {
                Some(Combiner::Binary(BinaryOp::FAdd))
            }
            (_, [true, false] | [false, true]) => Combiner::of(self.function, inst),
            _ => None,
        }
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
