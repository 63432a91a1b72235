//! What keeps a structure on `malloc`.

use rustc_hash::{FxHashMap, FxHashSet};

use super::calls::{Calls, has_must_tail_call};
use super::flow::{Flow, Obstacle, Provider};
use super::rules;
use crate::analysis::dsa::{Dsa, NodeFlags};
use crate::analysis::effects;
use crate::analysis::library::{self, Control};
use crate::ir::*;
use crate::trace::Rule;

pub struct Obstacles<'a> {
    module: &'a Module,
    dsa: &'a Dsa,
    calls: &'a Calls,
    flow: &'a Flow,
    /// For each need, whether it or a callee's has an allocator with the wrong type.
    misdeclared: Vec<bool>,
    unwinding: FxHashSet<Global>,
    /// For each function that another thread may run, one that the thread may begin in.
    concurrent: FxHashMap<Global, Global>,
    with_must_tail: FxHashSet<Global>,
}

impl<'a> Obstacles<'a> {
    pub fn new(module: &'a Module, dsa: &'a Dsa, calls: &'a Calls, flow: &'a Flow) -> Self {
        Self {
            module,
            dsa,
            calls,
            flow,
            misdeclared: flow.any_below(|_, need| need.is_misdeclared),
            concurrent: concurrent_functions(module, dsa),
            unwinding: unwinding_functions(module, dsa, calls),
            with_must_tail: (module.functions())
                .filter_map(|(function, body)| has_must_tail_call(body).then_some(function))
                .collect(),
        }
    }

    /// For the structure whose pool would begin at these needs, and be set up in `home`.
    pub fn find(&self, roots: &[usize], home: Global) -> Option<Obstacle> {
        const IN_NODE: [(NodeFlags, &Rule); 3] = [
            (NodeFlags::ESCAPED, &rules::EXTERNAL),
            (NodeFlags::UNKNOWN, &rules::UNKNOWN),
            (NodeFlags::FOREIGN, &rules::FOREIGN),
        ];
        let needs = || roots.iter().map(|&root| &self.flow.needs[root]);
        let first = &self.flow.needs[roots[0]];
        let flags = self.dsa.bottom_up().flags(first.node);
        if roots.iter().any(|&root| self.misdeclared[root]) {
            return Some((&rules::MISDECLARED, home));
        }
        if let Some(&(_, rule)) = IN_NODE.iter().find(|(bad, _)| flags.intersects(*bad)) {
            return Some((rule, home));
        }
        if let Some(obstacle) = needs().find_map(|need| need.obstacle) {
            return Some(obstacle);
        }
        let is_start =
            Some(home) == self.module.function_named("main") && self.calls.to(home).is_empty();
        if first.provider != Provider::Global {
            let may_leak = self.unwinding.contains(&home) && !is_start;
            return (may_leak || self.with_must_tail.contains(&home))
                .then_some((&rules::NO_EXIT, home));
        }
        if !is_start || self.module.find("llvm.global_ctors").is_some() {
            return Some((&rules::NO_START, home));
        }
        let &entry = needs().find_map(|need| self.concurrent.get(&need.function))?;
        Some((&rules::THREADS, entry))
    }
}

fn concurrent_functions(module: &Module, dsa: &Dsa) -> FxHashMap<Global, Global> {
    let functions = module.functions().map(|(function, _)| function);
    let entries = functions.filter(|&function| dsa.may_start_thread(function));
    let mut pending: Vec<(Global, Global)> = entries.map(|entry| (entry, entry)).collect();
    let mut found = FxHashMap::from_iter(pending.iter().copied());
    let mut wide_sets = FxHashSet::default();
    while let Some((function, entry)) = pending.pop() {
        let sets = dsa
            .calls(function)
            .iter()
            .map(|it| dsa.callees(function, it));
        let sets = sets.filter(|set| !set.is_wide() || wide_sets.insert(set.functions[0]));
        for &callee in sets.flat_map(|set| set.functions.iter()) {
            if module.body(callee).is_some() && !found.contains_key(&callee) {
                found.insert(callee, entry);
                pending.push((callee, entry));
            }
        }
    }
    found
}

/// The functions that may be left other than by returning, while the program goes on.
fn unwinding_functions(module: &Module, dsa: &Dsa, calls: &Calls) -> FxHashSet<Global> {
    let any_inst = |test: &dyn Fn(&Function, Inst) -> bool| {
        let mut bodies = module.functions();
        bodies.any(|(_, body)| body.all_insts().any(|inst| test(body, inst)))
    };
    let can_jump_back =
        any_inst(&|body, inst| effects::returns_twice(Body::new(module, body), inst));
    let can_catch = any_inst(&|body, inst| body.op(inst).is_pad());
    let unwinds = |body: &Function, inst: Inst| {
        let Some(callee) = body.callee(inst).filter(|&it| module.body(it).is_none()) else {
            return false;
        };
        match library::describe(module, callee).map(|known| known.control) {
            Some(Control::Unwinds) => true,
            // An `invoke` leads to a `resume`, before which the pool is destroyed.
            Some(Control::Anywhere) | None => {
                let may_throw =
                    effects::call_attr(Body::new(module, body), inst, "nounwind").is_none();
                can_jump_back || can_catch && may_throw && matches!(body.op(inst), Op::Call(_))
            }
            Some(_) => false,
        }
    };
    let mut pending: Vec<Global> = (module.functions())
        .filter(|(_, body)| body.all_insts().any(|inst| unwinds(body, inst)))
        .map(|(function, _)| function)
        .collect();
    let wide_calls = calls.all.iter().filter(|call| call.is_wide);
    let mut wide_callers: Vec<Global> = wide_calls.map(|call| call.caller).collect();
    let mut found = FxHashSet::default();
    while let Some(function) = pending.pop() {
        if found.insert(function) {
            pending.extend(calls.to(function).iter().map(|&it| calls.all[it].caller));
            if dsa.is_widely_called(function) {
                pending.append(&mut wide_callers);
            }
        }
    }
    found
}
