//! Common-subexpression elimination: compute nothing that a dominating instruction has computed.
//!
//! ```text
//! %a = add i32 %x, %y                %a = add i32 %x, %y
//! store i32 %a, ptr %p               store i32 %a, ptr %p
//! %b = add i32 %y, %x          =>    use(%a, %a)
//! %c = load i32, ptr %p
//! use(%b, %c)
//! ```
//!
//! One walk down the dominator tree, with a table of what is available. It asks no alias questions:
//! each write, and each join of paths, begins a new generation of memory, and what was read in an
//! older one is forgotten. `gvn` looks further.
//!
//! Leaves the CFG as it is.

use cranelift_entity::SecondaryMap;

use super::reuse::{self, Expression, Scoped};
use crate::analysis::effects;
use crate::ir::*;
use crate::trace::{Context, Rule, facts};
use crate::transform::sweep;

static SAME_EXPRESSION: Rule = Rule {
    name: "same-expression",
    facts: "inst earlier",
    title: "reuse {earlier} for {inst}",
    why: "{earlier} has already computed the same as {inst}, on every path that leads here.",
};

static SAME_READ: Rule = Rule {
    name: "same-read",
    facts: "inst earlier",
    title: "reuse {earlier} for {inst}",
    why: "{earlier} has already read the same as {inst}, and nothing has written to memory since.",
};

static JUST_STORED: Rule = Rule {
    name: "just-stored",
    facts: "load value address",
    title: "replace {load} with {value}",
    why: "{value} was stored to {address}, and nothing has written to memory since, so that is what {load} loads.",
};

static ALREADY_THERE: Rule = Rule {
    name: "already-there",
    facts: "store value address",
    title: "erase {store}",
    why: "{address} already holds {value}, so storing it again changes nothing.",
};

static OVERWRITTEN: Rule = Rule {
    name: "overwritten",
    facts: "store address",
    title: "erase {store}",
    why: "The next store to {address} overwrites this one before anything reads memory.",
};

/// Names one state of memory. Within a generation the same read gives the same result.
#[derive(Clone, Copy, Default, PartialEq, Eq)]
struct Generation(u32);

struct Walk {
    /// For a load, the instruction may also be a store to its address.
    available: Scoped<Expression, (Inst, Generation)>,
    generation: Generation,
    generations_begun: u32,
    /// The latest store of this block, as long as nothing can have seen it.
    unread_store: Option<Inst>,
}

pub fn run(cx: &mut Context) {
    let dominators = cx.analysis::<Dominators>();
    let mut walk = Walk {
        available: Scoped::new(&dominators),
        generation: Generation::default(),
        generations_begun: 0,
        unread_store: None,
    };
    let mut generation_at_end = SecondaryMap::<Block, Generation>::new();
    let mut insts = Vec::new();
    for &block in dominators.preorder() {
        match cx.single_predecessor(block) {
            Some(predecessor) => walk.generation = generation_at_end[predecessor],
            None => walk.begin_generation(),
        }
        walk.unread_store = None;
        insts.extend(cx.insts(block));
        for inst in insts.drain(..) {
            if cx.contains(inst) && !reuse::tidy(cx, inst) {
                walk.visit(cx, inst);
            }
        }
        generation_at_end[block] = walk.generation;
    }
}

impl Walk {
    fn begin_generation(&mut self) {
        self.generations_begun += 1;
        self.generation = Generation(self.generations_begun);
    }

    fn visit(&mut self, cx: &mut Context, inst: Inst) {
        if Store::of(cx, inst).is_some_and(|store| !store.is_volatile) {
            return self.visit_store(cx, inst);
        }
        let effects = effects::of(cx.body(), inst);
        if let Some(expression) = Expression::of(cx.body(), inst) {
            let block = cx.block_of(inst);
            let earlier = self.find(cx, &expression, block, effects.reads());
            if earlier.is_some_and(|earlier| reuse_earlier(cx, inst, earlier, effects.reads())) {
                return;
            }
            self.available
                .insert(expression, block, (inst, self.generation));
        }
        if effects.reads() || effects.has_side_effects() {
            self.unread_store = None;
        }
        if effects.writes() {
            self.begin_generation();
        }
    }

    fn find(
        &mut self,
        function: &Function,
        expression: &Expression,
        block: Block,
        reads_memory: bool,
    ) -> Option<Inst> {
        let (earlier, generation) = self.available.get(expression, block)?;
        let is_current = !reads_memory || generation == self.generation;
        (is_current && function.contains(earlier)).then_some(earlier)
    }

    fn visit_store(&mut self, cx: &mut Context, store: Inst) {
        let (value, address) = (cx.stored_value(store), cx.address(store));
        let (block, ty) = (cx.block_of(store), cx.type_of(value));
        let load = Expression::new(Op::Load(Align::BYTE), ty, &[address]);
        let earlier = self.find(cx, &load, block, true);
        if earlier.is_some_and(|earlier| value_given_by(cx, earlier) == value) {
            let facts = facts![store, value, address];
            if cx
                .step(&ALREADY_THERE, facts, |step| sweep::erase(step, store))
                .is_some()
            {
                return;
            }
        }
        if let Some(unread) = self.unread_store.replace(store)
            && Some(unread) == earlier
        {
            cx.step(&OVERWRITTEN, facts![unread, address], |step| {
                sweep::erase(step, unread)
            });
        }
        self.begin_generation();
        self.available.insert(load, block, (store, self.generation));
    }
}

fn value_given_by(function: &Function, available: Inst) -> Value {
    Store::of(function, available).map_or(available.into(), |store| store.value)
}

/// Gives whether the step was allowed.
fn reuse_earlier(cx: &mut Context, inst: Inst, earlier: Inst, reads_memory: bool) -> bool {
    let taken = if let Some(Store { value, address, .. }) = Store::of(cx, earlier) {
        let facts = facts![inst, value, address];
        cx.step(&JUST_STORED, facts, |step| {
            sweep::replace(step, inst, value)
        })
    } else {
        let rule = if reads_memory {
            &SAME_READ
        } else {
            &SAME_EXPRESSION
        };
        cx.step(rule, facts![inst, earlier], |step| {
            reuse::merge(step, inst, earlier)
        })
    };
    taken.is_some()
}
