//! A script's edits to blocks, to the edges between them, and to the module.

use std::rc::Rc;

use rustc_hash::FxHashMap;

use super::edits::{Edit, bare_rules, name_from};
use super::questions::users_of_constant;
use super::turn::Turn;
use super::wire::{Argument, Error, Reply, Request, Thing, unreadable};
use crate::ir::*;
use crate::text;
use crate::trace::profiles::{FunctionProfile, Profiles};
use crate::trace::{Rule, Step, facts};
use crate::transform::edges;

bare_rules! {
    DEFINE: "define", "name", "add {name}";
    LOAD: "load", "", "load a profile";
    ADD_BLOCK: "add-block", "function", "add a block to {function}";
    SPLIT: "split", "inst", "split the block at {inst}";
    SPLIT_EDGE: "split-edge", "source target", "split the edge from {source} to {target}";
    REDIRECT: "redirect", "source target", "lead {source} to {target}";
    PREHEADER: "preheader", "header", "give the loop at {header} a preheader";
    ERASE: "erase", "what", "erase {what}";
}

pub fn prepare(turn: &mut Turn, name: &str, mut request: Request) -> Result<Edit, Error> {
    let (subject, first, second) = (request.take(), request.take(), request.take());
    let module = turn.cx.module();
    match name {
        "define" => define(module, &subject.text(module)?),
        "set_counts" => set_counts(module, subject, first),
        "add_block" => {
            let global = subject.thing("a function with a body", module, |it| {
                it.function()
                    .filter(|&global| module.body(global).is_some())
            })?;
            let name = name_from(first, module)?;
            Ok(Edit::giving(
                global,
                &ADD_BLOCK,
                facts![global],
                move |step| Ok(Reply::local(global, step.add_block(name, None))),
            ))
        }
        "split_block" => split_block(module, &subject, first),
        "make_preheader" => make_preheader(turn, &subject),
        _ => {
            let (global, source) = subject.block(module)?;
            let function = Body::of(module, global);
            let (edge, old) = edge_of(function, source, &first)?;
            if name == "split_edge" {
                let name = function
                    .pool()
                    .derived_name(function.name(source), ".split");
                return Ok(Edit::giving(
                    global,
                    &SPLIT_EDGE,
                    facts![source, old],
                    move |step| Ok(Reply::local(global, step.split_edge(edge, name))),
                ));
            }
            let new = second.block_in(function)?;
            Ok(Edit::new(
                global,
                &REDIRECT,
                facts![source, new],
                move |step| {
                    let before = step.successors(source).collect();
                    step.set_use(edge, new);
                    forget_lost_edges(step, source, before);
                },
            ))
        }
    }
}

/// The edge that an index or a successor means, with its target.
fn edge_of(function: Body, source: Block, which: &Argument) -> Result<(Use, Block), Error> {
    let all = Vec::from_iter(
        function
            .outgoing_edges(source)
            .zip(function.successors(source)),
    );
    let (edge, target) = match which {
        Argument::Thing(_) => {
            let target = which.block_in(function)?;
            *all.iter().find(|it| it.1 == target).ok_or_else(|| {
                let [source, target] = [source, target].map(|it| function.spell(it));
                Error::Value(format!("there is no edge from {source} to {target}"))
            })?
        }
        _ => all[which.index(all.len(), function.module)?],
    };
    Thing::of(function.global(), target).require_existing(function.module)?;
    let fixed = "this edge is taken by address or by an exception, and cannot be led elsewhere";
    (edges::can_redirect(&function, edge).then_some((edge, target)))
        .ok_or_else(|| Error::Value(fixed.to_owned()))
}

/// Tells the phis of the blocks that `source` led to `before` of each edge that is gone.
pub fn forget_lost_edges(step: &mut Step, source: Block, mut before: Vec<Block>) {
    for target in step.successors(source) {
        if let Some(kept) = before.iter().position(|&it| it == target) {
            before.remove(kept);
        }
    }
    for lost in before {
        step.remove_phi_inputs(lost, source);
    }
}

fn split_block(module: &Module, at: &Argument, name: Argument) -> Result<Edit, Error> {
    let (global, inst) = at.inst(module)?;
    let function = module.function(global);
    if function.op(inst) == Op::Phi || function.op(inst).is_pad() {
        return Err(at.is_not("an instruction that can leave its block's start", module));
    }
    let name = match name_from(name, module)? {
        Name::NONE => {
            (module.pool()).derived_name(function.name(function.block_of(inst)), ".split")
        }
        given => given,
    };
    Ok(Edit::giving(global, &SPLIT, facts![inst], move |step| {
        Ok(Reply::local(global, step.split_block(inst, name)))
    }))
}

fn make_preheader(turn: &mut Turn, subject: &Argument) -> Result<Edit, Error> {
    let (global, nest, index) = turn.find_loop(subject)?;
    let (current, module) = (&nest.all()[index], turn.cx.module());
    let function = module.function(global);
    let (header, entries) = (current.header, current.entries(function));
    let existing = current.preheader(function);
    if existing.is_some() || !edges::can_funnel(function, &entries, header) {
        return Ok(Edit::needless(Reply::maybe(global, existing)));
    }
    let has_input =
        |phi| (function.predecessors(header)).all(|it| function.incoming_from(phi, it).is_some());
    if !function.phis(header).all(has_input) {
        let message = format!("a phi of {} lacks an input", function.spell(header));
        return Err(Error::Runtime(message));
    }
    let name = module
        .pool()
        .derived_name(function.name(header), ".preheader");
    Ok(Edit::giving(
        global,
        &PREHEADER,
        facts![header],
        move |step| {
            Ok(Reply::local(
                global,
                edges::funnel(step, &entries, header, name, Some(header)),
            ))
        },
    ))
}

/// A block or a function.
pub fn erase(module: &Module, subject: &Argument) -> Result<Edit, Error> {
    if let Argument::Thing(thing @ Thing::Function(global)) = *subject {
        thing.require_existing(module)?;
        let mut users = users_of_constant(module, module.address(global)).into_iter();
        if let Some(user) = users.find_map(|it| it.function().filter(|&owner| owner != global)) {
            let [erased, user] = [global, user].map(|it| module.spell(it));
            return Err(Error::Value(format!("{erased} is still used in {user}")));
        }
        return Ok(Edit::new(None, &ERASE, facts![global], move |step| {
            step.erase_global(global)
        }));
    }
    let (global, block) = subject.block(module)?;
    if edges::is_pinned(module.function(global), block) {
        let wanted = "a block that is not the entry, and whose address is not taken";
        return Err(subject.is_not(wanted, module));
    }
    Ok(Edit::new(global, &ERASE, facts![block], move |step| {
        step.erase_block(block)
    }))
}

/// The text is a module of its own, which is linked into this one.
fn define(module: &Module, text: &str) -> Result<Edit, Error> {
    let layout = module
        .preamble()
        .data_layout
        .map(|it| module.pool().text(it));
    let layout = layout.map(|it| format!("target datalayout = \"{it}\"\n"));
    let refusal = |complaints: Vec<Complaint>| unreadable("the text to define", &complaints[0]);
    let (added, _) =
        text::read_all(&[(&(layout.unwrap_or_default() + text), 0)]).map_err(refusal)?;
    let complaints = verify::module(&added);
    if !complaints.is_empty() {
        return Err(refusal(complaints));
    }
    let roots = Vec::from_iter(added.globals());
    let &last =
        (roots.last()).ok_or_else(|| Error::Value("the text defines nothing".to_owned()))?;
    let name = module.pool().symbol(&added.spell(last));
    Ok(Edit::giving(None, &DEFINE, facts![name], move |step| {
        let mut donor = Donor::new(added).without_spans();
        (step.import(&mut donor, &roots)).map_err(|it| Error::Value(it[0].message.clone()))?;
        let global = donor
            .counterpart(last)
            .map(|it| Thing::of_global(step.module(), it));
        Ok(global.map_or_else(Reply::none, Reply::Thing))
    }))
}

fn set_counts(module: &Module, blocks: Argument, edges: Argument) -> Result<Edit, Error> {
    let mut functions = FxHashMap::<Global, FunctionProfile>::default();
    let (blocks, edges) = (blocks.list(module)?, edges.list(module)?);
    let has_edges = !edges.is_empty();
    for pair in blocks.into_iter().chain(edges) {
        let [block, counts] = <[Argument; 2]>::try_from(pair.list(module)?).unwrap_or_default();
        let (global, block) = block.block(module)?;
        let function = module.function(global);
        let profile =
            (functions.entry(global)).or_insert_with(|| FunctionProfile::new(function, 0));
        if let Argument::List(counts) = counts {
            let (given, needed) = (counts.len(), function.successors(block).count());
            if given != needed {
                let name = function.spell(block);
                return Err(Error::Value(format!(
                    "{name} has {needed} edges, and not {given}"
                )));
            }
            let counts = counts.iter().map(|count| count.count(module));
            profile.set_edge_counts(block, &counts.collect::<Result<Vec<_>, _>>()?);
        } else {
            let count = counts.count(module)?;
            profile.set_block_count(block, count);
            if function.entry() == Some(block) {
                profile.calls = count;
            }
        }
    }
    let profile = Rc::new(functions.into_iter().collect());
    Ok(Edit::new(None, &LOAD, &[], move |step| {
        let edges = has_edges.then(|| Rc::clone(&profile));
        step.set_profiles(Profiles {
            blocks: Some(profile),
            edges,
        });
    }))
}
