//! Which calls can carry pools, and which functions must then share a signature.
//!
//! A call through a pointer passes the same arguments whatever it reaches. So its targets form a
//! *family*, and families that share a function are one. A family's signature can change only if
//! every function and every call in it is known. Any other function is a family by itself.

use petgraph::unionfind::UnionFind;
use rustc_hash::{FxHashMap, FxHashSet};

use super::{addresses, rules};
use crate::analysis::call_graph::CallGraph;
use crate::analysis::dsa::{self, Dsa};
use crate::ir::*;
use crate::trace::Rule;

pub struct Call {
    pub caller: Global,
    pub inst: Inst,
    /// Where it is in [`Dsa::calls`] of the caller.
    pub index: usize,
    /// None for a call with so many that DSA puts all that it passes into the globals graph.
    pub targets: Vec<Global>,
    pub is_wide: bool,
    pub is_direct: bool,
    pub is_callback: bool,
    /// Why it can carry no pools, if it cannot.
    pub obstacle: Option<&'static Rule>,
}

#[derive(Default)]
pub struct Family {
    pub functions: Vec<Global>,
    /// Those that can carry pools, as indices of [`Calls::all`].
    pub calls: Vec<usize>,
    /// Some of the calls go through pointers, so the clones' addresses replace the originals'.
    pub is_indirect: bool,
}

pub struct Calls {
    pub all: Vec<Call>,
    pub families: Vec<Family>,
    /// For each global, those that name it.
    pub users: FxHashMap<Global, Vec<Global>>,
    family_of: FxHashMap<Global, usize>,
    incoming: FxHashMap<Global, Vec<usize>>,
    graph: CallGraph,
}

impl Calls {
    pub fn new(module: &Module, dsa: &Dsa) -> Self {
        let mut calls = Self {
            all: Vec::new(),
            families: Vec::new(),
            users: addresses::find_users(module),
            family_of: FxHashMap::default(),
            incoming: FxHashMap::default(),
            graph: CallGraph::new(module),
        };
        let can_be_cloned: FxHashSet<Global> = module
            .functions()
            .filter(|&(function, body)| can_be_cloned(module, function, body))
            .map(|(function, _)| function)
            .collect();
        for (caller, _) in module.functions() {
            for (index, call) in dsa.calls(caller).iter().enumerate() {
                let call = describe(module, dsa, (caller, index, call), &can_be_cloned);
                for &target in &call.targets {
                    let incoming = calls.incoming.entry(target).or_default();
                    incoming.push(calls.all.len());
                }
                calls.all.push(call);
            }
        }
        calls.rule_out_variadic(module);
        calls.form_families(module, dsa);
        calls
    }

    /// The calls that may reach a function.
    pub fn to(&self, function: Global) -> &[usize] {
        self.incoming.get(&function).map_or(&[], Vec::as_slice)
    }

    pub fn family_of(&self, function: Global) -> usize {
        self.family_of[&function]
    }

    /// Whether anything still needs the function once its family's calls go to its clone.
    pub fn needs_original(&self, module: &Module, function: Global) -> bool {
        let is_replaced = self.families[self.family_of(function)].is_indirect;
        let stays = |&call: &usize| self.all[call].obstacle.is_some();
        !module.header(function).linkage.is_local()
            || (self.graph.is_address_taken(function) && !is_replaced)
            || self.to(function).iter().any(stays)
    }

    /// A variadic function cannot hand its arguments on to its clone, so it must go altogether.
    fn rule_out_variadic(&mut self, module: &Module) {
        for (function, _) in module.functions() {
            let header = module.header(function);
            let is_variadic = |signature| module.pool().signature_type(signature).variadic;
            if !header.signature().is_some_and(is_variadic) {
                continue;
            }
            let calls = self.to(function).to_vec();
            if !header.linkage.is_local()
                || self.graph.is_address_taken(function)
                || calls.iter().any(|&call| self.all[call].obstacle.is_some())
            {
                for call in calls {
                    self.all[call].obstacle = Some(&rules::FIXED_SIGNATURE);
                }
            }
        }
    }

    fn form_families(&mut self, module: &Module, dsa: &Dsa) {
        let number = |function| self.graph.node(function).map_or(0, |node| node.index());
        let mut kin = UnionFind::new(self.graph.graph.node_count());
        let is_indirect = |call: &Call| !call.is_direct && !call.targets.is_empty();
        for call in self.all.iter().filter(|call| is_indirect(call)) {
            for &target in &call.targets {
                kin.union(number(call.targets[0]), number(target));
            }
        }
        let kin_of = |call: &Call| kin.find(number(call.targets[0]));
        let is_fixed = |call: &Call| {
            let is_exposed = |&target: &Global| dsa.is_called_from_outside(target);
            call.obstacle.is_some() || call.targets.iter().any(is_exposed)
        };
        let fixed: FxHashSet<usize> = (self.all.iter())
            .filter(|call| is_indirect(call) && is_fixed(call))
            .map(kin_of)
            .collect();
        for call in self.all.iter_mut().filter(|call| is_indirect(call)) {
            if fixed.contains(&kin_of(call)) && !call.is_callback {
                call.obstacle = Some(&rules::UNKNOWN_TARGETS);
            }
        }

        let mut family_of_kin = FxHashMap::default();
        for (function, _) in module.functions() {
            let (root, next) = (kin.find(number(function)), self.families.len());
            let family = match fixed.contains(&root) {
                true => next,
                false => *family_of_kin.entry(root).or_insert(next),
            };
            if family == next {
                self.families.push(Family::default());
            }
            self.families[family].functions.push(function);
            self.family_of.insert(function, family);
        }
        for (index, call) in self.all.iter().enumerate() {
            if let (None, Some(target)) = (call.obstacle, call.targets.first()) {
                let family = &mut self.families[self.family_of[target]];
                family.calls.push(index);
                family.is_indirect |= !call.is_direct;
            }
        }
    }
}

fn describe(
    module: &Module,
    dsa: &Dsa,
    (caller, index, call): (Global, usize, &dsa::Call),
    can_be_cloned: &FxHashSet<Global>,
) -> Call {
    let (body, callees) = (module.function(caller), dsa.callees(caller, call));
    let takes_pools = |&target: &Global| {
        can_be_cloned.contains(&target) && fits(Body::new(module, body), call.inst, target)
    };
    let is_plain = matches!(body.op(call.inst), Op::Call(_) | Op::Invoke(_))
        && !body.flags(call.inst).contains(Flags::MUSTTAIL);
    let obstacle = if call.is_callback {
        Some(&rules::CALLBACK)
    } else if callees.may_be_unknown || !is_plain || !callees.inlined().iter().all(takes_pools) {
        Some(&rules::FIXED_SIGNATURE)
    } else {
        None
    };
    let named = body.callee(call.inst);
    Call {
        caller,
        inst: call.inst,
        index,
        targets: callees.inlined().to_vec(),
        is_wide: callees.is_wide(),
        is_direct: named.is_some_and(|named| *callees.functions == [named]),
        is_callback: call.is_callback,
        obstacle,
    }
}

/// Whether arguments that are added to the call would reach parameters that are added to the target.
/// A call without a prototype has another type than its target, but passes the same things.
fn fits(body: Body, call: Inst, target: Global) -> bool {
    let pool = body.pool();
    let (Some(used), Some(declared)) = (
        body.op(call).signature(),
        body.module.header(target).signature(),
    ) else {
        return false;
    };
    if pool.signature_data(used).ty == pool.signature_data(declared).ty {
        return true;
    }
    let (declared, arguments) = (pool.signature_type(declared), body.arguments(call));
    let is_word = |ty| pool.int_bits(ty).is_some_and(|bits| bits <= 64);
    let is_passed_alike = |(&argument, &parameter): (&Value, &Type)| {
        let ty = body.type_of(argument);
        ty == parameter || is_word(ty) && is_word(parameter)
    };
    let is_in_register = |ty| ty == Type::VOID || ty == Type::PTR || is_word(ty);
    let results = [body.type_of(call), declared.result];
    !declared.variadic
        && arguments.len() == declared.params.len()
        && arguments.iter().zip(declared.params).all(is_passed_alike)
        && (results[0] == results[1]
            || body.is_unused(call) && results.into_iter().all(is_in_register))
}

fn can_be_cloned(module: &Module, function: Global, body: &Function) -> bool {
    !module.is_replaceable(function)
        && !(module.pool()).has_attr(module.function_attrs(function), "naked")
        && body.address_taken().is_empty()
        && !has_must_tail_call(body)
}

pub fn has_must_tail_call(body: &Function) -> bool {
    body.all_insts()
        .any(|inst| body.flags(inst).contains(Flags::MUSTTAIL))
}
