//! How precise the alias analyses are on a module.

use indexmap::IndexMap;

use super::listings::{print, print_lines};
use crate::analysis::alias_table::{ANALYSES, AliasTable, describe};
use crate::analysis::dsa::{Cell, Dsa, Event};
use crate::ir::*;
use crate::text::view;
use crate::trace::Context;

const MOST_NODES: usize = 12;

pub fn alias_table(cx: &mut Context) {
    let table = AliasTable::new(cx.module(), cx.global(), cx.analyses());
    let line = |cells: [String; 5], label: &str| {
        let cells = cells
            .iter()
            .zip(ANALYSES)
            .map(|(cell, heading)| format!("{cell:>width$}", width = heading.len()));
        format!("  {}  {label}", Vec::from_iter(cells).join(" "))
            .trim_end()
            .to_owned()
    };
    let mut lines = vec![line(ANALYSES.map(String::from), "")];
    for query in &table.queries {
        let answers = query
            .may_alias
            .map(|may| if may { "may" } else { "no" }.to_owned());
        lines.push(line(
            answers,
            &query.accesses.map(|it| describe(cx.body(), it)).join(", "),
        ));
    }
    lines.push(line(
        table.totals().map(|it| it.to_string()),
        &format!("times no, of {}", table.queries.len()),
    ));
    lines.extend(
        (table.left_out > 0).then(|| format!("  {} more accesses are left out", table.left_out)),
    );
    print_lines(cx, "the alias queries", "Alias queries", &lines);
}

/// What DSA has lost, and where.
pub fn survey(cx: &mut Context) -> Result<(), Complaint> {
    let module = cx.module();
    let dsa = cx.analyses().of_module::<Dsa>(module);
    let graphs = dsa.top_down();
    let mut cells: Vec<Cell> = Vec::new();
    for (function, body) in module.functions() {
        let accesses = body.all_insts().filter_map(|it| LoadOrStore::of(body, it));
        cells.extend(accesses.filter_map(|access| graphs.cell_of(function, access.address)));
    }
    let whole = Vec::from_iter(cells.iter().filter(|&&it| !graphs.heap.is_collapsed(it)));
    let exact = whole.iter().filter(|it| !graphs.flags(it.node).is_vague());
    let mut text = format!("Loads and stores: {}\n", cells.len());
    text += &format!("  in a node that is not collapsed: {}\n", whole.len());
    text += &format!(
        "  in a node that is not collapsed, blurred or external: {}\n",
        exact.count()
    );

    // The clones of a node have the same causes, and so count as one.
    let mut counts = IndexMap::<_, usize>::new();
    for losses in cells.iter().map(|cell| graphs.heap.losses(cell.node)) {
        *counts.entry(losses).or_default() += 1;
    }
    counts.retain(|losses, _| !losses.is_empty());
    counts.sort_by(|_, one, _, other| other.cmp(one));
    for (losses, count) in counts.iter().take(MOST_NODES) {
        text += &format!("Loads and stores in one such node: {count}\n");
        for &(words, event) in losses {
            text += &format!("  {words} {}\n", place(module, event));
        }
    }
    print(cx, "the module", "the precision of DSA", &text);
    Ok(())
}

fn place(module: &Module, event: Event) -> String {
    match event.subject() {
        (global, None) => module.spell(global),
        (function, Some(inst)) => {
            let code = view::inst(module, module.function(function), inst);
            format!("`{}` in {}", code.trim(), module.spell(function))
        }
    }
}
