//! Redundant-load elimination. If the loaded bytes are known on every path to a load, they are a
//! variable like any other: each provider defines it, and phis join the definitions.

use super::search::{Failure, Found, How, Provider, Search};
use crate::analysis::alias::{Aliases, Location};
use crate::transform::sweep;

use crate::ir::*;
use crate::passes::scalar::memory::bits::Emitter;

use crate::passes::scalar::memory::reuse;
use crate::trace::{Context, Fact, Rule, Step, facts};
use crate::transform::ssa_repair::{self, LastPhis, Variable};

static FROM_WRITE: Rule = Rule {
    name: "load-after-write",
    facts: "load write value",
    title: "forward a stored value to {load}",
    why: "{load} reads what was written by {write}, and nothing in between can change those bytes, so it is {value}.",
};

static FROM_LOAD: Rule = Rule {
    name: "load-after-load",
    facts: "load earlier",
    title: "reuse {earlier} for {load}",
    why: "{earlier} has already read the bytes that {load} reads, and nothing in between can change them.",
};

static FROM_NOTHING: Rule = Rule {
    name: "load-of-fresh-slot",
    facts: "load slot",
    title: "replace {load} with undef",
    why: "Nothing has written to these bytes of {slot} when {load} reads them.",
};

static FROM_EVERY_PATH: Rule = Rule {
    name: "load-known-on-every-path",
    facts: "load blocks",
    title: "replace {load} with a phi",
    why: "Every path to {load} has already stored or loaded its bytes, in {blocks..}, so a phi can choose among those values.",
};

static PLACE_PHI: Rule = Rule {
    name: "place-phi",
    facts: "block load",
    title: "place a phi in {block}",
    why: "Paths that know different values for {load} meet in {block}.",
};

static MAY_ALIAS: Rule = Rule {
    name: "may-alias",
    facts: "load clobber earlier advice",
    title: "{load} must load again",
    why: "The bytes that {load} reads were known from {earlier}, but {clobber} may change them. If it never does, {advice}keep the value in a local variable.",
};

static PARTLY_REDUNDANT: Rule = Rule {
    name: "partly-redundant",
    facts: "load block",
    title: "{load} must load again",
    why: "The bytes that {load} reads are known on the path through {block}, but not on every path.",
};

/// How far back from a clobber an explanation looks for what it spoiled.
const EXPLANATION_RANGE: usize = 32;

pub fn eliminate(cx: &mut Context, dominators: &Dominators, aliases: &Aliases, load: Inst) {
    let is_plain = !cx.flags(load).contains(Flags::VOLATILE);
    let Some(location) = Location::of(cx, load).filter(|_| is_plain) else {
        return;
    };
    let mut search = Search::new(cx.body(), aliases, load);
    match search.run(dominators, location) {
        Ok(Found::Here(provider)) => forward(cx, load, provider),
        Ok(Found::OnEveryPath {
            providers,
            never_run,
        }) => match providers[..] {
            [provider] => forward(cx, load, provider),
            _ => join(cx, dominators, load, providers, &never_run),
        },
        Err(failure) => {
            let provider = search.providers.first().map(|provider| provider.inst);
            explain(cx, aliases, load, &failure, provider);
        }
    }
}

/// With one provider for all paths, it dominates the load.
fn forward(cx: &mut Context, load: Inst, provider: Provider) {
    let rule = match provider.how {
        How::Stores(_) | How::Fills => &FROM_WRITE,
        How::Loads(_) => &FROM_LOAD,
        How::Allocates => &FROM_NOTHING,
    };
    cx.step(rule, facts![load, provider.inst], |step| {
        let value = materialize(step, load, provider, load);
        step.note(value);
        sweep::replace(step, load, value);
    });
}

/// The value of the load according to one provider. Any conversion goes before `before`.
fn materialize(step: &mut Step, load: Inst, provider: Provider, before: Inst) -> Value {
    let (ty, inst) = (step.type_of(load), provider.inst);
    let (whole, offset) = match provider.how {
        How::Allocates => return step.pool().undef(ty).into(),
        How::Fills => {
            let byte = Transfer::of(step, inst).from;
            return Emitter::new(step, before).splat(byte, ty);
        }
        How::Stores(offset) => (step.stored_value(inst), offset),
        How::Loads(offset) => {
            // A load that is promised to be well defined has no poison to pass on.
            if step.attachment(inst, "noundef").is_none() {
                reuse::keep_common_promises(step, inst, load);
            }
            (inst.into(), offset)
        }
    };
    Emitter::new(step, before).extract(whole, offset, ty)
}

fn join(
    cx: &mut Context,
    dominators: &Dominators,
    load: Inst,
    mut providers: Vec<Provider>,
    never_run: &[Block],
) {
    providers.sort_by_key(|provider| dominators.preorder_index(cx.block_of(provider.inst)));
    let blocks: Vec<Block> = providers
        .iter()
        .map(|provider| cx.block_of(provider.inst))
        .collect();
    let facts: Vec<Fact> = [load.into()]
        .into_iter()
        .chain(blocks.iter().map(|&b| b.into()))
        .collect();
    cx.step(&FROM_EVERY_PATH, &facts, |step| {
        let (ty, home) = (step.type_of(load), step.block_of(load));
        let name = step.pool().derived_name(step.name(load), ".phi");
        let mut variable = Variable::new(ty, name).explained_by(&PLACE_PHI, load.into());
        for (&provider, &block) in providers.iter().zip(&blocks) {
            let after = step
                .next_inst(provider.inst)
                .expect("a provider is no terminator");
            variable.define(block, materialize(step, load, provider, after));
        }
        for &block in never_run {
            variable.define(block, step.pool().poison(ty).into());
        }
        let phis = variable.place_phis(step, &mut LastPhis::default(), [home]);
        sweep::replace(
            step,
            load,
            variable.at_start(home).expect("it was asked for"),
        );
        ssa_repair::remove_needless_phis(step, phis);
    });
}

/// Most loads are simply the first of their kind. Only one that looks redundant gets a missed step.
fn explain(
    cx: &mut Context,
    aliases: &Aliases,
    load: Inst,
    failure: &Failure,
    provider: Option<Inst>,
) {
    let earlier = match *failure {
        Failure::Clobbered(clobber) => provider.or_else(|| access_before(cx, clobber, load)),
        _ => provider,
    };
    match (failure, earlier) {
        (&Failure::Clobbered(clobber), Some(earlier)) if is_plain_write(cx, clobber) => {
            let advice =
                reuse::restrict_advice(cx, aliases, clobber, Location::of(cx, load).as_ref());
            cx.missed(&MAY_ALIAS, facts![load, clobber, earlier, advice]);
        }
        (Failure::Unknown, Some(earlier)) => {
            cx.missed(&PARTLY_REDUNDANT, facts![load, cx.block_of(earlier)]);
        }
        _ => {}
    }
}

/// Atomic operations stop a search too, but not because they may alias.
fn is_plain_write(function: &Function, inst: Inst) -> bool {
    matches!(
        function.op(inst),
        Op::Store(_) | Op::Call(_) | Op::Invoke(_)
    )
}

/// A load or store of the same address as `load`, shortly before a clobber.
fn access_before(function: &Function, clobber: Inst, load: Inst) -> Option<Inst> {
    let before = |&inst: &Inst| {
        let from_above =
            || function.terminator(function.single_predecessor(function.block_of(inst))?);
        function.previous_inst(inst).or_else(from_above)
    };
    let is_same_access = |&inst: &Inst| {
        inst != load
            && LoadOrStore::of(function, inst)
                .is_some_and(|access| access.address == function.address(load))
    };
    std::iter::successors(before(&clobber), before)
        .take(EXPLANATION_RANGE)
        .find(is_same_access)
}
