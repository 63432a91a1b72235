//! Which calls can carry pools, and which functions must then share a signature.
//!
//! A call through a pointer passes the same arguments whatever it reaches. So its targets form a
//! *family*, and families that share a function are one. A family's signature can change only if
//! every function and every call in it is known. Any other function is a family by itself.

use petgraph::unionfind::UnionFind;
use rustc_hash::FxHashMap;

use super::blame::Obstacle;
use super::{addresses, rules};
use crate::analysis::call_graph::CallGraph;
use crate::analysis::dsa::{self, Dsa};
use crate::ir::*;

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
    pub obstacle: Option<Obstacle>,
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
        let fixed = module
            .bodies()
            .filter_map(|it| Some((it.global(), why_not_cloned(it)?)))
            .collect();
        for (caller, _) in module.functions() {
            for (index, call) in dsa.calls(caller).iter().enumerate() {
                let call = describe(module, dsa, (caller, index, call), &fixed);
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
                    self.all[call]
                        .obstacle
                        .get_or_insert(Obstacle::new(&rules::VARIADIC, function));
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
        let why_fixed = |call: &Call| {
            let exposed = call
                .targets
                .iter()
                .find(|&&it| dsa.is_called_from_outside(it));
            let place = call
                .obstacle
                .map(|it| it.place)
                .or(exposed.map(|&it| (it, None)))?;
            Some((kin_of(call), place))
        };
        let fixed: FxHashMap<usize, _> = self
            .all
            .iter()
            .filter(|it| is_indirect(it))
            .filter_map(why_fixed)
            .collect();
        for call in self.all.iter_mut().filter(|call| is_indirect(call)) {
            if let Some(&place) = fixed.get(&kin_of(call)) {
                call.obstacle.get_or_insert(Obstacle {
                    place,
                    ..Obstacle::new(&rules::FIXED_TARGET, call.targets[0])
                });
            }
        }

        let mut family_of_kin = FxHashMap::default();
        for (function, _) in module.functions() {
            let (root, next) = (kin.find(number(function)), self.families.len());
            let family = match fixed.contains_key(&root) {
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
    fixed: &FxHashMap<Global, Obstacle>,
) -> Call {
    let (body, callees) = (module.function(caller), dsa.callees(caller, call));
    let named = body.callee(call.inst);
    let is_direct = named.is_some_and(|named| *callees.functions == [named]);
    let is_plain = matches!(body.op(call.inst), Op::Call(_) | Op::Invoke(_))
        && !body.flags(call.inst).contains(Flags::MUSTTAIL);
    let why_not = |&target: &Global| {
        let rule = match fixed.get(&target) {
            _ if call.is_callback => &rules::CALLBACK,
            Some(&obstacle) => return Some(obstacle),
            _ if module.body(target).is_none() => {
                return Some(Obstacle::new(&rules::FIXED_TARGET, target));
            }
            _ if callees.may_be_unknown => &rules::UNSEEN_TARGET,
            _ if !is_plain => &rules::MUST_TAIL,
            _ if !fits(Body::new(module, body), call.inst, target, is_direct) => &rules::MISMATCH,
            _ => return None,
        };
        Some(Obstacle::new(rule, target).at(caller, call.inst))
    };
    let obstacle = callees.inlined().iter().find_map(why_not);
    Call {
        caller,
        inst: call.inst,
        index,
        targets: callees.inlined().to_vec(),
        is_wide: callees.is_wide(),
        is_direct,
        is_callback: call.is_callback,
        obstacle,
    }
}

/// Whether arguments that are added to the call would reach parameters that are added to the target.
/// Old C mixes pointers and integers, which travel in the same registers. If it calls by name, it may
/// also pass too few or too many.
fn fits(body: Body, call: Inst, target: Global, is_direct: bool) -> bool {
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
    let is_word = |ty| ty == Type::PTR || pool.int_bits(ty).is_some_and(|bits| bits <= 64);
    let are_alike = |one, other| one == other || is_word(one) && is_word(other);
    let types = Vec::from_iter(arguments.iter().map(|&it| body.type_of(it)));
    let common = types.len().min(declared.params.len());
    let mut unmatched = types[common..].iter().chain(&declared.params[common..]);
    let results = [body.type_of(call), declared.result];
    !declared.variadic
        && types
            .iter()
            .zip(declared.params)
            .all(|(&one, &other)| are_alike(one, other))
        && unmatched.all(|&ty| is_direct && is_word(ty))
        && (are_alike(results[0], results[1])
            || body.is_unused(call) && results.iter().all(|&ty| ty == Type::VOID || is_word(ty)))
}

fn why_not_cloned(body: Body) -> Option<Obstacle> {
    let function = body.global();
    let rule = match must_tail_call(&body) {
        Some(call) => return Some(Obstacle::new(&rules::MUST_TAIL, function).at(function, call)),
        None if body.module.is_replaceable(function) => &rules::REPLACEABLE,
        None if body.has_attr("naked") => &rules::NAKED,
        None if !body.address_taken().is_empty() => &rules::BLOCK_ADDRESS,
        None => return None,
    };
    Some(Obstacle::new(rule, function))
}

pub fn must_tail_call(body: &Function) -> Option<Inst> {
    body.all_insts()
        .find(|&inst| body.flags(inst).contains(Flags::MUSTTAIL))
}
