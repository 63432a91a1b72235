//! Cuts to whole functions and variables.

use rustc_hash::FxHashSet;

use super::{Cut, erase, zero};
use crate::ir::*;
use crate::passes::scalar::calls::inline;
use crate::trace::Step;
use crate::transform::cloning::ValueMap;

#[derive(Clone, Copy)]
pub enum GlobalCut {
    /// Every call of the function goes.
    Calls(Global),
    /// The function moves into its only caller.
    Inline(Global),
    /// A function that loses a parameter is made anew, so both go by their names.
    Parameter { function: Name, parameter: Name },
    /// The variable starts as zero.
    InitialValue(Global),
}

pub fn all(module: &Module) -> Vec<Cut> {
    module.globals().rev().map(Cut::Erase).collect()
}

pub fn calls(module: &Module) -> Vec<Cut> {
    let is_function = |&global: &Global| module.header(global).signature().is_some();
    let functions = module.globals().filter(is_function);
    functions
        .map(|it| Cut::Global(GlobalCut::Calls(it)))
        .collect()
}

pub fn inlinings(module: &Module) -> Vec<Cut> {
    let functions = module.functions();
    functions
        .map(|(it, _)| Cut::Global(GlobalCut::Inline(it)))
        .collect()
}

pub fn parameters(module: &Module) -> Vec<Cut> {
    let mut cuts = Vec::new();
    for (global, body) in module.functions() {
        let function = module.header(global).name;
        let names = body.args().map(|arg| body.name(arg));
        cuts.extend(names.map(|parameter| {
            Cut::Global(GlobalCut::Parameter {
                function,
                parameter,
            })
        }));
    }
    cuts
}

pub fn initial_values(module: &Module) -> Vec<Cut> {
    let variables = module
        .globals()
        .filter(|&it| module.header(it).signature().is_none());
    variables
        .map(|it| Cut::Global(GlobalCut::InitialValue(it)))
        .collect()
}

/// Erases the globals that may go, but for those that the others need.
pub fn erase_unneeded(step: &mut Step, may_go: impl Fn(Global) -> bool) {
    let (doomed, staying): (Vec<_>, Vec<_>) = step.module().globals().partition(|&it| may_go(it));
    let needed = FxHashSet::from_iter(Donor::new(step.module().clone()).needed_for(&staying));
    for global in doomed.into_iter().filter(|it| !needed.contains(it)) {
        step.erase_global(global);
    }
}

/// Each call that names the function, with its caller.
fn calls_of(module: &Module, callee: Global) -> Vec<(Global, Inst)> {
    let mut calls = Vec::new();
    for (caller, body) in module.functions() {
        let own = body
            .all_insts()
            .filter(|&inst| body.callee(inst) == Some(callee));
        calls.extend(own.map(|inst| (caller, inst)));
    }
    calls
}

impl GlobalCut {
    pub fn make(self, step: &mut Step) {
        match self {
            Self::Calls(callee) => {
                for (caller, call) in calls_of(step.module(), callee) {
                    step.focus_on(caller);
                    if !step.op(call).is_terminator() {
                        erase(step, call);
                    }
                }
            }
            Self::Inline(callee) => {
                if let [(caller, call)] = calls_of(step.module(), callee)[..] {
                    step.focus_on(caller);
                    if inline::force(step, call, callee) {
                        erase_unneeded(step, |global| global == callee);
                    }
                }
            }
            Self::Parameter {
                function,
                parameter,
            } => {
                if let Some(global) = step.module().named(function)
                    && let Some(Value::Arg(arg)) = step.module().function(global).named(parameter)
                    && step.module().function(global).address_taken().is_empty()
                {
                    remove_parameter(step, global, arg);
                }
            }
            Self::InitialValue(variable) => {
                let pool = step.pool().clone();
                step.edit_header(variable, |header| {
                    if let GlobalKind::Variable {
                        ty,
                        initializer: Some(value),
                        ..
                    } = &mut header.kind
                    {
                        *value = pool.zero(*ty);
                    }
                });
            }
        }
    }
}

/// In its place, the body gets the first constant that a call passes, or else zero.
fn remove_parameter(step: &mut Step, old: Global, parameter: Arg) {
    let (pool, position) = (step.pool().clone(), parameter.position());
    let ty = step.module().function(old).type_of(parameter);
    let mut stand_in = None;
    for (caller, call) in calls_of(step.module(), old) {
        step.focus_on(caller);
        let argument = step.arguments(call).get(position).copied();
        let Some(argument) = argument.filter(|&it| step.type_of(it) == ty) else {
            continue;
        };
        stand_in = stand_in.or(argument.as_const().map(Value::Const));
        super::trimmings::edit_call(step, call, |data| drop_parameter(&pool, data, position));
        step.remove_operand(call, 1 + position);
    }
    let Some(stand_in) = stand_in.or(zero(&pool, ty)) else {
        return;
    };

    let body = step.module().function(old).clone();
    let mut header = step.module().header(old).clone();
    if let GlobalKind::Function { signature, .. } = &mut header.kind {
        let mut data = pool.signature_data(*signature).clone();
        drop_parameter(&pool, &mut data, position);
        *signature = pool.signature(data);
    }
    let staying = Vec::from_iter(body.args().filter(|&arg| arg != parameter));
    let empty = Function::new(
        pool,
        staying.iter().map(|&it| (body.type_of(it), body.name(it))),
    );
    let mut map = ValueMap::default();
    map.set(parameter, stand_in);
    staying
        .iter()
        .zip(empty.args())
        .for_each(|(&old, new)| map.set(old, new));

    let next = step.module().globals().skip_while(|&it| it != old).nth(1);
    step.erase_global(old);
    let new = step.reserve_global();
    step.place_global(new, header, Some(empty), next);
    step.focus_on(new);
    copy_body(step, &body, map);
    let mut substitution = Substitution::new(step.module(), [(old, new)]);
    for global in Vec::from_iter(step.module().globals()) {
        step.substitute(global, &mut substitution, |_, _| true);
    }
}

fn drop_parameter(pool: &Pool, data: &mut SignatureData, position: usize) {
    let ty = pool
        .as_function_type(data.ty)
        .expect("a signature holds a function type");
    let mut params = ty.params.to_vec();
    if position < params.len() {
        params.remove(position);
    }
    data.ty = pool.function_type(ty.result, &params, ty.variadic);
    if position < data.param_attrs.len() {
        data.param_attrs.remove(position);
    }
}

/// Fills the function in focus. `map` says what the parameters become.
fn copy_body(step: &mut Step, body: &Function, mut map: ValueMap) {
    let mut copies = Vec::new();
    for block in body.blocks() {
        let copy = step.add_block(body.name(block), None);
        map.set(block, copy);
        for inst in body.insts_and_records(block) {
            // An operand may be defined further down, so all are set once everything is there.
            let mut data = body.inst(inst).clone();
            for operand in &mut data.operands {
                *operand = step.pool().poison(body.type_of(*operand)).into();
            }
            let copy = step.insert(At::End(copy), data);
            map.set(inst, copy);
            copies.push((inst, copy));
        }
    }
    for (inst, copy) in copies {
        for (place, &operand) in body.operands(inst).iter().enumerate() {
            step.set_operand(copy, place, map.get(operand));
        }
    }
}
