//! What an access to a union knows of the tag beside it.
//!
//! ```text
//! if (v->kind == TEXT) puts(v->as.text);          from a test
//! v = make(NUMBER); v->as.number = n;             from the store in a constructor
//! case PAIR: return sum_of_pair(v);               from all calls of the function
//! ```
//!
//! All of this takes an object's tag never to change. `variants` uses it only where that proves true.

use indexmap::IndexSet;
use rustc_hash::{FxBuildHasher, FxHashMap};

use super::first_writes::{DEEPEST_CALL, exact_callee, returned};
use super::members::is_in_union;
use super::tag_facts::{Subject, constants_of, place_of, stored_in, tag_tested_by, taking};
use super::tag_values::{Tag, TagValues};
use crate::analysis::call_graph::CallGraph;
use crate::ir::*;

/// How many instructions are searched for what one access knows.
const MOST_SEARCHED: usize = 2000;

/// Where a module's unions have their tags. Offsets are from the pointer to the struct.
#[derive(Default)]
pub struct Tags {
    /// For each offset that is accessed as a union, the integers that choose between such accesses.
    of_offset: FxHashMap<i64, IndexSet<Tag, FxBuildHasher>>,
    /// The calls of each function that is only called by name.
    calls: FxHashMap<Global, Vec<(Global, Inst)>>,
}

impl Tags {
    pub fn new(module: &Module) -> Self {
        let mut tags = Self::default();
        for (_, function) in module.functions() {
            tags.find_in(Body::new(module, function));
        }
        if tags.are_used() {
            let graph = CallGraph::new(module);
            for (caller, function) in module.functions() {
                for inst in function.all_insts() {
                    let callee = function.callee(inst);
                    if let Some(callee) = callee.filter(|&it| !graph.is_address_taken(it)) {
                        tags.calls.entry(callee).or_default().push((caller, inst));
                    }
                }
            }
        }
        tags
    }

    pub fn are_used(&self) -> bool {
        !self.of_offset.is_empty()
    }

    /// The tag, with its offset from the accessed bytes, and the values that it may have there.
    pub fn at(&self, function: Body, access: Inst) -> Option<(Tag, TagValues)> {
        if !self.are_used() {
            return None;
        }
        let (base, offset) = place_of(&function, LoadOrStore::of(&function, access)?.address)?;
        self.of_offset.get(&offset)?.iter().find_map(|&tag| {
            let values = Search::new(self).in_any_call(function, (base, tag), access)?;
            values.is_choice().then_some((tag.plus(-offset), values))
        })
    }

    /// Finds the unions by their types. An optimizer drops those, so a place that holds a pointer and a number counts too.
    fn find_in(&mut self, function: Body) {
        let mut tested = FxHashMap::<Value, IndexSet<Tag, FxBuildHasher>>::default();
        for block in function.blocks() {
            if let Some((base, tag)) = tag_tested_by(&function, block) {
                tested.entry(base).or_default().insert(tag);
            }
        }
        let accesses = function.all_insts().filter_map(|inst| {
            let access = LoadOrStore::of(&function, inst).filter(|_| !tested.is_empty())?;
            let place = place_of(&function, access.address)?;
            (tested.contains_key(&place.0)).then_some((inst, access, place))
        });
        let mut is_pointer = FxHashMap::default();
        for (inst, access, (base, offset)) in accesses {
            let holds_pointer = access.ty == Type::PTR;
            let is_mixed =
                *is_pointer.entry((base, offset)).or_insert(holds_pointer) != holds_pointer;
            if !is_mixed && !is_in_union(&function, access.address) {
                continue;
            }
            for &tag in tested[&base].iter().filter(|tag| tag.offset != offset) {
                let values = Search::new(self).values(function, (base, tag), inst, &[], 0);
                if values.is_choice() {
                    self.of_offset.entry(offset).or_default().insert(tag);
                }
            }
        }
    }
}

struct Search<'a> {
    tags: &'a Tags,
    fuel: usize,
}

impl<'a> Search<'a> {
    fn new(tags: &'a Tags) -> Self {
        let fuel = MOST_SEARCHED;
        Self { tags, fuel }
    }

    /// A constructor may be given the tag, as in `binary(SUM, a, b)`. Then each of its calls is tried, unless
    /// another file may call it too.
    fn in_any_call(&mut self, function: Body, subject: Subject, at: Inst) -> Option<TagValues> {
        let values = self.values(function, subject, at, &[], DEEPEST_CALL);
        let linkage = function.module.header(function.global()).linkage;
        if values != TagValues::ANY || !linkage.is_local() {
            return Some(values);
        }
        let mut calls = self.tags.calls.get(&function.global())?.iter();
        calls.try_fold(TagValues::NONE, |all, &(caller, call)| {
            let given = constants_of(function.module.function(caller), call, &[]);
            given.iter().find(|it| it.is_some())?;
            let values = self.values(function, subject, at, &given, DEEPEST_CALL);
            (values != TagValues::ANY).then_some(all.or(values))
        })
    }

    /// The values that the tag may have at an instruction. `constants` are the function's arguments, if one call is meant.
    fn values(
        &mut self,
        function: Body,
        subject: Subject,
        at: Inst,
        constants: &[Option<u128>],
        depth: u32,
    ) -> TagValues {
        match self.within(&function, subject, at, constants) {
            Some(TagValues::ANY) if depth > 0 => self
                .across_calls(function, subject, constants, depth - 1)
                .unwrap_or(TagValues::ANY),
            found => found.unwrap_or(TagValues::ANY),
        }
    }

    /// Goes back along every path to where the pointer is defined, and keeps the values that could take that path.
    fn within(
        &mut self,
        function: &Function,
        subject: Subject,
        at: Inst,
        constants: &[Option<u128>],
    ) -> Option<TagValues> {
        let definition = subject.0.as_inst().map(|it| function.block_of(it));
        let start = definition.or(function.entry())?;
        let mut can_arrive = FxHashMap::default();
        let mut pending = vec![(function.block_of(at), TagValues::ANY)];
        while let Some((block, values)) = pending.pop() {
            let size = function.insts(block).take(self.fuel + 1).count();
            self.fuel = self.fuel.checked_sub(size)?;
            let known = can_arrive.entry(block).or_insert(TagValues::NONE);
            let values = known.or(values.and(stored_in(function, block, subject, constants)));
            if std::mem::replace(known, values) != values && block != start {
                pending.extend(
                    function
                        .predecessors(block)
                        .map(|from| (from, values.and(taking(function, (from, block), subject)))),
                );
            }
        }
        Some(can_arrive.get(&start).copied().unwrap_or(TagValues::NONE))
    }

    /// What the function that returned the pointer says of the tag, or the calls that pass it.
    fn across_calls(
        &mut self,
        function: Body,
        (base, tag): Subject,
        constants: &[Option<u128>],
        depth: u32,
    ) -> Option<TagValues> {
        let (module, tags, mut all) = (function.module, self.tags, TagValues::NONE);
        let mut include = |body: Body, pointer, at, constants: &[Option<u128>]| {
            let (base, offset) = place_of(&body, pointer)?;
            all = all.or(self.values(body, (base, tag.plus(offset)), at, constants, depth));
            (all != TagValues::ANY).then_some(())
        };
        match base {
            Value::Inst(call) => {
                let callee = exact_callee(function, call)?;
                let given = constants_of(&function, call, constants);
                for (pointer, end) in returned(&callee) {
                    include(callee, pointer, end, &given)?;
                }
            }
            // What a caller in another file passes has escaped, and so has no variants.
            Value::Arg(parameter) => {
                for &(caller, call) in tags.calls.get(&function.global())? {
                    let caller = Body::of(module, caller);
                    let pointer = *caller.arguments(call).get(parameter.position())?;
                    include(caller, pointer, call, &[])?;
                }
            }
            _ => return None,
        }
        Some(all)
    }
}
