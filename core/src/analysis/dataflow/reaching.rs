//! Reaching definitions: a definition reaches wherever some path leads from it without passing
//! another definition of the same variable.
//!
//! The definitions are the stores to variables: `%i#2` is the second store to `%i` in the listing.
//! A function with no variables is in SSA form. There each value has one definition, which nothing
//! kills, and that is why compilers in SSA form do without this analysis.

use super::*;
use crate::ir::Type;

pub fn problem(function: &Function, variables: &Variables) -> Problem {
    let mut problem = Problem::new(Direction::Forward, Meet::Union);
    let mut stores = vec![Vec::new(); variables.len()];
    for inst in function.all_insts() {
        if let Some((Access::Store, variable)) = access(function, variables, inst) {
            stores[variable].push(inst);
        } else if variables.is_empty() && function.type_of(inst) != Type::VOID {
            let fact = problem.add_fact(function.spell(inst));
            problem.effects[inst].generates.push(fact);
        }
    }
    for (&variable, stores) in variables.iter().zip(stores) {
        let name = |number| format!("{}#{number}", function.spell(variable));
        let facts = (1..=stores.len()).map(|number| problem.add_fact(name(number)));
        let facts: Rc<[Fact]> = facts.collect();
        for (store, &fact) in stores.into_iter().zip(facts.iter()) {
            problem.effects[store].generates.push(fact);
            problem.effects[store].kills = Some(facts.clone());
        }
    }
    problem
}
