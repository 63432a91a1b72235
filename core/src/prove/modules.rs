//! Two versions of a whole module. One refines the other if each function does, and all else is as it was.

use rustc_hash::FxHashSet;

use super::{Budget, Proof, Question, Verdict, decide};
use crate::ir::*;

/// Who made a change, and so what they could know.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Outlook {
    /// One function at a time.
    Function,
    /// Any function of the module, but not the rest of the program.
    Module,
    /// The whole program, perhaps.
    Program,
}

/// A proof for each global that differs, in order.
pub fn of_changes(
    old: &Module,
    new: &Module,
    outlook: Outlook,
    work: Budget,
) -> Vec<(String, Proof)> {
    let [before, after] = [old, new].map(|it| FxHashSet::from_iter(it.globals()));
    let mut proofs = Vec::new();
    let setting = |it: &Preamble| (it.data_layout, it.triple, it.assembly.clone());
    if setting(old.preamble()) != setting(new.preamble()) {
        proofs.push((
            "the module".to_owned(),
            Proof::unknown("the target or the module's assembly has changed"),
        ));
    }
    let erased = Vec::from_iter(old.globals().filter(|it| !after.contains(it)));
    if !erased.is_empty() && !verify::module(new).is_empty() {
        return vec![("the module".to_owned(), invalid())];
    }
    for global in erased {
        proofs.push((old.spell(global), coming_or_going(old, global, "removed")));
    }
    for global in new.globals() {
        if !before.contains(&global) {
            proofs.push((new.spell(global), coming_or_going(new, global, "added")));
        } else if !has_same_header(old, new, global) {
            proofs.push((
                new.spell(global),
                Proof::unknown("the prover cannot reason about a change to a global's header"),
            ));
        }
    }
    let only_bodies_differ = proofs.iter().all(|it| it.1.verdict == Verdict::Proved);
    for body in new.bodies().filter(|it| before.contains(&it.global())) {
        let global = body.global();
        let is_same = |it: &&Function| {
            it.body_stamp() == body.body_stamp()
                && old.header(global).kind == new.header(global).kind
        };
        if let Some(earlier) = old.body(global).filter(|it| !is_same(it)) {
            let knows_callers = match outlook {
                Outlook::Function => false,
                Outlook::Module => new.header(global).linkage.is_local(),
                Outlook::Program => true,
            };
            let question = Question {
                old: Body::new(old, earlier),
                new: body,
                knows_callers: knows_callers || !only_bodies_differ,
                knows_module: outlook != Outlook::Function || !only_bodies_differ,
            };
            proofs.push((new.spell(global), of_function(question, work)));
        }
    }
    proofs
}

fn invalid() -> Proof {
    Proof::unknown("the IR is not valid")
}

pub fn of_function(question: Question, mut work: Budget) -> Proof {
    let is_valid = |it: &Body| verify::function(it.module, it.global()).is_empty();
    match [question.old, question.new].iter().all(is_valid) {
        true => decide(question, &mut work),
        false => invalid(),
    }
}

/// What uses a global is proved by itself. So it can come or go if nothing outside can tell.
fn coming_or_going(module: &Module, global: Global, verb: &str) -> Proof {
    use Linkage::*;
    let header = module.header(global);
    let is_optional = matches!(
        header.linkage,
        Private | Internal | LinkonceOdr | AvailableExternally
    );
    match module.is_declaration(global) || is_optional && header.clauses.is_empty() {
        true => Proof::proved_because(format!("a global is {verb}, and no other module can tell")),
        false => Proof::unknown(format!(
            "a global is {verb}, which another module might notice"
        )),
    }
}

/// But for the signature of a function with a body, which is part of the question about that.
fn has_same_header(old: &Module, new: &Module, global: Global) -> bool {
    let (before, after) = (old.header(global), new.header(global));
    let has_body = old.body(global).is_some();
    let as_before = || Header {
        name: if after.linkage.is_local() {
            before.name
        } else {
            after.name
        },
        kind: if has_body { &before.kind } else { &after.kind }.clone(),
        attachments: before.attachments,
        span: before.span,
        ..after.clone()
    };
    has_body == new.body(global).is_some()
        && (std::ptr::eq(before, after) || *before == as_before())
}

/// The worst of the proofs. If there are several, it says which global it is about.
pub fn in_one(proofs: Vec<(String, Proof)>) -> Proof {
    let is_alone = proofs.len() == 1;
    match proofs.into_iter().rev().max_by_key(|it| it.1.verdict) {
        None => Proof::proved_because("no code is changed"),
        Some((_, proof)) if is_alone => proof,
        Some((_, proof)) if proof.verdict == Verdict::Proved => Proof::proved(),
        Some((name, mut proof)) => {
            proof.reason = format!("for {name}, {}", proof.reason);
            proof
        }
    }
}
