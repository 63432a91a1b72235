//! A script as a register allocator. It is handed the values as plain data, and gives each a home.

use rustc_hash::FxHashMap;
use serde_json::json;

use super::wire::{Argument, Reply};
use crate::ir::{Function, Module};
use crate::machine::Choice;
use crate::machine::textbook::{Problem, Temp};

/// What passes between the host and one call of `allocate`.
pub struct Exchange {
    pub question: Option<Reply>,
    pub answer: Argument,
}

/// For each value, the arguments of `Temporary`, and then the others that it refers to by their indices.
pub fn question(problem: &Problem, function: &Function) -> Reply {
    let (graph, partners) = (problem.interference(), problem.partners());
    let indices: FxHashMap<Temp, usize> = problem.values.iter().copied().zip(0..).collect();
    let describe = |&value: &Temp| {
        let life = &problem.lives[value];
        let registers = Vec::from_iter(problem.allowed(value).map(Temp::name));
        let hints = partners[value]
            .iter()
            .filter(|it| it.is_real())
            .map(|it| it.name());
        let hints = Vec::from_iter(hints.filter(|it| registers.contains(it)));
        let mut neighbours = Vec::from_iter(graph.neighbours(value).map(|it| indices[&it]));
        neighbours.sort_unstable();
        let copies = Vec::from_iter(partners[value].iter().filter_map(|it| indices.get(it)));
        let name = problem.label(value, function);
        json!([
            name, life.start, life.end, life.cost, registers, hints, neighbours, copies
        ])
    };
    Reply::plain(Vec::from_iter(problem.values.iter().map(describe)))
}

/// The answer has pairs of an index and a register's name or nothing. Whether two values may share
/// that register is for the checker to say.
pub fn choices(
    problem: &Problem,
    answer: Argument,
    module: &Module,
    function: &Function,
) -> Result<Vec<Choice>, String> {
    let pairs = answer.list(module).unwrap_or_default().into_iter();
    let mut is_answered = vec![false; problem.values.len()];
    let mut choices = Vec::new();
    for pair in pairs.filter_map(|it| it.list(module).ok()) {
        let [index, home] = &pair[..] else {
            continue;
        };
        let index = (index.index(is_answered.len(), module).ok())
            .filter(|&it| !std::mem::replace(&mut is_answered[it], true))
            .ok_or("the keys that `allocate` returns must be the values that it was given")?;
        let value = problem.values[index];
        let named = |name: &str| problem.palette(value).iter().find(|it| it.name() == name);
        choices.push(match home {
            Argument::None => Choice::Spill {
                value,
                room_for: None,
            },
            Argument::Text(name) if let Some(&register) = named(name) => Choice::Assign {
                value,
                register,
                like: None,
            },
            other => {
                let given = match other {
                    Argument::Text(name) => format!("'{name}'"),
                    _ => "something that is no string".to_owned(),
                };
                let allowed = problem.allowed(value).map(Temp::name);
                return Err(format!(
                    "{} has been given {given}, and can have only {}",
                    problem.label(value, function),
                    Vec::from_iter(allowed.chain(["None".to_owned()])).join(", "),
                ));
            }
        });
    }
    match is_answered.iter().position(|&it| !it) {
        Some(index) => Err(format!(
            "{} has no home; give it a register, or None to spill it",
            problem.label(problem.values[index], function)
        )),
        None => Ok(choices),
    }
}
