//! Loop idioms: a loop that fills or copies an array does what `memset` or `memcpy` does faster.
//!
//! ```text
//! for (i = 0; i < n; i++) a[i] = 0;        =>    memset(a, 0, 4 * n);
//! for (i = 0; i < n; i++) a[i] = b[i];     =>    memcpy(a, b, 4 * n);
//! ```
//!
//! The call goes before the loop, and the store goes. `loop-deletion` removes what is left if that
//! is nothing. Needs a loop that is tested only at its bottom, with a trip count.

use super::{Visit, simplify};
use crate::analysis::alias::{Aliases, Location};
use crate::analysis::dependence::Reference;
use crate::analysis::effects;
use crate::analysis::evolution::{Evolution, Expr};
use crate::ir::*;
use crate::trace::{Context, Rule, Step, facts};
use crate::transform::expand::Expander;
use crate::transform::sweep;

/// Each store is checked against the whole loop, so a larger one is left alone.
const LARGEST_LOOP: usize = 200;

static FILL: Rule = Rule {
    name: "memset",
    facts: "store header byte",
    title: "turn {store} into a memset",
    why: "The iterations of the loop at {header} write the byte {byte} all over one stretch of memory, and nothing else in the loop touches it.",
};

static COPY: Rule = Rule {
    name: "memcpy",
    facts: "store header load routine",
    title: "turn {store} into a {routine}",
    why: "The iterations of the loop at {header} copy one stretch of memory through {load}, and none reads what another has written.",
};

static DISTURBED: Rule = Rule {
    name: "disturbed",
    facts: "store header other",
    title: "leave {store} in the loop at {header}",
    why: "It fills or copies a stretch of memory, but {other} may touch the same bytes while the loop runs.",
};

static FORBIDDEN: Rule = Rule {
    name: "no-builtin",
    facts: "store routine",
    title: "do not turn {store} into a {routine}",
    why: "This function may be what {routine} is made of: it has that name, or was compiled with -fno-builtin.",
};

/// The bytes that an access covers in all iterations together.
struct Stretch {
    base: Value,
    lowest: Expr,
    stride: i128,
    align: Align,
}

enum Source {
    Byte(Value),
    Memory(Inst, Stretch),
}

struct Idiom {
    store: Inst,
    target: Stretch,
    source: Source,
    length: Expr,
}

pub fn run(cx: &mut Context) {
    simplify::run(cx);
    let aliases = cx.aliases();
    super::visit_innermost(cx, |cx, visit| {
        let current = visit.current;
        let is_store = |&inst: &Inst| matches!(cx.op(inst), Op::Store(_));
        let continues = |inst| effects::of(cx.body(), inst).always_continues();
        let Some(preheader) = current.preheader(cx).filter(|_| {
            current.insts(cx).nth(LARGEST_LOOP).is_none()
                && current.insts(cx).all(continues)
                && current.is_acyclic_inside(cx)
        }) else {
            return;
        };
        for store in current.insts(cx).filter(is_store).collect::<Vec<_>>() {
            if let Some(idiom) = Idiom::find(&visit.evolution(cx.body()), visit, store) {
                idiom.try_replacing(cx, visit, &aliases, preheader);
            }
        }
    });
}

impl Idiom {
    fn find(evolution: &Evolution, visit: &Visit, store: Inst) -> Option<Self> {
        let (function, current) = (evolution.body(), visit.current);
        let value = function.stored_value(store);
        let byte =
            repeated_byte(&function, value).filter(|&it| current.is_invariant(&function, it));
        let load = value
            .as_inst()
            .filter(|&it| Load::of(&function, it).is_some());
        if byte.is_none() && load.is_none() {
            return None;
        }
        let exit = evolution.only_exit(current)?;
        let is_always_run = visit
            .dominators
            .dominates(function.block_of(store), exit.block);
        if !is_always_run || current.latch(&function) != Some(exit.block) {
            return None;
        }
        let target = Stretch::of(evolution, visit, store, &exit.repeats)?;
        let source = match byte {
            Some(byte) => Source::Byte(byte),
            None => {
                let from = Stretch::of(evolution, visit, load?, &exit.repeats)?;
                (from.stride == target.stride).then_some(Source::Memory(load?, from))?
            }
        };
        let length = exit.repeats.offset(1).scaled(target.stride.abs());
        (!length.is_unknown()).then_some(Self {
            store,
            target,
            source,
            length,
        })
    }

    fn try_replacing(&self, cx: &mut Context, visit: &Visit, aliases: &Aliases, preheader: Block) {
        let (store, header) = (self.store, visit.current.header);
        let routine = match self.routine(cx, visit, aliases) {
            Ok(routine) => routine,
            Err(other) => return cx.missed(&DISTURBED, facts![store, header, other]),
        };
        if cx.module().name_text(cx.global()).contains(routine)
            || cx.body().has_attr("no-builtins")
            || cx.body().has_attr(&format!("no-builtin-{routine}"))
        {
            return cx.missed(&FORBIDDEN, facts![store, routine]);
        }
        let replace = |step: &mut Step| self.replace(step, routine, preheader);
        match self.source {
            Source::Byte(byte) => cx.step(&FILL, facts![store, header, byte], replace),
            Source::Memory(load, _) => {
                cx.step(&COPY, facts![store, header, load, routine], replace)
            }
        };
    }

    /// The routine that does the same, or the instruction that is in the way.
    fn routine(
        &self,
        cx: &Context,
        visit: &Visit,
        aliases: &Aliases,
    ) -> Result<&'static str, Inst> {
        let touching = |access: Inst, harmful: Access| {
            let location = Location::anywhere_around(cx, access);
            visit.current.insts(cx).filter(move |&other| {
                let does = |location| aliases.access(cx.module(), other, location);
                other != access
                    && location
                        .as_ref()
                        .is_none_or(|it| does(it).intersects(harmful))
            })
        };
        let Source::Memory(load, from) = &self.source else {
            return touching(self.store, Access::all())
                .next()
                .map_or(Ok("memset"), Err);
        };
        let readers = touching(self.store, Access::all());
        let (own, others): (Vec<Inst>, Vec<Inst>) = (readers.chain(touching(*load, Access::WRITE)))
            .partition(|other| [self.store, *load].contains(other));
        // If the reading runs ahead of the writing, each byte is read before it is overwritten.
        let lead = from.lowest.minus(&self.target.lowest).as_constant();
        let runs_ahead = lead.is_some_and(|lead| lead.signum() == from.stride.signum());
        match others.first() {
            Some(&other) => Err(other),
            None if own.is_empty() => Ok("memcpy"),
            None if runs_ahead && cx.has_one_use(*load) => Ok("memmove"),
            None => Err(*load),
        }
    }

    fn replace(&self, step: &mut Step, routine: &str, preheader: Block) {
        let mut expander = Expander::at_end_of(step, preheader);
        let to = expander.pointer(step, &self.target.lowest, self.target.base);
        let (from, aligns) = match &self.source {
            Source::Byte(byte) => (*byte, vec![self.target.align]),
            Source::Memory(_, from) => (
                expander.pointer(step, &from.lowest, from.base),
                vec![self.target.align, from.align],
            ),
        };
        let size_type = step.pool().int_type(step.pool().layout().index_bits);
        let length = expander.integer(step, &self.length, size_type);
        let arguments = [to, from, length, step.pool().bool(false).into()];
        let pointers = arguments[..aligns.len()].iter().map(|&it| step.type_of(it));
        let types: Vec<Type> = pointers.chain([size_type]).collect();
        let call = (step.build(At::BeforeTerminator(preheader)).like(self.store)).intrinsic(
            routine,
            &types,
            Type::VOID,
            &arguments,
        );
        step.promise_alignments(call, &aligns);
        sweep::erase(step, self.store);
    }
}

impl Stretch {
    fn of(evolution: &Evolution, visit: &Visit, access: Inst, repeats: &Expr) -> Option<Self> {
        let function = evolution.body();
        let (reference, plain) = (
            Reference::of(evolution, access)?,
            LoadOrStore::of(&function, access)?,
        );
        let affine = evolution.affine(&reference.address, visit.current)?;
        let stride = affine.step.as_constant()?;
        let has_padding = i128::from(function.pool().bit_size(plain.ty)) != 8 * reference.size;
        let lowest = if stride < 0 {
            affine.at(repeats)
        } else {
            affine.start.clone()
        };
        (stride != 0 && stride.abs() == reference.size && !has_padding && !lowest.is_unknown())
            .then_some(Self {
                base: evolution.base(&affine.start)?,
                lowest,
                stride,
                align: plain.align,
            })
    }
}

/// The byte that the value is made of, if all its bytes are the same.
fn repeated_byte(function: &Function, value: Value) -> Option<Value> {
    let (pool, ty) = (function.pool(), function.type_of(value));
    if ty == Type::I8 {
        return Some(value);
    }
    let bytes = match *pool.as_const_kind(value)? {
        _ if pool.is_zero(value) => return Some(pool.int(Type::I8, 0).into()),
        ConstKind::Int(_) => pool.as_int(value)?.to_le_bytes(),
        _ => return None,
    };
    let used = bytes.get(..pool.store_size(ty) as usize)?;
    (used.iter().all(|&byte| byte == used[0])).then(|| pool.int(Type::I8, used[0].into()).into())
}
