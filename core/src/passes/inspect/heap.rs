//! How precise Data Structure Analysis is on a module, and what it has lost where.

use indexmap::IndexMap;

use super::listings::print;
use crate::analysis::dsa::{Cell, Dsa, Event};
use crate::ir::*;
use crate::text::view;
use crate::trace::Context;

const MOST_NODES: usize = 12;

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
