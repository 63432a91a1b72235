//! Automatic pool allocation, after Lattner and Adve (PLDI 2005): gives each disjoint structure on
//! the heap an allocator of its own, so that its objects lie side by side.
//!
//! ```text
//! cons(v, next):                     cons.pooled(v, next, pool):
//!   n = malloc(16)                     n = poolalloc(pool, 16)
//! main:                       =>     main:
//!                                      poolinit(&A); poolinit(&B)
//!   a = cons(1, a)                     a = cons.pooled(1, a, &A)
//!   b = cons(2, b)                     b = cons.pooled(2, b, &B)
//!                                      pooldestroy(&A); pooldestroy(&B)
//! ```
//!
//! A structure is a heap node of DSA's bottom-up graphs. Its pool lives in the first function that
//! it does not escape, or in a global. One step is one pool, with all the clones that it needs. A
//! null pool means `malloc`, so a clone serves the structures that have no pool too, and each step
//! stands whichever others are refused.
//!
//! | Part | Job |
//! | --- | --- |
//! | [`calls`] | Which calls can carry pools, and which functions must share a signature |
//! | [`flow`], [`order`] | Which function needs which node's pool, and whether it allocates later |
//! | [`plan`], [`obstacles`], [`layout`], [`names`] | The pools: what forbids one, its kind, alignment and name |
//! | [`scope`] | Where in its function a pool is set up and destroyed |
//! | [`rewrite`], [`clones`], [`addresses`] | The edits of one pool's step |
//! | [`thunks`] | Wraps an allocator that is called through a pointer |
//! | [`blame`], [`missed`] | The steps for what stays on `malloc` |
//! | [`frees`] | Drops the frees that nothing profits from |
//! | [`runtime`] | The allocator, which is copied into the module |
//!
//! Needs nothing, but finds more constant sizes after `mem2reg`. May split edges.

mod addresses;
mod blame;
mod calls;
mod clones;
mod flow;
mod frees;
mod layout;
mod missed;
mod names;
mod obstacles;
mod order;
mod plan;
mod rewrite;
mod routine;
mod rules;
mod runtime;
mod scope;
mod thunks;

pub use self::plan::descriptors;
pub use self::runtime::{pool_functions, runtime_name};

use self::plan::{Kind, Lifetime, Plan, Structure};
use self::rewrite::Rewriter;
use crate::analysis::dsa::Dsa;
use crate::analysis::library;
use crate::ir::*;
use crate::passes::{Builtin, rare_pass};
use crate::trace::{Context, Fact, Outcome, facts};

pub const NAME: &str = "poolalloc";

const SUMMARY: &str =
    "Gives each disjoint heap structure a pool of its own, so that its objects lie together";

pub const PASSES: &[Builtin] = &[rare_pass!(
    Builtin::module(NAME, run, SUMMARY).with_parameters(&["all"])
)];

fn run(cx: &mut Context) -> Result<(), Complaint> {
    if !is_suitable(cx) {
        return Ok(());
    }
    let plan = make_plan(cx);
    let mut rewriter = Rewriter::new(&plan);
    for structure in &plan.structures {
        cx.focus_on(rewriter.current(structure.home));
        match structure.obstacle {
            Some(obstacle) => missed::structure(cx, &rewriter, structure, obstacle),
            None => try_pool(cx, &mut rewriter, structure),
        }
    }
    missed::sites(cx, &plan, &rewriter);
    frees::drop_needless(cx, &plan, &rewriter);
    Ok(())
}

/// For the module as it is, or with its allocators wrapped if that allows more pools.
fn make_plan(cx: &mut Context) -> Plan {
    let dsa = Dsa::for_pools(cx.module());
    let mut plan = Plan::new(cx.module(), &dsa);
    let functions = thunks::wanted(cx.module());
    if functions.is_empty() || !dsa.is_whole_program() {
        return plan;
    }
    let wants_all = cx.parameter() == "all";
    let pools = |plan: &Plan| {
        (plan.structures.iter())
            .filter(|it| it.obstacle.is_none() && (wants_all || it.doubt.is_none()))
            .count()
    };
    let facts = Vec::from_iter(functions.iter().map(|&it| Fact::from(it)));
    cx.trial(&rules::WRAP, &facts, |step, is_forced| {
        step.save();
        thunks::wrap(step, &functions);
        let wrapped = Plan::new(step.module(), &Dsa::for_pools(step.module()));
        let pays = pools(&wrapped) > pools(&plan);
        if !pays && !is_forced {
            step.rollback().expect("it has just been saved");
            return (Outcome::Reverted, false);
        }
        step.accept().expect("it has just been saved");
        plan = wrapped;
        (Outcome::Kept, !pays)
    });
    plan
}

fn is_suitable(cx: &mut Context) -> bool {
    let module = cx.module();
    let allocates =
        |global| library::named(module.name_text(global)).is_some_and(|it| it.may_allocate());
    let replaced = runtime::imports().find(|name| library::is_replaced(module, name));
    let in_runtime = module
        .globals()
        .find(|&global| runtime_name(module, global).is_some());
    if !module.globals().any(allocates) {
        return false;
    } else if let Some(own) = replaced.and_then(|name| module.find(name)) {
        cx.missed(&rules::OWN_ALLOCATOR, facts![own]);
    } else if let Some(found) = in_runtime {
        cx.missed(&rules::ALREADY_POOLED, facts![found]);
    } else if module.pool().store_size(Type::PTR) != 8 {
        cx.missed(&rules::NARROW_POINTERS, facts![]);
    } else {
        return true;
    }
    false
}

fn try_pool(cx: &mut Context, rewriter: &mut Rewriter, structure: &Structure) {
    let lifetime = match structure.lifetime {
        Lifetime::Call => "No pointer to it outlives the call, so its pool lives in",
        Lifetime::Global => "A global reaches it, so its pool is a global too, set up in",
        Lifetime::Uncloned => {
            "It crosses a call whose graph or targets are too many for DSA to clone, so its pool is a global, set up in"
        }
        Lifetime::Blurred => {
            "A pointer to it may be rebuilt from numbers anywhere, as through a union, so its pool is a global, set up in"
        }
    };
    let kind = match structure.kind {
        Kind::Bump => "nothing is allocated after a free, so allocating only bumps a pointer",
        Kind::OneSize => "its objects have one size, so a freed one is the next to be used",
        Kind::AnySize if structure.is_untimely => {
            "not all calls that lead to it are followed, so it takes any size and keeps every free"
        }
        Kind::AnySize => "its objects differ in size, so each size has its own free list",
    };
    let facts: [Fact; 4] = [
        structure.name.into(),
        lifetime.into(),
        structure.home.into(),
        kind.into(),
    ];
    let doubt = structure.doubt.filter(|_| cx.parameter() != "all");
    let (rule, pays) = (doubt.unwrap_or(&rules::POOL), doubt.is_none());
    cx.trial(rule, &facts, |step, is_forced| {
        if !pays && !is_forced {
            return (Outcome::Reverted, false);
        }
        rewriter.make_pool(step, structure);
        (Outcome::Kept, !pays)
    });
}
