//! What keeps a structure on `malloc`.

use rustc_hash::{FxHashMap, FxHashSet};

use super::blame::Obstacle;
use super::calls::{Calls, must_tail_call};
use super::flow::{Flow, Provider};
use super::rules;
use crate::analysis::dsa::{Cause, Dsa, NodeFlags, NodeId};
use crate::analysis::effects;
use crate::analysis::library::{self, Control};
use crate::ir::*;

pub struct Obstacles<'a> {
    module: &'a Module,
    dsa: &'a Dsa,
    calls: &'a Calls,
    flow: &'a Flow,
    /// For each function that may be left without returning, a call that does so.
    unwinding: FxHashMap<Global, (Global, Inst)>,
    /// For each function that another thread may run, one that the thread may begin in.
    concurrent: FxHashMap<Global, Global>,
    with_must_tail: FxHashMap<Global, Inst>,
}

impl<'a> Obstacles<'a> {
    pub fn new(module: &'a Module, dsa: &'a Dsa, calls: &'a Calls, flow: &'a Flow) -> Self {
        Self {
            module,
            dsa,
            calls,
            flow,
            concurrent: concurrent_functions(module, dsa),
            unwinding: unwinding_functions(module, dsa, calls),
            with_must_tail: (module.functions())
                .filter_map(|(function, body)| Some((function, must_tail_call(body)?)))
                .collect(),
        }
    }

    /// For the structure whose pool would begin at these needs, and be set up in `home`.
    pub fn find(&self, roots: &[usize], home: Global) -> Option<Obstacle> {
        let needs = || roots.iter().map(|&root| &self.flow.needs[root]);
        let of_calls = needs().find_map(|need| need.obstacle);
        let first = &self.flow.needs[roots[0]];
        // A call that does not fit also makes its node external, and is the better reason.
        let misdeclared = of_calls.filter(|it| it.rule.name == rules::MISDECLARED.name);
        if let Some(obstacle) = misdeclared
            .or_else(|| self.in_node(first.node, home))
            .or(of_calls)
        {
            return Some(obstacle);
        }
        let is_main = Some(home) == self.module.function_named("main");
        let caller = self.calls.to(home).first().map(|&it| &self.calls.all[it]);
        let blame = |rule| Obstacle::new(rule, home);
        if first.provider != Provider::Global {
            let jump = self
                .unwinding
                .get(&home)
                .filter(|_| !is_main || caller.is_some());
            let tail_call = self
                .with_must_tail
                .get(&home)
                .map(|&call| blame(&rules::LEFT_BY_TAIL).at(home, call));
            return jump
                .map(|&(function, call)| blame(&rules::JUMPED_OVER).at(function, call))
                .or(tail_call);
        }
        if !is_main {
            return Some(blame(&rules::NO_MAIN));
        } else if let Some(call) = caller {
            return Some(blame(&rules::MAIN_AGAIN).at(call.caller, call.inst));
        } else if let Some(list) = self.module.find("llvm.global_ctors") {
            return Some(Obstacle::new(&rules::BEFORE_MAIN, list));
        }
        let &entry = needs().find_map(|need| self.concurrent.get(&need.function))?;
        Some(Obstacle::new(&rules::THREADS, entry))
    }

    pub fn is_concurrent(&self, function: Global) -> bool {
        self.concurrent.contains_key(&function)
    }

    fn in_node(&self, node: NodeId, home: Global) -> Option<Obstacle> {
        let heap = self.dsa.bottom_up().heap;
        let cause = |cause| heap.cause(node, cause);
        let (rule, event) = match cause(Cause::Escape) {
            _ if let Some(call) = cause(Cause::Carving) => (&rules::CARVED, call),
            Some(event) if cause(Cause::Forgery) == Some(event) => (&rules::UNKNOWN, event),
            Some(event) if cause(Cause::Blur) == Some(event) => (&rules::AS_NUMBER, event),
            Some(event) if heap.node(node).flags.contains(NodeFlags::EXTERNAL) => {
                (&rules::EXTERNAL, event)
            }
            Some(event) => (&rules::EXPORTED, event),
            None => (&rules::FOREIGN, cause(Cause::Library)?),
        };
        let culprit = heap.carver(self.module, node).unwrap_or(home);
        Some(Obstacle {
            rule,
            culprit,
            place: event.subject(),
        })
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
fn unwinding_functions(
    module: &Module,
    dsa: &Dsa,
    calls: &Calls,
) -> FxHashMap<Global, (Global, Inst)> {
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
    let first_jump = |(function, body): (Global, &Function)| {
        Some((
            function,
            (function, body.all_insts().find(|&it| unwinds(body, it))?),
        ))
    };
    let mut pending = Vec::from_iter(module.functions().filter_map(first_jump));
    let wide_calls = calls.all.iter().filter(|call| call.is_wide);
    let mut wide_callers: Vec<Global> = wide_calls.map(|call| call.caller).collect();
    let mut found = FxHashMap::default();
    while let Some((function, jump)) = pending.pop() {
        if found.insert(function, jump).is_none() {
            pending.extend(
                calls
                    .to(function)
                    .iter()
                    .map(|&it| (calls.all[it].caller, jump)),
            );
            if dsa.is_widely_called(function) {
                pending.extend(wide_callers.drain(..).map(|it| (it, jump)));
            }
        }
    }
    found
}
