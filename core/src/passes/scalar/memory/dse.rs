//! Dead-store elimination: erase a write that nothing can ever read.
//!
//! ```text
//! store i32 1, ptr %p
//! %x = load i32, ptr %q     ; noalias      %x = load i32, ptr %q
//! store i32 2, ptr %p                 =>   store i32 2, ptr %p
//! ```
//!
//! From each store, `memset` and `memcpy` it searches forwards along every path. A path ends well
//! where the bytes are overwritten or their object dies, and badly where something may read them.
//!
//! Leaves the CFG as it is.

use rustc_hash::FxHashSet;

use super::reuse;
use crate::analysis::address::{Address, alloca_size};
use crate::analysis::alias::{self, Aliases, Location};
use crate::analysis::effects::{self, KnownCall};
use crate::ir::*;
use crate::trace::{Context, Rule, facts};
use crate::transform::sweep;

static OVERWRITTEN: Rule = Rule {
    name: "overwritten",
    facts: "write later block",
    title: "erase {write}",
    why: "Before anything can read them, these bytes are written again, by {later} in {block}.",
};

static OBJECT_DIES: Rule = Rule {
    name: "object-dies",
    facts: "write object block",
    title: "erase {write}",
    why: "Nothing reads these bytes of {object} before it ceases to exist, in {block}.",
};

static MAY_BE_READ: Rule = Rule {
    name: "may-be-read",
    facts: "write reader advice",
    title: "{write} stays",
    why: "These bytes are written again soon, but first {reader} may read them. If it never does, {advice}use a local variable.",
};

/// How many instructions one search may look at, which keeps the pass linear.
const BUDGET: usize = 300;

/// How far past a possible reader an explanation looks for an overwrite.
const EXPLANATION_RANGE: usize = 16;

/// What one instruction means for the written bytes.
#[derive(Clone, Copy, PartialEq, Eq)]
enum Event {
    Overwrites,
    EndsObject,
    MayRead,
    /// The address is computed anew, so what follows is about other bytes.
    ChangesAddress,
}

pub fn run(cx: &mut Context) {
    let aliases = cx.aliases();
    let dominators = cx.analysis::<Dominators>();
    let blocks = dominators.reverse_postorder().iter();
    let writes: Vec<(Inst, Location)> = blocks
        .flat_map(|&block| cx.insts(block))
        .filter_map(|inst| Some((inst, written(cx.body(), inst)?)))
        .collect();
    // Erasing a later write may erase a load that kept an earlier one alive.
    for (write, location) in writes.into_iter().rev() {
        let search = Search {
            function: cx.body(),
            aliases: &aliases,
            location: &location,
        };
        let erase = |step: &mut _| sweep::erase(step, write);
        match search.fate_after(write) {
            Some((Event::Overwrites, later)) => {
                cx.step(
                    &OVERWRITTEN,
                    facts![write, later, cx.block_of(later)],
                    erase,
                );
            }
            Some((Event::EndsObject, end)) => {
                let object = location.address.base;
                cx.step(&OBJECT_DIES, facts![write, object, cx.block_of(end)], erase);
            }
            Some((Event::MayRead, reader)) if search.looks_dead_despite(reader) => {
                let advice = reuse::restrict_advice(cx, &aliases, reader, Some(&location));
                cx.missed(&MAY_BE_READ, facts![write, reader, advice]);
            }
            _ => {}
        }
    }
}

/// The bytes of a write that has no other effect.
fn written(function: Body, inst: Inst) -> Option<Location> {
    match function.op(inst) {
        Op::Store(_) if !function.flags(inst).contains(Flags::VOLATILE) => {
            Location::of(&function, inst)
        }
        Op::Call(_) => match effects::known_call(function, inst)? {
            KnownCall::Fill | KnownCall::Copy => {
                Some(Location::of_transfer(&function, inst, Transfer::TO))
            }
            _ => None,
        },
        _ => None,
    }
}

struct Search<'a> {
    function: Body<'a>,
    aliases: &'a Aliases,
    location: &'a Location,
}

impl Search<'_> {
    /// The first bad end of any path, or else the first good one.
    fn fate_after(&self, write: Inst) -> Option<(Event, Inst)> {
        let function = self.function;
        let mut good_end = None;
        let mut entered = FxHashSet::default();
        let mut pending = Vec::from_iter(function.next_inst(write));
        for _ in 0..BUDGET {
            let Some(inst) = pending.pop() else {
                return good_end;
            };
            // A write that only meets itself again, in an endless loop, is left to that loop.
            match self
                .event(inst)
                .filter(|&event| inst != write || event == Event::MayRead)
            {
                Some(event @ (Event::Overwrites | Event::EndsObject)) => {
                    good_end.get_or_insert((event, inst));
                }
                Some(event) => return Some((event, inst)),
                None if function.op(inst).is_terminator() => {
                    let successors = function.successors(function.block_of(inst)).rev();
                    let new = successors.filter(|&block| entered.insert(block));
                    pending.extend(new.filter_map(|block| function.insts(block).next()));
                }
                None => pending.extend(function.next_inst(inst)),
            }
        }
        None
    }

    fn event(&self, inst: Inst) -> Option<Event> {
        let (module, function) = (self.function.module, self.function);
        let address = &self.location.address;
        let is_index = address.terms().any(|term| term.index == inst.into());
        if is_index || address.base == inst.into() {
            return Some(Event::ChangesAddress);
        }
        if function.op(inst) == Op::Ret {
            return Some(if self.dies_with_function() {
                Event::EndsObject
            } else {
                Event::MayRead
            });
        }
        let effects = effects::of(function, inst);
        // A call that does not return may have left by `longjmp`, to code that reads the object.
        if !effects.always_continues() && !self.dies_with_function()
            || effects.reads() && self.aliases.may_read(module, inst, self.location)
        {
            return Some(Event::MayRead);
        }
        if !effects.writes() {
            return None;
        }
        if self.overwrites(inst) {
            return Some(Event::Overwrites);
        }
        self.ends_lifetime(inst).then_some(Event::EndsObject)
    }

    fn overwrites(&self, inst: Inst) -> bool {
        written(self.function, inst).is_some_and(|later| later.offset_of(self.location).is_some())
    }

    fn ends_lifetime(&self, inst: Inst) -> bool {
        let (function, base) = (self.function, self.location.address.base);
        if effects::known_call(function, inst) != Some(KnownCall::LifetimeEnd) {
            return false;
        }
        let slot_size = base.as_inst().and_then(|slot| alloca_size(&function, slot));
        let is_slot =
            |pointer| slot_size.is_some() && Address::of(&function, pointer) == Address::at(base);
        match *function.arguments(inst) {
            [pointer] => is_slot(pointer),
            // The older form says how many bytes end, and -1 stands for all.
            [size, pointer] => {
                is_slot(pointer) && function.pool().as_int(size) >= slot_size.map(u128::from)
            }
            _ => false,
        }
    }

    /// Whether the caller can never see the object: a stack slot, or an allocation that it is not told of.
    fn dies_with_function(&self) -> bool {
        let base = self.location.address.base;
        base.as_inst().is_some_and(|object| {
            matches!(self.function.op(object), Op::Alloca(..))
                || alias::is_allocation(self.function, object)
                    && self.aliases.is_private(self.function.module, base)
        })
    }

    /// Whether a reader only might read the bytes, and they are overwritten just after it.
    fn looks_dead_despite(&self, reader: Inst) -> bool {
        let function = self.function;
        let surely_reads = Location::of(&function, reader)
            .is_some_and(|read| read.address.distance_from(&self.location.address).is_some());
        let later = std::iter::successors(Some(reader), |&inst| function.next_inst(inst));
        !surely_reads
            && later
                .skip(1)
                .take(EXPLANATION_RANGE)
                .any(|inst| self.overwrites(inst))
    }
}
