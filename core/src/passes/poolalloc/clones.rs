//! Clones a family of functions to take pools, after their other parameters.
//!
//! A family is cloned once, by the first step that needs it, with parameters for all the pools
//! that may ever reach it. Every call passes null until a pool's step says otherwise. The original
//! goes, or stays as a thin function that calls the clone, so each body exists only once.

use rustc_hash::FxHashMap;

use super::flow::Provider;
use super::plan::Plan;
use super::{addresses, rules};
use crate::ir::*;
use crate::trace::{Step, facts};

pub struct Clones<'a> {
    plan: &'a Plan,
    /// For each family, the needs that each of its pool parameters serves.
    parameters: Vec<Vec<Vec<usize>>>,
    made: FxHashMap<Global, Global>,
    /// For each need of a cloned function, the position of its pool among all the parameters.
    positions: FxHashMap<usize, usize>,
}

impl<'a> Clones<'a> {
    pub fn new(plan: &'a Plan) -> Self {
        let mut parameters = vec![Vec::<Vec<usize>>::new(); plan.calls.families.len()];
        for (index, need) in plan.flow.needs.iter().enumerate() {
            if need.provider != Provider::Caller || plan.kinds[index].is_none() {
                continue;
            }
            let parameters = &mut parameters[plan.calls.family_of(need.function)];
            let fits = |served: &&mut Vec<usize>| {
                let is_other = |&other: &usize| plan.flow.needs[other].function != need.function;
                served.iter().all(is_other) && can_share(plan, index, served[0])
            };
            match parameters.iter_mut().find(fits) {
                Some(served) => served.push(index),
                None => parameters.push(vec![index]),
            }
        }
        Self {
            plan,
            parameters,
            made: FxHashMap::default(),
            positions: FxHashMap::default(),
        }
    }

    /// The function that now has this one's body.
    pub fn current(&self, original: Global) -> Global {
        self.made.get(&original).copied().unwrap_or(original)
    }

    pub fn position(&self, need: usize) -> usize {
        self.positions[&need]
    }

    /// Clones the function with its family, unless that has been done.
    pub fn ensure(&mut self, step: &mut Step, function: Global) {
        if self.made.contains_key(&function) {
            return;
        }
        let calls = &self.plan.calls;
        let index = calls.family_of(function);
        let (family, parameters) = (&calls.families[index], &self.parameters[index]);
        let first = step.module().function(function).args().len();
        let mut names = Vec::new();
        for (served, position) in parameters.iter().zip(first..) {
            names.push(self.plan.parameter_names[served[0]]);
            (self.positions).extend(served.iter().map(|&need| (need, position)));
        }
        let rule = match family.is_indirect {
            true => &rules::CLONE_TARGET,
            false => &rules::CLONE,
        };
        for &original in &family.functions {
            step.focus_on(original);
            let clone = step.sub_step(rule, facts![original], |step| clone(step, original, &names));
            self.made.insert(original, clone);
        }
        step.set_focus(None);
        step.sub_step(&rules::REDIRECT, facts![function], |step| {
            self.redirect(step, index, first, names.len());
        });
        for &original in &family.functions {
            if step.module().contains(original) {
                step.focus_on(original);
                step.sub_step(&rules::FORWARD, facts![original], |step| {
                    forward(step, self.current(original), names.len());
                });
            }
        }
    }

    /// Turns a family's calls and addresses to the clones, and erases the originals that can go.
    fn redirect(&self, step: &mut Step, family: usize, first: usize, count: usize) {
        let (calls, pool) = (&self.plan.calls, step.pool().clone());
        let family = &calls.families[family];
        let declared = step.module().header(family.functions[0]).signature();
        let is_variadic = declared.is_some_and(|it| pool.signature_type(it).variadic);
        for call in family.calls.iter().map(|&call| &calls.all[call]) {
            step.focus_on(self.current(call.caller));
            if !is_variadic {
                match_arguments(step, call.inst, call.targets[0]);
            }
            // A call without a prototype gets one, which says where the pools go.
            let arguments = step.arguments(call.inst).iter();
            let types: Vec<Type> = arguments.map(|&it| step.type_of(it)).collect();
            let prototype = pool.function_type(step.type_of(call.inst), &types, false);
            edit_call_signature(step, call.inst, |data| {
                if !is_variadic {
                    data.ty = prototype;
                }
                add_parameters(&pool, data, count);
            });
            for _ in 0..count {
                step.insert_argument(call.inst, first, pool.zero(Type::PTR));
            }
            if call.is_direct {
                step.set_callee(call.inst, self.current(call.targets[0]));
            }
        }
        for &original in &family.functions {
            if !calls.needs_original(step.module(), original) {
                step.erase_global(original);
            }
        }
        if family.is_indirect {
            let pairs = family.functions.iter().map(|&it| (it, self.current(it)));
            let users = family.functions.iter().filter_map(|it| calls.users.get(it));
            let users = users.flatten().map(|&user| self.current(user));
            addresses::replace(step, pairs, users.collect());
        }
    }
}

/// Gives a call as many arguments as its callee has parameters.
fn match_arguments(step: &mut Step, call: Inst, callee: Global) {
    let (pool, callee) = (step.pool().clone(), step.module().function(callee));
    let types = Vec::from_iter(callee.args().map(|it| callee.type_of(it)));
    for position in (types.len()..step.arguments(call).len()).rev() {
        // The callee is the first operand.
        step.remove_operand(call, position + 1);
    }
    for (position, &ty) in types.iter().enumerate().skip(step.arguments(call).len()) {
        step.insert_argument(call, position, pool.zero(ty));
    }
    edit_call_signature(step, call, |data| data.param_attrs.truncate(types.len()));
}

/// Two functions of a family can take their pools in the same place if every call through a
/// pointer has the same pool for both.
fn can_share(plan: &Plan, first: usize, second: usize) -> bool {
    let callers = |need: usize| {
        let links = plan.flow.incoming(need);
        links
            .filter(|link| !plan.calls.all[link.call].is_direct)
            .map(|link| (link.call, link.caller))
    };
    callers(first).eq(callers(second))
}

fn clone(step: &mut Step, original: Global, pools: &[Name]) -> Global {
    let (module, pool) = (step.module(), step.pool().clone());
    let parameters = pools.iter().map(|&name| (Type::PTR, name));
    let body = module.function(original).with_more_params(parameters);
    let mut header = Header {
        name: pool.derived_name(module.header(original).name, ".pooled"),
        linkage: Linkage::Internal,
        qualifiers: Vec::new(),
        comdat: None,
        ..module.header(original).clone()
    };
    if let GlobalKind::Function { signature, .. } = &mut header.kind {
        let mut data = pool.signature_data(*signature).clone();
        add_parameters(&pool, &mut data, pools.len());
        *signature = pool.signature(data);
    }
    let clone = step.reserve_global();
    step.place_global(clone, header, Some(body), Some(original));
    clone
}

fn add_parameters(pool: &Pool, data: &mut SignatureData, count: usize) {
    let ty = pool.as_function_type(data.ty).expect("it is a signature's");
    let parameters = [ty.params, &vec![Type::PTR; count]].concat();
    // A variadic call has attributes for the arguments that now come after the pools.
    let first = ty.params.len();
    if data.param_attrs.len() > first {
        (data.param_attrs).splice(first..first, vec![AttrSet::EMPTY; count]);
    }
    data.ty = pool.function_type(ty.result, &parameters, ty.variadic);
}

pub fn edit_call_signature(step: &mut Step, call: Inst, edit: impl FnOnce(&mut SignatureData)) {
    let (pool, op) = (step.pool().clone(), step.op(call));
    let mut data = (pool.signature_data(op.signature().expect("it is a call"))).clone();
    edit(&mut data);
    let signature = pool.signature(data);
    let op = match op {
        Op::Invoke(_) => Op::Invoke(signature),
        Op::CallBr(_) => Op::CallBr(signature),
        _ => Op::Call(signature),
    };
    step.set_op(call, op);
}

/// Replaces the body in focus with a call to its clone, which has its debug information now.
fn forward(step: &mut Step, clone: Global, pools: usize) {
    let pool = step.pool().clone();
    for block in Vec::from_iter(step.blocks().rev()) {
        step.erase_block(block);
    }
    step.edit_header(step.global(), |header| {
        header.attachments = Attachments::NONE
    });
    let mut arguments: Vec<Value> = step.args().map(Value::from).collect();
    arguments.extend(vec![Value::from(pool.zero(Type::PTR)); pools]);
    let entry = step.add_block(pool.name("entry"), None);
    let call = step
        .build(At::End(entry))
        .named("result")
        .call(clone, &arguments);
    let result = (step.type_of(call) != Type::VOID).then_some(call.into());
    step.build(At::End(entry)).ret(result);
}
