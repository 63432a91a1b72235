//! Reductions: many terms that are combined by one associative operation.
//!
//! ```text
//! a + b + c + d + e    =>    reduce.add(pack a, b, c, d) + e
//! ```
//!
//! This regroups the terms. So the result promises nothing about overflow, and floats need `reassoc`.

use indexmap::IndexMap;
use rustc_hash::FxBuildHasher;

use super::first_offset;
use crate::analysis::address::Address;
use crate::ir::*;
use crate::passes::vectorize::combiner::{Combiner, terms_of};
use crate::passes::vectorize::lanes::Emitter;
use crate::trace::{Context, Step};
use crate::transform::sweep;

pub const FEWEST_TERMS: usize = 4;
const MOST_TERMS: usize = 256;

#[derive(Clone)]
pub struct Reduction {
    pub root: Inst,
    kind: Combiner,
    /// The terms that go into vectors, and those that stay scalar.
    pub alike: Vec<Value>,
    others: Vec<Value>,
    /// The fast-math flags that every operation had.
    flags: Flags,
    width: usize,
}

/// The reduction whose last operation is `root`, if it has enough terms that are alike.
pub fn find(cx: &Context, root: Inst) -> Option<Reduction> {
    let kind = Combiner::of(cx.body(), root)?;
    let is_link = |inst: Inst| {
        Combiner::of(cx.body(), inst) == Some(kind) && cx.block_of(inst) == cx.block_of(root)
    };
    if cx.has_one_use(root) && cx.users(root).all(is_link) {
        return None;
    }
    let mut groups = IndexMap::<_, Vec<Value>, FxBuildHasher>::default();
    let (mut flags, mut pending, mut links) = (Flags::FAST, vec![Value::Inst(root)], 0);
    while let Some(value) = pending.pop() {
        match value {
            Value::Inst(inst)
                if inst == root
                    || (links < MOST_TERMS && cx.has_one_use(inst) && is_link(inst)) =>
            {
                (flags, links) = (flags & cx.flags(inst), links + 1);
                pending.extend(terms_of(cx, inst).iter().rev());
            }
            term => groups.entry(likeness(cx, term)).or_default().push(term),
        }
    }
    let largest = groups
        .iter()
        .filter(|(likeness, _)| likeness.is_some())
        .max_by_key(|(_, terms)| terms.len());
    let key = *largest.filter(|(_, terms)| terms.len() >= FEWEST_TERMS)?.0;
    let mut alike = groups.shift_remove(&key)?;
    alike.sort_by_cached_key(|&term| first_offset(cx, term));
    Some(Reduction {
        root,
        kind,
        width: alike.len(),
        alike,
        others: groups.into_values().flatten().collect(),
        flags,
    })
}

/// Terms are alike if they do the same, and loads if they read the same object.
fn likeness(function: &Function, term: Value) -> Option<(&'static str, Option<Value>)> {
    let inst = term.as_inst()?;
    let base = Load::of(function, inst).map(|load| Address::of(function, load.address).base);
    Some((function.op(inst).mnemonic(), base))
}

impl Reduction {
    /// The terms that do not fill a vector of this width stay scalar.
    pub fn in_vectors_of(&self, width: usize) -> Self {
        let (alike, left_over) = self.alike.split_at(self.alike.len() / width * width);
        Self {
            alike: alike.to_vec(),
            others: [left_over, &self.others].concat(),
            width,
            ..*self
        }
    }

    /// Replaces the chain, and gives the packs that feed the new one.
    pub fn emit(&self, step: &mut Step) -> Vec<Value> {
        let Self {
            root, kind, flags, ..
        } = *self;
        let mut emitter = Emitter::before(step, root, root);
        let packs: Vec<Value> = self
            .alike
            .chunks(self.width)
            .map(|terms| emitter.pack(terms))
            .collect();
        let combine = |sum, &pack: &Value| kind.combine(&mut emitter, "vec", flags, [sum, pack]);
        let combined = packs[1..].iter().fold(packs[0], combine);
        let mut result = kind.reduce(&mut emitter, flags, combined);
        for &term in &self.others {
            result = kind.combine(&mut emitter, kind.verb(), flags, [result, term]);
        }
        sweep::replace(step, root, result);
        packs
    }
}
