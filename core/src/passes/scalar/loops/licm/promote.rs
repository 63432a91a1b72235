//! Keeps a memory location in a register while a loop runs.
//!
//! ```text
//!                                      %start = load i32, ptr @sum
//! loop:                              loop:
//!   %old = load i32, ptr @sum   =>     %old = phi i32 [ %start, ... ], [ %new, %loop ]
//!   %new = add i32 %old, %x            %new = add i32 %old, %x
//!   store i32 %new, ptr @sum         exit:
//!                                      store i32 %new, ptr @sum
//! ```
//!
//! The store after the loop must be no news to anyone: the memory might be read-only, or another
//! thread's. So the loop must be sure to store there, or it must be a local that nobody else knows.

use indexmap::IndexMap;
use rustc_hash::{FxBuildHasher, FxHashMap};

use super::survey::{MOST_CHECKED, Survey};
use crate::analysis::address::{Address, is_dereferenceable};
use crate::analysis::alias::Location;
use crate::analysis::loops::BlockSet;
use crate::analysis::{effects, tbaa};
use crate::ir::*;
use crate::trace::{Context, Rule, Step, facts};
use crate::transform::ssa_repair::{LastPhis, Variable};

static PROMOTE: Rule = Rule {
    name: "promote",
    facts: "address header",
    title: "keep {address} in a register in the loop at {header}",
    why: "Nothing else in the loop touches the memory at {address}, so it can be loaded once before the loop and stored once after it.",
};

static SHARED: Rule = Rule {
    name: "promote-aliased",
    facts: "address header culprit",
    title: "leave {address} in memory in the loop at {header}",
    why: "{culprit} may also read or write the memory at {address}.",
};

static SIDE_EXIT: Rule = Rule {
    name: "promote-side-exit",
    facts: "address header culprit",
    title: "leave {address} in memory in the loop at {header}",
    why: "{culprit} may throw or never return, and then the store after the loop would be skipped.",
};

static STORE_BEHIND_TEST: Rule = Rule {
    name: "promote-behind-test",
    facts: "address header",
    title: "leave {address} in memory in the loop at {header}",
    why: "The loop may end before it stores to {address} even once, and then nothing may be written there. Run loop-rotate first.",
};

static CONDITIONAL_STORE: Rule = Rule {
    name: "promote-conditional",
    facts: "address header",
    title: "leave {address} in memory in the loop at {header}",
    why: "The loop may never store to {address}, and then nothing may be written there: it could be read-only, or another thread's.",
};

/// The loads and stores of one type at one invariant address, in the order of the loop's blocks.
struct Cell {
    pointer: Value,
    location: Location,
    ty: Type,
    align: Align,
    accesses: Vec<Inst>,
}

pub fn promote_all(cx: &mut Context, survey: &Survey) {
    let touches_memory = |&inst: &Inst| {
        let effects = effects::of(cx.body(), inst);
        effects.reads() || effects.writes()
    };
    let all = survey.current.insts(cx).filter(touches_memory);
    let accesses: Vec<Inst> = all.take(MOST_CHECKED + 1).collect();
    let exits = survey.current.exits(cx);
    let has_room = |&exit: &Block| {
        cx.predecessors(exit)
            .all(|from| survey.current.contains(from))
            && !cx
                .insts(exit)
                .take(1 + cx.phis(exit).count())
                .any(|inst| cx.type_of(inst) == Type::TOKEN)
    };
    if accesses.len() > MOST_CHECKED || exits.is_empty() || !exits.iter().all(has_room) {
        return;
    }
    for cell in cells(cx, survey, &accesses) {
        let (pointer, header) = (cell.pointer, survey.current.header);
        if let Some((rule, culprit)) = cell.obstacle(cx, survey, &accesses) {
            cx.missed(rule, facts![pointer, header, culprit]);
        } else {
            cx.step(&PROMOTE, facts![pointer, header], |step| {
                cell.promote(step, survey.preheader, &exits);
            });
        }
    }
}

/// Those that the loop stores to.
fn cells(function: &Function, survey: &Survey, accesses: &[Inst]) -> Vec<Cell> {
    let mut cells = IndexMap::<(Address, Type), Cell, FxBuildHasher>::default();
    for &inst in accesses {
        if let Some(LoadOrStore {
            address: pointer,
            ty,
            align,
            is_volatile: false,
            ..
        }) = LoadOrStore::of(function, inst)
            && survey.current.is_invariant(function, pointer)
            && let Some(location) = Location::of(function, inst)
        {
            let tag = location.tag;
            let cell = cells.entry((location.address.clone(), ty)).or_insert(Cell {
                pointer,
                location,
                ty,
                align,
                accesses: Vec::new(),
            });
            cell.align = cell.align.min(align);
            cell.location.tag = cell.location.tag.filter(|&known| Some(known) == tag);
            cell.accesses.push(inst);
        }
    }
    let mut cells: Vec<Cell> = cells.into_values().collect();
    cells.retain(|cell| cell.stores(function).next().is_some());
    for cell in &mut cells {
        // Another way to the same address may be poison where this one is not.
        let sure = cell
            .stores(function)
            .find(|&store| survey.is_sure_to_run(store));
        cell.pointer = sure.map_or(cell.pointer, |store| function.address(store));
    }
    cells
}

impl Cell {
    fn stores(&self, function: &Function) -> impl Iterator<Item = Inst> {
        let accesses = self.accesses.iter().copied();
        accesses.filter(|&inst| matches!(function.op(inst), Op::Store(_)))
    }

    /// Why it must stay in memory, and the instruction to blame.
    fn obstacle(
        &self,
        cx: &Context,
        survey: &Survey,
        all: &[Inst],
    ) -> Option<(&'static Rule, Inst)> {
        let interferes = |&inst: &Inst| {
            cx.contains(inst)
                && !self.accesses.contains(&inst)
                && !survey
                    .aliases
                    .access(cx.module(), inst, &self.location)
                    .is_empty()
        };
        if let Some(other) = all.iter().copied().find(interferes) {
            return Some((&SHARED, other));
        }
        // Once a coroutine has suspended, its frame may be another thread's, or gone.
        let is_suspension = |&inst: &Inst| {
            cx.callee(inst).is_some_and(|callee| {
                cx.module()
                    .name_text(callee)
                    .starts_with("llvm.coro.suspend")
            })
        };
        if let Some(suspension) = all.iter().copied().find(is_suspension) {
            return Some((&SIDE_EXIT, suspension));
        }
        if self.is_private_local(cx, survey) {
            return None;
        }
        if let Some(side_exit) = survey.side_exit {
            return Some((&SIDE_EXIT, side_exit));
        }
        if self.stores(cx).any(|store| survey.is_sure_to_run(store)) {
            return None;
        }
        let curable = self
            .stores(cx)
            .find(|&store| survey.rotation_would_help(cx, store));
        let curable = curable.map(|store| (&STORE_BEHIND_TEST, store));
        curable.or(Some((&CONDITIONAL_STORE, self.accesses[0])))
    }

    fn is_private_local(&self, cx: &Context, survey: &Survey) -> bool {
        let (module, base) = (cx.module(), self.location.address.base);
        let is_in_bounds = |size| is_dereferenceable(cx.body(), self.pointer, size, self.align);
        base.as_inst()
            .is_some_and(|slot| matches!(cx.op(slot), Op::Alloca(..)))
            && survey.aliases.is_private(module, base)
            && self.location.size.is_some_and(is_in_bounds)
    }

    fn promote(&self, step: &mut Step, preheader: Block, exits: &BlockSet) {
        let own_name = match step.pool().as_global(self.pointer) {
            Some(global) => step.module().header(global).name,
            None => step.name(self.pointer),
        };
        let name = |suffix| step.pool().derived_name(own_name, suffix);
        let (start_name, mut variable) = (name(".start"), Variable::new(self.ty, name(".now")));
        let builder = step
            .build(At::BeforeTerminator(preheader))
            .like(self.accesses[0]);
        let start = builder
            .name(start_name)
            .load(self.ty, self.pointer, self.align);
        step.set_attachment(start, tbaa::KIND, self.location.tag);
        variable.define(preheader, start.into());

        // A load reads what was last stored in its block, or else what the block starts with.
        let mut loads = Vec::new();
        let mut last_store = FxHashMap::default();
        for &access in &self.accesses {
            let block = step.block_of(access);
            if let Some(store) = Store::of(step, access) {
                variable.define(block, store.value);
                last_store.insert(block, access);
            } else {
                loads.push((access, block, last_store.get(&block).copied()));
            }
        }
        let first_loads = loads.iter().filter(|(_, _, store)| store.is_none());
        let wanted = first_loads
            .map(|&(_, block, _)| block)
            .chain(exits.iter().copied());
        variable.place_phis(step, &mut LastPhis::default(), wanted);
        let mut at_start = |block| variable.at_start(block).expect("it was asked for");

        let stores: Vec<Inst> = self.stores(step).collect();
        for &exit in exits {
            let builder = step.build(At::AfterPhis(exit)).like(stores[0]);
            let store = builder.store(at_start(exit), self.pointer, self.align);
            step.set_attachment(store, tbaa::KIND, self.location.tag);
        }
        // What a load reads may itself be an earlier load, which has been replaced by then.
        let mut replaced = FxHashMap::<Value, Value>::default();
        for (load, block, store) in loads {
            let value = store.map_or_else(|| at_start(block), |store| step.stored_value(store));
            let value = replaced.get(&value).copied().unwrap_or(value);
            replaced.insert(load.into(), value);
            step.replace(load, value);
        }
        for store in stores {
            step.erase(store);
        }
        if step.is_unused(start) {
            step.erase(start);
        }
    }
}
