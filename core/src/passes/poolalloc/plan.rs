//! Decides everything before the first edit: the structures, what forbids a pool, and the kind of
//! each. So no decision depends on which steps are refused.

use indexmap::IndexMap;
use rustc_hash::{FxBuildHasher, FxHashSet};

use super::calls::{Calls, has_must_tail_call};
use super::flow::{Flow, Obstacle, Routine, Source};
use super::names::Names;
use super::{layout, rules};
use crate::analysis::dsa::{Dsa, NodeFlags, NodeId, Site};
use crate::ir::*;
use crate::sorting::OrderByKey;

const STARTS_THREADS: [&str; 4] = [
    "pthread_create",
    "thrd_create",
    "__kmpc_fork_call",
    "GOMP_parallel",
];

const UNWINDS: [&str; 6] = [
    "longjmp",
    "_longjmp",
    "siglongjmp",
    "__longjmp_chk",
    "__cxa_throw",
    "__cxa_rethrow",
];

/// The runtime knows these by their numbers. Its routines for one also take the kinds before it.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Kind {
    Bump,
    OneSize,
    AnySize,
}

/// A heap node, in the function that bounds its life.
pub struct Structure {
    /// Unique in the module.
    pub name: Symbol,
    /// For a global pool, `main`.
    pub home: Global,
    pub is_global: bool,
    /// Every need that the pool reaches, as indices of [`Flow::needs`].
    pub needs: Vec<usize>,
    pub obstacle: Option<Obstacle>,
    pub kind: Kind,
    pub has_many_objects: bool,
}

pub struct Plan {
    pub calls: Calls,
    pub flow: Flow,
    /// Those of callees first, so that a function gets its own pools before it is cloned.
    pub structures: Vec<Structure>,
    /// For each need, the most general kind of the pools that may reach it, if any may.
    pub kinds: Vec<Option<Kind>>,
    /// For each need, the name of its pool as a parameter.
    pub parameter_names: Vec<Name>,
    /// The needs of global pools in functions that may run at any time, such as exit handlers.
    pub untimely: FxHashSet<usize>,
    pub alignment: u64,
}

impl Plan {
    pub fn new(module: &Module, dsa: &Dsa) -> Self {
        let calls = Calls::new(module, dsa);
        let flow = Flow::new(module, dsa, &calls);
        let main = module.function_named("main");
        let is_untimely = |&index: &usize| {
            let need = &flow.needs[index];
            need.source == Source::Global
                && Some(need.function) != main
                && dsa.is_called_from_outside(need.function)
        };
        let untimely = (0..flow.needs.len()).filter(is_untimely).collect();
        let mut planner = Planner {
            module,
            dsa,
            calls: &calls,
            flow: &flow,
            main,
            untimely: &untimely,
            unwinding: unwinding_functions(module, &calls),
            with_must_tail: (module.functions())
                .filter_map(|(function, body)| has_must_tail_call(body).then_some(function))
                .collect(),
            names: Names::new(module, dsa),
        };
        let structures: Vec<Structure> = (planner.roots().into_iter())
            .filter_map(|roots| planner.structure(roots))
            .collect();
        let mut kinds = vec![None; flow.needs.len()];
        for structure in structures.iter().filter(|it| it.obstacle.is_none()) {
            for &need in &structure.needs {
                kinds[need] = kinds[need].max(Some(structure.kind));
            }
        }
        let parameter_names = (flow.needs.iter())
            .map(|need| planner.names.of_parameter(need.node))
            .collect();
        Self {
            alignment: layout::alignment(module),
            calls,
            flow,
            structures,
            kinds,
            parameter_names,
            untimely,
        }
    }
}

struct Planner<'a> {
    module: &'a Module,
    dsa: &'a Dsa,
    calls: &'a Calls,
    flow: &'a Flow,
    main: Option<Global>,
    untimely: &'a FxHashSet<usize>,
    unwinding: FxHashSet<Global>,
    with_must_tail: FxHashSet<Global>,
    names: Names<'a>,
}

impl Planner<'_> {
    /// For each structure, the needs that get its pool from no caller.
    fn roots(&self) -> Vec<Vec<usize>> {
        let mut local = Vec::new();
        let mut global = IndexMap::<NodeId, Vec<usize>, FxBuildHasher>::default();
        for (index, need) in self.flow.needs.iter().enumerate() {
            match need.source {
                Source::Global => global.entry(need.node).or_default().push(index),
                Source::Caller if !self.dsa.is_called_from_outside(need.function) => {}
                // The library's call has a link, along which the need has climbed.
                Source::Caller if self.is_only_a_callback(index) => {}
                Source::Own | Source::Caller => local.push(vec![index]),
            }
        }
        local.order_by_key(|roots| self.dsa.group_of(self.flow.needs[roots[0]].function));
        local.into_iter().chain(global.into_values()).collect()
    }

    fn is_only_a_callback(&self, need: usize) -> bool {
        let mut links = self.flow.incoming(need);
        self.dsa.is_whole_program() && links.any(|link| self.calls.all[link.call].is_callback)
    }

    /// `None` if nothing is ever allocated there.
    fn structure(&mut self, roots: Vec<usize>) -> Option<Structure> {
        let flow = self.flow;
        let root = &flow.needs[*roots.iter().find(|&&root| flow.needs[root].allocates)?];
        let is_global = root.source == Source::Global;
        let home = self.main.filter(|_| is_global).unwrap_or(root.function);
        let needs = flow.below(roots);
        let obstacle = match root.source {
            Source::Caller => Some((&rules::OUTSIDE_CALLER, home)),
            _ => (self.obstacle_in_node(root.node, home))
                .or_else(|| needs.iter().find_map(|&need| flow.needs[need].obstacle))
                .or_else(|| self.obstacle_in_home(home, is_global)),
        };
        let is_untimely = needs.iter().any(|need| self.untimely.contains(need));
        let (mut has_many_objects, mut reuses, mut resizes) = (is_untimely, is_untimely, false);
        for &index in &needs {
            let need = &flow.needs[index];
            let own = need.sites.iter().filter(|(_, routine)| routine.frees());
            let in_callees = (flow.outgoing(index))
                .filter(|link| flow.needs[link.callee].frees)
                .map(|link| self.calls.all[link.call].inst);
            let mut frees = own.map(|&(inst, _)| inst).chain(in_callees);
            reuses |= frees.any(|inst| need.before_allocation.contains(&inst));
            has_many_objects |= need.creates_again;
            resizes |= need.sites.iter().any(|site| site.1 == Routine::Realloc);
        }
        let kind = if !resizes && !reuses {
            Kind::Bump
        } else if !resizes
            && !is_untimely
            && layout::has_one_size(self.module, self.calls, flow, &needs)
        {
            Kind::OneSize
        } else {
            Kind::AnySize
        };
        Some(Structure {
            name: self.names.of_structure(home, root.node),
            home,
            is_global,
            needs,
            obstacle,
            kind,
            has_many_objects,
        })
    }

    fn obstacle_in_node(&self, node: NodeId, home: Global) -> Option<Obstacle> {
        let (module, graphs) = (self.module, self.dsa.bottom_up());
        let reasons = [
            (
                NodeFlags::EXTERNAL | NodeFlags::INCOMPLETE,
                &rules::EXTERNAL,
            ),
            (NodeFlags::UNKNOWN, &rules::UNKNOWN),
            (NodeFlags::FOREIGN, &rules::FOREIGN),
        ];
        let applies = |(flags, _): &(NodeFlags, _)| graphs.flags(node).intersects(*flags);
        if let Some((_, rule)) = reasons.into_iter().find(applies) {
            return Some((rule, home));
        }
        graphs.sites(node).into_iter().find_map(|site| match site {
            Site::Heap(function, inst)
                if Routine::of(module, module.function(function), inst).is_none() =>
            {
                Some((&rules::OTHER_ALLOCATOR, function))
            }
            _ => None,
        })
    }

    fn obstacle_in_home(&self, home: Global, is_global: bool) -> Option<Obstacle> {
        let module = self.module;
        let is_start = Some(home) == self.main && self.calls.to(home).is_empty();
        if !is_global {
            let may_leak = self.unwinding.contains(&home) && !is_start;
            return (may_leak || self.with_must_tail.contains(&home))
                .then_some((&rules::NO_EXIT, home));
        }
        if !is_start || module.find("llvm.global_ctors").is_some() {
            return Some((&rules::NO_START, home));
        }
        let starter = STARTS_THREADS.iter().find_map(|name| module.find(name))?;
        Some((&rules::THREADS, starter))
    }
}

/// The functions that may be left other than by returning, while the program goes on.
fn unwinding_functions(module: &Module, calls: &Calls) -> FxHashSet<Global> {
    let unwinds = |body: &Function| {
        let mut callees = body.all_insts().filter_map(|inst| body.callee(inst));
        callees.any(|callee| UNWINDS.contains(&module.name_text(callee)))
    };
    let mut pending: Vec<Global> = (module.functions())
        .filter(|(_, body)| unwinds(body))
        .map(|(function, _)| function)
        .collect();
    let mut found = FxHashSet::default();
    while let Some(function) = pending.pop() {
        if found.insert(function) {
            pending.extend(calls.to(function).iter().map(|&it| calls.all[it].caller));
        }
    }
    found
}
