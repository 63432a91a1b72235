//! Allocators behind a function pointer.
//!
//! ```text
//! hooks = { malloc, free }    =>    hooks = { malloc.wrapped, free.wrapped }
//! ```
//!
//! A call through a pointer can carry pools only if all its targets are cloned, and the library's
//! functions cannot be. So a function of the module takes the place of each, and only calls it.

use super::addresses;
use crate::analysis::call_graph::CallGraph;
use crate::analysis::library::{self, ALLOCATOR};
use crate::ir::*;
use crate::text;
use crate::trace::Step;

const SOURCE: &str = include_str!("thunks.ll");

/// The allocator's functions whose addresses are taken.
pub fn wanted(module: &Module) -> Vec<Global> {
    let graph = CallGraph::new(module);
    let declared = ALLOCATOR.iter().filter_map(|name| module.find(name));
    declared
        .filter(|&it| library::describe(module, it).is_some() && graph.is_address_taken(it))
        .collect()
}

pub fn wrap(step: &mut Step, functions: &[Global]) {
    let (module, _) = text::read_all(&[(SOURCE, 0)]).expect("it is valid IR");
    let mut donor = Donor::new(module).without_spans();
    let users = addresses::find_users(step.module());
    for &function in functions {
        let name = format!("{}.wrapped", step.module().name_text(function));
        let thunk = donor.module().find(&name).expect("each has one");
        step.import(&mut donor, &[thunk]).expect("it is private");
        let pair = (
            function,
            donor.counterpart(thunk).expect("it has been imported"),
        );
        addresses::replace(
            step,
            [pair].into_iter(),
            users[&function].iter().copied().collect(),
        );
    }
}
