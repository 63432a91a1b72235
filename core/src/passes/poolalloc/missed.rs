//! The steps for what stays on `malloc`: one for each structure, at its cause, and one for each call
//! that allocates from no pool at all.

use indexmap::IndexMap;
use rustc_hash::{FxBuildHasher, FxHashSet};

use super::blame::Obstacle;
use super::plan::{Plan, Structure};
use super::rewrite::Rewriter;
use super::rules;
use crate::ir::*;
use crate::trace::{Context, Fact, facts};

pub fn structure(cx: &mut Context, rewriter: &Rewriter, structure: &Structure, obstacle: Obstacle) {
    let (global, inst) = obstacle.place;
    let (place, within): (Fact, String) = match inst {
        Some(inst) => {
            cx.focus_on(rewriter.current(global));
            (
                rewriter.current_site(global, inst).into(),
                format!(" in {}", cx.module().spell(global)),
            )
        }
        None => (global.into(), String::new()),
    };
    let within = cx.pool().symbol(&within);
    cx.missed(
        obstacle.rule,
        facts![structure.name, obstacle.culprit, place, within],
    );
}

pub fn sites(cx: &mut Context, plan: &Plan, rewriter: &Rewriter) {
    let needs = &plan.flow.needs;
    let sites_of = |need: usize| {
        needs[need]
            .allocations()
            .map(move |it| (needs[need].function, it))
    };
    let pooled: FxHashSet<_> = (0..needs.len())
        .filter(|&it| rewriter.is_pooled[it])
        .flat_map(sites_of)
        .collect();
    let (mut left, mut seen) = (
        IndexMap::<_, Symbol, FxBuildHasher>::default(),
        vec![false; needs.len()],
    );
    for structure in &plan.structures {
        let new = plan.flow.reach(structure.roots.iter().copied(), |need| {
            plan.flow
                .outgoing(need)
                .map(|link| link.callee)
                .filter(|&it| !seen[it])
        });
        for need in new {
            seen[need] = true;
            for site in sites_of(need).filter(|it| !pooled.contains(it)) {
                left.entry(site).or_insert(structure.name);
            }
        }
    }
    cx.count("allocation sites", (pooled.len() + left.len()) as u64);
    cx.count("allocation sites in pools", pooled.len() as u64);
    for ((function, call), structure) in left {
        cx.focus_on(rewriter.current(function));
        cx.missed(&rules::SITE, facts![call, structure]);
    }
}
