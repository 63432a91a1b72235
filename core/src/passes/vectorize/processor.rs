//! Which vectors a function may use, and telling LLVM of those that it does use.

use crate::ir::AttrValue;
use crate::target::{Target, convention};
use crate::trace::{Context, Rule, Step, facts};

pub static OTHER_PROCESSOR: Rule = Rule {
    name: "other-processor",
    facts: "function triple",
    title: "make no vectors in {function}",
    why: "The cost models are for x86-64, and this module is for {triple}.",
};

static FORBIDDEN: Rule = Rule {
    name: "forbidden",
    facts: "function attribute",
    title: "make no vectors in {function}",
    why: "{function} is marked {attribute}, so it may not use the vector registers.",
};

static ADD_FEATURE: Rule = Rule {
    name: "add-feature",
    facts: "function feature",
    title: "mark {function} as using {feature}",
    why: "Without {feature} among its target features, LLVM would split the vectors of {function} again.",
};

/// The target to vectorize the function in focus for. If there is none, a missed step says why.
pub fn target_for(cx: &mut Context) -> Option<Target> {
    let (module, function) = (cx.module(), cx.global());
    if let Some(triple) = module.preamble().triple.filter(|_| !module.is_for_x86_64()) {
        cx.missed(&OTHER_PROCESSOR, facts![function, triple]);
        return None;
    }
    if let Some(attribute) = convention::forbids_vectors(module, function) {
        cx.missed(&FORBIDDEN, facts![function, attribute]);
        return None;
    }
    Some(match convention::must_stay_without_avx(module, function) {
        true => Target::Sse2,
        false => cx.environment().target,
    })
}

pub fn add_feature(step: &mut Step, target: Target) {
    let (pool, function, feature) = (step.pool().clone(), step.global(), target.feature());
    let attrs = step.module().function_attrs(function);
    let listed = convention::features(step.module(), function);
    // A later feature overrides an earlier one, and "-avx" also takes away what builds on it.
    let mut features: Vec<&str> = listed
        .split(',')
        .filter(|feature| !feature.is_empty())
        .collect();
    let is_disabled_later = |place: usize| {
        features[place..]
            .iter()
            .any(|later| later.starts_with("-sse") || *later == "-avx")
    };
    if features
        .iter()
        .rposition(|listed| *listed == feature)
        .is_none_or(is_disabled_later)
    {
        features.push(&feature);
        let attrs = pool.with_attr(
            attrs,
            convention::FEATURES,
            AttrValue::Quoted(pool.symbol(&features.join(","))),
        );
        step.sub_step(
            &ADD_FEATURE,
            facts![function, pool.symbol(&feature)],
            |step| step.set_function_attrs(function, attrs),
        );
    }
}
