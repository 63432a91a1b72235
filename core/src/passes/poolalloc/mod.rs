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
//! | [`plan`], [`layout`], [`names`] | The pools: what forbids one, its kind, alignment and name |
//! | [`rewrite`], [`clones`], [`addresses`] | The edits of one pool's step |
//! | [`frees`] | Drops the frees that nothing profits from |
//! | [`runtime`] | The allocator, which is copied into the module |
//!
//! Needs nothing, but finds more constant sizes after `mem2reg`. Leaves the CFG as it is.

mod addresses;
mod calls;
mod clones;
mod flow;
mod frees;
mod layout;
mod names;
mod order;
mod plan;
mod rewrite;
mod rules;
mod runtime;

pub use self::runtime::{pool_functions, runtime_name};

use self::plan::{Kind, Plan, Structure};
use self::rewrite::Rewriter;
use crate::analysis::dsa::Dsa;
use crate::ir::*;
use crate::passes::Pass;
use crate::trace::{Context, Fact, Outcome, facts};

pub const NAME: &str = "poolalloc";

pub const PASSES: &[Pass] = &[Pass::module(
    NAME,
    run,
    "Gives each disjoint heap structure a pool of its own, so that its objects lie together",
)
.with_parameters(&["all"])];

const C_ALLOCATOR: [&str; 4] = ["malloc", "calloc", "realloc", "free"];

fn run(cx: &mut Context) -> Result<(), Complaint> {
    if !is_suitable(cx) {
        return Ok(());
    }
    let dsa = cx.analyses().of_module::<Dsa>(cx.module());
    let plan = Plan::new(cx.module(), &dsa);
    let mut rewriter = Rewriter::new(&plan);
    for structure in &plan.structures {
        cx.focus_on(rewriter.current(structure.home));
        match structure.obstacle {
            Some((rule, culprit)) => cx.missed(rule, facts![structure.name, culprit]),
            None => try_pool(cx, &mut rewriter, structure),
        }
    }
    frees::drop_needless(cx, &plan, &rewriter);
    Ok(())
}

fn is_suitable(cx: &mut Context) -> bool {
    let module = cx.module();
    let allocator: Vec<Global> = C_ALLOCATOR
        .iter()
        .filter_map(|name| module.find(name))
        .collect();
    let is_defined = |&&global: &&Global| {
        module.body(global).is_some() || module.header(global).signature().is_none()
    };
    let in_runtime = module
        .globals()
        .find(|&global| runtime_name(module, global).is_some());
    if allocator.is_empty() {
        return false;
    } else if let Some(&own) = allocator.iter().find(is_defined) {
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
    let lifetime = match structure.is_global {
        true => "A global reaches it, so its pool is a global too, set up in",
        false => "No pointer to it outlives the call, so its pool lives in",
    };
    let kind = match structure.kind {
        Kind::Bump => "nothing is allocated after a free, so allocating only bumps a pointer",
        Kind::OneSize => "its objects have one size, so a freed one is the next to be used",
        Kind::AnySize => "its objects differ in size, so each size has its own free list",
    };
    let facts: [Fact; 4] = [
        structure.name.into(),
        lifetime.into(),
        structure.home.into(),
        kind.into(),
    ];
    let pays = structure.has_many_objects || cx.parameter() == "all";
    let rule = if pays { &rules::POOL } else { &rules::SINGLE };
    cx.trial(rule, &facts, |step, is_forced| {
        if !pays && !is_forced {
            return (Outcome::Reverted, false);
        }
        rewriter.make_pool(step, structure);
        (Outcome::Kept, !pays)
    });
}
