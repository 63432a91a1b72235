//! The allocators side by side: how often their spills, reloads and copies run.

use std::rc::Rc;

use super::{Table, TableRow, Workings};
use crate::analysis::Analyses;
use crate::analysis::frequency::Frequencies;
use crate::ir::{Complaint, Global, Module};
use crate::machine::textbook::Problem;
use crate::machine::{RegisterLimit, Traffic, Unwatched, allocate, needs_code, select};
use crate::passes::machine::regalloc::ALLOCATORS;
use crate::playground::graphs::chosen_function;
use crate::playground::machine::register_limit;
use crate::playground::{Diagnostic, Snapshot};

/// A module of more instructions would take seconds.
const LARGEST_MODULE: u32 = 10_000;

/// Allocates one function on the side, and the whole module too unless that is large.
pub fn compare_allocators(
    snapshot: Snapshot,
    function: Option<&str>,
) -> Result<Workings, Diagnostic> {
    if let Some(complaint) = snapshot.history.validity().0.first() {
        return Err(snapshot.error(complaint));
    }
    let (module, limit) = (snapshot.module(), register_limit(snapshot)?);
    let (chosen, all) = (chosen_function(module, function)?, with_code(module));
    let mut scopes = vec![(module.spell(chosen), vec![chosen])];
    if all.len() > 1 && module.size() <= LARGEST_MODULE {
        scopes.push(("All functions".to_owned(), all));
    }
    let tables = scopes
        .iter()
        .map(|(title, functions)| table(snapshot, title, functions, limit));
    let tables: Result<Vec<Table>, Complaint> = tables.collect();
    let lacks_profile = calls(module, chosen).is_none();
    let note = match lacks_profile {
        true => "Each is weighted by an estimate of how often it runs in one call.",
        false => "Each is weighted by how often the profile says that it runs.",
    };
    Ok(Workings {
        title: format!("The allocators, with K = {}", limit.count()),
        note: format!("{note} The bar is spills and reloads together."),
        tables: tables.map_err(|complaint| snapshot.error(&complaint))?,
        lacks_profile,
        ..Workings::default()
    })
}

fn with_code(module: &Module) -> Vec<Global> {
    module
        .globals()
        .filter(|&it| needs_code(module, it))
        .collect()
}

/// How often the profile says that it was called.
fn calls(module: &Module, function: Global) -> Option<f64> {
    let frequencies = Analyses::default().of_function::<Frequencies>(module, function);
    Some(frequencies.count(module.function(function).entry()?)? as f64)
}

/// Of the whole module. `None` if some function has no registers yet.
pub fn traffic_at_cursor(snapshot: Snapshot) -> Option<Traffic> {
    traffic_of(snapshot, &with_code(snapshot.module()))
}

fn traffic_of(snapshot: Snapshot, functions: &[Global]) -> Option<Traffic> {
    let mut traffic = Traffic::default();
    for &function in functions {
        let allocated = snapshot.state().machine.stages(function).allocated?;
        traffic.add(
            &allocated,
            calls(snapshot.module(), function).unwrap_or(1.0),
        );
    }
    Some(traffic)
}

fn table(
    snapshot: Snapshot,
    title: &str,
    functions: &[Global],
    limit: RegisterLimit,
) -> Result<Table, Complaint> {
    let module = snapshot.module();
    let names = ALLOCATORS.iter().map(|it| it.0).chain(["regalloc2"]);
    let mut rows = Vec::from_iter(names.map(|name| (name, Traffic::default())));
    for &function in functions {
        let selected = match snapshot.state().machine.stages(function).selected {
            Some(selected) => selected,
            None => Rc::new(select(module, function, snapshot.plan().target)?),
        };
        let problem = Problem::new(selected.clone(), limit);
        let textbook = ALLOCATORS.map(|(.., run)| problem.rewrite(run(&problem, &mut Unwatched)));
        let (all, calls) = (
            textbook.into_iter().chain([allocate(selected, limit)?]),
            calls(module, function),
        );
        for (allocated, (_, traffic)) in all.zip(&mut rows) {
            traffic.add(&allocated.checked(module, function)?, calls.unwrap_or(1.0));
        }
    }
    let count = rows.len();
    rows.extend(traffic_of(snapshot, functions).map(|it| ("this branch", it)));
    let most = rows.iter().map(|it| it.1.to_memory()).fold(1.0, f64::max);
    let row = |(index, &(name, traffic)): (usize, &(&str, Traffic))| {
        let figures =
            [traffic.spills, traffic.reloads, traffic.copies].map(|it| format!("{it:.0}"));
        TableRow {
            bar: Some([0, (100.0 * traffic.to_memory() / most) as u8]),
            ..TableRow::new([&[name.to_owned()], &figures[..]].concat(), index == count)
        }
    };
    let columns = ["Allocator", "Spills", "Reloads", "Moves", ""];
    Ok(Table::new(
        title,
        &columns,
        rows.iter().enumerate().map(row),
    ))
}
