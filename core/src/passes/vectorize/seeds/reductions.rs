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
use crate::ir::semantics::Intrinsic;
use crate::ir::*;
use crate::passes::vectorize::bottom_up::intrinsic_stem;
use crate::passes::vectorize::lanes::Emitter;
use crate::trace::{Context, Step};
use crate::transform::sweep;

pub const FEWEST_TERMS: usize = 4;
const MOST_TERMS: usize = 256;

#[derive(Clone)]
pub struct Reduction {
    pub root: Inst,
    /// The terms that go into vectors, and those that stay scalar.
    pub alike: Vec<Value>,
    others: Vec<Value>,
    /// The fast-math flags that every operation had.
    flags: Flags,
    width: usize,
}

/// What tells one combining operation from another.
#[derive(Clone, Copy, PartialEq)]
enum Combiner {
    Binary(BinaryOp),
    MinMax(Global),
}

fn combiner(cx: &Context, inst: Inst) -> Option<Combiner> {
    use {BinaryOp::*, Intrinsic::*};
    match cx.op(inst) {
        Op::Binary(op @ (Add | Mul | And | Or | Xor)) => Some(Combiner::Binary(op)),
        Op::Binary(op @ (FAdd | FMul)) if cx.flags(inst).contains(Flags::REASSOC) => {
            Some(Combiner::Binary(op))
        }
        Op::Call(_) => {
            let callee = cx.callee(inst)?;
            matches!(
                Intrinsic::of(cx.module(), callee)?,
                SMin | SMax | UMin | UMax
            )
            .then_some(Combiner::MinMax(callee))
        }
        _ => None,
    }
}

fn terms_of(function: &Function, inst: Inst) -> &[Value] {
    match function.op(inst) {
        Op::Call(_) => function.arguments(inst),
        _ => function.operands(inst),
    }
}

/// The reduction whose last operation is `root`, if it has enough terms that are alike.
pub fn find(cx: &Context, root: Inst) -> Option<Reduction> {
    let kind = combiner(cx, root)?;
    let is_link =
        |inst: Inst| combiner(cx, inst) == Some(kind) && cx.block_of(inst) == cx.block_of(root);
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
        let (pool, root) = (step.pool().clone(), self.root);
        let (op, ty, callee) = (step.op(root), step.type_of(root), step.callee(root));
        let verb = callee
            .map_or(op.mnemonic(), |callee| {
                intrinsic_stem(step.module(), callee)
            })
            .to_owned();
        let vector_type = pool.vector_type(ty, self.width as u32);
        let mut emitter = Emitter::before(step, root, root);
        let packs: Vec<Value> = self
            .alike
            .chunks(self.width)
            .map(|terms| emitter.pack(terms))
            .collect();
        let combine = |sum: Value, &pack: &Value| match callee {
            Some(_) => emitter
                .intrinsic(&verb, vector_type, self.flags, vector_type, &[sum, pack])
                .into(),
            None => emitter
                .emit("vec", op, self.flags, vector_type, &[sum, pack])
                .into(),
        };
        let combined = packs[1..].iter().fold(packs[0], combine);
        let arguments: Vec<Value> = starting_value(&pool, op, ty)
            .into_iter()
            .chain([combined])
            .collect();
        let mut result = emitter.intrinsic(
            &format!("vector.reduce.{verb}"),
            vector_type,
            self.flags,
            ty,
            &arguments,
        );
        for &term in &self.others {
            let callee = callee.map(|_| emitter.step.called_value(root));
            let operands: Vec<Value> = callee.into_iter().chain([result.into(), term]).collect();
            result = emitter.emit(&verb, op, self.flags, ty, &operands);
        }
        sweep::replace(step, root, result);
        packs
    }
}

/// A float reduction takes a first term of its own. These change nothing: -0 for sums, 1 for products.
fn starting_value(pool: &Pool, op: Op, ty: Type) -> Option<Value> {
    let value: f32 = match op {
        Op::Binary(BinaryOp::FAdd) => -0.0,
        Op::Binary(BinaryOp::FMul) => 1.0,
        _ => return None,
    };
    let bits = if ty == Type::FLOAT {
        value.to_bits().into()
    } else {
        f64::from(value).to_bits().into()
    };
    Some(pool.float(ty, bits).into())
}
