//! Liveness: a variable or value is live where some path still reads it before writing it.
//!
//! A load reads a variable and a store writes it. A phi reads each input at the end of the
//! predecessor that it comes from, so the input is live out of that block and not into the phi's.
//!
//! While the function has variables, values that never leave their block are left out: they are the
//! compiler's temporaries, and would bury the program's own names.

use rustc_hash::FxHashMap;

use super::*;
use crate::ir::{Type, Value};

pub fn problem(function: &Function, variables: &Variables) -> Problem {
    let mut problem = Problem::new(Direction::Backward, Meet::Union);
    // A variable's index is its fact.
    problem
        .facts
        .extend(variables.iter().map(|&slot| function.spell(slot)));
    let mut facts = FxHashMap::default();
    for value in function
        .locals()
        .filter(|&it| is_tracked(function, variables, it))
    {
        facts.insert(value, problem.add_fact(function.spell(value)));
    }

    for inst in function.all_insts() {
        let effect = &mut problem.effects[inst];
        effect.kills = facts.get(&inst.into()).map(|&fact| [fact].into());
        match access(function, variables, inst) {
            Some((Access::Load, variable)) => effect.generates.push(variable),
            Some((Access::Store, variable)) => effect.kills = Some([variable].into()),
            None => {}
        }
        if function.op(inst) == Op::Phi {
            for (value, predecessor) in function.incoming(inst) {
                problem.on_edges[predecessor].extend(facts.get(&value));
            }
        } else {
            let read = function
                .operands(inst)
                .iter()
                .filter_map(|it| facts.get(it));
            effect.generates.extend(read.copied());
            effect.generates.sort_unstable();
            effect.generates.dedup();
        }
    }
    problem
}

fn is_tracked(function: &Function, variables: &Variables, value: Value) -> bool {
    let home = match value {
        Value::Inst(inst) if variables.contains(&inst) => return false,
        Value::Inst(inst) if function.type_of(inst) != Type::VOID => Some(function.block_of(inst)),
        Value::Arg(_) => function.entry(),
        _ => return false,
    };
    let is_elsewhere = |user| function.op(user) == Op::Phi || Some(function.block_of(user)) != home;
    variables.is_empty() || function.users(value).any(is_elsewhere)
}
