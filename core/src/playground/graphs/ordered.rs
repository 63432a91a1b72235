//! The files that passes such as `dot-cfg` ask for.

use crate::graph::{self, BlockText, Diagram, GraphFormat};
use crate::history::{History, Run};
use crate::ir::{Global, Module};
use crate::passes::inspect::{Order, Picture};
use crate::playground::Bytes;
use crate::playground::analyses::{Subject, structure};
use crate::playground::graphs::Detail;

/// Each file with its name. Most runs ask for none.
pub fn files_of(history: &History, run: &Run) -> Vec<(String, Bytes)> {
    let Some(order) = run
        .log
        .details::<Order>(0)
        .filter(|_| crate::rare::require().is_ok())
    else {
        return Vec::new();
    };
    let cursor = history.recorder().copy_at(run.start);
    let module = &cursor.state().module;
    let file = |name: String, diagram: Diagram| {
        (
            name + ".dot",
            Bytes(diagram.draw().export(GraphFormat::Dot).into_bytes()),
        )
    };
    let of_function = |draw: fn(Subject) -> Diagram| {
        let detail = if order.is_detailed {
            Detail::Full
        } else {
            Detail::Names
        };
        let drawn = |(place, (global, _))| {
            let name = format!("{}.{}", order.prefix, file_name(module, global, place));
            file(
                name,
                draw(Subject {
                    module,
                    global,
                    detail,
                    stage: None,
                    visited: None,
                }),
            )
        };
        module.functions().enumerate().map(drawn).collect()
    };
    match order.picture {
        Picture::Cfg => of_function(control_flow),
        Picture::Dominators => of_function(structure::dominators),
        Picture::PostDominators => of_function(structure::post_dominators),
        Picture::Calls => vec![file(order.prefix.to_owned(), graph::call_graph(module))],
    }
}

fn control_flow(subject: Subject) -> Diagram {
    let function = subject.function();
    let describe = |block| {
        let shown = function.insts(block).filter(|_| subject.shows_code());
        BlockText {
            lines: shown.flat_map(|inst| subject.code(inst)).collect(),
            ..BlockText::default()
        }
    };
    graph::control_flow("CFG", &subject.name(), function, describe)
}

/// A function's name may hold anything, even a `/`. If it has to be altered, the function's place
/// in the module keeps the file apart from the others.
fn file_name(module: &Module, function: Global, place: usize) -> String {
    const LONGEST: usize = 200;
    let name = module.name_text(function);
    let is_plain = |letter: &char| letter.is_ascii_alphanumeric() || "_.$-".contains(*letter);
    let plain: String = name.chars().filter(is_plain).take(LONGEST).collect();
    if plain == name && !name.is_empty() {
        plain
    } else {
        format!("{plain}+{place}")
    }
}
