//! Tries a rule on every instance of it at small widths: each width, each set of flags, each
//! constant, and then each input, poison included. The rule runs on real IR, as it does in a pass.
//!
//! A rule is right if its result *refines* the original: wherever that gave a value, the result
//! gives the same one. Where the original was poison, the result may be any value.

mod instance;
mod program;

use std::rc::Rc;

use self::instance::{Instance, SMALL_WIDTH, values_of};
use self::program::Program;
use super::super::{Edit, Rewrite, Site, carry_out, dce};
use super::choices::Choices;
use super::{Author, Pattern};
use crate::exec::spell_number;
use crate::ir::semantics::{Format, Scalar};
use crate::ir::*;
use crate::trace::{State, Workbench};

/// The small widths go up to the greatest at which the variables together have this many bits.
const MOST_BITS: usize = 12;
/// A user's rule may have numbers that fit no small width, so it is tried on some values of these.
const REAL_WIDTHS: [u32; 5] = [1, 8, 16, 32, 64];
/// A user waits for the trial of a rule, so each of its two parts has this much work to spend.
const BUDGET: u64 = 1_000_000;
/// Against 1 for running an instance on one input.
const COST_OF_INSTANCE: u64 = 40;

#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Verdict {
    Right,
    /// With a counterexample, in words.
    Wrong(String),
    NeverApplied,
    /// The small widths were not all tried, and what was tried is right.
    TooLarge,
}

pub fn of(patterns: &[Pattern]) -> Verdict {
    let pool = Pool::new(DataLayout::default());
    let mut verdict = Verdict::Right;
    for pattern in patterns {
        let budget = match pattern.author {
            Author::Passwalk => u64::MAX,
            Author::User => BUDGET / patterns.len() as u64,
        };
        let mut trial = Trial {
            pool: &pool,
            pattern,
            budget,
            has_applied: false,
        };
        match trial.run() {
            Verdict::Right => {}
            wrong @ Verdict::Wrong(_) => return wrong,
            doubt => verdict = doubt,
        }
    }
    verdict
}

struct Trial<'a> {
    pool: &'a Rc<Pool>,
    pattern: &'a Pattern,
    budget: u64,
    has_applied: bool,
}

impl Trial<'_> {
    fn run(&mut self) -> Verdict {
        let (left, budget) = (&self.pattern.left, self.budget);
        let leaves = self.pattern.variables().filter(|it| left.uses_of(it.0) > 0);
        let widest = (MOST_BITS / leaves.count().max(1)).clamp(1, SMALL_WIDTH as usize) as u32;
        // The widest comes first, since a counterexample in one bit explains little.
        let mut example = self.search(&Vec::from_iter((1..=widest).rev()));
        let is_complete = self.budget > 0;
        if self.pattern.author == Author::User {
            self.budget = budget;
            example = example.or_else(|| self.search(&REAL_WIDTHS));
        }
        match example {
            Some(example) => Verdict::Wrong(example),
            None if !self.has_applied => Verdict::NeverApplied,
            None if !is_complete => Verdict::TooLarge,
            None => Verdict::Right,
        }
    }

    fn spend(&mut self, work: u64) -> bool {
        self.budget = self.budget.saturating_sub(work);
        self.budget > 0
    }

    /// Looks for a counterexample.
    fn search(&mut self, widths: &[u32]) -> Option<String> {
        let mut choices = Choices::default();
        while choices.advance() && self.spend(1) {
            let instance = Instance::choose(self.pool, self.pattern, widths, &mut choices);
            if let Some(example) = instance.and_then(|it| self.search_inputs(&it)) {
                return Some(example);
            }
        }
        None
    }

    fn search_inputs(&mut self, instance: &Instance) -> Option<String> {
        self.spend(COST_OF_INSTANCE);
        let (module, global, root) = instance.build();
        let (_, edit) = (self.pattern).apply(&Site::new(Body::of(&module, global), root, None))?;
        if matches!(edit, Edit::Nothing) {
            self.has_applied = true;
            return None;
        }
        let before = Program::new(module.function(global))?;
        let mut workbench = Workbench::new(State::new(module));
        let cx = &mut workbench.context(Some(global));
        let facts = Default::default();
        carry_out(cx, root, &(&dce::UNUSED).into(), Rewrite { facts, edit });
        let after = Program::new(cx)?;
        self.has_applied = true;

        let domains = Vec::from_iter(
            instance
                .parameters
                .iter()
                .map(|&ty| inputs_of(self.pool, ty)),
        );
        let (mut choices, mut inputs) = (Choices::default(), Vec::new());
        while choices.advance() && self.spend(1) {
            inputs.clear();
            inputs.extend(domains.iter().filter_map(|domain| choices.among(domain)));
            let (old, new) = (before.run(&inputs), after.run(&inputs));
            if !before.is_refined(old, new) {
                return Some(self.describe(instance, &before, &inputs, [old, new]));
            }
        }
        None
    }

    fn describe(
        &self,
        instance: &Instance,
        before: &Program,
        inputs: &[Scalar],
        results: [Option<Scalar>; 2],
    ) -> String {
        let meaning = |(variable, name): (super::Variable, _)| {
            let (value, ty) = instance.bound[variable.index]?;
            Some((name, ty, before.value(self.pool, value, inputs)?))
        };
        let flags = instance.insts.iter().map(|it| (it.op, it.flags));
        let ty = instance.insts[instance.insts.len() - 1].ty;
        in_words(
            self.pool,
            self.pattern.variables().filter_map(meaning),
            flags,
            ty,
            results,
        )
    }
}

/// "with x = i4 -1 and C = i4 2, the left side gives i4 0 and the right side gives i4 -1"
pub(super) fn in_words<'a>(
    pool: &Pool,
    variables: impl Iterator<Item = (&'a str, Type, Scalar)>,
    flags: impl Iterator<Item = (Op, Flags)>,
    ty: Type,
    results: [Option<Scalar>; 2],
) -> String {
    let mut given = Vec::from_iter(
        variables.map(|(name, ty, value)| format!("{name} = {}", show(pool, ty, value))),
    );
    for (op, flags) in flags.filter(|it| !it.1.is_empty()) {
        let flags = Vec::from_iter(flags.iter_names().map(|it| it.0.to_lowercase()));
        given.push(format!("{} on the {}", flags.join(" "), op.mnemonic()));
    }
    let [old, new] = results.map(|result| match result {
        Some(scalar) => format!("gives {}", show(pool, ty, scalar)),
        None => "has undefined behaviour".to_owned(),
    });
    let outcome = format!("the left side {old} and the right side {new}");
    match given.is_empty() {
        true => outcome,
        false => format!("with {}, {outcome}", given.join(" and ")),
    }
}

fn inputs_of(pool: &Pool, ty: Type) -> Vec<Scalar> {
    let known = values_of(pool, ty).into_iter().map(Scalar::known);
    known
        .chain([Scalar::poison(pool.bit_size(ty) as u32)])
        .collect()
}

fn show(pool: &Pool, ty: Type, scalar: Scalar) -> String {
    let number = Format::of(pool, ty).filter(|_| !scalar.poison);
    let value = number.map_or("poison".to_owned(), |format| {
        spell_number(format, scalar.bits)
    });
    format!("{} {value}", pool.show_type(ty))
}
