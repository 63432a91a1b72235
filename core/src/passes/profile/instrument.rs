//! The profilers: they add an array of counters, an increment at each place that is counted, and a
//! function that writes the counts out.
//!
//! ```text
//! body:                     body:
//!   work()                    work()
//!   br label %loop    =>      %count = load i64, ptr getelementptr (@__passwalk_edge_counters, 3)
//!                             %count.next = add i64 %count, 1
//!                             store i64 %count.next, ptr getelementptr (@__passwalk_edge_counters, 3)
//!                             br label %loop
//! ```
//!
//! The edge profiler needs a CFG with no critical edges. Both leave the CFG as it is, and each is
//! one step, since a profile with some of its counters missing would be wrong.

use super::critical::{critical_edges, ends, obstacle};
use super::places::{Kind, Place, profiled_functions, ways_in};
use super::spanning_tree::{self, Arc};
use super::writer::{self, Runtime};
use super::{BLOCKS_OUTPUT, EDGES_OUTPUT, SPANNING_TREE, format};
use crate::ir::*;
use crate::trace::{Context, Rule, Step, facts};

static BLOCKS: Rule = Rule {
    name: "count-blocks",
    facts: "blocks file",
    title: "count each block",
    why: "Each of the {blocks} blocks gets a counter, and the program writes them all to {file} when it exits.",
};

static EDGES: Rule = Rule {
    name: "count-edges",
    facts: "edges file counters",
    title: "count each edge",
    why: "Each of the {edges} edges and each function's entry gets a counter, {counters} in all, and the program writes them to {file} when it exits.",
};

static EDGES_OFF_TREE: Rule = Rule {
    name: "count-off-tree",
    facts: "edges file counters",
    title: "count the edges off a spanning tree",
    why: "What flows into a block flows out again, so {counters} counters give the counts of all {edges} edges; the program writes them to {file} when it exits.",
};

static ALREADY_COUNTED: Rule = Rule {
    name: "already-counted",
    facts: "counters",
    title: "leave {counters} as it is",
    why: "The module already has the counters {counters}, and a second set would write the same file.",
};

static TREE: Rule = Rule {
    name: "tree",
    facts: "function edges",
    title: "choose a spanning tree for {function}",
    why: "The tree takes the edges of {function} that should be busiest, since those on it need no counter; that leaves {edges} to count.",
};

static BLOCK: Rule = Rule {
    name: "block",
    facts: "block counter",
    title: "count {block}",
    why: "Counter {counter} goes at the top of {block}, so that it counts even if a call in the block never returns.",
};

static CALLS: Rule = Rule {
    name: "calls",
    facts: "function counter",
    title: "count the calls of {function}",
    why: "No edge leads to the first block of {function}, so counter {counter} there counts its calls.",
};

static AT_SOURCE: Rule = Rule {
    name: "edge-at-source",
    facts: "from to counter",
    title: "count {from} → {to}",
    why: "The edge to {to} is the only way out of {from}, so counter {counter} goes at the end of {from}.",
};

static AT_TARGET: Rule = Rule {
    name: "edge-at-target",
    facts: "from to counter",
    title: "count {from} → {to}",
    why: "{from} has other ways out, but this is the only way into {to}, so counter {counter} goes at the top of {to}, after any phis.",
};

static LEAVING: Rule = Rule {
    name: "leaving",
    facts: "block counter",
    title: "count the exits from {block}",
    why: "Leaving the function from {block} is an edge to the caller, and that is off the tree, so counter {counter} goes at the end of {block}.",
};

static WRITES_MEMORY: Rule = Rule {
    name: "writes-memory",
    facts: "function",
    title: "drop promises about memory in {function}",
    why: "Counting writes memory, so {function} and its calls can no longer promise not to; an optimizer would drop such a call, and its counts.",
};

/// The places of each function. Those that are on no tree get a counter.
type Layout = Vec<(Global, Vec<Arc>)>;

pub fn count_blocks(cx: &mut Context) -> Result<(), Complaint> {
    let blocks = |(global, function): (Global, &Function)| {
        (global, each_counted(function.blocks().map(Place::Block)))
    };
    let layout = profiled_functions(cx.module()).map(blocks).collect();
    let path = BLOCKS_OUTPUT.value(cx.environment()).to_owned();
    instrument(cx, &BLOCKS, Kind::Blocks, &layout, &path)
}

pub fn count_edges(cx: &mut Context) -> Result<(), Complaint> {
    refuse_critical_edges(cx.module())?;
    let uses_tree = cx.parameter().contains(SPANNING_TREE);
    let arcs = |(global, function): (Global, &Function)| match uses_tree {
        true => (
            global,
            spanning_tree::choose(cx.module(), global, cx.analyses()),
        ),
        false => (
            global,
            each_counted(ways_in(function).map(|(place, _)| place)),
        ),
    };
    let layout = profiled_functions(cx.module()).map(arcs).collect();
    let path = EDGES_OUTPUT.value(cx.environment()).to_owned();
    let rule = if uses_tree { &EDGES_OFF_TREE } else { &EDGES };
    instrument(cx, rule, Kind::Edges, &layout, &path)
}

fn each_counted(places: impl Iterator<Item = Place>) -> Vec<Arc> {
    let on_tree = false;
    places.map(|place| Arc { place, on_tree }).collect()
}

fn counted(arcs: &[Arc]) -> impl Iterator<Item = Place> {
    arcs.iter().filter(|arc| !arc.on_tree).map(|arc| arc.place)
}

fn instrument(
    cx: &mut Context,
    rule: &'static Rule,
    kind: Kind,
    layout: &Layout,
    path: &str,
) -> Result<(), Complaint> {
    if let Some(counters) = cx.module().find(&writer::counters_name(kind)) {
        cx.missed(&ALREADY_COUNTED, facts![counters]);
        return Ok(());
    }
    refuse_catchswitch(cx.module())?;
    writer::require_library(cx.module())?;
    let (statistic, covered) = kind.statistic(cx.module());
    let counters = layout.iter().flat_map(|(_, arcs)| counted(arcs)).count() as u64;
    let template = format::template(cx.module(), kind, layout);
    let shown_path = cx.pool().symbol(path);
    let done = cx.step(rule, facts![covered, shown_path, counters], |step| {
        let runtime = Runtime::add_counters(step, kind, counters);
        let mut next_counter = 0;
        for (global, arcs) in layout {
            step.focus_on(*global);
            instrument_function(step, &runtime, arcs, &mut next_counter);
        }
        step.set_focus(None);
        runtime.add_writer(step, path, &template);
    });
    if done.is_some() {
        cx.count(statistic, covered);
        cx.count("numCounters", counters);
    }
    Ok(())
}

fn instrument_function(step: &mut Step, runtime: &Runtime, arcs: &[Arc], next_counter: &mut u64) {
    if arcs.iter().any(|arc| arc.on_tree) {
        step.sub_step(&TREE, facts![step.global(), counted(arcs).count()], |_| {});
    }
    for place in counted(arcs) {
        add_counter(step, runtime, place, *next_counter);
        *next_counter += 1;
    }
    drop_memory_promises(step);
}

fn add_counter(step: &mut Step, runtime: &Runtime, place: Place, number: u64) {
    let (rule, mut facts, at) = match place {
        Place::Block(block) => (&BLOCK, facts![block].to_vec(), top_of(step, block)),
        Place::Leave(block) => (&LEAVING, facts![block].to_vec(), end_of(step, block)),
        Place::Entry => {
            let entry = step.entry().expect("a body has a block");
            (&CALLS, facts![step.global()].to_vec(), top_of(step, entry))
        }
        Place::Edge(source, slot) => {
            let target = step.successors(source).nth(slot);
            let target = target.expect("the slot is one of the block's");
            let facts = facts![source, target].to_vec();
            match step.successors(source).nth(1) {
                None => (&AT_SOURCE, facts, end_of(step, source)),
                Some(_) => (&AT_TARGET, facts, top_of(step, target)),
            }
        }
    };
    facts.push(number.into());
    step.sub_step(rule, &facts, |step| runtime.increment(step, number, at));
}

/// After the phis and any pad, and after the allocas that open a function.
fn top_of(function: &Function, block: Block) -> At {
    let stays_first = |&inst: &Inst| match function.op(inst) {
        Op::Alloca(..) => function.entry() == Some(block),
        op => op == Op::Phi || op.is_pad(),
    };
    let first = function.insts(block).find(|inst| !stays_first(inst));
    first.map_or(At::End(block), At::Before)
}

fn end_of(function: &Function, block: Block) -> At {
    function
        .terminator(block)
        .map_or(At::End(block), At::Before)
}

fn drop_memory_promises(step: &mut Step) {
    let (pool, global) = (step.pool().clone(), step.global());
    let promises = [MemoryUse::ATTRIBUTES, &["speculatable"]].concat();
    let without_promises = |attrs| pool.without_attrs(attrs, &promises);
    let mut calls = Vec::new();
    for inst in step.all_insts() {
        let Some(signature) = step.op(inst).signature() else {
            continue;
        };
        let old = pool.signature_data(signature);
        let function_attrs = without_promises(old.function_attrs);
        let is_outside = |callee| step.module().body(callee).is_none();
        if function_attrs != old.function_attrs && !step.callee(inst).is_some_and(is_outside) {
            let data = SignatureData {
                function_attrs,
                ..old.clone()
            };
            calls.push((inst, pool.signature(data)));
        }
    }
    let own = step.module().function_attrs(global);
    if calls.is_empty() && without_promises(own) == own {
        return;
    }
    step.sub_step(&WRITES_MEMORY, facts![global], |step| {
        step.set_function_attrs(global, without_promises(own));
        for (inst, signature) in calls {
            match step.op(inst) {
                Op::Call(_) => step.set_op(inst, Op::Call(signature)),
                Op::Invoke(_) => step.set_op(inst, Op::Invoke(signature)),
                _ => {}
            }
        }
    });
}

/// An edge that cannot be split is named first, since no pass would help with that one.
fn refuse_critical_edges(module: &Module) -> Result<(), Complaint> {
    let critical = profiled_functions(module).flat_map(|(global, function)| {
        critical_edges(function).map(move |edge| (global, function, edge))
    });
    let worst = critical.min_by_key(|&(_, function, edge)| obstacle(function, edge).is_none());
    let Some((global, function, edge)) = worst else {
        return Ok(());
    };
    let (source, target) = ends(function, edge);
    let advice = match obstacle(function, edge) {
        Some(obstacle) => {
            format!("it cannot be split, since {obstacle}, but bb-profiler can count the blocks")
        }
        None => "run break-crit-edges first".to_owned(),
    };
    let message = format!(
        "the edge from {} to {} in {} is critical, so its counter has no place; {advice}",
        function.spell(source),
        function.spell(target),
        module.spell(global),
    );
    let span = function.inst(function.user(edge)).origin.span;
    Err(Complaint::new(span, message))
}

fn refuse_catchswitch(module: &Module) -> Result<(), Complaint> {
    for (global, function) in profiled_functions(module) {
        let is_catchswitch = |&inst: &Inst| matches!(function.op(inst), Op::CatchSwitch { .. });
        if let Some(inst) = function.all_insts().find(is_catchswitch) {
            let message = format!(
                "{} cannot be profiled: the block of a catchswitch can hold no counter, and cannot be split",
                module.spell(global)
            );
            return Err(Complaint::new(function.inst(inst).origin.span, message));
        }
    }
    Ok(())
}
