//! Linear scan, by Poletto and Sarkar: one pass over the intervals, in the order in which they begin.
//!
//! ```text
//! a  |----------|         rdi
//! b    |---|              rbx
//! c           |-----|     rbx, which is free again
//! ```
//!
//! The *active* intervals are those that have a register now. If a new one finds none free, the
//! interval that ends last is spilled.

use std::cmp::Reverse;

use super::problem::{Problem, Temp};
use super::{Home, Homes};
use crate::machine::{Choice, Witness};

/// A value, and its register.
type Active = (Temp, Temp);

pub fn linear_scan(problem: &Problem, witness: &mut dyn Witness) -> Homes {
    let (lives, partners) = (&problem.lives, problem.partners());
    let mut homes = Homes::new();
    let mut active: Vec<Active> = Vec::new();
    for &value in &problem.values {
        active.retain(|&(other, _)| lives[other].end >= lives[value].start);
        let is_free = |register: &Temp| active.iter().all(|it| it.1 != *register);
        let free: Vec<Temp> = problem.allowed(value).filter(is_free).collect();

        // The register of a value that it is copied from or to saves that copy.
        let shared = partners[value].iter().find_map(|&partner| {
            let register = match homes[partner] {
                Home::Register(register) => register,
                _ => partner,
            };
            free.contains(&register).then_some((register, partner))
        });
        let register = (shared.map(|it| it.0).or(free.first().copied()))
            .or_else(|| spill_at(problem, value, &mut active, &mut homes, witness));
        if let Some(register) = register {
            homes[value] = Home::Register(register);
            active.push((value, register));
            witness.record(Choice::Assign {
                value,
                register,
                like: shared.map(|it| it.1),
            });
        }
    }
    homes
}

/// Gives the register that has become free, unless `value` itself is spilled.
fn spill_at(
    problem: &Problem,
    value: Temp,
    active: &mut Vec<Active>,
    homes: &mut Homes,
    witness: &mut dyn Witness,
) -> Option<Temp> {
    let would_do = |it: &&Active| problem.allowed(value).any(|register| register == it.1);
    let mut candidates = vec![value];
    candidates.extend(active.iter().filter(would_do).map(|it| it.0));
    candidates.sort_by_key(|&it| Reverse(problem.lives[it].end));

    let choice = |spilled| Choice::Spill {
        value: spilled,
        room_for: (spilled != value).then_some(value),
    };
    let last = candidates.pop()?;
    let allowed = candidates
        .into_iter()
        .find(|&it| witness.propose(choice(it)));
    let spilled = allowed.unwrap_or_else(|| {
        witness.record(choice(last));
        last
    });
    homes[spilled] = Home::Stack;
    let place = active.iter().position(|it| it.0 == spilled)?;
    Some(active.remove(place).1)
}
