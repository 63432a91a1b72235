//! The edits of one pool's step: create it, hand it down, and allocate from it.

use rustc_hash::{FxHashMap, FxHashSet};

use super::clones::{Clones, edit_call_signature};
use super::flow::Provider;
use super::plan::{Kind, Plan, Structure};
use super::routine::Routine;
use super::rules;
use super::runtime::Runtime;
use super::scope::Ends;
use crate::ir::*;
use crate::trace::{Fact, Step, facts};

/// What an optimizer may have learnt from `malloc` and `free`, and is not true of a pool: it is
/// ordinary memory, which keeps pointers to its objects.
const STALE_ATTRIBUTES: [&str; 17] = [
    "memory",
    "argmemonly",
    "inaccessiblememonly",
    "inaccessiblemem_or_argmemonly",
    "readnone",
    "readonly",
    "writeonly",
    "nofree",
    "allockind",
    "allocsize",
    "alloc-family",
    "allocptr",
    "allocalign",
    "noalias",
    "nocapture",
    "captures",
    "speculatable",
];

pub struct Rewriter<'a> {
    plan: &'a Plan,
    clones: Clones<'a>,
    runtime: Option<Runtime>,
    /// Those of each function that has a pool, by its original.
    ends: FxHashMap<Global, Ends>,
    /// What stands in the place of a call with another type of result, by its function's original.
    replacements: FxHashMap<(Global, Inst), Inst>,
    /// The functions whose callers have lost their stale attributes by `forget_in_callers`.
    has_forgetful_callers: FxHashSet<Global>,
    /// For each need, whether it has been rewritten to use its pool.
    pub is_pooled: Vec<bool>,
}

impl<'a> Rewriter<'a> {
    pub fn new(plan: &'a Plan) -> Self {
        Self {
            plan,
            clones: Clones::new(plan),
            runtime: None,
            ends: FxHashMap::default(),
            replacements: FxHashMap::default(),
            has_forgetful_callers: FxHashSet::default(),
            is_pooled: vec![false; plan.flow.needs.len()],
        }
    }

    /// The function that now has this one's body.
    pub fn current(&self, original: Global) -> Global {
        self.clones.current(original)
    }

    /// The call that now does the work of a site.
    pub fn current_site(&self, function: Global, site: Inst) -> Inst {
        *self.replacements.get(&(function, site)).unwrap_or(&site)
    }

    pub fn make_pool(&mut self, step: &mut Step, structure: &Structure) {
        let (flow, needs) = (&self.plan.flow, &self.plan.flow.needs);
        // An earlier pool may have come the same way.
        let reached = flow.reach(structure.roots.iter().copied(), |need| {
            let callees = flow.outgoing(need).map(|link| link.callee);
            callees.filter(|&callee| !self.is_pooled[callee])
        });
        for need in reached.iter().map(|&need| &needs[need]) {
            if need.provider == Provider::Caller {
                self.clones.ensure(step, need.function);
            }
        }
        let descriptor = self.create(step, structure);
        for need in reached {
            self.is_pooled[need] = true;
            step.focus_on(self.current(needs[need].function));
            let pool = match needs[need].provider {
                Provider::Own | Provider::Global => descriptor,
                Provider::Caller => {
                    let parameter = step.args().nth(self.clones.position(need));
                    parameter.expect("the clone has it").into()
                }
            };
            self.use_pool(step, need, pool);
            if needs[need].is_cut_off {
                self.forget_in_callers(step, needs[need].function);
            }
        }
    }

    /// Where a need has no links, this reaches the calls and functions that those would.
    fn forget_in_callers(&mut self, step: &mut Step, function: Global) {
        let (calls, pool) = (&self.plan.calls, step.pool().clone());
        let mut pending = vec![function];
        while let Some(callee) = pending.pop() {
            if !self.has_forgetful_callers.insert(callee) {
                continue;
            }
            for call in calls.to(callee).iter().map(|&call| &calls.all[call]) {
                step.focus_on(self.current(call.caller));
                edit_call_signature(step, call.inst, |data| forget_attributes(&pool, data));
                forget_own_attributes(step);
                pending.push(call.caller);
            }
        }
    }

    fn displace(&mut self, function: Global, old: Inst, new: Inst) {
        self.replacements.insert((function, old), new);
        if let Some(ends) = self.ends.get_mut(&function).filter(|it| it.first == old) {
            ends.first = new;
        }
    }

    fn runtime(&mut self) -> &mut Runtime {
        self.runtime.get_or_insert_with(Runtime::read)
    }

    /// Gives the address of the pool's descriptor.
    fn create(&mut self, step: &mut Step, structure: &Structure) -> Value {
        let (pool, home) = (step.pool().clone(), self.current(structure.home));
        let init = self.runtime().function(step, "poolinit");
        let destroy =
            (!structure.is_global()).then(|| self.runtime().function(step, "pooldestroy"));
        let ty = self.runtime().descriptor_type(step);
        let name = structure.descriptor_name(&pool);
        let number = |value: u64| pool.int(Type::I64, value.into());
        let (kind, alignment) = (number(structure.kind as u64), structure.alignment);
        let keeping = (structure.keeps_slab)
            .then(|| ["pooladopt", "poolspare"].map(|it| self.runtime().function(step, it)));
        let (rule, facts): (_, &[Fact]) = match structure.start {
            Some(block) => (&rules::CREATE_LATER, facts![structure.name, home, block]),
            None if structure.is_global() => (&rules::CREATE_GLOBAL, facts![structure.name, home]),
            None => (&rules::CREATE, facts![structure.name, home]),
        };
        step.focus_on(home);
        let whole = (self.ends.entry(structure.home)).or_insert_with(|| Ends::of(step));
        step.sub_step(rule, facts, |step| {
            let part = structure.start.map(|block| Ends::from(step, block));
            let ends = part.as_ref().unwrap_or(whole);
            let at = At::Before(ends.first);
            let descriptor: Value = if structure.is_global() {
                // It starts out as `poolinit` leaves it, for a function that is run without `main`.
                let mut fields = vec![pool.zero(Type::PTR); 5];
                fields.extend([number(alignment - 1), kind]);
                add_variable(step, name, pool.aggregate(ty, &fields)).into()
            } else {
                let start = At::Start(step.entry().expect("a function has a block"));
                step.build(start)
                    .name(name)
                    .alloca(ty, pool.abi_align(Type::PTR))
                    .into()
            };
            (step.build(at)).call(init, &[descriptor, kind.into(), number(alignment).into()]);
            if let Some([adopt, keep]) = keeping {
                let spare = add_variable(
                    step,
                    pool.derived_name(name, ".spare"),
                    pool.zero(Type::PTR),
                )
                .into();
                step.build(at).call(adopt, &[descriptor, spare]);
                for &exit in &ends.exits {
                    step.build(At::Before(exit))
                        .call(keep, &[descriptor, spare]);
                }
            }
            if let Some(destroy) = destroy {
                for &exit in &ends.exits {
                    step.build(At::Before(exit)).call(destroy, &[descriptor]);
                }
            }
            descriptor
        })
    }

    /// Rewrites one need, in the function in focus.
    fn use_pool(&mut self, step: &mut Step, need: usize, pool: Value) {
        let Plan {
            flow, calls, kinds, ..
        } = self.plan;
        let (constants, kind) = (step.pool().clone(), kinds[need].expect("a pool reaches it"));
        forget_own_attributes(step);
        for &(inst, routine) in &flow.needs[need].sites {
            let new = self.runtime().function(step, routine_name(routine, kind));
            let old = step.called_value(inst);
            step.sub_step(&rules::USE_POOL, facts![inst, old, new, pool], |step| {
                convert_arguments(step, inst, routine);
                // Old C gives `free` a result, and may declare that of `malloc` as `long`.
                let result = if routine == Routine::Free {
                    Type::VOID
                } else {
                    Type::PTR
                };
                if step.type_of(inst) != result {
                    let arguments = [&[pool], step.arguments(inst)].concat();
                    let call = step
                        .build(At::Before(inst))
                        .like(inst)
                        .call(new, &arguments);
                    if routine != Routine::Free {
                        let number =
                            step.build(At::Before(inst))
                                .cast(CastOp::PtrToInt, call, Type::I64);
                        step.replace_all_uses(inst, number);
                    }
                    step.erase(inst);
                    self.displace(flow.needs[need].function, inst, call);
                    return;
                }
                let declared = step.module().header(new).signature();
                let ty = constants
                    .signature_data(declared.expect("it is a function"))
                    .ty;
                edit_call_signature(step, inst, |data| *data = SignatureData::plain(ty));
                step.set_flags(inst, Flags::empty());
                step.set_attachments(inst, Attachments::NONE);
                step.set_callee(inst, new);
                step.insert_argument(inst, 0, pool);
            });
        }
        for link in flow.outgoing(need) {
            let call = calls.all[link.call].inst;
            edit_call_signature(step, call, |data| forget_attributes(&constants, data));
            if flow.needs[link.callee].provider != Provider::Caller {
                continue;
            }
            let position = self.clones.position(link.callee);
            if step.arguments(call)[position] != pool {
                step.sub_step(&rules::PASS_POOL, facts![call, pool], |step| {
                    // A tail call may not be given the address of its caller's stack slot.
                    step.set_flags(call, step.flags(call) - Flags::TAIL);
                    step.set_argument(call, position, pool);
                });
            }
        }
    }
}

/// Old C passes sizes as `int` or `unsigned`, and perhaps an object as `long`.
fn convert_arguments(step: &mut Step, call: Inst, routine: Routine) {
    let object = step.arguments(call)[0];
    if routine.frees() && step.type_of(object) != Type::PTR {
        let pointer =
            step.build(At::Before(call))
                .named("object")
                .cast(CastOp::IntToPtr, object, Type::PTR);
        step.set_argument(call, 0, pointer);
    }
    for (size, position) in step.arguments(call).to_vec().into_iter().zip(0..) {
        if [Type::I64, Type::PTR].contains(&step.type_of(size)) {
            continue;
        }
        let wide: Value = match step.pool().as_int(size) {
            Some(constant) => step.pool().int(Type::I64, constant as i128).into(),
            None => {
                let builder = step.build(At::Before(call)).named("size");
                builder.cast(CastOp::ZExt, size, Type::I64).into()
            }
        };
        step.set_argument(call, position, wide);
    }
}

fn routine_name(routine: Routine, kind: Kind) -> &'static str {
    let by_kind = match routine {
        Routine::Malloc => ["poolalloc_bump", "poolalloc", "poolalloc_any"],
        Routine::Calloc => ["poolcalloc_bump", "poolcalloc", "poolcalloc_any"],
        Routine::Free => ["poolfree", "poolfree", "poolfree_any"],
        Routine::Realloc => ["poolrealloc"; 3],
    };
    by_kind[kind as usize]
}

/// Those of the function in focus.
fn forget_own_attributes(step: &mut Step) {
    let pool = step.pool().clone();
    step.edit_header(step.global(), |header| {
        if let GlobalKind::Function { signature, .. } = &mut header.kind {
            let mut data = pool.signature_data(*signature).clone();
            forget_attributes(&pool, &mut data);
            *signature = pool.signature(data);
        }
    });
}

fn forget_attributes(pool: &Pool, data: &mut SignatureData) {
    let whole = [&mut data.function_attrs, &mut data.result_attrs];
    for attributes in whole.into_iter().chain(&mut data.param_attrs) {
        *attributes = pool.without_attrs(*attributes, &STALE_ATTRIBUTES);
    }
}

fn add_variable(step: &mut Step, name: Name, initializer: Const) -> Const {
    let kind = GlobalKind::Variable {
        ty: step.pool().const_type(initializer),
        is_constant: false,
        initializer: Some(initializer),
        attrs: AttrSet::EMPTY,
    };
    let global = step.add_global(Header::new(name, Linkage::Internal, kind), None);
    step.module().address(global)
}
